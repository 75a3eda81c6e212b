"""Which tiles cannot exist, and which decks cannot be played."""

from collections.abc import Iterator
from functools import lru_cache

from sim import limits
from sim.errors import unknown
from sim.model import RuleSet, Segment, Terrain, Tile
from sim.sets import geometry
from sim.sets.values import out_of_range

MAX_BORDERS = 36  # between the fields and the areas of one tile
MAX_INNER_AREAS = 2  # each is finished as it is laid, and the core's list has room for four finished features a tile


def markings_on(tile: Tile) -> list[str]:
    """Every marking of a tile, once per entry."""
    return [*tile.markings, *(marking for segment in tile.segments for marking in segment.markings)]


def tile_faults(tile: Tile, rules: RuleSet) -> Iterator[str]:
    yield from out_of_range(tile, ("copies",), 0, limits.MAX_TILES)
    yield from out_of_range(tile, ("order",), -limits.MAX_POINTS)
    yield from out_of_range(tile, ("held",), 0, limits.MAX_DRAWN)
    markings = [marking.id for marking in rules.markings]
    yield from (f"after: {unknown('marking', name, markings)}" for name in tile.after if name not in markings)
    if tile.pile == "river" and (tile.after or tile.held or tile.in_hole):
        yield "a river tile keeps its place in the river: leave after, held and in_hole out"
    if layout := _layout_faults(tile.segments, rules.terrains):
        yield from layout
        return
    yield from _marking_faults(tile, rules)
    yield from _river_faults(tile, rules)


@lru_cache(maxsize=4096)  # a sweep checks the same tiles again for each of its values
def _layout_faults(segments: tuple[Segment, ...], in_play: tuple[Terrain, ...]) -> tuple[str, ...]:
    terrains = {terrain.id: terrain for terrain in in_play}
    if len(segments) > limits.MAX_SEGMENTS:
        return (f"a tile has at most {limits.MAX_SEGMENTS} segments",)
    for segment in segments:
        if segment.terrain not in terrains:
            return (unknown("terrain", segment.terrain, terrains),)
        misplaced = segment.sides if terrains[segment.terrain].form == "field" else segment.halves + segment.borders
        sizes = (segment.sides, 4), (segment.halves, 8), (segment.borders, len(segments))
        if misplaced or any(len(set(given) & set(range(size))) < len(given) for given, size in sizes):
            return (f"a {segment.terrain} has sides, half-edges or borders that it cannot have",)
    if sum(len(segment.borders) for segment in segments) > MAX_BORDERS:
        return (f"its fields border too many areas: the limit is {MAX_BORDERS} borders on a tile",)
    if sum(terrains[segment.terrain].form == "area" and not segment.sides for segment in segments) > MAX_INNER_AREAS:
        return (f"a tile has at most {MAX_INNER_AREAS} areas that touch no side",)
    return tuple(geometry.faults(segments, terrains))


def _marking_faults(tile: Tile, rules: RuleSet) -> Iterator[str]:
    printed = markings_on(tile)
    markings = {marking.id: marking for marking in rules.markings} if printed else {}
    if len(printed) > limits.MAX_ITEMS:
        yield f"it has {len(printed)} markings: the limit is {limits.MAX_ITEMS}"
    for name in dict.fromkeys(printed):
        if name not in markings:
            yield unknown("marking", name, markings)
        elif name in tile.markings:
            marking = markings[name]
            if marking.changes_pay or marking.never_finished or marking.bans_finishing or marking.never_joins:
                yield f"the {name} changes a feature's points but lies on none: write '{name} on the road' or the like"


def _river_faults(tile: Tile, rules: RuleSet) -> Iterator[str]:
    flowing = {terrain.id for terrain in rules.terrains if terrain.flows}
    rivers = [segment for segment in tile.segments if segment.terrain in flowing]
    ends = sum(len(river.sides) for river in rivers)
    if (tile.pile == "river") != bool(rivers):
        yield "a tile with a river belongs to the river pile, and no other does: leave pile out"
    elif rivers and tile.id == rules.start and (tile.copies > 1 or (ends > 1 and not rules.river_needs_room)):
        yield "the river starts from one source: a single copy, with the river on one side"
    elif ends == 1 and tile.id != rules.start and not tile.last and not rules.river_needs_room:
        yield "the river would end here with tiles left over: make it the set's start, or write last = true"


def deck_faults(rules: RuleSet) -> Iterator[str]:
    tiles = {tile.id: tile for tile in rules.tiles}
    copies = [tile.copies for tile in rules.tiles]
    taken = [rules.start, *rules.set_aside]
    held = [tile.held for tile in rules.tiles if tile.held > 0]
    if (total := sum(copies) + limits.MAX_PLAYERS * sum(held)) > limits.MAX_TILES >= max(copies):
        yield f"the sets have {total} tiles: the limit is {limits.MAX_TILES}"
    if len(held) > limits.MAX_HELD_KINDS:
        yield f"the players hold {len(held)} kinds of tile: the limit is {limits.MAX_HELD_KINDS}"
    yield from out_of_range(rules, ("hand",), 1, limits.MAX_DRAWN)
    if sum(copies) <= len(taken) and min(copies, default=0) >= 0:
        yield "the deck is empty: a game needs a start tile and at least one more; add a set with tiles, such as base"
        return
    for name in dict.fromkeys(taken):
        if name not in tiles:
            yield f"start: {unknown('tile', name, tiles)}"
        elif 0 <= tiles[name].copies < taken.count(name):
            yield f"tile.{name} is a start tile, so it needs at least one copy"
    if rules.start in tiles and tiles[rules.start].pile == "land" and any(t.pile == "river" for t in rules.tiles):
        yield "the river tiles need a source as the start tile"
