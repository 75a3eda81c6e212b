"""A move's gain under mechanisms: make it, let the turn finish, value that table, and take it back."""

from typing import Annotated

from sim.core.errands import errand_at_hand
from sim.core.flow import go_on
from sim.core.jit import F64, I64, Flag, Record, Row, inline, kernel
from sim.core.layout import CHOOSING, NONE, PLACING, ROLLING, STAYING, Rules
from sim.core.listing import Moves, add_answers
from sim.core.moves import ANSWER, DECLINE, NO_SPOT, TAKE_BACK, figure_of, rule_of, spot_of
from sim.core.places import figure_count, nth_figure
from sim.core.rule_layout import SEND
from sim.core.rule_state import ENDING
from sim.core.state import Game, copy_game
from sim.core.steps import change_table, place
from sim.core.undo import Changes, Undo, list_changes, remember, take_back
from strategies.core.choosing.changes import gain_from_changes
from strategies.core.choosing.fixed_prices import for_new_figure, note_returned, value_at_fixed_prices
from strategies.core.choosing.ranking import WORST
from strategies.core.mind import Mind
from strategies.core.value.likings import liking_for_staying
from strategies.core.value.position import ValuedPosition, evaluate_another
from strategies.core.value.supplies import begin_supplies
from strategies.core.value.things import Things, read_things

LEVELS = 2  # of decisions with which a move may go on


class Level(Record):
    is_roll: Flag
    tried: I64
    gain: F64
    found: Moves
    undo: Undo


class Judge(Record):
    things: Things
    learned: F64  # their part in the value of the position
    before: F64
    is_marked: Flag  # the tile in hand has a marking that matters to a feature
    others: Moves
    changes: Changes
    spare: Game
    undo: Undo
    levels: Annotated[Row[Level], LEVELS]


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


@inline
def pass_over_open_errands(table: Game, rules: Rules) -> None:
    """From now on nobody takes an offer, or moves a piece where there is a choice."""
    for seat in range(table.players if rules.open_errands else 0):
        table.limits[seat].barred_rules |= rules.open_errands


@inline
def is_sending(table: Game, rules: Rules) -> bool:
    return table.now.phase == CHOOSING and rules.rules[table.now.source - rules.claim_count].act.what == SEND


@kernel
def plain_answer(found: Moves, table: Game, rules: Rules) -> int:
    """The first of those that it lists, which declines if any does; of a die, the middle face."""
    found.count = 0
    add_answers(found, table, rules)
    return found.moves[found.count >> 1 if table.now.phase == ROLLING else 0]


@kernel
def _goes_on(table: Game, rules: Rules, chooser: int, lays: bool) -> bool:
    """Whether the pending decision is the rest of a move: its roll, or a further choice that its player has in it."""
    if table.now.phase != CHOOSING or table.now.decider != chooser:
        return table.now.phase == ROLLING and not lays
    if lays:
        return is_sending(table, rules) and table.ledger.flow.stage != ENDING
    errand = errand_at_hand(table, rules)
    return errand.depth > 0 and not (rules.rules[errand.rule].act.walks or rules.rules[errand.rule].act.in_turn)


@kernel
def _play_out(judge: Judge, table: Game, rules: Rules, chooser: int, lays: bool) -> bool:
    """To the turn's end, by plain answers. Stops, and says so, where the move of `chooser` goes on."""
    while go_on(table, rules):
        if chooser != NONE and _goes_on(table, rules, chooser, lays):
            return True
        is_open = table.now.phase == CHOOSING and rules.open_errands >> table.now.source - rules.claim_count & 1 != 0
        pass_over_open_errands(table, rules)
        if not is_open:
            change_table(table, rules, plain_answer(judge.others, table, rules))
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
def _gain_at_end(judge: Judge, position: ValuedPosition, game: Game, rules: Rules, move: int, foresight: bool) -> float:
    answers = game.now.phase == CHOOSING
    if answers and not (position.tasks.heeded or judge.things.supplies.prospects.function.notes_inputs):
        list_changes(judge.changes, judge.undo, judge.spare, rules)
        return gain_from_changes(judge.things, judge.changes, position, game, judge.spare, rules) - judge.learned
    return _value_after(judge, position, judge.spare, rules, ANSWER if answers else move, foresight) - judge.before


@kernel
def _open_level(level: Level, table: Game, rules: Rules) -> None:
    level.found.count, level.tried, level.is_roll = 0, 0, table.now.phase == ROLLING
    level.gain = 0.0 if level.is_roll else WORST
    add_answers(level.found, table, rules)


@kernel
def _gain_further(
    judge: Judge, position: ValuedPosition, game: Game, rules: Rules, move: int, foresight: bool
) -> float:
    """The mean over each roll, and the best of each choice, with which a move goes on."""
    table, depth, lays = judge.spare, 0, game.now.phase == PLACING
    _open_level(judge.levels[0], table, rules)
    while True:
        level = judge.levels[depth]
        if level.tried < level.found.count:
            answer, level.tried = level.found.moves[level.tried], level.tried + 1
            remember(level.undo, table, rules, answer)
            change_table(table, rules, answer)
            if _play_out(judge, table, rules, NONE if lays or depth == LEVELS - 1 else game.now.decider, lays):
                depth += 1
                _open_level(judge.levels[depth], table, rules)
                continue
            gain = _gain_at_end(judge, position, game, rules, move, foresight)
        elif depth == 0:
            return level.gain
        else:
            gain, depth = level.gain, depth - 1
        level = judge.levels[depth]
        take_back(level.undo, table, rules)
        level.gain = level.gain + gain / level.found.count if level.is_roll else max(level.gain, gain)


@kernel
def gain_of(judge: Judge, position: ValuedPosition, game: Game, rules: Rules, move: int, foresight: bool) -> float:
    spare, lays, stance = judge.spare, game.now.phase == PLACING, position.board.stance
    remember(judge.undo, spare, rules, move)
    if lays:
        pass_over_open_errands(spare, rules)
        place(spare, rules, move)
    else:
        change_table(spare, rules, move)
    looks_on = (lays or game.now.phase == CHOOSING) and not judge.things.supplies.prospects.function.notes_inputs
    if _play_out(judge, spare, rules, game.now.decider if looks_on else NONE, lays):
        gain = _gain_further(judge, position, game, rules, move, foresight)
    else:
        gain = _gain_at_end(judge, position, game, rules, move, foresight)
    take_back(judge.undo, spare, rules)
    if game.now.phase == STAYING and move == DECLINE:
        gain += liking_for_staying(stance, game.now.source)
    if game.now.phase == CHOOSING and move != DECLINE and game.now.may_decline:
        gain += foresight * stance.likings.rule[rule_of(move)]
    return gain


@inline
def explain(judge: Judge, position: ValuedPosition, game: Game, rules: Rules, move: int, foresight: bool) -> None:
    """Leave the inputs of the learned function for the table after a move."""
    judge.things.supplies.prospects.function.notes_inputs = True
    gain_of(judge, position, game, rules, move, foresight)
    judge.things.supplies.prospects.function.notes_inputs = False
