"""The shape that a task asks for, drawn on blank tiles in a square as large as one tile."""

import numpy as np

from reports.art.glyphs import INK, WHITE
from reports.art.shapes import CENTRE, TILE, Point, Shape, box, disc, outline, turn
from sim.english import find
from sim.model import RuleSet, Task
from sim.task_words import cells_of, extent

GROUND, GRID = "#c9a56b", "#6b737d"
TWO_TILES = ("S", "N")
MOST_STRAIGHTS = 6  # along each side of a ring
MARGIN = 3


def task_shape(rules: RuleSet, task: Task) -> list[Shape]:
    """Its shape, or else the plainest ring or feature of two tiles if it asks for those. Nothing for any other task."""
    straight = "EW " * min((task.min_size - 3) // 2, MOST_STRAIGHTS)
    ring = f"ES {straight}SW", f"NE {straight}NW"
    rows = ring if task.measure == "rings" else TWO_TILES if task.size == 2 else task.shape
    if not rows:
        return []
    piece = _area if find("terrain", rules.terrains, task.of).form == "area" else _line
    cells, size = cells_of(rows), np.array(extent(rows))
    scale = (TILE - 2 * MARGIN) / TILE / size.max()
    corner = CENTRE - size * scale * TILE / 2
    return [
        shape.placed(corner + np.array(cell) * scale * TILE, scale)
        for cell, sides in cells.items()
        for shape in (
            Shape(box(0, 0, TILE, TILE), WHITE),
            *piece(sorted(map("NESW".index, sides))),
            Shape(box(0, 0, TILE, TILE), stroke=GRID, width=0.8 / scale),
        )
    ]


def _area(sides: list[int]) -> list[Shape]:
    """From the end of each side that it takes, a wall curves to the start of the next."""
    corners = [turn(np.zeros(2), quarters) for quarters in range(5)]
    ground: list[str | Point] = ["M", corners[sides[0]]]
    walls: list[Shape] = []
    for side, following in zip(sides, [*sides[1:], sides[0]], strict=True):
        start, end = corners[side + 1], corners[following]
        ground += ["L", start]
        if (following - side) % 4 != 1:
            bulge = [turn(np.array([x, 68.0]), side) for x in (TILE, 0.0)]
            wall: list[str | Point] = ["C", *bulge, end] if len(sides) == 1 else ["Q", CENTRE, end]
            ground, walls = [*ground, *wall], [*walls, Shape(outline("M", start, *wall), stroke=INK, width=4)]
    return [Shape(outline(*ground, "Z"), GROUND), *walls]


def _line(sides: list[int]) -> list[Shape]:
    ends = [turn(np.array([TILE / 2, 0]), side) for side in sides]
    if len(ends) == 2:
        return [Shape(outline("M", ends[0], "Q", CENTRE, ends[1]), stroke=INK, width=9)]
    spokes = [Shape(outline("M", end, "L", CENTRE), stroke=INK, width=9) for end in ends]
    return [*spokes, Shape(disc(TILE / 2, TILE / 2, 12), INK)]
