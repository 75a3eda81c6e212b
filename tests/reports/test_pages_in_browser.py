"""What a page does in Chromium, on made-up outcomes."""

import csv
import re

import pytest
import report_samples
from page_checks import printed, unfolded

from reports import article, sheet
from sim.sets import load_rules

PHONE = 390

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def large(browser, tmp_path_factory):
    return article.write(report_samples.large(), tmp_path_factory.mktemp("large"), links={3: "game-3.html"})


@pytest.fixture(scope="module")
def awkward(browser, tmp_path_factory):
    return article.write(report_samples.awkward(), tmp_path_factory.mktemp("awkward"))


def column(page, number):
    return [text.split(" (")[0] for text in page.locator(f".table tbody td:nth-child({number})").all_text_contents()]


def test_the_watch_sees_an_error_and_a_request(watched_page, tmp_path):
    page, troubles = watched_page
    (tmp_path / "bad.html").write_text('<img src="gone.png"><script>missing()</script>', "utf-8")
    page.goto((tmp_path / "bad.html").as_uri())
    assert any("gone.png" in trouble for trouble in troubles)
    assert any("missing" in trouble for trouble in troubles)


def test_numbers_sort_by_value_both_ways(visit, large):
    page = unfolded(visit(large))
    for descending in (False, True):
        page.get_by_role("button", name="Worth").click()
        values = [float(text.replace("−", "-")) for text in column(page, 2)]
        assert values == sorted(values, reverse=descending)
    assert min(values) < -1 < 1 < max(values)


def test_words_sort_by_the_alphabet_and_from_the_keyboard(visit, large):
    page = unfolded(visit(large))
    page.get_by_role("button", name="verdict").press("Enter")
    assert column(page, 3) == sorted(column(page, 3))
    assert len(set(column(page, 3))) > 2


def test_missing_values_sort_last_both_ways(visit, awkward):
    page = unfolded(visit(awkward))
    for _ in range(2):
        page.get_by_role("button", name="=1+1").click()
        assert [text == "–" for text in column(page, 2)] == [False] * 6 + [True] * 2


def test_a_table_downloads_as_csv(visit, awkward):
    page = unfolded(visit(awkward))
    with page.expect_download() as download:
        page.get_by_text("Download this table").click()
    assert download.value.suggested_filename == "x.csv"
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["label"].lstrip("'") for row in rows] == report_samples.AWKWARD_NAMES


def test_a_download_follows_the_sorting(visit, large):
    page = unfolded(visit(large))
    for heading in ("Worth", "label", "label"):
        page.get_by_role("button", name=heading).click()
        with page.expect_download() as download:
            page.get_by_text("Download this table").click()
        rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
        assert [row["label"] for row in rows] == column(page, 1)


def test_row_names_stay_in_view_on_a_phone(visit, large):
    page = unfolded(visit(large, PHONE))
    assert page.locator(".scroll").evaluate("table => { table.scrollLeft = 999; return table.scrollLeft }") > 50
    assert page.locator(".scroll td").first.bounding_box()["x"] == page.locator(".scroll").bounding_box()["x"]


def test_print_has_no_small_type_and_repeats_the_headings_of_a_table(visit, large):
    pages = printed(visit(large))
    assert min(size for page in pages for _, size in page) >= 7
    texts = [" ".join(text for text, _ in page) for page in pages]
    with_rows = [text for text in texts if re.search(r"\(.{3,6} to .{3,6}\)", text)]
    assert len(with_rows) > 2
    assert all("Worth" in text and "verdict" in text for text in with_rows)
    drawn = [text for text in texts if "·" in text and "the band that counts as fine" in text]
    assert len(drawn) > 3
    assert sum(text.count("·") for text in drawn) >= len(report_samples.large().rules.tiles)


@pytest.mark.parametrize(
    ("problems", "fine", "changes"),
    [(18, 0, 16), *(pytest.param(*each, marks=pytest.mark.slow) for each in ((3, 6, 0), (9, 30, 2)))],
)
def test_the_sheet_fits_a_laptop_and_a_page_and_begins_on_a_phones_screen(visit, tmp_path, problems, fine, changes):
    path = article.write(report_samples.verdicts(problems, fine, changes), tmp_path)
    page = visit(path)
    box = page.locator("#sheet").bounding_box()
    assert 0 <= box["y"] < box["y"] + box["height"] <= page.viewport_size["height"] == 800
    assert page.locator("#sheet").inner_text().count("dairyman") == problems + fine
    page.evaluate("() => { window.print = () => {}; }")
    page.get_by_role("button", name="Print the sheet").click()
    (only,) = printed(page)
    assert min(size for _, size in only) >= 7
    page = visit(path, PHONE)
    assert page.locator(".verdicts tbody tr").first.bounding_box()["y"] < 700
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


def test_a_name_on_the_sheet_opens_its_evidence(visit, tmp_path):
    page = visit(article.write(report_samples.verdicts(3), tmp_path))
    assert "Evidence." not in page.inner_text("main")
    page.get_by_role("link", name="Regional dairyman 1").click()
    page.wait_for_selector("#finding-2[open]")
    assert page.inner_text("main").count("Evidence.") == 1


def test_a_phone_gets_charts_drawn_for_its_width(visit, large):
    page = unfolded(visit(large, PHONE))
    zooms = page.eval_on_selector_all("figure img", "all => all.map(img => img.width / (img.naturalWidth * 0.75))")
    assert zooms == pytest.approx([1] * 7, abs=0.05)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


def test_the_contact_sheet_fits_a_phone(visit, tmp_path):
    rules = load_rules(["base", "river"])
    page = visit(sheet.write(rules, tmp_path / "tiles.html"), PHONE)
    assert page.locator(".tiles svg").count() == len(rules.tiles)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE
