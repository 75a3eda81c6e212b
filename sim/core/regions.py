"""Where a count looks. Each `gather` fills `game.region`, in place of what it held."""

from sim.core.board import distance, step_x, step_y, tile_at
from sim.core.jit import bits, inline, kernel
from sim.core.layout import NONE, Rules
from sim.core.pieces import pieces_on
from sim.core.rule_layout import (
    BY_NUMBER,
    BY_ROLL,
    CELLS,
    DONE,
    FEATURE,
    FIELDS,
    LINES,
    NETWORK,
    ON_FEATURE,
    OPEN,
    OWN_QUADRANT,
    ROADS,
    WHOLE_MAP,
    Term,
)
from sim.core.rule_state import ALL_OF_TILE, ON_TILE, Place, Region
from sim.core.state import Game


@kernel
def _empty(region: Region) -> None:
    for index in range(region.count):
        region.own[region.tiles[index]] = region.near[region.tiles[index]] = 0
    region.count = 0


@kernel
def _add(region: Region, tile: int, own: int, near: int) -> None:
    if region.near[tile] == 0:
        region.tiles[region.count] = tile
        region.count += 1
    region.own[tile] |= own
    region.near[tile] |= near


@kernel
def _add_cell(game: Game, x: int, y: int) -> bool:
    tile = tile_at(game, x, y)
    if tile >= 0:
        _add(game.region, tile, ALL_OF_TILE, ALL_OF_TILE)
    return tile >= 0


@inline
def turned(x: int, y: int, rot: int) -> tuple[int, int]:
    """An offset after some clockwise quarter turns."""
    if rot & 1:
        x, y = -y, x
    return (-x, -y) if rot & 2 else (x, y)


@kernel
def gaps_in(game: Game, term: Term, tile: int, x: int, y: int) -> int:
    """The empty cells of a pattern around a tile, but for the one at x, y."""
    centre, gaps = game.tiles[tile], 0
    for index in range(term.cell_count):
        dx, dy = turned(term.cells[index].x, term.cells[index].y, centre.rot)
        gaps += tile_at(game, centre.x + dx, centre.y + dy) < 0 and (centre.x + dx != x or centre.y + dy != y)
    return gaps


@kernel
def _add_lines(game: Game, term: Term, tile: int) -> None:
    x, y = game.tiles[tile].x, game.tiles[tile].y
    _add_cell(game, x, y)
    for side in bits(term.directions):
        steps = 1
        while _add_cell(game, x + steps * step_x(side), y + steps * step_y(side)):
            steps += 1
    for index in range(game.count.tiles if term.across_gaps else 0):
        other = game.tiles[index]
        if (other.x == x and term.directions & 1) or (other.y == y and term.directions & 2):
            _add(game.region, index, ALL_OF_TILE, ALL_OF_TILE)


@kernel
def _add_feature(game: Game, rules: Rules, start: int, where: int) -> None:
    """A feature takes in what shares its tiles; roads take in the fields along them, and a field only itself."""
    segment = start
    for _ in range(game.features[game.root[start]].length):
        tile = game.links[segment].tile
        kind, index = rules.kinds[game.tiles[tile].kind], segment - game.tiles[tile].first
        near = kind.shares_tile[index] if where == FEATURE else 1 << index if where == ON_FEATURE else kind.along[index]
        _add(game.region, tile, 1 << index, near)
        segment = game.links[segment].next


@kernel
def _add_features(game: Game, rules: Rules, tile: int, segments: int, where: int, states: int) -> None:
    for index in bits(segments):
        segment = game.tiles[tile].first + index
        state = OPEN if game.features[game.root[segment]].open else DONE
        if state & states and game.region.own[tile] >> index & 1 == 0:
            _add_feature(game, rules, segment, where)


@kernel
def _add_network(game: Game, rules: Rules) -> None:
    """Roads that end on the same tile belong together."""
    region, grown = game.region, True
    while grown:
        grown = False
        for index in range(region.count):
            tile = region.tiles[index]
            kind = rules.kinds[game.tiles[tile].kind]
            for end in bits(region.own[tile] & kind.line_ends):
                others = kind.line_ends & ~kind.shares_tile[end] & ~region.own[tile]
                grown |= others != 0
                _add_features(game, rules, tile, others, NETWORK, OPEN | DONE)


@kernel
def fields_of(game: Game, rules: Rules, place: Place) -> int:
    kind = rules.kinds[game.tiles[place.tile].kind]
    if place.role != NONE:
        return 0 if kind.role_field[place.role] == NONE else 1 << kind.role_field[place.role]
    fields = place.segments & kind.fields
    for index in range(kind.item_count):
        item = kind.items[index]
        fields |= (item.marking == place.building) << (item.segment & ON_TILE) & kind.fields
    return fields or kind.fields


@kernel
def _roads_of(game: Game, rules: Rules, place: Place) -> int:
    kind = rules.kinds[game.tiles[place.tile].kind]
    return kind.role_roads[place.role] if place.role != NONE else place.segments & kind.lines or kind.roads


@inline
def is_building(place: Place) -> bool:
    return place.building != NONE or place.role != NONE


@kernel
def gather_subject(game: Game, rules: Rules, place: Place) -> None:
    """The features of a place; for a building or a role, its block."""
    _empty(game.region)
    if not is_building(place):
        _add_features(game, rules, place.tile, place.segments, FEATURE, OPEN | DONE)
        return
    _add(game.region, place.tile, 1 << ON_TILE, ALL_OF_TILE)
    for cell in range(9):
        tile = tile_at(game, game.tiles[place.tile].x + cell % 3 - 1, game.tiles[place.tile].y + cell // 3 - 1)
        if tile >= 0:
            _add(game.region, tile, 0, ALL_OF_TILE)


@kernel
def _keep_to_quadrant(game: Game, rules: Rules, term: Term, centre: int) -> None:
    """Quadrants meet at the latest tile with a marking of `origin`, and turn with it. Each includes both its axes."""
    origin, region, kept = game.tiles[0], game.region, 0
    for index in range(game.count.tiles if term.origin else 0):
        if rules.kinds[game.tiles[index].kind].marks & term.origin:
            origin = game.tiles[index]
    if term.quadrant == NONE:
        east, south = game.tiles[centre].x - origin.x, game.tiles[centre].y - origin.y
    else:
        east, south = turned(1, -1, term.quadrant + origin.rot)
    for index in range(region.count):
        tile = region.tiles[index]
        if (game.tiles[tile].x - origin.x) * east >= 0 and (game.tiles[tile].y - origin.y) * south >= 0:
            region.tiles[kept] = tile
            kept += 1
        else:
            region.own[tile] = region.near[tile] = 0
    region.count = kept


@kernel
def _keep_to_reach(game: Game, term: Term, centre: int) -> None:
    region, middle, kept = game.region, game.tiles[centre], 0
    reach = term.reach if term.reach_by == BY_NUMBER else game.ledger.flow.roll
    if term.reach_by not in (BY_NUMBER, BY_ROLL):
        reach = pieces_on(game, 1 << term.reach, centre)
    for index in range(region.count):
        tile = region.tiles[index]
        away = distance(game.tiles[tile].x - middle.x, game.tiles[tile].y - middle.y)
        if away == reach or (away < reach and not term.exactly):
            region.tiles[kept] = tile
            kept += 1
        else:
            region.own[tile] = region.near[tile] = 0
    region.count = kept


@kernel
def gather(game: Game, rules: Rules, term: Term, place: Place, road_states: int) -> None:
    centre, where = game.tiles[place.tile], term.where
    _empty(game.region)
    if where == CELLS:
        for index in range(term.cell_count):
            dx, dy = turned(term.cells[index].x, term.cells[index].y, centre.rot)
            _add_cell(game, centre.x + dx, centre.y + dy)
    elif where == LINES:
        _add_lines(game, term, place.tile)
    elif where == FEATURE:
        gather_subject(game, rules, place)
    elif where == ON_FEATURE:
        _add_features(game, rules, place.tile, place.segments, where, OPEN | DONE)
    elif where == FIELDS:
        _add_features(game, rules, place.tile, fields_of(game, rules, place), where, OPEN)
    elif where in (ROADS, NETWORK):
        _add_features(game, rules, place.tile, _roads_of(game, rules, place), where, road_states)
    elif where in (WHOLE_MAP, OWN_QUADRANT):
        for tile in range(game.count.tiles):
            _add(game.region, tile, ALL_OF_TILE, ALL_OF_TILE)
    if where == NETWORK:
        _add_network(game, rules)
    if where == OWN_QUADRANT or term.quadrant != NONE:
        _keep_to_quadrant(game, rules, term, place.tile)
    if term.reach_by:
        _keep_to_reach(game, term, place.tile)
