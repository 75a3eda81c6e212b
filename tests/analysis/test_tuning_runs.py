"""Tuning on real games: its budget, its repeatability, and what it finds."""

import pytest
from team_runs import figures_told, known_figures, rows_of

from analysis.request import Request, draft, shipped
from analysis.storage.export import estimates_csv
from analysis.storage.store import Store
from analysis.studies.tune import tuning
from reports.studies import report_on

TWO_PRICES = {"games": 1500, "tune": {"what": ["draw-three", "swap-tile"]}}


@pytest.mark.slow
def test_an_interrupted_tuning_resumes_to_the_same_answer_within_its_budget(run_study, tmp_path, monkeypatch):
    whole, expected = run_study("tune", **TWO_PRICES)
    add, stored = Store.add, []

    def add_until_interrupted(store, *shard):
        if len(stored) == 10:
            raise KeyboardInterrupt
        stored.append(add(store, *shard))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "add", add_until_interrupted)
        run_study("tune", folder=tmp_path, **TWO_PRICES)
    resumed, outcome = run_study("tune", folder=tmp_path, **TWO_PRICES)
    assert 0 < resumed.played < whole.played <= whole.games
    assert outcome.recommended == expected.recommended
    assert estimates_csv(outcome.estimates) == estimates_csv(expected.estimates)


@pytest.mark.slow
def test_tuned_prices_miss_by_less_than_prices_that_nobody_can_pay(run_study):
    dear = {f"action.{action.id}.price": 12 for action in draft(Request("tune")).rules.actions}
    _, outcome = run_study("tune", games=24_000, rules=dear)
    assert rows_of(outcome, "miss")["high"]["all"] < rows_of(outcome, "miss", "unchanged rules")["low"]["all"]
    assert figures_told(outcome) <= known_figures(outcome)


@pytest.mark.slow
def test_a_long_tuning_is_confirmed_under_two_refits(run_study, monkeypatch):
    monkeypatch.setattr(tuning, "REFITS_FROM", 2000)
    lab, outcome = run_study("tune", games=2000, tune={"what": "draw-three", "bounds": [5, 12]})
    for refit in ("re-fit 1", "re-fit 2"):
        assert rows_of(outcome, "purchases", refit)["value"]["all"] > 0
    first, second = (fit.result for fit in lab.manifest.fits.values())
    assert first != second and lab.played <= lab.games


@pytest.mark.slow
@pytest.mark.parametrize(
    ("key", "start", "keys", "study"),
    [
        ("task.road-5.threshold", 15, {"games": 14_000, "calibrate": False}, "tasks"),
        ("role.miller.points", 30, {"games": 5000, "team": False, "sets": ["base", "millers-beekeepers"]}, "tiles"),
    ],
)
def test_a_threshold_or_a_rate_that_is_far_too_high_is_tuned_down(run_study, key, start, keys, study):
    _, outcome = run_study("tune", rules={key: start}, tune={"what": key}, **keys)
    assert outcome.recommended[key] <= 0.6 * start and outcome.recommended_study == study


@pytest.mark.parametrize("name", shipped())
def test_a_shipped_experiment_prices_every_action(name):
    manifest = draft(Request(name))
    assert {f"action.{action.id}.price" for action in manifest.rules.actions} <= manifest.experiment.rules.keys()


@pytest.mark.slow
def test_a_hopeless_tuning_is_refused_before_any_game(command, tmp_path):
    (tmp_path / "hopeless.toml").write_text("[tune]\nbounds = [3, 3]", encoding="utf-8")
    done = command("tune", "hopeless.toml", cwd=tmp_path)
    assert done.returncode == 2 and "nothing to search" in done.stderr
    assert not (tmp_path / "runs").exists()


@pytest.mark.slow
def test_prices_thresholds_and_tiers_are_tuned_as_one_package_with_a_kit(run_study):
    """The budget is too small to show that it is better, so the present price of one action is barred."""
    asked = {"what": ["prices", "thresholds", "tiers"], "bounds": {"change-task": [5, 12]}}
    lab, outcome = run_study("tune", games=20_000, calibrate=False, tune=asked)
    assert {key.partition(".")[0] for key in outcome.recommended} == {"task", "action"}
    before, after = (rows_of(outcome, "miss", variant).loc["all"] for variant in ("placeholder", ""))
    assert after["value"] < before["value"]
    assert report_on(outcome).findings[-1].kind == "kit" and set(outcome.other_tables) == {2, 6}
    assert figures_told(outcome) <= known_figures(outcome)
    assert lab.played <= lab.games


@pytest.mark.slow
def test_a_budget_too_small_to_find_anything_says_so_and_prints_no_card(run_study):
    _, outcome = run_study("tune", games=2000, calibrate=False, tune={"what": ["prices", "thresholds", "tiers"]})
    assert not outcome.recommended and "kit" not in {finding.kind for finding in outcome.findings}
    assert "Too few" in report_on(outcome).answer and "No card is printed" in report_on(outcome).answer
