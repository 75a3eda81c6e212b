"""The verdict sheet's rows and foot: each is plain, true and something to act on."""

from dataclasses import replace

import pandas as pd
import pytest
from test_words import FACTS, MILLERS, judged, reading

from analysis.outcome import Finding, Outcome, Suggestion
from analysis.request import read_experiment
from analysis.stats import Ledger
from analysis.studies.tiles.findings import Record
from analysis.studies.tiles.whole_game import AS_LONG
from reports import side_by_side, studies
from reports.model import Report, Row, Statement
from reports.verdicts import sheet_of
from reports.words import actions, tasks, worded
from reports.words.run import Run
from reports.words.settings import amount
from reports.words.settings import reading as other_reading
from sim.sets import change, load_rules


def outcome_with(ledger, *findings):
    return Outcome(read_experiment({}), MILLERS, (), ledger, list(findings), [FACTS])


def report_with(*statements):
    return Report("", "", MILLERS, pd.DataFrame(), list(statements), question="Is it?", answer="No.")


def sheet_for(ledger, finding):
    return sheet_of(report_with(worded(finding, Run(outcome_with(ledger, finding)))))


def test_a_warning_says_what_to_do():
    warning = Statement("They misplay it.", advice="Run it with --refit.", place="warning")
    assert sheet_of(report_with(warning)).warnings == ["They misplay it. Run it with --refit."]


def test_a_number_that_is_missing_among_others_has_a_direction_and_the_games_that_would_find_it():
    ledger = Ledger()
    finding = judged(ledger, 50, advice=Suggestion("more games", games=9000))
    assert sheet_for(ledger, finding).lines[0].row.change == "3 → fewer points"
    foot = studies._next_step(replace(outcome_with(ledger, finding), recommended={"role.monk.points": 2}))
    assert "recommended.toml" in foot and "--games 9000" in foot


def test_the_game_as_a_whole_stands_beside_a_base_game_as_long_and_a_record_is_said_in_words():
    ledger = Ledger()

    def margin(value, measure="winning_margin", **where):
        return ledger.add(reading(value, 0.1).named("game:all", measure, "points"), **where)

    margin(37), margin(23, variant=AS_LONG)
    change = margin(14, "winning_margin_change", variant=AS_LONG)
    sheet = sheet_for(ledger, Finding("whole game", figures=(change,), facts=[Record(change, "The River", 10)]))
    assert sheet.effects == [("Winning margin", "23 → 37")]
    assert sheet.remarks == [
        "No official set raises the winning margin as much: +14 here, and +10 for The River, which comes nearest."
    ]


def test_a_majority_pays_points_and_another_reading_says_what_it_is():
    assert amount("token.wine.most", 10) == "10 points"
    assert other_reading(MILLERS, "role.beekeeper.inner_pays_once") == "if the beekeeper's inner block pays only once"


def test_a_comparison_takes_the_sheets_verdict_and_not_that_of_a_what_if():
    def told(kind, words):
        return Statement(
            "", tone="problem", rows=(Row("", words),), kind=kind, subject="role:miller", verdict="too weak"
        )

    side = side_by_side.Side(None, "", None, report_with(told("what if", "too strong"), told("role", "seldom taken")))
    assert side_by_side._verdict(side, judged(Ledger(), 0).figures[0]) == "seldom taken"


def test_how_often_an_action_is_bought_bears_out_its_verdict():
    ledger = Ledger()
    for subject, bought in (("prices:all", 1.5), ("action:a", 0.9), ("action:b", 0.02), ("action:c", 0.58)):
        ledger.add(reading(bought, 0.001).named(subject, "purchases"))
    ledger.put(replace(ledger.add(reading(4.8, 0.1).named("action:a", "purchase_share")), verdict="dominant"))
    assert [actions.use(Run(outcome_with(ledger)), f"action:{name}", "") for name in "abc"] == [
        "60% of all purchases", "a team buys it once in 50 games", "a team buys it 0.6 times a game",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ({"points": 2, "threshold": 5}, "1 → 2 task points"),
        ({"points": 1, "threshold": 7, "bonus": 3}, "ask 5 → 7; bonus 0 → 3"),
        ({"enabled": False}, "in the deck → left out"),
    ],
)
def test_a_tuned_task_shows_only_the_numbers_that_move(settings, shown):
    printed = load_rules(["base"], team=True)
    tuned = change(printed, {f"task.road-5.{field}": value for field, value in settings.items()})
    assert tasks.task_change(printed, tuned, "task:road-5") == shown


@pytest.mark.slow
def test_a_what_if_is_drawn_among_the_precedents(run_study):
    variants = {"plain": {"role.beekeeper.figure": "meeple"}, "rich": {"role.beekeeper.points": 30}}
    options = {"focus": ["beekeeper"], "games": 2400, "calibrate": False, "players": 3}
    report = studies.report_on(run_study("tiles", variants=variants, **options)[1])
    rows = {row.name: row for row in report.rows}
    assert rows["rich"].detail == "beekeeper points in play 2 → 30; points at the end stay 2"
    assert (rows["plain"].verdict, rows["plain"].per) == ("too strong", "of all points")
    assert rows["beekeeper as it is now"].change == "keep 2 points"
    assert {"beekeeper", "beekeeper: plain", "beekeeper: rich", "abbot"} <= set(report.charts[0].data["label"])
