"""The empty cells beside the map, and what reaches them. They are kept between turns, and the changed ones renewed."""

from typing import Annotated

from sim.core.board import cell_at, step_x, step_y
from sim.core.jit import (
    F64,
    I8,
    I16,
    I32,
    I64,
    Flag,
    Record,
    Row,
    apart,
    bits,
    copy_whole,
    differing,
    inline,
    local,
    look_up,
    lowest,
    matching,
    popcount,
)
from sim.core.layout import MIDDLE_PORTS, Rules, Shape
from sim.core.preview import Surroundings, look_around
from sim.core.state import ALL_SEGMENTS, MAX_CELLS, NO_MAP, Game
from sim.limits import MAX_TILES
from strategies.core.table.unseen import ending_question

MAX_ENDS, MAX_CONTACTS = 4, 8  # of a hole, and also of a tile
NO_HOLE = MAX_CELLS  # the slot of a hole with nothing in it, for a cell that is not in the frontier
ON_TRIAL = ALL_SEGMENTS + 1  # the first segment of the tile on trial; even, for a cache line to start


class End(Record):
    """A road or city that reaches a hole."""

    question: I32  # for the unseen tiles: which would end it
    slot: I16
    root: I16
    lead: I8
    neighbours: I8  # of the hole


class Contact(Record):
    """A field that reaches a hole."""

    slot: I16
    root: I16
    lead: I16  # the port that stands for it: a middle one, if it has any


class Hole(Record):
    around: Surroundings
    sides: I8  # with a neighbour
    mixed: Flag  # more than one feature reaches it
    pattern: I32  # 0 marks a record that is to be renewed
    beside: Annotated[Row[I16], 4]  # per side: the frontier's slot there, or NO_HOLE
    counted: I16  # a port for each road and city
    farmed: I16  # and for each field
    alive: I16  # those that some tile fits
    held: I16  # those with a figure
    links: I64
    effort: Annotated[Row[F64], 4]  # by the side of a counted port
    ends: Annotated[Row[End], MAX_ENDS]
    contacts: Annotated[Row[Contact], MAX_CONTACTS]


class TileOnTrial(Record):
    kind: I64
    slot: I64  # NONE while it lies nowhere
    rot: I64
    x: I64
    y: I64
    beside: Annotated[Row[I16], 4]  # as its hole has it


class Frontier(Record):
    """It fills whole cache lines, and so does each hole."""

    holes: Annotated[Row[Hole], MAX_CELLS + 1]
    tile: TileOnTrial
    map_key: I64  # of the map that the holes are from
    slot_count: I32
    held_count: I32
    slots: Annotated[Row[I16], MAX_CELLS]
    held_slots: Annotated[Row[I16], MAX_CELLS + 32]  # those that a feature with a figure reaches
    picked: Annotated[Row[I16], MAX_CELLS + 32]  # for whoever needs a list of slots for a moment
    ends: Annotated[Row[End], MAX_ENDS * (MAX_TILES + 4)]  # of all holes
    contacts: Annotated[Row[Contact], MAX_CONTACTS * (MAX_TILES + 4)]


@inline
def hole_at(game: Game, x: int, y: int) -> int:
    slot = cell_at(game, x, y)
    return NO_HOLE if slot < 0 else slot


@inline
def root_of(game: Game, segment: int) -> int:
    """A segment of the tile on trial is its own."""
    return segment if segment >= ON_TRIAL else game.root[segment]


@inline
def pattern_beside(frontier: Frontier, shape: Shape, side: int) -> int:
    """What the empty cell on one side of the tile on trial would need."""
    return frontier.holes[frontier.tile.beside[side]].pattern | shape.edges[side] << 4 * (side ^ 2)


@inline
def borrow_hole(frontier: Frontier, game: Game, slot: int) -> Hole:
    """With its surroundings alone. The next `list_holes` renews it."""
    hole = frontier.holes[slot]
    look_around(hole.around, game, game.cells[slot])
    hole.pattern, frontier.map_key = 0, NO_MAP
    return hole


@inline
def _find_neighbours(frontier: Frontier, game: Game, slot: int) -> None:
    cell = game.cells[slot]
    for side in range(4):
        other = frontier.holes[slot].beside[side] = hole_at(game, cell.x + step_x(side), cell.y + step_y(side))
        frontier.holes[other].beside[side ^ 2] = slot


@inline
def _renew(frontier: Frontier, game: Game, rules: Rules, slot: int) -> None:
    hole, cell = frontier.holes[slot], game.cells[slot]
    look_around(hole.around, game, cell)
    _find_neighbours(frontier, game, slot)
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
def _changed_by_last_tile(frontier: Frontier, game: Game) -> int:
    """Those beside it, and those of a feature that it joined to another."""
    tile, filled, joined = game.tiles[game.count.tiles - 1], frontier.holes[game.growth.last_slot], local(Surroundings)
    count, filled.pattern = 0, 0  # it is still among the slots of the turn before, and must not be listed
    for side in range(4):
        slot = frontier.picked[count] = hole_at(game, tile.x + step_x(side), tile.y + step_y(side))
        frontier.holes[slot].pattern = 0
        count += slot != NO_HOLE
    look_up(joined.roots, game.root, filled.around.roots)
    for port in bits(differing(joined.roots, filled.around.roots, 0) & (filled.counted | filled.farmed)):
        for index in range(frontier.slot_count):
            slot = frontier.picked[count] = frontier.slots[index]
            hole = frontier.holes[slot]
            if matching(hole.around.roots, filled.around.roots[port]):
                count += hole.pattern != 0
                hole.pattern = 0
    return count


@apart
def _changed_anywhere(frontier: Frontier, game: Game) -> int:
    count = 0
    for word in range(game.count.words):
        for bit in bits(game.frontier[word].live):
            slot = frontier.picked[count] = 64 * word + bit
            hole, cell = frontier.holes[slot], game.cells[slot]
            count += look_around(hole.around, game, cell) | (hole.pattern != cell.pattern)
            _find_neighbours(frontier, game, slot)
    return count


@apart
def _renew_changed(frontier: Frontier, game: Game, rules: Rules) -> None:
    growth, known = game.growth, frontier.map_key != NO_MAP
    if known and frontier.map_key == growth.key:
        return
    follows = known and frontier.map_key == growth.earlier_key
    for index in range(_changed_by_last_tile(frontier, game) if follows else _changed_anywhere(frontier, game)):
        _renew(frontier, game, rules, frontier.picked[index])
    frontier.map_key = growth.key


@inline
def list_holes(frontier: Frontier, game: Game, rules: Rules) -> tuple[int, int]:
    """List the holes, their ends and their contacts, and return the numbers of the last two."""
    _renew_changed(frontier, game, rules)
    count = ends = contacts = 0
    for word in range(game.count.words):
        for bit in bits(game.frontier[word].live):
            slot = frontier.slots[count] = 64 * word + bit
            hole = frontier.holes[slot]
            hole.alive = hole.held = hole.links = 0
            copy_whole(frontier.ends, ends, hole.ends)
            copy_whole(frontier.contacts, contacts, hole.contacts)
            count, ends, contacts = count + 1, ends + popcount(hole.counted), contacts + popcount(hole.farmed)
    frontier.slot_count = count
    return ends, contacts
