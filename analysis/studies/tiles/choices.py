"""Whether a choice is a real one: what a player loses who always takes one option, from forks of its decisions."""

import math
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from analysis.search.gauge import Readings, Setup
from analysis.search.rounds import Sizes, Target
from analysis.spec.forks import Forks
from analysis.spec.plan import Arm, Lab
from analysis.stats import TOLERANCE, Reading, Sums, average, ratio_of, summed, total
from analysis.studies.forked import fork_arm, gains
from analysis.studies.seating import sides
from analysis.studies.tiles.contents import rival_roles, staying_roles
from analysis.studies.tiles.measure import SWING
from analysis.verdicts import NO_CHOICE
from sim.model import RuleSet
from strategies.forks import can_be_forked

MEASURES = ("chosen", "always_cost", COST := "cost_per_choice")
PILOT = "choices"  # the part that is free play
PILOT_GAMES, FIRST_GAMES = 150, 350  # at each table
FORKS_FROM = 2_500  # games: a shorter run seldom finds the roles of a choice in line, and so does not measure it


@dataclass(frozen=True)
class Option:
    id: str
    role: str
    taken: pl.Expr  # how often a seat took it
    fork: str
    declined: bool = False  # it is to decline what is forked

    @property
    def subject(self) -> str:
        return f"option:{self.id}"


Choice = Sequence[Option]


def choices(rules: RuleSet) -> list[Choice]:
    """Roles that one figure can take in one place; and staying or going home after a stage."""
    found: list[Choice] = [
        [Option(r, r, pl.col(f"uses_{r}"), f"role:{r}") for r in each] for each in rival_roles(rules)
    ]
    for role in staying_roles(rules):
        stays, fork = pl.col(f"stays_{role}"), f"stay:{role}"
        home = Option(f"{role}-return", role, pl.col(f"choices_{role}") - stays, fork, declined=True)
        found.append([Option(f"{role}-stay", role, stays, fork), home])
    return found


def likely_to_fork(lab: Lab) -> bool:
    return lab.games >= FORKS_FROM and bool(choices(lab.rules))


@dataclass
class Choices:
    """The survey of some roles' choices. One rule sheet serves every table, so each is judged on their mean."""

    lab: Lab
    setups: Sequence[Setup]
    roles: Collection[str]  # as subjects
    least_cost: float

    @cached_property
    def asked(self) -> list[Choice]:
        found = choices(self.setups[0].rules) if can_be_forked(self.setups[0].players[0]) else []
        return [choice for choice in found if all(f"role:{option.role}" in self.roles for option in choice)]

    def first_round(self) -> dict[Hashable, float]:
        forks = dict.fromkeys((option.fork for choice in self.asked for option in choice), FIRST_GAMES)
        return {part: games * len(self.setups) for part, games in {**forks, PILOT: PILOT_GAMES}.items() if forks}

    def look(self, sizes: Sizes) -> list[Target]:
        tables = list(self.by_table(sizes).values())
        return [
            Target(self._judged(option, [table[option.subject, COST] for table in tables]), about, parts)
            for choice in self.asked
            for about, parts in [(tuple(f"role:{o.role}" for o in choice), tuple(o.fork for o in choice))]
            for option in choice
        ]

    def _judged(self, option: Option, costs: Sequence[Reading]) -> Reading:
        lines = {"band": (self.least_cost, math.inf), "tolerance": TOLERANCE, "grain": self.least_cost / 2}
        mean = average([cost for cost in costs if cost.known] or costs)
        return mean.named(option.subject, COST, "points", verdicts=(NO_CHOICE, ""), **lines)

    def by_table(self, sizes: Sizes) -> dict[int, Readings]:
        if not self.asked:
            return {}
        each = {part: games / len(self.setups) for part, games in sizes.items()}
        pilots = [setup.arm(PILOT, each[PILOT], details=("roles",)) for setup in self.setups]
        self.lab.play(pilots)
        options = [option for choice in self.asked for option in choice]
        taken = [summed(self.lab.rows(arm), **{f"took {o.id}": o.taken for o in options}) for arm in pilots]
        arms = [_forks(setup, options, sums, each) for setup, sums in zip(self.setups, taken, strict=True)]
        self.lab.play([arm for table in arms for arm in table.values()])
        return {
            setup.seats: {reading.key: reading for c in self.asked for reading in self._read(setup, c, sums, own)}
            for setup, sums, own in zip(self.setups, taken, arms, strict=True)
        }

    def _read(self, setup: Setup, choice: Choice, sums: Sums, arms: Mapping[str, Arm]) -> Iterator[Reading]:
        """Always taking one option forgoes what the others gain where free players take them."""
        taken = {option.id: sums.total(f"took {option.id}") for option in choice}
        shares = {name: ratio_of(own, np.sum(list(taken.values()), axis=0), sums.deals) for name, own in taken.items()}
        often = total(sums.mean(f"took {option.id}") for option in choice)
        gained = self._gains(choice, arms, shares)
        for option in choice:
            cost = total(gain for other, gain in gained.items() if other != option.id)
            yield shares[option.id].named(option.subject, "chosen", "share")
            yield (cost * often * (setup.seats // sides(setup.rules, setup.seats))).named(
                option.subject, "always_cost", "points"
            )
            yield cost.named(option.subject, COST, "points")

    def _gains(self, choice: Choice, arms: Mapping[str, Arm], shares: Mapping[str, Reading]) -> dict[str, Reading]:
        """For each decision of the choice, whichever option it takes."""
        found = {}
        for option in (option for option in choice if option.fork in arms):
            own = pl.when(pl.col("taken") != option.declined).then(pl.col("margin") * (1 - 2 * option.declined))
            (gain,) = gains(self.lab, arms[option.fork], gain=own.otherwise(0)).values()
            share = shares[option.id]
            if sum(other.fork == option.fork for other in choice) == 1:  # its forks are of its own decisions alone
                gain = gain * share if share.value else replace(share * 0.0, unseen=share.unseen * SWING)
            found[option.id] = gain
        return found


def _forks(setup: Setup, options: Sequence[Option], taken: Sums, games: Mapping[Hashable, float]) -> dict[str, Arm]:
    """The rarer a decision is in free play, the more often each is sampled."""
    arms = {}
    for fork in dict.fromkeys(option.fork for option in options if taken.deals):
        often = sum(taken.mean(f"took {option.id}").value for option in options if option.fork == fork) * setup.seats
        forks = Forks.of(fork, max(often, 1 / taken.deals), declined=fork.startswith("stay:"))
        arms[fork] = fork_arm(setup, forks, games[fork])
    return arms
