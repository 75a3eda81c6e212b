"""How much the deal of hands decides: the win is regressed on the two teams' tasks."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analysis.stats import GROUPS, Floats, Reading, by_group, ratio_of, whole_games
from analysis.studies.teams.rows import GAME, count_deals, team_rows

FOLDS = 20  # hands are ranked on all of these but the one that is counted


class HandFit:
    """A task's effect is what it adds to a hand's win share, against the mean of its tier."""

    def __init__(self, rows: pl.LazyFrame, tasks: Sequence[str]) -> None:
        self.rows, self.tasks, self.deals = rows, tasks, count_deals(rows)
        size = len(tasks) + 1
        self.squares, self.products = np.zeros((GROUPS, size, size)), np.zeros((GROUPS, size))
        for groups, lead, wins in self._games():
            known = np.column_stack([lead, np.ones(len(wins))])  # the last is what starting is worth
            for group in np.unique(groups):
                own = known[groups == group]
                self.squares[group] += own.T @ own
                self.products[group] += own.T @ (wins[groups == group] - 0.5)

    def effects(self) -> dict[str, Reading]:
        inverse = _inverse(self.squares.sum(axis=0))
        fitted = inverse @ self.products.sum(axis=0)
        errors = (self.products - self.squares @ fitted) @ inverse
        return {
            task: Reading(round(fitted[place], 9), errors[:, place], self.deals)
            for place, task in enumerate(self.tasks)
        }

    def luck(self) -> Reading:
        """How often the better hand wins. Games between hands of the same rank are left out."""
        others = [np.arange(GROUPS) % FOLDS != fold for fold in range(FOLDS)]
        ranks = np.array(
            [_inverse(self.squares[rest].sum(axis=0)) @ self.products[rest].sum(axis=0) for rest in others]
        )
        won, counted = np.zeros(GROUPS), np.zeros(GROUPS)
        for groups, lead, wins in self._games():
            ahead = np.sign((lead * ranks[groups % FOLDS, :-1]).sum(axis=1).round(9))
            won += by_group(groups, np.abs(ahead) / 2 + ahead * (wins - 0.5))
            counted += by_group(groups, np.abs(ahead))
        return ratio_of(won, counted, self.deals).named(GAME, "hand_luck", "share")

    def _games(self) -> Iterator[tuple[NDArray[np.int64], Floats, Floats]]:
        """In batches: each game's group, the first team's tasks less the second's, and the first team's win."""
        holds = {f"holds {task}": pl.col("hand").list.contains(task).cast(pl.Float64) for task in self.tasks}
        for batch in whole_games(team_rows(self.rows).select("deal", "win", **holds), 2):
            held, first = batch.select(*holds).to_numpy(), batch[::2]
            yield first["deal"].to_numpy() % GROUPS, held[::2] - held[1::2], first["win"].cast(pl.Float64).to_numpy()


def _inverse(squares: Floats) -> Floats:
    """Both teams hold as many tasks of a tier, so only differences within it are known. These sum to zero."""
    return np.linalg.pinv(squares, rcond=1e-9, hermitian=True).astype(float)
