"""A bar per label, divided into its parts. Negative parts grow to the left of zero."""

import numpy as np
import pandas as pd

from reports.art.shapes import Shape, box
from reports.art.tiles import Artist
from reports.canvas import LEADING, MARGIN, MUTED, SIZE, SMALL, Canvas, measure, segment, wrap
from reports.charts import parts
from reports.charts.parts import NARROW, Pen, Piece, Scale
from reports.formats import Format, format_for
from reports.model import Stacked

MAX_BARS = 60
BAR = 26


def prepare(chart: Stacked) -> pd.DataFrame:
    data = parts.tidy(chart.data, ("label", "series"), ("value",))
    return data[np.isfinite(data["value"]) & (data["value"] != 0)]


def describe(chart: Stacked, data: pd.DataFrame) -> str:
    number = format_for(data["value"], percent=chart.percent)
    return "; ".join(
        f"{label}: " + ", ".join(f"{name} {number(value)}" for _, name, value in bar.to_numpy())
        for label, bar in list(data.groupby("label", sort=False))[:16]
    )


def draw(canvas: Canvas, chart: Stacked, data: pd.DataFrame, artist: Artist, piece: Piece) -> None:
    colours = {name: parts.series_pen(number).colour for number, name in enumerate(dict.fromkeys(data["series"]))}
    parts.legend(canvas, [(name, Pen(colour)) for name, colour in colours.items() if name])
    bars = list(data.groupby("label", sort=False))
    if len(bars) > MAX_BARS:
        canvas.paragraph(f"The first {MAX_BARS} of {len(bars)} bars.", size=SMALL, colour=MUTED)
    stacked = canvas.width <= NARROW
    labels = canvas.width - 2 * MARGIN if stacked else parts.label_column(data["label"], canvas.width * 0.32)
    reach = data.groupby(["label", data["value"] > 0])["value"].sum()
    start = MARGIN + (0 if stacked else labels + 10)
    scale = Scale.around([0, *reach], start, canvas.width - 2 * MARGIN, percent=chart.percent, pad=0)
    number = format_for(data["value"], percent=chart.percent, widths=[(scale.high - scale.low) / 30])
    for label, bar in piece.of(bars[:MAX_BARS]):
        lines = wrap(str(label), labels)
        words = len(lines) * SIZE * LEADING
        height = words + BAR + 2 if stacked else max(words, BAR)
        canvas.block(MARGIN, canvas.y + (0 if stacked else (height - words) / 2), lines)
        _bar(canvas, bar, colours, scale, number, canvas.y + (words + 2 if stacked else (height - BAR) / 2))
        canvas.y += height + 8
    ticks, floor = scale.ticks(), canvas.y
    canvas.paint([segment(scale.start, floor, scale.end, floor, MUTED)])
    canvas.paint([segment(x, floor, x, floor + 3, MUTED) for x, _ in ticks])
    parts.tick_labels(canvas, ticks, floor + 12)
    canvas.y += 22
    parts.axis_title(canvas, chart.axis, scale.start, scale.end)


def _bar(canvas: Canvas, bar: pd.DataFrame, colours: dict[str, str], scale: Scale, number: Format, top: float) -> None:
    """A part carries its name and value where they fit, so that the colours need not be told apart."""
    reached = {True: 0.0, False: 0.0}
    shapes = []
    for _, name, value in bar.to_numpy():
        left, right = sorted((scale(reached[value > 0]), scale(reached[value > 0] + value)))
        reached[value > 0] += value
        shapes.append(Shape(box(left, top, right, top + BAR), colours[name], "#ffffff", 1))
        fitting = [
            text for text in (f"{name} {number(value)}", number(value)) if measure(text, SMALL) < right - left - 6
        ]
        if fitting:
            ink = parts.ink_on(colours[name])
            canvas.text((left + right) / 2, top + BAR / 2, fitting[0], align="center", size=SMALL, colour=ink)
    canvas.paint(shapes)
