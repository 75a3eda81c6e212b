"""Millers and Beekeepers: the author's 13 examples first, and then the rulings."""

import pytest
from boards import MILLERS, Board, block, block_but

from sim.core import refusals

FLOWERS = {".": "U", "m": "meadow-U", "g": "U-garden"}
HIVE = (0, 3)


def plant(board, picture, by=0):
    """Straight roads on the 5×5 cells around HIVE: plain, with a meadow or with a garden. A dash stays empty."""
    waiting = dict(zip(block(*HIVE, reach=2), picture.replace(" ", ""), strict=True))
    waiting = {cell: FLOWERS[sign] for cell, sign in waiting.items() if sign != "-"}
    while waiting:
        cell = next(cell for cell in waiting if board.position.slot_at(*cell) is not None)
        board.lay(waiting.pop(cell), *cell, 1, by=by)
    return board


def beekeeper(rules=None):
    """A beekeeper at HIVE on a meadow, with two plain tiles between him and the start tile."""
    board = Board(MILLERS, rules=rules).lay("U", 0, 1, 1).lay("U", 0, 2, 1)
    return board.lay("meadow-U", *HIVE, 1, "beekeeper")


BLOCK = "-----  -m-g-  -.-.-  -g.m-  -----"  # with the hive: 3 meadows, 2 gardens
RING = "mg-..  .---m  g---.  m---.  ..g.m"  # 4 meadows, 3 gardens


def test_example_the_beekeepers_block_fills():
    board = plant(beekeeper(), BLOCK)
    assert board.scores == [10, 0]
    assert board.play(stay=False).standing == []


def test_example_the_ring_of_a_lying_beekeeper_fills():
    board = plant(plant(beekeeper(), BLOCK).play(stay=True), RING)
    assert (board.scores, board.standing) == ([10 + 14, 0], [])


def test_example_the_beekeepers_block_fills_last():
    board = plant(beekeeper(), "mg-..  .---.  g---.  m---.  ....m")
    assert board.scores == [0, 0]
    plant(board, "-----  -m-g-  -.-.-  -...-  -----")
    assert (board.scores, board.standing, board.game.view().decision) == ([16, 0], [], "draw")


def test_example_an_upright_beekeeper_at_the_end():
    assert plant(beekeeper(), "-g-m-  -m-g-  g.---  -----  -----").at_the_end == [12, 0]


def lying_beekeeper(rules=None):
    """2 meadows and a garden in his block, and a meadow and 2 gardens in the ring."""
    board = plant(beekeeper(rules), "-----  -m-g-  -.-.-  -...-  -----").play(stay=True)
    return plant(board, "-g-m-  -----  g----  -----  -----")


def test_example_a_lying_beekeeper_at_the_end():
    assert lying_beekeeper().at_the_end == [12, 0]


def miller(cities):
    """A miller at 0,2 whose field borders unfinished cities to the west and east, and a finished one."""
    board = Board(MILLERS).lay("B", 0, 1).lay("windmill-field", 0, 2, 0, "miller")
    for x, y in [(-1, 1), (-1, 2), (-1, 3), (1, 1), (1, 2)][:cities]:
        board.lay("E", x, y, 2 - x)
    return board.lay("E", 0, 3, 2).lay("E", 0, 4)


def test_example_the_millers_block_fills():
    board = miller(5).lay("B", 1, 3)
    assert (board.scores, board.standing) == ([15, 0], [])


def test_example_a_miller_at_the_end():
    assert miller(4).at_the_end == [4, 0]


def local(building, role, first, second):
    """One road from the building to a monastery, past two tiles, a cowshed and a donkey stable."""
    board = Board(MILLERS).lay(building, 0, 1, 0, role).lay(first, 0, 2).lay(second, 0, 3)
    return board.lay("J-cowshed", 0, 4, 3).lay("K-donkey-stable", 1, 4).lay("A", 1, 5, 2)


def test_example_a_local_dairymans_roads_finish():
    assert local("dairy-1", "local-dairyman", "U-farmhouse", "U-farmhouse").scores == [8, 0]


def test_example_a_local_butchers_roads_finish():
    assert local("slaughterhouse-1", "local-butcher", "U-farmhouse", "U-pigsty").scores == [6, 0]


def regional(building, role):
    return Board(MILLERS).lay("B-farmhouse", 0, 1).lay(building, 0, 2, 0, role)


def test_example_a_regional_dairymans_block_fills():
    board = regional("dairy-1", "regional-dairyman").lay("J-cowshed", 0, 3, 3).lay("J-cowshed", 1, 3, 1)
    board.lay("E", -1, 3, 1).fill([(-1, 1), (1, 1), (-1, 2)], "B-farmhouse")
    assert board.lay("B", 1, 2).scores == [6, 0]


def pig_road():
    board = regional("slaughterhouse-1", "regional-butcher").fill([(0, 3), (0, 4), (0, 5)], "U-pigsty")
    return board.lay("J-cowshed", 0, 6, 3)


def test_example_a_regional_butchers_block_fills():
    board = pig_road().fill(block_but(0, 2, (1, 3)), "B-farmhouse")
    assert board.lay("B-donkey-stable", 1, 3).scores == [10, 0]


def test_example_a_local_dairyman_at_the_end():
    board = Board(MILLERS).lay("dairy-2", 0, 1, 0, "local-dairyman").lay("U-farmhouse", 1, 1, 1)
    board.lay("J-cowshed", 2, 1, 1).lay("K-donkey-stable", 2, 2, 2).lay("A", 3, 2, 1).lay("J-cowshed", 0, 2, 3)
    assert (board.scores, board.at_the_end) == ([0, 0], [7, 0])


def test_example_a_regional_butcher_at_the_end():
    assert pig_road().lay("J-cowshed", 1, 6, 1).fill([(-1, 1), (1, 1)], "B-farmhouse").at_the_end == [8, 0]


def test_with_inner_pays_once_a_lying_beekeeper_scores_only_his_ring_at_the_end():
    rules = {"role.beekeeper.inner_pays_once": True}
    assert lying_beekeeper(rules).at_the_end == [6, 0]
    assert plant(beekeeper(rules), "-g-m-  -m-g-  g.---  -----  -----").at_the_end == [12, 0]


def test_the_beekeepers_owner_decides_whether_he_stays_even_in_anothers_turn():
    board = plant(beekeeper(), BLOCK, by=1)
    assert (board.game.seat, board.game.view().decision) == (0, "stay")
    board.refuses(refusals.WRONG_STEP, x=3, y=3)
    assert board.play(stay=True).standing == [(0, "beekeeper")]


def test_a_beekeeper_put_in_a_full_block_scores_at_once_and_may_stay():
    board = plant(Board(MILLERS), "--.--  -m.g-  -.-.-  -...-  -----").lay("U", *HIVE, 1, "beekeeper")
    assert (board.scores, board.game.view().decision) == ([4, 0], "stay")


def test_a_beekeeper_put_among_24_tiles_scores_them_all_and_goes_home():
    board = plant(Board(MILLERS), "m....  .m.g.  ..-..  .....  ....g").lay("U", *HIVE, 1, "beekeeper")
    assert (board.scores, board.standing) == ([8, 0], [])


def test_a_beekeeper_needs_no_meeple_and_no_free_field_but_there_is_only_one():
    board = Board(MILLERS, rules={"figure.meeple.count": 1}).lay("B", 0, 1, 0, "field").lay("B", 1, 1, 0, "beekeeper")
    board.draw("B").refuses(refusals.NO_FIGURE, x=2, y=1, spot="beekeeper")


def test_a_beekeeper_needs_a_field():
    Board(MILLERS).draw("C-water-tower").refuses("no such spot", x=0, y=-1, spot="beekeeper")


@pytest.mark.parametrize(
    ("tile", "role"), [("B", "beekeeper"), ("windmill-field", "miller"), ("dairy-1", "regional-dairyman")]
)
def test_a_role_occupies_no_field(tile, role):
    assert Board(MILLERS).lay(tile, 0, 1, 0, role).lay("B", 1, 1, 0, "field", by=1).standing == [
        (0, role),
        (1, "farmer"),
    ]


def test_a_local_role_occupies_no_road_and_scores_beside_the_robber():
    board = Board(MILLERS).lay("dairy-1", 0, 1, 0, "local-dairyman").lay("U-farmhouse", 0, 2, 0, "road", by=1)
    assert board.lay("dairy-1", 0, 3, 2, "local-dairyman", by=1).scores == [2, 3 + 2]


def test_a_meeple_that_scores_nothing_goes_home_too():
    board = Board(MILLERS).fill(block_but(0, 2, (0, 2))).lay("windmill-field", 0, 2, 0, "miller")
    assert (board.scores, board.standing) == ([0, 0], [])


def test_a_miller_counts_after_the_tile_is_laid():
    board = miller(4).lay("B", 1, 2).lay("B", 2, 2).lay("E", 2, 3, 3)
    assert board.at_the_end == [5, 0]
    assert board.lay("E", 1, 3, 1).scores == [3 * 4, 0]


def test_a_miller_counts_only_the_field_that_his_mill_stands_in():
    board = Board(MILLERS).lay("windmill-D", 1, 0, 0, "miller").lay("E", 0, 1, 2)
    assert board.at_the_end == [2, 0]


def test_an_item_is_along_a_road_only_if_its_field_touches_it():
    """The pigsty lies in the south-west field, which the east road does not touch."""
    sets = (*MILLERS, "inns-and-cathedrals")
    for rot, points in ((3, 0), (1, 2)):
        board = Board(sets).lay("slaughterhouse-1", 0, 1, 0, "local-butcher").lay("IC", 0, 2, rot)
        assert (board.scores, board.standing) == ([points, 0], [])


def test_an_item_along_two_of_the_buildings_roads_counts_once_at_the_better_rate():
    """The farmhouse lies between both roads of IE. One leads from the dairy to a monastery, the other stays open."""
    board = Board((*MILLERS, "inns-and-cathedrals")).lay("dairy-2", 0, 1, 0, "local-dairyman")
    board.lay("V", 1, 1).lay("V", 0, 2, 2).lay("IE", 1, 2, 1)
    assert board.at_the_end == [1, 0]
    assert board.lay("A", 2, 2, 1).at_the_end == [2, 0]


def test_the_watermill_is_in_the_deck_only_with_the_river():
    assert "watermill" not in Board(MILLERS).game.view().tiles_left
    assert Board((*MILLERS, "river")).lay("watermill", 1, 0, 0, "miller").standing == [(0, "miller")]


def test_every_number_is_a_setting():
    board = Board(MILLERS, rules={"role.miller.points": 5, "role.miller.end_points": 2})
    board.lay("E", 0, 1, 3).lay("windmill-field", 0, 2, 0, "miller")
    assert board.at_the_end == [2, 0]
    assert board.lay("E", -1, 1, 1).lay("E", 1, 1, 1).fill(block(0, 2)).scores == [5, 0]
