"""A plug-in for numba, and the entry by which the loop calls it."""

import random
import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numba
import numpy as np

from sim.core.chance import next_word
from sim.core.jit import Entry, call_by_address
from sim.core.layout import Rules
from sim.core.state import Game
from sim.errors import InputError
from strategies.core.mind import Mind
from strategies.core.players.workspace import Workspace
from strategies.lineup import Match
from strategies.plugins import services
from strategies.plugins.handle import VIEW, Parts, View, sealed

SEED_BITS = 2**31 - 1
SHOWN_LINES = 12

_NOISE = re.compile(r"\s*(Failed in|During:|There are \d|- Of which|Overload (in|of)|With arg|Rejected as|raised from)")


class NoSuchMove(IndexError):
    def __init__(self, move: int, moves: int) -> None:
        super().__init__(move, moves)

    def __str__(self) -> str:
        move, moves = self.args
        return f"there is no move {move}: " + (
            f"the legal ones are 0 to {moves - 1}" if moves else "a preview has none"
        )


class Compiled:
    """A function from a view to the number of a legal move, which numba compiles."""

    def __init__(self, function: Callable[[View], int]) -> None:
        self.function = getattr(function, "py_func", function)
        self.__name__ = getattr(self.function, "__name__", type(self.function).__name__)
        self.__module__ = getattr(self.function, "__module__", "")

    def __reduce__(self) -> tuple[Any, ...]:
        return Compiled, (self.function,)

    def check(self, name: str) -> None:
        """Compile the user's own code."""
        if numba.config.DISABLE_JIT:
            return
        try:
            self._choose.compile((VIEW,))
        except Exception as error:  # numba has many kinds, and lets some of Python's through
            raise InputError(f"the strategy {name} cannot be compiled. numba says:\n{_gist(error)}") from None
        returned = self._choose.nopython_signatures[0].return_type
        if not isinstance(returned, numba.types.Integer):
            raise InputError(f"the strategy {name} must always return the number of a move, not {returned}")

    @cached_property
    def _choose(self) -> Any:
        return numba.njit(boundscheck=True)(self.function)

    @cached_property
    def entry(self) -> Entry[[Game, Rules, Mind, Workspace], int]:
        choose = self._choose
        count_moves, try_move, projected_score = (service.address for service in services.ENTRIES)

        def decide(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
            if game.now.turn < game.players:  # the seat's first turn
                _seed(next_word(mind.stream) & SEED_BITS)
            moves = call_by_address(count_moves, space.found, game, rules, mind.hand, space.spare)
            view = sealed(Parts(game, rules, mind, space, game.now.decider, moves, try_move, projected_score))
            return space.found.moves[legal(choose(view), moves)]

        return Entry(decide, cached=False)


def may_ignore_ctrl_c(match: Match) -> bool:
    """Python cannot interrupt machine code, and a user's may never return. Only its process can be killed."""
    return not numba.config.DISABLE_JIT and any(player.plugin and player.plugin.compiled for player in match.players)


@numba.njit
def legal(move: int, moves: int) -> int:
    if not 0 <= move < moves:
        raise NoSuchMove(move, moves)
    return move


@numba.njit
def _seed(seed: int) -> None:
    """numba keeps these two generators for each thread, apart from Python's."""
    np.random.seed(seed)
    random.seed(seed + 1)


def _gist(error: Exception) -> str:
    lines = re.sub(r"\x1b\[[\d;]*m", "", str(error)).splitlines()
    telling = list(dict.fromkeys(line.rstrip() for line in lines if line.strip() and not _NOISE.match(line)))
    if len(telling) > SHOWN_LINES:
        telling[SHOWN_LINES - 5 : -4] = ["..."]
    return "\n".join(f"  {line}" for line in telling)
