"""Reads an expansion's TOML file."""

from pathlib import Path

from sim.errors import InputError
from sim.model import Team
from sim.sets.entries import Locate, known_items, read_entry, read_values, within
from sim.sets.problems import Problems
from sim.sets.source import FORMAT_VERSION, KINDS, Entry, Source
from sim.sets.values import as_int, as_text
from sim.text import parse_toml, read_text

TOP_KEYS = ("version", "name", "description", "start", "tile_sheet", "team", *KINDS)


def read_toml_set(path: Path, problems: Problems) -> Source:
    text = read_text(path)
    tables = parse_toml(text, str(path))

    def locate(*keys):
        return f"{path}, {'.'.join(map(str, keys))}"

    source = Source(path.stem)
    for key, value in known_items(tables, TOP_KEYS, locate, problems):
        with problems.at(locate(key)):
            if key in KINDS:
                for name, table in value.items():
                    source.entries.append(read_entry(key, name, table, within(locate, key, name), problems))
            elif key == "team":
                source.team = Entry("team", "", locate(key), read_values(Team, value, within(locate, key), problems))
            elif key in ("name", "description", "start"):
                setattr(source, key, as_text(value))
    return source
