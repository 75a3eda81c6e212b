"""What counts as fine: the [bands] table, and the ranges of the base game that stand in for what it leaves out."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import BeforeValidator, Field

from analysis.spec.experiment import Experiment
from analysis.spec.settings import Share, as_number, as_range, read_table
from analysis.stats import ANY, UNDECIDED, Band, Reading
from sim.errors import InputError
from sim.limits import MAX_POINTS
from sim.model import Part


def _ends(value: object) -> Band:
    low, high = as_range(value)
    if low == high or max(abs(low), abs(high)) > MAX_POINTS:
        raise InputError(f"expected two different numbers of points from -{MAX_POINTS} to {MAX_POINTS}")
    return low, high


def _shares(value: object) -> Band:
    low, high = as_range(value)
    if not 0 <= low < high <= 1:
        raise InputError("expected two different shares of games from 0 to 1, such as [0.02, 0.2]")
    return low, high


Shares = Annotated[Band | None, BeforeValidator(_shares)]
Ends = Annotated[Band | None, BeforeValidator(_ends)]
Points = Annotated[float, Field(gt=0, le=MAX_POINTS), BeforeValidator(as_number)]


class Settings(Part):
    draw_value: Ends = None  # in points; by default the range of the base tiles
    edge_per_use: Ends = None  # in points; by default the range of the base roles
    decides: Shares = None  # of games; by default up to what the base game's weightiest source decides
    take_rate: Share = 0.05  # a role that is taken less often is too weak
    choice_cost: Points = 0.25  # what always taking one option must cost per decision, in a real choice
    huge_scoring: Points = 20


def settings_of(experiment: Experiment) -> Settings:
    return read_table(Settings, experiment.bands, "bands")


@dataclass(frozen=True)
class Range:
    """A band, with the standard errors of its ends if they were measured. Without a finite band nothing is decided."""

    ends: Band = ANY
    errors: tuple[float, float] = (0.0, 0.0)

    @classmethod
    def of(cls, given: Band | None, reference: Iterable[Reading]) -> "Range":
        if given:
            return cls(given)
        measured = sorted((r for r in reference if math.isfinite(r.error)), key=lambda reading: reading.value)
        if len(measured) < 2:
            return cls()
        return cls((measured[0].value, measured[-1].value), (measured[0].error, measured[-1].error))

    @property
    def known(self) -> bool:
        return self.ends != ANY

    def applied(self, reading: Reading) -> Reading:
        ruled = reading.ruled or ("" if self.known else UNDECIDED)
        return replace(reading, band=self.ends, band_errors=self.errors, ruled=ruled)


@dataclass(frozen=True)
class Ranges:
    tiles: Range
    roles: Range
