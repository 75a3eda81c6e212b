"""What can be drawn on a square tile, judged from where its segments meet the rim.

The rim has twelve points, three to a side: the first half, the middle and the second half.

       0  1  2
    11    N    3        An area takes all three points of a side and a line the middle one.
    10  W   E  4        A segment that meets the rim in several places is a wall:
     9    S    5        it cuts the rest of the rim into arcs that cannot reach each other.
       8  7  6
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from sim.model import Segment, Terrain

SIDES = ("N", "E", "S", "W")
HALVES = ("NNW", "NNE", "ENE", "ESE", "SSE", "SSW", "WSW", "WNW")

Points = frozenset[int]
Terrains = Mapping[str, Terrain]


def half_point(half: int) -> int:
    return 3 * (half // 2) + 2 * (half % 2)


def points(segment: Segment, terrains: Terrains) -> Points:
    form = terrains[segment.terrain].form
    if form == "field":
        return frozenset(map(half_point, segment.halves))
    offsets = (1,) if form == "line" else (0, 1, 2)
    return frozenset(3 * side + offset for side in segment.sides for offset in offsets)


def arc(wall: Points, point: int) -> int:
    """Which of the wall's arcs a point lies in."""
    return sum(post < point for post in wall) % len(wall) if wall else 0


def crosses(wall: Points, other: Points) -> bool:
    return len({arc(wall, point) for point in other - wall}) > 1


def parts(wall: Points, one: Points, other: Points) -> bool:
    """Whether the wall stands between two things that do not belong to it."""
    here, there = ({arc(wall, point) for point in thing - wall} for thing in (one, other))
    return bool(here and there) and here.isdisjoint(there)


def open_halves(segments: Iterable[Segment], terrains: Terrains) -> list[int]:
    """The half-edges that no area covers, and that fields therefore must."""
    covered = {side for s in segments if terrains[s.terrain].form == "area" for side in s.sides}
    return [half for half in range(8) if half // 2 not in covered]


def bare(segments: Sequence[Segment], terrains: Terrains) -> list[int]:
    """The half-edges that nothing covers."""
    return [half for half in open_halves(segments, terrains) if all(half not in s.halves for s in segments)]


def fields_between(walls: Sequence[Points], halves: Iterable[int]) -> list[tuple[int, ...]]:
    """Group half-edges that lie on the same hand of every wall."""
    fields: dict[tuple[int, ...], list[int]] = {}
    for half in halves:
        fields.setdefault(tuple(arc(wall, half_point(half)) for wall in walls), []).append(half)
    return [tuple(field) for field in fields.values()]


def wall_between(segments: Sequence[Segment], field: Segment, area: Segment, terrains: Terrains) -> Segment | None:
    """A segment that keeps a field from touching an area."""
    ends = points(field, terrains), points(area, terrains)
    others = (s for s in segments if s is not field and s is not area and not s.bridge)
    return next((s for s in others if parts(points(s, terrains), *ends)), None)


def label(segment: Segment) -> str:
    """A segment as files name it: `road E W`, `field ENE WNW`."""
    places = [SIDES[side] for side in segment.sides] + [HALVES[half] for half in segment.halves]
    return " ".join([segment.terrain, *(places or ["inner"])])


def faults(segments: Sequence[Segment], terrains: Terrains) -> Iterator[str]:
    """Why no tile can have these segments."""
    rim = list(_rim_faults(segments, terrains))
    yield from rim
    if not rim:
        yield from _crossings(segments, terrains)
        yield from _border_faults(segments, terrains)


def _rim_faults(segments: Sequence[Segment], terrains: Terrains) -> Iterator[str]:
    for side, name in enumerate(SIDES):
        takers = [s for s in segments for taken in s.sides if taken == side]
        if len(takers) > 1:
            yield f"side {name} is taken twice, by {' and '.join(map(label, takers))}"
    free = open_halves(segments, terrains)
    taken = [half for s in segments for half in s.halves]
    for halves, fault in (
        (bare(segments, terrains), "no field covers the half-edge {}: add it to a field"),
        ([h for h in free if taken.count(h) > 1], "two fields cover the half-edge {}"),
        ([h for h in range(8) if h in taken and h not in free], "a field covers {}, where the side is not open land"),
    ):
        if halves:
            yield fault.format(" ".join(HALVES[half] for half in halves))
    for s in segments:
        if terrains[s.terrain].form == "line" and not s.sides:
            yield f"the {s.terrain} touches no side"


def _crossings(segments: Sequence[Segment], terrains: Terrains) -> Iterator[str]:
    for one, other in combinations(segments, 2):
        if one.bridge or other.bridge or not crosses(points(one, terrains), points(other, terrains)):
            continue
        first, second = terrains[one.terrain], terrains[other.terrain]
        forms = {first.form, second.form}
        if "field" not in forms and first.flows != second.flows:
            continue  # roads and cities span a river
        hint = ": if one passes over the other, write 'on a bridge' after it" if "field" not in forms else ""
        yield f"{label(one)} crosses {label(other)}{hint}"


def _border_faults(segments: Sequence[Segment], terrains: Terrains) -> Iterator[str]:
    for field in segments:
        for area in (segments[index] for index in field.borders):
            if terrains[area.terrain].form != "area":
                yield f"{label(field)} borders {label(area)}, but only areas such as cities are bordered"
            elif wall := wall_between(segments, field, area, terrains):
                yield f"{label(field)} borders {label(area)}, which it cannot touch: {label(wall)} lies between them"
