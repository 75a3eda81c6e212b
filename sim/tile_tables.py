"""A kind of tile as the compiled code reads it."""

from collections.abc import Iterable

from sim.core import layout
from sim.core.board import USUAL_BORDERS, USUAL_SEGMENTS
from sim.core.jit import bits
from sim.core.layout import NONE
from sim.core.rule_state import ON_TILE
from sim.model import MODIFIERS, Marking, Role, RuleSet, Segment, Tile
from sim.model_parts import ALL

NEVER_CLOSED = 16  # more ends than neighbours can take from a segment


def mask(places: Iterable[int]) -> int:
    return sum(1 << place for place in set(places))


def port_of_half(half: int) -> int:
    return 4 * (half // 2) + 2 * (half % 2)


def foes_of(rules: RuleSet, marking: Marking) -> set[str]:
    """The markings that it may not join, whichever of the two says so."""
    return {*marking.never_joins, *(other.id for other in rules.markings if marking.id in other.never_joins)}


def _facing_markings(rules: RuleSet) -> frozenset[str] | None:
    """Those on which a count that turns with its tile may be centred; None if it may be on any tile."""
    names = {name for count in rules.all_counts() for name in count.origin}
    centres = [r.stands_on for r in rules.roles if any(t.is_lopsided for c in r.counts for t in (c, *c.plus))]
    markings = {marking.id for marking in rules.markings}
    for rule in (rule for rule in rules.rules if any(count.is_lopsided for count in rule.counts)):
        named = rule.at or (rule.of if rule.when == "laid" else ())
        named = () if rule.walk else named
        centres.append(named if set(named) <= markings else ())
    for marking in rules.markings:
        nears = [near for near in (marking.max_near, marking.min_near) if near and near.things("").is_lopsided]
        centres += [(marking.id, *near.markings) for near in nears]
    others = [figure.counted_strength for figure in rules.figures] + [task.count for task in rules.tasks]
    others += [terrain.tie_break for terrain in rules.terrains]
    if not all(centres) or any(count and count.is_lopsided for count in others):
        return None
    return rules.printed_as(names.union(*centres))


class TileCompiler:
    """Fills in `layout.Kind` for the tiles of one rule set. Segments keep the order that they have in the tile."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.terrains = {terrain.id: terrain for terrain in rules.terrains}
        self.terrain_index = {terrain.id: index for index, terrain in enumerate(rules.terrains)}
        self.marking_index = {marking.id: index for index, marking in enumerate(rules.markings)}
        self.read, self.facing = rules.read_markings, _facing_markings(rules)
        self.river_needs_room = rules.river_needs_room
        self.has_split_sides = any(self._splits_a_side(tile) for tile in rules.tiles)

    def fill(self, kind: layout.Kind, tile: Tile) -> None:
        kind.segment_count = len(tile.segments)
        kind.rotations = next(turns for turns in (1, 2, 4) if self._look(tile, turns) == self._look(tile, 0))
        kind.in_river = tile.pile == "river"
        kind.needs_room = kind.in_river and self.river_needs_room
        kind.keeps_to_bends = kind.in_river and not self.river_needs_room
        kind.lines = mask(i for i, segment in enumerate(tile.segments) if self._form(segment) == "line")
        kind.line_ends = kind.lines & mask(i for i, segment in enumerate(tile.segments) if len(segment.sides) == 1)
        kind.roads = mask(i for i, segment in enumerate(tile.segments) if segment.terrain == "road")
        kind.terrains = mask(self.terrain_index[segment.terrain] for segment in tile.segments)
        kind.fields = mask(i for i, segment in enumerate(tile.segments) if self._form(segment) == "field")
        kind.claimable = mask(i for i, segment in enumerate(tile.segments) if self.terrains[segment.terrain].role)
        for rot in range(4):
            self._fill_shape(kind.shapes[rot], tile, rot)
        for index in range(len(tile.segments)):
            self._fill_segment(kind, tile, index)
        self._fill_items(kind, tile)
        for index, role in enumerate(self.rules.roles):
            self._fill_role(kind, tile, index, role)
        printed = [self.rules.markings[index] for index in bits(kind.marks)]
        if self.facing is None or any(marking.id in self.facing for marking in printed):
            kind.rotations = 4
        kind.offered, kind.is_held, kind.needs_hole = kind.claimable, tile.held > 0 and not tile.copies, tile.in_hole
        kind.roles = kind.all_roles & ~mask(index for index, role in enumerate(self.rules.roles) if role.by_rule)
        kind.bars_figures = any(rule.no_figure for marking in printed for rule in self._rules_of(marking.id))
        if kind.bars_figures:
            kind.offered = kind.roles = 0
        kind.is_intricate = (
            kind.segment_count > USUAL_SEGMENTS
            or kind.border_count > USUAL_BORDERS
            or any(kind.segments[index].open == 0 for index in range(kind.segment_count))
        )

    def _rules_of(self, name: str) -> list[Marking]:
        """A marking, and the one that it counts as."""
        marking = self.rules.markings[self.marking_index[name]]
        return [marking, *self._rules_of(marking.counts_as)] if marking.counts_as else [marking]

    def _form(self, segment: Segment) -> str:
        return self.terrains[segment.terrain].form

    def _edge(self, terrain: str) -> int:
        """0 fits any."""
        if self.terrains[terrain].matches == ALL:
            return 0
        for _ in self.terrains:
            terrain = self.terrains[terrain].matches or terrain
        return 1 + self.terrain_index[terrain]

    @staticmethod
    def _splits_a_side(tile: Tile) -> bool:
        taken = {side for segment in tile.segments for side in segment.sides}
        return any(h // 2 not in taken and h ^ 1 not in s.halves for s in tile.segments for h in s.halves)

    def _look(self, tile: Tile, rot: int) -> object:
        """All that the rules can tell of a tile in one rotation."""

        def outline(segment: Segment) -> tuple[object, ...]:
            sides = sorted((side + rot) % 4 for side in segment.sides)
            halves = sorted((half + 2 * rot) % 8 for half in segment.halves)
            return segment.terrain, sides, halves, sorted(m for m in segment.markings if m in self.read)

        return sorted((outline(s), sorted(outline(tile.segments[b]) for b in s.borders)) for s in tile.segments)

    def _fill_shape(self, shape: layout.Shape, tile: Tile, rot: int) -> None:
        at: dict[int, int] = {}
        joining = set()
        for index, segment in enumerate(tile.segments):
            at.update({port_of_half((half + 2 * rot) % 8): index for half in segment.halves})
            sides = [(side + rot) % 4 for side in segment.sides]
            shape.sides[index] = mask(sides)
            shape.built |= mask(sides)
            shape.river |= mask(sides) if self.terrains[segment.terrain].flows else 0
            at.update({4 * side + 1: index for side in sides})
        for side in range(4):
            left, middle, right = 4 * side, 4 * side + 1, 4 * side + 2
            if middle in at:
                joining.update({left, middle, right} & at.keys())
            else:  # one join serves a side that is all field, unless some tile has two fields there
                joining.update({left, right} if self.has_split_sides else {middle})
                at[middle] = at[left]
            for port in (left, middle, right):
                shape.at[port] = at.get(port, at[middle])
            shape.edges[side] = self._edge(tile.segments[at[middle]].terrain)
            shape.pattern |= shape.edges[side] << 4 * side
            shape.wild |= 15 * (shape.edges[side] == 0) << 4 * side
        shape.joining = mask(joining)
        for port in joining:
            shape.ports[at[port]] |= 1 << port
            shape.farmed |= (self._form(tile.segments[at[port]]) == "field") << port
        for neighbours in range(1, 16):
            side = neighbours.bit_length() - 1
            there = mask({at[port] for port in joining if port >> 2 == side})
            shape.touching[neighbours] = shape.touching[neighbours ^ 1 << side] | there

    def _fill_segment(self, kind: layout.Kind, tile: Tile, index: int) -> None:
        segment, feature = tile.segments[index], kind.segments[index]
        is_field = self._form(segment) == "field"
        feature.tiles = feature.length = 1
        feature.terrain = self.terrain_index[segment.terrain]
        feature.open = kind.shapes[0].ports[index].bit_count() + is_field
        feature.open += NEVER_CLOSED * (self.terrains[segment.terrain].matches == ALL)
        feature.doubled = not is_field and sum(other.terrain == segment.terrain for other in tile.segments) > 1
        for name in self._own_markings(tile, segment):
            for marking in self._rules_of(name):
                self._add_marking(feature, marking)
        others = (i for i, other in enumerate(tile.segments) if other.terrain != segment.terrain)
        kind.shares_tile[index] = mask([index, *others, ON_TILE])
        beside = (i for i, other in enumerate(tile.segments) if any(h // 2 in segment.sides for h in other.halves))
        kind.along[index] = mask([index, *beside])
        kind.touches[index] = mask(segment.borders)
        for area in sorted(set(segment.borders)):
            kind.borders[kind.border_count] = layout.Border(index, area)
            kind.border_count += 1

    def _own_markings(self, tile: Tile, segment: Segment) -> list[str]:
        """A segment's markings, without those that only say that a line leads to a building."""
        if self._form(segment) != "line":
            return list(segment.markings)
        buildings = {m for other in tile.segments if self._form(other) == "field" for m in other.markings}
        return [name for name in segment.markings if name not in buildings and name not in tile.markings]

    def _add_marking(self, feature: layout.Feature, marking: Marking) -> None:
        pays_once = marking.per == "feature" and bool(marking.points or marking.end_points)
        feature.open += marking.never_finished
        if (
            pays_once
            or marking.differs_in("rate", "end_rate", "field_factor", "never_finished", "bans_finishing", *MODIFIERS)
            or foes_of(self.rules, marking)
        ):
            feature.special |= 1 << self.marking_index[marking.id]
        if marking.per == "copy" and marking.follows_rate:
            feature.scaled += marking.points
            feature.end_scaled += marking.end_points
        elif marking.per == "copy":
            feature.extra += marking.points
            feature.end_extra += marking.end_points

    def _fill_items(self, kind: layout.Kind, tile: Tile) -> None:
        items = [(name, NONE) for name in tile.markings]
        items += [(name, i) for i, segment in enumerate(tile.segments) for name in self._own_markings(tile, segment)]
        for index, (name, segment) in enumerate(items):
            kind.items[index] = layout.Item(self.marking_index[name], segment)
        kind.item_count = len(items)
        kind.marks = mask(self.marking_index[name] for name, _ in items)
        kind.is_object = any(marking.object for name, _ in items for marking in self._rules_of(name))

    def _fill_role(self, kind: layout.Kind, tile: Tile, index: int, role: Role) -> None:
        printed = [self.rules.markings[marking] for marking in bits(kind.marks)]
        places = ((name, m.id) for name in role.stands_on for m in printed if name in (m.id, m.counts_as))
        name, place = next(places, ("", ""))
        fields = [i for i, segment in enumerate(tile.segments) if self._form(segment) == "field"]
        roads = [i for i, segment in enumerate(tile.segments) if segment.terrain == role.roads]
        if place or (fields and not role.stands_on):
            kind.all_roles |= 1 << index
        kind.role_place[index] = self.marking_index[name] if place else NONE
        kind.role_building[index] = self.marking_index[place] if place else NONE
        kind.role_field[index] = ([i for i in fields if place in tile.segments[i].markings] or fields or [NONE])[0]
        kind.role_roads[index] = mask([i for i in roads if place in tile.segments[i].markings] or roads)
