"""Tasks that count tokens, rules and whatever a count can find."""

import pytest

from sim.game import Game, Move
from sim.game.game import table_of

RULES = """
[token.coin]
[rule.mint]
when = "finished"
of = "city"
where = "feature"
what = "tiles"
gain = "coin"
points = 3
[team]
hand = [7]
[task.goal]
points = 7
"""
ROADS_AROUND = 'count = { where = "3x3", what = "tiles", terrain = "road" }'


@pytest.mark.parametrize(
    ("task", "reached"),
    [
        ('kind = "standing"\nmeasure = "tokens"\nof = "coin"', 2),
        ('kind = "standing"\nmeasure = "times"\nof = "mint"', 1),
        ('kind = "standing"\nmeasure = "points"\nof = "mint"', 6),
        ('kind = "standing"\nmeasure = "count"\ncount = { where = "map", what = "tiles", having = "city" }', 2),
        (f'kind = "scored"\nmeasure = "count"\nof = "city"\n{ROADS_AROUND}', 1),
    ],
)
@pytest.mark.parametrize("short", [0, 1])
def test_a_task_is_fulfilled_at_its_threshold_and_not_below(tmp_path, task, reached, short):
    (tmp_path / "mint.toml").write_text(f"{RULES}{task}\nthreshold = {reached + short}")
    game = Game(["base", str(tmp_path / "mint.toml")], seed=1, deck=["E"], team=True)
    game.play(Move(x=0, y=-1, rot=2, spot="city:S"))
    assert game.view().done == [[] if short else ["goal"], []]
    assert table_of(game).in_play.scores[0] == 4 + 6
