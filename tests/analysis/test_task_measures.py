"""The task study's estimators, on made-up games whose truth is known."""

import pytest
from made_up_teams import MadeUpLab, Model

from analysis.search.gauge import Setup
from analysis.stats import Ledger, exact
from analysis.studies import tasks
from analysis.studies.tasks import hands
from analysis.studies.tasks.gauge import fitting_tier, two_arms
from reports.studies import report_on
from sim.errors import InputError


def rows(outcome, measure, variant="", at=""):
    found = outcome.estimates.query("measure == @measure and variant == @variant and at == @at")
    return found.set_index("subject")


@pytest.fixture(scope="module")
def lab():
    return MadeUpLab(Model(task_edge={"heart": -0.1, "monastery": 0.1}), "tasks", games=80_000)


@pytest.fixture(scope="module")
def planted(lab):
    return tasks.run(lab)


def test_planted_tasks_are_flagged_at_their_size_and_no_others(planted):
    shares = rows(planted, "win_share").filter(like="task:", axis=0)
    flagged = shares[shares["verdict"].str.startswith("too")]
    assert flagged["verdict"].to_dict() == {"task:monastery": "too easy", "task:heart": "too hard"}
    assert flagged["value"].tolist() == pytest.approx([0.6, 0.4], abs=0.012)


def test_the_end_of_the_game_cuts_fulfilment_short(planted):
    assert rows(planted, "fulfilled", at="55").loc["task:drops", "value"] == pytest.approx(0.75, abs=0.02)
    assert rows(planted, "fulfilled_in_game", at="55").loc["task:drops", "value"] == pytest.approx(0.5, abs=0.02)
    assert rows(planted, "fulfilled", at="15").loc["task:drops", "value"] == 0


def test_the_one_scale_is_read_at_the_median_games_last_turn(planted):
    assert rows(planted, "median_length").loc["game:all", "value"] == 40
    assert (
        rows(planted, "fulfilled").loc["task:drops", "value"]
        == rows(planted, "fulfilled", at="40").loc["task:drops", "value"]
    )


def test_all_150_hands_are_measured_and_the_best_holds_the_easy_task(planted):
    assert rows(planted, "win_share").index.str.contains(r"^hand:.*\+").sum() == 150
    finding = next(finding for finding in report_on(planted).findings if "better hand" in finding.headline)
    best, worst = finding.evidence.split("The best hand")[1].split("The worst hand")
    assert "monastery" in best and "shape" in worst


def test_the_spread_of_hands_leaves_out_chance(planted):
    spread, decided = rows(planted, "hand_spread").iloc[0], rows(planted, "decided_by_hands").iloc[0]
    variance = 0.1**2 * 2 / 5
    assert spread["low"] < variance**0.5 < spread["high"]
    assert decided["low"] < 2 * variance / 0.25 < decided["high"]


def test_the_budget_is_spent_and_kept(lab, planted):
    assert 0.99 * lab.games < lab.played <= lab.games


def flagged_pairs(model):
    lab, ledger = MadeUpLab(model, "tasks"), Ledger()
    arms = two_arms(Setup.of(lab), 60_000, 2000)
    lab.play(arms)
    hands.measure(ledger, lab.rows(arms[0]), lab.rows(arms[1]), lab.rules, 0.003)
    return {row.id: row for row in ledger.select("interplay") if row.flagged}


def test_tasks_that_only_add_up_have_no_interplay_even_in_one_tier():
    assert not flagged_pairs(Model(task_edge={"road-5": 0.12, "city-8": 0.12, "heart": -0.1}))


def test_a_planted_pair_is_the_strongest_found():
    found = flagged_pairs(Model(pair_edge={("road-10", "drops"): -0.15}))
    strongest = max(found.values(), key=lambda row: abs(row.value))
    assert (strongest.id, strongest.verdict) == ("road-10+drops", "hurt each other")


@pytest.mark.parametrize(
    ("fulfilled", "own", "tier"), [(0.15, 1, 3), (0.5, 3, 2), (0.9, 3, 1), (0.3, 2, 2), (0.3, 3, 3)]
)
def test_the_fitting_tier_has_the_nearest_median_and_its_own_wins_a_tie(fulfilled, own, tier):
    assert fitting_tier(exact(fulfilled), {3: exact(0.2), 2: exact(0.4), 1: exact(0.8)}, own).value == tier


@pytest.mark.parametrize("band", [0.2, "20%", "0,2"])
def test_the_band_is_a_setting(band):
    outcome = tasks.run(MadeUpLab(Model(task_edge={"heart": -0.1}), "tasks", games=8000, bands={"Win share": band}))
    assert rows(outcome, "win_share").loc["task:heart", "verdict"] == "fine"


def test_a_band_typed_in_hundredths_is_refused_with_the_fix():
    lab = MadeUpLab(Model(), "tasks", bands={"win_share": 3})
    with pytest.raises(InputError, match=r"for 3% write 0\.03"):
        tasks.check(lab.experiment, lab.rules)


def test_a_best_hand_is_not_shown_below_the_worst():
    """The hands are ranked where one task wins, and measured where it loses."""

    def games(edge):
        lab = MadeUpLab(Model(task_edge={"monastery": edge}), "tasks", games=3000)
        arm = Setup.of(lab).arm("", 3000)
        lab.play([arm])
        return lab.rows(arm), lab.rules

    (wins, rules), (loses, _) = games(0.4), games(-0.4)
    for measured, named in ((wins, True), (loses, False)):
        ledger = Ledger()
        assert bool(hands.measure(ledger, measured, wins, rules, 0.02).best) == named
        assert bool(ledger.get(hands.BEST, "win_share")) == named
