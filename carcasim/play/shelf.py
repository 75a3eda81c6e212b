"""The games that lie in tables' folders, as their records tell them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from carcasim.play import saving
from sim.errors import InputError


def numbers(folder: Path) -> list[int]:
    names = (path.stem.removeprefix("game-") for path in folder.glob("game-*.jsonl"))
    return sorted(int(name) for name in names if name.isdecimal())


def _record(folder: Path, game: int) -> dict[str, Any]:
    """Empty for one that is lost or damaged."""
    with suppress(OSError, ValueError):
        record = json.loads(saving.record_path(folder, game).read_bytes())
        if isinstance(record, dict) and isinstance(record.get("turns"), list):
            return record
    return {}


def listed(folder: Path, but: int) -> Iterator[dict[str, Any]]:
    """Those in which a move was made, the latest first."""
    for game in reversed(numbers(folder)):
        if game != but and (record := _record(folder, game)).get("turns"):
            scores = record.get("final") or record["turns"][-1].get("scores", [])
            yield {"game": game, "over": "final" in record, "scores": scores, "tasks": record.get("task_points", [])}


def left_behind(runs: Path) -> Path | None:
    """The folder of the table that was played at last, if its game is unfinished."""
    tables = sorted(runs.glob(f"play-*/{saving.FILE}"), key=lambda path: path.stat().st_mtime)
    for folder in (path.parent for path in tables[-1:]):
        record = _record(folder, max(numbers(folder), default=0))
        if record.get("turns") and "final" not in record:
            return folder
    return None


def record_of(folder: Path, game: str | None) -> Path:
    """A table of one game needs no number."""
    held = [str(number) for number in numbers(folder)]
    wanted = held[0] if game is None and len(held) == 1 else str(game).strip()
    if wanted not in held:
        fault = "give a game's number after the folder" if game is None else f"{folder} holds no game {game!r:.60}"
        raise InputError(f"{fault}. Its games are {', '.join(held) or 'gone'}")
    return saving.record_path(folder, int(wanted))
