"""From stored rows to readings, by streaming sums over groups of deals. Memory does not grow with the games."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from analysis.stats.reading import GROUPS, Floats, Reading

GROUP = (pl.col("deal") % GROUPS).cast(pl.Int64).alias("group")
BATCH_ROWS = 16_384
_GRAIN = 2.0**24  # values are rounded to this grain, so that their sums are exact in whatever order they are taken


@dataclass(frozen=True)
class Sums:
    """Totals of some expressions by group of deals, and by any further keys."""

    table: pl.DataFrame
    deals: int

    def where(self, *conditions: pl.Expr, **keys: object) -> "Sums":
        return Sums(self.table.filter(*conditions, **keys), self.deals)

    def total(self, name: str) -> Floats:
        return self._by_group(f"sum {name}") / _GRAIN

    def mean(self, name: str) -> Reading:
        """Over the rows where the expression is not null."""
        return ratio_of(self.total(name), self._by_group(f"count {name}"), self.deals)

    def ratio(self, above: str, below: str) -> Reading:
        """Unlike a quotient of means, it knows when few deals have anything below the line."""
        return ratio_of(self.total(above), self.total(below), self.deals)

    def _by_group(self, column: str) -> Floats:
        return by_group(self.table["group"].to_numpy(), self.table[column].to_numpy())


def summed(rows: pl.LazyFrame, /, *keys: str, **columns: pl.Expr) -> Sums:
    """Sum the expressions in one scan. Rows are in order of deal; `keys` are columns with few values."""
    values = {f"sum {name}": _grained(column) for name, column in columns.items()}
    new_deal = pl.col("deal").ne_missing(pl.col("deal").shift(1)).alias("deals")
    counts = [pl.col(f"sum {name}").count().alias(f"count {name}") for name in columns]
    sums = [pl.col(name).sum() for name in ("deals", *values)]
    grouped = rows.select(GROUP, new_deal, *keys, **values).group_by("group", *keys).agg(*sums, *counts)
    table = grouped.collect(engine="streaming").sort("group", *keys)
    return Sums(table, int(table["deals"].sum()))


def means(rows: pl.LazyFrame, /, **columns: pl.Expr) -> dict[str, Reading]:
    """The mean of each expression over the rows where it is not null."""
    sums = summed(rows, **columns)
    return {name: sums.mean(name) for name in columns}


def _grained(column: pl.Expr) -> pl.Expr:
    return (column.cast(pl.Float64) * _GRAIN).round()


def per_deal(rows: pl.LazyFrame, /, *keys: str, **figures: pl.Expr) -> pl.LazyFrame:
    """Aggregate rows, which are in order of deal, by deal and any further keys; by "seating" gives a row per game."""
    return rows.set_sorted("deal").group_by("deal", *keys, maintain_order=True).agg(**figures)


def whole_games(rows: pl.LazyFrame, seats: int, size: int = BATCH_ROWS) -> Iterator[pl.DataFrame]:
    """The rows in pieces of whole games, cut at the same places on every machine."""
    size -= size % seats
    held: pl.DataFrame | None = None
    for batch in rows.collect_batches(chunk_size=size, maintain_order=True):
        held = batch if held is None else pl.concat([held, batch])
        while held.height >= size:
            yield held.head(size)
            held = held.slice(size)
    if held is not None and held.height:
        yield held


def by_group(groups: ArrayLike, values: ArrayLike) -> Floats:
    """Sum values by the group of their deal. `groups` may hold the deals' numbers."""
    numbers = np.asarray(groups, dtype=np.int64) % GROUPS
    return np.bincount(numbers, weights=np.asarray(values, dtype=float), minlength=GROUPS).astype(float)


def ratio_of(above: Floats, below: Floats, deals: int) -> Reading:
    """The ratio of two totals, each given by group."""
    count = float(below.sum())
    if not count:
        return Reading(deals=deals)
    value = float(above.sum()) / count
    errors, unseen = (above - value * below) / count, 1 / max(min(deals, count), 1)
    trials = count**2 / float(below @ below)  # Kish's effective sample size
    return Reading(value, errors, deals, unseen, support=int(np.count_nonzero(below)), trials=trials)


def from_influence(value: float, deals: ArrayLike, influence: ArrayLike) -> Reading:
    """A reading from any estimator: `influence` is what each deal adds to its error, and sums to zero."""
    return Reading(value, by_group(deals, influence), len(np.asarray(deals)))
