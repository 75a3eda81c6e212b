"""Charts. Each kind is a module that can `prepare` its data, `describe` it in words and `draw` it at any width."""

from dataclasses import dataclass
from functools import cached_property
from types import ModuleType

import pandas as pd

from reports.art.tiles import Artist, artist_for
from reports.canvas import Canvas
from reports.charts import curves, heatmap, intervals, stacked
from reports.charts.parts import NARROW, WIDE
from reports.model import Chart, Curves, HeatMap, Intervals, Report, Stacked

KINDS: dict[type[Chart], ModuleType] = {Intervals: intervals, Curves: curves, HeatMap: heatmap, Stacked: stacked}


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

    def _draw(self, width: int) -> Canvas:
        canvas = Canvas(width)
        KINDS[type(self.chart)].draw(canvas, self.chart, self.data, self.artist)
        return canvas


def drawings(outcome: Report) -> list[Drawing]:
    artist = artist_for(outcome.rules)
    prepared = [(chart, KINDS[type(chart)].prepare(chart)) for chart in outcome.charts]
    return [Drawing(chart, data, artist) for chart, data in prepared if len(data)]
