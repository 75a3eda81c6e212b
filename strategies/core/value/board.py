"""The board as every term of the value reads it: a forecast for each feature that matters, and the holes of each.

A branch that goes either way costs as much as fifty instructions. So one loop writes each item to a list and moves
on only if it is wanted, and the next loop works through that list.
"""

from sim.core.jit import Record, apart, bits, clear, clear_front, inline, kernel, lowest, matching
from sim.core.layout import AREA, FIELD, NONE, Count, Rules
from sim.core.state import Game
from strategies.core.table.areas import Areas, add_lone_area, number_areas
from strategies.core.table.frontier import ON_TRIAL, Frontier, borrow_hole, list_holes
from strategies.core.table.tallies import Tallies, Tally, tally_root, tally_tile
from strategies.core.table.unseen import Unseen, count_unseen
from strategies.core.value.features import DEAD, Features, Forecast, add_hole, settle_owners
from strategies.core.value.standings import Stance


class Board(Record):
    unseen: Unseen  # these three come first, so that they start on cache lines
    frontier: Frontier
    features: Features
    stance: Stance
    areas: Areas
    tallies: Tallies


@inline
def _begin_forecast(forecast: Forecast, areas: Areas, game: Game, rules: Rules, root: int) -> None:
    """Its owners are left to be settled."""
    feature = game.features[root]
    form = rules.terrains[feature.terrain].form
    if form | areas.bits[root] == AREA:  # an area without a bit, in one test that seldom holds
        add_lone_area(areas, game, root)
    clear(forecast)
    forecast.feature, forecast.form, forecast.lead, forecast.becomes, forecast.origin = feature, form, 1, root, root
    forecast.areas = areas.bits[root]
    if areas.has_spare:
        forecast.spare = areas.spare[root] * (form == FIELD)


@apart
def _list_waiting(features: Features, areas: Areas, game: Game, rules: Rules, count: int) -> None:
    roots, fields = features.root_count, features.field_count
    for index in range(count):
        root = features.roots[roots] = features.fields[fields] = features.waiting[index]
        _begin_forecast(features.forecasts[root], areas, game, rules, root)
        is_field = features.forecasts[root].form == FIELD
        roots, fields = roots + 1 - is_field, fields + is_field
    features.root_count, features.field_count = roots, fields


@inline
def _queue(features: Features, root: int, count: int) -> int:
    """Let a root wait for a forecast if it has none yet, and return how many are waiting."""
    features.waiting[count], known = root, features.marks[root].listed
    features.marks[root].listed = 1
    return count + 1 - known


@inline
def listed(board: Board, game: Game, rules: Rules, root: int) -> Forecast:
    if _queue(board.features, root, 0):
        _list_waiting(board.features, board.areas, game, rules, 1)
    return board.features.forecasts[root]


@inline
def list_neighbours(board: Board, game: Game, rules: Rules, slot: int) -> None:
    """All that a trial without foresight needs of a hole."""
    hole, waiting, new = borrow_hole(board.frontier, game, slot), game.cells[slot].ports, 0
    while waiting:
        root = hole.around.roots[lowest(waiting)]
        new = _queue(board.features, root, new)
        waiting &= ~matching(hole.around.roots, root)
    _list_waiting(board.features, board.areas, game, rules, new)


@apart
def _list_occupied(board: Board, game: Game, rules: Rules) -> None:
    features, new = board.features, 0
    for index in range(game.count.figures):
        new = _queue(features, game.root[game.figures[index].segment], new)
    _list_waiting(features, board.areas, game, rules, new)
    for index in range(game.count.figures):
        settle_owners(features.forecasts[game.root[game.figures[index].segment]], features, board.stance, game, rules)


@inline
def _reach_hole(features: Features, frontier: Frontier, slot: int, root: int, lead: int, count: int) -> int:
    frontier.holes[slot].held |= features.marks[root].occupied << lead
    return _queue(features, root, count)


@apart
def _list_open(board: Board, game: Game, rules: Rules) -> int:
    """The features at the frontier. Returns the number of ends."""
    features, frontier, new, held = board.features, board.frontier, 0, 0
    ends, contacts = list_holes(frontier, game, rules)
    for index in range(game.count.figures):
        features.marks[game.root[game.figures[index].segment]].occupied = 1
    for index in range(ends):
        end = frontier.ends[index]
        new = _reach_hole(features, frontier, end.slot, end.root, end.lead, new)
    for index in range(contacts):
        contact = frontier.contacts[index]
        new = _reach_hole(features, frontier, contact.slot, contact.root, contact.lead, new)
    for index in range(frontier.slot_count):
        frontier.held_slots[held] = frontier.slots[index]
        held += frontier.holes[frontier.slots[index]].held != 0
    frontier.held_count = held
    _list_waiting(features, board.areas, game, rules, new)
    return ends


@apart
def _add_holes(board: Board, rules: Rules, ends: int) -> None:
    for index in range(ends):
        end = board.frontier.ends[index]
        hole, forecast = board.frontier.holes[end.slot], board.features.forecasts[end.root]
        effort = add_hole(forecast, board.stance, board.unseen, rules, end.question, end.neighbours)
        hole.effort[end.lead >> 2] = effort
        hole.alive |= (effort < DEAD) << end.lead


@inline
def read_board(board: Board, game: Game, rules: Rules, foresight: bool) -> None:
    """List the features with a figure; with foresight also the open ones, with the effort of their holes."""
    features = board.features
    board.tallies.stamp += 1
    board.frontier.tile.slot, board.stance.prices.returned = NONE, 0
    features.root_count = features.field_count = features.farm_count = features.area_groups = 0
    clear_front(features.marks, game.count.segments)
    number_areas(board.areas, game, rules)
    if foresight:
        count_unseen(board.unseen, game, rules)
        _add_holes(board, rules, _list_open(board, game, rules))
    _list_occupied(board, game, rules)


@kernel
def tally_feature(tally: Tally, board: Board, game: Game, rules: Rules, forecast: Forecast, count: Count) -> None:
    """Add what a count finds in a field, or along a road."""
    if count.counts_features and forecast.form == FIELD:
        tally.areas |= forecast.areas
    elif forecast.origin:
        tally_root(tally, board.tallies, board.areas, game, rules, forecast.origin, count)
    else:
        tile = board.frontier.tile
        kind, roots, along = rules.kinds[tile.kind], board.frontier.holes[tile.slot].around.roots, 0
        for port in bits(forecast.leads):
            tally_root(tally, board.tallies, board.areas, game, rules, roots[port], count)
        for segment in bits(forecast.segments):
            along |= kind.along[segment]
        tally_tile(tally, board.areas, game, kind, ON_TRIAL, along, count)
