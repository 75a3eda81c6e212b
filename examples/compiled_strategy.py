"""A strategy that numba compiles: carcasim run games --strategies examples/compiled_strategy.py:thrifty,greedy"""

import numba
import numpy as np

from carcasim import compiled as cc

POINTS_PER_TILE_LEFT = 0.04


@numba.njit
def lead(view):
    """Our projected score less that of the best opponent."""
    me, best = cc.seat(view), -np.inf
    for seat in range(cc.players(view)):
        if cc.team(view, seat) != cc.team(view, me):
            best = max(best, cc.projected(view, seat))
    return cc.projected(view, me) - best


@cc.strategy
def thrifty(view):
    """Looks one move ahead. A figure at home is worth more the more tiles are left."""
    figure_worth = POINTS_PER_TILE_LEFT * cc.tiles_left(view)
    best_move, best = 0, -np.inf
    for move in range(cc.move_count(view)):
        after = cc.preview(view, move)
        worth = lead(after) + figure_worth * cc.at_home(after, cc.seat(view)) + 0.01 * np.random.random()
        if worth > best:
            best_move, best = move, worth
    return best_move
