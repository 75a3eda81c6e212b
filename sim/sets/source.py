"""One set as its file gives it, before it meets the other sets."""

from dataclasses import dataclass, field
from typing import Any

from sim.model import Action, Figure, Marking, Named, Role, Task, Terrain, Tile

FORMAT_VERSION = 1

KINDS: dict[str, type[Named]] = {
    "terrain": Terrain,
    "marking": Marking,
    "figure": Figure,
    "role": Role,
    "task": Task,
    "action": Action,
    "tile": Tile,
}


@dataclass
class Entry:
    """The keys that a file gives for one thing, converted."""

    kind: str
    id: str
    where: str  # file and line, for messages
    values: dict[str, Any] = field(default_factory=dict)
    broken: bool = False  # a mistake in it has been reported already


@dataclass
class Source:
    id: str
    name: str = ""
    description: str = ""
    built_in: bool = False
    start: str = ""
    start_where: str = ""
    entries: list[Entry] = field(default_factory=list)
    team: Entry | None = None
    notes: list[str] = field(default_factory=list)

    def of(self, kind: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == kind]
