"""Rotating and moving tiles: what each does, and every reason to refuse it."""

from boards import ABBOT, MILLERS, RIVER, block, block_but, shop

from sim.core import refusals as no
from sim.game import Move, sights


def rotate(x, y, rot):
    return {"action": "rotate-tile", "x": x, "y": y, "rot": rot}


def move(origin, x, y, rot=0):
    return {"action": "move-tile", "origin": origin, "x": x, "y": y, "rot": rot}


def test_a_figure_turns_with_its_tile():
    board = shop().lay("E", 0, 1, 2, "city").draw("E").play(**rotate(0, 1, 1))
    assert [figure.spot for figure in sights.figures(board.position)] == ["city:E"]
    assert board.put(1, 1, 3).scores[0] == 10 - 4 + 4


def locked_boards():
    """Boards on which the E at 1,2 could be turned to the east or moved to 2,1, but for the lock."""

    def around(tile, spot, by, sets=("base",), **figure):
        return shop(sets).lay("B", 0, 1).lay("B", 1, 1).lay(tile, 0, 2, 0, spot, by=by, **figure).lay("E", 1, 2, 2)

    yield no.THEIR_OBJECT, around("B", "monastery", 1)
    yield no.THEIR_OBJECT, around("B", "monastery", 3, ABBOT, figure="abbot")
    yield no.THEIR_OBJECT, around("B", "beekeeper", 1, MILLERS)
    yield no.THEIR_OBJECT, around("windmill-field", "miller", 1, MILLERS)
    yield no.THEIR_OBJECT, around("dairy-1", "local-dairyman", 1, MILLERS)
    yield no.THEIR_OBJECT, around("B", None, 0).lay("G", 1, 3, 1, "city", by=1)
    yield no.FINISHED_OBJECT, around("B", None, 0).lay("E", 1, 3)
    yield no.FINISHED_OBJECT, around("B", None, 0).lay("G", 1, 3, 1).fill(block(0, 2))
    yield None, around("B", "monastery", 2)
    yield None, around("B", "field", 1)
    yield None, around("windmill-field", "miller", 0, MILLERS)


def test_a_tile_is_locked_by_a_finished_object_or_one_of_the_other_team():
    for reason, board in locked_boards():
        board.draw("U")
        for purchase in (rotate(1, 2, 1), move((1, 2), 2, 1)):
            if reason:
                board.refuses(reason, **purchase)
            else:
                assert Move(**purchase) in board.game.legal_moves()


def test_the_other_teams_road_locks_but_a_local_role_does_not_lock_its_roads():
    shop().lay("U", 1, 0, 1, "road", by=1).lay("V", -1, 0, 3).draw("U").refuses(no.THEIR_OBJECT, **rotate(-1, 0, 2))
    board = shop(MILLERS).lay("dairy-1", 0, 1, 0, "local-dairyman", by=1).lay("U", 0, 2).lay("V", 0, 3, 1)
    assert board.draw("U").play(**rotate(0, 3, 2)).game.view().board[0, 3] == ("V", 2)


def test_a_full_block_around_a_mill_without_a_miller_locks_nothing():
    board = shop(MILLERS).lay("windmill-field", 0, 1).lay("windmill-field", 0, 2).lay("windmill-field", 0, 3)
    board.fill([(-1, 1), (-1, 2), (-1, 3)], "E", 3).fill([(1, 1), (1, 2), (1, 3)], "E", 1)
    assert board.draw("U").play(**rotate(1, 3, 2)).game.view().board[1, 3] == ("E", 2)


def test_river_tiles_are_never_rotated_or_moved():
    board = shop(RIVER).lay("RD", 1, 0).draw("RD")
    board.refuses(no.RIVER_TILE, **rotate(1, 0, 2)).refuses(no.RIVER_TILE, **move((1, 0), 0, 1))


def test_a_rotation_must_match_and_change_a_side():
    board = shop().lay("E", 0, 1, 2).lay("U", 1, 0, 1).draw("U")
    board.refuses(no.MISMATCH, **rotate(0, 1, 0)).refuses(no.SAME_SIDES, **rotate(0, 1, 2))
    board.refuses(no.SAME_SIDES, **rotate(1, 0, 3)).refuses("no tile lies at", **rotate(4, 4, 1))


def test_the_start_tile_is_a_tile_like_any_other():
    assert shop().draw("U").play(**rotate(0, 0, 1)).game.view().board == {(0, 0): ("D", 1)}
    board = shop().lay("B", 0, 1).draw("U").play(**move((0, 0), 0, 2, 2))
    assert board.game.view().board == {(0, 1): ("B", 0), (0, 2): ("D", 2)}


def test_reasons_to_refuse_a_move():
    board = shop(MILLERS).lay("B", 0, 1).lay("windmill-field", 0, 2).fill([(1, 2), (-1, 2)]).lay("E", 0, 3, 2, "field")
    board.lay("B", 2, 2, 0, "beekeeper").draw("U")
    board.refuses(no.NO_FREE_SIDE, **move((0, 2), 1, 1)).refuses(no.SPLITS_MAP, **move((0, 1), 1, 1))
    board.refuses(no.FIGURE_ON_TILE, **move((0, 3), 3, 2)).refuses(no.FIGURE_ON_TILE, **move((2, 2), 1, 1))
    board.refuses(no.MISMATCH, **move((-1, 2), 1, 0)).refuses(no.NOT_TOUCHING, **move((-1, 2), -2, 2))
    board.refuses(no.NOT_TOUCHING, **move((-1, 2), 7, 7)).refuses(no.NOT_TOUCHING, **move((-1, 2), -1, 2))
    board.refuses(no.NOT_TOUCHING, **move((-1, 2), 1, 2)).refuses("no tile lies at", **move((5, 5), 1, 1))


def test_the_map_must_hold_together_while_the_tile_is_lifted():
    """At 1,1 the tile would join both parts again."""
    board = shop().lay("U", 1, 0, 1).lay("B", 0, 1).lay("B", 0, 2).lay("B", 1, 2).draw("U")
    board.refuses(no.SPLITS_MAP, **move((0, 1), 1, 1))


def test_a_side_that_faces_a_hole_is_free_and_the_cell_left_is_empty():
    board = shop(MILLERS).fill(block_but(0, 2, (0, 2)), "U", 1).lay("U", 0, 4, 1).fill([(-1, 4), (1, 4)], "U", 1)
    board.draw("U").play(**move((0, 3), 0, 2, 1))
    assert (0, 3) not in board.game.view().board


def farm(farmer):
    """A farmer at 1,1 reaches the finished city at 0,-1 only through the monastery at 1,0."""
    return shop().lay("E", 0, -1, 2).lay("A", 1, 0, 1).lay("B", 0, 1).lay("B", 1, 1, 0, "field", by=farmer).draw("U")


def test_a_move_may_not_cost_a_farmer_of_the_other_team_a_city():
    farm(1).refuses(no.HARMS_FARMER, **move((1, 0), 2, 1))
    assert farm(1).play(**move((1, 0), -1, 0, 3)).at_the_end == [0, 3, 0, 0]
    assert farm(2).play(**move((1, 0), 2, 1)).at_the_end == [0, 0, 0, 0]


def test_a_rotation_may_not_cost_a_farmer_of_the_other_team_a_city():
    """The farmer lies in the wide field of the bend at 1,0, which meets the start tile's field by the city."""

    def board(farmer):
        return shop().lay("E", 0, -1, 2).lay("V", 1, 0, 0, "field:NNW", by=farmer).draw("U")

    board(1).refuses(no.HARMS_FARMER, **rotate(1, 0, 1))
    own = board(2)
    assert (own.at_the_end, own.play(**rotate(1, 0, 1)).at_the_end) == ([0, 0, 3, 0], [0, 0, 0, 0])


def test_a_moved_tile_scores_what_it_finishes_at_once_for_either_team():
    board = shop(rules={"figure.meeple.count": 1}).lay("E", 0, 1, 1, "city").lay("B", 0, 2)
    board.lay("B", 1, 2, 0, "monastery", by=1).fill(block_but(1, 2, (1, 1))).lay("E", -1, 1, 3).draw("B")
    assert board.play(**move((-1, 1), 1, 1, 3)).scores == [10 - 4 + 4, 10 + 9, 10, 10]
    assert board.put(-1, 1, 0, "monastery").standing == [(0, "monk")]


def test_what_a_move_finishes_counts_for_tasks_with_the_rest_of_the_turn():
    board = shop().lay("A", 0, 1, 3, "road").fill([(1, 1), (2, 1), (3, 1)], "U", 1).lay("A", -1, 1).draw("B")
    assert board.play(**move((-1, 1), 4, 1, 1)).done[0] == []
    assert board.put(-1, 1).done[0] == ["road-5"]


def test_a_move_can_split_a_road_and_join_another():
    board = shop().lay("U", 0, 1, 1, "road").lay("U", 1, 1, 1).lay("U", 2, 1, 1).fill([(x, 2) for x in range(5)])
    board.lay("U", 4, 1, 1, "road", by=2)
    assert board.at_the_end == [3, 0, 1, 0]
    assert board.draw("U").play(**move((1, 1), 3, 1, 1)).at_the_end == [1, 0, 3, 0]


def test_a_tile_in_hand_that_no_longer_fits_after_a_move_is_discarded_and_replaced():
    board = shop().lay("E", 0, 1, 2).draw("C").play(**move((0, 1), 0, -1, 2))
    assert board.discard().draw("U").refuses(no.SECOND_PURCHASE, action="swap-tile").scores[0] == 6


def test_a_discarded_last_tile_leaves_unchecked_even_what_a_move_finished():
    board = shop(hands=[["city-8"], []], deck=["G", "G", "E", "C-water-tower"])
    board.lay("G", 0, -1, 1, "city").lay("G", 0, -2, 1).lay("E", 0, 1, 2).draw("C").play(**move((0, 1), 0, -3, 2))
    assert (board.discard().game.over, board.scores[0], board.done[0]) == (True, 10 - 4 + 8, [])


def test_a_lying_beekeeper_needs_only_his_ring_and_refilling_his_block_pays_nothing():
    def opened():
        board = shop(MILLERS).fill([(0, 1), (0, 2)], "U", 1).lay("meadow-U", 0, 3, 1, "beekeeper")
        board.fill(block(0, 3), "U", 1).play(stay=True).lay("meadow-U", -2, 3, 1)
        return board.draw("U").play(**move((1, 4), 2, 2, 1))

    board = opened().put(1, 4, 1)
    assert (board.scores[0], board.standing) == (10 + 2 - 4, [(0, "beekeeper")])
    board = opened().put(2, 3, 1).fill(block_but(0, 3, (1, 4), reach=2), "U", 1)
    assert (board.scores[0], board.standing) == (10 + 2 - 4 + 2, [])
