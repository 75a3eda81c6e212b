"""Seeded random games under rules on events, held against the slow referee that reads the same data."""

import json
from pathlib import Path
from random import Random

import pytest
from generated_rules import within_limits, write_rules
from slow_turns import Decision, Follower

from sim.game import Game
from sim.game.game import table_of
from sim.records import parse, replay

EXAMPLES = Path(__file__).parents[2] / "examples"
FANS = [
    str(EXAMPLES / f"{name}.toml")
    for name in ("lighthouse", "harbour", "longest-road", "vineyard", "hut", "ruin", "rival-shields")
]
BIG_TABLE = [
    "inns-and-cathedrals",
    "traders-and-builders",
    "king-and-robber",
    "watchtowers",
    "cult",
    "german-monasteries",
    "phantom",
    "besiegers",
]
MOVING = ["princess-and-dragon", "abbey-and-mayor", "tower", "mage-and-witch", "gold-mines", "flying-machines"]
GADGETS = [str(EXAMPLES / f"{name}.toml") for name in ("bard", "shepherd", "hills", "hand-of-three")]
SMALL_BASE = {
    f"tile.{name}.copies": 0 for name in ("U", "V", "W", "E", "L", "U-highwaymen", "V-pigsty", "V-highwaymen")
}


def choose(moves, dice):
    """A compact map with few farmers, on which much is finished."""
    if moves[0].rot is None:
        return dice.choice(moves)
    near = min(dice.choices(moves, k=12), key=lambda move: move.x**2 + move.y**2)
    there = [move for move in moves if (move.x, move.y, move.rot) == (near.x, near.y, near.rot)]
    return dice.choices(there, [0.15 if (move.spot or "").startswith("field") else 1 for move in there])[0]


def played(game, seed):
    dice, decisions = Random(seed), []
    while not game.over:
        view = game.view()
        offered = view.legal_moves()
        decisions.append(Decision(view.decision, view.seat, offered, choose(offered, dice), game.scores))
        game.play(decisions[-1].move)
    return decisions


def refereed(sets, seed, **options):
    game = Game(sets, 2 + seed % 4, seed, **options)
    decisions = played(game, seed)
    record = json.loads(json.dumps(game.record()))
    Follower(table_of(game).book.rules, record, decisions).follow()
    assert replay(parse(record)).scores == game.scores
    return game, record, decisions


def seeds(quick, slow):
    return [*range(quick), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, slow))]


@pytest.mark.slow
@pytest.mark.parametrize("sets", [BIG_TABLE, FANS, ["river-2", "abbot", "cult"]], ids=["official", "fans", "river"])
@pytest.mark.parametrize("seed", range(2))
def test_the_slow_referee_agrees_on_the_sets_and_examples(sets, seed):
    refereed(["base", *sets], seed, rules=SMALL_BASE)


@pytest.mark.slow
@pytest.mark.parametrize(
    "sets", [*([name, "phantom"] for name in MOVING), MOVING, GADGETS], ids=[*MOVING, "all", "examples"]
)
@pytest.mark.parametrize("seed", range(2))
def test_the_slow_referee_agrees_on_pieces_dice_and_held_tiles(sets, seed):
    refereed(["base", *sets], seed, rules=SMALL_BASE)


@pytest.mark.parametrize("seed", seeds(1, 19))
def test_the_slow_referee_agrees_on_generated_rules(tmp_path, seed):
    with within_limits():
        refereed(["base", str(tmp_path / write_rules(tmp_path, seed)[-1])], seed, rules=SMALL_BASE)


@pytest.mark.parametrize("seed", seeds(1, 12))
@pytest.mark.bounds
def test_the_slow_referee_agrees_on_generated_pieces_and_dice(tmp_path, seed):
    with within_limits():
        refereed(["base", str(tmp_path / write_rules(tmp_path, seed, pieces=True)[-1])], seed, rules=SMALL_BASE)


@pytest.mark.parametrize("seed", seeds(1, 4))
def test_the_slow_referee_agrees_on_where_roles_are_found(tmp_path, seed):
    text = """
        [figure]
        herder = { count = 2 }
        hound = { strength = 0, count = 2 }
        [role]
        shepherd = { stands_on = "farmhouse", end = { where = "field", what = "figures", points = 1 } }
        rambler = { figure = "herder", end = { where = "network", what = "figures", points = 1 } }
        guard = { figure = "hound", end = { points = 0 } }
        [rule]
        fields = { when = "turn-end", of = "field", where = "feature", figures = "all", points = 1 }
        roads = { when = "laid", where = "roads", figures = ["guard", "shepherd", "monk"], points = 1 }
        grass = { when = "finished", where = "map", figures = "all", without = "field", points = 1 }
        watch = { when = "extended", of = "guard", who = "owner", points = 1 }
    """
    (tmp_path / "flock.toml").write_text(text)
    _, record, _ = refereed(["base", str(tmp_path / "flock.toml")], seed, rules=SMALL_BASE)
    assert all(any(own[rule] for own in record["final_by_feature"]) for rule in ("fields", "roads", "watch"))


@pytest.mark.parametrize("seed", seeds(1, 4))
def test_the_slow_referee_agrees_where_the_printed_rules_meet(seed):
    sets = ["abbot", "phantom", "german-monasteries", "besiegers", "traders-and-builders", "river-2"]
    refereed(["base", *sets], seed, rules=SMALL_BASE)


def test_the_slow_referee_can_disagree():
    _, record, decisions = refereed(["base", FANS[1]], 1, rules=SMALL_BASE)
    other = table_of(Game(["base", FANS[1]], rules=SMALL_BASE | {"rule.harbour.where": "plus"})).book.rules
    with pytest.raises(AssertionError):
        Follower(other, record, decisions).follow()
