"""A balance laboratory for Carcassonne designers.

>>> import carcasim
>>> result = carcasim.run("tiles", games=200_000, rules={"role.miller.points": 4})  # doctest: +SKIP
>>> result.estimates  # doctest: +SKIP

Only the names in `__all__`, `carcasim.compiled` and the command line are public. Any other module may change
with any version.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from carcasim.api import Result, load, run
    from carcasim.game import Game
    from sim.errors import InputError, RunError
    from sim.game import Move
    from strategies.players import strategy

__all__ = ["Game", "InputError", "Move", "Result", "RunError", "load", "run", "strategy"]

_HOMES = {
    "Game": "carcasim.game",
    "InputError": "sim.errors",
    "Move": "sim.game",
    "Result": "carcasim.api",
    "RunError": "sim.errors",
    "load": "carcasim.api",
    "run": "carcasim.api",
    "strategy": "strategies.players",
}


def __getattr__(name: str) -> Any:
    """Names are imported on first use, so that `carcasim --help` waits for no compiler."""
    if name not in _HOMES and name != "__version__":
        raise AttributeError(f"module 'carcasim' has no attribute {name!r}")
    from carcasim.shadows import check_rooms

    check_rooms()
    if name == "__version__":
        return import_module("sim.version").VERSION
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
