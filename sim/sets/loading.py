"""Finds the sets that the user names and joins them into one rule set."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.model import RuleSet, Team
from sim.sets.deck import make_deck
from sim.sets.entries import missing_keys
from sim.sets.library import BUILT_IN, COMMON, TEAM, built_in
from sim.sets.problems import Problems
from sim.sets.settings import change
from sim.sets.source import KINDS, Source
from sim.sets.tiles import Painter
from sim.sets.toml_file import read_toml_set


def load_rules(
    sets: Sequence[str],
    *,
    team: bool = False,
    settings: Mapping[str, object] | None = None,
    folder: Path | None = None,
) -> RuleSet:
    """The rules of a game with these sets: built-in names, or paths relative to `folder`."""
    problems = Problems()
    sources = [built_in(name) for name in BUILT_IN if name in sets]
    for name in sets:
        if name not in BUILT_IN:
            if "." not in name:
                raise InputError(unknown("set", name, BUILT_IN))
            sources.append(read_toml_set((folder or Path()) / name, problems))
    everything = [built_in(COMMON), *([built_in(TEAM)] if team else []), *sources]
    parts: dict[str, dict[str, Any]] = {kind: {} for kind in KINDS}
    for source in everything:
        for entry in source.entries:
            if entry.kind != "tile":
                parts[entry.kind][entry.id] = KINDS[entry.kind](id=entry.id, set=source.id, **entry.values)
    river = built_in("river").of("terrain")[0]
    terrains = {"river": KINDS["terrain"](id="river", **river.values), **parts["terrain"]}
    deck = make_deck(sources, Painter(terrains, parts["marking"]), problems)
    problems.report()
    rules = RuleSet(
        sets=tuple(sets),
        tiles=tuple(deck.tiles),
        start=deck.start,
        set_aside=deck.set_aside,
        team=Team() if team else None,
        notes=tuple(deck.notes),
        **{f"{kind}s": tuple(found.values()) for kind, found in parts.items() if kind != "tile"},
    )
    return change(rules, settings) if settings else rules
