"""Planted truth on real team games: the task study must find what was put in."""

import pytest
from team_runs import figures_told, known_figures, rows_of

from analysis.studies.tasks import plan
from reports.words.names import name
from sim.sets import load_rules

PLANTED = """
[task]
road-40 = { points = 1, kind = "scored", measure = "points", of = "road", threshold = 40 }
twin = { points = 2, kind = "scored", measure = "points", of = "monastery", threshold = 0 }
"""
SWAPPED = {"task.road-5.points": 3, "task.road-10.points": 1}


@pytest.fixture(scope="module")
def run_tasks(run_study):
    """The study with nearly all of its games in the parts that carry the verdicts."""

    def run(**keys):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(plan, "SHARES", dict.fromkeys(plan.SHARES, 1) | {"games": 75, "played on": 22})
            return run_study("tasks", **keys)

    return run


@pytest.fixture(scope="module")
def planted(run_tasks, tmp_path_factory):
    file = tmp_path_factory.mktemp("set") / "planted.toml"
    file.write_text(PLANTED, encoding="utf-8")
    return run_tasks(games=3600, sets=["base", str(file)])


@pytest.mark.slow
def test_a_road_of_40_is_too_hard_and_never_built(planted):
    assert rows_of(planted[1], "fulfilled_in_game")["verdict"]["road-40"] == "too hard"
    never = rows_of(planted[1], "fulfilled").loc["road-40"]
    assert never["value"] == never["low"] == 0 < never["high"] < 0.05


@pytest.mark.slow
def test_swapping_the_tiers_of_the_roads_shows_in_both(run_tasks):
    _, outcome = run_tasks(games=1800, rules=SWAPPED | {"action.change-task.enabled": False})
    verdicts = {finding.subject: finding.verdict for finding in outcome.findings}
    assert verdicts["task:road-10"] == "too hard"
    assert rows_of(outcome, "win_share")["low"]["road-5"] > rows_of(outcome, "win_share")["high"]["city-18"]


@pytest.mark.slow
@pytest.mark.parametrize("measure", ["win_share", "fulfilled"])
def test_identical_tasks_agree(planted, measure):
    one, other = (rows_of(planted[1], measure).loc[task] for task in ("monastery", "twin"))
    reach = ((one.high - one.low) ** 2 + (other.high - other.low) ** 2) ** 0.5 / 2
    assert abs(one.value - other.value) < 1.5 * reach < 0.25


@pytest.mark.slow
def test_every_figure_told_is_an_estimate(planted):
    assert figures_told(planted[1]) <= known_figures(planted[1])


def test_tasks_are_named_from_their_data_and_twins_told_apart():
    rules = load_rules(["base"], team=True, settings={"task.road-10.threshold": 5, "task.city-18.threshold": 11})
    names = {task.id: name(rules, f"task:{task.id}") for task in rules.tasks}
    assert names["city-18"] == "city worth 11"
    assert (names["road-10"], names["road-5"]) == ("3-point road worth 5", "1-point road worth 5")
    assert max(map(len, names.values())) < 30


@pytest.mark.slow
def test_an_impossible_threshold_is_lowered_until_the_task_is_fulfilled(run_study, monkeypatch):
    monkeypatch.setattr(plan, "ADVICE_FROM", 2000)
    keys = {"rules": {"task.road-5.threshold": 14}, "focus": "road-5", "tune": {"fixed": ["task.road-5.points"]}}
    lab, outcome = run_study("tasks", games=14_000, calibrate=False, **keys)
    assert outcome.recommended["task.road-5.threshold"] <= 9
    before, after = (rows_of(outcome, "fulfilled_in_game", variant).loc["road-5"] for variant in ("", "advised"))
    assert after["low"] > before["high"] + 0.1
    assert lab.played <= lab.games
