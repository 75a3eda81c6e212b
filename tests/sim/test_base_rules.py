"""The base game, with a test for each rule that engines tend to get wrong."""

import pytest
from boards import INNS, Board, block_but

from sim.core import refusals
from sim.game import Game, Move


def test_a_road_pays_one_a_tile_and_sends_its_robber_home():
    board = Board().road(4)
    assert (board.scores, board.standing) == ([4, 0], [])


@pytest.mark.parametrize(("tiles", "shields", "points"), [(2, 0, 4), (3, 0, 6), (4, 2, 12)])
def test_a_city_pays_two_a_tile_and_shield(tiles, shields, points):
    assert Board().city(tiles, shields).scores == [points, 0]


def test_unfinished_features_pay_one_a_tile_and_shield_at_the_end():
    board = Board(players=3).lay("F", 0, -1, 1, "city").lay("U", 1, 0, 1, "road", by=1)
    assert board.lay("B", 0, 1, 0, "monastery", by=2).at_the_end == [3, 2, 3]


def test_a_field_is_paid_only_for_finished_cities():
    board = Board().lay("U", 1, 0, 1, "field:NNW")
    assert board.at_the_end == [0, 0]
    assert board.lay("E", 0, -1, 2).at_the_end == [3, 0]


def test_a_tile_counts_once_in_a_road_that_crosses_it_twice():
    assert Board().lay("W", 0, 1, 0, "road:E").lay("V", 1, 1).lay("V", 1, 2, 1).lay("V", 0, 2, 2).scores == [4, 0]


def test_a_tile_counts_once_in_a_city_that_crosses_it_twice():
    assert Board().lay("I", 0, 1, 1, "city:E").lay("N", 1, 1, 3).lay("N", 1, 2).lay("N", 0, 2, 1).scores == [8, 0]


def test_a_shield_counts_once_in_a_city_that_crosses_its_tile_twice():
    board = Board(INNS).lay("IP", 0, 1, 3, "city:E").lay("N", 1, 1, 3).lay("N", 1, 2).lay("N", 0, 2, 1)
    assert board.at_the_end == [4 + 1, 0]
    assert board.lay("E", -1, 1, 1).scores == [2 * (5 + 1), 0]


def test_a_city_counts_once_for_a_field_that_touches_it_twice():
    assert Board().lay("E", 0, -1, 2, "field").lay("U", 1, 0, 1).lay("B", 1, -1).at_the_end == [3, 0]


def test_a_city_pays_through_several_fields():
    assert Board().lay("E", 0, -1, 2, "field").lay("U", 1, 0, 1, "field:NNW").at_the_end == [6, 0]


def two_robbers(board, second=1, **figure):
    """Seat 0 and another seat start a road from each end; 2,1 would join them into one of five tiles."""
    board.lay("A", 0, 1, 3, "road", **figure).lay("U", 1, 1, 1).fill([(x, 2) for x in range(1, 5)])
    return board.lay("A", 4, 1, 1, "road", by=second).lay("U", 3, 1, 1)


def test_all_who_tie_for_the_majority_score_in_full():
    assert two_robbers(Board()).lay("U", 2, 1, 1).scores == [5, 5]


def test_two_meeples_of_one_player_are_paid_once():
    assert two_robbers(Board(), second=0).lay("U", 2, 1, 1).scores == [5, 0]


def test_the_big_meeple_counts_as_two_for_the_majority_only():
    board = two_robbers(Board(INNS), figure="big").lay("U", 2, 1, 1)
    assert (board.scores, board.standing) == ([5, 0], [])


def test_a_road_that_closes_on_itself_is_finished():
    assert Board().lay("V", 0, 1, 3, "road").lay("V", 1, 1).lay("V", 1, 2, 1).lay("V", 0, 2, 2).scores == [4, 0]


def test_a_segment_is_occupied_by_way_of_the_tiles_other_segments():
    """The new tile's north field meets the farmer, and joins its south field around the monastery at 1,0."""
    board = Board().lay("A", 1, 0, 1).lay("E", 0, -1, 2, "field", by=1).lay("B", -1, -1)
    board.draw("U").refuses(refusals.OCCUPIED_SPOT, x=-1, y=0, rot=1, spot="field:SSW")
    apart = Board().lay("E", 0, -1, 2, "field", by=1).lay("B", -1, -1).lay("U", -1, 0, 1, "field:SSW")
    assert apart.standing == [(0, "farmer"), (1, "farmer")]


def test_a_meeple_may_go_on_what_the_tile_has_just_finished():
    board = Board().lay("E", 0, -1, 2, "city")
    assert (board.scores, board.standing) == ([4, 0], [])


def test_a_meeple_that_comes_home_is_usable_only_from_the_next_turn():
    board = Board(rules={"figure.meeple.count": 1}).lay("A", 0, 1, 3, "road")
    board.draw("A").refuses(refusals.NO_FIGURE, x=1, y=1, rot=1, spot="monastery").put(1, 1, 1)
    assert board.lay("B", 2, 1, 0, "monastery").standing == [(0, "monk")]


def test_one_tile_finishes_several_monasteries_diagonal_ones_too():
    board = Board().lay("B", 0, 1).lay("B", 0, 2, 0, "monastery").fill(block_but(0, 2, (1, 3)))
    board.fill([(2, 2), (2, 3)]).lay("B", 2, 4, 0, "monastery", by=1).fill(block_but(2, 4, (1, 3)))
    assert board.scores == [0, 0]
    assert board.lay("B", 1, 3).scores == [9, 9]


def test_a_tile_that_fits_nowhere_leaves_the_game_and_the_same_player_draws_again():
    game = Game(deck=["E", "C", "U"])
    game.play(Move(0, -1, 2))
    assert (game.seat, game.tile) == (1, "U")
    assert game.record()["turns"][1] == {"player": 1, "tile": "C-water-tower", "discard": True}
    assert game.view().tiles_left.total() == 71 - 3


def test_the_game_ends_with_a_final_scoring_when_the_last_tile_is_discarded():
    board = Board(deck=["E", "C-water-tower"]).lay("E", 0, -1, 2, "field").draw("C", by=1).discard()
    assert (board.game.over, board.scores) == (True, [3, 0])


def test_a_hole_is_legal_and_can_be_filled():
    board = Board().fill(block_but(0, 2, (0, 2)))
    board.draw("E").refuses(refusals.MISMATCH, x=0, y=2).put(0, 4, 2)
    assert board.lay("B", 0, 2, 0, "monastery").scores == [9, 0]


@pytest.mark.parametrize(("dx", "dy"), [(1, 0), (-1, 0), (0, 1)])
def test_the_table_has_no_edge(dx, dy):
    board = Board(deck=["U"] * 639)
    for step in range(1, 640):
        board.lay("U", step * dx, step * dy, 1, "road" if step == 639 else None)
    assert board.scores == [640 if dx else 1, 0]


def test_the_road_to_a_monastery_does_not_split_its_field():
    board = Board().lay("U", -1, 0, 1, "field:SSW").lay("E", 0, -1, 2)
    assert board.at_the_end == [0, 0]
    assert board.lay("A", 1, 0, 1).at_the_end == [3, 0]


def test_a_field_that_touches_no_side_can_be_farmed():
    assert Board(INNS).lay("IH", 0, -1, 0, "field:inner").lay("E", 1, -1, 3).at_the_end == [6, 0]


def test_a_placement_is_refused_with_its_reason():
    board = Board().lay("U", 1, 0, 1, "road", by=1).draw("U")
    board.refuses(refusals.NOT_TOUCHING, x=3, y=0, rot=1).refuses(refusals.NOT_TOUCHING, x=1, y=0, rot=1)
    board.refuses(refusals.NOT_TOUCHING, x=2 + 2**18, y=0, rot=1).refuses(refusals.MISMATCH, x=2, y=0, rot=0)
    board.refuses(refusals.OCCUPIED_SPOT, x=2, y=0, rot=1, spot="road:E")
    board.refuses("no such spot", x=2, y=0, rot=1, spot="city:N").refuses("0, 1, 2 or 3", x=2, y=0, rot=5)


def test_a_monastery_laid_into_a_full_block_scores_at_once():
    board = Board().fill(block_but(0, 2, (0, 2))).lay("B", 0, 2, 0, "monastery", by=1)
    assert (board.scores, board.standing) == ([0, 9], [])
