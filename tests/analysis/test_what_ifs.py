"""A run with a focus, rare roles by forks, and what is said of an expansion that does nothing."""

import pytest

from analysis.search.gauge import Setup
from analysis.stats import Reading
from analysis.studies.tiles import roles
from analysis.studies.tiles.edges import Edges
from reports.studies import report_on

IDLE = """
[marking.grain]

[tile]
grain-E = { like = "E", copies = 6, group = "grain", markings = "grain" }
grain-N = { like = "N", copies = 6, group = "grain", markings = "grain" }
"""
RARE = """
[marking.chest]

# Paid at once, since its tile has no road to finish.
[role.finder]
stands_on = ["chest"]
stages = [{ when = "roads-finished", where = "3x3", what = "markings", markings = ["chest"], points = 10 }]

[tile]
chest = { sides = "field field field field", markings = "chest" }
"""


def with_set(folder, text):
    (folder / "mine.toml").write_text(text, encoding="utf-8")
    return ["base", str(folder / "mine.toml")]


def test_what_ifs_get_a_row_each_and_the_games_go_to_their_subject(run_study):
    keys = {"tries": {"role.beekeeper.rates": "6,0"}, "bands": {"edge_per_use": [1, 20]}}
    lab, outcome = run_study("tiles", games=1500, strategies="greedy", focus="beekeeper", **keys)
    rich, poor = report_on(outcome).rows[:2]
    assert (rich.verdict, poor.verdict) == ("too strong", "seldom taken")
    before, after = map(float, rich.change.removesuffix(" points").split(" → "))
    assert after == pytest.approx(3 * before, rel=0.3)
    games = {arm.variant: arm.games for arm in lab.wanted.values()}
    assert sum(count for name, count in games.items() if name.endswith("no beekeeper")) > 0.6 * lab.games
    assert not any("miller" in name for name in games)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "subject"),
    [("tiles", "group:windmill"), ("tiles", "role:monk"), ("tasks", "task:city-18"), ("actions", "action:swap-tile")],
)
def test_a_focus_leaves_other_subjects_out(run_study, study, subject):
    lab, outcome = run_study(study, games=250, strategies="greedy", focus=subject)
    named = {finding.subject for finding in outcome.findings} - {""}
    assert named and all(each == subject or each.startswith("tile:windmill") for each in named)
    assert report_on(outcome).rows
    assert lab.played <= 250


def test_forks_find_a_rare_roles_edge_as_restricted_play_does(run_study, tmp_path):
    lab, outcome = run_study(
        "tiles", games=2000, strategies="greedy", sets=with_set(tmp_path, RARE), players=3, focus="finder"
    )
    forked = outcome.ledger.row("role:finder", "edge_per_use").reading
    assert [arm.variant for arm in lab.wanted.values() if arm.sampler] == ["forks of role:finder"]
    lab.play([arm := roles.barred(Setup.of(lab), "finder", 600)])
    barred = Edges(lab).read(arm, "finder", Reading()).per_use
    assert 3 * forked.error < forked.value < 10 + 3 * forked.error  # it pays 10, in place of another claim
    assert abs(forked.value - barred.value) < 3 * (forked.error**2 + barred.error**2) ** 0.5


@pytest.mark.slow
def test_nothing_is_said_of_markings_that_do_nothing(run_study, tmp_path):
    _, outcome = run_study("tiles", games=12_000, strategies="greedy", sets=with_set(tmp_path, IDLE))
    assert not {"markings", "timing"} & {finding.kind for finding in outcome.findings}
    assert not any(row.flagged for row in outcome.ledger.select("draw_value"))
    own, *official = next(finding for finding in outcome.findings if finding.kind == "yardstick").figures
    assert "set:inns-and-cathedrals" in {row.subject for row in official}
    assert own.value == outcome.ledger.row(own.subject, own.measure).value
    assert "in a base game with as many tiles" in " ".join(each.evidence for each in report_on(outcome).findings)


@pytest.mark.slow
def test_a_team_with_no_other_task_fulfils_a_hard_one_more_often(run_study):
    _, outcome = run_study("tasks", games=4000, focus="city-18", calibrate=False)
    usual, alone = (outcome.ledger.row("task:city-18", "fulfilled", each) for each in ("", "as the only task"))
    assert alone.low > usual.high
    assert "A team with no other task" in report_on(outcome).findings[0].evidence
