"""Single games of a run or of a record file, played again."""

from pathlib import Path

from analysis.lab import StoredLab
from sim.errors import RunError


def keep(lab: StoredLab, game: int) -> Path:
    raise RunError("replays are not there yet")
