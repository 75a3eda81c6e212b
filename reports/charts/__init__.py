"""Charts. Each kind is a module that can `prepare` its data, `describe` it in words and `draw` it at any width."""

import math
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType

import pandas as pd

from reports.art.tiles import Artist, artist_for
from reports.canvas import MUTED, SMALL, Canvas
from reports.charts import bars, curves, heatmap, intervals, stacked
from reports.charts.parts import NARROW, WIDE, Piece
from reports.model import Bars, Chart, Curves, HeatMap, Intervals, Report, Stacked

PAGE = 860  # pixels of a wide chart that fit on A4 and on Letter, below a heading
MOST_PIECES = 30
KINDS: dict[type[Chart], ModuleType] = {
    Bars: bars,
    Intervals: intervals,
    Curves: curves,
    HeatMap: heatmap,
    Stacked: stacked,
}


@dataclass(frozen=True)
class Drawing:
    """A chart that has something to show, drawn once for a desk or paper and once for a phone."""

    chart: Chart
    data: pd.DataFrame
    artist: Artist

    @cached_property
    def wide(self) -> Canvas:
        return self._draw(WIDE)

    @cached_property
    def narrow(self) -> Canvas:
        return self._draw(NARROW)

    @property
    def caption(self) -> str:
        tiles = (self.artist.tiles.get(tile) for tile in self.data.get("tile", ()))
        marked = any(tile and tile.stand_in for tile in tiles)
        return self.chart.caption + " A folded corner marks a tile whose layout is a stand-in." * marked

    @property
    def alternative(self) -> str:
        """The chart in words, for readers who cannot see it."""
        subject = f"Chart of {self.chart.axis}" if self.chart.axis else "Chart"
        return f"{subject}. {KINDS[type(self.chart)].describe(self.chart, self.data)}."

    def pieces(self) -> list[Canvas]:
        """A chart that is taller than a page, in pieces with the same scale that each fit one. Else none."""
        for count in range(math.ceil(self.wide.y / PAGE), MOST_PIECES) if self.wide.y > PAGE else ():
            pieces = [self._draw(WIDE, Piece(number, count)) for number in range(count)]
            if all(piece.y <= PAGE for piece in pieces):
                return pieces
        return []

    def alone(self, source: str) -> Canvas:
        """With its title, its caption and the run that it is from, for sharing."""
        canvas = Canvas(WIDE)
        canvas.paragraph(self.chart.title, size=17, bold=True)
        canvas.paragraph(self.caption, colour=MUTED)
        canvas.y += 6
        KINDS[type(self.chart)].draw(canvas, self.chart, self.data, self.artist, Piece())
        canvas.paragraph(source, size=SMALL, colour=MUTED)
        return canvas

    def _draw(self, width: int, piece: Piece | None = None) -> Canvas:
        canvas = Canvas(width)
        KINDS[type(self.chart)].draw(canvas, self.chart, self.data, self.artist, piece or Piece())
        return canvas


def drawings(report: Report) -> list[Drawing]:
    artist = artist_for(report.rules)
    prepared = [(chart, KINDS[type(chart)].prepare(chart)) for chart in report.charts]
    return [Drawing(chart, data, artist) for chart, data in prepared if len(data)]
