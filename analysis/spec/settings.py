"""Reads one of an experiment's tables, such as [bands], into a study's own settings."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from analysis.spec.experiment import flatten
from sim.errors import InputError, unknown
from sim.sets.values import as_key

Settings = TypeVar("Settings", bound=BaseModel)


def read_table(model: type[Settings], table: Mapping[str, Any], heading: str) -> Settings:
    """Keys may be in any letter case. One InputError lists all that is wrong."""
    try:
        written = flatten(table)
    except ValueError as error:
        raise InputError(f"[{heading}]: {error}") from None
    given = {as_key(key): value for key, value in written.items()}
    problems = [unknown("key", key, model.model_fields) for key in given if key not in model.model_fields]
    problems += ["a key is given twice, in two spellings"] * (len(given) < len(written))
    try:
        settings = model.model_validate({key: value for key, value in given.items() if key in model.model_fields})
    except ValidationError as error:
        for problem in error.errors():
            message = problem["msg"].removeprefix("Value error, ").replace("Input should", "must")
            problems.append(": ".join([*map(str, problem["loc"][:1]), message]))
    if problems:
        raise InputError("\n".join(f"[{heading}] {problem}" for problem in dict.fromkeys(problems)))
    return settings
