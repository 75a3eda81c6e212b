"""Who sits at the table and under which rules: all that a worker needs to play a range of deals."""

from typing import Any, Literal

from sim.model import Part, RuleSet

Detail = Literal["roles", "draws", "story"]


class Plugin(Part):
    """A user's strategy, carried whole so that a worker needs no file.

    One that is read from a run's folder is mere data. It may run only if the user has given this process its equal.
    """

    attribute: str = ""
    source: str = ""  # the text of the file
    file_name: str = ""
    pickled: str = ""  # or an object from a program or notebook, in base 64
    compiled: bool = False

    @property
    def is_trusted(self) -> bool:
        return self in _TRUSTED

    def trusted(self) -> "Plugin":
        """For a file or an object that the user has named, and for nothing that was stored."""
        _TRUSTED.add(self)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker trusts what the process that sends it jobs does."""
        return _received, (dict(self), self.is_trusted)


_TRUSTED: set[Plugin] = set()


def _received(fields: dict[str, Any], trusted: bool) -> Plugin:
    return Plugin(**fields).trusted() if trusted else Plugin(**fields)


class Player(Part):
    """A strategy, with the restrictions that studies put on it."""

    name: str  # the `strategy` column
    brain: Literal["random", "greedy", "expert", "search", "plugin"]
    weights: tuple[tuple[str, float], ...] = ()
    plugin: Plugin | None = None
    barred_roles: tuple[str, ...] = ()  # of RuleSet.role_ids
    barred_actions: tuple[str, ...] = ()
    stay: Literal["free", "always", "never"] = "free"
    ignores_tasks: bool = False
    start_points: int = 0
    barred_figures: tuple[str, ...] = ()
    barred_rules: tuple[str, ...] = ()  # that it may decline
    barred_tiles: tuple[str, ...] = ()  # that it holds
    aimless: bool = False  # it makes the choices that rules give, and that of a held tile, at random


class Match(Part):
    """A table. In team games the even entries of `players` are one team and the odd ones the other."""

    rules: RuleSet
    players: tuple[Player, ...]
    play_on: bool = False  # team games go on to the last tile, whatever the task points
    details: tuple[Detail, ...] = ()  # groups of further columns; see `strategies.rows`

    @property
    def seatings(self) -> int:
        """Games per deal: the distinct rotations of the players. In seating r, seat s is entry (s + r) % n."""
        seats = len(self.players)
        return next(r for r in range(1, seats + 1) if self.players[r:] + self.players[:r] == self.players)
