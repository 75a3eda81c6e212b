"""What a move would set off, for its card."""

from collections.abc import Iterator, Sequence

from reports.replay import firings
from reports.text import listed
from sim.core import calls
from sim.core.jit import bits
from sim.core.layout import ADDING, CHANGE_TASK, CHOOSING, DRAW_MORE, DRAWING, KEEPING, ROLLING, SWAP
from sim.core.moves import DECLINE
from sim.core.state import Secrets
from sim.game.answers import rules_asking
from sim.game.position import Position
from sim.words import name_of

NEED_SECRETS = (DRAWING, KEEPING, DRAW_MORE, SWAP, CHANGE_TASK)


def sets_off(position: Position, step: int, names: Sequence[str]) -> list[str]:
    """It is made on a copy that knows no secret, and that believes a tile to be left, so no final scoring follows.

    The offers that follow it are named, and taken to be declined.
    """
    if position.effect_of(step) in NEED_SECRETS:
        return []
    after, untold = position.copy(), firings.Untold()
    after.now.left = max(after.now.left, 1)
    calls.apply(after.state, after.tables, Secrets(), step)
    following = [*_next_choice(position, after)]
    while after.now.phase in (CHOOSING, ADDING) and after.now.may_decline:
        calls.apply(after.state, after.tables, Secrets(), DECLINE)
    said = [*_points(position, after, names)]
    list(untold.take(position))
    for firing in untold.take(after):
        whose = f" ({names[firing.seat]})" * (firing.seat != position.now.decider)
        said.append(firings.in_brief(position.book.rules, firing) + whose)
    return [*dict.fromkeys(said), *following]


def _points(position: Position, after: Position, names: Sequence[str]) -> Iterator[str]:
    points = [0] * len(names)
    for number in range(position.state.count.scorings, after.state.count.scorings):
        for seat in bits(after.state.scorings[number].seats):
            points[seat] += after.state.scorings[number].points
    yield from (f"{name} {gain:+}".replace(" -", " −") for name, gain in zip(names, points, strict=True) if gain)


def _next_choice(position: Position, after: Position) -> Iterator[str]:
    if after.now.phase == ROLLING:
        yield "then chance decides"
    elif after.now.phase == CHOOSING and after.asking_rule != position.asking_rule:
        yield f"then: {listed(dict.fromkeys(map(name_of, rules_asking(after))), 'or')}"
