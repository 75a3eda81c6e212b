"""The headline figures of two runs, side by side."""

import math
from dataclasses import dataclass, fields

import pandas as pd
from scipy.special import ndtri

from analysis.stats.estimate import Estimate
from analysis.stats.reading import FEWEST_DEALS


@dataclass(frozen=True)
class Pair:
    first: Estimate | None
    second: Estimate | None
    differs_clearly: bool

    @property
    def either(self) -> Estimate:
        row = self.first or self.second
        assert row
        return row


def matched(first: pd.DataFrame, second: pd.DataFrame) -> list[Pair]:
    """From two tables of estimates, in the first one's order. Chance makes any pair clear in under 5% of comparisons.

    The runs are taken as independent, which overstates the error where they share deals.
    """
    by_table = any(each["players"].nunique() > 1 for each in (first, second))  # else two tables can be compared
    one, other = _headlines(first, by_table=by_table), _headlines(second, by_table=by_table)
    errors = -ndtri(0.025 / max(len(one.keys() & other.keys()), 1))
    pairs = [(one.get(key), other.get(key)) for key in one | other]
    return [Pair(a, b, bool(a and b and _differ(a, b, errors))) for a, b in pairs]


def _differ(one: Estimate, other: Estimate, errors: float) -> bool:
    if one.value is None or other.value is None or min(one.deals or 0, other.deals or 0) < FEWEST_DEALS:
        return False
    (lower, up), (upper, down) = sorted([(one.value, one), (other.value, other)], key=lambda pair: pair[0])
    if up.high is None or down.low is None:
        return False
    return upper - lower > errors * math.hypot(up.high - lower, upper - down.low) / ndtri(0.975)


def _headlines(estimates: pd.DataFrame, *, by_table: bool) -> dict[tuple[str, str, int | None], Estimate]:
    table = estimates[(estimates["variant"] == "") & (estimates["at"] == "")]
    table = table[[field.name for field in fields(Estimate) if field.name in table]]
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return {
        (row["subject"], row["measure"], row["players"] if by_table else None): Estimate(
            **{str(k): v for k, v in row.items()}
        )
        for row in rows
    }
