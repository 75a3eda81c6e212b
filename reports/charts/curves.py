"""Lines with their intervals as ribbons, in one panel or in small multiples on shared scales."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.path import Path

from reports.art.shapes import Shape
from reports.art.tiles import Artist
from reports.canvas import LEADING, MARGIN, MUTED, SMALL, Canvas, measure, segment, wrap
from reports.charts import parts
from reports.charts.parts import NARROW, Pen, Piece, Scale
from reports.formats import format_for
from reports.model import Curves

MAX_PANELS = 36
FEW_POINTS = 14  # up to here each point gets a marker
RIBBON_OPACITY = "2e"
GUTTER = 16


def prepare(chart: Curves) -> pd.DataFrame:
    """`x` becomes a number; where it holds words they are kept as `place`, evenly spaced."""
    data = parts.tidy(chart.data, ("series", "panel"), ("x", "value", "low", "high"))
    data["place"] = ""
    if len(data) and data["x"].isna().all():
        data["place"] = parts.tidy(chart.data, ("x",), ())["x"]
        data["x"] = pd.factorize(data["place"])[0].astype(float)
    return data[np.isfinite(data["x"]) & np.isfinite(data["value"])]


def describe(chart: Curves, data: pd.DataFrame) -> str:
    number = format_for(data["value"], percent=chart.percent)
    sentences = []
    for key, line in list(data.groupby(["panel", "series"], sort=False))[:40]:
        ends = line.sort_values("x").iloc[[0, -1]].drop_duplicates("x")[["x", "place", "value"]].to_numpy()
        course = " to ".join(f"{number(value)} at {place or format(x, 'g')}" for x, place, value in ends)
        sentences.append(f"{', '.join(filter(None, map(str, key))) or 'the line'}: {course}")
    return "; ".join(sentences)


def draw(canvas: Canvas, chart: Curves, data: pd.DataFrame, artist: Artist, piece: Piece) -> None:
    marked = data.groupby(["panel", "series"]).size().max() <= FEW_POINTS
    names = dict.fromkeys(data["series"])
    pens = {name: parts.series_pen(number, marked=marked, lined=True) for number, name in enumerate(names)}
    parts.legend(canvas, [(name, pen) for name, pen in pens.items() if name])
    panels = list(data.groupby("panel", sort=False))
    if len(panels) > MAX_PANELS:
        canvas.paragraph(f"The first {MAX_PANELS} of {len(panels)} panels.", size=SMALL, colour=MUTED)
        panels = panels[:MAX_PANELS]
    if chart.axis:
        canvas.paragraph(chart.axis, size=SMALL, colour=MUTED)
    across = min(len(panels), 2 if canvas.width <= NARROW or len(panels) == 4 else 3)
    height = (210 if canvas.width <= NARROW else 280) if len(panels) == 1 else (100 if canvas.width <= NARROW else 130)
    upright = Scale.around(data[["value", "low", "high"]].to_numpy().ravel(), height, 0, percent=chart.percent)
    left = MARGIN + 6 + max((measure(text, SMALL) for _, text in upright.ticks(upright=True)), default=0)
    width = (canvas.width - left - MARGIN - 6 - GUTTER * (across - 1)) / across
    for first in piece.of(range(0, len(panels), across)):
        row = panels[first : first + across]
        titles = [wrap(str(title), width, SMALL, bold=True, most=5) if title else [] for title, _ in row]
        top = canvas.y + max(map(len, titles)) * SMALL * LEADING + 6
        vertical = replace(upright, start=top + height, end=top)
        for y, text in vertical.ticks(upright=True):
            canvas.text(left - 6, y, text, align="right", size=SMALL, colour=MUTED)
        for column, ((_, panel), title) in enumerate(zip(row, titles, strict=True)):
            start = left + column * (width + GUTTER)
            canvas.block(start, top - 4 - len(title) * SMALL * LEADING, title, size=SMALL, bold=True)
            _panel(canvas, panel, pens, _horizontal(data, panel, start, start + width), vertical)
        canvas.y = top + height + 26
    canvas.y -= 4
    parts.axis_title(canvas, chart.x_axis, left, canvas.width - MARGIN)


def _horizontal(data: pd.DataFrame, panel: pd.DataFrame, start: float, end: float) -> Scale:
    """Panels share their x scale, unless one would then be squeezed into a corner."""
    squeezed = np.ptp(panel["x"]) < np.ptp(data["x"]) / 3
    pad = 0.5 / max(1, data["x"].max()) if data["place"].any() else 0.04
    return Scale.around((panel if squeezed else data)["x"], start, end, pad=pad)


def _panel(canvas: Canvas, panel: pd.DataFrame, pens: dict[str, Pen], horizontal: Scale, vertical: Scale) -> None:
    start, end, floor = horizontal.start, horizontal.end, vertical.start
    ticks = _places(panel, horizontal) if panel["place"].any() else horizontal.ticks()
    shapes = [segment(start, y, end, y) for y, _ in vertical.ticks(upright=True)]
    shapes += [segment(start, floor, end, floor, MUTED), *(segment(x, floor, x, floor + 3, MUTED) for x, _ in ticks)]
    parts.tick_labels(canvas, ticks, floor + 12)
    for name, points in panel.groupby("series", sort=False):
        line, pen = points.sort_values("x"), pens[str(name)]
        shapes += _ribbon(line.dropna(subset=["low", "high"]), pen.colour, horizontal, vertical)
        pen = replace(pen, marker=pen.marker or "o") if len(line) == 1 else pen
        pen.draw(canvas, map(horizontal, line["x"]), map(vertical, line["value"]), size=4)
    canvas.paint(shapes)


def _places(panel: pd.DataFrame, horizontal: Scale) -> list[tuple[float, str]]:
    places = sorted(dict(zip(panel["x"], panel["place"], strict=True)).items())
    step = horizontal(places[0][0] + 1) - horizontal(places[0][0])
    every = math.ceil(40 / max(step, 1))
    return [(horizontal(x), wrap(place, step * every - 4, SMALL, most=1)[0]) for x, place in places[::every]]


def _ribbon(line: pd.DataFrame, colour: str, horizontal: Scale, vertical: Scale) -> list[Shape]:
    xs = [horizontal(x) for x in line["x"]]
    lower = list(zip(xs, map(vertical, line["low"]), strict=True))
    upper = list(zip(xs, map(vertical, line["high"]), strict=True))
    if len(xs) < 2:
        return [segment(*low, *high, colour, 1.4) for low, high in zip(lower, upper, strict=True)]
    return [Shape(Path([*lower, *upper[::-1], lower[0]], closed=True), colour + RIBBON_OPACITY)]
