"""Real games from the designer's files: records, or sheets of final scores."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from analysis.real.grid import some
from analysis.real.sheet import read_scores
from analysis.spec.real import RealGame, RealGames, RealPlayer, RealTeam
from sim import records
from sim.english import listed
from sim.errors import InputError
from sim.game import checks, sights
from sim.game.game import table_of
from sim.game.table import Table
from sim.model import RuleSet
from sim.sets.rows import SUFFIXES
from sim.sets.source import split_choice
from sim.words import counted

MAX_GAMES = 10_000


def read_real(names: Sequence[str], folder: Path, rules: RuleSet, tables: Sequence[int]) -> RealGames:
    """Games that cannot be held against those of these tables are left out, with a note."""
    games: dict[str, RealGame] = {}
    notes: list[str] = []
    for name in dict.fromkeys(names):
        path, left_out = split_choice(folder, name)[0], dict[str, list[str]]()
        if path.suffix.lower() in SUFFIXES:
            found = ((game, "") for game in read_scores(folder, name, rules, tables, notes))
        elif path.suffix.lower() in (".jsonl", ".json", ".ndjson"):
            found = (each for each in _recorded(path, rules, notes))
        else:
            raise InputError(f"{path}: real games are records in a .jsonl file, or scores in a .csv or .xlsx file")
        before = len(games)
        for game, reason in found:
            if not reason and game.seats not in tables:
                reason = f"had {counted(game.seats, 'player')}, and this run has {listed([*map(str, tables)], 'or')}"
            if reason:
                left_out.setdefault(reason, []).append(game.name)
                continue
            label = f"{game.name} of {Path(name).name}" if len(names) > 1 else game.name
            while label in games:
                label += f" ({len(games) + 1})"
            games[label] = game.model_copy(update={"name": label})
            if len(games) > MAX_GAMES:
                raise InputError(f"{path} brings the real games past the limit of {MAX_GAMES:,}")
        told = [f"game{'s' * (len(left) > 1)} {some(left)} {reason}" for reason, left in left_out.items()]
        if len(games) == before:
            raise InputError(f"{path} has no game to hold against this run's: {'; '.join(told)}")
        notes += [f"Left out of {path.name}: {each}." for each in told]
    return RealGames(games=tuple(games.values()), notes=tuple(dict.fromkeys(notes)))


def _recorded(path: Path, rules: RuleSet, notes: list[str]) -> Iterator[tuple[RealGame, str]]:
    """Each game as the rules score it, and why it is left out, if it is."""
    for record in records.read(path):
        try:
            table = table_of(records.replay(record))
        except records.Difference as difference:
            raise InputError(f"{difference}. Mend the record, or give its final scores in a sheet") from None
        own, position = table.book.rules, table.position
        names = table.seating.names or [f"player {seat + 1}" for seat in range(len(position.scores))]
        players = zip(names, position.scores, checks.results(position)["final_by_feature"], strict=True)
        seated = tuple(RealPlayer(name=name, score=score, points=points) for name, score, points in players)
        game = RealGame(name=record.id, players=seated, seats=len(seated))
        if own.team:
            game = game.model_copy(update={"teams": tuple(_teams(record, table, seated)), "turns": position.now.turn})
        if not position.over:
            yield game, "stopped before the end"
        elif (_sets(own), bool(own.team)) != (_sets(rules), bool(rules.team)):
            yield game, f"had --sets {','.join(own.sets)}{' --team' * bool(own.team)}, and this run has other rules"
        else:
            if dict(own.settings) != dict(rules.settings):
                notes.append(f"Some games in {path.name} were played with other rule settings than this run's.")
            yield game, ""


def _teams(record: records.Record, table: Table, players: Sequence[RealPlayer]) -> Iterator[RealTeam]:
    buyers = [entry["player"] % 2 for entry in record.parts["turns"] if "action" in entry]
    for team, task_points in enumerate(sights.task_points(table.position)):
        own = players[team::2]
        yield RealTeam(
            name=" & ".join(player.name for player in own),
            score=sum(player.score for player in own),
            task_points=task_points,
            purchases=buyers.count(team),
        )


def _sets(rules: RuleSet) -> set[str]:
    return {Path(name).name for name in rules.sets}
