"""Reads the keys of one table, or of one row of a tile sheet."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from sim.errors import InputError, unknown
from sim.model import Count, Figure, Marking, Part, Role, Rule, Stage, Task, Terrain, Tile
from sim.model_parts import FEATURE_WHATS, Condition, Near, Term, Things
from sim.model_rules import Home, Target
from sim.sets.guesses import hint_for
from sim.sets.problems import Problems
from sim.sets.source import COMPASS, KINDS, LAYOUT_KEYS, Entry
from sim.sets.values import as_bool, as_id, as_key, as_list, as_text, convert, shown

TOP_KEYS = ("version", "name", "description", "players", "hand", "start", "tile_sheet", "team", *KINDS)
FACE_KEYS = (*LAYOUT_KEYS, "markings")
MAX_ID = 60

Locate = Callable[..., str]  # from a path of keys to the words that place it in its file

_EXTRA_KEYS: dict[type[Part], tuple[str, ...]] = {Tile: FACE_KEYS, Task: ("enabled",)}
_TABLES: dict[tuple[type[Part], str], type[Part]] = {
    (Role, "end"): Count,
    (Rule, "home"): Home,
    (Rule, "to"): Target,
    (Rule, "most_of"): Things,
    (Terrain, "tie_break"): Things,
    (Figure, "counted_strength"): Things,
    (Marking, "max_near"): Near,
    (Marking, "min_near"): Near,
    (Task, "count"): Things,
}
_LISTS_OF_TABLES: dict[str, type[Part]] = {"stages": Stage, "plus": Term, "only_if": Condition}
_LETTERS = {"c": "city", "r": "road", "f": "field", "w": "river"}


def keys_of(model: type[Part]) -> list[str]:
    """The keys that a file may give."""
    own = [key for key in model.model_fields if key not in ("id", "set", "dealt_as")]
    return list(dict.fromkeys([*own, *_EXTRA_KEYS.get(model, ())]))


def missing_keys(model: type[Part], values: Collection[str]) -> list[str]:
    return [key for key, field in model.model_fields.items() if key not in (*values, "id") and field.is_required()]


def known_items(table: object, keys: Collection[str], locate: Locate, problems: Problems) -> Iterator[tuple[str, Any]]:
    """A table's items under their proper keys. Unknown and repeated keys are reported."""
    if not isinstance(table, Mapping):
        problems.add(locate(), f"expected a table of keys, not {shown(table)}")
        return
    seen = set()
    for written, value in table.items():
        key = as_key(written[:MAX_ID])
        key = "colour" if key == "color" else key
        if key not in keys:
            problems.add(locate(written), _misplaced(key, keys) or unknown("key", written[:MAX_ID], keys))
        elif key in seen:
            problems.add(locate(written), f"{key} is given twice")
        else:
            seen.add(key)
            yield key, value


def _misplaced(key: str, keys: Collection[str]) -> str:
    if key in ("version", "start", "tile_sheet", "hand"):
        return f"{key} belongs at the top of the file, above the first [table]"
    if "stages" in keys and key != "token" and key in (*Stage.model_fields, "end_points"):
        return f"a role has no {key} of its own: its scoring goes in [[role.ID.stages]] and [role.ID.end]"
    hint = hint_for(key, keys)
    return hint and f"unknown key {key!r}: {hint}"


def read_entry(kind: str, name: str, table: object, locate: Locate, problems: Problems) -> Entry:
    before = len(problems)
    entry = Entry(kind, name[:MAX_ID], locate(), locate=locate)
    with problems.at(entry.where):
        entry.id = as_text(name) if kind == "tile" else as_id(as_text(name))
        if not 1 <= len(entry.id) <= MAX_ID:
            raise InputError(f"an id has from 1 to {MAX_ID} characters")
    entry.values = read_values(KINDS[kind], _spelt_out(kind, table), locate, problems)
    if kind == "rule":
        _imply_what(entry.values, locate, problems)
    if entry.values.get("when") in ("after", "otherwise"):
        entry.values.setdefault("who", "same")
    if entry.values.get("held"):
        entry.values.setdefault("copies", 0)
    if entry.values.get("measure") == "count" and entry.values.get("kind") == "standing":
        entry.values.setdefault("of", "map")
    entry.broken = len(problems) > before
    return entry


def _spelt_out(kind: str, table: object) -> object:
    """A strength may be given as a count, a start by the number of players, and `may` within `home`."""
    if kind == "figure" and isinstance(table, Mapping) and isinstance(table.get("strength"), Mapping):
        return {**table, "strength": 0, "counted_strength": table["strength"]}
    if kind == "token" and isinstance(table, Mapping) and isinstance(table.get("start"), list):
        return {"starts" if key == "start" else key: value for key, value in table.items()}
    if kind == "rule" and isinstance(table, Mapping) and isinstance(home := table.get("home"), Mapping):
        lifted = {key: home[key] for key in ("may", "instead_of_figure", "capture") if key in home}
        return {**table, **lifted, "home": {key: value for key, value in home.items() if key not in lifted}}
    return table


def read_values(model: type[Part], table: object, locate: Locate, problems: Problems) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in known_items(table, keys_of(model), locate, problems):
        with problems.at(locate(key)):
            if key in _LISTS_OF_TABLES:
                parts, inner = enumerate(as_list(value)), _LISTS_OF_TABLES[key]
                read = (_part(inner, part, within(locate, key, n), problems) for n, part in parts)
                values[key] = tuple(part for part in read if part)
            elif model is Rule and key == "home" and not isinstance(value, Mapping):
                raise InputError('say which figures go, as in home = { whose = "own", where = "map", how_many = 1 }')
            elif model is Rule and key == "to" and not isinstance(value, Mapping):
                raise InputError(
                    'say where it goes, as in to = { where = "3x3", on = ["road"] }; who gets points is who'
                )
            elif model is Rule and key in ("when", "who", "gain") and isinstance(value, list):
                raise InputError(f"a rule has one {key}: write a rule for each")
            elif (model, key) in _TABLES:
                values[key] = _part(_TABLES[model, key], value, within(locate, key), problems)
            elif model is Tile and key in FACE_KEYS:
                values[key] = _face_value(key, value)
            elif key == "enabled":
                values[key] = as_bool(value)
            else:
                values[key] = convert(model, key, value)
    return values


def within(locate: Locate, *outer: str | int) -> Locate:
    return lambda *inner: locate(*outer, *inner)


def _imply_what(values: dict[str, Any], locate: Locate, problems: Problems) -> None:
    if values.get("markings"):
        values.setdefault("what", "markings")
        if values["what"] != "markings":
            fix = 'write what = "markings", or having in place of markings'
            problems.add(locate("markings"), f'has no effect with what = "{values["what"]}": {fix}')
    elif values.get("pieces"):
        values.setdefault("what", "pieces")
    elif values.get("figures") and values.get("who") != "most":
        values.setdefault("what", "figures")


def _imply_unpaid_count(values: dict[str, Any]) -> None:
    """Where `plus` does all the paying, `where` only says which cells a stage waits for."""
    if "what" not in values and not values.setdefault("points", 0) and "where" in values:
        values["what"] = "tiles"


def _part(model: type[Part], table: object, locate: Locate, problems: Problems) -> Part | None:
    before = len(problems)
    values = read_values(
        model, {"limit": table} if model is Near and not isinstance(table, Mapping) else table, locate, problems
    )
    if issubclass(model, Things):
        _imply_what(values, locate, problems)
    if issubclass(model, Count) and values.get("plus"):
        _imply_unpaid_count(values)
    missing = missing_keys(model, values)
    if issubclass(model, Count) and values.get("what") != "tokens" and ("where" in values) != ("what" in values):
        missing.insert(0, "what" if "where" in values else "where")
    if len(problems) == before and missing:
        problems.add(locate(), f"needs {' and '.join(missing)}")
    part = model(**values) if len(problems) == before else None
    return _with_terrain_required(part) if isinstance(part, Count) and "terrain" in values else part


def ignores_terrain(count: Count) -> bool:
    """In a plain count of tiles or markings the terrain has no effect, and `having` does its work."""
    return count.is_plain and count.what not in FEATURE_WHATS and "terrain" in count.model_fields_set


def _with_terrain_required(count: Count) -> Count:
    if count.is_plain or count.what in FEATURE_WHATS:
        return count
    given = {key: getattr(count, key) for key in count.model_fields_set - {"terrain"}}
    return type(count)(**given | {"having": (*count.having, count.terrain)})


def _face_value(key: str, value: object) -> str | tuple[str, ...]:
    if key == "sides":
        sides = [as_id(as_text(side)) for side in as_list(value, ",; /")]
        if len(sides) == 1 and set(sides[0]) <= set(_LETTERS):
            sides = list(sides[0])
        if len(sides) != len(COMPASS):
            raise InputError("expected four terrains, clockwise from north, as in 'city road field road'")
        return tuple(_LETTERS.get(side, side) for side in sides)
    if key in COMPASS:
        side = as_id(as_text(value))
        return _LETTERS.get(side, side)
    lines = value.splitlines() if isinstance(value, str) else value
    return ", ".join(as_text(phrase) for phrase in as_list(lines))
