"""What a run says in a terminal. Users' text is printed as it is, never read as markup."""

import io
import re
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from analysis.execution.monitor import Monitor

if TYPE_CHECKING:
    from reports.model import Report

WIDEST = 110
TIMED_SECONDS = 3  # of play, from which the time of a run is estimated
FINDINGS_SHOWN = 8

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", *, error: bool = False) -> None:
    """Print a line. What the stream's encoding lacks becomes an escape, and so do terminal control codes."""
    stream = sys.stderr if error else sys.stdout
    encoding = getattr(stream, "encoding", None) or "utf-8"
    text = _visible(text)
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        text = text.replace("−", "-").replace("≥", ">=").replace("≤", "<=").replace("→", "->").replace("·", "|")
        text = text.encode(encoding, "backslashreplace").decode(encoding)
    print(text, file=stream, flush=True)


def paragraph(text: str, first: str = "", rest: str | None = None) -> None:
    """Wrapped in a terminal; one line in a pipe, where it may be searched."""
    if not sys.stdout.isatty():
        say(first + text)
        return
    width = min(WIDEST, shutil.get_terminal_size().columns - 1)
    indent = " " * len(first) if rest is None else rest
    say(textwrap.fill(text, width, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False))


def listing(entries: Sequence[tuple[str, str]]) -> None:
    width = max((len(name) for name, _ in entries), default=0)
    for name, text in entries:
        paragraph(text, f"  {name:<{width}}  ")


def verdicts(report: "Report", partial: str) -> None:
    """The verdict sheet, and the headlines of the findings that have no place on it."""
    from reports.verdicts import sheet_of, shown_name

    sheet = sheet_of(report, partial)
    for text in (
        sheet.question,
        f"{sheet.tested}. {sheet.changes}",
        *(f"! {w}" for w in sheet.warnings),
        "",
        sheet.answer,
    ):
        paragraph(text)
    rows = [
        (
            _joined(shown_name(row), row.detail),
            _joined(row.verdict, row.note),
            f"{row.change} {row.per}".strip(),
            row.sure,
        )
        for row in (line.row for line in sheet.lines)
    ]
    if rows:
        say()
        table(sheet.columns, rows)
    told = [sheet.answer, *sheet.remarks]
    others = [f for f in report.findings if not (f.rows or f.place) and f.headline not in told][:FINDINGS_SHOWN]
    for heading, lines in (
        (sheet.effects_heading, [*(_joined(*effect) for effect in sheet.effects), *sheet.remarks]),
        ("Also", [finding.headline for finding in others]),
    ):
        if lines:
            say(f"\n{heading}:")
        for line in lines:
            paragraph(line, "* ")
    say()
    for note in sheet.footnotes:
        paragraph(note)


def _joined(*parts: str) -> str:
    return ": ".join(filter(None, parts))


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Cells wrap in a terminal. In a pipe a row is one line, where it may be searched."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    grid = Table(*(Column(Text(heading), overflow="fold") for heading in headings), box=None, header_style="")
    for row in rows:
        grid.add_row(*(Text(_visible(cell)) for cell in row))
    width = shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else 10_000
    page = io.StringIO()
    Console(file=page, width=width, color_system=None, force_jupyter=False).print(grid)
    for line in page.getvalue().splitlines():
        say(line.rstrip())


def _visible(text: str) -> str:
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def duration(seconds: float) -> str:
    if seconds < 10:
        return "a few seconds"
    if seconds < 90:
        return f"about {round(seconds / 5) * 5} seconds"
    return f"about {round(seconds / 60)} minutes" if seconds < 5400 else f"about {seconds / 3600:.1f} hours"


class Progress(Monitor):
    """For programs and notebooks: only the notice of compiling, and a bar where someone is watching."""

    _has_said_compiling = False  # in this process, by any monitor

    def compiling(self) -> None:
        if not Progress._has_said_compiling:
            say("Compiling the game engine for this kind of run. It can take two minutes, and is kept.", error=True)
        Progress._has_said_compiling = True

    @contextmanager
    def playing(self, label: str, games: int) -> Iterator[Callable[[int], None]]:
        if not sys.stderr.isatty():
            yield lambda played: None
            return
        from rich import progress
        from rich.console import Console

        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.completed:,.0f} of {task.total:,.0f} games"),
            progress.TimeRemainingColumn(),
        )
        options = {"transient": True, "refresh_per_second": 2, "redirect_stdout": False}
        with progress.Progress(*columns, console=Console(stderr=True), **options) as bar:  # type: ignore[arg-type]
            task = bar.add_task(_CONTROL.sub("", label), total=games)
            yield lambda played: bar.advance(task, played)


class Terminal(Progress):
    """For the command line: the plan and notes too."""

    _left = _timed = _since = 0.0  # nominal CPU seconds still to play, and played since a moment

    def note(self, text: str) -> None:
        say(text)

    def plan(self, parts: Sequence[tuple[str, int]], seconds: float, workers: int) -> None:
        total = sum(games for _, games in parts)
        cores = "1 core" if workers == 1 else f"{workers} cores"
        self._left, self._timed, self._since = seconds, 0.0, 0.0
        say(f"Plan: {total:,} games on {cores}.")
        for label, games in parts:
            say(f"  {games:>{len(f'{total:,}')},}  {label}")

    def played(self, seconds: float) -> None:
        """The clock starts when the first chunk is in, since that one may have waited for the compiler."""
        self._left, now = self._left - seconds, time.monotonic()
        if not self._since:
            self._since = now
            return
        self._timed += seconds
        if self._left > 0 and now - self._since >= TIMED_SECONDS:
            say(f"Estimated time: {duration(self._left * (now - self._since) / self._timed)}.")
            self._left = 0.0
