"""Whether a role is worth playing: how it is used, and what a player loses who may not take it (restricted play)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from analysis.search.gauge import Setup
from analysis.spec.plan import Arm, Lab
from analysis.stats import COUNT, FINE, UNDECIDED, Reading, Sums, exact, summed
from analysis.studies.seating import sides
from analysis.studies.tiles.bands import Range
from analysis.studies.tiles.subjects import has_own_figure, playable_roles
from sim.model import RuleSet

TOO_WEAK, TOO_STRONG = "too weak", "too strong"
SWING = 20.0  # points: about what one different move does to a final margin
_COUNTED = ("offers", "uses", "finished", "tied", "earned", "earned2")


@dataclass(frozen=True)
class Handicap:
    """What a restriction costs the side that bears it. The sums are those of the free sides."""

    points: Reading
    wins: Reading
    free: Sums
    members: int  # of a side

    def per(self, column: str) -> Reading:
        """The cost for each time that a free side does something."""
        often = self.free.mean(column) * self.members
        return replace(self.points / often, support=self.free.ratio(column, column).support)


def restricted(setup: Setup, name: str, games: float, **restriction: Any) -> Arm:
    """The first strategy against itself, with one side restricted, in every seat in turn."""
    free, seats = setup.players[0], len(setup.players)
    bound = free.model_copy(update={"name": f"{free.name}, {name}", **restriction})
    players = tuple(free if seat % sides(setup.rules, seats) else bound for seat in range(seats))
    return setup.arm(name, round(games), players=players, details=("roles",))


def barred(setup: Setup, role: str, games: float) -> Arm:
    return restricted(setup, f"no {role}", games, barred_roles=(role,))


def handicap(lab: Lab, arm: Arm, **columns: pl.Expr) -> Handicap:
    seats = len(arm.match.players)
    parties = sides(arm.match.rules, seats)
    sums = summed(lab.rows(arm), "entry", score=pl.col("score"), win=pl.col("win"), **columns)
    bound, free = sums.where(pl.col("entry") % parties == 0), sums.where(pl.col("entry") % parties != 0)
    points = (free.mean("score") - bound.mean("score")) * (seats // parties)
    wins = exact(1 / parties) - bound.mean("win")
    return Handicap(replace(points, unseen=SWING / max(sums.deals, 1)), wins, free, seats // parties)


def usage(lab: Lab, arm: Arm, roles: Sequence[str] = ()) -> list[Reading]:
    """How these roles, or all, are used in an arm's games."""
    rules = arm.match.rules
    roles = roles or playable_roles(rules)
    sums = summed(lab.rows(arm), **{name: column for role in roles for name, column in _columns(role).items()})
    return [reading for role in roles for reading in _usage(sums, rules, role)]


def _columns(role: str) -> dict[str, pl.Expr]:
    return {f"{name}_{role}": pl.col(f"{name}_{role}") for name in _COUNTED} | {
        f"used_{role}": pl.col(f"uses_{role}") > 0
    }


def _usage(sums: Sums, rules: RuleSet, role: str) -> Iterator[Reading]:
    def ratio(above: str, below: str) -> Reading:
        return sums.ratio(f"{above}_{role}", f"{below}_{role}")

    subject, each = f"role:{role}", ratio("earned", "uses")
    yield each.named(subject, "points_per_use", "points")
    yield (ratio("earned2", "uses") - each * each).root().named(subject, "points_spread", "points")
    yield sums.mean(f"uses_{role}").named(subject, "uses", "uses", limits=COUNT)
    yield take_rate(sums, rules, role)
    yield ratio("tied", "uses").named(subject, "turns_tied_up", "turns")
    yield ratio("earned", "tied").named(subject, "points_per_turn", "points")
    yield ratio("finished", "uses").named(subject, "finished", "share")


def take_rate(sums: Sums, rules: RuleSet, role: str) -> Reading:
    """Of its offers; or, for a figure of its own, which is on offer nearly every turn, of a player's games."""
    own = has_own_figure(rules, role)
    rate = sums.mean(f"used_{role}") if own else sums.ratio(f"uses_{role}", f"offers_{role}")
    return rate.named(f"role:{role}", "take_rate", "share")


@dataclass(frozen=True)
class Edge:
    points: Reading
    wins: Reading
    per_use: Reading

    @classmethod
    def of(cls, role: str, points: Reading, wins: Reading, per_use: Reading) -> "Edge":
        subject = f"role:{role}"
        return cls(
            points.named(subject, "point_edge", "points"),
            wins.named(subject, "win_edge", "share difference"),
            per_use.named(subject, "edge_per_use", "points"),
        )


def judged(per_use: Reading, taken: Reading, band: Range, floor: float, among: int) -> Reading:
    """A role that is hardly ever taken is too weak, whatever its edge; one that may be is not yet fine."""
    rate = against_floor(taken, floor)
    reading, often = replace(band.applied(per_use), proviso=rate), rate.verdict(among)
    if often == TOO_WEAK or (often == UNDECIDED and reading.verdict(among) == FINE):
        return replace(reading, ruled=often)
    return reading


def against_floor(taken: Reading, floor: float) -> Reading:
    """A take rate as a target."""
    return replace(taken, band=(floor, math.inf))
