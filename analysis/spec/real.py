"""The final scores of games that people played. A run keeps them, but they have no bearing on its games."""

from sim.model import Part


class RealPlayer(Part):
    name: str
    score: int
    points: dict[str, int] = {}  # by source, as far as they were noted


class RealGame(Part):
    name: str
    players: tuple[RealPlayer, ...]
    whole: bool = True  # False for one score that came without the others of its game


class RealGames(Part):
    games: tuple[RealGame, ...] = ()
    notes: tuple[str, ...] = ()  # what reading them wants the user to know
