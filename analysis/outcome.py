"""What a study concludes: estimates, and the findings, charts and tables that a report lays out.

All text here is plain text. Reports escape it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from sim.model import RuleSet

ESTIMATE_COLUMNS = (
    "subject", "measure", "variant", "at", "value", "low", "high", "unit", "band_low", "band_high", "deals", "verdict",
)  # fmt: skip


@dataclass(frozen=True)
class GameLink:
    label: str  # "a typical game", "the miller's best game"
    game: int


@dataclass(frozen=True)
class Finding:
    """One conclusion. Every figure in its sentences is in the estimates."""

    headline: str
    evidence: str = ""
    certainty: str = ""
    advice: str = ""
    caveat: str = ""  # where it does not hold: other players, readings or layouts
    tone: Literal["problem", "fine", "undecided", "note"] = "note"
    games: tuple[GameLink, ...] = ()


@dataclass(frozen=True)
class Chart:
    title: str  # the question that it answers
    caption: str  # how to read it, with its terms explained
    data: pd.DataFrame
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
class Table:
    """Columns carry their headings for readers. A missing value is shown as a dash."""

    title: str
    caption: str
    data: pd.DataFrame
    percent: tuple[str, ...] = ()  # the columns that hold shares
    card: bool = False  # laid out to be printed and cut out, as a price card is


@dataclass
class Outcome:
    title: str
    lead: str  # what was played and by whom, in a sentence or two
    rules: RuleSet
    estimates: pd.DataFrame  # ESTIMATE_COLUMNS first; `games_needed` may follow
    findings: list[Finding] = field(default_factory=list)  # most important first
    charts: list[Chart] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    recommended: Mapping[str, Any] | None = None  # advised rule settings by dotted key, for recommended.toml
    recommended_study: str = ""  # the study that recommended.toml names, if not the run's own

    @property
    def opening(self) -> str:
        """The title and the lead as one paragraph."""
        return f"{self.title}{'' if self.title.endswith('?') else '.'} {self.lead}"
