"""Laying a tile on the forecasts: new ones for the few features that it would join or hem in."""

from typing import Annotated

from sim.core.board import add_feature
from sim.core.jit import F64, I16, I64, Record, Row, bits, clear, inline, kernel, matching, popcount, wrap
from sim.core.layout import AREA, FIELD, MIDDLE_PORTS, NONE, Rules, Shape
from sim.core.state import Game
from sim.limits import MAX_SEGMENTS
from strategies.core.table.areas import ON_TABLE, TABLE_AREAS
from strategies.core.table.frontier import ON_TRIAL, Hole, pattern_beside
from strategies.core.table.unseen import ending_question
from strategies.core.value.board import Board
from strategies.core.value.features import TRIAL_FORECASTS, Features, Forecast, add_hole, after

USUAL_REPLACED = 5  # resetting this many whether needed or not is quicker than a loop that is hard to predict


class Changes(Record):
    """The trial's forecasts follow the table's: first one for each segment of the tile, then copies."""

    made: I64  # those in use, as bits
    fields: I64  # the fields among them
    copies: I64
    waiting_sides: I64  # of the cell: those with a hole that a road or city reaches
    lost: F64  # less the value of the replaced
    replaced_count: I64
    replaced: Annotated[Row[I16], TRIAL_FORECASTS]
    fresh: Annotated[Row[Forecast], MAX_SEGMENTS]  # the tile's segments by themselves


@kernel
def take_up(changes: Changes, board: Board, rules: Rules, index: int) -> None:
    """Make a kind of tile the one on trial."""
    areas, kind, count = board.areas, rules.kinds[index], 0
    board.frontier.tile.kind = index
    for terrain in range(rules.terrain_count):
        areas.of_terrain[terrain] &= ON_TABLE
    for segment in range(kind.segment_count):
        fresh = changes.fresh[segment]
        clear(fresh)
        fresh.feature = kind.segments[segment]
        fresh.feature.doubled, fresh.lead = 0, 1
        fresh.form = rules.terrains[fresh.feature.terrain].form
        fresh.becomes, fresh.segments = ON_TRIAL + segment, 1 << segment
        if fresh.form == AREA:
            fresh.areas = wrap(1 << min(63, TABLE_AREAS + count))
            areas.of_terrain[fresh.feature.terrain] |= fresh.areas
            count += 1
        areas.bits[ON_TRIAL + segment] = fresh.areas
    for segment in bits(kind.fields):
        for area in bits(kind.touches[segment]):
            changes.fresh[segment].areas |= changes.fresh[area].areas


@inline
def _begin(changes: Changes, board: Board, segments: int, fields: int) -> None:
    changes.made, changes.fields, changes.copies = (1 << segments) - 1, fields, MAX_SEGMENTS
    changes.replaced_count = board.stance.prices.returned = board.features.area_groups = 0
    changes.lost = 0.0


@inline
def begin_without_tile(changes: Changes, board: Board) -> None:
    board.frontier.tile.slot = NONE
    _begin(changes, board, 0, 0)


@inline
def undo(changes: Changes, board: Board) -> None:
    forecasts = board.features.forecasts
    for index in range(USUAL_REPLACED):
        forecasts[changes.replaced[index]].becomes = changes.replaced[index]
    for index in range(USUAL_REPLACED, changes.replaced_count):
        forecasts[changes.replaced[index]].becomes = changes.replaced[index]
    board.features.area_groups, board.areas.tried = 0, board.areas.census


@inline
def _replace(changes: Changes, features: Features, root: int, index: int) -> None:
    features.forecasts[root].becomes, changes.replaced[changes.replaced_count] = index, root
    changes.replaced_count += 1
    changes.lost -= features.forecasts[root].value


@inline
def changeable(changes: Changes, features: Features, root: int) -> int:
    """The trial's own forecast for a feature on the table; a copy, if the tile has not joined it."""
    forecasts, index = features.forecasts, features.forecasts[root].becomes
    if index == root:
        index = ON_TRIAL + changes.copies
        changes.made |= 1 << changes.copies
        changes.fields |= (forecasts[root].form == FIELD) << changes.copies
        changes.copies += 1
        forecasts[index] = forecasts[root]
        forecasts[index].becomes = index
        _replace(changes, features, root, index)
    return index


@inline
def _absorb(total: Forecast, part: Forecast) -> None:
    twice = popcount(total.feature.doubled & part.feature.doubled)
    add_feature(total.feature, part.feature)
    total.feature.tiles -= twice
    total.effort += part.effort
    total.ties += part.ties
    total.spare += part.spare
    total.areas |= part.areas
    total.links |= part.links
    total.posts |= part.posts
    total.holes += part.holes
    total.live += part.live
    total.mine += part.mine


@kernel
def _unite(changes: Changes, features: Features, kept: int, lost: int) -> None:
    """Two of the tile's segments, or one and a copy, turn out to be one feature."""
    total, part = features.forecasts[kept], features.forecasts[lost]
    _absorb(total, part)
    total.feature.tiles -= part.origin == 0
    total.leads, total.segments = total.leads | part.leads, total.segments | part.segments
    total.ports |= part.ports
    changes.made &= ~(1 << (lost - ON_TRIAL))
    for segment in bits(part.segments):
        features.forecasts[ON_TRIAL + segment].becomes = kept
    for index in range(changes.replaced_count):
        old = features.forecasts[changes.replaced[index]]
        old.becomes = kept if old.becomes == lost else old.becomes


@inline
def _remove_hole(forecast: Forecast, hole: Hole, port: int) -> None:
    forecast.effort -= hole.effort[port >> 2]
    forecast.holes -= 1
    forecast.live -= hole.alive >> port & 1


@inline
def _join_neighbours(changes: Changes, features: Features, hole: Hole, shape: Shape, foresight: bool) -> None:
    forecasts = features.forecasts
    for port in bits(shape.joining & hole.around.ports):
        index, root = forecasts[ON_TRIAL + shape.at[port]].becomes, hole.around.roots[port]
        group, old = forecasts[index], forecasts[root]
        if group.feature.terrain != old.feature.terrain:
            group.feature.open -= 1
            forecasts[changeable(changes, features, root)].feature.open -= 1
            continue
        if old.becomes == root:
            _absorb(group, old)
            group.leads |= 1 << port
            _replace(changes, features, root, index)
        elif old.becomes != index:
            group.leads |= (after(features, root).origin != 0) << port
            _unite(changes, features, index, old.becomes)
        group.feature.open -= 2
    for port in bits(hole.counted if foresight else 0):
        _remove_hole(after(features, hole.around.roots[port]), hole, port)


@inline
def _narrow_hole(changes: Changes, board: Board, rules: Rules, shape: Shape, side: int) -> None:
    """The tile narrows the choice for the empty cell on one side, for every road and city that waits there."""
    frontier, forecasts, stance, unseen = board.frontier, board.features.forecasts, board.stance, board.unseen
    hole, pattern = frontier.holes[frontier.tile.beside[side]], pattern_beside(frontier, shape, side)
    own = forecasts[ON_TRIAL + shape.at[4 * side + 1]].becomes
    own_ports, neighbours = 2 << 4 * (side ^ 2), popcount(hole.sides) + 1
    for port in bits(hole.counted):
        root = hole.around.roots[port]
        index, ports = changeable(changes, board.features, root), matching(hole.around.roots, root) & MIDDLE_PORTS
        _remove_hole(forecasts[index], hole, port)
        if index == own:
            own_ports |= ports
        else:
            add_hole(forecasts[index], stance, unseen, rules, ending_question(pattern, ports), neighbours)
    if shape.built >> side & 1:
        add_hole(forecasts[own], stance, unseen, rules, ending_question(pattern, own_ports), neighbours)


@inline
def lay(changes: Changes, board: Board, game: Game, rules: Rules, rot: int, foresight: bool) -> None:
    """The tile that was taken up, in the cell that was gone to."""
    tile, forecasts = board.frontier.tile, board.features.forecasts
    kind = rules.kinds[tile.kind]
    shape, tile.rot = kind.shapes[rot], rot
    _begin(changes, board, kind.segment_count, kind.fields)
    for segment in range(kind.segment_count):
        forecasts[ON_TRIAL + segment] = changes.fresh[segment]
        forecasts[ON_TRIAL + segment].ports = shape.ports[segment]
    _join_neighbours(changes, board.features, board.frontier.holes[tile.slot], shape, foresight)
    for side in bits(shape.built & ~game.cells[tile.slot].sides | changes.waiting_sides if foresight else 0):
        _narrow_hole(changes, board, rules, shape, side)
