"""Plain sentences about the parts of a rule set, made from their data and never from their ids."""

from sim.count_words import pay_words, place_words, things_words
from sim.english import counted as counted
from sim.english import find, listed, names_of, prose, with_article
from sim.english import name_of as name_of
from sim.english import plural as plural
from sim.marking_words import describe_marking as describe_marking
from sim.marking_words import marking_effects as marking_effects
from sim.model import Action, Count, Role, RuleSet, Stage, Task, Terrain
from sim.rule_words import describe_figure as describe_figure
from sim.rule_words import describe_rule as describe_rule
from sim.rule_words import describe_token as describe_token


def describe_role(rules: RuleSet, role_id: str) -> str:
    """Where a figure in this role stands and what it is paid for. Robber, knight and farmer are roles too."""
    for terrain in rules.terrains:
        if terrain.role == role_id:
            return _terrain_role(rules, terrain)
    role = find("role", rules.roles, role_id)
    figure = find("figure", rules.figures, role.figure)
    places = listed(names_of(rules.markings, role.stands_on), "or")
    stands = f"on {with_article(places)}" if places else "on any field of the tile just laid"
    sentences = [f"{with_article(name_of(figure))} {'lying ' if role.lying else ''}{stands}"]
    for number, stage in enumerate(role.stages):
        lead = "it may then stay, and " if number else ""
        sentences.append(f"{lead}{_when(rules, role, stage, number)} it scores {_pay(rules, role, stage)}")
    if role.end:
        once = ", but having stayed it counts only where its next scoring would" if role.inner_pays_once else ""
        sentences.append(f"at the end it scores {_pay(rules, role, role.end)}{once}")
    else:
        sentences.append("at the end it scores nothing")
    others = [with_article(name_of(other)) for other in rules.figures if other.id in role.other_figures]
    sentences += [f"{listed(others, 'or')} may take this role too"] if others else []
    if figure.recall:
        sentences.append("instead of placing a figure, its owner may take it home and score it as at the end")
    return prose(sentences)


def describe_terrain(rules: RuleSet, terrain_id: str) -> str:
    """How it lies on a tile, and what it pays."""
    terrain = find("terrain", rules.terrains, terrain_id)
    forms = {"area": "fills its sides", "line": "has a field on either hand", "field": "lies between all else"}
    sentences = [f"it {forms[terrain.form]}"]
    if terrain.matches:
        other = with_article(names_of(rules.terrains, [terrain.matches])[0])
        sentences.append(f"it may lie against {other}, and each ends there")
    sentences += ["it flows, so each of its tiles must continue it"] * terrain.flows
    sentences += ["it must leave itself room to go on"] * terrain.needs_room
    if not terrain.role:
        return prose([*sentences, "it cannot be claimed"])
    return f"{prose(sentences)} {with_article(terrain.role).capitalize()}: {_terrain_role(rules, terrain)}"


def describe_task(rules: RuleSet, task_id: str) -> str:
    """What a team must do."""
    task = find("task", rules.tasks, task_id)
    sentence = _scored(rules, task) if task.kind == "scored" else _standing(rules, task)
    if task.min_tiles:
        sentence += f", with at least {counted(task.min_tiles, 'tile')} on the table"
    if task.bonus:
        sentence += f"; each member {'gains' if task.bonus > 0 else 'loses'} {counted(abs(task.bonus), 'game point')}"
    return prose([sentence])


def describe_action(rules: RuleSet, action_id: str) -> str:
    """What a buyer gets. The price is left to the caller, who often shows several."""
    action = find("action", rules.actions, action_id)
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
    limit = [f"a team may buy it {times} a game"] * bool(action.limit)
    rise = [f"each purchase makes it {action.price_rise} dearer for the team"] * bool(action.price_rise)
    return prose([sentence, *limit, *rise])


def _terrain_role(rules: RuleSet, terrain: Terrain) -> str:
    name = name_of(terrain)
    if terrain.form == "field":
        fed = names_of(rules.terrains, [terrain.counts])[0]
        pay = f"at the end the majority scores {terrain.end_points} per finished {fed} that the {name} borders"
    else:
        pay = f"the majority scores {terrain.points} per tile when it is finished, and {terrain.end_points} at the end"
    return prose([f"a meeple on {with_article(name)}", pay])


def _when(rules: RuleSet, role: Role, stage: Stage, number: int) -> str:
    roads = plural(names_of(rules.terrains, [role.roads])[0])
    outer = "the 16 cells around the block are" if number else "its 5×5 block is"
    return {
        "surrounded": "when its 3×3 block is full",
        "surrounded-twice": f"when {outer} full",
        "roads-finished": f"when its {roads} are finished",
        "full": f"when every cell {place_words(rules, stage)} has a tile",
    }[stage.when]


def _pay(rules: RuleSet, role: Role, count: Count) -> str:
    return pay_words(rules, (count, *count.plus), names_of(rules.terrains, [role.roads])[0])


def _scored(rules: RuleSet, task: Task) -> str:
    subject = _subject(rules, task)
    is_role = task.of not in [terrain.id for terrain in rules.terrains] and task.of in rules.role_ids
    deed = f"{'score' if is_role else 'finish'} {with_article(subject)}"
    if task.count:
        return f"{deed} with at least {things_words(rules, task.count, task.threshold)}"
    if task.measure == "shape":
        tiles = sum(cell != "." for row in task.shape for cell in row.split())
        rows, columns = len(task.shape), max(len(row.split()) for row in task.shape)
        return f"{deed} of exactly {tiles} tiles in a set shape, {columns} wide and {rows} high, in any direction"
    if task.measure == "markings":
        names = names_of(rules.markings, task.markings)
        kinds = listed(names if task.threshold == 1 else list(map(plural, names)), "or")
        return f"{deed} with at least {task.threshold} {kinds}"
    if task.measure == "tiles":
        return f"{deed} of at least {counted(task.threshold, 'tile')}"
    return f"{deed} worth {task.threshold} or more" if task.threshold > 0 else f"{deed} of the team"


def _collected(rules: RuleSet, task: Task) -> str:
    """A standing task that is about tokens, a rule or a count."""
    least, lead = ("", " more than the other team") if task.lead else ("at least ", "")
    if task.count:
        return f"have {least}{things_words(rules, task.count, task.threshold)}{lead}"
    if task.measure == "tokens":
        return f"hold {least}{counted(task.threshold, f'{names_of(rules.tokens, [task.of])[0]} token')}{lead}"
    rule = names_of(rules.rules, [task.of])[0]
    if task.measure == "times":
        return f"have the {rule} rule work for the team {least}{counted(task.threshold, 'time')}{lead}"
    return f"earn {least}{counted(task.threshold, 'point')} from the {rule} rule{lead}"


def _standing(rules: RuleSet, task: Task) -> str:
    if task.measure in ("count", "tokens", "times", "points"):
        return _collected(rules, task)
    subject = _subject(rules, task)
    finished = "" if rules.team and rules.team.farm_counts_unfinished else "finished "
    size = f" of exactly {counted(task.size, 'tile')}" if task.size else ""
    size = size or f" of at least {counted(task.min_size, 'tile')}" * bool(task.min_size)
    held = " by majority" * bool(rules.team and rules.team.occupy_by_majority)
    held += " (finished or not)" * bool(rules.team and rules.team.occupy_finished)
    own = task.own or task.lead
    verb, noun, rest = {
        "occupied": (
            "have" if task.of in rules.role_ids else "occupy",
            subject,
            held * any(t.id == task.of for t in rules.terrains),
        ),
        "bordered": ("have", f"{finished}{subject}", " on the team's fields"),
        "finished": ("score", subject, size) if own else ("have", f"finished {subject}", f"{size} on the map"),
        "rings": ("score", f"ring {subject}", size) if own else ("have", f"ring {subject}", f"{size} on the map"),
    }[task.measure]
    if task.lead:
        more = noun if task.threshold == 1 else plural(noun)
        return f"{verb} {task.threshold} more {more}{rest} than the other team"
    return f"{verb} {with_article(noun) if task.threshold == 1 else counted(task.threshold, noun)}{rest}"


def _subject(rules: RuleSet, task: Task) -> str:
    return names_of((*rules.terrains, *rules.roles, *rules.markings), [task.of])[0]


def _reach(rules: RuleSet, action: Action) -> str:
    usual = [terrain.id for terrain in rules.terrains if terrain.role and terrain.form != "field"]
    places = [marking for role in rules.roles if role.id in action.roles for marking in role.stands_on]
    return listed(names_of(rules.terrains, action.terrains or usual) + names_of(rules.markings, places), "or")


def _recalled_from(rules: RuleSet, action: Action) -> str:
    if not action.terrains and not action.roles:
        return ""
    terrains = listed(names_of(rules.terrains, action.terrains), "or") or "feature"
    roles = listed(names_of(rules.roles, action.roles), "or") or "role"
    return f" from {with_article(terrains)} or from {with_article(roles)}'s place"
