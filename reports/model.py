"""A study's outcome in words, charts and tables, ready to be laid out.

All text here is plain text. Pages escape it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import pandas as pd

from reports.forms import AS_ITS_KIND, Frame, Rules, Stored, any_kind_of

Tone = Literal["problem", "fine", "borderline", "undecided", "note"]
ASKED = (
    "variant",
    "sweep",
    "what if",
    "judged variant",
)  # the kinds of finding that answer an experiment's own question
VERDICT_COLUMNS = ("subject", "players", "verdict", "reason", "like", "advice", "variant")
ON_THE_SHEET = {"dead": "too dear", "dominant": "too cheap"}


@dataclass(frozen=True)
class Link(Stored):
    """To a game's replay, and within it to what a seat did with a subject."""

    label: str  # "a typical game"
    game: int
    about: str = ""
    seat: int | None = None
    best: bool = False


@dataclass(frozen=True)
class Row(Stored):
    """A line of the verdict sheet. Its finding fills in `subject`, `tone` and `sure` where they are empty."""

    name: str
    verdict: str
    change: str = ""  # "3 → 2"
    per: str = ""  # "points per unfinished city"
    note: str = ""  # the reason, in a few words
    subject: str = ""  # it chooses the picture
    tone: Tone | None = None
    sure: str = ""
    sureness: int = 0  # from 0 to 3
    detail: str = ""  # below the name: the rules that a variant changes

    @property
    def advice(self) -> str:
        return f"{self.change} {self.per}".strip()


@dataclass(frozen=True)
class Statement(Stored):
    """A finding in words. Every figure in its sentences is in the estimates.

    Its `place` on the verdict sheet is beside the `rows`: a "warning" at the top, the "answer", or under "game".
    """

    headline: str
    evidence: str = ""
    certainty: str = ""
    advice: str = ""
    caveat: str = ""  # where it does not hold: other players, readings or layouts
    tone: Tone | None = None
    games: tuple[Link, ...] = ()
    rows: tuple[Row, ...] = ()
    place: Literal["", "warning", "answer", "game"] = ""
    effects: tuple[tuple[str, str], ...] = ()  # under "game", in place of the headline: ("Mean score", "93 → 136")
    kind: str = ""
    subject: str = ""
    verdict: str = ""
    remark: str = ""  # stands below its effects
    open: bool = False  # it has no verdict, or is out of line and nothing was found for it


@dataclass(frozen=True)
class Chart(Stored):
    title: str  # the question that it answers
    caption: str  # how to read it, with its terms explained
    data: Frame
    axis: str = ""  # what the values are
    percent: bool = False  # values are shares, shown as percentages


@dataclass(frozen=True)
class Intervals(Chart):
    """A row per label, in order. Columns: label, value, low, high; maybe verdict, series, tile, band_low, band_high.

    `tile` is the id of a tile to draw beside the row. Rows with one label and several `series` share a line.
    """

    band: tuple[float, float] | None = None
    band_label: str = ""
    reference: float | None = None


@dataclass(frozen=True)
class Bars(Chart):
    """A row per label, in order, and a panel per table. Columns: label, panel, value; maybe tone, band_low, band_high.

    A row without a tone is there for comparison.
    """


@dataclass(frozen=True)
class Curves(Chart):
    """Columns: series, x, value; maybe low, high, and panel for small multiples."""

    x_axis: str = ""


@dataclass(frozen=True)
class HeatMap(Chart):
    """Columns: row, column, value."""

    centre: float | None = None


@dataclass(frozen=True)
class Stacked(Chart):
    """A bar per label. Columns: label, series, value."""


@dataclass(frozen=True)
class Table(Stored):
    """Columns carry their headings for readers. A missing value is shown as a dash."""

    title: str
    caption: str
    data: Frame
    percent: tuple[str, ...] = ()  # the columns that hold shares
    units: Mapping[str, str] = field(default_factory=dict)  # by column, for its download


@dataclass
class Report(Stored):
    title: str  # tells it from the reports of other runs
    lead: str  # what was played and by whom
    rules: Rules
    estimates: Frame
    findings: list[Statement] = field(default_factory=list)  # most important first
    charts: list[Annotated[Chart, any_kind_of(Chart), AS_ITS_KIND]] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    recommended: Mapping[str, Any] | None = None  # advised rule settings by dotted key, for recommended.toml
    recommended_study: str = ""  # the study that recommended.toml names, if not the run's own
    question: str = ""  # the heading
    answer: str = ""
    changes: Sequence[str] = ()  # every changed rule
    next_step: str = ""
    columns: Sequence[str] = ("", "Verdict", "Now → try", "How sure")
    effects_heading: str = "The game as a whole"
    verdicts: Frame | None = None  # by table too, where the study judges several
    other_tables: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)  # settings that differ, by players
    games: int = 0  # that it rests on; 0 in the conclusions of a version that did not note them

    @property
    def rows(self) -> list[Row]:
        return [row for finding in self.findings for row in finding.rows]

    @property
    def sheet_data(self) -> pd.DataFrame:
        """What verdicts.csv holds."""
        if self.verdicts is not None:
            return self.verdicts
        judged = (f for f in self.findings if f.subject and f.verdict and f.rows and f.kind not in ASKED)
        rows = [(f.subject, None, ON_THE_SHEET.get(f.verdict, f.verdict), "", "", f.rows[0].advice, "") for f in judged]
        return pd.DataFrame(rows, columns=list(VERDICT_COLUMNS))
