"""Pieces, dice, held tiles and other majorities, in cases whose answers are known."""

import json
from collections import Counter
from pathlib import Path

import pytest
from boards import Board, block_but
from test_random_games_with_rules import GADGETS, MOVING, SMALL_BASE, played

from sim.game import Game, Move
from sim.records import parse, replay

OTHERS = Path(__file__).with_name("moving_games.jsonl").read_text("utf-8").splitlines()
BARD, SHEPHERD, HILLS, HAND = (("base", path) for path in GADGETS)


def own(folder, text):
    (folder / "mine.toml").write_text(text)
    return "base", str(folder / "mine.toml")


def pieces(board):
    return sorted((pile.piece, pile.x, pile.y, pile.height) for pile in board.game.view().pieces)


def rolls(game):
    return [entry["roll"] for entry in game.record()["turns"] if "roll" in entry]


@pytest.mark.parametrize("line", OTHERS, ids=lambda line: json.loads(line)["id"])
def test_another_engines_games_come_to_the_same_scores(line):
    assert replay(parse(json.loads(line))).scores == json.loads(line)["final"]


@pytest.mark.parametrize("sets", [MOVING[:3], [*MOVING[3:], *GADGETS]], ids=["boxes", "small"])
def test_a_game_comes_back_from_its_record_at_any_point(sets):
    whole = Game(["base", *sets], 3, 5, rules=SMALL_BASE)
    decisions, game = played(whole, 5), Game(["base", *sets], 3, 5, rules=SMALL_BASE)
    for number, decision in enumerate(decisions):
        if number % 23 == 0 and decision.kind != "keep":
            again = replay(parse(json.loads(json.dumps(game.record()))))
            assert (again.scores, set(again.legal_moves())) == (game.scores, set(decision.offered))
        game.play(decision.move)
    assert replay(parse(whole.record())).scores == whole.scores


def test_the_rolls_of_a_deal_are_the_same_however_it_is_played(tmp_path):
    sets = own(tmp_path, '[rule.luck]\nwhen = "finished"\nroll = "d6"\npoints = 1')
    one, other, third = (Game(sets, 2, seed) for seed in (1, 1, 2))
    for seed, game in enumerate((one, other, third)):
        played(game, seed)
    shared = min(len(rolls(game)) for game in (one, other, third))
    assert shared > 5
    assert one.view().board != other.view().board
    assert rolls(one)[:shared] == rolls(other)[:shared] != rolls(third)[:shared]
    assert sum(seat["luck"] for seat in one.record()["final_by_feature"]) == sum(rolls(one))


def test_a_bag_gives_each_of_its_numbers_before_any_again(tmp_path):
    game = Game(own(tmp_path, '[bag.b]\nholds = [1, 1, 5]\n[rule.r]\nwhen = "laid"\ndraw = "b"\npoints = 1'), 2, 3)
    played(game, 0)
    rounds = [tuple(rolls(game)[start : start + 3]) for start in range(0, 66, 3)]
    assert set(rounds) == {(1, 1, 5), (1, 5, 1), (5, 1, 1)}


def test_the_bard_pays_a_roll_and_leaves():
    board = (
        Board(BARD).lay("A", 0, 1, 3, "road").lay("lute-U", 1, 1, 1, by=1).play(rule="call", x=0, y=1, spot="road:E")
    )
    assert pieces(board) == [("bard", 0, 1, 1)]
    board.lay("A", 2, 1, 1, by=1).table.take_forced_steps()
    assert (board.scores[0] - 3 in range(1, 7), board.scores[1], pieces(board)) == (True, 0, [])


@pytest.mark.parametrize(("tile", "rules", "scores"), [
    ("E", {}, [6, 6]), ("hill-E", {}, [0, 6]), ("E", {"terrain.city.holders": "sole"}, [0, 0]),
])  # fmt: skip
def test_a_tie_pays_both_or_the_one_on_a_hill_or_nobody(tile, rules, scores):
    board = Board(HILLS, rules=rules).lay("E", 0, 1, 1, "city").fill([(0, 2), (1, 2), (2, 2)])
    assert board.lay(tile, 2, 1, 3, "city", by=1).lay("G", 1, 1).scores == scores


def test_no_tile_may_finish_a_feature_under_a_ban(tmp_path):
    text = (
        '[piece.ogre]\non = "city"\nbans_finishing = true\n[rule.ogre]\nwhen = "laid"\nat = "monastery"\nput = "ogre"'
    )
    for tile, closes in (("U", True), ("B", False)):
        board = Board(own(tmp_path, text)).lay(tile, 0, 1, 1)
        if tile == "B":
            board.play(rule="ogre", x=0, y=0, spot="city:N")
        assert (Move(x=0, y=-1, rot=2) in board.draw("E").game.legal_moves()) == closes


def test_only_the_pile_on_the_finished_feature_is_taken(tmp_path):
    text = """
        piece.coin = { on = "city", many = true }
        rule.drop = { when = "laid", at = "monastery", put = "coin" }
        rule.take = { when = "finished", where = "feature", pieces = "coin", collect = true, points = 1 }
    """
    board = Board(own(tmp_path, text)).lay("H", 0, 1)
    for x, side in ((0, "W"), (1, "E")):
        board.lay("B", x, 2).play(rule="drop", x=0, y=1, spot=f"city:{side}")
    assert (board.lay("E", 1, 1, 3).scores, pieces(board)) == ([1, 0], [("coin", 0, 1, 1)])


def test_a_hand_is_kept_between_turns_and_every_tile_is_laid():
    game = Game(HAND, 2, 1)
    hands = [Counter(move.keep for move in each.offered) for each in played(game, 1) if each.kind == "keep"]
    assert max(map(len, hands)) == 3
    assert sum("tile" in entry for entry in game.record()["turns"]) == 71
    assert all(len(now & later) >= len(now) - 1 for now, later in zip(hands[:40], hands[2:], strict=False))


@pytest.mark.parametrize(("spared", "left"), [(None, []), ("dragon-eats", [(0, "beekeeper")])])
def test_the_dragon_eats_a_beekeeper_unless_a_rule_key_spares_him(spared, left):
    rules = {"figure.beekeeper.spared_by": spared} if spared else {}
    board = Board(("base", "millers-beekeepers", "princess-and-dragon"), rules=rules).lay("B", 0, 1, 0, "beekeeper")
    board.lay("PVA", 0, 2, by=1).lay("PDA", 1, 0, by=1)
    for x, y in ((0, 1), (0, 0), (1, 0)):
        board.play(rule="dragon", x=x, y=y)
    assert (board.standing, pieces(board)) == (left, [("dragon", 1, 0, 1)])


def test_an_abbey_fills_a_hole_and_ends_what_runs_into_it():
    board = Board(("base", "abbey-and-mayor")).lay("E", 0, 1, 2, "city")
    board.fill(block_but(0, 2, (0, 2), (-1, 1)))
    assert board.turn_of(1).play(held="ABBEY").play(x=0, y=2, rot=0).scores == [2, 0]
    assert board.game.view().held_tiles == [{"ABBEY": 1}, {}]
