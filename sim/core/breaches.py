"""Limits that only play can reach.

A number that passes one is cut, so that a player who is looking ahead can go on, and the breach is noted. Whoever
takes the steps of a real game must stop there: `sim.game.breaches` has the error.
"""

from sim.core.jit import inline, seldom
from sim.core.state import Game

PAY, THINGS, TOKENS, CALLS, SKIPS, STRENGTH, RATE, FACTOR, FIELD_FACTOR, SCORINGS, PILES, OPTIONS = range(1, 13)


@seldom
def note_breach(game: Game, limit: int, source: int) -> None:
    if game.breach.limit == 0:
        game.breach.limit, game.breach.source = limit, source


@inline
def bounded(game: Game, number: int, most: int, limit: int, source: int) -> int:
    """A number of either sign."""
    if -most <= number <= most:
        return number
    note_breach(game, limit, source)
    return most if number > 0 else -most
