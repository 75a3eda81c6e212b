"""A response surface: what each measure would read at settings that were never played.

Each measure is a Gaussian process (Rasmussen and Williams, 2006, chapter 2). It may bend freely along the settings of
its own subject and leans only gently on the others, so one game informs every setting at once.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from analysis.stats import COUNT, SHARE, Floats, Reading, overshoot, width

SIZES = (0.25, 1.0, 4.0)  # of the variation, against that seen; the likeliest is taken
CROSS_EFFECTS = (0.03, 0.1, 0.3)  # of another subject's setting, against a subject's own
BENDS = (0.7, 0.15)  # twice the squared distance over which a measure's slope changes
ROUGHNESS = 0.02  # what no smooth surface explains, against the variation seen
REMOTENESS = 0.3  # and as much more at a mean squared distance of 1 from where the search stands
NORMAL_NINTHS = np.array([-1.593, -0.967, -0.589, -0.282, 0.0, 0.282, 0.589, 0.967, 1.593])
MARGIN = 0.2  # of a band's width: settings that keep this far inside it are preferred
MARGIN_WEIGHT = 0.15


def stretched(values: ArrayLike) -> Floats:
    """Settings on a scale where a step from 2 to 3 counts for more than one from 12 to 13."""
    return np.arcsinh(np.asarray(values, dtype=float) / 3)


@dataclass(frozen=True)
class Shape:
    """The prior: how alike the readings at two points are expected to be."""

    own: Floats  # 1 for each setting of the measure's subject, else 0
    size: float
    cross: float
    bend: float

    def __call__(self, first: Floats, second: Floats) -> Floats:
        gaps = (first[:, None, :] - second[None, :, :]) ** 2
        slopes = (first * self._slopes()) @ second.T
        own_bends = 0.2 * np.exp(-(gaps @ self.own) / self.bend)
        joint_bends = self.cross**2 * np.exp(-gaps.mean(axis=2) / 0.7)
        return np.asarray(self.size**2 * (4 + slopes + own_bends + joint_bends))

    def variance(self, points: Floats) -> Floats:
        return np.asarray(self.size**2 * (4.2 + points**2 @ self._slopes() + self.cross**2))

    def _slopes(self) -> Floats:
        return np.where(self.own > 0, 1.0, self.cross**2)


class Response:
    """One banded measure as a function of the settings, truest near `focus`."""

    def __init__(
        self, points: Sequence[Sequence[int]], readings: Sequence[Reading], own: Sequence[bool], focus: Sequence[int]
    ) -> None:
        latest = readings[-1]
        assert latest.band is not None
        self.band, scale = latest.band, width(latest.band)
        # Counts, and shares near a floor, fall away by ratios, so they are fitted as logarithms.
        by_ratios = latest.limits == COUNT or (latest.limits == SHARE and self.band[1] == math.inf)
        self.offset = self.band[0] / 3 if by_ratios and self.band[0] > 0 else 0.0
        values = np.array([reading.value for reading in readings])
        errors = np.array([max(reading.error, reading.unseen) for reading in readings])
        if self.offset:
            values, errors, scale = np.log(values + self.offset), errors / (values + self.offset), 1.0
        self.centre = stretched(focus)
        self.points = stretched(points) - self.centre
        self.level = float(values.mean())
        seen = max(float(values.std()), scale / 2)
        noise = np.diag(errors**2 + (seen * (ROUGHNESS + REMOTENESS * (self.points**2).mean(axis=1))) ** 2)
        mine = np.array(own if any(own) else [True] * len(own), dtype=float)
        shapes = [Shape(mine, size * seen, *rest) for size, *rest in product(SIZES, CROSS_EFFECTS, BENDS)]
        self.shape = min(shapes, key=lambda s: _surprise(s(self.points, self.points) + noise, values - self.level))
        self.inverse = np.linalg.inv(self.shape(self.points, self.points) + noise)
        self.weights = self.inverse @ (values - self.level)

    def outcomes(self, candidates: ArrayLike, doubt: float) -> Floats:
        """Per candidate, nine equally likely values of the measure. A doubt of 0 gives the best guess nine times."""
        points = stretched(candidates) - self.centre
        likeness = self.shape(points, self.points)
        variance = self.shape.variance(points) - ((likeness @ self.inverse) * likeness).sum(axis=1)
        spread = doubt * np.sqrt(np.maximum(variance, 0))
        values = (self.level + likeness @ self.weights)[:, None] + spread[:, None] * NORMAL_NINTHS
        return np.exp(np.minimum(values, 30)) - self.offset if self.offset else values

    def miss(self, candidates: ArrayLike) -> Floats:
        return overshoot(self.outcomes(candidates, 0)[:, 0], self.band)

    def outside(self, candidates: ArrayLike) -> Floats:
        """The overshoot, negative below the band. A count that is too low is measured against the band's lower end."""
        values, low = self.outcomes(candidates, 0)[:, 0], self.band[0]
        below = (values - low) / (low if self.offset else width(self.band))
        return np.where(values < low, below, overshoot(values, self.band))

    def cost(self, candidates: ArrayLike, doubt: float) -> Floats:
        """The expected overshoot, and a little for coming close to the band's ends."""
        values = self.outcomes(candidates, doubt)
        low, high = self.band
        margin = MARGIN * width(self.band)
        inner = (low + min(margin, self.offset or math.inf), high - margin)
        return np.asarray((overshoot(values, self.band) + MARGIN_WEIGHT * overshoot(values, inner)).mean(axis=1))


def _surprise(covariance: Floats, values: Floats) -> float:
    """Minus twice the logarithm of the marginal likelihood, less a constant."""
    return float(values @ np.linalg.solve(covariance, values) + np.linalg.slogdet(covariance)[1])
