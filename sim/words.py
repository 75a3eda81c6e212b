"""Plain sentences about the parts of a rule set, made from their data and never from their ids."""

from sim.act_words import describe_bag as describe_bag
from sim.action_words import action_name as action_name
from sim.action_words import describe_action as describe_action
from sim.count_words import any_of, pay_words, place_words, plural_words
from sim.english import counted as counted
from sim.english import find, listed, names_of, prose, with_article
from sim.english import name_of as name_of
from sim.english import plural as plural
from sim.marking_words import describe_marking as describe_marking
from sim.marking_words import marking_effects as marking_effects
from sim.model import Count, Role, RuleSet, Stage, Terrain
from sim.model_parts import ALL
from sim.rule_words import describe_figure as describe_figure
from sim.rule_words import describe_piece as describe_piece
from sim.rule_words import describe_rule as describe_rule
from sim.rule_words import describe_token as describe_token
from sim.task_words import describe_progress as describe_progress
from sim.task_words import describe_task as describe_task
from sim.task_words import task_names as task_names


def describe_role(rules: RuleSet, role_id: str, first: int | None = None) -> str:
    """Where a figure in this role stands and what it is paid for. Robber, knight and farmer are roles too.

    `first` is a scoring to be told ahead of all else: a stage, or after those the end.
    """
    for terrain in rules.terrains:
        if terrain.role == role_id:
            return _terrain_role(rules, terrain, pay_first=first is not None)
    role = find("role", rules.roles, role_id)
    figure = find("figure", rules.figures, role.figure)
    places = listed(names_of(rules.markings, role.stands_on), "or")
    stands = f"on {with_article(places)}" if places else "on any field of the tile just laid"
    sentences = [f"{with_article(name_of(figure))} {'lying ' if role.lying else ''}{stands}"]
    for number, stage in enumerate(role.stages):
        lead = "it may then stay, and " if number and number != first else ""
        sentences.append(f"{lead}{_when(rules, role, stage, number)} it scores {_pay(rules, role, stage)}")
    if role.end:
        once = ", but having stayed it counts only where its next scoring would" if role.inner_pays_once else ""
        sentences.append(f"at the end it scores {_pay(rules, role, role.end)}{once}")
    else:
        sentences.append("at the end it scores nothing")
    if first is not None:
        sentences.insert(0, sentences.pop(1 + first))
    sentences += ["only a rule puts one there"] * role.by_rule
    others = [with_article(name_of(other)) for other in rules.figures if other.id in role.other_figures]
    sentences += [f"{listed(others, 'or')} may take this role too"] if others else []
    if figure.recall:
        sentences.append("instead of placing a figure, its owner may take it home and score it as at the end")
    return prose(sentences)


def describe_tile(rules: RuleSet, tile_id: str) -> str:
    """When and where it may be laid; empty for a tile like any other."""
    tile = find("tile", rules.tiles, tile_id)
    wild = {terrain.id for terrain in rules.terrains if terrain.matches == ALL}
    sentences = [f"each player holds {tile.held}, and may lay one in place of drawing a tile"] * bool(tile.held)
    sentences += ["it goes only where there is a tile on all four sides"] * tile.in_hole
    if walls := [segment.terrain for segment in tile.segments if segment.terrain in wild]:
        sentences.append(f"its {any_of(rules, walls)} fits any side, and roads and cities end against it")
    sentences += ["after the last tile, each player in turn may still lay one"] * bool(tile.held)
    sentences += [f"it is not drawn until {with_article(any_of(rules, tile.after))} has been laid"] * bool(tile.after)
    return prose(sentences)


def describe_hand(rules: RuleSet) -> str:
    """Empty where a player lays the tile drawn."""
    return f"At the start of a turn, a player fills their hand to {rules.hand} tiles, and lays one of them." * (
        rules.hand > 1
    )


def describe_terrain(rules: RuleSet, terrain_id: str) -> str:
    """How it lies on a tile, and what it pays."""
    terrain = find("terrain", rules.terrains, terrain_id)
    forms = {"area": "fills its sides", "line": "has a field on either hand", "field": "lies between all else"}
    sentences = [f"it {forms[terrain.form]}"]
    if terrain.matches == ALL:
        sentences.append("it may lie against any side, and roads and cities end there")
    elif terrain.matches:
        other = with_article(names_of(rules.terrains, [terrain.matches])[0])
        sentences.append(f"it may lie against {other}, and each ends there")
    sentences += ["it flows, so each of its tiles must continue it"] * terrain.flows
    sentences += ["it must leave itself room to go on"] * terrain.needs_room
    if not terrain.role:
        return prose([*sentences, "it cannot be claimed"])
    return f"{prose(sentences)} {with_article(terrain.role).capitalize()}: {_terrain_role(rules, terrain)}"


def _terrain_role(rules: RuleSet, terrain: Terrain, *, pay_first: bool = False) -> str:
    name, who = name_of(terrain), "everyone with a follower there" if terrain.holders == "all" else "the majority"
    if terrain.form == "field":
        fed = names_of(rules.terrains, [terrain.counts])[0]
        pay = f"at the end {who} scores {terrain.end_points} per finished {fed} that the {name} borders"
    else:
        pay = f"{who} scores {terrain.points} per tile when it is finished, and {terrain.end_points} at the end"
    sentences = [pay] if pay_first else [f"a meeple on {with_article(name)}", pay]
    if terrain.tie_break:
        most = plural_words(rules, terrain.tie_break)
        sentences.append(f"of players who tie, only those count who have the follower with the most {most}")
    return prose(
        sentences + [f"a tie {'that remains ' * bool(terrain.tie_break)}pays nobody"] * (terrain.holders == "sole")
    )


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
