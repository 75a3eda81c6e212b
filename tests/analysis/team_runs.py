"""Reading the outcome of a study of the team variant."""

import re

from reports.studies import report_on
from reports.words.figures import number


def rows_of(outcome, measure, variant=""):
    rows = outcome.estimates.query("measure == @measure and variant == @variant and at == ''")
    return rows.set_index(rows["subject"].str.partition(":")[2])


def figures_told(outcome):
    """The numbers with decimals in the findings, without their signs."""
    text = " ".join(f"{f.headline} {f.evidence} {f.advice} {f.caveat}" for f in report_on(outcome).findings)
    told = set(re.findall(r"\d+\.\d+", text))
    assert told
    return told


def known_figures(outcome):
    rows = outcome.estimates.melt("unit", ["value", "low", "high", "band_low", "band_high"], value_name="figure")
    return {number(abs(row.figure), row.unit) for row in rows.dropna().itertuples()}
