"""Fitted weights against those that they started from, on fresh deals."""

from contextlib import closing
from dataclasses import dataclass

import numpy as np
import polars as pl

from analysis.execution.jobs import Job
from analysis.execution.monitor import Monitor
from analysis.execution.pool import Pool
from analysis.spec.manifest import chunk_deals
from analysis.stats import Reading, by_group, ratio_of, with_error
from sim.model import RuleSet
from strategies import batch
from strategies.lineup import Match, Player


@dataclass(frozen=True)
class Duel(Job):
    """Returns the first player's win share in each deal."""

    def run(self) -> pl.Series:
        rows = batch.play(self.match, self.seed, self.deals.start, len(self.deals), lists=False)
        own = rows.filter(pl.col("strategy") == self.match.players[0].name)
        return own.group_by("deal", maintain_order=True).agg(pl.col("win").mean())["win"]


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


def confirm(
    pool: Pool, monitor: Monitor, fitted: Player, start: Player, rules: RuleSet, seats: int, games: int, seed: int
) -> Confirmation:
    own, other = fitted.model_copy(update={"name": "fitted"}), start.model_copy(update={"name": "other"})
    match = Match(rules=rules, players=(own, other) * (seats // 2) if rules.team else (own, *[other] * (seats - 1)))
    deals, chunk, found = max(2, games // match.seatings), chunk_deals(match), {}
    jobs = [Duel(match, seed, range(first, min(deals, first + chunk))) for first in range(0, deals, chunk)]
    with monitor.playing("Confirming", deals * match.seatings) as advance, closing(pool.run(jobs)) as results:
        for place, shares in results:
            found[place] = shares.to_numpy()
            advance(jobs[place].games)
    shares = np.concatenate([found[place] for place in range(len(jobs))])
    share = ratio_of(by_group(range(deals), shares), by_group(range(deals), np.ones(deals)), deals)
    return Confirmation(share.value, share.error, 0.5 if rules.team else 1 / seats, deals)
