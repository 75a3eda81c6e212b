"""Who plays, as studies budget for it and word it."""

from collections.abc import Sequence
from statistics import fmean

from analysis.spec.experiment import Experiment
from analysis.stats import listed
from sim.model import RuleSet
from strategies import batch, roster
from strategies.lineup import Match, Player

SEARCH_SLOWDOWN = 500
PLUGIN_SLOWDOWN = 20
FEWEST_GAMES = 100


def affordable(experiment: Experiment, games: int) -> int:
    """A study's usual budget, cut down where a slow strategy takes part."""
    names = [name.lower() for name in experiment.strategies]
    if "search" in names:
        return max(games // SEARCH_SLOWDOWN, 100)
    return games // PLUGIN_SLOWDOWN if any(".py" in name for name in names) else games


def game_cost(rules: RuleSet, strategies: Sequence[str]) -> float:
    """Nominal CPU seconds for a game that these strategies share. A user's own is taken for expert, or a slow one."""

    def cost(name: str) -> float:
        player = roster.player(name if name in roster.BUILT_IN else "expert", rules)
        return batch.cost(Match(rules=rules, players=(player, player))) * (PLUGIN_SLOWDOWN if ".py" in name else 1)

    return fmean(cost(name.strip().lower()) for name in strategies)


def games_in(seconds: float, cost: float, most: int) -> int:
    """A round budget that takes about so many CPU seconds."""
    return min(max(int(float(f"{seconds / cost:.2g}")), FEWEST_GAMES), most)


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
