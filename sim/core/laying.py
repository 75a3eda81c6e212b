"""Limits on where a tile may lie, beyond its sides: room for a river, what may lie near it, join or be finished."""

from sim.core import refusals
from sim.core.board import cell_at, distance, find_fits, fitting_cells, matches, step_x, step_y, tile_at
from sim.core.jit import apart, bits, inline, kernel, local, matching, popcount, wrap
from sim.core.layout import MIDDLE_PORTS, NONE, Kind, Rules, Shape
from sim.core.pieces import kinds_on_feature
from sim.core.places import passes
from sim.core.preview import Surroundings, ends_after, group_of, look_around
from sim.core.regions import turned
from sim.core.rule_layout import EACH_MARKING, Term
from sim.core.state import Cell, Game


@kernel
def _has_room(game: Game, shape: Shape, x: int, y: int) -> bool:
    """The tile continues the river, and each end that it leaves open has five empty cells beside and beyond it."""
    joined = False
    for side in bits(shape.river):
        dx, dy = step_x(side), step_y(side)
        if tile_at(game, x + dx, y + dy) >= 0:
            joined = True
            continue
        for ahead in range(1, 3):
            for aside in range(-1, 2):
                if tile_at(game, x + ahead * dx + aside * dy, y + ahead * dy + aside * dx) >= 0:
                    return False
    return joined


@kernel
def things_on(kind: Kind, term: Term) -> int:
    """What a whole tile adds to a count of tiles or markings."""
    if not passes(term.having, term.without, kind.terrains, kind.marks):
        return 0
    total = int(term.what != EACH_MARKING)
    for index in range(kind.item_count if term.what == EACH_MARKING else 0):
        total += term.markings >> kind.items[index].marking & 1
    return total


@kernel
def _things_near(game: Game, rules: Rules, term: Term, x: int, y: int, rot: int, lifted: int) -> int:
    total = 0
    for index in range(term.cell_count):
        dx, dy = turned(term.cells[index].x, term.cells[index].y, rot)
        tile = tile_at(game, x + dx, y + dy)
        if tile >= 0 and tile != lifted:
            total += things_on(rules.kinds[game.tiles[tile].kind], term)
    return total


@kernel
def _crowds_another(game: Game, rules: Rules, which: int, added: int, x: int, y: int, lifted: int) -> bool:
    """Whether something more in a cell takes a tile that lies already past its limit."""
    term = rules.terms[rules.near_limits[which].term]
    for number in range(game.count.marked):
        other = game.tiles[game.marked[number]]
        if game.marked[number] == lifted or rules.kinds[other.kind].under_limits >> which & 1 == 0:
            continue
        dx, dy = turned(x - other.x, y - other.y, -other.rot & 3)
        is_near = False
        for index in range(term.cell_count):
            is_near |= (term.cells[index].x == dx) & (term.cells[index].y == dy)
        if is_near and added + _things_near(game, rules, term, other.x, other.y, other.rot, lifted) > term.at_most:
            return True
    return False


@kernel
def _near_refusal(game: Game, rules: Rules, kind: Kind, x: int, y: int, rot: int, lifted: int) -> int:
    for index in range(rules.near_limit_count):
        term = rules.terms[rules.near_limits[index].term]
        if kind.under_limits >> index & 1:
            near = _things_near(game, rules, term, x, y, rot, lifted)
            if not term.at_least <= near <= term.at_most:
                return refusals.TOO_FEW_NEAR if near < term.at_least else refusals.TOO_MANY_NEAR
        added = things_on(kind, term)
        if added and _crowds_another(game, rules, index, added, x, y, lifted):
            return refusals.TOO_MANY_NEAR
    return refusals.LEGAL


@kernel
def _foes_of(rules: Rules, marks: int) -> int:
    foes = 0
    for marking in bits(marks):
        foes |= rules.markings[marking].never_joins
    return foes


@kernel
def _joins_foes(game: Game, rules: Rules, kind: Kind, x: int, y: int, rot: int, lifted: int) -> bool:
    around, shape = local(Surroundings), kind.shapes[rot]
    for side in range(4):
        other = tile_at(game, x + step_x(side), y + step_y(side))
        if other >= 0 and other != lifted:
            tile = game.tiles[other]
            around.ports |= 7 << 4 * side
            for offset in range(3):
                across = rules.kinds[tile.kind].shapes[tile.rot].at[4 * (side ^ 2) + 2 - offset]
                around.roots[4 * side + offset] = game.root[tile.first + across]
    for segment in range(kind.segment_count):
        segments, leads = group_of(game, around, kind, shape, segment)
        marks = 0
        for part in bits(segments | leads << 16):
            feature = kind.segments[part] if part < 16 else game.features[around.roots[part - 16]]
            if _foes_of(rules, feature.special) & marks:
                return True
            marks |= feature.special
    return False


@kernel
def _is_banned(game: Game, rules: Rules, root: int) -> bool:
    banned = game.features[root].special & rules.banning_markings
    return banned | kinds_on_feature(game, root) & rules.banning_pieces != 0


@kernel
def _finishes_banned(game: Game, rules: Rules, kind: Kind, cell: Cell, rot: int) -> bool:
    """A feature that the tile joins, or one that ends against it."""
    around, shape, joined = local(Surroundings), kind.shapes[rot], 0
    look_around(around, game, cell)
    for segment in range(kind.segment_count):
        segments, leads = group_of(game, around, kind, shape, segment)
        banned = kind.segments[segment].special & rules.banning_markings != 0
        for lead in bits(leads):
            banned |= _is_banned(game, rules, around.roots[lead])
            joined |= matching(around.roots, around.roots[lead])
        if banned and ends_after(game, around, kind, shape, segments, leads) == 0:
            return True
    for port in bits(around.ports & MIDDLE_PORTS & ~joined):
        root = around.roots[port]
        ends = popcount(matching(around.roots, root) & MIDDLE_PORTS)
        if game.features[root].open == ends and _is_banned(game, rules, root):
            return True
    return False


@apart
def laying_refusal(game: Game, rules: Rules, index: int, x: int, y: int, rot: int, lifted: int) -> int:
    """Why a kind of tile may not lie where its sides fit. `lifted` is one that is being turned or moved, or NONE."""
    kind = rules.kinds[index]
    slot = cell_at(game, x, y) if lifted == NONE else NONE
    if kind.needs_hole and slot >= 0 and game.cells[slot].sides != 15:
        return refusals.NOT_A_HOLE
    has_bans = rules.banning_markings | rules.banning_pieces != 0
    if has_bans and slot >= 0 and _finishes_banned(game, rules, kind, game.cells[slot], rot):
        return refusals.FINISHES_BANNED
    if kind.needs_room and not _has_room(game, kind.shapes[rot], x, y):
        return refusals.NO_ROOM
    if rules.has_foes and _joins_foes(game, rules, kind, x, y, rot, lifted):
        return refusals.JOINS_FOES
    return _near_refusal(game, rules, kind, x, y, rot, lifted)


@kernel
def _is_near_rival(game: Game, rules: Rules, kind: Kind, cell: Cell) -> bool:
    for number in range(game.count.marked):
        tile = game.tiles[game.marked[number]]
        if distance(tile.x - cell.x, tile.y - cell.y) <= kind.limit_reach:
            other = rules.kinds[tile.kind]
            if other.under_limits & kind.counted_by_limits | other.counted_by_limits & kind.under_limits:
                return True
    return False


@apart
def _keep_to_limits(game: Game, rules: Rules, index: int) -> bool:
    anywhere, kind = 0, rules.kinds[index]
    for word in range(game.count.words):
        sets = game.frontier[word]
        for bit in bits(sets.live if kind.shapes[0].wild else 0):
            cell = game.cells[64 * word + bit]
            for rot in range(kind.rotations * (cell.sides == 15 or not kind.needs_hole)):
                sets.fits[rot] |= wrap(int(matches(cell.pattern, kind.shapes[rot])) << bit)
        for bit in bits(fitting_cells(sets)):
            cell = game.cells[64 * word + bit]
            for rot in range(4 if kind.limit_reach == 0 or _is_near_rival(game, rules, kind, cell) else 0):
                if sets.fits[rot] >> bit & 1 and laying_refusal(game, rules, index, cell.x, cell.y, rot, NONE):
                    sets.fits[rot] &= ~wrap(1 << bit)
        anywhere |= fitting_cells(sets)
    return anywhere != 0


@inline
def find_places(game: Game, rules: Rules, index: int) -> bool:
    """Work out where a kind of tile may go, and say whether there is any such place."""
    fits = find_fits(game, rules.kinds[index])
    return _keep_to_limits(game, rules, index) if rules.kinds[index].is_limited else fits
