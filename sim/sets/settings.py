"""Changes a rule set by its keys, as `--rule role.miller.points=4` does."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from sim.errors import nearest, unknown
from sim.model import RuleSet, Tile
from sim.sets.checks import faults
from sim.sets.faces import repainted
from sim.sets.keys import Key, Thing, new_task_key, things
from sim.sets.pictures import with_pictures
from sim.sets.problems import Problems
from sim.sets.routes import Route, get, read_field
from sim.sets.values import as_key, spelt_as

_MAX_KEY = 200


def all_keys(rules: RuleSet) -> Iterator[tuple[str, Key]]:
    """Every key that works, after the part of it that names a thing."""
    return ((name, key) for name, thing in things(rules).items() for key in thing())


def settings_of(rules: RuleSet) -> dict[str, object]:
    """The rule keys that matter as things stand, with their values."""
    return {_joined(name, key): key.read() for name, key in all_keys(rules) if key.rank == "main"}


def change(rules: RuleSet, settings: Mapping[str, object], folder: Path | None = None) -> RuleSet:
    """These rules with other values under some keys, checked. Values may be text, and keys may be nested tables."""
    problems, known = Problems(), things(rules)
    changed: dict[Route, str] = {}
    faces: dict[str, dict[str, object]] = {}
    aside_last = sorted(_flat(settings, known), key=lambda pair: as_key(pair[0]) == "set_aside")  # `start` adds to it
    for written, value in aside_last:
        if not (found := _find(written[:_MAX_KEY], known) or new_task_key(rules, written[:_MAX_KEY])):
            problems.add("", _unknown_key(written[:_MAX_KEY], rules))
            continue
        name, key = found
        changed |= dict.fromkeys(key.routes, name)
        with problems.at(_joined(name, key)):
            if key.write is None:
                faces.setdefault(name, {})[key.field] = read_field(Tile, key.field, value)
            elif (after := _apply(rules, name, key, value)) is not rules:
                rules = with_pictures(after, rules, folder or Path()) if key.field == "picture" else after
                known = things(rules)
    for name, given in faces.items():
        with problems.at(name):
            after = repainted(rules, name.partition(".")[2], given)
            rules = _recorded(rules, after, {f"{name}.{field}": value for field, value in given.items()})
    rules = _cap_unfinished(rules, changed)
    if gone := {tile.id for tile in rules.tiles if not tile.copies}.intersection(rules.set_aside):
        rules = rules.model_copy(update={"set_aside": tuple(name for name in rules.set_aside if name not in gone)})
    for fault in faults(rules):
        problems.add(fault.subject, fault.message)
    problems.report()
    return rules


def _joined(name: str, key: Key) -> str:
    return f"{name}.{key.field}" if name else key.field


def _flat(settings: Mapping[str, object], known: Mapping[str, Thing], prefix: str = "") -> Iterator[tuple[str, object]]:
    """A table that the rules lack, such as the end of a role that has none, stays whole."""
    for step, value in settings.items():
        written = f"{prefix}{step}"
        if isinstance(value, Mapping) and value and len(prefix) < _MAX_KEY:
            found = _find(written[:_MAX_KEY], known)
            if not found or found[1].read() != "none":
                yield from _flat(value, known, f"{written}.")
                continue
        yield written, value


def _find(written: str, known: Mapping[str, Thing]) -> tuple[str, Key] | None:
    """An id may hold dots, and so may a field that is written as in a file: `end.points`, `stages.2.points`."""
    for text in dict.fromkeys([written, re.sub(r"\s*\.\s*", ".", written).replace('"', "")]):
        steps = text.split(".")
        for cut in reversed(range(len(steps))):
            if (name := spelt_as(".".join(steps[:cut]), known)) is not None:
                field = re.sub(r"\.(\d)", r"\1", ".".join(steps[cut:]).lower().replace("stages.", "stage."))
                field = as_key(field.replace(".", "_")).replace("color", "colour")
                if key := next((key for key in known[name]() if key.field == field), None):
                    return name, key
    return None


def _apply(rules: RuleSet, name: str, key: Key, value: object) -> RuleSet:
    assert key.write
    after, understood = key.write(rules, value)
    return _recorded(rules, after, {_joined(name, key): understood})


def _recorded(before: RuleSet, after: RuleSet, settings: Mapping[str, Any]) -> RuleSet:
    if after == before:
        return before
    earlier = tuple(pair for pair in before.settings if pair[0] not in settings)
    return after.model_copy(update={"settings": (*earlier, *settings.items())})


def _cap_unfinished(rules: RuleSet, changed: Mapping[Route, str]) -> RuleSet:
    """Lowering a role's points never leaves an unfinished road paying more than a finished one."""
    for name in dict.fromkeys(name for route, name in changed.items() if route[-1] == "points"):
        for key in things(rules)[name]():
            if len(key.routes) == 1 and key.routes[0][-1] == "unfinished_points" and key.routes[0] not in changed:
                count = get(rules, way := key.routes[0][:-1])
                if (
                    (*way, "points") in changed
                    and count.unfinished_points is not None
                    and count.unfinished_points > count.points
                ):
                    rules = _apply(rules, name, key, count.points)
    return rules


def _unknown_key(key: str, rules: RuleSet) -> str:
    """Say which of the key's three parts is wrong."""
    kind, _, rest = key.strip().partition(".")
    name, _, field = rest.rpartition(".")
    kind, known = kind.lower(), things(rules)
    if not rules.team and (kind in ("team", "task") or (kind == "action" and not rules.actions)):
        return f"the rule key {key!r} belongs to the team variant: add --team, or team = true"
    if thing := spelt_as(key.rpartition(".")[0], known):
        fields = [each.field for each in known[thing]()]
        if near := nearest(field, fields):
            return f"unknown rule key {key!r}: did you mean '{thing}.{near}'?"
        return f"unknown rule key {key!r}: its last part is one of {', '.join(fields)}"
    names = [each.partition(".")[2] for each in known if each.startswith(f"{kind}.")]
    if name and names:
        return f"rule key {key!r}: {unknown(kind, name, names)}"
    if near := nearest(key, [*settings_of(rules), "start"]):
        return f"unknown rule key {key!r}: did you mean {near!r}?"
    return f"unknown rule key {key!r}: a key is kind.id.field, and `carcasim show rules` lists them"
