"""The findings of the `tasks` study."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from analysis.outcome import HIGHER, Checked, Finding, GameLink, Suggestion
from analysis.search.variants import ADVISED
from analysis.stats import FINE, UNDECIDED, Estimate, by_value, clearly_above, scarce
from analysis.studies.examples import extreme, typical
from analysis.studies.robustness import Robustness
from analysis.studies.tasks.gauge import TaskBands
from analysis.studies.tasks.hands import BEST, WORST, Hands
from analysis.studies.tasks.measures import OTHER_TIER, OUT_OF_ORDER, OVERLAP, Study
from analysis.studies.tasks.plan import DEFAULT_GAMES, GAMES_FOR_REFITS
from analysis.studies.tasks.thresholds import TIER_EDGE
from analysis.studies.teams.rows import GAME, LAST_TURN


@dataclass(frozen=True)
class Facts:
    bands: TaskBands
    turn: int  # of the one scale
    hands: Hands
    thorough: bool  # all the checks were played


def findings(study: Study, rows: pl.LazyFrame) -> Iterator[Finding]:
    ledger, wanting = study.ledger, study.needing_change()
    focus = study.experiment.in_focus("task")
    shares = [ledger.row(f"task:{task}", "win_share") for task in study.points if task in focus or not focus]
    shares.sort(key=lambda row: (row.id not in wanting, row.verdict == UNDECIDED, -row.reading.overshoot))
    yield from (_task(study, row, rows) for row in shares)
    edges = by_value(ledger.select(TIER_EDGE, variant=ADVISED))
    if study.advice and study.advice.settings and edges:
        checks = tuple(Checked("refit", row.variant.rpartition(" ")[2], row, not row.flagged) for row in study.refits)
        advice = Suggestion("change", study.advice.settings, games=GAMES_FOR_REFITS * (not checks))
        yield Finding("advice", figures=tuple(edges), checks=checks, advice=advice)
    if focus:
        return
    yield from _tiers(study)
    yield from _hands(study)
    if pairs := [row for row in ledger.select("interplay") if row.flagged]:
        yield Finding("pairs", figures=tuple(sorted(pairs, key=lambda row: -row.reading.overshoot)))
    if not scarce(length := ledger.row(GAME, "length")):
        games = typical(rows, LAST_TURN) + extreme(rows, -LAST_TURN, "shortest")
        yield Finding("length", GAME, figures=(length, *ledger.select("share_of_games")), games=games)


def _task(study: Study, row: Estimate, rows: pl.LazyFrame) -> Finding:
    checks = Robustness(study.ledger, study.plan.checks).of(row)
    if row.flagged:
        return Finding("task", row.subject, row.verdict, (row,), checks, _threshold(study, row), _games(rows, row))
    if study.misplaced(row.id):
        figures = study.ledger.row(row.subject, "fulfilled"), row
        return Finding("task", row.subject, OTHER_TIER, figures, (), _threshold(study, row), _games(rows, row))
    return Finding("task", row.subject, row.verdict or UNDECIDED, (row,), checks)


def _threshold(study: Study, row: Estimate) -> Suggestion:
    if not any(row.subject in knob.subjects for knob in study.knobs()):
        return Suggestion("redesign")
    enough = max(DEFAULT_GAMES, 2 * study.ledger.games)
    found = study.advice and study.advice.suggestion(study.ledger, row.subject, enough)
    return found or Suggestion("more games", games=enough)


def _games(rows: pl.LazyFrame, row: Estimate) -> tuple[GameLink, ...]:
    place = pl.col("done_task").list.eval(pl.element() == row.id)
    turn = pl.when(place.list.any()).then(pl.col("done_turn").list.get(place.list.arg_max(), null_on_oob=True))
    held = pl.when(pl.col("hand").list.contains(row.id)).then(LAST_TURN)
    return typical(rows, held, row.subject) + extreme(rows, -turn, "quickest", row.subject)


def _tiers(study: Study) -> Iterator[Finding]:
    """Where tiers cross, the figures are the task that is easier by the most than one that pays less, and that one."""
    gaps, tier = study.ledger.select("tier_gap"), study.points
    fulfilled = by_value(study.ledger.select("fulfilled", kind="task"))
    for verdict in (OUT_OF_ORDER, OVERLAP):
        if pairs := [tuple(map(int, row.id.split("+"))) for row in gaps if row.verdict == verdict]:
            crossing = ((a, b) for a in fulfilled for b in fulfilled if (tier[a.id], tier[b.id]) in pairs)
            widest = max(crossing, key=lambda both: both[0].reading.value - both[1].reading.value)
            yield Finding("tiers", "", verdict, widest, facts=sorted({tier for pair in pairs for tier in pair}))
    if gaps and all(row.verdict == FINE for row in gaps):
        yield Finding("tiers", "", FINE, tuple(gaps))


def _hands(study: Study) -> Iterator[Finding]:
    """The best and the worst hand were picked on other deals, and are named only if these deals bear that out."""
    better = study.ledger.row(GAME, "better_hand_wins")
    best, worst = (study.ledger.row(subject, "win_share") for subject in (BEST, WORST))
    if (better.reading - 0.5).sign() > 0:
        ends = (best, worst) if clearly_above(best, worst) else ()
        yield Finding("hands", GAME, HIGHER, (better, *ends), facts=study.hands)
