"""Forked games, on planted truth."""

import polars as pl
import pytest
from lineups import BASE, MILLERS, for_actions, match_of, player, rows_of, rules_of
from polars.testing import assert_frame_equal

from strategies import forks, roster
from strategies.forks import Plan, Wish
from strategies.options import likings_for, options_of


def every_option(rules, **wish):
    return Plan(wishes=tuple(Wish(option=option, **wish) for option in options_of(rules)))


def test_forks_follow_from_the_deal_however_the_deals_are_cut_into_chunks():
    rules = rules_of(MILLERS)
    match, plan = match_of(rules, "expert", "greedy"), every_option(rules, taken=0.2, declined=0.1, samples=2)
    whole = forks.play(match, plan, 3, 0, 4)
    assert_frame_equal(pl.concat([forks.play(match, plan, 3, 0, 1), forks.play(match, plan, 3, 1, 3)]), whole)
    assert set(whole["taken"]) == {True, False}
    assert whole.filter(~pl.col("taken"))["gap"].min() >= -plan.window


def test_the_forked_games_are_those_of_a_batch_and_the_weights_count_every_use():
    match = match_of(rules_of(), "expert", details=("roles",))
    rows = forks.play(match, Plan(wishes=(Wish(option="role:monk", samples=2),)), 1, 0, 10)
    assert rows["weight"].sum() == rows_of(match, 10)["uses_monk"].sum()


@pytest.mark.parametrize("seats", [2, 4])
def test_a_role_that_pays_fifty_more_gains_about_that(seats):
    def gain(points):
        rules = rules_of(BASE, False, {"role.monk.points": points, "role.monk.end_points": points})
        rows = forks.play(match_of(rules, "greedy", seats=seats), Plan(wishes=(Wish(option="role:monk"),)), 1, 0, 60)
        return rows["margin"].mean()

    assert 35 < gain(8) - gain(1) < 65  # a monk counts seven or eight tiles


def test_a_ban_forks_only_the_first_use_of_each_side_and_costs_what_restricted_play_does():
    rules = rules_of()
    plan = Plan(wishes=(Wish(option="role:knight"),), banning=True)
    rows = forks.play(match_of(rules, "greedy"), plan, 1, 0, 300)
    assert rows.group_by("deal", "seat").len()["len"].max() == 1
    barred = rows_of(match_of(rules, "greedy", player("greedy", rules, name="barred", barred_roles=("knight",))), 300)
    free, bound = (barred.filter(entry=entry)["score"].mean() for entry in (0, 1))
    assert rows["margin"].sum() / 600 == pytest.approx(free - bound, abs=4)


def test_purchases_and_stays_are_forked_both_ways():
    rules = rules_of(MILLERS, True, for_actions("price", 1))
    wishes = [
        Wish(option=option, declined=0.3) for option in ("action:swap-tile", "action:draw-three", "stay:beekeeper")
    ]
    rows = forks.play(match_of(rules, "expert", play_on=True), Plan(wishes=tuple(wishes), window=20), 1, 0, 3)
    assert {("action:swap-tile", True), ("action:draw-three", False)} <= set(rows.select("option", "taken").rows())
    assert "stay:beekeeper" in rows["option"]
    assert set(rows["win"]) <= {-1, -0.5, 0, 0.5, 1}


@pytest.mark.parametrize("option", ["role:farmer", "role:miller", "stay:beekeeper"])
def test_a_liking_makes_a_player_take_an_option_more_often(option):
    rules = rules_of(MILLERS)

    def taken(liking):
        match = match_of(rules, roster.reweigh(player("expert", rules), {likings_for(option)[0]: liking}))
        return len(forks.play(match, Plan(wishes=(Wish(option=option),)), 1, 0, 4))

    assert taken(6.0) > taken(-60.0)


def test_a_liking_for_a_figure_brings_it_out_sooner():
    rules, plan = rules_of((*BASE, "inns-and-cathedrals")), Plan(wishes=(Wish(option="figure:big"),), banning=True)

    def first_turn(liking):
        match = match_of(rules, roster.reweigh(player("expert", rules), {"like.figure.big": liking}))
        return forks.play(match, plan, 1, 0, 4)["turn"].mean()

    assert first_turn(10.0) + 5 < first_turn(-60.0)
