"""What one feature or role does for a task, worked out from the task's data: steps made, and the odds of more."""

from sim.core.jit import bits, clear, kernel, popcount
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
    Rules,
    Task,
)
from sim.core.scoring import TEAM_SEATS, team_strength, worth
from sim.core.state import Game
from sim.limits import MAX_STAGES
from strategies.core.outlines import ring_effort, shape_effort
from strategies.core.outlook import DEAD, Outlook, Prospect, Site
from strategies.core.prospects import likely_areas, widened
from strategies.core.sites import density, tally_feature
from strategies.core.supply import markings_left

FRESH_HOLES = 2  # of a feature that is yet to be begun
USUAL_FITS = 12.0  # tiles that would end it at each


@kernel
def odds_of(out: Outlook, effort: float) -> float:
    """That the team makes an effort before the race is over."""
    load, weights = effort * out.aims.hurry, out.weights.task
    return 1.0 / (load * (weights.linear + weights.square * load) + 0.01) if effort < DEAD else 0.0


@kernel
def _shortfall_effort(out: Outlook, rules: Rules, task: Task, measure: int, holes: int) -> float:
    """Of the further tiles that a feature needs to reach a task's threshold, beyond those that close it."""
    weights, terrain = out.weights.task, rules.terrains[task.terrain]
    if task.measure == MARKED:
        tiles, supply, weight = (
            1.0 * (task.threshold - measure),
            markings_left(out.supply, task.markings),
            weights.marked_step,
        )
    else:
        rate = terrain.points if task.measure == WORTH else 1
        tiles = (task.threshold - measure) / max(0.01, 1.0 * rate) - holes
        supply = out.supply.extenders[task.terrain]
        weight = weights.area_step if terrain.form == AREA else weights.line_step
    if tiles <= 0:
        return 0.0
    return tiles * (weight / supply + out.stance.per_turn) if supply >= tiles else DEAD


@kernel
def _measure(out: Outlook, game: Game, rules: Rules, task: Task, prospect: Prospect) -> int:
    if task.measure == WORTH:
        return worth(rules, prospect.feature, True)
    if task.measure == SIZE:
        return prospect.feature.tiles
    count, tally = out.aims.count_of_markings, out.trial.site_tally
    count.what, count.markings = MARKINGS, task.markings
    clear(tally)
    tally_feature(tally, out, game, rules, prospect, count)
    return tally.number


@kernel
def _scored_step(
    out: Outlook, game: Game, rules: Rules, task: Task, prospect: Prospect, team: int, foresight: bool
) -> tuple[float, float]:
    holds, weights = prospect.seats & TEAM_SEATS << team != 0, out.weights.task
    if prospect.feature.open == 0:
        if holds and task.measure == SHAPED:
            return 1.0 * (shape_effort(out, game, rules, task, prospect, False) == 0), 0.0
        return 1.0 * (holds and _measure(out, game, rules, task, prospect) >= task.threshold), 0.0
    if not foresight:
        return 0.0, 0.0
    if task.measure == SHAPED:
        effort = shape_effort(out, game, rules, task, prospect, True)
    else:
        measure = _measure(out, game, rules, task, prospect)
        effort = prospect.effort + _shortfall_effort(out, rules, task, measure, prospect.holes)
    odds = odds_of(out, effort)
    if holds:
        return 0.0, odds
    share = weights.unheld if prospect.seats == 0 else weights.outnumbered
    return 0.0, odds * share / (1.0 + odds * (1.0 - share))


@kernel
def _closed_step(out: Outlook, task: Task, prospect: Prospect, team: int, foresight: bool) -> tuple[float, float]:
    feature = prospect.feature
    holds, rival = prospect.seats & TEAM_SEATS << team != 0, prospect.seats & TEAM_SEATS << (1 - team) != 0
    counts = (holds or not (task.own or task.lead)) - 1.0 * (task.lead and rival)
    if feature.open == 0:
        return counts * (task.size == 0 or feature.tiles == task.size), 0.0
    if not foresight or counts <= 0 or (task.size != 0 and feature.tiles + prospect.holes > task.size):
        return 0.0, 0.0
    odds = odds_of(out, prospect.effort + out.stance.per_turn * max(0, task.size - feature.tiles - prospect.holes))
    return 0.0, out.weights.task.close_hope * odds / (1.0 + odds)


@kernel
def feature_step(
    out: Outlook, game: Game, rules: Rules, task: Task, prospect: Prospect, team: int, foresight: bool
) -> tuple[float, float]:
    """For a task about the feature's terrain."""
    feature = prospect.feature
    if task.measure == OCCUPIED:
        rival = task.lead and team_strength(feature.strength, 1 - team) > 0
        return (feature.open > 0) * ((team_strength(feature.strength, team) > 0) - 1.0 * rival), 0.0
    if task.measure == BORDERED or prospect.form == FIELD:
        return 0.0, 0.0
    if task.measure == CLOSED:
        return _closed_step(out, task, prospect, team, foresight)
    if task.measure != RINGS:
        return _scored_step(out, game, rules, task, prospect, team, foresight)
    if (task.own or task.lead) and prospect.seats & TEAM_SEATS << team == 0:
        return 0.0, 0.0
    effort = ring_effort(out, game, rules, prospect) if foresight or feature.open == 0 else DEAD
    return 1.0 * (effort == 0), odds_of(out, effort) if effort else 0.0


@kernel
def site_step(out: Outlook, rules: Rules, task: Task, site: Site, team: int, foresight: bool) -> tuple[float, float]:
    place = rules.kinds[site.kind].role_place[site.role]
    if task.roles >> site.role & 1 == 0 or (task.place != NONE and task.place != place):
        return 0.0, 0.0
    ours = site.seat & 1 == team
    if not task.scored:
        return (not site.leaves) * (ours - 1.0 * (task.lead and not ours)), 0.0
    if not ours or site.waits == 0 or not foresight:
        return 1.0 * (ours and site.waits == 0 and site.pay >= task.threshold), 0.0
    count, weights = rules.roles[site.role].stages[min(site.stage, MAX_STAGES - 1)], out.weights.task
    coming = (9 - site.inner) * (count.what == TILES)
    things = max(0.0, (task.threshold - site.pay) / max(0.01, 1.0 * count.points) - coming)
    effort = site.waits * weights.role_effort
    if things > 0:
        effort += things * (weights.marked_step / (density(out, count) * out.stance.left + 0.001) + out.stance.per_turn)
    return 0.0, odds_of(out, effort) if site.waits < DEAD else 0.0


@kernel
def border_step(out: Outlook, rules: Rules, task: Task, areas: int) -> tuple[float, float]:
    """For the areas on a team's fields."""
    census, areas = out.trial.census, widened(out, areas) & out.of_terrain[task.terrain]
    if rules.farm_counts_unfinished:
        return 1.0 * popcount(areas & (census.finished | census.unfinished)), 0.0
    hope = out.weights.task.border_hope * likely_areas(census, areas)
    return 1.0 * popcount(areas & census.finished), hope


@kernel
def fresh_odds(out: Outlook, rules: Rules, task: Task) -> float:
    """Of one step, with nothing on the table to build on."""
    weights, draws = out.weights.task, out.stance.left / out.aims.hurry
    time = draws / weights.horizon
    if task.terrain == NONE:
        offers = 0
        for role in bits(task.roles):
            offers = max(offers, out.supply.offers[role])
        return offers / out.aims.hurry * (weights.fresh_role if task.scored else weights.occupy_role)
    if task.measure == OCCUPIED:
        return weights.occupy * time
    if task.measure in (BORDERED, CLOSED):
        return (weights.border if task.measure == BORDERED else weights.close) * time
    if task.measure in (SHAPED, RINGS):
        return (weights.fresh_shape if task.measure == SHAPED else weights.fresh_ring) * time
    effort = (FRESH_HOLES + 1) * (1.0 / USUAL_FITS + out.stance.per_turn)
    return weights.fresh * odds_of(out, effort + _shortfall_effort(out, rules, task, 0, FRESH_HOLES + 1))
