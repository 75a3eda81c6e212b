"""The `games` study against plain sums over its stored rows."""

import polars as pl
import pytest

from reports.studies import report_on


def rows_of(lab, variant=""):
    return lab.store.scan_all().filter(variant=variant).collect()


def value(outcome, subject, measure, variant=""):
    return outcome.estimates.set_index(["subject", "measure", "variant"])["value"].to_dict()[subject, measure, variant]


def test_scores_and_wins_are_those_of_the_rows(run_study):
    lab, outcome = run_study("games", games=300, strategies=["random", "greedy", "random"])
    rows = rows_of(lab)
    assert rows["game"].n_unique() == 300
    assert set(outcome.estimates["deals"]) == {100}
    assert value(outcome, "strategy:random", "score") == pytest.approx(rows.filter(strategy="random")["score"].mean())
    assert value(outcome, "seat:2", "win_share") == pytest.approx(rows.filter(seat=2)["win"].mean())
    by_source = outcome.estimates.query("measure == 'points'")["value"].sum()
    assert by_source == pytest.approx(rows["score"].mean())
    assert report_on(outcome).findings[0].headline == "The strategy greedy wins most often."
    highest = report_on(outcome).findings[1].games[-1].game
    assert rows.filter(game=highest)["score"].max() == rows["score"].max()
    assert not any(name.startswith(("uses_", "draw_", "lead_")) for name in rows.columns)


def test_team_games_count_endings_tasks_and_purchases(run_study):
    lab, outcome = run_study("games", games=300, strategies=["random"], team=True)
    rows = rows_of(lab)
    assert outcome.estimates.query("measure == 'share'")["value"].sum() == pytest.approx(1)
    swaps = rows["buy_action"].explode().eq("swap-tile").sum()
    assert value(outcome, "action:swap-tile", "purchases") == pytest.approx(swaps / 600)
    holders = rows.filter(pl.col("hand").list.contains("city-lead"))
    fulfilled = holders["done_task"].list.contains("city-lead").mean()
    assert 0 < value(outcome, "task:city-lead", "fulfilled") == pytest.approx(fulfilled)
    assert outcome.estimates.query("measure == 'points'")["value"].sum() == pytest.approx(rows["score"].mean())


def test_a_variant_is_compared_on_the_same_deals(run_study):
    lab, outcome = run_study(
        "games", games=600, strategies=["random"], variants={"rich": {"terrain.field.end_points": 6}}
    )
    assert lab.stored_games() == 600
    before = rows_of(lab).filter(pl.col("deal") < 200)["points_field"].mean()
    assert value(outcome, "game:all", "score_change", "rich") == pytest.approx(before)
    assert value(outcome, "source:city", "points_change", "rich") == 0
    assert "rich" in report_on(outcome).findings[0].headline
