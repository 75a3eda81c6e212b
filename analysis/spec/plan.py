"""What a study asks to have played, and the laboratory that plays it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

import polars as pl

from analysis.spec.experiment import Experiment
from analysis.stats import Ledger
from sim.model import Part, RuleSet
from strategies import batch
from strategies.lineup import Match, Player

GAMES, FORKS = ROOMS = ("games", "forks")  # the folders of a run that hold shards


class Sampler(Part):
    """Rows other than games' that the deals of a match give, as forks do. Its fields are part of its arm's key."""

    room: ClassVar[str] = FORKS

    def games(self, match: Match) -> float:
        """What a deal costs, in games of the match. It follows from the fields and the match, never from a clock."""
        raise NotImplementedError

    def columns(self, match: Match) -> Mapping[str, pl.DataType]:
        """`deal` is one of them."""
        raise NotImplementedError

    def prepare(self, match: Match, on_compile: Callable[[], None]) -> None:
        batch.prepare(match, on_compile)

    def rows(self, match: Match, seed: int, deals: range) -> pl.DataFrame:
        """In order of deal, and any number for each. A deal's rows do not depend on the range that it is in."""
        raise NotImplementedError


@dataclass(frozen=True)
class Arm:
    """One match, played on deals 0 to `deals` - 1 of a stream. Arms of one stream share their deals."""

    variant: str  # the `variant` column, unique at a table; empty for the headline games
    match: Match
    deals: int
    stream: int = 0  # 0 is the run's own seed; any other number gives fresh deals
    sampler: Sampler | None = None  # None for the games themselves

    @property
    def room(self) -> str:
        return self.sampler.room if self.sampler else GAMES

    @property
    def games_a_deal(self) -> float:
        return self.sampler.games(self.match) if self.sampler else self.match.seatings

    @property
    def games(self) -> int:
        """What it takes of the budget."""
        return round(self.deals * self.games_a_deal)


class Lab(Protocol):
    """A run, as a study sees it.

    A study is a function of the lab that returns an `Outcome`. Its choices depend on the experiment and on stored
    rows alone, so running it again resumes it. When a report is rebuilt `play` plays nothing, and a study must
    make do with arms that have fewer deals than it asked for, or none.
    """

    experiment: Experiment
    rules: RuleSet
    players: tuple[Player, ...]  # one per seat; in a tournament, the entrants
    seats: int
    games: int  # the budget, less what the stages before the study have taken
    usual_games: int  # the budget without --games
    ledger: Ledger  # the run's estimates
    variants: Mapping[str, Match]  # the experiment's variants, with their rules and seated players; no details
    calibrates: bool  # whether the players are to be audited, and corrected
    playing: bool  # False when a report is rebuilt

    def player(self, name: str, seats: int | None = None) -> Player:
        """A built-in strategy, with the weights that it had when this run first asked for it, as seated at a table."""

    def seating(self, variant: str, rules: RuleSet, seats: int) -> tuple[Player, ...]:
        """The strategies of a variant, or else of the experiment, round a table of that size under these rules."""

    def announce(self, parts: Sequence[tuple[str, Match, int]]) -> None:
        """Print the plan: per part a label, a typical match and its games."""

    def note(self, text: str) -> None:
        """Tell the user something, in a sentence."""

    def play(self, arms: Sequence[Arm]) -> None:
        """Play and store whatever these arms still lack."""

    def rows(self, arm: Arm) -> pl.LazyFrame:
        """The stored rows of the arm's deals: whole deals only, in order."""

    def held(self, arm: Arm) -> int:
        """How many of the arm's deals are stored."""

    def reseat(self, rules: RuleSet, players: Mapping[Player, Player], seats: int | None = None) -> None:
        """Replace players under these rules. Variants take over what is replaced under the experiment's own.

        With `seats`, it holds only at a table of that size.
        """

    def seated(self, rules: RuleSet, players: tuple[Player, ...]) -> tuple[Player, ...]:
        """These players, with the replacements made for these rules."""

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
        seats: int = 0,
    ) -> Player:
        """Learn a player's weights, or mend `only` some, at the run's table or one of `seats`. The result is stored."""
