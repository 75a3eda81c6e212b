"""The built-in players, as the loop calls them. Each is compiled by itself, and only when it is needed."""

from sim.core.jit import entry, inline
from sim.core.layout import Rules
from sim.core.state import Game
from strategies.core.aimless import choose_at_random
from strategies.core.aims import race_value
from strategies.core.choosing import look, rank_moves
from strategies.core.desk import Desk
from strategies.core.lookahead import search_move
from strategies.core.mind import Mind
from strategies.core.shopping import rank_with_purchases
from strategies.core.stance import value_at_home


@inline
def _look(game: Game, rules: Rules, mind: Mind, desk: Desk, foresight: bool) -> None:
    out = desk.outlook
    look(out, game, rules, mind, foresight)
    if desk.appraising:
        desk.value = (
            out.total + value_at_home(out, game, rules) + (race_value(out, game, rules) if out.has_aims else 0.0)
        )


@inline
def _choose(mind: Mind, desk: Desk) -> int:
    mind.stream = desk.choice.stream
    desk.value += desk.choice.values[0]
    return desk.choice.moves[0]


@inline
def _one_ply(game: Game, rules: Rules, mind: Mind, desk: Desk, foresight: bool) -> int:
    _look(game, rules, mind, desk, foresight)
    rank_moves(desk.outlook, game, rules, 1 + desk.wanted, foresight)
    desk.choice = desk.outlook.ranking
    return _choose(mind, desk)


@entry
def random(game: Game, rules: Rules, mind: Mind, desk: Desk) -> int:
    return choose_at_random(game, rules, mind, desk)


@entry
def greedy(game: Game, rules: Rules, mind: Mind, desk: Desk) -> int:
    return _one_ply(game, rules, mind, desk, False)


@entry
def expert(game: Game, rules: Rules, mind: Mind, desk: Desk) -> int:
    return _one_ply(game, rules, mind, desk, True)


@entry
def buyer(game: Game, rules: Rules, mind: Mind, desk: Desk) -> int:
    """Expert in a team game."""
    _look(game, rules, mind, desk, True)
    rank_with_purchases(game, rules, mind, desk)
    return _choose(mind, desk)


@entry
def search(game: Game, rules: Rules, mind: Mind, desk: Desk) -> int:
    return search_move(game, rules, mind, desk)
