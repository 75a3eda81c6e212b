"""The rules of a team game, for players who know the ordinary game."""

from collections import Counter
from collections.abc import Iterator

from sim.action_words import NUMBERS, SHIFTING
from sim.english import counted, listed, name_of, prose, with_article
from sim.model import RuleSet, Task, Team

WHEN = {"scored": "in anyone's turn", "standing": "at the end of your turn"}  # by the kind of task


def dealt(rules: RuleSet) -> list[Task]:
    """The tasks that a hand has a place for: the dearest first, and otherwise in the order that breaks ties."""
    hand = rules.team.hand if rules.team else ()
    return sorted((task for task in rules.tasks if task.points in hand), key=lambda task: -task.points)


def team_rules(rules: RuleSet) -> dict[str, list[str]]:
    """Sentences by heading. What no task or action in play needs is left out."""
    effects: set[str] = {action.effect for action in rules.actions if action.enabled}
    if not (team := rules.team):
        limits = ["here all other players count as the other team", *_shifting(rules)]
        return {SHIFTING: [prose([limit]) for limit in limits]} if effects & {"rotate", "move"} else {}
    sections = {
        "The goal": _goal(team),
        "Setting up": _setting_up(team),
        "Your turn": _turn(effects),
        "Fulfilling tasks": _fulfilling(rules),
        "Buying actions": _buying(rules, team) if effects else (),
        SHIFTING: _shifting(rules) if effects & {"rotate", "move"} else (),
        "When the tiles run out": _running_out(),
    }
    return {heading: said for heading, section in sections.items() if (said := [prose([each]) for each in section])}


def _goal(team: Team) -> Iterator[str]:
    yield f"the first team to reach {counted(team.points_to_win, 'task point')} wins at once, with no final scoring"
    yield "task points come from your team's secret tasks. Game points are those of the ordinary game"


def _setting_up(team: Team) -> Iterator[str]:
    yield "form two teams of equal size, and sit so that the teams take turns"
    if team.pooled_majority:
        yield (
            "each player keeps their own figures and game points, but team-mates add up their figures for a majority. "
            "The team is paid once: the points go to its strongest member there, or among equals to the one who "
            "played first in the game"
        )
    else:
        yield "each player keeps their own figures and game points, and counts alone for a majority"
    deck = "both teams share one deck of tasks" if team.one_deck else "each team has its own deck of the same tasks"
    yield f"{deck}. Sort it into piles by task points, and shuffle each pile face down"
    places = sorted(Counter(team.hand).items(), reverse=True)
    hand = listed([f"{NUMBERS[count]} {points}-point task{'s' * (count > 1)}" for points, count in places], "and")
    yield f"each team draws {hand}. Its members share this hand, and keep it secret from the other team"


def _turn(effects: set[str]) -> Iterator[str]:
    yield "draw a tile. Whenever the tile in your hand fits nowhere, discard it and draw another for free"
    if effects:
        early = ". An action that draws several tiles is bought before you draw instead" * ("draw" in effects)
        yield f"with the tile in your hand, you may buy one action{early}"
    yield "lay the tile, place a figure if you wish, and score as usual. The scored figures go home"
    yield (
        "check the tasks in three steps: your team's scored tasks, the other team's scored tasks, your team's "
        "standing tasks. The game ends after the first step that brings a team to the goal"
    )


def _fulfilling(rules: RuleSet) -> Iterator[str]:
    yield "a scored task is fulfilled when a member of the team is paid for what it names, in anyone's turn"
    yield "a standing task is fulfilled if it holds at the end of a member's turn"
    yield "show a fulfilled task and leave it face up. It stays fulfilled, and is not replaced. Pay any bonus at once"
    rings = " or ring task" * any(task.measure == "rings" for task in dealt(rules))
    yield (
        f"a feature serves a team for one scored task{rings} only, for the rest of the game. It goes to the task with "
        "the most task points, and among equals to the one with the lower number on its card. Share out the "
        "features of one turn so that they bring the most task points. Other standing tasks use nothing up"
    )


def _buying(rules: RuleSet, team: Team) -> Iterator[str]:
    debt = "may" if team.allow_debt else "may not"
    yield f"buy one action a turn at most. Pay first, from your own game points, which {debt} fall below zero"
    figures = [figure for figure in rules.figures if figure.count and figure.id != "meeple"]
    for is_meeple, verb in ((True, "counts"), (False, "does not count")):
        if names := [with_article(name_of(figure)) for figure in figures if figure.meeple == is_meeple]:
            yield f"for the actions, {listed(names, 'or')} {verb} as a meeple"


def _shifting(rules: RuleSet) -> Iterator[str]:
    features = listed([name_of(each) for each in rules.terrains if each.role and each.form != "field"], "or")
    yield f"the tile may not be part of {with_article(features)} that is finished or has a figure of the other team"
    buildings = listed([name_of(marking) for marking in rules.markings if marking.object], "or")
    blocks = [f"of {with_article(buildings)} if that block is full"] * bool(buildings)
    if roles := [name_of(role) for role in rules.roles]:
        who = listed(roles, "or") if len(roles) < 4 else f"figure in a role (such as {with_article(roles[0])})"
        blocks.append(f"around {with_article(who)} of the other team")
    if blocks:
        yield f"it may not lie in the 3×3 block {', nor in that '.join(blocks)}"
    if any(tile.pile == "river" and tile.copies for tile in rules.tiles):
        yield "river tiles stay as they are"
    yield "afterwards all its sides must match their neighbours, and a moved tile must touch the map"
    yield "the map must stay in one piece, joined by sides, even while the tile is lifted"
    yield "no farmer of the other team may end up with fewer finished cities"
    yield "score at once whatever this finishes, for either team. It counts for tasks at the end of the turn"


def _running_out() -> Iterator[str]:
    yield "do the usual final scoring, which fulfils no task. If the last tile was discarded, that turn fulfils none"
    yield (
        "the team with more task points wins. If they are level, the team whose members have more game points "
        "together wins. If those are level too, the game is drawn"
    )
