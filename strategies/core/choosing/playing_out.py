"""A move's gain under mechanisms, from nothing: make it, let the turn finish, evaluate that table, and take it back."""

from sim.core.flow import go_on
from sim.core.jit import F64, Flag, Record, inline, kernel
from sim.core.layout import NONE, PLACING, SENDING, STAYING, Rules
from sim.core.listing import Moves, add_answers
from sim.core.moves import DECLINE, NO_SPOT, TAKE_BACK, figure_of, spot_of
from sim.core.places import figure_count, nth_figure
from sim.core.rule_state import ENDING
from sim.core.state import Game, copy_game
from sim.core.steps import change_table, place
from sim.core.undo import Changes, Undo, remember, take_back
from strategies.core.choosing.fixed_prices import for_new_figure, note_returned, value_at_fixed_prices
from strategies.core.choosing.ranking import WORST
from strategies.core.mind import Mind
from strategies.core.value.likings import liking_for_staying
from strategies.core.value.position import ValuedPosition, evaluate_another
from strategies.core.value.supplies import begin_supplies
from strategies.core.value.things import Things, read_things


class Judge(Record):
    things: Things
    learned: F64  # their part in the value of the position
    before: F64
    is_marked: Flag  # the tile in hand has a marking that matters to a feature
    choices: Moves
    others: Moves
    changes: Changes
    spare: Game
    undo: Undo
    deeper: Undo  # for a choice that a move leads to


@kernel
def begin_judging(judge: Judge, position: ValuedPosition, game: Game, rules: Rules) -> None:
    """Of the table that was last evaluated, after `begin_supplies`."""
    copy_game(judge.spare, game, rules)
    judge.spare.is_watched = False
    judge.learned = read_things(judge.things, position, judge.spare, rules)
    judge.before = value_at_fixed_prices(position, game, rules) + judge.learned


@inline
def begin_with_rules(
    judge: Judge, position: ValuedPosition, game: Game, rules: Rules, mind: Mind, foresight: bool
) -> None:
    """Once for a decision, after `evaluate`."""
    begin_supplies(judge.things.supplies, position.board.stance, game, rules, mind, foresight)
    begin_judging(judge, position, game, rules)


@kernel
def _play_out(judge: Judge, table: Game, rules: Rules, chooser: int) -> bool:
    """Each choice takes its first answer. Stops, and says so, where `chooser` sends figures home."""
    while go_on(table, rules):
        if table.now.phase == SENDING and table.now.decider == chooser and table.ledger.flow.stage != ENDING:
            return True
        judge.others.count = 0
        add_answers(judge.others, table, rules)
        change_table(table, rules, judge.others.moves[0])
    return False


@kernel
def _value_after(
    judge: Judge, position: ValuedPosition, table: Game, rules: Rules, move: int, foresight: bool
) -> float:
    stance = position.board.stance
    evaluate_another(position, table, rules, False, foresight)
    value = value_at_fixed_prices(position, table, rules)
    value += read_things(judge.things, position, table, rules)
    if spot_of(move) in (NO_SPOT, TAKE_BACK):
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
    spare, best, lays = judge.spare, WORST, game.now.phase == PLACING
    remember(judge.undo, spare, rules, move)
    if lays:
        place(spare, rules, move)
    else:
        change_table(spare, rules, move)
    judge.choices.count = 0
    looks_deeper = lays and not judge.things.supplies.prospects.function.notes_inputs
    if _play_out(judge, spare, rules, game.now.decider if looks_deeper else NONE):
        add_answers(judge.choices, spare, rules)
    else:
        best = _value_after(judge, position, spare, rules, move, foresight)
    for index in range(judge.choices.count):
        remember(judge.deeper, spare, rules, judge.choices.moves[index])
        change_table(spare, rules, judge.choices.moves[index])
        _play_out(judge, spare, rules, NONE)
        best = max(best, _value_after(judge, position, spare, rules, move, foresight))
        take_back(judge.deeper, spare, rules)
    take_back(judge.undo, spare, rules)
    if game.now.phase == STAYING and move == DECLINE:
        best += liking_for_staying(position.board.stance, game.now.source)
    return best - judge.before


@inline
def explain(judge: Judge, position: ValuedPosition, game: Game, rules: Rules, move: int, foresight: bool) -> None:
    """Leave the inputs of the learned function for the table after a move."""
    judge.things.supplies.prospects.function.notes_inputs = True
    gain_of(judge, position, game, rules, move, foresight)
    judge.things.supplies.prospects.function.notes_inputs = False
