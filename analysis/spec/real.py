"""The final scores of games that people played. A run keeps them, but they have no bearing on its games."""

from sim.model import Part


class RealPlayer(Part):
    name: str
    score: int
    points: dict[str, int] = {}  # by source, as far as they were noted


class RealTeam(Part):
    """Each figure as far as it was noted. Game points are the members', added up."""

    name: str
    score: int | None = None
    points: dict[str, int] = {}
    task_points: int | None = None
    purchases: int | None = None


class RealGame(Part):
    name: str
    players: tuple[RealPlayer, ...]  # none where only the teams' figures were noted
    whole: bool = True  # False for one score that came without the others of its game
    seats: int = 0  # 0 stands for the run's first table
    teams: tuple[RealTeam, ...] = ()
    turns: int | None = None
    purchases: int | None = None  # of both teams, where they were noted together


class RealGames(Part):
    games: tuple[RealGame, ...] = ()
    notes: tuple[str, ...] = ()  # what reading them wants the user to know
