"""The learned part of a position's value: a sum over the things on the table.

It is taken once from nothing. After a move, only the things that the move has touched are read again.
"""

from typing import Annotated

from sim.core.board import distance
from sim.core.events import announce_everywhere
from sim.core.jit import (
    F64,
    I16,
    I64,
    Flag,
    Record,
    Row,
    apart,
    bits,
    clear,
    clear_front,
    inline,
    kernel,
    local,
    lowest,
    popcount,
)
from sim.core.layout import COUNTED, FIELD, NONE, TIMES, TOKENS, WORTH, Rules
from sim.core.rule_layout import CELLS, GAME_END, NOWHERE, OWNER, TURN_END, TURN_START, Span
from sim.core.state import ALL_FIGURES, ALL_SEGMENTS, Game, Hand
from sim.core.tasks import standing_measure
from sim.core.worth import usual_rate
from sim.limits import MAX_FIGURE_KINDS, MAX_PLAYERS
from strategies.core.learned import (
    AWAY,
    END,
    FOLLOWER_AWAY,
    FOLLOWER_HOME,
    FORM_COUNT,
    HOME,
    INCOME,
    OUTLET,
    POINTS,
    SWING,
    TASK,
    TIES,
    TURN,
    Amounts,
    Outlet,
    Setting,
    add,
    factor,
    settle,
    shape,
    weigh,
    weigh_all,
)
from strategies.core.mind import Mind
from strategies.core.value.board import Board
from strategies.core.value.features import Forecast, forecast_feature, settle_owners
from strategies.core.value.fields import field_points, field_room
from strategies.core.value.figures import meeples_at_home
from strategies.core.value.held import forecast_of, read_feature, read_role, settle_role
from strategies.core.value.position import ValuedPosition
from strategies.core.value.prospects import Prospects, add_calls, deck_density, is_on_tiles
from strategies.core.value.standings import SHARED, THEIRS, Stance
from strategies.core.value.tokens import USUAL_SIZE, effects_worth, value_of_tokens

SPARE = ALL_FIGURES  # the place of amounts that are not kept
OF_THE_TABLE = -(1 << 63)  # the bit with which the rules of the end and of each turn watch cells


class Touched(Record):
    """What a move has changed."""

    is_first: Flag  # there is none: the table is the one that was last evaluated, and its amounts are to be kept
    is_all: Flag
    is_marked: Flag  # the new tile has a marking that matters to a feature
    supplies: Flag  # tokens, turns, or the special figures at home
    first: I64  # the new tile's first segment
    watchers: I64  # of its cell
    areas: I64


class Things(Record):
    prospects: Prospects
    hand: Hand
    rate: F64  # the highest of a terrain
    usual: Annotated[Row[F64], MAX_FIGURE_KINDS]  # what one use of a special figure should bring; 0 for any other
    following: Annotated[Row[F64], MAX_FIGURE_KINDS]  # the price of one that is a follower
    rest: Amounts
    outlets: Annotated[Row[Annotated[Row[F64], FORM_COUNT]], MAX_PLAYERS]
    held: Forecast  # to work on
    stamp: I64
    seen: Annotated[Row[I64], ALL_SEGMENTS]  # by root
    number: Annotated[Row[I16], ALL_SEGMENTS]  # by root: its first figure
    of_features: Annotated[Row[Amounts], SPARE + 1]  # by that
    of_posts: Annotated[Row[Amounts], SPARE + 1]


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
def _usual_gain(things: Things, stance: Stance, game: Game, rules: Rules, figure: int) -> float:
    """From its modifiers, the rules that name it, and the best of its roles in the general words."""
    prospects, modifier, best = things.prospects, rules.figures[figure].modifier, 0.0
    times, added = max(modifier.factor, modifier.end_factor), max(modifier.add_rate, modifier.end_add_rate)
    gain = USUAL_SIZE * (added + things.rate * (times - 1.0))
    for index in range(rules.rule_count):
        rule = rules.rules[index]
        if rule.at_figure and rule.at_figures.kinds >> figure & 1 and rule.at_figures.kinds != rules.followers:
            gain += _usual_count(prospects, game, rules, rule.counts)[1]
            gain += effects_worth(prospects.tokens, prospects.function, stance, game, rules, rule, stance.me, 1)
    for index in range(rules.claim_count - rules.terrain_count):
        role = rules.roles[index]
        if role.has_terms and role.figures >> figure & 1:
            count = role.stages[0] if role.stage_count else role.end
            best = max(best, _usual_count(prospects, game, rules, count.terms)[1])
    return max(0.0, gain + best) if best or rules.special_figures >> figure & 1 else 0.0


@kernel
def begin_things(things: Things, stance: Stance, game: Game, rules: Rules, mind: Mind, foresight: bool) -> None:
    """What holds for a whole decision, after `evaluate`."""
    prospects, tokens, setting = things.prospects, things.prospects.tokens, local(Setting)
    prospects.function.factors, prospects.foresight, things.rate = mind.factors, foresight, 0.0
    prospects.decision += 1
    if rules.teams:
        things.hand = mind.hand
    for terrain in range(rules.terrain_count):
        things.rate = max(things.rate, usual_rate(rules, terrain, True))
    settle(setting, stance.time, 0.0, 0.0)
    tokens.turn, tokens.titles = things.rate * factor(prospects.function, TURN, setting) * (game.now.left > 0), 0
    clear_front(tokens.to_come, rules.token_count)
    clear_front(tokens.holder_pay, rules.token_count)
    for index in range(rules.rule_count if rules.token_count else 0):
        rule, term = rules.rules[index], rules.terms[rules.rules[index].counts.first]
        tokens.titles |= (rule.record != NONE) << (rule.record & 63) | (rule.take != NONE) << (rule.take & 63)
        if rule.gain != NONE:
            each = deck_density(prospects, game, rules, rule.counts.first) if is_on_tiles(term) else 1.0 / USUAL_SIZE
            tokens.to_come[rule.gain] += each * game.now.left * rule.amount * rule.amount
    for figure in range(rules.figure_kind_count):
        is_special = foresight and not rules.figures[figure].meeple
        things.usual[figure] = _usual_gain(things, stance, game, rules, figure) if is_special else 0.0
        things.following[figure] = stance.prices.own_reuse[figure] * (rules.special_figures >> figure & 1)


@inline
def _bit(number: int) -> int:
    return 1 << (number & 31)


@inline
def _add_figure(
    amounts: Amounts, things: Things, stance: Stance, seat: int, figure: int, count: int, away: bool
) -> None:
    stake = count * stance.stake[1 << seat]
    add(amounts, AWAY if away else HOME, stake * things.usual[figure])
    add(amounts, FOLLOWER_AWAY if away else FOLLOWER_HOME, stake * things.following[figure])


@inline
def _known_as(things: Things, board: Board, touched: Touched, forecast: Forecast, strength: int) -> int:
    """The number under which a feature's amounts are kept, if the move should have left them as they were."""
    root = forecast.origin
    if touched.is_all or (root == 0 and (touched.is_marked or touched.supplies or popcount(forecast.leads) != 1)):
        return NONE
    root = root or board.frontier.holes[board.frontier.tile.slot].around.roots[lowest(forecast.leads)]
    number = things.number[root]
    if board.features.forecasts[root].feature.strength != strength or strength == 0:
        return NONE
    known = things.of_features[number]
    has_grown = forecast.origin == 0 or forecast.areas & touched.areas != 0
    return NONE if known.is_far or touched.watchers & _bit(number) or (known.is_sized and has_grown) else number


@inline
def _add_outlet(things: Things, outlet: Outlet) -> None:
    for seat in bits(outlet.seats):
        things.outlets[seat][outlet.form] += outlet.openness * (1.0 - things.outlets[seat][outlet.form])


@kernel
def _value_of_outlets(things: Things, stance: Stance, game: Game, rules: Rules) -> float:
    """A seat's first road or city gives its tiles a use, and its second adds less to that."""
    setting, total = local(Setting), 0.0
    for seat in range(game.players):
        home, theirs = meeples_at_home(game, rules, seat), ~stance.friends >> seat & 1
        settle(setting, stance.time, 1.0 * (home > 0), home / (home + 2.0))
        for form in range(FORM_COUNT):
            amount = stance.stake[1 << seat] * USUAL_SIZE * things.rate * things.outlets[seat][form]
            total += weigh(
                things.prospects.function, OUTLET + 2 * form + theirs, amount * (stance.turns[seat] > 0), setting
            )
    return total


@apart
def _value_feature(things: Things, board: Board, game: Game, rules: Rules, touched: Touched, number: int) -> float:
    """`number` is that of its first figure."""
    prospects, stance, root = things.prospects, board.stance, game.root[game.figures[number].segment]
    forecast, held, setting = forecast_of(board, root, touched.first), things.held, local(Setting)
    known, things.held = _known_as(things, board, touched, forecast, game.features[root].strength), forecast
    if held.feature.strength != game.features[root].strength:
        held.feature, held.ties = game.features[root], 0.0
        settle_owners(held, board.features, stance, game, rules)
        for index in range(game.count.figures):
            figure = game.figures[index]
            is_there = game.root[figure.segment] == root and rules.followers >> figure.kind & 1 != 0
            held.ties += stance.stake[1 << figure.seat] * stance.prices.back[figure.seat] * is_there
        if held.form != FIELD:
            forecast_feature(held, stance, rules, prospects.foresight)
    if held.form == FIELD:
        held.points = field_points(held, board, rules, prospects.foresight)
    amounts = things.of_features[number if touched.is_first else SPARE if known == NONE else known]
    if known == NONE:
        clear(amounts)
        for index in range(game.count.figures if rules.special_figures else 0):
            figure = game.figures[index]
            if game.root[figure.segment] == root and rules.special_figures >> figure.kind & 1:
                _add_figure(amounts, things, stance, figure.seat, figure.kind, 1, True)
        prospects.watcher = _bit(number) * touched.is_first
        read_feature(prospects, amounts, stance, game, rules, root, held)
    settle(setting, stance.time, held.chance, held.soon)
    openness = field_room(held, stance) if held.form == FIELD else held.live / (held.live + 1.0)
    shape(setting, held.holes == 1, openness, held.side == SHARED)
    function, theirs, stake = prospects.function, int(held.side == THEIRS), stance.stake[held.seats]
    value = weigh(function, POINTS + 2 * held.form + theirs, stake * held.points, setting)
    if held.form != FIELD:
        value += weigh(function, SWING + theirs, stake * held.swing, setting)
        value += weigh(function, TIES + theirs, held.ties, setting)
    value += weigh_all(function, amounts, setting)
    outlet = amounts.outlet if touched.is_first else things.of_features[SPARE].outlet
    outlet.seats, outlet.form, outlet.openness = held.seats, held.form, openness
    _add_outlet(things, outlet)
    if touched.is_first:
        things.number[root], amounts.value = number, value
    return value


@kernel
def _value_post(things: Things, board: Board, game: Game, rules: Rules, touched: Touched, index: int) -> float:
    prospects, post, known, setting = things.prospects, game.posts[index], things.of_posts[index], local(Setting)
    bit, stance = _bit(index) << 31, board.stance
    is_same = not (touched.is_all or known.is_far or touched.watchers & bit)
    is_same &= known.tile == post.tile and known.stage == post.stage and game.tiles[post.tile].first < touched.first
    prospects.watcher = bit * touched.is_first
    amounts = known if is_same or touched.is_first else things.of_posts[SPARE]
    if not is_same:
        clear(amounts)
        amounts.tile, amounts.stage = post.tile, post.stage
        _add_figure(amounts, things, stance, post.seat, post.kind, 1, True)
        read_role(prospects, amounts, stance, game, rules, post)
    if amounts.kinds == 0:
        return 0.0
    there, laid = game.tiles[post.tile], game.tiles[game.count.tiles - 1]
    if is_same and known.is_boxed and distance(there.x - laid.x, there.y - laid.y) > 2:
        return known.value
    is_boxed = settle_role(setting, prospects, board, game, rules, post, touched.first)
    value = weigh_all(prospects.function, amounts, setting)
    if touched.is_first:
        amounts.value, amounts.is_boxed = value, is_boxed
    return value


@kernel
def _add_tasks(amounts: Amounts, hand: Hand, stance: Stance, game: Game, rules: Rules) -> None:
    """The standing ones that the forecast does not follow."""
    for place in range(hand.size):
        task = rules.tasks[hand.tasks[place]]
        if not task.scored and not hand.done[place] and task.measure in (TOKENS, TIMES, COUNTED, WORTH):
            share = min(1.0, standing_measure(game, rules, task, stance.me & 1) / max(1, task.threshold))
            add(amounts, TASK, stance.weights.task.prize * share * task.points / rules.points_to_win)


@kernel
def _value_of_the_rest(things: Things, amounts: Amounts, position: ValuedPosition, game: Game, rules: Rules) -> float:
    """The rules of the end and of each turn, the figures at home, the turns, the tokens and the tasks."""
    prospects, stance, flow, order = things.prospects, position.board.stance, game.ledger.flow, game.order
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
        for figure in bits(game.seats[seat].figures & ~rules.meeples):
            _add_figure(amounts, things, stance, seat, figure, game.seats[seat].home[figure], False)
        turns = (order.owed >> seat & 1) - min(order.skips[seat], stance.turns[seat])
        add(amounts, TURN, stake * turns * things.rate * (game.now.left > 0))
    game.now.seat = mover
    if position.tasks.heeded:
        amounts.is_far = True
        _add_tasks(amounts, things.hand, stance, game, rules)
    settle(setting, stance.time, 0.0, 0.0)
    turns = stance.turns[stance.me]
    shape(setting, False, turns / (turns + USUAL_SIZE), False)
    value = value_of_tokens(prospects.tokens, prospects.function, stance, game, rules)
    amounts.value = value + weigh_all(prospects.function, amounts, setting)
    return amounts.value


@kernel
def value_of_things(things: Things, position: ValuedPosition, game: Game, rules: Rules, touched: Touched) -> float:
    """On a table that has the trial's move made. The titles come first, since features may win them."""
    things.prospects.watcher = OF_THE_TABLE * touched.is_first
    total, board = things.rest.value, position.board
    if touched.is_all or touched.supplies or things.rest.is_far or touched.watchers & OF_THE_TABLE:
        rest = things.rest if touched.is_first else things.of_posts[SPARE]
        total = _value_of_the_rest(things, rest, position, game, rules)
    things.stamp += 1
    clear(things.outlets)
    for number in range(game.count.figures):
        root = game.root[game.figures[number].segment]
        if things.seen[root] != things.stamp:
            things.seen[root] = things.stamp
            is_apart = root < touched.first and board.features.forecasts[root].becomes == root and not touched.is_all
            known, areas = (
                things.of_features[things.number[root] * is_apart],
                forecast_of(board, root, touched.first).areas,
            )
            if is_apart and not (known.is_far or areas & touched.areas or touched.watchers & _bit(things.number[root])):
                total += known.value
                _add_outlet(things, known.outlet)
            else:
                total += _value_feature(things, board, game, rules, touched, number)
    for index in range(game.count.posts):
        total += _value_post(things, position.board, game, rules, touched, index)
    return total + _value_of_outlets(things, board.stance, game, rules)


@kernel
def read_things(things: Things, position: ValuedPosition, game: Game, rules: Rules) -> float:
    """Of the table that was last evaluated. Their amounts are kept, and the cells that each watches."""
    touched, prospects = local(Touched), things.prospects
    touched.is_first, touched.is_all, touched.first = True, True, game.count.segments
    clear_front(prospects.watches, 64 * game.count.words)
    if prospects.function.notes_inputs:
        clear(prospects.function.inputs)
    return value_of_things(things, position, game, rules, touched)
