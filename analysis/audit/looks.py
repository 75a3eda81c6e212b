"""Which decisions to fork next, so that each open question gets about as many forks as any other."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.audit.evidence import BAN, FOLDS, OVERLOOK, OVERUSE, Evidence, Question, sides_of
from analysis.spec.forks import Forks
from strategies.forks import Plan, Wish
from strategies.lineup import Match

NO_WINDOW = 1e9
FIRST_DEALS = 40
FIRST_CHANCES = 0.12, 0.04  # of forking a decision in which an option is taken, and one in which it is declined
FIRST_FORKS = 0.15  # that these chances give, for each tile
FIRST_BANS = 9  # in a game
BAN_LINE, LINE = 0.85, 0.55  # of a game: what is left to play after a first use, and after any decision
FORKS_A_GAME = 8  # more would share too much of one game's luck
BAN_SHARE = 0.4


@dataclass(frozen=True)
class Order:
    forks: Forks
    deals: int


def first_look(match: Match, options: Sequence[str]) -> list[Order]:
    """It finds a gross flaw, and shows how often each option comes up."""
    tiles = sum(tile.copies for tile in match.rules.tiles)
    taken, declined = FIRST_CHANCES
    bans = Plan(wishes=tuple(Wish(option=each, taken=_rounded(2 / sides_of(match))) for each in options), banning=True)
    singles = Plan(
        wishes=tuple(Wish(option=each, taken=taken, declined=declined) for each in options), window=NO_WINDOW
    )
    costs = 1 + FIRST_BANS * BAN_LINE, 1 + tiles * FIRST_FORKS * LINE
    return [
        Order(Forks(plan=p, cost=round(cost, 1)), FIRST_DEALS) for p, cost in zip((bans, singles), costs, strict=True)
    ]


def next_look(known: Evidence, questions: Sequence[Question], games: float, *, settling: bool = False) -> list[Order]:
    """About so many games on these questions. How often each comes up is taken from what is `known`."""
    banned = [option for option, test in questions if test == BAN]
    single = [question for question in questions if question[1] != BAN]
    share = BAN_SHARE if banned and single else bool(banned)
    shares = [(_bans(known, banned), share)] if banned else []
    for window, group in _by_window(known, single, settling):
        shares.append((_singles(known, group, window), (1 - share) * len(group) / len(single)))
    return [Order(forks, deals) for forks, part in shares if (deals := int(games * part / forks.cost / FOLDS) * FOLDS)]


def _bans(known: Evidence, options: Sequence[str]) -> Forks:
    lines = sum(min(1.0, known.on((option, BAN)).often()) for option in options) * sides_of(known.match)
    plan = Plan(wishes=tuple(Wish(option=option) for option in options), banning=True)
    return Forks(plan=plan, cost=round(1 + lines * BAN_LINE, 1))


def _by_window(
    known: Evidence, questions: Sequence[Question], settling: bool
) -> Iterator[tuple[float, list[Question]]]:
    """An option that is often on offer and hardly ever a close call gets a window that holds its closest quarter.

    A question that is to be settled gets none, if the few forks beyond the window are what leaves it open.
    """
    window, remote = known.scale.window, {}
    for question in (question for question in questions if question[1] == OVERLOOK):
        sample = known.on(question)
        if settling and sample.doubt_lies_beyond(window):
            remote[question] = NO_WINDOW
        elif len(sample.gap) >= 10 and sample.often(window) < sample.often() / 10:
            remote[question] = float(math.ceil(np.quantile(-sample.gap, 0.25)))
    if near := [question for question in questions if question not in remote]:
        yield window, near
    if remote:
        yield max(window, *remote.values()), list(remote)


def _singles(known: Evidence, questions: Sequence[Question], window: float) -> Forks:
    wanted, chances, lines = max(FORKS_A_GAME / max(len(questions), 2), 1), {}, 0.0
    for question in questions:
        sample = known.on(question)
        often = sample.often(window) * sides_of(known.match)
        unseen = sides_of(known.match) / sample.exposure if sample.exposure else FORKS_A_GAME
        chances[question] = _rounded(wanted / (often + unseen))
        lines += often * chances[question]
    wishes = tuple(
        Wish(option=option, taken=chances.get((option, OVERUSE), 0), declined=chances.get((option, OVERLOOK), 0))
        for option in dict.fromkeys(option for option, _ in questions)
    )
    return Forks(plan=Plan(wishes=wishes, window=window), cost=round(1 + lines * LINE, 1))


def _rounded(chance: float) -> float:
    return min(1.0, float(f"{chance:.2g}"))
