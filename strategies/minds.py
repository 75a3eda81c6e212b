"""From a `Player` to the records that the compiled code plays it with."""

from collections.abc import Callable

from sim.core.state import STAY_ALWAYS, STAY_FREE, STAY_NEVER, Limits
from sim.model import RuleSet
from sim.tables import claim_names
from sim.tile_tables import mask
from strategies.core.desk import Desk
from strategies.core.mind import RANDOM, Mind
from strategies.lineup import Player

STAYS = {"free": STAY_FREE, "always": STAY_ALWAYS, "never": STAY_NEVER}


def limits_of(player: Player, rules: RuleSet) -> Limits:
    return Limits(
        barred_claims=mask(i for i, name in enumerate(claim_names(rules)) if name in player.barred_roles),
        barred_actions=mask(i for i, action in enumerate(rules.actions) if action.id in player.barred_actions),
        start_points=player.start_points,
        stay=STAYS[player.stay],
    )


def prepare(player: Player, rules: RuleSet, on_compile: Callable[[], None]) -> None:
    pass


def cost(player: Player, rules: RuleSet) -> float:
    """Nominal CPU seconds per turn."""
    return 2e-7


def mind_of(player: Player, rules: RuleSet, seats: int) -> Mind:
    return Mind(decider=RANDOM, ignores_tasks=player.ignores_tasks)


def desk_for(rules: RuleSet) -> Desk:
    return Desk()
