"""What the charts share: colours, scales, axes and legends."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgb
from matplotlib.ticker import MaxNLocator

from reports.art.shapes import Shape, box
from reports.canvas import INK, LEADING, MARGIN, MUTED, SMALL, Canvas, measure, wrap
from reports.formats import Format, finite, floats
from reports.text import one_line

WIDE = 720
NARROW = 360
# Okabe and Ito's colours, then some of Paul Tol's. Series differ in marker and dash as well.
COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
    "#332288", "#ddcc77", "#882255", "#999999", "#117733", "#222222",
)  # fmt: skip
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.5, 1, 1.5)), (0, (8, 2)))
BAND = "#dcebe3"


Item = TypeVar("Item")


class Piece(NamedTuple):
    """One of several pieces of a chart."""

    number: int = 0
    among: int = 1

    def of(self, rows: Sequence[Item]) -> Sequence[Item]:
        return rows[len(rows) * self.number // self.among : len(rows) * (self.number + 1) // self.among]


@dataclass(frozen=True)
class Pen:
    colour: str
    marker: str = ""
    dash: str | tuple[int, tuple[float, ...]] = "none"
    hollow: bool = False

    def draw(self, canvas: Canvas, xs: Iterable[float], ys: Iterable[float], size: float = 7.0) -> None:
        face = "white" if self.hollow else self.colour
        canvas.plot(
            xs, ys, color=self.colour, linestyle=self.dash, linewidth=1.8,
            marker=self.marker, markersize=size, markerfacecolor=face, markeredgewidth=1.3,
        )  # fmt: skip


def series_pen(number: int, *, marked: bool = True, lined: bool = False) -> Pen:
    marker = MARKERS[number % len(MARKERS)] if marked else ""
    return Pen(COLOURS[number % len(COLOURS)], marker, DASHES[number % len(DASHES)] if lined else "none")


def ink_on(colour: str) -> str:
    return INK if np.dot(to_rgb(colour), (0.3, 0.59, 0.11)) > 0.5 else "#ffffff"


@dataclass(frozen=True)
class Scale:
    """Values from `low` to `high` lie from pixel `start` to pixel `end`."""

    low: float
    high: float
    start: float
    end: float
    percent: bool = False
    whole: bool = False

    @classmethod
    def around(
        cls, values: Iterable[object], start: float, end: float, *, percent: bool = False, pad: float = 0.05
    ) -> "Scale":
        numbers = finite(values)
        low, high = float(numbers.min()), float(numbers.max())
        room = (high - low) * pad if high - low > 1e-9 else max(abs(low) * 0.1, 0.05 if percent else 1)
        whole = bool((numbers == numbers.round()).all()) and not percent
        return cls(low - room, high + room, start, end, percent, whole)

    def __call__(self, value: float) -> float:
        """The pixel of a value. One beyond the scale stops at its end."""
        share = (min(max(value, self.low), self.high) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def ticks(self, *, upright: bool = False) -> list[tuple[float, str]]:
        """Pixels and labels of round values, as many as leave room between the labels."""
        length = abs(self.end - self.start)
        for count in range(min(9, max(2, int(length / (28 if upright else 44)))), 0, -1):
            locator = MaxNLocator(count, steps=[1, 2, 5, 10], integer=self.whole, min_n_ticks=1 + (count > 1))
            values = np.asarray(locator.tick_values(self.low, self.high))
            step = (values[1] - values[0]) * (100 if self.percent else 1)
            label = Format(max(0, int(np.ceil(-np.log10(step) - 1e-9))), self.percent)
            ticks = [(self(value), label(value)) for value in values if self.low - 1e-12 <= value <= self.high + 1e-12]
            need = max((SMALL if upright else measure(text, SMALL) for _, text in ticks), default=0) + 8
            if len(ticks) < 2 or abs(ticks[1][0] - ticks[0][0]) >= need:
                break
        return ticks


def tick_labels(canvas: Canvas, ticks: Sequence[tuple[float, str]], y: float) -> None:
    for x, text in ticks:
        half = measure(text, SMALL) / 2
        canvas.text(min(max(x, half + 1), canvas.width - half - 1), y, text, align="center", size=SMALL, colour=MUTED)


def axis_title(canvas: Canvas, title: str, start: float, end: float) -> None:
    if title:
        middle = (start + end) / 2
        lines = wrap(title, 2 * min(middle, canvas.width - middle) - MARGIN, SMALL)
        canvas.y += canvas.block(middle, canvas.y, lines, size=SMALL, align="center", colour=MUTED)
    canvas.y += MARGIN


def legend(canvas: Canvas, entries: Sequence[tuple[str, Pen]]) -> None:
    """Entries flow like words. A pen with neither marker nor dash stands for a filled patch."""
    x, height = float(MARGIN), 0.0
    for label, pen in entries:
        sample = 14 if pen.dash == "none" else 26
        lines = wrap(label, canvas.width - 2 * MARGIN - sample - 6, SMALL)
        width = sample + 5 + max(measure(line, SMALL) for line in lines)
        if x > MARGIN and x + width > canvas.width - MARGIN:
            x, canvas.y, height = MARGIN, canvas.y + height + 3, 0.0
        middle = canvas.y + SMALL * LEADING / 2
        if pen.dash != "none":
            Pen(pen.colour, dash=pen.dash).draw(canvas, (x, x + sample), (middle, middle))
        if pen.marker:
            Pen(pen.colour, pen.marker, hollow=pen.hollow).draw(canvas, [x + sample / 2], [middle], size=6)
        elif pen.dash == "none":
            canvas.paint([Shape(box(x, middle - 6, x + sample, middle + 6), pen.colour)])
        height = max(height, canvas.block(x + sample + 5, canvas.y, lines, size=SMALL))
        x += width + 16
    canvas.y += height + 8 if entries else 0


def tidy(data: pd.DataFrame, texts: Sequence[str], numbers: Sequence[str]) -> pd.DataFrame:
    """Just these columns, with "" and NaN for whatever is missing."""
    columns: dict[str, object] = {}
    for name in texts:
        columns[name] = [_label(cell) for cell in data[name]] if name in data else [""] * len(data)
    for name in numbers:
        columns[name] = floats(data[name]) if name in data else np.full(len(data), np.nan)
    return pd.DataFrame(columns)


def _label(cell: Any) -> str:
    if pd.isna(cell):
        return ""
    return f"{cell:g}" if isinstance(cell, float) else one_line(cell)


def label_column(labels: Iterable[str], most: float) -> float:
    """The width that row labels take at the left of a wide chart."""
    return min(most, max(measure(label) for label in labels) + 1)
