"""How hard each task is: its win share against its tier, and its place on the one scale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from math import sqrt

from analysis.search.gauge import Setup
from analysis.spec.experiment import Experiment
from analysis.spec.plan import Arm, Lab
from analysis.spec.settings import Share, read_table
from analysis.stats import FEWEST_DEALS, Reading, average
from analysis.studies.teams.rows import TaskRecord, game_readings
from sim.model import Part, RuleSet
from sim.sets import change

VERDICTS = ("too hard", "too easy")
PLAYED_ON = "played on"
PLAYED_ON_STREAMS = 1000  # added to a setup's stream, so that these games can choose what the others then measure


class TaskBands(Part):
    """In win share, either side of the tier's median and of what two tasks add up to."""

    win_share: Share = 0.03
    pair: Share = 0.02

    @classmethod
    def of(cls, experiment: Experiment) -> "TaskBands":
        return read_table(cls, experiment.bands, "bands")


def tiers(rules: RuleSet) -> dict[int, list[str]]:
    """The tasks that can be dealt, by their points, the dearest first."""
    dealt = sorted(set(rules.team.hand if rules.team else ()), reverse=True)
    return {points: [task.id for task in rules.tasks if task.points == points] for points in dealt}


def dealt_tasks(rules: RuleSet) -> list[str]:
    return [task for tier in tiers(rules).values() for task in tier]


def without_exchange(setup: Setup) -> Setup:
    """An exchange hides a hard task, so difficulty is judged with none on sale."""
    off = {f"action.{action.id}.enabled": False for action in setup.rules.actions if action.effect == "change-task"}
    return replace(setup, rules=change(setup.rules, off))


def median(readings: Sequence[Reading]) -> Reading:
    known = sorted((reading for reading in readings if reading.known), key=lambda reading: reading.value)
    return average(known[(len(known) - 1) // 2 : len(known) // 2 + 1])


def win_shares(record: TaskRecord, rules: RuleSet, width: float) -> list[Reading]:
    """Each task's win share, in a band round its tier's median. The band's error allows for their common luck."""
    readings = []
    for tier in tiers(rules).values():
        shares = {task: record.win_share(task) for task in tier}
        middle = median(list(shares.values()))
        centre = middle.value if middle.known else 0.5
        for task, share in shares.items():
            doubt = sqrt(max((share - middle).error ** 2 - share.error**2, middle.error**2)) if share.groups > 1 else 0
            band = {"band": (centre - width, centre + width), "band_errors": (doubt, doubt), "verdicts": VERDICTS}
            readings.append(share.named(f"task:{task}", "win_share", "share", **band))
    return readings


def scale(record: TaskRecord, rules: RuleSet, turn: int) -> list[Reading]:
    """Each task's chance of fulfilment by a turn, from games that were played on."""
    return [record.fulfilled(task, turn).named(f"task:{task}", "fulfilled", "share") for task in dealt_tasks(rules)]


def tier_medians(fulfilled: Sequence[Reading], rules: RuleSet) -> dict[int, Reading]:
    by_subject = {reading.subject: reading for reading in fulfilled}
    return {
        points: median([by_subject[f"task:{task}"] for task in tier]).named(f"tier:{points}", "fulfilled", "share")
        for points, tier in tiers(rules).items()
    }


def tier_marks(fulfilled: Sequence[Reading], rules: RuleSet) -> dict[int, Reading]:
    """Where each tier lies on the one scale: at its median.

    Medians that are out of order are no scale. The tiers are then filled anew, the dearest with the hardest tasks.
    """
    medians = tier_medians(fulfilled, rules)
    if not _inverted(medians):
        return medians
    ranked = iter(sorted(fulfilled, key=lambda reading: reading.value if reading.known else 0.0))
    return {points: median(list(islice(ranked, len(tier)))) for points, tier in tiers(rules).items()}


def _inverted(medians: Mapping[int, Reading]) -> list[set[int]]:
    """The pairs of tiers of which the dearer is fulfilled more often."""
    return [{dear, cheap} for dear, cheap in combinations(medians, 2) if medians[dear].value > medians[cheap].value]


def overruled(shares: Sequence[Reading], fulfilled: Sequence[Reading], rules: RuleSet) -> list[Reading]:
    """Of two tiers that are out of order, a task in one that clearly belongs in the other is too easy or too hard.

    Its win share may not show it, since a misplaced task can be its tier's median.
    """
    inverted, marks = _inverted(tier_medians(fulfilled, rules)), tier_marks(fulfilled, rules)
    points, ruled = {f"task:{task.id}": task.points for task in rules.tasks}, {}
    for reading in (reading for reading in fulfilled if reading.groups >= FEWEST_DEALS):
        own = points[reading.subject]
        fitting = int(fitting_tier(reading, marks, own).value) if marks[own].known else own
        if {own, fitting} in inverted and own not in possible_tiers(reading, marks, own, len(fulfilled)):
            ruled[reading.subject] = VERDICTS[fitting < own]
    return [replace(share, ruled=ruled.get(share.subject, "")) for share in shares]


def fitting_tier(fulfilled: Reading, medians: Mapping[int, Reading], own: int) -> Reading:
    """The tier whose median is nearest; its own where several are as near. It is chosen, so it has no error."""
    known = {points: reading.value for points, reading in medians.items() if reading.known}
    tier = Reading()
    if fulfilled.known and known:
        nearest = min(known, key=lambda points: (round(abs(known[points] - fulfilled.value), 9), abs(points - own)))
        tier = Reading(nearest, deals=fulfilled.deals, exact=True)
    return tier.named(fulfilled.subject, "fitting_tier", "task points")


def possible_tiers(fulfilled: Reading, medians: Mapping[int, Reading], own: int, among: int) -> list[int]:
    """The tiers that may be the nearest: those that no other is clearly nearer than."""

    def clearly_nearer(other: Reading, than: Reading) -> bool:
        low, high = (fulfilled - (other + than) / 2).interval(among)
        apart = (other - than).interval()
        return (low > 0 and apart[0] > 0) or (high < 0 and apart[1] < 0)

    known = {points: reading for points, reading in medians.items() if reading.known}
    possible = [p for p, than in known.items() if not any(clearly_nearer(other, than) for other in known.values())]
    return possible or [own]


@dataclass(frozen=True)
class TaskGauge:
    """`turn` is the one scale's. A thrifty gauge plays only games that go on, which also show how each would end."""

    turn: int
    width: float
    thrifty: bool = False

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        if self.thrifty:
            return [without_exchange(setup).arm("", games, play_on=True)]
        return two_arms(setup, games * 2 // 3, games // 3)

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        arms = self.arms(setup, games)
        records = [TaskRecord.of(lab.rows(arm)) for arm in arms]
        shares, fulfilled = win_shares(records[0], setup.rules, self.width), scale(records[-1], setup.rules, self.turn)
        return [*overruled(shares, fulfilled, setup.rules), *fulfilled, *game_readings(lab.rows(arms[0]))]


def two_arms(setup: Setup, games: float, played_on: float) -> list[Arm]:
    """Games as they are played, and games that go on to the last tile."""
    setup = without_exchange(setup)
    elsewhere = replace(setup, stream=setup.stream + PLAYED_ON_STREAMS)
    return [setup.arm("", games), elsewhere.arm(PLAYED_ON, played_on, play_on=True)]
