"""Reads tiles from a spreadsheet: a row per kind of tile, a column per key."""

import re
from pathlib import Path

from sim.errors import InputError, unknown
from sim.limits import MAX_TILES
from sim.model import Tile
from sim.sets.entries import keys_of, read_entry
from sim.sets.problems import Problems
from sim.sets.rows import SUM_WORDS, Row, is_remark, read_rows
from sim.sets.source import Entry, split_choice
from sim.sets.values import as_key

_SUM = re.compile(r"[\d.,]+|=.*")
_COLUMNS = ("id", *keys_of(Tile), "notes")
_OTHER_NAMES = {"tile": "id", "tile_id": "id", "count": "copies", "standin": "stand_in", "marking": "markings"}
_OTHER_NAMES |= dict.fromkeys(("note", "comment", "comments", "remark", "remarks", "description", "picture"), "notes")
_OTHER_NAMES |= {"n": "north", "e": "east", "s": "south", "w": "west"}


def read_sheet(folder: Path, name: str, notes: list[str], problems: Problems) -> list[Entry]:
    path = split_choice(folder, name)[0]
    header, rows = read_rows(folder, name, notes, _known_columns, "tiles")
    if not header:
        raise InputError(f"{path} has no header row: it needs the columns id, copies, and like or north to west")
    columns = _read_header(header, path, problems)
    body = [row for row in rows if _is_tile(row, header)]
    if not 1 <= len(body) <= MAX_TILES:
        raise InputError(f"{path} lists {len(body)} tiles: a sheet holds from 1 to {MAX_TILES}")
    if "id" not in columns:
        return []
    return [entry for row in body if (entry := _read_row(row, columns, path, problems))]


def _column(heading: str) -> str:
    key = as_key(heading[:60].strip("#:*"))
    return _OTHER_NAMES.get(key, key)


def _known_columns(cells: list[str]) -> int:
    return len({_column(cell) for cell in cells}.intersection(_COLUMNS))


def _is_tile(row: Row, header: Row) -> bool:
    """Comments, code fences, a sum of the copies, and a header that a printout repeats, are no tiles."""
    first, *rest = (cell for cell in row[1] if cell)
    is_sum = first.rstrip(":").lower() in SUM_WORDS and len(rest) == 1 and bool(_SUM.fullmatch(rest[0]))
    return row[1] != header[1] and not is_sum and not is_remark(row)


def _read_header(header: Row, path: Path, problems: Problems) -> list[str]:
    where = f"{path}, row {header[0]}"
    columns = [_column(cell) for cell in header[1]]
    for column in dict.fromkeys(filter(None, columns)):
        if column not in _COLUMNS:
            problems.add(where, f"{unknown('column', column, _COLUMNS)} (your own remarks go in a column 'notes')")
        elif columns.count(column) > 1 and column != "notes":
            problems.add(where, f"two columns give {column}: keep one")
    if "id" not in columns:
        problems.add(where, "the column 'id' is missing")
    return columns


def _read_row(row: Row, columns: list[str], path: Path, problems: Problems) -> Entry | None:
    number, cells = row
    table = {column: cell for column, cell in zip(columns, cells, strict=False) if cell and column in _COLUMNS}
    table.pop("notes", None)
    stray = [cell for at, cell in enumerate(cells) if cell and (at >= len(columns) or not columns[at])]
    if stray:
        hint = "give its column a heading, or put quotes around a cell that holds a comma"
        problems.add(f"{path}, row {number}", f"{stray[0][:60]!r} stands under no heading: {hint}")
    elif table and "id" not in table:
        problems.add(f"{path}, row {number}", "the tile has no id: fill it in, or start a remark with '# '")
    if stray or "id" not in table:
        return None
    name = table.pop("id")
    if re.fullmatch(r"\d{4}-\d\d-\d\d 00:00:00", name):
        problems.add(
            f"{path}, row {number}", "the spreadsheet has turned the id into a date: format the column as text"
        )
    tidy = " ".join(name[:60].split())
    return read_entry(
        "tile", name, table, lambda *keys: ", ".join([f"{path}, row {number}, tile {tidy}", *keys]), problems
    )
