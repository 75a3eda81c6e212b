"""The view that a compiled plug-in is handed: to numba a type with no fields, which only our accessors can open."""

from typing import Any, NamedTuple

from numba import types
from numba.core.typing.templates import signature
from numba.extending import models, register_model

from sim.core.jit.primitives import native
from sim.core.layout import Rules
from sim.core.state import Game
from strategies.core.mind import Mind
from strategies.core.players.workspace import Workspace


class Parts(NamedTuple):
    game: Game
    rules: Rules
    mind: Mind
    space: Workspace
    seat: int
    moves: int  # how many of `space.found` are legal here: none in a preview
    try_move: int  # the addresses of the services
    projected_score: int


class View:
    """What the deciding seat may know. The functions of `carcasim.compiled` read it."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts


class _ViewType(types.Type):
    pass


VIEW = _ViewType("View")
_PARTS = types.NamedTuple([*(kind._numba_type_ for kind in (Game, Rules, Mind, Workspace)), *[types.int64] * 4], Parts)


@register_model(_ViewType)
class _ViewModel(models.TupleModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, _PARTS)


def _unchanged(context: Any, builder: Any, call: Any, args: Any) -> Any:
    return args[0]


@native(lambda parts: signature(VIEW, _PARTS), _unchanged)
def sealed(parts: Parts) -> View:
    return View(parts)


@native(lambda view: signature(_PARTS, VIEW), _unchanged)
def opened(view: View) -> Parts:
    return view._parts
