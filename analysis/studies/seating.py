"""Who plays, as studies budget for it and word it."""

from collections.abc import Sequence

from analysis.stats import listed
from sim.model import RuleSet
from strategies.lineup import Player


def sides(rules: RuleSet, seats: int) -> int:
    """The parties that can win. Seat s belongs to side s % sides."""
    return 2 if rules.team else seats


def table_in_words(rules: RuleSet, players: Sequence[Player]) -> str:
    """ "2 expert players", "4 players in two teams (greedy and expert)"."""
    names = list(dict.fromkeys(player.name for player in players))
    teams = " in two teams" if rules.team else ""
    if len(names) == 1:
        return f"{len(players)} {names[0]} players{teams}"
    return f"{len(players)} players{teams} ({listed(names)})"


def seat_in_words(seat: int) -> str:
    return f"the {('first', 'second', 'third', 'fourth', 'fifth', 'sixth')[seat]} seat"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
