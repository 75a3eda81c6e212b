"""The commands that work on runs."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from analysis.execution.lab import StoredLab
from analysis.execution.pool import open_pool
from analysis.real.reading import read_real
from analysis.request import Request
from analysis.runs import locked, reopen, resumed
from analysis.spec.manifest import Manifest, read_manifest
from analysis.storage.export import RECOMMENDED
from carcasim import console, replays, training
from carcasim.console import Progress, Terminal, say
from carcasim.play import saving, shelf
from carcasim.running import RUNS, carry_out, folder_in, partial_notice, prepare, publish, report_of, with_real_games
from reports import rule_sheet, sending
from reports.model import Report
from reports.words.real import what_was_read
from sim.errors import InputError


def run(
    whats: Sequence[str], given: Mapping[str, Any], jobs: int | None, cluster: str | None, out: Path | None
) -> None:
    """Every experiment and folder is checked before the first game. With several, `out` holds their folders."""
    runs: dict[Path, Manifest] = {}
    for what in whats:
        request = Request(what, given)
        manifest = prepare(request, "tune" if "study" in given else "run")
        folder = out if out and len(whats) == 1 else folder_in(out or RUNS, request.name, manifest)
        resumed(folder, manifest)
        runs[folder] = manifest
    monitor = Terminal()
    with _resumable(), closing(open_pool(jobs, cluster, monitor)) as pool:
        for number, (folder, manifest) in enumerate(runs.items()):
            if number:
                say()
            for note in manifest.rules.notes:
                say(note)
            _tell(*carry_out(manifest, folder, pool, monitor))


def train(what: str, given: Mapping[str, Any], jobs: int | None, cluster: str | None, out: Path | None) -> None:
    with _resumable():
        training.train(Request(what, given), jobs, cluster, out)


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say("Interrupted. What was played is kept, and the same command carries on.", error=True)
        raise


def _tell(lab: StoredLab, outcome: Report) -> None:
    say()
    console.verdicts(outcome, partial_notice(lab))
    if (real := lab.manifest.real).games:
        for line in (what_was_read(real), *real.notes):
            console.paragraph(line)
    if outcome.recommended:
        say(f"Advised settings: {lab.folder / RECOMMENDED}")
    if (lab.folder / rule_sheet.FILE_NAME).is_file():
        say(f"{rule_sheet.kind_in(outcome).capitalize()} to print: {lab.folder / rule_sheet.FILE_NAME}")
    say(f"To share: {lab.folder / sending.FILE_NAME}, or the picture sheet.png beside it")
    say(f"Report: {lab.folder / replays.REPORT}")


def report(folder: Path, real: Sequence[str] = ()) -> None:
    """The games in `real` take the place of any that the run was given before."""
    read_manifest(folder)  # before a lock is put into a folder that is no run
    with locked(folder):
        lab = reopen(folder)
        outcome = report_of(lab)
        if real:
            lab.manifest.real = read_real(real, Path(), lab.rules, lab.experiment.tables)
            outcome = with_real_games(lab, outcome)
            lab.manifest.save(folder)
        publish(lab, outcome, Terminal())
    _tell(lab, outcome)


def replay(source: Path, game: str | None, record: bool, out: Path | None) -> None:
    if record and out:
        raise InputError("--record prints the game and writes no page: leave out --out, or redirect with > FILE")
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out {out}: the page's name must end in .html")
    monitor = Progress()
    if (source / saving.FILE).is_file():
        found = replays.from_file(shelf.record_of(source, game), None, monitor)
    elif source.is_file():
        found = replays.from_file(source, game, monitor)
    elif source.suffix.lower() in (".jsonl", ".json") and not source.exists():
        raise InputError(f"there is no file {source}: give a file of game records, or a run's folder")
    else:
        found = replays.from_run(reopen(source), game, monitor)
    if record:
        say(json.dumps(found.record()))
        return
    try:
        say(f"Replay: {found.write(out or found.path, monitor)}")
    except OSError as error:
        raise InputError(f"cannot write {out or found.path}: {error.strerror or error}. Give another --out") from None
