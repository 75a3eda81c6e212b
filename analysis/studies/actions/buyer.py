"""Buyers that adapt to a price list: the one weight that is fitted anew is the value of a game point."""

import math
from dataclasses import replace

from analysis.search.gauge import Setup
from analysis.spec.plan import Lab
from analysis.studies.actions.gauge import challenger_wins, contest
from strategies.lineup import Player
from strategies.roster import reweigh

POINT_VALUE = "point_value"
FITTING_STREAMS = 2000  # added to a setup's stream
REACH = 1.0  # doublings either way that challenge the present value
LEAST_BEND = 0.01  # of win share lost at one doubling from the best value; a flatter reading is taken as noise
GRAIN = 0.25  # doublings
FEWEST_GAMES = 1000


def has_buyer(player: Player) -> bool:
    """Whether its buying is steered by weights."""
    return POINT_VALUE in dict(player.weights) and player.brain in ("expert", "search")


def point_value(player: Player) -> float:
    return dict(player.weights)[POINT_VALUE]


def adapted(lab: Lab, setup: Setup, games: int) -> tuple[Player, ...]:
    """Challenge the buyer with a thriftier and a freer one, and go to the top of the parabola through the three.

    The step shrinks with the doubt about it, so that luck alone moves the value little.
    """
    buyer = setup.players[0]
    if games < FEWEST_GAMES or not has_buyer(buyer) or set(setup.players) != {buyer}:
        return setup.players
    elsewhere = replace(setup, stream=setup.stream + FITTING_STREAMS)
    arms = [
        contest(elsewhere, f"fitting: {name} buyer", games / 2, _scaled(buyer, way * REACH, f"{name} {buyer.name}"))
        for name, way in (("thriftier", 1), ("freer", -1))
    ]
    lab.play(arms)
    thriftier, freer = (challenger_wins(lab.rows(arm)) - 0.5 for arm in arms)
    slope = (thriftier - freer) / (2 * REACH)
    if not slope.value or not math.isfinite(slope.error):
        return setup.players
    bend = max(-(thriftier.value + freer.value) / (2 * REACH**2), LEAST_BEND)
    trust = max(0.0, 1 - (slope.error / slope.value) ** 2)
    step = min(max(trust * slope.value / (2 * bend), -REACH), REACH)
    return (_scaled(buyer, round(step / GRAIN) * GRAIN, buyer.name),) * len(setup.players)


def _scaled(buyer: Player, doublings: float, name: str) -> Player:
    if not doublings:
        return buyer
    value = float(f"{point_value(buyer) * 2**doublings:.4g}")
    return reweigh(buyer, {POINT_VALUE: value}).model_copy(update={"name": name})
