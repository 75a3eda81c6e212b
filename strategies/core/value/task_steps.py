"""What one feature or role does for a task, worked out from the task's data: steps made, and the odds of more."""

from sim.core.jit import bits, kernel, local, popcount
from sim.core.layout import (
    AREA,
    BORDERED,
    CLOSED,
    FIELD,
    MARKED,
    MARKINGS,
    NONE,
    OCCUPIED,
    RINGS,
    SHAPED,
    SIZE,
    TILES,
    WORTH,
    Count,
    Rules,
    Task,
)
from sim.core.scoring import TEAM_SEATS, team_strength
from sim.core.state import Game
from sim.core.worth import usual_rate, worth
from sim.limits import MAX_STAGES
from strategies.core.table.areas import likely_areas
from strategies.core.table.tallies import Tally
from strategies.core.table.unseen import density, markings_left
from strategies.core.team_weights import ByTask
from strategies.core.value.board import Board, tally_feature
from strategies.core.value.features import DEAD, Forecast, widened
from strategies.core.value.posts import Post
from strategies.core.value.shapes import ring_effort, shape_effort
from strategies.core.value.standings import Stance

FRESH_HOLES = 2  # of a feature that is yet to be begun
USUAL_FITS = 12.0  # tiles that would end it at each


@kernel
def for_sort(weights: ByTask, rules: Rules, task: Task) -> float:
    """One and the weight for a task's sort."""
    if task.terrain == NONE:
        weight = weights.role if task.scored else weights.occupy_role
    elif task.measure in (OCCUPIED, BORDERED, CLOSED):
        weight = weights.occupy if task.measure == OCCUPIED else weights.border
        weight = weights.close if task.measure == CLOSED else weight
    elif task.measure in (SHAPED, RINGS):
        weight = weights.shape if task.measure == SHAPED else weights.ring
    else:
        weight = weights.area if rules.terrains[task.terrain].form == AREA else weights.line
    return 1.0 + weight


@kernel
def odds_of(stance: Stance, effort: float) -> float:
    """That the team makes an effort before the race is over."""
    load, weights = effort * stance.task_hurry, stance.weights.task
    return 1.0 / (load * (weights.linear + weights.square * load) + 0.01) if effort < DEAD else 0.0


@kernel
def _shortfall_effort(board: Board, rules: Rules, task: Task, measure: int, holes: int) -> float:
    """Of the further tiles that a feature needs to reach a task's threshold, beyond those that close it."""
    weights, terrain = board.stance.weights.task, rules.terrains[task.terrain]
    if task.measure == MARKED:
        tiles, supply, weight = (
            1.0 * (task.threshold - measure),
            markings_left(board.unseen, task.markings),
            weights.marked_step,
        )
    else:
        rate = usual_rate(rules, task.terrain, True) if task.measure == WORTH else 1
        tiles = (task.threshold - measure) / max(0.01, 1.0 * rate) - holes
        supply = board.unseen.extenders[task.terrain]
        weight = weights.area_step if terrain.form == AREA else weights.line_step
    if tiles <= 0:
        return 0.0
    return tiles * (weight / supply + board.stance.per_turn) if supply >= tiles else DEAD


@kernel
def _measure(board: Board, game: Game, rules: Rules, task: Task, forecast: Forecast) -> int:
    if task.measure == WORTH:
        return worth(rules, forecast.feature, True)
    if task.measure == SIZE:
        return forecast.feature.tiles
    count, tally = local(Count), local(Tally)
    count.what, count.markings = MARKINGS, task.markings
    tally_feature(tally, board, game, rules, forecast, count)
    return tally.number


@kernel
def _scored_step(
    board: Board, game: Game, rules: Rules, task: Task, forecast: Forecast, team: int, foresight: bool
) -> tuple[float, float]:
    holds, weights = forecast.seats & TEAM_SEATS << team != 0, board.stance.weights.task
    if forecast.feature.open == 0:
        if holds and task.measure == SHAPED:
            return 1.0 * (shape_effort(board, game, rules, task, forecast, False) == 0), 0.0
        return 1.0 * (holds and _measure(board, game, rules, task, forecast) >= task.threshold), 0.0
    if not foresight:
        return 0.0, 0.0
    if task.measure == SHAPED:
        effort = shape_effort(board, game, rules, task, forecast, True)
    else:
        measure = _measure(board, game, rules, task, forecast)
        shortfall = _shortfall_effort(board, rules, task, measure, forecast.holes)
        effort = forecast.effort + shortfall
        effort += (shortfall > 0) * board.stance.weights.race.cut_short * board.stance.per_turn / max(1, forecast.holes)
    odds = odds_of(board.stance, effort)
    if holds:
        return 0.0, odds
    share = weights.unheld if forecast.seats == 0 else weights.outnumbered
    return 0.0, odds * share / (1.0 + odds * (1.0 - share))


@kernel
def _closed_step(stance: Stance, task: Task, forecast: Forecast, team: int, foresight: bool) -> tuple[float, float]:
    feature = forecast.feature
    holds, rival = forecast.seats & TEAM_SEATS << team != 0, forecast.seats & TEAM_SEATS << (1 - team) != 0
    counts = (holds or not (task.own or task.lead)) - 1.0 * (task.lead and rival)
    if feature.open == 0:
        return counts * (task.size == 0 or feature.tiles == task.size), 0.0
    if not foresight or counts <= 0 or (task.size != 0 and feature.tiles + forecast.holes > task.size):
        return 0.0, 0.0
    odds = odds_of(stance, forecast.effort + stance.per_turn * max(0, task.size - feature.tiles - forecast.holes))
    return 0.0, stance.weights.task.close_hope * odds / (1.0 + odds)


@kernel
def _occupies(rules: Rules, forecast: Forecast, team: int) -> bool:
    scores = forecast.seats & TEAM_SEATS << team != 0
    if forecast.feature.open == 0:
        return rules.occupy_finished and scores
    return scores if rules.occupy_by_majority else team_strength(forecast.feature.strength, team) > 0


@kernel
def _occupied_step(
    stance: Stance, rules: Rules, task: Task, forecast: Forecast, team: int, foresight: bool
) -> tuple[float, float]:
    """A feature stops counting when it is finished, so the hope runs against the step."""
    fragile, rival = stance.weights.race.fragile * foresight, task.lead and _occupies(rules, forecast, 1 - team)
    sure = _occupies(rules, forecast, team) - 1.0 * rival
    if sure == 0 or fragile == 0 or rules.occupy_finished or forecast.form == FIELD:
        return sure, 0.0
    odds = odds_of(stance, forecast.effort)
    return sure, -sure * fragile * odds / (1.0 + odds)


@kernel
def feature_step(
    board: Board, game: Game, rules: Rules, task: Task, forecast: Forecast, team: int, foresight: bool
) -> tuple[float, float]:
    """For a task about the feature's terrain."""
    feature = forecast.feature
    if task.measure == OCCUPIED:
        return _occupied_step(board.stance, rules, task, forecast, team, foresight)
    if task.measure == BORDERED or forecast.form == FIELD:
        return 0.0, 0.0
    if task.measure == CLOSED:
        return _closed_step(board.stance, task, forecast, team, foresight)
    if task.measure != RINGS:
        return _scored_step(board, game, rules, task, forecast, team, foresight)
    if (task.own or task.lead) and forecast.seats & TEAM_SEATS << team == 0:
        return 0.0, 0.0
    effort = ring_effort(board, game, rules, forecast) if foresight or feature.open == 0 else DEAD
    if feature.tiles < task.min_size:
        lacking = max(0, task.min_size - feature.tiles - feature.open)
        effort = effort + lacking * (1.0 / USUAL_FITS + board.stance.per_turn) if feature.open else DEAD
    return 1.0 * (effort == 0), odds_of(board.stance, effort) if effort else 0.0


@kernel
def post_step(board: Board, rules: Rules, task: Task, post: Post, team: int, foresight: bool) -> tuple[float, float]:
    place = rules.kinds[post.kind].role_place[post.role]
    if task.roles >> post.role & 1 == 0 or (task.place != NONE and task.place != place):
        return 0.0, 0.0
    ours = post.seat & 1 == team
    if not task.scored:
        return (not post.leaves) * (ours - 1.0 * (task.lead and not ours)), 0.0
    if not ours or post.waits == 0 or not foresight:
        return 1.0 * (ours and post.waits == 0 and post.pay >= task.threshold), 0.0
    count, weights = rules.roles[post.role].stages[min(post.stage, MAX_STAGES - 1)], board.stance.weights.task
    coming = (9 - post.inner) * (count.what == TILES)
    things = max(0.0, (task.threshold - post.pay) / max(0.01, 1.0 * count.points) - coming)
    effort = post.waits * weights.role_effort
    if things > 0:
        supply = density(board.unseen, count, board.stance.left) * board.stance.left
        effort += things * (weights.marked_step / (supply + 0.001) + board.stance.per_turn)
    return 0.0, odds_of(board.stance, effort) if post.waits < DEAD else 0.0


@kernel
def border_step(board: Board, rules: Rules, task: Task, areas: int) -> tuple[float, float]:
    """For the areas on a team's fields."""
    census, areas = board.areas.tried, widened(board.features, areas) & board.areas.of_terrain[task.terrain]
    if rules.farm_counts_unfinished:
        return 1.0 * popcount(areas & (census.finished | census.unfinished)), 0.0
    hope = board.stance.weights.task.border_hope * likely_areas(census, areas)
    return 1.0 * popcount(areas & census.finished), hope


@kernel
def fresh_odds(board: Board, rules: Rules, task: Task) -> float:
    """Of one step, with nothing on the table to build on."""
    weights, draws = board.stance.weights.task, board.stance.left / board.stance.task_hurry
    time = draws / weights.horizon
    if task.terrain == NONE:
        offers = 0
        for role in bits(task.roles):
            offers = max(offers, board.unseen.offers[role])
        return offers / board.stance.task_hurry * (weights.fresh_role if task.scored else weights.occupy_role)
    if task.measure == OCCUPIED:
        return weights.occupy * time
    if task.measure in (BORDERED, CLOSED):
        return (weights.border if task.measure == BORDERED else weights.close) * time
    if task.measure in (SHAPED, RINGS):
        return (weights.fresh_shape if task.measure == SHAPED else weights.fresh_ring) * time
    effort = (FRESH_HOLES + 1) * (1.0 / USUAL_FITS + board.stance.per_turn)
    return weights.fresh * odds_of(board.stance, effort + _shortfall_effort(board, rules, task, 0, FRESH_HOLES + 1))
