"""An outcome as an article: report.html, which holds everything, and report.md with its charts beside it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from analysis.storage.export import estimates_csv
from reports import notes, pages, tables
from reports.charts import Drawing, drawings
from reports.model import Report
from reports.text import slug

CHART_FOLDER = "charts"
CHART_FILE = re.compile(r"\d{2,}(-[a-z0-9-]+)?\.png")
CSV = "text/csv;charset=utf-8"
PNG_ZOOM = 1.5
MAX_BYTES = 4_800_000
OPENING_FINDINGS = 8  # shown in full; those after them open on a click
TONES = {"problem": "Needs a look", "fine": "Fine", "undecided": "Undecided", "note": "Note"}


@dataclass(frozen=True)
class Picture:
    """A chart as a page shows it. The pictures and the data are embedded files."""

    drawing: Drawing
    file: str
    wide: str
    narrow: str
    csv: str


def write(
    outcome: Report, folder: Path, *, command: str = "", partial: str = "", links: Mapping[int, str] | None = None
) -> Path:
    """Write both reports, and return the page's path.

    `partial` is a sentence that says what the run lacks. `links` gives the replay page of each game that has one.
    """
    folder.mkdir(parents=True, exist_ok=True)
    parts = contents(outcome, partial) | {"command": command, "links": links or {}}
    shown = pictures(outcome)
    _write_charts(shown, folder / CHART_FOLDER)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", command))])
    pages.save(folder / "report.md", pages.render("report.md", **parts, pictures=shown, fence=fence))
    return pages.save(folder / "report.html", _page(outcome, parts, shown))


def contents(outcome: Report, partial: str) -> dict[str, object]:
    """What every form of the report says."""
    grids = [tables.lay_out(table) for table in outcome.tables if not table.data.empty]
    captions = [each.caption for each in outcome.charts] + [grid.caption for grid in grids]
    return {
        "outcome": outcome,
        "partial": partial,
        "stand_ins": notes.stand_ins(outcome.rules),
        "assumptions": list(dict.fromkeys([*outcome.assumptions, *notes.assumptions(outcome.rules)])),
        "glossary": notes.glossary(" ".join([outcome.lead, *map(repr, outcome.findings), *captions, "interval"])),
        "credit": notes.credit(outcome.rules),
        "cards": [grid for grid in grids if grid.table.card],
        "grids": [grid for grid in grids if not grid.table.card],
        "tones": TONES,
        "opening": OPENING_FINDINGS,
    }


def pictures(outcome: Report) -> list[Picture]:
    return [
        Picture(
            drawing,
            file=f"{number:02}-{slug(drawing.chart.title)}".rstrip("-"),
            wide=pages.embedded(drawing.wide.save("svg"), "image/svg+xml"),
            narrow=pages.embedded(drawing.narrow.save("svg"), "image/svg+xml"),
            csv=_download(drawing.chart.data),
        )
        for number, drawing in enumerate(drawings(outcome), 1)
    ]


def _download(data: pd.DataFrame) -> str:
    return pages.embedded(tables.csv_file(data), CSV)


def _page(outcome: Report, parts: dict[str, object], shown: list[Picture]) -> str:
    """A page that would be too large sheds what its folder holds as well: the estimates, then the last charts."""
    estimates = pages.embedded(estimates_csv(outcome.estimates), CSV)
    kept = len(shown)
    while True:
        page = pages.render("report.html", **parts, pictures=shown, kept=kept, estimates=estimates, download=_download)
        if len(page.encode("utf-8", "replace")) <= MAX_BYTES or not (estimates or kept):
            return page
        kept, estimates = kept - (not estimates), ""


def _write_charts(shown: list[Picture], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    written = [pages.save(folder / f"{each.file}.png", each.drawing.wide.save("png", PNG_ZOOM)) for each in shown]
    for path in folder.iterdir():
        if CHART_FILE.fullmatch(path.name) and path not in written:
            path.unlink()
