"""Buyers that adapt to a price list: the one weight that is fitted anew is the value of a game point."""

from dataclasses import replace

from analysis.search.gauge import Setup
from analysis.spec.plan import Lab
from analysis.studies.teams.prices import challenger_wins, contest
from strategies.lineup import Player
from strategies.roster import reweigh

POINT_VALUE = "point_value"
FITTING_STREAMS = 2000  # added to a setup's stream
CHALLENGERS = {"thriftier": 2.0, "freer": 0.5}  # times its value of a game point
FEWEST_GAMES = 1000


def has_buyer(player: Player) -> bool:
    """Whether its buying is steered by weights."""
    return POINT_VALUE in dict(player.weights) and player.brain in ("expert", "search")


def point_value(player: Player) -> float:
    return dict(player.weights)[POINT_VALUE]


def adapted(lab: Lab, setup: Setup, games: int) -> tuple[Player, ...]:
    """Challenge the buyer with a thriftier and a freer one. Only one that clearly beats it takes its place."""
    buyer = setup.players[0]
    if games < FEWEST_GAMES or not has_buyer(buyer) or set(setup.players) != {buyer}:
        return setup.players
    elsewhere = replace(setup, stream=setup.stream + FITTING_STREAMS)
    arms = {}
    for name, times in CHALLENGERS.items():
        other = reweigh(buyer, {POINT_VALUE: point_value(buyer) * times})
        named = other.model_copy(update={"name": f"{name} {buyer.name}"})
        arms[other] = contest(elsewhere, f"fitting: {name} buyer", games / 2, named)
    lab.play(list(arms.values()))
    better = (other for other, arm in arms.items() if (challenger_wins(lab.rows(arm)) - 0.5).sign(len(arms)) > 0)
    return (next(better, buyer),) * len(setup.players)
