"""From a `Player` to the records that the compiled code plays it with."""

from collections.abc import Callable
from typing import Any

from sim.core.jit import Entry
from sim.core.state import STAY_ALWAYS, STAY_FREE, STAY_NEVER, Limits
from sim.game.position import blank
from sim.model import RuleSet
from sim.tables import claim_names
from sim.tile_tables import mask
from strategies import weighting
from strategies.core import deciders
from strategies.core.desk import Desk
from strategies.core.mind import RANDOM, Mind
from strategies.lineup import Player

STAYS = {"free": STAY_FREE, "always": STAY_ALWAYS, "never": STAY_NEVER}
SECONDS_PER_TURN = {"random": 2e-7, "greedy": 3e-6, "expert": 8e-6}  # in the base game
TEAM_FACTOR = 1.5  # such a game's turns are dearer, and it has fewer
USUAL_TILES = 72


def limits_of(player: Player, rules: RuleSet) -> Limits:
    return Limits(
        barred_claims=mask(i for i, name in enumerate(claim_names(rules)) if name in player.barred_roles),
        barred_actions=mask(i for i, action in enumerate(rules.actions) if action.id in player.barred_actions),
        start_points=player.start_points,
        stay=STAYS[player.stay],
    )


def decider_of(player: Player, rules: RuleSet) -> Entry[..., int]:
    entry: Entry[Any, int] = getattr(deciders, player.brain)
    return entry


def prepare(player: Player, rules: RuleSet, on_compile: Callable[[], None]) -> None:
    if player.brain != "random":
        decider_of(player, rules).prepare(on_compile)


def cost(player: Player, rules: RuleSet) -> float:
    """Nominal CPU seconds per turn."""
    seconds = SECONDS_PER_TURN.get(player.brain, SECONDS_PER_TURN["expert"])
    if player.brain != "random":
        seconds *= max(1.0, sum(tile.copies for tile in rules.tiles) / USUAL_TILES)
    return seconds * (TEAM_FACTOR if rules.team else 1.0)


def mind_of(player: Player, rules: RuleSet, seats: int) -> Mind:
    mind = Mind(decider=RANDOM, ignores_tasks=player.ignores_tasks)
    if player.brain == "random":
        return mind
    weights = weighting.shipped(player.brain).for_game(team=bool(rules.team)) | dict(player.weights)
    weighting.fill(mind.weights, weights)
    for index, action in enumerate(rules.actions):
        mind.lean[index] = weights.get(weighting.LEAN + action.id, 0.0)
    mind.decider = decider_of(player, rules).address
    return mind


def desk_for(rules: RuleSet) -> Desk:
    return blank(Desk)
