"""The cells of the frontier and what reaches them. They are kept between surveys, and only the changed ones renewed."""

from sim.core.board import cell_at, step_x, step_y
from sim.core.jit import apart, bits, differing, inline, local, look_up, lowest, matching, popcount
from sim.core.layout import MIDDLE_PORTS, Rules, Shape
from sim.core.preview import Surroundings, look_around
from sim.core.state import NO_MAP, Game
from strategies.core.outlook import NO_HOLE, Hole, Outlook
from strategies.core.supply import ending_question


@inline
def hole_at(game: Game, x: int, y: int) -> int:
    slot = cell_at(game, x, y)
    return NO_HOLE if slot < 0 else slot


@inline
def pattern_beside(out: Outlook, shape: Shape, side: int) -> int:
    """What the empty cell on one side of the tile on trial would need."""
    return out.holes[out.trial.beside[side]].pattern | shape.edges[side] << 4 * (side ^ 2)


@inline
def borrow_hole(out: Outlook, game: Game, slot: int) -> Hole:
    """With its surroundings alone. The next survey with foresight renews it."""
    hole = out.holes[slot]
    look_around(hole.around, game, game.cells[slot])
    hole.pattern, out.map_key = 0, NO_MAP
    return hole


@inline
def _find_neighbours(out: Outlook, game: Game, slot: int) -> None:
    cell = game.cells[slot]
    for side in range(4):
        other = out.holes[slot].beside[side] = hole_at(game, cell.x + step_x(side), cell.y + step_y(side))
        out.holes[other].beside[side ^ 2] = slot


@inline
def _renew(out: Outlook, game: Game, rules: Rules, slot: int) -> None:
    hole, cell = out.holes[slot], game.cells[slot]
    look_around(hole.around, game, cell)
    _find_neighbours(out, game, slot)
    roots, waiting, leads, farmed, count = hole.around.roots, cell.ports, 0, 0, 0
    while waiting:
        contact, root = hole.contacts[count], roots[lowest(waiting)]
        ports, is_field = matching(roots, root), game.features[root].terrain == rules.field
        waiting &= ~ports
        contact.slot, contact.root, contact.lead = slot, root, lowest(ports & MIDDLE_PORTS or ports)
        leads, farmed, count = leads | 1 << contact.lead, farmed | is_field << contact.lead, count + is_field
    hole.pattern, hole.sides, hole.mixed = cell.pattern, cell.sides, popcount(leads) > 1
    hole.counted, hole.farmed = leads ^ farmed, farmed
    for index, port in enumerate(bits(hole.counted)):
        end = hole.ends[index]
        end.slot, end.root, end.lead, end.neighbours = slot, roots[port], port, popcount(cell.sides)
        end.question = ending_question(cell.pattern, matching(roots, roots[port]) & MIDDLE_PORTS)


@inline
def _changed_by_last_tile(out: Outlook, game: Game) -> int:
    """Those beside it, and those of a feature that it joined to another."""
    tile, filled, joined = game.tiles[game.count.tiles - 1], out.holes[game.growth.last_slot], local(Surroundings)
    count, filled.pattern = 0, 0  # it is still among the last survey's slots, and must not be listed
    for side in range(4):
        slot = out.chosen[count] = hole_at(game, tile.x + step_x(side), tile.y + step_y(side))
        out.holes[slot].pattern = 0
        count += slot != NO_HOLE
    look_up(joined.roots, game.root, filled.around.roots)
    for port in bits(differing(joined.roots, filled.around.roots, 0) & (filled.counted | filled.farmed)):
        for index in range(out.slot_count):
            slot = out.chosen[count] = out.slots[index]
            hole = out.holes[slot]
            if matching(hole.around.roots, filled.around.roots[port]):
                count += hole.pattern != 0
                hole.pattern = 0
    return count


@apart
def _changed_anywhere(out: Outlook, game: Game) -> int:
    count = 0
    for word in range(game.count.words):
        for bit in bits(game.frontier[word].live):
            slot = out.chosen[count] = 64 * word + bit
            hole, cell = out.holes[slot], game.cells[slot]
            count += look_around(hole.around, game, cell) | (hole.pattern != cell.pattern)
            _find_neighbours(out, game, slot)
    return count


@apart
def renew_holes(out: Outlook, game: Game, rules: Rules) -> None:
    growth, known = game.growth, out.map_key != NO_MAP
    if known and out.map_key == growth.key:
        return
    follows = known and out.map_key == growth.earlier_key
    for index in range(_changed_by_last_tile(out, game) if follows else _changed_anywhere(out, game)):
        _renew(out, game, rules, out.chosen[index])
    out.map_key = growth.key
