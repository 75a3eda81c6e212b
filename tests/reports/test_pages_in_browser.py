"""What a page does in Chromium, on made-up outcomes."""

import csv
import re

import pytest
import report_samples

from reports import article, sheet
from sim.sets import load_rules

PHONE = 390


@pytest.fixture(scope="module")
def large(browser, tmp_path_factory):
    return article.write(report_samples.large(), tmp_path_factory.mktemp("large"), links={3: "game-3.html"})


@pytest.fixture(scope="module")
def awkward(browser, tmp_path_factory):
    return article.write(report_samples.awkward(), tmp_path_factory.mktemp("awkward"))


def column(page, number):
    return [text.split(" (")[0] for text in page.locator(f"tbody td:nth-child({number})").all_text_contents()]


def test_the_watch_sees_an_error_and_a_request(watched_page, tmp_path):
    page, troubles = watched_page
    (tmp_path / "bad.html").write_text('<img src="gone.png"><script>missing()</script>', "utf-8")
    page.goto((tmp_path / "bad.html").as_uri())
    assert any("gone.png" in trouble for trouble in troubles)
    assert any("missing" in trouble for trouble in troubles)


def test_numbers_sort_by_value_both_ways(visit, large):
    page = visit(large)
    for descending in (False, True):
        page.get_by_role("button", name="Worth").click()
        values = [float(text.replace("−", "-")) for text in column(page, 2)]
        assert values == sorted(values, reverse=descending)
    assert min(values) < -1 < 1 < max(values)


def test_words_sort_by_the_alphabet_and_from_the_keyboard(visit, large):
    page = visit(large)
    page.get_by_role("button", name="verdict").press("Enter")
    assert column(page, 3) == sorted(column(page, 3))
    assert len(set(column(page, 3))) > 2


def test_missing_values_sort_last_both_ways(visit, awkward):
    page = visit(awkward)
    for _ in range(2):
        page.get_by_role("button", name="=1+1").click()
        assert [text == "–" for text in column(page, 2)] == [False] * 6 + [True] * 2


def test_a_table_downloads_as_csv(visit, awkward):
    page = visit(awkward)
    with page.expect_download() as download:
        page.get_by_text("Download this table").click()
    assert download.value.suggested_filename == "x.csv"
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["label"].lstrip("'") for row in rows] == report_samples.AWKWARD_NAMES


def test_a_phone_gets_charts_drawn_for_its_width(visit, large):
    page = visit(large, PHONE)
    zooms = page.eval_on_selector_all("figure img", "all => all.map(img => img.width / (img.naturalWidth * 0.75))")
    assert zooms == pytest.approx([1] * 7, abs=0.05)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


def test_the_price_card_prints_alone_on_one_sheet(visit, large):
    page = visit(large)
    page.evaluate("() => { window.print = () => {}; }")
    page.get_by_role("button", name="Print only this card").click()
    page.emulate_media(media="print")
    assert page.locator(".card .price").all_inner_texts() == ["4"] * 8
    assert page.locator(".card").is_visible()
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 1


def test_the_contact_sheet_fits_a_phone(visit, tmp_path):
    rules = load_rules(["base", "river"])
    page = visit(sheet.write(rules, tmp_path / "tiles.html"), PHONE)
    assert page.locator(".tiles svg").count() == len(rules.tiles)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE
