"""The best moves of a position, and whether their values are those that the mover went by."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from reports.art.board import Easel, Piece
from reports.replay.moves import Deed, deed
from sim.game.position import Position

SHOWN = 4
RANKED = 16  # the move played is shown below the others if it is among this many
TIE = 0.05  # points; a player breaks its ties by less

OWN = "These are the mover's own values, in points. Only their differences matter."
PASSED_OVER = (
    "These are not quite the values that the mover saw. It tries only its most promising moves, "
    "and this is a longer look with its weights."
)


@dataclass(frozen=True)
class Judge:
    advise: Callable[[Position, int], list[tuple[int, float]]]  # the best steps with their values, best first
    borrowed: tuple[str, ...] = ()  # by seat: whose values they are, and why, where they are not the mover's


def judged(judge: Judge, position: Position, easel: Easel, played: int, names: Sequence[str]) -> dict[str, Any]:
    """A step's `options`, and in `values` a sentence on whose values they have."""
    ranked = judge.advise(position, RANKED)
    options = [
        option(easel, deed(position, step, names), value) | {"chosen": step == played}
        for rank, (step, value) in enumerate(ranked)
        if rank < SHOWN or step == played
    ]
    if len(options) < 2:
        return {}
    if judge.borrowed and (reason := judge.borrowed[position.now.decider]):
        return {"options": options, "values": f"These are not values that the mover saw: {reason}."}
    best, own = ranked[0][1], dict(ranked).get(played, ranked[-1][1])
    return {"options": options, "values": OWN if best - own < TIE else PASSED_OVER}


def option(easel: Easel, done: Deed, value: float) -> Piece:
    text = f"{done.words}: {done.label}" if done.secret else done.words
    return shown(easel, done) | {"text": text, "value": f"{round(value, 1) + 0.0:+.1f}".replace("-", "−")}


def shown(easel: Easel, done: Deed) -> Piece:
    """What a step would put on the board: a tile in a cell, maybe from another, and maybe a figure."""
    if not (done.cell and done.laid):
        return {}
    figure = easel.pile(done.pile, done.laid, done.concerns) if done.pile else None
    figure = easel.figure(done.figure, done.laid) if done.figure else figure
    return easel.tile(done.cell, done.laid) | {"figure": figure, "origin": done.origin}
