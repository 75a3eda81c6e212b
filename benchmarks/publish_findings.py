"""Write docs/findings.md and the README's picture from the experiments in examples/.

    python benchmarks/publish_findings.py

Runs are kept under runs/ and resumed, so only the games that they lack are played. From nothing, it takes about an
hour on two cores. The picture needs Chromium and the `test` extra.
"""

import re
import shutil
import textwrap
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

import carcasim

ROOT = Path(__file__).resolve().parents[1]
WIDTH = 120
OPENING = """# Findings

What carcasim finds about its two built-in designs. `python benchmarks/publish_findings.py` writes this page from the
experiments named below. Brackets hold 95% intervals, and [measures](measures.md) explains the terms. Only the checks
that a finding failed are named here. The reports also have those that it passed or that stayed undecided, more
findings, and the charts, tables and replays.
"""
CLOSING = """## What this rests on

- **Stand-in tiles.** The numbers of Millers and Beekeepers tiles are the author's, but their layouts are ours.
  *Other layouts* put the markings on other shapes, and *furnished* ones add farmhouses, sheds, gardens and shields as
  often as base tiles have them. Before changing the printed game,
  [enter the real tiles](expansions.md#replacing-stand-in-tiles).
- **Rulings.** Where the authors are silent we play by [our rulings](team-variant.md), and the heart is our reading.
- **Prices.** The authors' price list is lost. The tasks were measured at the placeholder of 4 for each action, and the
  advised list is ours, not theirs.
- **Computer players.** They count every tile that is left, and do not talk, bargain or bluff. People may
  plan further ahead for a hard task than `expert` does. [Figures](figures.md#strength) has more on their strength.
"""
# Sentences that only make sense in a run's folder, or that name no failed check.
LEFT_OUT = re.compile(r"The rule would read: “.*?”|(?:Holds|Too few games) .*?\.(?= |$)|[^.]*recommended\.toml.*")
PICTURE = """
nav, .finding:not(:first-of-type), #findings > p, figure:nth-of-type(n+3), figure a, #tables, #assumptions
  { display: none }
body { max-width: none; margin: 0; padding: 0 28px; display: grid; grid-template: auto auto 1fr / 1fr 1fr; gap: 0 48px }
main { display: contents }
#charts { grid-area: 1 / 2 / 4 }
"""


class Question(NamedTuple):
    title: str
    experiment: str
    shown: int  # findings


QUESTIONS = (
    Question("Is Millers and Beekeepers balanced?", "millers-balance.toml", 9),
    Question("Which tasks sit in the wrong tier?", "task-tiers.toml", 8),
    Question("What should the actions cost?", "action-prices.toml", 3),
    Question("How strong are the players?", "players.toml", 1),
)


def section(question: Question, result: carcasim.Result) -> str:
    path = ROOT / "examples" / question.experiment
    games = result.games.select("game").unique().count().collect().item()
    verb = "tune" if 'study = "tune"' in path.read_text(encoding="utf-8") else "run"
    lines = [f"## {question.title}", "", f"`carcasim {verb} examples/{path.name}` stored {games:,} games.", ""]
    for finding in result.findings[: question.shown]:
        parts = (f"**{finding.headline}**", finding.evidence, finding.advice, finding.caveat)
        text = " ".join(word for part in parts for word in LEFT_OUT.sub("", part).split())
        lines.append(textwrap.fill(text, WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False))
    return "\n".join(lines) + "\n"


def photograph(report: Path) -> None:
    """A report's first finding, beside its first charts."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1500, "height": 1000}, bypass_csp=True)
        page.goto(report.resolve().as_uri())
        page.add_style_tag(content=PICTURE)
        page.screenshot(path=ROOT / "docs" / "report.png")


def main() -> None:
    results = [carcasim.run(ROOT / "examples" / question.experiment) for question in QUESTIONS]
    page = "\n".join([OPENING, *map(section, QUESTIONS, results), CLOSING])
    (ROOT / "docs" / "findings.md").write_text(page, encoding="utf-8")
    photograph(results[0].folder / "report.html")


if __name__ == "__main__":
    main()
