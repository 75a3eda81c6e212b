"""The rows of estimates.csv, their verdicts, and the ledger in which a study collects them."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from analysis.stats.reading import BORDERLINE, FINE, UNDECIDED, WITHHELD, Reading
from analysis.subject import Subject

if TYPE_CHECKING:
    import pandas as pd

CHANGE = "_change"  # ends the measure of a paired difference


def is_flagged(verdict: str) -> bool:
    """Whether it says that something is out of line."""
    return verdict not in ("", FINE, BORDERLINE, UNDECIDED, WITHHELD)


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
    unit: str = ""
    band_low: float | None = None
    band_high: float | None = None
    deals: int = 0
    verdict: str = ""
    games_needed: int | None = None  # the budget for the whole run that would probably decide it
    joint_low: float | None = None
    joint_high: float | None = None
    players: int | None = None  # the table that it is for, in a study of several
    reading: Reading = field(default=Reading(), repr=False, compare=False)

    @property
    def id(self) -> str:
        return Subject(self.subject).id

    @property
    def kind(self) -> str:
        return Subject(self.subject).kind

    @property
    def flagged(self) -> bool:
        return is_flagged(self.verdict)

    @property
    def sign(self) -> int:
        """1 or -1 if the interval lies wholly above or below zero, else 0."""
        return self.reading.sign()


_COLUMNS = [name for name in Estimate.__dataclass_fields__ if name != "reading"]
_FLOATS = ("value", "low", "high", "band_low", "band_high", "joint_low", "joint_high")


class Ledger:
    """A run's estimates, in the order added. `games` is the run's budget, from which the games needed follow.

    Given `measures`, any other is an error, to enter or to ask for. One that ends in "_" stands for all that begin so.
    """

    def __init__(self, games: int = 0, measures: Collection[str] | None = None) -> None:
        self.games = games
        self._measures = measures
        self._rows: dict[tuple[str, str, str, str, int | None], Estimate] = {}
        self._players: int | None = None

    def table(self, players: int | None) -> "Ledger":
        """The same rows, entered and looked up as those of the table for so many players."""
        view = copy(self)
        view._players = players
        return view

    def __iter__(self) -> Iterator[Estimate]:
        return iter(list(self._rows.values()))

    def add(self, reading: Reading, *, variant: str = "", at: object = "", among: int = 1) -> Estimate:
        """Enter a named reading. With a band it gets a verdict, as one of `among` that are judged together."""
        low, high = map(_finite, reading.interval()) if reading.known else (None, None)
        value = reading.value if reading.known else None
        row = Estimate(
            reading.subject, reading.measure, variant, str(at), value, low, high, reading.unit,
            deals=reading.deals, players=self._players, reading=reading,
        )  # fmt: skip
        return self.put(self._judged(row, among))

    def add_all(self, readings: Iterable[Reading], *, variant: str = "", at: object = "") -> list[Estimate]:
        """Enter named readings. Those with a band and the same measure are judged together."""
        listed = list(readings)
        judged = Counter(reading.measure for reading in listed if reading.band)
        return [self.add(reading, variant=variant, at=at, among=judged[reading.measure]) for reading in listed]

    def put(self, estimate: Estimate) -> Estimate:
        """Enter a row as it is, in place of any with its subject, measure, variant, `at` and table."""
        measure = self._known(estimate.measure)
        self._rows[estimate.subject, measure, estimate.variant, estimate.at, estimate.players] = estimate
        return estimate

    def get(self, subject: str, measure: str, variant: str = "", at: object = "") -> Estimate | None:
        return self._rows.get((subject, self._known(measure), variant, str(at), self._players))

    def row(self, subject: str, measure: str, variant: str = "", at: object = "") -> Estimate:
        """The row, or one without a value if there is none."""
        missing = Estimate(subject, measure, variant, str(at), players=self._players)
        return self.get(subject, measure, variant, at) or missing

    def select(self, measure: str, *, kind: str = "", variant: str | None = "", at: str | None = "") -> list[Estimate]:
        """The rows of a measure whose subjects are of a `kind`. None stands for any variant, or any `at`."""
        self._known(measure)
        return [
            row
            for row in self._rows.values()
            if row.measure == measure
            and variant in (None, row.variant)
            and at in (None, row.at)
            and row.players == self._players
            and kind in ("", row.kind)
        ]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame([[getattr(row, name) for name in _COLUMNS] for row in self], columns=_COLUMNS)
        counts = {"deals": "int64", "games_needed": "Int64", "players": "Int64"}
        return frame.astype(dict.fromkeys(_FLOATS, "float64") | counts)

    def _known(self, measure: str) -> str:
        stem, known = measure.removesuffix(CHANGE), self._measures
        if known is None or stem in known or f"{stem.partition('_')[0]}_" in known:
            return measure
        raise LookupError(f"this study has no measure {measure!r}")

    def _judged(self, row: Estimate, among: int) -> Estimate:
        reading = row.reading
        if reading.band is None:
            return row
        verdict = reading.verdict(among)
        low, high = map(_finite, reading.deciding(among)) if reading.known else (None, None)
        needed = _rounded_up(self.games * reading.shortfall(among)) if verdict == UNDECIDED else None
        band_low, band_high = map(_finite, reading.band)
        return replace(
            row, band_low=band_low, band_high=band_high, verdict=verdict, games_needed=needed, joint_low=low,
            joint_high=high,
        )  # fmt: skip


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _rounded_up(games: float) -> int | None:
    """To two significant digits."""
    if not games > 0:
        return None
    games = min(games, 1e12)
    step = 10 ** max(int(math.log10(games)) - 1, 0)
    return int(math.ceil(games / step) * step)
