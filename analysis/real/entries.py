"""A score sheet as games of entries, with the cells still as they were typed."""

import re
from dataclasses import dataclass, field

from analysis.real.columns import Column
from analysis.real.grid import Grid
from analysis.real.headings import (
    DATE,
    LABELS,
    LONGEST_NAME,
    PLAYER,
    PURCHASES,
    TEAM,
    TURNS,
    folded,
    is_noted,
    number_in,
)


@dataclass
class Entry:
    """One player or team in one game."""

    place: str
    name: str
    cells: dict[str, str]  # the noted figures, by field
    team: str = ""
    is_player: bool = False  # its column says so
    label: str = ""  # what its own row says of the game

    @property
    def numbers(self) -> dict[str, float]:
        return {field: number for field, cell in self.cells.items() if (number := number_in(cell)) is not None}


@dataclass
class Group:
    """The entries of one game, or of a summary that looks like one."""

    place: str
    name: str
    label: str  # what its first row has in the columns that name a game; `name` takes over what is above
    entries: list[Entry] = field(default_factory=list)
    cells: list[tuple[str, str, str]] = field(default_factory=list)  # figures of the whole game: place, field, cell


def has_a_row_each(columns: list[Column]) -> bool:
    """Whether each player has a row, and not each game."""
    return not any(column.owner for column in columns)


def read_groups(grid: Grid, columns: list[Column]) -> list[Group]:
    """An empty game or date is that of the row above, as in merged cells."""
    labels = sorted((column for column in columns if column.field in LABELS), key=lambda column: column.field != DATE)
    by_row = has_a_row_each(columns)
    shared = [c for c in columns if c.field == TURNS or (c.field == PURCHASES and not c.owner and not by_row)]
    owners: dict[str, list[Column]] = {}
    for column in columns:
        if column not in labels and column not in shared:
            owners.setdefault(column.whose, []).append(column)
    groups: dict[object, Group] = {}
    above, team = [""] * len(labels), ""
    for place, cells in grid.lines:
        own = [_tidy(cells[column.at]) for column in labels]
        above = [cell or earlier for cell, earlier in zip(own, above, strict=True)]
        label, name = (" ".join(filter(None, parts)) for parts in (own, above))
        entries = [entry for each in owners.values() if (entry := _entry(place, label, cells, each))]
        if not entries:
            grid.leave_out(place, "no scores")
            continue
        key = tuple(map(folded, above)) if by_row else place
        if by_row:
            team = entries[0].team = entries[0].team or team * (key in groups)
        group = groups.setdefault(key, Group(place, name, label))
        group.entries += entries
        group.cells += [(place, column.field, cells[column.at]) for column in shared if is_noted(cells[column.at])]
    return list(groups.values())


def _entry(place: str, label: str, cells: list[str], columns: list[Column]) -> Entry | None:
    """None for one who did not take part."""
    names = {column.field: _tidy(cells[column.at]) for column in columns if column.field in (PLAYER, TEAM)}
    figures = {column.field: cells[column.at] for column in columns if column.is_figure and is_noted(cells[column.at])}
    if not figures and not is_noted(names.get(PLAYER, "")):
        return None
    heading = "" if names else re.sub(r"['’]s$", "", max((column.owner for column in columns), key=len))
    name = names.get(PLAYER, names.get(TEAM, f"player {heading}" if heading.isdigit() else heading))
    return Entry(place, name, figures, names.get(TEAM, ""), PLAYER in names, label)


def _tidy(cell: str) -> str:
    return " ".join(re.sub(r"^#\s*(?=\d)|(?<=\d)( 00:00:00|[.,]0+)$", "", cell)[:LONGEST_NAME].split())
