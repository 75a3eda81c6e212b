"""The task study's estimators, on made-up games whose truth is known."""

from dataclasses import replace

import pytest
from made_up_teams import MadeUpLab, Model

from analysis.search.gauge import Setup
from analysis.stats import Ledger
from analysis.studies import tasks
from analysis.studies.tasks import hands, plan
from analysis.studies.teams.luck import HandFit
from analysis.studies.teams.tasks import dealt_tasks
from reports.studies import report_on
from reports.verdicts import sheet_of
from sim.errors import InputError


def rows(outcome, measure, variant="", at=""):
    found = outcome.estimates.query("measure == @measure and variant == @variant and at == @at")
    return found.set_index("subject")


@pytest.fixture(scope="module")
def lab():
    return MadeUpLab(Model(task_edge={"heart": -0.1, "monastery": 0.1}), "tasks", games=80_000)


@pytest.fixture(scope="module")
def planted(lab):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan, "WITH_ADVICE", (plan.SHARES, plan.SHARES))
        return tasks.run(lab)


def test_planted_tasks_are_flagged_at_their_size_and_no_others(planted):
    shares = rows(planted, "win_share").filter(like="task:", axis=0)
    flagged = shares[shares["verdict"].str.startswith("too")]
    assert flagged["verdict"].to_dict() == {"task:monastery": "too easy", "task:heart": "too hard"}
    assert flagged["value"].tolist() == pytest.approx([0.6, 0.4], abs=0.012)


def test_the_end_of_the_game_cuts_fulfilment_short(planted):
    assert rows(planted, "fulfilled", at="55").loc["task:drops", "value"] == pytest.approx(0.75, abs=0.04)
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
    finding = next(finding for finding in report_on(planted).findings if finding.kind == "hands")
    best, worst = finding.evidence.split("The best hand")[1].split("The worst hand")
    assert "monastery" in best and "heart" in worst


def test_the_spread_of_hands_leaves_out_chance(planted):
    spread, decided = rows(planted, "hand_spread").iloc[0], rows(planted, "decided_by_hands").iloc[0]
    variance = 0.1**2 * 2 / 5
    assert spread["low"] < variance**0.5 < spread["high"]
    assert decided["low"] < 2 * variance / 0.25 < decided["high"]


def test_the_budget_is_spent_and_kept(lab, planted):
    assert 0.99 * lab.games < lab.played <= lab.games


def flagged_pairs(model):
    lab, ledger = MadeUpLab(model, "tasks"), Ledger()
    arms = Setup.of(lab).arm("", 60_000), replace(Setup.of(lab), stream=1).arm("other", 2000)
    lab.play(arms)
    hands.measure(ledger, lab.rows(arms[0]), lab.rows(arms[1]), lab.rules, 0.003)
    return {row.id: row for row in ledger.select("interplay") if row.flagged}


def test_tasks_that_only_add_up_have_no_interplay_even_in_one_tier():
    assert not flagged_pairs(Model(task_edge={"road-5": 0.12, "city-8": 0.12, "heart": -0.1}))


def test_a_planted_pair_is_the_strongest_found():
    found = flagged_pairs(Model(pair_edge={("road-10", "drops"): -0.15}))
    strongest = max(found.values(), key=lambda row: abs(row.value))
    assert (strongest.id, strongest.verdict) == ("road-10+drops", "hurt each other")


def fitted(model, games, seed=1):
    lab = MadeUpLab(model, "tasks", seed=seed)
    lab.play([arm := Setup.of(lab).arm("", games)])
    return HandFit(lab.rows(arm), dealt_tasks(lab.rules))


def test_hand_luck_is_the_planted_one_without_the_games_between_equal_hands():
    """One of three tasks adds 30 points: in 4 games of 9 it decides which hand is better."""
    fit = fitted(Model(task_edge={"city-lead": 0.3}), 30_000)
    assert fit.luck().value == pytest.approx(0.5 + 0.3 * 4 / 9 * 150 / 149, abs=0.01)
    assert [fit.effects()[task].value for task in ("city-lead", "road-10")] == pytest.approx([0.2, -0.1], abs=0.015)


def test_hands_that_decide_nothing_show_no_luck_however_few_the_games():
    assert sum(fitted(Model(), 400, seed).luck().value for seed in range(12)) / 12 == pytest.approx(0.5, abs=0.025)


def test_the_report_opens_with_hand_luck_and_the_ladder(planted):
    report = report_on(planted)
    assert [finding.kind for finding in report.findings[:2]] == ["hand luck", "ladder"]
    assert "better hand wins" in report.answer and report.charts[0].title == "The ladder of difficulty"


@pytest.mark.slow
def test_a_run_too_short_to_mend_the_tasks_says_so_and_prints_no_card(planted):
    assert not planted.recommended and "kit" not in [finding.kind for finding in planted.findings]
    assert "No card is printed" in sheet_of(report_on(planted)).warnings[0]


def test_a_tier_of_impossible_tasks_is_too_hard_though_none_wins_less_than_its_neighbours():
    outcome = tasks.run(MadeUpLab(Model(chance=lambda task: 0.01 if task.points == 3 else 0.5), "tasks", games=20_000))
    hard = {finding.subject for finding in outcome.findings if finding.verdict == "too hard"}
    assert hard == {"task:road-10", "task:city-lead", "task:city-18"}


def test_dearer_tasks_that_are_easier_are_out_of_order():
    outcome = tasks.run(MadeUpLab(Model(chance=lambda task: 0.2 * task.points), "tasks", games=4000))
    assert (outcome.findings[1].kind, outcome.findings[1].verdict) == ("ladder", "out of order")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"bands": {"hand_luck": "50%"}}, "must be above 0.5"),
        ({"bands": {"fulfilled": [0.8, 0.95]}}, "a game ends when one of them has 4"),
        ({"bands": {"fulfilled": [15, 85]}}, "two different shares from 0 to 1"),
        ({"bands": {"fulfilled": [0.3, 0.5], "tier_gap": 0.1}}, "3 tiers cannot lie 0.1 apart"),
        ({"bands": {"win_share": 0.54}}, "write 0.04"),
        ({"aims": {"hand_luck": 0.52}}, r"go under \[bands\]"),
    ],
)
def test_aims_that_contradict_each_other_are_refused(keys, message):
    lab = MadeUpLab(Model(), "tasks", **keys)
    with pytest.raises(InputError, match=message):
        tasks.check(lab.experiment, lab.rules)


@pytest.mark.parametrize("band", [0.2, "20%", "0,2"])
@pytest.mark.slow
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
