"""Write docs/findings.md and its pictures from the experiments in examples/.

    python benchmarks/publish_findings.py [EXPERIMENT ...]

With names, the other parts of the page stay as they are. Runs are kept under runs/ and resumed, so only the games that
they lack are played. From nothing, all of them take about half an hour on two cores.
"""

import shutil
import sys
from pathlib import Path

import pandas as pd

import carcasim
from analysis.studies.tiles import precedents
from analysis.studies.tiles.measure import TAKEOVER, WORTH
from reports import article, pages
from reports.art.tiles import artist_for
from reports.canvas import MUTED, Canvas
from reports.charts import bars
from reports.charts.parts import WIDE, Piece
from reports.model import Bars
from reports.precedents import ASKS, MEANINGS
from reports.stored import read_conclusions
from reports.text import sentence_case
from reports.verdicts import sheet_of, shown_name
from reports.words.names import precedent_name
from sim.sets import load_rules

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
OPENING = """# Findings

What carcasim finds about its two built-in designs and the official sets. `python benchmarks/publish_findings.py` writes
this page from the experiments named below. Each design has the [verdict sheet](reports.md#the-verdict-sheet) of a run,
whose report has the evidence, charts, tables and replays.
"""
OFFICIAL = """## How do the official elements compare?

![Every official element, by what a player loses without it and by its share of the points](findings/official.png)

These are the [precedents](measures.md#precedents-and-lines); `carcasim show precedents` adds their intervals.
Each column has its own scale.

Reviews rank sets by fun, which we do not measure, but they remark on strength too. The builder, which
[a shop's ranking](https://www.board-game.co.uk/every-carcassonne-expansion-ranked/) praises, is a middling figure here.
[A player](https://freelanceflaneur.blogspot.com/2025/12/ranking-major-old-school-carcassonne.html) finds the tower too
mean and the fairy's points excessive, and for two players nothing costs more to do without. That player finds the
princess effective too, but to `expert` she is worth about a point at most.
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


def draw_official() -> None:
    canvas, printed = Canvas(WIDE), [each for each in precedents.shipped() if each.kind not in ("set", "tile")]
    for measure in (WORTH, TAKEOVER):
        shown = [
            each
            for each in printed
            if any(abs(value) > reach for value, reach in each.figures.get(measure, {}).values())
        ]
        shown += [each for each in printed if measure == TAKEOVER and each not in shown and WORTH not in each.figures]
        shown.sort(key=lambda each: -sum(abs(value) for value, _ in each.figures[measure].values()))
        rows = [
            {"label": precedent_name(each.name), "panel": f"{seats} players", "value": each.value(measure, seats)}
            for each in shown
            for seats in range(2, 6)
        ]
        chart = Bars(f"{sentence_case(ASKS[measure])}?", MEANINGS[measure], pd.DataFrame(rows))
        canvas.paragraph(chart.title, size=17, bold=True)
        canvas.paragraph(
            chart.caption + " One that takes points away has no bar." * (measure == TAKEOVER), colour=MUTED
        )
        bars.draw(canvas, chart, bars.prepare(chart), artist_for(load_rules(["base"])), Piece())
    pages.save(DOCS / "findings" / "official.png", canvas.save("png", article.PNG_ZOOM))


def main() -> None:
    (DOCS / "findings").mkdir(exist_ok=True)
    draw_official()
    parts = (DOCS / "findings.md").read_text("utf-8").split("\n## ")
    written = {part.partition("\n")[0]: f"## {part}" for part in parts}
    asked = sys.argv[1:] or EXPERIMENTS
    sections = [section(name, heading) if name in asked else written[heading] for name, heading in EXPERIMENTS.items()]
    (DOCS / "findings.md").write_text("\n".join([OPENING, *sections, OFFICIAL, CLOSING]), encoding="utf-8")


if __name__ == "__main__":
    main()
