"""A measured value with its standard error, and the interval that follows from them."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

MISS = 0.05  # the chance that an interval misses the truth

Interval = tuple[float, float] | tuple[None, None]


@dataclass(frozen=True)
class Reading:
    """`value` is None where nothing was seen, and `error` where too little was seen to tell the spread."""

    value: float | None = None
    error: float | None = None
    deals: int = 0
    kind: Literal["mean", "share", "count", "exact"] = "mean"  # a share lies in 0..1, a count is never negative
    span: float = 0.0  # how far a kind of deal that has not come up yet could lie from the value
    support: int | None = None  # the deals that bear on the value, if only some do

    @property
    def informative(self) -> int:
        return self.deals if self.support is None else self.support

    def interval(self, among: int = 1) -> Interval:
        """The 95% interval. Those of `among` subjects all hold together 95% of the time (Bonferroni)."""
        value, deals, miss = self.value, self.informative, MISS / max(among, 1)
        if value is None:
            return None, None
        if self.kind == "exact":
            return value, value
        if self.kind == "share":
            return _share_interval(value, self.error, deals, miss)
        if self.kind == "count" and value == 0:
            return 0.0, (self.span or 1.0) * _unseen(deals, miss)
        if self.error is None or deals < 2:
            return None, None
        span = self.span or (max(1.0, abs(value)) if self.error == 0 else 0.0)
        reach = max(critical(deals, miss) * self.error, span * _unseen(deals, miss))
        if self.kind == "count":  # symmetric in the logarithm, so that rare events get the longer upper arm
            stretch = min(reach / value, math.log(2 + 2 * reach / value))
            return max(0.0, min(value / math.exp(stretch), value - reach / 2)), value * math.exp(stretch)
        return value - reach, value + reach

    def scaled(self, factor: float, shift: float = 0.0) -> "Reading":
        """The reading of `factor` times the value plus `shift`, both known exactly."""
        if self.value is None:
            return self
        keeps_kind = self.kind == "exact" or (self.kind == "count" and factor > 0 and not shift)
        return replace(
            self,
            value=self.value * factor + shift,
            error=None if self.error is None else self.error * abs(factor),
            kind=self.kind if keeps_kind else "mean",
            span=abs(factor) * (1.0 if self.kind == "share" else self.span),
        )


def exact(value: float | None, deals: int = 0) -> Reading:
    """A figure without sampling error, such as an advised price."""
    return Reading(value, 0.0, deals, "exact")


def independent_difference(first: Reading, second: Reading) -> Reading:
    """`first` less `second`, for readings from different deals. On common deals use `paired`, which is sharper."""
    deals = min(first.deals, second.deals)
    if first.value is None or second.value is None:
        return Reading(deals=deals)
    error = None if first.error is None or second.error is None else math.hypot(first.error, second.error)
    span = 1.0 if first.kind == "share" else max(first.span, second.span)
    return Reading(first.value - second.value, error, deals, "mean", span, min(first.informative, second.informative))


@lru_cache(maxsize=4096)
def critical(deals: int, miss: float) -> float:
    """Student's two-sided critical value."""
    from scipy.special import stdtrit

    return float(stdtrit(deals - 1, 1 - miss / 2))


def _unseen(deals: int, miss: float) -> float:
    """The one-sided bound on the chance of what none of the deals showed: about 3 / deals."""
    return 1 - miss ** (1 / deals) if deals else 1.0


def _share_interval(share: float, error: float | None, deals: int, miss: float) -> Interval:
    """Wilson's interval on the number of independent trials that the deals are worth."""
    unseen = _unseen(deals, miss)
    if share <= 0:
        return 0.0, unseen
    if share >= 1:
        return 1 - unseen, 1.0
    if error is None or deals < 2:
        return 0.0, 1.0
    pull = (critical(deals, miss) * error) ** 2 / (share * (1 - share))
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, min(centre - reach, share * (1 - unseen))), min(
        1.0, max(centre + reach, share + (1 - share) * unseen)
    )
