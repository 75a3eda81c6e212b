"""What one player's forks at one table say: how much it loses in a game by misusing each option."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analysis.spec.forks import Forks
from analysis.spec.plan import Arm, Lab
from analysis.stats import GROUPS, Floats, Reading, by_group
from sim.model import RuleSet
from strategies.lineup import Match

BAN, OVERUSE, OVERLOOK = TESTS = ("ban_gain", "overuse_loss", "overlook_loss")
FOLDS = 4
GAPS = (1, 2, 4, 8, 16, math.inf)  # points: the suspect decisions are those closer than one of these

Question = tuple[str, str]  # an option and a test


@dataclass(frozen=True)
class Scale:
    """How a fork's result is counted."""

    result: str
    unit: str
    point: float  # about what a point of the player's own valuation is worth
    swing: float  # about what one different move does to a result
    window: float  # points: a decision that is closer than this is a close call


def scale_of(rules: RuleSet) -> Scale:
    """Game points only break ties between teams."""
    return (
        Scale("win", "share difference", 0.01, 0.5, 12.0) if rules.team else Scale("margin", "points", 1.0, 20.0, 5.0)
    )


def sides_of(match: Match) -> int:
    return 2 if match.rules.team else len(match.players)


@dataclass(frozen=True)
class Batch:
    """An arm of forks. In its rows `gain` is what the move that was not made gains over the one that was."""

    arm: Arm
    forks: Forks
    rows: pl.DataFrame

    @classmethod
    def of(cls, lab: Lab, arm: Arm) -> "Batch":
        assert isinstance(arm.sampler, Forks)
        taken, result = pl.col("taken"), pl.col(scale_of(arm.match.rules).result)
        single = pl.when(taken).then(pl.lit(OVERUSE)).otherwise(pl.lit(OVERLOOK))
        test = pl.lit(BAN) if arm.sampler.plan.banning else single
        gain = pl.when(taken).then(-result).otherwise(result)
        rows = lab.rows(arm).select("deal", "option", "gap", "left", "turn", test=test, gain=gain)
        return cls(arm, arm.sampler, rows.collect())

    def exposure(self, question: Question) -> float:
        """The sides' games whose every such decision it would take to give as many forks."""
        (option, test), plan = question, self.forks.plan
        wish = next((wish for wish in plan.wishes if wish.option == option), None)
        if wish is None or plan.banning != (test == BAN):
            return 0.0
        return self.arm.deals * sides_of(self.arm.match) * (wish.declined if test == OVERLOOK else wish.taken)


class Sample:
    """The forks that bear on a question. Each has a weight: the decisions that it stands for in one side's game."""

    def __init__(self, batches: Sequence[Batch], question: Question, scale: Scale) -> None:
        option, self.test = question
        self.scale, self.batches = scale, [batch for batch in batches if batch.exposure(question)]
        parts = [
            batch.rows.filter(option=option, test=self.test).with_columns(batch=place)
            for place, batch in enumerate(self.batches)
        ]
        rows = pl.concat(parts) if parts else None
        self.batch, self.deal, self.gap, self.left, self.turn, self.gain = (
            np.zeros(0, int) if rows is None else rows[name].to_numpy()
            for name in ("batch", "deal", "gap", "left", "turn", "gain")
        )
        self.exposure = sum(batch.exposure(question) for batch in self.batches)
        seen = (batch.exposure(question) * self._within(batch.forks.plan.window) for batch in self.batches)
        self.weight = 1 / sum(seen, np.zeros(len(self.gap)))

    def _within(self, window: float) -> NDArray[np.bool_]:
        return (-self.gap <= window) | (self.test != OVERLOOK)

    def often(self, window: float = math.inf) -> float:
        """Such decisions in one side's game, less those that were declined by more than the window."""
        return float(self.weight[self._within(window)].sum())

    def loss(self) -> Reading:
        """A side's loss in a game. Below zero, the player is right even where it is likeliest to be wrong."""
        if not self.batches:
            return Reading()
        if self.test == BAN:
            return self._total(self.weight * self.gain, 0)
        return self._total(self._counted() * FOLDS / (FOLDS - 1), 1)

    def doubt_lies_beyond(self, window: float) -> bool:
        """Whether most of the loss's variance is from decisions that a look with this window would never fork."""
        variance, within = self._counted() ** 2, self._within(window)
        return bool(variance[~within].sum() > variance[within].sum())

    def _counted(self) -> Floats:
        return self.weight * self.gain * self._suspect()

    def _suspect(self) -> Floats:
        """Each fold of deals counts the kind of decision that lost most in the folds before it.

        No fork helps to choose the kind by which it is itself counted, so luck does not read as loss.
        """
        early, fold, lost = self.left > self.turn, self.deal % FOLDS, self.weight * self.gain
        kinds = [(abs(self.gap) <= gap) & stage for gap, stage in product(GAPS, (early | ~early, early, ~early))]
        counted = np.zeros(len(fold))
        for number in range(1, FOLDS):
            before = [lost[kind & (fold < number)] for kind in kinds]
            scores = [round(seen.sum() - math.sqrt(seen @ seen), 9) if len(seen) else -math.inf for seen in before]
            counted += kinds[int(np.argmax(scores))] & (fold == number)
        return counted

    def _total(self, parts: Floats, first_fold: int) -> Reading:
        errors, count = by_group([], []), 0
        for place, batch in enumerate(self.batches):
            own, deals = self.batch == place, np.flatnonzero(np.arange(batch.arm.deals) % FOLDS >= first_fold)
            by_deal = np.bincount(self.deal[own], parts[own], batch.arm.deals)[deals]
            errors, count = errors + by_group(deals, by_deal - by_deal.mean()), count + len(deals)
        support = min(max(batch.arm.deals for batch in self.batches), GROUPS) * (FOLDS - first_fold) // FOLDS
        unseen = self.scale.swing / self.exposure
        return Reading(float(parts.sum()), errors, count, unseen, unit=self.scale.unit, support=support)


@dataclass(frozen=True)
class Evidence:
    """All the forks of a table at which one player has every seat."""

    match: Match
    batches: tuple[Batch, ...] = ()

    @property
    def scale(self) -> Scale:
        return scale_of(self.match.rules)

    def on(self, question: Question) -> Sample:
        return Sample(self.batches, question, self.scale)

    def adding(self, batches: Sequence[Batch]) -> "Evidence":
        return replace(self, batches=(*self.batches, *batches))
