"""Turn order. Nothing outside this file assumes that seats take turns."""

from sim.core.jit import inline, kernel, local, seldom
from sim.core.rule_state import Order
from sim.core.state import Game
from sim.limits import MAX_SKIPS


@inline
def _neighbour(order: Order, players: int, seat: int) -> int:
    if order.backwards:
        return seat - 1 if seat else players - 1
    return (seat + 1) * (seat + 1 < players)


@inline
def _is_plain(order: Order) -> bool:
    return order.owed | order.skipping | order.turning | order.in_extra == 0


@seldom
def _advance(order: Order, players: int, seat: int) -> int:
    """Who moves after a seat, using up the extra and the lost turns on the way."""
    order.in_extra = order.owed >> seat & 1 != 0
    if order.in_extra:
        order.owed ^= 1 << seat
        return seat
    order.backwards, order.turning = order.backwards != order.turning, False
    seat = _neighbour(order, players, seat)
    while order.skips[seat]:
        order.skips[seat] -= 1
        order.skipping ^= (order.skips[seat] == 0) << seat
        seat = _neighbour(order, players, seat)
    return seat


@inline
def _copy_of(copy: Order, order: Order) -> None:
    copy.backwards, copy.turning, copy.in_extra = order.backwards, order.turning, order.in_extra
    copy.owed, copy.skipping, copy.skips = order.owed, order.skipping, order.skips


@inline
def seat_after(game: Game, seat: int) -> int:
    """The next seat round the table, in the direction of play."""
    return _neighbour(game.order, game.players, seat)


@inline
def pass_turn(game: Game) -> None:
    now = game.now
    if _is_plain(game.order):
        now.seat = now.decider = seat_after(game, now.seat)
    else:
        now.seat = now.decider = _advance(game.order, game.players, now.seat)


@inline
def moves_again(game: Game) -> bool:
    return game.order.owed >> game.now.seat & 1 != 0


@inline
def can_gain_turn(game: Game, seat: int, repeats: bool) -> bool:
    """An extra turn brings its player no further one, unless the rule says so."""
    return repeats or seat != game.now.seat or not game.order.in_extra


@kernel
def gain_turn(game: Game, seat: int, repeats: bool) -> None:
    """It follows the seat's present turn, or its next."""
    game.order.owed |= can_gain_turn(game, seat, repeats) << seat


@kernel
def lose_turn(game: Game, seat: int) -> bool:
    """Says whether there was room for one more."""
    has_room = game.order.skips[seat] < MAX_SKIPS
    game.order.skips[seat] += has_room
    game.order.skipping |= 1 << seat
    return has_room


@kernel
def reverse_order(game: Game) -> None:
    game.order.turning = True


@inline
def _in_rotation(order: Order, players: int, mover: int, seat: int, tiles: int) -> int:
    wait = (mover - seat if order.backwards else seat - mover) - 1
    wait += players * (wait < 0)
    return tiles // players + (wait < tiles % players)


@seldom
def _out_of_rotation(game: Game, seat: int, tiles: int) -> int:
    order, mover, turns = local(Order), game.now.seat, 0
    _copy_of(order, game.order)
    while tiles > 0 and not _is_plain(order):
        mover = _advance(order, game.players, mover)
        tiles, turns = tiles - 1, turns + (mover == seat)
    return turns + _in_rotation(order, game.players, mover, seat, tiles)


@inline
def turns_left(game: Game, seat: int, tiles: int) -> int:
    """How many of some tiles, all drawn after this turn, fall to a seat as the order now stands."""
    if _is_plain(game.order):
        return _in_rotation(game.order, game.players, game.now.seat, seat, tiles)
    return _out_of_rotation(game, seat, tiles)


@kernel
def tiles_in_rounds(game: Game, rounds: int) -> int:
    """The tiles that are laid in so many rounds without extra or lost turns."""
    return rounds * game.players


@kernel
def planned_drawer(game: Game, place: int) -> int:
    """Who draws the tile at a place in the deck if every turn takes one tile, and no rule changes the order."""
    return place % game.players
