"""How many games a run plays by default, and how they are shared among its parts."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

from sim.model import RuleSet
from strategies import batch
from strategies.lineup import Match, Player

Name = TypeVar("Name", bound=Hashable)
Step = tuple[float, Mapping[Name, float]]  # the budget at which it ends, and the weights of its parts

FEWEST_GAMES = 100


def affordable(seconds: float, rules: RuleSet, players: Sequence[Player], tables: Sequence[int], most: int) -> int:
    """A round number of games that these players share in about so many nominal CPU seconds."""
    cost = fmean(batch.cost(Match(rules=rules, players=(player,) * seats)) for player in players for seats in tables)
    return min(max(int(float(f"{seconds / cost:.2g}")), FEWEST_GAMES), most)


def split(
    games: float, plan: Mapping[Name, float] | Sequence[Step[Name]], without: Collection[Name] = ()
) -> dict[Name, float]:
    """Share games by weights, or in steps that each have their own. Parts that get none read 0.

    No part's games fall as the budget grows, so a longer run only adds to a shorter one.
    """
    shares: dict[Name, float] = defaultdict(float)
    start = 0.0
    for end, weights in [(math.inf, plan)] if isinstance(plan, Mapping) else plan:
        step, start = min(games, end) - start, end
        wanted = {part: weight for part, weight in weights.items() if weight and part not in without and step > 0}
        for part, weight in wanted.items():
            shares[part] += step * weight / sum(wanted.values())
    return shares


def whole(shares: Mapping[Name, float]) -> dict[Name, int]:
    return defaultdict(int, {part: int(games) for part, games in shares.items()})
