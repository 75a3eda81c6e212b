"""How far each price can move before its action's edge leaves the band.

The search reads a range mostly from demand, which is cheap to measure. An edge needs many more games, so each is
played at the range's end alone, and the range is cut back to where the edge crosses the band.
"""

import math
from dataclasses import replace

from analysis.search.advice import ADVISED
from analysis.search.gauge import Setup
from analysis.spec.plan import Lab
from analysis.stats import Estimate, Ledger
from analysis.studies.actions.gauge import EDGE_GAP, LIST, barred, challenger_wins, contest


def trim(lab: Lab, advised: Setup, ledger: Ledger, band: float, games: int) -> None:
    """Needs the advised list's edges. An edge falls no lower than zero, so only a high mean lets it fall out."""
    mean, count = ledger.row(LIST, "mean_edge").value, len(ledger.select(EDGE_GAP))
    if mean is None:
        return
    rows = [row for row in ledger.select(ADVISED, at=None) if row.at.endswith(".price")]
    ends = [(row, int(end)) for row in rows for end in (row.low, row.high if mean > band else None) if end is not None]
    ends = [(row, end) for row, end in ends if end != row.value]
    arms = [
        contest(
            advised.changed(f"{row.id} at {end}", {row.at: end}), f"without {row.id}", games / len(ends),
            barred(advised, row.id),
        )
        for row, end in ends
    ]  # fmt: skip
    lab.play(arms)
    for (row, end), arm in zip(ends, arms, strict=True):
        edge = challenger_wins(lab.rows(arm)) * -1 + 0.5
        ledger.add(edge.named(row.subject, "win_edge", "share difference"), at=end)
        before, gap = (ledger.row(row.subject, measure).value for measure in ("win_edge", EDGE_GAP))
        if edge.known and before is not None and gap is not None:
            moved = (edge.value - before) * (1 - 1 / count)  # the mean edge moves with it
            ledger.put(cut_back(ledger.row(row.subject, ADVISED, at=row.at), end, gap, gap + moved, band))


def cut_back(row: Estimate, end: int, gap: float, gap_at_end: float, band: float) -> Estimate:
    """Take the gap as straight between the advised price and the end. One that is outside already may not grow."""
    price, most = int(row.reading.value), max(band, abs(gap))
    if abs(gap_at_end) <= most:
        return row
    part = (math.copysign(most, gap_at_end) - gap) / (gap_at_end - gap)
    reached = price + math.trunc(part * (end - price))
    return replace(row, low=reached) if end < price else replace(row, high=reached)
