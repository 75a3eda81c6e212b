"""What counts as fine: the [bands] table, and the ranges of the base game that stand in for what it leaves out."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from analysis.experiment import Experiment
from analysis.stats import ANY, UNDECIDED, Band, Reading
from analysis.studies.teams.settings import Reader, as_number, as_range, as_share, read_table
from sim.errors import InputError
from sim.limits import MAX_POINTS
from sim.model import Part


class Settings(Part):
    draw_value: Band | None = None  # in points; by default the range of the base tiles
    edge_per_use: Band | None = None  # in points; by default the range of the base roles
    take_rate: float = 0.05  # a role or an option that is taken less often is too weak
    choice_cost: float = 0.25  # points per decision that always taking one option must cost
    huge_scoring: float = 20  # points


def _band(value: object) -> Band:
    low, high = as_range(value)
    if low == high or max(abs(low), abs(high)) > MAX_POINTS:
        raise InputError(f"expected two different numbers of points from -{MAX_POINTS} to {MAX_POINTS}")
    return low, high


def _points(value: object) -> float:
    if not 0 < (points := as_number(value)) <= MAX_POINTS:
        raise InputError(f"expected points above 0 and up to {MAX_POINTS}, not {points:g}")
    return points


_READERS: dict[str, Reader] = {
    "draw_value": _band,
    "edge_per_use": _band,
    "take_rate": as_share,
    "choice_cost": _points,
    "huge_scoring": _points,
}


def settings_of(experiment: Experiment) -> Settings:
    return Settings(**read_table("bands", experiment.bands, _READERS))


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
