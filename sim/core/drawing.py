"""Where a turn's tile comes from: the deck, a hand, or those that a player holds from the start. And who has a turn."""

from sim.core.chance import bury
from sim.core.jit import inline, kernel, seldom
from sim.core.laying import find_places
from sim.core.layout import Rules
from sim.core.state import Game, Secrets
from sim.core.turns import pass_turn, seat_after


@inline
def is_waiting(game: Game, rules: Rules, kind: int) -> bool:
    return rules.kinds[kind].waits_for != 0 and rules.kinds[kind].waits_for & game.now.shown == 0


@seldom
def _bury_waiting(game: Game, rules: Rules, secrets: Secrets, top: int) -> None:
    """Within their pile, which is as good as shuffling them in later. If it has no others left, they wait no more."""
    while is_waiting(game, rules, secrets.deck[top]):
        pile, bottom, has_others = rules.kinds[secrets.deck[top]].pile, top, False
        while bottom > 0 and rules.kinds[secrets.deck[bottom - 1]].pile == pile:
            bottom -= 1
            has_others |= not is_waiting(game, rules, secrets.deck[bottom])
        if not has_others:
            return
        bury(secrets, secrets.deck[top], bottom, top)


@inline
def take_tile(game: Game, rules: Rules, secrets: Secrets) -> int:
    now = game.now
    now.left -= 1
    if rules.has_waiting_tiles:
        _bury_waiting(game, rules, secrets, now.left - now.in_hands)
    kind = secrets.deck[now.left - now.in_hands]
    game.unseen[kind] -= 1
    now.has_drawn = True
    now.drew_river |= rules.kinds[kind].in_river
    now.river_left -= rules.kinds[kind].in_river
    return kind


@inline
def tiles_to_draw(game: Game, rules: Rules) -> int:
    """To fill the mover's hand. River tiles come one by one."""
    now = game.now
    wanted = rules.tiles_in_hand - game.seats[now.seat].hand if rules.tiles_in_hand and not now.river_left else 1
    return min(wanted, now.left - now.in_hands)


@seldom
def show_hand(game: Game, rules: Rules, secrets: Secrets) -> None:
    """Put it in `now.drawn`, the new tiles last. Between a player's turns its tiles count as unseen."""
    now, seat, more = game.now, game.seats[game.now.seat], tiles_to_draw(game, rules)
    for index in range(seat.hand):
        now.drawn[index] = secrets.tiles[now.seat][index]
        game.unseen[now.drawn[index]] -= 1
    now.left, now.in_hands, now.drawn_count = now.left - seat.hand, now.in_hands - seat.hand, seat.hand + more
    for index in range(seat.hand, now.drawn_count):
        now.drawn[index] = take_tile(game, rules, secrets)
    seat.hand, now.has_drawn = 0, True


@kernel
def keep_in_hand(game: Game, secrets: Secrets, kind: int) -> None:
    now, seat = game.now, game.seats[game.now.seat]
    secrets.tiles[now.seat][seat.hand] = kind
    seat.hand, now.in_hands, now.left = seat.hand + 1, now.in_hands + 1, now.left + 1
    game.unseen[kind] += 1


@seldom
def held_on_offer(game: Game, rules: Rules) -> int:
    """The places in `held_kinds`, as bits, of the tiles that the mover could lay in place of drawing."""
    now, found = game.now, 0
    for index in range(0 if now.has_drawn or now.river_left else rules.held_kind_count):
        if game.seats[now.seat].held[index] and game.limits[now.seat].barred_tiles >> index & 1 == 0:
            found |= find_places(game, rules, rules.held_kinds[index]) << index
    return found


@kernel
def take_held(game: Game, rules: Rules, index: int) -> int:
    game.seats[game.now.seat].held[index] -= 1
    game.now.has_drawn = True
    return rules.held_kinds[index]


@inline
def can_draw(game: Game) -> bool:
    return game.now.left > game.now.in_hands or game.seats[game.now.seat].hand > 0


@seldom
def _pass_in_last_round(game: Game, rules: Rules) -> bool:
    """Once the tiles have run out, each player in turn may lay one that they hold."""
    now = game.now
    game.order.in_extra, game.order.owed = False, 0
    while now.last_turns < game.players:
        now.seat, now.last_turns = seat_after(game, now.seat), now.last_turns + 1
        if held_on_offer(game, rules):
            return True
    return False


@inline
def pass_on(game: Game, rules: Rules) -> bool:
    """To the next seat that has a tile to lay. Says whether there is any."""
    now = game.now
    if now.left == 0 and rules.held_kind_count == 0:
        return False
    now.has_drawn = now.was_announced = now.drew_river = now.has_bought = now.has_laid = now.has_claimed = False
    if now.left == 0:
        return _pass_in_last_round(game, rules)
    pass_turn(game)
    while not can_draw(game):
        pass_turn(game)
    return True
