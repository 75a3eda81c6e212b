"""One set as its file gives it, before it meets the other sets."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sim import limits
from sim.model import Action, Bag, Figure, Marking, Named, Piece, Role, Rule, Task, Terrain, Tile, Token

FORMAT_VERSION = 1
COMPASS = ("north", "east", "south", "west")
LAYOUT_KEYS = ("like", "sides", *COMPASS, "segments")

KINDS: dict[str, type[Named]] = {
    "terrain": Terrain,
    "marking": Marking,
    "figure": Figure,
    "role": Role,
    "rule": Rule,
    "token": Token,
    "piece": Piece,
    "bag": Bag,
    "task": Task,
    "action": Action,
    "tile": Tile,
}
MOST = {
    "terrain": limits.MAX_TERRAINS,
    "marking": limits.MAX_MARKINGS,
    "figure": limits.MAX_FIGURE_KINDS,
    "role": limits.MAX_ROLES,
    "rule": limits.MAX_RULES,
    "token": limits.MAX_TOKENS,
    "piece": limits.MAX_PIECE_KINDS,
    "bag": limits.MAX_BAGS,
    "task": limits.MAX_TASKS,
    "action": limits.MAX_ACTIONS,
    "tile": limits.MAX_TILES,
}


def split_choice(folder: Path, name: str) -> tuple[Path, str]:
    """`river.xml#river/1:2` is a file and a choice within it."""
    found = re.fullmatch(r"(.*?\.(?:xml|xlsx|xlsm))\s*#(.*)", name, re.IGNORECASE)
    file, choice = found.groups() if found else (name, "")
    return folder / os.path.expanduser(file), choice.strip()


@dataclass
class Entry:
    """The keys that a file gives for one thing, converted."""

    kind: str
    id: str
    where: str  # file and line, for messages
    values: dict[str, Any] = field(default_factory=dict)
    broken: bool = False  # a mistake in it has been reported already
    borrowed: bool = False  # it comes from a built-in set, along with a marking
    locate: Callable[..., str] | None = None  # gives the file and line of one of its keys

    @property
    def has_layout(self) -> bool:
        """Of a tile. One with a mistake is taken to have meant one."""
        return self.broken or any(self.values.get(key) for key in LAYOUT_KEYS)


@dataclass
class Source:
    id: str
    name: str = ""
    description: str = ""
    players: tuple[int, ...] = ()
    hand: int = 1
    built_in: bool = False
    start: str = ""
    start_where: str = ""
    springs: list[str] = field(default_factory=list)  # its tiles that a river can start from
    removes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by the file's name for them, the ids of tiles
    entries: list[Entry] = field(default_factory=list)
    pictures: dict[str, str] = field(default_factory=dict)  # by marking
    team: Entry | None = None
    notes: list[str] = field(default_factory=list)

    def of(self, kind: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == kind]

    @property
    def new_tiles(self) -> list[Entry]:
        return [entry for entry in self.of("tile") if entry.has_layout]

    @property
    def changed_tiles(self) -> list[Entry]:
        """The tables that speak of another set's tiles."""
        return [entry for entry in self.of("tile") if not entry.has_layout]

    @property
    def is_for_teams(self) -> bool:
        return bool(self.team or self.of("task") or self.of("action"))
