"""The rows of estimates.csv, their verdicts, and the ledger in which a study collects them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from analysis.stats.reading import Reading

if TYPE_CHECKING:
    import pandas as pd

FINE = "fine"
UNDECIDED = "undecided"
FEWEST_DEALS = 30  # with fewer the spread itself is too uncertain for any verdict
_CLOSEST = 0.02  # in working out the games needed, a value lies at least this share of the band from its edge


@dataclass(frozen=True)
class Band:
    """The values that are fine, and the verdicts for lying below and above them. An end may be infinite."""

    low: float
    high: float
    below: str = "too weak"
    above: str = "too strong"
    inside: str = FINE

    def verdict(self, reading: Reading, among: int = 1) -> str:
        low, high = reading.interval(among)
        if low is None or high is None or (reading.informative < FEWEST_DEALS and reading.kind != "exact"):
            return UNDECIDED
        if high < self.low:
            return self.below
        if low > self.high:
            return self.above
        return self.inside if self.low <= low and high <= self.high else UNDECIDED

    def shortfall(self, reading: Reading, among: int = 1) -> float:
        """How many times the deals would probably give a verdict, if the value stays where it is."""
        too_few = FEWEST_DEALS / max(reading.informative, 1)
        low, high = reading.interval(among)
        if reading.value is None or low is None or high is None:
            return max(too_few, 2.0)
        ends = [end for end in (self.low, self.high) if math.isfinite(end)]
        width = (self.high - self.low if len(ends) == 2 else max(map(abs, ends), default=1.0)) or 1.0
        distance = max(min((abs(reading.value - end) for end in ends), default=width), _CLOSEST * width)
        return max(((high - low) / 2 / distance) ** 2, too_few, 1.0) * 1.25


@dataclass(frozen=True)
class Estimate:
    """One row. `low` to `high` is its own 95% interval; the verdict rests on the simultaneous, `joint` one."""

    subject: str
    measure: str
    variant: str = ""
    at: str = ""
    value: float | None = None
    low: float | None = None
    high: float | None = None
    unit: str = ""  # "share" is worded as a percentage, and "share difference" in percentage points
    band_low: float | None = None
    band_high: float | None = None
    deals: int = 0
    verdict: str = ""
    games_needed: int | None = None  # the budget for the whole run that would probably decide it
    joint_low: float | None = None
    joint_high: float | None = None
    reading: Reading = field(default=Reading(), repr=False, compare=False)

    @property
    def id(self) -> str:
        return self.subject.partition(":")[2]

    @property
    def flagged(self) -> bool:
        return self.verdict not in ("", FINE, UNDECIDED)

    @property
    def sign(self) -> int:
        """1 or -1 if the interval lies wholly above or below zero, else 0."""
        if self.low is None or self.high is None or self.reading.informative < FEWEST_DEALS:
            return 0
        return (self.low > 0) - (self.high < 0)


_COLUMNS = [name for name in Estimate.__dataclass_fields__ if name != "reading"]
_FLOATS = ("value", "low", "high", "band_low", "band_high", "joint_low", "joint_high")


class Ledger:
    """A run's estimates, in the order added. `games` is the run's budget, from which the games needed follow."""

    def __init__(self, games: int = 0) -> None:
        self.games = games
        self._rows: dict[tuple[str, str, str, str], Estimate] = {}

    def __iter__(self) -> Iterator[Estimate]:
        return iter(list(self._rows.values()))

    def add(
        self,
        subject: str,
        measure: str,
        reading: Reading,
        unit: str,
        *,
        variant: str = "",
        at: object = "",
        band: Band | None = None,
        among: int = 1,
    ) -> Estimate:
        """Enter a reading. With a band it gets a verdict, as one of `among` subjects that are judged together."""
        low, high = reading.interval()
        row = Estimate(subject, measure, variant, str(at), reading.value, low, high, unit, deals=reading.deals)
        row = replace(row, reading=reading)
        return self.put(self._judged(row, band, among) if band else row)

    def put(self, estimate: Estimate) -> Estimate:
        """Enter a row as it is, in place of any with its subject, measure, variant and `at`."""
        self._rows[estimate.subject, estimate.measure, estimate.variant, estimate.at] = estimate
        return estimate

    def get(self, subject: str, measure: str, variant: str = "", at: object = "") -> Estimate | None:
        return self._rows.get((subject, measure, variant, str(at)))

    def row(self, subject: str, measure: str, variant: str = "", at: object = "") -> Estimate:
        """The row, or one without a value if there is none."""
        return self.get(subject, measure, variant, at) or Estimate(subject, measure, variant, str(at))

    def select(self, measure: str, *, kind: str = "", variant: str | None = "", at: str | None = "") -> list[Estimate]:
        """The rows of a measure whose subjects are of a `kind`. None stands for any variant, or any `at`."""
        return [
            row
            for row in self._rows.values()
            if row.measure == measure
            and variant in (None, row.variant)
            and at in (None, row.at)
            and (not kind or row.subject.startswith(f"{kind}:"))
        ]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame([[getattr(row, name) for name in _COLUMNS] for row in self], columns=_COLUMNS)
        return frame.astype({**dict.fromkeys(_FLOATS, "float64"), "deals": "int64", "games_needed": "Int64"})

    def _judged(self, row: Estimate, band: Band, among: int) -> Estimate:
        verdict = band.verdict(row.reading, among)
        low, high = row.reading.interval(among)
        needed = _rounded_up(self.games * band.shortfall(row.reading, among)) if verdict == UNDECIDED else None
        band_low, band_high = (end if math.isfinite(end) else None for end in (band.low, band.high))
        return replace(
            row, band_low=band_low, band_high=band_high, verdict=verdict, games_needed=needed, joint_low=low,
            joint_high=high,
        )  # fmt: skip


def _rounded_up(games: float) -> int | None:
    """To two significant digits."""
    if games <= 0:
        return None
    games = min(games, 1e12)
    step = 10 ** max(int(math.log10(games)) - 1, 0)
    return int(math.ceil(games / step) * step)
