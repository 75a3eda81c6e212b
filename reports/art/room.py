"""The free room on a tile: which segment each point belongs to, and where a picture or a figure fits."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from reports.art.ground import Ground, field_at
from reports.art.shapes import TILE, Point, turn
from sim.model import Tile

STEPS = 25
STEP = TILE / STEPS
GRID = (np.indices((STEPS, STEPS)).reshape(2, -1).T + 0.5) * STEP
PLACES = GRID @ (1, 1j)  # as complex numbers, so that a distance is an absolute value
TO_EDGE = np.minimum(GRID, TILE - GRID).min(axis=1)
BY_HALF_EDGE = [turn(np.array([x, STEP / 2]), side) for side in range(4) for x in (26.0, 74.0)]
HALF_LINE = 6.0
HALF_WALL = 2.0
Mask = NDArray[np.bool_]


def along(path: Path) -> Point:
    """Points close together along a path."""
    steps = np.linspace(0, 1, 25)
    pieces: Iterable[Any] = path.iter_bezier()
    return np.vstack([curve(steps) for curve, code in pieces if code != Path.MOVETO])


def distance_to(points: Point) -> NDArray[np.float64]:
    return np.abs(PLACES[:, None] - np.atleast_2d(points) @ (1, 1j)).min(axis=1)


class Room:
    def __init__(self, tile: Tile, ground: Ground) -> None:
        walls = [*(wall for each in ground.walls.values() for wall in each), *(path for _, path in ground.spurs)]
        lines = [*ground.lines.values(), *(path for _, path in ground.links)]
        self.regions: dict[int, Mask] = {index: path.contains_points(GRID) for index, path in ground.areas.items()}
        for lower, upper in combinations(ground.areas, 2):  # a later area is painted over one that it crosses
            self.regions[lower] &= ~self.regions[upper]
        for index, spur in ground.spurs:
            self.regions[index] |= spur.contains_points(GRID)
        built = np.any([np.zeros(len(GRID), bool), *self.regions.values()], axis=0)
        self.clearance = np.full(len(GRID), TILE)
        for path in (*walls, *ground.hedges):
            self.clearance = np.minimum(self.clearance, distance_to(along(path)) - HALF_WALL)
        for path in lines:
            self.clearance = np.minimum(self.clearance, np.where(built, TILE, distance_to(along(path)) - HALF_LINE))
        self.open: Mask = ~built & (self.clearance > 0.5)
        self._covered = built
        self._find_fields(tile, ground)
        self.clearance = np.minimum(self.clearance, TO_EDGE)

    def _find_fields(self, tile: Tile, ground: Ground) -> None:
        seeds: dict[int, Mask] = {}
        for half, point in enumerate(BY_HALF_EDGE):
            if (index := field_at(tile, half)) is not None:
                seeds[index] = seeds.get(index, False) | (distance_to(point) < STEP)
        fields = {index: _flood(seed, self.open) for index, seed in seeds.items()}
        inner = self.open & ~np.any([np.zeros(len(GRID), bool), *fields.values()], axis=0)
        for index in range(len(tile.segments)):
            if index not in ground.areas and index not in ground.lines:
                self.regions[index] = fields.get(index, inner)

    def region(self, segment: int | None) -> Mask:
        """The points of an area or a field; for anything else, and where it has none, the whole tile."""
        region = self.regions.get(segment) if segment is not None else None
        return region if region is not None and region.any() else np.ones(len(GRID), bool)

    def roomiest(self, region: Mask, radius: float) -> tuple[Point, float]:
        """The best place in a region for something of this radius, and the clearance there."""
        merit = np.minimum(self.clearance, radius + 8) - 0.02 * distance_to(GRID[region].mean(axis=0))
        best = int(np.argmax(np.where(region, merit, -np.inf)))
        return GRID[best], float(self.clearance[best])

    def take(self, at: Point, radius: float) -> None:
        self.clearance = np.minimum(self.clearance, distance_to(at) - radius)
        self._covered |= distance_to(at) < radius + HALF_LINE

    def scatter(self, region: Mask, radius: float, most: int) -> list[Point]:
        """Take places for small things, the roomiest first, while any fit."""
        places: list[Point] = []
        while len(places) < most and (self.clearance[region] >= radius).any():
            places.append(GRID[np.argmax(np.where(region, self.clearance, -np.inf))])
            self.take(places[-1], radius + 2)
        return places

    def is_bare(self, point: Point) -> bool:
        """Whether a point of a line shows: it lies under no area and no picture."""
        return not self._covered[distance_to(point).argmin()]


def _flood(seed: Mask, passable: Mask) -> Mask:
    reached, passable = (seed & passable).reshape(STEPS, STEPS), passable.reshape(STEPS, STEPS)
    while True:
        grown = reached.copy()
        grown[1:] |= reached[:-1]
        grown[:-1] |= reached[1:]
        grown[:, 1:] |= reached[:, :-1]
        grown[:, :-1] |= reached[:, 1:]
        grown &= passable
        if (grown == reached).all():
            return grown.ravel()
        reached = grown
