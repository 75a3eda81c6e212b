"""All that the report is written from."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from analysis.compare.advice import Advice
from analysis.plan import Arm, Lab
from analysis.stats import Estimate, Ledger, number
from analysis.studies.robustness import Robustness
from analysis.studies.tiles.bands import Ranges
from analysis.studies.tiles.survey import Survey
from sim.model import RuleSet


@dataclass(frozen=True)
class Evidence:
    lab: Lab
    ledger: Ledger
    survey: Survey
    ranges: Ranges
    free_play: Arm
    robustness: Robustness
    advice: Advice | None
    games_for_advice: int  # budgets for the whole run
    games_for_refits: int
    games_for_all: int
    unplayed: Sequence[str]  # the parts that the budget did not reach

    @property
    def rules(self) -> RuleSet:
        return self.lab.rules

    @property
    def rows(self) -> pl.LazyFrame:
        return self.lab.rows(self.free_play)

    def role(self, role: str, measure: str, variant: str = "") -> Estimate:
        return self.ledger.row(f"role:{role}", measure, variant)

    def tile(self, tile: str, measure: str = "draw_value", at: str = "") -> Estimate:
        return self.ledger.row(f"tile:{tile}", measure, at=at)


def band_in_words(row: Estimate, *, signed: bool = False) -> str:
    return f"{number(row.band_low, signed=signed)} to {number(row.band_high, signed=signed)} points"


def by_value(rows: Sequence[Estimate]) -> list[Estimate]:
    """The known ones, highest first."""
    return sorted((row for row in rows if row.value is not None), key=lambda row: -(row.value or 0))
