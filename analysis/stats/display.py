"""Estimates as the data of charts and tables."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from analysis.outcome import Table
from analysis.stats.estimate import Estimate

Cell = Estimate | str | float | None


def interval_rows(rows: Iterable[tuple[str, Estimate] | tuple[str, Estimate, Mapping[str, Any]]]) -> pd.DataFrame:
    """An `Intervals` chart's data from labels, estimates and maybe further columns. Unknown values are left out."""
    data = [
        {"label": label, "value": e.value, "low": e.low, "high": e.high, "verdict": e.verdict, **dict(*more)}
        for label, e, *more in rows
        if e.value is not None
    ]
    frame = pd.DataFrame(data or None, columns=None if data else ["label", "value", "low", "high", "verdict"])
    frame = frame.astype(dict.fromkeys(("value", "low", "high"), "float64"))
    return frame if frame["verdict"].any() else frame.drop(columns="verdict")


def table(title: str, caption: str, rows: Iterable[Mapping[str, Cell]]) -> Table:
    """A table in which an estimate is shown with its interval. Columns with nothing in them are left out."""
    data, percent = [], []
    for row in rows:
        cells: dict[str, Any] = {}
        for heading, cell in row.items():
            if isinstance(cell, Estimate):
                parts = {heading: cell.value, f"{heading} low": cell.low, f"{heading} high": cell.high}
                percent += list(parts) * cell.unit.startswith("share")
                cells |= parts
            else:
                cells[heading] = None if cell == "" else cell
        data.append(cells)
    frame = pd.DataFrame(data).dropna(axis="columns", how="all")
    return Table(title, caption, frame, tuple(name for name in dict.fromkeys(percent) if name in frame))
