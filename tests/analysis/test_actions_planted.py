"""Planted truth on real team games: the action study must find what was put in."""

from itertools import pairwise

import pytest
from team_runs import figures_told, known_figures, rows_of

from analysis.studies import actions
from analysis.studies.actions import abuse
from analysis.studies.actions.use import PRICES
from reports.studies import report_on

DEAR = ("swap-tile", "rotate-tile", "move-tile", "recall-meeple", "claim-free", "change-task")
PLANTED = {"draw-three": 0, "join-occupied": 200, **dict.fromkeys(DEAR, 12)}


@pytest.fixture(scope="module")
def planted(run_study):
    prices = {f"action.{action}.price": price for action, price in PLANTED.items()}
    return run_study("actions", games=3000, calibrate=False, rules=prices)


@pytest.mark.slow
def test_an_action_at_200_is_dead_with_no_edge_and_no_worth(planted):
    edge, bought, worth = (rows_of(planted[1], m).loc["join-occupied"] for m in ("win_edge", "purchases", "worth"))
    assert (edge["verdict"], edge["value"], worth["value"]) == ("dead", 0, 0)
    assert bought["value"] == bought["low"] == 0 < bought["high"]


@pytest.mark.slow
def test_a_free_draw_among_dear_actions_is_dominant(planted):
    edge = rows_of(planted[1], "win_edge").loc["draw-three"]
    assert edge["verdict"] == "dominant"
    assert rows_of(planted[1], "miss")["verdict"]["all"] == "unfair"
    assert "draw-three is bought too often" in report_on(planted[1]).findings[0].evidence


@pytest.mark.slow
@pytest.mark.parametrize("action", PLANTED)
def test_demand_does_not_rise_with_price(planted, action):
    rows = planted[1].estimates.query(f"measure == 'purchases' and subject == 'action:{action}' and at != ''")
    curve = list(rows.sort_values("at", key=lambda at: at.astype(int)).itertuples())
    assert len(curve) >= len(PRICES)
    assert all(dearer.low <= cheaper.high for cheaper, dearer in pairwise(curve))
    assert curve[-1].value < curve[0].value or action != "draw-three"


@pytest.mark.slow
def test_a_verdict_on_demand_is_checked_under_the_other_readings(planted):
    dominant = next(finding for finding in planted[1].findings if finding.subject == "action:draw-three")
    assert "team.allow_debt" in [check.about for check in dominant.checks]


@pytest.mark.slow
def test_every_figure_told_is_an_estimate(planted):
    assert figures_told(planted[1]) <= known_figures(planted[1])


@pytest.mark.slow
def test_the_budget_is_kept(planted):
    assert 0.8 * planted[0].games < planted[0].played <= planted[0].games


@pytest.mark.slow
def test_a_long_run_refits_the_abusers_and_the_players(run_study, monkeypatch):
    monkeypatch.setattr(actions, "THOROUGH_FROM", 3000)
    monkeypatch.setattr(abuse, "REFIT_FROM", 200)
    rules = {f"action.{action}.enabled": False for action in DEAR}
    lab, outcome = run_study("actions", games=3000, calibrate=False, rules=rules)
    assert len(lab.manifest.fits) == 4
    assert rows_of(outcome, "abuse")["value"].notna().sum() == 2
    for variant in ("re-fit 1", "re-fit 2", "team.allow_debt=true"):
        assert rows_of(outcome, "win_edge", variant)["value"].notna().sum() == 2


@pytest.mark.parametrize(("study", "games"), [("actions", 1), ("tasks", 1), ("tasks", 20)])
@pytest.mark.slow
def test_too_few_games_decide_nothing_and_print_no_nan(run_study, study, games):
    lab, outcome = run_study(study, games=games)
    assert set(outcome.estimates["verdict"]) <= {"", "undecided"}
    assert " nan" not in " ".join(f"{f.headline} {f.evidence} {f.advice}" for f in report_on(outcome).findings).lower()
    assert lab.played <= games
