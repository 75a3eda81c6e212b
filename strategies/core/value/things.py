"""The learned part of a position's value: a sum over the things on the table.

It is taken once from nothing. After a move, only the things that the move has touched are read again.
"""

from typing import Annotated

from sim.core.board import distance
from sim.core.jit import (
    I16,
    I64,
    Flag,
    Record,
    Row,
    apart,
    clear,
    clear_front,
    inline,
    kernel,
    local,
    lowest,
    popcount,
)
from sim.core.layout import FIELD, NONE, Rules
from sim.core.places import figure_count, nth_figure
from sim.core.roles import is_paid, role_index
from sim.core.state import ALL_FIGURES, ALL_SEGMENTS, Game, Standing
from strategies.core.learned import (
    FORM_COUNT,
    HOMECOMING,
    LIKELY,
    LOCKED,
    NEAR_PIECE,
    NEW,
    POINTS,
    SWING,
    TIES,
    Amounts,
    Setting,
    settle,
    shape,
    weigh,
    weigh_all,
)
from strategies.core.value.board import Board
from strategies.core.value.features import Forecast, forecast_feature, settle_owners
from strategies.core.value.fields import field_points, field_room
from strategies.core.value.held import forecast_of, read_feature, read_role, settle_role
from strategies.core.value.position import ValuedPosition
from strategies.core.value.seats import Holdings, add_outlet, value_of_seats
from strategies.core.value.standings import SHARED, THEIRS, Stance
from strategies.core.value.supplies import Supplies, add_figure, value_of_supplies
from strategies.core.value.tokens import USUAL_SIZE

USUAL_TURNS = 36  # of a seat in the base game for two, for which the forecast prices a figure
SPARE = ALL_FIGURES  # the place of amounts that are not kept
OF_POSTS = 0xFFFFFFFF << 31  # the bits with which figures in roles watch cells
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
    supplies: Supplies
    of_supplies: Amounts
    holdings: Holdings
    held: Forecast  # to work on
    stamp: I64
    seen: Annotated[Row[I64], ALL_SEGMENTS]  # by root
    number: Annotated[Row[I16], ALL_SEGMENTS]  # by root: its first figure
    of_features: Annotated[Row[Amounts], SPARE + 1]  # by that
    of_posts: Annotated[Row[Amounts], SPARE + 1]


@inline
def _bit(number: int) -> int:
    return 1 << (number & 31)


@inline
def _is_new(game: Game, figure: Standing) -> float:
    return 1.0 * (game.now.has_laid and figure.tile == game.count.tiles - 1)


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
def _value_locked(things: Things, stance: Stance, price: float, setting: Setting) -> float:
    longer = stance.turns[stance.me] / USUAL_TURNS - 1.0
    amount = price * (1.0 - setting.of[LIKELY]) * longer
    return weigh(things.supplies.prospects.function, LOCKED, amount, setting) if longer > 0 else 0.0


@inline
def as_held(things: Things, board: Board, game: Game, rules: Rules, forecast: Forecast, root: int) -> Forecast:
    """A copy of a feature's forecast, with the figures that stand on it on this table."""
    held, stance, foresight = things.held, board.stance, things.supplies.prospects.foresight
    things.held = forecast
    if held.feature.strength != game.features[root].strength:
        held.feature, held.ties = game.features[root], 0.0
        settle_owners(held, board.features, stance, game, rules)
        for index in range(game.count.figures):
            figure = game.figures[index]
            is_there = game.root[figure.segment] == root and rules.followers >> figure.kind & 1 != 0
            held.ties += stance.stake[1 << figure.seat] * stance.prices.back[figure.seat] * is_there
        if held.form != FIELD:
            forecast_feature(held, stance, rules, foresight)
    if held.form == FIELD:
        held.points = field_points(held, board, rules, foresight)
    return held


@apart
def _value_feature(things: Things, board: Board, game: Game, rules: Rules, touched: Touched, number: int) -> float:
    """`number` is that of its first figure."""
    prospects, stance, root = things.supplies.prospects, board.stance, game.root[game.figures[number].segment]
    forecast, setting = forecast_of(board, root, touched.first), local(Setting)
    known = _known_as(things, board, touched, forecast, game.features[root].strength)
    held = as_held(things, board, game, rules, forecast, root)
    amounts = things.of_features[number if touched.is_first else SPARE if known == NONE else known]
    if known == NONE:
        clear(amounts)
        for index in range(game.count.figures if things.supplies.priced else 0):
            figure = game.figures[index]
            if game.root[figure.segment] == root and things.supplies.priced >> figure.kind & 1:
                add_figure(amounts, things.supplies, stance, figure.seat, figure.kind, 1, True)
        prospects.watcher = _bit(number) * touched.is_first
        read_feature(prospects, amounts, stance, game, rules, root, held)
    settle(setting, stance.time, held.chance, held.soon)
    openness = field_room(held, stance) if held.form == FIELD else held.live / (held.live + 1.0)
    size = abs(held.points) / (abs(held.points) + USUAL_SIZE * things.supplies.rate + 1.0)
    shape(setting, held.holes == 1, openness, size, held.side == SHARED)
    newest = game.figures[game.count.figures - 1]
    setting.of[NEW] = _is_new(game, newest) * (game.root[newest.segment] == root)
    function, theirs, stake = prospects.function, int(held.side == THEIRS), stance.stake[held.seats]
    value = weigh(function, POINTS + 2 * held.form + theirs, stake * held.points, setting)
    if held.form != FIELD:
        value += weigh(function, SWING + theirs, stake * held.swing, setting)
        value += weigh(function, TIES + theirs, held.ties, setting)
    value += weigh_all(function, amounts, setting) + _value_locked(things, stance, held.ties, setting)
    outlet = amounts.outlet if touched.is_first else things.of_features[SPARE].outlet
    outlet.seats, outlet.form, outlet.openness, outlet.points = held.seats, held.form, openness, held.points
    add_outlet(things.holdings, outlet)
    if touched.is_first:
        things.number[root], amounts.value = number, value
    return value


@kernel
def _value_post(things: Things, board: Board, game: Game, rules: Rules, touched: Touched, index: int) -> float:
    prospects, post, known, setting = (
        things.supplies.prospects,
        game.posts[index],
        things.of_posts[index],
        local(Setting),
    )
    bit, stance = _bit(index) << 31, board.stance
    is_same = not (touched.is_all or known.is_far or touched.watchers & bit)
    is_same &= known.tile == post.tile and known.stage == post.stage and game.tiles[post.tile].first < touched.first
    prospects.watcher = bit * touched.is_first
    amounts = known if is_same or touched.is_first else things.of_posts[SPARE]
    if not is_same:
        clear(amounts)
        amounts.tile, amounts.stage = post.tile, post.stage
        add_figure(amounts, things.supplies, stance, post.seat, post.kind, 1, True)
        read_role(prospects, amounts, stance, game, rules, post, is_paid(game, rules, index))
    outlet, role = things.of_posts[SPARE].outlet, rules.roles[role_index(rules, post)]
    gaps = (9 - post.inner) * (post.stage == 0 and role.counts_block)
    outlet.seats, outlet.form, outlet.openness, outlet.points = 1 << post.seat, FORM_COUNT, gaps / (gaps + 2.0), gaps
    add_outlet(things.holdings, outlet)
    if amounts.kinds == 0:
        return 0.0
    there, laid = game.tiles[post.tile], game.tiles[game.count.tiles - 1]
    if is_same and known.is_boxed and distance(there.x - laid.x, there.y - laid.y) > 2:
        return known.value
    is_boxed = settle_role(setting, prospects, board, game, rules, post, touched.first)
    setting.of[NEW] = _is_new(game, post)
    value = weigh_all(prospects.function, amounts, setting) + _value_locked(
        things, stance, amounts.of[HOMECOMING], setting
    )
    if touched.is_first:
        amounts.value, amounts.is_boxed = value, is_boxed
    return value


@inline
def touch_feature(touched: Touched, things: Things, root: int) -> None:
    touched.watchers |= _bit(things.number[root])


@apart
def _value_of_nearness(things: Things, board: Board, game: Game, rules: Rules, first: int) -> float:
    amount, setting = 0.0, local(Setting)
    for number in range(figure_count(game)):
        figure, nearness = nth_figure(game, number), 0.0
        here = game.tiles[figure.tile]
        for index in range(game.count.piles):
            pile = game.piles[index]
            away = abs(game.tiles[pile.tile].x - here.x) + abs(game.tiles[pile.tile].y - here.y)
            nearness = max(nearness, (rules.dangerous_pieces >> pile.kind & 1) / (1.0 + away * away))
        points = forecast_of(board, game.root[figure.segment], first).points if figure.segment else 1.0 * figure.inner
        amount += board.stance.stake[1 << figure.seat] * points * nearness * (not rules.figures[figure.kind].stays)
    settle(setting, board.stance.time, 0.0, 0.0)
    return weigh(things.supplies.prospects.function, NEAR_PIECE, amount * (game.now.left > 0), setting)


@kernel
def value_of_things(things: Things, position: ValuedPosition, game: Game, rules: Rules, touched: Touched) -> float:
    """On a table that has the trial's move made. The titles come first, since features may win them."""
    things.supplies.prospects.watcher = OF_THE_TABLE * touched.is_first
    total, board = things.of_supplies.value, position.board
    if touched.is_all or touched.supplies or things.of_supplies.is_far or touched.watchers & OF_THE_TABLE:
        rest = things.of_supplies if touched.is_first else things.of_posts[SPARE]
        total = value_of_supplies(things.supplies, rest, position, game, rules)
    things.stamp += 1
    clear(things.holdings)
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
                add_outlet(things.holdings, known.outlet)
            else:
                total += _value_feature(things, board, game, rules, touched, number)
    for index in range(game.count.posts):
        total += _value_post(things, position.board, game, rules, touched, index)
    if not things.supplies.prospects.foresight:
        return total
    if rules.dangerous_pieces and game.count.piles:
        total += _value_of_nearness(things, board, game, rules, touched.first)
    function, usual = things.supplies.prospects.function, USUAL_SIZE * things.supplies.rate
    return total + value_of_seats(things.holdings, function, board, game, rules, usual, touched.first, touched.areas)


@kernel
def read_things(things: Things, position: ValuedPosition, game: Game, rules: Rules) -> float:
    """Of the table that was last evaluated. Their amounts are kept, and the cells that each watches."""
    touched, prospects = local(Touched), things.supplies.prospects
    touched.is_first, touched.is_all, touched.first = True, True, game.count.segments
    clear_front(prospects.watches, 64 * game.count.words)
    if prospects.function.notes_inputs:
        clear(prospects.function.inputs)
    return value_of_things(things, position, game, rules, touched)
