"""What a study concludes, as data. `reports` puts it into words, charts and tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar, cast

import pandas as pd

from analysis.spec.experiment import BOX_STUDY, Experiment
from analysis.spec.plan import Lab
from analysis.stats import UNDECIDED, Estimate, Ledger
from analysis.stats.reading import WITHHELD as WITHHELD
from analysis.verdicts import Verdict
from sim.model import RuleSet
from strategies.lineup import Player

HIGHER, LOWER = "higher", "lower"

Facts = TypeVar("Facts")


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

    kind: str  # what was changed: "skill", "reading", "layout" or "refit"
    about: str  # the strategy, the rule key, the name of the layouts, or the number of the re-fit
    again: Estimate
    agrees: bool | None  # None where its games leave that open
    first: Estimate | None = None  # the figure that it is held against, where that is another than the run's headline


@dataclass(frozen=True)
class OtherRule:
    """A rule that works in place of a subject's own."""

    idea: str  # what kind of change it is
    detail: str  # and of what
    number: int  # that was searched for it
    settings: Mapping[str, Any]  # all that it is played with, the other advice too
    figures: tuple[Estimate, ...]  # on fresh deals


@dataclass(frozen=True)
class Suggestion:
    """What to do about a finding. "rule" advises another rule, and "redesign" says that nothing was found.

    "occasion" is for a rule that does not come up, which no number would mend. What "follows" is mended by others.
    """

    step: Literal["change", "rule", "leave", "redesign", "occasion", "follows", "more games"]
    settings: Mapping[str, Any] = field(default_factory=dict)  # by rule key, the chief one first
    after: Estimate | None = None  # the deciding figure with all the advised settings, on fresh deals
    games: int = 0  # the budget that would do
    spans: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # by rule key, the numbers that do as well
    others: tuple[OtherRule, ...] = ()  # the simplest first. With the step "rule", that one is advised


@dataclass(frozen=True)
class Finding(Generic[Facts]):
    kind: str  # chooses its words in `reports.words`
    subject: str = ""
    verdict: str = ""
    figures: tuple[Estimate, ...] = ()  # the rows that decide it, the chief one first
    checks: tuple[Checked, ...] | None = None  # None for a finding that rests on no assumption
    advice: Suggestion | None = None
    games: tuple[GameLink, ...] = ()
    facts: Facts = cast(Any, None)  # noqa: RUF009  # what its kind's words need beside the figures


@dataclass
class Outcome:
    experiment: Experiment
    rules: RuleSet
    players: tuple[Player, ...]
    ledger: Ledger
    findings: list[Finding]  # most important first
    facts: list[object]  # what the study's charts, tables and notes need beside the estimates, found by type
    recommended: Mapping[str, Any] | None = None  # advised rule settings by dotted key, for recommended.toml
    recommended_study: str = ""  # the study that recommended.toml names, if not the run's own
    verdicts: Sequence[Verdict] = ()  # of a study that judges several tables
    other_tables: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)  # settings that differ, by players

    @classmethod
    def of(cls, lab: Lab, ledger: Ledger, findings: Iterable[Finding], *facts: object) -> "Outcome":
        return cls(lab.experiment, lab.rules, lab.players, ledger, list(findings), list(facts))

    @property
    def estimates(self) -> pd.DataFrame:
        return with_players(self.ledger.frame(), self.experiment)


def with_players(estimates: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """Outside a box of tables, a row that names no table is for that of its variant."""
    known = estimates.get("players", pd.Series(index=estimates.index, dtype="Int64"))
    if experiment.study == BOX_STUDY and known.notna().any():
        return estimates
    seats = {name: experiment.as_variant(name).seats for name in experiment.variants}
    players = [seats.get(variant.partition("; ")[0], experiment.seats) for variant in estimates["variant"]]
    return estimates.assign(players=known.fillna(pd.Series(players, estimates.index)).astype("Int64"))


def by_sign(sign: int) -> str:
    """The verdict on a difference."""
    return {1: HIGHER, -1: LOWER, 0: UNDECIDED}[sign]


def too_few(*so_far: Estimate, games: tuple[GameLink, ...] = ()) -> Finding:
    """What a run says in place of findings that its deals cannot bear."""
    return Finding("too few games", verdict=UNDECIDED, figures=so_far, games=games)
