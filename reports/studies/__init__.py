"""A study's report. The module with the study's name gives its heading, charts, tables and notes.

Each of `question`, `charts`, `tables` and `notes` is a function of the `Run`, and may be left out, as the module may.
"""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import pandas as pd

from analysis.outcome import Outcome
from analysis.verdicts import Verdict
from reports.model import ASKED, VERDICT_COLUMNS, Report, Statement
from reports.studies import comparison, display
from reports.text import listed, sentence_case
from reports.words import figures, what_ifs, worded
from reports.words.common import longer_run
from reports.words.names import set_name
from reports.words.real import tables as real_tables
from reports.words.run import Run
from reports.words.settings import changed_rules

MOST_IN_TITLE = 3


def report_on(outcome: Outcome, games: int | None = None) -> Report:
    """`games` are those that were played, if not the whole budget."""
    run, module = Run(outcome), f"{__name__}.{outcome.experiment.study}"
    own = import_module(module) if find_spec(module) else None

    def part(name: str, default: Any = ()) -> Any:
        return getattr(own, name)(run) if hasattr(own, name) else default

    findings, changes = [worded(finding, run) for finding in outcome.findings], changed_rules(outcome.rules)
    question = part("question", f"What does the study {outcome.experiment.study} find?")
    lead = _tested(outcome, outcome.ledger.games if games is None else games)
    variants = [run.name(f"variant:{name}") for name in outcome.experiment.variants]
    asked = listed([*changes, *variants, *["sweep"] * bool(outcome.experiment.sweep)], most=MOST_IN_TITLE)
    charts = (
        [*part("charts"), *comparison.charts(run)] if outcome.verdicts else [*comparison.charts(run), *part("charts")]
    )
    tables = [*comparison.tables(run), *part("tables", [display.all_figures(run)]), display.checks_table(run)]
    tables += real_tables(run)
    report = Report(
        f"{question} {' · '.join(filter(None, [asked, lead]))}",
        lead,
        outcome.rules,
        outcome.estimates,
        findings,
        [chart for chart in charts if len(chart.data)],
        [table for table in tables if len(table.data) and len(table.data.columns) > 1],
        [*part("notes"), *comparison.notes(run)],
        outcome.recommended,
        outcome.recommended_study,
        question,
        part("answer", "") or _answer(run, findings),
        changes,
        _next_step(outcome),
    )
    report.columns, report.effects_heading = part("columns", report.columns), part("effects", report.effects_heading)
    report.other_tables = outcome.other_tables
    report.verdicts = _verdicts(outcome.verdicts, findings) if outcome.verdicts else None
    report.columns = (*report.columns[:2], _numbers_heading(findings, report.columns[2]), report.columns[3])
    return report


def _verdicts(verdicts: Sequence[Verdict], findings: Sequence[Statement]) -> pd.DataFrame:
    advice = {row.subject: row.advice for finding in findings if finding.kind not in ASKED for row in finding.rows}
    rows = [
        (v.subject, v.players, v.verdict, str(v.reason), v.like.subject if v.like else "", told, v.variant)
        for whole in verdicts
        for told in [advice.get(whole.subject, "") * (not whole.variant)]
        for v in (whole, *whole.tables)
    ]
    return pd.DataFrame(rows, columns=list(VERDICT_COLUMNS)).astype({"players": "Int64"})


def _numbers_heading(findings: Sequence[Statement], usual: str) -> str:
    """The rows of variants show a figure before and after, and others a number to try."""
    headings = ("Before → after" if finding.kind in ASKED else usual for finding in findings if finding.rows)
    return " / ".join(dict.fromkeys(headings))


def _tested(outcome: Outcome, games: int) -> str:
    experiment, names = outcome.experiment, list(dict.fromkeys(player.name for player in outcome.players))
    seats, teams = figures.tables(experiment.tables), " in two teams" * bool(outcome.rules.team)
    who = f"{seats} {names[0]} players{teams}"
    if len(names) > 1:
        who = f"{listed(names, most=5)} at tables of {seats}{teams}"
    sets = " + ".join("base game" if each == "base" else set_name(each, outcome.rules) for each in outcome.rules.sets)
    seed = [f"seed {experiment.seed}"] * (experiment.seed != 1)
    return " · ".join([sentence_case(sets), who, figures.games(games), *seed])


def _answer(run: Run, findings: Sequence[Statement]) -> str:
    """What was asked, or else the worst that was found, in a sentence or two."""
    rows = [row for finding in findings for row in finding.rows]
    asked = [finding for finding in run.outcome.findings if finding.kind == "what if"]
    if len(asked) > 1 and len({finding.subject for finding in asked}) == 1:
        return what_ifs.answer(asked, run)
    first = next((f for f in findings if f.kind in ASKED or f.place == "answer"), None)
    if first or not rows:
        return (first or next((f for f in findings if f.place != "warning"), findings[0])).headline if findings else ""
    wrong, unsettled = ([row for row in rows if row.tone == tone] for tone in ("problem", "undecided"))
    if wrong:
        more = len(wrong) - 1
        worst = next(finding for finding in findings if wrong[0] in finding.rows)
        return worst.headline + f" {more} more need{'s' * (more == 1)} a look." * bool(more)
    if any(row.subject.startswith("strategy:") for row in rows):
        return next(finding for finding in findings if finding.rows).headline
    if len(unsettled) == len(rows):
        return "Too few games to judge anything yet."
    if unsettled:
        return "Nothing is clearly out of line, but not all is settled."
    near = sum(row.tone == "borderline" for row in rows)
    return (
        f"Nothing is out of line, and {near} {'is' if near == 1 else 'are'} borderline."
        if near
        else "All that was tested is fine."
    )


def _next_step(outcome: Outcome) -> str:
    asked = [f.advice.games for f in outcome.findings if f.advice and f.advice.step == "more games" and f.verdict]
    if outcome.recommended:
        more = " " + longer_run(max(asked), "the rest") if asked else ""
        return f"The numbers to try are in recommended.toml.{more}"
    return longer_run(max(asked), "every verdict, and numbers to try") if asked else ""
