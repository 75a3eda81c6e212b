"""A report's files: the page, the same page with its replays inside, the Markdown, and the pictures beside them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from analysis.storage.export import estimates_csv
from reports import notes, pages, rule_sheet, sending, tables
from reports.art.shapes import svg
from reports.art.tiles import artist_for
from reports.canvas import Canvas
from reports.charts import Drawing, drawings
from reports.model import Link, Report, Table
from reports.replay.links import fragment
from reports.text import one_line, slug
from reports.verdicts import picture, sheet_of, shown_name
from reports.verdicts.emblems import emblem
from reports.words import names
from sim.model import RuleSet

SHEET = "sheet.png"
CHART_FOLDER = "charts"
CHART_FILE = re.compile(r"\d{2,}(-[a-z0-9-]+)?\.png")
CSV = "text/csv;charset=utf-8"
PNG_ZOOM = 1.5
MAX_BYTES = 4_800_000


@dataclass(frozen=True)
class Picture:
    """A chart as a page shows it. The pictures and the data are embedded files."""

    drawing: Drawing
    file: str
    wide: str
    narrow: str
    printed: list[str]  # the pieces of a chart that is taller than a page
    csv: str


def write(
    report: Report, folder: Path, *, command: str = "", partial: str = "", links: Mapping[int, str] | None = None
) -> Path:
    """Write all the files, and return the page's path.

    `partial` is a sentence that says what the run lacks. `links` gives the replay page of each game that has one.
    """
    folder.mkdir(parents=True, exist_ok=True)
    links, sheet = links or {}, sheet_of(report, partial)

    def address(link: Link) -> str:
        return f"./{links[link.game]}{fragment(link.about, link.seat, link.best)}" if link.game in links else ""

    shown, replays = pictures(report), sending.packed(folder, [*links.values(), rule_sheet.FILE_NAME])
    parts = contents(report, partial) | {"command": command, "address": address, "pictures": shown}
    pages.save(folder / SHEET, picture.draw(sheet, report.rules).save("png", PNG_ZOOM))
    _write_charts(shown, folder / CHART_FOLDER, f"{sheet.tested}. {sheet.changes}")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", command))])
    pages.save(folder / "report.md", pages.render("report.md", **parts, fence=fence))
    parts |= {
        "estimates": pages.embedded(estimates_csv(report.estimates), CSV),
        "download": _table_file,
        "tiles": _tiles(report.rules),
        "sheet_picture": pages.embedded((folder / SHEET).read_bytes(), "image/png"),
        "kept": len(shown),
        "rule_sheet": (rule_sheet.FILE_NAME, rule_sheet.kind_in(report)) * (rule_sheet.FILE_NAME in replays),
    }
    pages.save(folder / sending.FILE_NAME, pages.render("report.html", **parts, replays=replays, to_send=""))
    return pages.save(folder / "report.html", _within_limit(parts | {"to_send": sending.FILE_NAME * bool(replays)}))


def contents(report: Report, partial: str) -> dict[str, object]:
    """What every form of the report says."""
    grids, sheet = [tables.lay_out(table) for table in report.tables if not table.data.empty], sheet_of(report, partial)
    captions = [each.caption for each in report.charts] + [grid.caption for grid in grids]
    return {
        "report": report,
        "sheet": sheet,
        "shown_name": shown_name,
        "emblems": [Markup(svg(emblem(report.rules, line.row.subject, n))) for n, line in enumerate(sheet.lines)],
        "assumptions": list(dict.fromkeys([*report.assumptions, *notes.assumptions(report.rules)])),
        "glossary": notes.glossary(" ".join([*map(repr, report.findings), *captions, *report.assumptions])),
        "credit": notes.credit(report.rules),
        "grids": grids,
    }


def pictures(report: Report) -> list[Picture]:
    return [
        Picture(
            drawing,
            file=f"{number:02}-{slug(drawing.chart.title)}".rstrip("-"),
            wide=_vector(drawing.wide),
            narrow=_vector(drawing.narrow),
            printed=[_vector(piece) for piece in drawing.pieces()],
            csv=pages.embedded(tables.chart_file(drawing.chart), CSV),
        )
        for number, drawing in enumerate(drawings(report), 1)
    ]


def _tiles(rules: RuleSet) -> dict[str, tuple[Markup, bool]]:
    """By the name that a table gives it: each tile's picture, and whether an expansion adds it."""
    artist, added = artist_for(rules), rule_sheet.own_sets(rules)
    return {
        one_line(names.name(rules, f"tile:{tile.id}")): (Markup(svg(artist.picture(tile.id))), tile.set in added)
        for tile in rules.tiles
    }


def _vector(canvas: Canvas) -> str:
    return pages.embedded(canvas.save("svg"), "image/svg+xml")


def _table_file(table: Table) -> str:
    return pages.embedded(tables.table_file(table), CSV)


def _within_limit(parts: dict[str, object]) -> str:
    """A page that would be too large sheds what its folder holds as well: the estimates, then the last charts."""
    while True:
        page, kept = pages.render("report.html", **parts, replays={}), int(str(parts["kept"]))
        if len(page.encode("utf-8", "replace")) <= MAX_BYTES or not (parts["estimates"] or kept):
            return page
        parts |= {"kept": kept - (not parts["estimates"]), "estimates": ""}


def _write_charts(shown: list[Picture], folder: Path, source: str) -> None:
    folder.mkdir(exist_ok=True)
    written = [pages.save(folder / f"{p.file}.png", p.drawing.alone(source).save("png", PNG_ZOOM)) for p in shown]
    for path in folder.iterdir():
        if CHART_FILE.fullmatch(path.name) and path not in written:
            path.unlink()
