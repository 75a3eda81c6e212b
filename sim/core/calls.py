"""The step machine as Python calls it. These are the kernels that play the batches, behind entries."""

from sim.core import chance, figures, listing, placing, state, steps
from sim.core.jit import bits, entry
from sim.core.layout import Rules
from sim.core.listing import Moves
from sim.core.movable import is_movable
from sim.core.state import Game, Hand, Secrets


@entry
def start(game: Game, rules: Rules, secrets: Secrets, seed: int, deal: int) -> None:
    steps.start(game, rules, secrets, chance.deal_key(seed, deal))


@entry
def apply(game: Game, rules: Rules, secrets: Secrets, move: int) -> None:
    steps.apply(game, rules, secrets, move)


@entry
def refusal(game: Game, rules: Rules, hand: Hand, spare: Game, move: int) -> int:
    return listing.refusal(game, rules, hand, spare, move)


@entry
def list_moves(found: Moves, game: Game, rules: Rules, hand: Hand, spare: Game) -> None:
    listing.list_moves(found, game, rules, hand, spare)


@entry
def copy_game(target: Game, source: Game, rules: Rules) -> None:
    state.copy_game(target, source, rules)


@entry
def deal_unseen(game: Game, secrets: Secrets, rules: Rules, hand: Hand, key: int) -> None:
    chance.deal_unseen(game, secrets, rules, hand, key)


@entry
def finish(game: Game, rules: Rules) -> None:
    """Do the final scoring now. On a copy, this gives the projected scores."""
    steps.finish(game, rules)


@entry
def spots_on_offer(game: Game, rules: Rules, slot: int, rot: int) -> int:
    """To any figure."""
    spots = placing.spots_on_offer(game, rules, slot, rot)
    for figure in bits(rules.special_figures):
        spots |= figures.special_spots(game, rules, figure, slot, rot)
    return spots


@entry
def count_shiftable(found: Moves, game: Game, rules: Rules, spare: Game) -> tuple[int, int]:
    """How many tiles the mover could rotate, and how many move, price and the one-action limit aside."""
    rotatable = movable = 0
    for tile in range(game.count.tiles):
        found.count = 0
        listing.add_rotations(found, game, rules, spare, 0, tile)
        rotatable += found.count > 0
        movable += is_movable(found, game, rules, spare, tile)
    return rotatable, movable
