"""Strategies that numba compiles. One is a function from a view to the number of a legal move:

    from carcasim import compiled as cc

    @cc.strategy
    def eager(view):
        for move in range(cc.move_count(view)):
            if cc.spot(view, move) == cc.CITY:
                return move
        return 0

The view has no fields: the functions here read it, in the strategy and in any `numba.njit` function that it calls.
"""

from collections.abc import Callable

from carcasim.shadows import check_rooms

check_rooms()

from strategies.plugins.accessors import (  # noqa: E402
    ADD_SECOND,
    BUY,
    CHOOSE,
    CITY,
    DECLINE,
    DRAW,
    FIELD,
    GO_HOME,
    KEEP,
    LAY_HELD,
    NOWHERE,
    PLACE,
    ROAD,
    ROLE,
    SEND_HOME,
    STAY,
    at_home,
    copies_left,
    move_count,
    placement,
    players,
    preview,
    projected,
    score,
    seat,
    spot,
    task_points,
    team,
    tile,
    tile_at,
    tiles_left,
    tokens,
    verb,
)
from strategies.plugins.compiling import Compiled  # noqa: E402
from strategies.plugins.handle import View  # noqa: E402

__all__ = [
    "ADD_SECOND",
    "BUY",
    "CHOOSE",
    "CITY",
    "DECLINE",
    "DRAW",
    "FIELD",
    "GO_HOME",
    "KEEP",
    "LAY_HELD",
    "NOWHERE",
    "PLACE",
    "ROAD",
    "ROLE",
    "SEND_HOME",
    "STAY",
    "View",
    "at_home",
    "copies_left",
    "move_count",
    "placement",
    "players",
    "preview",
    "projected",
    "score",
    "seat",
    "spot",
    "strategy",
    "task_points",
    "team",
    "tile",
    "tile_at",
    "tiles_left",
    "tokens",
    "verb",
]  # fmt: skip


def strategy(function: Callable[[View], int]) -> object:
    """Mark a function as a compiled strategy, for `--strategies FILE.py:NAME` or `carcasim.run(strategies=[...])`."""
    return Compiled(function)
