"""Write docs/findings.md and its pictures from the experiments in examples/.

    python benchmarks/publish_findings.py [EXPERIMENT ...]

With names, the other parts of the page stay as they are. Runs are kept under runs/ and resumed, so only the games that
they lack are played. From nothing, all of them take about half an hour on two cores.
"""

import shutil
import sys
from pathlib import Path

import carcasim
from reports import article, pages
from reports.stored import read_conclusions
from reports.verdicts import sheet_of, shown_name

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
OPENING = """# Findings

What carcasim finds about its two built-in designs. `python benchmarks/publish_findings.py` writes this page from the
experiments named below. Each part is the [verdict sheet](reports.md#the-verdict-sheet) of a run, whose report has the
evidence, charts, tables and replays.
"""
CLOSING = """## What this rests on

- **Stand-in tiles.** The numbers of Millers and Beekeepers tiles are the author's, but their layouts are ours.
  A verdict that *depends on the stand-in tiles* changes when the markings lie on other shapes, or when the tiles have
  farmhouses, sheds, gardens and shields as often as base tiles do. Before changing the printed game,
  [enter the real tiles](expansions.md#replacing-stand-in-tiles).
- **Precedents.** Each element is [held against the official ones](measures.md#judging-an-expansion) at the same number
  of players. Printed is not the same as perfect: to aim at one of them, name it under `[aims]`.
- **Rulings.** Where the authors are silent we play by [our rulings](team-variant.md), and the heart is our reading.
- **Prices.** The authors' price list is lost. The 4 points that stand for today's prices are our placeholder, and the
  package is ours, not theirs. `carcasim run team-package` plays it. Many decks meet the aims, so a tuning
  with another seed may change other tasks.
- **Computer players.** They count every tile that is left, and do not talk, bargain or bluff. People may
  plan further ahead for a hard task than `expert` does. The stronger `search` takes the miller, dairymen and butchers
  about as often as `expert`. It would put the beekeeper down sooner, and take it home in up to a quarter of the cases
  where `expert` lets it stay, so that choice may be more real than it looks here. [Figures](figures.md#strength) has
  the counts.
"""
EXPERIMENTS = {
    "millers-balance": "Is Millers and Beekeepers balanced?",
    "team-package": "What should the team variant's tasks and prices be?",
}


def section(name: str, heading: str) -> str:
    result = carcasim.run(ROOT / "examples" / f"{name}.toml")
    kept = read_conclusions(result.folder)
    assert kept
    shutil.copy(result.folder / article.SHEET, DOCS / "findings" / f"{name}.png")
    sheet = pages.render("verdicts.md", sheet=sheet_of(kept.outcome), shown_name=shown_name)
    source = f"From `carcasim run examples/{name}.toml`."
    picture = f"<details><summary>As a picture</summary>\n\n![The same sheet](findings/{name}.png)\n\n</details>"
    return f"## {heading}\n\n{sheet}{source}\n\n{picture}\n"


def main() -> None:
    (DOCS / "findings").mkdir(exist_ok=True)
    parts = (DOCS / "findings.md").read_text("utf-8").split("\n## ")
    written = {part.partition("\n")[0]: f"## {part}" for part in parts}
    asked = sys.argv[1:] or EXPERIMENTS
    sections = [section(name, heading) if name in asked else written[heading] for name, heading in EXPERIMENTS.items()]
    (DOCS / "findings.md").write_text("\n".join([OPENING, *sections, CLOSING]), encoding="utf-8")


if __name__ == "__main__":
    main()
