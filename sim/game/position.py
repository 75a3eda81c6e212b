"""The compiled state in Python's hands: what one seat may know of a game."""

import ctypes
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numpy as np

from sim.core import calls, state
from sim.core.board import cell_at, tile_at
from sim.core.decisions import effect_of
from sim.core.jit import Entry, Record
from sim.core.layout import NONE, OVER
from sim.core.listing import MAX_MOVES, Moves
from sim.core.state import Hand
from sim.errors import LimitReached
from sim.game.rulebook import Rulebook

R = TypeVar("R", bound=Record)
KEPT_STATES = 8
CACHE_LINE = 64


def blank(kind: type[R]) -> R:
    """A large record of zeros, which starts on a cache line and takes memory only where it is written to."""
    layout: Any = kind
    memory = np.zeros(ctypes.sizeof(layout) + CACHE_LINE, np.uint8)
    record: R = layout.from_buffer(memory, -memory.ctypes.data % CACHE_LINE)
    return record


def copied(record: R) -> R:
    layout: Any = type(record)
    twin: R = layout.from_buffer_copy(record)
    return twin


def prepare(on_compile: Callable[[], None]) -> None:
    """Load the machine code for single games. `on_compile` is called once if any has to be compiled first."""
    announce = cache(on_compile)
    for entry in vars(calls).values():
        if isinstance(entry, Entry):
            entry.prepare(announce)


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.found, self.spare = blank(Moves), blank(state.Game)


scratch = _Scratch()


class Position:
    """The table and one team's hand. Nothing in it tells the order of the deck or the other team's tasks."""

    _unused: list[state.Game] = []  # a state is large, and reusing one is much quicker than making one

    def __init__(self, book: Rulebook, hand: Hand) -> None:
        try:
            self.state = self._unused.pop()
        except IndexError:
            self.state = blank(state.Game)
        self.book, self.tables, self.hand, self.now = book, book.tables, hand, self.state.now

    def __del__(self) -> None:
        if len(self._unused) < KEPT_STATES:
            self._unused.append(self.state)

    def __reduce__(self) -> tuple[Any, ...]:
        return position_of, (self.book, self.hand, self.state)

    def copy(self) -> "Position":
        return position_of(self.book, self.hand, self.state)

    @property
    def over(self) -> bool:
        return self.now.phase == OVER

    @property
    def scores(self) -> list[int]:
        seats = self.state.seats
        return [seats[seat].score for seat in range(self.state.players)]

    @property
    def tile_in_hand(self) -> str | None:
        return None if self.now.tile == NONE else self.book.tiles[self.now.tile]

    @property
    def asking_rule(self) -> str | None:
        index = self.now.source - self.tables.claim_count
        return self.book.rules.rules[index].id if index >= 0 and not self.over else None

    def effect_of(self, step: int) -> int:
        return effect_of(self.state, self.tables, step)

    def projected(self) -> list[int]:
        """The scores if the final scoring came now."""
        if self.over:
            return self.scores
        ended = self.copy()
        calls.finish(ended.state, self.tables)
        return ended.scores

    def legal(self) -> list[int]:
        found = scratch.found
        calls.list_moves(found, self.state, self.tables, self.hand, scratch.spare)
        if found.count == MAX_MOVES:
            raise LimitReached(f"there are too many legal moves to list: the limit is {MAX_MOVES - 1:,}")
        return listed(found)

    def refusal(self, step: int) -> int:
        return calls.refusal(self.state, self.tables, self.hand, scratch.spare, step)

    def tile_at(self, x: int, y: int) -> int | None:
        index = tile_at(self.state, x, y)
        return index if index >= 0 and self.cell_of_tile(index) == (x, y) else None

    def slot_at(self, x: int, y: int) -> int | None:
        slot = cell_at(self.state, x, y)
        return slot if slot >= 0 and (self.state.cells[slot].x, self.state.cells[slot].y) == (x, y) else None

    def cell_of_tile(self, index: int) -> tuple[int, int]:
        tile = self.state.tiles[index]
        return tile.x, tile.y


def listed(found: Moves) -> list[int]:
    row: Any = found.moves
    return list(row[: found.count])


def position_of(book: Rulebook, hand: Hand, source: state.Game) -> Position:
    position = Position(book, copied(hand))
    calls.copy_game(position.state, source, book.tables)
    return position
