"""A measured figure that carries its error with it, so that any comparison of figures is paired.

Deals are sorted into groups by their number. A reading keeps what each group added to its error. Two readings from
the same deals then share their luck group by group, and it cancels in their difference.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

GROUPS = 200
MISS = 0.05  # the chance that an interval misses the truth
TOLERANCE = 0.15  # a figure within this share of a line is borderline
FEWEST_DEALS = 30  # with fewer, the spread itself is too uncertain for any verdict
FINE = "fine"
BORDERLINE = "borderline"
UNDECIDED = "undecided"
WITHHELD = "withheld"  # in place of a verdict that would rest on misplay
_CLOSEST = 0.03  # in working out the games needed, a value lies at least this share of the band from its edge

Floats = NDArray[np.float64]
Band = tuple[float, float]
SHARE: Band = (0.0, 1.0)
COUNT: Band = (0.0, math.inf)
ANY: Band = (-math.inf, math.inf)


@dataclass(frozen=True, eq=False)
class Reading:
    """Sums, differences and ratios of readings are readings. One that could not be measured has no value."""

    value: float = math.nan
    errors: Floats = field(default_factory=lambda: np.zeros(GROUPS), repr=False)
    deals: int = 0
    unseen: float = 0.0  # how far one deal could move it: the interval allows for three such deals
    subject: str = ""
    measure: str = ""
    unit: str = ""  # "share" is worded as a percentage, and "share difference" in percentage points
    limits: Band = ANY  # the values that it can take
    band: Band | None = None
    verdicts: tuple[str, str] = ("too weak", "too strong")  # below the band, and above it
    band_errors: tuple[float, float] = (0.0, 0.0)  # the standard errors of the ends of a measured band
    support: int = GROUPS  # the groups that bear on it, where only some deals do
    trials: float = 0.0  # of a plain ratio: the equal, independent deals that it is worth at the least
    exact: bool = False  # it has no sampling error, as an advised price has none
    tolerance: float = 0.0  # within this share of an end of its band it is borderline, and either side will do
    origin: float = 0.0  # from which that share is taken: a win share is as far out as it is from even
    grain: float = 0.0  # with a tolerance: a difference too small for any table to feel

    def named(self, subject: str, measure: str, unit: str = "", **details: Any) -> "Reading":
        """The unit "share" sets the limits too."""
        limits = SHARE if unit == "share" else self.limits
        return replace(self, subject=subject, measure=measure, unit=unit, **{"limits": limits, **details})

    @property
    def key(self) -> tuple[str, str]:
        return self.subject, self.measure

    @property
    def known(self) -> bool:
        return (self.deals > 0 or self.exact) and math.isfinite(self.value)

    @property
    def groups(self) -> int:
        return min(self.support, self.deals)

    @property
    def error(self) -> float:
        """The standard error."""
        if self.known and self.exact:
            return 0.0
        if self.groups < 2 or not self.known:
            return math.inf
        return math.sqrt(self.groups / (self.groups - 1) * float(self.errors @ self.errors))

    def interval(self, among: int = 1) -> Band:
        """The 95% interval, widened to hold for `among` readings at once (Bonferroni). At a limit it is one-sided."""
        if self.known and self.exact:
            return self.value, self.value
        if not math.isfinite(self.error):
            return self.limits
        miss, (least, most) = MISS / max(among, 1), self.limits
        low, high = self._arms(self._critical(among) * self.error)
        down, up = self._unseen_reach(miss)
        low, high = min(low, self.value - down), max(high, self.value + up)
        if self.limits == SHARE and self.trials and self.groups < FEWEST_DEALS and least <= self.value <= most:
            pull = student(math.inf, miss) ** 2 / self.trials
            least, most = _wilson(self.value, pull)  # as if each deal were all or nothing
        return min(max(low, least), most), max(min(high, most), least)

    def verdict(self, among: int = 1) -> str:
        if self.band is None:
            return ""
        if not self.known or (self.groups < FEWEST_DEALS and not self.exact):
            return UNDECIDED
        if self.tolerance:
            return self._tolerant_verdict(self.band, among)
        (least, most), (low, high) = self.band, self.deciding(among)
        if high < least or low > most:
            return self.verdicts[0 if high < least else 1]
        return FINE if least <= low and high <= most else UNDECIDED

    def _tolerant_verdict(self, band: Band, among: int) -> str:
        """The value decides, once it cannot be wrong by more than the tolerance. Out of line must also be clear."""
        (low, high), borders = self.interval(among), self._borders()
        near = any(start <= self.value <= end for start, end in borders)
        side = int(self.value > band[1]) - int(self.value < band[0])
        unclear = side and not near and not (high < band[0] or low > band[1])
        if unclear or any(low < start and end < high for start, end in borders):
            return BORDERLINE if high - low <= 2 * self.grain else UNDECIDED
        return BORDERLINE if near else self.verdicts[side > 0] if side else FINE

    def _borders(self) -> list[Band]:
        ends = [end for end in self.band or () if math.isfinite(end)]
        return [(end - self._leeway(end), end + self._leeway(end)) for end in ends]

    def _leeway(self, end: float) -> float:
        return self.tolerance * abs(end - self.origin)

    def deciding(self, among: int = 1) -> Band:
        """The interval that a verdict rests on: the simultaneous one, with the error of the band's ends."""
        (least, most), (down, up), (floor, ceiling) = self.band or ANY, self._reach(among), self._band_doubt(among)
        low = self.value - math.hypot(down, ceiling if self.value > most else floor)
        high = self.value + math.hypot(up, floor if self.value < least else ceiling)
        return max(low, self.limits[0]), min(high, self.limits[1])

    def sign(self, among: int = 1) -> int:
        """1 or -1 if the interval lies wholly above or below zero, else 0."""
        if not self.known or (self.groups < FEWEST_DEALS and not self.exact):
            return 0
        low, high = self.interval(among)
        return (low > 0) - (high < 0)

    def shortfall(self, among: int = 1) -> float:
        """How many times the deals would probably give a verdict, if the value stays where it is."""
        too_few = FEWEST_DEALS / max(self.groups, 1)
        if self.band is None or not math.isfinite(self.error):
            return max(too_few, 2.0)
        reach = max(self._reach(among))
        ratios = [
            math.hypot(reach, doubt) / max(abs(self.value - end), _CLOSEST * width(self.band))
            for end, doubt in zip(self.band, self._band_doubt(among), strict=True)
        ]
        if self.tolerance:
            ends = [end for end in self.band if math.isfinite(end)]
            inside = self.band[0] <= self.value <= self.band[1]
            rooms = [max(abs(self.value - end) + inside * self._leeway(end), self._leeway(end)) for end in ends]
            ratios = [reach / max(room, self.grain) for room in rooms]
        return 1.25 * max(max(ratios, default=0.0) ** 2, too_few, 1.0)

    @property
    def overshoot(self) -> float:
        """How far the value lies outside its band, in widths of the band."""
        if self.band is None or not self.known:
            return 0.0
        return float(overshoot(self.value, self.band))

    def root(self) -> "Reading":
        """The square root, which turns a variance into a spread."""
        value = math.sqrt(max(self.value, 0.0)) if self.known else math.nan
        return self._with(0.0, value, 0.5 / value if value > 0 else 1.0, 0.0)

    def _critical(self, among: int) -> float:
        return student(max(self.groups - 1, 1), MISS / max(among, 1))

    def _reach(self, among: int) -> Band:
        low, high = self.interval(among)
        return self.value - low, high - self.value

    def _band_doubt(self, among: int) -> Band:
        return self._critical(among) * self.band_errors[0], self._critical(among) * self.band_errors[1]

    def _unseen_reach(self, miss: float) -> Band:
        """The rule of three. Such deals move it a part of the way to a limit; all the way, if it is that near."""
        (least, most), reach = self.limits, -math.log(miss) * self.unseen
        if not math.isfinite(most - least):
            return reach, reach
        rooms = self.value - least, most - self.value
        down, up = (room if room <= reach else reach * room / (most - least) for room in rooms)
        return down, up

    def _arms(self, spread: float) -> Band:
        """Score intervals for shares (Wilson) and counts, on as many trials as the deals are worth."""
        value = self.value
        if self.limits == SHARE and 0 < value < 1:
            return _wilson(value, spread**2 / (value * (1 - value)))
        if self.limits == COUNT and value > 0:
            pull = spread**2 / value
            reach = math.sqrt(spread**2 + pull**2 / 4)
            return value + pull / 2 - reach, value + pull / 2 + reach
        return value - spread, value + spread

    def _with(self, other: "Reading | float", value: float, by_self: float, by_other: float) -> "Reading":
        """A function of two readings, from its value and its slope in each."""
        if not isinstance(other, Reading) or other.exact:
            errors, unseen = by_self * self.errors, abs(by_self) * self.unseen
            return Reading(value, errors, self.deals, unseen, support=self.support, exact=self.exact)
        if self.exact:
            return other._with(self, value, by_other, by_self)
        return Reading(
            value,
            by_self * self.errors + by_other * other.errors,
            min(self.deals, other.deals),
            max(abs(by_self) * self.unseen, abs(by_other) * other.unseen),
            support=min(self.support, other.support),
        )

    def __add__(self, other: "Reading | float") -> "Reading":
        return self._with(other, self.value + _value(other), 1, 1)

    def __sub__(self, other: "Reading | float") -> "Reading":
        return self._with(other, self.value - _value(other), 1, -1)

    def __mul__(self, other: "Reading | float") -> "Reading":
        return self._with(other, self.value * _value(other), _value(other), self.value)

    def __truediv__(self, other: "Reading | float") -> "Reading":
        below = _value(other)
        if not below:
            return Reading(deals=self.deals)
        return self._with(other, self.value / below, 1 / below, -self.value / below**2)


def _wilson(share: float, pull: float) -> Band:
    """`pull` is the square of the critical value, over the trials."""
    centre, reach = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = (centre - reach) / (1 + pull), (centre + reach) / (1 + pull)
    return (low if share > 0 else 0.0), (high if share < 1 else 1.0)


def _value(reading: Reading | float) -> float:
    return reading.value if isinstance(reading, Reading) else reading


def exact(value: float, deals: int = 0) -> Reading:
    return Reading(value, deals=deals, exact=True)


def with_error(value: float, error: float, deals: int) -> Reading:
    """A figure that was stored without its groups, and so can be paired with no other."""
    groups = max(min(deals, GROUPS), 2)
    return Reading(value, np.eye(1, GROUPS)[0] * error * math.sqrt(1 - 1 / groups), deals, 1 / max(deals, 1))


def total(readings: Iterable[Reading]) -> Reading:
    listed = list(readings)
    return sum(listed[1:], listed[0] * 1.0) if listed else Reading()


def average(readings: Sequence[Reading]) -> Reading:
    """One odd deal could move them all at once, so its step is not divided among them."""
    return replace(total(readings) / len(readings), unseen=max((reading.unseen for reading in readings), default=0.0))


def width(band: Band) -> float:
    """The scale of a band. One that is open on a side has the size of its only end."""
    ends = [end for end in band if math.isfinite(end)]
    return (ends[1] - ends[0] if len(ends) == 2 else max(map(abs, ends), default=1.0)) or 1.0


def overshoot(values: ArrayLike, band: Band) -> Floats:
    low, high = band
    return np.maximum(np.maximum(np.subtract(low, values), np.subtract(values, high)), 0.0) / width(band)


@lru_cache(maxsize=4096)
def student(freedom: float, miss: float) -> float:
    """Student's two-sided critical value."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - miss / 2))
