"""The files of a report."""

import base64
import csv
import io
import re
from html import unescape
from xml.etree import ElementTree

import pandas as pd
import pytest
import report_samples
from markdown_it import MarkdownIt
from PIL import Image
from report_samples import AWKWARD_NAMES, outcome_of

from reports import article, notebook, tables
from reports.model import Intervals, Table
from sim.sets import load_rules


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("article") / "run"
    article.write(report_samples.awkward(), folder, command="carcasim run ```x", partial="This run is partial.")
    return folder


def embedded(page, media_type):
    return [base64.b64decode(data) for data in re.findall(rf'"data:{re.escape(media_type)}[^,"]*,([^"]*)"', page)]


def visible(page):
    return unescape(re.sub(r"<(style|script)>.*?</\1>|<[^>]*>", " ", page, flags=re.S))


def written(tmp_path, outcome):
    return visible(article.write(outcome, tmp_path).read_text("utf-8"))


def test_names_stay_text_in_the_page(folder):
    page = (folder / "report.html").read_text("utf-8")
    assert page.count("<script") == 1
    assert "<script" not in (folder / "report.md").read_text("utf-8")
    assert " ".join(AWKWARD_NAMES) in visible(page)


def test_names_stay_text_in_the_charts(folder):
    charts = embedded((folder / "report.html").read_text("utf-8"), "image/svg+xml")
    assert len(charts) == 8
    texts = {element.text for element in ElementTree.fromstring(charts[0]).iter() if element.tag.endswith("text")}
    assert set(AWKWARD_NAMES) <= texts
    assert not any(
        element.tag.endswith("script") for chart in charts for element in ElementTree.fromstring(chart).iter()
    )


def test_names_stay_text_in_markdown(folder):
    page = MarkdownIt("commonmark").enable("table").render((folder / "report.md").read_text("utf-8"))
    assert "<script" not in page
    for name in AWKWARD_NAMES:
        assert name in map(unescape, re.findall("<td>(.*)</td>", page))
        assert name in map(unescape, re.findall("<li>(.*)</li>", page))
    assert "<code>carcasim run ```x\n</code>" in page


def test_no_cell_of_a_download_is_a_formula(folder):
    files = embedded((folder / "report.html").read_text("utf-8"), "text/csv")
    cells = {cell for file in files for row in csv.reader(io.StringIO(file.decode("utf-8-sig"))) for cell in row}
    assert {"'=1+1", "'=1+1 low", "Мельник"} <= cells
    assert not [cell for cell in cells if cell.startswith("=") or cell in ("nan", "inf")]


def test_markdown_charts_are_pictures_inside_the_folder(folder):
    names = re.findall(r"\]\((charts/[^)]*)\)", (folder / "report.md").read_text("utf-8"))
    assert {folder / name for name in names} == set(folder.parent.rglob("*.png")) - {folder / "sheet.png"}
    assert len(names) == 4
    assert all(len(Image.open(folder / name).getcolors(1 << 24)) > 50 for name in names)


@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_a_missing_number_is_never_spelt_out(folder, name):
    text = re.sub(r'"data:[^"]*"', "", (folder / name).read_text("utf-8"))
    assert not re.findall(r"\b(?:nan|inf|None|NA)\b", re.sub(r"<style>.*</style>", "", text, flags=re.S))
    assert "This run is partial" in text
    assert "No rows" not in text


def test_a_value_and_its_interval_share_a_cell():
    data = pd.DataFrame({"Win": [0.512, 0.0], "Win low": [0.5, None], "Win high": [0.524, 0.03], "Fair": [True, False]})
    rows = tables.lay_out(Table("", "", data, percent=("Win",))).rows
    assert [(win.text, win.span, fair.text) for win, fair in rows] == [
        ("51.2%", "50.0% to 52.4%", "yes"),
        ("0.0%", "at most 3.0%", "no"),
    ]


def test_downloads_name_their_units():
    data = pd.DataFrame({"Role": ["a\nb"], "Gain": [2.5], "Wins": [0.5]})
    file = tables.table_file(Table("", "", data, percent=("Wins",), units={"Gain": "points"}))
    assert file.decode("utf-8-sig").splitlines() == ["Role,Gain (points),Wins (share; 1 is 100%)", "a b,2.5,0.5"]
    chart = tables.chart_file(Intervals("", "", report_samples.estimates(["a"]), "points gained"))
    assert chart.decode("utf-8-sig").startswith("label,value (points gained),low (points gained)")


def test_stand_ins_and_authors_are_named_only_where_they_are_in_play(tmp_path):
    base = written(tmp_path, outcome_of(load_rules(["base"])))
    both = written(tmp_path, outcome_of(load_rules(["base", "millers-beekeepers"], team=True)))
    for words in ("Stand-in layouts: 30 of the tiles", "windmill-U", "NGC 54", "Zvyagin"):
        assert words in both
        assert words not in base
    assert "not affiliated" in base


def test_changed_rules_are_named_on_the_sheet_and_among_the_assumptions(tmp_path):
    page = written(tmp_path, outcome_of(load_rules(["base"], settings={"role.monk.points": 3})))
    assert "role.monk.points = 3" in page
    assert page.index("Changed rules: monk points in play 1 → 3") < page.index("The evidence")


def test_a_rebuilt_report_drops_its_old_charts_and_nothing_else(tmp_path):
    rules, data = load_rules(["base"]), report_samples.estimates(["a"])
    article.write(outcome_of(rules, charts=[Intervals("Old", "", data)]), tmp_path)
    (tmp_path / "charts" / "mine.png").touch()
    article.write(outcome_of(rules, charts=[Intervals("New", "", data)]), tmp_path)
    assert {path.name for path in (tmp_path / "charts").iterdir()} == {"01-new.png", "mine.png"}


def test_a_page_that_would_be_too_large_links_to_its_last_charts(tmp_path, monkeypatch):
    charts = [Intervals(title, "", report_samples.estimates(["a", "b"])) for title in ("First", "Second")]
    outcome = outcome_of(load_rules(["base"]), charts=charts)
    limit = article.write(outcome, tmp_path).stat().st_size - 2000
    monkeypatch.setattr(article, "MAX_BYTES", limit)
    page = article.write(outcome, tmp_path).read_text("utf-8")
    assert len(page.encode()) <= limit
    assert page.count("<img") == 1
    assert 'href="charts/02-second.png"' in page


def test_the_same_outcome_gives_the_same_page(folder, tmp_path):
    again = article.write(
        report_samples.awkward(), tmp_path, command="carcasim run ```x", partial="This run is partial."
    )
    assert again.read_bytes() == (folder / "report.html").read_bytes()


def test_a_notebook_shows_findings_and_charts_without_scripts():
    cell = notebook.outcome_html(report_samples.awkward())
    assert "<script" not in cell
    assert " ".join(AWKWARD_NAMES) in visible(cell)
    assert len(embedded(cell, "image/png")) == 4
