"""The heavy parts of a compiled plug-in's view. They are compiled once and called by address, so that a plug-in
itself compiles in seconds. They take the rules' records only, since their cache knows nothing of `strategies.core`.
"""

from sim.core import projection
from sim.core.decisions import effect_of
from sim.core.jit import entry, local
from sim.core.layout import CHANGE_TASK, DRAW_MORE, DRAWING, NONE, OVER, SWAP, Rules
from sim.core.listing import Moves, list_moves
from sim.core.state import Game, Hand, Secrets, copy_game
from sim.core.steps import apply, change_table, finish


@entry
def count_moves(found: Moves, game: Game, rules: Rules, hand: Hand, spare: Game) -> int:
    list_moves(found, game, rules, hand, spare)
    return found.count


@entry
def try_move(after: Game, game: Game, rules: Rules, hand: Hand, heeds_tasks: bool, move: int) -> int:
    """Make a legal move on a copy. Whatever it would draw stays unknown, and so do the other team's tasks."""
    copy_game(after, game, rules)
    effect = effect_of(game, rules, move)
    if effect in (DRAW_MORE, SWAP, CHANGE_TASK):
        change_table(after, rules, move)
        after.now.tile = NONE if effect == SWAP else after.now.tile
    elif effect != DRAWING:
        secrets = local(Secrets)
        if heeds_tasks:
            secrets.hands[game.now.decider & 1] = hand
        apply(after, rules, secrets, move)
    return 0


@entry
def projected_score(game: Game, rules: Rules, seat: int, sandbox: Game) -> int:
    """What `finish` would make of a seat's score, with the table left as it is."""
    if rules.has_mechanisms and game.now.phase != OVER:
        copy_game(sandbox, game, rules)
        finish(sandbox, rules)
        return sandbox.seats[seat].score
    return projection.projected_score(game, rules, seat)


ENTRIES = (count_moves, try_move, projected_score)
