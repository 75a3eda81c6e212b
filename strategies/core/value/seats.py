"""The amounts that a seat has from all its features together, and those of the best that nobody holds."""

from typing import Annotated

from sim.core.jit import F64, Record, Row, bits, inline, kernel, local
from sim.core.layout import AREA, FIELD, Rules
from sim.core.state import Game
from sim.limits import MAX_PLAYERS
from strategies.core.learned import (
    EXPOSED,
    FORM_COUNT,
    FREE,
    OUTLET,
    Function,
    Outlet,
    Setting,
    settle,
    shape,
    weigh,
)
from strategies.core.value.board import Board
from strategies.core.value.fields import field_points, field_room
from strategies.core.value.figures import meeples_at_home
from strategies.core.value.held import forecast_of
from strategies.core.value.standings import Stance


class Holding(Record):
    outlet: F64  # towards 1 with each open feature
    exposed: F64


class Holdings(Record):
    of: Annotated[Row[Annotated[Row[Holding], FORM_COUNT + 1]], MAX_PLAYERS]  # by form, and then of roles


@inline
def add_outlet(holdings: Holdings, outlet: Outlet) -> None:
    for seat in bits(outlet.seats):
        holding = holdings.of[seat][outlet.form]
        holding.outlet += outlet.openness * (1.0 - holding.outlet)
        holding.exposed += outlet.openness * outlet.points


@inline
def _settle_seat(setting: Setting, stance: Stance, own: int, rivals: float) -> None:
    """By the meeples at home: whether it has one, how many, and how many a rival has."""
    settle(setting, stance.time, 1.0 * (own > 0), own / (own + 2.0))
    shape(setting, False, rivals / (rivals + 1.0), 0.0, False)


@kernel
def _best_free(board: Board, game: Game, rules: Rules, first: int, areas: int, of_fields: bool) -> float:
    """The points of the best open field or city without a figure. `areas` are those that a move has changed."""
    features, best = board.features, 0.0
    listed = features.field_count if of_fields else features.root_count
    for index in range(listed + game.count.segments - first):
        old = (features.fields[index] if of_fields else features.roots[index]) if index < listed else 0
        root = game.root[old or first + index - listed]
        forecast = forecast_of(board, root, first)
        if game.features[root].strength == 0 and forecast.form == (FIELD if of_fields else AREA):
            points = (
                field_points(forecast, board, rules, True) if of_fields and forecast.areas & areas else forecast.points
            )
            best = max(best, points * (field_room(forecast, board.stance) > 0 if of_fields else forecast.live > 0))
    return best


@kernel
def value_of_seats(
    holdings: Holdings, function: Function, board: Board, game: Game, rules: Rules, usual: float, first: int, areas: int
) -> float:
    """`usual` is what a usual feature pays."""
    stance, setting, total, all_home = board.stance, local(Setting), 0.0, 0
    for seat in range(game.players):
        all_home += meeples_at_home(game, rules, seat)
    for seat in range(game.players):
        home, theirs = meeples_at_home(game, rules, seat), ~stance.friends >> seat & 1
        stake = stance.stake[1 << seat]
        _settle_seat(setting, stance, home, (all_home - home) / (game.players - 1))
        for form in range(FORM_COUNT + 1):
            holding = holdings.of[seat][form]
            if holding.outlet:
                outlet = stake * usual * holding.outlet * (stance.turns[seat] > 0)
                total += weigh(function, OUTLET + 2 * form + theirs, outlet, setting)
                total += weigh(function, EXPOSED + 2 * form + theirs, stake * holding.exposed, setting)
    home = meeples_at_home(game, rules, stance.me)
    _settle_seat(setting, stance, home, (all_home - home) / (game.players - 1))
    for form in range(2 * (game.now.left > 0)):
        points = _best_free(board, game, rules, first, areas, form == 1)
        total += weigh(function, FREE + 2 * form, points, setting)
        total += weigh(function, FREE + 2 * form + 1, max(0.0, points - 0.5 * usual), setting)
    return total
