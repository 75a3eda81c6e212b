"""Work on speed must leave every game as it was. A change that is meant to alter play raises `batch.ENGINE`."""

import hashlib

import lineups
import pytest
from lineups import BASE, EVERYTHING, MILLERS, rows_of, rules_of
from polars.testing import assert_frame_equal

from strategies import batch, minds, roster, weighting
from strategies.lineup import Player


def match_of(rules, *names, seats=None):
    """With the weights of version 1, each under its name of that time."""
    weights = [weighting.shipped(name + weighting.FIRST) for name in names]
    players = [
        roster.reweigh(Player(name=name, brain=found.brain), found.for_game(team=bool(rules.team)))
        for name, found in zip(names, weights, strict=True)
    ]
    brief = [roster.reweigh(one, lineups.BRIEF_SEARCH) if one.brain == "search" else one for one in players]
    return lineups.match_of(rules, *brief, seats=seats)


LARGE = {f"tile.{tile.id}.copies": 6 * tile.copies for tile in rules_of().tiles}
MATCHES = {
    "expert": (lambda: match_of(rules_of(), "expert"), 300),
    "mixed": (lambda: match_of(rules_of(MILLERS), "expert", "greedy", "casual", seats=3), 40),
    "everything": (lambda: match_of(rules_of(EVERYTHING), "expert", "farmer", seats=5), 10),
    "large": (lambda: match_of(rules_of(BASE, False, LARGE), "expert", "greedy"), 2),
    "few figures": (lambda: match_of(rules_of(MILLERS, False, {"figure.meeple.count": 2}), "greedy", seats=3), 100),
    "teams": (lambda: match_of(rules_of(MILLERS, True), "expert", "greedy"), 40),
    "search": (lambda: match_of(rules_of(), "search", "expert"), 2),
}
RELEASED = {
    2: {
        "expert": "34dcd2475ae4",
        "mixed": "20eeed62067e",
        "everything": "69cfb40b05bd",
        "large": "f5238607561a",
        "few figures": "c4540168e3c3",
        "teams": "56fc582ebeb7",
        "search": "f7ece59f3b3d",
    }
}


def digest(name):
    match, deals = MATCHES[name]
    moves = rows_of(match(), deals)["moves_hash"].to_list()
    return hashlib.sha256(str(moves).encode()).hexdigest()[:12]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name == "search")) for name in MATCHES]
)
def test_the_games_are_those_of_the_released_engine(name):
    assert digest(name) == RELEASED[batch.ENGINE][name]


def test_what_a_workspace_remembers_of_other_games_changes_no_move():
    match = match_of(rules_of(MILLERS), "expert", "greedy")
    rows_of(match, 20, seed=2)
    used = [batch.play(match, 1, deal, 1) for deal in range(8)]
    for deal, rows in enumerate(used):
        minds._workspaces.by_tables.clear()
        assert_frame_equal(batch.play(match, 1, deal, 1), rows)
