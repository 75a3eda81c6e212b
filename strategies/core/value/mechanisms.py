"""The part of a position's value that rules on events, tokens and special figures add to that of `position`."""

from sim.core.jit import bits, kernel
from sim.core.layout import COUNTED, FIELD, TIMES, TOKENS, WORTH, Rules
from sim.core.state import Game, Hand
from sim.core.tasks import standing_measure
from strategies.core.value.counts import value_of_general_roles
from strategies.core.value.modifiers import (
    helper_price,
    priced_figures,
    share_kept,
    value_of_helpers,
    value_of_modifiers,
)
from strategies.core.value.pending import (
    Pending,
    value_of_end_rules,
    value_of_feature_rules,
    value_of_incomes,
    value_of_role_rules,
)
from strategies.core.value.position import ValuedPosition
from strategies.core.value.tokens import expect_tokens, value_of_tokens, value_of_turns

SPECIAL_FOLLOWER = 0.7  # the price of one that goes only on some features, against a meeple's
TASK_PURSUIT = 0.3  # the share of a win's prize for the whole way to a task that only these terms can follow


@kernel
def prepare_mechanisms(pending: Pending, position: ValuedPosition, game: Game, rules: Rules, foresight: bool) -> None:
    """Once for a decision, after `evaluate`."""
    stance = position.board.stance
    expect_tokens(pending.tokens, position.board, game, rules, foresight)
    pending.priced = priced_figures(rules)
    for figure in bits(rules.special_figures):
        is_follower = rules.followers >> figure & 1
        stance.prices.own_reuse[figure] = SPECIAL_FOLLOWER * stance.prices.back[stance.me] * is_follower


@kernel
def _value_on_features(pending: Pending, position: ValuedPosition, game: Game, rules: Rules, foresight: bool) -> float:
    board, total, waiting = position.board, 0.0, pending.kinds
    for index in range(game.count.figures):
        waiting[game.root[game.figures[index].segment]] = 0
    for index in range(game.count.figures):
        waiting[game.root[game.figures[index].segment]] |= 1 << game.figures[index].kind
    for index in range(game.count.figures):
        figure, value = game.figures[index], 0.0
        root = game.root[figure.segment]
        kinds, waiting[root] = waiting[root], 0
        forecast = board.features.forecasts[root]
        if foresight and pending.priced >> figure.kind & 1:
            price = helper_price(pending.tokens, board.stance, game, rules, figure.kind, figure.seat)
            waits = rules.followers >> figure.kind & 1 != 0 and forecast.form != FIELD
            value += board.stance.stake[1 << figure.seat] * price * (forecast.soon if waits else share_kept(forecast))
        if kinds and kinds & rules.modifying_figures | forecast.feature.special | rules.field_markings:
            value += value_of_modifiers(forecast, board.stance, game, rules, root)
        if kinds:
            value += value_of_feature_rules(pending, position, game, rules, root, kinds, foresight)
        pending.roots[pending.root_count] = root
        pending.root_count += value != 0
        total += value
    return total


@kernel
def _value_of_collecting(position: ValuedPosition, game: Game, rules: Rules, hand: Hand) -> float:
    """The way that the team has come towards its standing tasks on tokens, rules and counts."""
    stance, total = position.board.stance, 0.0
    for place in range(hand.size if position.tasks.heeded else 0):
        task = rules.tasks[hand.tasks[place]]
        if not task.scored and not hand.done[place] and task.measure in (TOKENS, TIMES, COUNTED, WORTH):
            share = min(1.0, standing_measure(game, rules, task, stance.me & 1) / max(1, task.threshold))
            total += TASK_PURSUIT * stance.weights.task.prize * share * task.points / rules.points_to_win
    return total


@kernel
def value_of_mechanisms(
    pending: Pending, position: ValuedPosition, game: Game, rules: Rules, hand: Hand, foresight: bool
) -> float:
    """Of the position that was last evaluated. `pending` is left with what a tile could change about it."""
    board, stance, tokens = position.board, position.board.stance, pending.tokens
    pending.watches.count = pending.root_count = 0
    return (
        value_of_tokens(tokens, stance, game, rules, foresight)
        + value_of_turns(tokens, stance, game)
        + value_of_end_rules(pending, position, game, rules, foresight)
        + value_of_incomes(pending, position, game, rules, foresight)
        + _value_on_features(pending, position, game, rules, foresight)
        + value_of_role_rules(pending, position, game, rules, foresight)
        + value_of_general_roles(pending.watches, position.posts, board, game, rules, foresight)
        + (value_of_helpers(tokens, stance, game, rules, pending.priced) if foresight else 0.0)
        + _value_of_collecting(position, game, rules, hand)
    )
