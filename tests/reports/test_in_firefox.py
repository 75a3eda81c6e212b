"""The main paths in the system's own Firefox, driven by Marionette."""

import base64
import io
import random
import shutil

import pytest
from pypdf import PdfReader

import carcasim

pytestmark = pytest.mark.slow


class Firefox:
    def __init__(self, driver):
        self.driver, self.open = driver, driver.navigate

    def ask(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def wait_for(self, expression):
        pytest.importorskip("marionette_driver").Wait(self.driver, 120, 0.02).until(lambda _: self.ask(expression))

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def printed(self):
        pdf = self.driver._send_message("WebDriver:Print", {"page": {"width": 21, "height": 29.7}}, key="value")
        return [page.extract_text() for page in PdfReader(io.BytesIO(base64.b64decode(pdf))).pages]

    def scores(self):
        return [int(each.text) for each in self.all(".score")]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("no Firefox on PATH")
    marionette, folder = pytest.importorskip("marionette_driver.marionette"), tmp_path_factory.mktemp("firefox")
    driver = marionette.Marionette(bin=program, headless=True, port=0, workspace=str(folder), gecko_log=str(folder))
    driver.start_session()
    driver.set_window_rect(width=1280, height=900)
    yield Firefox(driver)
    driver.quit(in_app=False)
    driver.cleanup()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    options = {"players": 2, "strategies": ["greedy"], "games": 600, "jobs": 1}
    return carcasim.run("tiles", **options, out=tmp_path_factory.mktemp("run"))


def test_a_whole_game(firefox, serve):
    server, coin = serve("--strategies", "greedy"), random.Random(1)
    firefox.open(server.address)
    ready = "document.querySelector('main[aria-busy=false]:not([data-waiting=computer]):not(:has([aria-disabled]))')"
    firefox.wait_for(ready)
    while not firefox.all("main[data-waiting=over]"):
        coin.choice(firefox.all("#cards .card") or firefox.all("#marks .target")).click()
        firefox.wait_for(ready)
    assert server.record()["final"] == firefox.scores()
    next(each for each in firefox.all("#feed button") if "knight's city: 2" in each.get_property("textContent")).click()
    assert firefox.all("#pins .pin")


def test_a_replay_in_the_file_to_send_survives_a_reload(firefox, run, tmp_path):
    firefox.open(shutil.copy(run.folder / "report-with-replays.html", tmp_path / "sent.html").as_uri())
    link = firefox.all('.finding a[href^="?page="]')[0]
    game = int(link.get_attribute("data-game"))
    firefox.open(link.get_property("href"))
    firefox.wait_for("document.querySelector('#look:not([hidden])')")
    firefox.all("[data-key=End]")[0].click()
    firefox.wait_for("location.hash.startsWith('#step')")
    firefox.driver.refresh()
    firefox.wait_for("document.querySelector('#slider')?.value > 0")
    assert firefox.scores() == run.games.filter(game=game).collect()["score"].to_list()


def test_the_sheets_print(firefox, run):
    firefox.open((run.folder / "report.html").as_uri())
    firefox.ask("void (window.print = () => {})")
    firefox.all("#print-sheet")[0].click()
    (sheet,) = firefox.printed()
    assert "eekeeper" in sheet
    firefox.open((run.folder / "rules.html").as_uri())
    pages = firefox.printed()
    assert (len(pages) <= 2, "iller" in pages[0]) == (True, True)
