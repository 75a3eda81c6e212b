"""A glance at every placement, to find the few that are worth a trial.

Without foresight the glance is an upper bound, so `greedy` misses nothing. With it, it is a guess that errs on the
hopeful side, and `expert` tries the best few.
"""

from sim.core.board import cell_at, distance, step_x, step_y
from sim.core.jit import bits, inline, kernel, lowest, matching, popcount
from sim.core.layout import AREA, FIELD, IN_FIELD, MARKINGS, MIDDLE_PORTS, NONE, TILES, Kind, Rules, Shape
from sim.core.roles import WHOLE_TILE, count_markings
from sim.core.scoring import worth
from sim.core.state import Game
from strategies.core.outlook import OURS, Hole, Outlook, Prospect
from strategies.core.prospects import chances, form_weights
from strategies.core.sites import add_tile, appraise_site
from strategies.core.supply import tiles_that_fit

SURE = 1e4  # a glance that always earns a trial
USUAL_ENDERS = 0.3  # of the deck: the tiles that would end a feature at a fresh hole


@kernel
def _glance_at_site(out: Outlook, game: Game, rules: Rules, index: int) -> None:
    """What the tile would do for a role from its block, from the ring around that, and from its field or roads."""
    site, kind, glance, tried = out.sites[index], rules.kinds[out.trial.kind], out.glance, out.trial.site
    role, stake = rules.roles[site.role], out.stance.stake[1 << site.seat]
    for away in range(1, 3):
        glance.from_site[index][away - 1] = 0.0
        if away == 1 or site.wide:
            out.trial.site = site
            add_tile(tried, out, game, role, kind, NONE, away)
            tried.effort *= 1.0 - (away == 1) / max(1, 9 - site.inner)
            appraise_site(tried, out, game, rules, out.stance.back[site.seat], True)
            glance.from_site[index][away - 1] = tried.value - site.value
    count = role.stages[site.stage] if site.stage < role.stage_count else role.end
    found = 1 if count.what == TILES else count_markings(kind, WHOLE_TILE, count.markings)
    things = found if count.what <= MARKINGS else 0.5 * (kind.border_count > 0)
    glance.from_site[index][2] = stake * count.points * things * (count.where >= IN_FIELD)


@kernel
def prepare_glance(out: Outlook, game: Game, rules: Rules, foresight: bool) -> None:
    """Once for the tile: each segment by itself, with a figure on it."""
    glance, stance, kind = out.glance, out.stance, rules.kinds[out.trial.kind]
    glance.price = stance.price[0] if out.offer.segments else SURE
    glance.fresh_hole = stance.crowding[1] / (USUAL_ENDERS * stance.left) + stance.per_turn
    glance.unsure = out.has_aims or rules.recallable != 0 or (out.offer.roles != 0 and not foresight)
    for segment in range(kind.segment_count):
        fresh, feature = out.trial.fresh[segment], kind.segments[segment]
        glance.unsure |= feature.special != 0 or feature.open == 0
        if fresh.form == FIELD:
            glance.unsure |= feature.end_extra != 0 or feature.end_scaled != 0
            glance.points[segment] = glance.swing[segment] = 0.0
            cities = out.weights.glance.new_city * popcount(kind.touches[segment]) * stance.time
            glance.alone[segment] = cities * foresight - glance.price
            continue
        glance.points[segment] = worth(rules, feature, False)
        glance.swing[segment] = worth(rules, feature, True) - glance.points[segment]
        chance, soon = chances(out, popcount(kind.shapes[0].sides[segment]) * glance.fresh_hole, OURS)
        hope = chance * glance.swing[segment] + soon * stance.price[0] + out.weights.glance.growth * stance.time
        glance.alone[segment] = glance.points[segment] + hope * foresight - glance.price
    for index in range(out.site_count if foresight else 0):
        _glance_at_site(out, game, rules, index)


@inline
def _sites_term(out: Outlook, x: int, y: int, watching: int, foresight: bool) -> float:
    total = 0.0
    for index in range(out.site_count):
        site, found = out.sites[index], out.glance.from_site[index]
        away = distance(site.x - x, site.y - y)
        if foresight:
            total += found[(away - 1) & 1] * (away <= 2) + found[2] * (watching >> index & 1)
        else:
            total += SURE * (away <= site.reach or watching >> index & 1)
    return total


@inline
def glance_at_cell(out: Outlook, game: Game, rules: Rules, slot: int, foresight: bool) -> None:
    """What the rotations in one cell share."""
    glance, hole, cell = out.glance, out.holes[slot], game.cells[slot]
    gain, farm, watching, terrains, doubled, held = SURE * glance.unsure, 0.0, 0, 0, 0, 0
    for port in bits(hole.leads):
        prospect = out.prospects[hole.around.roots[port]]
        terrain = 1 << prospect.feature.terrain
        doubled |= terrains & terrain
        terrains |= terrain
        held |= terrain * (prospect.seats != 0)
        watching |= prospect.sites
        farm += prospect.points * (prospect.form == FIELD and prospect.seats == 0)
    glance.farm, glance.hot_sides = farm - glance.price, 0
    glance.cell = gain + _sites_term(out, cell.x, cell.y, watching, foresight)
    if not foresight:
        glance.cell += SURE * (doubled & (held | ~(1 << rules.field)) != 0)
        return
    glance.around = hole.around
    for link in bits(hole.links):
        glance.cell += (
            out.weights.glance.link
            * abs(out.links[link].value)
            / (out.links[link].chance * out.links[link].share + 0.05)
        )
    for side in range(4):
        beside = cell_at(game, cell.x + step_x(side), cell.y + step_y(side))
        out.trial.beside[side] = beside
        glance.hot_sides |= (beside >= 0 and out.holes[max(beside, 0)].stirring) << side


@inline
def _grown(out: Outlook, prospect: Prospect, hole: Hole, port: int, segment: int, ends: int) -> tuple[float, float]:
    """The gain from a segment that leaves a road or city with some new open ends, and from a figure on it."""
    glance, stance = out.glance, out.stance
    holes = prospect.holes - 1 + ends
    effort = (prospect.effort - hole.effort[port] + ends * glance.fresh_hole) * (holes > 0)
    chance, soon = chances(out, effort, prospect.side or OURS)
    trust = form_weights(out, prospect).trust if holes else 1.0
    unfinished = prospect.points - prospect.chance * prospect.swing * form_weights(out, prospect).trust
    points = unfinished + glance.points[segment] + chance * (prospect.swing + glance.swing[segment]) * trust
    gain = stance.stake[prospect.seats] * (points - prospect.points) + prospect.ties * (soon - prospect.soon)
    gain += out.weights.glance.finish * (holes == 0) * (1.0 + (prospect.sites != 0) * stance.price[1])
    return gain, (points + soon * stance.price[0] - glance.price) if prospect.seats == 0 else -SURE


@inline
def _beside(out: Outlook, game: Game, rules: Rules, shape: Shape, side: int, touched: int) -> tuple[float, float]:
    """The gain from narrowing the hole on one side, and from a figure that may get in through it."""
    glance, slot = out.glance, out.trial.beside[side]
    hole, segment = out.holes[slot], shape.at[4 * side + 1]
    pattern = game.cells[slot].pattern | shape.edges[side] << 4 * (side ^ 2)
    fitting, weights = tiles_that_fit(out.supply, rules, pattern), out.weights.glance
    gain = -hole.at_risk * weights.narrow / (weights.narrow + fitting)
    form = out.trial.fresh[segment].form
    lure = hole.lure[form] * (weights.lure if form != FIELD else 0.0) * (fitting > 0)
    field = shape.at[4 * side]
    apart = touched >> field & 1 == 0 or matching(glance.around.roots, hole.farm) == 0
    farm = hole.lure[FIELD] * weights.farm_lure * (form != AREA and apart and fitting > 0)
    return gain + lure * (touched >> segment & 1), max(glance.alone[segment] + lure, glance.alone[field] + farm)


@inline
def glance_at(out: Outlook, game: Game, rules: Rules, kind: Kind, slot: int, rot: int, foresight: bool) -> float:
    """At one rotation in the cell last glanced at."""
    glance, hole, shape, sides = out.glance, out.holes[slot], kind.shapes[rot], game.cells[slot].sides
    gain, option, touched, free = glance.cell, max(0.0, glance.farm), 0, 0.0
    for segment in range(kind.segment_count):
        touches = shape.ports[segment] & hole.around.ports != 0
        touched |= touches << segment
        option = max(option, glance.alone[segment] - SURE * (touches and (foresight or glance.points[segment] != 0)))
    for port in bits(hole.counted):
        prospect, segment = out.prospects[hole.around.roots[port]], shape.at[port]
        ends = popcount(shape.sides[segment] & ~sides)
        if foresight:
            grown, claimed = _grown(out, prospect, hole, port, segment, ends)
            gain, option = gain + grown, max(option, claimed)
            continue
        ports = matching(hole.around.roots, hole.around.roots[port]) & MIDDLE_PORTS
        odd = ports & (ports - 1) != 0 or prospect.feature.special != 0
        odd |= prospect.feature.terrain != kind.segments[segment].terrain or (ends == 0 and prospect.feature.open == 1)
        gain += SURE * odd + out.stance.stake[prospect.seats] * glance.points[segment]
        free += (prospect.seats == 0) * max(0.0, prospect.points + glance.points[segment])
        option = max(option, (free - glance.price) * (prospect.seats == 0))
    for side in bits(glance.hot_sides):
        narrowed, lured = _beside(out, game, rules, shape, side, touched)
        gain, option = gain + narrowed, max(option, lured)
    return gain + option


@kernel
def _note_blocks(out: Outlook, game: Game) -> None:
    for index in range(out.site_count):
        site = out.sites[index]
        at_risk = out.weights.glance.block * (site.value - out.stance.stake[1 << site.seat] * site.end_pay)
        for y in range(site.y - 1, site.y + 2):
            for x in range(site.x - 1, site.x + 2):
                slot = cell_at(game, x, y)
                if slot >= 0:
                    out.holes[slot].at_risk += at_risk
                    out.holes[slot].stirring = True


@kernel
def note_stakes(out: Outlook, game: Game) -> None:
    """For each hole: the value that hangs on its being filled, and the features that it would be good to get into."""
    for word in range(game.count.words):
        for bit in bits(game.frontier[word].live):
            hole = out.holes[64 * word + bit]
            hole.at_risk, hole.farm = 0.0, NONE
            hole.lure[0] = hole.lure[1] = hole.lure[2] = 0.0
            for port in bits(hole.held):
                prospect = out.prospects[hole.around.roots[port]]
                stake = out.stance.stake[prospect.seats]
                hole.at_risk += stake * prospect.chance * prospect.swing + prospect.ties * prospect.soon
                lure = prospect.points * (
                    prospect.side != OURS or prospect.feature.strength >> 8 * lowest(prospect.seats) != prospect.lead
                )
                hole.farm = hole.around.roots[port] if prospect.form == FIELD and lure > hole.lure[FIELD] else hole.farm
                hole.lure[prospect.form] = max(hole.lure[prospect.form], lure)
            hole.stirring = hole.held & hole.counted != 0 or hole.lure[FIELD] > 0
    _note_blocks(out, game)
