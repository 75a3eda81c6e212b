"""Which tasks, actions and hands have no meaning."""

from collections import Counter
from collections.abc import Iterator

from sim import limits
from sim.errors import unknown
from sim.model import Action, RuleSet, Task, Team
from sim.sets.count_checks import count_faults
from sim.sets.values import out_of_range

SCORED_MEASURES = ("points", "tiles", "markings", "shape")

_STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}
_OPPOSITE = dict(zip("NESW", "SWNE", strict=True))


def team_faults(team: Team, rules: RuleSet) -> Iterator[str]:
    yield from out_of_range(team, ("points_to_win",), 1)
    if not 1 <= len(team.hand) <= limits.MAX_HAND:
        yield f"a hand has from 1 to {limits.MAX_HAND} tasks, not {len(team.hand)}"
        return
    if team.one_deck and team.change_is_chosen:
        yield "with one_deck an exchanged task cannot be chosen, since the choice would show the other team's hand"
    there = Counter(task.points for task in rules.tasks)
    for points, wanted in Counter(team.hand * (1 + team.one_deck)).items():
        if there[points] < wanted:
            yield (
                f"the hand {list(team.hand)} cannot be dealt: it takes {wanted} of the {points}-point tasks, "
                f"and there are {there[points]}; change team.hand or add tasks"
            )


def task_faults(task: Task, rules: RuleSet) -> Iterator[str]:
    yield from out_of_range(task, ("points",), 1)
    yield from out_of_range(task, ("threshold", "size", "min_size", "min_tiles"), 0)
    yield from out_of_range(task, ("bonus",), -limits.MAX_POINTS)
    kind = "scored" if task.measure in SCORED_MEASURES else "standing"
    is_about_rule = any(rule.id == task.of for rule in rules.rules)
    kind = task.kind if task.measure == "count" or (task.measure == "points" and is_about_rule) else kind
    if task.kind != kind:
        yield f'the measure "{task.measure}" belongs to {kind} tasks: write kind = "{kind}"'
    if task.of not in (subjects := _subjects(task, rules)):
        yield f"of: for the measure {task.measure!r}, {unknown('subject', task.of, subjects)}"
    markings = [marking.id for marking in rules.markings]
    yield from (unknown("marking", name, markings) for name in task.markings if name not in markings)
    for key, measure in (
        ("markings", "markings"),
        ("shape", "shape"),
        ("size", "finished"),
        ("count", "count"),
    ):
        if getattr(task, key) and task.measure != measure:
            yield f'{key} has no effect without measure = "{measure}"'
        elif not getattr(task, key) and task.measure == key:
            yield f'the measure "{key}" needs the key {key}'
    for key in ("own", "min_size"):
        if getattr(task, key) and task.measure not in ("finished", "rings"):
            yield f'{key} has no effect without measure = "finished" or "rings"'
    if task.lead and kind == "scored":
        yield "only a standing task can ask for a lead"
    elif task.lead and task.measure == "rings":
        yield "rings belong to nobody, so no team can lead in them"
    if task.count:
        yield from (f"count: {fault}" for fault in count_faults(task.count, rules))
        if not task.count.what or (kind == "standing" and task.count.where not in ("map", "")):
            yield 'count: it needs what, and in a standing task where = "map"'
        elif task.lead and task.count.whose != "own":
            yield 'count: a lead needs whose = "own"'
    if task.shape:
        yield from (f"shape: {fault}" for fault in _shape_faults(task.shape))


def _subjects(task: Task, rules: RuleSet) -> list[str]:
    """What a measure can be taken of."""
    if task.measure == "tokens":
        return [token.id for token in rules.tokens]
    if task.measure == "times" or (
        (task.measure, task.kind) == ("points", "standing") and any(rule.id == task.of for rule in rules.rules)
    ):
        return [rule.id for rule in rules.rules]
    if (task.measure, task.kind) == ("count", "standing"):
        return ["map"]
    forms = {"bordered": ("area",), "rings": ("line",), "occupied": ("area", "line", "field")}
    needs_figures = task.measure not in ("bordered", "rings", "finished")
    fitting = forms.get(task.measure, ("area", "line"))
    subjects = [t.id for t in rules.terrains if t.form in fitting and (t.role or not needs_figures)]
    if task.measure in ("points", "occupied", "count"):
        subjects += [name for role in rules.roles for name in (role.id, *role.stands_on)]
    return list(dict.fromkeys(subjects))


def _shape_faults(rows: tuple[str, ...]) -> Iterator[str]:
    cells = {(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row.split()) if cell != "."}
    most = limits.MAX_SHAPE_TILES
    if not 2 <= len(cells) <= most or max(map(max, cells)) >= most:
        yield f"it has from 2 to {most} tiles, in at most {most} rows and columns"
        return
    if strange := [cell for cell in cells.values() if len(set(cell) & set(_STEPS)) < len(cell)]:
        yield f"{strange[0]!r} is no cell: write the sides that the feature takes there, as in NE, or a dot"
        return
    joined = {at: {side: (at[0] + _STEPS[side][0], at[1] + _STEPS[side][1]) for side in cells[at]} for at in cells}
    for (x, y), neighbours in joined.items():
        for side, beside in neighbours.items():
            if _OPPOSITE[side] not in cells.get(beside, ""):
                yield f"it is open at side {side} of row {y + 1}, column {x + 1}, so it could never be finished"
                return
    reached = [next(iter(cells))]
    for at in reached:
        reached += [beside for beside in joined[at].values() if beside not in reached]
    if len(reached) < len(cells):
        yield "it is not in one piece"


def action_faults(action: Action, rules: RuleSet) -> Iterator[str]:
    yield from out_of_range(action, ("price", "price_rise", "limit"), 0)
    yield from out_of_range(action, ("tiles",), 2, limits.MAX_DRAWN)
    for key, effects in (
        ("tiles", ("draw",)),
        ("terrains", ("recall", "claim", "join")),
        ("roles", ("recall", "claim")),
    ):
        if getattr(action, key) != Action.model_fields[key].default and action.effect not in effects:
            yield f"{key} has no effect on {action.effect}: it is for {' and '.join(effects)}"
    if action.effect == "change-task" and not action.teams_only:
        yield "only teams have tasks to change: leave teams_only out"
    if action.token and action.token not in (tokens := [token.id for token in rules.tokens]):
        yield f"token: {unknown('token', action.token, tokens)}"
    claimable = [terrain.id for terrain in rules.terrains if terrain.role]
    yield from (f"terrains: {unknown('terrain', t, claimable)}" for t in action.terrains if t not in claimable)
    meeples = {figure.id for figure in rules.figures if figure.meeple}
    roles = {role.id: role for role in rules.roles}
    for name in action.roles:
        if name not in roles:
            yield f"roles: {unknown('role', name, roles)}"
        elif roles[name].figure not in meeples:
            yield f"roles: actions work on meeples, and the {name} is none"
        elif action.effect == "claim" and not roles[name].stands_on:
            yield f"roles: the {name} has no building that could be claimed"
