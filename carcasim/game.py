"""The public `Game`. It stands apart from `api`, so that playing one game does not wait for the analysis to load."""

from sim import game
from sim.game.game import table_of


class Game(game.Game):
    __doc__ = game.Game.__doc__

    def _repr_html_(self) -> str:
        from reports.notebook import game_html

        return game_html(table_of(self).position)
