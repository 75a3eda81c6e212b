"""What a search for prices aims at: demand first, which is cheap to measure, and then the edges."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from analysis.search.gauge import Gauged, Setup, take, tolerant
from analysis.search.rounds import Sizes, Survey, Surveys, Target
from analysis.spec.plan import Lab
from analysis.stats import TOLERANCE
from analysis.studies.actions.gauge import EDGE_GAP, LIST, PRICE_VERDICTS, DemandGauge, PriceGauge
from analysis.studies.actions.targets import Targets, on_sale

DEMAND, FIRST_GAMES = "demand", 300


@dataclass(frozen=True)
class Demand:
    """A share of the purchases moves with every price, but an action's own purchases mostly with its own.

    So those are held against their fair share of a fair total: the total itself, where that is fair.
    """

    lab: Lab
    setup: Setup
    targets: Targets

    def first_round(self) -> dict[Hashable, float]:
        return {DEMAND: FIRST_GAMES}

    def look(self, sizes: Sizes) -> list[Target]:
        (readings,) = take(self.lab, DemandGauge(self.targets), [self.setup], sizes[DEMAND])
        actions = tuple(f"action:{action.id}" for action in on_sale(self.setup.rules))
        total, (least, most) = readings[LIST, "purchases"], self.targets.purchases
        fair = total.value if least <= total.value <= most else min(max(total.value, least * (1 + TOLERANCE)), most)
        low, high = (share * (fair or most) / len(actions) for share in self.targets.share)
        own = (replace(readings[each, "purchases"], band=(low, high), verdicts=PRICE_VERDICTS) for each in actions)
        return [Target(tolerant(r), actions if r is total else (r.subject,), (DEMAND,)) for r in (total, *own)]


def price_survey(lab: Lab, setup: Setup, gauge: PriceGauge) -> Survey:
    return Surveys([Demand(lab, setup, gauge.targets), Gauged(lab, gauge, setup, "edges", FIRST_GAMES, [EDGE_GAP])])
