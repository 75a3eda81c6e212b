"""The one learner: rounds of self-play with tosses, each followed by a step of a Kalman filter for the weights.

`strategies.tosses` says what a round measures. It is a natural policy gradient (Kakade, 2001), found by regression.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import cycle, islice
from typing import Any

import numpy as np

from analysis.execution.jobs import Job
from analysis.execution.monitor import Monitor
from analysis.execution.pool import Pool
from analysis.fitting.confirming import Confirmation, confirm
from analysis.spec.manifest import digest
from sim.model import RuleSet
from strategies import batch, tosses, weighting
from strategies.lineup import Match, Player
from strategies.roster import reweigh

Table = tuple[RuleSet, int]  # with its seats

CPU_SECONDS = 360  # nominal, for a fit whose games are not given
CONFIRMING_SHARE = 0.1
MOST_ROUNDS, FEWEST_ROUNDS, ROUND_GAMES = 20, 4, 15_000
JOB_SECONDS = 1.0  # nominal
DOUBT, SCALE_DOUBT = 0.25, 0.09  # at first, as variances: of a weight in its steps, and of the scale
REMEMBERED = 0.6  # of an earlier round's evidence, which was about other weights
LEAST_SCALE = 0.5
CLEAR = 2.0  # standard errors


def can_be_fitted(player: Player) -> bool:
    return player.brain in ("expert", "search")


def training_games(rules: RuleSet, player: Player, seats: int) -> int:
    games = CPU_SECONDS / batch.cost(Match(rules=rules, players=(_one_ply(player),) * seats))
    return max(1000, int(round(games, -3)))


def fit_seed(seed: int, stream: int) -> int:
    """A fit's deals are none of those that a run with the same seed plays."""
    return int(digest(seed, "fit", stream, length=15), 16)


def _rounds(games: int) -> int:
    return min(MOST_ROUNDS, max(FEWEST_ROUNDS, games // ROUND_GAMES))


def _one_ply(player: Player) -> Player:
    """`search` plays its simulations with expert's weights, so they are learned without it."""
    return player.model_copy(update={"brain": "expert"}) if player.brain == "search" else player


@dataclass(frozen=True)
class Lesson(Job):
    names: tuple[str, ...]

    @property
    def games(self) -> int:
        return round(super().games * tosses.cost(self.names))

    def prepare(self, on_compile: Callable[[], None] = lambda: None) -> None:
        tosses.prepare(self.match, on_compile)

    def run(self) -> tosses.Evidence:
        return tosses.play(self.match, self.names, self.seed, self.deals.start, len(self.deals))


@dataclass
class Progress:
    rounds: int
    scale: float  # the part of the player's own figure for a move that comes true
    values: dict[str, float]
    errors: dict[str, float]


class Learner:
    """At one table, or for the shipped weights at many, which then take turns."""

    def __init__(self, pool: Pool, monitor: Monitor, *tables: Table) -> None:
        self.pool, self.monitor, self.tables = pool, monitor, tables
        self.confirmation: Confirmation | None = None

    def announce(self, start: Player, games: int, state: Any = None) -> None:
        """Tell the plan of `train`, and the time that what is left of it should take."""
        (rules, seats), learning = self.tables[0], int(games * (1 - CONFIRMING_SHARE))
        rounds, done = _rounds(learning), Progress(**state).rounds if state else 0
        if done:
            self.monitor.note(f"Resuming the fit of {start.name} after round {done} of {rounds}.")
        parts = [
            (f"fitting {start.name}, in {rounds} rounds", learning),
            ("confirming on fresh deals", games - learning),
        ]
        cost = batch.cost(Match(rules=rules, players=(_one_ply(start),) * seats))
        self.monitor.plan(parts, cost * (games - done * learning // rounds), self.pool.workers)

    def train(
        self, start: Player, *, games: int, seed: int, state: Any = None, remember: Callable[[object], None]
    ) -> Player:
        """Learn all that matters at the table, and confirm it. Weights that prove worse are not returned."""
        (rules, seats), learning = self.tables[0], int(games * (1 - CONFIRMING_SHARE))
        names = weighting.fitted_names(start, rules)
        learned = reweigh(start, self.learn(start, names, learning, seed, state=state, remember=remember).values)
        table = _one_ply(learned), _one_ply(start), rules, seats
        self.confirmation = confirm(self.pool, self.monitor, *table, games - learning, seed ^ 1)
        return start if self.confirmation.high < self.confirmation.even else learned

    def mend(self, start: Player, names: Sequence[str], games: int, seed: int, **options: Any) -> Player:
        """Learn some weights, and keep only the clear changes. So a sound player mostly stays as it is."""
        found, own = self.learn(start, names, games, seed, **options), dict(start.weights)
        clear = (name for name in names if abs(found.values[name] - own.get(name, 0.0)) > CLEAR * found.errors[name])
        return reweigh(start, {name: found.values[name] for name in clear})

    def learn(
        self,
        start: Player,
        names: Sequence[str],
        games: int,
        seed: int,
        *,
        against: Player | None = None,
        state: Any = None,
        remember: Callable[[object], None] = lambda state: None,
    ) -> Progress:
        """`remember` is given a state after each round, and a learner given that state goes on to the same result."""
        own, rounds = dict(start.weights), _rounds(games)
        progress = Progress(**state) if state else Progress(0, 1.0, {name: own.get(name, 0.0) for name in names}, {})
        with self.monitor.playing(f"Fitting {start.name}", games - games * progress.rounds // rounds) as advance:
            while progress.rounds < rounds:
                player = reweigh(_one_ply(start), progress.values).model_copy(update={"name": "learner"})
                jobs = self._lessons(player, against, tuple(names), games / rounds, fit_seed(seed, progress.rounds))
                found = {}
                with closing(self.pool.run(jobs)) as results:
                    for place, evidence in results:
                        found[place] = evidence
                        advance(jobs[place].games)
                _move(progress, [found[place] for place in range(len(jobs))])
                remember(asdict(progress))
        return progress

    def _lessons(
        self, player: Player, against: Player | None, names: tuple[str, ...], games: float, seed: int
    ) -> list[Lesson]:
        """Each is about as long as the others, so a slow table gets fewer games."""
        jobs, first, tables = list[Lesson](), 0, islice(cycle(self.tables), seed % len(self.tables), None)
        while not jobs or games >= tosses.cost(names):
            rules, seats = next(tables)
            match = Match(rules=rules, players=tuple(islice(cycle((player, against or player)), seats)))
            each = tosses.cost(names) * match.seatings
            deals = max(1, int(min(games, JOB_SECONDS / batch.cost(match)) / each))
            jobs.append(Lesson(match, seed, range(first, first + deals), names))
            first, games = first + deals, games - deals * each
        return jobs


def _move(progress: Progress, found: Sequence[tosses.Evidence]) -> None:
    """The earlier rounds are taken to have told as much as this one."""
    square = sum((evidence.square / evidence.noise for evidence in found), np.zeros_like(found[0].square))
    side = sum((evidence.side / evidence.noise for evidence in found), -square[0] * (progress.scale - 1))
    prior = np.diag([1 / SCALE_DOUBT, *[1 / DOUBT] * len(progress.values)])
    precision = prior + square * (1 + REMEMBERED * progress.rounds)
    change = np.linalg.solve(precision, side)
    if progress.scale + change[0] < LEAST_SCALE:  # then the weights must account for the rest
        change[0] = LEAST_SCALE - progress.scale
        change[1:] = np.linalg.solve(precision[1:, 1:], side[1:] - precision[1:, 0] * change[0])
    errors = np.sqrt(np.diag(np.linalg.inv(prior + square * (1 + progress.rounds))))
    progress.rounds, progress.scale = progress.rounds + 1, round(progress.scale + float(change[0]), 4)
    for name, steps, error in zip(progress.values, change[1:], errors[1:], strict=True):
        dial = weighting.dial_of(name)
        value = min(max(progress.values[name] + steps * dial.step / progress.scale, dial.low), dial.high)
        progress.values[name] = float(f"{round(value, 6):.4g}") + 0.0
        progress.errors[name] = float(f"{error * dial.step / progress.scale:.3g}")
