"""The charts and tables of a tuning."""

from collections.abc import Iterator

from analysis.search.variants import ADVISED
from analysis.studies.actions.targets import Targets
from analysis.studies.tune.findings import Facts, targets
from reports.formats import Format, floats
from reports.model import Chart, Intervals, Table
from reports.studies.actions import fair, target_charts
from reports.studies.display import LINES, intervals, table
from reports.text import sentence_case
from reports.words.actions import plain
from reports.words.names import measure_name
from reports.words.run import Run
from reports.words.settings import setting_name
from reports.words.sureness import plain_verdict


def question(run: Run) -> str:
    facts = run.has(Facts)
    prices = facts and all(key.endswith(".price") for key in facts.settings)
    return "What should the actions cost?" if prices else "Which numbers would be fair?"


def columns(run: Run) -> tuple[str, ...]:
    return "", "With the new numbers", "Now → try", "How sure"


def notes(run: Run) -> Iterator[str]:
    yield "Whole numbers were searched on some deals, and the best played again on new ones. Only those are results."
    if run.has(Targets):
        yield fair(run.facts(Targets))


def charts(run: Run) -> Iterator[Chart]:
    if not run.outcome.recommended:
        return
    yield Intervals(
        "How far can each number move?",
        "The number to try, and roughly how far it can move alone and stay as fair.",
        intervals((setting_name(run.rules, row.at), row) for row in run.select(ADVISED, at=None)),
        "value",
    )
    series, ledger = {run.facts(Facts).before: "now", "": "with the new numbers"}, run.outcome.ledger
    if run.has(Targets):
        yield from target_charts(run, series)
    own = {row.measure: row.unit for row in targets(ledger) if row.subject.startswith(("task:", "role:"))}
    for measure, unit in own.items():
        rows = (
            (run.name(row.subject), row, {"series": legend, "band_low": row.band_low, "band_high": row.band_high})
            for variant, legend in series.items()
            for row in targets(ledger, variant)
            if row.measure == measure
        )
        title, data = f"Is the {measure_name(measure)} on target?", intervals(rows, verdicts=False)
        yield Intervals(title, LINES, data, measure_name(measure), unit.startswith("share"), band_label="target")


def tables(run: Run) -> Iterator[Table]:
    if not run.outcome.recommended:
        return
    before = run.facts(Facts).before
    yield table(
        "The numbers side by side",
        "Each number before and after, and how far it can move alone and stay as fair.",
        (
            {"Setting": setting_name(run.rules, row.at), "Now": run.row(row.subject, "setting", before, row.at).value}
            | {"Try": row.value, "As fair from": row.low, "As fair up to": row.high}
            | {"Fixed": "yes" * (row.at in run.facts(Facts).fixed)}
            for row in run.select(ADVISED, at=None)
        ),
    )
    for shares, title in ((False, "The targets"), (True, "The targets in percentages")):
        rows = (
            {
                "Target": sentence_case(run.label(row)),
                "Before": run.row(row.subject, row.measure, before),
                "After": row,
                "Aim": Format(2 - shares, shares).span(*floats([row.band_low, row.band_high])),
                "Verdict": plain(plain_verdict(row)),
            }
            for row in targets(run.outcome.ledger)
            if row.unit.startswith("share") == shares
        )
        yield table(title, "With the present and the new numbers, on the same new deals.", rows)
    yield table(
        "The tasks at both price lists",
        "How often the teams that were dealt each task win, with no exchange of tasks on sale.",
        (
            {"Task": run.name(row.subject), "Before": (old := run.row(row.subject, row.measure, before))}
            | {"Verdict before": plain_verdict(old), "After": row, "Verdict": plain_verdict(row)}
            for row in (run.select("win_share", kind="task") if run.has(Targets) else ())
        ),
    )
