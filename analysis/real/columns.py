"""What each column of a score sheet holds and whose it is, from its heading and from its cells."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median

from analysis.real.grid import Grid
from analysis.real.headings import (
    DATE,
    GAME,
    LABELS,
    LONGEST_NAME,
    LOSER,
    NOTES,
    OPPONENT,
    PLAYER,
    POINTS,
    PURCHASES,
    SCORE,
    SERIAL,
    TASK_POINTS,
    TASKS,
    TEAM,
    TURNS,
    WINNER,
    Headings,
    key_of,
    number_in,
    owner_key,
)
from sim.errors import unknown
from sim.model import RuleSet

OUT_OF_SCALE = 4  # times the other players' usual score, or that part of it
_DATE = re.compile(
    r"\d+[./:-]\d+[./:-]\d+.*|\d+:\d\d|\d{1,2}\.? (jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec).*", re.I
)
_WORKED_OUT: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": sum,
    "average": fmean,
    "highest": max,
    "lowest": min,
    "difference": lambda scores: max(scores) - min(scores),
    "margin": lambda scores: max(scores) - sorted(scores)[-2],
}


@dataclass
class Column:
    at: int
    heading: str
    field: str  # empty for one that is not understood
    owner: str  # as written; empty for the row's one player, or for the game as a whole
    cells: list[str]  # those that are filled
    guessed: bool = False  # only its numbers say that it is a player's

    @property
    def whose(self) -> str:
        return owner_key(self.owner)

    @property
    def has_numbers(self) -> bool:
        """Also where they are mistyped, so that those are reported."""
        return any(re.match(r"[=~+−-]?\d|=", cell) and not _DATE.fullmatch(cell) for cell in self.cells)

    @property
    def is_figure(self) -> bool:
        return self.field in (SCORE, TASK_POINTS, PURCHASES) or self.field.startswith(POINTS)


def read_columns(grid: Grid, words: Headings, rules: RuleSet) -> list[Column]:
    """Those that count. The others are named as left out, and one that may be either is asked about."""
    columns = [
        Column(at, heading[:LONGEST_NAME], *words.meaning(heading), grid.column(at))
        for at, heading in enumerate(grid.headings)
        if heading or grid.column(at)
    ]
    _pair_up(columns, words)
    _find_labels(grid, columns)
    for column in columns:
        _by_its_cells(grid, column, columns, rules)
    if across := [column.heading for column in columns if not column.field and words.names_a_game(column.heading)][1:]:
        grid.complain(grid.top, f"is {across[0]!r} a game? Then name each row's player in a column 'player'")
    unread = [column for column in columns if not column.field and column.heading]
    by_name = any(column.field == PLAYER or column.field.startswith(POINTS) for column in columns if not column.owner)
    if by_name or (len(unread) < 2 and not any(c.owner for c in columns) and any(c.is_figure for c in columns)):
        choices = [GAME, DATE, PLAYER, SCORE, *rules.sources, *[TEAM, TASK_POINTS, TURNS, PURCHASES] * bool(rules.team)]
        hint = "put '# ' before a heading of your own; an expansion's points need its set in --sets"
        for column in unread:
            grid.complain(grid.top, f"{unknown('column', column.heading, [*choices, NOTES])} ({hint})")
    else:
        _find_players(grid, unread, columns)
    for column in columns:
        if column.field == NOTES and column.cells:
            grid.leave_out(f"the column {column.heading!r}" if column.heading else "column 1", "no scores of a player")
    kept = [column for column in columns if column.field not in ("", NOTES)]
    for (field, whose), count in Counter((c.field, c.whose) for c in kept if c.field not in LABELS).items():
        if count > 1:
            twins = " and ".join(repr(c.heading) for c in kept if (c.field, c.whose) == (field, whose))
            grid.complain(grid.top, f"two columns give the {field.replace(POINTS, 'points from ')}: {twins}. Keep one")
    grid.problems.report()
    return kept


def _pair_up(columns: list[Column], words: Headings) -> None:
    """In `player, score, player, score` and `winner, score, loser, score`, the first score is the first name's."""
    keys = {key_of(column.heading) for column in columns}
    parts = {OPPONENT, *((WINNER, LOSER) if any(key.startswith(LOSER) for key in keys) else ())}
    for column in columns:
        if key_of(column.heading) in parts:
            column.field, column.owner = PLAYER, column.heading
        elif owner_key(words.owned(column.heading)[1]) in parts:
            column.field, column.owner = words.owned(column.heading)
    names = [c for c in columns if c.field == PLAYER] or [c for c in columns if c.field == TEAM]
    if len(names) < 2:
        return
    for field in dict.fromkeys(column.field for column in columns if column.is_figure or column.field == TEAM):
        alike = [column for column in columns if column.field == field and not column.owner]
        if len(alike) == len(names):
            for number, (column, name) in enumerate(zip(alike, names, strict=True), 1):
                column.owner = name.owner = name.owner or str(number)


def _find_labels(grid: Grid, columns: list[Column]) -> None:
    """A first column of dates, words or running numbers names the games, whatever its heading."""
    fields, first = {column.field for column in columns}, columns[0]
    numbers = [number for cell in first.cells if (number := number_in(cell)) is not None]
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    running = (len(steps) > 1 or numbers[:1] in ([0], [1])) and 3 * steps.count(1) >= 2 * len(steps)
    wordy = 2 * len(numbers) < len(first.cells) and not any(cell.startswith("=") for cell in first.cells)
    if not first.field and not first.heading and wordy and SCORE in fields and not fields & {PLAYER, TEAM}:
        first.field = PLAYER if sum(not column.field for column in columns) == 1 else GAME
    elif not first.field and (running or not first.heading or (wordy and not fields & {*LABELS})):
        first.field = SERIAL if running or fields & {*LABELS} else GAME
    for column in columns:
        counts_rows = len(set(column.cells)) == len(grid.lines) and PLAYER in fields and DATE in fields
        if column.field == SERIAL and (GAME in fields or counts_rows):
            column.field = NOTES


def _by_its_cells(grid: Grid, column: Column, columns: list[Column], rules: RuleSet) -> None:
    numbers = sum(number_in(cell) is not None for cell in column.cells)
    alone = sum(owner_key(other.owner or other.heading) == column.whose for other in columns) == 1
    if not column.heading and not column.field:
        place = next(place for place, cells in grid.lines if cells[column.at] == column.cells[0])
        hint = "give its column a heading, or put quotes around a cell that holds a comma"
        grid.complain(place, f"{column.cells[0][:LONGEST_NAME]!r} stands under no heading: {hint}")
    elif column.field in (PLAYER, TEAM) and column.owner and 2 * numbers > len(column.cells):
        if not any(other.field == SCORE and other.whose == column.whose for other in columns):
            column.field, column.owner = SCORE, column.heading
    elif column.field.startswith(POINTS) and column.owner and alone:  # a surname, as in Anna Field
        column.field = column.owner = ""
    elif column.field in ("", TASKS, PURCHASES) and not column.has_numbers:
        column.field = NOTES
    elif column.field in (TASK_POINTS, TASKS, PURCHASES) and not rules.team and column.cells:
        grid.complain(grid.top, f"{column.heading!r} is of team games: give --team, or put '# ' before that heading")
    elif column.field == TASKS:
        grid.complain(
            grid.top,
            f"does {column.heading!r} hold task points, or the number of tasks? Write 'task points' for 'tasks' in "
            "that heading, or put '# ' before it",
        )
    elif not rules.team and (column.field == TURNS or (column.field == TEAM and not column.owner)):
        column.field = NOTES


def _find_players(grid: Grid, unread: list[Column], columns: list[Column]) -> None:
    """A column of numbers under a word that we do not know is a player's, unless something speaks against that."""
    named = {column.whose for column in columns if column.field in (PLAYER, TEAM) and column.owner}
    players: list[Column] = []
    for column in unread:
        if how := _worked_out(grid, column, players, least=2):
            whole = next((c for c in players if _worked_out(grid, c, [*players, column], least=2) == "sum"), None)
            if whole and how != "sum" and unread.index(column) == len(players):
                _ask(grid, whole, f"it is the sum of the others, and {column.heading!r} their {how}")
            grid.leave_out(f"the column {column.heading!r}", f"the {how} of the scores")
        else:
            players.append(column)
    for column in players:
        column.field, column.owner, column.guessed = SCORE, column.heading, True
    scores = [column for column in columns if column.field == SCORE and column.owner]
    for column in players:
        others = [other for other in scores if other is not column]
        if why := "the players are named in other columns" if named else _doubt(grid, column, others):
            _ask(grid, column, why)
    for column in columns:
        if not column.owner and column.field in (SCORE, TEAM) and any(other.owner for other in columns):
            column.field = NOTES
        elif not column.owner and column.field == TASK_POINTS and scores:
            grid.complain(grid.top, f"whose are {column.heading!r}? Give each team a column, as 'Red task points'")


def _ask(grid: Grid, column: Column, why: str) -> None:
    name = column.heading
    grid.complain(
        grid.top, f"is {name!r} a player? It may not be: {why}. Write '{name} score' if so, or else '# {name}'"
    )


def _worked_out(grid: Grid, column: Column, others: list[Column], least: int) -> str:
    """How the column follows from the others in most rows, if it does. Rows of averages need not agree."""
    rows = []
    for _, cells in grid.lines:
        scores = [n for other in others if other is not column and (n := number_in(cells[other.at])) is not None]
        if (own := number_in(cells[column.at])) is not None and len(scores) > 1:
            rows.append((abs(own), scores))
    for how, work in _WORKED_OUT.items():
        if sum(abs(own - work(scores)) <= 0.5 for own, scores in rows) >= max(least, 2 * len(rows) / 3):
            return how
    return ""


def _doubt(grid: Grid, column: Column, others: list[Column]) -> str:
    def usual(*among: Column) -> float:
        return median([abs(n) for each in among for cell in each.cells if (n := number_in(cell)) is not None] or [0])

    if len(others) < 2:
        return ""
    if column.heading.islower() and sum(other.heading[:1].isupper() for other in others) > 1:
        return "the other names begin with a capital"
    if _worked_out(grid, column, others, least=1) == "sum":
        return "it is the sum of the others"
    if len(column.cells) > 2 and len(set(column.cells)) == 1 and all(len(set(other.cells)) > 1 for other in others):
        return "it never changes"
    own = usual(column)
    far = [own * OUT_OF_SCALE < usual(other) or own > usual(other) * OUT_OF_SCALE for other in others]
    return f"it has about {own:g} where the others have {usual(*others):g}" if 2 * sum(far) > len(far) else ""
