"""The picture of a tile: its ground, its markings, and the places where figures stand."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, cycle

import numpy as np
from matplotlib.colors import is_color_like, to_hex, to_rgb
from matplotlib.path import Path

from reports.art import glyphs
from reports.art.emblems import known_glyph
from reports.art.ground import Ground, survey
from reports.art.images import image_glyph
from reports.art.room import GRID, Room, along
from reports.art.shapes import CENTRE, TILE, Point, Shape, box, disc, joined, outline, turn
from sim.model import RuleSet, Terrain, Tile
from sim.sets import geometry

KNOWN_COLOURS = {"city": "#dba968", "road": "#fbf6e6", "river": "#5aa9e0"}
FIELD_COLOUR = "#b5d284"
SPARE_COLOURS = ("#3f7f4c", "#9a8fc7", "#8d8f94", "#e6d75a", "#c9657a", "#3aa6a0", "#6b4a34", "#274b8c")
FIGURE_RADIUS = 12.0
OWN_SCALE = 1.5  # of a designer's picture
ROOF = outline("M -5 -3.5 L 5 -3.5 5 3.5 -5 3.5 Z")
FRAME = Shape(box(0, 0, TILE, TILE), "none", "#5d6647", 0.8)
FOLDED_CORNER = (
    Shape(outline("M 100 82 L 100 100 82 100 Z"), "#ffffff", "#ffffff", 1.4),
    Shape(outline("M 100 82 L 82 100 82 82 Z"), "#ece7da", glyphs.INK, 1.1),
)


@dataclass(frozen=True)
class Mark:
    marking: str
    at: Point
    scale: float


@dataclass(frozen=True)
class Layout:
    """A tile as it lies unrotated."""

    ground: list[Shape]
    marks: list[Mark]
    spots: dict[int, Point]  # where a figure stands on each segment


class Artist:
    """Draws the tiles of one rule set."""

    def __init__(self, rules: RuleSet) -> None:
        self.tiles = {tile.id: tile for tile in rules.tiles}
        self.terrains = {terrain.id: terrain for terrain in rules.terrains}
        spare = cycle(SPARE_COLOURS)
        self.colours = {terrain.id: _colour(terrain, spare) for terrain in rules.terrains}
        self.grass = next((self.colours[t.id] for t in rules.terrains if t.form == "field"), FIELD_COLOUR)
        self._own = dict(rules.pictures)
        self._figures = {figure.id: figure for figure in rules.figures}
        self._fields = {terrain.id for terrain in rules.terrains if terrain.form == "field"}
        names = {part.id: part.name or part.id for part in (*rules.markings, *rules.tokens, *rules.pieces)}
        plain = [name for name in names if not known_glyph(name)]
        self._initials = dict(zip(plain, glyphs.assign_initials(map(names.__getitem__, plain)), strict=True))
        self._moving = {name for rule in rules.rules for name in rule.put if name in rule.at}
        self._ways = {name: way for rule in rules.rules if rule.aim and (way := rule.aim.way) for name in rule.at}
        self._layouts: dict[str, Layout] = {}

    def picture(self, tile: str, rot: int = 0) -> list[Shape]:
        """The ground turns with the tile, and the markings stay upright."""
        layout = self.layout(tile)
        shapes = [shape.turned(rot) for shape in layout.ground] if rot else list(layout.ground)
        for mark in layout.marks:
            if way := self._ways.get(mark.marking):
                shapes.append(_arrow(mark.at, way).turned(rot))
            shapes += [shape.placed(turn(mark.at, rot), mark.scale) for shape in self.glyph(mark.marking)]
        return shapes

    def glyph(self, marking: str) -> tuple[Shape, ...]:
        """The designer's own picture, or ours for this id, or else initials."""
        if marking in self._own:
            return (image_glyph(self._own[marking]),)
        return known_glyph(marking) or glyphs.badge(self._initials.get(marking, "?"))

    def token(self, token: str) -> list[Shape]:
        """A counter with the picture that a marking of this id would have."""
        counter = Shape(disc(0, 0, glyphs.GLYPH_RADIUS), glyphs.WHITE, glyphs.BROWN, 2)
        return [counter, *(shape.placed((0, 0), 0.72) for shape in self.glyph(token))]

    def piece(self, piece: str, height: int = 1) -> list[Shape]:
        """On a dark plinth, which tells it from a marking. A pile shows its height."""
        plinth = [
            Shape(disc(0, 0, 16), glyphs.WHITE, glyphs.WHITE, 5),
            Shape(disc(0, 0, 16), "#fff3c4", glyphs.INK, 2.4),
        ]
        number = [shape.placed((13, 12), 0.7) for shape in glyphs.badge(str(height))] * (height > 1)
        return [*plinth, *(shape.placed((0, 0), 1.05) for shape in self.glyph(piece)), *number]

    def figure(self, figure: str, seat: int = 0, *, lying: bool = False) -> list[Shape]:
        """Its form tells its rules: a helper is a pawn, or a pig if it keeps to fields, and a second figure a ghost.

        One that stays is a house, and one that moves on a cart.
        """
        kind = self._figures[figure]
        on_fields = bool(kind.terrains) and self._fields.issuperset(kind.terrains)
        form = ("pig" if on_fields else "pawn") if kind.is_helper else "ghost" if kind.second else ""
        form = "house" if kind.stays else "cart" if figure in self._moving and not kind.meeple else form
        lies = lying and not kind.is_helper
        return glyphs.figure_glyph(seat, meeple=kind.meeple, large=kind.strength > 1, lying=lies, form=form)

    def spot(self, tile: str, rot: int, segment: int | None, marking: str = "") -> Point:
        """Where a figure stands: on a marking, on a segment, or failing both in the middle."""
        layout = self.layout(tile)
        marked = (mark.at + np.array([7, 7]) for mark in layout.marks if mark.marking == marking)
        on_segment = CENTRE if segment is None else layout.spots[segment]
        return turn(np.clip(next(marked, on_segment), FIGURE_RADIUS, TILE - FIGURE_RADIUS), rot)

    def layout(self, tile_id: str) -> Layout:
        if tile_id not in self._layouts:
            tile = self.tiles[tile_id]
            ground = survey(tile, {terrain.id: terrain.form for terrain in self.terrains.values()})
            room = Room(tile, ground)
            marks = _place_markings(tile, ground, room, glyphs.LARGE | dict.fromkeys(self._own, OWN_SCALE))
            spots = _spots(tile, ground, room)
            shapes = [*self._ground(tile, ground), *self._texture(tile, ground, room), FRAME]
            if tile.stand_in:
                shapes += [shape.turned(_barest_corner(marks)) for shape in FOLDED_CORNER]
            self._layouts[tile_id] = Layout(shapes, marks, spots)
        return self._layouts[tile_id]

    def _ground(self, tile: Tile, ground: Ground) -> list[Shape]:
        terrains = [self.terrains[segment.terrain] for segment in tile.segments]
        fills = [self.colours[terrain.id] for terrain in terrains]
        shapes = [Shape(box(0, 0, TILE, TILE), self.grass)]
        shapes += [Shape(hedge, "none", glyphs.LEAF, 3) for hedge in ground.hedges]
        lines = sorted([*ground.lines.items(), *ground.links], key=lambda line: not terrains[line[0]].flows)
        for index, path in lines:
            shapes += _line(path, fills[index], wide=terrains[index].flows)
        if ground.ends:
            shapes += _line_end(ground, fills[ground.ends[0]], wide=terrains[ground.ends[0]].flows)
        for index, area in ground.areas.items():
            edge = _darker(fills[index])
            spurs = [path for owner, path in ground.spurs if owner == index]
            shapes += [Shape(_short_of_corners(wall), "none", edge, 5) for wall in (*ground.walls[index], *spurs)]
            shapes += [Shape(path, fills[index]) for path in (area, *spurs)]
        for lower, upper in combinations(ground.areas, 2):
            if geometry.crosses(*(geometry.points(tile.segments[index], self.terrains) for index in (lower, upper))):
                shapes += [Shape(wall, "none", _darker(fills[lower]), 1) for wall in ground.walls[lower]]
        return shapes

    def _texture(self, tile: Tile, ground: Ground, room: Room) -> list[Shape]:
        """Faint roofs in a city and rings in any other area, where the markings have left room."""
        shapes = []
        for index in ground.areas:
            terrain = tile.segments[index].terrain
            motif = Shape(ROOF if terrain == "city" else disc(0, 0, 4))
            places = room.scatter(room.region(index), 6.5, 3 * len(tile.segments[index].sides))
            if places:
                shade = to_hex(np.array(to_rgb(self.colours[terrain])) * (0.9, 0.83, 0.78))
                shapes.append(Shape(joined(motif.placed(place).path for place in places), shade))
        return shapes


@lru_cache(maxsize=4)
def artist_for(rules: RuleSet) -> Artist:
    return Artist(rules)


def _arrow(start: Point, way: tuple[int, int]) -> Shape:
    ahead = np.array(way) / np.hypot(*way)
    aside, tip = ahead[::-1] * (-6, 6), np.clip(start + 30 * ahead, 5, TILE - 5)
    return Shape(
        outline("M", tip, "L", tip - 12 * ahead + aside, tip - 12 * ahead - aside, "Z"), glyphs.RED, glyphs.INK, 1.1
    )


def _colour(terrain: Terrain, spare: Iterator[str]) -> str:
    if terrain.colour and is_color_like(terrain.colour):
        return to_hex(terrain.colour)
    if terrain.form == "field":
        return FIELD_COLOUR
    return KNOWN_COLOURS.get(terrain.id) or next(spare)


def _darker(colour: str) -> str:
    red, green, blue = to_rgb(colour)
    return to_hex((red * 0.52, green * 0.46, blue * 0.42))


def _barest_corner(marks: list[Mark]) -> int:
    """Quarter turns from the south-east to the first corner that no marking is near."""
    corners = [turn(np.array([TILE, TILE]), quarters) for quarters in range(4)]
    return int(np.argmax([min([42, *(np.hypot(*(mark.at - corner)) for mark in marks)]) for corner in corners]))


def _short_of_corners(wall: Path) -> Path:
    """A wall whose stroke stays on the tile."""
    return Path(np.clip(wall.vertices, 1.6, TILE - 1.6), wall.codes)


def _line(path: Path, colour: str, *, wide: bool) -> list[Shape]:
    width = 14 if wide else 7.5
    return [Shape(path, "none", _darker(colour), width + 2.6), Shape(path, "none", colour, width)]


def _line_end(ground: Ground, colour: str, *, wide: bool) -> list[Shape]:
    """A pool at a river's end, a block where lines meet and end, and a round end for a lone line."""
    x, y = ground.hub
    if wide:
        mouth = Shape(ground.lines[ground.ends[0]], "none", colour, 14)
        return [Shape(disc(x, y, 19), colour, _darker(colour), 1.3), mouth]
    if len(ground.ends) > 1:
        return [Shape(box(x - 8, y - 8, x + 8, y + 8), "#6f6254", glyphs.INK, 1.2)]
    return [] if ground.links else [Shape(disc(x, y, 6), colour, _darker(colour), 1.3)]


def _place_markings(tile: Tile, ground: Ground, room: Room, scales: dict[str, float]) -> list[Mark]:
    marks = []
    waiting = [(None, marking) for marking in tile.markings] + _segment_markings(tile, ground)
    crowding = min(1.0, (4 / max(len(waiting), 1)) ** 0.5)
    for number, (segment, marking) in enumerate(waiting):
        scale = scales.get(marking, 1.0) * crowding
        radius = glyphs.GLYPH_RADIUS * scale
        if segment is None and number == 0 and _hub_is_free(ground, room):
            at = ground.hub
        else:
            at, clearance = _find_place(tile, ground, room, segment, marking, radius)
            scale *= float(np.clip((clearance + 2) / radius, 0.7, 1))
        room.take(at, glyphs.GLYPH_RADIUS * scale)
        marks.append(Mark(marking, at, scale))
    return marks


def _segment_markings(tile: Tile, ground: Ground) -> list[tuple[int | None, str]]:
    """Each marking with its segment, largest first. A line that only leads to a marking does not show it again."""
    off_lines = Counter(tile.markings)
    for index, segment in enumerate(tile.segments):
        off_lines.update(segment.markings if index not in ground.lines else ())
    found: list[tuple[int | None, str]] = [
        (index, marking)
        for index, segment in enumerate(tile.segments)
        for marking in segment.markings
        if index not in ground.lines or not off_lines[marking]
    ]
    return sorted(found, key=lambda pair: -glyphs.LARGE.get(pair[1], 1.0))


def _hub_is_free(ground: Ground, room: Room) -> bool:
    is_plain = bool(ground.ends) or not (ground.lines or ground.areas)
    return is_plain or not room.open.any() or room.roomiest(room.open, 20)[1] < 12


def _find_place(
    tile: Tile, ground: Ground, room: Room, segment: int | None, marking: str, radius: float
) -> tuple[Point, float]:
    if segment in ground.lines:
        points = along(ground.lines[segment])
        spare = [point for point in points[[12, 6, 18]] if room.is_bare(point)]
        return (spare[0] if spare else points[12]), radius
    led_to = any(marking in tile.segments[line].markings for line in ground.lines)
    region = room.open if segment is None and room.open.any() else room.region(segment)
    if led_to and ground.ends and room.is_bare(ground.hub):
        towards = GRID[region].mean(axis=0) - ground.hub
        return ground.hub + towards * 15 * (len(ground.ends) > 1) / max(np.hypot(*towards), 1), radius
    return room.roomiest(region, radius)


def _spots(tile: Tile, ground: Ground, room: Room) -> dict[int, Point]:
    spots = {}
    for index in range(len(tile.segments)):
        if index in ground.lines:
            points = along(ground.lines[index])
            preferred = points[[12, 7, 17] if len(tile.segments[index].sides) == 2 else [10, 6]]
            spots[index] = next((point for point in preferred if room.is_bare(point)), preferred[1])
        else:
            spots[index] = room.roomiest(room.region(index), FIGURE_RADIUS)[0]
    return spots
