"""A workspace keeps holes and answers about the deck between decisions. They must be those of a first evaluation."""

import ctypes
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
from strategies.core.players import entries
from strategies.core.players.workspace import Workspace
from strategies.core.table.unseen import MAX_ANSWERS

GAMES = {
    "base": {"sets": BASE},
    "everything": {"sets": EVERYTHING, "players": 3},
    "tiles turned and moved": {"team": True, "players": 4, "rules": for_actions("price", 0)},
}


def decide(brain, game, space):
    position, rules = table_of(game).position, table_of(game).book.rules
    mind = minds.mind_of(player(brain, rules, ignores_tasks=True), rules, position.state.players)
    space.appraising = True
    return getattr(entries, brain)(position.state, position.tables, mind, space), space.value


def holes_of(space, game):
    state = table_of(game).position.state
    slots = [64 * word + bit for word in range(state.count.words) for bit in bits(state.frontier[word].live)]
    return [
        (
            (hole.pattern, hole.sides, hole.counted, hole.farmed, hole.held, list(hole.around.roots)),
            list(hole.beside),
            [bytes(end) for end in hole.ends[: hole.counted.bit_count()]],
            [bytes(contact) for contact in hole.contacts[: hole.farmed.bit_count()]],
        )
        for hole in (space.chooser.position.board.frontier.holes[slot] for slot in slots)
    ]


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.bounds
def test_kept_holes_are_those_of_a_first_evaluation(name):
    """Now and then the workspace misses a turn, serves greedy or looks at another game."""
    chance, space = random.Random(1), blank(Workspace)
    other = positions(carcasim.Game(seed=2, **GAMES[name]), "random")
    for game in positions(carcasim.Game(seed=1, **GAMES[name]), "random"):
        upset = chance.randrange(12)
        if upset == 0:
            continue
        if upset == 1:
            decide("greedy", game, space)
        if upset == 2:
            decide("expert", next(other), space)
        fresh = blank(Workspace)
        assert decide("expert", game, space) == decide("expert", game, fresh)
        assert holes_of(space, game) == holes_of(fresh, game)


def test_maps_of_unknown_growth_are_not_taken_for_each_other():
    space, games = blank(Workspace), [carcasim.Game(seed=seed) for seed in (1, 2)]
    for game in games:
        clear(table_of(game).position.state.growth)
    for pair in zip(*(positions(game, "random", every=9) for game in games), strict=False):
        for game in pair:
            assert decide("expert", game, space) == decide("expert", game, blank(Workspace))


def test_a_full_table_of_answers_is_begun_again():
    match = match_of(rules_of(), "expert")
    before = rows_of(match, 5)
    unseen = minds.workspace_for(compile_rules(match.rules)).chooser.position.board.unseen
    unseen.answer_count = MAX_ANSWERS
    rows_of(match, 200, seed=77)
    assert unseen.answer_count < MAX_ANSWERS
    assert_frame_equal(rows_of(match, 5), before)


@pytest.mark.parametrize("field", ["unseen", "frontier", "features"])
def test_the_busiest_records_start_on_cache_lines(field):
    assert ctypes.addressof(getattr(blank(Workspace).chooser.position.board, field)) % CACHE_LINE == 0
