"""Planted positions in which a purchase wins the game, and how readily expert joins."""

import pytest
from lineups import ACTIONS, for_actions, match_of, mean_of, player, rows_of, rules_of

import carcasim
from carcasim import Move
from sim.game.game import table_of
from sim.game.rulebook import index_of
from strategies import roster

THEIR_HAND = ("city-18", "two-shields", "road-5", "farm-3")
ROAD_EAST, ROAD_WEST = ("U", 1, 0, 1), ("U", -1, 0, 1)
KNIGHT, MONK = ("G", 0, -1, 1, "city:N"), ("B", 0, 1, 0, "monastery")
PLANTED = {  # the action, the task, the four tiles that are laid, and the tile in hand
    "a move alone": ("move-tile", "city-8", [KNIGHT, ("E", 0, 1, 2), ("G", 0, -2, 1), ROAD_WEST], "V"),
    "a move and the tile": ("move-tile", "city-8", [KNIGHT, ("G", 0, 1, 0), ROAD_EAST, ROAD_WEST], "E"),
    "a rotation and the tile": (
        "rotate-tile", "ring-road", [("V", 0, 1, 3), ("V", 1, 1, 0), ("V", 0, 2, 1), ROAD_WEST], "V",
    ),
    "a recall and the tile": (
        "recall-meeple", "two-monks", [(*ROAD_EAST, "road:E"), ROAD_WEST, MONK, ("U", 2, 0, 1)], "B",
    ),
}  # fmt: skip


def planted(action, task, laid, in_hand, price):
    """One task wins, one action is on sale, and everybody has one meeple."""
    rules = for_actions("enabled", False, set(ACTIONS) - {action}) | {f"action.{action}.price": price}
    rules |= {"team.allow_debt": True, "team.points_to_win": 1, "figure.meeple.count": 1, "tile.G.copies": 3}
    game = carcasim.Game(seed=1, team=True, deck=[*(tile for tile, *_ in laid), in_hand], rules=rules)
    table = table_of(game)
    hands = (("road-10", "heart", "drops", task), THEIR_HAND)
    table.give_hands([[index_of("task", name, table.book.rules.tasks) for name in hand] for hand in hands])
    for _, *parts in laid:
        game.play(Move(**dict(zip(("x", "y", "rot", "spot"), parts, strict=False))))
    return game


@pytest.mark.parametrize("price", [1, 4])
@pytest.mark.parametrize("name", PLANTED)
def test_expert_finds_the_purchase_that_wins(name, price):
    game, expert = planted(*PLANTED[name], price), carcasim.strategy("expert", seed=1)
    bought = expert.choose(game.view())
    assert bought.action == PLANTED[name][0]
    game.play(bought)
    game.play(expert.choose(game.view()))
    assert game.over
    assert game.winners == [0, 2]


@pytest.mark.slow
def test_where_the_dear_tasks_are_within_reach_expert_beats_a_team_that_is_slower_to_join():
    reach = {"task.road-10.threshold": 6, "task.city-18.threshold": 14, "task.city-lead.points": 1}
    rules = rules_of(team=True, settings=reach | {"action.join-occupied.price": 3})
    slower = roster.reweigh(player("expert", rules, name="slower"), {"buy.join": -2.0})
    assert mean_of(rows_of(match_of(rules, "expert", slower), 5000), "win") > 0.502
