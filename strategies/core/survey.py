"""Taking in the table: once for each decision, before any move is tried."""

from sim.core.jit import apart, bits, clear, clear_front, inline, kernel, lowest, matching
from sim.core.layout import ALONG_ROADS, FINISHED, IN_FIELD, NONE, ROADS_FINISHED, Rules
from sim.core.roles import role_index
from sim.core.state import Game, Standing
from sim.limits import MAX_TERRAINS
from strategies.core.borders import find_borders
from strategies.core.outlook import DEAD, MAX_LINKS, MAX_SITES, Outlook, Site
from strategies.core.prospects import (
    UNKNOWN,
    feature_value,
    field_points,
    field_value,
    forecast,
    level_of,
    link_share,
    link_value,
)
from strategies.core.sighting import look_at_holes, note_figures, noted
from strategies.core.sites import appraise_site, look_around_site
from strategies.core.stance import price_meeples, read_clock, take_sides
from strategies.core.supply import take_stock

POST_COMING = 0.5  # the share of the rest of the game for which a meeple in a role is taken to be back


@inline
def on_one_side(ports: int) -> bool:
    return ports >> (lowest(ports) & 12) < 16


@kernel
def _find_links(out: Outlook, game: Game, rules: Rules, slot: int) -> None:
    """Those with a figure at one end at least. Fields that only a road's end parts are not counted."""
    hole, roots = out.holes[slot], out.holes[slot].around.roots
    for port in bits(hole.held):
        first = out.prospects[roots[port]]
        alike = hole.farmed if hole.farmed >> port & 1 else hole.counted
        for other in bits(alike & ~(hole.held & ((2 << port) - 1))):
            second = out.prospects[roots[other]]
            if first.feature.terrain != second.feature.terrain or out.link_count == MAX_LINKS:
                continue
            link = out.links[out.link_count]
            link.first, link.second, link.slot = roots[port], roots[other], slot
            link.first_ports, link.second_ports = matching(roots, roots[port]), matching(roots, roots[other])
            if on_one_side(link.first_ports | link.second_ports):
                continue
            link.pattern, link.chance = hole.pattern, UNKNOWN
            link.share = link_share(out, link, first.links & second.links != 0)
            link.value = link_value(out, game, rules, link, first, second)
            bit = (link.chance != 0) << (out.link_count & 63)
            first.links, second.links, hole.links = first.links | bit, second.links | bit, hole.links | bit
            out.total += link.value
            out.link_count += link.chance != 0


@apart
def _find_all_links(out: Outlook, game: Game, rules: Rules) -> None:
    count = 0
    for index in range(out.held_count):
        slot = out.chosen[count] = out.held_slots[index]
        count += not on_one_side(out.holes[slot].around.ports)
    for index in range(count):
        _find_links(out, game, rules, out.chosen[index])


@kernel
def site_of(site: Site, out: Outlook, game: Game, rules: Rules, post: Standing, foresight: bool) -> None:
    tile = game.tiles[post.tile]
    site.seat, site.role, site.stage, site.figure = post.seat, role_index(rules, post), post.stage, post.kind
    site.kind, site.first, site.x, site.y = tile.kind, tile.first, tile.x, tile.y
    look_around_site(site, out, game, rules, foresight)


@kernel
def watched_segments(rules: Rules, kind: int, index: int) -> tuple[int, bool]:
    """The segments of its tile that a role counts on or waits for, and whether it counts cities."""
    role, segments, counts_areas = rules.roles[index], 0, False
    field, roads = rules.kinds[kind].role_field[index], rules.kinds[kind].role_roads[index]
    for stage in range(role.stage_count + 1):
        count = role.stages[stage] if stage < role.stage_count else role.end
        segments |= 1 << field if count.where == IN_FIELD and field != NONE else 0
        segments |= roads if count.where == ALONG_ROADS or count.when == ROADS_FINISHED else 0
        counts_areas |= count.what >= FINISHED
    return segments, counts_areas


@apart
def _find_figures(out: Outlook, game: Game, rules: Rules) -> None:
    note_figures(out, game, rules)
    out.site_count, out.has_watchers = min(game.count.posts, MAX_SITES), False
    for index in range(game.count.posts):
        post, bit = game.posts[index], (index < MAX_SITES) << (index & 63)
        tile = game.tiles[post.tile]
        segments, counts_areas = watched_segments(rules, tile.kind, role_index(rules, post))
        out.area_sites |= bit * counts_areas
        out.has_watchers |= segments != 0
        for segment in bits(segments):
            noted(out, game, rules, game.root[tile.first + segment]).sites |= bit


@apart
def _forecast_all(out: Outlook, rules: Rules, foresight: bool) -> None:
    ones = twos = fours = eights = 0
    for index in range(out.root_count):
        prospect = out.prospects[out.roots[index]]
        forecast(out, rules, prospect, foresight)
        level, bit = level_of(prospect) * foresight, prospect.areas
        ones, twos = ones | bit * (level & 1), twos | bit * (level >> 1 & 1)
        fours, eights = fours | bit * (level >> 2 & 1), eights | bit * (level >> 3 & 1)
    levels = out.census.levels
    levels[0], levels[1], levels[2], levels[3] = ones, twos, fours, eights
    out.trial.census = out.census
    for index in range(out.field_count):
        prospect = out.prospects[out.fields[index]]
        prospect.points = field_points(out, rules, prospect, foresight)
        out.farms[out.farm_count] = out.fields[index]
        out.farm_count += prospect.seats != 0


@apart
def _take_stance(out: Outlook, game: Game, rules: Rules, foresight: bool) -> None:
    stance = out.stance
    for index in range(game.count.figures):
        figure = game.figures[index]
        prospect = out.prospects[game.root[figure.segment]]
        share = rules.figures[figure.kind].strength / (prospect.feature.strength >> 8 * figure.seat & 255)
        stance.standing[figure.seat] += prospect.points * share * (prospect.seats >> figure.seat & 1)
        stance.coming[figure.seat] += prospect.soon
    for index in range(out.site_count):
        site = out.sites[index]
        if game.players > 2:
            appraise_site(site, out, game, rules, 0.0, False)
        stance.standing[site.seat] += site.end_pay if game.players > 2 else site.inner
        stance.coming[site.seat] += POST_COMING * (
            foresight and rules.figures[site.figure].meeple and site.effort < DEAD
        )
    take_sides(out, game, rules, foresight)


@apart
def _value_all(out: Outlook, game: Game, rules: Rules, foresight: bool) -> None:
    stance, total = out.stance, 0.0
    for index in range(game.count.figures):
        figure = game.figures[index]
        prospect = out.prospects[game.root[figure.segment]]
        prospect.ties += stance.stake[1 << figure.seat] * stance.back[figure.seat]
        prospect.mine += figure.seat == stance.me
    for index in range(out.root_count):
        prospect = out.prospects[out.roots[index]]
        prospect.value = feature_value(out, prospect, foresight)
        total += prospect.value
    for index in range(out.farm_count):
        prospect = out.prospects[out.farms[index]]
        prospect.value = field_value(out, prospect, prospect.points, foresight)
        total += prospect.value
    for index in range(out.site_count):
        site = out.sites[index]
        appraise_site(site, out, game, rules, stance.back[site.seat], foresight)
        total += site.value
    out.total = total


@kernel
def survey(out: Outlook, game: Game, rules: Rules, me: int, foresight: bool) -> None:
    """Fill in the outlook of seat `me`. With NONE the stance is kept, so that two tables can be compared."""
    out.stamp += 1
    out.trial.slot, out.trial.area_groups, out.trial.returned = NONE, 0, 0
    out.root_count = out.field_count = out.farm_count = out.link_count = out.area_sites = 0
    counted = rules.terrains[rules.field].counts
    out.fed_terrain = MAX_TERRAINS if counted == NONE else counted
    clear(out.of_terrain)
    clear(out.census)
    clear_front(out.marks, game.count.segments)
    if me != NONE:
        read_clock(out, game, rules, me, foresight)
    if foresight:
        take_stock(out.supply, game, rules)
    find_borders(out, game)
    if foresight:
        look_at_holes(out, game, rules)
    _find_figures(out, game, rules)
    _forecast_all(out, rules, foresight)
    for index in range(out.site_count):
        site_of(out.sites[index], out, game, rules, game.posts[index], foresight)
    if me != NONE:
        _take_stance(out, game, rules, foresight)
    price_meeples(out, game, rules, foresight)
    _value_all(out, game, rules, foresight)
    if foresight:
        _find_all_links(out, game, rules)
