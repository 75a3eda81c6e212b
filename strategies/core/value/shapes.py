"""How far a feature is from a task's shape, or a road from a ring. The tile on trial counts as laid."""

from typing import Annotated

from sim.core.board import cell_at, shape_of, step_x, step_y, tile_at
from sim.core.jit import I64, Record, Row, bits, kernel, local, lowest, popcount
from sim.core.layout import NONE, Rules, Task
from sim.core.outlines import sides_of
from sim.core.state import Game
from strategies.core.table.frontier import ON_TRIAL, Frontier, TileOnTrial, root_of
from strategies.core.table.unseen import tiles_that_fit, tiles_with_piece
from strategies.core.value.board import Board
from strategies.core.value.features import DEAD, Forecast, after

LONGEST_WAY = 4  # steps between two loose ends that are still thought of as a ring to be
USEFUL_EXTENDERS = 0.4  # the share that bend the right way


class Tip(Record):
    """The empty cell that a road runs into and the side that it enters by; or the tile that it ends on, and NONE."""

    x: I64
    y: I64
    side: I64


class Tips(Record):
    count: I64
    tips: Annotated[Row[Tip], 2]


@kernel
def _is_on_trial(tile: TileOnTrial, x: int, y: int) -> bool:
    return tile.slot != NONE and x == tile.x and y == tile.y


@kernel
def _tile_in(tried: TileOnTrial, game: Game, x: int, y: int) -> tuple[int, int, int]:
    """The kind, rotation and first segment of the tile in a cell; the kind is NONE if there is none."""
    if _is_on_trial(tried, x, y):
        return tried.kind, tried.rot, ON_TRIAL
    index = tile_at(game, x, y)
    if index < 0:
        return NONE, 0, 0
    return game.tiles[index].kind, game.tiles[index].rot, game.tiles[index].first


@kernel
def _pattern_in(tried: TileOnTrial, game: Game, rules: Rules, x: int, y: int) -> int:
    slot = cell_at(game, x, y)
    pattern = game.cells[slot].pattern if slot >= 0 else 0
    for side in range(4):
        if _is_on_trial(tried, x + step_x(side), y + step_y(side)):
            pattern |= rules.kinds[tried.kind].shapes[tried.rot].edges[side ^ 2] << 4 * side
    return pattern


@kernel
def _piece_effort(
    board: Board, game: Game, rules: Rules, x: int, y: int, sides: int, terrain: int, weight: float
) -> float:
    """Of getting a segment on just these sides into a cell; 0 if it is there. With no weight nothing is hoped for."""
    kind, rot, _ = _tile_in(board.frontier.tile, game, x, y)
    if kind == NONE:
        tiles = (
            tiles_with_piece(board.unseen, rules, _pattern_in(board.frontier.tile, game, rules, x, y), sides, terrain)
            if weight
            else 0
        )
        return weight / tiles + board.stance.per_turn if tiles else DEAD
    for segment in range(rules.kinds[kind].segment_count):
        if (
            rules.kinds[kind].shapes[rot].sides[segment] == sides
            and rules.kinds[kind].segments[segment].terrain == terrain
        ):
            return 0.0
    return DEAD


@kernel
def shape_effort(board: Board, game: Game, rules: Rules, task: Task, forecast: Forecast, foresight: bool) -> float:
    """Of the easiest way to make the task's shape of a feature. A shape is closed, so one piece of it fixes it."""
    if forecast.feature.tiles > task.cell_count:
        return DEAD
    if forecast.origin:
        tile = game.tiles[game.links[forecast.origin].tile]
        x, y, sides = tile.x, tile.y, sides_of(game, rules, forecast.origin)
    else:
        tried = board.frontier.tile
        x, y, sides = tried.x, tried.y, rules.kinds[tried.kind].shapes[tried.rot].sides[lowest(forecast.segments)]
    least, weight = DEAD, board.stance.weights.task.piece * foresight
    for direction in range(4):
        cells = task.cells[direction]
        for anchor in range(task.cell_count):
            effort = 0.0 if cells[anchor].sides == sides else DEAD
            for index in range(task.cell_count):
                if index != anchor and effort < least:
                    there_x, there_y = x + cells[index].x - cells[anchor].x, y + cells[index].y - cells[anchor].y
                    effort += _piece_effort(
                        board, game, rules, there_x, there_y, cells[index].sides, task.terrain, weight
                    )
            least = min(least, effort)
    return least


@kernel
def _add_tip(tips: Tips, x: int, y: int, side: int) -> None:
    tip = tips.tips[tips.count & 1]
    tip.x, tip.y, tip.side = x, y, side
    tips.count += 1


@kernel
def _add_segment_tips(tips: Tips, tried: TileOnTrial, game: Game, x: int, y: int, sides: int) -> None:
    if popcount(sides) < 2:
        _add_tip(tips, x, y, NONE)
    for side in bits(sides):
        if _tile_in(tried, game, x + step_x(side), y + step_y(side))[0] == NONE:
            _add_tip(tips, x + step_x(side), y + step_y(side), side ^ 2)


@kernel
def _add_root_tips(tips: Tips, tried: TileOnTrial, game: Game, rules: Rules, root: int) -> None:
    segment = root
    for _ in range(game.features[root].length):
        index = game.links[segment].tile
        tile = game.tiles[index]
        _add_segment_tips(tips, tried, game, tile.x, tile.y, shape_of(game, rules, index).sides[segment - tile.first])
        segment = game.links[segment].next


@kernel
def _find_tips(tips: Tips, frontier: Frontier, game: Game, rules: Rules, road: Forecast) -> None:
    """The end on a tile, if there is just one, comes first."""
    tried, tips.count = frontier.tile, 0
    if road.origin:
        _add_root_tips(tips, tried, game, rules, road.origin)
    for port in bits(road.leads):
        _add_root_tips(tips, tried, game, rules, frontier.holes[tried.slot].around.roots[port])
    for segment in bits(road.segments):
        _add_segment_tips(tips, tried, game, tried.x, tried.y, rules.kinds[tried.kind].shapes[tried.rot].sides[segment])
    first, second = tips.tips[0], tips.tips[1]
    if second.side == NONE:
        first.x, first.y, first.side, second.x, second.y, second.side = (
            second.x, second.y, second.side, first.x, first.y, first.side,
        )  # fmt: skip


@kernel
def _way_effort(board: Board, game: Game, rules: Rules, start: Tip, goal: Tip, terrain: int) -> float:
    """Of the pieces that would lead from one loose end to another."""
    steps, weight = abs(start.x - goal.x) + abs(start.y - goal.y), board.stance.weights.task.ring_piece
    if steps == 0:
        return _piece_effort(board, game, rules, start.x, start.y, 1 << start.side | 1 << goal.side, terrain, weight)
    if steps > 2:
        each = weight / (USEFUL_EXTENDERS * board.unseen.extenders[terrain] + 0.01) + board.stance.per_turn
        return (steps + 2) * each if steps <= LONGEST_WAY else DEAD
    least = DEAD
    for side in range(4):
        x, y = start.x + step_x(side), start.y + step_y(side)
        if abs(x - goal.x) + abs(y - goal.y) >= steps or _tile_in(board.frontier.tile, game, x, y)[0] != NONE:
            continue
        effort = _piece_effort(board, game, rules, start.x, start.y, 1 << start.side | 1 << side, terrain, weight)
        last = side if steps == 1 else 1 if goal.x > x else 3 if goal.x < x else 2 if goal.y > y else 0
        if steps == 2:
            effort += _piece_effort(board, game, rules, x, y, 1 << (side ^ 2) | 1 << last, terrain, weight)
        effort += _piece_effort(board, game, rules, goal.x, goal.y, 1 << goal.side | 1 << (last ^ 2), terrain, weight)
        least = min(least, effort)
    return least


@kernel
def _way_back_effort(board: Board, game: Game, rules: Rules, end: Tip, loose: Tip, terrain: int) -> float:
    """Of leading a road that ends on a tile into another that ends there too."""
    kind, rot, first = _tile_in(board.frontier.tile, game, end.x, end.y)
    least, others = DEAD, local(Tips)
    for segment in range(rules.kinds[kind].segment_count):
        sides, index = rules.kinds[kind].shapes[rot].sides[segment], root_of(game, first + segment)
        if rules.kinds[kind].segments[segment].terrain != terrain or popcount(sides) != 1:
            continue
        if (index >= ON_TRIAL or board.features.marks[index].listed) and after(board.features, index).feature.open > 0:
            _find_tips(others, board.frontier, game, rules, after(board.features, index))
            other = others.tips[1]
            same = other.x == loose.x and other.y == loose.y and other.side == loose.side
            if others.count == 2 and other.side != NONE and not same:
                least = min(least, _way_effort(board, game, rules, loose, other, terrain))
    return least


@kernel
def ring_effort(board: Board, game: Game, rules: Rules, road: Forecast) -> float:
    """Of making a ring of a road; 0 if it is one."""
    tips, terrain = local(Tips), road.feature.terrain
    _find_tips(tips, board.frontier, game, rules, road)
    first, second = tips.tips[0], tips.tips[1]
    if tips.count != 2 or (first.side == NONE and rules.ring_needs_no_ends):
        return 0.0 if tips.count == 0 else DEAD
    one_cell = first.x == second.x and first.y == second.y
    if second.side == NONE:
        return 0.0 if one_cell and road.feature.tiles > 1 else DEAD
    if first.side == NONE:
        return _way_back_effort(board, game, rules, first, second, terrain)
    if one_cell and not rules.ring_needs_no_ends:
        tiles = tiles_that_fit(board.unseen, rules, _pattern_in(board.frontier.tile, game, rules, first.x, first.y))
        return board.stance.weights.task.ring_piece / tiles + board.stance.per_turn if tiles else DEAD
    return _way_effort(board, game, rules, first, second, terrain)
