"""Rules on events, tokens and special figures: how often they come up, and what they weigh in a game.

A figure is judged as a role is, against a player who may not use it. A rule holds for everybody, so one that pays is
judged by the games that it decides: those with another winner once its points are struck from the final scores.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from analysis.search.gauge import Gauge, Readings, Setup
from analysis.spec.plan import Arm, Lab
from analysis.stats import COUNT, Reading, Sums, per_deal, summed
from analysis.studies.tiles import roles
from analysis.studies.tiles.bands import Range, Settings
from analysis.studies.tiles.edges import RoleGauge, free_play
from analysis.studies.tiles.subjects import base_sources, paying, special_figures
from sim.model import RuleSet

FEWEST_DECIDED = 0.01  # of the games: points that decide fewer hardly matter


def chief_measure(rules: RuleSet, subject: str) -> str:
    """The one that carries its verdict."""
    return "edge_per_use" if subject.startswith("figure:") else "decides" if subject in paying(rules) else "happens"


def read(lab: Lab, arm: Arm, subjects: Sequence[str], judged: Collection[str], settings: Settings) -> list[Reading]:
    """From free play. The judged subjects' chief measures get their bands."""
    rules, rows = arm.match.rules, lab.rows(arm)
    if not subjects:
        return []
    payers = [subject for subject in subjects if subject in paying(rules)]
    columns = {subject: _uses(subject) for subject in subjects} | {f"earned {s}": _earned(s) for s in payers}
    used = {f"used {subject}": _uses(subject) > 0 for subject in subjects}
    seats = summed(rows, score=pl.col("score"), **columns, **used)
    points = {s: _earned(s) for s in payers} | {f"source:{s}": pl.col(f"points_{s}") for s in base_sources(rules)}
    by_game = {f"decides {subject}": _decides(rules, column) for subject, column in points.items() if payers}
    by_game |= {f"happens {subject}": (_uses(subject) > 0).any() for subject in subjects}
    games = summed(per_deal(rows, "seating", **by_game), **{name: pl.col(name) for name in by_game})
    decides = {s: games.mean(f"decides {s}").named(s, "decides", "share") for s in points if payers}
    base = [reading for subject, reading in decides.items() if subject not in payers]
    bands = {"decides": _band(settings, base), "happens": Range((settings.take_rate, math.inf))}
    found = [*(r for subject in subjects for r in _usage(seats, games, subject, subject in payers)), *decides.values()]
    chief = {(subject, chief_measure(rules, subject)) for subject in judged}
    return [bands[reading.measure].applied(reading) if reading.key in chief else reading for reading in found]


def _earned(subject: str) -> pl.Expr:
    return pl.col(f"earned_{subject}")


def _uses(subject: str) -> pl.Expr:
    """A token comes up once in a game, for each player whom it pays."""
    return _earned(subject) != 0 if subject.startswith("token:") else pl.col(f"uses_{subject}")


def _decides(rules: RuleSet, points: pl.Expr) -> pl.Expr:
    """Over the rows of one game. Between teams, it is the lead in game points that changes."""
    score = pl.col("score").cast(pl.Int32)
    if rules.team:
        side = 1 - 2 * (pl.col("seat").cast(pl.Int32) % 2)
        return (score * side).sum().sign() != ((score - points) * side).sum().sign()
    return ((score == score.max()) != (score - points == (score - points).max())).any()


def _band(settings: Settings, base: Sequence[Reading]) -> Range:
    """No addition should decide more games than the weightiest source of the base game does."""
    most = max((reading for reading in base if math.isfinite(reading.error)), key=lambda r: r.value, default=None)
    if settings.decides or most is None or most.value <= FEWEST_DECIDED:
        return Range.of(settings.decides, ())
    return Range((FEWEST_DECIDED, most.value), (0.0, most.error))


def _usage(seats: Sums, games: Sums, subject: str, pays: bool) -> Iterator[Reading]:
    yield seats.mean(subject).named(subject, "uses", "uses", limits=COUNT)
    if subject.startswith("figure:"):
        yield seats.mean(f"used {subject}").named(subject, "take_rate", "share")
    else:
        yield games.mean(f"happens {subject}").named(subject, "happens", "share")
    if pays:
        yield seats.mean(f"earned {subject}").named(subject, "points", "points")
        yield seats.ratio(f"earned {subject}", subject).named(subject, "points_per_use", "points")
        yield seats.ratio(f"earned {subject}", "score").named(subject, "share_of_score", "share difference")


def figure_arms(setup: Setup, subjects: Collection[str], games: float) -> dict[str, Arm]:
    """By subject: the games of a side that may not use the figure."""
    names = {s: s.removeprefix("figure:") for s in special_figures(setup.rules) if s in subjects and games}
    return {
        subject: roles.restricted(setup, f"no {name} figure", games / len(names), barred_figures=(name,))
        for subject, name in names.items()
    }


def figure_edges(
    lab: Lab, arms: Mapping[str, Arm], usage: Sequence[Reading], band: Range, floor: float
) -> Iterator[Reading]:
    taken = {reading.subject: reading for reading in usage if reading.measure == "take_rate"}
    for subject, arm in arms.items():
        cost = roles.handicap(lab, arm, uses=_uses(subject))
        per_use = cost.per("uses").named(subject, "edge_per_use", "points")
        yield roles.judged(per_use, taken[subject], band, floor, len(arms))
        yield cost.points.named(subject, "point_edge", "points")
        yield cost.wins.named(subject, "win_edge", "share difference")


@dataclass(frozen=True)
class PayGauge:
    """What advice and tuning aim at: the games that some rules and tokens decide."""

    subjects: Sequence[str]
    settings: Settings

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        return [free_play(setup, games)]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        found = read(lab, free_play(setup, games), self.subjects, self.subjects, self.settings)
        return [reading for reading in found if reading.band]


@dataclass(frozen=True)
class Meter:
    """Roles, rules and tokens together, so that their numbers are confirmed together."""

    of_roles: RoleGauge
    of_pay: PayGauge

    def parts(self, subjects: Collection[str], *, searching: bool) -> dict[str, Gauge]:
        any_role = any(subject.startswith("role:") for subject in subjects)
        payers = [subject for subject in self.of_pay.subjects if subject in subjects]
        parts = self.of_roles.parts(subjects, searching=searching) if any_role else {}
        return parts | ({"rules and tokens": replace(self.of_pay, subjects=payers)} if payers else {})

    def judged(self, readings: Readings) -> Readings:
        return self.of_roles.judged(readings)
