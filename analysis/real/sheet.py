"""A sheet of final scores, as games. What is not read is named, and what can be read in two ways is asked about."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from analysis.real.columns import Column, read_columns
from analysis.real.entries import Entry, Group, has_a_row_each, read_groups
from analysis.real.grid import Grid, read_grid, some
from analysis.real.headings import LABELS, POINTS, PURCHASES, SCORE, TASK_POINTS, TURNS, Headings, folded, members
from analysis.real.summaries import drop_summary_rows, without_summaries
from analysis.spec.real import RealGame, RealPlayer, RealTeam
from sim.errors import InputError
from sim.model import RuleSet
from sim.sets.values import as_int, as_text

MAX_POINTS = 100_000
NO_PLAYER = "put '# ' before the heading of a column that is no player's"

Figures = dict[str, int]  # by field


def read_scores(folder: Path, name: str, rules: RuleSet, tables: Sequence[int], notes: list[str]) -> list[RealGame]:
    words = Headings(rules)
    grid = read_grid(folder, name, words, notes)
    columns = read_columns(grid, words, rules)
    groups, reader = read_groups(grid, columns), _Reader(grid, rules, tables)
    if has_a_row_each(columns):
        drop_summary_rows(grid, groups)
    if has_a_row_each(columns) and not any(column.field in LABELS for column in columns):
        games = reader.lone_scores([entry for group in groups for entry in group.entries])
    else:
        rounds = [each for group in groups for each in _rounds(grid, group)]
        games = [reader.game(group, number) for number, group in enumerate(without_summaries(grid, rounds), 1)]
    grid.problems.report()
    if not games:
        raise InputError(" ".join([f"{grid.path} has no scores under its header in {grid.top}.", *grid.told()]))
    _check_whole(grid, games, columns, rules, tables)
    notes += grid.told()
    return games


def _rounds(grid: Grid, group: Group) -> Iterator[Group]:
    """Where the same players come again under one date or number, they played again."""
    names = [folded(entry.name) for entry in group.entries]
    size = len(set(names))
    again = all(set(names[at : at + size]) == set(names) for at in range(0, len(names), size))
    if size == len(names) or not all(names):
        yield group
    elif size > 1 and again and group.entries[0].place != group.entries[-1].place:
        grid.notes.append(f"the same players come again under {group.name!r}, so each round of them is read by itself")
        for at in range(0, len(names), size):
            entries = group.entries[at : at + size]
            cells = [cell for cell in group.cells if cell[0] in {entry.place for entry in entries}]
            yield replace(group, place=entries[0].place, label=entries[0].label, entries=entries, cells=cells)
    else:
        twice = next(entry for at, entry in enumerate(group.entries) if names[at] in names[:at])
        advice = "Give each game a number of its own in a column 'game', and each player another name"
        grid.complain(twice.place, f"is {twice.name} twice in the game {group.name!r}, or is this another? {advice}")


def _check_whole(
    grid: Grid, games: list[RealGame], columns: list[Column], rules: RuleSet, tables: Sequence[int]
) -> None:
    """The doubts that only all the games together raise."""
    fitting = [frozenset(player.name for player in game.players) for game in games if game.seats <= max(tables)]
    guessed = [column.heading for column in columns if column.guessed]
    if guessed and 2 * len(fitting) <= len(games) and len(set(fitting)) != 1:
        game = next(game for game in games if game.seats > max(tables))
        raise InputError(
            f"{grid.path}: game {game.name} had {game.seats} players, and this run has {max(tables)} at most. Are "
            f"{some(guessed)} all players? If so, write 'score' after each name; or else {NO_PLAYER}"
        )
    scores = [team.score for game in games for team in game.teams if team.score]
    has_tasks = any(column.field == TASK_POINTS for column in columns)
    if rules.team and scores and not has_tasks and max(scores) <= sum(rules.team.hand):
        raise InputError(
            f"{grid.path}: are these game points or task points? For task points, write 'task points' in the "
            "heading of each such column, as in 'Red task points'"
        )
    copies = Counter((game.name, game.model_dump_json()) for game in games)
    if twins := [name for (name, _), times in copies.items() if times > 1]:
        grid.notes.append(f"game {some(twins)} is there twice with the same scores, and counts twice")


class _Reader:
    def __init__(self, grid: Grid, rules: RuleSet, tables: Sequence[int]) -> None:
        self.grid, self.rules, self.tables = grid, rules, tables

    def _number(self, place: str, what: str, cell: str) -> int:
        with self.grid.problems.at(f"{self.grid.path}, {place}, {what.removeprefix(POINTS)}"):
            if cell.startswith("="):
                raise InputError("a formula was saved without its value: open the sheet and save it again")
            if abs(number := as_int(cell)) > MAX_POINTS:
                raise InputError(f"{number} points are more than the limit of {MAX_POINTS:,}")
            return number
        return 0

    def _text(self, place: str, text: str) -> str:
        with self.grid.problems.at(f"{self.grid.path}, {place}"):
            return as_text(text)
        return ""

    def _figures(self, entry: Entry) -> Figures:
        """An empty cell under a source was not noted. A missing score is the sum of the sources, if all are there."""
        found = {field: self._number(entry.place, field, cell) for field, cell in entry.cells.items()}
        if len(_points(found)) == len(self.rules.sources) and not self.rules.team:
            total = sum(_points(found).values())
            if found.setdefault(SCORE, total) != total and not any("add up" in note for note in self.grid.notes):
                self.grid.notes.append(f"{entry.place}, the sources add up to {total} and not to {found[SCORE]}")
        return found

    def _player(self, entry: Entry, figures: Figures, seat: int) -> RealPlayer:
        name = self._text(entry.place, entry.name) or f"player {seat}"
        if SCORE not in figures:
            self.grid.complain(entry.place, f"{name} has no score: fill it in, or start a remark with '# '")
        return RealPlayer(name=name, score=figures.get(SCORE, 0), points=_points(figures))

    def _only_table(self, place: str, advice: str) -> int:
        if len(self.tables) > 1:
            raise InputError(f"{self.grid.path}, {place}: how many played? This run has several tables: {advice}")
        return self.tables[0]

    def _one_of(self, place: str, what: str, noted: list[int]) -> int | None:
        """A figure that may be repeated in each of its rows."""
        if len(set(noted)) > 1:
            both = " or ".join(map(str, dict.fromkeys(noted)))
            self.grid.complain(place, f"are {what} {both}? Write the whole number once, or the same in each row")
        return noted[0] if noted else None

    def lone_scores(self, entries: list[Entry]) -> list[RealGame]:
        seats = self._only_table(self.grid.top, "add a column 'game', so that each game's rows can be counted")
        if any(_is_team(entry) or entry.cells.keys() & {TASK_POINTS, PURCHASES} for entry in entries):
            raise InputError(f"{self.grid.path}: which teams played each other? Add a column 'game'")
        self.grid.notes.append("no column names the game or the date, so each score stands alone")
        players = [self._player(entry, self._figures(entry), 1) for entry in entries]
        return [RealGame(name=str(n), players=(each,), whole=False, seats=seats) for n, each in enumerate(players, 1)]

    def game(self, group: Group, number: int) -> RealGame:
        name = self._text(group.place, group.name) or str(number)
        noted = [(entry, self._figures(entry)) for entry in group.entries]
        if self.rules.team:
            return self._team_game(group, name, noted)
        if len(noted) == 2 and all(_is_team(entry) for entry in group.entries):
            raise InputError(f"{self.grid.path}, {group.place}: these are teams, and this run has none: give --team")
        players = tuple(self._player(*each, seat) for seat, each in enumerate(noted, 1))
        return RealGame(name=name, players=players, seats=len(players))

    def _team_game(self, group: Group, name: str, noted: list[tuple[Entry, Figures]]) -> RealGame:
        """Two entries are the two teams. More are players, who may name their teams or have the teams beside them."""
        sides: dict[str, list[tuple[Entry, Figures]]] = {}
        apart = [each for each in noted if not each[0].is_player and (_is_team(each[0]) or SCORE not in each[1])]
        singles, seats = noted, len(noted)
        if len(noted) == 2:
            sides = {entry.name or f"team {at}": [(entry, figures)] for at, (entry, figures) in enumerate(noted, 1)}
            size = max(members(entry.name) for entry, _ in noted)
            if size > 1 or not all(entry.is_player for entry, _ in noted):
                seats = 2 * size if size > 1 else self._only_table(group.place, "name each team as 'Anna & Ben'")
            singles = noted * (seats == 2)
        elif all(entry.team for entry, _ in noted):
            for entry, figures in noted:
                sides.setdefault(folded(entry.team), []).append((entry, figures))
            sides = {side[0][0].team: side for side in sides.values()}
            if len(noted) > 2 and [len(side) for side in sides.values()] != [len(noted) / 2] * 2:
                self.grid.complain(group.place, f"the game {name!r} needs two teams of one size: {some(list(sides))}")
        elif len(apart) == 2:
            sides = {each[0].name: [each] for each in apart}
            singles = [each for each in noted if each not in apart]
            seats = len(singles)
        elif any(figures.keys() & {TASK_POINTS, PURCHASES} for _, figures in noted):
            self.grid.complain(group.place, "who played together? Name each player's team in a column 'team'")
        if sides and not any(SCORE in figures for _, figures in singles):
            singles = []
        whole = [(field, self._number(place, field, cell)) for place, field, cell in group.cells]
        turns, purchases = ([n for field, n in whole if field == wanted] for wanted in (TURNS, PURCHASES))
        return RealGame(
            name=name,
            players=tuple(self._player(*each, seat) for seat, each in enumerate(singles, 1)),
            seats=seats,
            teams=tuple(self._team(team, side) for team, side in sides.items()),
            turns=self._one_of(group.place, "the turns", turns),
            purchases=self._one_of(group.place, "the purchases", purchases),
        )

    def _team(self, name: str, side: list[tuple[Entry, Figures]]) -> RealTeam:
        """Task points are the team's. All else is its members', added up."""
        place, rows = side[0][0].place, [figures for _, figures in side]
        sums = {field: sum(row[field] for row in rows) for field in rows[0] if all(field in row for row in rows)}
        tasks, bought = ([row[field] for row in rows if field in row] for field in (TASK_POINTS, PURCHASES))
        return RealTeam(
            name=self._text(place, name),
            score=sums.get(SCORE),
            points=_points(sums),
            task_points=self._one_of(place, f"the task points of {name}", tasks),
            purchases=sum(bought) if bought else None,
        )


def _points(figures: Figures) -> dict[str, int]:
    return {field.removeprefix(POINTS): points for field, points in figures.items() if field.startswith(POINTS)}


def _is_team(entry: Entry) -> bool:
    named = bool(entry.team or re.match(r"team\b", entry.name, re.I)) and not entry.is_player
    return named or (members(entry.name) > 1 and "," not in entry.name)
