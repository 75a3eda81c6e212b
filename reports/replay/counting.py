"""The things on the map that a scoring counted, one by one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.core.jit import bits
from sim.core.layout import NONE
from sim.game import sights
from sim.game.firings import Counted
from sim.game.position import Position
from sim.game.sights import Cell

REACHES = {"3x3": (0, 1), "ring": (2, 2), "5x5": (0, 2)}  # the least and most steps from the figure

Region = dict[int, set[int]]  # by the number of a tile on the map, some of its segments; NONE is the tile as a whole


class Thing(NamedTuple):
    """A tile, a marking, a figure or a feature."""

    tile: int
    segment: int = NONE  # where on the tile it is pointed at
    marking: str = ""
    copy: int = 0  # among the tile's markings of that name
    feature: int = NONE  # the root of the road or city that it is, or is a tile of
    term: int = 0  # of its count
    points: int = 0  # that were paid for it


@dataclass(frozen=True)
class Explanation:
    words: str  # "miller: 3 × 4 unfinished cities"
    subject: str  # "role:miller"
    rule: str
    tiles: Sequence[int] = ()  # where it looked
    things: Sequence[Thing] = ()  # what it counted
    extras: Sequence[Thing] = ()  # markings that added to a feature's points or changed its rate
    also: str = ""  # other words that a reader may look for it by


def listed(position: Position, found: Iterable[Counted]) -> list[Thing]:
    """What the compiled rules have noted of a count."""
    things, copies = [], Counter[tuple[Cell, str, int]]()
    for cell, segment, marking, figure, term in found:
        tile = position.tile_at(*cell)
        assert tile is not None
        is_feature = segment is not None and not (marking or figure)
        root = position.state.root[position.state.tiles[tile].first + (segment or 0)] if is_feature else NONE
        things.append(
            Thing(tile, NONE if segment is None else segment, marking, copies[cell, marking, term], root, term)
        )
        copies[cell, marking, term] += 1
    return things


def feature_region(position: Position, root: int) -> Region:
    region: Region = {}
    for segment in sights.segments_of(position, root):
        tile = position.state.links[segment].tile
        region.setdefault(tile, set()).add(segment - position.state.tiles[tile].first)
    return region


def role_region(position: Position, role: int, tile: int, where: str, *, finished: bool = False) -> Region:
    """Where a figure in a role counts. A road takes in the fields along it; `finished` asks for such roads alone."""
    state, kinds = position.state, position.tables.kinds
    home = state.tiles[tile]
    if where in REACHES:
        least, most = REACHES[where]
        block = ((dx, dy) for dy in range(-most, most + 1) for dx in range(-most, most + 1))
        lying = (position.tile_at(home.x + dx, home.y + dy) for dx, dy in block if max(abs(dx), abs(dy)) >= least)
        return {at: {NONE, *range(kinds[state.tiles[at].kind].segment_count)} for at in lying if at is not None}
    kind = kinds[home.kind]
    region: Region = {}
    for start in bits(kind.role_roads[role]) if where == "roads" else {kind.role_field[role]} - {NONE}:
        root = state.root[home.first + start]
        for at, segments in ({} if finished and state.features[root].open else feature_region(position, root)).items():
            along = kinds[state.tiles[at].kind].along
            region.setdefault(at, set()).update(each for segment in segments for each in bits(along[segment]))
    return region


def cells(position: Position, tiles: Iterable[int]) -> list[Cell]:
    return sorted({position.cell_of_tile(tile) for tile in tiles})


def markings(position: Position, region: Region, names: Iterable[str]) -> Iterator[Thing]:
    names = position.book.rules.printed_as(names)
    for tile, segments in region.items():
        kind = position.tables.kinds[position.state.tiles[tile].kind]
        items = [kind.items[index] for index in range(kind.item_count)]
        printed = [position.book.rules.markings[item.marking].id for item in items]
        for index, (item, name) in enumerate(zip(items, printed, strict=True)):
            if name in names and item.segment in segments:
                yield Thing(tile, item.segment, name, printed[:index].count(name))


def features(position: Position, region: Region, terrain: str, *, finished: bool) -> list[Thing]:
    """Those in a region, and those that its fields border."""
    state, rules = position.state, position.book.rules
    found: dict[int, Thing] = {}
    for tile, present in region.items():
        segments = rules.tiles[state.tiles[tile].kind].segments
        for segment in sorted({each for own in present - {NONE} for each in (own, *segments[own].borders)}):
            root = state.root[state.tiles[tile].first + segment]
            if segments[segment].terrain == terrain and (state.features[root].open == 0) == finished:
                found.setdefault(root, Thing(tile, segment, feature=root))
    return list(found.values())
