"""`Game`, `Move` and `View`, and the records that games write."""

import copy
import json
import pickle
from dataclasses import replace
from random import Random

import pytest
from random_games import choose, new_game, play_on

from sim.errors import InputError
from sim.game import Game, IllegalMove, Move
from sim.game.game import table_of
from sim.game.notation import decode, encode
from sim.records import parse, replay

both_kinds = pytest.mark.parametrize("team", [False, True], ids=["alone", "in teams"])


def through_json(record):
    return replay(parse(json.loads(json.dumps(record))))


def test_a_deck_fixes_the_first_tiles_and_a_seed_the_rest():
    game = Game(deck=["U", "E"], seed=1)
    game.play(Move(x=1, y=0, rot=1, spot="road:W"))
    game.play(Move(x=0, y=-1, rot=2, spot="city:S"))
    assert (game.seat, game.scores, game.view().projected) == (0, [0, 4], [2, 4])
    records = [play_on(Game(seed=seed), 0, moves=8).record() for seed in (1, 1, 2)]
    assert records[0] == records[1] != records[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 7}, "from 2 to 6 players"),
        ({"players": 1}, "from 2 to 6 players"),
        ({"sets": ["bsae"]}, "did you mean 'base'"),
        ({"rules": {"role.monk.pionts": 1}}, "did you mean"),
        ({"rules": ["x"]}, "must be a dict"),
        ({"seed": "one"}, "whole number"),
        ({"deck": ["X", "X"]}, "no tile X is left"),
        ({"deck": ["ZZ"]}, "unknown tile"),
    ],
)
def test_a_game_that_cannot_be_set_up_gets_a_plain_message(options, message):
    with pytest.raises(InputError, match=message):
        Game(**options)


@pytest.mark.parametrize(
    "move",
    [None, (1, 0, 1), Move(), Move(x="1", y=0), Move(1.5, 0), Move(1, 0, -1), Move(1, 0, 1, 7), Move(10**30, 0),
     Move(1, 0, 1, "road:W", "giant"), Move(1, 0, 1, figure="meeple"), Move(stay=True), Move(1, 0, 1, keep="U")],
)  # fmt: skip
def test_a_malformed_move_raises_and_changes_nothing(move):
    game = Game(deck=["U"], seed=1)
    before = game.record()
    with pytest.raises(IllegalMove):
        game.play(move)
    assert game.record() == before


def test_all_four_rotations_of_a_symmetric_tile_are_legal_but_each_look_is_listed_once():
    game = Game(deck=["U-garden"])
    assert {move.rot for move in game.legal_moves()} == {1}
    game.play(Move(1, 0, 3, "road:E"))
    assert game.view().board[1, 0] == ("U-garden", 3)
    assert {move.rot for move in Game(["base", "abbot"], deck=["U-garden"]).legal_moves()} == {1, 3}


@both_kinds
@pytest.mark.parametrize("seed", [1, 2])
def test_listed_moves_are_distinct_and_mean_the_steps_that_they_came_from(seed, team):
    game, dice = new_game(seed, team), Random(seed)
    while not game.over:
        position, moves = table_of(game).position, game.legal_moves()
        assert len(set(moves)) == len(moves)
        for move in dice.sample(moves, min(len(moves), 12)):
            assert decode(position, encode(position, replace(move))) == move
        game.play(choose(game, dice))


@both_kinds
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.bounds
def test_a_record_replays_to_the_same_record(seed, team):
    record = play_on(new_game(seed, team), seed).record()
    assert through_json(record).record() == record


@both_kinds
def test_a_record_can_be_taken_and_replayed_at_any_step(team):
    game, dice = new_game(1, team), Random(1)
    for _ in range(45):
        game.play(choose(game, dice))
        again = through_json(game.record())
        assert again.view().board == game.view().board
        if game.view().decision == "place":
            assert (again.scores, again.tile, again.legal_moves()) == (game.scores, game.tile, game.legal_moves())


def test_a_record_of_a_users_set_needs_no_file(tmp_path):
    path = tmp_path / "wells.toml"
    path.write_text('[marking.well]\non = "road"\npoints = 5\n[tile.well]\ncopies = 9\nlike = "U with a well"')
    record = play_on(Game(["base", str(path)], seed=1), 1).record()
    path.unlink()
    assert through_json(record).scores == record["final"]


@pytest.mark.parametrize("twin_of", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_plays_on_by_itself_to_the_same_end(twin_of):
    game = play_on(new_game(1, team=True), 1, moves=20)
    before = game.record()
    twin = play_on(twin_of(game), 2)
    assert game.record() == before
    assert play_on(game, 2).record() == twin.record()


@both_kinds
def test_a_preview_shows_what_the_move_then_does(team):
    game, dice = new_game(2, team), Random(2)
    while not game.over:
        view, move = game.view(), choose(game, dice)
        board, preview = dict(view.board), view.preview(move)
        game.play(move)
        assert view.board == board
        assert preview.board == game.view().board
        if not game.over:
            assert (preview.scores, preview.figures) == (game.scores, game.view().figures)


def test_a_sample_keeps_what_the_seat_knows_and_draws_the_rest_anew():
    game = play_on(new_game(1, team=True), 1, moves=30)
    view, samples = game.view(), [game.view().sample(seed) for seed in range(8)]
    for seen in (sample.view() for sample in samples):
        assert (seen.board, seen.tiles_left, seen.tasks, seen.done) == (
            view.board,
            view.tiles_left,
            view.tasks,
            view.done,
        )
        assert seen.legal_moves() == view.legal_moves()
    assert len({bytes(table_of(sample).secrets.deck) for sample in samples}) == 8
    assert len({table_of(sample).hands()[1 - view.seat % 2] for sample in samples}) > 3
    assert play_on(samples[0], 1).over
    assert game.view().board == view.board


def test_a_sample_keeps_the_river_on_top_and_the_lake_last():
    sample = play_on(Game(["base", "river"], seed=1).view().sample(5), 5, moves=12)
    assert through_json(sample.record()).record()["turns"][10]["tile"] == "RJ"
