"""Charts are legible at both widths, and draw what the numbers say."""

import math

import pandas as pd
import pytest
import report_samples
from chart_checks import collisions, labels
from matplotlib.lines import Line2D

from reports.canvas import Canvas, measure, wrap
from reports.charts import drawings
from reports.formats import Format, format_for
from reports.model import Curves, HeatMap, Intervals, Stacked
from sim.sets import load_rules

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")


def drawn(chart):
    (drawing,) = drawings(report_samples.outcome_of(load_rules(["base"]), charts=[chart]))
    return drawing


def words(canvas):
    return [label.get_text() for label in labels(canvas)]


@pytest.mark.parametrize("sample", [report_samples.large, report_samples.awkward])
def test_no_label_overlaps_another_or_leaves_the_chart(sample):
    for drawing in drawings(sample()):
        for canvas in (drawing.wide, drawing.narrow):
            assert collisions(canvas) == [], drawing.chart.title
            assert min(label.get_fontsize() for label in labels(canvas)) >= 11


def test_the_overlap_check_sees_an_overlap():
    canvas = Canvas(100)
    canvas.y = 40
    canvas.text(5, 20, "miller")
    canvas.text(20, 24, "monk")
    assert collisions(canvas) == [("miller", "monk")]


def test_a_dot_lies_over_its_value_on_the_axis():
    data = pd.DataFrame({"label": ["a", "b"], "value": [2.0, -4.0], "low": [1.5, -5], "high": [3, -3.5]})
    canvas = drawn(Intervals("", "", data)).wide
    ticks = {label.get_text(): label.get_position()[0] for label in labels(canvas) if label.get_ha() == "center"}
    (dots,) = (artist for artist in canvas.figure.artists if isinstance(artist, Line2D))
    assert list(dots.get_xdata()) == pytest.approx([ticks["2"], ticks["−4"]])


def test_charts_with_nothing_to_show_are_left_out():
    titles = [drawing.chart.title for drawing in drawings(report_samples.awkward())]
    assert len(titles) == 4
    assert not {"Nothing to show", "No rows"} & set(titles)


@pytest.mark.parametrize("value", [0.0, 1e-7, -3.0, 2.5e7])
@pytest.mark.parametrize("kind", [Intervals, Curves, HeatMap, Stacked])
def test_a_single_number_makes_a_chart(kind, value):
    row = {"label": "a", "series": "s", "row": "r", "column": "c", "x": 1, "value": value or 1, "low": value}
    drawing = drawn(kind("", "", pd.DataFrame([row])))
    assert collisions(drawing.narrow) == []
    assert "nan" not in drawing.alternative + "".join(words(drawing.narrow))


def test_curves_take_words_for_x():
    data = pd.DataFrame({"series": "mills", "x": ["early", "middle", "late"], "value": [3, 2, 1]})
    drawing = drawn(Curves("", "", data))
    assert {"early", "middle", "late"} <= set(words(drawing.narrow))
    assert "3 at early to 1 at late" in drawing.alternative


def test_the_text_alternative_gives_one_sided_intervals_in_words():
    data = pd.DataFrame({"label": ["a", "b"], "value": [0, math.nan], "low": [-math.inf, 40], "high": [3, math.inf]})
    assert drawn(Intervals("", "", data, "points")).alternative == "Chart of points. a: 0 (at most 3); b: at least 40."


def test_wrapping_keeps_every_letter_within_the_width():
    lines = wrap("a well-known Donaudampfschifffahrtsgesellschaft", 90, most=9)
    assert max(map(measure, lines)) <= 90
    assert "".join(lines).replace(" ", "") == "awell-knownDonaudampfschifffahrtsgesellschaft"


def test_decimals_follow_the_intervals():
    assert format_for([97.123], widths=[0.08])(97.123) == "97.12"
    assert format_for([1234.5], widths=[60])(1234.4) == "1,234"
    assert format_for([8, 0], widths=[6, 1])(8) == "8"
    assert format_for([0.5123], percent=True, widths=[0.02])(0.5123) == "51.2%"
    assert Format(1)(-0.01) == "0.0"
