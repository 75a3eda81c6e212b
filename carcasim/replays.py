"""Single games of a run or of a record file, replayed from their moves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from analysis.execution.lab import StoredLab
from analysis.execution.monitor import Monitor
from analysis.spec.manifest import StoredArm
from reports.text import slug
from sim import records
from sim.core import calls
from sim.core.state import STAY_FREE
from sim.errors import InputError, RunError
from sim.game import recording
from sim.game.game import table_of
from sim.game.position import Position, copied
from sim.game.rulebook import rulebook_of
from sim.game.table import Seating, Table
from sim.model import RuleSet
from sim.sets.values import as_int
from sim.version import VERSION
from strategies import batch, minds, roster, warmup
from strategies.lineup import Match, Player
from strategies.players import best_moves
from strategies.rows import MOVES

REPORT = "report.html"
JUDGE = "expert"  # who values the moves of a player that has no values of its own


@dataclass(frozen=True)
class Replay:
    """A game on its table, with all that its page and its record say besides."""

    id: str
    table: Table
    players: tuple[Player, ...]  # by seat; none for a game from a file
    lead: str
    path: Path  # where its page belongs
    is_of_another_engine: bool = False

    def record(self) -> dict[str, Any]:
        return {"id": self.id} | recording.write(self.table)

    def write(self, path: Path, monitor: Monitor) -> Path:
        from reports.replay import page
        from reports.replay.options import Judge

        rules, seats = self.table.book.rules, len(self.table.seating.limits)
        expert = roster.player(JUDGE, rules)
        warmup.prepare(_entries(rules), monitor.compiling)
        judges = self.players or (expert,) * seats

        def advise(position: Position, count: int) -> list[tuple[int, float]]:
            return best_moves(position, judges[position.now.decider], count)

        changed = "the players have changed since this game" * self.is_of_another_engine
        borrowed = tuple(_borrowed(player) or changed for player in self.players)
        borrowed = borrowed or (f"a record holds none, so they are {JUDGE}'s",) * seats
        back = REPORT if self.players and path.parent.resolve() == self.path.parent.resolve() else ""
        judge = Judge(advise, borrowed)
        return page.write(self.table, path, title=f"Game {self.id}", lead=self.lead, judge=judge, back=back)


def _borrowed(player: Player) -> str:
    """Why the values of a player's moves on a page are not those that it went by; nothing if they are."""
    weights = dict(player.weights)
    if player.brain == "search":
        return f"{player.name} starts from them, and then chooses by playing the best moves out"
    if player.brain not in ("greedy", "expert"):
        return f"{player.name} gives none, so they are {JUDGE}'s"
    if weights.get("habit.slip") or weights.get("habit.overlook"):
        return f"{player.name} misjudges and overlooks moves at random, and here it does neither"
    if player.stay != "free":
        return f"in this game {player.name} had no choice whether its figures stay"
    return ""


def _entries(rules: RuleSet) -> list[warmup.AnyEntry]:
    return [*warmup.entries_of_replays(rules), *warmup.entries_of([roster.player(JUDGE, rules)], rules)]


def from_run(lab: StoredLab, game: object, monitor: Monitor) -> Replay:
    number = _number(lab, game)
    arm, rows = _stored(lab, number)
    match = lab.manifest.unpack(arm.match)
    deal, seating = rows["deal"][0], rows["seating"][0]
    players = match.players[seating:] + match.players[:seating]
    limits = tuple(minds.limits_of(player, match.rules) for player in players)
    seats = Seating(limits, match.play_on, tuple(player.name for player in players))
    with warmup.expecting(_entries(match.rules)):
        warmup.prepare([calls.apply, calls.refusal], monitor.compiling)
    if MOVES in rows.columns:
        table = Table.deal(rulebook_of(match.rules), seats, arm.seed, deal)
        _follow(lab, table, rows)
    else:
        table = _recorded(lab, rows, match, seats)
    variant = f" of the variant {arm.variant}" if arm.variant else ""
    lead = f"Deal {deal}{variant}, from the run {lab.folder.resolve().name}."
    return Replay(str(number), table, players, lead, lab.folder / f"game-{number}.html", lab.manifest.is_closed)


def _number(lab: StoredLab, game: object) -> int:
    if game is None:
        raise InputError(f"give the game's number after the folder. {_numbers_held(lab)}")
    try:
        return as_int(game if isinstance(game, int) else str(game))
    except InputError:
        raise InputError(f"{game!r:.60} is no game's number. {_numbers_held(lab)}") from None


def _stored(lab: StoredLab, number: int) -> tuple[StoredArm, pl.DataFrame]:
    """A game's arm and rows. Its number tells its deal, so only one shard is read."""
    for key, arm in lab.manifest.arms.items():
        if number in arm.numbers and not arm.superseded:
            deal = arm.numbers.index(number) // arm.seatings
            for shard in (shard for shard in lab.store.shards(key) if shard.first <= deal < shard.stop):
                return arm, pl.read_parquet(shard.path.read_bytes()).filter(game=number)
    raise InputError(f"{lab.folder} holds no game {number}. {_numbers_held(lab)}")


def _numbers_held(lab: StoredLab) -> str:
    arms = [(key, arm) for key, arm in lab.manifest.arms.items() if not arm.superseded and lab.store.shards(key)]
    if not arms:
        return "It has no games yet"
    key, arm = min(arms, key=lambda each: each[1].slot)
    first = lab.store.shards(key)[0].first * arm.seatings
    if arm.slot or lab.store.held(key, arm.deals) < arm.deals:
        return f"The numbers are in the column `game` of its games; {arm.numbers[first]} is one"
    others = ", and those of its variants are in the column `game` of its games" if len(arms) > 1 else ""
    return f"Its games are numbered from 0 to {arm.deals * arm.seatings - 1}{others}"


def _follow(lab: StoredLab, table: Table, rows: pl.DataFrame) -> None:
    unlike = "does not come out as it was stored, since its moves"
    try:
        table.follow(rows[MOVES][0])
    except ValueError as reason:
        raise _needs_its_version(lab, rows, f"{unlike} do not fit ({reason})") from None
    if table.position.scores != rows["score"].to_list():
        raise _needs_its_version(lab, rows, f"{unlike} give other scores")


def _recorded(lab: StoredLab, rows: pl.DataFrame, match: Match, seats: Seating) -> Table:
    """A run from before moves were stored has records of the games that its report links to."""
    path = lab.folder / "records" / f"game-{rows['game'][0]}-{rows['moves_hash'][0]:08x}.jsonl"
    try:
        table = table_of(records.replay(next(records.read(path)), match.rules)) if path.is_file() else None
    except (InputError, RunError):
        table = None
    if not (table and table.position.over):
        raise _needs_its_version(lab, rows, "was stored without its moves")
    limits = tuple(map(copied, seats.limits))
    for each in limits:
        each.stay = STAY_FREE  # a record gives every stay as a choice
    table.seating = replace(seats, limits=limits)
    return table


def _needs_its_version(lab: StoredLab, rows: pl.DataFrame, why: str) -> RunError:
    return RunError(
        f"game {rows['game'][0]} {why}: it needs the carcasim that played it, version {lab.manifest.version} with "
        f"engine {lab.manifest.engine}; this is {VERSION} with engine {batch.ENGINE}"
    )


def write_linked(lab: StoredLab, games: Iterable[int], monitor: Monitor) -> dict[int, str]:
    """Write these games' pages. One that cannot be replayed gets none."""
    links, failures = {}, []
    for number in games:
        try:
            replay = from_run(lab, number, monitor)
        except (InputError, RunError) as error:  # its shard is lost, or its moves were never stored
            failures.append(error)
            continue
        links[number] = replay.write(replay.path, monitor).name
    if failures:
        monitor.note(f"The report has no link to {len(failures)} of the games that it names, since {failures[0]}.")
    return links


def from_file(path: Path, game: str | None, monitor: Monitor) -> Replay:
    place, record = _pick(path, game)
    warmup.prepare(warmup.STEPS, monitor.compiling)
    table = table_of(records.replay(record))
    name = slug(record.id).removeprefix(f"{slug(path.stem)}-") or place
    page = path.with_name(f"{path.stem}-{name}.html")
    return Replay(record.id, table, (), f"From {path.name}, line {record.line}.", page)


def _pick(path: Path, game: str | None) -> tuple[int, records.Record]:
    """A game by its id, or else by its place from 1. A file of one game needs neither."""
    if path.suffix.lower() in (".html", ".parquet", ".csv", ".toml", ".md") or path.name == "manifest.json":
        raise InputError(f"{path} is no file of game records: give one, or a run's folder")
    seen = []
    for record in records.read(path):
        seen.append(record)
        if record.id == game:
            return len(seen), record
    places = {str(place): place for place in range(1, len(seen) + 1)}
    if game in places or (game is None and len(seen) == 1):
        return places[game or "1"], seen[places[game or "1"] - 1]
    choice = f"its id, such as {seen[0].id}, or its place from 1 to {len(seen)}"
    if game is None:
        raise InputError(f"{path} holds {len(seen)} games: name one by {choice}")
    raise InputError(f"{path} holds no game {game!r:.60}: name one by {choice}")


def turn_rows(lab: StoredLab, game: object, monitor: Monitor) -> Iterator[dict[str, Any]]:
    """A row for each entry of the game's record. `points` and `score` are the mover's."""
    replay = from_run(lab, game, monitor)
    turn, scores = 1, [limits.start_points for limits in replay.table.seating.limits]
    for entry in replay.record()["turns"]:
        seat, before, scores = entry["player"], scores, entry.get("scores", scores)
        move = entry.get("action") or ("discard" if "discard" in entry else "place")
        yield {
            **entry,
            "game": int(replay.id),
            "turn": turn,
            "seat": seat,
            "strategy": replay.players[seat].name,
            "move": move,
            "points": scores[seat] - before[seat],
            "score": scores[seat],
        }
        turn += "action" not in entry and "discard" not in entry
