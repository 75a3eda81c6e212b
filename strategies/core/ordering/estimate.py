"""Expert's estimate of a placement: a hopeful guess at its gain, to pick the few that get a trial."""

from typing import Annotated

from sim.core.jit import F64, I8, I16, Flag, Record, Row, apart, bits, clear, inline, kernel, matching, one_if, popcount
from sim.core.layout import AREA, FIELD, Kind, Rules, Shape
from sim.core.state import MAX_CELLS, Game
from sim.core.worth import worth
from sim.limits import MAX_SEGMENTS
from strategies.core.ordering.candidates import SURE, Candidate, Candidates, Opening
from strategies.core.ordering.role_estimate import IN_BLOCK, IN_RING, RoleEstimates, from_new_roles, from_posts
from strategies.core.table.frontier import NO_HOLE, Frontier, Hole, hole_at
from strategies.core.table.unseen import tiles_that_fit
from strategies.core.value.board import Board
from strategies.core.value.features import Forecast, terms_of
from strategies.core.value.position import ValuedPosition
from strategies.core.value.posts import RING_CELLS, Posts
from strategies.core.value.standings import OURS, Stance, chances

USUAL_ENDERS = 0.3  # of the deck: the tiles that would end a feature at a fresh hole
UNUSED_PORTS = 0x8800  # with nothing at them: they fill a loop up to two rounds, which is easier to predict


class Stakes(Record):
    """What hangs on a hole."""

    at_risk: F64  # the value that needs it to be filled
    feared: F64  # the loss from its links
    lure: Annotated[Row[F64], 3]  # by form: the points of the best feature here that is not safely ours
    from_posts: F64  # what the tile in hand would do here for the roles around
    farm: I16  # that field, or 0
    stirring: Flag  # any of these is there


class Estimates(Record):
    price: F64  # of a meeple
    fresh_hole: F64  # its effort
    forms: Annotated[Row[I8], MAX_SEGMENTS]
    points: Annotated[Row[F64], MAX_SEGMENTS]  # what each segment adds to an unfinished feature
    swing: Annotated[Row[F64], MAX_SEGMENTS]
    alone: Annotated[Row[F64], 16]  # the gain from a figure on it
    best_alone: Annotated[Row[Annotated[Row[F64], 16]], 4]  # for each four segments: the best of any set of them, or 0
    stakes: Annotated[Row[Stakes], MAX_CELLS + 1]
    growing: Annotated[Row[I16], 4 * MAX_CELLS]  # the numbers of the candidates that join a road or city,
    narrowing: Annotated[Row[I16], 4 * MAX_CELLS]  # that lie beside a hole with stakes,
    crowded: Annotated[Row[I16], 4 * MAX_CELLS]  # and that have a figure's feature and another to join


@inline
def _stakes_of_features(stakes: Stakes, board: Board, hole: Hole) -> None:
    at_risk = 0.0
    for port in bits(hole.held):
        root = hole.around.roots[port]
        forecast, stake = board.features.forecasts[root], board.stance.stake
        at_risk += stake[forecast.seats] * forecast.chance * forecast.swing + forecast.ties * forecast.soon
        lure = forecast.points * one_if(forecast.side != OURS)
        stakes.farm += (root - stakes.farm) * ((forecast.form == FIELD) & (lure > stakes.lure[FIELD]))
        stakes.lure[forecast.form] = max(stakes.lure[forecast.form], lure)
    stakes.at_risk = at_risk
    stakes.stirring = (hole.held & hole.counted != 0) | (stakes.lure[FIELD] + stakes.feared > 0)


@kernel
def _find_stakes(estimates: Estimates, roles: RoleEstimates, position: ValuedPosition, game: Game) -> None:
    board, frontier, stance, stakes = position.board, position.board.frontier, position.board.stance, estimates.stakes
    for index in range(frontier.slot_count):
        clear(stakes[frontier.slots[index]])
    for index in range(position.links.count):
        stakes[position.links.all[index].slot].feared += max(0.0, -position.links.all[index].value)
    for index in range(frontier.held_count):
        _stakes_of_features(stakes[frontier.held_slots[index]], board, frontier.holes[frontier.held_slots[index]])
    for index in range(position.posts.count):
        post, gains = position.posts.all[index], roles.gains[index]
        at_risk = stance.weights.glance.block * (post.value - stance.stake[1 << post.seat] * post.end_pay)
        for y in range(post.y - 1, post.y + 2):
            for x in range(post.x - 1, post.x + 2):
                there = stakes[hole_at(game, x, y)]
                there.at_risk, there.stirring = there.at_risk + at_risk, True
                there.from_posts += gains[IN_BLOCK]
        for place in bits(RING_CELLS if post.wide else 0):
            stakes[hole_at(game, post.x + (place & 7) - 2, post.y + (place >> 3) - 2)].from_posts += gains[IN_RING]
    clear(stakes[NO_HOLE])


@apart
def _estimate_segments(estimates: Estimates, stance: Stance, rules: Rules, kind: Kind) -> None:
    """Each by itself, with a figure on it."""
    weights = stance.weights.glance
    estimates.fresh_hole = stance.crowding[1] / (USUAL_ENDERS * stance.left) + stance.per_turn
    for segment in range(kind.segment_count):
        feature, points, swing = kind.segments[segment], 0.0, 0.0
        estimates.forms[segment] = rules.terrains[feature.terrain].form
        hope = weights.new_city * popcount(kind.touches[segment]) * stance.time
        if estimates.forms[segment] != FIELD:
            points = worth(rules, feature, False)
            swing = worth(rules, feature, True) - points
            chance, soon = chances(stance, popcount(kind.shapes[0].sides[segment]) * estimates.fresh_hole, OURS)
            hope = chance * swing + soon * stance.prices.last[0] + weights.growth * stance.time
        estimates.points[segment], estimates.swing[segment] = points, swing
        estimates.alone[segment] = points + hope - estimates.price
    for group in range(kind.segment_count + 3 >> 2):
        best = estimates.best_alone[group]
        for place in range(4):
            alone = estimates.alone[4 * group + place] * one_if(4 * group + place < kind.segment_count)
            for others in range(1 << place):
                best[others | 1 << place] = max(best[others], alone)


@inline
def _estimate_cell(
    opening: Opening, estimates: Estimates, roles: RoleEstimates, board: Board, posts: Posts, game: Game, rules: Rules
) -> None:
    hole, cell, forecasts = board.frontier.holes[opening.slot], game.cells[opening.slot], board.features.forecasts
    farm, watching, hot_sides, sides, stakes = 0.0, 0, 0, 0, estimates.stakes[opening.slot]
    for port in bits(hole.farmed | UNUSED_PORTS << 4 * popcount(hole.farmed) & 0xFFFF):
        field = forecasts[hole.around.roots[port]]
        farm, sides = farm + field.points * one_if(field.seats == 0), sides | field.side
    for port in bits(hole.counted | hole.farmed if posts.any_in_feature else 0):
        watching |= forecasts[hole.around.roots[port]].posts
    for side in range(4):
        hot_sides |= estimates.stakes[hole.beside[side]].stirring << side
    opening.hot_sides, opening.farming, opening.farm = hot_sides, sides & OURS != 0, farm
    for_posts = from_posts(roles, posts, cell.x, cell.y, watching) if watching else stakes.from_posts
    opening.gain = for_posts + board.stance.weights.glance.link * stakes.feared
    role = from_new_roles(roles, board, game, rules, cell.x, cell.y, True) if roles.quick else 0.0
    opening.option = max(max(0.0, farm - estimates.price), role)


@inline
def _add(candidate: Candidate, gain: float, option: float) -> None:
    candidate.gain, candidate.option = candidate.gain + gain, max(candidate.option, option)


@inline
def _add_growth(
    candidate: Candidate, estimates: Estimates, stance: Stance, old: Forecast, rest: float, segment: int, ends: int
) -> None:
    """A segment leaves a road or city with some new open ends. `rest` is the effort of its other holes."""
    trust, holes, prices = terms_of(stance, old).trust, old.holes - 1 + ends, stance.prices
    effort = (rest + ends * estimates.fresh_hole) * one_if(holes > 0)
    chance, soon = chances(stance, effort, old.side | (old.side == 0))
    points = old.points - old.chance * old.swing * trust + estimates.points[segment]
    points += chance * (old.swing + estimates.swing[segment]) * (trust * one_if(holes != 0) + one_if(holes == 0))
    gain = stance.stake[old.seats] * (points - old.points) + old.ties * (soon - old.soon)
    gain += stance.weights.glance.finish * one_if(holes == 0) * (1.0 + one_if(old.posts != 0) * prices.last[1])
    _add(candidate, gain, points + soon * prices.last[0] - estimates.price - SURE * one_if(old.seats != 0))


@inline
def _add_narrowing(
    candidate: Candidate, opening: Opening, estimates: Estimates, board: Board, rules: Rules, shape: Shape, side: int
) -> None:
    """The tile narrows the hole on one side, and a figure may get in through that."""
    weights, touched, here = board.stance.weights.glance, candidate.touched, board.frontier.holes[candidate.slot]
    hole, stakes = board.frontier.holes[here.beside[side]], estimates.stakes[here.beside[side]]
    segment, field = shape.at[4 * side + 1], shape.at[4 * side]
    fitting = tiles_that_fit(board.unseen, rules, hole.pattern | shape.edges[side] << 4 * (side ^ 2))
    gain = weights.spoil * stakes.feared - stakes.at_risk * weights.narrow / (weights.narrow + fitting)
    form, fits = estimates.forms[segment], fitting > 0
    lure = stakes.lure[form] * weights.lure * one_if(fits & (form != FIELD))
    joined = touched >> field & 1 != 0
    parted = (not joined) | (matching(here.around.roots, stakes.farm) == 0)
    farm = stakes.lure[FIELD] * weights.farm_lure * one_if(fits & (form != AREA) & parted)
    gain += lure * one_if(touched >> segment & 1 != 0) + farm * one_if(joined & opening.farming)
    farmer = estimates.alone[field] + opening.farm * one_if(joined) + farm
    _add(candidate, gain, max(estimates.alone[segment] + lure, farmer))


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
def _estimate_alone(
    candidates: Candidates, estimates: Estimates, frontier: Frontier, kind: Kind
) -> tuple[int, int, int]:
    """Each candidate as if it met nothing. Returns how many are growing, narrowing and crowded."""
    growing = narrowing = crowded = 0
    for index in range(candidates.count):
        candidate = candidates.all[index]
        opening, hole = candidates.openings[candidate.opening], frontier.holes[candidate.slot]
        touched = kind.shapes[candidate.rot].touching[hole.sides]
        option = max(opening.option, estimates.best_alone[0][~touched & 15])
        for group in range(1, kind.segment_count + 3 >> 2):
            option = max(option, estimates.best_alone[group][~touched >> 4 * group & 15])
        candidate.gain, candidate.option, candidate.touched = opening.gain, option, touched
        estimates.growing[growing] = estimates.narrowing[narrowing] = estimates.crowded[crowded] = index
        growing, narrowing = growing + (hole.counted != 0), narrowing + (opening.hot_sides != 0)
        crowded += (hole.held != 0) & hole.mixed
    return growing, narrowing, crowded


@apart
def _estimate_growth(candidates: Candidates, estimates: Estimates, board: Board, kind: Kind, count: int) -> None:
    for index in range(count):
        candidate = candidates.all[estimates.growing[index]]
        hole, shape = board.frontier.holes[candidate.slot], kind.shapes[candidate.rot]
        for port in bits(hole.counted):
            old, segment = board.features.forecasts[hole.around.roots[port]], shape.at[port]
            ends = popcount(shape.sides[segment] & ~hole.sides)
            _add_growth(candidate, estimates, board.stance, old, old.effort - hole.effort[port >> 2], segment, ends)


@apart
def _estimate_narrowing(candidates: Candidates, estimates: Estimates, board: Board, rules: Rules, count: int) -> None:
    kind = rules.kinds[board.frontier.tile.kind]
    for index in range(count):
        candidate = candidates.all[estimates.narrowing[index]]
        opening = candidates.openings[candidate.opening]
        for side in bits(opening.hot_sides):
            _add_narrowing(candidate, opening, estimates, board, rules, kind.shapes[candidate.rot], side)


@apart
def estimate_all(
    candidates: Candidates,
    estimates: Estimates,
    roles: RoleEstimates,
    position: ValuedPosition,
    game: Game,
    rules: Rules,
) -> None:
    """Fill in each candidate's gain and option."""
    board, estimates.price = position.board, candidates.price
    kind = rules.kinds[board.frontier.tile.kind]
    _estimate_segments(estimates, board.stance, rules, kind)
    _find_stakes(estimates, roles, position, game)
    for index in range(candidates.opening_count):
        _estimate_cell(candidates.openings[index], estimates, roles, board, position.posts, game, rules)
    growing, narrowing, crowded = _estimate_alone(candidates, estimates, board.frontier, kind)
    _estimate_growth(candidates, estimates, board, kind, growing)
    _estimate_narrowing(candidates, estimates, board, rules, narrowing)
    for index in range(crowded):
        candidate = candidates.all[estimates.crowded[index]]
        merges = _merges(board.frontier.holes[candidate.slot], kind.shapes[candidate.rot])
        candidate.gain = candidate.gain * one_if(not merges) + SURE * one_if(merges)
        candidate.option *= one_if(not merges)
