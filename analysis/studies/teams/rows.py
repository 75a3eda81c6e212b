"""Team games, reduced to what each task and the game as a whole did."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from analysis.stats import COUNT, GROUP, GROUPS, Floats, Reading, by_group, means, ratio_of

GAME = "game:all"
GAME_MEASURES = ("length", "median_length", "win_share", "share_of_games")
ENDINGS = ("tasks", "task-points", "game-points", "draw")
LAST_TURN = pl.when(pl.col("decided_turn") > 0).then("decided_turn").otherwise("turns").cast(pl.Int64)
_TASK, _TURN = pl.col("task"), pl.col("turn")


def team_rows(rows: pl.LazyFrame) -> pl.LazyFrame:
    """A row per team per game."""
    return rows.filter(pl.col("seat") < 2)


def game_rows(rows: pl.LazyFrame) -> pl.LazyFrame:
    return rows.filter(pl.col("seat") == 0)


def count_deals(rows: pl.LazyFrame) -> int:
    first = (pl.col("seat") == 0) & (pl.col("seating") == 0)
    return int(rows.select(first.sum()).collect(engine="streaming").item() or 0)


def grouped(table: pl.DataFrame, column: str) -> Floats:
    return by_group(table["group"], table[column])


def win_totals(teams: pl.LazyFrame, *keys: str) -> pl.DataFrame:
    """Per key and group of deals: the teams (`held`) and their `wins`."""
    totals = teams.group_by(GROUP, *keys).agg(held=pl.len(), wins=pl.col("win").cast(pl.Float64).sum())
    return totals.collect(engine="streaming")


def win_share(totals: pl.DataFrame, deals: int) -> Reading:
    return ratio_of(grouped(totals, "wins"), grouped(totals, "held"), deals)


@dataclass(frozen=True)
class TaskRecord:
    """What became of the tasks that were dealt. A task got by exchange is no part of it."""

    deals: int
    held: pl.DataFrame  # task, group, held, wins
    done: dict[str, tuple[Floats, Floats, Floats, Floats]]  # per task: group, turn, count, count before the game's end

    @classmethod
    def of(cls, rows: pl.LazyFrame) -> "TaskRecord":
        teams = team_rows(rows)
        held = win_totals(teams.select("deal", "win", task="hand").explode("task"), "task")
        done = (
            teams.filter(pl.col("done_task").list.len() > 0)
            .select("deal", "hand", task="done_task", turn="done_turn", last=LAST_TURN)
            .explode("task", "turn")
            .filter(pl.col("hand").list.contains(_TASK))
            .group_by(GROUP, "task", "turn")
            .agg(count=pl.len(), in_game=(pl.col("last") >= _TURN).sum())
            .collect(engine="streaming")
        )
        by_task = {
            str(task): (
                part["group"].to_numpy(),
                part["turn"].to_numpy(),
                part["count"].to_numpy(),
                part["in_game"].to_numpy(),
            )
            for (task,), part in done.partition_by("task", as_dict=True).items()
        }
        return cls(count_deals(rows), held, by_task)

    def win_share(self, task: str) -> Reading:
        return win_share(self.held.filter(task == _TASK), self.deals)

    def fulfilled(self, task: str, by_turn: float = np.inf, *, in_game: bool = False) -> Reading:
        """The share of its holders who had fulfilled it by then. `in_game` leaves out what came after the end."""
        return self.curve(task, [by_turn], in_game=in_game)[0]

    def curve(self, task: str, turns: Iterable[float], *, in_game: bool = False) -> list[Reading]:
        held = grouped(self.held.filter(task == _TASK), "held")
        if task not in self.done:
            return [ratio_of(np.zeros(GROUPS), held, self.deals) for _ in turns]
        groups, when, ever, before_end = self.done[task]
        counts = before_end if in_game else ever
        return [ratio_of(by_group(groups, counts * (when <= turn)), held, self.deals) for turn in turns]


def game_readings(rows: pl.LazyFrame) -> list[Reading]:
    """How long games last, how they end, and how the team that starts fares."""
    endings = {ending: pl.col("ending") == ending for ending in ENDINGS}
    found = means(game_rows(rows), length=LAST_TURN, first=pl.col("win"), **endings)
    return [
        found["length"].named(GAME, "length", "turns", limits=COUNT),
        found["first"].named("team:0", "win_share", "share"),
        *(found[ending].named(f"ending:{ending}", "share_of_games", "share") for ending in ENDINGS),
    ]


def median_last_turn(rows: pl.LazyFrame) -> Reading:
    """The median game's last turn. Its error is the error of the share of games over by then, in turns."""
    counts = game_rows(rows).group_by(GROUP, turn=LAST_TURN).agg(games=pl.len()).collect(engine="streaming")
    median = Reading()
    if counts.height:
        turns, deals = counts["turn"].to_numpy(), count_deals(rows)
        ended = np.cumsum(np.bincount(turns, weights=counts["games"])) / float(counts["games"].sum())
        early, middle, late = np.searchsorted(ended, [0.4, 0.5, 0.6])
        over = ratio_of(by_group(counts["group"], counts["games"] * (turns <= middle)), grouped(counts, "games"), deals)
        median = Reading(float(middle), -over.errors * (late - early) / 0.2, deals, unseen=0.5 / 3)
    return median.named(GAME, "median_length", "turns", limits=COUNT)
