"""Expert's glance at a placement: a hopeful guess at its gain, to pick the few that are judged in full."""

from sim.core.jit import apart, bits, clear, inline, kernel, matching, one_if, popcount
from sim.core.layout import AREA, FIELD, Kind, Rules, Shape
from sim.core.scoring import worth
from sim.core.state import Game
from strategies.core.holes import hole_at
from strategies.core.outlook import NO_HOLE, OURS, SURE, Candidate, Hole, Opening, Outlook, Prospect
from strategies.core.prospects import chances, terms_of
from strategies.core.role_glances import from_new_roles, from_sites
from strategies.core.sites import RING_CELLS
from strategies.core.supply import tiles_that_fit

USUAL_ENDERS = 0.3  # of the deck: the tiles that would end a feature at a fresh hole
UNUSED_PORTS = 0x8800  # with nothing at them: they fill a loop up to two rounds, which is easier to predict


@inline
def _note_hole(out: Outlook, hole: Hole) -> None:
    stakes, at_risk = hole.stakes, 0.0
    for port in bits(hole.held):
        root = hole.around.roots[port]
        prospect = out.prospects[root]
        at_risk += out.stance.stake[prospect.seats] * prospect.chance * prospect.swing + prospect.ties * prospect.soon
        lure = prospect.points * one_if(prospect.side != OURS)
        stakes.farm += (root - stakes.farm) * ((prospect.form == FIELD) & (lure > stakes.lure[FIELD]))
        stakes.lure[prospect.form] = max(stakes.lure[prospect.form], lure)
    stakes.at_risk = at_risk
    stakes.stirring = (hole.held & hole.counted != 0) | (stakes.lure[FIELD] + stakes.feared > 0)


@kernel
def _note_stakes(out: Outlook, game: Game) -> None:
    """For each hole: the value that hangs on its being filled, and the features that it would be good to get into."""
    for index in range(out.slot_count):
        clear(out.holes[out.slots[index]].stakes)
    for index in range(out.link_count):
        out.holes[out.links[index].slot].stakes.feared += max(0.0, -out.links[index].value)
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
    for group in range(kind.segment_count + 3 >> 2):
        best = glance.best_alone[group]
        for place in range(4):
            alone = glance.alone[4 * group + place] * one_if(4 * group + place < kind.segment_count)
            for others in range(1 << place):
                best[others | 1 << place] = max(best[others], alone)
    _note_stakes(out, game)


@inline
def _guess_for_cell(out: Outlook, game: Game, rules: Rules, opening: Opening) -> None:
    glance, hole, cell = out.glance, out.holes[opening.slot], game.cells[opening.slot]
    farm, watching, hot_sides, sides, fields = 0.0, 0, 0, 0, hole.farmed
    for port in bits(fields | UNUSED_PORTS << 4 * popcount(fields) & 0xFFFF):
        prospect = out.prospects[hole.around.roots[port]]
        farm, sides = farm + prospect.points * one_if(prospect.seats == 0), sides | prospect.side
    for port in bits(hole.counted | hole.farmed if out.has_watchers else 0):
        watching |= out.prospects[hole.around.roots[port]].sites
    for side in range(4):
        hot_sides |= out.holes[hole.beside[side]].stakes.stirring << side
    opening.hot_sides, opening.farming, opening.farm = hot_sides, sides & OURS != 0, farm
    roles = from_sites(out, cell.x, cell.y, watching) if watching else hole.stakes.from_sites
    opening.gain = roles + out.weights.glance.link * hole.stakes.feared
    role = from_new_roles(out, game, rules, cell.x, cell.y, True) if glance.quick_roles else 0.0
    opening.option = max(max(0.0, farm - glance.price), role)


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
def _beside(out: Outlook, rules: Rules, candidate: Candidate, shape: Shape, side: int) -> tuple[float, float]:
    """The gain from narrowing the hole on one side, and from a figure that may get in through it."""
    glance, weights, touched = out.glance, out.weights.glance, candidate.touched
    opening, here = glance.openings[candidate.opening], out.holes[candidate.slot]
    hole = out.holes[here.beside[side]]
    stakes, segment, field = hole.stakes, shape.at[4 * side + 1], shape.at[4 * side]
    fitting = tiles_that_fit(out.supply, rules, hole.pattern | shape.edges[side] << 4 * (side ^ 2))
    gain = weights.spoil * stakes.feared - stakes.at_risk * weights.narrow / (weights.narrow + fitting)
    form, fits = out.trial.fresh[segment].form, fitting > 0
    lure = stakes.lure[form] * weights.lure * one_if(fits & (form != FIELD))
    joined = touched >> field & 1 != 0
    parted = (not joined) | (matching(here.around.roots, stakes.farm) == 0)
    farm = stakes.lure[FIELD] * weights.farm_lure * one_if(fits & (form != AREA) & parted)
    gain += lure * one_if(touched >> segment & 1 != 0) + farm * one_if(joined & opening.farming)
    return gain, max(glance.alone[segment] + lure, glance.alone[field] + opening.farm * one_if(joined) + farm)


@inline
def _merges(hole: Hole, shape: Shape) -> bool:
    """Whether the tile joins a feature that has a figure to another."""
    roots, others = hole.around.roots, 0
    for port in bits(hole.held):
        alike = matching(roots, roots[port])
        for place in bits(alike & shape.joining):
            others |= shape.ports[shape.at[place]] & ~alike
    return others & hole.around.ports != 0


@apart
def _begin_guesses(out: Outlook, kind: Kind) -> tuple[int, int, int]:
    """Guess for each candidate as if it met nothing, and count those that are listed for a closer look."""
    glance, growing, narrowing, crowded = out.glance, 0, 0, 0
    for index in range(glance.count):
        candidate = glance.candidates[index]
        opening, hole, shape = glance.openings[candidate.opening], out.holes[candidate.slot], kind.shapes[candidate.rot]
        touched = shape.touching[hole.sides]
        option = max(opening.option, glance.best_alone[0][~touched & 15])
        for group in range(1, kind.segment_count + 3 >> 2):
            option = max(option, glance.best_alone[group][~touched >> 4 * group & 15])
        candidate.gain, candidate.option, candidate.touched = opening.gain, option, touched
        glance.growing[growing] = glance.narrowing[narrowing] = glance.crowded[crowded] = index
        growing, narrowing = growing + (hole.counted != 0), narrowing + (opening.hot_sides != 0)
        crowded += (hole.held != 0) & hole.mixed
    return growing, narrowing, crowded


@inline
def _add(candidate: Candidate, gain: float, option: float) -> None:
    candidate.gain, candidate.option = candidate.gain + gain, max(candidate.option, option)


@apart
def _guess_for_cells(out: Outlook, game: Game, rules: Rules) -> None:
    for index in range(out.glance.opening_count):
        _guess_for_cell(out, game, rules, out.glance.openings[index])


@apart
def _guess_growth(out: Outlook, kind: Kind, count: int) -> None:
    for index in range(count):
        candidate = out.glance.candidates[out.glance.growing[index]]
        hole, shape = out.holes[candidate.slot], kind.shapes[candidate.rot]
        for port in bits(hole.counted):
            segment = shape.at[port]
            ends = popcount(shape.sides[segment] & ~hole.sides)
            gain, option = _grown(out, out.prospects[hole.around.roots[port]], hole, port, segment, ends)
            _add(candidate, gain, option)


@apart
def _guess_narrowing(out: Outlook, rules: Rules, kind: Kind, count: int) -> None:
    for index in range(count):
        candidate = out.glance.candidates[out.glance.narrowing[index]]
        for side in bits(out.glance.openings[candidate.opening].hot_sides):
            gain, option = _beside(out, rules, candidate, kind.shapes[candidate.rot], side)
            _add(candidate, gain, option)


@apart
def guess_all(out: Outlook, game: Game, rules: Rules, kind: Kind) -> None:
    """Fill in each candidate's gain and option."""
    glance = out.glance
    _guess_for_cells(out, game, rules)
    growing, narrowing, crowded = _begin_guesses(out, kind)
    _guess_growth(out, kind, growing)
    _guess_narrowing(out, rules, kind, narrowing)
    for index in range(crowded):
        candidate = glance.candidates[glance.crowded[index]]
        merges = _merges(out.holes[candidate.slot], kind.shapes[candidate.rot])
        candidate.gain = candidate.gain * one_if(not merges) + SURE * one_if(merges)
        candidate.option *= one_if(not merges)
