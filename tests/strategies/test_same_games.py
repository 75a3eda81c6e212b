"""Work on speed must leave every game as it was. New built-in weights change these digests.

Any other change that is meant to alter play raises `batch.ENGINE`.
"""

import hashlib

import pytest
from lineups import BASE, EVERYTHING, MILLERS, match_of, rows_of, rules_of
from polars.testing import assert_frame_equal

from strategies import batch, minds

LARGE = {f"tile.{tile.id}.copies": 6 * tile.copies for tile in rules_of().tiles}
MATCHES = {
    "expert": (lambda: match_of(rules_of(), "expert"), 300),
    "mixed": (lambda: match_of(rules_of(MILLERS), "expert", "greedy", "casual", seats=3), 40),
    "everything": (lambda: match_of(rules_of(EVERYTHING), "expert", "farmer", seats=5), 10),
    "large": (lambda: match_of(rules_of(BASE, False, LARGE), "expert", "greedy"), 2),
    "few figures": (lambda: match_of(rules_of(MILLERS, False, {"figure.meeple.count": 2}), "greedy", seats=3), 100),
    "teams": (lambda: match_of(rules_of(MILLERS, True), "expert", "greedy"), 40),
    "rules": (lambda: match_of(rules_of((*BASE, "traders-and-builders", "cult")), "expert", "greedy", seats=3), 10),
    "search": (lambda: match_of(rules_of(), "search", "expert"), 2),
}
RELEASED = {
    5: {
        "expert": "51996a54826c",
        "mixed": "ba7a09d92dfa",
        "everything": "e9e0285aaae6",
        "large": "bba67cbb55ba",
        "few figures": "af29feb79719",
        "teams": "bc1d9fd2ba06",
        "rules": "7bb01164376d",
        "search": "f2632f08b193",
    }
}


def digest(name):
    match, deals = MATCHES[name]
    return hashlib.sha256(b"".join(rows_of(match(), deals)["moves"])).hexdigest()[:12]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name == "search")) for name in MATCHES]
)
@pytest.mark.bounds
def test_the_games_are_those_of_the_released_engine(name):
    assert digest(name) == RELEASED[batch.ENGINE][name]


def test_what_a_workspace_remembers_of_other_games_changes_no_move():
    match = match_of(rules_of(MILLERS), "expert", "greedy")
    rows_of(match, 20, seed=2)
    used = [batch.play(match, 1, deal, 1) for deal in range(8)]
    for deal, rows in enumerate(used):
        minds._workspaces.by_tables.clear()
        assert_frame_equal(batch.play(match, 1, deal, 1), rows)
