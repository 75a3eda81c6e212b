"""Reading the bands and targets that a designer types."""

import math
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator

from analysis.spec.experiment import Experiment
from sim.errors import InputError
from sim.sets.values import as_list, shown


def need_teams(experiment: Experiment) -> None:
    if not experiment.team:
        raise InputError(f"the {experiment.study} study is of the team variant: leave out team = false")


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
