"""The changes behind the rule keys that are no single field."""

from collections.abc import Iterator
from typing import Any

from sim.errors import InputError
from sim.limits import MAX_TILES
from sim.model import Figure, Part, Role, RuleSet
from sim.sets.routes import Route, get, put


def with_task(rules: RuleSet, name: str, enabled: bool) -> RuleSet:
    """A task that comes back takes its old place, since the order of the tasks breaks ties."""
    tasks = list(rules.tasks)
    for place, task in rules.disabled_tasks:
        tasks.insert(place, task)
    out = {task.id for _, task in rules.disabled_tasks} - {name} | (set() if enabled else {name})
    return rules.model_copy(
        update={
            "tasks": tuple(task for task in tasks if task.id not in out),
            "disabled_tasks": tuple((place, task) for place, task in enumerate(tasks) if task.id in out),
        }
    )


def with_group_size(rules: RuleSet, group: str, size: int) -> RuleSet:
    """Shares the copies among the group's kinds in proportion to those that they have, by the largest remainders."""
    if not 0 <= size <= MAX_TILES:
        raise InputError(f"a group has from 0 to {MAX_TILES} tiles")
    weights = {index: tile.copies for index, tile in enumerate(rules.tiles) if tile.group == group}
    weights = weights if sum(weights.values()) > 0 else dict.fromkeys(weights, 1)
    shares = {index: divmod(size * weight, sum(weights.values())) for index, weight in weights.items()}
    spare = size - sum(whole for whole, _ in shares.values())
    for rank, index in enumerate(sorted(shares, key=lambda index: -shares[index][1])):
        rules = put(rules, ("tiles", index, "copies"), shares[index][0] + (rank < spare))
    return rules


def _rates(part: Any, route: Route = ()) -> Iterator[Route]:
    inner = part if isinstance(part, Part) else enumerate(part) if isinstance(part, tuple) else ()
    for step, value in inner:
        if step in ("points", "unfinished_points") and value is not None:
            yield (*route, step)
        else:
            yield from _rates(value, (*route, step))


def first_rate(role: Role) -> int:
    """The first of a role's rates that pays anything."""
    return next(filter(None, (get(role, route) for route in _rates(role))), 0)


def with_rates(rules: RuleSet, name: str, rate: int) -> RuleSet:
    """The role's first rate becomes `rate`, and the others follow in proportion. None that paid is rounded to 0."""
    index, role = _role(rules, name)
    first = first_rate(role)
    for route in _rates(role):
        exact = get(role, route) * rate / first if first else rate
        size = max(1, int(abs(exact) + 0.5)) if exact else 0
        rules = put(rules, ("roles", index, *route), size if exact > 0 else -size)
    return rules


def with_end_only(rules: RuleSet, name: str, end_only: bool) -> RuleSet:
    """Without stages, a figure stays on the map until the game ends."""
    index, role = _role(rules, name)
    if not end_only and not role.stages:
        raise InputError(f"the {name} has no scoring in play to bring back: give it one with role.{name}.stages")
    changed = role.model_copy(update={"stages": (), "inner_pays_once": False})
    return put(rules, ("roles", index), changed) if end_only else rules


def has_own_figure(rules: RuleSet, role: Role) -> bool:
    return not any(figure.meeple for figure in rules.figures if figure.id == role.figure)


def with_own_figure(rules: RuleSet, name: str, own: bool) -> RuleSet:
    """Each player gets one figure, named after the role, unless there is such a figure already."""
    index, role = _role(rules, name)
    if own == has_own_figure(rules, role):
        return rules
    figures = {figure.id: figure for figure in rules.figures}
    wanted = "meeple" if not own else f"{name}-figure" if name in figures and figures[name].meeple else name
    added = () if wanted in figures else (Figure(id=wanted, set=role.set),)
    return put(rules.model_copy(update={"figures": (*rules.figures, *added)}), ("roles", index, "figure"), wanted)


def _role(rules: RuleSet, name: str) -> tuple[int, Role]:
    return next((index, role) for index, role in enumerate(rules.roles) if role.id == name)


def with_start(rules: RuleSet, name: str) -> RuleSet:
    """A set's own start tile leaves the game when another takes its place."""
    if name == rules.start:
        return rules
    replaced = () if rules.start_is_ordinary else (rules.start,)
    aside = (*replaced, *(tile for tile in rules.set_aside if tile != name))
    return rules.model_copy(
        update={"start": name, "set_aside": aside, "start_is_ordinary": name not in rules.set_aside}
    )
