"""Joins what the sets say about terrains, markings, figures, roles, tasks, actions and teams."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sim.model import Figure, Task, Team
from sim.sets.entries import missing_keys
from sim.sets.library import BUILT_IN, COMMON, TEAM, built_in, built_in_rules
from sim.sets.problems import Problems
from sim.sets.source import KINDS, Entry, Source
from sim.sets.tiles import Painter


class Parts:
    """A set may change the common rules and the team variant's. Two sets in play may not contradict each other."""

    def __init__(self, sources: Sequence[Source], with_team: bool, problems: Problems) -> None:
        self.problems = problems
        self.entries: dict[tuple[str, str], Entry] = {("team", ""): Entry("team", "", "team")}
        self.owners: dict[tuple[str, str], str] = {}
        self.setters: dict[tuple[str, str, str], Source] = {}  # which set in play gave each key
        for source in [built_in(COMMON), *([built_in(TEAM)] if with_team else [])]:
            for entry in source.entries:
                self.entries[entry.kind, entry.id], self.owners[entry.kind, entry.id] = entry, source.id
        for source in sources:
            for entry in [*source.entries, *([source.team] if source.team else [])]:
                if entry.kind != "tile":
                    self._add(entry, source)
        self.team = Team(**self.entries.pop(("team", "")).values)
        self.hand = max((source.hand for source in sources), default=1)
        self.made: dict[str, dict[str, Any]] = {kind: {} for kind in KINDS}
        self.disabled_tasks: list[tuple[int, Task]] = []
        for entry in self.entries.values():
            self._make(entry)

    def _add(self, entry: Entry, source: Source) -> None:
        subject = entry.kind, entry.id
        earlier = self.entries.get(subject, entry)
        if earlier is not entry and self.owners.get(subject) == source.id:
            self.problems.add(entry.where, f"two {entry.kind}s have this id: keep one")
            return
        for key, value in entry.values.items():
            setter = self.setters.setdefault((*subject, key), source)
            if earlier.values.get(key) != value and setter is not source:
                fix = f"rename it, use this set in place of {setter.id!r}, or change numbers with --rule"
                self.problems.add(entry.where, f"the set {setter.id!r} gives it other values for {key}: {fix}")
                return
        written_anew = entry.kind == "task" and not missing_keys(KINDS["task"], entry.values)
        written_anew |= entry.kind == "action" and entry.values.get("effect") not in (
            None,
            earlier.values.get("effect"),
        )
        values = entry.values if written_anew else earlier.values | entry.values
        self.entries[subject] = replace(entry, values=values, broken=entry.broken or earlier.broken)
        self.owners.setdefault(subject, source.id)

    def _make(self, entry: Entry) -> None:
        model, values = KINDS[entry.kind], dict(entry.values)
        if entry.kind == "task" and not values.pop("enabled", True):
            if not missing_keys(model, values):
                task = Task(id=entry.id, set=self.owners["task", entry.id], **values)
                self.disabled_tasks.append((len(self.made["task"]) + len(self.disabled_tasks), task))
            return
        if entry.kind == "role" and entry.broken:
            values.pop("stages", None)
        if missing := missing_keys(model, values):
            if not entry.broken:
                self.problems.add(entry.where, f"needs {' and '.join(missing)}")
            self.problems.muted.add(entry.id)
            entry.broken = True
        else:
            self.made[entry.kind][entry.id] = model(id=entry.id, set=self.owners[entry.kind, entry.id], **values)

    def with_rules_in_play(self, figure: Figure) -> Figure:
        """A figure may be spared by the rules of built-in sets that are not there."""
        absent = built_in_rules() - self.made["rule"].keys() if figure.spared_by else set()
        return figure.model_copy(update={"spared_by": tuple(name for name in figure.spared_by if name not in absent)})

    def painter(self) -> Painter:
        """Any tile may use the terrains and markings of the built-in sets, whether those are in play or not."""
        return Painter(self._with_library("terrain"), self._with_library("marking"))

    def _with_library(self, kind: str) -> dict[str, Any]:
        entries = [(name, entry) for name in BUILT_IN for entry in built_in(name).of(kind)]
        library: dict[str, Any] = {}
        for name, entry in (pair for pair in entries if kind == "terrain" or pair[1].id not in self.made["terrain"]):
            library.setdefault(entry.id, KINDS[kind](id=entry.id, set=name, **entry.values))
        return library | self.made[kind]

    def in_play(self, kind: str, used: set[str]) -> tuple[Any, ...]:
        """Those that the sets define, then those borrowed from the built-in sets."""
        borrowed = [part for name, part in self._with_library(kind).items() if name in used - self.made[kind].keys()]
        return (*self.made[kind].values(), *borrowed)
