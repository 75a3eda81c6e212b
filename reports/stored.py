"""A finished run's findings, figures and charts, kept beside its games. Opening the run reads these.

Fields that a version does not know are passed over, so the file opens in all of them.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.files import write_whole
from reports import model
from reports.model import Report
from sim.model import RuleSet

FILE_NAME = "conclusions.json"
KIND = "kind of"  # a key that no field or rule can have
STORED_AS = {"Report": "Outcome", "Statement": "Finding", "Link": "GameLink"}  # the names that every version reads


@dataclass(frozen=True)
class Conclusions:
    version: str
    budget: int
    basis: Mapping[str, int]  # how many deals of each arm the study read
    outcome: Report


def write_conclusions(folder: Path, kept: Conclusions) -> None:
    write_whole(folder / FILE_NAME, json.dumps(vars(kept), default=_plain).encode())


def read_conclusions(folder: Path) -> Conclusions | None:
    """None if the file is missing or damaged: the games are then all that there is."""
    try:
        return Conclusions(**json.loads((folder / FILE_NAME).read_bytes(), object_hook=_revived))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def _plain(thing: Any) -> Any:
    if isinstance(thing, pd.DataFrame):
        cells = thing.astype(object).where(thing.notna(), None)
        columns = [[name, str(thing[name].dtype), cells[name].tolist()] for name in thing]
        return {KIND: "DataFrame", "columns": columns}
    if isinstance(thing, RuleSet):
        return {KIND: "RuleSet", **thing.model_dump(mode="json", exclude_defaults=True)}
    if is_dataclass(thing):
        return {KIND: STORED_AS.get(name := type(thing).__name__, name), **vars(thing)}
    return thing.item() if isinstance(thing, np.generic) else dict(thing)


def _revived(table: dict[str, Any]) -> Any:
    kind = table.pop(KIND, None)
    if kind is None:
        return table
    if kind == "DataFrame":
        return pd.DataFrame({name: pd.Series(cells, dtype=dtype) for name, dtype, cells in table["columns"]})
    if kind == "RuleSet":
        return RuleSet.model_validate(table)
    made = getattr(model, next((name for name, stored in STORED_AS.items() if stored == kind), kind))
    given = {field.name: table[field.name] for field in fields(made) if field.name in table}
    return made(**(given if made is Report else {name: _frozen(value) for name, value in given.items()}))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
