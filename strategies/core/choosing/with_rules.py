"""The choice under mechanisms. The forecast filters the moves, and the best few are made on the real engine.

The first move with a reason is always made. A later one is passed over if it could not get into the ranking even with
the most that the rules have added for each of its reasons.
"""

from typing import Annotated

from sim.core.figures import special_spots
from sim.core.jit import F64, I64, Flag, Record, Row, bits, clear, inline, kernel, lowest, mix
from sim.core.layout import CHOOSING, NONE, Rules
from sim.core.listing import Moves, add_answers
from sim.core.moves import (
    DECLINE,
    NO_SPOT,
    ROLE_SPOT,
    SEGMENT_SPOT,
    TAKE_BACK,
    figure_of,
    placement,
    rule_of,
    spot_of,
    subject_of,
    with_figure,
)
from sim.core.rule_layout import PUT_FIGURE, WHOLE_MAP
from sim.core.state import MAX_CELLS, Game
from sim.core.undo import Undo, remember
from strategies.core.choosing.making import made_gain
from strategies.core.choosing.placements import Chooser, put_on_trial, queue_placements
from strategies.core.choosing.playing_out import Judge, gain_of
from strategies.core.choosing.ranking import EACH_SORT, Ranking, floor_for, propose, start_ranking
from strategies.core.choosing.stirring import ANYWHERE, MARKED, Stirs, find_stirs, reasons_for
from strategies.core.ordering.picker import CERTAIN, pick
from strategies.core.table.frontier import ON_TRIAL
from strategies.core.trial.laying import undo
from strategies.core.value.features import after

SPOTS = 64


class Bonuses(Record):
    """The most that the rules have added to a move, for each reason that has been tried."""

    tried: I64
    most: Annotated[Row[F64], 64]


class SpotBonus(Record):
    key: I64
    extra: F64  # beyond the bonus of its placement


class Visit(Record):
    """Where it matters in which cell the tile goes, the first trial there gives the bonuses for its other rotations."""

    ranking: I64
    of_tile: F64
    of_figure: F64


class RuleChooser(Record):
    judge: Judge
    best: Ranking
    bare: Ranking  # the best placements without a figure, where rules have offers for those
    rankings: I64  # counts them
    made: I64  # the moves made in this decision
    is_remembered: Flag  # the placement on trial can be taken back
    hoped: F64  # the bonus of the placement on trial
    declining: F64  # the gain of that answer
    stirs: Stirs
    of_tiles: Bonuses
    of_figures: Bonuses
    spots: Annotated[Row[SpotBonus], SPOTS]
    visits: Annotated[Row[Visit], MAX_CELLS]
    answers: Moves
    laid: Undo  # a placement after which offers are weighed


@inline
def _most(bonuses: Bonuses, reasons: int) -> float:
    most = bonuses.most[0]
    for reason in bits(reasons & bonuses.tried & ~ANYWHERE):
        most = max(most, bonuses.most[reason])
    return most


@inline
def _note(bonuses: Bonuses, reasons: int, bonus: float) -> None:
    """That of ANYWHERE is for the moves that have no other reason."""
    for reason in bits(reasons & ~ANYWHERE or ANYWHERE):
        bonuses.most[reason] = max(bonuses.most[reason], bonus) if bonuses.tried >> reason & 1 else bonus
        bonuses.tried |= 1 << reason


@inline
def _is_new(bonuses: Bonuses, reasons: int) -> bool:
    return reasons & ~bonuses.tried & ~ANYWHERE != 0


@kernel
def _key_of_spot(stirs: Stirs, chooser: Chooser, rules: Rules, move: int, slot: int) -> int:
    """Alike for the moves that put the same figure on the same thing. 0 for one that no rule should notice."""
    spot, figure, board = spot_of(move), figure_of(move), chooser.position.board
    if spot in (NO_SPOT, TAKE_BACK):
        return mix(slot) | 1 if stirs.minds_bare and stirs.laying_matters else 0
    is_special, thing = stirs.named_figures >> figure & 1, 0
    by_cell = stirs.is_held_at or (spot >= ROLE_SPOT and stirs.ruled_roles >> spot - ROLE_SPOT & 1 != 0)
    is_noticed = is_special != 0 or by_cell or stirs.is_counted
    is_noticed |= spot >= ROLE_SPOT and stirs.claims < 0
    if spot < ROLE_SPOT:
        forecast = after(board.features, ON_TRIAL + spot - SEGMENT_SPOT)
        leads, may_pay = forecast.leads, stirs.claims >> forecast.feature.terrain & 1 != 0
        is_noticed |= may_pay
        for port in bits(leads):
            root = board.frontier.holes[slot].around.roots[port]
            if stirs.flags[root] & MARKED or ((is_special or may_pay) and port == lowest(leads)):
                is_noticed, thing = True, thing + root
    return mix(((thing or -spot) << 4 | figure * is_special) << 16 | (slot + 1) * by_cell) | 1 if is_noticed else 0


@kernel
def _weigh_move(
    rule_chooser: RuleChooser, chooser: Chooser, game: Game, rules: Rules, move: int, gain: float, must: bool
) -> float:
    """Make it if it is new or promising, or if it `must` be. Returns what its figure adds."""
    best, board = rule_chooser.best, chooser.position.board
    key = _key_of_spot(rule_chooser.stirs, chooser, rules, move, board.frontier.tile.slot)
    known = rule_chooser.spots[key >> 8 & SPOTS - 1]
    is_new, extra = key != 0 and known.key != key, known.extra * (key != 0 and known.key == key)
    hope = rule_chooser.hoped + extra + board.stance.weights.habit.hope + best.slip
    if is_new or must or gain + hope > floor_for(best, move):
        if not rule_chooser.is_remembered:
            remember(rule_chooser.judge.undo, rule_chooser.judge.spare, rules, move)
            rule_chooser.is_remembered = True
        value = made_gain(rule_chooser.judge, chooser, game, rules, move, gain)
        rule_chooser.made += 1
        propose(best, move, value)
        if key:
            extra = value - gain - rule_chooser.hoped if is_new else max(extra, value - gain - rule_chooser.hoped)
            known.key, known.extra = key, extra
        else:
            rule_chooser.hoped = value - gain
    return extra


@kernel
def _weigh_placement(
    rule_chooser: RuleChooser, chooser: Chooser, game: Game, rules: Rules, slot: int, rot: int, is_new: bool
) -> None:
    """With each figure that may go on it. The moves that no rule should notice come first, and tell its bonus."""
    ranking, stirs, foresight = (
        chooser.ranking,
        rule_chooser.stirs,
        rule_chooser.judge.things.supplies.prospects.foresight,
    )
    reasons, made, most = reasons_for(stirs, game, rules, slot, rot), rule_chooser.made, 0.0
    start_ranking(ranking, EACH_SORT, 0.0)
    put_on_trial(chooser, game, rules, slot, rot, foresight)
    rule_chooser.is_remembered, visit, noticed = False, rule_chooser.visits[slot], 0
    for place in range(ranking.count):
        if _key_of_spot(stirs, chooser, rules, ranking.moves[place], slot):
            noticed |= 1 << place
        else:
            must = is_new and made == rule_chooser.made
            _weigh_move(rule_chooser, chooser, game, rules, ranking.moves[place], ranking.values[place], must)
    if (rule_chooser.made > made or is_new) and not stirs.laying_matters:
        _note(rule_chooser.of_tiles, reasons, rule_chooser.hoped)
    for place in bits(noticed):
        extra = _weigh_move(rule_chooser, chooser, game, rules, ranking.moves[place], ranking.values[place], False)
        most = max(most, extra + ranking.values[place] - ranking.values[0])
    for figure in bits(game.seats[game.now.seat].figures & rules.special_figures):
        for spot in bits(special_spots(game, rules, figure, slot, rot)):
            move = with_figure(placement(slot, rot), spot, figure)
            extra = _weigh_move(rule_chooser, chooser, game, rules, move, chooser.bare_gain, False)
            most = max(most, extra + chooser.bare_gain - ranking.values[0])
    _note(rule_chooser.of_figures, stirs.reasons[slot].of_figure, most)
    visit.of_tile, visit.of_figure = rule_chooser.hoped, most
    if rules.offers:
        propose(rule_chooser.bare, placement(slot, rot), chooser.bare_gain + rule_chooser.hoped + rule_chooser.best.tie)
    undo(chooser.trial.changes, chooser.position.board)


@kernel
def _has_local_offer(game: Game, rules: Rules) -> bool:
    """Whether what a rule could offer in place of the turn's figure turns on where the tile goes."""
    found = False
    for index in bits(rules.offers):
        rule = rules.rules[index]
        may_come = rule.at_markings == 0 or rule.at_markings & rules.kinds[game.now.tile].marks != 0
        has_figure = rule.act.what != PUT_FIGURE or rule.act.kinds & game.seats[game.now.seat].figures != 0
        found |= may_come and has_figure and rule.act.aim != NONE and rules.terms[rule.act.aim].where != WHOLE_MAP
    return found


@kernel
def rank_with_rules(
    rule_chooser: RuleChooser, chooser: Chooser, game: Game, rules: Rules, size: int, foresight: bool
) -> float:
    """After `begin_judging`, with a tile in hand: leave the best moves in `best`, and return the first one's gain."""
    best, picker, stirs = rule_chooser.best, chooser.picker, rule_chooser.stirs
    habit, of_tiles, of_figures = (
        chooser.position.board.stance.weights.habit,
        rule_chooser.of_tiles,
        rule_chooser.of_figures,
    )
    queue_placements(chooser, game, rules, game.now.tile, NONE, foresight)
    find_stirs(stirs, rule_chooser.judge.things, game, rules, picker.offer.roles)
    rule_chooser.judge.is_marked = stirs.is_counted or stirs.is_held_at
    best.stream, rule_chooser.made, of_tiles.tried, of_figures.tried = chooser.ranking.stream, 0, 0, 0
    of_tiles.most[0] = of_figures.most[0] = 0.0
    start_ranking(best, size, habit.slip)
    clear(rule_chooser.spots)
    start_ranking(rule_chooser.bare, min(int(habit.trials), EACH_SORT - 1) if _has_local_offer(game, rules) else 1, 0.0)
    trials, rule_chooser.rankings = int(habit.trials) + size - 1, rule_chooser.rankings + 1
    for _ in range(picker.candidates.count):
        promise, best.tie, slot, rot = pick(picker)
        reasons, of_figure = reasons_for(stirs, game, rules, slot, rot), stirs.reasons[slot].of_figure
        visit = rule_chooser.visits[slot]
        is_first, trials = visit.ranking != rule_chooser.rankings, trials - (promise < CERTAIN)
        rule_chooser.hoped = visit.of_tile if stirs.laying_matters and not is_first else _most(of_tiles, reasons)
        extra = visit.of_figure if stirs.claiming_matters and not is_first else _most(of_figures, of_figure)
        is_new = is_first if stirs.laying_matters else _is_new(of_tiles, reasons)
        is_due = is_new or (is_first if stirs.claiming_matters else _is_new(of_figures, of_figure))
        promise += rule_chooser.hoped + extra + habit.doubt * (trials >= 0) + best.slip
        if (is_due or promise > best.floor) and rule_chooser.made < habit.made * size * (1 + is_due):
            visit.ranking = rule_chooser.rankings
            _weigh_placement(rule_chooser, chooser, game, rules, slot, rot, is_new)
    chooser.ranking.stream = best.stream
    return best.values[0]


@kernel
def rank_answers(
    rule_chooser: RuleChooser, chooser: Chooser, game: Game, rules: Rules, size: int, foresight: bool
) -> None:
    """To any decision but a placement. Of those that put the same thing on one feature, the first stands for all."""
    best, answers, judge = rule_chooser.best, rule_chooser.answers, rule_chooser.judge
    best.stream, answers.count = chooser.ranking.stream, 0
    add_answers(answers, game, rules)
    clear(rule_chooser.spots)
    start_ranking(best, size, chooser.position.board.stance.weights.habit.slip)
    for index in range(answers.count):
        move = answers.moves[index]
        if game.now.phase == CHOOSING and SEGMENT_SPOT <= spot_of(move) < ROLE_SPOT:
            root = game.root[game.tiles[subject_of(move)].first + spot_of(move) - SEGMENT_SPOT]
            key = mix(root << 12 | rule_of(move) << 4 | figure_of(move))
            known = rule_chooser.spots[key >> 8 & SPOTS - 1]
            if known.key == key:
                continue
            known.key = key
        gain = gain_of(judge, chooser.position, game, rules, move, foresight) if answers.count > 1 else 0.0
        rule_chooser.declining = gain if move == DECLINE else rule_chooser.declining
        propose(best, move, gain)
