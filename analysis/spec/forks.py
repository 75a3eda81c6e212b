"""Forked games as an arm's rows. `strategies.forks` describes their columns."""

import math
from collections.abc import Callable, Mapping

import polars as pl

from analysis.spec.plan import Sampler
from strategies import forks
from strategies.lineup import Match

LUCK = 60  # the variance that the order of the tiles adds to a fork's result, against that between decisions
MOST_SAMPLES = 32


class Forks(Sampler):
    plan: forks.Plan
    cost: float  # of a game with its forks, in games

    @classmethod
    def of(cls, option: str, often: float, *, declined: bool = False) -> "Forks":
        """Of an option that comes up so often in a game. The rarer it is, the more each decision is sampled.

        `often` is rounded, so that runs of different lengths mostly share their forks.
        """
        often = 2 ** (round(2 * math.log2(often)) / 2)
        samples, chance = min(max(round(math.sqrt(LUCK / often)), 1), MOST_SAMPLES), min(1.0, 2 / often)
        wish = forks.Wish(option=option, taken=chance, declined=chance * declined, samples=samples)
        cost = 1 + often * chance * (samples - 0.5)  # a line is half a game, and the first sample has one of its own
        return cls(plan=forks.Plan(wishes=(wish,), window=1e9), cost=round(cost, 3))

    def games(self, match: Match) -> float:
        return self.cost * match.seatings

    def columns(self, match: Match) -> Mapping[str, pl.DataType]:
        return forks.schema(self.plan)

    def prepare(self, match: Match, on_compile: Callable[[], None]) -> None:
        forks.prepare(match, on_compile)

    def rows(self, match: Match, seed: int, deals: range) -> pl.DataFrame:
        return forks.play(match, self.plan, seed, deals.start, len(deals))
