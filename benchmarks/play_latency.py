"""How soon expert's move is on the page of `carcasim play`, from the click that ends a person's move.

    python benchmarks/play_latency.py

It plays whole games in Chromium, which must be on the path. The time takes in saving both moves and painting the board.
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile

from measuring import CARCASIM, judge
from playwright.sync_api import Page, sync_playwright

MOST_SECONDS = 0.25
TABLES = {
    "base game": (),
    "Millers and Beekeepers": ("--sets", "base,millers-beekeepers"),
    "teams": ("--team",),
}
# The person follows the hints. Returns the milliseconds until the first move of the computer is painted, if it has one.
ONE_MOVE = """async () => {
  const until = async (holds) => { while (!holds()) await new Promise(requestAnimationFrame); };
  await send("hint");
  await new Promise((rested) => setTimeout(rested, 100));
  const [began, told] = [performance.now(), state.steps.length];
  const answered = () => state.steps.slice(told).some(({ seat, laid }) => seat && laid);
  const settled = () => main.ariaBusy === "false" && state.waiting !== "computer";
  document.querySelector(".hinted").click();
  await until(() => answered() || settled());
  await new Promise((painted) => setTimeout(painted));
  const taken = answered() ? performance.now() - began : null;
  await until(settled);
  return taken;
}"""


def waits(page: Page, flags: tuple[str, ...]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [*CARCASIM, "play", "--no-browser", "--port", "0", "--seed", "1", "--out", folder, *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            try:
                page.goto(next(filter(None, (re.search(r"http://\S+", line) for line in server.stdout)))[0])
                page.locator("main[data-waiting]").wait_for()
                found = []
                while page.get_attribute("main", "data-waiting") != "over":
                    found.append(page.evaluate(ONE_MOVE))
                return [milliseconds / 1000 for milliseconds in found if milliseconds]
            finally:
                server.kill()


def main() -> None:
    holds = []
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chromium-browser"))
        for name, flags in TABLES.items():
            seconds = waits(browser.new_page(viewport={"width": 1280, "height": 800}), flags)
            note = f"median {statistics.median(seconds):.3f} of {len(seconds)} moves"
            holds.append(judge(f"{name}: longest wait, seconds", max(seconds), most=MOST_SECONDS, note=note))
    sys.exit(not all(holds))


if __name__ == "__main__":
    main()
