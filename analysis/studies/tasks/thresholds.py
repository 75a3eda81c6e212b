"""The thresholds that would make tasks fit the tiers they have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.search.gauge import Gauged, Setup
from analysis.search.knobs import threshold_knob
from analysis.search.rounds import Survey
from analysis.spec.plan import Arm, Lab
from analysis.stats import Band, Reading
from analysis.studies.tasks.gauge import VERDICTS, TaskGauge, dealt_tasks, median, tiers
from sim.model import RuleSet, Task

NARROWEST_TIER = 0.08  # either side of its median, on the one scale
FIRST_GAMES = 600
TIER_EDGE = "tier_edge"


def adjustable(rules: RuleSet) -> list[Task]:
    """The dealt tasks that ask for a number. A shape asks for none, nor does any scoring at all."""
    dealt = dealt_tasks(rules)
    return [task for task in rules.tasks if task.id in dealt and threshold_knob(task)]


def tier_bands(medians: Mapping[int, Reading]) -> dict[int, Band]:
    """Round each tier's median, half way to the nearest other's. None takes in a task that is never fulfilled."""
    known = {points: reading.value for points, reading in medians.items() if reading.known}
    bands = {}
    for points, centre in known.items():
        gaps = [abs(centre - other) / 2 for tier, other in known.items() if tier != points]
        reach = max(min(gaps, default=0.0), NARROWEST_TIER)
        bands[points] = (max(centre - reach, centre / 2), centre + reach)
    return bands


@dataclass(frozen=True)
class ThresholdGauge:
    """Two targets for each of `tasks`: a win share near its tier's, and a place in its tier on the one scale."""

    gauge: TaskGauge
    tasks: Sequence[str]
    bands: Mapping[int, Band]

    def survey(self, lab: Lab, setup: Setup) -> Survey:
        return Gauged(lab, self, setup, "tasks", FIRST_GAMES)

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        return self.gauge.arms(setup, games)

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        return self.targets(self.gauge.read(lab, setup, games), setup.rules)

    def targets(self, measured: Sequence[Reading], rules: RuleSet) -> list[Reading]:
        found, readings = {reading.key: reading for reading in measured}, []
        for points, tier in tiers(rules).items():
            middle = median([found[f"task:{task}", "win_share"] for task in tier])
            for task in tier:
                share, fulfilled = found[f"task:{task}", "win_share"], found[f"task:{task}", "fulfilled"]
                if task in self.tasks:
                    readings.append(self._edge(share, middle))
                    fulfilled = replace(fulfilled, band=self.bands.get(points), verdicts=VERDICTS)
                readings += [replace(share, band=None), fulfilled]
        return readings

    def _edge(self, share: Reading, middle: Reading) -> Reading:
        """The median task's edge is 0 by luck as much as by right, so none is taken as surer than its win share."""
        edge = share - middle
        edge = edge if edge.error >= share.error else replace(edge, errors=share.errors)
        band = -self.gauge.width, self.gauge.width
        return edge.named(share.subject, TIER_EDGE, "share difference", band=band, verdicts=VERDICTS)
