"""A table's folder: the game under way, from which play goes on, and a record of each game."""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from analysis.files import staged, write_whole
from sim.errors import InputError
from sim.game.seeds import as_seed
from sim.model import Part

FORMAT = 1
FILE = "table.json"


class Saved(Part):
    """The seed and the game's number give the deal, so the moves give all the rest."""

    version: int = FORMAT
    identity: str
    seed: int
    game: int
    moves: tuple[dict[str, Any], ...] = ()


def record_path(folder: Path, game: int) -> Path:
    return folder / f"game-{game}.jsonl"


def next_game(folder: Path, after: int = 0) -> int:
    return next(game for game in count(after + 1) if not record_path(folder, game).exists())


def load(folder: Path, identity: str, seed: int | None) -> Saved:
    path = folder / FILE
    if not path.exists():
        return Saved(identity=identity, seed=as_seed(seed), game=next_game(folder))
    try:
        written = json.loads(path.read_bytes())
        if isinstance(written, dict) and isinstance(written.get("version"), int) and written["version"] > FORMAT:
            raise InputError(f"{path} has version {written['version']}, which is newer than this carcasim: upgrade it")
        saved = Saved.model_validate(written)
    except InputError:
        raise
    except (ValueError, ValidationError):
        raise InputError(f"{path} is damaged: delete it to begin a new game. The records beside it are kept") from None
    if saved.identity != identity:
        raise InputError(f"{folder} holds a game with other rules, players or seed: give another --out")
    return saved


def save(folder: Path, saved: Saved, record: dict[str, Any]) -> None:
    """Both files change, or neither. After a crash between them, the next start writes the record again."""
    path = record_path(folder, saved.game)
    before, replaced = path.read_bytes() if path.exists() else None, False
    try:
        with staged(folder / FILE, saved.model_dump_json().encode(), sync=True, private=True):
            write_whole(path, f"{json.dumps(record)}\n".encode(), private=True)
            replaced = True
    except OSError:
        with suppress(OSError):
            if replaced and before is None:
                path.unlink()
            elif replaced and before is not None:
                write_whole(path, before, private=True)
        raise
