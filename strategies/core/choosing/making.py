"""What a placement gains beyond its trial: it is made on the real engine, and what that changed is valued."""

from sim.core.decisions import FIGURE as A_FIGURE
from sim.core.flow import go_on
from sim.core.jit import inline, kernel, local
from sim.core.layout import FIELD, Rules
from sim.core.moves import DECLINE, NO_SPOT, ROLE_SPOT, SEGMENT_SPOT, TAKE_BACK, cell_of, figure_of, spot_of, subject_of
from sim.core.places import named_figure
from sim.core.rule_state import ENDING
from sim.core.state import Game, Standing, strength_of
from sim.core.steps import change_table, place
from sim.core.undo import FIGURE, list_changes, take_back
from sim.core.worth import worth
from strategies.core.choosing.placements import Chooser
from strategies.core.choosing.playing_out import Judge, is_sending, pass_over_open_errands, plain_answer
from strategies.core.choosing.ranking import WORST
from strategies.core.table.frontier import ON_TRIAL
from strategies.core.trial.gain import try_post, with_figure_on
from strategies.core.value.features import feature_value, forecast_feature, settle_owners
from strategies.core.value.fields import field_points, field_value
from strategies.core.value.figures import price_at_home
from strategies.core.value.held import forecast_of
from strategies.core.value.things import Touched, value_of_things


@kernel
def _gain_from_leaving(chooser: Chooser, game: Game, rules: Rules, figure: Standing, foresight: bool) -> float:
    """By the trial, if a figure that stood before the move goes home. Nothing for one that it sends home itself."""
    board, stance, left = chooser.position.board, chooser.position.board.stance, chooser.trial.claimed
    stake = stance.stake[1 << figure.seat]
    gain = stake * price_at_home(stance, rules, figure.seat, figure.kind)
    if figure.segment == 0:
        for index in range(chooser.position.posts.count):
            if game.posts[index].tile == figure.tile and game.posts[index].claim == figure.claim:
                post = try_post(chooser.trial, board, game, rules, chooser.position.posts.all[index], foresight)
                return 0.0 if post.leaves else gain - post.value
        return 0.0
    if figure.tile >= game.count.tiles or rules.followers >> figure.kind & 1 == 0:
        return 0.0
    forecast = forecast_of(board, game.root[figure.segment], game.count.segments)
    chooser.trial.claimed = forecast
    left.feature.strength -= strength_of(rules, figure)
    left.ties -= stake * stance.prices.back[figure.seat]
    settle_owners(left, board.features, stance, game, rules)
    if left.form == FIELD:
        points = field_points(forecast, board, rules, foresight)
        return gain + field_value(left, stance, points, foresight) - field_value(forecast, stance, points, foresight)
    forecast_feature(left, stance, rules, foresight)
    return (gain + feature_value(left, stance, foresight) - forecast.value) * (forecast.feature.open != 0)


@kernel
def _finish_turn(judge: Judge, chooser: Chooser, game: Game, rules: Rules, foresight: bool) -> None:
    """Whoever may send a figure home before the turn's end picks by the trial. All else is answered plainly."""
    made, found = judge.spare, judge.others
    while go_on(made, rules):
        best, most = plain_answer(found, made, rules), WORST
        sign = 1.0 if chooser.position.board.stance.friends >> made.now.decider & 1 else -1.0
        for index in range(found.count if is_sending(made, rules) and made.ledger.flow.stage != ENDING else 0):
            move, gain = found.moves[index], 0.0
            if move != DECLINE and cell_of(move) == A_FIGURE:
                gain = sign * _gain_from_leaving(chooser, game, rules, named_figure(made, subject_of(move)), foresight)
            best, most = (move, gain) if gain > most else (best, most)
        change_table(made, rules, best)


@kernel
def _unforeseen_points(chooser: Chooser, game: Game, made: Game, rules: Rules) -> float:
    """Those of rules, modifiers and roles in the general words."""
    stake, total = chooser.position.board.stance.stake, 0.0
    for index in range(game.ledger.flow.firings, made.ledger.flow.firings):
        total += stake[1 << made.ledger.firings[index].seat] * made.ledger.firings[index].points
    for index in range(game.count.scorings, made.count.scorings):
        scoring = made.scorings[index]
        if scoring.segment:
            total += stake[scoring.seats] * (scoring.points - worth(rules, made.features[scoring.segment], True))
        else:
            total += stake[scoring.seats] * scoring.points * rules.roles[scoring.claim - rules.terrain_count].has_terms
    return total


@inline
def _new_figure(made: Game, move: int) -> tuple[bool, int]:
    """Whether the move's figure still stands, and the strength that it has from a count."""
    count = made.count.posts if spot_of(move) >= ROLE_SPOT else made.count.figures
    for index in range(count - 1, -1, -1):
        figure = made.posts[index] if spot_of(move) >= ROLE_SPOT else made.figures[index]
        if figure.tile == made.count.tiles - 1:
            return True, figure.counted
    return False, 0


@kernel
def _with_special_figure(chooser: Chooser, game: Game, rules: Rules, move: int, counted: int, foresight: bool) -> float:
    """The trial's gain, which could not be known before the figure's strength was."""
    board, figure = chooser.position.board, figure_of(move)
    if rules.followers >> figure & 1 == 0:
        return chooser.bare_gain + foresight * board.stance.likings.figure[figure]
    index = board.features.forecasts[ON_TRIAL + spot_of(move) - SEGMENT_SPOT].becomes
    feature = board.features.forecasts[index].feature
    feature.strength += counted << 8 * board.stance.me
    gain = with_figure_on(chooser.gain, chooser.trial, chooser.position, game, rules, index, figure, foresight)
    feature.strength -= counted << 8 * board.stance.me
    return gain


@kernel
def _gain_from_all_leaving(judge: Judge, chooser: Chooser, game: Game, rules: Rules, move: int) -> float:
    gain, foresight = 0.0, judge.things.supplies.prospects.foresight
    list_changes(judge.changes, judge.undo, judge.spare, rules)
    for index in range(judge.changes.count):
        change = judge.changes.all[index]
        is_taken_back = spot_of(move) == TAKE_BACK and change.figure == subject_of(move)
        if change.kind == FIGURE and change.amount < 0 and not is_taken_back:
            gain += _gain_from_leaving(chooser, game, rules, named_figure(game, change.figure), foresight)
    return gain


@kernel
def made_gain(judge: Judge, chooser: Chooser, game: Game, rules: Rules, move: int, gain: float) -> float:
    """Of a move whose placement is on trial and remembered. `gain` is the trial's."""
    made, things, touched, spot = judge.spare, judge.things, local(Touched), spot_of(move)
    pass_over_open_errands(made, rules)
    place(made, rules, move)
    _finish_turn(judge, chooser, game, rules, things.supplies.prospects.foresight)
    fired, scored = made.ledger.flow.firings > game.ledger.flow.firings, made.count.scorings > game.count.scorings
    for index in range(game.ledger.flow.firings, made.ledger.flow.firings):
        touched.is_all |= made.ledger.firings[index].sent_home > 0 or made.ledger.firings[index].took_title
    touched.is_all |= made.ledger.flow.acts != game.ledger.flow.acts
    touched.first, touched.areas, touched.is_marked = game.count.segments, chooser.trial.areas, judge.is_marked
    touched.watchers = things.supplies.prospects.watches[cell_of(move)].any_tile
    for seat in range(game.players):
        touched.supplies |= (made.seats[seat].figures ^ game.seats[seat].figures) & things.supplies.priced != 0
    touched.supplies |= fired or (
        spot != NO_SPOT and (things.supplies.priced | ~rules.meeples) >> figure_of(move) & 1 != 0
    )
    if spot not in (NO_SPOT, TAKE_BACK):
        stands, counted = _new_figure(made, move)
        if spot < ROLE_SPOT and rules.special_figures >> figure_of(move) & 1:
            gain = _with_special_figure(chooser, game, rules, move, counted, things.supplies.prospects.foresight)
        is_general = spot >= ROLE_SPOT and rules.roles[spot - ROLE_SPOT].has_terms
        gain = gain if stands or (scored and not is_general) else chooser.bare_gain
    if fired or scored:
        gain += _unforeseen_points(chooser, game, made, rules)
    if touched.is_all or (scored and made.count.posts < game.count.posts + (spot >= ROLE_SPOT)):
        gain += _gain_from_all_leaving(judge, chooser, game, rules, move)
    gain += value_of_things(things, chooser.position, made, rules, touched) - judge.learned
    take_back(judge.undo, made, rules)
    return gain
