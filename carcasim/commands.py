"""The commands that work on runs."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from analysis.drafting import Request
from analysis.export import RECOMMENDED
from analysis.lab import StoredLab
from analysis.manifest import Manifest, read_manifest
from analysis.outcome import Outcome
from analysis.pool import open_pool
from analysis.runs import conclude, locked, reopen, resumed
from carcasim import console
from carcasim.console import Terminal, say
from carcasim.running import REPORT, RUNS, carry_out, folder_name, partial_notice, prepare, publish


def run(
    whats: Sequence[str], given: Mapping[str, Any], jobs: int | None, cluster: str | None, out: Path | None
) -> None:
    """Every experiment and folder is checked before the first game. With several, `out` holds their folders."""
    runs: dict[Path, Manifest] = {}
    for what in whats:
        request = Request(what, given)
        manifest = prepare(request, "tune" if "study" in given else "run")
        folder = out if out and len(whats) == 1 else (out or RUNS) / folder_name(request.name, manifest)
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


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say("Interrupted. What was played is kept, and the same command carries on.", error=True)
        raise


def _tell(lab: StoredLab, outcome: Outcome) -> None:
    say()
    console.paragraph(f"{outcome.title}. {outcome.lead}")
    if notice := partial_notice(lab):
        console.paragraph(notice)
    say()
    console.findings(outcome.findings)
    say()
    if outcome.recommended:
        say(f"Advised settings: {lab.folder / RECOMMENDED}")
    say(f"Report: {lab.folder / REPORT}")


def report(folder: Path) -> None:
    read_manifest(folder)  # before a lock is put into a folder that is no run
    with locked(folder):
        lab = reopen(folder)
        outcome = conclude(lab)
        publish(lab, outcome)
    _tell(lab, outcome)
