"""What a study concludes, as data. `reports` puts it into words, charts and tables."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from analysis.spec.experiment import Experiment
from analysis.spec.plan import Lab
from analysis.stats import UNDECIDED, Estimate, Ledger
from analysis.stats.reading import WITHHELD as WITHHELD
from sim.model import RuleSet
from strategies.lineup import Player

HIGHER, LOWER = "higher", "lower"


@dataclass(frozen=True)
class GameLink:
    """A stored game that shows a finding."""

    kind: str  # how it was picked: "typical", "best", "worst", "quickest", "keenest", "shortest" or "comeback"
    game: int
    about: str = ""  # the subject to look at
    seat: int | None = None


@dataclass(frozen=True)
class Checked:
    """A finding's figure, taken again with one assumption changed."""

    kind: str  # what was changed: "skill", "reading", "layout", "refit" or "exchange"
    about: str  # the strategy, the rule key, the name of the layouts, or the number of the re-fit
    again: Estimate
    agrees: bool | None  # None where its games leave that open


@dataclass(frozen=True)
class Suggestion:
    """What to do about a finding. "redesign" says that no number mends it."""

    step: Literal["change", "leave", "redesign", "more games"]
    settings: Mapping[str, Any] = field(default_factory=dict)  # by rule key, the chief one first
    after: Estimate | None = None  # the deciding figure with all the advised settings, on fresh deals
    games: int = 0  # the budget that would do


@dataclass(frozen=True)
class Finding:
    kind: str  # chooses its words in `reports.words`
    subject: str = ""
    verdict: str = ""
    figures: tuple[Estimate, ...] = ()  # the rows that decide it, the chief one first
    checks: tuple[Checked, ...] | None = None  # None for a finding that rests on no assumption
    advice: Suggestion | None = None
    games: tuple[GameLink, ...] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class Outcome:
    experiment: Experiment
    rules: RuleSet
    players: tuple[Player, ...]
    ledger: Ledger
    findings: list[Finding]  # most important first
    facts: dict[str, Any]  # what the study's charts, tables and notes need beside the estimates
    recommended: Mapping[str, Any] | None = None  # advised rule settings by dotted key, for recommended.toml
    recommended_study: str = ""  # the study that recommended.toml names, if not the run's own

    @classmethod
    def of(cls, lab: Lab, ledger: Ledger, findings: Iterable[Finding], **facts: Any) -> "Outcome":
        return cls(lab.experiment, lab.rules, lab.players, ledger, list(findings), facts)

    @property
    def estimates(self) -> pd.DataFrame:
        return self.ledger.frame()


def by_sign(sign: int) -> str:
    """The verdict on a difference."""
    return {1: HIGHER, -1: LOWER, 0: UNDECIDED}[sign]


def too_few(*so_far: Estimate, games: tuple[GameLink, ...] = ()) -> Finding:
    """What a run says in place of findings that its deals cannot bear."""
    return Finding("too few games", verdict=UNDECIDED, figures=so_far, games=games)
