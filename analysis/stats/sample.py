"""From stored rows to one row per deal, and from those to means and covariances, in one pass and flat memory."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analysis.stats.reading import Reading

Vector = NDArray[np.float64]
BATCH_DEALS = 32_768
_ROUNDING = 1e-12  # variances below this share of their terms are rounding, not spread


def per_deal(rows: pl.LazyFrame, /, **figures: pl.Expr) -> pl.LazyFrame:
    """Reduce an arm's rows, which are in order of deal, to a row per deal. Each figure is an aggregation."""
    return rows.set_sorted("deal").group_by("deal", maintain_order=True).agg(**figures)


def paired(**arms: pl.LazyFrame) -> pl.LazyFrame:
    """Put per-deal frames side by side on the deals that all have. Column `c` of arm `a` becomes `a.c`."""
    frames = [arm.select("deal", pl.exclude("deal").name.prefix(f"{name}.")) for name, arm in arms.items()]
    joined = frames[0]
    for frame in frames[1:]:
        joined = joined.set_sorted("deal").join(frame.set_sorted("deal"), on="deal", maintain_order="left")
    return joined


def batches(frame: pl.LazyFrame, size: int = BATCH_DEALS) -> Iterator[pl.DataFrame]:
    """The frame in pieces of exactly `size` rows but for the last, so that sums do not depend on the machine."""
    held: pl.DataFrame | None = None
    for batch in frame.collect_batches(chunk_size=size, maintain_order=True):
        held = batch if held is None else pl.concat([held, batch])
        while held.height >= size:
            yield held.head(size)
            held = held.slice(size)
    if held is not None and held.height:
        yield held


def tally(deals: pl.LazyFrame) -> "Sample":
    """Read a frame with a row per deal. A null counts as 0, so give what only some deals have as a ratio."""
    names = [name for name in deals.collect_schema().names() if name != "deal"]
    numbers = deals.select(pl.col(names).cast(pl.Float64).fill_nan(0).fill_null(0))
    return Sample.of(names, (batch.to_numpy() for batch in batches(numbers)))


@dataclass(frozen=True)
class Sample:
    """The means of some per-deal figures, and how they vary together from deal to deal."""

    places: Mapping[str, int]
    deals: int
    means: Vector
    covariance: Vector
    nonzero: Vector  # per figure, the deals on which it was not 0

    @classmethod
    def of(cls, names: Sequence[str], blocks: Iterator[Vector]) -> "Sample":
        """Gather blocks of deals by figures."""
        size = len(names)
        deals, origin, sums, nonzero = 0, np.zeros(size), np.zeros(size), np.zeros(size)
        products = np.zeros((size, size))
        for block in blocks:
            if not deals:
                origin = block[0].astype(np.float64)  # so that a constant has no variance at all
            shifted = block - origin
            deals += len(block)
            sums += shifted.sum(axis=0)
            products += shifted.T @ shifted
            nonzero += np.count_nonzero(block, axis=0)
        offsets = sums / max(deals, 1)
        covariance = (products - np.outer(sums, offsets)) / max(deals - 1, 1)
        means = np.where(nonzero > 0, origin + offsets, 0.0)
        return cls({name: place for place, name in enumerate(names)}, deals, means, covariance, nonzero)

    def __getitem__(self, name: str) -> float:
        return float(self.means[self.places[name]])

    def seen(self, name: str) -> int:
        """The number of deals on which the figure was not 0."""
        return int(self.nonzero[self.places[name]])

    def mean(self, name: str, *, span: float = 0.0) -> Reading:
        return self.combination({name: 1.0}, span=span)

    def share(self, name: str, of: str | None = None) -> Reading:
        """The mean of a per-deal share, or the ratio of a per-deal count to the count that it is part `of`."""
        return replace(self.ratio(name, of) if of else self.mean(name), kind="share")

    def count(self, name: str, per: str | None = None) -> Reading:
        """The mean, or the ratio, of something that is never negative. Zero gets a one-sided interval."""
        return replace(self.ratio(name, per) if per else self.mean(name), kind="count")

    def difference(self, first: str, second: str, *, span: float = 1.0) -> Reading:
        """The paired difference. `span` is its size on a deal where it matters: 1 for shares, more for points."""
        return self.combination({first: 1.0, second: -1.0}, span=span)

    def ratio(self, top: str, bottom: str, *, span: float = 0.0) -> Reading:
        """The total of `top` over the total of `bottom`."""
        if not self[bottom]:
            return Reading(deals=self.deals)
        value = self[top] / self[bottom]
        error = self._error({top: 1 / self[bottom], bottom: -value / self[bottom]} if top != bottom else {})
        return Reading(value, error, self.deals, span=span, support=self.seen(bottom))

    def combination(self, weights: Mapping[str, float], *, span: float = 0.0) -> Reading:
        """A weighted sum of the means."""
        if not self.deals:
            return Reading()
        value = sum(self[name] * weight for name, weight in weights.items())
        return Reading(value, self._error(weights), self.deals, span=span)

    def function(self, formula: Callable[..., float], *names: str, span: float = 0.0) -> Reading:
        """Any smooth formula of the named means, by the delta method; a difference of two ratios, say."""
        if not self.deals:
            return Reading()
        means = [self[name] for name in names]
        slopes = dict.fromkeys(names, 0.0)
        try:
            value = formula(*means)
            for place, name in enumerate(names):
                step = 1e-6 * (abs(means[place]) or 1e-3)
                above, below = (formula(*means[:place], means[place] + s, *means[place + 1 :]) for s in (step, -step))
                slopes[name] += (above - below) / (2 * step)
        except (ZeroDivisionError, ValueError):
            return Reading(deals=self.deals)
        return Reading(value, self._error(slopes), self.deals, span=span)

    def _error(self, slopes: Mapping[str, float]) -> float | None:
        if self.deals < 2:
            return None
        places = np.array([self.places[name] for name in slopes], dtype=np.intp)
        weights = np.array(list(slopes.values()))
        terms = np.outer(weights, weights) * self.covariance[np.ix_(places, places)]
        variance = float(terms.sum())
        return math.sqrt(variance / self.deals) if variance > _ROUNDING * np.abs(terms).sum() else 0.0
