"""Whether a choice is a real one: a player who always takes one option, against one who chooses freely."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from analysis.search.gauge import Setup
from analysis.spec.forks import Forks
from analysis.spec.plan import Arm, Lab
from analysis.stats import FINE, Reading, summed
from analysis.studies.forked import fork_arm, gains
from analysis.studies.seating import sides
from analysis.studies.tiles.bands import Settings
from analysis.studies.tiles.roles import Edge, handicap, restricted
from analysis.studies.tiles.subjects import rival_roles, staying_roles
from sim.model import RuleSet

NO_CHOICE = "good enough"


@dataclass(frozen=True)
class Option:
    id: str
    arm: str  # the name of its restriction
    restriction: Mapping[str, Any]
    taken: pl.Expr  # how often a seat took it
    rival: str = ""  # the one role that it bars, where that role's edge serves for it
    fork: str = ""  # the decisions to fork in place of the restriction

    @property
    def subject(self) -> str:
        return f"option:{self.id}"


@dataclass(frozen=True)
class Choice:
    options: Sequence[Option]

    @property
    def decisions(self) -> pl.Expr:
        return pl.sum_horizontal(option.taken for option in self.options)


def choices(rules: RuleSet) -> list[Choice]:
    places = [Choice([_only(rules, role, roles) for role in roles]) for roles in rival_roles(rules)]
    return places + [_stay_or_return(rules, role) for role in staying_roles(rules)]


def _only(rules: RuleSet, role: str, roles: Sequence[str]) -> Option:
    others = tuple(other for other in roles if other != role)
    rival = others[0] if len(others) == 1 else ""
    return Option(role, f"always {role}", {"barred_roles": others}, pl.col(f"uses_{role}"), rival)


def _stay_or_return(rules: RuleSet, role: str) -> Choice:
    fork = f"stay:{role}"
    stays = pl.col(f"stays_{role}")
    stay = Option(f"{role}-stay", f"{role} stays", {"stay": "always"}, stays, fork=fork)
    returns = pl.col(f"choices_{role}") - stays
    home = Option(f"{role}-return", f"{role} returns", {"stay": "never"}, returns, fork=fork)
    return Choice([stay, home])


def own_arms(setup: Setup, games: float, often: Mapping[str, float]) -> dict[str, Arm]:
    """By option, for those that no role's edge serves. Staying and going home share the forks in `often`."""
    options = [option for choice in choices(setup.rules) for option in choice.options if not option.rival]
    arms = {}
    for option in options:
        if option.fork in often:
            forks = Forks.of(option.fork, often[option.fork], declined=True)
            arms[option.id] = fork_arm(setup, forks, 2 * games / len(options))
        else:
            arms[option.id] = restricted(setup, option.arm, games / len(options), **option.restriction)
    return arms


def read(
    lab: Lab, free_play: Arm, arms: Mapping[str, Arm], edges: Mapping[str, Edge], settings: Settings
) -> Iterator[Reading]:
    rules, seats = free_play.match.rules, len(free_play.match.players)
    found = choices(rules)
    among = sum(len(choice.options) for choice in found)
    for choice in found:
        taken = {f"took {option.id}": option.taken for option in choice.options}
        sums = summed(lab.rows(free_play), decisions=choice.decisions, **taken)
        often = sums.mean("decisions") * (seats // sides(rules, seats))
        for option in choice.options:
            share = sums.ratio(f"took {option.id}", "decisions").named(option.subject, "chosen", "share")
            yield share
            if edge := edges.get(option.rival):  # always taking one role of two gives up each use of the other
                points, each = edge.points, edge.per_use * (share * -1 + 1)
            elif (arm := arms.get(option.id)) and arm.sampler:
                staying = option.restriction["stay"] == "always"
                forgone = pl.when(pl.col("taken") != staying).then(pl.col("margin") * (1 - 2 * staying)).otherwise(0)
                (each,) = gains(lab, arm, forgone=forgone).values()
                points = each * often
            elif arm:
                cost = handicap(lab, arm, decisions=choice.decisions)
                points, each = cost.points, cost.per("decisions")
            else:
                continue
            yield points.named(option.subject, "always_cost", "points")
            yield _judged(each, share, option, settings, among)


def _judged(cost: Reading, share: Reading, option: Option, settings: Settings, among: int) -> Reading:
    """An option is always good enough if forcing it costs next to nothing, or free players take it nearly always."""
    band, verdicts = (settings.choice_cost, math.inf), (NO_CHOICE, "")
    reading = cost.named(option.subject, "cost_per_choice", "points", band=band, verdicts=verdicts)
    nearly_always = replace(share, band=(-math.inf, 1 - settings.take_rate), verdicts=("", NO_CHOICE)).verdict(among)
    return (
        replace(reading, ruled=NO_CHOICE) if nearly_always == NO_CHOICE and reading.verdict(among) != FINE else reading
    )
