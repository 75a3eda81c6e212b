"""Estimates as the data of charts and tables."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from analysis.stats import UNDECIDED, Estimate, scarce
from reports.model import Stacked, Table
from reports.text import sentence_case
from reports.words import TONES
from reports.words.actions import plain
from reports.words.figures import deciding
from reports.words.run import Run
from reports.words.sureness import plain_verdict, when

Cell = Estimate | str | float | None
Labelled = tuple[str, Estimate] | tuple[str, Estimate, Mapping[str, Any]]
LINES = "Lines show how far luck could have moved each figure."


def ends(row: Estimate) -> dict[str, float | None]:
    """A row's columns in a chart, with the interval that decides. Too few deals give no interval that could."""
    low, high = (None, None) if row.verdict and scarce(row) else deciding(row)
    return {"value": row.value, "low": low, "high": high}


def intervals(rows: Iterable[Labelled], *, verdicts: bool = True) -> pd.DataFrame:
    """An `Intervals` chart's data from labels, estimates and maybe further columns. Unknown values are left out."""
    data = [
        {"label": label, **ends(row), **(_judged(row) if verdicts and row.verdict else {}), **dict(*more)}
        for label, row, *more in rows
        if row.value is not None
    ]
    return pd.DataFrame(data).astype(dict.fromkeys(("value", "low", "high"), "float64") if data else {})


def _judged(row: Estimate) -> dict[str, str]:
    return {"verdict": plain_verdict(row), "tone": TONES.get(row.verdict, "problem")}


def table(title: str, caption: str, rows: Iterable[Mapping[str, object]]) -> Table:
    """A table in which an estimate is shown with its interval. Columns with nothing in them are left out."""
    data, units = [], dict[str, str]()
    for row in rows:
        cells: dict[str, Any] = {}
        for heading, cell in row.items():
            if isinstance(cell, Estimate):
                parts = {heading: cell.value, f"{heading} low": cell.low, f"{heading} high": cell.high}
                units |= dict.fromkeys(parts, cell.unit) if cell.unit else {}
                cells |= parts
            else:
                cells[heading] = None if cell == "" else cell
        data.append(cells)
    frame = pd.DataFrame(data).dropna(axis="columns", how="all")
    units = {heading: unit for heading, unit in units.items() if heading in frame}
    return Table(title, caption, frame, tuple(h for h, unit in units.items() if unit.startswith("share")), units=units)


def verdict(row: Estimate) -> dict[str, Cell]:
    return {"Verdict": plain_verdict(row), "Games to settle it": row.games_needed}


def points_by_source(run: Run, rows: Mapping[str, Mapping[str, Estimate]]) -> tuple[Stacked, Table]:
    """`rows` holds each source's points, under the name of each bar."""
    shown = {run.name(source): bars for source, bars in rows.items() if run.in_play(source)}
    data = [
        {"label": label, "series": name, "value": row.value}
        for name, bars in shown.items()
        for label, row in list(bars.items())[:9]
        if (row.value or 0) > 0
    ]
    caption = "A player's mean points in a game, by what they were scored for."
    return (
        Stacked("Where do the points come from?", caption, pd.DataFrame(data), "points"),
        table("Points by source", caption, ({"Source": name, **bars} for name, bars in shown.items())),
    )


def checks_table(run: Run) -> Table:
    """A row for each judged subject, and a column for each check."""
    rows: dict[str, dict[str, Cell]] = {}
    for finding in run.outcome.findings:
        for check in (check for check in finding.checks or () if check.again.verdict):
            again, first = check.again, check.first or run.row(check.again.subject, check.again.measure)
            row = rows.setdefault(again.subject, {"Subject": run.name(again.subject), "As asked": _short(first)})
            row[sentence_case(when(run, check))] = _short(again)
    caption = "Each verdict again, with one assumption changed at a time. A question mark: too few games to tell."
    return table("Do the verdicts hold?", caption, rows.values())


def _short(row: Estimate) -> str:
    return "?" if row.verdict == UNDECIDED else plain(plain_verdict(row))


def all_figures(run: Run) -> Table:
    """For a study that lays out no tables of its own."""
    rows = (row for row in run.outcome.ledger if not (row.variant or row.at))
    data = [
        {"Figure": run.label(r), "Value": r.value, "Value low": r.low, "Value high": r.high, "Unit": r.unit}
        for r in rows
    ]
    return Table("All figures", "Shares run from 0 to 1.", pd.DataFrame(data))
