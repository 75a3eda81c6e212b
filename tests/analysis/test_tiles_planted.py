"""Planted truth on real games: the study must find what was put in, at its size, and nothing else."""

import math
import re

import pytest

from analysis.studies.tiles import budget
from reports.studies import report_on
from reports.words.figures import number

PLANTED = """
[marking.chest]
[marking.flag]
[figure.finder]
count = 2

# Paid at once, since its tile has no road to finish.
[role.finder]
figure = "finder"
stands_on = ["chest"]
stages = [{ when = "roads-finished", where = "3x3", what = "markings", markings = ["chest"], points = 10 }]

[tile]
chest = { sides = "field field field field", markings = "chest" }
bare = { sides = "field field field field", markings = "flag" }
twin-B = { like = "B", copies = 4 }
twin-V = { like = "V", copies = 4 }
"""


def readings(outcome, measure, variant=""):
    rows = outcome.estimates.query("measure == @measure and variant == @variant and at == ''")
    return rows.set_index(rows["subject"].str.partition(":")[2])


def same(first, second):
    """Their difference is within three of its standard errors."""
    reach = ((first.high - first.low) ** 2 + (second.high - second.low) ** 2) ** 0.5 / 2
    return abs(first.value - second.value) < 1.5 * reach


@pytest.fixture(scope="module")
def planted(run_study, tmp_path_factory):
    file = tmp_path_factory.mktemp("set") / "planted.toml"
    file.write_text(PLANTED, encoding="utf-8")
    return run_study("tiles", games=14_000, strategies=["greedy"], sets=["base", str(file)])[1]


@pytest.fixture(scope="module")
def rich_miller(run_study):
    return run_study("tiles", games=2500, strategies=["greedy"], rules={"role.miller.points": 30})[1]


def test_a_twin_of_a_tile_measures_the_same(planted):
    values = readings(planted, "draw_value")
    assert not same(values.loc["B"], values.loc["V"])
    for tile in "BV":
        assert same(values.loc[f"twin-{tile}"], values.loc[tile])
        assert values["verdict"][f"twin-{tile}"] in ("fine", "undecided")


def test_a_tile_given_ten_more_points_is_flagged_at_that_size(planted):
    values = readings(planted, "draw_value")
    assert values["verdict"]["chest"] == "too strong"
    assert values["value"]["chest"] - values["value"]["bare"] == pytest.approx(10, abs=1.5)
    assert set(values["verdict"][["B", "U", "X"]]) == {""}


def test_the_ten_points_are_the_markings_and_the_roles(planted):
    assert readings(planted, "marking_value")["value"]["chest"] == pytest.approx(10, abs=2.5)
    assert readings(planted, "points_per_use")["value"]["finder"] == 10
    assert readings(planted, "edge_per_use")["value"]["finder"] == pytest.approx(10, abs=1)
    gone = readings(planted, "points", "without planted")
    assert gone["value"]["finder"] == 0 < readings(planted, "points")["value"]["finder"]


def test_a_miller_at_thirty_points_is_too_strong_and_opens_the_report(rich_miller):
    assert readings(rich_miller, "edge_per_use")["verdict"]["miller"] == "too strong"
    misplay, opening, *_ = report_on(rich_miller).findings
    assert misplay.headline.startswith("These players misplay the farmer")  # greedy strands the meeples that it needs
    assert readings(rich_miller, "edge_per_use")["verdict"]["beekeeper"] == "withheld"
    assert opening.headline == "The miller is too strong."
    assert len(opening.games) == 2
    assert "--games" in opening.advice


def test_a_miller_that_never_pays_is_too_weak(run_study):
    rules = {"role.miller.points": 0, "role.miller.end_points": 0}
    _, outcome = run_study("tiles", games=800, strategies=["greedy"], rules=rules)
    assert readings(outcome, "edge_per_use")["verdict"]["miller"] == "too weak"
    taken = readings(outcome, "take_rate").loc["miller"]
    assert taken.high < 0.05
    assert "The miller is seldom taken." in [finding.headline for finding in report_on(outcome).findings]


def test_every_figure_in_a_finding_is_an_estimate(planted, rich_miller):
    for outcome, fewest in ((planted, 20), (rich_miller, 10)):  # a misplay withholds most of the second's
        stored = outcome.estimates.melt(
            "unit", ["value", "low", "high", "band_low", "band_high"], value_name="x"
        ).dropna()
        known = {number(abs(row.x), row.unit) for row in stored.itertuples()}
        text = " ".join(f"{f.headline} {f.evidence} {f.caveat}" for f in report_on(outcome).findings)
        figures = set(re.findall(r"\d+\.\d+", text))
        assert len(figures) >= fewest
        assert figures <= known


@pytest.mark.slow
def test_advice_brings_a_planted_role_into_line_on_fresh_deals(run_study, tmp_path):
    file = tmp_path / "planted.toml"
    file.write_text(PLANTED, encoding="utf-8")
    keys = {"sets": ["base", str(file)], "bands": {"edge_per_use": [2.5, 4.5]}}
    _, outcome = run_study("tiles", games=70_000, strategies=["greedy"], **keys)
    assert outcome.recommended in ({"role.finder.points": 3}, {"role.finder.points": 4})
    assert readings(outcome, "edge_per_use", "advised")["verdict"]["finder"] == "fine"
    told = next(each for each in report_on(outcome).findings if each.headline.startswith("The finder"))
    assert re.match("Try [34] points per chest, not .*: fine", told.advice)


@pytest.mark.slow
def test_advice_raises_a_role_that_is_hardly_taken_until_it_is(run_study, monkeypatch):
    """Any edge is inside this band, so only the take rate can tell the search which way to go."""
    monkeypatch.setattr(budget, "_STEPS", [(math.inf, {**budget.CORE, budget.ADVICE: 1.5})])
    keys = {"rules": {"role.monk.points": 0, "role.monk.end_points": 0}, "bands": {"edge_per_use": [-50, 50]}}
    _, outcome = run_study("tiles", games=9_000, strategies=["greedy"], sets=["base"], **keys)
    assert "The monk is seldom taken." in [finding.headline for finding in report_on(outcome).findings]
    assert outcome.recommended["role.monk.points"] >= 1
    assert readings(outcome, "take_rate", "advised")["low"]["monk"] > 0.05


def test_a_role_that_players_lose_by_taking_is_called_their_fault(run_study):
    """Random players take a role that pays nothing, and so lack the meeple elsewhere."""
    rules = {"role.farmer.end_points": 0}
    _, outcome = run_study("tiles", games=4000, strategies=["random"], sets=["base"], rules=rules)
    assert readings(outcome, "point_edge")["high"]["farmer"] < 0
    headlines = [finding.headline for finding in report_on(outcome).findings]
    assert headlines[0].startswith("These players misplay the farmer")
    assert "No verdict on the farmer, because the players misplay it." in headlines
