"""Every floor on the strategies' strength: python benchmarks/strength.py [LINE ...]

Each deal is played in every seating, and each figure has its 95% interval over deals. The seed is new on every run
unless it is given. A floor is judged by the figure itself; one marked "clearly" or "not clearly", by its interval.
"""

import argparse
import secrets
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analysis.execution.jobs import Job
from analysis.execution.pool import LocalPool
from analysis.spec.manifest import chunk_deals
from carcasim.console import Progress
from sim.errors import InputError
from sim.model import RuleSet
from sim.sets import load_rules
from strategies import roster
from strategies.lineup import Match, Player

SETS = {"base": ("base",), "millers": ("base", "millers-beekeepers")}
LADDER = (("greedy", "random", 0.99, 20_000), ("expert", "greedy", 0.75, 20_000), ("search", "expert", 0.60, 1_000))
GAMES, TEAM_GAMES = 10_000, 6_000
FEWEST_DEALS = 2
BY_TILE = 40
GREEDY_SCORE, OVER_IGNORING, OVER_NEVER_BUYING, NEXT_TO_NEVER = 92, 0.75, 0.55, 0.01


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float
    deals: int

    @classmethod
    def mean(cls, by_deal: pl.Series | NDArray[np.float64]) -> "Figure":
        """Deals that all came out alike still leave the doubt of one that might not have."""
        values = np.asarray(by_deal, float)
        mean, deals = float(values.mean()), len(values)
        reach = max(1.96 * float(values.std(ddof=1)) / deals**0.5, 3 / deals) if deals > 1 else np.inf
        return cls(mean, mean - reach, mean + reach, deals)

    def as_share(self) -> "Figure":
        return Figure(self.value, max(0.0, self.low), min(1.0, self.high), self.deals)


def tell(label: str, figure: Figure, floor: str, holds: bool) -> bool:
    shown = f"{figure.value:>8.4f} ({figure.low:.4f} to {figure.high:.4f})"
    print(f"{label:<56}{shown:<32}{floor:<22}{'holds ' if holds else 'MISSED'}{figure.deals:>8,} deals", flush=True)
    return holds


def at_least(label: str, figure: Figure, floor: float) -> bool:
    return tell(label, figure, f"at least {floor:g}", figure.value >= floor)


def clearly_positive(label: str, figure: Figure) -> bool:
    return tell(label, figure, "clearly above 0", figure.low > 0)


def by_deal(rows: pl.DataFrame, value: pl.Expr) -> pl.Series:
    return rows.group_by("deal").agg(value=value).sort("deal")["value"]


def expert(rules: RuleSet, **restrictions: Any) -> Player:
    return roster.player("expert", rules).model_copy(update=restrictions)


def team_rules(settings: Mapping[str, object] | None = None) -> RuleSet:
    return load_rules(SETS["base"], team=True, settings=settings or {})


class Bench:
    def __init__(self, seed: int, scale: float, jobs: int | None) -> None:
        self.seed, self.scale, self.monitor = seed, scale, Progress()
        self.pool = LocalPool(jobs, self.monitor)

    def lines(self) -> dict[str, Callable[[], bool]]:
        ladder = {f"{step[0]}-{sets}": partial(self.ladder, sets, *step) for step in LADDER for sets in SETS}
        return ladder | {
            "greedy-score": self.greedy_score,
            "tasks": self.tasks,
            "buying": self.buying,
            "pursuit": self.pursuit,
            "cheap-actions": self.cheap_actions,
            "miller": self.miller,
        }

    def play(self, rules: RuleSet, games: int, *players: Player, **options: Any) -> pl.DataFrame:
        """Those given, but at least two, or two teams of two, unless `seats` says otherwise."""
        seats = options.pop("seats", max(len(players), 4 if rules.team else 2))
        match = Match(rules=rules, players=tuple(islice(cycle(players), seats)), **options)
        deals, chunk = max(FEWEST_DEALS, round(games * self.scale / match.seatings)), chunk_deals(match)
        jobs = [Job(match, self.seed, range(first, min(deals, first + chunk))) for first in range(0, deals, chunk)]
        found = []
        with self.monitor.playing("Playing", deals * match.seatings) as advance:
            for place, rows in self.pool.run(jobs):
                found.append(rows)
                advance(jobs[place].games)
        return pl.concat(found)

    def wins(self, rules: RuleSet, games: int, first: Player, second: Player) -> pl.Series:
        """The first side's win share on each deal."""
        rows = self.play(rules, games, first, second)
        return by_deal(rows.filter(pl.col("entry") % 2 == 0), pl.col("win").mean())

    def ladder(self, sets: str, stronger: str, weaker: str, floor: float, games: int) -> bool:
        rules = load_rules(SETS[sets])
        wins = self.wins(rules, games, roster.player(stronger, rules), roster.player(weaker, rules))
        return at_least(f"{stronger} beats {weaker}, {sets}", Figure.mean(wins).as_share(), floor)

    def greedy_score(self) -> bool:
        rules = load_rules(SETS["base"])
        scores = by_deal(self.play(rules, GAMES, roster.player("greedy", rules)), pl.col("score").mean())
        return at_least("greedy's score against itself, base", Figure.mean(scores), GREEDY_SCORE)

    def tasks(self) -> bool:
        rules = team_rules()
        wins = self.wins(rules, TEAM_GAMES, expert(rules), expert(rules, ignores_tasks=True))
        return at_least("expert beats one that ignores its tasks", Figure.mean(wins).as_share(), OVER_IGNORING)

    def buying(self) -> bool:
        rules = team_rules()
        thrifty = expert(rules, barred_actions=tuple(action.id for action in rules.actions))
        wins = self.wins(rules, TEAM_GAMES, expert(rules), thrifty)
        return at_least("expert beats one that never buys", Figure.mean(wins).as_share(), OVER_NEVER_BUYING)

    def pursuit(self) -> bool:
        """On the same deals and hands, played on to the last tile. No task can be exchanged, so every one is kept.

        The other team is the same expert both times, since it can hinder a task that counts the whole map.
        """
        rules = team_rules({"action.change-task.enabled": False})
        pursued = _fulfilled_early(self.play(rules, TEAM_GAMES // 2, expert(rules), play_on=True))
        mixed = self.play(rules, TEAM_GAMES, expert(rules), expert(rules, ignores_tasks=True), play_on=True)
        accident = _fulfilled_early(mixed.filter(pl.col("entry") % 2 == 1))
        both, holds = pursued.join(accident, on=("deal", "team", "task"), suffix="_anyway"), []
        for task in rules.tasks:
            held = both.filter(task=task.id)
            label = f"{task.id} by tile {BY_TILE}: "
            if held.is_empty():
                holds.append(tell(label + "never dealt", Figure(np.nan, np.nan, np.nan, 0), "clearly above 0", False))
                continue
            early, anyway = (by_deal(held, pl.col(column).mean()) for column in ("early", "early_anyway"))
            label += f"{early.mean():.1%} less {anyway.mean():.1%} by accident"
            holds.append(clearly_positive(label, Figure.mean(early - anyway)))
        return all(holds)

    def cheap_actions(self) -> bool:
        """An action's edge is the win share, less a half, of a team that may buy it against one that may not."""
        rules = team_rules({f"action.{action.id}.price": 1 for action in team_rules().actions})
        rows, holds = self.play(rules, TEAM_GAMES, expert(rules)), []
        for action in rules.actions:
            bought = Figure.mean(by_deal(rows, pl.col("buy_action").list.count_matches(action.id).sum() / 2))
            holds.append(tell(f"{action.id} at price 1: purchases per team", bought, "above 0", bought.value > 0))
            wins = self.wins(rules, TEAM_GAMES, expert(rules), expert(rules, barred_actions=(action.id,)))
            edge = Figure.mean(wins - 0.5)
            holds.append(tell(f"{action.id} at price 1: edge", edge, "not clearly below 0", edge.high >= 0))
        return all(holds)

    def miller(self) -> bool:
        def taken(**points: int) -> pl.Series:
            """The share of offers taken, as a value for each deal whose mean and spread are the ratio's."""
            rules = load_rules(SETS["millers"], settings={f"role.miller.{key}": n for key, n in points.items()})
            rows = self.play(rules, GAMES, expert(rules), details=("roles",))
            uses, offers = (by_deal(rows, pl.col(f"{column}_miller").sum()) for column in ("uses", "offers"))
            share = float(uses.sum()) / max(float(offers.sum()), 1.0)
            return share + (uses - share * offers) * len(offers) / max(float(offers.sum()), 1.0)

        usual, rich, worthless = taken(), taken(points=12), Figure.mean(taken(points=0, end_points=0)).as_share()
        label = f"miller taken at 12 points: {rich.mean():.1%} less the usual {usual.mean():.1%}"
        more = clearly_positive(label, Figure.mean(rich - usual))
        rare = worthless.value <= NEXT_TO_NEVER
        return tell("miller taken when it pays nothing", worthless, f"at most {NEXT_TO_NEVER:g}", rare) and more


def _fulfilled_early(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each task dealt to each team."""
    teams = rows.filter(pl.col("seat") < 2).select("deal", "team", "hand", "done_task", "done_turn").rows()
    found = [
        (deal, team, task, float(task in done and turns[done.index(task)] <= BY_TILE))
        for deal, team, hand, done, turns in teams
        for task in hand
    ]
    return pl.DataFrame(found, schema=["deal", "team", "task", "early"], orient="row")


def main(bench: type[Bench] = Bench, description: str | None = __doc__) -> None:
    names = list(bench(0, 1, 1).lines())
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lines", nargs="*", help=f"{', '.join(names)}; default all")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the games of every line")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9), help="default: a new one")
    parser.add_argument("--jobs", type=int, help="cores to use; default all")
    options = parser.parse_args()
    if unknown := [name for name in options.lines if name not in names]:
        parser.error(f"unknown lines {', '.join(unknown)}: choose from {', '.join(names)}")
    if not 0 < options.scale < 1e4 or not 0 <= options.seed < 2**63:
        parser.error("--scale must be above 0 and below 10000, and --seed from 0 to 2**63 - 1")
    try:
        lines = bench(options.seed, options.scale, options.jobs).lines()
    except InputError as error:
        parser.error(str(error))
    print(f"seed {options.seed}, scale {options.scale:g}", flush=True)
    sys.exit(not all([lines[name]() for name in options.lines or names]))  # noqa: C419 (every line is to be printed)


if __name__ == "__main__":
    main()
