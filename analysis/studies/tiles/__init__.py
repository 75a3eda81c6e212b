"""The `tiles` study: are an expansion's tiles and roles in line with the base game, and what would be better?"""

from analysis.studies.tiles.advice import role_gauge
from analysis.studies.tiles.study import check, default_games, run

__all__ = ["check", "default_games", "role_gauge", "run"]
