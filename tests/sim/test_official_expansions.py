"""The River, Inns and Cathedrals, and the Abbot."""

import pytest
from boards import INNS, Board, block, block_but

from sim.core import refusals
from sim.game import Game, IllegalMove

RIVER = ("base", "river")
ABBOT = ("base", "abbot")


@pytest.mark.parametrize("seed", range(5))
def test_the_river_comes_first_from_source_to_lake_and_the_start_tile_leaves_the_game(seed):
    game = Game(RIVER, seed=seed)
    assert game.view().board == {(0, 0): ("RA", 0)}
    while not game.over:
        game.play(game.legal_moves()[0])
    tiles = [turn["tile"] for turn in game.record()["turns"]]
    assert [name[0] == "R" and name[1:2].isupper() for name in tiles] == [True] * 11 + [False] * 71
    assert tiles[10] == "RJ"


def test_a_river_tile_must_continue_the_river():
    board = Board(RIVER).draw("RD").refuses(refusals.OFF_RIVER, x=0, y=1, rot=0)
    assert {(move.x, move.y) for move in board.game.legal_moves()} == {(1, 0)}


def test_two_neighbouring_bends_may_not_turn_the_same_way():
    board = Board(RIVER).lay("RH", 1, 0).draw("RH").refuses(refusals.OFF_RIVER, x=1, y=1, rot=1)
    assert {move.rot for move in board.game.legal_moves()} == {2}


def test_bends_with_a_straight_tile_between_them_may_turn_the_same_way():
    board = Board(RIVER).lay("RH", 1, 0).lay("RD", 1, 1, 1).draw("RH")
    assert {move.rot for move in board.game.legal_moves()} == {1, 2}


def test_a_river_tile_that_cannot_be_laid_is_discarded_and_so_is_the_lake():
    """The river turns right three times, into the cell at 1,1, which faces the city of the tile at 1,0."""
    board = Board(RIVER, rules={"tile.RD.copies": 2, "tile.RH-garden.copies": 2, "tile.RE-water-tower.copies": 0})
    board.lay("RC", 1, 0).lay("RD", 2, 0).lay("RH", 3, 0).lay("RD", 3, 1, 1).lay("RH", 3, 2, 1).lay("RD", 2, 2)
    board.lay("RH", 1, 2, 2)
    for name in ("RB", "RF", "RG", "RI", "RJ"):
        board.draw(name).discard()
    assert board.lay("E", 1, -1, 2, "city").scores == [4, 0]


def test_the_lake_cannot_come_before_the_other_river_tiles():
    with pytest.raises(IllegalMove, match="cannot come yet"):
        Board(RIVER).draw("RJ")


def test_nothing_stands_on_water():
    Board(RIVER).draw("RD").refuses(refusals.NO_SUCH_SPOT, x=1, y=0, spot="river:W")


def test_the_river_splits_fields_which_join_around_the_source():
    board = Board(RIVER).lay("RD", 1, 0, 0, "field:NNW").draw("RD", by=1)
    board.refuses(refusals.OCCUPIED_SPOT, x=2, y=0, spot="field:SSW")
    cut = Board(RIVER).lay("RI", 1, 0, 1, "field:NNE").lay("RD", 2, 0, 0, "field:SSW", by=1)
    assert cut.standing == [(0, "farmer"), (1, "farmer")]


@pytest.mark.parametrize("inns", [1, 2])
def test_a_road_with_inns_pays_two_a_tile_or_nothing_unfinished(inns):
    board = Board(INNS).lay("A", 0, 1, 3, "road").lay("IB", 1, 1).lay("IB" if inns == 2 else "U", 2, 1, inns % 2)
    assert board.at_the_end == [0, 0]
    assert board.lay("A", 3, 1, 1).scores == [8, 0]


def test_an_inn_belongs_to_one_road_of_a_junction():
    board = Board(INNS).lay("IC", 0, 1, 0, "road:W").lay("A", -1, 1, 3).lay("A", 1, 1, 1, "road", by=1)
    assert board.scores == [2, 4]


@pytest.mark.parametrize(("cathedrals", "tiles"), [(1, 6), (2, 9)])
def test_a_city_with_cathedrals_pays_three_a_tile_and_shield_or_nothing_unfinished(cathedrals, tiles):
    board = Board(INNS).lay("F", 0, -1, 1, "city")
    for y in range(-2, -2 - cathedrals, -1):
        board.lay("IK", 0, y).lay("E", 1, y, 3).lay("E", -1, y, 1)
    assert board.at_the_end == [0, 0]
    assert board.lay("E", 0, -2 - cathedrals, 2).scores == [3 * (tiles + 1), 0]


def test_each_player_has_one_big_meeple():
    board = Board(INNS).lay("B", 0, 1, 0, "monastery", figure="big")
    board.draw("B").refuses(refusals.NO_FIGURE, x=1, y=1, spot="monastery", figure="big")


@pytest.mark.parametrize(("tile", "rot", "spot"), [("B", 0, "monastery"), ("U-garden", 1, "garden")])
def test_the_abbot_scores_as_a_monk_does(tile, rot, spot):
    board = Board(ABBOT).lay("U", 0, 1, 1).lay(tile, 0, 2, rot, spot, figure="abbot")
    assert board.at_the_end == [2, 0]
    board.fill([(-1, 2), (1, 2)], "B" if tile == "B" else "U", 1).fill(block(0, 2), "U", 1)
    assert (board.scores, board.standing) == ([9, 0], [])


def test_a_meeple_takes_no_garden_and_the_abbot_no_road():
    board = Board(ABBOT).draw("U-garden").refuses(refusals.WRONG_FIGURE, x=1, y=0, rot=1, spot="garden")
    board.refuses(refusals.WRONG_FIGURE, x=1, y=0, rot=1, spot="road:W", figure="abbot")


def test_a_recalled_abbot_scores_his_block_with_the_tile_just_laid():
    board = Board(ABBOT).lay("B", 0, 1, 0, "monastery", figure="abbot").lay("B", 1, 1, recall_abbot=True)
    assert (board.scores, board.standing) == ([3, 0], [])


def test_the_abbot_is_recalled_by_his_owner_in_place_of_a_figure_and_not_from_a_full_block():
    board = Board(ABBOT).lay("B", 0, 1).lay("B", 0, 2, 0, "monastery", figure="abbot")
    board.draw("B", by=1).refuses(refusals.NOT_RECALLABLE, x=1, y=1, recall_abbot=True).put(1, 1)
    board.fill(block_but(0, 2, (1, 3))).draw("B").refuses(refusals.BLOCK_FULL, x=1, y=3, recall_abbot=True)
    board.refuses("takes no spot", x=2, y=2, spot="monastery", recall_abbot=True)


def test_a_garden_is_no_monastery_for_the_tasks():
    for tile, rot, spot, done in (("U-garden", 1, "garden", []), ("B", 0, "monastery", ["two-monks"])):
        board = Board(ABBOT, hands=[["two-monks"], []]).lay("B", 0, 1, 0, "monastery")
        assert board.lay(tile, 0, 2, rot, spot, figure="abbot").done[0] == done


def test_a_recalled_abbot_has_finished_no_monastery():
    board = Board(ABBOT, hands=[["monastery"], []]).lay("B", 0, 1, 0, "monastery", figure="abbot")
    assert board.lay("B", 1, 1, recall_abbot=True).done[0] == []
