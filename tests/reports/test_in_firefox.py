"""The main paths in the system's own Firefox, which Playwright drives over WebDriver BiDi."""

import io
import re
import shutil

import pytest
from pypdf import PdfReader

import carcasim

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("no Firefox on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        browser = driver.firefox.launch(channel="moz-firefox", executable_path=program)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return carcasim.run(
        "tiles", players=2, strategies=["greedy"], games=600, jobs=1, out=tmp_path_factory.mktemp("run")
    )


def test_a_whole_game(serve, sit):
    server = serve("--sets", "base,abbot", "--strategies", "greedy")
    person = sit(server)
    while not person.over:
        person.move(liking=re.compile("Knight|Robber"))
    assert server.record()["final"] == person.scores()
    person.page.locator("#feed button", has_text="knight's").first.click()
    assert person.page.locator("#pins .pin").count() > 0


def test_a_replay_in_the_file_to_send_survives_a_reload(browser, run, tmp_path):
    page = browser.new_page()
    page.goto(shutil.copy(run.folder / "report-with-replays.html", tmp_path / "sent.html").as_uri())
    link = page.locator('.finding a[href^="?page="]').first
    game = int(link.get_attribute("data-game"))
    page.goto(link.evaluate("link => link.href"))
    page.locator("#look").wait_for()
    page.keyboard.press("End")
    page.wait_for_function("location.hash.startsWith('#step')")
    page.reload()
    page.locator("#slider").wait_for()
    scores = [int(text) for text in page.locator(".score").all_inner_texts()]
    assert scores == run.games.filter(game=game).collect()["score"].to_list()


def test_the_sheets_print(browser, run):
    page = browser.new_page()
    page.goto((run.folder / "report.html").as_uri())
    page.evaluate("() => { window.print = () => {}; }")
    page.click("#print-sheet")
    (sheet,) = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    assert "eekeeper" in sheet.extract_text()
    page.goto((run.folder / "rules.html").as_uri())
    pages = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    assert (len(pages) <= 2, "Miller" in pages[0].extract_text()) == (True, True)
