"""The words for each effect that a turn asks about. All else about a decision follows from its target."""

from typing import Any, NamedTuple

from sim.core.layout import ADDING, CHOOSING, DISCARDING, DRAWING, KEEPING, PLACING, ROLLING, STAYING


class Kind(NamedTuple):
    name: str | None  # as `View.decision` gives it
    due: str  # the reason to refuse a move for another decision
    accepted: dict[str, Any] = {}  # what an answer says beside its target
    declined: dict[str, Any] = {"decline": True}
    key: str = ""  # under which a record adds the answer to the entry before it


KINDS = {
    DRAWING: Kind(
        "draw", "the player must first draw, with Move(draw=True), or buy more tiles to choose from", {"draw": True}
    ),
    DISCARDING: Kind(None, "the tile in hand fits nowhere"),
    KEEPING: Kind("keep", "the player must first keep one of the tiles drawn, with Move(keep=TILE)", key="tile"),
    PLACING: Kind("place", "the tile in hand must be laid"),
    STAYING: Kind(
        "stay",
        "a figure's owner must first choose Move(stay=True) or Move(stay=False)",
        {"stay": False},
        {"stay": True},
        "stay",
    ),
    ADDING: Kind(
        "second",
        "the player must first add a figure, with Move(second=True, spot=SPOT), or choose Move(decline=True)",
        {"second": True},
        key="second",
    ),
    CHOOSING: Kind("choice", "a player must first make a choice that a rule gives: see legal_moves()", key="choice"),
    ROLLING: Kind(None, "a die is being rolled", key="roll"),
}
FOLLOWING = frozenset(effect for effect, kind in KINDS.items() if kind.key)
