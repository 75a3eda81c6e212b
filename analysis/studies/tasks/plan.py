"""Which games the task study plays."""

import math
from dataclasses import dataclass, replace

from analysis.search import variants
from analysis.search.gauge import Setup
from analysis.spec.budget import split, whole
from analysis.spec.plan import Arm, Lab
from analysis.studies import checks
from analysis.studies.checks import Check
from analysis.studies.teams.tasks import tiers
from sim.sets import change
from strategies.roster import reweigh

DEFAULT_GAMES = 260_000
ALL_CHECKS_FROM = 400_000  # games; a shorter run tries only the rulings that define a task
ADVICE_FROM = 24_000
DEFINING_RULINGS = (
    "team.farm_counts_unfinished", "team.ring_needs_no_ends", "team.occupy_by_majority", "team.occupy_finished",
)  # fmt: skip
PLAYED_ON, BY_ACCIDENT, ALONE = "played on", "by accident", "as the only task"
PLAYED_ON_STREAM = 1000  # so that these games can choose what the others then measure
UNWARY = dict.fromkeys(("task.threat", "race.watch_counts", "race.watch_shapes"), 0.0)  # of the other team's tasks
SHARES = {"games": 45, PLAYED_ON: 10, BY_ACCIDENT: 3, ALONE: 6, "checks": 36}
WITH_ADVICE = ({**SHARES, "advice": 900}, {**SHARES, "advice": 100})  # up to the default budget, and beyond it


@dataclass(frozen=True)
class Plan:
    games: Arm
    played_on: Arm
    accident: Arm
    alone: list[Arm]  # for each tier
    checks: list[Check]
    check_games: int
    advice_games: int

    @classmethod
    def of(cls, lab: Lab) -> "Plan":
        setup, budget = Setup.of(lab), lab.games - variants.budget(lab)
        chosen = [
            check
            for check in checks.of_teams(lab, setup)
            if budget >= ALL_CHECKS_FROM or check.kind == "skill" or check.about in DEFINING_RULINGS
        ]
        games = whole(split(budget, [(ADVICE_FROM, SHARES), *zip((DEFAULT_GAMES, math.inf), WITH_ADVICE, strict=True)]))
        blind = [p.model_copy(update={"name": f"{p.name} ignoring tasks", "ignores_tasks": True}) for p in lab.players]
        plain = _without_exchange(setup)
        return cls(
            setup.arm("", games["games"]),
            replace(plain, stream=PLAYED_ON_STREAM).arm(PLAYED_ON, games[PLAYED_ON], play_on=True),
            plain.arm(BY_ACCIDENT, games[BY_ACCIDENT], players=tuple(blind), play_on=True),
            _alone(lab, plain, games[ALONE]),
            chosen, games["checks"] // max(len(chosen), 1), games["advice"],
        )  # fmt: skip

    def play(self, lab: Lab) -> None:
        checking = [check.setup.arm("", self.check_games) for check in self.checks]
        parts = [
            ("games as they are played", self.games.match, self.games.games),
            ("games played on to the last tile", self.played_on.match, self.played_on.games),
            ("players who ignore their tasks", self.accident.match, self.accident.games),
            ("teams with one task", self.played_on.match, sum(arm.games for arm in self.alone)),
            ("other players, readings and layouts", self.games.match, sum(arm.games for arm in checking)),
            ("at the most, to search for better tasks", self.games.match, self.advice_games),
            ("variants and sweep", self.games.match, variants.budget(lab)),
        ]
        lab.announce([part for part in parts if part[2]])
        lab.play([self.games, self.played_on, self.accident, *self.alone, *checking])


def _without_exchange(setup: Setup) -> Setup:
    """An exchange hides a hard task, so games that are played on have none on sale."""
    off = {f"action.{action.id}.enabled": False for action in setup.rules.actions if action.effect == "change-task"}
    return replace(setup, rules=change(setup.rules, off))


def _alone(lab: Lab, setup: Setup, games: int) -> list[Arm]:
    """Each team is dealt one task of a tier, and wins with it. It cares for nothing else, so it does not hinder."""
    focus = set(lab.experiment.in_focus("task"))
    setup = replace(setup, players=tuple(reweigh(each, UNWARY) if each.weights else each for each in setup.players))
    sizes = {points: len(tier) for points, tier in tiers(setup.rules).items() if not focus or focus.intersection(tier)}
    arms = []
    for points, share in split(games, sizes).items():
        only = {"team.hand": [points], "team.points_to_win": points}
        arms.append(setup.changed(f"{ALONE}, of {points}", only).arm("", share, play_on=True))
    return arms
