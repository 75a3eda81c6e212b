"""`carcasim play` in a process of its own, and a person who clicks."""

import json
import re
import subprocess
import sys
from urllib.request import ProxyHandler, Request, build_opener

from sim import records

DESK, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 760}
SETTLED = "at => main.dataset.at > at && main.dataset.waiting !== 'computer'"
NEAREST_OWN = """() => {
  const own = state.figures.filter(({ name }) => name.startsWith("your")).map(cellUnder);
  const away = ([x, y]) => Math.min(99, ...own.map((cell) => Math.hypot(cell[0] - x, cell[1] - y)));
  return String(ui.choice.targets.sort((one, other) => away(one) - away(other))[0]);
}"""
_DIRECT = build_opener(ProxyHandler({}))


class Server:
    def __init__(self, folder, *flags, port=0):
        self.folder = folder
        command = [sys.executable, "-m", "carcasim", "play", "--no-browser", "--out", folder, "--port", port, *flags]
        self.process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, encoding="utf-8")
        printed = (re.search(r"(http://127.0.0.1:(\d+)/)(\S+)", line) for line in self.process.stdout)
        found = next(filter(None, printed))
        self.address, self.home, self.port, self.query = found[0], found[1], int(found[2]), found[3]

    def ask(self, deed, **asked):
        """As the page does."""
        body, headers = json.dumps(asked).encode() if asked else None, {"Content-Type": "application/json"}
        with _DIRECT.open(Request(self.home + deed + self.query, body, headers)) as answer:
            return json.load(answer)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def record(self):
        """It must verify."""
        assert [verdict.difference for verdict in records.verify(self.folder / "game-1.jsonl")] == [""]
        return json.loads((self.folder / "game-1.jsonl").read_text())


class Person:
    def __init__(self, page, coin, *, finger=False):
        self.page, self.coin, self.finger = page, coin, finger
        self.bought = set()

    def sit_down(self, address):
        self.page.goto(address)
        self.settle(0)

    def settle(self, at):
        self.page.wait_for_function(SETTLED, arg=at)

    @property
    def at(self):
        return int(self.page.get_attribute("main", "data-at"))

    @property
    def over(self):
        return self.page.get_attribute("main", "data-waiting") == "over"

    def press(self, things):
        """One of them, where it lies on the screen."""
        thing = things.nth(self.coin.randrange(things.count()))
        thing.tap() if self.finger else thing.click()

    def move(self, *, buy=False, liking=None, shunning=None, beside_own=False):
        """A decision, and the computer's answers. Each action is bought once. The patterns prefer and avoid cards."""
        page, at = self.page, self.at
        cards, targets = page.locator("#cards .card"), page.locator("#marks .target")
        if buy and page.is_enabled("#buy"):
            self.press(page.locator("#buy"))
            untried = sorted(set(page.locator(".action:enabled").all_inner_texts()) - self.bought)[:1]
            self.bought.update(untried)
            self.press(page.locator(".action", has_text=untried[0]) if untried else page.locator("#buy"))
        if beside_own and not cards.count():
            self.press(page.locator(f'.target[data-cell="{page.evaluate(NEAREST_OWN)}"]'))
        while not cards.count():
            self.press(targets)
        if self.coin.random() < 0.3 and page.is_enabled("#rotate"):
            self.press(page.locator("#rotate"))
        liked = cards.filter(has_text=liking) if liking else cards
        others = cards.filter(has_not_text=shunning) if self.coin.random() < 0.4 else cards.first
        self.press(liked if liked.count() else others)
        self.settle(at)

    def scores(self):
        return [int(text.replace("−", "-")) for text in self.page.locator(".score").all_inner_texts()]
