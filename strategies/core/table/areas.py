"""A bit for each area on the table, so that the cities which a field borders are one number."""

from typing import Annotated

from sim.core.jit import I16, I64, Flag, Record, Row, apart, clear, clear_front, inline, popcount, seldom
from sim.core.layout import NONE, Rules
from sim.core.state import ALL_SEGMENTS, Game
from sim.limits import MAX_SEGMENTS, MAX_TERRAINS
from strategies.core.table.frontier import ON_TRIAL

TABLE_AREAS = 56  # the areas that get a bit; the remaining bits are for the tile on trial
ON_TABLE = (1 << TABLE_AREAS) - 1
LEVELS = 15


class Census(Record):
    """The areas as bits: each unfinished one's chance of being finished, in binary, and which are."""

    levels: Annotated[Row[I64], 4]
    finished: I64
    unfinished: I64


class Areas(Record):
    count: I64  # with a bit
    has_spare: Flag  # some got none
    fed_terrain: I64  # the one that fields count, or one past the last
    census: Census
    tried: Census  # with the tile on trial
    of_terrain: Annotated[Row[I64], MAX_TERRAINS + 1]
    roots: Annotated[Row[I16], TABLE_AREAS]
    bits: Annotated[Row[I64], ON_TRIAL + MAX_SEGMENTS]  # of an area, its bit; of a field, those that it borders
    spare: Annotated[Row[I64], ALL_SEGMENTS]  # of a field, its finished cities with no bit; of such a city, its fields


@inline
def _count_area(areas: Areas, game: Game, area: int) -> None:
    bit, feature = areas.bits[area], game.features[area]
    areas.of_terrain[feature.terrain] |= bit
    areas.census.finished |= bit * (feature.open == 0)
    areas.census.unfinished |= bit * (feature.open != 0)


@apart
def _find_older_borders(areas: Areas, game: Game, count: int) -> None:
    """With no bits left. A field counts the finished cities that have none."""
    clear_front(areas.spare, game.count.segments)
    for index in range(count - 1, -1, -1):
        field, area = game.root[game.borders[index].field], game.root[game.borders[index].area]
        areas.bits[field] |= areas.bits[area]
        feature = game.features[area]
        if areas.bits[area] | feature.open == 0:
            counter = 1 << field % 61
            areas.spare[field] += (feature.terrain == areas.fed_terrain) & (areas.spare[area] & counter == 0)
            areas.spare[area] |= counter


@apart
def number_areas(areas: Areas, game: Game, rules: Rules) -> None:
    """The newest come first, since on a very large map only some get a bit."""
    counted = rules.terrains[rules.field].counts
    areas.fed_terrain = MAX_TERRAINS if counted == NONE else counted
    clear(areas.of_terrain)
    clear(areas.census)
    clear_front(areas.bits, game.count.segments)
    count, left = 0, game.count.borders
    while left and count < TABLE_AREAS:
        left -= 1
        field, area = game.root[game.borders[left].field], game.root[game.borders[left].area]
        new = areas.bits[area] == 0
        bit = areas.bits[area] = areas.bits[area] | new << count
        areas.bits[field] |= bit
        areas.roots[count] = area
        count += new
    areas.count, areas.has_spare = count, left > 0
    for index in range(count):
        _count_area(areas, game, areas.roots[index])
    if left:
        _find_older_borders(areas, game, left)


@seldom
def add_lone_area(areas: Areas, game: Game, area: int) -> None:
    """One that borders no field gets a bit too, if any is left."""
    if areas.count < TABLE_AREAS:
        areas.bits[area] = 1 << areas.count
        areas.count += 1
        _count_area(areas, game, area)
        areas.tried = areas.census


@inline
def likely_areas(census: Census, among: int) -> float:
    """How many of some areas should yet get finished. Without foresight none has a chance."""
    levels = 0
    for place in range(4):
        levels += popcount(among & census.levels[place]) << place
    return levels * (1.0 / LEVELS)
