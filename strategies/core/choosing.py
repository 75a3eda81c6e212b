"""The one-ply choice: every placement with every figure, stay or go home, and which tile to keep."""

from typing import Annotated

from sim.core.board import find_fits
from sim.core.jit import F64, Record, Row, apart, bits, inline, kernel, local, lowest
from sim.core.layout import NONE, TILES, Rules
from sim.core.moves import (
    DRAW,
    GO_HOME,
    KEEP,
    ROLE_SPOT,
    SEGMENT_SPOT,
    STAY,
    TAKE_BACK,
    placement,
    with_figure,
    with_subject,
)
from sim.core.placing import allowed_segments, roles_on_offer, segments_for, take_back_refusal
from sim.core.roles import asked_post
from sim.core.state import KEEPING, PLACING, STAYING, Game
from sim.limits import MAX_DRAWN, MAX_SEGMENTS
from strategies.core.aims import take_aim, task_gain, task_gain_with_figure, task_gain_with_site
from strategies.core.bounds import is_idle
from strategies.core.mind import Mind
from strategies.core.outlook import ON_TRIAL, WORST, Outlook, Site
from strategies.core.picking import CERTAIN, list_placements, pick
from strategies.core.ranking import propose, start_ranking
from strategies.core.sighting import note_neighbours
from strategies.core.sites import add_trial_tile, appraise_site, look_around_site
from strategies.core.stance import figure_price
from strategies.core.survey import site_of, survey
from strategies.core.trial import end_trial, gain_from_figure, go_to_cell, lay_in_thought, take_up, try_site


@kernel
def look(out: Outlook, game: Game, rules: Rules, mind: Mind, foresight: bool) -> None:
    """Take in the table with a mind's weights and hand."""
    out.weights, out.ranking.stream = mind.weights, mind.stream
    out.has_aims = rules.teams and not mind.ignores_tasks
    survey(out, game, rules, game.now.decider, foresight)
    if out.has_aims:
        take_aim(out, game, rules, mind.hand, foresight)


@kernel
def offer_figures(out: Outlook, game: Game, rules: Rules, kind: int, join: int) -> None:
    """Take up a tile, with all that the mover may put on it. `join` is an action to be weighed beside, or NONE."""
    offer, now = out.offer, game.now
    take_up(out, rules, kind)
    offer.must_join, offer.join_gain = now.joins != NONE, WORST
    offer.segments = 0 if now.has_claimed else allowed_segments(game, rules, rules.kinds[kind])
    offer.roles = 0 if now.has_claimed or offer.must_join else roles_on_offer(game, rules, rules.kinds[kind])
    join = now.joins if offer.must_join else join
    offer.joinable = 0
    if join != NONE:
        claims = rules.actions[join].claims
        offer.joinable = allowed_segments(game, rules, rules.kinds[kind]) & segments_for(rules.kinds[kind], claims)
    offer.segments *= not offer.must_join


@apart
def _try_segments(out: Outlook, game: Game, rules: Rules, move: int, gain: float, foresight: bool) -> None:
    offer, figures = out.offer, game.seats[game.now.seat].figures & rules.meeples
    records = out.trial.made & ((1 << MAX_SEGMENTS) - 1) & ~(0 if offer.joinable else out.trial.held)
    waiting = figures
    while records and figures:  # each record with each figure: an inner loop of one round costs more to set up
        index, figure = ON_TRIAL + lowest(records), lowest(waiting)
        waiting &= waiting - 1
        records &= records - (waiting == 0)
        waiting = waiting or figures
        occupied = out.prospects[index].seats != 0
        segments = out.prospects[index].segments & (offer.joinable if occupied else offer.segments)
        if segments:
            total = gain + gain_from_figure(out, game, rules, index, figure, foresight)
            total += task_gain_with_figure(out, game, rules, index, foresight) if out.has_aims else 0.0
            if occupied and not offer.must_join:
                offer.join_gain = max(offer.join_gain, total)
            else:
                propose(out.ranking, with_figure(move, SEGMENT_SPOT + lowest(segments), figure), total)


@apart
def _look_around_roles(out: Outlook, game: Game, rules: Rules, foresight: bool) -> None:
    trial = out.trial
    for role in bits(out.offer.roles):
        site = trial.offered[role]
        site.seat, site.role, site.stage, site.kind, site.first = out.stance.me, role, 0, trial.kind, ON_TRIAL
        site.x, site.y = trial.x, trial.y
        look_around_site(site, out, game, rules, foresight)


@kernel
def gain_from_site(out: Outlook, game: Game, rules: Rules, site: Site, figure: int, foresight: bool) -> float:
    """From a figure of the decider in a new role, tasks included."""
    price, weights, site.figure = figure_price(out, rules, figure), out.weights, figure
    appraise_site(site, out, game, rules, price, foresight)
    gain = site.value - price
    if foresight and site.waits:
        counts_tiles = rules.roles[site.role].end.what == TILES
        liking = weights.role.claim if counts_tiles else weights.count.claim
        gain += liking * out.stance.time * min(1.0, max(0.0, site.points))
    return gain + (task_gain_with_site(out, rules, site, 1.0, foresight) if out.has_aims else 0.0)


@apart
def _try_roles(out: Outlook, game: Game, rules: Rules, move: int, gain: float, foresight: bool) -> None:
    trial = out.trial
    for role in bits(out.offer.roles):
        trial.site = trial.offered[role]
        add_trial_tile(trial.site, out, game, rules, foresight)
        for figure in bits(game.seats[game.now.seat].figures & rules.roles[role].figures):
            total = gain + gain_from_site(out, game, rules, trial.site, figure, foresight)
            propose(out.ranking, with_figure(move, ROLE_SPOT + role, figure), total)


@apart
def _try_taking_back(out: Outlook, game: Game, rules: Rules, move: int, gain: float, foresight: bool) -> None:
    trial = out.trial
    for index in range(out.site_count if trial.kind == game.now.tile else 0):
        if take_back_refusal(game, rules, index, trial.slot, trial.rot) == 0:
            try_site(out, game, rules, index, foresight)
            site = trial.site
            total = gain + site.end_pay + figure_price(out, rules, site.figure) - site.value
            total += task_gain_with_site(out, rules, site, -1.0, foresight) if out.has_aims else 0.0
            propose(out.ranking, with_subject(with_figure(move, TAKE_BACK, 0), index), total)


@inline
def _enter_cell(out: Outlook, game: Game, rules: Rules, slot: int, foresight: bool) -> None:
    if not foresight:
        note_neighbours(out, game, rules, slot)
    go_to_cell(out, game, slot, foresight)
    if out.offer.roles:
        _look_around_roles(out, game, rules, foresight)


@apart
def _try_rotation(out: Outlook, game: Game, rules: Rules, rot: int, foresight: bool) -> None:
    offer = out.offer
    gain, move = lay_in_thought(out, game, rules, rot, foresight), placement(out.trial.slot, rot)
    if not offer.must_join:
        propose(out.ranking, move, gain + (task_gain(out, rules) if out.has_aims else 0.0))
    if offer.segments | offer.joinable:
        _try_segments(out, game, rules, move, gain, foresight)
    if offer.roles:
        _try_roles(out, game, rules, move, gain, foresight)
    if rules.recallable:
        _try_taking_back(out, game, rules, move, gain, foresight)
    end_trial(out)


@kernel
def try_cell(out: Outlook, game: Game, rules: Rules, slot: int, rotations: int, foresight: bool) -> None:
    """Propose each way to lay the tile that was taken up in one cell."""
    _enter_cell(out, game, rules, slot, foresight)
    for rot in bits(rotations):
        _try_rotation(out, game, rules, rot, foresight)


@kernel
def rank_placements(out: Outlook, game: Game, rules: Rules, kind: int, join: int, size: int, foresight: bool) -> float:
    """Rank the moves with a tile whose fits are found, and return the best one's gain."""
    ranking, habit, glance = out.ranking, out.weights.habit, out.glance
    start_ranking(ranking, size, habit.slip)
    offer_figures(out, game, rules, kind, join)
    for attempt in range(2):
        list_placements(out, game, rules, habit.overlook * (attempt == 0 and not out.offer.must_join), foresight)
        if glance.count:
            break
    trials = int(habit.trials) + size - 1
    for _ in range(glance.count):
        promise, ranking.tie, slot, rot = pick(glance)
        trials -= promise < CERTAIN
        if trials < 0 or promise + habit.doubt + ranking.tie + ranking.slip <= ranking.floor:
            break
        if not foresight and is_idle(out, game, rules, game.cells[slot]):
            propose(ranking, placement(slot, rot), 0.0)
            continue
        _enter_cell(out, game, rules, slot, foresight)
        _try_rotation(out, game, rules, rot, foresight)
    return ranking.values[0]


@kernel
def rank_staying(out: Outlook, game: Game, rules: Rules, size: int, foresight: bool) -> None:
    post, site = game.posts[asked_post(game)], out.trial.site
    price = out.stance.back[post.seat] if rules.figures[post.kind].meeple else figure_price(out, rules, post.kind)
    site_of(site, out, game, rules, post, foresight)
    appraise_site(site, out, game, rules, price, foresight)
    start_ranking(out.ranking, size, out.weights.habit.slip)
    propose(out.ranking, GO_HOME, price)
    propose(out.ranking, STAY, site.value + out.weights.count.stay * out.stance.time)


class Gains(Record):
    of_tile: Annotated[Row[F64], MAX_DRAWN]


@kernel
def rank_keeping(out: Outlook, game: Game, rules: Rules, size: int, foresight: bool) -> None:
    """A tile that fits nowhere is replaced by any other."""
    gains = local(Gains)
    for index in range(game.now.drawn_count):
        kind = game.now.drawn[index]
        fits = find_fits(game, rules.kinds[kind])
        gains.of_tile[index] = rank_placements(out, game, rules, kind, NONE, 1, foresight) if fits else 0.0
    start_ranking(out.ranking, size, 0.0)
    for index in range(game.now.drawn_count):
        propose(out.ranking, with_subject(KEEP, index), gains.of_tile[index])


@inline
def rank_moves(out: Outlook, game: Game, rules: Rules, size: int, foresight: bool) -> None:
    """The decision at hand, purchases aside."""
    phase = game.now.phase
    if phase == PLACING:
        rank_placements(out, game, rules, game.now.tile, NONE, size, foresight)
    elif phase == STAYING:
        rank_staying(out, game, rules, size, foresight)
    elif phase == KEEPING:
        rank_keeping(out, game, rules, size, foresight)
    else:
        start_ranking(out.ranking, size, 0.0)
        propose(out.ranking, DRAW, 0.0)
