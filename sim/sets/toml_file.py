"""Reads an expansion's TOML file."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.limits import MAX_DRAWN
from sim.model import Team
from sim.sets.entries import TOP_KEYS, Locate, known_items, read_entry, read_values, within
from sim.sets.pictures import read_picture
from sim.sets.problems import Problems
from sim.sets.sheets import read_sheet
from sim.sets.source import FORMAT_VERSION, KINDS, MOST, Entry, Source
from sim.sets.values import as_int, as_key, as_list, as_tables, as_text, shown
from sim.text import MAX_TOML_BYTES, read_text
from sim.toml_text import key_lines, parse_toml

MAX_SHEETS = 8
PATIENCE = 3  # seconds, after which a bad picture ends the search for more


def read_toml_set(path: Path, problems: Problems) -> Source:
    source = Source(path.stem)
    text = read_text(path, MAX_TOML_BYTES, notes=source.notes)
    tables = parse_toml(text, str(path))
    _check_kind_of_file(path, {as_key(key): value for key, value in tables.items()})
    locate = _locator(path, text)
    for key, value in known_items(_one_spelling(tables), TOP_KEYS, locate, problems):
        with problems.at(locate(key)):
            _read_key(source, key, value, path, within(locate, key), problems)
    deadline = time.monotonic() + PATIENCE
    for entry in source.of("marking"):
        if entry.values.get("picture"):
            with problems.at(locate("marking", entry.id, "picture")):
                source.pictures[entry.id] = read_picture(path.parent, entry.values["picture"])
            if time.monotonic() > deadline and entry.id not in source.pictures:
                break  # a file of slow pictures is refused as soon as one of them is
    return source


def _one_spelling(tables: Mapping[str, Any]) -> dict[str, Any]:
    """`[Tile.a]` and `[tile.b]` belong to one table."""
    joined: dict[str, Any] = {}
    for written, value in tables.items():
        earlier = joined.get(kind := as_key(written), {})
        if kind in KINDS and isinstance(value, dict) and isinstance(earlier, dict) and earlier.keys().isdisjoint(value):
            joined[kind] = earlier | value
        else:
            joined[f"{written} " if written in joined else written] = value
    return joined


def _check_kind_of_file(path: Path, tables: Mapping[str, object]) -> None:
    if "study" in tables or "sets" in tables:
        raise InputError(f"{path} is an experiment, not a set: give it to `carcasim run`, or name the set that it uses")
    if not tables:
        raise InputError(f"{path} is empty: `carcasim new NAME` writes an expansion to start from")
    try:
        version = as_int(tables.get("version", FORMAT_VERSION))
    except InputError as error:
        raise InputError(f"{path}, version: {error}; this is the file format's version, {FORMAT_VERSION}") from None
    if version > FORMAT_VERSION:
        raise InputError(f"{path} is in format version {version}, and this carcasim reads {FORMAT_VERSION}: upgrade it")


def _locator(path: Path, text: str) -> Locate:
    lines = {tuple(as_key(str(step)) for step in route): line for route, line in reversed(key_lines(text).items())}

    def locate(*route: str | int) -> str:
        steps = tuple(as_key(str(step)) for step in route)
        line = next((lines[steps[:n]] for n in range(len(steps), 0, -1) if steps[:n] in lines), 0)
        key = ".".join(str(step + 1) if isinstance(step, int) else _tidy(step) for step in route)
        return f"{path}, line {line}, {key}" if line else f"{path}, {key}"

    return locate


def _tidy(key: str) -> str:
    return key if key.isprintable() and len(key) <= 60 else shown(key)


def _read_key(source: Source, key: str, value: Any, path: Path, locate: Locate, problems: Problems) -> None:
    if key in KINDS:
        if not isinstance(value, dict):
            raise InputError(f"each {key} needs a table with its id, in single brackets: [{key}.my-{key}]")
        if len(value) > MOST[key]:
            raise InputError(f"{len(value)} {key}s are too many: the limit is {MOST[key]}")
        source.entries += [read_entry(key, name, value[name], within(locate, name), problems) for name in value]
    elif key == "team":
        source.team = Entry(key, "", locate(), read_values(Team, value, locate, problems))
    elif key == "tile_sheet":
        if len(names := as_list(value) if isinstance(value, list) else [value]) > MAX_SHEETS:
            raise InputError(f"a set has at most {MAX_SHEETS} tile sheets")
        for name in names:
            source.entries += read_sheet(path.parent, as_text(name).replace("\\", "/"), source.notes, problems)
    elif key == "start":
        source.start, source.start_where = as_text(value), locate()
    elif key == "players":
        source.players = as_tables(value)
    elif key == "hand":
        source.hand = as_int(value)
        if not 1 <= source.hand <= MAX_DRAWN:
            raise InputError(f"a hand has from 1 to {MAX_DRAWN} tiles")
    elif key == "name":
        source.name = as_text(value)
    elif key == "description":
        source.description = as_text(value)
