"""What an option gains, from forked games."""

from dataclasses import replace

import polars as pl

from analysis.search.gauge import Setup, joined
from analysis.spec.forks import Forks
from analysis.spec.plan import Arm, Lab
from analysis.stats import Reading, summed
from strategies.lineup import Match


def fork_arm(setup: Setup, forks: Forks, games: float) -> Arm:
    """The first strategy against itself, for what so many games cost."""
    match = Match(rules=setup.rules, players=setup.players[:1] * len(setup.players))
    name = joined(setup.name, f"forks of {forks.plan.wishes[0].option}")
    return Arm(name, match, int(games / forks.games(match)), setup.stream, forks)


def gains(lab: Lab, arm: Arm, **results: pl.Expr) -> dict[str, Reading]:
    """The mean of each result over the decisions forked. All the forks of a deal are one sample."""
    weight = pl.col("weight")
    weighted = {f"{name} weighted": result * weight for name, result in results.items()}
    sums = summed(lab.rows(arm), weight=weight, rows=pl.lit(1), **weighted)
    unseen, deals = 1 / max(sums.total("rows").sum(), 1), lab.held(arm)
    return {name: replace(sums.ratio(f"{name} weighted", "weight"), deals=deals, unseen=unseen) for name in results}
