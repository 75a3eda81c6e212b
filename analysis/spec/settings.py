"""Reads one of an experiment's tables, such as [bands], into a study's own settings."""

import math
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from analysis.spec.experiment import flatten
from sim.errors import InputError, unknown
from sim.sets.values import as_key, as_list, shown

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


def as_number(value: object) -> float:
    """0.03, "0,03" and "3%" are all the same."""
    text = str(value).strip().replace(",", ".")
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"expected a number, not {shown(value)}")
    return number


def as_share(value: object) -> float:
    share = as_number(value)
    if not 0 < share < 1:
        hint = f": for {share:g}% write {share / 100:g}" if 1 <= share < 100 else ""
        raise InputError(f"expected a share above 0 and below 1, not {shown(value)}{hint}")
    return share


def as_range(value: object, number: Callable[[object], Any] = as_number) -> tuple[Any, Any]:
    given = as_list(value)
    if len(given) != 2:
        raise InputError(f"expected the least and the most, such as [2, 6], not {shown(value)}")
    low, high = map(number, given)
    if low > high:
        raise InputError(f"nothing is at least {low:g} and at most {high:g}: give the smaller number first")
    return low, high


Share = Annotated[float, BeforeValidator(as_share)]
Range = Annotated[tuple[float, float], BeforeValidator(lambda value: as_range(value))]
