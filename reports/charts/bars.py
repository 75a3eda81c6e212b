"""Bars side by side: a row for each subject, and a panel for each table."""

import math
from typing import Any

import numpy as np
import pandas as pd

from reports.art.shapes import Shape, box
from reports.art.tiles import Artist
from reports.canvas import INK, LEADING, MARGIN, MUTED, SMALL, Canvas, measure, segment, wrap
from reports.charts import parts
from reports.charts.parts import NARROW, Pen, Piece, Scale
from reports.formats import Format
from reports.model import Bars

MAX_ROWS = 60
BAR, GAP = 11, 10
OFFICIAL = "#b4bcc6"
COLOURS = {"fine": "#1c7045", "borderline": "#c79a1e", "problem": "#c44f00", "undecided": "#6b737d"}
LEGEND = {"fine": "fine", "borderline": "borderline", "problem": "out of line", "undecided": "no verdict"}
NUMBER = Format(1)


def prepare(chart: Bars) -> pd.DataFrame:
    data = parts.tidy(chart.data, ("label", "panel", "tone"), ("value", "band_low", "band_high"))
    return data[np.isfinite(data["value"])]


def describe(chart: Bars, data: pd.DataFrame) -> str:
    told = {str(label): ", ".join(map(NUMBER, rows["value"])) for label, rows in data.groupby("label", sort=False)}
    return f"With {', '.join(sorted(set(data['panel'])))}. " + "; ".join(f"{k}: {v}" for k, v in told.items())


def draw(canvas: Canvas, chart: Bars, data: pd.DataFrame, artist: Artist, piece: Piece) -> None:
    """On a narrow canvas a label stands above its bars."""
    labels, panels = list(dict.fromkeys(data["label"]))[:MAX_ROWS], sorted(set(data["panel"]))
    stacked, tones = canvas.width <= NARROW, set(data["tone"])
    entries = [(words, Pen(COLOURS[tone])) for tone, words in LEGEND.items() if tone in tones]
    parts.legend(canvas, [*entries, *[("official", Pen(OFFICIAL))] * ("" in tones)])
    room = canvas.width - 2 * MARGIN if stacked else parts.label_column(labels, canvas.width * 0.26)
    left = MARGIN if stacked else MARGIN + room + GAP
    width, figures = (canvas.width - MARGIN - left) / len(panels), measure("00.0", SMALL) + 4
    scales = {}
    for number, panel in enumerate(panels):
        start, own = left + number * width, data[data["panel"] == panel]
        most = max(np.nanmax(own[["value", "band_high"]].to_numpy()), 1e-6)
        scales[panel] = Scale(0, most, start + figures, start + width - GAP)
        canvas.text(start + figures, canvas.y + 7, panel, size=SMALL, colour=MUTED)
    canvas.y += 18
    for label in piece.of(labels):
        _row(canvas, label, list(data[data["label"] == label].itertuples()), scales, room, stacked=stacked)
    canvas.y += MARGIN


def _row(canvas: Canvas, label: str, bars: list[Any], scales: dict[str, Scale], room: float, *, stacked: bool) -> None:
    own = bool(bars[0].tone)
    lines = wrap(label, room, SMALL, bold=own, most=5)
    words = len(lines) * SMALL * LEADING
    height = words + BAR + 9 if stacked else max(words, BAR) + 7
    top = canvas.y + (2 if stacked else (height - words) / 2)
    canvas.block(MARGIN, top, lines, size=SMALL, bold=own, colour=INK if own else MUTED)
    middle, shapes = canvas.y + (height - BAR / 2 - 5 if stacked else height / 2), []
    for bar in bars:
        scale, colour = scales[bar.panel], COLOURS.get(bar.tone, OFFICIAL)
        end = max(scale(bar.value), scale.start + 1)
        shapes.append(Shape(box(scale.start, middle - BAR / 2, end, middle + BAR / 2), colour))
        ticks = (scale(line) for line in (bar.band_low, bar.band_high) if math.isfinite(line))
        shapes += [segment(x, middle - BAR / 2 - 2, x, middle + BAR / 2 + 2, INK, 1.2) for x in ticks]
        canvas.text(scale.start - 4, middle, NUMBER(bar.value), align="right", size=SMALL, colour=INK if own else MUTED)
    canvas.y += height
    canvas.paint([*shapes, segment(MARGIN, canvas.y, canvas.width - MARGIN, canvas.y, "#eef0f3")])
