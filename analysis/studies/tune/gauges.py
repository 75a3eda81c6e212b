"""What only a tuning measures: demand as the search aims at it, and what a change of the tasks must keep."""

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.search.gauge import Gauge, Setup, around, joined, tolerant
from analysis.search.response import AIM
from analysis.spec.plan import Arm, Lab
from analysis.stats import COUNT, TOLERANCE, Floats, Reading, means
from analysis.studies.teams.aims import TaskBands, on_sale
from analysis.studies.teams.prices import LIST, PRICE_VERDICTS, DemandGauge, challenger_wins, contest
from analysis.studies.teams.rows import GAME, LAST_TURN, game_rows
from analysis.studies.tune.deck import OWN_LENGTH, RELATIVE_LENGTH
from analysis.verdicts import TOO_SWINGY
from sim.model import RuleSet

SKILL, SKILL_KEPT = "stronger_wins", "skill_kept"
OWN_TASKS, OWN_STREAM, OWN_SHARE = "the present tasks", 95, 0.3
SKILL_TOLERANCE, SKILL_GRAIN = 0.05, 0.15  # of the lead


@dataclass(frozen=True)
class OwnDemand(DemandGauge):
    """A share of the purchases moves with every price, but an action's own purchases mostly with its own.

    So each is held against its share of a fair total. Where teams buy too little, the actions that are bought least
    must make that up, and where too much, those that are bought most. An action that can get no cheaper gains its
    share only if the others are bought less, so it limits the total.
    """

    lowest: Mapping[str, int]  # price, by the subject of each action that is searched

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        own = [r for r in super().read(lab, setup, games) if r.measure == "purchases" and r.subject != LIST]
        counts = np.nan_to_num([reading.value for reading in own])
        cheapest = [self.lowest.get(f"action:{each.id}", each.price) >= each.price for each in on_sale(setup.rules)]
        least, most = self._total(len(own) * counts[cheapest])
        equal = np.clip(counts.sum(), least, most) / len(own) or most / len(own)
        levels = np.linspace(0, max(counts.max(), most), 1000)[:, None]
        floor = levels[np.maximum(counts, levels).sum(axis=1) >= least].min()
        ceiling = levels[np.minimum(counts, levels).sum(axis=1) <= most].max()
        low, high = (share * equal for share in self.targets.share)
        band = float(max(low, floor)), float(min(high, ceiling))
        return [tolerant(replace(reading, band=band, verdicts=PRICE_VERDICTS)) for reading in own]

    def _total(self, fixed: Floats) -> tuple[float, float]:
        """What to aim between. `fixed` are the totals at which the cheapest actions would have an equal share."""
        (least, most), share = self.targets.purchases, self.targets.share[0]
        middle = (least + most) / 2
        aim = min(least * (1 + AIM * TOLERANCE), middle), max(most * (1 - AIM * TOLERANCE), middle)
        rooms = [total / share for total in fixed if share and total / share > least * (1 - TOLERANCE) ** 2]
        if (room := min(rooms, default=math.inf)) < aim[0]:
            return (math.sqrt(least * room),) * 2  # as near to the one line as to the other
        return aim[0], min(aim[1], room)


@dataclass(frozen=True)
class PriceAlone(DemandGauge):
    """The targets that one action's price bears on while the others stay."""

    subject: str

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        return [r for r in super().read(lab, setup, games) if r.band and r.subject in (self.subject, LIST)]


@dataclass(frozen=True)
class Kept:
    """Against the tasks of `present`, at the setup's prices."""

    present: RuleSet

    def _with_own_tasks(self, setup: Setup, name: str) -> Setup:
        return replace(setup, name=name, rules=self.present.model_copy(update={"actions": setup.rules.actions}))


@dataclass(frozen=True)
class LengthGauge(Kept):
    bands: TaskBands | None = None

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        """Trials at the same prices share the games of the present tasks."""
        prices = zlib.crc32(str([action.price for action in on_sale(setup.rules)]).encode())
        own = replace(self._with_own_tasks(setup, joined(OWN_TASKS, f"list {prices:x}")), stream=OWN_STREAM)
        return [setup.arm("", games * (1 - OWN_SHARE)), own.arm("", games * OWN_SHARE)]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        new, old = (means(game_rows(lab.rows(arm)), turns=LAST_TURN)["turns"] for arm in self.arms(setup, games))
        ratio = (new / old).named(GAME, RELATIVE_LENGTH, "times", limits=COUNT, verdicts=("too short", "too long"))
        if self.bands:
            ratio = around(replace(ratio, band=(1 - self.bands.length, 1 + self.bands.length)), 1.0)
        return [ratio, old.named(GAME, OWN_LENGTH, "turns", limits=COUNT)]


@dataclass(frozen=True)
class SkillGauge(Kept):
    """Tasks that are tosses of a coin have no hand luck either, so `expert` must keep its lead over `casual`."""

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        return []

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        casual = setup.played_by(setup.name, lab.player("casual", setup.seats))
        both = casual, self._with_own_tasks(casual, joined(setup.name, OWN_TASKS))
        arms = [contest(each, "expert against casual", games / 2, lab.player("expert", setup.seats)) for each in both]
        lab.play(arms)
        new, old = (challenger_wins(lab.rows(arm)) for arm in arms)
        kept = ((new - 0.5) / (old - 0.5)).named(GAME, SKILL_KEPT, "times", band=(1.0, math.inf))
        kept = replace(kept, verdicts=(TOO_SWINGY, ""), tolerance=SKILL_TOLERANCE, grain=SKILL_GRAIN)
        return [new.named(GAME, SKILL, "share"), old.named(GAME, f"own_{SKILL}", "share"), kept]


@dataclass(frozen=True)
class Unjudged:
    """A gauge's figures without its targets, where nothing that is searched could mend them."""

    gauge: Gauge

    def arms(self, setup: Setup, games: int) -> Sequence[Arm]:
        return self.gauge.arms(setup, games)

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        return [replace(reading, band=None) for reading in self.gauge.read(lab, setup, games)]
