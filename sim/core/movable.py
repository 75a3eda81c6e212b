"""Whether a tile can be moved at all. Trying a move on the spare game builds its map anew, so few are tried."""

from sim.core.board import cell_at, relocate
from sim.core.jit import bits, kernel, popcount
from sim.core.layout import AREA, FIELD, NONE, Rules
from sim.core.listing import Moves, add_landings
from sim.core.moves import cell_of, rot_of
from sim.core.shifting import feeds_their_farmer, harmed_field, harms_farmer
from sim.core.state import Game, copy_game


@kernel
def is_movable(found: Moves, game: Game, rules: Rules, spare: Game, tile: int) -> bool:
    found.count = 0
    add_landings(found, game, rules, 0, tile)
    if found.count == 0 or not feeds_their_farmer(game, rules, tile):
        return found.count > 0
    _lift(spare, game, rules, tile)
    field = harmed_field(game, rules, spare)
    if field == NONE:  # and laying a tile never takes a city from a field
        return True
    kind, hopeful, has_inner_area = rules.kinds[game.tiles[tile].kind], 0, False
    for segment in range(kind.segment_count):
        has_inner_area |= kind.segments[segment].open == 0
    for index in range(found.count):
        cell = game.cells[cell_of(found.moves[index])]
        found.moves[hopeful] = found.moves[index]
        hopeful += has_inner_area or _may_feed(spare, rules, field, cell.x, cell.y)
    for index in range(hopeful):
        cell = game.cells[cell_of(found.moves[index])]
        if not harms_farmer(game, rules, spare, tile, cell.x, cell.y, rot_of(found.moves[index])):
            return True
    return False


@kernel
def _lift(spare: Game, game: Game, rules: Rules, tile: int) -> None:
    """Make the spare game one in which the tile lies apart from the map."""
    east = 0
    for index in range(game.count.tiles):
        east = max(east, game.tiles[index].x)
    copy_game(spare, game, rules)
    relocate(spare, rules, tile, east + 3, 0, 0)


@kernel
def _may_feed(game: Game, rules: Rules, field: int, x: int, y: int) -> bool:
    """Whether a tile in this cell could join a field to another, or finish an area."""
    cell = game.cells[cell_at(game, x, y)]
    touches = touches_other = False
    for port in bits(cell.ports):
        root = game.root[cell.across[port]]
        form = rules.terrains[game.features[root].terrain].form
        if form == AREA and game.features[root].open <= popcount(cell.sides):
            return True
        touches |= root == field
        touches_other |= root != field and form == FIELD
    return touches and touches_other
