"""Rule keys: `kind.id.field` names one number or word of a rule set, as in `--rule role.miller.points=4`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sim.errors import unknown
from sim.model import Action, Count, Part, Role, RuleSet, Task, Team
from sim.sets.checks import faults
from sim.sets.problems import Problems
from sim.sets.role_checks import counts_of
from sim.sets.values import as_key, convert, spelt_as

Route = tuple[str | int, ...]  # from the rule set to one field: ("roles", 2, "end", "points")

_MARKING_FIELDS = ("points", "end_points", "per", "follows_rate", "rate", "end_rate", "object")
_COUNTED = ("what", "markings", "terrain")  # changed in play and at the end together
_MAX_KEY = 200


@dataclass(frozen=True)
class Setting:
    key: str
    routes: tuple[Route, ...]  # the first one shows the value
    listed: bool = True  # aliases, and fields without effect as things stand, are accepted but not shown


def settings_of(rules: RuleSet) -> dict[str, object]:
    """Every rule key with its value."""
    return {s.key: _plain(_get(rules, s.routes[0])) for s in _settings(rules) if s.listed}


def change(rules: RuleSet, settings: Mapping[str, object]) -> RuleSet:
    """These rules with other values under some keys, checked. Values may be text, and keys may be nested tables."""
    table = {setting.key: setting for setting in _settings(rules)}
    problems = Problems()
    named = []
    for written, value in _flat(settings):
        key = spelt_as(re.sub(r"\s*\.\s*", ".", written[:_MAX_KEY]).replace('"', ""), table)
        if key := written if written in table else key:
            named.append(key)
            with problems.at(key):
                rules = _apply(rules, table[key], value)
        else:
            problems.add("", _unknown_key(written[:_MAX_KEY], rules))
    rules = _cap_unfinished(rules, table, {route for key in named for route in table[key].routes})
    for fault in faults(rules):
        problems.add(fault.subject, fault.message)
    problems.report()
    return rules


def _flat(settings: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in settings.items():
        if isinstance(value, Mapping) and value and len(prefix) < _MAX_KEY:
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _plain(value: object) -> Any:
    return "none" if value is None else value


def _apply(rules: RuleSet, setting: Setting, value: object) -> RuleSet:
    *way, field = setting.routes[0]
    converted = convert(type(_get(rules, tuple(way))), str(field), value)
    changed = rules
    for route in setting.routes:
        changed = _put(changed, route, converted)
    if changed == rules:
        return rules
    earlier = tuple(pair for pair in rules.settings if pair[0] != setting.key)
    return changed.model_copy(update={"settings": (*earlier, (setting.key, _plain(converted)))})


def _cap_unfinished(rules: RuleSet, table: Mapping[str, Setting], changed: set[Route]) -> RuleSet:
    """Lowering a role's points never leaves an unfinished road paying more than a finished one."""
    for setting in table.values():
        route, *others = setting.routes
        if (
            route[-1] == "unfinished_points"
            and not others
            and route not in changed
            and (*route[:-1], "points") in changed
        ):
            count = _get(rules, route[:-1])
            if count.unfinished_points is not None and count.unfinished_points > count.points:
                rules = _apply(rules, setting, count.points)
    return rules


def _get(part: Any, route: Route) -> Any:
    for step in route:
        part = part[step] if isinstance(step, int) else getattr(part, step)
    return part


def _put(part: Any, route: Route, value: object) -> Any:
    if not route:
        return value
    step = route[0]
    inner = _put(_get(part, (step,)), route[1:], value)
    return (*part[:step], inner, *part[step + 1 :]) if isinstance(step, int) else part.model_copy(update={step: inner})


def _settings(rules: RuleSet) -> Iterator[Setting]:
    for index, terrain in enumerate(rules.terrains):
        fields = ("end_points", "counts") if terrain.form == "field" else ("points", "end_points")
        if terrain.role:
            yield from _fields(f"terrain.{terrain.id}", ("terrains", index), fields)
            yield from _fields(f"role.{terrain.role}", ("terrains", index), (), fields)
    for index, marking in enumerate(rules.markings):
        usual = [f for f in _MARKING_FIELDS[2:] if getattr(marking, f) != type(marking).model_fields[f].default]
        shown = (*(("points", "end_points") if marking.on else ()), *usual)
        yield from _fields(f"marking.{marking.id}", ("markings", index), shown, _MARKING_FIELDS)
    for index, figure in enumerate(rules.figures):
        yield from _fields(f"figure.{figure.id}", ("figures", index), ("count", "strength", "recall"), ("meeple",))
    for index, role in enumerate(rules.roles):
        yield from _role_settings(role, ("roles", index))
    for index, tile in enumerate(rules.tiles):
        yield from _fields(f"tile.{tile.id}", ("tiles", index), ("copies",))
    if rules.team:
        yield from _fields("team", ("team",), _own_fields(Team))
    for index, task in enumerate(rules.tasks):
        yield from _fields(f"task.{task.id}", ("tasks", index), _task_fields(task), _own_fields(Task))
    for index, action in enumerate(rules.actions):
        yield from _fields(f"action.{action.id}", ("actions", index), _action_fields(action), _own_fields(Action))


def _own_fields(model: type[Part]) -> tuple[str, ...]:
    return tuple(field for field in model.model_fields if field not in ("id", "name", "set"))


def _fields(prefix: str, route: Route, shown: tuple[str, ...], hidden: tuple[str, ...] = ()) -> Iterator[Setting]:
    for field in dict.fromkeys(shown + hidden):
        yield Setting(f"{prefix}.{field}", ((*route, field),), field in shown)


def _task_fields(task: Task) -> tuple[str, ...]:
    by_measure = {"markings": ("threshold", "markings"), "shape": ("shape",), "finished": ("threshold", "size", "own")}
    standing = ("lead",) if task.kind == "standing" else ()
    return ("points", *by_measure.get(task.measure, ("threshold",)), "bonus", "min_tiles", *standing)


def _action_fields(action: Action) -> tuple[str, ...]:
    reach = ("terrains", "roles")
    by_effect = {"draw": ("tiles",), "recall": reach, "claim": reach, "join": ("terrains",)}
    return ("price", "enabled", "limit", *by_effect.get(action.effect, ()))


def _role_settings(role: Role, route: Route) -> Iterator[Setting]:
    prefix = f"role.{role.id}"
    stages = [(*route, "stages", number) for number in range(len(role.stages))]
    end = [(*route, "end")] if role.end else []
    staying = ("inner_pays_once",) if len(stages) > 1 else ()
    yield from _fields(prefix, route, staying, ("inner_pays_once", "figure", "stands_on", "roads"))
    counts: dict[Route, Count] = dict(zip(stages + end, counts_of(role), strict=True))
    alike = {field for field in Count.model_fields if len({getattr(count, field) for count in counts.values()}) == 1}
    for field in ("points", "unfinished_points", "when", "where", *_COUNTED):
        if targets := stages + end if field in _COUNTED else stages:
            speaks_for_all = field in alike if field in _COUNTED else field == "points" or len(stages) == 1
            shown = speaks_for_all and _matters(counts[targets[0]], field)
            yield Setting(f"{prefix}.{field}", tuple((*target, field) for target in targets), shown)
    for number, (target, count) in enumerate(counts.items(), 1):
        name = "end" if target in end else f"stage{number}"
        for field in type(count).model_fields:
            differs = field not in alike if field in _COUNTED else name == "end" or len(stages) > 1
            yield Setting(f"{prefix}.{name}_{field}", ((*target, field),), differs and _matters(count, field))


def _matters(count: Count, field: str) -> bool:
    return {
        "markings": count.what == "markings",
        "terrain": count.what in ("finished", "unfinished"),
        "unfinished_points": count.unfinished_points is not None,
    }.get(field, True)


def _unknown_key(key: str, rules: RuleSet) -> str:
    """Say which of the key's three parts is wrong."""
    kind, _, rest = key.strip().partition(".")
    name, _, field = rest.rpartition(".")
    kind = kind.lower()
    if kind in ("team", "task", "action") and not rules.team:
        return f"the rule key {key!r} belongs to the team variant: add --team, or team = true"
    keys = [setting.key for setting in _settings(rules)]
    same_thing = [k for k in keys if as_key(k.rpartition(".")[0]) == as_key(key.rpartition(".")[0])]
    if same_thing:
        fields = [k.rpartition(".")[2] for k in same_thing]
        near = unknown("field", field, fields).partition("did you mean '")[2].removesuffix("'?")
        hint = f"did you mean '{same_thing[0].rpartition('.')[0]}.{near}'?" if near else ""
        return f"unknown rule key {key!r}: " + (hint or f"its last part is one of {', '.join(fields)}")
    names = dict.fromkeys(k.partition(".")[2].rpartition(".")[0] for k in keys if k.startswith(f"{kind}."))
    if name and names and kind != "team":
        return f"rule key {key!r}: {unknown(kind, name, names)}"
    message = unknown("rule key", key, keys)
    if "did you mean" in message:
        return message
    return f"unknown rule key {key!r}: a key is kind.id.field, and `carcasim show rules` lists them"
