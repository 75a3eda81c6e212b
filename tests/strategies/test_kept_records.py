"""A desk keeps holes and answers about the supply between decisions. They must be those of a first look."""

import random

import pytest
from lineups import BASE, EVERYTHING, for_actions, match_of, player, positions, rows_of, rules_of
from polars.testing import assert_frame_equal

import carcasim
from sim.core.jit import bits, clear
from sim.game.game import table_of
from sim.game.position import CACHE_LINE, blank
from sim.tables import compile_rules
from strategies import minds
from strategies.core import deciders
from strategies.core.desk import Desk
from strategies.core.outlook import Outlook
from strategies.core.supply import MAX_ANSWERS

GAMES = {
    "base": {"sets": BASE},
    "everything": {"sets": EVERYTHING, "players": 3},
    "tiles turned and moved": {"team": True, "players": 4, "rules": for_actions("price", 0)},
}


def decide(brain, game, desk):
    position, rules = table_of(game).position, table_of(game).book.rules
    mind = minds.mind_of(player(brain, rules, ignores_tasks=True), rules, position.state.players)
    desk.appraising = True
    return getattr(deciders, brain)(position.state, position.tables, mind, desk), desk.value


def holes_of(desk, game):
    state = table_of(game).position.state
    slots = [64 * word + bit for word in range(state.count.words) for bit in bits(state.frontier[word].live)]
    return [
        (
            (hole.pattern, hole.sides, hole.counted, hole.farmed, hole.held, list(hole.around.roots)),
            list(hole.beside),
            [bytes(end) for end in hole.ends[: hole.counted.bit_count()]],
            [bytes(contact) for contact in hole.contacts[: hole.farmed.bit_count()]],
        )
        for hole in (desk.outlook.holes[slot] for slot in slots)
    ]


@pytest.mark.parametrize("name", GAMES)
def test_kept_holes_are_those_of_a_first_look(name):
    """Now and then the desk misses a turn, serves greedy or looks at another game."""
    chance, desk = random.Random(1), blank(Desk)
    other = positions(carcasim.Game(seed=2, **GAMES[name]), "random")
    for game in positions(carcasim.Game(seed=1, **GAMES[name]), "random"):
        upset = chance.randrange(12)
        if upset == 0:
            continue
        if upset == 1:
            decide("greedy", game, desk)
        if upset == 2:
            decide("expert", next(other), desk)
        fresh = blank(Desk)
        assert decide("expert", game, desk) == decide("expert", game, fresh)
        assert holes_of(desk, game) == holes_of(fresh, game)


def test_maps_of_unknown_growth_are_not_taken_for_each_other():
    desk, games = blank(Desk), [carcasim.Game(seed=seed) for seed in (1, 2)]
    for game in games:
        clear(table_of(game).position.state.growth)
    for pair in zip(*(positions(game, "random", every=9) for game in games), strict=False):
        for game in pair:
            assert decide("expert", game, desk) == decide("expert", game, blank(Desk))


def test_a_full_table_of_answers_is_begun_again():
    match = match_of(rules_of(), "expert")
    before = rows_of(match, 5)
    supply = minds.desk_for(compile_rules(match.rules)).outlook.supply
    supply.answer_count = MAX_ANSWERS
    rows_of(match, 200, seed=77)
    assert supply.answer_count < MAX_ANSWERS
    assert_frame_equal(rows_of(match, 5), before)


@pytest.mark.parametrize("field", ["holes", "prospects", "supply"])
def test_the_busiest_records_start_on_cache_lines(field):
    assert (Desk.outlook.offset + getattr(Outlook, field).offset) % CACHE_LINE == 0
