"""Laying a tile in thought: the features, links and roles that it would change, and the gain from that."""

from sim.core.board import add_feature
from sim.core.jit import apart, bits, clear, inline, kernel, matching, popcount, wrap
from sim.core.layout import AREA, FIELD, MIDDLE_PORTS, NONE, Rules, Shape
from sim.core.state import Game
from sim.limits import MAX_SEGMENTS
from strategies.core.aims import add_site_progress, begin_progress
from strategies.core.holes import pattern_beside
from strategies.core.outlook import NO_HOLE, ON_TRIAL, TABLE_AREAS, TRIAL_LINKS, Hole, Link, Outlook, Prospect
from strategies.core.prospects import (
    UNKNOWN,
    add_hole,
    after,
    enter_area,
    feature_value,
    field_points,
    field_value,
    forecast,
    link_share,
    link_value,
    settle_owners,
    terms_of,
)
from strategies.core.sites import add_trial_tile, appraise_site, sites_near
from strategies.core.stance import figure_price
from strategies.core.supply import ending_question

SIDE_PORTS = 7
USUAL_REPLACED = 5  # resetting this many whether needed or not is quicker than a loop that is hard to predict


@kernel
def take_up(out: Outlook, rules: Rules, index: int) -> None:
    """Make a kind of tile the one on trial."""
    trial, kind, areas = out.trial, rules.kinds[index], 0
    trial.kind = index
    for terrain in range(rules.terrain_count):
        out.of_terrain[terrain] &= (1 << TABLE_AREAS) - 1
    for segment in range(kind.segment_count):
        fresh = trial.fresh[segment]
        clear(fresh)
        fresh.feature = kind.segments[segment]
        fresh.feature.doubled, fresh.lead = 0, 1
        fresh.form = rules.terrains[fresh.feature.terrain].form
        fresh.becomes, fresh.segments = ON_TRIAL + segment, 1 << segment
        if fresh.form == AREA:
            fresh.areas = wrap(1 << min(63, TABLE_AREAS + areas))
            out.of_terrain[fresh.feature.terrain] |= fresh.areas
            areas += 1
    for segment in bits(kind.fields):
        for area in bits(kind.touches[segment]):
            trial.fresh[segment].areas |= trial.fresh[area].areas


@inline
def _look_beside(out: Outlook) -> None:
    trial = out.trial
    links = facing = farms = figures = waiting = 0
    for side in range(4):
        slot = trial.beside[side] = out.holes[trial.slot].beside[side]
        hole, ports = out.holes[slot], SIDE_PORTS << 4 * side
        links |= hole.links
        facing |= ports * (slot != NO_HOLE)
        farms |= ports * (hole.held & hole.farmed != 0)
        figures |= ports * (hole.held & hole.counted != 0)
        waiting |= (hole.counted != 0) << side
    trial.links_beside, trial.facing, trial.waiting_sides = links, facing, waiting
    trial.facing_farms, trial.facing_figures = farms, figures


@inline
def go_to_cell(out: Outlook, game: Game, slot: int, foresight: bool) -> None:
    """All that the rotations in one cell share."""
    trial, cell = out.trial, game.cells[slot]
    trial.slot, trial.x, trial.y = slot, cell.x, cell.y
    trial.near = sites_near(out, cell.x, cell.y)
    if foresight:
        _look_beside(out)


@inline
def begin_trial(out: Outlook, segments: int, fields: int) -> None:
    trial = out.trial
    trial.made, trial.fields, trial.copies = (1 << segments) - 1, fields, MAX_SEGMENTS
    trial.replaced_count = trial.link_count = trial.linked = trial.returned = trial.area_groups = 0
    trial.gain = 0.0


@inline
def end_trial(out: Outlook) -> None:
    trial = out.trial
    for index in range(USUAL_REPLACED):
        out.prospects[trial.replaced[index]].becomes = trial.replaced[index]
    for index in range(USUAL_REPLACED, trial.replaced_count):
        out.prospects[trial.replaced[index]].becomes = trial.replaced[index]
    trial.area_groups, trial.census = 0, out.census


@inline
def _replace(out: Outlook, root: int, index: int) -> None:
    trial = out.trial
    out.prospects[root].becomes, trial.replaced[trial.replaced_count] = index, root
    trial.replaced_count += 1
    trial.gain -= out.prospects[root].value


@inline
def changeable(out: Outlook, root: int) -> int:
    """The trial's own record for a feature on the table; a copy, if the tile has not joined it."""
    trial, index = out.trial, out.prospects[root].becomes
    if index == root:
        index = ON_TRIAL + trial.copies
        trial.made |= 1 << trial.copies
        trial.fields |= (out.prospects[root].form == FIELD) << trial.copies
        trial.copies += 1
        out.prospects[index] = out.prospects[root]
        out.prospects[index].becomes = index
        _replace(out, root, index)
    return index


@inline
def _absorb(total: Prospect, part: Prospect) -> None:
    twice = popcount(total.feature.doubled & part.feature.doubled)
    add_feature(total.feature, part.feature)
    total.feature.tiles -= twice
    total.effort += part.effort
    total.ties += part.ties
    total.spare += part.spare
    total.areas |= part.areas
    total.links |= part.links
    total.sites |= part.sites
    total.holes += part.holes
    total.live += part.live
    total.mine += part.mine


@kernel
def _unite(out: Outlook, kept: int, lost: int) -> None:
    """Two of the tile's segments, or one and a copy, turn out to be one feature."""
    total, part, trial = out.prospects[kept], out.prospects[lost], out.trial
    _absorb(total, part)
    total.feature.tiles -= part.origin == 0
    total.leads, total.segments = total.leads | part.leads, total.segments | part.segments
    total.ports |= part.ports
    trial.made &= ~(1 << (lost - ON_TRIAL))
    for segment in bits(part.segments):
        out.prospects[ON_TRIAL + segment].becomes = kept
    for index in range(trial.replaced_count):
        old = out.prospects[trial.replaced[index]]
        old.becomes = kept if old.becomes == lost else old.becomes


@inline
def _remove_hole(prospect: Prospect, hole: Hole, port: int) -> None:
    prospect.effort -= hole.effort[port >> 2]
    prospect.holes -= 1
    prospect.live -= hole.alive >> port & 1


@inline
def _join_neighbours(out: Outlook, shape: Shape, foresight: bool) -> None:
    hole = out.holes[out.trial.slot]
    for port in bits(shape.joining & hole.around.ports):
        index, root = out.prospects[ON_TRIAL + shape.at[port]].becomes, hole.around.roots[port]
        group, old = out.prospects[index], out.prospects[root]
        if group.feature.terrain != old.feature.terrain:
            group.feature.open -= 1
            out.prospects[changeable(out, root)].feature.open -= 1
            continue
        if old.becomes == root:
            _absorb(group, old)
            group.leads |= 1 << port
            _replace(out, root, index)
        elif old.becomes != index:
            group.leads |= (after(out, root).origin != 0) << port
            _unite(out, index, old.becomes)
        group.feature.open -= 2
    for port in bits(hole.counted if foresight else 0):
        _remove_hole(after(out, hole.around.roots[port]), hole, port)


@inline
def _change_hole(out: Outlook, rules: Rules, shape: Shape, side: int) -> None:
    """The tile narrows the choice for the empty cell on one side, for every road and city that waits there."""
    hole, pattern = out.holes[out.trial.beside[side]], pattern_beside(out, shape, side)
    own = out.prospects[ON_TRIAL + shape.at[4 * side + 1]].becomes
    own_ports, neighbours = 2 << 4 * (side ^ 2), popcount(hole.sides) + 1
    for port in bits(hole.counted):
        root = hole.around.roots[port]
        index, ports = changeable(out, root), matching(hole.around.roots, root) & MIDDLE_PORTS
        _remove_hole(out.prospects[index], hole, port)
        if index == own:
            own_ports |= ports
        else:
            add_hole(out, rules, out.prospects[index], ending_question(pattern, ports), neighbours)
    if shape.built >> side & 1:
        add_hole(out, rules, out.prospects[own], ending_question(pattern, own_ports), neighbours)


@apart
def _gain_on_features(out: Outlook, game: Game, rules: Rules, foresight: bool) -> float:
    trial = out.trial
    gain, areas, held, held_ports, links, sites = trial.gain, 0, 0, 0, 0, 0
    for offset in bits(trial.made & ~trial.fields):
        prospect = out.prospects[ON_TRIAL + offset]
        settle_owners(out, game, rules, prospect)
        forecast(out, rules, prospect, foresight)
        prospect.value = feature_value(out, prospect, foresight)
        gain += prospect.value
        trial.returned += prospect.mine * (prospect.feature.open == 0)
        if prospect.areas:
            enter_area(trial.census, prospect, foresight)
            areas |= prospect.areas
            trial.area_groups |= (prospect.areas & (prospect.areas - 1) != 0) << offset
        held, held_ports = held | (prospect.seats != 0) << offset, held_ports | prospect.ports * (prospect.seats != 0)
        links, sites = links | prospect.links, sites | prospect.sites
    for offset in bits(trial.made & trial.fields):
        prospect = out.prospects[ON_TRIAL + offset]
        settle_owners(out, game, rules, prospect)
        prospect.points = field_points(out, rules, prospect, foresight)
        prospect.value = field_value(out, prospect, prospect.points, foresight)
        gain += prospect.value
        held, held_ports = held | (prospect.seats != 0) << offset, held_ports | prospect.ports * (prospect.seats != 0)
        links, sites = links | prospect.links, sites | prospect.sites
    for index in range(out.farm_count if areas & ((1 << TABLE_AREAS) - 1) else 0):
        farm = out.prospects[out.farms[index]]
        if (farm.areas & areas) * (farm.becomes == out.farms[index]):
            gain += field_value(out, farm, field_points(out, rules, farm, foresight), foresight) - farm.value
    trial.areas, trial.held, trial.held_ports = areas, held, held_ports
    trial.links_touched, trial.sites_touched = links, sites
    return gain


@kernel
def _carry_link(out: Outlook, old: Link, shape: Shape) -> None:
    trial = out.trial
    link = trial.links[trial.link_count]
    link.first, link.second = out.prospects[old.first].becomes, out.prospects[old.second].becomes
    if old.slot == trial.slot or link.first == link.second:
        return
    link.first_ports, link.second_ports, link.slot = old.first_ports, old.second_ports, old.slot
    link.pattern, link.share, link.chance = old.pattern, old.share, old.chance
    for side in range(4 if trial.slot != NONE else 0):
        if trial.beside[side] == old.slot:
            link.pattern, link.chance = pattern_beside(out, shape, side), UNKNOWN
    trial.link_count += 1


@kernel
def _add_link(out: Outlook, pattern: int) -> None:
    trial = out.trial
    link, repeated = trial.links[trial.link_count], False
    for index in range(trial.link_count):
        other = trial.links[index]
        same = other.first + other.second == link.first + link.second and other.first in (link.first, link.second)
        if same and other.slot == link.slot:
            return
        repeated |= same
    link.pattern, link.chance, link.share = pattern, UNKNOWN, link_share(out, link, repeated)
    trial.link_count += trial.link_count < TRIAL_LINKS - 1


@inline
def _find_links(out: Outlook, shape: Shape, port: int) -> None:
    """Between the tile's segment at a port and the features across the hole there."""
    trial, side, own = out.trial, port >> 2, out.prospects[ON_TRIAL + shape.at[port]].becomes
    hole, mine = out.holes[trial.beside[side]], out.prospects[own]
    alike = hole.farmed if mine.form == FIELD else hole.counted
    for lead in bits(alike & (hole.held | -(mine.seats != 0))):
        root = hole.around.roots[lead]
        other = out.prospects[root].becomes
        if other != own and out.prospects[root].feature.terrain == mine.feature.terrain:
            link = trial.links[trial.link_count]
            link.first, link.second, link.slot = own, other, trial.beside[side]
            link.first_ports = 1 << (4 * (side ^ 2) + 2 - (port & 3))
            link.second_ports = matching(hole.around.roots, root)
            _add_link(out, pattern_beside(out, shape, side))


@apart
def _gain_on_links(out: Outlook, game: Game, rules: Rules) -> float:
    trial, gain, linked = out.trial, 0.0, 0
    shape, laid = rules.kinds[trial.kind].shapes[trial.rot], -(trial.slot != NONE)
    for index in bits(trial.links_touched | trial.links_beside & laid):
        gain -= out.links[index].value
        _carry_link(out, out.links[index], shape)
    ports = trial.held_ports & trial.facing | shape.farmed & trial.facing_farms | ~shape.farmed & trial.facing_figures
    for port in bits(shape.joining & ports & laid):
        _find_links(out, shape, port)
    for index in range(trial.link_count):
        link = trial.links[index]
        link.value = link_value(out, game, rules, link, out.prospects[link.first], out.prospects[link.second])
        gain += link.value
        linked |= _bit_of_record(out, link.first) | _bit_of_record(out, link.second)
    trial.linked = linked
    return gain


@inline
def _bit_of_record(out: Outlook, index: int) -> int:
    """None for one on the table."""
    return (index >= ON_TRIAL) << ((index - ON_TRIAL) & 63)


@kernel
def try_site(out: Outlook, game: Game, rules: Rules, index: int, foresight: bool) -> None:
    """Put a site, as the trial leaves it, into `trial.site`."""
    trial = out.trial
    trial.site = out.sites[index]
    if trial.slot != NONE:
        add_trial_tile(trial.site, out, game, rules, foresight)
    appraise_site(trial.site, out, game, rules, out.stance.back[trial.site.seat], foresight)


@apart
def _gain_on_sites(out: Outlook, game: Game, rules: Rules, sites: int, foresight: bool) -> float:
    trial, gain = out.trial, 0.0
    for index in bits(sites & (wrap(1 << out.site_count) - 1 if out.site_count < 64 else -1)):
        try_site(out, game, rules, index, foresight)
        site = trial.site
        gain += site.value - out.sites[index].value
        trial.returned += site.leaves and site.seat == out.stance.me and rules.figures[site.figure].meeple
        if out.has_aims:
            add_site_progress(out, rules, site, index, foresight)
    return gain


@inline
def trial_gain(out: Outlook, game: Game, rules: Rules, foresight: bool) -> float:
    """The gain from the records that the trial has made, tasks aside. Their progress is left in `aims.tried`."""
    trial = out.trial
    gain = _gain_on_features(out, game, rules, foresight)
    if foresight:
        gain += _gain_on_links(out, game, rules)
    if out.has_aims:
        begin_progress(out, game, rules, foresight)
    sites = trial.near | trial.sites_touched | (out.area_sites if trial.areas else 0)
    if sites:
        gain += _gain_on_sites(out, game, rules, sites, foresight)
    return gain


@inline
def lay_in_thought(out: Outlook, game: Game, rules: Rules, rot: int, foresight: bool) -> float:
    """Lay the tile that was taken up in the cell that was gone to. `end_trial` takes it away again."""
    trial, kind = out.trial, rules.kinds[out.trial.kind]
    shape, trial.rot = kind.shapes[rot], rot
    begin_trial(out, kind.segment_count, kind.fields)
    for segment in range(kind.segment_count):
        out.prospects[ON_TRIAL + segment] = trial.fresh[segment]
        out.prospects[ON_TRIAL + segment].ports = shape.ports[segment]
    _join_neighbours(out, shape, foresight)
    if foresight:
        for side in bits(shape.built & ~game.cells[trial.slot].sides | trial.waiting_sides):
            _change_hole(out, rules, shape, side)
    return trial_gain(out, game, rules, foresight)


@kernel
def gain_from_figure(out: Outlook, game: Game, rules: Rules, index: int, figure: int, foresight: bool) -> float:
    """From a figure of the decider on one of the trial's records, which is left in `trial.claimed`."""
    trial, stance, before = out.trial, out.stance, out.prospects[index]
    trial.claimed = before
    claimed, price = trial.claimed, figure_price(out, rules, figure)
    claimed.feature.strength += rules.figures[figure].strength << 8 * stance.me
    claimed.ties += price
    settle_owners(out, game, rules, claimed)
    if claimed.form == FIELD:
        claimed.value = field_value(out, claimed, claimed.points, foresight)
    else:
        forecast(out, rules, claimed, foresight)
        claimed.value = feature_value(out, claimed, foresight)
    gain = claimed.value - before.value - price
    if not foresight or claimed.feature.open == 0:
        return gain
    for place in range(trial.link_count * (trial.linked >> (index - ON_TRIAL) & 1)):
        link = trial.links[place]
        if index in (link.first, link.second):
            other = out.prospects[link.first + link.second - index]
            gain += link_value(out, game, rules, link, claimed, other) - link.value
    return gain + terms_of(out, claimed).claim
