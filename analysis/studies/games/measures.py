"""Scores, wins and sources of points, and in team games endings, tasks and purchases. It needs no details."""

from collections.abc import Iterator

import polars as pl

from analysis.search.gauge import Setup
from analysis.spec.plan import Arm, Lab
from analysis.stats import COUNT, Reading, Sums, summed
from analysis.studies.seating import sides
from analysis.studies.teams.rows import ENDINGS
from sim.limits import MAX_PLAYERS
from sim.model import RuleSet

MEASURES = (
    "score", "win_share", "win_edge", "points", "points_", "turns", "task_points", "share", "fulfilled", "purchases",
)  # fmt: skip
GAME = "game:all"


class Summary:
    """The gauge of the study."""

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        return [setup.arm("", games)]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        (arm,) = self.arms(setup, games)
        rows, rules = lab.rows(arm), setup.rules
        points = {f"points_{source}": pl.col(f"points_{source}") for source in sources(rules)}
        sums = summed(rows, "seat", "entry", score=pl.col("score"), win=pl.col("win"), **points)
        readings = [sums.mean("score").named(GAME, "score", "points")]
        readings += [*_strategies(sums, setup), *_seats(sums, setup), *source_points(sums, rules)]
        readings += _team_game(rows, rules) if rules.team else ()
        return readings + (list(_purchases(rows, rules)) if rules.team or rules.actions else [])


def sources(rules: RuleSet) -> tuple[str, ...]:
    return rules.sources + ("bonus",) * bool(rules.team) + ("spent",) * bool(rules.team or rules.actions)


def source_points(sums: Sums, rules: RuleSet) -> Iterator[Reading]:
    for source in sources(rules):
        yield sums.mean(f"points_{source}").named(f"source:{source}", "points", "points")


def first_seat_edge(sums: Sums, rules: RuleSet, seats: int) -> Reading:
    """The win share of the side that begins, less an even share. `sums` has "win" by seat."""
    even = 1 / sides(rules, seats)
    edge = sums.where(seat=0).mean("win") - even
    return edge.named("seat:0", "win_edge", "share difference", limits=(-even, 1 - even))


def _result(sums: Sums, subject: str) -> Iterator[Reading]:
    yield sums.mean("score").named(subject, "score", "points")
    yield sums.mean("win").named(subject, "win_share", "share")


def _strategies(sums: Sums, setup: Setup) -> Iterator[Reading]:
    names = [player.name for player in setup.players]
    for name in dict.fromkeys(names):
        own = sums.where(pl.col("entry").is_in([entry for entry, other in enumerate(names) if other == name]))
        yield from _result(own, f"strategy:{name}")
        if len(set(names)) > 1:
            for source in sources(setup.rules):
                yield own.mean(f"points_{source}").named(f"strategy:{name}", f"points_{source}", "points")


def _seats(sums: Sums, setup: Setup) -> Iterator[Reading]:
    for seat in range(len(setup.players)):
        yield from _result(sums.where(seat=seat), f"seat:{seat}")
    yield first_seat_edge(sums, setup.rules, len(setup.players))


def _team_game(rows: pl.LazyFrame, rules: RuleSet) -> Iterator[Reading]:
    team_rows = rows.filter(pl.col("seat") < 2)
    endings = {ending: pl.col("ending") == ending for ending in ENDINGS}
    tasks = {
        f"task {task.id}": pl.when(pl.col("hand").list.contains(task.id)).then(
            pl.col("done_task").list.contains(task.id)
        )
        for task in rules.tasks
    }
    sums = summed(team_rows, turns=pl.col("turns"), task_points=pl.col("task_points"), **endings, **tasks)
    yield sums.mean("turns").named(GAME, "turns", "turns")
    yield sums.mean("task_points").named(GAME, "task_points", "task points", limits=COUNT)
    for ending in ENDINGS:
        yield sums.mean(ending).named(f"ending:{ending}", "share", "share")
    for task in rules.tasks:
        yield sums.mean(f"task {task.id}").named(f"task:{task.id}", "fulfilled", "share")


def _purchases(rows: pl.LazyFrame, rules: RuleSet) -> Iterator[Reading]:
    bought = pl.col("buy_action").list
    each = {f"action {action.id}": bought.count_matches(action.id) for action in rules.actions}
    sums = summed(rows, sides=pl.col("seat") < (2 if rules.team else MAX_PLAYERS), all=bought.len(), **each)
    yield sums.ratio("all", "sides").named(GAME, "purchases", "purchases", limits=COUNT)
    for action in rules.actions:
        reading = sums.ratio(f"action {action.id}", "sides")
        yield reading.named(f"action:{action.id}", "purchases", "purchases", limits=COUNT)
