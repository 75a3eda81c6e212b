"""What a report may say: no claim that its games do not bear, and no headline against its own figure."""

import re
from dataclasses import replace

import numpy as np
import pytest

from analysis.outcome import Checked, Finding, Outcome, Suggestion
from analysis.request import read_experiment
from analysis.stats import GROUPS, Ledger, Reading, exact
from analysis.studies.tiles.elements import elements_of
from analysis.studies.tiles.findings import Facts
from analysis.studies.tiles.judge import Judge
from analysis.studies.tiles.settings import Bands
from analysis.studies.tiles.standard import Standard
from analysis.verdicts import Question, Verdict
from reports.studies import display, report_on
from reports.text import listed
from reports.words import worded
from reports.words.figures import figure, span
from reports.words.names import set_name
from reports.words.run import Run
from reports.words.settings import changed_rules, paid_for
from sim.sets import load_rules

MILLERS = load_rules(["base", "millers-beekeepers"])
FACTS = Facts(Standard.of(Bands(), {}), elements_of(MILLERS), ())
NO_EFFECT = re.compile(r"no (clear )?(difference|effect|edge|change)|not (clearly )?change", re.I)


def said(report):
    parts = [text for f in report.findings for text in (f.headline, f.evidence, f.advice, f.certainty, f.caveat)]
    parts += [text for each in (*report.charts, *report.tables) for text in (each.title, each.caption)]
    parts += [getattr(chart, "band_label", "") for chart in report.charts]
    return " ".join([report.title, report.answer, *parts, *report.assumptions])


def reading(value, error, deals=1000):
    errors = np.zeros(GROUPS)
    errors[0] = error
    return Reading(value, errors, deals)


def words_of(finding, ledger):
    return worded(finding, Run(Outcome(read_experiment({}), MILLERS, (), ledger, [finding], [FACTS])))


def test_a_great_change_on_few_games_is_not_called_no_difference(run_study):
    _, outcome = run_study("games", strategies="greedy", games=80, variants={"rich": {"terrain.city.points": 9}})
    report = report_on(outcome)
    assert report.answer == "Too few games to tell what the variant “rich” does."
    assert float(re.search(r"a change of \+([\d.]+) points", report.findings[0].evidence)[1]) > 50
    assert report.rows[0].detail == "city points 2 → 9"
    assert not NO_EFFECT.search(said(report))


def test_nor_is_a_sweep_with_few_games_for_each_point(run_study):
    sweep = {"terrain.city.points": [1, 10, 20], "terrain.road.points": [0, 9]}
    report = report_on(run_study("games", strategies="random", games=60, sweep=sweep)[1])
    assert report.answer == "Too few games to tell what the sweep of city points and road points does."
    assert not NO_EFFECT.search(said(report))
    assert "terrain." not in said(report)


def test_going_first_is_left_open_when_one_strategy_wins_every_game(run_study):
    _, outcome = run_study("games", strategies="expert,random", games=400)
    assert outcome.ledger.row("strategy:expert", "win_share").value == 1
    (seat,) = (finding for finding in report_on(outcome).findings if finding.kind == "first seat")
    assert seat.headline == "This run cannot tell whether going first helps."
    assert "stronger player wins from any seat" in seat.evidence


@pytest.mark.parametrize(
    "study",
    ["games", "tournament", *(pytest.param(s, marks=pytest.mark.slow) for s in ("tiles", "tasks", "actions", "tune"))],
)
def test_one_game_makes_no_claim(run_study, study):
    report = report_on(run_study(study, strategies="random,greedy", games=1)[1])
    assert report.answer.startswith("Too few games")
    assert {finding.tone for finding in report.findings} == {"undecided"}
    assert not [finding.effects for finding in report.findings if finding.effects]
    assert "lies between" not in said(report)


def test_without_the_base_game_the_largest_set_stands_in_and_roles_that_nobody_can_take_are_left_out(
    run_study, tmp_path
):
    (tmp_path / "lanes.csv").write_text("id,copies,sides\nbend,9,RRFF\nlane,9,RFRF\ngate,9,CFFF\n", "utf-8")
    (tmp_path / "walls.csv").write_text("id,copies,sides\nwall,4,CRFR\n", "utf-8")
    sets = [str(tmp_path / name) for name in ("lanes.csv", "walls.csv")]
    report = report_on(run_study("tiles", sets=sets, strategies="random", games=300)[1])
    assert [row.name for row in report.rows] == ["wall"]
    assert not [table.title for table in report.tables if table.data.isin(["monk", "monastery"]).any(axis=None)]


def test_a_change_on_few_deals_is_given_without_a_range_that_would_deny_its_headline():
    ledger = Ledger()
    shorter = ledger.add(reading(-9.8, 2, deals=9).named("prices:all", "length_effect", "turns"))
    assert shorter.high < 0
    told = words_of(Finding("course", "prices:all", "undecided", (shorter,)), ledger)
    assert told.headline == "Too few games to tell whether the actions change the length of a game."
    assert "−9.8 turns so far" in told.evidence
    assert told.certainty == "From 9 deals, which is too few to rule out luck."


def judged(ledger, *worths, **fields):
    """The miller's finding, with these worths for two players, three and so on."""
    miller, tables = next(each for each in FACTS.elements if each.subject == "role:miller"), []
    for seats, worth in enumerate(worths, 2):
        ledger.table(seats).add(reading(worth * 102 / 72, 0.1).named("role:miller", "point_edge", "points"))
        banded = FACTS.standard.banded(miller, reading(worth, 0.1).named("role:miller", "worth", "points"), seats)
        row, like = ledger.table(seats).add(banded), FACTS.standard.likeness(miller, {seats: banded})
        tables.append(Verdict("role:miller", row.verdict, seats, "", Question.MATTERS, like, row, row))
    (verdict,) = Judge(FACTS.standard, ledger, 0).box(tables, [miller])
    return Finding(
        "element", "role:miller", verdict.verdict, (verdict.figure,), **{"checks": (), **fields}, facts=verdict
    )


def test_a_row_says_what_it_is_like_and_where_the_number_of_players_changes_that():
    fine, strong = (words_of(judged(ledger := Ledger(), *worths), ledger) for worths in ((4.5, 4, 3.8), (10, 10, 28)))
    assert (fine.rows[0].verdict, fine.rows[0].note) == ("fine", "about as strong as the monk")
    assert strong.headline == "The miller is too strong with 4 players."
    assert re.fullmatch(
        r"worth 40 points a game with 4 players, \d\.\d times as strong as the prior; fine with 2 and 3",
        strong.rows[0].note,
    )


def test_a_row_gives_every_number_now_and_to_try_and_what_it_is_paid_for():
    ledger, settings = Ledger(), {"role.miller.points": 1, "role.miller.end_points": 1}
    finding = judged(ledger, 50, advice=Suggestion("change", settings, spans=dict.fromkeys(settings, (1, 2))))
    gain = finding.figures[0]
    checks = (Checked("layout", "other layouts", gain, False), Checked("skill", "casual", gain, True))
    told = words_of(finding := replace(finding, checks=checks), ledger)
    (row,) = told.rows
    assert (row.verdict, row.change) == ("too strong", "3 → 1 point")
    assert row.per == "per unfinished city; 1 to 2 would do; points at the end stay 1"
    assert row.sure == "Depends on the stand-in tiles"
    assert told.headline == "The miller is too strong, but that depends on the stand-in tiles."
    assert words_of(replace(finding, checks=checks[1:]), ledger).rows[0].sure == "Fairly sure"
    agreeing = tuple(replace(check, agrees=True) for check in checks)
    assert words_of(replace(finding, checks=agreeing), ledger).rows[0].sure == "Sure"


@pytest.mark.parametrize("path", ["mine.toml", "/home/anna/mine.toml", r"C:\Games\mine.toml"])
def test_a_set_is_named_without_its_folders(path):
    assert set_name(path) == "mine.toml"


def test_rates_name_what_they_count():
    keys = ("miller.points", "beekeeper.points", "farmer.end_points", "knight.points", "monk.points")
    assert [paid_for(MILLERS, f"role.{key}") for key in keys] == [
        "per unfinished city", "per meadow or garden", "per finished city", "per tile", "per tile",
    ]  # fmt: skip


def test_every_changed_rule_is_worded_with_what_it_was():
    settings = {"role.knight.points": 3, "tile.U.copies": 2, "action.swap-tile.price": 1, "team.allow_debt": True}
    assert changed_rules(load_rules(["base"], team=True, settings=settings)) == [
        "knight points 2 → 3", "copies of the tile U 3 → 2", "price of swap-tile 4 → 1", "buyers may go below zero",
    ]  # fmt: skip


def test_new_stages_are_not_told_as_their_table():
    settings = {"role.beekeeper.stages": '[{ when = "surrounded", where = "3x3", what = "tiles", points = 1 }]'}
    told = changed_rules(load_rules(["base", "millers-beekeepers"], settings=settings))
    assert told == ["beekeeper with other scorings in play"]


def test_titles_tell_runs_apart(run_study):
    asked = [{}, {"seed": 2}, {"players": 3}, {"rules": {"role.monk.points": 2}}, {"rules": {"role.monk.points": 3}}]
    titles = {report_on(run_study("games", strategies="random", games=2, **keys)[1]).title for keys in asked}
    assert len(titles) == len(asked)


def test_figures_are_worded_as_they_are_stored():
    ledger = Ledger()
    assert figure(ledger.add(reading(3, 0.5).named("a:b", "c", "points")), signed=True) == "+3.0 points"
    assert span(ledger.add(reading(0.4, 0.01).named("a:b", "c", "share"))) == "between 38.0% and 42.0%"
    assert figure(ledger.add(exact(5).named("role:x", "advised"))) == "5"
    assert listed("abcde", most=2) == "a, b and 3 more"


def test_charts_and_tables_leave_out_what_is_unknown():
    ledger = Ledger()
    known, unknown = ledger.add(reading(0.5, 0.1).named("a:b", "c", "share")), ledger.add(Reading())
    assert list(display.intervals([("a", known), ("b", unknown)])["label"]) == ["a"]
    shown = display.table("", "", [{"Name": "a", "Known": known, "Unknown": unknown}])
    assert list(shown.data) == ["Name", *shown.percent] == ["Name", "Known", "Known low", "Known high"]
