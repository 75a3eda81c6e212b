"""What a table feels of the tasks: the luck of the hands, each task's wins and fulfilment, and the ladder of tiers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from analysis.search.gauge import Setup, around, tolerant
from analysis.spec.plan import Arm, Lab
from analysis.stats import Reading, average
from analysis.studies.teams.aims import TaskBands
from analysis.studies.teams.luck import HandFit
from analysis.studies.teams.rows import GAME_MEASURES, TaskRecord, game_readings
from analysis.verdicts import TOO_SWINGY
from sim.model import RuleSet

VERDICTS = ("too hard", "too easy")
HAND_LUCK, CASUAL_LUCK, IN_GAME, TIER_GAP = "hand_luck", "casual_hand_luck", "fulfilled_in_game", "tier_gap"
TASK_MEASURES = (*GAME_MEASURES, HAND_LUCK, CASUAL_LUCK, IN_GAME, TIER_GAP, "fulfilled")
OUT_OF_ORDER = "out of order"
GRAIN = 0.02  # no table feels that a task is fulfilled so much more often


def tiers(rules: RuleSet) -> dict[int, list[str]]:
    """The tasks that can be dealt, by their points, the dearest first."""
    dealt = sorted(set(rules.team.hand if rules.team else ()), reverse=True)
    return {points: [task.id for task in rules.tasks if task.points == points] for points in dealt}


def dealt_tasks(rules: RuleSet) -> list[str]:
    return [task for tier in tiers(rules).values() for task in tier]


def scale(record: TaskRecord, rules: RuleSet, turn: int) -> list[Reading]:
    """Each task's chance of fulfilment by a turn, from games that were played on."""
    return [record.fulfilled(task, turn).named(f"task:{task}", "fulfilled", "share") for task in dealt_tasks(rules)]


@dataclass(frozen=True)
class LuckGauge:
    most: float
    measure: str = HAND_LUCK

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        return [setup.arm("", games)]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        luck = HandFit(lab.rows(self.arms(setup, games)[0]), dealt_tasks(setup.rules)).luck()
        return [around(replace(luck, measure=self.measure, band=(0.0, self.most), verdicts=("", TOO_SWINGY)), 0.5)]


@dataclass(frozen=True)
class TaskGauge:
    """From games as they are played, with the actions on sale."""

    bands: TaskBands

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        return [setup.arm("", games)]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        rows, bands = lab.rows(self.arms(setup, games)[0]), self.bands
        record, readings = TaskRecord.of(rows), LuckGauge(bands.hand_luck).read(lab, setup, games)
        for task in dealt_tasks(setup.rules):
            even, subject = (0.5 - bands.win_share, 0.5 + bands.win_share), f"task:{task}"
            wins = record.win_share(task).named(subject, "win_share", "share", band=even, verdicts=VERDICTS)
            done = record.fulfilled(task, in_game=True).named(subject, IN_GAME, "share", band=bands.fulfilled)
            done = replace(around(done, float(done.value > 0.5)), verdicts=VERDICTS, grain=GRAIN)
            readings += [around(wins, 0.5), done]
        return [*readings, *self._ladder(record, tiers(setup.rules)), *game_readings(rows)]

    def _ladder(self, record: TaskRecord, by_points: dict[int, list[str]]) -> Iterator[Reading]:
        means = {p: average([record.fulfilled(task, in_game=True) for task in tier]) for p, tier in by_points.items()}
        yield from (mean.named(f"tier:{points}", IN_GAME, "share") for points, mean in means.items())
        for dear, cheap in pairwise(means):
            gap = (means[cheap] - means[dear]).named(f"tiers:{dear}+{cheap}", TIER_GAP, "share difference")
            gap = replace(gap, band=(self.bands.tier_gap, math.inf), verdicts=(OUT_OF_ORDER, ""))
            yield replace(tolerant(gap), grain=GRAIN)
