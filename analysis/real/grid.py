"""A score sheet's cells under their headings, turned so that games or their players run down the page."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from analysis.real.headings import (
    GAME,
    LABELS,
    NOTES,
    PLAYER,
    POINTS,
    SCORE,
    TEAM,
    Headings,
    is_noted,
    key_of,
    names_a_summary,
    number_in,
)
from sim.errors import InputError
from sim.sets.problems import Problems
from sim.sets.rows import MAX_TITLE_ROWS, Row, is_remark, sheet_rows
from sim.sets.source import split_choice

MOST_NAMED = 8

Line = tuple[str, list[str]]  # its place in the file, such as "row 4", and a cell for each heading


def some(names: list[str], most: int = MOST_NAMED) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


@dataclass
class Grid:
    path: Path
    top: str  # the header's place
    headings: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)  # places, by the reason
    notes: list[str] = field(default_factory=list)
    problems: Problems = field(default_factory=Problems)

    def leave_out(self, place: str, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(place)

    def complain(self, place: str, message: str) -> None:
        self.problems.add(f"{self.path}, {place}", message)

    def column(self, at: int) -> list[str]:
        """The cells in which something was noted."""
        return [cells[at] for _, cells in self.lines if is_noted(cells[at])]

    def told(self) -> list[str]:
        left = [f"Left out of {self.path.name}: {some(places)} ({why})." for why, places in self.left_out.items()]
        return [*left, *(f"In {self.path.name}, {note}." for note in self.notes)]


def read_grid(folder: Path, name: str, words: Headings, notes: list[str]) -> Grid:
    path = split_choice(folder, name)[0]
    rows = sheet_rows(folder, name, notes, words.known, "scores", lambda rows: _header_at(rows, words))
    top = _header_at(rows, words)
    if top is None:
        if early := [number for number, cells in rows[:MAX_TITLE_ROWS] if words.known(cells) > 2]:
            raise InputError(f"{path} has no scores under its header in row {early[0]}")
        raise InputError(
            f"{path} has no header row: it needs the columns game, player and score, or a name above each column"
        )
    grid, header = Grid(path, f"row {rows[top][0]}"), rows[top][1]
    width = max(len(cells) for _, cells in rows)
    grid.headings = _with_owners(_padded(header, width), _padded(rows[top - 1][1] if top else [], width), words)
    for number, cells in rows[:top]:
        if _has_number(cells):
            grid.leave_out(f"row {number}", "above the header")
    for row in rows[top + 1 :]:
        if is_remark(row) and not re.fullmatch(r"#\s*\d+|#", next(filter(None, row[1]))):
            grid.leave_out(f"row {row[0]}", "marked as a remark")
        elif list(map(key_of, row[1])) == list(map(key_of, header)):
            continue
        elif words.known(row[1]) > 2 and key_of(row[1][0]) == key_of(header[0]) and row[1][0]:
            grid.complain(f"row {row[0]}", "a second header starts another table: give each table a file of its own")
        else:
            grid.lines.append((f"row {row[0]}", _padded(row[1], width)))
    grid.problems.report()
    if (side := _column_of_sources(grid, words)) is None:
        _turn_games_across(grid, words)
    else:
        _turn_score_pad(grid, words, side)
    return grid


def _padded(cells: list[str], width: int) -> list[str]:
    return [*cells, *[""] * (width - len(cells))]


def _has_number(cells: list[str]) -> bool:
    return any(number_in(cell) is not None for cell in cells)


def _header_at(rows: list[Row], words: Headings) -> int | None:
    """The early row that is most like a header and has numbers below it. A title has a wider header right under it."""
    marks = [words.known(cells) for _, cells in rows[: MAX_TITLE_ROWS + 1]]
    sizes = [sum(map(bool, cells)) for _, cells in rows[: MAX_TITLE_ROWS + 1]]
    last = max((at for at, (_, cells) in enumerate(rows) if any(cell[:1].isdigit() for cell in cells)), default=0)

    def is_title(at: int) -> bool:
        below = rows[at + 1][1]
        return bool(marks[at + 1]) and sizes[at + 1] >= sizes[at] and not any(cell[:1].isdigit() for cell in below)

    found = [at for at in range(min(last, MAX_TITLE_ROWS)) if marks[at] >= 2 and not is_title(at)]
    return max(found, key=marks.__getitem__, default=None)


def _with_owners(header: list[str], above: list[str], words: Headings) -> list[str]:
    """A header of two rows has each name above the first of its columns, as merged cells leave it."""
    fields = [words.meaning(cell)[0] for cell in header]
    repeats = Counter(field for field in fields if field not in ("", NOTES, *LABELS))
    starts = [at for at, name in enumerate(above) if name and header[at] and repeats[fields[at]] > 1]
    if len(starts) < 2:
        return header
    owners = [next((above[start] for start in reversed(starts) if start <= at), "") for at in range(len(header))]
    return [
        f"{owner} {cell}" if owner and repeats[field] > 1 else cell or over
        for owner, cell, field, over in zip(owners, header, fields, above, strict=True)
    ]


def _column_of_sources(grid: Grid, words: Headings) -> int | None:
    for at, heading in enumerate(grid.headings):
        fields = {words.fields.get(key_of(cell), "") for cell in grid.column(at)}
        sources = sum(field.startswith(POINTS) for field in fields)
        if sources and sources + (SCORE in fields) > 1 and words.meaning(heading)[0] != NOTES:
            return at
    return None


def _turn_score_pad(grid: Grid, words: Headings, side: int) -> None:
    """A column for each player and a row for each source. A game ends where a source comes again."""
    fields = {at: words.meaning(heading)[0] for at, heading in enumerate(grid.headings) if at != side}
    labels = [at for at, field in fields.items() if field in LABELS or (at < side and not grid.headings[at])]
    players = [at for at, field in fields.items() if grid.headings[at] and field in ("", PLAYER, TEAM)]
    for at in fields:
        if at not in (*players, *labels) and grid.column(at):
            grid.leave_out(f"the column {grid.headings[at]!r}", "not a player's")
    games: list[tuple[str, dict[str, Line]]] = []
    spelt: dict[str, str] = {}
    for place, cells in grid.lines:
        label = " ".join(filter(None, (cells[at] for at in labels)))
        if not any(is_noted(cells[at]) for at in players):
            continue
        what = SCORE if not cells[side] or names_a_summary(cells[side]) else cells[side]
        what = spelt.setdefault(words.fields.get(key_of(what), what), what)
        if what == SCORE and games and what in games[-1][1] and not label:
            grid.complain(place, "this is a second total of one game: if it is no score, start the row with '# '")
        if not games or what in games[-1][1] or label not in ("", games[-1][0]):
            games.append((label, {}))
        games[-1][1][what] = place, cells
    grid.lines = [
        (
            f"the column {grid.headings[at]!r} from {next(iter(rows.values()))[0]}",
            [label or str(number), grid.headings[at], *(rows[w][1][at] if w in rows else "" for w in spelt.values())],
        )
        for number, (label, rows) in enumerate(games, 1)
        for at in players
        if any(is_noted(cells[at]) for _, cells in rows.values())
    ]
    grid.top, grid.headings = "the names of the rows", [GAME, PLAYER, *spelt.values()]


def _turn_games_across(grid: Grid, words: Headings) -> None:
    """A row for each player and a column for each game."""
    used = [at for at, heading in enumerate(grid.headings) if heading or grid.column(at)]
    games = [at for at in used if words.names_a_game(grid.headings[at])]
    texts = [at for at in used if at not in games and grid.column(at) and not _has_number(grid.column(at))]
    named = [at for at in texts if words.meaning(grid.headings[at])[0] in (PLAYER, TEAM)]
    if not (games and texts):
        return
    side = (named or texts)[0]
    rest = [at for at in used if at not in texts]
    labelled = any(words.meaning(grid.headings[at])[0] in LABELS for at in used if at != side)
    if labelled or (not named and 2 * len(games) <= len(rest)):
        return
    for at in texts:
        if at != side:
            grid.leave_out(f"the column {grid.headings[at]!r}", "not a game's")
    lines = grid.lines
    grid.lines = [(f"column {at + 1}", [grid.headings[at], *(cells[at] for _, cells in lines)]) for at in rest]
    grid.top, grid.headings = f"column {side + 1}", [GAME, *(cells[side] for _, cells in lines)]
