"""When a tile on the map may be rotated or moved."""

from typing import Annotated

from sim.core import refusals
from sim.core.board import (
    distance,
    free_sides,
    is_cell,
    matches,
    pattern_without,
    relocate,
    shape_of,
    step_x,
    step_y,
    tile_at,
    tiles_within,
)
from sim.core.jit import I16, Flag, Record, Row, bits, inline, kernel, local, popcount
from sim.core.laying import laying_refusal
from sim.core.layout import NONE, Rules
from sim.core.scoring import TEAM_BYTES
from sim.core.state import Game, Standing, copy_game, side_of
from sim.core.worth import cities_fed
from sim.limits import MAX_TILES

ALL_BYTES = TEAM_BYTES | TEAM_BYTES << 8


class Flood(Record):
    waiting: Annotated[Row[I16], MAX_TILES]
    reached: Annotated[Row[Flag], MAX_TILES]


@inline
def _their_bytes(game: Game, rules: Rules) -> int:
    """Of a strength: those of the mover's opponents."""
    seat = game.now.seat
    return TEAM_BYTES << 8 * (~seat & 1) if rules.teams else ALL_BYTES ^ 255 << 8 * seat


@inline
def _is_theirs(game: Game, rules: Rules, figure: Standing) -> bool:
    return side_of(rules, figure.seat) != side_of(rules, game.now.seat)


@kernel
def lock_refusal(game: Game, rules: Rules, index: int) -> int:
    """A tile stays as it is while it is part of a finished object, or of one that an opponent holds."""
    tile = game.tiles[index]
    kind = rules.kinds[tile.kind]
    if kind.in_river:
        return refusals.RIVER_TILE
    for segment in bits(kind.claimable & ~kind.fields):
        feature = game.features[game.root[tile.first + segment]]
        if feature.open == 0:
            return refusals.FINISHED_OBJECT
        if feature.strength & _their_bytes(game, rules):
            return refusals.THEIR_OBJECT
    for place in range(game.count.posts):
        there = game.tiles[game.posts[place].tile]
        if _is_theirs(game, rules, game.posts[place]) and distance(there.x - tile.x, there.y - tile.y) <= 1:
            return refusals.THEIR_OBJECT
    for y in range(tile.y - 1, tile.y + 2):
        for x in range(tile.x - 1, tile.x + 2):
            near = tile_at(game, x, y)
            if near >= 0 and rules.kinds[game.tiles[near].kind].is_object and tiles_within(game, x, y, 1) == 9:
                return refusals.FINISHED_OBJECT
    return refusals.LEGAL


@kernel
def carries_figure(game: Game, index: int) -> bool:
    count = 0
    for place in range(game.count.figures):
        count += game.figures[place].tile == index
    for place in range(game.count.posts):
        count += game.posts[place].tile == index
    return count > 0


@kernel
def _holds_map_together(game: Game, lifted: int) -> bool:
    flood = local(Flood)
    start = 1 if lifted == 0 else 0
    flood.reached[lifted] = flood.reached[start] = True
    flood.waiting[0] = start
    done, found = 0, 1
    while done < found:
        tile = game.tiles[flood.waiting[done]]
        done += 1
        for side in range(4):
            beside = tile_at(game, tile.x + step_x(side), tile.y + step_y(side))
            if beside >= 0 and not flood.reached[beside]:
                flood.reached[beside] = True
                flood.waiting[found] = beside
                found += 1
    return found < game.count.tiles - 1


@kernel
def lift_refusal(game: Game, rules: Rules, index: int) -> int:
    """Why a tile may not be moved, wherever to."""
    free = popcount(free_sides(game, index))
    if free == 0:
        return refusals.NO_FREE_SIDE
    reason = lock_refusal(game, rules, index)
    if reason:
        return reason
    if carries_figure(game, index):
        return refusals.FIGURE_ON_TILE
    return refusals.SPLITS_MAP if free < 3 and _holds_map_together(game, index) else refusals.LEGAL


@kernel
def _limit_refusal(game: Game, rules: Rules, index: int, x: int, y: int, rot: int) -> int:
    kind = game.tiles[index].kind
    return laying_refusal(game, rules, kind, x, y, rot, index) if rules.kinds[kind].is_limited else refusals.LEGAL


@kernel
def turn_refusal(game: Game, rules: Rules, index: int, rot: int) -> int:
    """Why a tile may not lie in another rotation, farmers aside."""
    kind, old = rules.kinds[game.tiles[index].kind], shape_of(game, rules, index)
    new, free, changed = kind.shapes[rot], free_sides(game, index), False
    for side in range(4):
        if old.edges[side] != new.edges[side] and free >> side & 1 == 0:
            return refusals.MISMATCH
        changed |= kind.segments[old.at[4 * side + 1]].terrain != kind.segments[new.at[4 * side + 1]].terrain
    tile = game.tiles[index]
    return _limit_refusal(game, rules, index, tile.x, tile.y, rot) if changed else refusals.SAME_SIDES


@kernel
def landing_refusal(game: Game, rules: Rules, index: int, slot: int, rot: int) -> int:
    """Why a lifted tile may not lie in a cell, farmers aside."""
    tile = game.tiles[index]
    pattern = pattern_without(game.cells[slot], tile.x, tile.y) if is_cell(game, slot) else 0
    if pattern == 0:
        return refusals.NOT_TOUCHING
    if not matches(pattern, rules.kinds[tile.kind].shapes[rot]):
        return refusals.MISMATCH
    return _limit_refusal(game, rules, index, game.cells[slot].x, game.cells[slot].y, rot)


@kernel
def feeds_their_farmer(game: Game, rules: Rules, index: int) -> bool:
    """Only a tile in a field that feeds the other team can cost that team a city."""
    tile = game.tiles[index]
    for segment in bits(rules.kinds[tile.kind].fields):
        root = game.root[tile.first + segment]
        if game.features[root].strength & _their_bytes(game, rules) and cities_fed(game, rules, root):
            return True
    return False


@kernel
def harmed_field(game: Game, rules: Rules, changed: Game) -> int:
    """A field of the changed map in which a farmer of the other team has fewer cities than before, or NONE."""
    for place in range(game.count.figures):
        figure = game.figures[place]
        if figure.claim == rules.field and _is_theirs(game, rules, figure):
            before = cities_fed(game, rules, game.root[figure.segment])
            if cities_fed(changed, rules, changed.root[figure.segment]) < before:
                return changed.root[figure.segment]
    return NONE


@kernel
def harms_farmer(game: Game, rules: Rules, spare: Game, index: int, x: int, y: int, rot: int) -> bool:
    """Try a rotation or move on the spare game, and compare the other team's farmers before and after."""
    if not feeds_their_farmer(game, rules, index):
        return False
    copy_game(spare, game, rules)
    relocate(spare, rules, index, x, y, rot)
    return harmed_field(game, rules, spare) != NONE


@kernel
def rotation_refusal(game: Game, rules: Rules, spare: Game, index: int, rot: int) -> int:
    tile = game.tiles[index]
    reason = lock_refusal(game, rules, index) or turn_refusal(game, rules, index, rot)
    return reason or refusals.HARMS_FARMER * harms_farmer(game, rules, spare, index, tile.x, tile.y, rot)


@kernel
def move_refusal(game: Game, rules: Rules, spare: Game, index: int, slot: int, rot: int) -> int:
    reason = lift_refusal(game, rules, index) or landing_refusal(game, rules, index, slot, rot)
    if reason:
        return reason
    return refusals.HARMS_FARMER * harms_farmer(game, rules, spare, index, game.cells[slot].x, game.cells[slot].y, rot)
