"""A row per subject: its estimate as a dot, and its interval as a line, against a band."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reports.art.shapes import TILE, Shape, box, outline
from reports.art.tiles import Artist
from reports.canvas import INK, LEADING, MARGIN, MUTED, RULE, SIZE, SMALL, Canvas, measure, segment, wrap
from reports.charts import parts
from reports.charts.parts import BAND, NARROW, Pen, Piece, Scale
from reports.formats import Format, format_for
from reports.model import Intervals

MAX_ROWS = 120
NOTES = 200.0  # the most room for a value and its verdict
PICTURE = 40
LINE = 13  # the height of one interval within a row
TALL = 420  # from this height the axis is repeated at the top
NEUTRAL = Pen("#39424e", "o")
VERDICT_PENS = {"": NEUTRAL, "fine": Pen("#1c7045", "o"), "undecided": Pen("#6b737d", "o", hollow=True)}
VERDICT_PENS["borderline"] = Pen("#9a7400", "s")
PROBLEM = Pen("#c44f00", "D")


@dataclass(frozen=True)
class Row:
    label: str
    tile: str
    estimates: list[Any]  # named tuples of the chart's columns
    note: str


def prepare(chart: Intervals) -> pd.DataFrame:
    numbers = ("value", "low", "high", "band_low", "band_high")
    data = parts.tidy(chart.data, ("label", "series", "verdict", "tile"), numbers)
    plain = data["verdict"].where(data["verdict"].isin(list(VERDICT_PENS)), "problem")
    data["tone"] = parts.tidy(chart.data, ("tone",), ())["tone"].replace("", None).fillna(plain)
    return data if np.isfinite(data[["value", "low", "high"]].to_numpy()).any() else data[:0]


def describe(chart: Intervals, data: pd.DataFrame) -> str:
    number = _format(chart, data)
    rows: list[Any] = list(data.itertuples())
    opening = ""
    if len(rows) > 16:
        ranked = sorted((row for row in rows if math.isfinite(row.value)), key=lambda row: -row.value)
        rows, opening = ranked[:3] + ranked[3:][-3:], f"The highest and lowest of {len(rows)} estimates. "
    return opening + "; ".join(
        f"{row.label}{', ' * bool(row.series)}{row.series}: {number.estimate(row.value, row.low, row.high)}"
        + (f", {row.verdict}" if row.verdict else "")
        for row in rows
    )


def draw(canvas: Canvas, chart: Intervals, data: pd.DataFrame, artist: Artist, piece: Piece) -> None:
    rows = _rows(data, _format(chart, data), artist)
    if len(rows) > MAX_ROWS:
        canvas.paragraph(f"The first and last {MAX_ROWS // 2} of {len(rows)} rows.", size=SMALL, colour=MUTED)
        rows = rows[: MAX_ROWS // 2] + rows[-MAX_ROWS // 2 :]
    Plot(canvas, chart, data, rows, artist).draw(piece.of(rows))


def _format(chart: Intervals, data: pd.DataFrame) -> Format:
    return format_for(data["value"], percent=chart.percent, widths=data["high"] - data["low"])


def _rows(data: pd.DataFrame, number: Format, artist: Artist) -> list[Row]:
    groups: dict[tuple[Any, Any], list[Any]] = {}
    for estimate in data.itertuples():
        groups.setdefault((estimate.label, estimate.tile), []).append(estimate)
    rows = []
    for (label, tile), estimates in groups.items():
        first = estimates[0]
        verdicts = dict.fromkeys(estimate.verdict for estimate in estimates if estimate.verdict)
        value = number(first.value) if math.isfinite(first.value) else number.span(first.low, first.high)
        words = [(value or "no estimate") if len(estimates) == 1 else "", " / ".join(verdicts)]
        rows.append(Row(label, tile if tile in artist.tiles else "", estimates, " · ".join(filter(None, words))))
    return rows


class Plot:
    """On a wide canvas labels stand beside the intervals, on a narrow one above them."""

    def __init__(self, canvas: Canvas, chart: Intervals, data: pd.DataFrame, rows: list[Row], artist: Artist) -> None:
        self.canvas, self.chart, self.artist = canvas, chart, artist
        self.stacked = canvas.width <= NARROW
        self.picture = PICTURE if any(row.tile for row in rows) else 0
        self.left = MARGIN + self.picture + 8 * bool(self.picture)
        self.labels = parts.label_column((row.label for row in rows), canvas.width * 0.36)
        notes = min(NOTES, max(measure(row.note, SMALL) for row in rows))
        start = self.left if self.stacked else self.left + self.labels + 12
        end = canvas.width - MARGIN - (0 if self.stacked else notes + 12)
        shown = data[["value", "low", "high", "band_low", "band_high"]].to_numpy().ravel()
        self.scale = Scale.around([*shown, *(chart.band or ()), chart.reference], start, end, percent=chart.percent)
        self.ticks = self.scale.ticks()
        series = list(dict.fromkeys(data["series"]))
        self.pens = {name: parts.series_pen(number) for number, name in enumerate(series)} if len(series) > 1 else {}
        self.banded = bool(chart.band) or bool(data[["band_low", "band_high"]].notna().to_numpy().any())
        self.behind: list[Shape] = []
        self.shapes: list[Shape] = []
        self.dots: dict[Pen, list[tuple[float, float]]] = {}

    def draw(self, rows: Sequence[Row]) -> None:
        canvas = self.canvas
        band = [(self.chart.band_label or "the band that counts as fine", Pen(BAND))] if self.banded else []
        parts.legend(canvas, [*((name or "overall", pen) for name, pen in self.pens.items()), *band])
        if len(rows) * max(self.picture, 28) > TALL:
            parts.tick_labels(canvas, self.ticks, canvas.y + 7)
            canvas.y += 17
        for row in rows:
            self._row(row)
        self.shapes.append(segment(self.scale.start, canvas.y, self.scale.end, canvas.y, MUTED))
        canvas.paint(self.behind + self.shapes)
        for pen, dots in self.dots.items():
            pen.draw(canvas, [x for x, _ in dots], [y for _, y in dots], size=6.5)
        parts.tick_labels(canvas, self.ticks, canvas.y + 11)
        canvas.y += 21
        parts.axis_title(canvas, self.chart.axis, self.scale.start, self.scale.end)

    def _row(self, row: Row) -> None:
        canvas, top = self.canvas, self.canvas.y
        right = canvas.width - MARGIN
        note = wrap(row.note, NOTES, SMALL, most=1)[0]
        room = right - self.left - measure(note, SMALL) - 8 if self.stacked else self.labels
        lines = wrap(row.label, room, most=5)
        words, strip = len(lines) * SIZE * LEADING, len(row.estimates) * LINE + 4
        height = max(words + strip if self.stacked else max(words, strip), self.picture - 4) + 9
        label_top = top + 4 if self.stacked else top + (height - words) / 2
        canvas.block(self.left, label_top, lines)
        if note:
            problem = any(estimate.tone not in VERDICT_PENS for estimate in row.estimates)
            middle = label_top + SIZE * LEADING / 2 if self.stacked else top + height / 2
            canvas.text(right, middle, note, align="right", size=SMALL, colour=PROBLEM.colour if problem else MUTED)
        if row.tile:
            corner = (MARGIN, top + (height - PICTURE) / 2)
            self.shapes += [shape.placed(corner, PICTURE / TILE) for shape in self.artist.picture(row.tile)]
        upper, lower = (label_top + words + 1, top + height - 2) if self.stacked else (top, top + height)
        self._background(row, upper, lower)
        for number, estimate in enumerate(row.estimates):
            self._interval(estimate, (upper + lower) / 2 + (number - (len(row.estimates) - 1) / 2) * LINE)
        canvas.y += height
        self.behind.append(segment(MARGIN, canvas.y, right, canvas.y, "#eef0f3"))

    def _background(self, row: Row, upper: float, lower: float) -> None:
        own = (row.estimates[0].band_low, row.estimates[0].band_high)
        low, high = self.chart.band if self.chart.band and np.isnan(own).all() else own
        if not np.isnan((low, high)).all():
            left = self.scale.start if math.isnan(low) else self.scale(low)
            right = self.scale.end if math.isnan(high) else self.scale(high)
            self.behind.append(Shape(box(left, upper, right, lower), BAND, BAND, 0.5))
        self.behind += [segment(x, upper, x, lower, RULE) for x, _ in self.ticks]
        if self.chart.reference is not None and math.isfinite(self.chart.reference):
            x = self.scale(self.chart.reference)
            self.behind.append(segment(x, upper, x, lower, INK, 0.9))

    def _interval(self, estimate: Any, y: float) -> None:
        """An end that the games do not bound runs off the scale as an arrow."""
        pen = self.pens.get(estimate.series) or VERDICT_PENS.get(estimate.tone, PROBLEM)
        if math.isfinite(estimate.value):
            self.dots.setdefault(pen, []).append((self.scale(estimate.value), y))
        if math.isnan(estimate.low) and math.isnan(estimate.high):
            return
        ends = []
        for value, edge, inwards in ((estimate.low, self.scale.start, 6), (estimate.high, self.scale.end, -6)):
            x = self.scale(value) if math.isfinite(value) else edge
            back = x if math.isfinite(value) else x + inwards
            self.shapes.append(
                Shape(outline(f"M {back} {y - 3.5} L {x} {y} {back} {y + 3.5}"), "none", pen.colour, 1.4)
            )
            ends.append(x)
        self.shapes.append(segment(ends[0], y, ends[1], y, pen.colour, 1.8))
