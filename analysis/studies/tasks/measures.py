"""From the task study's games to its estimates."""

from dataclasses import replace

import polars as pl

from analysis.search.gauge import Setup
from analysis.spec.plan import Lab
from analysis.stats import Ledger, Reading, means
from analysis.studies.tasks import hands
from analysis.studies.tasks.plan import ALONE, BY_ACCIDENT, Plan
from analysis.studies.teams.aims import TaskBands
from analysis.studies.teams.prices import enter
from analysis.studies.teams.rows import GAME, LAST_TURN, TaskRecord, game_rows, median_last_turn
from analysis.studies.teams.tasks import CASUAL_LUCK, HAND_LUCK, TaskGauge, dealt_tasks, scale
from sim.model import RuleSet

MEASURES = ("over", "interplay", "hand_spread", "decided_by_hands")
CURVE_STEP = 5  # turns


def measure(lab: Lab, plan: Plan, bands: TaskBands) -> tuple[list[Reading], int, hands.Hands]:
    """Returns the figures that the aims speak of, the turn of the one scale, and the hands."""
    ledger, rules, rows = lab.ledger, lab.rules, lab.rows(plan.games)
    present = TaskGauge(bands).read(lab, Setup.of(lab), plan.games.games)
    for check in plan.checks:
        own = bands.model_copy(update={"hand_luck": bands.casual_hand_luck}) if check.kind == "skill" else bands
        for reading in TaskGauge(own).read(lab, check.setup, plan.check_games):
            ledger.add(reading, variant=check.name)
            if check.kind == "skill" and reading.measure == HAND_LUCK:
                present.append(replace(reading, measure=CASUAL_LUCK))
    enter(ledger, present)
    turn, turns = int(ledger.add(median_last_turn(rows)).value or 0), _curve_turns(lab.rows(plan.played_on))
    played_on, accident = (TaskRecord.of(lab.rows(arm)) for arm in (plan.played_on, plan.accident))
    for variant, in_game, record in (("", TaskRecord.of(rows), played_on), (BY_ACCIDENT, accident, accident)):
        ledger.add_all(scale(record, rules, turn), variant=variant)
        _enter_curves(ledger, in_game, rules, turns, variant, in_game=True)
        _enter_curves(ledger, record, rules, turns, variant, in_game=False)
    for arm in plan.alone:
        ledger.add_all(scale(TaskRecord.of(lab.rows(arm)), arm.match.rules, turn), variant=ALONE)
    _enter_lengths(ledger, rows, turns)
    return present, turn, hands.measure(ledger, rows, lab.rows(plan.played_on), rules, bands.pair)


def _curve_turns(rows: pl.LazyFrame) -> list[int]:
    last = int(rows.select(pl.col("turns").max()).collect(engine="streaming").item() or 0)
    step = CURVE_STEP * (1 + last // 150)
    return [*range(step, last, step), last] if last else []


def _enter_curves(
    ledger: Ledger, record: TaskRecord, rules: RuleSet, turns: list[int], variant: str, *, in_game: bool
) -> None:
    name = "fulfilled_in_game" if in_game else "fulfilled"
    for task in dealt_tasks(rules):
        for turn, reading in zip(turns, record.curve(task, turns, in_game=in_game), strict=True):
            ledger.add(reading.named(f"task:{task}", name, "share"), variant=variant, at=turn)


def _enter_lengths(ledger: Ledger, rows: pl.LazyFrame, turns: list[int]) -> None:
    for turn, over in means(game_rows(rows), **{str(turn): turn >= LAST_TURN for turn in turns}).items():
        ledger.add(over.named(GAME, "over", "share"), at=turn)
