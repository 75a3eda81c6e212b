"""The 13 tasks, each just met and just missed, and the rulings on tasks and on how a team game ends."""

import pytest
from boards import INNS, MILLERS, Board, block, block_but

from sim.core.state import DRAWN_GAME, ON_GAME_POINTS, ON_TASK_POINTS, ON_TASKS, Limits
from sim.errors import InputError
from sim.game import Game, sights
from sim.game.table import Seating, Table


def holding(*tasks, theirs=(), sets=("base",), **options):
    return Board(sets, hands=[tasks, theirs], **options)


def knights(board, own, theirs, tiles):
    """Cities that open to the south, and then monasteries up to a number of tiles on the table."""
    for x, seat in enumerate([1] * theirs + [0, 2, 0][:own]):
        board.lay("E", x, 1, 2, "city", by=seat)
    return board.fill([(-x, 1) for x in range(1, tiles - own - theirs)])


def drops(board, count, farmer=None, unfinished=0):
    """Cities of two tiles in a row, all on the field to their north."""
    for x in range(count + unfinished):
        board.lay("E", x, 1, 2, "field" if x == 0 and farmer is not None else None, by=farmer or 0)
    return board.fill([(x, 2) for x in range(count)], "E")


def monastery(board, cells, monk=0):
    return board.lay("B", 0, 1).lay("B", 0, 2, 0, "monastery", by=monk).fill(block(0, 2)[:cells])


def heart(board, turns=0):
    pieces = [("E", 0, 0, 2), ("E", 1, 0, 2), ("N", 0, 1, 1), ("M", 1, 1, 0)]
    for _ in range(turns):
        pieces = [(tile, 1 - y, x, (rot + 1) % 4) for tile, x, y, rot in pieces]
    for tile, x, y, rot in sorted(pieces, key=lambda piece: piece[1:3]):
        board.lay(tile, x, y + 1, rot, "city" if x == y == 0 else None)
    return board


def ring(board, length=4, robber=None, *, by=0, last=True):
    """A road with no ends, on rows 1 and 2."""
    east = length // 2 - 1
    board.lay("V", 0, 1, 3, None if robber is None else "road", by=robber or 0)
    board.fill([(x, y) for y in (1, 2) for x in range(1, east)], "U", 1, by=by).lay("V", east, 1, by=by)
    board.lay("V", east, 2, 1, by=by)
    return board.lay("V", 0, 2, 2, by=by) if last else board


def monks(board, *seats):
    for x, seat in enumerate(seats):
        board.lay("B", x, 1, 0, "monastery", by=seat)
    return board


def zigzag(board):
    return board.lay("E", 0, 1, 2, "city").lay("N", 0, 2, 1).lay("N", 1, 2, 3).lay("E", 1, 3)


def four_corners(board):
    return board.lay("N", 0, 1, 2, "city").lay("N", 1, 1, 3).lay("N", 0, 2, 1).lay("N", 1, 2)


CASES = {  # just met, and then ways to miss it
    "road-10": (lambda b: b.road(10), lambda b: b.road(9), lambda b: b.road(10, by=1), lambda b: b.road(10, by=None)),
    "city-lead": (
        lambda b: knights(b, 3, 1, 13),
        lambda b: knights(b, 2, 1, 13),
        lambda b: knights(b, 3, 1, 12),
    ),
    "city-18": (lambda b: b.city(7, 2), lambda b: b.city(7, 1), lambda b: b.city(9, by=3)),
    "monastery": (lambda b: monastery(b, 9), lambda b: monastery(b, 8), lambda b: monastery(b, 9, monk=1)),
    "two-shields": (lambda b: b.city(4, 2), lambda b: b.city(8, 1)),
    "heart": (heart, zigzag, four_corners, lambda b: b.city(4)),
    "farm-5": (lambda b: drops(b, 5, 0), lambda b: drops(b, 4, 0, unfinished=1), lambda b: drops(b, 5, 1)),
    "ring-road": (ring, lambda b: ring(b, last=False), lambda b: b.road(4)),
    "road-5": (lambda b: b.road(5), lambda b: b.road(4), lambda b: b.city(3)),
    "city-8": (lambda b: b.city(4), lambda b: b.city(3), lambda b: b.road(8)),
    "farm-3": (lambda b: drops(b, 3, 2), lambda b: drops(b, 2, 2, unfinished=1), lambda b: drops(b, 3)),
    "drops": (lambda b: drops(b, 3), lambda b: drops(b, 2), lambda b: drops(b, 2).city(3, y=3)),
    "two-monks": (lambda b: monks(b, 0, 2), lambda b: monks(b, 1, 0)),
}


def test_every_task_has_its_cases():
    assert list(CASES) == [task.id for task in holding().table.book.rules.tasks]


@pytest.mark.parametrize("task", CASES)
def test_a_task_is_just_met(task):
    assert CASES[task][0](holding(task)).done == [[task], []]


@pytest.mark.parametrize(("task", "way"), [(task, way) for task in CASES for way in range(1, len(CASES[task]))])
def test_a_task_is_just_missed(task, way):
    assert CASES[task][way](holding(task)).done == [[], []]


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_heart_may_point_in_any_direction(turns):
    assert heart(holding("heart"), turns).done[0] == ["heart"]


@pytest.mark.parametrize(("task", "cities", "bonus"), [("farm-3", 3, 3), ("farm-5", 5, 6)])
def test_each_member_gains_a_farm_tasks_bonus(task, cities, bonus):
    assert drops(holding(task, players=6), cities, 0).scores == [bonus, 0] * 3


def test_a_city_on_two_of_the_teams_fields_counts_once():
    board = drops(holding("farm-3"), 2, 0).lay("B", 0, 3, 0, "field", by=2)
    assert (board.at_the_end, board.done[0]) == ([6, 0, 6, 0], [])


def test_worth_includes_inns():
    board = holding("road-10", sets=INNS).lay("A", 0, 1, 3, "road").lay("IB", 1, 1).fill([(2, 1), (3, 1)], "U", 1)
    assert board.lay("A", 4, 1, 1).done[0] == ["road-10"]


def test_a_dairymans_points_fulfil_nothing():
    board = holding("road-5", sets=MILLERS).lay("dairy-1", 0, 1, 0, "local-dairyman")
    board.fill([(0, 2), (0, 3), (0, 4)], "U-farmhouse").lay("A", 0, 5, 2)
    assert (board.scores[0], board.done[0]) == (6, [])


def test_a_scored_task_is_met_in_anyones_turn_and_a_standing_one_only_in_a_members():
    assert holding("road-5").road(5, closer=1).done[0] == ["road-5"]
    board = ring(holding("ring-road"), by=1)
    assert board.done[0] == []
    assert board.lay("B", -1, 1, by=2).done[0] == ["ring-road"]


def test_a_scored_meeple_is_gone_before_standing_tasks_are_checked():
    board = holding("two-monks").lay("B", 0, 1).lay("B", 0, 2, 0, "monastery").fill(block_but(0, 2, (1, 3)))
    assert board.lay("B", 1, 3, 0, "monastery").done[0] == []


def test_a_shared_city_is_occupied_by_both_teams():
    board = holding("city-lead").lay("E", 0, 1, 1, "city").lay("B", 0, 2).lay("B", 1, 2).lay("B", 2, 2)
    board.lay("G", 2, 1, 0, "city", by=1).lay("G", 1, 1).lay("E", -1, 1, 3, "city").fill([(0, y) for y in range(9)])
    assert board.done[0] == []
    assert board.lay("E", -1, 2, 3, "city").done[0] == ["city-lead"]


def test_one_city_serves_the_task_with_the_most_points_and_then_the_earlier_row():
    assert holding("city-8", "city-18").city(9).done[0] == ["city-18"]
    board = holding("heart", "two-shields").lay("E", 0, 1, 2, "city").lay("E", 1, 1, 2).lay("M", 0, 2, 1)
    assert board.lay("M", 1, 2).done[0] == ["two-shields"]


def test_one_feature_serves_both_teams_when_they_tie():
    board = holding("road-5", theirs=["road-5"]).lay("A", 0, 1, 3, "road").lay("U", 1, 1, 1)
    board.fill([(x, 2) for x in range(1, 5)]).lay("A", 4, 1, 1, "road", by=1).lay("U", 3, 1, 1)
    assert board.lay("U", 2, 1, 1).done == [["road-5"], ["road-5"]]


def two_cities(board, west, east, east_knight=0):
    """Two cities of (tiles, shields) that the H at 0,1 finishes together."""
    board.lay("U", 1, 0, 1).lay("U", -1, 0, 1)
    for way, (tiles, shields), seat in ((-1, west, 0), (1, east, east_knight)):
        for step in range(1, tiles - 1):
            board.lay("F" if step <= shields else "G", way * step, 1)
        board.lay("E", way * (tiles - 1), 1, 2 + way, "city", by=seat)
    return board


@pytest.mark.parametrize("order", [1, -1], ids=["west", "east"])
def test_features_that_finish_together_are_matched_for_the_most_task_points(order):
    """The city with the shields could serve either task, and the other only city-18."""
    board = two_cities(holding("city-18", "two-shields", rules={"team.points_to_win": 9}), *[(7, 2), (9, 0)][::order])
    assert board.lay("H", 0, 1).done[0] == ["city-18", "two-shields"]


def test_two_cities_fulfil_no_more_than_two_tasks():
    board = two_cities(holding("city-18", "two-shields", "city-8"), (7, 2), (7, 2))
    assert board.lay("H", 0, 1).done[0] == ["city-18", "two-shields"]


@pytest.mark.parametrize("mover", [0, 1])
def test_the_movers_scored_tasks_come_first_and_end_the_game(mover):
    board = holding("city-18", theirs=["city-18"], rules={"team.points_to_win": 3})
    two_cities(board, (9, 0), (9, 0), east_knight=1).lay("H", 0, 1, by=mover)
    assert (board.now.winner, board.done[1 - mover]) == (mover, [])


def test_the_other_teams_scored_task_comes_before_the_movers_standing_one():
    board = drops(holding("drops", theirs=["city-8"], rules={"team.points_to_win": 1}), 2)
    board.lay("E", 0, 3, 1, "city", by=1).lay("G", 1, 3).lay("G", 2, 3).lay("B", 2, 4).lay("B", 3, 4).lay("B", 4, 4)
    board.lay("E", 4, 3, 3).lay("H", 3, 3)
    assert (board.now.winner, board.done) == (1, [[], ["city-8"]])


def test_a_ring_is_kept_for_ring_road_from_road_5_but_not_from_road_10():
    assert ring(holding("ring-road", "road-5"), 6, robber=0, by=1).done[0] == []
    assert ring(holding("ring-road", "road-5"), 6, robber=0).done[0] == ["ring-road"]
    assert ring(holding("road-5"), 6, robber=0).done[0] == ["road-5"]
    assert ring(holding("ring-road", "road-10"), 10, robber=0).lay("B", -1, 1).done[0] == ["road-10"]


def test_a_ring_stays_used_up_for_a_task_that_the_team_gets_later_but_not_for_the_other_team():
    board = holding("road-5", "heart", theirs=["ring-road"], points=9, rules={"team.change_is_chosen": True})
    ring(board, 6, robber=0).draw("B").play(action="change-task", old="heart", new="ring-road").put(-1, 1)
    assert board.lay("B", -2, 1, by=1).done == [["road-5"], ["ring-road"]]


def test_a_used_ring_stays_used_when_a_moved_tile_rebuilds_the_map():
    board = ring(holding("road-10", "ring-road", points=9), 10, robber=0).lay("B", -1, 1)
    board.draw("B").play(action="move-tile", origin=(-1, 1), x=-1, y=2).put(-1, 1)
    assert board.done[0] == ["road-10"]


@pytest.mark.parametrize("rot", range(4))
def test_where_the_choice_is_free_a_road_that_is_no_ring_goes_first(rot):
    """The crossing at 0,2 closes a ring to its south-east and a plain road to its west, and both serve road-10."""
    board = holding("road-10", "ring-road", rules={"task.road-10.threshold": 2}).lay("A", 0, 1).lay("B", -1, 1)
    board.lay("A", -1, 2, 3, "road").lay("B", 1, 1).lay("V", 1, 2, 0, "road").lay("V", 1, 3, 1).lay("V", 0, 3, 2)
    assert board.lay("X", 0, 2, rot).done[0] == ["road-10", "ring-road"]


@pytest.mark.parametrize(("strict", "done"), [(False, ["ring-road"]), (True, [])])
def test_ruling_a_road_with_both_ends_on_one_tile(strict, done):
    rules = {"team.ring_needs_no_ends": strict}
    board = holding("ring-road", rules=rules).lay("W", 0, 1).lay("V", 1, 1).lay("V", 1, 2, 1).lay("V", 0, 2, 2)
    assert board.done[0] == done
    assert ring(holding("ring-road", rules=rules)).done[0] == ["ring-road"]


@pytest.mark.parametrize(("counted", "done"), [(False, []), (True, ["farm-3"])])
def test_ruling_unfinished_cities_on_a_farm(counted, done):
    rules = {"team.farm_counts_unfinished": counted}
    assert drops(holding("farm-3", rules=rules), 1, 0, unfinished=2).done[0] == done
    assert drops(holding("farm-3", rules=rules), 1, 0, unfinished=1).done[0] == []


def three_knights(board, *seats):
    """A city of four tiles, with a knight on each of its three caps."""
    board.lay("B", 0, 1).lay("B", 1, 1).lay("B", -1, 1).lay("E", -1, 2, 1, "city", by=seats[0])
    board.lay("E", 1, 2, 3, "city", by=seats[1]).lay("B", 1, 3).lay("E", 0, 3, 0, "city", by=seats[2])
    return board.lay("R", 0, 2, 2)


@pytest.mark.parametrize(
    ("seats", "pooled", "scores"),
    [
        ((0, 2, 1), False, [8, 8, 8, 0]),
        ((0, 2, 1), True, [8, 0, 0, 0]),
        ((2, 2, 0), True, [0, 0, 8, 0]),
        ((3, 1, 0), True, [0, 8, 0, 0]),
    ],
)
def test_ruling_the_majority_per_player_or_pooled(seats, pooled, scores):
    assert three_knights(holding(rules={"team.pooled_majority": pooled}), *seats).scores == scores


@pytest.mark.parametrize(("by_majority", "done"), [(False, []), (True, ["city-lead"])])
def test_ruling_a_city_is_occupied_by_any_figure_or_by_the_majority(by_majority, done):
    rules = {"team.occupy_by_majority": by_majority, "task.city-lead.min_tiles": 9, "task.city-lead.threshold": 1}
    board = holding("city-lead", rules=rules).lay("B", 0, 1).lay("B", 1, 1).lay("B", -1, 1)
    board.lay("E", -1, 2, 1, "city", by=0).lay("E", 1, 2, 3, "city", by=1).lay("B", 1, 3, by=1)
    board.lay("G", 0, 3, 1, "city", by=0).lay("R", 0, 2, 2, by=1)
    assert board.lay("B", 2, 1).done[0] == done


@pytest.mark.parametrize(("finished_too", "done"), [(False, []), (True, ["city-lead"])])
def test_ruling_a_scored_city_stays_occupied(finished_too, done):
    board = holding("city-lead", rules={"team.occupy_finished": finished_too, "task.city-lead.min_tiles": 0})
    assert board.lay("E", 0, 1, 2, "city").lay("E", 0, 2).lay("E", 1, 1, 2, "city").done[0] == done


def test_a_ring_may_need_a_size_or_an_owner_and_a_smaller_one_is_free_for_another_task():
    def done(length, robber, **keys):
        rules = {f"task.ring-road.{key}": value for key, value in keys.items()}
        return ring(holding("ring-road", "road-5", rules=rules), length, robber=robber).done[0]

    assert (done(6, 0, min_size=6), done(6, 0, min_size=8)) == (["ring-road"], ["road-5"])
    assert (done(4, 0, own=True), done(4, 1, own=True), done(4, None, own=True)) == (["ring-road"], [], [])


def test_with_one_deck_the_teams_never_share_a_task_and_each_gets_every_one():
    book = holding(rules={"team.one_deck": True}).table.book
    dealt = [Table.deal(book, Seating((Limits(),) * 4), 1, deal).dealt for deal in range(100)]
    assert not any(set(first) & set(second) for first, second in dealt)
    assert [len({task for hands in dealt for task in hands[team]}) for team in (0, 1)] == [13, 13]
    with pytest.raises(InputError, match="takes 4 of the 3-point tasks"):
        holding(rules={"team.one_deck": True, "team.hand": [3, 3]})


def test_with_one_deck_an_exchange_draws_what_neither_team_holds_while_one_is_sure_to_be_left():
    board = holding("road-10", theirs=["city-18"], points=20, rules={"team.one_deck": True})
    board.draw("U").play(action="change-task", old="road-10").put(1, 0, 1)
    assert [board.table.book.rules.tasks[task].id for task in board.table.hands()[0]] == ["city-lead"]
    assert not any(move.action == "change-task" for move in board.draw("U", by=2).game.legal_moves())


def test_a_win_on_tasks_is_immediate_with_its_bonus_and_no_final_scoring():
    board = drops(holding("farm-3", "drops", rules={"team.points_to_win": 1}), 3, 0)
    assert (board.game.over, board.now.ending, board.game.winners) == (True, ON_TASKS, [0, 2])
    assert (board.scores, sights.task_points(board.position)) == ([3, 0, 3, 0], [2, 0])


def test_when_the_tiles_run_out_task_points_go_before_game_points():
    board = monks(holding("two-monks", deck=["B", "B", "U"], rules={"terrain.road.end_points": 50}), 0, 2)
    board.lay("U", -1, 0, 1, "road", by=1)
    assert board.scores[1] > board.scores[0] + board.scores[2]
    assert (board.now.ending, board.game.winners) == (ON_TASK_POINTS, [0, 2])


def test_level_teams_are_parted_by_the_sum_of_game_points_after_a_final_scoring_that_fulfils_nothing():
    board = (
        holding("road-5", deck=["U"] * 4 + ["E", "B"]).lay("U", 1, 0, 1, "road").fill([(2, 0), (3, 0), (4, 0)], "U", 1)
    )
    board.lay("E", 0, -1, 2, "city", by=1).lay("B", 0, 1, 0, "monastery", by=3)
    assert (board.scores, board.done) == ([5, 4, 0, 3], [[], []])
    assert (board.now.ending, board.game.winners) == (ON_GAME_POINTS, [1, 3])


def test_a_tie_on_game_points_is_a_draw():
    board = holding(deck=["U"]).lay("U", 1, 0, 1)
    assert (board.now.ending, board.game.winners, board.game.record()["winner"]) == (DRAWN_GAME, [0, 1, 2, 3], None)


@pytest.mark.parametrize(("last", "done"), [("C-water-tower", []), ("B", ["ring-road"])])
def test_no_task_is_checked_in_a_turn_whose_last_tile_is_discarded(last, done):
    board = ring(holding("ring-road", deck=["E", *["V"] * 4, last]).lay("E", 0, -1, 2), by=1).draw(last)
    board = board.put(-1, 1) if done else board.discard()
    assert (board.game.over, board.done[0]) == (True, done)


def test_each_team_is_dealt_from_its_own_deck_and_all_150_hands_come_up():
    book = holding().table.book
    dealt = [Table.deal(book, Seating((Limits(),) * 4), 1, deal).dealt for deal in range(1500)]
    hands = {hand for both in dealt for hand in both}
    assert len(hands) == 150
    assert {tuple(book.rules.tasks[task].points for task in hand) for hand in hands} == {(3, 2, 1, 1)}
    assert 0.28 < sum(first[0] == second[0] for first, second in dealt) / len(dealt) < 0.39


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 3}, "even number of players"),
        ({"rules": {"action.swap-tile.price": -1}}, "price"),
        ({"rules": {"task.road-11.threshold": 3}}, "did you mean"),
        ({"rules": {"team.hand": [3, 3, 3, 3]}}, "hand"),
    ],
)
def test_a_team_game_that_cannot_be_set_up_gets_a_plain_message(options, message):
    with pytest.raises(InputError, match=message):
        Game(team=True, **options)
