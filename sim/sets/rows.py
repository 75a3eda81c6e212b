"""The rows of a spreadsheet as people save it: text with any usual delimiter, or an Excel workbook."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.sets.source import split_choice
from sim.sets.values import spelt_as
from sim.text import decode, read_bytes

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
MAX_ROWS = 5000
MAX_COLUMNS = 50
MAX_TITLE_ROWS = 30
MAX_UNPACKED = 10_000_000  # bytes in a workbook
MAX_CELLS = 1_500_000  # of a worksheet, empty ones and empty rows included
FORMULA_SIGNS = ("=", "+", "-", "@")

Row = tuple[int, list[str]]  # its number in the file, and its cells
Known = Callable[[list[str]], int]  # how many of a row's cells are headings that the reader knows
HeaderAt = Callable[[list[Row]], int | None]

_END = "# end of the file"  # read as a row of its own, unless a quote is still open
SUM_WORDS = ("total", "totals", "sum", "suma", "sumă", "итого", "всего")


def read_rows(folder: Path, name: str, notes: list[str], known: Known, what: str) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the rows below it that hold anything. `what` the sheet lists is for messages."""
    rows = sheet_rows(folder, name, notes, known, what, lambda rows: _header_at(rows, known))
    top = _header_at(rows, known)
    return (None, []) if top is None else (rows[top], rows[top + 1 :])


def sheet_rows(folder: Path, name: str, notes: list[str], known: Known, what: str, header_at: HeaderAt) -> list[Row]:
    """All the rows that hold anything. Of a workbook, those of the worksheet that has a header."""
    path, page = split_choice(folder, name)
    data = read_bytes(path)
    if data.startswith(b"\xd0\xcf\x11\xe0") or path.suffix.lower() == ".ods":
        raise InputError(f"{path} is in a format that cannot be read: save it as .xlsx or .csv, without a password")
    if data.startswith(b"PK\x03\x04"):
        return _workbook_rows(data, path, page, header_at, what)
    return _text_rows(decode(data, str(path), notes), path, known)


def is_remark(row: Row) -> bool:
    """A comment or a code fence."""
    return bool(re.match(r"#(\s|#|$)|```", next(cell for cell in row[1] if cell)))


def _header_at(rows: list[Row], known: Known) -> int | None:
    """The header is the early row that names most columns."""
    counts = [known(cells) for _, cells in rows[:MAX_TITLE_ROWS]]
    return counts.index(max(counts)) if counts and max(counts) >= 2 else None


def _filled(rows: Iterable[tuple[int, Iterable[Any]]], path: Path) -> list[Row]:
    """The rows that hold anything, as trimmed text."""
    kept = []
    for number, cells in rows:
        if texts := [_cell_text(cell) for cell in cells] if any(cell not in (None, "") for cell in cells) else []:
            while texts and not texts[-1]:
                texts.pop()
        if texts and (number > MAX_ROWS or len(texts) > MAX_COLUMNS):
            raise InputError(f"{path}, row {number}: a sheet has at most {MAX_ROWS} rows and {MAX_COLUMNS} columns")
        if texts:
            kept.append((number, texts))
    return kept


def _cell_text(cell: object) -> str:
    """A cell without the apostrophe or `="…"` that keeps a spreadsheet from taking it for a formula."""
    text = "" if cell is None else str(cell).strip().strip("\u200b\ufeff\x1a")
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1]
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_SIGNS) else text


def _swallows_rows(cell: str, delimiter: str, width: int) -> bool:
    """After a stray quote, the rows below become further lines of one cell."""
    return cell.endswith(_END) or any(line.count(delimiter) >= max(4, width - 1) for line in cell.split("\n")[1:])


def _text_rows(text: str, path: Path, known: Known) -> list[Row]:
    def records(delimiter: str) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=delimiter, skipinitialspace=True)
        try:
            for number, cells in enumerate(reader, 1):
                if cells != [_END] and any(_swallows_rows(cell, delimiter, len(cells)) for cell in cells):
                    raise InputError(f"{path}, row {number}: a quote is opened and never closed")
                yield number, [] if cells == [_END] else cells
        except csv.Error:
            raise InputError(f"{path}, line {reader.line_num}: a cell is far too long, or a quote is open") from None

    def fit(delimiter: str) -> tuple[int, int]:
        top = islice((line for line in text.split("\n") if line.strip(" \t,;")), MAX_TITLE_ROWS)
        rows = ([cell.strip(' "') for cell in line.split(delimiter)[:MAX_COLUMNS]] for line in top)
        return max((known(cells) for cells in rows), default=0), text.count(delimiter)

    return _filled(records(max(",;\t|", key=fit)), path)


def _workbook_rows(data: bytes, path: Path, choice: str, header_at: HeaderAt, what: str) -> list[Row]:
    try:
        pages = _pages(data, path)
    except InputError:
        raise
    except Exception:  # openpyxl lets every kind of error from zip and XML through
        raise InputError(f"{path} is damaged or is no Excel workbook: save it again as .xlsx or .csv") from None
    if choice:
        if not (title := spelt_as(choice, pages)):
            raise InputError(f"{path}: {unknown('worksheet', choice, pages)}")
        return pages[title]
    titles = [title for title, rows in pages.items() if header_at(rows) is not None]
    if len(titles) > 1:
        raise InputError(f"{path} has {what} on {len(titles)} worksheets: choose one, as in '{path.name}#{titles[0]}'")
    return pages[titles[0]] if titles else []


def _pages(data: bytes, path: Path) -> dict[str, list[Row]]:
    if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED:
        raise InputError(f"{path} is too large: the limit is {MAX_UNPACKED / 1e6:g} MB unpacked")
    import openpyxl  # slow to import, and most runs read no workbook

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        shown, typed = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=flag) for flag in (True, False)
        )
        visible = [page.title for page in shown.worksheets if page.sheet_state == "visible"]
        return {title: _filled(_page_rows(shown[title], typed[title], path), path) for title in visible[:20]}


def _page_rows(shown: Any, typed: Any, path: Path) -> Iterator[tuple[int, list[object]]]:
    """A formula gives the value that was saved with it, or else its own text. Empty text is such a value."""
    for page in (shown, typed):
        page.reset_dimensions()  # the stated size of a sheet is often wrong
    both = zip(shown.iter_rows(), typed.iter_rows(values_only=True), strict=True)
    cells = 0
    for number, (values, formulas) in enumerate(both, 1):
        cells += len(values) + 1
        if cells > MAX_CELLS:
            raise InputError(f"{path}: the worksheet {shown.title!r} is too large: copy its rows into a new workbook")
        pairs = zip(values, formulas, strict=True)
        yield number, [text if cell.value is None and cell.data_type != "str" else cell.value for cell, text in pairs]
