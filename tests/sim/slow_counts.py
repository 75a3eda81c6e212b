"""The counts of docs/reference.md, worked out from a flood-filled map: the slow twin of `regions` and `counting`."""

import math
from collections import Counter
from dataclasses import dataclass

from flood_fill import STEPS, Feature, Map, square

NAMED = {
    "tile": {(0, 0)},
    "3x3": square((0, 0), 1),
    "5x5": square((0, 0), 2),
    "ring": square((0, 0), 2) - square((0, 0), 1),
    "plus": {(0, 0), *STEPS},
    "diagonals": {(1, 1), (1, -1), (-1, 1), (-1, -1)},
}
RUNS = {"lines": STEPS, "row": STEPS[1::2], "column": STEPS[::2]}
QUADRANTS = {"ne": (1, -1), "se": (1, 1), "sw": (-1, 1), "nw": (-1, -1)}


@dataclass(eq=False)
class Standing:
    seat: int
    kind: object  # a model.Figure
    cell: tuple
    node: tuple | None = None
    role: object = None  # a model.Role
    building: str = ""
    stage: int = 0
    beside: frozenset = frozenset()  # the ids of pieces
    due: bool = False  # a rule has it scored in this turn
    added: int = 0  # to the rate then


@dataclass(frozen=True)
class Piece:
    kind: object  # a model.Piece
    cell: tuple
    node: tuple | None = None


@dataclass(frozen=True)
class Place:
    cell: tuple
    nodes: tuple = ()
    building: str = ""
    role: object = None


def place_of(figure):
    return Place(figure.cell, (figure.node,) if figure.node else (), figure.building, figure.role)


def turned(offset, rot):
    for _ in range(rot):
        offset = -offset[1], offset[0]
    return offset


class Table:
    """The map with its figures, pieces and tokens."""

    def __init__(self, rules, players):
        self.rules, self.seats = rules, range(players)
        self.tiles, self.markings = ({part.id: part for part in parts} for parts in (rules.tiles, rules.markings))
        self.terrains = {terrain.id: terrain for terrain in rules.terrains}
        self.map, self.standing = Map({(0, 0): (self.tiles[rules.start], 0)}), []
        self.marks_by_tile, self.pieces, self.roll = {}, [], 0
        self.kinds_of_piece = {piece.id: piece for piece in rules.pieces}
        starts = {t.id: [t.start, *t.starts][:players][-1] * t.enabled for t in rules.tokens}
        self.tokens = [dict(starts) for _ in self.seats]

    def also(self, names):
        """Each marking, and the one that it counts as."""
        return [each for name in names for each in (name, self.markings[name].counts_as) if each]

    def items(self, cell):
        """Each copy of a marking on a tile, with its node. One on a road that only leads to a building is none."""
        tile, nodes = self.map.laid[cell][0], self.map.nodes_on(cell)
        buildings = {*tile.markings, *(m for s in tile.segments if s.terrain == "field" for m in s.markings)}
        lying = [(m, node) for node in nodes for m in self.map.segment(node).markings]
        return [(m, None) for m in tile.markings] + [
            (m, node) for m, node in lying if self.map.segment(node).terrain != "road" or m not in buildings
        ]

    def marks(self, cell):
        name = self.map.laid[cell][0].id
        if name not in self.marks_by_tile:
            self.marks_by_tile[name] = frozenset(self.also(name for name, _ in self.items(cell)))
        return self.marks_by_tile[name]

    def shown(self, cell):
        return self.marks(cell) | {segment.terrain for segment in self.map.laid[cell][0].segments}

    def carried(self, feature):
        return self.also(m for cell in feature.cells for m, node in self.items(cell) if node in feature.nodes)

    def is_there(self, node, feature):
        return node is None or node in feature.nodes or self.map.segment(node).terrain != feature.terrain

    def marks_there(self, feature, cell):
        return set(self.also(m for m, node in self.items(cell) if self.is_there(node, feature)))

    def is_finished(self, feature: Feature):
        return feature.finished and not any(self.markings[m].never_finished for m in self.carried(feature))

    def is_surrounded(self, cell):
        return square(cell, 1) <= self.map.laid.keys()

    def on(self, feature):
        return [figure for figure in self.standing if figure.node in feature.nodes]

    def followers(self, feature):
        return [figure for figure in self.on(feature) if figure.kind.strength or figure.kind.counted_strength]

    def pieces_on(self, feature):
        return [piece for piece in self.pieces if piece.node in feature.nodes]

    def cells_of(self, where, cell):
        if isinstance(where, str):
            offsets = NAMED[where]
        else:
            marked = [(x, y) for y, row in enumerate(where) for x, sign in enumerate(row) if sign == "x"]
            offsets = [(x - len(where[0]) // 2, y - len(where) // 2) for x, y in marked]
        return {(cell[0] + dx, cell[1] + dy) for dx, dy in (turned(o, self.map.laid[cell][1]) for o in offsets)}

    def nodes_of(self, place, terrain):
        """The fields or roads that a place concerns."""
        nodes = [node for node in self.map.nodes_on(place.cell) if self.map.segment(node).terrain == terrain]
        own = [node for node in nodes if node in place.nodes]
        marked = [node for node in nodes if place.building in self.map.segment(node).markings]
        if place.role:
            return (marked or nodes)[: 1 if terrain == "field" else None]
        return own + marked * (terrain == "field") or nodes

    def network(self, roads):
        def ends(road):
            return {node[0] for node in road.nodes if len(self.map.sides(node)) == 1}

        while more := {r for r in self.map.features("road") - roads if any(ends(r) & ends(own) for own in roads)}:
            roads |= more
        return roads

    def whole_tiles(self, count, cell):
        laid = self.map.laid
        if count.where in ("map", "quadrant"):
            return set(laid)
        if count.where not in RUNS:
            return self.cells_of(count.where, cell) & laid.keys()
        cells = {cell}
        for dx, dy in RUNS[count.where]:
            run = [(cell[0] + dx * steps, cell[1] + dy * steps) for steps in range(1, len(laid) + 1)]
            gap = next(index for index, other in enumerate(run) if other not in laid)
            cells.update(other for other in run[: None if count.across_gaps else gap] if other in laid)
        return cells

    def region(self, count, place, finished=None):
        """Its cells; the nodes where markings and features count; those where figures do. (cell, None) is a tile."""
        building = place.building or place.role
        if count.where in ("field", "roads", "network") or (count.where == "feature" and not building):
            terrain = {"field": "field", "feature": ""}.get(count.where, "road")
            features = {self.map.feature(node) for node in (self.nodes_of(place, terrain) if terrain else place.nodes)}
            features = {feature for feature in features if finished in (None, self.is_finished(feature))}
            features = self.network(features) if count.where == "network" else features
            own = {node for feature in features for node in feature.nodes}
            near = set(own)
            for node in own:
                for other in self.map.nodes_on(node[0]):
                    along = {half // 2 for half in self.map.halves(other)} & {*self.map.sides(node)}
                    shares = self.is_there(other, self.map.feature(node))
                    near |= {other} if (shares if count.where == "feature" else along) else set()
                near |= {(node[0], None)} if count.where == "feature" else set()
        else:
            block = square(place.cell, 1) & self.map.laid.keys()
            cells = block if count.where == "feature" else self.whole_tiles(count, place.cell)
            near = {node for cell in cells for node in (*self.map.nodes_on(cell), (cell, None))}
            own = {(place.cell, None)} if count.where == "feature" else near
        cells = {cell for cell, _ in near if self.in_quadrant(count, place.cell, cell)}
        cells = {cell for cell in cells if self.in_reach(count, place.cell, cell)}
        return cells, {n for n in near if n[0] in cells}, {n for n in own if n[0] in cells}

    def in_reach(self, count, centre, cell):
        height = sum(piece.kind.id == count.reach and piece.cell == centre for piece in self.pieces)
        reach = count.reach if isinstance(count.reach, int) else self.roll if count.reach == "roll" else height
        away = max(abs(cell[axis] - centre[axis]) for axis in (0, 1))
        return not count.reach or away == reach or (away < reach and not count.exactly)

    def in_quadrant(self, count, centre, cell):
        if not count.quadrant and count.where != "quadrant":
            return True
        origin = [(0, 0), *(other for other in self.map.laid if count.origin and self.marks(other) & {*count.origin})][
            -1
        ]
        towards = centre[0] - origin[0], centre[1] - origin[1]
        towards = turned(QUADRANTS[count.quadrant], self.map.laid[origin][1]) if count.quadrant else towards
        return all((cell[axis] - origin[axis]) * towards[axis] >= 0 for axis in (0, 1))

    def passes(self, count, shown):
        groups = [{n for n in count.required if (n in self.terrains) == is_terrain} for is_terrain in (True, False)]
        return all(group & shown for group in groups if group) and not shown & {*count.without}

    def is_named(self, figure, names, subjects=()):
        beside, names = {*names} & self.kinds_of_piece.keys(), {*names} - self.kinds_of_piece.keys()
        if beside and not beside & figure.beside:
            return False
        kinds = {name for name in names if name == "all" or any(name == kind.id for kind in self.rules.figures)}
        role = figure.role.id if figure.role else self.terrains[self.map.segment(figure.node).terrain].role
        usual = bool(
            figure.kind.strength or figure.kind.counted_strength or (figure.role and role in (*names, *subjects))
        )
        return (bool(kinds & {"all", figure.kind.id}) if kinds else usual) and role in ({*names} - kinds or {role})

    def field_under(self, figure):
        """For a figure in a role, the node of the field that it stands in, if there is one."""
        fields = self.nodes_of(place_of(figure), "field")
        return {node for node in fields if not figure.building or figure.building in self.map.segment(node).markings}

    def is_within(self, figure, count, near, own):
        if figure.node:
            return figure.node in own
        if count.where in ("roads", "network"):
            return bool(own & {*self.nodes_of(place_of(figure), "road")} or near & self.field_under(figure))
        return bool(own & {(figure.cell, None), *self.field_under(figure)})

    def figures_found(self, count, place, seat, finished=None):
        _, near, own = self.region(count, place, finished)
        for figure in self.standing:
            feature = figure.node and self.map.feature(figure.node)
            shown = (
                {feature.terrain, *self.carried(feature)}
                if feature
                else set(self.also(filter(None, [figure.building])))
            )
            shown |= {"field"} if figure.role and self.field_under(figure) else set()
            waits = feature.terrain != "field" if feature else figure.stage < len(figure.role.stages)
            there = self.is_within(figure, count, near, own) and (
                self.is_surrounded(figure.cell) or not count.surrounded
            )
            named = self.is_named(figure, count.figures) and is_whose(count, {figure.seat}, seat)
            if there and named and self.passes(count, shown) and (waits or not count.waiting):
                yield figure

    def has_tile(self, count, cell):
        return self.passes(count, self.shown(cell)) and (self.is_surrounded(cell) or not count.surrounded)

    def pieces_found(self, count, place, finished=None):
        cells, _, own = self.region(count, place, finished)
        there = [piece for piece in self.pieces if (piece.node in own if piece.node else piece.cell in cells)]
        return [piece for piece in there if piece.kind.id in count.pieces and self.has_tile(count, piece.cell)]

    def once_or_each(self, feature):
        copies = Counter(self.markings[name] for name in self.carried(feature))
        return [marking for marking in copies for _ in range(copies[marking] if marking.per == "copy" else 1)]

    def cities_fed(self, field):
        cities = [city for city in self.map.cities_on(field) if self.is_finished(city)]
        return sum(math.prod(marking.field_factor for marking in self.once_or_each(city)) for city in cities)

    def features_found(self, count, near, own, seat):
        nodes = set()
        for cell in {cell for cell, _ in near}:
            mine = [node for node in self.map.nodes_on(cell) if node in own]
            only_fields = mine and all(self.map.segment(node).terrain == "field" for node in mine)
            for node in mine if only_fields else [node for node in self.map.nodes_on(cell) if node in near]:
                nodes |= {node, *((cell, area) for area in self.map.segment(node).borders)}
        for feature in {self.map.feature(node) for node in nodes}:
            state = "finished" if self.is_finished(feature) else "unfinished"
            shown = {feature.terrain}.union(*(self.marks_there(feature, cell) for cell in feature.cells))
            wanted = feature.terrain == (count.terrain or "city") and count.what in (state, "features")
            if (
                wanted
                and self.passes(count, shown)
                and is_whose(count, {p.seat for p in self.followers(feature)}, seat)
            ):
                yield feature

    def things(self, count, place, seat, finished=None):
        if not count.what:
            return 1
        if count.what == "tokens":
            found = sum(self.tokens[other][count.token] for other in self.seats if is_whose(count, {other}, seat))
        elif count.what == "figures":
            found = len(list(self.figures_found(count, place, seat, finished)))
        elif count.what == "pieces":
            found = len(self.pieces_found(count, place, finished))
        elif count.what == "fed":
            found = sum(self.cities_fed(self.map.feature(node)) for node in sorted(self.nodes_of(place, "field"))[:1])
        else:
            cells, near, own = self.region(count, place, finished)
            if count.what not in ("tiles", "markings"):
                found = len(list(self.features_found(count, near, own, seat)))
            else:
                cells = [cell for cell in cells if self.has_tile(count, cell)]
                items = [name for cell in cells for name, node in self.items(cell) if (node or (cell, None)) in near]
                counted = [name for name in items if {*self.also([name])} & {*count.markings}]
                found = len(cells if count.what == "tiles" else counted)
        return min(found // count.for_every, count.up_to or found)

    def add_up(self, terms, place, seat):
        things = points = 0
        for term in terms:
            found = self.things(term, place, seat)
            rates = term.points, term.points if term.unfinished_points is None else term.unfinished_points
            better = found if rates[0] == rates[1] else self.things(term, place, seat, rates[0] > rates[1])
            things, points = things + found, points + better * max(rates) + (found - better) * min(rates)
        return things, points


def is_whose(count, seats, seat):
    return {"anyone": True, "own": seat in seats, "others": bool(seats - {seat})}[count.whose]
