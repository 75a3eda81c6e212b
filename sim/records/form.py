"""The keys that a record may have, and the kind of value under each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.game.recording import FORMAT
from sim.sets.values import as_bool, as_id, as_int, as_key, as_list, as_text, shown

LARGEST = 10**9
Reader = Callable[[Any], Any]


@dataclass(frozen=True)
class Record:
    """A game as it is written down: well-formed, but not yet held against the rules."""

    id: str
    line: int
    file: Path | None
    parts: Mapping[str, Any]

    @property
    def where(self) -> str:
        return _where(self.file, self.line, self.id)


def _where(file: Path | None, line: int, name: str) -> str:
    return f"{file}, line {line}, game {name}" if file else f"game {name}"


def _number(value: object) -> int:
    number = value if type(value) is int else as_int(value)
    if abs(number) > LARGEST:
        raise InputError(f"{shown(number)} is too large: the limit is {LARGEST:,}")
    return number


def _name(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"expected a name in quotes, not {shown(value)}")
    return as_text(value)


def _id(value: object) -> str:
    return as_id(_name(value))


def _list_of(read: Reader, length: int | None = None) -> Reader:
    def read_list(value: object) -> list[Any]:
        if not isinstance(value, list | tuple) or length not in (None, len(value)):
            raise InputError(f"expected a list{f' of {length}' if length else ''} in [ ], not {shown(value)}")
        return [read(item) for item in value]

    return read_list


def _mapping(value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"expected keys and values in {{ }}, not {shown(value)}")
    return value


def _numbers_by_id(value: object) -> dict[str, int]:
    numbers = {_id(key).replace("_", "-"): _number(number) for key, number in _mapping(value).items()}
    if len(numbers) < len(_mapping(value)):
        raise InputError("a key is given twice: remove one")
    return numbers


def _table(value: object, readers: Mapping[str, Reader], needed: tuple[str, ...]) -> dict[str, Any]:
    """Keys may be in any case. A null counts as leaving the key out, except for the winner, where it is a draw."""
    table: dict[str, Any] = {}
    for written, part in _mapping(value).items():
        key = written if written in readers else as_key(str(written)[:60])
        if key not in readers:
            raise InputError(unknown("key", str(written)[:60], readers))
        if key in table:
            raise InputError(f"the key {key!r} is given twice: remove one")
        try:
            if part is not None or key == "winner":
                table[key] = None if part is None else readers[key](part)
        except InputError as error:
            raise InputError(str(error) if key == "turns" else f"{key}: {error}") from None
    if missing := [key for key in needed if key not in table]:
        raise InputError(f"the key {missing[0]!r} is missing")
    return table


def _stayer(value: object) -> int | dict[str, Any]:
    figure = {"player": _number, "x": _number, "y": _number, "role": _id}
    return _table(value, figure, tuple(figure)) if isinstance(value, Mapping) else _number(value)


def _spot(value: object) -> str | None:
    spot = _name(value)
    return None if spot.lower() in ("", "none", "null") else spot


def _second(value: object) -> dict[str, Any]:
    return _table(value, {"spot": _name, "figure": _id}, ("spot",))


def _taken_home(value: object) -> list[dict[str, Any]]:
    readers = {"x": _number, "y": _number, "spot": _name, "figure": _id, "rule": _id, "player": _number}
    return [_table(each, readers, ("x", "y", "spot")) for each in (value if isinstance(value, list) else [value])]


_NUMBERS = _list_of(_number)
_ENTRY: dict[str, Reader] = {
    **dict.fromkeys(("player", "x", "y", "rot", "cells", "spots", "rotatable", "movable"), _number),
    **dict.fromkeys(("figure", "action", "old", "new"), _id),
    **dict.fromkeys(("discard", "recall_abbot"), as_bool),
    "tile": as_text,
    "spot": _spot,
    "drawn": _list_of(as_text),
    "from": _list_of(_number, 2),
    "stay": _list_of(_stayer),
    "second": _second,
    "take_home": _taken_home,
    "scores": _NUMBERS,
    "done": _list_of(_list_of(_id), 2),
}
_ONLY_BOUGHT = ("drawn", "old", "new")
_ONLY_PLACED = ("cells", "spots", "rotatable", "movable", "done", "recall_abbot", "second")


def _entry(value: object) -> dict[str, Any]:
    written = _table(value, _ENTRY, ("player", "tile"))
    entry = {key: part for key, part in written.items() if part is not False and part is not None}
    if "discard" in entry:
        kind, foreign = "discard", [key for key in entry if key not in ("player", "tile", "discard", "scores")]
    elif "action" in entry:
        kind, foreign = "purchase", [key for key in entry if key in _ONLY_PLACED]
    else:
        kind, foreign = "placement", [key for key in entry if key in _ONLY_BOUGHT]
        if missing := [key for key in ("x", "y", "rot") if key not in entry]:
            raise InputError(f"the key {missing[0]!r} is missing")
    if foreign:
        raise InputError(f"a {kind} has no {foreign[0]!r}: remove it")
    return entry


def _turns(value: object) -> list[dict[str, Any]]:
    if not isinstance(value, list | tuple):
        raise InputError(f"turns: expected a list in [ ], not {shown(value)}")
    entries = []
    for number, entry in enumerate(value, 1):
        try:
            entries.append(_entry(entry))
        except InputError as error:
            raise InputError(f"turn {number}: {error}") from None
    return entries


def _team(value: object) -> dict[str, Any] | None:
    readers = {"hands": _list_of(_list_of(_id), 2), "prices": _numbers_by_id, "play_on": as_bool}
    return None if value is False else _table(value, readers, ("hands",))


_GAME: dict[str, Reader] = {
    **dict.fromkeys(("version", "players", "winner", "choices_made"), _number),
    **dict.fromkeys(("id", "source", "in_hand"), as_text),
    **dict.fromkeys(("start_points", "final", "task_points"), _NUMBERS),
    **dict.fromkeys(("rules", "rule_set"), _mapping),
    "sets": lambda value: [_name(name) for name in as_list(value)],
    "names": _list_of(as_text),
    "team": _team,
    "turns": _turns,
    **dict.fromkeys(("final_by_feature", "tokens"), _list_of(_numbers_by_id)),
}


def parse(written: object, *, file: Path | None = None, line: int = 1, place: int = 1) -> Record:
    """Check a record's form. A game without an id is named by its place in the file."""
    name = str(place)
    try:
        head = {as_key(str(key)[:60]): value for key, value in _mapping(written).items()}
        name = as_text(head["id"]) if isinstance(head.get("id"), str | int) else name
        version = _table({"version": head.get("version")}, _GAME, ()).get("version", FORMAT)
        if version > FORMAT:
            raise InputError(f"the record has version {version}, and this carcasim reads up to {FORMAT}: upgrade it")
        return Record(name, line, file, _table(written, _GAME, ("sets", "players", "turns")))
    except InputError as error:
        raise InputError(f"{_where(file, line, name)}: {error}") from None
