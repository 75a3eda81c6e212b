"""The gain of one move under mechanisms: make it on a spare table, let the rules finish the turn, and value that."""

from sim.core.flow import go_on
from sim.core.jit import F64, Record, inline, kernel
from sim.core.layout import NONE, Rules
from sim.core.listing import Moves, add_choices
from sim.core.moves import ADD_SECOND, CHOOSE, NO_SPOT, PLACE, STAY, TAKE_BACK, choice_of, figure_of, spot_of, verb_of
from sim.core.places import figure_count, nth_figure
from sim.core.roles import asked_post, settle_stay
from sim.core.rule_state import ENDING
from sim.core.state import SENDING, STAYING, Game, Hand, copy_game
from sim.core.steps import choose, place
from strategies.core.choosing.fixed_prices import for_new_figure, note_returned, value_at_fixed_prices
from strategies.core.choosing.ranking import WORST
from strategies.core.value.mechanisms import prepare_mechanisms, value_of_mechanisms
from strategies.core.value.pending import Pending
from strategies.core.value.position import ValuedPosition, evaluate_another


class Judge(Record):
    pending: Pending
    hand: Hand
    mechanisms: F64  # their part in the value of the position
    before: F64
    choices: Moves
    others: Moves
    spare: Game
    deeper: Game  # for a choice that a move leads to


@kernel
def begin_judging(
    judge: Judge, position: ValuedPosition, game: Game, rules: Rules, hand: Hand, foresight: bool
) -> None:
    """After `evaluate`."""
    if rules.teams:
        judge.hand = hand
    prepare_mechanisms(judge.pending, position, game, rules, foresight)
    judge.mechanisms = value_of_mechanisms(judge.pending, position, game, rules, hand, foresight)
    judge.before = value_at_fixed_prices(position, game, rules) + judge.mechanisms


@kernel
def _play_out(judge: Judge, table: Game, rules: Rules, chooser: int) -> bool:
    """Figures stay, and other choices take the first move. Stops, and says so, where `chooser` sends figures home."""
    while go_on(table, rules):
        if table.now.phase == STAYING:
            settle_stay(table, asked_post(table), True)
        elif table.now.phase == SENDING:
            if table.now.decider == chooser and table.ledger.flow.stage != ENDING:
                return True
            judge.others.count = 0
            add_choices(judge.others, table, rules)
            choose(table, rules, judge.others.moves[0])
    return False


@inline
def _puts_figure(move: int) -> bool:
    return choice_of(move) == ADD_SECOND or (verb_of(move) == PLACE and spot_of(move) not in (NO_SPOT, TAKE_BACK))


@kernel
def _value_after(
    judge: Judge, position: ValuedPosition, table: Game, rules: Rules, move: int, foresight: bool
) -> float:
    stance = position.board.stance
    evaluate_another(position, table, rules, False, foresight)
    value = value_at_fixed_prices(position, table, rules)
    value += value_of_mechanisms(judge.pending, position, table, rules, judge.hand, foresight)
    if not _puts_figure(move):
        return value
    if rules.followers >> figure_of(move) & 1 == 0:
        return value + foresight * stance.likings.figure[figure_of(move)]
    note_returned(stance, table, rules, figure_of(move))
    for number in range(min(figure_count(table), table.count.figures + position.posts.count)):
        figure = nth_figure(table, number)
        if figure.tile == table.count.tiles - 1 and figure.kind == figure_of(move):
            value += for_new_figure(position, table, rules, figure, number - table.count.figures, foresight)
    return value


@kernel
def gain_of(judge: Judge, position: ValuedPosition, game: Game, rules: Rules, move: int, foresight: bool) -> float:
    spare, best = judge.spare, WORST
    copy_game(spare, game, rules)
    spare.is_watched = False
    if verb_of(move) == PLACE:
        place(spare, rules, move)
    elif verb_of(move) == CHOOSE:
        choose(spare, rules, move)
    else:
        settle_stay(spare, asked_post(spare), move == STAY)
    if not _play_out(judge, spare, rules, game.now.decider if verb_of(move) == PLACE else NONE):
        return _value_after(judge, position, spare, rules, move, foresight) - judge.before
    judge.choices.count = 0
    add_choices(judge.choices, spare, rules)
    for index in range(judge.choices.count):
        copy_game(judge.deeper, spare, rules)
        choose(judge.deeper, rules, judge.choices.moves[index])
        _play_out(judge, judge.deeper, rules, NONE)
        best = max(best, _value_after(judge, position, judge.deeper, rules, move, foresight))
    return best - judge.before
