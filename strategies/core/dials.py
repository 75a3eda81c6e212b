"""The step and the bounds that each weight is annotated with."""

from typing import NamedTuple


class Dial(NamedTuple):
    """How far a fit tries a weight at first, and its bounds. One with no step is a choice of style, never fitted."""

    step: float = 0.0
    low: float = 0.0
    high: float = 1000.0


def signed(step: float) -> Dial:
    return Dial(step, -1000.0)


def above_zero(step: float) -> Dial:
    return Dial(step, 0.01)


def share(step: float) -> Dial:
    return Dial(step, 0.0, 1.0)
