"""The statistics that every study shares: rows are summed into readings, and readings entered as estimates.

sums = summed(lab.rows(arm), uses=pl.col("uses_monk"), earned=pl.col("earned_monk"))
estimate = ledger.add(sums.ratio("earned", "uses").named("role:monk", "points_per_use", "points"))
"""

from analysis.stats.estimate import CHANGE, Estimate, Ledger, is_flagged
from analysis.stats.ranking import by_value, clear, clearly_above, scarce
from analysis.stats.reading import (
    ANY,
    BORDERLINE,
    COUNT,
    FEWEST_DEALS,
    FINE,
    GROUPS,
    SHARE,
    TOLERANCE,
    UNDECIDED,
    WITHHELD,
    Band,
    Floats,
    Reading,
    average,
    exact,
    overshoot,
    total,
    width,
    with_error,
)
from analysis.stats.sums import GROUP, Sums, by_group, from_influence, means, per_deal, ratio_of, summed, whole_games

__all__ = [
    "ANY", "BORDERLINE", "CHANGE", "COUNT", "FEWEST_DEALS", "FINE", "GROUP", "GROUPS", "SHARE", "TOLERANCE",
    "UNDECIDED", "WITHHELD", "Band", "Estimate", "Floats", "Ledger", "Reading", "Sums", "average", "by_group",
    "by_value", "clear", "clearly_above", "exact", "from_influence", "is_flagged", "means", "overshoot",
    "per_deal", "ratio_of", "scarce", "summed", "total", "whole_games", "width", "with_error",
]  # fmt: skip
