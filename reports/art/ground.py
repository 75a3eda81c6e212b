"""Where a tile's areas and lines run, worked out from its segments so that they part the fields as the data says.

Corner c lies just before side c, going clockwise from the north-west.
"""

from dataclasses import dataclass, field

import numpy as np
from matplotlib.path import Path

from reports.art.shapes import CENTRE, TILE, Point, outline, turn
from sim.model import Segment, Tile

CORNERS = [turn(np.zeros(2), side) for side in range(4)]
MIDDLES = [turn(np.array([TILE / 2, 0]), side) for side in range(4)]

# An area's wall across a gap of one, two or three sides that begins at the north-west corner.
WALLS = {
    1: "M 0 0 C 14 18 28 34 50 34 C 72 34 86 18 100 0",
    2: "M 0 0 C 18 24 26 42 42 58 C 58 74 76 82 100 100",
    3: "M 0 0 C 8 19 28 27 28 50 C 28 73 8 81 0 100",
}
NARROW_WALL = "M 0 0 C 14 16 28 29 50 29 C 72 29 86 16 100 0"  # of an area on two opposite sides


@dataclass
class Ground:
    """Paths by the index of their segment."""

    areas: dict[int, Path] = field(default_factory=dict)
    walls: dict[int, list[Path]] = field(default_factory=dict)
    spurs: list[tuple[int, Path]] = field(default_factory=list)  # an area's reach to a corner, between two fields
    lines: dict[int, Path] = field(default_factory=dict)
    links: list[tuple[int, Path]] = field(default_factory=list)  # from the hub to an area, drawn as that line is
    hedges: list[Path] = field(default_factory=list)  # between fields that nothing else parts
    hub: Point = field(default_factory=CENTRE.copy)
    ends: list[int] = field(default_factory=list)  # the lines that end at the hub


def survey(tile: Tile, forms: dict[str, str]) -> Ground:
    ground = Ground()
    segments = dict(enumerate(tile.segments))
    for index, segment in segments.items():
        if forms[segment.terrain] == "area":
            ground.areas[index], ground.walls[index] = _area(segment.sides)
    lines = {index: segment for index, segment in segments.items() if forms[segment.terrain] == "line"}
    ground.hub = _hub(tile, lines)
    partings = dict.fromkeys(ground.areas, 0)
    for index, segment in lines.items():
        _lay_line(tile, index, segment, ground, partings)
    _part_fields(tile, ground, partings)
    _link_hub(tile, ground, partings)
    return ground


def field_at(tile: Tile, half: int) -> int | None:
    return next((index for index, segment in enumerate(tile.segments) if half % 8 in segment.halves), None)


def heart_of(sides: tuple[int, ...]) -> Point:
    """A point well inside an area."""
    pull = sum((MIDDLES[side] - CENTRE for side in sides), np.zeros(2))
    return CENTRE + pull * {1: 0.72, 2: 0.58, 3: 0.36}.get(len(sides), 0)


def _area(sides: tuple[int, ...]) -> tuple[Path, list[Path]]:
    if not sides:
        island = outline("M 50 32 C 74 32 74 68 50 68 C 26 68 26 32 50 32 Z")
        return island, [island]
    points, codes, walls = [CORNERS[sides[0]]], [Path.MOVETO], []
    for side in (side % 4 for side in range(sides[0], sides[0] + 4) if side % 4 in sides):
        points.append(CORNERS[(side + 1) % 4])
        codes.append(Path.LINETO)
        gap = next(count for count in range(4) if (side + 1 + count) % 4 in sides)
        if gap:
            wall = outline(NARROW_WALL if gap == 1 and len(sides) == 2 else WALLS[gap])
            curve = turn(np.asarray(wall.vertices), side + 1)
            walls.append(Path(curve, wall.codes))
            points += list(curve[1:])
            codes += [Path.CURVE4] * (len(curve) - 1)
    return Path([*points, points[0]], [*codes, Path.CLOSEPOLY]), walls


def _hub(tile: Tile, lines: dict[int, Segment]) -> Point:
    """The centre, or beyond a line that crosses it when a lone line leads to a building there."""
    ending = [segment.sides[0] for segment in lines.values() if len(segment.sides) == 1]
    crossed = any(len(line.sides) == 2 and sum(line.sides) % 2 == 0 for line in lines.values())
    if tile.markings and crossed and len(ending) == 1:
        return CENTRE + (CENTRE - MIDDLES[ending[0]]) * 0.5
    return CENTRE.copy()


def _lay_line(tile: Tile, index: int, line: Segment, ground: Ground, partings: dict[int, int]) -> None:
    starts = [MIDDLES[side] for side in line.sides]
    if len(starts) == 2:
        first, second = starts
        if bow := _bow(tile, line):
            top, run = CENTRE + (MIDDLES[bow[0]] - CENTRE) * 0.36, (second - first) / 4
            ground.lines[index] = outline("M", first, "C", first + run, top - run, top, top + run, second - run, second)
        else:
            ground.lines[index] = outline("M", first, "C", _inwards(first), _inwards(second), second)
    elif len(starts) != 1:
        ground.lines[index] = outline(*(word for start in starts or [CENTRE] for word in ("M", start, "L", CENTRE)))
    elif (area := _shared_area(tile, 2 * line.sides[0])) is not None:
        partings[area] += 1
        ground.lines[index] = outline("M", starts[0], "Q", _inwards(starts[0]), heart_of(tile.segments[area].sides))
    else:
        ground.ends.append(index)
        ground.lines[index] = outline("M", starts[0], "L", ground.hub)


def _bow(tile: Tile, line: Segment) -> list[int]:
    """The side, if any, that a straight line swerves towards to make room for a marking between it and an area."""
    if sum(line.sides) % 2:
        return []
    flanks = {(side + 1) % 4: field_at(tile, 2 * side + 1) for side in line.sides}
    taken = {side for segment in tile.segments for side in segment.sides}
    squeezed = [side for side, at in flanks.items() if side in taken and at is not None and tile.segments[at].markings]
    return [(side + 2) % 4 for side in squeezed if (side + 2) % 4 not in taken]


def _inwards(middle: Point) -> Point:
    return middle + (CENTRE - middle) * 0.68


def _shared_area(tile: Tile, half: int) -> int | None:
    """An area that borders the fields on this half-edge and on the next, if those are two."""
    left, right = field_at(tile, half), field_at(tile, half + 1)
    if left is None or right is None or left == right:
        return None
    return min(set(tile.segments[left].borders) & set(tile.segments[right].borders), default=None)


def _part_fields(tile: Tile, ground: Ground, partings: dict[int, int]) -> None:
    """Two fields may meet at a corner, or in the middle of a side that has no line."""
    lined = {side for segment in tile.segments for side in segment.sides}
    meetings = [(2 * number - 1, corner) for number, corner in enumerate(CORNERS)]
    meetings += [(2 * side, middle) for side, middle in enumerate(MIDDLES) if side not in lined]
    for half, corner in meetings:
        before, after = field_at(tile, half), field_at(tile, half + 1)
        if before is None or after is None or before == after:
            continue
        area = _shared_area(tile, half)
        if area is None:
            ground.hedges.append(outline("M", corner, "L", CENTRE))
            continue
        partings[area] += 1
        root = heart_of(tile.segments[area].sides)
        across = turn(corner - root, 1, np.zeros(2))
        across *= 15 / np.hypot(*across)
        middle = (root + corner) / 2
        path = outline("M", root + across, "Q", middle + across, corner, "Q", middle - across, root - across)
        ground.spurs.append((area, path))


def _link_hub(tile: Tile, ground: Ground, partings: dict[int, int]) -> None:
    """Carry the lines on from the hub to each area that borders more fields than the picture has parted so far."""
    for area in ground.areas if ground.ends else ():
        fields = sum(area in segment.borders for segment in tile.segments)
        if fields > len(ground.walls[area]) + partings[area]:
            ground.links.append((ground.ends[0], outline("M", ground.hub, "L", heart_of(tile.segments[area].sides))))
