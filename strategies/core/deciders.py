"""The built-in players, as the loop calls them. Each is compiled by itself, and only when it is needed."""

from sim.core.jit import entry, inline
from sim.core.layout import Rules
from sim.core.state import Game
from strategies.core.aimless import choose_at_random
from strategies.core.choosing import look, rank_moves
from strategies.core.desk import Desk
from strategies.core.mind import Mind


@inline
def _one_ply(game: Game, rules: Rules, mind: Mind, desk: Desk, foresight: bool) -> int:
    out = desk.outlook
    look(out, game, rules, mind, foresight)
    rank_moves(out, game, rules, 1 + desk.wanted, foresight)
    mind.stream = out.ranking.stream
    return out.ranking.moves[0]


@entry
def random(game: Game, rules: Rules, mind: Mind, desk: Desk) -> int:
    return choose_at_random(game, rules, mind, desk)


@entry
def greedy(game: Game, rules: Rules, mind: Mind, desk: Desk) -> int:
    return _one_ply(game, rules, mind, desk, False)


@entry
def expert(game: Game, rules: Rules, mind: Mind, desk: Desk) -> int:
    return _one_ply(game, rules, mind, desk, True)
