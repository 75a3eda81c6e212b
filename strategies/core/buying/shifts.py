"""The rotations and moves that pay, alone or together with the tile in hand.

Each gets an estimate from the table as it is. The most promising are carried out on the spare table, where the tile
in hand is tried in the cells that they have changed.
"""

from sim.core.board import cell_at, distance, free_sides, pattern_without, shape_of, step_x, step_y
from sim.core.jit import bits, clear, kernel
from sim.core.layout import MOVE, NONE, ROTATE, Kind, Rules, Shape
from sim.core.moves import action_of, cell_of, purchase, rot_of, subject_of, with_target
from sim.core.shifting import carries_figure, harms_farmer, landing_refusal, lift_refusal, lock_refusal, turn_refusal
from sim.core.state import Game
from strategies.core.buying.buyer import MAX_SHIFTS, Buyer, Shifts, carry_out, cheapest
from strategies.core.buying.screen import TURNING_SHARE, heat_of_turning
from strategies.core.buying.targets import rotations_for, usual_gain
from strategies.core.choosing.placements import Chooser, take_tile, try_cell
from strategies.core.choosing.ranking import WORST, propose, start_ranking
from strategies.core.trial.laying import take_up


@kernel
def _add(shifts: Shifts, move: int, alone: float, with_tile: float) -> None:
    if shifts.count < MAX_SHIFTS:
        shift = shifts.all[shifts.count]
        shift.move, shift.alone, shift.with_tile, shift.leads = move, alone, with_tile, False
        shifts.count += 1


@kernel
def _can_go_on(game: Game, rules: Rules, shape: Shape, x: int, y: int, sides: int) -> bool:
    """Whether the tile in hand would fit against a road or city on one of some free sides of a tile."""
    for side in bits(shape.built & sides if game.now.tile != NONE else 0):
        slot = cell_at(game, x + step_x(side), y + step_y(side))
        pattern = (game.cells[slot].pattern if slot >= 0 else 0) & ~(15 << 4 * (side ^ 2))
        if rotations_for(rules.kinds[game.now.tile], pattern | shape.edges[side] << 4 * (side ^ 2)):
            return True
    return False


@kernel
def _meets_its_like(game: Game, shape: Shape, x: int, y: int, sides: int) -> int:
    """Those of a tile's free sides whose road or city would face a hole that another one reaches too."""
    found = 0
    for side in bits(shape.built & sides):
        pattern = game.cells[cell_at(game, x + step_x(side), y + step_y(side))].pattern
        for other in bits(15 & ~(1 << (side ^ 2))):
            found |= (pattern >> 4 * other & 15 == shape.edges[side]) << side
    return found


@kernel
def _list_rotations(buyer: Buyer, pairing: float, game: Game, rules: Rules, action: int) -> None:
    """One that lets the tile in hand join two ends is worth a try at any price: no heat shows what that would make."""
    for index in range(game.count.tiles):
        tile, free = game.tiles[index], free_sides(game, index)
        if free & (free - 1) == 0 or lock_refusal(game, rules, index):
            continue
        kind = rules.kinds[tile.kind]
        for rot in range(4 if carries_figure(game, index) else kind.rotations):
            if turn_refusal(game, rules, index, rot) == 0:
                gain = TURNING_SHARE * heat_of_turning(buyer.targets, game, rules, index, rot)
                sides = free & ~shape_of(game, rules, index).built
                shape = kind.shapes[rot]
                more = pairing * gain * _can_go_on(game, rules, shape, tile.x, tile.y, sides)
                if _can_go_on(game, rules, shape, tile.x, tile.y, _meets_its_like(game, shape, tile.x, tile.y, sides)):
                    more += buyer.costs[action]
                _add(buyer.shifts, with_target(purchase(action, index), 0, rot), gain - buyer.costs[action], more)


@kernel
def _list_landings(
    shifts: Shifts, chooser: Chooser, game: Game, rules: Rules, kind: Kind, move: int, slot: int, cost: float
) -> None:
    """As if a copy of the tile were laid in the cell."""
    cell, weights = game.cells[slot], chooser.position.board.stance.weights.shift
    for rot in range(kind.rotations):
        if landing_refusal(game, rules, subject_of(move), slot, rot) == 0:
            start_ranking(chooser.ranking, 1, 0.0)
            try_cell(chooser, game, rules, slot, 1 << rot, True)
            gain = chooser.ranking.values[0]
            goes_on = _can_go_on(game, rules, kind.shapes[rot], cell.x, cell.y, ~cell.sides)
            more = (weights.pairing * max(0.0, gain) + weights.fresh_pair) * goes_on
            _add(shifts, with_target(move, slot, rot), gain - cost, more)


@kernel
def _most_promising(shifts: Shifts, first: int) -> int:
    best, most = NONE, WORST / 2
    for index in range(first, shifts.count):
        if shifts.all[index].alone + shifts.all[index].with_tile > most:
            best, most = index, shifts.all[index].alone + shifts.all[index].with_tile
    return best


@kernel
def _lifting_matters(game: Game, rules: Rules, index: int) -> bool:
    """Whether a tile shares a road or city with another, or lies beside a figure in a role."""
    tile, matters = game.tiles[index], False
    for segment in bits(rules.kinds[tile.kind].claimable & ~rules.kinds[tile.kind].fields):
        matters |= game.features[game.root[tile.first + segment]].tiles > 1
    for place in range(game.count.posts):
        there = game.tiles[game.posts[place].tile]
        matters |= distance(there.x - tile.x, there.y - tile.y) <= 1
    return matters


@kernel
def _list_moves(buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, action: int) -> None:
    shifts, hottest, cost = buyer.shifts, buyer.targets.hottest, buyer.costs[action]
    least_heat = chooser.position.board.stance.weights.shift.heat * cost
    clear(chooser.picker.offer)
    for index in range(game.count.tiles):
        tile, first = game.tiles[index], shifts.count
        if lift_refusal(game, rules, index):
            continue
        take_up(chooser.trial.changes, chooser.position.board, rules, tile.kind)
        for place in range(hottest.count):
            slot = hottest.moves[place]
            if shifts.count > first and hottest.values[place] < least_heat:
                break
            if pattern_without(game.cells[slot], tile.x, tile.y) == game.cells[slot].pattern:
                _list_landings(
                    shifts, chooser, game, rules, rules.kinds[tile.kind], purchase(action, index), slot, cost
                )
        if shifts.count > first and _lifting_matters(game, rules, index):
            shifts.all[_most_promising(shifts, first)].leads = True


@kernel
def list_shifts(buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, actions: int) -> None:
    """After `find_targets`."""
    rotate, move = cheapest(buyer, rules, actions, ROTATE)[0], cheapest(buyer, rules, actions, MOVE)[0]
    buyer.shifts.count = 0
    if rotate != NONE:
        _list_rotations(buyer, chooser.position.board.stance.weights.shift.pairing, game, rules, rotate)
    if move != NONE:
        _list_moves(buyer, chooser, game, rules, move)


@kernel
def _try_at(chooser: Chooser, spare: Game, rules: Rules, x: int, y: int) -> None:
    slot = cell_at(spare, x, y)
    rotations = rotations_for(rules.kinds[spare.now.tile], spare.cells[slot].pattern) if slot >= 0 else 0
    if rotations:
        try_cell(chooser, spare, rules, slot, rotations, True)


@kernel
def _placement_nearby(chooser: Chooser, spare: Game, game: Game, rules: Rules, shifted: int, planned: int) -> float:
    """The best gain of the tile in hand beside a shifted tile, in the cell that this left, or where it was to go."""
    tile, position = spare.tiles[shifted], chooser.position
    take_tile(chooser, spare, rules, spare.now.tile, NONE)
    start_ranking(chooser.ranking, 1, 0.0)
    for side in range(4):
        _try_at(chooser, spare, rules, tile.x + step_x(side), tile.y + step_y(side))
    _try_at(chooser, spare, rules, game.tiles[shifted].x, game.tiles[shifted].y)
    _try_at(chooser, spare, rules, game.cells[planned].x, game.cells[planned].y)
    return max(chooser.ranking.values[0], usual_gain(position.tasks, position.board.stance) / 2)


@kernel
def _try_shift(
    buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, move: int, before: float, planned: int
) -> float:
    """Carry it out, and return its gain alone, less the cost; WORST if it is not legal."""
    index, tile, cell = subject_of(move), game.tiles[subject_of(move)], game.cells[cell_of(move)]
    x, y = (cell.x, cell.y) if rules.actions[action_of(move)].effect == MOVE else (tile.x, tile.y)
    if harms_farmer(game, rules, buyer.spare, index, x, y, rot_of(move)):
        return WORST
    gain = carry_out(buyer, chooser.position, game, rules, move) - before - buyer.costs[action_of(move)]
    propose(buyer.shifts.found, move, gain + _placement_nearby(chooser, buyer.spare, game, rules, index, planned))
    return gain


@kernel
def try_shifts(
    buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, before: float, planned: int, slack: float
) -> None:
    """Fill `shifts.found`. What lifting a tile does is learned from its best move, and holds for its others too."""
    shifts = buyer.shifts
    for index in range(shifts.count):
        lead = shifts.all[index]
        if lead.leads:
            gain = _try_shift(buyer, chooser, game, rules, lead.move, before, planned)
            error, lead.alone = gain - lead.alone, WORST
            for other in range(shifts.count if gain > WORST else 0):
                move = shifts.all[other].move
                alike = subject_of(move) == subject_of(lead.move) and action_of(move) == action_of(lead.move)
                shifts.all[other].alone += error * alike
    for _ in range(int(chooser.position.board.stance.weights.shift.tries)):
        index = _most_promising(shifts, 0)
        if index == NONE or shifts.all[index].alone + shifts.all[index].with_tile < -slack:
            break
        _try_shift(buyer, chooser, game, rules, shifts.all[index].move, before, planned)
        shifts.all[index].alone = WORST
