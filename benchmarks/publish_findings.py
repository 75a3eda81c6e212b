"""Renew the files in docs/findings from the experiments in examples/: python benchmarks/publish_findings.py

Runs are kept under runs/ and resumed, so only the games that they lack are played. From nothing they take about an
hour on two cores. It needs Chromium and pdftoppm, and prints the advice that docs/findings.md quotes.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright

import carcasim
from analysis.stats import UNDECIDED, is_flagged
from analysis.studies.tiles import precedents
from analysis.studies.tiles.measure import TAKEOVER, WORTH
from reports import article, pages, rule_sheet
from reports.art.tiles import artist_for
from reports.canvas import MUTED, Canvas
from reports.charts import bars
from reports.charts.parts import WIDE, Piece
from reports.model import Bars
from reports.precedents import ASKS, MEANINGS
from reports.text import listed, sentence_case
from reports.words.names import precedent_name
from sim.sets import load_rules

ROOT = Path(__file__).resolve().parents[1]
FINDINGS = ROOT / "docs" / "findings"
LABELS = {"watchtowers": "watchtowers", "cult": "shrine race"}  # for the one family of each of these sets
ADD_A_LINE = """words => document.querySelector(".key").after(
    Object.assign(document.createElement("p"), {textContent: words}))"""


def concluded(name: str) -> carcasim.Result:
    result = carcasim.run(ROOT / "examples" / f"{name}.toml")
    if (result.verdicts["verdict"] == UNDECIDED).any():
        sys.exit(f"{name} leaves a verdict undecided: give it more games")
    print(name, result.estimates.query("measure == 'advised'")[["at", "value", "low", "high"]], sep="\n")
    return result


def with_big_boxes(verdicts: pd.DataFrame) -> str:
    boxes = verdicts[verdicts["players"].isna() & (verdicts["variant"] != "")]
    out = boxes[boxes["verdict"].map(is_flagged)]
    roles = out.assign(role=out["subject"].str.removeprefix("role:").str.replace("-", " "))
    changes = [
        f"with {box}, the {listed(rows['role'])} {'is' if len(rows) == 1 else 'are'} {verdict}"
        for (box, verdict), rows in roles.groupby(["variant", "verdict"], sort=False)
    ]
    same = [box for box in boxes["variant"].unique() if box not in set(out["variant"])]
    return f"With the big boxes: these numbers hold with {', and with '.join(same)}; {'; '.join(changes)}."


def print_rules(experiment: str, name: str, pictured: int, line: str = "") -> None:
    """As a PDF, with a picture of one of its pages and the verdict sheet that it rests on."""
    folder, path = concluded(experiment).folder, FINDINGS / f"{name}.pdf"
    shutil.copy(folder / article.SHEET, FINDINGS / f"{experiment}.png")
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((folder / rule_sheet.FILE_NAME).resolve().as_uri())
        if line:
            page.evaluate(ADD_A_LINE, line)
        page.pdf(path=path, format="A4", print_background=True)
    subprocess.run(
        ["pdftoppm", "-png", "-r", "90", "-singlefile", "-f", str(pictured), path, FINDINGS / name], check=True
    )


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
            {
                "label": LABELS.get(each.set, precedent_name(each.name)),
                "panel": f"{seats} players",
                "value": each.value(measure, seats),
            }
            for each in shown
            for seats in range(2, 6)
        ]
        chart = Bars(f"{sentence_case(ASKS[measure])}?", MEANINGS[measure], pd.DataFrame(rows))
        canvas.paragraph(chart.title, size=17, bold=True)
        canvas.paragraph(
            chart.caption + " One that takes points away has no bar." * (measure == TAKEOVER), colour=MUTED
        )
        bars.draw(canvas, chart, bars.prepare(chart), artist_for(load_rules(["base"])), Piece())
    pages.save(FINDINGS / "official.png", canvas.save("png", article.PNG_ZOOM))


def main() -> None:
    draw_official()
    print_rules("team-package", "team-kit", 3)
    print_rules("millers-balance", "millers-rules", 1, with_big_boxes(concluded("millers-big-boxes").verdicts))


if __name__ == "__main__":
    main()
