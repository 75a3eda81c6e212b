"""From the task study's games to its estimates."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import combinations

import polars as pl

from analysis.search.advice import Advice
from analysis.search.gauge import Setup, tolerant
from analysis.search.knobs import Knob, threshold_knob
from analysis.search.refits import CONFIRM_STREAM, refit_budget, under_refits
from analysis.search.rounds import Survey
from analysis.search.search import Search, Settings
from analysis.search.space import for_advice
from analysis.search.variants import ADVISED
from analysis.spec.experiment import Experiment
from analysis.spec.plan import Lab
from analysis.stats import FEWEST_DEALS, Estimate, Ledger, Reading, exact, means
from analysis.studies.tasks import gauge, hands, thresholds
from analysis.studies.tasks.gauge import TaskBands, TaskGauge, dealt_tasks, tiers
from analysis.studies.tasks.plan import ALONE, BY_ACCIDENT, Plan
from analysis.studies.teams.rows import (
    GAME,
    GAME_MEASURES,
    LAST_TURN,
    TaskRecord,
    game_readings,
    game_rows,
    median_last_turn,
)
from sim.model import RuleSet

MEASURES = (
    *GAME_MEASURES, "fulfilled", "fulfilled_in_game", "over", "fitting_tier", "fitting_threshold", "tier_gap",
    "tier_edge", "interplay", "better_hand_wins", "hand_spread", "decided_by_hands",
)  # fmt: skip
CURVE_STEP = 5  # turns
OUT_OF_ORDER, OVERLAP, OTHER_TIER = "out of order", "overlap", "other tier"


@dataclass
class Study:
    """The estimates, and what the report needs beside them."""

    experiment: Experiment
    rules: RuleSet
    plan: Plan
    ledger: Ledger
    turn: int  # of the one scale
    hands: hands.Hands
    advice: Advice | None = None
    refits: list[Estimate] = field(default_factory=list)  # the advice's targets, under players fitted to it

    @property
    def points(self) -> dict[str, int]:
        return {task: points for points, tier in tiers(self.rules).items() for task in tier}

    def misplaced(self, task: str) -> bool:
        """Whether some other tier is clearly nearer than its own."""
        return self.ledger.row(f"task:{task}", "fitting_tier").flagged

    def needing_change(self) -> list[str]:
        rows = (self.ledger.row(f"task:{task}", "win_share") for task in self.points)
        return [row.id for row in rows if row.flagged or self.misplaced(row.id)]

    def knobs(self) -> list[Knob]:
        """The thresholds to search: those of the tasks in focus that do not fit, and any that are tied to them."""
        focus = self.experiment.in_focus("task")
        wanting = [task for task in self.needing_change() if task in focus or not focus]
        found = [threshold_knob(task) for task in thresholds.adjustable(self.rules) if task.id in wanting]
        return for_advice(self.experiment, self.rules, [knob for knob in found if knob])


def measure(lab: Lab, plan: Plan, bands: TaskBands) -> Study:
    ledger, rules, rows = lab.ledger, lab.rules, lab.rows(plan.games)
    real, played_on = TaskRecord.of(rows), TaskRecord.of(lab.rows(plan.played_on))
    accident = TaskRecord.of(lab.rows(plan.accident))
    turn = int(ledger.add(median_last_turn(rows)).value or 0)
    fulfilled = gauge.scale(played_on, rules, turn)
    ledger.add_all(gauge.overruled(gauge.win_shares(real, rules, bands.win_share), fulfilled, rules))
    for points, tier in tiers(rules).items():
        ledger.add(gauge.median([real.win_share(task) for task in tier]).named(f"tier:{points}", "win_share", "share"))
    _enter_scale(ledger, fulfilled, rules)
    ledger.add_all(gauge.scale(accident, rules, turn), variant=BY_ACCIDENT)
    ledger.add_all(game_readings(rows))
    turns = _curve_turns(lab.rows(plan.played_on))
    _enter_lengths(ledger, rows, turns)
    for variant, in_game, record in (
        ("", True, real),
        ("", False, played_on),
        (BY_ACCIDENT, True, accident),
        (BY_ACCIDENT, False, accident),
    ):
        _enter_curves(ledger, record, rules, turns, variant, in_game)
    for check in plan.exchanges:
        exchanging = TaskRecord.of(lab.rows(plan.exchange_arm(check)))
        ledger.add_all(gauge.win_shares(exchanging, rules, bands.win_share), variant=check.name)
    thrifty = TaskGauge(turn, bands.win_share, thrifty=True)
    for check in plan.checks:
        ledger.add_all(thrifty.read(lab, check.setup, plan.check_games), variant=check.name)
    for arm in plan.alone:
        dealt = gauge.scale(TaskRecord.of(lab.rows(arm)), arm.match.rules, turn)
        ledger.add_all(dealt, variant=ALONE)
    held = hands.measure(ledger, rows, lab.rows(plan.played_on), rules, bands.pair)
    return Study(lab.experiment, rules, plan, ledger, turn, held)


def _enter_scale(ledger: Ledger, fulfilled: list[Reading], rules: RuleSet) -> None:
    medians, marks = gauge.tier_medians(fulfilled, rules), gauge.tier_marks(fulfilled, rules)
    ledger.add_all([*fulfilled, *medians.values()])
    points = {f"task:{task.id}": task.points for task in rules.tasks}
    for reading in fulfilled:
        own = points[reading.subject]
        row = ledger.add(gauge.fitting_tier(reading, marks, own))
        sure = reading.groups >= FEWEST_DEALS
        possible = gauge.possible_tiers(reading, marks, own, len(fulfilled)) if sure else list(medians)
        verdict = (
            "undecided" if not sure else "fine" if possible == [own] else "undecided" if own in possible else OTHER_TIER
        )
        if row.value is not None:
            row = replace(row, low=min(*possible, row.value), high=max(*possible, row.value))
        ledger.put(replace(row, verdict=verdict))
    _enter_tier_order(ledger, {reading.subject: reading for reading in fulfilled}, medians, rules)


def _enter_tier_order(
    ledger: Ledger, fulfilled: dict[str, Reading], medians: dict[int, Reading], rules: RuleSet
) -> None:
    """A dearer tier should be fulfilled less often: by its median, and without overlap, by every one of its tasks."""
    by_tier = {points: [fulfilled[f"task:{task}"] for task in tier] for points, tier in tiers(rules).items()}
    for dear, cheap in combinations(medians, 2):
        row = ledger.add(
            (medians[cheap] - medians[dear]).named(f"tiers:{dear}+{cheap}", "tier_gap", "share difference")
        )
        gaps = [easy - hard for easy in by_tier[cheap] for hard in by_tier[dear]]
        spans = [gap.interval(len(gaps)) if gap.groups >= FEWEST_DEALS else (-1.0, 1.0) for gap in gaps]
        verdict = "fine" if all(low > 0 for low, _ in spans) else "undecided"
        verdict = OUT_OF_ORDER if row.sign < 0 else OVERLAP if any(high < 0 for _, high in spans) else verdict
        ledger.put(replace(row, verdict=verdict))


def _curve_turns(rows: pl.LazyFrame) -> list[int]:
    last = int(rows.select(pl.col("turns").max()).collect(engine="streaming").item() or 0)
    step = CURVE_STEP * (1 + last // 150)
    return [*range(step, last, step), last] if last else []


def _enter_curves(
    ledger: Ledger, record: TaskRecord, rules: RuleSet, turns: list[int], variant: str, in_game: bool
) -> None:
    name = "fulfilled_in_game" if in_game else "fulfilled"
    for task in dealt_tasks(rules):
        for turn, reading in zip(turns, record.curve(task, turns, in_game=in_game), strict=True):
            ledger.add(reading.named(f"task:{task}", name, "share"), variant=variant, at=turn)
        if in_game:
            ledger.add(record.fulfilled(task, in_game=True).named(f"task:{task}", name, "share"), variant=variant)


def _enter_lengths(ledger: Ledger, rows: pl.LazyFrame, turns: list[int]) -> None:
    for turn, over in means(game_rows(rows), **{str(turn): turn >= LAST_TURN for turn in turns}).items():
        ledger.add(over.named(GAME, "over", "share"), at=turn)


def advise_thresholds(lab: Lab, study: Study, bands: TaskBands) -> None:
    """Search the thresholds of the tasks that do not fit. One that fits keeps its own as `fitting_threshold`."""
    ledger, knobs = study.ledger, study.knobs()
    searched = [subject.id for knob in knobs for subject in knob.subjects]
    if knobs and study.plan.advice_games:
        marks = gauge.tier_marks([row.reading for row in ledger.select("fulfilled", kind="task")], study.rules)
        thrifty = TaskGauge(study.turn, bands.win_share, thrifty=True)
        meter = thresholds.ThresholdGauge(thrifty, searched, thresholds.tier_bands(marks))
        refitting = refit_budget(Setup.of(lab), study.plan.advice_games)

        def bench(settings: Settings, subjects: Collection[str], name: str, stream: int) -> Survey:
            return meter.survey(lab, replace(Setup.of(lab).changed(name, settings), stream=stream))

        study.advice = Advice(lab.rules, Search(bench, study.plan.advice_games - 2 * refitting).run(knobs))
        study.advice.enter(ledger)
        if study.advice.settings and refitting:
            advised = replace(Setup.of(lab).changed(ADVISED, study.advice.settings), stream=CONFIRM_STREAM)
            for name, readings in under_refits(lab, meter, advised, refitting).items():
                study.refits += [ledger.add(tolerant(r), variant=name) for r in readings.values() if r.band]
    for task in thresholds.adjustable(study.rules):
        subject, key = f"task:{task.id}", f"task.{task.id}.threshold"
        if study.advice and key in study.advice.settings:
            ledger.add(exact(study.advice.settings[key]).named(subject, "fitting_threshold"))
        elif task.id not in searched and ledger.row(subject, "win_share").verdict == "fine":
            ledger.add(exact(task.threshold).named(subject, "fitting_threshold"))
