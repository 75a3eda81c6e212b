"""What a study asks to have played, and the laboratory that plays it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import polars as pl

from sim.model import RuleSet
from strategies.lineup import Match, Player

if TYPE_CHECKING:
    from analysis.spec.experiment import Experiment


@dataclass(frozen=True)
class Arm:
    """One match, played on deals 0 to `deals` - 1 of a stream. Arms of one stream share their deals."""

    variant: str  # the `variant` column, unique in a run; empty for the headline games
    match: Match
    deals: int
    stream: int = 0  # 0 is the run's own seed; any other number gives fresh deals

    @property
    def games(self) -> int:
        return self.deals * self.match.seatings


class Lab(Protocol):
    """A run, as a study sees it.

    A study is a function of the lab that returns an `Outcome`. Its choices depend on the experiment and on stored
    rows alone, so running it again resumes it. When a report is rebuilt `play` plays nothing, and a study must
    make do with arms that have fewer deals than it asked for, or none.
    """

    experiment: "Experiment"
    rules: RuleSet
    players: tuple[Player, ...]  # one per seat; in a tournament, the entrants
    seats: int
    games: int  # the budget for the whole run
    variants: Mapping[str, Match]  # the experiment's variants, with their rules and seated players; no details
    playing: bool  # False when a report is rebuilt

    def player(self, name: str, rules: RuleSet | None = None) -> Player:
        """A built-in strategy, with the weights that it had when this run first asked for it."""

    def announce(self, parts: Sequence[tuple[str, Match, int]]) -> None:
        """Print the plan and an estimate of its time: per part a label, a typical match and its games."""

    def play(self, arms: Sequence[Arm]) -> None:
        """Play and store whatever these arms still lack."""

    def rows(self, arm: Arm) -> pl.LazyFrame:
        """The stored rows of the arm's deals: whole deals only, in order."""

    def refit(
        self,
        name: str,
        rules: RuleSet,
        start: Player,
        *,
        games: int,
        stream: int,
        only: Sequence[str] = (),
        against: Player | None = None,
        held: Mapping[str, float] | None = None,
    ) -> Player:
        """Fit a player's weights, or `only` some, with those in `held` fixed. The result is stored under `name`."""
