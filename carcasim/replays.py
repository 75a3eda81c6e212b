"""Single games of a run or of a record file, played again."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from analysis.execution.lab import StoredLab
from analysis.execution.monitor import Monitor
from analysis.files import write_whole
from analysis.spec.manifest import StoredArm
from reports.text import listed, one_line, slug
from sim import records
from sim.core import calls
from sim.core.state import STAY_FREE
from sim.errors import InputError, RunError
from sim.game import recording
from sim.game.game import table_of
from sim.game.position import Position, copied
from sim.game.rulebook import rulebook_of
from sim.game.table import Seating, Table
from sim.sets.values import as_int, as_list
from sim.version import VERSION
from strategies import batch, minds, roster
from strategies.lineup import Match, Player
from strategies.players import best_moves
from strategies.plugins import Untrusted, names_a_plugin, player_from_file

RECORDS = "records"  # in a run's folder: the games that its report links to
REPORT = "report.html"
JUDGE = "expert"  # who values the moves of a player that has no values of its own
CHANGED = "a plug-in that tosses its own coins, or keeps something from one game to the next, cannot be replayed"


@dataclass(frozen=True)
class Replay:
    """A game on its table, with all that its page and its record say besides."""

    id: str
    table: Table
    players: tuple[Player, ...]  # by seat; none for a game from a file
    lead: str
    path: Path  # where its page belongs

    def record(self) -> dict[str, Any]:
        return {"id": self.id} | recording.write(self.table)

    def write(self, path: Path, monitor: Monitor) -> Path:
        from reports.replay import page
        from reports.replay.options import Judge

        rules, seats = self.table.book.rules, len(self.table.seating.limits)
        expert = roster.player(JUDGE, rules)
        minds.prepare(expert, rules, monitor.compiling)
        judges = self.players or (expert,) * seats

        def advise(position: Position, count: int) -> list[tuple[int, float]]:
            return best_moves(position, judges[position.now.decider], count)

        borrowed = tuple(map(_borrowed, self.players)) or (f"a record holds none, so they are {JUDGE}'s",) * seats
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


def trust(strategies: object) -> None:
    """Load the user's own plug-ins, so that games which their equals played can be played again."""
    for name in map(str, as_list(strategies) if strategies else ()):
        if names_a_plugin(name):
            player_from_file(name)
        elif name.strip().lower() not in roster.BUILT_IN and not name.lower().endswith(".toml"):
            raise InputError(f"strategies: {name!r:.60} is no plug-in: name its file, as in bot.py or bot.py:Bot")


def from_run(lab: StoredLab, game: object, monitor: Monitor) -> Replay:
    number = _number(lab, game)
    arm, rows = _stored(lab, number)
    match = lab.manifest.unpack(arm.match)
    deal, seating = rows["deal"][0], rows["seating"][0]
    players = match.players[seating:] + match.players[:seating]
    limits = tuple(minds.limits_of(player, match.rules) for player in players)
    seats = Seating(limits, match.play_on, tuple(player.name for player in players))
    calls.apply.prepare(monitor.compiling)
    table = _kept(_record_path(lab, rows), match, seats)
    if not table:
        _prepare(match, number, monitor)
        table = _played_again(lab, arm, match, seats, rows)
    variant = f" of the variant {arm.variant}" if arm.variant else ""
    lead = f"Deal {deal}{variant}, from the run {lab.folder.resolve().name}."
    return Replay(str(number), table, players, lead, lab.folder / f"game-{number}.html")


def _prepare(match: Match, number: int, monitor: Monitor) -> None:
    try:
        batch.prepare(match, monitor.compiling)
    except Untrusted:
        lacking = {one.name: one.plugin for one in match.players if one.plugin and not one.plugin.is_trusted}
        way = (
            "name your own file, with the name and text that it had then: carcasim replay DIR GAME --strategies FILE.py"
            if all(plugin.file_name for plugin in lacking.values())
            else "give your own object, as it was then: result.turns(GAME, strategies=[...])"
        )
        raise InputError(
            f"game {number} was played by the plug-in {one_line(listed(lacking))}, and carcasim never runs the code "
            f"that a run's folder holds. To play it again, {way}"
        ) from None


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
                columns = ["game", "deal", "seating", "score", "moves_hash"]
                return arm, pl.read_parquet(shard.path.read_bytes(), columns=columns).filter(game=number)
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


def _record_path(lab: StoredLab, rows: pl.DataFrame) -> Path:
    """Named by its moves too, so that it is never taken for another game that has come to have its number."""
    return lab.folder / RECORDS / f"game-{rows['game'][0]}-{rows['moves_hash'][0]:08x}.jsonl"


def _kept(path: Path, match: Match, seats: Seating) -> Table | None:
    """The game as it was stored whole, which needs none of its players. A damaged one is as good as none."""
    try:
        table = table_of(records.replay(next(records.read(path)), match.rules)) if path.is_file() else None
    except (InputError, RunError):
        return None
    if not (table and table.position.over):
        return None
    limits = tuple(map(copied, seats.limits))
    for each in limits:
        each.stay = STAY_FREE  # a record gives every stay as a choice
    table.seating = replace(seats, limits=limits)
    return table


def _played_again(lab: StoredLab, arm: StoredArm, match: Match, seats: Seating, rows: pl.DataFrame) -> Table:
    deal = rows["deal"][0]
    steps, moves_hash = batch.retrace(match, arm.seed, deal, rows["seating"][0])
    table = Table.deal(rulebook_of(match.rules), seats, arm.seed, deal)
    for step in steps:
        table.take(step)
    if (moves_hash, table.position.scores) != (rows["moves_hash"][0], rows["score"].to_list()):
        raise RunError(f"game {rows['game'][0]} does not come out as it was stored: {_why_changed(lab, match)}")
    return table


def _why_changed(lab: StoredLab, match: Match) -> str:
    manifest = lab.manifest
    same = (manifest.version, manifest.engine) == (VERSION, batch.ENGINE)
    if same and any(player.plugin for player in match.players):
        return CHANGED
    return (
        f"it needs the carcasim that played it, version {manifest.version} with engine {manifest.engine}; "
        f"this is {VERSION} with engine {batch.ENGINE}"
    )


def write_linked(lab: StoredLab, games: Iterable[int], monitor: Monitor) -> dict[int, str]:
    """Store these games whole and write their pages. One that cannot be played again gets no page."""
    links, failures = {}, []
    for number in games:
        try:
            replay = from_run(lab, number, monitor)
        except (InputError, RunError) as error:  # its shard is lost, or its players have changed
            failures.append(error)
            continue
        path = _record_path(lab, _stored(lab, number)[1])
        path.parent.mkdir(exist_ok=True)
        write_whole(path, f"{json.dumps(replay.record())}\n".encode())
        links[number] = replay.write(replay.path, monitor).name
    if failures:
        monitor.note(f"The report has no link to {len(failures)} of the games that it names, since {failures[0]}.")
    return links


def from_file(path: Path, game: str | None, monitor: Monitor) -> Replay:
    place, record = _pick(path, game)
    calls.apply.prepare(monitor.compiling)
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
