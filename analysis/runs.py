"""Starting, resuming and reopening a run."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from analysis.execution.lab import FAILED_GAME, StoredLab
from analysis.execution.monitor import Monitor
from analysis.execution.pool import Pool
from analysis.outcome import Outcome
from analysis.real.rarity import add_real_games
from analysis.spec.identity import differences
from analysis.spec.manifest import FILE_NAME, Manifest, read_manifest
from analysis.spec.plan import ROOMS
from analysis.storage.store import SET_ASIDE
from analysis.studies.registry import study_named
from sim.errors import InputError, RunError

LOCK = ".lock"
OUR_NAMES = (
    *ROOMS, SET_ASIDE, FAILED_GAME, "conclusions.json",
    "estimates.csv", "verdicts.csv", "recommended.toml", "rules.html",
    "report.html", "report.md", "report-with-replays.html", "sheet.png", "charts",
)  # fmt: skip


@contextmanager
def open_lab(folder: Path, wanted: Manifest, pool: Pool, monitor: Monitor | None = None) -> Iterator[StoredLab]:
    """Hold a folder for a new or resumed run. Leaving the block without an error marks the run as finished."""
    monitor = monitor or Monitor()
    resumed(folder, wanted)
    with locked(folder):
        manifest = resumed(folder, wanted)  # another run may have got there first
        if manifest.budget > wanted.budget:
            monitor.note(f"{folder} already holds a run of {manifest.budget:,} games, so all of them are used.")
        lab = StoredLab(folder, manifest, pool, monitor)
        for note in wanted.notes:
            monitor.note(note)
        _report_state(lab, monitor)
        for store in lab.stores.values():
            store.tidy()
        yield lab
        (folder / FAILED_GAME).unlink(missing_ok=True)
        manifest.finished_budget = manifest.budget
        manifest.save(folder)


def resumed(folder: Path, wanted: Manifest) -> Manifest:
    """The manifest to go on with in this folder. Refuses a folder that holds anything else of the same names."""
    try:
        if not (folder / FILE_NAME).exists():
            if taken := [name for name in OUR_NAMES if (folder / name).exists()]:
                raise InputError(
                    f"{folder} holds {taken[0]} but no {FILE_NAME}, so it is no run that can be resumed: "
                    "choose another folder with --out"
                )
            return wanted
    except OSError as error:
        raise _unwritable(folder, error) from None
    stored = read_manifest(folder)
    if stored.is_closed:
        raise InputError(
            f"{folder} was played by carcasim {stored.version} with engine {stored.engine}, and this is engine "
            f"{wanted.engine}: it can be read, but takes no more games. Leave out --out, or choose another folder"
        )
    if found := differences(stored, wanted):
        raise InputError(f"{folder} holds another experiment: {found}. Leave out --out, or choose another folder")
    stored.rules = stored.rules.with_looks_of(wanted.rules)
    if wanted.real.games:
        stored.real = wanted.real
    if stored.finished_budget > wanted.budget:
        return stored.model_copy(update={"budget": stored.finished_budget})
    return stored.model_copy(update={name: getattr(wanted, name) for name in ("budget", "experiment", "command")})


def _report_state(lab: StoredLab, monitor: Monitor) -> None:
    for path in (path for store in lab.stores.values() for path in store.damaged):
        monitor.note(f"The shard {path.name} is damaged, so its games are played again.")
    for path in (path for store in lab.stores.values() for path in store.strangers):
        monitor.note(f"{path.name} is no part of this run, so it is moved to {lab.folder / SET_ASIDE}.")
    if games := lab.stored_games():
        monitor.note(f"Resuming: {games:,} games are already stored in {lab.folder}.")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. The system frees the lock of a run that is killed."""
    lock = FileLock(folder / LOCK, blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        lock.acquire()
    except Timeout:
        raise InputError(f"another carcasim is writing to {folder}: wait for it to end, or stop it") from None
    except OSError as error:
        raise _unwritable(folder, error) from None
    try:
        yield
    except OSError as error:
        raise RunError(
            f"cannot write {error.filename or folder}: {error.strerror or error}. The games stored so far are kept, "
            "and the same command carries on once that is mended"
        ) from None
    finally:
        with suppress(OSError):
            lock.release()


def _unwritable(folder: Path, error: OSError) -> InputError:
    reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror or error
    return InputError(f"cannot write to the folder {folder}: {reason}. Choose another with --out")


def reopen(folder: Path) -> StoredLab:
    """A stored run, to read."""
    manifest = read_manifest(folder)
    try:
        study_named(manifest.experiment.study).check(manifest.experiment, manifest.rules)
    except InputError as error:
        raise InputError(f"{folder / FILE_NAME} is damaged, or is of a later carcasim: {error}") from None
    return StoredLab(folder, manifest)


def usual_folder(folder: Path, wanted: Manifest) -> Path:
    """`folder` is NAME-HASH. An earlier version may have given the same run another hash, and that one is resumed."""
    name, _, _ = folder.name.rpartition("-")
    for other in [] if folder.exists() else sorted(folder.parent.glob(f"{name}-????????")):
        with suppress(InputError, OSError):
            if not differences(read_manifest(other), wanted):
                return other
    return folder


def conclude(lab: StoredLab) -> Outcome:
    """Run the study: in a lab that plays, to its end; in any other, on the games that there are."""
    outcome = study_named(lab.experiment.study).conduct(lab)
    add_real_games(lab, outcome)
    return outcome
