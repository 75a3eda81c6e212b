"""Counts and rules find a figure in a role where it stands, and a rule that can find none is refused."""

import pytest

from sim.errors import InputError
from sim.game import Game, Move
from sim.sets import load_rules

PARTS = """
[figure]
herder = {}
hound = { strength = 0 }
[role]
shepherd = { figure = "herder", end = { points = 0 } }
guard = { figure = "hound", stands_on = "garden", end = { points = 0 } }
[rule.wage]
points = 1
"""
SHEPHERD, GUARD, MONK = (
    ("U", Move(1, 0, 1, "shepherd")),
    ("U-garden", Move(1, 0, 1, "guard")),
    ("A", Move(1, 0, 1, "monastery")),
)
EACH_TURN = 'when = "turn-end"; '


def sets_with(folder, rule):
    (folder / "flock.toml").write_text(PARTS + rule.replace("; ", "\n"))
    return ["base", str(folder / "flock.toml")]


@pytest.mark.parametrize(
    ("rule", "placed", "points"),
    [
        (EACH_TURN + 'of = "field"; where = "field"; figures = "herder"', SHEPHERD, 1),
        (EACH_TURN + 'of = "field"; where = "feature"; figures = "shepherd"', SHEPHERD, 1),
        (EACH_TURN + 'of = "field"; where = "field"; figures = "guard"', GUARD, 1),
        (EACH_TURN + 'of = "field"; where = "field"; what = "figures"', GUARD, 0),
        (EACH_TURN + 'of = "field"; where = "field"; what = "figures"', MONK, 0),
        (EACH_TURN + 'of = "road"; where = "roads"; figures = "shepherd"', SHEPHERD, 1),
        (EACH_TURN + 'of = "road"; where = "network"; figures = "monk"', MONK, 1),
        (EACH_TURN + 'of = "road"; where = "feature"; what = "figures"', SHEPHERD, 0),
        (EACH_TURN + 'where = "map"; figures = "shepherd"; terrain = "field"', SHEPHERD, 1),
        (EACH_TURN + 'where = "map"; figures = "guard"', GUARD, 1),
        (EACH_TURN + 'at = "guard"', GUARD, 1),
        (EACH_TURN + 'of = "guard"; who = "owner"', GUARD, 1),
        (EACH_TURN + 'of = "garden"; who = "owner"', GUARD, 1),
        ('when = "figure-placed"; of = "guard"', GUARD, 1),
        ('when = "figure-placed"', GUARD, 0),
    ],
)
def test_a_figure_in_a_role_is_found(tmp_path, rule, placed, points):
    game = Game(sets_with(tmp_path, rule), deck=[placed[0]])
    game.play(placed[1])
    assert game.scores == [points, 0]


def test_a_builder_is_no_robber(tmp_path):
    sets = [
        *sets_with(tmp_path, EACH_TURN + 'where = "map"; figures = "robber"; whose = "own"'),
        "traders-and-builders",
    ]
    game = Game(sets, deck=["U"] * 3)
    for move in (Move(1, 0, 1, "road:E"), Move(2, 0, 1), Move(3, 0, 1, "road:E", "builder")):
        game.play(move)
    assert game.scores == [2, 0]


@pytest.mark.parametrize(
    ("count", "said"),
    [
        ('where = "field"; figures = "monk"', "no monk stands in a field"),
        ('where = "roads"; figures = "knight"', "no knight stands on a road"),
        ('of = "city"; where = "feature"; figures = "shepherd"', "no shepherd stands on the feature"),
        ('where = "map"; figures = ["hound", "knight"]', "no figure can be hound and knight at once"),
        ('at = ["hound", "knight"]', "no figure can be hound and knight at once"),
        ('where = "map"; figures = "guard"; waiting = true', "no guard is ever waiting"),
        ('where = "map"; figures = "guard"; having = "city"', "no guard stands on the terrain"),
        ('where = "map"; figures = "monk"; having = "shield"', "no monk stands on the marking"),
        ('only_if = { where = "map", figures = "monk", without = "monastery" }', "without rules out"),
        ('may = true; home = { where = "field", figures = "knight" }', "no knight stands in a field"),
    ],
)
def test_a_rule_that_needs_a_figure_where_none_can_stand_is_refused(tmp_path, count, said):
    with pytest.raises(InputError, match=f"can never fire: {said}"):
        load_rules(sets_with(tmp_path, EACH_TURN + count))
