"""The one loop that shares out games: in rounds, to the questions that are still open.

Each round is decided by stored rows alone, so a run that is resumed goes through the same rounds. While the games
last, a part grows by its own figures and no other's, so a table gets the same games in any company.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from analysis.spec.budget import Name, split, whole
from analysis.stats import UNDECIDED, Reading, is_flagged

LEAST_GROWTH, MOST_GROWTH = 1.4, 2.5  # of a part in one round; few looks keep the intervals honest
FIRST_SHARE = 0.5  # of the games, at the most, for the first round

Sizes = Mapping[Hashable, int]  # games, by part


@dataclass(frozen=True)
class Target:
    """A reading with a band, and the parts whose games would sharpen it."""

    reading: Reading
    about: tuple[str, ...]  # the subjects whose verdict it bears on
    parts: tuple[Hashable, ...]
    players: int | None = None
    variant: str = ""

    @property
    def key(self) -> tuple[str, str, int | None]:
        return *self.reading.key, self.players

    @property
    def verdict(self) -> str:
        return self.reading.verdict()


class Survey(Protocol):
    """Questions, and the games that answer them, in parts that can each be given more."""

    def first_round(self) -> Mapping[Hashable, float]: ...

    def look(self, sizes: Sizes) -> Sequence[Target]:
        """Play the parts at these sizes, and read them."""


@dataclass(frozen=True)
class Surveys:
    """Several as one. Their parts must differ."""

    surveys: Sequence[Survey]

    def first_round(self) -> dict[Hashable, float]:
        return {part: games for survey in self.surveys for part, games in survey.first_round().items()}

    def look(self, sizes: Sizes) -> list[Target]:
        return [target for survey in self.surveys for target in survey.look(sizes)]


def settle(
    survey: Survey,
    games: float,
    first: Sizes | None = None,
    *,
    question: Callable[[Target, str], Hashable] = lambda target, subject: (target.variant, target.players, subject),
    asking: Callable[[Target], bool] = lambda target: True,
) -> tuple[dict[Hashable, int], Sequence[Target]]:
    """Play until every question has its answer, or the games are spent. One target out of line answers its question."""
    targets: Sequence[Target] = ()

    def look(sizes: Sizes) -> dict[Hashable, float]:
        nonlocal targets
        targets, wants = survey.look(sizes), defaultdict[Hashable, float](float)
        answered = {question(t, subject) for t in targets if is_flagged(t.verdict) for subject in t.about}
        for target in filter(asking, targets):
            if any(question(target, subject) not in answered for subject in target.about):
                for part in target.parts:
                    wants[part] = max(wants[part], to_decide([target.reading]))
        return wants

    return in_rounds(games, first or first_round(games, survey.first_round()), look), targets


def first_round(games: float, wanted: Mapping[Name, float]) -> dict[Name, int]:
    """The games wanted, or as many in their proportions as leave room for further rounds."""
    scale = min(1.0, games * FIRST_SHARE / (sum(wanted.values()) or 1))
    return {part: int(max(count * scale, 0)) for part, count in wanted.items()}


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
        scale = min(1.0, (games - sum(sizes.values())) / (sum(more.values()) or 1))
        added = {part: int(count * scale) for part, count in more.items()}
        if sum(added.values()) <= len(added):
            return sizes
        sizes = {part: size + added.get(part, 0) for part, size in sizes.items()}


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
