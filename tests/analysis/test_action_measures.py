"""The action study's estimators, on made-up games whose truth is known."""

import pytest
from made_up_teams import MadeUpLab, Model

from analysis.studies import actions
from reports.studies import report_on

MODEL = Model(fair_price={"draw-three": 6.5, "rotate-tile": -40}, edge_per_point=0.007)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lab():
    return MadeUpLab(MODEL, "actions", games=150_000)


@pytest.fixture(scope="module")
def outcome(lab):
    return actions.run(lab)


def test_an_unfair_list_gets_prices_to_try_and_a_kit(outcome):
    assert outcome.recommended["action.draw-three.price"] > 4 and outcome.findings[-1].kind == "kit"
    assert "not worth even 1 point" in next(
        f.advice for f in report_on(outcome).findings if f.subject == "action:rotate-tile"
    )


@pytest.fixture(scope="module")
def estimates(outcome):
    return outcome.estimates.query("variant == ''").set_index(["measure", "subject", "at"]).sort_index()


def test_purchases_and_edges_are_those_planted(lab, estimates):
    for action in lab.rules.actions:
        bought, edge = (estimates.loc[measure, f"action:{action.id}", ""] for measure in ("purchases", "win_edge"))
        assert bought["value"] == pytest.approx(MODEL.demand(action), abs=0.05)
        assert edge["value"] == pytest.approx(MODEL.demand(action) * MODEL.edge_per_purchase, abs=0.02)


def test_each_action_and_the_list_get_their_verdict(estimates):
    verdicts = estimates.loc["win_edge"]["verdict"].droplevel("at")
    assert (verdicts.pop("action:draw-three"), verdicts.pop("action:rotate-tile")) == ("dominant", "dead")
    assert set(verdicts) <= {"fine", "borderline"}
    assert estimates.loc[("miss", "rules:all", ""), "verdict"] == "unfair"


def test_worth_is_the_grant_that_makes_up_for_the_bar(estimates):
    worth = estimates.loc["worth"].droplevel("at")
    usual = worth.drop(["action:draw-three", "action:rotate-tile"])
    assert (usual["low"] < 0.03 / 0.007).all() and (usual["high"] > 0.03 / 0.007).all()
    assert usual["low"].median() > 0
    assert worth.loc["action:draw-three", "verdict"] == "more than 16"
    assert worth.loc["action:rotate-tile", ["value", "low", "high"]].tolist() == [0, 0, 0]


def test_the_budget_is_kept(lab, estimates):
    assert 0.5 * lab.games < lab.played <= lab.games


def test_a_fair_list_is_called_fair():
    assert (
        report_on(actions.run(MadeUpLab(Model(), "actions", games=150_000))).findings[0].headline
        == "This price list is fair."
    )
