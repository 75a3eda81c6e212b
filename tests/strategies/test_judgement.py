"""Coarse checks of how well the strategies play. benchmarks/strength.py measures the real floors."""

import polars as pl
import pytest
from lineups import ACTIONS, BASE, MILLERS, for_actions, match_of, mean_of, player, rows_of, rules_of

from strategies import roster


@pytest.mark.parametrize("sets", [BASE, MILLERS], ids="+".join)
@pytest.mark.parametrize(
    ("stronger", "weaker", "floor"),
    [("greedy", "random", 0.97), ("expert", "greedy", 0.9), ("expert", "casual", 0.55)],
)
def test_the_ladder_of_strength(stronger, weaker, floor, sets):
    assert mean_of(rows_of(match_of(rules_of(sets), stronger, weaker), 200), "win") > floor


def test_greedy_scores_as_people_do():
    assert 88 < rows_of(match_of(rules_of(), "greedy"), 500)["score"].mean() < 115


@pytest.mark.parametrize("seats", [3, 6])
def test_expert_wins_more_than_its_share_among_greedy_players(seats):
    rows = rows_of(match_of(rules_of(), "expert", *["greedy"] * (seats - 1), seats=seats), 600 // seats)
    assert mean_of(rows, "win") > 1.2 / seats


def test_expert_beats_an_expert_that_ignores_its_tasks():
    rules = rules_of(team=True)
    assert mean_of(rows_of(match_of(rules, "expert", player("expert", rules, ignores_tasks=True)), 100), "win") > 0.65


@pytest.mark.slow
def test_expert_beats_an_expert_that_never_buys():
    rules = rules_of(team=True)
    rows = rows_of(match_of(rules, "expert", player("expert", rules, barred_actions=ACTIONS)), 1000)
    assert mean_of(rows, "win") > 0.52


@pytest.mark.slow
def test_search_beats_greedy_on_a_small_budget():
    rules = rules_of()
    search = roster.reweigh(roster.player("search", rules), {"search.simulations": 48.0})
    assert mean_of(rows_of(match_of(rules, search, "greedy"), 30), "win") > 0.7


def test_expert_takes_the_miller_for_what_it_pays():
    def taken(**points):
        rules = rules_of(MILLERS, settings={f"role.miller.{field}": value for field, value in points.items()})
        rows = rows_of(match_of(rules, "expert", details=("roles",)), 150)
        return rows["uses_miller"].sum() / rows["offers_miller"].sum()

    usual = taken()
    assert taken(points=12) > usual + 0.1
    assert taken(points=0, end_points=0) < 0.01 < usual


def bought_at(price, deals, **options):
    rows = rows_of(match_of(rules_of(BASE, True, for_actions("price", price)), "expert", **options), deals)
    return {action for own in rows["buy_action"] for action in own}


def test_at_a_price_of_one_expert_buys_every_action_and_at_a_ruinous_price_none():
    assert bought_at(1, 150, play_on=True) == set(ACTIONS)
    assert bought_at(500, 20, play_on=True) == set()


@pytest.mark.slow
def test_at_a_price_of_one_every_action_is_bought_before_the_race_is_decided():
    assert bought_at(1, 2000) == set(ACTIONS)


@pytest.fixture(scope="module")
def against_expert():
    """Each style's rows against expert, on the same deals."""
    rules, names = rules_of(), ("expert", "builder", "farmer", "blocker")
    rival = player("expert", rules, name="rival")
    return {name: rows_of(match_of(rules, name, rival, details=("roles",)), 200) for name in names}


def test_farmer_farms_most_and_builder_least(against_expert):
    farmers = {name: mean_of(rows, "uses_farmer") for name, rows in against_expert.items()}
    assert farmers["farmer"] > 1.1 * farmers["expert"] > 1.2 * farmers["builder"]


def test_builder_takes_more_of_its_points_from_cities_and_roads(against_expert):
    built = (pl.col("points_city") + pl.col("points_road")) / pl.col("score")
    assert mean_of(against_expert["builder"], built) > mean_of(against_expert["expert"], built) + 0.02


def test_blocker_holds_its_opponent_down_and_builder_leaves_it_in_peace(against_expert):
    conceded = {name: mean_of(rows, "score", 1) for name, rows in against_expert.items()}
    assert conceded["blocker"] + 2 < conceded["expert"] < conceded["builder"] - 2
