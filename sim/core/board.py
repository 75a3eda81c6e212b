"""The map: laying a tile, joining its segments to features, and keeping the frontier."""

from sim.core.jit import bits, clear, inline, kernel, lowest, mix, wrap
from sim.core.layout import NONE, Feature, Kind, Rules, Shape
from sim.core.state import NO_MAP, Cell, CellSets, Game, clear_map, grid_index, strength_of

USUAL_SEGMENTS = 4  # copying this many whether needed or not is quicker than a branch that is hard to predict
USUAL_BORDERS = 2


@kernel
def step_x(side: int) -> int:
    return (side & 1) * (2 - side)


@kernel
def step_y(side: int) -> int:
    return (~side & 1) * (side - 1)


@kernel
def tile_at(game: Game, x: int, y: int) -> int:
    """The tile in a cell near the map, or a negative number."""
    return game.grid[grid_index(x, y)] - 1


@kernel
def cell_at(game: Game, x: int, y: int) -> int:
    """The frontier's slot for a cell near the map, or a negative number."""
    return -1 - game.grid[grid_index(x, y)]


@kernel
def shape_of(game: Game, rules: Rules, tile: int) -> Shape:
    return rules.kinds[game.tiles[tile].kind].shapes[game.tiles[tile].rot]


@kernel
def tiles_within(game: Game, x: int, y: int, reach: int) -> int:
    count = 0
    for dy in range(-reach, reach + 1):
        for dx in range(-reach, reach + 1):
            count += tile_at(game, x + dx, y + dy) >= 0
    return count


@kernel
def distance(dx: int, dy: int) -> int:
    return max(abs(dx), abs(dy))


@inline
def add_feature(total: Feature, part: Feature) -> None:
    total.tiles += part.tiles
    total.open += part.open
    total.length += part.length
    total.extra += part.extra
    total.end_extra += part.end_extra
    total.scaled += part.scaled
    total.end_scaled += part.end_scaled
    total.special |= part.special
    total.doubled |= part.doubled
    total.strength += part.strength


@kernel
def count_tiles(game: Game, root: int) -> int:
    """A tile counts once, however often the feature crosses it."""
    game.stamp += 1
    count, segment = 0, root
    for _ in range(game.features[root].length):
        first = game.tiles[game.links[segment].tile].first
        count += game.seen[first] != game.stamp
        game.seen[first] = game.stamp
        segment = game.links[segment].next
    return count


@inline
def _merge(game: Game, kept: int, lost: int) -> None:
    shared = game.features[kept].doubled & game.features[lost].doubled
    add_feature(game.features[kept], game.features[lost])
    game.root[lost] = kept
    segment = game.links[lost].next
    while segment != lost:
        game.root[segment] = kept
        segment = game.links[segment].next
    game.links[kept].next, game.links[lost].next = game.links[lost].next, game.links[kept].next
    if shared:
        game.features[kept].tiles = count_tiles(game, kept)


@inline
def _close_ends(game: Game, root: int, ends: int) -> None:
    game.features[root].open -= ends
    game.closed[game.count.closed] = root
    game.count.closed += game.features[root].open == 0


@inline
def _join(game: Game, mine: int, theirs: int) -> None:
    """Two features meet at a port. Different terrains that may lie side by side each end there."""
    if game.features[mine].terrain != game.features[theirs].terrain:
        _close_ends(game, mine, 1)
        _close_ends(game, theirs, 1)
        return
    if mine != theirs:
        swap = (mine ^ theirs) * (game.features[mine].length > game.features[theirs].length)
        mine, theirs = mine ^ swap, theirs ^ swap
        _merge(game, theirs, mine)
    _close_ends(game, theirs, 2)


@inline
def _open_cell(game: Game, x: int, y: int) -> int:
    word = 0
    while game.frontier[word].live == -1:
        word += 1
    game.count.words = max(game.count.words, word + 1)
    sets = game.frontier[word]
    slot = 64 * word + lowest(~sets.live)
    bit = wrap(1 << (slot & 63))
    sets.live |= bit
    for side in range(4):
        sets.needs[side][0] |= bit
    cell = game.cells[slot]
    clear(cell)
    cell.x, cell.y = x, y
    game.grid[grid_index(x, y)] = -1 - slot
    return slot


@inline
def _fill_cell(game: Game, slot: int) -> None:
    sets, bit = game.frontier[slot >> 6], wrap(1 << (slot & 63))
    sets.live ^= bit
    for side in range(4):
        sets.needs[side][game.cells[slot].pattern >> 4 * side & 15] ^= bit


@inline
def _face(game: Game, slot: int, shape: Shape, first: int, side: int) -> None:
    """Tell the empty cell on one side of a new tile what it now lies against."""
    cell, sets, bit = game.cells[slot], game.frontier[slot >> 6], wrap(1 << (slot & 63))
    back, edge = side ^ 2, shape.edges[side]
    sets.needs[back][0] ^= bit
    sets.needs[back][edge] |= bit
    cell.pattern |= edge << 4 * back
    cell.sides |= 1 << back
    cell.ports |= 7 << 4 * back
    for offset in range(3):
        cell.across[4 * back + 2 - offset] = first + shape.at[4 * side + offset]


@inline
def _add_segment(game: Game, kind: Kind, tile: int, index: int) -> None:
    segment = game.count.segments + index
    game.features[segment] = kind.segments[index]
    game.features[segment].doubled = wrap(kind.segments[index].doubled << (tile & 63))
    game.root[segment] = segment
    game.links[segment].next, game.links[segment].tile = segment, tile


@inline
def _add_border(game: Game, kind: Kind, index: int) -> None:
    border = game.borders[game.count.borders + index]
    border.field = game.count.segments + kind.borders[index].field
    border.area = game.count.segments + kind.borders[index].area


@inline
def _add_parts(game: Game, kind: Kind, tile: int) -> None:
    for index in range(USUAL_SEGMENTS):
        _add_segment(game, kind, tile, index)
    for index in range(USUAL_BORDERS):
        _add_border(game, kind, index)
    if kind.is_intricate:
        for index in range(kind.segment_count):
            _add_segment(game, kind, tile, index)
            if kind.segments[index].open == 0:
                _close_ends(game, game.count.segments + index, 0)
        for index in range(kind.border_count):
            _add_border(game, kind, index)
    game.count.segments += kind.segment_count
    game.count.borders += kind.border_count


@kernel
def lay_tile(game: Game, rules: Rules, kind: int, slot: int, rot: int) -> None:
    """Put a tile in a cell of the frontier. Features that it finishes are added to `game.closed`."""
    shape, cell = rules.kinds[kind].shapes[rot], game.cells[slot]
    index, first, x, y = game.count.tiles, game.count.segments, cell.x, cell.y
    tile = game.tiles[index]
    tile.x, tile.y, tile.kind, tile.rot, tile.first = x, y, kind, rot, first
    game.count.tiles += 1
    game.marked[game.count.marked] = index
    game.count.marked += rules.kinds[kind].is_marked
    growth = game.growth
    growth.earlier_key, growth.last_slot = growth.key, slot
    growth.key = mix(growth.key ^ (grid_index(x, y) << 32 | kind << 2 | rot)) if growth.key != NO_MAP else NO_MAP
    game.grid[grid_index(x, y)] = 1 + index
    _add_parts(game, rules.kinds[kind], index)
    for port in bits(shape.joining & cell.ports):
        _join(game, game.root[first + shape.at[port]], game.root[cell.across[port]])
    _fill_cell(game, slot)
    for side in bits(~cell.sides & 15):
        beside = cell_at(game, x + step_x(side), y + step_y(side))
        if beside < 0:
            beside = _open_cell(game, x + step_x(side), y + step_y(side))
        _face(game, beside, shape, first, side)


@kernel
def lay_anywhere(game: Game, rules: Rules, kind: int, x: int, y: int, rot: int) -> None:
    slot = cell_at(game, x, y)
    lay_tile(game, rules, kind, slot if slot >= 0 else _open_cell(game, x, y), rot)


@kernel
def relocate(game: Game, rules: Rules, moved: int, x: int, y: int, rot: int) -> None:
    """Turn or move a tile. Features cannot be split, so the map is built anew; segments keep their numbers."""
    count = game.count.tiles
    clear_map(game)
    game.tiles[moved].x, game.tiles[moved].y, game.tiles[moved].rot = x, y, rot
    for index in range(count):
        tile = game.tiles[index]
        lay_anywhere(game, rules, tile.kind, tile.x, tile.y, tile.rot)
    for index in range(game.count.figures):
        figure = game.figures[index]
        game.features[game.root[figure.segment]].strength += strength_of(rules, figure)
    for index in range(game.count.posts):
        post = game.posts[index]
        tile = game.tiles[post.tile]
        post.inner = tiles_within(game, tile.x, tile.y, 1)
        post.outer = tiles_within(game, tile.x, tile.y, 2) - post.inner


@inline
def fitting(sets: CellSets, shape: Shape) -> int:
    """The cells of one word whose neighbours all match a shape."""
    cells = -1
    for side in range(4):
        cells &= sets.needs[side][0] | sets.needs[side][shape.edges[side]]
    return cells


@kernel
def matches(pattern: int, shape: Shape) -> bool:
    """Whether a shape shows the edges that a cell needs."""
    needed = (pattern | pattern >> 1 | pattern >> 2 | pattern >> 3) & 0x1111
    return (shape.pattern ^ pattern) & 15 * needed & ~shape.wild == 0


@kernel
def river_bend(shape: Shape, entry: int) -> int:
    """The quarter turns that the water makes on a tile: 0 for a straight tile or the river's end."""
    way_out = shape.river & ~(1 << entry)
    return (lowest(way_out) - entry + 2) & 3 if way_out else 0


@kernel
def _keep_to_river(game: Game, kind: Kind) -> None:
    now = game.now
    mouth = cell_at(game, now.river_x, now.river_y) if now.river_side != NONE else NONE
    for rot in range(4):
        bend = river_bend(kind.shapes[rot], now.river_side & 3)
        for word in range(game.count.words):
            allowed = word == mouth >> 6 and (bend == 0 or bend != now.river_bend)
            game.frontier[word].fits[rot] &= wrap(1 << (mouth & 63)) if allowed else 0


@kernel
def follow_river(game: Game, rules: Rules, tile: int) -> None:
    """Note where the river runs on from the tile just laid."""
    now, shape = game.now, shape_of(game, rules, tile)
    way_out = shape.river
    if tile > 0:
        now.river_bend = river_bend(shape, now.river_side)
        way_out &= ~(1 << now.river_side)
    now.river_side = NONE
    if way_out:
        side = lowest(way_out)
        now.river_x, now.river_y = game.tiles[tile].x + step_x(side), game.tiles[tile].y + step_y(side)
        now.river_side = side ^ 2


@inline
def find_fits(game: Game, kind: Kind) -> bool:
    """Work out where a tile fits, in each of its distinct rotations. `laying.find_places` adds the other limits."""
    for word in range(game.count.words):
        sets = game.frontier[word]
        for rot in range(4):
            sets.fits[rot] = fitting(sets, kind.shapes[rot]) & -(1 if rot < kind.rotations else 0)
    if kind.keeps_to_bends:
        _keep_to_river(game, kind)
    anywhere = 0
    for word in range(game.count.words):
        anywhere |= fitting_cells(game.frontier[word])
    return anywhere != 0


@inline
def fitting_cells(sets: CellSets) -> int:
    return sets.fits[0] | sets.fits[1] | sets.fits[2] | sets.fits[3]


@kernel
def can_go(game: Game, slot: int, rot: int) -> bool:
    return game.frontier[slot >> 6].fits[rot] >> (slot & 63) & 1 != 0


@kernel
def free_sides(game: Game, tile: int) -> int:
    sides = 0
    for side in range(4):
        sides |= (tile_at(game, game.tiles[tile].x + step_x(side), game.tiles[tile].y + step_y(side)) < 0) << side
    return sides


@kernel
def is_cell(game: Game, slot: int) -> bool:
    return slot >> 6 < game.count.words and game.frontier[slot >> 6].live >> (slot & 63) & 1 != 0


@kernel
def pattern_without(cell: Cell, x: int, y: int) -> int:
    """The edges that a cell needs once the tile at x, y is lifted."""
    pattern = cell.pattern
    for side in range(4):
        if cell.x + step_x(side) == x and cell.y + step_y(side) == y:
            pattern &= ~(15 << 4 * side)
    return pattern
