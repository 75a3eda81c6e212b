"""A map worked out from nothing by flood fill: the slow, obvious twin of the compiled board."""

from dataclasses import dataclass
from functools import cached_property

STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]
FACING_HALF = [5, 4, 7, 6, 1, 0, 3, 2]
SIDES = ["N", "E", "S", "W"]
HALVES = ["NNW", "NNE", "ENE", "ESE", "SSE", "SSW", "WSW", "WNW"]


def beside(cell, side):
    return cell[0] + STEPS[side][0], cell[1] + STEPS[side][1]


def square(cell, reach):
    return {(cell[0] + dx, cell[1] + dy) for dx in range(-reach, reach + 1) for dy in range(-reach, reach + 1)}


def terrain_on(tile, rot, side):
    return next((segment.terrain for segment in tile.segments if (side - rot) % 4 in segment.sides), "field")


@dataclass(frozen=True)
class Feature:
    terrain: str
    nodes: frozenset  # of (cell, index of the segment)
    finished: bool

    @property
    def cells(self):
        return frozenset(cell for cell, _ in self.nodes)


class Map:
    def __init__(self, laid):
        self.laid = laid  # cell: (tile, rot)
        self._features = {}

    def plus(self, cell, tile, rot):
        return Map(self.laid | {cell: (tile, rot)})

    def minus(self, cell):
        return Map({other: laid for other, laid in self.laid.items() if other != cell})

    def segment(self, node):
        return self.laid[node[0]][0].segments[node[1]]

    def nodes_on(self, cell):
        return [(cell, index) for index in range(len(self.laid[cell][0].segments))]

    def sides(self, node):
        return [(side + self.laid[node[0]][1]) % 4 for side in self.segment(node).sides]

    def halves(self, node):
        return [(half + 2 * self.laid[node[0]][1]) % 8 for half in self.segment(node).halves]

    def node_named(self, cell, spot):
        terrain, _, place = spot.partition(":")
        inner = iter(["inner", *(f"inner{number}" for number in range(2, 10))])
        for node in self.nodes_on(cell):
            names = [SIDES[side] for side in self.sides(node)] + [HALVES[half] for half in self.halves(node)]
            if self.segment(node).terrain == terrain and place in (names or [next(inner)]):
                return node
        raise AssertionError(f"no {spot} at {cell}")

    def _across(self, node):
        """The segments that this one runs into; None for an empty cell."""
        ways = [(side, self.sides, (side + 2) % 4) for side in self.sides(node)]
        for side, places_of, facing in ways + [(h // 2, self.halves, FACING_HALF[h]) for h in self.halves(node)]:
            there = beside(node[0], side)
            if there in self.laid:
                alike = (n for n in self.nodes_on(there) if self.segment(n).terrain == self.segment(node).terrain)
                yield from (other for other in alike if facing in places_of(other))
            else:
                yield None

    def feature(self, node):
        if node not in self._features:
            reached, waiting = {node}, [node]
            while waiting:
                fresh = set(self._across(waiting.pop())) - reached
                reached |= fresh
                waiting += fresh - {None}
            terrain = self.segment(node).terrain
            found = Feature(terrain, frozenset(reached - {None}), None not in reached and terrain != "field")
            self._features |= dict.fromkeys(found.nodes, found)
        return self._features[node]

    def features(self, *terrains):
        nodes = (node for cell in self.laid for node in self.nodes_on(cell))
        return {self.feature(node) for node in nodes if self.segment(node).terrain in terrains}

    def cities_on(self, field):
        return {self.feature((cell, index)) for cell, own in field.nodes for index in self.segment((cell, own)).borders}

    def count(self, nodes, *markings):
        return sum(marking in markings for node in nodes for marking in self.segment(node).markings)

    def worth(self, feature):
        tiles = len(feature.cells)
        if feature.terrain == "field":
            return 3 * sum(city.finished for city in self.cities_on(feature))
        raised = self.count(feature.nodes, "inn", "cathedral") > 0
        if not feature.finished:
            return 0 if raised else tiles + self.count(feature.nodes, "shield")
        return (tiles + self.count(feature.nodes, "shield")) * ((1 if feature.terrain == "road" else 2) + raised)

    @cached_property
    def frontier(self):
        """Each empty cell beside the map, and the terrain that each of its sides must have."""
        cells = {beside(cell, side) for cell in self.laid for side in range(4)} - self.laid.keys()
        return {cell: self.needs(cell) for cell in cells}

    def needs(self, cell):
        near = {side: self.laid.get(beside(cell, side)) for side in range(4)}
        return {side: terrain_on(*laid, (side + 2) % 4) for side, laid in near.items() if laid}

    def fits(self, tile, cell, rot):
        return all(terrain_on(tile, rot, side) == terrain for side, terrain in self.needs(cell).items())

    def is_whole(self):
        reached, waiting = set(), list(self.laid)[:1]
        while waiting:
            reached.add(cell := waiting.pop())
            waiting += {beside(cell, side) for side in range(4)} & self.laid.keys() - reached
        return len(reached) == len(self.laid)
