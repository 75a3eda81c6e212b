"""What a figure in a role should come to, worked out from the role's data alone."""

from sim.core.board import cell_at, distance, step_x, step_y, tile_at
from sim.core.jit import apart, bits, clear, inline, kernel, local, one_if, popcount
from sim.core.layout import (
    ALONG_ROADS,
    BLOCK,
    FIELD,
    FINISHED,
    IN_FIELD,
    MARKINGS,
    NONE,
    RING,
    ROADS_FINISHED,
    SQUARE,
    SURROUNDED,
    SURROUNDED_TWICE,
    TILES,
    Count,
    Kind,
    Role,
    Rules,
)
from sim.core.roles import WHOLE_TILE, count_markings, end_region
from sim.core.state import STAY_ALWAYS, STAY_NEVER, Game
from strategies.core.holes import pattern_beside
from strategies.core.outlook import DEAD, END, ON_TRIAL, OURS, TALLIES, THEIRS, Outlook, Prospect, Site, Tally
from strategies.core.prospects import after, chances, field_room, likely_areas, widened
from strategies.core.supply import markings_left, tiles_that_fit

CENTRE, BLOCK_CELLS, RING_CELLS = 18, 0x0E0E0E00, 0x1F1111111F  # the 25 cells around a site as bits, eight to a row


@inline
def sites_near(out: Outlook, x: int, y: int) -> int:
    """Those that a tile in a cell would matter to, as bits."""
    near = 0
    for index in range(out.site_count):
        site = out.sites[index]
        near |= (distance(site.x - x, site.y - y) <= site.reach) << index
    return near


@inline
def record_of(game: Game, segment: int) -> int:
    return segment if segment >= ON_TRIAL else game.root[segment]


@kernel
def _tally_tile(tally: Tally, out: Outlook, game: Game, kind: Kind, first: int, segments: int, count: Count) -> None:
    if count.what == TILES:
        tally.number += 1
    elif count.what == MARKINGS:
        tally.number += count_markings(kind, segments, count.markings)
    elif first != NONE:
        areas = segments & ((1 << kind.segment_count) - 1)
        for segment in bits(areas & kind.fields):
            areas |= kind.touches[segment]
        for segment in bits(areas & ~kind.fields):
            if first == ON_TRIAL:
                tally.areas |= out.trial.fresh[segment].areas
            else:
                tally.areas |= out.bits[game.root[first + segment]]


@kernel
def _tally_root(tally: Tally, out: Outlook, game: Game, rules: Rules, root: int, count: Count) -> None:
    """Walk a feature on the table, once in a turn."""
    key = root << 2 | count.what
    known = out.tallies[(root + 37 * (count.markings % 251) + count.what) & (TALLIES - 1)]
    if known.stamp != out.stamp or known.key != key or known.markings != count.markings:
        clear(known)
        known.stamp, known.key, known.markings = out.stamp, key, count.markings
        segment = root
        for _ in range(game.features[root].length):
            tile = game.tiles[game.links[segment].tile]
            kind = rules.kinds[tile.kind]
            _tally_tile(known.tally, out, game, kind, tile.first, kind.along[segment - tile.first], count)
            segment = game.links[segment].next
    tally.number += known.tally.number
    tally.areas |= known.tally.areas


@kernel
def tally_feature(tally: Tally, out: Outlook, game: Game, rules: Rules, prospect: Prospect, count: Count) -> None:
    """Add what a count finds in a field, or along a road."""
    if count.what >= FINISHED and prospect.form == FIELD:
        tally.areas |= prospect.areas
    elif prospect.origin:
        _tally_root(tally, out, game, rules, prospect.origin, count)
    else:
        kind, along = rules.kinds[out.trial.kind], 0
        for port in bits(prospect.leads):
            _tally_root(tally, out, game, rules, out.holes[out.trial.slot].around.roots[port], count)
        for segment in bits(prospect.segments):
            along |= kind.along[segment]
        _tally_tile(tally, out, game, kind, ON_TRIAL, along, count)


@inline
def _count_of(role: Role, stage: int) -> Count:
    return role.end if stage == END else role.stages[stage]


@inline
def _region_of(role: Role, site: Site, stage: int) -> int:
    return end_region(role, site.stage) if stage == END else role.stages[stage].where


@inline
def _counts_ahead(role: Role, site: Site) -> int:
    """The stages that are still to come, and END, as bits."""
    return ((1 << role.stage_count) - (1 << site.stage)) | 1 << END


@inline
def _is_in(where: int, away: int) -> bool:
    return away <= 2 and where <= SQUARE and where != (BLOCK if away == 2 else RING)


@inline
def block_effort(out: Outlook, rules: Rules, pattern: int) -> float:
    """Of one empty cell of a block."""
    fitting, weights = tiles_that_fit(out.supply, rules, pattern), out.weights.role
    return weights.effort / fitting + weights.turn / out.stance.left if fitting else DEAD


@kernel
def _tally_around(site: Site, out: Outlook, game: Game, role: Role, kind: Kind, first: int, away: int) -> None:
    for stage in bits(_counts_ahead(role, site)):
        count = _count_of(role, stage)
        if count.what != TILES and _is_in(_region_of(role, site, stage), away):
            _tally_tile(site.around[stage], out, game, kind, first, WHOLE_TILE, count)


@inline
def add_tile(site: Site, out: Outlook, game: Game, role: Role, kind: Kind, first: int, away: int) -> None:
    """With `first` NONE, the tile's areas are left out."""
    site.inner += away <= 1
    site.outer += away == 2
    if kind.marks & site.markings or site.counts_areas:
        _tally_around(site, out, game, role, kind, first, away)


@inline
def _filled_around(game: Game, site: Site, reach: int) -> int:
    filled = 0
    for dy in range(-reach, reach + 1):
        for dx in range(-reach, reach + 1):
            filled |= (tile_at(game, site.x + dx, site.y + dy) >= 0) << 8 * dy + dx + CENTRE
    return filled


@kernel
def look_around_site(site: Site, out: Outlook, game: Game, rules: Rules, foresight: bool) -> None:
    """Fill in the surroundings of a site that has its role, stage and place."""
    role, wide, markings, counts_areas = rules.roles[site.role], False, 0, False
    for stage in bits(0 if role.like_monk else _counts_ahead(role, site)):
        count, where = _count_of(role, stage), _region_of(role, site, stage)
        wide |= where in (RING, SQUARE) or (stage != END and count.when == SURROUNDED_TWICE)
        markings |= count.markings * (where <= SQUARE and count.what == MARKINGS)
        counts_areas |= where <= SQUARE and count.what >= FINISHED
    site.wide, site.markings, site.counts_areas = wide, markings, counts_areas
    site.inner, site.outer, site.effort, site.reach = 0, 0, 0.0, 2 if foresight or wide else 1
    clear(site.around)
    filled = _filled_around(game, site, 2) if wide else _filled_around(game, site, 1)
    site.inner, site.outer = popcount(filled & BLOCK_CELLS), popcount(filled & ~BLOCK_CELLS)
    for place in bits(filled if markings or counts_areas else 0):
        dx, dy = (place & 7) - 2, (place >> 3) - 2
        tile = game.tiles[tile_at(game, site.x + dx, site.y + dy)]
        if rules.kinds[tile.kind].marks & markings or counts_areas:
            _tally_around(site, out, game, role, rules.kinds[tile.kind], tile.first, distance(dx, dy))
    for place in bits(BLOCK_CELLS & ~filled & ~(1 << CENTRE) if foresight else 0):
        slot = cell_at(game, site.x + (place & 7) - 2, site.y + (place >> 3) - 2)
        site.effort += block_effort(out, rules, game.cells[max(slot, 0)].pattern * (slot >= 0))


@inline
def _sides_on_block(dx: int, dy: int) -> int:
    """Of a cell near a site: those that face one of the eight cells around it."""
    ring, sides = (BLOCK_CELLS & ~(1 << CENTRE)) << 9 >> 8 * dy + dx + CENTRE, 0
    for side in range(4):
        sides |= (ring >> 9 + 8 * step_y(side) + step_x(side) & 1) << side
    return sides


@kernel
def add_trial_tile(site: Site, out: Outlook, game: Game, rules: Rules, foresight: bool) -> None:
    trial = out.trial
    dx, dy = trial.x - site.x, trial.y - site.y
    away = distance(dx, dy)
    if away > 2:
        return
    add_tile(site, out, game, rules.roles[site.role], rules.kinds[trial.kind], ON_TRIAL, away)
    if foresight:
        cell = game.cells[trial.slot]
        site.effort -= block_effort(out, rules, cell.pattern) if away == 1 else 0.0
        shape = rules.kinds[trial.kind].shapes[trial.rot]
        for side in bits(_sides_on_block(dx, dy) & ~cell.sides):
            before = block_effort(out, rules, out.holes[trial.beside[side]].pattern)
            site.effort += block_effort(out, rules, pattern_beside(out, shape, side)) - before


@inline
def density(out: Outlook, count: Count) -> float:
    """What a count finds on a usual tile of the deck."""
    if count.what == TILES:
        return 1.0
    if count.what == MARKINGS:
        return markings_left(out.supply, count.markings) / out.stance.left
    return out.supply.segments[count.terrain] / (2.0 * out.stance.left) if count.terrain >= 0 else 0.0


@inline
def _things(out: Outlook, tally: Tally, count: Count) -> tuple[float, float]:
    """What a tally comes to now, and how the finishing of cities should change that."""
    if count.what < FINISHED or count.terrain < 0:
        return tally.number, 0.0
    census, areas = out.trial.census, widened(out, tally.areas) & out.of_terrain[count.terrain]
    closing = out.weights.count.closing * likely_areas(census, areas)
    if count.what == FINISHED:
        return popcount(areas & census.finished), closing
    unfinished = popcount(areas & census.unfinished)
    return unfinished, (unfinished - closing) * out.weights.count.trust - unfinished


@apart
def _along_roads(
    out: Outlook, game: Game, rules: Rules, site: Site, count: Count, at_end: bool, foresight: bool
) -> tuple[float, float]:
    now = later = 0.0
    tally, seen = out.trial.site_tally, 0
    for segment in bits(rules.kinds[site.kind].role_roads[site.role]):
        index = out.prospects[record_of(game, site.first + segment)].becomes
        if not _repeats(seen, index):
            seen, road = seen << 14 | index, out.prospects[index]
            clear(tally)
            tally_feature(tally, out, game, rules, road, count)
            things, drift = _things(out, tally, count)
            now += things * (count.points if road.feature.open == 0 else count.unfinished_points)
            weights, chance = out.weights.count, road.chance if at_end or count.when != ROADS_FINISHED else 1.0
            room = road.live * (weights.end_roads * out.stance.time if at_end else weights.roads)
            rate = count.unfinished_points + chance * (count.points - count.unfinished_points)
            later += (things + drift + room * density(out, count)) * rate if foresight else 0.0
    return now, later


@inline
def _repeats(packed: int, index: int) -> bool:
    return index in (packed & 0x3FFF, packed >> 14 & 0x3FFF, packed >> 28 & 0x3FFF)


@inline
def _room(out: Outlook, site: Site, count: Count, where: int, at_end: bool) -> float:
    """The tiles that should yet come into a block or its ring, each as much as it is counted now."""
    weights, stance = out.weights, out.stance
    empty = (9 - site.inner) * (where != RING) + (16 - site.outer) * (where != BLOCK)
    if at_end:
        share = weights.role.fill if count.what == TILES else weights.count.end_block
        return empty * share * (stance.left - 0.5) / (stance.left + weights.role.span * empty)
    return empty * (1.0 - weights.role.work if count.what == TILES else weights.count.block)


@inline
def _pay(
    out: Outlook, game: Game, rules: Rules, site: Site, role: Role, stage: int, foresight: bool
) -> tuple[float, float]:
    """What a count would pay now, and what it should pay when its time comes."""
    count, where, at_end = _count_of(role, stage), _region_of(role, site, stage), stage == END
    if where == ALONG_ROADS:
        return _along_roads(out, game, rules, site, count, at_end, foresight)
    tally, room = site.around[stage], 0.0
    if where == IN_FIELD:
        segment, tally = rules.kinds[site.kind].role_field[site.role], out.trial.site_tally
        clear(tally)
        if segment != NONE:
            field, weights = after(out, record_of(game, site.first + segment)), out.weights.count
            tally_feature(tally, out, game, rules, field, count)
            room = weights.end_field * out.stance.farm_time if at_end else weights.field * (9 - site.inner)
            room *= field_room(out, field) if foresight else 0.0
    else:
        if count.what == TILES:
            tally.number = site.inner * (where != RING) + site.outer * (where != BLOCK)
        room = _room(out, site, count, where, at_end) if foresight else 0.0
    things, drift = _things(out, tally, count)
    later = max(0.0, things + drift + room * density(out, count)) if foresight else things
    return things * count.points, later * count.points


@inline
def _waiting(out: Outlook, game: Game, rules: Rules, site: Site, when: int, stage: int) -> tuple[int, float]:
    """The tiles that a stage still needs at the least, and their effort."""
    if when == ROADS_FINISHED:
        holes, effort = 0, 0.0
        for segment in bits(rules.kinds[site.kind].role_roads[site.role]):
            road = after(out, record_of(game, site.first + segment))
            holes, effort = holes + (road.feature.open > 0), effort + road.effort
        return holes, effort
    block = (9 - site.inner) * (when == SURROUNDED or stage == 0)
    ring = (16 - site.outer) * (when != SURROUNDED)
    return block + ring, site.effort * (block > 0) + ring * out.weights.role.ring_turn / out.stance.left


@apart
def appraise_site(site: Site, out: Outlook, game: Game, rules: Rules, back: float, foresight: bool) -> None:
    """`back` is a meeple's price. A role like the monk's is given as constants, so that LLVM drops all other cases."""
    role = rules.roles[site.role]
    if not role.like_monk or site.stage:
        _appraise_any(site, out, game, rules, back, foresight)
        return
    monk = local(Role)
    monk.stage_count, monk.stages[0].when = 1, SURROUNDED
    monk.stages[0].where, monk.stages[0].what, monk.stages[0].points = BLOCK, TILES, role.end.points
    monk.end.where, monk.end.what, monk.end.points = BLOCK, TILES, role.end.points
    _appraise(site, out, game, rules, monk, 0, back, foresight)


@apart
def _appraise_any(site: Site, out: Outlook, game: Game, rules: Rules, back: float, foresight: bool) -> None:
    _appraise(site, out, game, rules, rules.roles[site.role], site.stage, back, foresight)


@inline
def _appraise(
    site: Site, out: Outlook, game: Game, rules: Rules, role: Role, first: int, back: float, foresight: bool
) -> None:
    """From the last stage back to the first, taking the better of staying and going home."""
    stance, stay = out.stance, game.limits[site.seat].stay
    side = OURS if stance.friends >> site.seat & 1 else THEIRS
    site.end_pay, end = _pay(out, game, rules, site, role, END, foresight)
    points, homecoming = (end if foresight else site.end_pay), 0.0
    end, site.waits, site.pay, site.leaves = points, DEAD, 0.0, False
    fixed, timely = (0.0, back) if rules.figures[site.figure].meeple else _own_prices(out, site.figure)
    for stage in range(role.stage_count - 1, first - 1, -1):
        missing, effort = _waiting(out, game, rules, site, role.stages[stage].when, stage)
        if missing and not (foresight and effort < DEAD and missing <= stance.left):
            points, homecoming, site.waits, site.leaves = end, 0.0, DEAD, False
            continue
        load = effort * (1.0 if role.stages[stage].what == TILES else out.weights.count.effort)
        chance, soon = chances(out, load, side) if missing else (1.0, 1.0)
        site.pay, later = _pay(out, game, rules, site, role, stage, foresight)
        soon *= out.weights.figure.back if missing else 1.0
        home = chance * fixed + soon * timely
        worth_staying = chance * (points + homecoming + out.weights.count.stay) > home
        stays = stage < role.stage_count - 1 and stay != STAY_NEVER and (stay == STAY_ALWAYS or worth_staying)
        points = chance * ((later if missing else site.pay) + points * one_if(stays)) + (1.0 - chance) * end
        homecoming = chance * homecoming if stays else home
        site.waits, site.leaves = effort if missing else 0.0, missing == 0 and (site.leaves or not stays)
    stake = stance.open_stake[1 << site.seat] if site.waits else stance.stake[1 << site.seat]
    site.points = points
    site.value = stake * points + stance.stake[1 << site.seat] * homecoming


@inline
def _own_prices(out: Outlook, figure: int) -> tuple[float, float]:
    return out.stance.own_price[figure], out.stance.own_reuse[figure]
