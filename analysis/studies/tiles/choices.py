"""Whether a choice is a real one: what a player loses who always takes one option, from forks of its decisions."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from analysis.search.gauge import Setup
from analysis.search.rounds import Sizes, Target
from analysis.spec.forks import Forks
from analysis.spec.plan import Arm, Lab
from analysis.stats import Reading, summed, total
from analysis.studies.forked import fork_arm, gains
from analysis.studies.seating import sides
from analysis.studies.tiles.contents import rival_roles, staying_roles
from analysis.studies.tiles.measure import SWING
from analysis.studies.tiles.standard import TOLERANCE
from analysis.verdicts import NO_CHOICE
from sim.model import RuleSet
from strategies.forks import can_be_forked

MEASURES = ("chosen", "always_cost", COST := "cost_per_choice")
FIRST_GAMES = 500
PILOT_DEALS = 200  # of free play: they tell how often an option comes up, and so how to fork it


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


@dataclass
class Choices:
    """The survey of some choices at one table."""

    lab: Lab
    setup: Setup
    free_play: Arm
    asked: Sequence[Choice]
    least_cost: float

    @cached_property
    def _forks(self) -> dict[str, Forks]:
        options = [option for choice in self.asked for option in choice if can_be_forked(self.setup.players[0])]
        pilot = self.lab.rows(replace(self.free_play, deals=min(self.free_play.deals, PILOT_DEALS)))
        sums = summed(pilot, **{option.id: option.taken for option in options})
        often = {o.fork: sum(sums.mean(e.id).value for e in options if e.fork == o.fork) for o in options if sums.deals}
        return {
            fork: Forks.of(fork, max(times * self.setup.seats, 1 / sums.deals), declined=fork.startswith("stay:"))
            for fork, times in often.items()
        }

    def _part(self, fork: str) -> Hashable:
        return self.setup.seats, fork

    def first_round(self) -> dict[Hashable, float]:
        return dict.fromkeys(map(self._part, self._forks), FIRST_GAMES)

    def arms(self, sizes: Sizes) -> dict[str, Arm]:
        return {fork: fork_arm(self.setup, forks, sizes[self._part(fork)]) for fork, forks in self._forks.items()}

    def look(self, sizes: Sizes) -> list[Target]:
        self.lab.play(list(self.arms(sizes).values()))
        return [
            Target(reading, (choice[0].subject,), tuple(self._part(o.fork) for o in choice), self.setup.seats)
            for choice in self.asked
            for reading in self.read(choice, sizes)
            if reading.band
        ]

    def read(self, choice: Choice, sizes: Sizes) -> Iterator[Reading]:
        """Always taking one option forgoes what the others gain where free players take them."""
        decisions, seats = pl.sum_horizontal(option.taken for option in choice), self.setup.seats
        sums = summed(self.lab.rows(self.free_play), decisions=decisions, **{f"took {o.id}": o.taken for o in choice})
        shares = {option.id: sums.ratio(f"took {option.id}", "decisions") for option in choice}
        often = sums.mean("decisions") * (seats // sides(self.setup.rules, seats))
        gained = self._gains(choice, self.arms(sizes), shares)
        for option in choice:
            yield shares[option.id].named(option.subject, "chosen", "share")
            if gained:
                cost = total(gain for other, gain in gained.items() if other != option.id)
                lines = {"band": (self.least_cost, math.inf), "tolerance": TOLERANCE, "grain": self.least_cost}
                yield (cost * often).named(option.subject, "always_cost", "points")
                yield cost.named(option.subject, COST, "points", verdicts=(NO_CHOICE, ""), **lines)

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
