"""A finished run's findings, figures and charts, kept beside its games. Opening the run reads these.

Fields that a version does not know are passed over, so the file opens in all of them.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from analysis.files import write_whole
from reports.forms import dumped, form_of
from reports.model import Report

FILE_NAME = "conclusions.json"


@dataclass(frozen=True)
class Conclusions:
    version: str
    budget: int
    basis: Mapping[str, int]  # how many deals of each arm the study read
    outcome: Report


def write_conclusions(folder: Path, kept: Conclusions) -> None:
    write_whole(folder / FILE_NAME, json.dumps(dumped(kept), default=np.generic.item).encode())


def read_conclusions(folder: Path) -> Conclusions | None:
    """None if the file is missing or damaged: the games are then all that there is."""
    try:
        return form_of(Conclusions).validate_python(json.loads((folder / FILE_NAME).read_bytes()))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
