"""Planted truth on real games: the study must find what was put in, at its size, and nothing else."""

import re

import pytest

from reports.studies import report_on

PLANTED = """
[marking]
chest = {}
coin = {}
flag = {}
gold = {}

[figure.finder]
count = 2

# Paid at once, since its tile has no road to finish.
[role.finder]
figure = "finder"
stands_on = ["chest"]
stages = [{ when = "roads-finished", where = "3x3", what = "markings", markings = ["chest"], points = 10 }]

[rule]
gold = { when = "laid", at = "gold", points = 40 }
coin = { when = "turn-end", where = "tile", markings = ["coin"], points = 2 }
never = { when = "end", who = "everyone", only_if = { where = "map", what = "tiles", at_least = 500 }, points = 5 }

[tile]
chest = { sides = "field field field field", markings = "chest" }
bare = { sides = "field field field field", markings = "flag" }
gold = { like = "U with a gold" }
coin = { copies = 5, like = "V with a coin" }
twin-B = { like = "B", copies = 4 }
twin-V = { like = "V", copies = 4 }
"""
TOLLS = """
marking.toll = { on = "road", points = 20, end_points = 20 }
tile.toll = { copies = 4, like = "U with a toll" }
"""
GARDENER = """
[role.gardener]
stages = [{ when = "surrounded", where = "3x3", what = "tiles", points = 3 }]
end = { where = "3x3", what = "tiles", points = 3 }
[role.twin]
stages = [{ when = "surrounded", where = "3x3", what = "tiles", points = 3 }]
end = { where = "3x3", what = "tiles", points = 3 }
[role.idler]
end = { where = "tile", what = "tiles", points = 0 }
"""
IDLE = """
[marking.grain]
[tile]
grain-E = { like = "E", copies = 6, group = "grain", markings = "grain" }
grain-N = { like = "N", copies = 6, group = "grain", markings = "grain" }
"""

pytestmark = pytest.mark.slow


def with_set(folder, text):
    (folder / "mine.toml").write_text(text, encoding="utf-8")
    return ["base", str(folder / "mine.toml")]


def sheet(outcome):
    return {verdict.subject: (verdict.verdict, verdict.reason) for verdict in outcome.verdicts}


def same(first, second):
    return abs(first.value - second.value) < 3 * (first.reading - second.reading).error


@pytest.fixture(scope="module")
def planted(run_study, tmp_path_factory):
    sets = with_set(tmp_path_factory.mktemp("set"), PLANTED)
    return run_study("tiles", games=6_000, strategies=["greedy"], players=2, sets=sets, calibrate=False)[1]


def test_a_twin_of_a_tile_measures_the_same(planted):
    values = {row.id: row for row in planted.ledger.select("draw_value", kind="tile")}
    for tile in "BV":
        assert same(values[f"twin-{tile}"], values[tile])
        assert (values[f"twin-{tile}"].verdict, values[tile].verdict) == ("fine", "")


def test_ten_points_for_a_role_are_found_in_its_tile_and_in_what_a_barred_player_loses(planted):
    row = planted.ledger.row
    assert row("tile:chest", "draw_value").value - row("tile:bare", "draw_value").value == pytest.approx(10, abs=4)
    assert row("role:finder", "points_per_use").value == 10
    assert row("role:finder", "edge_per_use").value == pytest.approx(10, abs=4)
    assert row("role:finder", "worth").value == pytest.approx(
        row("role:finder", "point_edge").value * 71 / 87, rel=0.02
    )


def test_each_planted_rule_gets_its_verdict_for_its_reason(planted):
    found = sheet(planted)
    assert found["tile:gold"] == ("too swingy", "does it add luck")
    assert found["rule:never"] == ("too weak", "does it matter")
    assert found["rule:coin"][0] == "fine"
    assert planted.ledger.row("rule:coin", "stake").value == pytest.approx(5 * 71 / 87, rel=0.03)
    assert planted.ledger.row("rule:gold", "luck").value == pytest.approx(40 * (71 / 87) ** 0.5, rel=0.1)
    never = next(row for row in report_on(planted).rows if row.subject == "rule:never")
    assert "it never came up" in never.note and never.change == "check when it applies"


def test_a_marking_is_judged_with_it_on_against_off(run_study, tmp_path):
    keys = {"sets": with_set(tmp_path, TOLLS), "players": 2, "focus": "marking:toll"}
    _, outcome = run_study("tiles", games=1000, strategies="greedy", **keys)
    assert sheet(outcome)["marking:toll"][0] in ("too strong", "too swingy")
    row = outcome.ledger.row
    assert (
        25 < row("marking:toll", "share_of_score").value * row("game:all", "score").value < 45
    )  # 40 are there to take


def test_a_role_cut_in_two_is_judged_as_one_and_an_idle_one_beside_them_alone(run_study, tmp_path):
    _, outcome = run_study("tiles", games=4000, strategies="greedy", players=2, sets=with_set(tmp_path, GARDENER))
    found = sheet(outcome)
    assert found["role:gardener"] == found["role:twin"] == ("too strong", "does it take over")
    assert found["role:idler"][0] == "too weak"


def test_a_role_that_players_lose_by_taking_is_called_their_fault(run_study):
    """Random players take a role that pays nothing, and so lack the meeple elsewhere."""
    keys = {"rules": {"role.farmer.end_points": 0}, "sets": ["base"], "players": 2}
    _, outcome = run_study("tiles", games=4000, strategies=["random"], **keys)
    assert outcome.ledger.row("role:farmer", "point_edge").high < 0
    assert (sheet(outcome)["role:farmer"][0], outcome.recommended) == ("withheld", None)
    warning, *_ = (report := report_on(outcome)).findings
    assert warning.headline.startswith("These players misplay the farmer")
    assert [(row.verdict, row.note) for row in report.rows] == [("no verdict", "the players misplay it")]


def test_advice_brings_a_planted_rule_into_line_at_every_table_and_leaves_the_others(run_study, tmp_path):
    keys = {"sets": with_set(tmp_path, PLANTED), "players": "2,4", "focus": ["rule:gold", "rule:coin"]}
    _, outcome = run_study("tiles", games=8000, strategies=["greedy"], **keys)
    assert list(outcome.recommended) == ["rule.gold.points"]
    assert 5 < (points := outcome.recommended["rule.gold.points"]) < 16
    after = outcome.estimates.query("variant == 'advised' and measure == 'luck'")
    assert sorted(after["players"]) == [2, 4] and set(after["verdict"]) <= {"fine", "borderline"}
    report = report_on(outcome)
    assert f"40 → {points} points" in [row.change for row in report.rows]
    assert re.search(rf"Try points {points}\..*The rule would read", report.findings[0].advice)


def test_tuning_searches_a_rules_points(run_study, tmp_path):
    asked = {"team": False, "tune": {"what": ["rule.gold.points"]}, "sets": with_set(tmp_path, PLANTED)}
    outcome = run_study("tune", games=20_000, strategies=["random"], **asked)[1]
    assert 1 < outcome.recommended["rule.gold.points"] < 25
    assert report_on(outcome).findings


def test_a_special_figure_is_judged_against_a_player_who_may_not_use_it(run_study):
    asked = {"sets": ["base", "traders-and-builders"], "rules": {"figure.pig.end_add_rate": 300}, "focus": ["pig"]}
    outcome = run_study("tiles", games=4000, strategies=["random"], players=2, **asked)[1]
    assert sheet(outcome) == {"figure:pig": ("too strong", "does it matter")}


def test_nothing_is_said_of_markings_that_do_nothing(run_study, tmp_path):
    _, outcome = run_study("tiles", games=12_000, strategies="greedy", players=2, sets=with_set(tmp_path, IDLE))
    assert not {"markings", "timing"} & {finding.kind for finding in outcome.findings}
    assert {verdict for verdict, _ in sheet(outcome).values()} == {"fine"}
    assert "against a base game with as many tiles" in " ".join(each.evidence for each in report_on(outcome).findings)
