"""The error for a game that has passed a limit: which one, through what, and what to change."""

from sim import limits
from sim.core import breaches
from sim.core.layout import NONE
from sim.core.state import Breach
from sim.errors import LimitReached
from sim.model import RuleSet
from sim.tables import compile_rules, other_sources

_MOST = f"{limits.MAX_RULE_POINTS:,}"
_CAUSES = {
    breaches.PAY: f"the {{source}} pays or costs one player more than {_MOST} points. Lower its points",
    breaches.THINGS: f"the {{source}} counts more than {_MOST} things at once. Bound its counts with up_to",
    breaches.TOKENS: f"the players hold more than {_MOST} of the {{source}}. Give it a supply, or give out fewer",
    breaches.CALLS: f"rules wait to be carried out at more than {limits.MAX_CALLS:,} places at once, the {{source}} "
    "among them. Narrow their of and at, or join some of them with plus",
    breaches.SKIPS: f"the {{source}} leaves a player with more than {limits.MAX_SKIPS} turns to lose. "
    "Give it once_a_turn or a limit",
    breaches.STRENGTH: "the {source} has a counted strength above {strength}. Bound its count with up_to",
    breaches.RATE: f"the rate of a feature of the {{source}}, with every add_rate, is beyond {limits.MAX_POINTS:,}. "
    'Lower them, or write per = "feature"',
    breaches.FACTOR: f"the factors on a feature of the {{source}} multiply to more than {limits.MAX_FACTOR}. "
    'Lower them, or write per = "feature"',
    breaches.FIELD_FACTOR: f"by field_factor, a feature of the {{source}} counts as more than {limits.MAX_FACTOR} for "
    'a field. Lower it, or write per = "feature"',
    breaches.PILES: f"the {{source}} puts pieces in more than {limits.MAX_PILES:,} places, or more than "
    f"{limits.MAX_PILE:,} in one. Give it a limit",
    breaches.OPTIONS: f"the {{source}} leaves more than {limits.MAX_OPTIONS:,} targets to choose from. Narrow its to",
    breaches.SCORINGS: f"one turn has more than {limits.MAX_TASK_SCORINGS} scorings to hold against the tasks. "
    "Give the players fewer figures",
}


def limit_reached(rules: RuleSet, breach: Breach) -> LimitReached:
    sources = [*(("terrain", terrain.id) for terrain in rules.terrains), *(("role", role.id) for role in rules.roles)]
    source = "" if breach.source == NONE else " ".join([*sources, *other_sources(rules)][breach.source])
    strength = max(compile_rules(rules).figures[index].most_counted for index in range(len(rules.figures)))
    cause = _CAUSES[breach.limit].format(source=source, strength=strength)
    return LimitReached(f"a game has passed a limit of carcasim, and cannot be scored: {cause}")
