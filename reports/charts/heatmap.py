"""A grid of values as colours, with the numbers in the cells where they fit."""

import math
from string import ascii_uppercase

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.colors import to_hex

from reports.art.shapes import Shape, box
from reports.art.tiles import Artist
from reports.canvas import LEADING, MARGIN, MUTED, SIZE, SMALL, Canvas, measure, wrap
from reports.charts import parts
from reports.charts.parts import NARROW, Piece, Scale
from reports.formats import Format, format_for
from reports.model import HeatMap

MAX_ROWS = 60
MAX_COLUMNS = 24
CELL_HEIGHT = 26
CELL_TEXT = 11.0
WIDEST_CELL = 110
KEY_STEPS = 24


def prepare(chart: HeatMap) -> pd.DataFrame:
    data = parts.tidy(chart.data, ("row", "column"), ("value",))
    return data if np.isfinite(data["value"]).any() else data[:0]


def describe(chart: HeatMap, data: pd.DataFrame) -> str:
    ranked = data[np.isfinite(data["value"])].sort_values("value", ascending=False)
    number = format_for(ranked["value"], percent=chart.percent)
    cells = [f"{row} with {column}: {number(value)}" for row, column, value in ranked.to_numpy()]
    if len(cells) <= 12:
        return "; ".join(cells)
    return f"Of {len(cells)} cells the highest are {'; '.join(cells[:3])}. The lowest are {'; '.join(cells[-3:])}"


def draw(canvas: Canvas, chart: HeatMap, data: pd.DataFrame, artist: Artist, piece: Piece) -> None:
    rows, columns = list(dict.fromkeys(data["row"])), list(dict.fromkeys(data["column"]))
    columns = rows if set(rows) == set(columns) else columns
    if len(rows) > MAX_ROWS or len(columns) > MAX_COLUMNS:
        canvas.paragraph(f"The top left of {len(rows)} rows and {len(columns)} columns.", size=SMALL, colour=MUTED)
        rows, columns = rows[:MAX_ROWS], columns[:MAX_COLUMNS]
    values = {(row, column): value for row, column, value in data.to_numpy() if math.isfinite(value)}
    shades = _shades(chart, list(values.values()))
    labels = parts.label_column(rows, canvas.width * 0.38)
    stacked = canvas.width <= NARROW and (labels > 100 or labels + 34 * len(columns) > canvas.width)
    left = MARGIN if stacked else MARGIN + labels + 8
    cell = min(WIDEST_CELL, (canvas.width - MARGIN - left) / len(columns))
    number = _cell_format(chart, list(values.values()), cell)
    _colour_key(canvas, chart, shades)
    _heads(canvas, columns, left, cell)
    shapes = []
    for row in piece.of(rows):
        height = _row_label(canvas, row, None if stacked else labels)
        for place, column in enumerate(columns):
            value, x = values.get((row, column)), left + place * cell
            colour = "#f4f5f7" if value is None else _colour(chart, shades(value))
            shapes.append(Shape(box(x, canvas.y, x + cell, canvas.y + height), colour, "#ffffff", 1.5))
            if value is not None and number:
                ink = parts.ink_on(colour)
                canvas.text(
                    x + cell / 2, canvas.y + height / 2, number(value), align="center", size=CELL_TEXT, colour=ink
                )
        canvas.y += height
    canvas.paint(shapes)
    canvas.y += MARGIN


def _shades(chart: HeatMap, values: list[float]) -> Scale:
    """From values to shares of the colour map, with any centre in its middle."""
    ends = values if chart.centre is None else [*values, *(2 * chart.centre - value for value in values)]
    return Scale.around(ends, 0, 1, percent=chart.percent, pad=0)


def _colour(chart: HeatMap, shade: float) -> str:
    return to_hex(mpl.colormaps["Blues" if chart.centre is None else "RdBu"](0.08 + 0.84 * shade))


def _cell_format(chart: HeatMap, values: list[float], cell: float) -> Format | None:
    spread = [(max(values) - min(values)) / 3]
    for decimals in range(format_for(values, percent=chart.percent, widths=spread).decimals, -1, -1):
        number = Format(decimals, chart.percent)
        if max(measure(number(value), CELL_TEXT) for value in values) <= cell - 4:
            return number
    return None


def _colour_key(canvas: Canvas, chart: HeatMap, shades: Scale) -> None:
    if chart.axis:
        canvas.paragraph(chart.axis, size=SMALL, colour=MUTED)
    key = Scale(shades.low, shades.high, MARGIN, MARGIN + 260, chart.percent)
    edges = np.linspace(key.start, key.end, KEY_STEPS + 1)
    colours = [_colour(chart, (step + 0.5) / KEY_STEPS) for step in range(KEY_STEPS)]
    top = canvas.y
    canvas.paint([Shape(box(edges[n], top, edges[n + 1], top + 9), c, c, 0.5) for n, c in enumerate(colours)])
    parts.tick_labels(canvas, key.ticks(), top + 19)
    canvas.y += 34


def _heads(canvas: Canvas, columns: list[str], left: float, cell: float) -> None:
    """Headings that fit no column are lettered, with a key above the grid."""
    words = [word for column in columns for word in column.replace("-", "- ").split()]
    heads = [wrap(column, cell - 4, SMALL, most=9) for column in columns]
    if any(measure(word, SMALL) > cell - 4 for word in words) or max(map(len, heads)) > 4:
        heads = [[letter] for letter in ascii_uppercase[: len(columns)]]
        for (letter,), column in zip(heads, columns, strict=True):
            canvas.block(MARGIN, canvas.y, [letter], size=SMALL, bold=True)
            canvas.y += canvas.block(MARGIN + 18, canvas.y, wrap(column, canvas.width - 30, SMALL), size=SMALL) + 1
        canvas.y += 8
    canvas.y += max(map(len, heads)) * SMALL * LEADING
    for place, lines in enumerate(heads):
        top = canvas.y - len(lines) * SMALL * LEADING
        canvas.block(left + (place + 0.5) * cell, top, lines, size=SMALL, align="center")
    canvas.y += 3


def _row_label(canvas: Canvas, label: str, beside: float | None) -> float:
    """Write a label in a column of this width, or above its row. Returns the row's height."""
    if beside is None:
        canvas.y += 4 + canvas.block(MARGIN, canvas.y + 3, wrap(label, canvas.width - 2 * MARGIN, SMALL), size=SMALL)
        return CELL_HEIGHT
    lines = wrap(label, beside)
    words = len(lines) * SIZE * LEADING
    height = max(CELL_HEIGHT, words + 6)
    canvas.block(MARGIN, canvas.y + (height - words) / 2, lines)
    return height
