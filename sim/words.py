"""Plain sentences about roles, tasks and actions, made from their data and never from their ids."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from sim.errors import InputError, unknown
from sim.model import Action, Count, Named, Role, RuleSet, Stage, Task, Terrain

Thing = TypeVar("Thing", bound=Named)


def describe_role(rules: RuleSet, role_id: str) -> str:
    """Where a figure in this role stands and what it is paid for. Robber, knight and farmer are roles too."""
    for terrain in rules.terrains:
        if terrain.role == role_id:
            return _terrain_role(rules, terrain)
    role = _find("role", rules.roles, role_id)
    figure = _find("figure", rules.figures, role.figure)
    places = _listed(_names(rules.markings, role.stands_on), "or")
    stands = f"on {_a(places)}" if places else "on any field of the tile just laid"
    sentences = [f"{_a(_name(figure))} {'lying ' if role.lying else ''}{stands}"]
    for number, stage in enumerate(role.stages):
        lead = "it may then stay, and " if number else ""
        sentences.append(f"{lead}{_when(rules, role, stage, number)} it scores {_pay(rules, role, stage)}")
    if role.end:
        once = ", but having stayed it counts only where its next scoring would" if role.inner_pays_once else ""
        sentences.append(f"at the end it scores {_pay(rules, role, role.end)}{once}")
    else:
        sentences.append("at the end it scores nothing")
    if figure.recall:
        sentences.append("instead of placing a figure, its owner may take it home and score it as at the end")
    return _prose(sentences)


def describe_task(rules: RuleSet, task_id: str) -> str:
    """What a team must do."""
    task = _find("task", rules.tasks, task_id)
    sentence = _scored(rules, task) if task.kind == "scored" else _standing(rules, task)
    if task.min_tiles:
        sentence += f", with at least {_many(task.min_tiles, 'tile')} on the table"
    if task.bonus:
        sentence += f"; each member {'gains' if task.bonus > 0 else 'loses'} {_many(abs(task.bonus), 'game point')}"
    return _prose([sentence])


def describe_action(rules: RuleSet, action_id: str) -> str:
    """What a buyer gets. The price is left to the caller, who often shows several."""
    action = _find("action", rules.actions, action_id)
    chosen = bool(rules.team and rules.team.change_is_chosen)
    sentence = {
        "draw": f"instead of drawing one tile, draw {action.tiles} and keep one",
        "swap": "put the tile in hand back and draw another",
        "rotate": "turn a tile on the map where it lies",
        "move": "move a tile with a free side and no figure to another cell",
        "recall": f"take back one of your meeples{_recalled_from(rules, action)}, for no points",
        "claim": f"put a meeple on any unfinished {_reach(rules, action)} that nobody occupies",
        "join": f"put a meeple on the tile just laid although its {_reach(rules, action)} is occupied",
        "change-task": f"exchange an unfulfilled task for a {'chosen' if chosen else 'random'} one of the same points",
    }[action.effect]
    times = "once" if action.limit == 1 else f"up to {action.limit} times"
    return _prose([sentence, *([f"a team may buy it {times} a game"] if action.limit else [])])


def _terrain_role(rules: RuleSet, terrain: Terrain) -> str:
    name = _name(terrain)
    if terrain.form == "field":
        counted = _names(rules.terrains, [terrain.counts])[0]
        pay = f"at the end the majority scores {terrain.end_points} per finished {counted} that the {name} borders"
    else:
        pay = f"the majority scores {terrain.points} per tile when it is finished, and {terrain.end_points} at the end"
    return _prose([f"a meeple on {_a(name)}", pay])


def _when(rules: RuleSet, role: Role, stage: Stage, number: int) -> str:
    roads = _plural(_names(rules.terrains, [role.roads])[0])
    outer = "the 16 cells around the block are" if number else "its 5×5 block is"
    return {
        "surrounded": "when its 3×3 block is full",
        "surrounded-twice": f"when {outer} full",
        "roads-finished": f"when its {roads} are finished",
    }[stage.when]


def _pay(rules: RuleSet, role: Role, count: Count) -> str:
    if not count.points and not count.unfinished_points:
        return "nothing"
    road, terrain = _names(rules.terrains, [role.roads, count.terrain])
    things = {"tiles": "tile", "markings": _listed(_names(rules.markings, count.markings), "or")}
    where = {
        "3x3": "in the 3×3 block",
        "ring": "on the 16 cells around the block",
        "5x5": "in the 5×5 block",
        "field": "in its field" if count.what in things else "that its field borders",
        "roads": f"along its {_plural(road)}",
    }[count.where]
    other = count.unfinished_points not in (None, count.points)
    unfinished = f", or {count.unfinished_points} along an unfinished one" if other else ""
    return f"{count.points} per {things.get(count.what, f'{count.what} {terrain}')} {where}{unfinished}"


def _scored(rules: RuleSet, task: Task) -> str:
    subject = _subject(rules, task)
    is_role = task.of not in [terrain.id for terrain in rules.terrains] and task.of in rules.role_ids
    deed = f"{'score' if is_role else 'finish'} {_a(subject)}"
    if task.measure == "shape":
        tiles = sum(cell != "." for row in task.shape for cell in row.split())
        rows, columns = len(task.shape), max(len(row.split()) for row in task.shape)
        return f"{deed} of exactly {tiles} tiles in a set shape, {columns} wide and {rows} high, in any direction"
    if task.measure == "markings":
        names = _names(rules.markings, task.markings)
        kinds = _listed(names if task.threshold == 1 else list(map(_plural, names)), "or")
        return f"{deed} with at least {task.threshold} {kinds}"
    if task.measure == "tiles":
        return f"{deed} of at least {_many(task.threshold, 'tile')}"
    return f"{deed} worth {task.threshold} or more" if task.threshold > 0 else f"{deed} of the team"


def _standing(rules: RuleSet, task: Task) -> str:
    subject = _subject(rules, task)
    finished = "" if rules.team and rules.team.farm_counts_unfinished else "finished "
    size = f" of exactly {_many(task.size, 'tile')}" if task.size else ""
    own = task.own or task.lead
    verb, noun, rest = {
        "occupied": ("have" if task.of in rules.role_ids else "occupy", subject, ""),
        "bordered": ("have", f"{finished}{subject}", " on the team's fields"),
        "finished": ("score", subject, size) if own else ("have", f"finished {subject}", f"{size} on the map"),
        "rings": ("have", f"ring {subject}", " on the map"),
    }[task.measure]
    if task.lead:
        more = noun if task.threshold == 1 else _plural(noun)
        return f"{verb} {task.threshold} more {more}{rest} than the other team"
    return f"{verb} {_a(noun) if task.threshold == 1 else _many(task.threshold, noun)}{rest}"


def _subject(rules: RuleSet, task: Task) -> str:
    return _names((*rules.terrains, *rules.roles, *rules.markings), [task.of])[0]


def _reach(rules: RuleSet, action: Action) -> str:
    usual = [terrain.id for terrain in rules.terrains if terrain.role and terrain.form != "field"]
    places = [marking for role in rules.roles if role.id in action.roles for marking in role.stands_on]
    return _listed(_names(rules.terrains, action.terrains or usual) + _names(rules.markings, places), "or")


def _recalled_from(rules: RuleSet, action: Action) -> str:
    if not action.terrains and not action.roles:
        return ""
    terrains = _listed(_names(rules.terrains, action.terrains), "or") or "feature"
    return f" from {_a(terrains)} or from {_a(_listed(_names(rules.roles, action.roles), 'or') or 'role')}'s place"


def _find(kind: str, things: Sequence[Thing], wanted: str) -> Thing:
    for thing in things:
        if thing.id == wanted:
            return thing
    raise InputError(unknown(kind, wanted, [thing.id for thing in things]))


def _name(thing: Named) -> str:
    return thing.name or thing.id.replace("-", " ")


def _names(things: Sequence[Named], ids: Iterable[str]) -> list[str]:
    return [_name(_find("name", things, wanted)) for wanted in ids]


def _listed(names: list[str], word: str) -> str:
    names = list(dict.fromkeys(names))
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def _a(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


def _plural(noun: str) -> str:
    """English nouns only: a name in another alphabet, or with signs at its end, is left as it is."""
    if not (noun.isascii() and noun[-1:].isalpha()) or noun.endswith("men"):
        return noun
    if noun.endswith("man"):
        return f"{noun[:-3]}men"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def _many(count: int, noun: str) -> str:
    return f"{count} {noun if count == 1 else _plural(noun)}"


def _prose(sentences: list[str]) -> str:
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)


counted, name_of, plural = _many, _name, _plural  # for the replay page
