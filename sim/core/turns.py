"""Turn order. Nothing outside this file assumes that seats take turns."""

from sim.core.jit import inline, kernel
from sim.core.state import Game


@inline
def seat_after(game: Game, seat: int) -> int:
    """The next seat round the table."""
    return (seat + 1) * (seat + 1 < game.players)


@inline
def next_mover(game: Game) -> int:
    """Who draws the next tile once this turn is over."""
    return seat_after(game, game.now.seat)


@inline
def pass_turn(game: Game) -> None:
    game.now.seat = game.now.decider = next_mover(game)


@inline
def turns_left(game: Game, seat: int, tiles: int) -> int:
    """How many of some tiles, all drawn after this turn, fall to a seat as the order now stands."""
    wait = seat - game.now.seat - 1
    wait += game.players * (wait < 0)
    return tiles // game.players + (wait < tiles % game.players)


@kernel
def tiles_in_rounds(game: Game, rounds: int) -> int:
    """The tiles that are laid, at the least, before the mover has had so many more turns."""
    return rounds * game.players


@kernel
def planned_drawer(game: Game, place: int) -> int:
    """Who draws the tile at a place in the deck if every turn takes one tile, and no rule changes the order."""
    return place % game.players
