"""The amounts of what is not on the map: figures at home, turns, tokens, tasks, and rules on the end and on turns."""

from typing import Annotated

from sim.core.events import announce_everywhere
from sim.core.jit import (
    F64,
    I64,
    Record,
    Row,
    bits,
    clear,
    clear_front,
    inline,
    kernel,
    local,
)
from sim.core.layout import COUNTED, NONE, TIMES, TOKENS, WORTH, Rules
from sim.core.rule_layout import (
    CELLS,
    COMPLETED,
    GAME_END,
    NOWHERE,
    OWNER,
    PUT_PIECE,
    SCORED,
    TURN_END,
    TURN_START,
    Span,
)
from sim.core.state import Game, Hand
from sim.core.tasks import standing_measure
from sim.core.worth import usual_rate
from sim.limits import MAX_FIGURE_KINDS
from strategies.core.learned import (
    AWAY,
    END,
    FOLLOWER_AWAY,
    FOLLOWER_HOME,
    HOME,
    INCOME,
    MEANS,
    TASK,
    TURN,
    Amounts,
    Setting,
    add,
    factor,
    settle,
    shape,
    weigh_all,
)
from strategies.core.mind import Mind
from strategies.core.value.figures import TURNS_PER_USE
from strategies.core.value.position import ValuedPosition
from strategies.core.value.prospects import Prospects, add_calls, deck_density, is_on_tiles
from strategies.core.value.standings import Stance
from strategies.core.value.tokens import USUAL_SIZE, effects_worth, value_of_tokens


class Supplies(Record):
    prospects: Prospects
    hand: Hand
    rate: F64  # the highest of a terrain
    priced: I64  # the kinds of figure that have either of the next two
    usual: Annotated[Row[F64], MAX_FIGURE_KINDS]  # what it should bring, beyond what a meeple's does
    following: Annotated[Row[F64], MAX_FIGURE_KINDS]  # the price of a special figure that is a follower


@kernel
def _usual_count(prospects: Prospects, game: Game, rules: Rules, terms: Span) -> tuple[float, float]:
    """The things and the points that it should find in a place of which nothing is known."""
    things = points = 0.0
    for index in range(terms.first, terms.end):
        term = rules.terms[index]
        tiles = 1 if term.where == NOWHERE else term.cell_count if term.where == CELLS else USUAL_SIZE
        found = tiles * deck_density(prospects, game, rules, index) if is_on_tiles(term) else 1.0
        things, points = things + found, points + found * term.points
    return things, points


@kernel
def _usual_gain(supplies: Supplies, stance: Stance, game: Game, rules: Rules, figure: int) -> float:
    """From its modifiers, the rules that name it, and the best of its roles in the general words."""
    prospects, modifier, best = supplies.prospects, rules.figures[figure].modifier, 0.0
    times, added = max(modifier.factor, modifier.end_factor), max(modifier.add_rate, modifier.end_add_rate)
    gain = USUAL_SIZE * (added + supplies.rate * (times - 1.0))
    for index in range(rules.rule_count):
        rule = rules.rules[index]
        if (
            rule.at_figure
            and rule.at_figures.kinds >> figure & 1
            and rule.at_figures.kinds & rules.followers != rules.followers
        ):
            each = effects_worth(prospects.tokens, prospects.function, stance, game, rules, rule, stance.me, 1)
            uses = max(1.0, stance.turns[stance.me] / TURNS_PER_USE) if rule.when in (COMPLETED, SCORED) else 1.0
            gain += uses * (_usual_count(prospects, game, rules, rule.counts)[1] + each)
    for index in range(rules.claim_count - rules.terrain_count):
        role = rules.roles[index]
        if role.has_terms and role.figures >> figure & 1 and not rules.figures[figure].meeple:
            count = role.stages[0] if role.stage_count else role.end
            best = max(best, _usual_count(prospects, game, rules, count.terms)[1])
    return max(0.0, gain + best)


@kernel
def begin_supplies(supplies: Supplies, stance: Stance, game: Game, rules: Rules, mind: Mind, foresight: bool) -> None:
    """What holds for a whole decision, after `evaluate`."""
    prospects, tokens, setting = supplies.prospects, supplies.prospects.tokens, local(Setting)
    prospects.function.factors, prospects.foresight, supplies.rate = mind.factors, foresight, 0.0
    prospects.decision, supplies.priced = prospects.decision + 1, 0
    prospects.loose = 0
    for index in bits(rules.open_errands):
        rule = rules.rules[index]
        is_free = rule.may and not (rule.has_subject or rule.at_markings or rule.price or rule.limit)
        for piece in bits(rule.act.kinds * (is_free and rule.act.what == PUT_PIECE)):
            prospects.loose |= rules.pieces[piece].is_single << piece
    if rules.teams:
        supplies.hand = mind.hand
    for terrain in range(rules.terrain_count):
        supplies.rate = max(supplies.rate, usual_rate(rules, terrain, True))
    settle(setting, stance.time, 0.0, 0.0)
    tokens.turn, tokens.titles = supplies.rate * factor(prospects.function, TURN, setting) * (game.now.left > 0), 0
    clear_front(tokens.to_come, rules.token_count)
    clear_front(tokens.holder_pay, rules.token_count)
    for index in range(rules.rule_count if rules.token_count else 0):
        rule, term = rules.rules[index], rules.terms[rules.rules[index].counts.first]
        tokens.titles |= (rule.record != NONE) << (rule.record & 63) | (rule.take != NONE) << (rule.take & 63)
        if rule.gain != NONE:
            each = deck_density(prospects, game, rules, rule.counts.first) if is_on_tiles(term) else 1.0 / USUAL_SIZE
            tokens.to_come[rule.gain] += each * game.now.left * rule.amount * rule.amount
    for figure in range(rules.figure_kind_count):
        supplies.usual[figure] = _usual_gain(supplies, stance, game, rules, figure) if foresight else 0.0
        supplies.following[figure] = stance.prices.own_reuse[figure] * (rules.special_figures >> figure & 1)
        supplies.priced |= (supplies.usual[figure] + supplies.following[figure] > 0) << figure


@inline
def add_figure(
    amounts: Amounts, supplies: Supplies, stance: Stance, seat: int, figure: int, count: int, away: bool
) -> None:
    stake = count * stance.stake[1 << seat]
    add(amounts, AWAY if away else HOME, stake * supplies.usual[figure])
    add(amounts, FOLLOWER_AWAY if away else FOLLOWER_HOME, stake * supplies.following[figure])


@inline
def _uses_paid_for(stance: Stance, game: Game, rules: Rules, seat: int) -> float:
    """The more there are for the turns that are left, the less each counts."""
    uses, turns = 0.0, stance.turns[seat]
    for index in range(rules.rule_count if rules.token_count else 0):
        rule = rules.rules[index]
        if rule.price_token != NONE:
            uses = max(uses, game.ledger.holdings.tokens[seat][rule.price_token] / rule.price)
    return uses * turns / (uses + turns) if uses else 0.0


@kernel
def _add_tasks(amounts: Amounts, hand: Hand, stance: Stance, game: Game, rules: Rules) -> None:
    """The standing ones that the forecast does not follow."""
    for place in range(hand.size):
        task = rules.tasks[hand.tasks[place]]
        if not task.scored and not hand.done[place] and task.measure in (TOKENS, TIMES, COUNTED, WORTH):
            share = min(1.0, standing_measure(game, rules, task, stance.me & 1) / max(1, task.threshold))
            add(amounts, TASK, stance.weights.task.prize * share * task.points / rules.points_to_win)


@kernel
def value_of_supplies(
    supplies: Supplies, amounts: Amounts, position: ValuedPosition, game: Game, rules: Rules
) -> float:
    """Leaves their amounts, and the value too."""
    prospects, stance, flow, order = supplies.prospects, position.board.stance, game.ledger.flow, game.order
    setting, mover, first = local(Setting), game.now.seat, flow.calls
    clear(amounts)
    for index in bits(rules.on[GAME_END] | rules.on[TURN_START] | rules.on[TURN_END]):
        rule = rules.rules[index]
        amounts.is_far |= not rule.may and (
            rule.has_subject or rule.at_figure or rule.at_markings != 0 or rule.who == OWNER
        )
    clear_front(prospects.tokens.holder_pay, rules.token_count)
    flow.at_end = True
    for index in bits(rules.on[GAME_END]):
        announce_everywhere(game, rules, index)
    flow.at_end = False
    add_calls(prospects, amounts, stance, game, rules, first, 1 << END)
    for seat in range(game.players):
        stake, game.now.seat = stance.stake[1 << seat], seat
        for index in bits((rules.on[TURN_START] | rules.on[TURN_END]) * (stance.turns[seat] > 0)):
            if not rules.rules[index].may:
                announce_everywhere(game, rules, index)
                add_calls(prospects, amounts, stance, game, rules, first, 1 << INCOME)
        for figure in bits(game.seats[seat].figures & supplies.priced):
            add_figure(amounts, supplies, stance, seat, figure, game.seats[seat].home[figure], False)
        add(amounts, MEANS, stake * supplies.rate * _uses_paid_for(stance, game, rules, seat))
        turns = (order.owed >> seat & 1) - min(order.skips[seat], stance.turns[seat])
        add(amounts, TURN, stake * turns * supplies.rate * (game.now.left > 0))
    game.now.seat = mover
    if position.tasks.heeded:
        amounts.is_far = True
        _add_tasks(amounts, supplies.hand, stance, game, rules)
    settle(setting, stance.time, 0.0, 0.0)
    turns = stance.turns[stance.me]
    shape(setting, False, turns / (turns + USUAL_SIZE), 0.0, False)
    value = value_of_tokens(prospects.tokens, prospects.function, stance, game, rules)
    amounts.value = value + weigh_all(prospects.function, amounts, setting)
    return amounts.value
