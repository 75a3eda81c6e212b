"""A sheet of final scores: a row for each player in each game, or a row for each game with a column for each player."""

import re
from collections.abc import Iterator
from pathlib import Path

from analysis.spec.real import RealGame, RealPlayer
from sim.errors import InputError, unknown
from sim.model import RuleSet
from sim.sets.problems import Problems
from sim.sets.rows import SUM_WORDS, Row, is_remark, read_rows
from sim.sets.source import split_choice
from sim.sets.values import as_int, as_key, as_text
from sim.words import name_of, plural

MAX_POINTS = 100_000
LONGEST_NAME = 60
GAME, DATE, PLAYER, SCORE, NOTES = "game", "date", "player", "score", "notes"
POINTS = "points "  # before a source's id, as a column
HEADINGS = {
    **dict.fromkeys(("game", "games", "game_id", "game_no", "game_number", "match", "id", "no", "nr", "#"), GAME),
    **dict.fromkeys(("date", "day"), DATE),
    **dict.fromkeys(("player", "name", "who"), PLAYER),
    **dict.fromkeys(("score", "total", "final", "final_score", "points", "total_points", "total_score"), SCORE),
    **dict.fromkeys(("notes", "note", "comment", "comments", "remark", "remarks", "winner", "place", "rank"), NOTES),
    **dict.fromkeys(("seat", "colour", "color", "team"), NOTES),
}
OTHER_SOURCE_NAMES = {"farm": "field", "cloister": "monastery", "town": "city"}
_NUMBERED_PLAYER = re.compile(r"(player|score|seat|p)_?\d")
_NOT_NOTED = ("", "-", "–", "—", "?", "n/a", "na")
_SUMMARIES = (*SUM_WORDS, "mean", "average", "avg", "median")


def read_scores(folder: Path, name: str, rules: RuleSet, notes: list[str]) -> list[RealGame]:
    path, headings = split_choice(folder, name)[0], _source_headings(rules) | HEADINGS

    def known(cells: list[str]) -> int:
        """Two players' names count too, beside a heading that we know."""
        keys = {_key(cell) for cell in cells if cell}
        found = {key for key in keys if key in headings or _NUMBERED_PLAYER.fullmatch(key)}
        return len(found) and len(found) + min(2, sum(not key[:1].isdigit() for key in keys - found))

    header, body = read_rows(folder, name, notes, known, "scores")
    if not header:
        raise InputError(
            f"{path} has no header row: it needs the columns game, player and score, or game and one for each player"
        )
    columns = [headings.get(_key(cell), "") for cell in header[1]]
    sheet = _Sheet(path, header, columns, rules, notes)
    rows = [row for row in body if row[1] != header[1] and not is_remark(row) and not _is_summary(row)]
    by_player = PLAYER in columns or any(column.startswith(POINTS) for column in columns)
    by_player |= SCORE in columns and not any(_NUMBERED_PLAYER.fullmatch(_key(cell)) for cell in header[1])
    games = list(sheet.by_player(rows) if by_player else sheet.by_game(rows))
    sheet.problems.report()
    if not games:
        raise InputError(f"{path} has no scores under its header in row {header[0]}")
    return games


def _key(heading: str) -> str:
    return as_key(heading[:LONGEST_NAME].strip(":*. "))


def _source_headings(rules: RuleSet) -> dict[str, str]:
    """A source goes by its own name and by its figure's, in the plural too: city, knights, points_city."""
    names = OTHER_SOURCE_NAMES | {name_of(terrain): terrain.id for terrain in rules.terrains}
    names |= {terrain.role: terrain.id for terrain in rules.terrains if terrain.role}
    names |= {name: role.source or role.id for role in rules.roles for name in (role.id, name_of(role))}
    names |= {source: source for source in rules.sources}
    return {
        as_key(form): POINTS + source
        for name, source in names.items()
        if source in rules.sources
        for form in (name, plural(name), f"points {name}", f"{name} points")
    }


def _is_summary(row: Row) -> bool:
    return _key(next(cell for cell in row[1] if cell)) in _SUMMARIES


class _Sheet:
    def __init__(self, path: Path, header: Row, columns: list[str], rules: RuleSet, notes: list[str]) -> None:
        self.path, self.columns, self.rules, self.notes, self.problems = path, columns, rules, notes, Problems()
        self.top, self.headings = header

    def _complain(self, number: int, message: str) -> None:
        self.problems.add(f"{self.path}, row {number}", message)

    def _cells(self, row: Row) -> list[str]:
        """One for each column."""
        number, cells = row
        if stray := [cell for at, cell in enumerate(cells) if cell and not "".join(self.headings[at : at + 1])]:
            hint = "give its column a heading, or put quotes around a cell that holds a comma"
            self._complain(number, f"{stray[0][:LONGEST_NAME]!r} stands under no heading: {hint}")
        return [*cells, *[""] * len(self.columns)][: len(self.columns)]

    def _points(self, number: int, heading: str, cell: str) -> int | None:
        if cell.lower() not in _NOT_NOTED:
            with self.problems.at(f"{self.path}, row {number}, {heading[:LONGEST_NAME]}"):
                if abs(points := as_int(cell)) > MAX_POINTS:
                    raise InputError(f"{points} points are more than the limit of {MAX_POINTS:,}")
                return points
        return None

    def _name(self, number: int, *parts: str) -> str:
        with self.problems.at(f"{self.path}, row {number}"):
            tidy = (re.sub(r"(?<=\d)( 00:00:00|[.,]0+)$", "", part)[:LONGEST_NAME] for part in parts if part)
            return as_text(" ".join(tidy))
        return ""

    def by_game(self, rows: list[Row]) -> Iterator[RealGame]:
        """A player who did not take part has an empty cell."""
        for place, row in enumerate(rows, 1):
            cells = self._cells(row)
            named = dict(zip(self.columns, cells, strict=True))
            scores = [
                (self._name(self.top, heading), self._points(row[0], heading, cell))
                for heading, column, cell in zip(self.headings, self.columns, cells, strict=True)
                if heading and not column
            ]
            if players := tuple(RealPlayer(name=name, score=score) for name, score in scores if score is not None):
                name = self._name(row[0], named.get(DATE, ""), named.get(GAME, ""))
                yield RealGame(name=name or str(place), players=players)

    def by_player(self, rows: list[Row]) -> Iterator[RealGame]:
        """An empty game or date is that of the row above, as in merged cells. Without either, each row stands alone."""
        self._check_header()
        grouped = GAME in self.columns or DATE in self.columns
        games: dict[str, list[RealPlayer]] = {}
        date = game = ""
        for place, row in enumerate(rows, 1):
            cells = dict(zip(self.columns, self._cells(row), strict=True))
            date, game = cells.get(DATE) or date, cells.get(GAME) or game
            players = games.setdefault(self._name(row[0], date, game) or str(1 if grouped else place), [])
            name = self._name(row[0], cells.get(PLAYER, "")) or f"player {len(players) + 1}"
            if player := self._player(row[0], name, cells):
                players.append(player)
        return (RealGame(name=name, players=tuple(each), whole=grouped) for name, each in games.items() if each)

    def _check_header(self) -> None:
        choices = [GAME, DATE, PLAYER, SCORE, *self.rules.sources, NOTES]
        for heading, column in zip(self.headings, self.columns, strict=True):
            if heading and not column:
                hint = "your own remarks go in a column 'notes'; an expansion's points need its set in --sets"
                self._complain(self.top, f"{unknown('column', heading[:LONGEST_NAME], choices)} ({hint})")
            elif column not in ("", NOTES) and self.columns.count(column) > 1:
                self._complain(self.top, f"two columns give the {column.replace(POINTS, 'points from ')}: keep one")
        self.problems.report()

    def _player(self, number: int, name: str, cells: dict[str, str]) -> RealPlayer | None:
        """An empty cell under a source was not noted. A missing score is the sum of the sources, if all are there."""
        faults, sources = len(self.problems), self.rules.sources
        score = self._points(number, SCORE, cells.get(SCORE, ""))
        noted = {source: self._points(number, source, cells.get(POINTS + source, "")) for source in sources}
        points = {source: each for source, each in noted.items() if each is not None}
        total = sum(points.values()) if len(points) == len(sources) and not self.rules.team else None
        if score is None and total is None:
            if len(self.problems) == faults and (points or cells.get(PLAYER)):
                self._complain(number, f"{name} has no score: fill it in, or start a remark with '# '")
            return None
        if None not in (score, total) and score != total and not any("add up" in note for note in self.notes):
            self.notes.append(f"In {self.path.name}, row {number}, the sources add up to {total} and not to {score}.")
        return RealPlayer(name=name, score=total or 0 if score is None else score, points=points)
