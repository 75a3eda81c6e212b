"""`carcasim runs` and `carcasim compare`: they read runs' folders, and play and change nothing."""

import shutil
import sys
from datetime import datetime
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from analysis.execution.lab import StoredLab
from analysis.fitting import stored_fit
from analysis.outcome import with_players
from analysis.runs import reopen
from analysis.spec.manifest import FILE_NAME, Manifest
from analysis.storage.export import ESTIMATES, estimates_csv, read_estimates
from carcasim.console import paragraph, say
from carcasim.running import RUNS, report_of
from reports import side_by_side
from reports.stored import read_conclusions
from reports.text import listed, one_line
from reports.words import figures
from sim.errors import InputError


def runs(parent: Path | None) -> None:
    """The oldest first, so that the latest ends up above the prompt."""
    folder = parent or RUNS
    if parent and not parent.is_dir():
        raise InputError(f"there is no folder {parent}: give the one that holds your runs")
    places = [f"{depth}{name}" for depth in ("", "*/", "*/*/") for name in (FILE_NAME, stored_fit.FILE_NAME)]
    found = sorted((path.stat().st_mtime, path) for place in places for path in folder.glob(place) if path.is_file())
    if not found:
        say(f"There are no runs in {folder}. `carcasim run tiles` makes one, and `carcasim runs DIR` looks elsewhere.")
    for number, (time, path) in enumerate(found):
        say("\n" * bool(number) + f"{one_line(path.parent)}  ({datetime.fromtimestamp(time):%Y-%m-%d %H:%M})")
        try:
            lines = _summary(path.parent) if path.name == FILE_NAME else ["A fit of a strategy, by `carcasim train`."]
        except (InputError, OSError) as error:
            lines = [f"It cannot be read: {error}"]
        for line in filter(None, lines):
            paragraph(one_line(line), "  ")


def _summary(folder: Path) -> list[str]:
    lab = reopen(folder)
    manifest, report = lab.manifest, report_of(lab) if read_conclusions(folder) else None
    megabytes = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
    unfinished = _unfinished(lab)
    answer = report and (report.answer or next((finding.headline for finding in report.findings), ""))
    return [
        f"Asked:  {_asked(manifest)}",
        f"By:     {manifest.command}" if manifest.command else "",
        f"Size:   {figures.games(report.games if report else lab.stored_games())}, {megabytes:,.1f} MB",
        f"State:  {unfinished}{'; size and answer are as it last concluded' * bool(report)}" * bool(unfinished),
        f"Answer: {answer or 'none is stored; `carcasim report` makes one from the games that there are'}",
    ]


def _asked(manifest: Manifest) -> str:
    experiment, rules = manifest.experiment, manifest.rules
    players = listed(dict.fromkeys(player.name for player in manifest.players))
    table = (
        f"{figures.tables(experiment.tables)} seats{' in teams' * bool(rules.team)}, {players}, seed {manifest.seed}"
    )
    changes = [f"{key} = {value}" for key, value in rules.settings]
    trials = [*manifest.variants, *(f"a sweep of {key}" for key in experiment.sweep)]
    return (
        f"{experiment.study} with {listed(Path(name).name for name in rules.sets)}; {table}"
        + f"; {listed(changes, most=8)}" * bool(changes)
        + f"; trying {listed(trials, most=8)}" * bool(trials)
    )


def _unfinished(lab: StoredLab) -> str:
    if lab.manifest.finished and not lab.partial:
        return ""
    return f"unfinished, with {lab.stored_games():,} games of a budget of {lab.manifest.budget:,} stored"


def compare(first: Path, second: Path) -> None:
    folders = [_run_named(first), _run_named(second)]
    one, other = map(_side, folders)
    studies = one.manifest.experiment.study, other.manifest.experiment.study
    if studies[0] != studies[1]:
        raise InputError(
            f"{first} is a run of the study {studies[0]!r} and {second} of {studies[1]!r}. Different studies answer "
            "different questions: compare two runs of the same one"
        )
    say(f"A: {one_line(folders[0])}\nB: {one_line(folders[1])}")
    sections = side_by_side.sections(one, other)
    _print(sections)
    say()
    paragraph(side_by_side.NOTE)


def _run_named(path: Path) -> Path:
    """A run may also be named without `runs/`, or by its report."""
    if path.is_file() and (path.parent / FILE_NAME).is_file():
        return path.parent
    return RUNS / path if not path.exists() and (RUNS / path).is_dir() else path


def _side(folder: Path) -> side_by_side.Side:
    """A run that has concluded nothing is worked out from the games that it has now."""
    lab = reopen(folder)
    report = report_of(lab)
    try:
        written = (folder / ESTIMATES).read_bytes() if read_conclusions(folder) else estimates_csv(report.estimates)
        estimates = read_estimates(written)
        estimates[["subject", "measure", "variant", "at", "value", "verdict"]]
    except (OSError, ValueError, LookupError):
        raise InputError(f"{folder} has no readable {ESTIMATES}: `carcasim report {folder}` writes it") from None
    return side_by_side.Side(lab.manifest, _unfinished(lab), with_players(estimates, lab.experiment), report)


def _print(sections: dict[str, list[side_by_side.Line]]) -> None:
    """Wrapped in a terminal; a line for each row in a pipe."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 10_000
    console = Console(width=width, color_system=None)
    for heading, lines in sections.items():
        say()
        if not lines:
            say(heading)
            continue
        table = Table(heading, "A", "B", box=None, pad_edge=False, padding=(0, 2))
        for column in table.columns:
            column.overflow = "fold"
        for what, *cells in lines:
            table.add_row(Text(f"  {one_line(what)}"), *(Text(one_line(cell)) for cell in cells))
        with console.capture() as drawn:
            console.print(table)
        say("\n".join(line.rstrip() for line in drawn.get().splitlines()))
