"""Whether a finding holds when its measure is taken again with other players, readings or layouts."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.outcome import Checked
from analysis.search.gauge import joined
from analysis.stats import BORDERLINE, UNDECIDED, Estimate, Ledger
from analysis.studies.checks import Check


@dataclass(frozen=True)
class Robustness:
    ledger: Ledger
    checks: Sequence[Check]

    def of(self, *rows: Estimate) -> tuple[Checked, ...]:
        """Each row under each check that measured it."""
        return tuple(
            Checked(check.kind, check.about, again, _agrees(row, again))
            for row in rows
            for check in self.checks
            if (again := self.ledger.get(row.subject, row.measure, joined(check.name, row.variant), row.at))
            and again.deals
        )


def _agrees(row: Estimate, again: Estimate) -> bool | None:
    """Borderline lies between the verdicts, and so agrees with either."""
    verdicts = {row.verdict, again.verdict}
    return None if UNDECIDED in verdicts else len(verdicts - {BORDERLINE}) < 2
