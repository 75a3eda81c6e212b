"""Spending games in rounds, on the measures that are still open.

Each round is decided by stored rows alone, so a run that is resumed or made longer goes through the same rounds.
"""

from collections.abc import Callable, Iterable, Mapping

from analysis.spec.budget import Name, split, whole
from analysis.stats import UNDECIDED, Reading

LEAST_GROWTH, MOST_GROWTH = 1.4, 2.5  # of a part in one round; few looks keep the intervals honest
FIRST_SHARE = 0.5  # of the games, at the most, for the first round


def first_round(games: float, wanted: Mapping[Name, float]) -> dict[Name, int]:
    """The games wanted, or as many in their proportions as leave room for further rounds."""
    shares = whole(split(min(games * FIRST_SHARE, sum(wanted.values())), wanted))
    return {part: shares[part] for part in wanted}


def in_rounds(
    games: float, first: Mapping[Name, int], look: Callable[[Mapping[Name, int]], Mapping[Name, float]]
) -> dict[Name, int]:
    """The games of each part, once none wants more or they are all spent.

    `look` plays the parts at the sizes given, and says how many times its games each would need.
    """
    sizes = dict(first)
    while True:
        wants = {part: min(max(times, LEAST_GROWTH), MOST_GROWTH) for part, times in look(sizes).items() if times > 1}
        more = {part: sizes[part] * (times - 1) for part, times in wants.items()}
        added = whole(split(min(games - sum(sizes.values()), sum(more.values())), more))
        if sum(added.values()) <= len(added):
            return sizes
        sizes = {part: size + added[part] for part, size in sizes.items()}


def filled(games: float, sizes: Mapping[Name, int]) -> dict[Name, int]:
    """With the games that no part wanted shared out in the same proportions."""
    added = whole(split(games - sum(sizes.values()), sizes if any(sizes.values()) else dict.fromkeys(sizes, 1)))
    return {part: size + added[part] for part, size in sizes.items()}


def to_decide(readings: Iterable[Reading], among: int = 1) -> float:
    """How many times their games the undecided ones would need. Those without any games want none."""
    return max((r.shortfall(among) for r in readings if r.deals and r.verdict(among) == UNDECIDED), default=0.0)


def to_reach(reading: Reading, precision: float) -> float:
    """How many times its games would bring its interval within so much of its value."""
    low, high = reading.interval()
    return ((high - low) / 2 / precision) ** 2 if reading.known else 0.0
