"""Plain sentences about the parts of a rule set, made from their data and never from their ids."""

from sim.action_words import action_name as action_name
from sim.action_words import describe_action as describe_action
from sim.count_words import pay_words, place_words
from sim.english import counted as counted
from sim.english import find, listed, names_of, prose, with_article
from sim.english import name_of as name_of
from sim.english import plural as plural
from sim.marking_words import describe_marking as describe_marking
from sim.marking_words import marking_effects as marking_effects
from sim.model import Count, Role, RuleSet, Stage, Terrain
from sim.rule_words import describe_figure as describe_figure
from sim.rule_words import describe_rule as describe_rule
from sim.rule_words import describe_token as describe_token
from sim.task_words import describe_task as describe_task
from sim.task_words import task_names as task_names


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
