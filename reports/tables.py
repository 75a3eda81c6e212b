"""A result table as the cells that readers see, and as a CSV file."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd

from reports import text
from reports.formats import DASH, floats, format_for
from reports.model import Chart, Table

MAX_ROWS = 700  # shown in a page; the CSV file has them all
LONG_TEXT = 24  # letters, from which a cell may wrap


@dataclass(frozen=True)
class Cell:
    text: str
    span: str = ""  # its interval
    order: float | None = None  # what a number sorts by


@dataclass(frozen=True)
class Column:
    heading: str
    cells: list[Cell]
    numeric: bool = False

    @cached_property
    def wraps(self) -> bool:
        return any(len(cell.text) > LONG_TEXT for cell in self.cells)


@dataclass(frozen=True)
class Grid:
    table: Table
    columns: list[Column]

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    @property
    def caption(self) -> str:
        spans = any(cell.span for column in self.columns for cell in column.cells)
        notes = [self.table.caption]
        if spans and "interval" not in self.table.caption:
            notes.append("In brackets: the 95% interval.")
        if len(self.table.data) > MAX_ROWS:
            notes.append(f"These are the first {MAX_ROWS} of {len(self.table.data):,} rows.")
        return " ".join(notes).strip()


def lay_out(table: Table) -> Grid:
    """Columns named X, "X low" and "X high" become one."""
    data = {str(name): list(column)[:MAX_ROWS] for name, column in table.data.items()}
    bounded = [name for name in data if f"{name} low" in data and f"{name} high" in data]
    bounds = {f"{name} {end}" for name in bounded for end in ("low", "high")}
    columns = []
    for name, cells in data.items():
        if name in bounded:
            columns.append(_estimates(name, cells, data[f"{name} low"], data[f"{name} high"], name in table.percent))
        elif name not in bounds:
            columns.append(_plain(name, cells, name in table.percent))
    return Grid(table, columns)


def table_file(table: Table) -> bytes:
    return _csv_file(table.data, dict.fromkeys(table.percent, "share") | dict(table.units))


def chart_file(chart: Chart) -> bytes:
    axis = ", ".join(filter(None, [chart.axis, "share" * chart.percent]))
    units = dict.fromkeys(("value", "low", "high", "band_low", "band_high"), axis) | {"x": getattr(chart, "x_axis", "")}
    return _csv_file(chart.data.drop(columns="tone", errors="ignore"), units)


def _csv_file(data: pd.DataFrame, units: Mapping[str, str]) -> bytes:
    """A line for each row, and a byte-order mark, by which Excel knows UTF-8."""

    def heading(name: object) -> object:
        unit = units.get(str(name), "")
        scale = "; 1 is 100%" * (unit in ("share", "share difference") or unit.endswith(", share"))
        return _stored(f"{name} ({unit}{scale})" if unit else name)

    safe = data.astype(object).map(_stored).rename(columns=heading)
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig", "replace")


def _stored(cell: object) -> object:
    if isinstance(cell, float):
        return f"{cell:.10g}" if math.isfinite(cell) else ""
    return text.spreadsheet(text.one_line(cell) if isinstance(cell, str) else cell)


def _estimates(heading: str, values: list[object], lows: list[object], highs: list[object], percent: bool) -> Column:
    with np.errstate(invalid="ignore"):
        number = format_for(values, percent=percent, widths=floats(highs) - floats(lows))
    cells = [
        Cell(number(value) if math.isfinite(value) else DASH, number.span(low, high), _order(value))
        for value, low, high in zip(floats(values), floats(lows), floats(highs), strict=True)
    ]
    return Column(heading, cells, numeric=True)


def _plain(heading: str, values: list[object], percent: bool) -> Column:
    number = format_for(filter(_is_number, values), percent=percent)
    cells = [
        Cell(number(float(value)), order=_order(float(value))) if _is_number(value) else Cell(_words(value))  # type: ignore[arg-type]
        for value in values
    ]
    return Column(heading, cells, numeric=any(cell.order is not None for cell in cells))


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _order(value: float) -> float | None:
    return float(f"{value:.8g}") if math.isfinite(value) else None


def _words(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(map(_words, value)) or DASH
    return DASH if value is None or value is pd.NA else text.one_line(value) or DASH
