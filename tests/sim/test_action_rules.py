"""The actions that move no tile, and all purchases: what each does, and every reason to refuse it."""

from collections import Counter

import pytest
from boards import ABBOT, INNS, MILLERS, RIVER, Board, block, shop

from sim.core import refusals as no
from sim.core.state import Limits
from sim.game import Game, Move

PURCHASES = {
    "draw-three": {},
    "swap-tile": {},
    "rotate-tile": {"x": 0, "y": 1, "rot": 1},
    "move-tile": {"origin": (0, 1), "x": 1, "y": 1, "rot": 2},
    "recall-meeple": {"x": 1, "y": 0, "spot": "road:E"},
    "claim-free": {"x": 0, "y": 0, "spot": "city:N"},
    "join-occupied": {},
    "change-task": {"old": "heart"},
}
every_action = pytest.mark.parametrize("action", PURCHASES)


def ready_for(action, **options):
    """A board on which seat 0 could make any of PURCHASES."""
    board = shop(**options).lay("U", 1, 0, 1, "road").lay("E", 0, 1, 2)
    return board.turn_of(0) if action == "draw-three" else board.draw("V")


@every_action
def test_the_buyer_pays_the_price_from_his_own_score(action):
    board = ready_for(action, points=5, rules={f"action.{action}.price": 5})
    assert Move(action=action, **PURCHASES[action]) in board.game.legal_moves()
    assert board.play(action=action, **PURCHASES[action]).scores == [0, 5, 5, 5]


@every_action
def test_ruling_a_buyer_may_go_below_zero_only_with_debt_allowed(action):
    ready_for(action, points=3).refuses(no.TOO_DEAR, action=action, **PURCHASES[action])
    board = ready_for(action, points=3, rules={"team.allow_debt": True})
    assert board.play(action=action, **PURCHASES[action]).scores[0] == -1


@every_action
def test_an_action_that_is_not_on_sale_or_barred_is_refused(action):
    board = ready_for(action, rules={f"action.{action}.enabled": False})
    board.refuses(no.NOT_ON_SALE, action=action, **PURCHASES[action])
    board = ready_for(action, limits=Limits(start_points=10, barred_actions=1 << list(PURCHASES).index(action)))
    board.refuses(no.BARRED, action=action, **PURCHASES[action])


@every_action
def test_only_one_action_is_bought_in_a_turn(action):
    board = ready_for("change-task").play(action="change-task", old="drops")
    board.refuses(no.SECOND_PURCHASE, action=action, **PURCHASES[action])


@pytest.mark.parametrize("action", list(PURCHASES)[1:])
def test_all_but_draw_three_need_a_tile_in_hand_that_fits(action):
    ready_for("draw-three").refuses(no.NO_TILE_IN_HAND, action=action, **PURCHASES[action])
    shop().lay("E", 0, -1, 2).draw("C").refuses(no.NO_TILE_IN_HAND, action=action, **PURCHASES[action])


def test_a_limit_binds_the_team():
    board = shop(rules={"action.swap-tile.limit": 1}).draw("U").next_tiles("B").play(action="swap-tile").put(0, 1)
    board.draw("B", by=2).refuses(no.LIMIT_REACHED, action="swap-tile").put(1, 1)
    assert board.draw("U", by=1).play(action="swap-tile").scores == [6, 6, 10, 10]


def test_a_rising_price_binds_the_team():
    board = shop(rules={"action.swap-tile.price_rise": 5}).draw("U").next_tiles("B").play(action="swap-tile").put(0, 1)
    board.draw("U", by=2).next_tiles("B").play(action="swap-tile").put(1, 1)
    board.draw("B", by=0).refuses(no.TOO_DEAR, action="swap-tile").put(2, 1)
    assert board.draw("U", by=1).play(action="swap-tile").scores == [6, 6, 1, 10]


def test_nothing_is_on_sale_without_teams_or_after_the_end():
    Board(points=10).draw("U").refuses("no actions on sale", action="swap-tile")
    shop(deck=["U"]).lay("U", 1, 0, 1).refuses(no.GAME_OVER, action="swap-tile")


def test_draw_three_keeps_one_and_shuffles_the_others_back():
    board = shop(deck=["U", "V", "E", "B"]).next_tiles("U", "V", "E").play(action="draw-three")
    assert board.game.legal_moves() == [Move(keep="U"), Move(keep="V"), Move(keep="E")]
    board.refuses("not among the tiles drawn", keep="B").refuses(no.WRONG_STEP, x=0, y=1).play(keep="V")
    assert (board.game.tile, board.game.view().tiles_left) == ("V", Counter("UEB"))


def test_draw_three_draws_two_of_two_and_cannot_be_bought_with_one():
    assert len(shop(deck=["U", "V"]).play(action="draw-three").game.legal_moves()) == 2
    shop(deck=["U"]).refuses(no.TOO_FEW_TILES, action="draw-three")


def test_draw_three_comes_only_before_the_turns_first_draw():
    shop().draw("U").refuses(no.ALREADY_DRAWN, action="draw-three")
    shop().lay("E", 0, -1, 2).draw("C").discard().refuses(no.ALREADY_DRAWN, action="draw-three")


def test_a_kept_tile_that_fits_nowhere_is_replaced_at_no_cost():
    board = shop().lay("E", 0, -1, 2).turn_of(0).next_tiles("U", "C", "V").play(action="draw-three").play(keep="C")
    assert board.discard().lay("B", 0, 1).scores == [6, 10, 10, 10]


def test_no_tile_is_chosen_or_swapped_in_a_turn_that_draws_a_river_tile():
    shop(RIVER).refuses(no.RIVER_TURN, action="draw-three").draw("RD").refuses(no.RIVER_TURN, action="swap-tile")


def test_a_swap_draws_first_and_then_shuffles_the_old_tile_back():
    board = shop(deck=["U", "V"]).draw("U").play(action="swap-tile")
    assert (board.game.tile, board.game.view().tiles_left) == ("V", Counter("U"))
    shop(deck=["U"]).draw("U").refuses(no.TOO_FEW_TILES, action="swap-tile")


def test_a_swapped_tile_goes_anywhere_in_the_deck_and_leaves_the_rest_in_order():
    places, rules = set(), {"action.swap-tile.price": 0, "action.draw-three.enabled": False}
    for seed in range(400):
        game = Game(team=True, seed=seed, deck=["X"], rules=rules)
        secrets = game._table.secrets
        before = list(secrets.deck[:69])
        game.play(Move(action="swap-tile"))
        if game.view().tiles_left.total() == 70:
            after, crossing = list(secrets.deck[:70]), game._table.book.tiles.index("X")
            places.add(after.index(crossing))
            assert [kind for kind in after if kind != crossing] == before
    assert {0, 69} <= places
    assert len(places) > 65


def test_a_recalled_meeple_scores_nothing_and_can_be_used_at_once():
    board = shop(rules={"figure.meeple.count": 1}).lay("U", 1, 0, 1, "road").draw("B")
    board.play(action="recall-meeple", x=1, y=0, spot="road:W").put(0, 1, 0, "monastery")
    assert (board.scores[0], board.standing) == (6, [(0, "monk")])


@pytest.mark.parametrize(
    ("sets", "tile", "spot", "figure"),
    [
        (MILLERS, "B", "monastery", None),
        (MILLERS, "B", "field:NNW", None),
        (MILLERS, "windmill-field", "miller", None),
        (MILLERS, "dairy-1", "local-dairyman", None),
        (INNS, "B", "monastery", "big"),
    ],
)
def test_any_meeple_can_be_recalled(sets, tile, spot, figure):
    board = shop(sets).lay(tile, 0, 1, 0, spot, figure=figure).draw("U")
    assert board.play(action="recall-meeple", x=0, y=1, spot=spot).standing == []


def test_reasons_to_refuse_a_recall():
    recall = {"action": "recall-meeple", "x": 0, "y": 1}
    for owner in (1, 2):
        board = shop().lay("B", 0, 1, 0, "monastery", by=owner).draw("U")
        board.refuses(no.NOT_RECALLABLE, **recall, spot="monastery").refuses("no figure", **recall, spot="field:NNW")
    board.refuses("no tile lies at 5,5", action="recall-meeple", x=5, y=5, spot="monastery")
    shop(MILLERS).lay("B", 0, 1, 0, "beekeeper").draw("U").refuses(no.NOT_RECALLABLE, **recall, spot="beekeeper")
    board = shop(ABBOT).lay("B", 0, 1, 0, "monastery", figure="abbot").draw("U")
    board.refuses(no.NOT_RECALLABLE, **recall, spot="monastery", figure="abbot")
    board.refuses(no.NOT_RECALLABLE, **recall, spot="monastery")
    board = shop(rules={"action.recall-meeple.terrains": ["road"]}).lay("B", 0, 1, 0, "field").draw("U")
    board.refuses(no.NOT_FOR_THAT, **recall, spot="field:NNW")


def test_ruling_a_claim_comes_on_top_of_the_turns_meeple_or_replaces_it():
    claim = {"action": "claim-free", "x": 0, "y": 0, "spot": "city:N"}
    assert shop().draw("B").play(**claim).put(0, 1, 0, "monastery").standing == [(0, "knight"), (0, "monk")]
    board = shop(rules={"team.claim_replaces_meeple": True}).draw("B").play(**claim)
    board.refuses(no.FIGURE_USED, x=0, y=1, spot="monastery").put(0, 1)
    assert board.lay("B", 1, 1, 0, "monastery").standing == [(0, "knight"), (0, "monk")]


def test_a_monastery_can_be_claimed_on_a_tile_that_carries_other_figures():
    board = shop(MILLERS).lay("B", 0, 1, 0, "beekeeper", by=1).lay("B", 1, 1).draw("U")
    assert board.play(action="claim-free", x=0, y=1, spot="monastery").at_the_end[0] == 3


def test_reasons_to_refuse_a_claim():
    def claim(board, reason, x, y, spot, **more):
        board.refuses(reason, action="claim-free", x=x, y=y, spot=spot, **more)

    board = shop((*MILLERS, "abbot")).lay("E", 0, -1, 2).lay("U", 1, 0, 1, "road", by=1).fill(block(0, 2))
    board.lay("windmill-field", 2, 2).lay("B", 2, 3, 0, "monastery", by=1).lay("U-garden", 0, 4, 1)
    board.lay("B", 2, 4, 0, "monastery", figure="abbot", by=1).lay("dairy-1", -2, 3).draw("U")
    claim(board, no.ALREADY_FINISHED, 0, 0, "city:N")
    claim(board, no.ALREADY_FINISHED, 0, 2, "monastery")
    claim(board, no.OCCUPIED_SPOT, 0, 0, "road:W")
    claim(board, no.OCCUPIED_SPOT, 2, 3, "monastery")
    claim(board, no.OCCUPIED_SPOT, 2, 4, "monastery")
    claim(board, no.NOT_FOR_THAT, 0, 1, "field:NNW")
    claim(board, no.NOT_FOR_THAT, 2, 2, "miller")
    claim(board, no.NOT_FOR_THAT, -2, 3, "local-dairyman")
    claim(board, no.NOT_FOR_THAT, 2, 2, "beekeeper")
    claim(board, no.NOT_FOR_THAT, 0, 1, "monastery", figure="abbot")
    claim(board, no.WRONG_FIGURE, 0, 4, "garden")
    claim(board, "no such spot", 0, 1, "city:N")
    claim(shop(rules={"figure.meeple.count": 1}).lay("B", 0, 1, 0, "field").draw("U"), no.NO_FIGURE, 0, 0, "city:N")


@pytest.mark.parametrize("owner", [0, 1, 2])
def test_after_joining_the_meeple_must_go_on_an_occupied_road_or_city(owner):
    board = shop().lay("U", 1, 0, 1, "road", by=owner).lay("B", 0, 1, 0, "field", by=1).draw("D")
    board.play(action="join-occupied")
    for spot in (None, "city:N", "field:SSW"):
        board.refuses(no.MUST_JOIN, x=2, y=0, spot=spot)
    assert {move.spot[:4] for move in board.game.legal_moves()} == {"road"}
    assert board.put(2, 0, 0, "road").standing.count((0, "robber")) == 1 + (owner == 0)
    board.draw("U").refuses(no.OCCUPIED_SPOT, x=3, y=0, rot=1, spot="road:W")


def test_a_joining_meeple_shares_in_what_the_tile_finishes():
    board = shop().lay("E", 0, 1, 1, "city", by=1).draw("E").play(action="join-occupied")
    assert board.put(1, 1, 3, "city").scores == [6 + 4, 10 + 4, 10, 10]


def test_reasons_to_refuse_a_join():
    shop().lay("B", 0, 1, 0, "field", by=1).draw("U").refuses(no.NOTHING_TO_JOIN, action="join-occupied")
    shop().lay("U", 1, 0, 1, "road", by=1).draw("E").refuses(no.NOTHING_TO_JOIN, action="join-occupied")
    board = shop(rules={"figure.meeple.count": 1}).lay("U", 1, 0, 1, "road").draw("U")
    board.refuses(no.NO_FIGURE, action="join-occupied")


def test_a_changed_task_is_one_of_the_same_points_that_the_team_has_never_held():
    board, held = shop(points=20), ["road-10"]
    for x in range(2):
        board.draw("B").play(action="change-task", old=held[-1])
        held.append(board.game.view().tasks[0])
        board.put(x, 1)
    assert sorted(held) == ["city-18", "city-lead", "road-10"]
    board.draw("B").refuses(no.NO_TASK_LEFT, action="change-task", old=held[-1])


def test_only_an_unfulfilled_task_of_the_team_can_be_changed():
    board = shop().road(5).draw("B")
    board.refuses(no.NOT_AN_OPEN_TASK, action="change-task", old="road-5")
    board.refuses(no.NOT_AN_OPEN_TASK, action="change-task", old="city-18")


def test_ruling_the_new_task_is_drawn_or_chosen():
    shop().draw("B").refuses("takes no new", action="change-task", old="drops", new="two-monks")
    board = shop(rules={"team.change_is_chosen": True}).lay("B", 0, 1, 0, "monastery").draw("B")
    assert {move.new for move in board.game.legal_moves() if move.old == "drops"} == {"city-8", "farm-3", "two-monks"}
    for wrong in ("road-5", "monastery"):
        board.refuses(no.WRONG_NEW_TASK, action="change-task", old="drops", new=wrong)
    board.play(action="change-task", old="drops", new="two-monks").put(1, 1, 0, "monastery")
    assert board.done[0] == ["two-monks"]
