"""Which rule keys there are: `kind.id.field` for every key of a set file, and a few that stand for several at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from sim.errors import InputError
from sim.model import (
    Action,
    Bag,
    Figure,
    Marking,
    Named,
    Part,
    Piece,
    Role,
    Rule,
    RuleSet,
    Task,
    Team,
    Terrain,
    Tile,
    Token,
)
from sim.sets import shortcuts
from sim.sets.entries import FACE_KEYS, keys_of, missing_keys, read_entry
from sim.sets.faces import face_words
from sim.sets.problems import Problems
from sim.sets.routes import Route, get, put, read_field, written
from sim.sets.source import KINDS
from sim.sets.values import as_bool, as_int, as_list, as_text, spelt_as
from sim.toml_text import parse_toml

Rank = Literal["main", "other", "alias"]  # other: no effect as things stand. alias: other keys reach the same values
Write = Callable[[RuleSet, object], tuple[RuleSet, object]]  # gives the new rules, and the value as it was understood

_MAIN_FIELDS: dict[type[Part], tuple[str, ...]] = {
    Terrain: ("points", "end_points", "counts"),
    Figure: ("count", "strength", "recall"),
    Action: ("price", "enabled", "limit"),
    Tile: ("copies",),
}
_COUNTED = ("what", "markings", "terrain")  # changed in play and at the end together


@dataclass(frozen=True)
class Key:
    field: str
    read: Callable[[], object]
    write: Write | None  # None for the keys of a tile's face, which are painted together
    rank: Rank = "main"
    routes: tuple[Route, ...] = ()


Thing = Callable[[], Iterator[Key]]


def things(rules: RuleSet) -> dict[str, Thing]:
    """All that has keys, under the part of a key that comes before the field. The rules as a whole are under ''."""
    found: dict[str, Thing] = {"": partial(_start_key, rules)}
    for kind in KINDS:
        for index, part in enumerate(getattr(rules, f"{kind}s")):
            found[f"{kind}.{part.id}"] = partial(_keys_of_part, rules, (f"{kind}s", index))
        if kind == "task":
            for index, (_, task) in enumerate(rules.disabled_tasks):
                found[f"task.{task.id}"] = partial(_keys_of_part, rules, ("disabled_tasks", index, 1))
    for index, terrain in enumerate(rules.terrains):
        if terrain.role:
            found.setdefault(f"role.{terrain.role}", partial(_keys_of_claim, rules, ("terrains", index)))
    for group in dict.fromkeys(tile.group for tile in rules.tiles if tile.group):
        found[f"group.{group}"] = partial(_group_key, rules, group)
    if rules.team:
        found["team"] = partial(_fields, rules, ("team",))
    return found


def _plain(rules: RuleSet, field: str, routes: tuple[Route, ...], rank: Rank = "main") -> Key:
    def write(rules: RuleSet, value: object) -> tuple[RuleSet, object]:
        *way, name = routes[0]
        converted = read_field(type(get(rules, tuple(way))), str(name), value)
        for route in routes:
            rules = put(rules, route, converted)
        return rules, written(converted)

    return Key(field, lambda: written(get(rules, routes[0])), write, rank, routes)


def _fields(rules: RuleSet, route: Route, prefix: str = "") -> Iterator[Key]:
    """A part's own keys. Those of a table within it are `end_points`, and of a list of tables `stage1_points`."""
    part = get(rules, route)
    for field in (key for key in keys_of(type(part)) if key in type(part).model_fields):
        value, here = getattr(part, field), (*route, field)
        inner = {field: here} if isinstance(value, Part) else {}
        if isinstance(value, tuple) and value and isinstance(value[0], Part):
            stem = "stage" if field == "stages" else field
            inner = {f"{stem}{place + 1}": (*here, place) for place in range(len(value))}
        if not (isinstance(part, Tile) and field in FACE_KEYS):
            rank: Rank = "alias" if inner else "main" if _matters(part, field) else "other"
            yield _plain(rules, prefix + field, (here,), rank)
            for name, within in inner.items():
                yield from _fields(rules, within, f"{prefix}{name}_")


def _matters(part: Any, field: str) -> bool:
    """Whether a study would think of changing it."""
    is_set = getattr(part, field) != type(part).model_fields[field].default
    if field in ("name", "colour", "picture", "lying", "spot", "source"):
        return False
    if isinstance(part, Terrain):
        unused = "points" if part.form == "field" else "counts"
        is_main = field in _MAIN_FIELDS[Terrain] or (is_set and field in ("holders", "tie_break"))
        return bool(part.role) and is_main and field != unused
    if isinstance(part, Marking):
        return field != "on" and (is_set or (bool(part.on) and field in ("points", "end_points")))
    if isinstance(part, Role):
        return len(part.stages) > 1 if field == "inner_pays_once" else False
    if isinstance(part, Task):
        by_measure = {"markings": "threshold markings", "shape": "shape", "finished": "threshold size own"}
        by_measure["rings"] = "threshold min_size own"
        own = by_measure.get(part.measure, "threshold").split()
        return field in ("points", "bonus", "min_tiles", *own) or (field == "lead" and part.kind == "standing")
    if isinstance(part, Action):
        by_effect = {"draw": "tiles", "recall": "terrains roles", "claim": "terrains roles", "join": "terrains"}
        return field in (*_MAIN_FIELDS[Action], *by_effect.get(part.effect, "").split())
    if type(part) in _MAIN_FIELDS:
        return field in _MAIN_FIELDS[type(part)] or (
            is_set and (isinstance(part, Figure) or field == "held") and field != "meeple"
        )
    if isinstance(part, Rule | Token | Piece | Bag):
        return is_set or field == "enabled"
    if field == "terrain" and getattr(part, "what", "") in ("finished", "unfinished"):
        return True
    return is_set or field == "points" or isinstance(part, Team)


def _keys_of_part(rules: RuleSet, route: Route) -> Iterator[Key]:
    part: Named = get(rules, route)
    own = list(_fields(rules, route))
    yield from _role_keys(rules, part, route, own) if isinstance(part, Role) else own
    if isinstance(part, Task):
        yield Key("enabled", lambda: route[0] == "tasks", _with(as_bool, shortcuts.with_task, part.id), "other")
    if isinstance(part, Tile):
        for field in FACE_KEYS:
            rank: Rank = "other" if field in ("sides", "segments", "markings") else "alias"
            yield Key(field, partial(face_words, rules, part, field), None, rank)


def _with(convert: Callable[[object], Any], changed: Callable[[RuleSet, str, Any], RuleSet], name: str) -> Write:
    return lambda rules, value: (changed(rules, name, convert(value)), convert(value))


def _role_keys(rules: RuleSet, role: Role, route: Route, own: list[Key]) -> Iterator[Key]:
    """A field without a prefix speaks for every stage, and for the end too if it says what is counted."""
    stages = [(*route, "stages", number) for number in range(len(role.stages))]
    end = [(*route, "end")] if role.end else []
    by_route = {key.routes[0]: key for key in own}
    shared: list[Key] = []
    for field in dict.fromkeys(key.routes[0][4] for key in own if len(key.routes[0]) == 5 and key.field[:5] == "stage"):
        targets = tuple((*count, field) for count in (stages + end if field in _COUNTED else stages))
        shared.append(_plain(rules, str(field), targets))
    if not stages:
        shared = [_plain(rules, field, ((*count, field),)) for field in _COUNTED for count in end]
    for key in shared:
        alike = len({get(rules, target) for target in key.routes}) == 1
        rank = by_route[key.routes[0]].rank if alike or key.field == "points" else "alias"
        yield replace(key, rank=rank)
        if alike:
            by_route |= {target: replace(by_route[target], rank="alias") for target in key.routes}
    yield from by_route.values()
    yield Key("rates", partial(shortcuts.first_rate, role), _with(as_int, shortcuts.with_rates, role.id), "alias")
    own_figure = _with(as_bool, shortcuts.with_own_figure, role.id)
    yield Key("own_figure", partial(shortcuts.has_own_figure, rules, role), own_figure, "alias")
    yield Key("end_only", lambda: not role.stages, _with(as_bool, shortcuts.with_end_only, role.id), "alias")


def _keys_of_claim(rules: RuleSet, route: Route) -> Iterator[Key]:
    """`role.knight.points` is `terrain.city.points`."""
    return (replace(key, rank="alias") for key in _fields(rules, route) if key.rank == "main")


def new_task_key(rules: RuleSet, written: str) -> tuple[str, Key] | None:
    """`task.ID.add` takes the task's table, as text."""

    def write(rules: RuleSet, value: object) -> tuple[RuleSet, object]:
        problems, table = Problems(), parse_toml(f"add = {as_text(value)}", "the value")["add"]
        entry = read_entry("task", name, table, lambda *keys: ".".join(map(str, keys)), problems)
        problems.report()
        if f"task.{entry.id}" in things(rules):
            raise InputError("the rules have this task already: change its own keys")
        if missing := missing_keys(Task, entry.values):
            raise InputError(f"a task needs {', '.join(missing)}")
        return rules.model_copy(update={"tasks": (*rules.tasks, Task(id=entry.id, **entry.values))}), value

    kind, _, rest = written.strip().lower().partition(".")
    name, _, field = rest.rpartition(".")
    is_new = rules.team and name and (kind, field) == ("task", "add")
    return (f"task.{name}", Key(field, str, write)) if is_new else None


def _group_key(rules: RuleSet, group: str) -> Iterator[Key]:
    copies = sum(tile.copies for tile in rules.tiles if tile.group == group)
    yield Key("copies", lambda: copies, _with(as_int, shortcuts.with_group_size, group), "alias")


def _start_key(rules: RuleSet) -> Iterator[Key]:
    def write(rules: RuleSet, value: object) -> tuple[RuleSet, object]:
        name = _tile_named(rules, value)
        return shortcuts.with_start(rules, name), name

    def write_aside(rules: RuleSet, value: object) -> tuple[RuleSet, object]:
        names = tuple(_tile_named(rules, each) for each in as_list(value))
        return rules.model_copy(update={"set_aside": names}), names

    yield Key("start", lambda: rules.start, write, "other")
    yield _plain(rules, "hand", (("hand",),), "main" if rules.hand > 1 else "other")
    yield Key("set_aside", lambda: rules.set_aside, write_aside, "alias")


def _tile_named(rules: RuleSet, value: object) -> str:
    return spelt_as(as_text(value), [tile.id for tile in rules.tiles]) or as_text(value)
