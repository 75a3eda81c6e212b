"""Which games the task study plays."""

import math
from dataclasses import dataclass, replace

from analysis.search import variants
from analysis.search.gauge import Setup
from analysis.search.refits import games_for_refits
from analysis.spec.budget import split, whole
from analysis.spec.plan import Arm, Lab
from analysis.studies import checks
from analysis.studies.checks import Check
from analysis.studies.tasks.gauge import TaskGauge, tiers, two_arms, without_exchange
from strategies.roster import reweigh

DEFAULT_GAMES = 100_000
ALL_CHECKS_FROM = 200_000  # games; a shorter run tries only the rulings that define a task
ADVICE_FROM = 30_000
DEFINING_RULINGS = (
    "team.farm_counts_unfinished", "team.ring_needs_no_ends", "team.occupy_by_majority", "team.occupy_finished",
)  # fmt: skip
CHOSEN_EXCHANGE = "team.change_is_chosen"
BY_ACCIDENT = "by accident"
ALONE = "as the only task"
WITH_EXCHANGE = "change-task on"
UNWARY = dict.fromkeys(("task.threat", "race.watch_counts", "race.watch_shapes"), 0.0)  # of the other team's tasks
SHARES = {"games": 28, "played on": 12, "exchange": 9, "accident": 3, "alone": 5, "checks": 18, "advice": 25}
PLAYED_ON_PARTS = ("played on", "accident", "alone", "checks")  # their games cost four times as much as the others
PLAYED_ON_UP_TO = 500_000  # the budget beyond which their share goes to the games as they are played
GAMES_FOR_REFITS = games_for_refits() * sum(SHARES.values()) // SHARES["advice"]


@dataclass(frozen=True)
class Plan:
    games: Arm
    played_on: Arm
    accident: Arm
    alone: list[Arm]  # for each tier
    exchanges: list[Check]  # with exchanges on sale, and then under that ruling's other reading
    exchange_games: int
    checks: list[Check]
    check_games: int
    advice_games: int

    @classmethod
    def of(cls, lab: Lab) -> "Plan":
        setup, budget = Setup.of(lab), lab.games - variants.budget(lab)
        exchanges, robustness = _chosen_checks(lab, setup, thorough=budget >= ALL_CHECKS_FROM)
        later = {**SHARES, **dict.fromkeys(PLAYED_ON_PARTS, 0)}
        later["games"] += sum(SHARES[part] for part in PLAYED_ON_PARTS)
        without = ["exchange"] * (not exchanges or bool(lab.experiment.focus)) + ["advice"] * (budget < ADVICE_FROM)
        games = whole(split(budget, [(PLAYED_ON_UP_TO, SHARES), (math.inf, later)], without))
        blind = [p.model_copy(update={"name": f"{p.name} ignoring tasks", "ignores_tasks": True}) for p in lab.players]
        real, played_on = two_arms(setup, games["games"], games["played on"])
        accident = without_exchange(setup).arm(BY_ACCIDENT, games["accident"], players=tuple(blind), play_on=True)
        return cls(
            real, played_on, accident, _alone(lab, setup, games["alone"]),
            exchanges, games["exchange"] // max(len(exchanges), 1),
            robustness, games["checks"] // len(robustness), games["advice"],
        )  # fmt: skip

    def without_advice(self) -> "Plan":
        """The games kept for advice go to the headline."""
        more = self.advice_games // self.games.match.seatings
        return replace(self, games=replace(self.games, deals=self.games.deals + more), advice_games=0)

    def exchange_arm(self, check: Check) -> Arm:
        return check.setup.arm("", self.exchange_games)

    def play(self, lab: Lab) -> None:
        gauge = TaskGauge(0, 0.0, thrifty=True)
        checking = [arm for check in self.checks for arm in gauge.arms(check.setup, self.check_games)]
        exchanging = [self.exchange_arm(check) for check in self.exchanges]
        parts = [
            ("games as they are played", self.games.match, self.games.games),
            ("games played on to the last tile", self.played_on.match, self.played_on.games),
            ("players who ignore their tasks", self.accident.match, self.accident.games),
            ("teams with one task", self.played_on.match, sum(arm.games for arm in self.alone)),
            ("games with tasks exchanged", self.games.match, sum(arm.games for arm in exchanging)),
            ("other players, readings and layouts", self.played_on.match, sum(arm.games for arm in checking)),
            ("thresholds, if a task needs another", self.played_on.match, self.advice_games),
            ("variants and sweep", self.games.match, variants.budget(lab)),
        ]
        lab.announce([part for part in parts if part[2]])
        lab.play([self.games, self.played_on, self.accident, *self.alone, *exchanging, *checking])


def _alone(lab: Lab, setup: Setup, games: int) -> list[Arm]:
    """Each team is dealt one task of a tier, and wins with it. It cares for nothing else, so it does not hinder."""
    focus, setup = set(lab.experiment.in_focus("task")), without_exchange(setup)
    setup = replace(setup, players=tuple(reweigh(each, UNWARY) if each.weights else each for each in setup.players))
    sizes = {points: len(tier) for points, tier in tiers(setup.rules).items() if not focus or focus.intersection(tier)}
    arms = []
    for points, share in split(games, sizes).items():
        only = {"team.hand": [points], "team.points_to_win": points}
        arms.append(setup.changed(f"{ALONE}, of {points}", only).arm("", share, play_on=True))
    return arms


def _chosen_checks(lab: Lab, setup: Setup, *, thorough: bool) -> tuple[list[Check], list[Check]]:
    """Those with exchanges on sale, and those without."""
    found = [c for c in checks.of_teams(lab, setup) if thorough or c.kind == "skill" or c.about in DEFINING_RULINGS]
    exchanging = any(action.enabled and action.effect == "change-task" for action in setup.rules.actions)
    exchanges = [Check(setup.changed(WITH_EXCHANGE, {}), "exchange", "")] * exchanging
    felt = checks.rulings(without_exchange(setup).rules)
    others = [check for check in found if check.kind != "reading" or check.about in felt]
    return exchanges + [check for check in found if check.about == CHOSEN_EXCHANGE], others
