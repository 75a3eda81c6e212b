"""The findings of the `actions` study. The tuner's use some of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from analysis.outcome import Finding, by_sign
from analysis.stats import clear, is_flagged
from analysis.studies.examples import extreme, typical
from analysis.studies.robustness import Robustness
from analysis.studies.teams.findings import actions, price_list
from analysis.studies.teams.prices import LIST


@dataclass(frozen=True)
class Facts:
    thorough: bool  # edges were measured under every check


def findings(robustness: Robustness, rows: pl.LazyFrame) -> Iterator[Finding]:
    ledger = robustness.ledger
    yield price_list(robustness)
    for finding in actions(robustness):
        count = pl.col("buy_action").list.count_matches(finding.figures[0].id).cast(pl.Int64)
        bought, subject = pl.when(count > 0).then(count), finding.subject
        if is_flagged(finding.verdict):
            finding = replace(finding, games=typical(rows, bought, subject) + extreme(rows, bought, "keenest", subject))
        yield finding
    if (longer := ledger.row(LIST, "length_effect")).value is not None:
        effects = [row for row in ledger.select("fulfilled_effect", at=None) if row.subject == LIST and row.at]
        moved = sorted(clear(ledger, effects), key=lambda row: -abs(row.reading.value))
        yield Finding("course", LIST, by_sign(longer.sign), (longer, *moved))
