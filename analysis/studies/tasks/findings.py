"""The findings of the `tasks` study."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from analysis.outcome import Finding, GameLink
from analysis.spec.plan import Lab
from analysis.stats import clearly_above, scarce
from analysis.studies.examples import extreme, typical
from analysis.studies.robustness import Robustness
from analysis.studies.tasks.hands import BEST, WORST, Hands
from analysis.studies.tasks.plan import Plan
from analysis.studies.teams import findings as of_teams
from analysis.studies.teams.rows import GAME, LAST_TURN
from analysis.subject import Subject


@dataclass(frozen=True)
class Facts:
    turn: int  # of the one scale
    hands: Hands
    thorough: bool  # all the checks were played


def findings(lab: Lab, plan: Plan, hands: Hands) -> Iterator[Finding]:
    ledger, focus, rows = lab.ledger, lab.experiment.focus, lab.rows(plan.games)
    robustness = Robustness(ledger, plan.checks)
    if not focus:
        yield of_teams.hand_luck(robustness)
        yield from of_teams.ladder(robustness)
    for finding in (each for each in of_teams.tasks(robustness) if each.subject in focus or not focus):
        yield replace(finding, games=_games(rows, Subject(finding.subject)) if finding.figures[0].flagged else ())
    if focus:
        return
    best, worst = (ledger.row(subject, "win_share") for subject in (BEST, WORST))
    if clearly_above(best, worst):
        yield Finding("hands", GAME, figures=(best, worst), facts=hands)
    if pairs := [row for row in ledger.select("interplay") if row.flagged]:
        yield Finding("pairs", figures=tuple(sorted(pairs, key=lambda row: -row.reading.overshoot)))
    if not scarce(length := ledger.row(GAME, "length")):
        games = typical(rows, LAST_TURN) + extreme(rows, -LAST_TURN, "shortest")
        yield Finding("length", GAME, figures=(length, *ledger.select("share_of_games")), games=games)


def _games(rows: pl.LazyFrame, task: Subject) -> tuple[GameLink, ...]:
    place = pl.col("done_task").list.eval(pl.element() == task.id)
    turn = pl.when(place.list.any()).then(pl.col("done_turn").list.get(place.list.arg_max(), null_on_oob=True))
    held = pl.when(pl.col("hand").list.contains(task.id)).then(LAST_TURN)
    return typical(rows, held, task) + extreme(rows, -turn, "quickest", task)
