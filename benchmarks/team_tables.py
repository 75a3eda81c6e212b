"""Tables of the team variant, to fit the players on and to judge them at."""

from typing import NamedTuple

from sim.model import RuleSet
from sim.sets import load_rules

ACTIONS = tuple(action.id for action in load_rules(["base"], team=True).actions)
MILLERS = ("base", "millers-beekeepers")
# The dear tasks as printed are hardly ever fulfilled, and a tuning brings them within reach.
WITHIN_REACH = {"task.road-10.threshold": 7, "task.city-18.threshold": 12, "task.city-lead.points": 1}


class TeamTable(NamedTuple):
    prices: tuple[int, ...] = ()  # in the order of the actions; one for all; none for the placeholder
    seats: int = 4
    sets: tuple[str, ...] = ("base",)
    within_reach: bool = False

    def rules(self) -> RuleSet:
        prices = self.prices * len(ACTIONS) if len(self.prices) == 1 else self.prices
        settings = {f"action.{action}.price": price for action, price in zip(ACTIONS, prices, strict=False)}
        return load_rules(self.sets, team=True, settings=settings | (WITHIN_REACH if self.within_reach else {}))
