"""Fitting a strategy's weights by self-play, and confirming the result on fresh deals.

In each round many pairs of players meet. The two of a pair differ from the present weights by a random step in every
weight, one forwards and one back. A regression of their results on those steps gives each weight's slope, and the
weight moves by as much as the slope's error warrants. The answer is the mean of the later rounds.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import cycle, islice
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analysis.execution.jobs import Job
from analysis.execution.monitor import Monitor
from analysis.execution.pool import Pool
from analysis.spec.manifest import chunk_deals, digest
from analysis.stats import Reading, by_group, ratio_of, with_error
from sim.model import RuleSet
from strategies import batch, weighting
from strategies.lineup import Match, Player
from strategies.roster import reweigh

Vector = NDArray[np.float64]

CPU_SECONDS = 360  # nominal, for a fit whose games are not given
CONFIRMING_SHARE = 0.1
MOST_ROUNDS, FEWEST_ROUNDS, ROUND_GAMES = 60, 4, 6_000
PAIRS_PER_WEIGHT = 3
REACH = 0.7  # of a pair from the present weights, in each weight's steps
CLOSE_MARGIN = 25.0  # a win by this many points counts for half as much as a rout
BEND = 0.006  # the usual fall in a slope, in win share, for each step past the best value
DOUBT, DRIFT = 0.2, 0.012  # the variance of a weight's distance from its best value: at first, and added each round
LONGEST_MOVE = 0.6


def can_be_fitted(player: Player) -> bool:
    return player.brain in ("expert", "search")


def training_games(rules: RuleSet, player: Player, seats: int) -> int:
    games = CPU_SECONDS / batch.cost(Match(rules=rules, players=(_one_ply(player),) * seats))
    return max(1000, int(round(games, -3)))


def fit_seed(seed: int, stream: int) -> int:
    """A fit's deals are none of those that a run with the same seed plays."""
    return int(digest(seed, "fit", stream, length=15), 16)


def _rounds(games: int) -> tuple[int, int]:
    """How many rounds a budget makes, and the games of each. What is left confirms the result."""
    fitting = int(games * (1 - CONFIRMING_SHARE))
    rounds = min(MOST_ROUNDS, max(FEWEST_ROUNDS, fitting // ROUND_GAMES))
    return rounds, fitting // rounds


def _confirming_games(games: int) -> int:
    return games - int(games * (1 - CONFIRMING_SHARE))


def _one_ply(player: Player) -> Player:
    """`search` plays its simulations with expert's weights, so they are fitted without it."""
    return player.model_copy(update={"brain": "expert"}) if player.brain == "search" else player


@dataclass(frozen=True)
class Duel(Job):
    """Returns, for each deal, how the first player of the table fared: its win share, or a smooth measure of that."""

    smooth: bool = False

    def run(self) -> pl.DataFrame:
        result, score, game = pl.col("win"), pl.col("score"), ("deal", "seating")
        if self.smooth and not self.match.rules.team:
            best, second = score.max().over(game), score.top_k(2).min().over(game)
            margin = score - pl.when(score == best).then(second).otherwise(best)
            result = 0.5 + 0.5 * margin / (margin.abs() + CLOSE_MARGIN)
        rows = batch.play(self.match, self.seed, self.deals.start, len(self.deals), lists=False)
        rows = rows.select("deal", "strategy", result=result)
        own = rows.filter(pl.col("strategy") == self.match.players[0].name)
        return own.group_by("deal", maintain_order=True).agg(pl.col("result").mean())


@dataclass(frozen=True)
class Confirmation:
    """The fitted player's win share against the one that it started from."""

    share: float
    error: float
    even: float  # the share of a player who is as good as the others
    deals: int

    @property
    def low(self) -> float:
        return self._reading.interval()[0]

    @property
    def high(self) -> float:
        return self._reading.interval()[1]

    @property
    def _reading(self) -> Reading:
        return with_error(self.share, self.error, self.deals).named("", "win_share", "share")

    def __str__(self) -> str:
        return (
            f"{self.share:.1%} (95% interval {self.low:.1%} to {self.high:.1%}, {self.deals:,} fresh deals), "
            f"where {self.even:.1%} is even"
        )

    def verdict(self, start: str) -> str:
        result = f"Against {start} the fitted weights win {self}."
        if self.low > self.even:
            return f"{result} The gain is confirmed."
        if self.high < self.even:
            return f"{result} They are worse, so the weights of {start} are kept."
        return f"{result} No gain is confirmed: {start} suits these rules already, or the fit needs more games."


@dataclass
class Stage:
    """How far a fit has come. Places are in steps from the start."""

    rounds: int
    doubt: float
    place: list[float]
    later_places: list[float]  # their sum


class Trainer:
    reach = REACH

    def __init__(self, pool: Pool, monitor: Monitor, rules: RuleSet, seats: int) -> None:
        self.pool, self.monitor, self.rules, self.seats = pool, monitor, rules, seats
        self.confirmation: Confirmation | None = None

    def announce(self, start: Player, games: int, state: Any = None) -> None:
        """Tell the plan of a fit, and the time that what is left of it should take."""
        (rounds, each), confirming = _rounds(games), _confirming_games(games)
        done = Stage(**state).rounds if state else 0
        if done:
            self.monitor.note(f"Resuming the fit of {start.name} after round {done} of {rounds}.")
        cost = batch.cost(self._table(_one_ply(start), _one_ply(start)))
        parts = [
            (f"fitting {start.name}, in {rounds} rounds", games - confirming),
            ("confirming on fresh deals", confirming),
        ]
        self.monitor.plan(parts, cost * (games - done * each), self.pool.workers)

    def fit(
        self,
        start: Player,
        *,
        games: int,
        seed: int,
        only: Sequence[str] = (),
        against: Player | None = None,
        held: Mapping[str, float] | None = None,
        state: Any = None,
        remember: Callable[[object], None] = lambda state: None,
    ) -> Player:
        """`remember` is given a state after each round, and a fit given that state goes on to the same result.

        Weights that are shown to be worse than the start's are not returned.
        """
        start = reweigh(start, held or {})
        names = [n for n in only or weighting.fitted_names(start, self.rules, self.seats) if n not in (held or {})]
        space = _Space(_one_ply(start), names)
        rounds, each = _rounds(games)
        stage = Stage(**state) if state else Stage(0, DOUBT, [0.0] * len(names), [0.0] * len(names))
        left = games - stage.rounds * each
        with self.monitor.playing(f"Fitting {start.name}", left) as advance:
            while names and stage.rounds < rounds:
                slopes, error = self._slopes(space, stage, each, seed, against, advance)
                _move(stage, space, slopes, error, counts=stage.rounds >= rounds // 2)
                remember(asdict(stage))
            fitted = space.player(np.array(stage.later_places) / (rounds - rounds // 2), "fitted")
            self.confirmation = self._confirm(fitted, against or space.start, _confirming_games(games), seed, advance)
        if not against and self.confirmation.high < self.confirmation.even:
            return start
        return reweigh(start, dict(fitted.weights))

    def _table(self, first: Player, second: Player) -> Match:
        return Match(rules=self.rules, players=tuple(islice(cycle((first, second)), self.seats)))

    def _slopes(
        self,
        space: "_Space",
        stage: Stage,
        games: int,
        seed: int,
        against: Player | None,
        advance: Callable[[int], None],
    ) -> tuple[Vector, float]:
        """Of each weight, in win share per step, and their common standard error."""
        seatings = self._table(space.player(0, "+"), space.player(0, "-")).seatings * (2 if against else 1)
        pairs = max(2, min(games // seatings, max(24, PAIRS_PER_WEIGHT * len(space.names))))
        deals, jobs = max(1, games // seatings // pairs), []
        steps = np.random.default_rng([seed % 2**63, stage.rounds]).choice(
            [-self.reach, self.reach], (pairs, len(space.names))
        )
        for number, step in enumerate(steps):
            forwards, back = space.player(stage.place + step, "+"), space.player(stage.place - step, "-")
            tables = [(forwards, against), (back, against)] if against else [(forwards, back)]
            first = (stage.rounds * pairs + number) * deals
            jobs += [Duel(self._table(*table), seed, range(first, first + deals), True) for table in tables]
        results = np.array([result.mean() for result in self._play(jobs, advance)]).reshape(pairs, -1)
        return _regression(2 * steps, results[:, 0] - (results[:, 1] if against else results.mean()))

    def _confirm(
        self, fitted: Player, other: Player, games: int, seed: int, advance: Callable[[int], None]
    ) -> Confirmation:
        other = other.model_copy(update={"name": "other"})
        alone = Match(rules=self.rules, players=(fitted, *[other] * (self.seats - 1)))
        match = self._table(fitted, other) if self.rules.team else alone
        deals, chunk = max(2, games // match.seatings), chunk_deals(match)
        jobs = [Duel(match, seed ^ 1, range(first, min(deals, first + chunk))) for first in range(0, deals, chunk)]
        shares = np.concatenate(self._play(jobs, advance))
        share = ratio_of(by_group(range(deals), shares), by_group(range(deals), np.ones(deals)), deals)
        return Confirmation(share.value, share.error, 0.5 if self.rules.team else 1 / self.seats, deals)

    def _play(self, jobs: Sequence[Duel], advance: Callable[[int], None]) -> list[Vector]:
        found = {}
        with closing(self.pool.run(jobs)) as results:
            for place, rows in results:
                found[place] = rows["result"].to_numpy()
                advance(jobs[place].games)
        return [found[place] for place in range(len(jobs))]


class _Space:
    """The weights being fitted, each measured in its own steps from where it started."""

    def __init__(self, start: Player, names: Sequence[str]) -> None:
        self.start, self.names = start, names
        self.origin = np.array([dict(start.weights).get(name, 0.0) for name in names])
        self.step, self.low, self.high = np.array([weighting.dial_of(name) for name in names]).reshape(-1, 3).T

    def bounded(self, place: Vector) -> Vector:
        return np.clip(place, (self.low - self.origin) / self.step, (self.high - self.origin) / self.step)

    def player(self, place: Any, name: str) -> Player:
        values = np.clip(self.origin + self.step * place, self.low, self.high)
        weights = {name: float(f"{value:.4g}") for name, value in zip(self.names, values, strict=True)}
        return reweigh(self.start, weights).model_copy(update={"name": name})


def _regression(steps: Vector, results: Vector) -> tuple[Vector, float]:
    """Least squares, with a ridge that keeps it defined when there are few pairs."""
    pairs, weights = steps.shape
    scale = float(np.mean(steps**2))
    inverse = np.linalg.inv(steps.T @ steps + weights * scale / 2 * np.eye(weights))
    kept = float(np.trace(inverse @ steps.T @ steps))  # the fit's degrees of freedom
    slopes = inverse @ steps.T @ results
    noise = float(np.sum((results - steps @ slopes) ** 2)) / max(1.0, pairs - kept)
    return slopes * weights / kept, (noise / (pairs * scale) + 1e-12) ** 0.5 * weights / kept


def _move(stage: Stage, space: _Space, slopes: Vector, error: float, *, counts: bool) -> None:
    """A Kalman filter's step, for a slope that is BEND times the distance from the best value."""
    gain = stage.doubt * BEND / (stage.doubt * BEND**2 + error**2)
    place = space.bounded(stage.place + np.clip(gain * slopes, -LONGEST_MOVE, LONGEST_MOVE)).round(6)
    stage.doubt = round(stage.doubt * (1 - gain * BEND) + DRIFT, 6)
    stage.rounds, stage.place = stage.rounds + 1, place.tolist()
    stage.later_places = (stage.later_places + place * counts).tolist()
