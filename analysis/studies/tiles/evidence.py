"""All that the report is written from."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from analysis.search.advice import Advice
from analysis.spec.plan import Arm, Lab
from analysis.stats import Estimate, Ledger, listed, number, said
from analysis.studies.robustness import Robustness
from analysis.studies.seating import capital
from analysis.studies.tiles.bands import Ranges
from analysis.studies.tiles.roles import seldom
from analysis.studies.tiles.subjects import has_own_figure, judged_roles, reference_roles, role_name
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

    @property
    def role_verdicts(self) -> list[Estimate]:
        return [self.role(role, "edge_per_use") for role in judged_roles(self.rules)]

    def the_role(self, role: str) -> str:
        return f"the {role_name(self.rules, role)}"

    def seldom_taken(self, role: str) -> bool:
        return seldom(self.role(role, "take_rate"), self.survey.settings.take_rate)

    def how_often(self, taken: Estimate) -> str:
        own = has_own_figure(self.rules, taken.id)
        return f"in {said(taken)} of a player's games" if own else f"on {said(taken)} of its offers"

    def role_band(self, row: Estimate) -> str:
        if row.band_low is None:
            return ""
        if self.survey.settings.edge_per_use:
            return f"The experiment's band is {band_in_words(row)}."
        names = listed(role_name(self.rules, role) for role in reference_roles(self.rules))
        return f"{capital(names)} range from {band_in_words(row)} a use."


def band_in_words(row: Estimate, *, signed: bool = False) -> str:
    return f"{number(row.band_low, signed=signed)} to {number(row.band_high, signed=signed)} points"


def by_value(rows: Sequence[Estimate]) -> list[Estimate]:
    """The known ones, highest first."""
    return sorted((row for row in rows if row.value is not None), key=lambda row: -(row.value or 0))
