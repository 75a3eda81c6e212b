"""Whether a finding holds for other players, other readings of the rules and other layouts of the stand-in tiles."""

from collections.abc import Sequence

import pandas as pd

from analysis.outcome import Table
from analysis.stats import UNDECIDED, Estimate, Ledger
from analysis.studies.checks import Check
from analysis.studies.robustness import Robustness


def caveat(ledger: Ledger, row: Estimate, checks: Sequence[Check]) -> str:
    return Robustness(ledger, checks).caveat({"it": row})


def checks_table(ledger: Ledger, rows: Sequence[Estimate], names: Sequence[str], checks: Sequence[Check]) -> Table:
    data = []
    for row, name in zip(rows, names, strict=True):
        others = {c.when.capitalize(): ledger.row(row.subject, row.measure, c.name).verdict or None for c in checks}
        differs = any(verdict not in (None, UNDECIDED, row.verdict) for verdict in others.values())
        settled = UNDECIDED not in (row.verdict, *others.values())
        holds = "no" if differs and row.verdict != UNDECIDED else "yes" if settled else "not settled"
        data.append({"Subject": name, "Verdict": row.verdict, "Holds throughout": holds, **others})
    caption = "Each verdict again, with other players, other readings of the rules and other layouts of any stand-ins."
    return Table("Do the verdicts hold?", caption, pd.DataFrame(data))
