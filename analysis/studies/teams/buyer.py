"""Buyers that adapt to a price list: the one weight that is fitted anew is the value of a game point."""

from analysis.search.gauge import Setup
from analysis.spec.plan import Lab
from strategies.lineup import Player

POINT_VALUE = "point_value"
FITTING_STREAMS = 2000  # added to a setup's stream
FEWEST_GAMES = 1000


def has_buyer(player: Player) -> bool:
    """Whether its buying is steered by weights."""
    return POINT_VALUE in dict(player.weights) and player.brain in ("expert", "search")


def adapted(lab: Lab, setup: Setup, games: int) -> tuple[Player, ...]:
    """The buyer changes only if its value of a point is clearly wrong at these prices."""
    buyer, stream = setup.players[0], setup.stream + FITTING_STREAMS
    if games < FEWEST_GAMES or not has_buyer(buyer) or set(setup.players) != {buyer}:
        return setup.players
    mended = lab.refit("buyer", setup.rules, buyer, games=games, stream=stream, only=[POINT_VALUE])
    return (mended,) * len(setup.players)
