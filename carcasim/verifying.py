"""`carcasim verify`: replay files of records, and say which games the rules disagree with."""

from collections.abc import Sequence
from pathlib import Path

from carcasim.console import Progress, say
from sim import records


def verify(files: Sequence[Path]) -> bool:
    """Whether every game agrees. A broken record raises `InputError`."""
    agreed = [_verify_file(path) for path in files]
    return all(agreed)


def _verify_file(path: Path) -> bool:
    games = differing = 0
    for verdict in records.verify(path, Progress().compiling):
        games += 1
        if verdict.difference:
            differing += 1
            say(f"{path}, line {verdict.line}, game {verdict.id}: {verdict.difference}")
    say(f"{path}: {_summary(games, differing)}")
    return differing == 0


def _summary(games: int, differing: int) -> str:
    if games == 1:
        return "the game differs" if differing else "the game agrees with the rules"
    if differing:
        return f"{differing:,} of {games:,} games {'differs' if differing == 1 else 'differ'}"
    return f"all {games:,} games agree with the rules"
