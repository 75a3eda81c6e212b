"""Seeded random games on the compiled rules, held against the slow referee and the map built from nothing."""

import json
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from flood_fill import Map
from random_games import FREE, SETS, choose, new_game, play_on
from slow_referee import Referee

from sim.core.jit import bits
from sim.game import Game
from sim.game.game import table_of
from sim.records import parse, replay


def seeds(quick, slow):
    return [*range(quick), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, slow))]


def rules_of(game):
    return table_of(game).book.rules


@pytest.mark.parametrize("team", [False, True], ids=["alone", "in teams"])
@pytest.mark.parametrize("seed", seeds(8, 72))
@pytest.mark.bounds
def test_the_slow_referee_agrees_with_every_check(seed, team):
    game = play_on(new_game(seed, team), seed)
    Referee(rules_of(game), game.record()).follow()


def test_the_slow_referee_agrees_with_games_that_others_refereed_and_can_disagree():
    for line in Path(__file__).with_name("refereed_games.jsonl").read_text("utf-8").splitlines():
        written = json.loads(line)
        game = replay(parse(written))
        exact = game.record() | {key: written[key] for key in ("final", "final_by_feature")}
        Referee(rules_of(game), exact).follow()
    exact["turns"][9]["spots"] += 1
    with pytest.raises(AssertionError):
        Referee(rules_of(game), exact).follow()


def tiles_everywhere(game):
    table, view = table_of(game), game.view()
    in_hand = [game.tile] if game.tile else [table.book.tiles[k] for k in table.now.drawn[: table.now.drawn_count]]
    deck = Counter(table.book.tiles[kind] for kind in table.secrets.deck[: table.now.left])
    assert deck == view.tiles_left
    return deck + Counter(in_hand) + Counter(laid.tile for laid in view.board.values())


@pytest.mark.parametrize("team", [False, True], ids=["alone", "in teams"])
@pytest.mark.parametrize("seed", seeds(4, 20))
def test_figures_and_tiles_are_conserved(seed, team):
    game, dice = new_game(seed, team), Random(seed)
    rules = rules_of(game)
    box = Counter({tile.id: tile.copies for tile in rules.tiles}) - Counter(rules.set_aside)
    while not game.over:
        game.play(choose(game, dice))
        view, tiles = game.view(), tiles_everywhere(game)
        assert tiles <= box
        assert (box - tiles).total() == table_of(game).now.discards
        for seat, home in enumerate(view.at_home):
            out = Counter(figure.figure for figure in view.figures if figure.seat == seat)
            assert min(home.values()) >= 0
            assert Counter(home) + out == Counter({figure.id: figure.count for figure in rules.figures})
    assert box - tiles == Counter(turn["tile"] for turn in game.record()["turns"] if "discard" in turn)


def frontier_of(game):
    state, terrains = table_of(game).position.state, rules_of(game).terrains
    slots = [64 * word + bit for word in range(state.count.words) for bit in bits(state.frontier[word].live)]
    edges = {(cell.x, cell.y): cell.pattern for cell in (state.cells[slot] for slot in slots)}
    return {
        cell: {side: terrains[edge - 1].id for side in range(4) if (edge := pattern >> 4 * side & 15)}
        for cell, pattern in edges.items()
    }


def identity(figure):
    return figure.seat, figure.figure, figure.role, figure.x, figure.y, figure.segment


def assert_as_built_from_nothing(game, before):
    view, tiles = game.view(), {tile.id: tile for tile in rules_of(game).tiles}
    fresh = Map({cell: (tiles[name], rot) for cell, (name, rot) in view.board.items()})
    assert fresh.is_whole()
    assert frontier_of(game) == fresh.frontier
    placed = [figure for figure in before if figure.role in ("robber", "knight", "farmer")]

    def figures_on(feature):
        staying = [] if feature.finished else placed
        return frozenset(identity(f) for f in staying if ((f.x, f.y), f.segment) in feature.nodes)

    expected = fresh.features("road", "city", "field")
    assert Counter(
        (f.terrain, f.cells, f.finished, f.points, frozenset(map(identity, f.figures))) for f in view.features
    ) == Counter((f.terrain, f.cells, f.finished, fresh.worth(f), figures_on(f)) for f in expected)
    assert all(bool(feature.majority) == bool(feature.figures) for feature in view.features)
    assert set(map(identity, view.figures)) <= set(map(identity, before))
    if view.decision == "place":
        fitting = {cell for cell in fresh.frontier for rot in range(4) if fresh.fits(tiles[view.tile], cell, rot)}
        assert {(move.x, move.y) for move in view.legal_moves()} == fitting


@pytest.mark.parametrize("seed", seeds(4, 20))
@pytest.mark.bounds
def test_after_a_rotation_or_move_the_map_is_the_one_built_from_nothing(seed):
    game, dice = Game(SETS[seed % 4], seed=seed, team=True, rules=FREE | {"team.points_to_win": 7}), Random(seed)
    shifts = Counter()
    while not game.over:
        wanted = dice.choice(["rotate-tile", "move-tile"])
        if moves := [move for move in game.legal_moves() if move.action == wanted]:
            before = game.view().figures
            game.play(dice.choice(moves))
            shifts[wanted] += 1
            if not game.over:
                assert_as_built_from_nothing(game, before)
        else:
            game.play(choose(game, dice))
    assert min(shifts["rotate-tile"], shifts["move-tile"]) >= 5
