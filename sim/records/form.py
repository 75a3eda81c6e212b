"""The keys that a record may have, and the kind of value under each."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NotRequired, Required

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, TypeAdapter, ValidationError, WrapValidator
from typing_extensions import TypedDict

from sim.errors import InputError, unknown
from sim.game.recording import FORMAT
from sim.sets.values import as_bool, as_id, as_int, as_key, as_list, as_text, shown

LARGEST = 10**9
ONLY_BOUGHT = ("old", "new")
OF_A_CHOICE = ("player", "choice", "target", "rule", "figure", "options", "scores")
ONLY_PLACED = ("cells", "spots", "rotatable", "movable", "done", "recall_abbot", "second")
EXPECTED = {"list_type": "a list in [ ]", "dict_type": "keys and values in { }"}  # by pydantic's type of error
EXPECTED |= dict.fromkeys(("too_short", "too_long"), "a list of 2 in [ ]")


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


def _by_id(value: object) -> object:
    if not isinstance(value, Mapping):
        return value
    table = {as_id(_name(key)).replace("_", "-"): part for key, part in value.items()}
    if len(table) < len(value):
        raise InputError("a key is given twice: remove one")
    return table


def _keys(form: type) -> BeforeValidator:
    """Keys may be in any case. A null counts as leaving the key out, except for the winner, where it is a draw."""
    known = form.__annotations__

    def respell(value: object) -> object:
        if not isinstance(value, Mapping):
            return value
        table = {}
        for written, part in value.items():
            key = written if written in known else as_key(str(written)[:60])
            if key not in known:
                raise InputError(unknown("key", str(written)[:60], known))
            if key in table:
                raise InputError(f"the key {key!r} is given twice: remove one")
            if part is not None or key == "winner":
                table[key] = part
        return table

    return BeforeValidator(respell)


def _of_one_kind(written: dict[str, Any]) -> dict[str, Any]:
    entry = {key: part for key, part in written.items() if part is not False and part is not None}
    if "choice" in entry or "roll" in entry:
        kind, own = ("choice", OF_A_CHOICE) if "choice" in entry else ("roll", ("player", "roll", "scores"))
        foreign = [key for key in entry if key not in own]
    elif "tile" not in entry:
        raise InputError("the key 'tile' is missing")
    elif "discard" in entry:
        kind, foreign = "discard", [key for key in entry if key not in ("player", "tile", "discard", "drawn", "scores")]
    elif "action" in entry:
        kind, foreign = "purchase", [key for key in entry if key in ONLY_PLACED]
    else:
        kind, foreign = "placement", [key for key in entry if key in ONLY_BOUGHT]
        if missing := [key for key in ("x", "y", "rot") if key not in entry]:
            raise InputError(f"the key {missing[0]!r} is missing")
    if "tile" in entry:
        foreign += [key for key in ("target", "rule", "options") if key in entry]
    if foreign:
        raise InputError(f"a {kind} has no {foreign[0]!r}: remove it")
    return entry


Number = Annotated[int, PlainValidator(_number)]
Flag = Annotated[bool, PlainValidator(as_bool)]
Text = Annotated[str, PlainValidator(as_text)]
Name = Annotated[str, PlainValidator(_name)]
Id = Annotated[Name, AfterValidator(as_id)]
Spot = Annotated[Name, AfterValidator(lambda spot: None if spot.lower() in ("", "none", "null") else spot)]
NumbersById = Annotated[dict[str, Number], BeforeValidator(_by_id)]
TasksByTeam = Annotated[list[list[Id]], Field(min_length=2, max_length=2)]
OR_A_SEAT = WrapValidator(lambda value, read: read(value) if isinstance(value, Mapping) else _number(value))
OR_JUST_ONE = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
OR_FALSE = WrapValidator(lambda value, read: None if value is False else read(value))

Stayer = TypedDict("Stayer", {"player": Number, "x": Number, "y": Number, "role": Id})
Second = TypedDict("Second", {"spot": Name, "figure": NotRequired[Id]})
TakenHome = TypedDict("TakenHome", {
    "x": Required[Number], "y": Required[Number], "spot": Required[Name], "figure": Id, "rule": Id, "player": Number,
}, total=False)  # fmt: skip
Target = TypedDict("Target", {
    "x": Number, "y": Number, "spot": Name, "figure": Id, "piece": Id, "owner": Number, "held_by": Number,
}, total=False)  # fmt: skip
Entry = TypedDict("Entry", {
    "player": Required[Number], "tile": Text, "discard": Flag,
    "choice": Id, "target": Annotated[Target, _keys(Target)], "rule": Id, "options": Number, "roll": Number,
    "x": Number, "y": Number, "rot": Number, "spot": Spot, "figure": Id, "recall_abbot": Flag,
    "from": Annotated[list[Number], Field(min_length=2, max_length=2)],
    "stay": list[Annotated[Stayer, _keys(Stayer), OR_A_SEAT]],
    "second": Annotated[Second, _keys(Second)],
    "take_home": Annotated[list[Annotated[TakenHome, _keys(TakenHome)]], OR_JUST_ONE],
    "action": Id, "drawn": list[Text], "old": Id, "new": Id,
    "scores": list[Number], "cells": Number, "spots": Number,
    "rotatable": Number, "movable": Number, "done": TasksByTeam,
}, total=False)  # fmt: skip
Turn = Annotated[Entry, _keys(Entry), AfterValidator(_of_one_kind)]
Team = TypedDict("Team", {"hands": Required[TasksByTeam], "prices": NumbersById, "play_on": Flag}, total=False)
Game = TypedDict("Game", {
    "version": Number, "id": Text, "source": Text, "names": list[Text],
    "sets": Required[Annotated[list[Name], BeforeValidator(lambda value: as_list(value))]],
    "rules": dict[Any, Any], "rule_set": dict[Any, Any], "players": Required[Number], "start_points": list[Number],
    "team": Annotated[Team, _keys(Team), OR_FALSE],
    "turns": Required[Annotated[list[Turn], Field(fail_fast=True)]],
    "in_hand": Text, "drawn": list[Text], "choices_made": Number,
    "final": list[Number], "final_by_feature": list[NumbersById], "tokens": list[NumbersById],
    "task_points": list[Number], "winner": Number | None,
}, total=False)  # fmt: skip
_GAME: TypeAdapter[Game] = TypeAdapter(Annotated[Game, _keys(Game)])
_VERSION = TypeAdapter(dict[str, Number | None])


def _in_words(error: ValidationError) -> str:
    """The first mistake, after the turn and the keys that lead to it."""
    first = error.errors()[0]
    kind, path = first["type"], list(first["loc"])
    if kind == "missing":
        cause = f"the key {path.pop()!r} is missing"
    elif kind in EXPECTED:
        cause = f"expected {EXPECTED[kind]}, not {shown(first['input'])}"
    else:
        cause = first["msg"].removeprefix("Value error, ")
    if path[1:] and path[0] == "turns":
        path[:2] = [f"turn {int(path[1]) + 1}"]
    return ": ".join([*(key[:60] for key in path if isinstance(key, str)), cause])


def parse(written: object, *, file: Path | None = None, line: int = 1, place: int = 1) -> Record:
    """Check a record's form. A game without an id is named by its place in the file."""
    name = str(place)
    head = {as_key(str(key)[:60]): part for key, part in written.items()} if isinstance(written, Mapping) else {}
    try:
        name = as_text(head["id"]) if isinstance(head.get("id"), str | int) else name
        version = _VERSION.validate_python({"version": head.get("version")})["version"] or FORMAT
        if version > FORMAT:
            raise InputError(f"the record has version {version}, and this carcasim reads up to {FORMAT}: upgrade it")
        return Record(name, line, file, _GAME.validate_python(written))
    except (InputError, ValidationError) as error:
        cause = _in_words(error) if isinstance(error, ValidationError) else error
        raise InputError(f"{_where(file, line, name)}: {cause}") from None
