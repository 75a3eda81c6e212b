"""Expert's glance at a placement: a hopeful guess at its gain, to pick the few that are judged in full."""

from sim.core.board import step_x, step_y
from sim.core.jit import apart, bits, clear, inline, kernel, matching, one_if, popcount
from sim.core.layout import AREA, FIELD, Kind, Rules, Shape
from sim.core.scoring import worth
from sim.core.state import Game
from strategies.core.outlook import NO_HOLE, OURS, SURE, Hole, Outlook, Prospect
from strategies.core.prospects import chances, terms_of
from strategies.core.role_glances import from_new_roles, from_sites
from strategies.core.sighting import hole_at
from strategies.core.sites import RING_CELLS
from strategies.core.supply import tiles_that_fit

USUAL_ENDERS = 0.3  # of the deck: the tiles that would end a feature at a fresh hole
UNUSED_PORTS = 0x8880  # with nothing at them: they fill a loop up to three rounds, which is easier to predict


@inline
def _note_hole(out: Outlook, hole: Hole) -> None:
    stakes, at_risk, feared = hole.stakes, 0.0, 0.0
    for port in bits(hole.held):
        root = hole.around.roots[port]
        prospect = out.prospects[root]
        at_risk += out.stance.stake[prospect.seats] * prospect.chance * prospect.swing + prospect.ties * prospect.soon
        lure = prospect.points * one_if(prospect.side != OURS)
        stakes.farm += (root - stakes.farm) * ((prospect.form == FIELD) & (lure > stakes.lure[FIELD]))
        stakes.lure[prospect.form] = max(stakes.lure[prospect.form], lure)
    for link in bits(hole.links):
        feared += max(0.0, -out.links[link].value)
    stakes.at_risk, stakes.feared = at_risk, feared
    stakes.stirring = (hole.held & hole.counted != 0) | (stakes.lure[FIELD] + feared > 0)


@kernel
def _note_stakes(out: Outlook, game: Game) -> None:
    """For each hole: the value that hangs on its being filled, and the features that it would be good to get into."""
    for index in range(out.slot_count):
        clear(out.holes[out.slots[index]].stakes)
    for index in range(out.held_count):
        _note_hole(out, out.holes[out.held_slots[index]])
    for index in range(out.site_count):
        site = out.sites[index]
        at_risk = out.weights.glance.block * (site.value - out.stance.stake[1 << site.seat] * site.end_pay)
        found = out.glance.from_site[index]
        for y in range(site.y - 1, site.y + 2):
            for x in range(site.x - 1, site.x + 2):
                stakes = out.holes[hole_at(game, x, y)].stakes
                stakes.at_risk, stakes.stirring = stakes.at_risk + at_risk, True
                stakes.from_sites += found[0]
        for place in bits(RING_CELLS if site.wide else 0):
            out.holes[hole_at(game, site.x + (place & 7) - 2, site.y + (place >> 3) - 2)].stakes.from_sites += found[1]
    clear(out.holes[NO_HOLE].stakes)


@apart
def prepare_guesses(out: Outlook, game: Game, rules: Rules) -> None:
    """Once for the tile: each segment by itself, with a figure on it."""
    glance, stance, kind, weights = out.glance, out.stance, rules.kinds[out.trial.kind], out.weights.glance
    glance.fresh_hole = stance.crowding[1] / (USUAL_ENDERS * stance.left) + stance.per_turn
    for segment in range(kind.segment_count):
        glance.points[segment] = glance.swing[segment] = 0.0
        hope = weights.new_city * popcount(kind.touches[segment]) * stance.time
        if out.trial.fresh[segment].form != FIELD:
            glance.points[segment] = worth(rules, kind.segments[segment], False)
            glance.swing[segment] = worth(rules, kind.segments[segment], True) - glance.points[segment]
            chance, soon = chances(out, popcount(kind.shapes[0].sides[segment]) * glance.fresh_hole, OURS)
            hope = chance * glance.swing[segment] + soon * stance.price[0] + weights.growth * stance.time
        glance.alone[segment] = glance.points[segment] + hope - glance.price
    _note_stakes(out, game)


@inline
def guess_for_cell(out: Outlook, game: Game, rules: Rules, slot: int) -> None:
    """What the rotations in one cell share."""
    glance, hole, cell = out.glance, out.holes[slot], game.cells[slot]
    farm, watching, hot_sides, farming = 0.0, 0, 0, False
    for port in bits(hole.leads | UNUSED_PORTS << 4 * popcount(hole.leads) & 0xFFFF):
        prospect = out.prospects[hole.around.roots[port]]
        watching |= prospect.sites
        farm += prospect.points * one_if((prospect.form == FIELD) & (prospect.seats == 0))
        farming |= (prospect.form == FIELD) & (prospect.side & OURS != 0)
    for side in range(4):
        beside = out.trial.beside[side] = hole_at(game, cell.x + step_x(side), cell.y + step_y(side))
        hot_sides |= out.holes[beside].stakes.stirring << side
    glance.hot_sides, glance.farming, glance.farm = hot_sides, farming, farm
    roles = from_sites(out, cell.x, cell.y, watching) if watching else hole.stakes.from_sites
    glance.cell = roles + out.weights.glance.link * hole.stakes.feared
    glance.role = from_new_roles(out, game, rules, cell.x, cell.y, True) if glance.quick_roles else 0.0


@inline
def _grown(out: Outlook, prospect: Prospect, hole: Hole, port: int, segment: int, ends: int) -> tuple[float, float]:
    """The gain from a segment that leaves a road or city with some new open ends, and from a figure on it."""
    glance, stance, trust = out.glance, out.stance, terms_of(out, prospect).trust
    holes = prospect.holes - 1 + ends
    effort = (prospect.effort - hole.effort[port >> 2] + ends * glance.fresh_hole) * one_if(holes > 0)
    chance, soon = chances(out, effort, prospect.side | (prospect.side == 0))
    unfinished = prospect.points - prospect.chance * prospect.swing * trust
    points = unfinished + glance.points[segment]
    points += chance * (prospect.swing + glance.swing[segment]) * (trust * one_if(holes != 0) + one_if(holes == 0))
    gain = stance.stake[prospect.seats] * (points - prospect.points) + prospect.ties * (soon - prospect.soon)
    gain += out.weights.glance.finish * one_if(holes == 0) * (1.0 + one_if(prospect.sites != 0) * stance.price[1])
    return gain, points + soon * stance.price[0] - glance.price - SURE * one_if(prospect.seats != 0)


@inline
def _beside(out: Outlook, rules: Rules, here: Hole, shape: Shape, side: int, touched: int) -> tuple[float, float]:
    """The gain from narrowing the hole on one side, and from a figure that may get in through it."""
    glance, hole, weights = out.glance, out.holes[out.trial.beside[side]], out.weights.glance
    stakes, segment, field = hole.stakes, shape.at[4 * side + 1], shape.at[4 * side]
    fitting = tiles_that_fit(out.supply, rules, hole.pattern | shape.edges[side] << 4 * (side ^ 2))
    gain = weights.spoil * stakes.feared - stakes.at_risk * weights.narrow / (weights.narrow + fitting)
    form, fits = out.trial.fresh[segment].form, fitting > 0
    lure = stakes.lure[form] * weights.lure * one_if(fits & (form != FIELD))
    joined = touched >> field & 1 != 0
    parted = (not joined) | (matching(here.around.roots, stakes.farm) == 0)
    farm = stakes.lure[FIELD] * weights.farm_lure * one_if(fits & (form != AREA) & parted)
    gain += lure * one_if(touched >> segment & 1 != 0) + farm * one_if(joined & glance.farming)
    return gain, max(glance.alone[segment] + lure, glance.alone[field] + glance.farm * one_if(joined) + farm)


@inline
def _merges(hole: Hole, shape: Shape) -> bool:
    """Whether the tile joins a feature that has a figure to another."""
    roots, others = hole.around.roots, 0
    for port in bits(hole.held):
        alike = matching(roots, roots[port])
        for place in bits(alike & shape.joining):
            others |= shape.ports[shape.at[place]] & ~alike
    return others & hole.around.ports != 0


@inline
def guess(out: Outlook, game: Game, rules: Rules, kind: Kind, slot: int, rot: int) -> float:
    """For one rotation in the cell last guessed for."""
    glance, hole, shape, sides = out.glance, out.holes[slot], kind.shapes[rot], game.cells[slot].sides
    if hole.held and hole.leads & (hole.leads - 1) and _merges(hole, shape):
        return SURE
    gain, option, touched = glance.cell, max(0.0, glance.farm - glance.price, glance.role), 0
    for segment in range(kind.segment_count):
        touches = shape.ports[segment] & hole.around.ports != 0
        touched |= touches << segment
        option = max(option, glance.alone[segment] - SURE * one_if(touches))
    for port in bits(hole.counted):
        segment = shape.at[port]
        prospect, ends = out.prospects[hole.around.roots[port]], popcount(shape.sides[segment] & ~sides)
        grown, claimed = _grown(out, prospect, hole, port, segment, ends)
        gain, option = gain + grown, max(option, claimed)
    for side in bits(glance.hot_sides):
        narrowed, lured = _beside(out, rules, hole, shape, side, touched)
        gain, option = gain + narrowed, max(option, lured)
    return gain + option
