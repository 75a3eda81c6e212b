"""The statistics that every study shares: rows become deals, deals a sample, and its readings the estimates.

deals = per_deal(lab.rows(arm), uses=pl.col("uses_monk").sum(), earned=pl.col("earned_monk").sum())
reading = tally(deals).ratio("earned", "uses")
estimate = ledger.add("role:monk", "points_per_use", reading, "points")
sentence = f"A monk earns {said(estimate)}."
"""

from analysis.stats.estimate import FINE, UNDECIDED, Band, Estimate, Ledger
from analysis.stats.reading import Reading, exact, independent_difference
from analysis.stats.sample import Sample, batches, paired, per_deal, tally
from analysis.stats.wording import certainty, figure, listed, number, said, tone

__all__ = [
    "FINE", "UNDECIDED", "Band", "Estimate", "Ledger", "Reading", "Sample", "batches", "certainty", "exact", "figure",
    "independent_difference", "listed", "number", "paired", "per_deal", "said", "tally", "tone",
]  # fmt: skip
