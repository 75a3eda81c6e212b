"""Single games in Python: `Game`, its `View`, and `Move`."""

from sim.game.game import Game
from sim.game.move import IllegalMove, Move
from sim.game.view import View

__all__ = ["Game", "IllegalMove", "Move", "View"]
