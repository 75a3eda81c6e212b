"""What a figure in a role should come to, worked out from the role's data alone."""

from sim.core.jit import apart, bits, inline, local, one_if, popcount
from sim.core.layout import (
    ALONG_ROADS,
    BLOCK,
    FINISHED,
    IN_FIELD,
    NONE,
    ROADS_FINISHED,
    SURROUNDED,
    TILES,
    Count,
    Role,
    Rules,
)
from sim.core.roles import end_count
from sim.core.state import STAY_ALWAYS, STAY_NEVER, Game
from strategies.core.table.areas import likely_areas
from strategies.core.table.frontier import root_of
from strategies.core.table.tallies import Tally
from strategies.core.table.unseen import density
from strategies.core.value.board import Board, tally_feature
from strategies.core.value.features import DEAD, after, widened
from strategies.core.value.fields import field_room
from strategies.core.value.posts import END, Post, Posts
from strategies.core.value.standings import OURS, THEIRS, Stance, chances


@inline
def _things(tally: Tally, board: Board, count: Count) -> tuple[float, float]:
    """What a tally comes to now, and how the finishing of cities should change that."""
    if not count.counts_features or count.terrain < 0:
        return tally.number, 0.0
    census, weights = board.areas.tried, board.stance.weights.count
    areas = widened(board.features, tally.areas) & board.areas.of_terrain[count.terrain]
    closing = weights.closing * likely_areas(census, areas)
    if count.what == FINISHED:
        return popcount(areas & census.finished), closing
    unfinished = popcount(areas & census.unfinished)
    return unfinished, (unfinished - closing) * weights.trust - unfinished


@inline
def _repeats(packed: int, index: int) -> bool:
    return index in (packed & 0x3FFF, packed >> 14 & 0x3FFF, packed >> 28 & 0x3FFF)


@apart
def _along_roads(
    post: Post, board: Board, game: Game, rules: Rules, count: Count, at_end: bool, foresight: bool
) -> tuple[float, float]:
    stance, forecasts, now, later, seen = board.stance, board.features.forecasts, 0.0, 0.0, 0
    for segment in bits(rules.kinds[post.kind].role_roads[post.role]):
        index = forecasts[root_of(game, post.first + segment)].becomes
        if not _repeats(seen, index):
            seen, road, tally = seen << 14 | index, forecasts[index], local(Tally)
            tally_feature(tally, board, game, rules, road, count)
            things, drift = _things(tally, board, count)
            now += things * (count.points if road.feature.open == 0 else count.unfinished_points)
            weights, chance = stance.weights.count, road.chance if at_end or count.when != ROADS_FINISHED else 1.0
            room = road.live * (weights.end_roads * stance.time if at_end else weights.roads)
            rate = count.unfinished_points + chance * (count.points - count.unfinished_points)
            later += (things + drift + room * density(board.unseen, count, stance.left)) * rate if foresight else 0.0
    return now, later


@inline
def _room(post: Post, stance: Stance, count: Count, at_end: bool) -> float:
    """The tiles that should yet come into a block or its ring, each as much as it is counted now."""
    weights = stance.weights
    empty = (9 - post.inner) * count.in_block + (16 - post.outer) * count.in_ring
    if at_end:
        share = weights.role.fill if count.what == TILES else weights.count.end_block
        return empty * share * (stance.left - 0.5) / (stance.left + weights.role.span * empty)
    return empty * (1.0 - weights.role.work if count.what == TILES else weights.count.block)


@inline
def _pay(
    post: Post, board: Board, game: Game, rules: Rules, count: Count, stage: int, foresight: bool
) -> tuple[float, float]:
    """What a count would pay now, and what it should pay when its time comes."""
    at_end = stage == END
    if count.where == ALONG_ROADS:
        return _along_roads(post, board, game, rules, count, at_end, foresight)
    stance, tally, room = board.stance, post.around[stage], 0.0
    if count.where == IN_FIELD:
        segment, tally = rules.kinds[post.kind].role_field[post.role], local(Tally)
        if segment != NONE:
            field, weights = after(board.features, root_of(game, post.first + segment)), stance.weights.count
            tally_feature(tally, board, game, rules, field, count)
            room = weights.end_field * stance.farm_time if at_end else weights.field * (9 - post.inner)
            room *= field_room(field, stance) if foresight else 0.0
    else:
        if count.what == TILES:
            tally.number = post.inner * count.in_block + post.outer * count.in_ring
        room = _room(post, stance, count, at_end) if foresight else 0.0
    things, drift = _things(tally, board, count)
    later = max(0.0, things + drift + room * density(board.unseen, count, stance.left)) if foresight else things
    return things * count.points, later * count.points


@inline
def _waiting(post: Post, board: Board, game: Game, rules: Rules, when: int, stage: int) -> tuple[int, float]:
    """The tiles that a stage still needs at the least, and their effort."""
    if when == ROADS_FINISHED:
        holes, effort = 0, 0.0
        for segment in bits(rules.kinds[post.kind].role_roads[post.role]):
            road = after(board.features, root_of(game, post.first + segment))
            holes, effort = holes + (road.feature.open > 0), effort + road.effort
        return holes, effort
    block = (9 - post.inner) * (when == SURROUNDED or stage == 0)
    ring = (16 - post.outer) * (when != SURROUNDED)
    return block + ring, post.effort * (block > 0) + ring * board.stance.weights.role.ring_turn / board.stance.left


@inline
def _value_stages(
    post: Post, board: Board, game: Game, rules: Rules, role: Role, first: int, back: float, foresight: bool
) -> None:
    """From the last stage back to the first, taking the better of staying and going home."""
    stance, stay = board.stance, game.limits[post.seat].stay
    weights, prices, side = stance.weights, stance.prices, OURS if stance.friends >> post.seat & 1 else THEIRS
    post.end_pay, end = _pay(post, board, game, rules, end_count(role, first), END, foresight)
    points, homecoming = (end if foresight else post.end_pay), 0.0
    end, post.waits, post.pay, post.leaves = points, DEAD, 0.0, False
    meeple = rules.figures[post.figure].meeple
    fixed, timely = (0.0, back) if meeple else (prices.own[post.figure], prices.own_reuse[post.figure])
    for stage in range(role.stage_count - 1, first - 1, -1):
        missing, effort = _waiting(post, board, game, rules, role.stages[stage].when, stage)
        if missing and not (foresight and effort < DEAD and missing <= stance.left):
            points, homecoming, post.waits, post.leaves = end, 0.0, DEAD, False
            continue
        load = effort * (1.0 if role.stages[stage].what == TILES else weights.count.effort)
        chance, soon = chances(stance, load, side) if missing else (1.0, 1.0)
        post.pay, later = _pay(post, board, game, rules, role.stages[stage], stage, foresight)
        soon *= weights.figure.back if missing else 1.0
        home = chance * fixed + soon * timely
        worth_staying = chance * (points + homecoming + weights.count.stay) > home
        stays = stage < role.stage_count - 1 and stay != STAY_NEVER and (stay == STAY_ALWAYS or worth_staying)
        points = chance * ((later if missing else post.pay) + points * one_if(stays)) + (1.0 - chance) * end
        homecoming = chance * homecoming if stays else home
        post.waits, post.leaves = effort if missing else 0.0, missing == 0 and (post.leaves or not stays)
    stake = stance.open_stake[1 << post.seat] if post.waits else stance.stake[1 << post.seat]
    post.points = points
    post.value = stake * points + stance.stake[1 << post.seat] * homecoming


@apart
def _value_any(post: Post, board: Board, game: Game, rules: Rules, back: float, foresight: bool) -> None:
    if rules.roles[post.role].has_terms:  # the learned function has all of it
        post.waits, post.leaves = DEAD, False
        post.pay = post.end_pay = post.points = post.value = 0.0
    else:
        _value_stages(post, board, game, rules, rules.roles[post.role], post.stage, back, foresight)


@apart
def value_post(post: Post, board: Board, game: Game, rules: Rules, back: float, foresight: bool) -> None:
    """`back` is a meeple's price. A role like the monk's is given as constants, so that LLVM drops all other cases."""
    role = rules.roles[post.role]
    if not role.like_monk or post.stage:
        _value_any(post, board, game, rules, back, foresight)
        return
    monk = local(Role)
    monk.stage_count, monk.stages[0].when = 1, SURROUNDED
    for count in (monk.stages[0], monk.end):
        count.where, count.what, count.points, count.in_block = BLOCK, TILES, role.end.points, True
    _value_stages(post, board, game, rules, monk, 0, back, foresight)


@inline
def value_of_roles(posts: Posts, board: Board, game: Game, rules: Rules, foresight: bool) -> float:
    total = 0.0
    for index in range(posts.count):
        post = posts.all[index]
        value_post(post, board, game, rules, board.stance.prices.back[post.seat], foresight)
        total += post.value
    return total
