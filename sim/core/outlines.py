"""The outline of a finished feature: whether it is a ring, or has a task's shape."""

from sim.core.board import shape_of, tile_at
from sim.core.jit import kernel, popcount
from sim.core.layout import LINE, NONE, Rules, Task
from sim.core.state import Game


@kernel
def sides_of(game: Game, rules: Rules, segment: int) -> int:
    tile = game.links[segment].tile
    return shape_of(game, rules, tile).sides[segment - game.tiles[tile].first]


@kernel
def is_ring(game: Game, rules: Rules, root: int) -> bool:
    """Whether a finished road has no ends, or both on one tile."""
    if rules.terrains[game.features[root].terrain].form != LINE:
        return False
    end_tile, segment = NONE, root
    for _ in range(game.features[root].length):
        if popcount(sides_of(game, rules, segment)) < 2:
            if rules.ring_needs_no_ends or (end_tile != NONE and end_tile != game.links[segment].tile):
                return False
            end_tile = game.links[segment].tile
        segment = game.links[segment].next
    return game.features[root].tiles > 1


@kernel
def _has_piece(game: Game, rules: Rules, root: int, x: int, y: int, sides: int) -> bool:
    tile = tile_at(game, x, y)
    if tile < 0:
        return False
    shape, taken = shape_of(game, rules, tile), 0
    for segment in range(rules.kinds[game.tiles[tile].kind].segment_count):
        if game.root[game.tiles[tile].first + segment] == root:
            taken |= shape.sides[segment]
    return taken == sides


@kernel
def has_shape(game: Game, rules: Rules, task: Task, root: int) -> bool:
    if game.features[root].tiles != task.cell_count:
        return False
    tile = game.tiles[game.links[root].tile]
    for direction in range(4):
        cells = task.cells[direction]
        for anchor in range(task.cell_count):
            x, y, pieces = tile.x - cells[anchor].x, tile.y - cells[anchor].y, 0
            for index in range(task.cell_count):
                pieces += _has_piece(game, rules, root, x + cells[index].x, y + cells[index].y, cells[index].sides)
            if pieces == task.cell_count:
                return True
    return False
