"""Finds the sets that the user names, and reads each with the reader for its kind of file."""

from collections.abc import Sequence
from pathlib import Path

from sim.errors import InputError, unknown
from sim.sets import rows, sheets
from sim.sets.library import BUILT_IN, RESERVED, TEAM, built_in
from sim.sets.problems import Problems
from sim.sets.source import Source, split_choice
from sim.sets.toml_file import read_toml_set
from sim.sets.values import as_key, spelt_as

MAX_SETS = 32

_SUFFIXES = (".toml", ".xml", *rows.SUFFIXES)


def set_names(sets: Sequence[str]) -> tuple[str, ...]:
    """The names as records give them."""
    written = [str(name).strip() for name in (sets.split(",") if isinstance(sets, str) else sets)]
    names = tuple(spelt_as(name, BUILT_IN) or name for name in written if name)
    if not 1 <= len(names) <= MAX_SETS:
        raise InputError(f"name from 1 to {MAX_SETS} sets, as in base,river")
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"the set {name!r} is named twice: for more copies of a tile, set tile.ID.copies")
    return names


def read_sources(names: Sequence[str], folder: Path, problems: Problems) -> list[Source]:
    """Built-in sets come first, in one fixed order, so that naming them in another gives the same games."""
    sources = [built_in(name) for name in BUILT_IN if name in names]
    unread = False
    for name in (name for name in names if name not in BUILT_IN):
        source = None
        with problems.at(""):
            source = read_file(name, folder, problems)
            if source.id.lower() in (*RESERVED, TEAM, *(other.id.lower() for other in sources)):
                source.id = name if any(other.id == Path(name).name for other in sources) else Path(name).name
            shared = {name for other in sources for name in other.springs if name in source.springs}
            source.entries = [entry for entry in source.entries if entry.kind != "tile" or entry.id not in shared]
            sources.append(source)
        unread |= source is None
    if unread:  # whatever else refers to that set would be blamed too
        problems.report()
    return sources


def read_file(name: str, folder: Path, problems: Problems) -> Source:
    name = name.replace("\\", "/")
    path, choice = split_choice(folder, name)
    suffix = path.suffix.lower()
    if suffix == ".toml":
        return read_toml_set(path, problems)
    if suffix == ".xml":
        from sim.sets.jcloisterzone import read_xml_set  # most runs need no XML parser

        return read_xml_set(path, choice, problems)
    if suffix in rows.SUFFIXES:
        source = Source(path.stem)
        source.entries = sheets.read_sheet(folder, name, source.notes, problems)
        return source
    raise InputError(_unknown_set(name[:200], folder))


def _unknown_set(name: str, folder: Path) -> str:
    if as_key(name) == TEAM:
        return "the team variant is no set: add --team, or team = true"
    for suffix in _SUFFIXES:
        if name.isprintable() and (folder / f"{name}{suffix}").is_file():
            return f"unknown set {name!r}: did you mean '{name}{suffix}'?"
    if "." in name:
        return f"unknown set {name!r}: a set's file ends in .toml, .csv, .xlsx or .xml"
    longer = [known for known in BUILT_IN if known.startswith(name.lower())]
    return f"unknown set {name!r}: did you mean {longer[0]!r}?" if longer else unknown("set", name, BUILT_IN)
