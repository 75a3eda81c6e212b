"""Whether a finding holds when its measure is taken again with other players, readings or layouts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from analysis.outcome import Checked
from analysis.search.gauge import joined
from analysis.stats import UNDECIDED, Estimate, Ledger
from analysis.studies.checks import Check

Claim = Callable[[Estimate], object]  # what a finding says of a row; None where the row leaves it open


def its_verdict(row: Estimate) -> object:
    return None if row.verdict == UNDECIDED else row.verdict


@dataclass(frozen=True)
class Robustness:
    ledger: Ledger
    checks: Sequence[Check]

    def of(self, *rows: Estimate, claim: Claim = its_verdict) -> tuple[Checked, ...]:
        """Each row under each check that measured it."""
        return tuple(
            Checked(check.kind, check.about, again, _agrees(row, again, claim))
            for row in rows
            for check in self.checks
            if (again := self.ledger.get(row.subject, row.measure, joined(check.name, row.variant), row.at))
            and again.deals
        )


def _agrees(row: Estimate, again: Estimate, claim: Claim) -> bool | None:
    return None if None in (claim(row), claim(again)) else claim(again) == claim(row)
