"""Which games the task study plays."""

from dataclasses import dataclass, replace

from analysis.search import variants
from analysis.search.advice import games_for_refits
from analysis.search.gauge import Setup
from analysis.spec.plan import Arm, Lab
from analysis.studies.robustness import Check
from analysis.studies.tasks.gauge import TaskGauge, two_arms, without_exchange
from analysis.studies.teams import checks

DEFAULT_GAMES = 100_000
ALL_CHECKS_FROM = 200_000  # games; a shorter run tries only the rulings that define a task
ADVICE_FROM = 30_000
DEFINING_RULINGS = ("farm_counts_unfinished", "ring_needs_no_ends")
BY_ACCIDENT = "by accident"
WITH_EXCHANGE = "change-task on"
SHARES = {"games": 28, "played on": 12, "exchange": 10, "accident": 4, "checks": 21, "advice": 25}
PLAYED_ON_PARTS = ("played on", "accident", "checks")  # their games cost four times as much as the others
PLAYED_ON_UP_TO = 500_000  # the budget beyond which their share goes to the games as they are played
GAMES_FOR_REFITS = games_for_refits() * sum(SHARES.values()) // SHARES["advice"]


@dataclass(frozen=True)
class Plan:
    games: Arm
    played_on: Arm
    accident: Arm
    exchanges: list[Check]  # with exchanges on sale, and then under that ruling's other reading
    exchange_games: int
    checks: list[Check]
    check_games: int
    advice_games: int

    @classmethod
    def of(cls, lab: Lab) -> "Plan":
        setup, budget = Setup.of(lab), lab.games - variants.budget(lab)
        exchanges, robustness = _exchanges(setup, budget), _checks(lab, setup, budget)
        shares = {
            **SHARES,
            **({} if exchanges else {"exchange": 0}),
            **({} if budget >= ADVICE_FROM else {"advice": 0}),
        }
        games = {part: budget * share // sum(shares.values()) for part, share in shares.items()}
        for part in PLAYED_ON_PARTS:
            spared = max(0, games[part] - PLAYED_ON_UP_TO * shares[part] // sum(shares.values()))
            games[part], games["games"] = games[part] - spared, games["games"] + spared
        blind = [p.model_copy(update={"name": f"{p.name} ignoring tasks", "ignores_tasks": True}) for p in lab.players]
        real, played_on = two_arms(setup, games["games"], games["played on"])
        accident = without_exchange(setup).arm(BY_ACCIDENT, games["accident"], players=tuple(blind), play_on=True)
        return cls(
            real, played_on, accident, exchanges, games["exchange"] // max(len(exchanges), 1),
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
            ("games with tasks exchanged", self.games.match, sum(arm.games for arm in exchanging)),
            ("other players, readings and layouts", self.played_on.match, sum(arm.games for arm in checking)),
            ("thresholds, if a task needs another", self.played_on.match, self.advice_games),
            ("variants and sweep", self.games.match, variants.budget(lab)),
        ]
        lab.announce([part for part in parts if part[2]])
        lab.play([self.games, self.played_on, self.accident, *exchanging, *checking])


def _exchanges(setup: Setup, budget: int) -> list[Check]:
    if "change_is_chosen" not in checks.rulings_in_play(setup.rules):
        return []
    on_sale = Check(setup.changed(WITH_EXCHANGE, {}), "when tasks can be exchanged")
    return [on_sale, *([checks.other_reading(setup, "change_is_chosen")] if budget >= ALL_CHECKS_FROM else [])]


def _checks(lab: Lab, setup: Setup, budget: int) -> list[Check]:
    rulings = checks.rulings_in_play(without_exchange(setup).rules)
    thorough = budget >= ALL_CHECKS_FROM
    readings = [checks.other_reading(setup, ruling) for ruling in rulings if thorough or ruling in DEFINING_RULINGS]
    return [checks.second_skill(lab, setup), *readings, *(checks.layout_checks(setup) if thorough else [])]
