"""`carcasim train`: fit one strategy to a rule set, and write its weights as a file."""

import os
import re
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from analysis.execution.pool import open_pool
from analysis.files import write_whole
from analysis.fitting.confirming import Confirmation
from analysis.fitting.learning import can_be_fitted, training_games
from analysis.fitting.stored_fit import StoredFit
from analysis.request import Request, draft
from analysis.runs import locked
from carcasim.console import Terminal, paragraph, say
from carcasim.running import RUNS, command_of
from sim.errors import InputError
from sim.model import RuleSet
from sim.version import VERSION
from strategies import roster, weighting
from strategies.lineup import Player

FITTABLE = "expert, search, a style such as builder, or a weights file based on one of them"


def train(request: Request, jobs: int | None, cluster: str | None, out: Path | None) -> None:
    """`out` is the fit's folder or, if it ends in .toml, the weights file."""
    wanted, command = _plan(request), command_of(request, "train")
    folder, path = _places(wanted, out)
    _check_destination(path, wanted.resumed(folder), command)
    monitor = Terminal()
    with closing(open_pool(jobs, cluster, monitor)) as pool, locked(folder):
        fit = wanted.resumed(folder)
        for note in (*fit.setup.rules.notes, *wanted.setup.notes):
            say(note)
        _, confirmation = fit.finish(folder, pool, monitor)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, _text(fit, command))
    say()
    paragraph(confirmation.verdict(fit.start.name))
    say(f"Weights: {path}")
    say(f"To play them, give a run the same rules and --strategies {_quoted(path)}")


def _plan(request: Request) -> StoredFit:
    """An experiment gives the rules, the seats and the seed. Its budget and its strategies are its study's own."""
    given = {key: value for key, value in request.overrides.items() if key != "strategies"}
    manifest = draft(Request(request.what, given))
    rules, seats = manifest.rules, manifest.experiment.seats
    name = _name(request.overrides)
    start = _start(name, rules)
    games = manifest.budget if "games" in given else training_games(rules, start, seats)
    fit = StoredFit.new(rules, start, seats=seats, games=games, seed=manifest.seed)
    fit.setup.notes = roster.notes_on(name)
    return fit


def _name(given: Mapping[str, Any]) -> str:
    names = {name.strip() for name in re.split("[,;]", given.get("strategies", "expert"))} - {""}
    if len(names) != 1:
        raise InputError(f"train fits one strategy at a time: give --strategies one of {FITTABLE}")
    return names.pop()


def _start(name: str, rules: RuleSet) -> Player:
    start = roster.player(name, rules)
    if not can_be_fitted(start):
        reason = {"random": "it has no weights", "greedy": "greedy play is a fixed yardstick"}
        why = reason.get(start.brain, "a plug-in has no weights that carcasim can see")
        raise InputError(f"{start.name} has nothing to fit: {why}. Give --strategies {FITTABLE}")
    return start


def _places(fit: StoredFit, out: Path | None) -> tuple[Path, Path]:
    """The fit's folder and the weights file. The file's name is what reports call the strategy."""
    usual = RUNS / f"train-{fit.key}"
    if out and out.suffix.lower() == ".toml":
        return usual, out
    folder = out or usual
    return folder, folder / f"{Path(fit.start.name).stem.removesuffix('-fitted')}-fitted.toml"


def _check_destination(path: Path, fit: StoredFit, command: str) -> None:
    """Before any game is played. A file is replaced only if it holds this very fit, so that no edit is lost."""
    try:
        if path.exists() and not (fit.result and _settings(path.read_bytes()) == _settings(_text(fit, command))):
            raise InputError(f"{path} is already there, with other contents: move it away, or choose another --out")
        nearest = next(parent for parent in path.absolute().parents if parent.exists())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}. Choose another --out") from None
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"cannot write {path}: {nearest} is no folder that can be written to. Choose another --out")


def _settings(text: bytes) -> list[bytes]:
    return [line for line in text.splitlines() if not line.startswith(b"#")]


def _text(fit: StoredFit, command: str) -> bytes:
    assert fit.result and isinstance(fit.confirmation, Confirmation)
    comments = [
        command,
        f"Made by carcasim {VERSION} with a budget of {fit.setup.budget:,} games.",
        fit.confirmation.verdict(fit.start.name),
    ]
    return weighting.weights_text(dict(fit.result.weights), brain=fit.result.brain, comments=comments).encode()


def _quoted(path: Path) -> str:
    return f'"{path}"' if re.search(r"[^\w./:-]", str(path)) else str(path)
