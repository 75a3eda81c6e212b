"""A strategy in plain Python: carcasim run games --strategies examples/python_strategy.py:Thrifty,greedy"""

import random

import carcasim


class Thrifty:
    """Looks one move ahead. A figure at home is worth more the more tiles are left."""

    points_per_tile_left = 0.04

    def choose(self, view) -> carcasim.Move:
        figure_worth = self.points_per_tile_left * view.tiles_left.total()

        def worth(move: carcasim.Move) -> float:
            after = view.preview(move)
            scores = after.projected
            mine = scores.pop(view.seat)
            at_home = sum(after.at_home[view.seat].values())
            return mine - max(scores) + figure_worth * at_home + 0.01 * random.random()

        return max(view.legal_moves(), key=worth)
