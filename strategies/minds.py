"""From a `Player` to the records that the compiled code plays it with."""

import threading

from sim.core.jit import Entry
from sim.core.layout import Rules
from sim.core.state import STAY_ALWAYS, STAY_FREE, STAY_NEVER, Limits
from sim.game.position import blank
from sim.model import RuleSet
from sim.tables import claim_names
from sim.tile_tables import mask
from strategies import weighting
from strategies.core import learned
from strategies.core.mind import RANDOM, Mind
from strategies.core.players import entries
from strategies.core.players.workspace import Workspace
from strategies.lineup import Player
from strategies.options import LEAN, LIKE, ids_of
from strategies.traits import traits_of

STAYS = {"free": STAY_FREE, "always": STAY_ALWAYS, "never": STAY_NEVER}
SECONDS_PER_TURN = {  # per tile of the base game: without teams, and with them
    "random": (2e-7, 6e-7),
    "greedy": (3e-6, 8e-6),
    "expert": (1e-5, 1.5e-5),
    "search": (2e-5, 8e-5),
}
USUAL_TILES = 72
# What a table adds to the cost of a turn, in plain turns; `benchmarks/costs.py` holds these against the clock.
MECHANISMS, RULE, FURTHER_SEAT = 1.0, 0.2, 0.1
KEPT_WORKSPACES = 4


def limits_of(player: Player, rules: RuleSet) -> Limits:
    return Limits(
        barred_claims=mask(i for i, name in enumerate(claim_names(rules)) if name in player.barred_roles),
        barred_actions=mask(i for i, action in enumerate(rules.actions) if action.id in player.barred_actions),
        barred_figures=mask(i for i, figure in enumerate(rules.figures) if figure.id in player.barred_figures),
        barred_rules=mask(i for i, rule in enumerate(rules.rules) if rule.id in player.barred_rules and rule.may),
        barred_tiles=mask(i for i, name in enumerate(ids_of("tile", rules)) if name in player.barred_tiles),
        start_points=player.start_points,
        stay=STAYS[player.stay],
    )


def deciders_of(player: Player, rules: RuleSet) -> list[Entry[..., int]]:
    """The entry that decides for a player, and then any that it calls."""
    expert = entries.buyer if rules.team or rules.actions else entries.expert
    simple: dict[str, Entry[..., int]] = {"random": entries.random, "greedy": entries.greedy, "expert": expert}
    found = [expert if player.brain == "search" else simple[player.brain]]
    found += [entries.with_rules] * (rules.has_mechanisms and player.brain != "random")
    return [entries.search] * (player.brain == "search") + found[::-1]


def entries_of(player: Player, rules: RuleSet) -> list[Entry[..., int]]:
    """What a batch needs compiled for a player. The loop holds the random player itself."""
    return deciders_of(player, rules) if player.brain != "random" else []


def cost(player: Player, rules: RuleSet, seats: int) -> float:
    """Nominal CPU seconds per turn."""
    seconds = SECONDS_PER_TURN[player.brain][bool(rules.team or rules.actions)]
    if player.brain != "random":
        size = max(1.0, sum(tile.copies for tile in rules.tiles) / USUAL_TILES)
        seconds *= (
            size
            * (1 + MECHANISMS * rules.has_mechanisms + RULE * sum(rule.enabled for rule in rules.rules))
            * (1 if rules.team else 1 + FURTHER_SEAT * (seats - 2))
        )
    if player.brain == "search":
        weights = dict(player.weights)
        seconds *= 1 + weights.get("search.simulations", 0) * weights.get("search.depth", 1)
    return seconds


def mind_of(player: Player, rules: RuleSet, seats: int) -> Mind:
    mind = Mind(decider=RANDOM, ignores_tasks=player.ignores_tasks, is_aimless=player.aimless)
    if player.brain == "random":
        return mind
    usual = weighting.shipped(player.brain).for_game(team=bool(rules.team))  # for what an older run's player lacks
    given = {name: value for name, value in usual.items() if not name.startswith(weighting.PER)} | dict(player.weights)
    weights = weighting.at_table(given, traits_of(rules, seats))
    weighting.fill(mind.weights, weights)
    for kind, start in LIKE.items():
        for index, name in enumerate(ids_of(kind, rules)):
            getattr(mind.likings, kind)[index] = weights.get(start + name, 0.0)
    for index, action in enumerate(rules.actions):
        mind.lean[index] = weights.get(LEAN + action.id, 0.0)
    if player.brain == "greedy":
        weights = {f"{weighting.LEARNED}{kind}.always": 1.0 for kind in learned.AS_IT_STANDS}
    for name, (row, setting) in weighting.FACTORS.items() if rules.has_mechanisms else ():
        mind.factors.of[row].of[setting] = weights.get(name, 0.0)
    found = deciders_of(player, rules)
    mind.decider, mind.helper, mind.plain = found[0].address, found[player.brain == "search"].address, found[-1].address
    mind.foresight = player.brain != "greedy"
    return mind


class _Workspaces(threading.local):
    def __init__(self) -> None:
        self.by_tables: dict[int, tuple[Rules, Workspace]] = {}


_workspaces = _Workspaces()


def workspace_for(tables: Rules) -> Workspace:
    """This thread's workspace for a rule set. Keeping it saves working out again which tiles fit which holes."""
    kept = _workspaces.by_tables
    if id(tables) not in kept:
        if len(kept) == KEPT_WORKSPACES:
            del kept[next(iter(kept))]
        kept[id(tables)] = tables, blank(Workspace)
    space = kept[id(tables)][1]
    space.wanted, space.appraising = 0, False
    return space
