"""Whether a finding holds when its measure is taken again with other players, readings or layouts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from analysis.search.gauge import joined
from analysis.stats import FINE, UNDECIDED, Estimate, Ledger, listed, said
from analysis.studies.checks import Check

Outlook = Callable[[Estimate], object]  # what a finding says of a row; None where the row leaves it open


def by_verdict(row: Estimate) -> object:
    return None if row.verdict == UNDECIDED else row.verdict


def by_sign(row: Estimate) -> object:
    return row.sign or None


@dataclass(frozen=True)
class Robustness:
    ledger: Ledger
    checks: Sequence[Check]

    def repeats(self, row: Estimate) -> list[tuple[Check, Estimate]]:
        found = (
            (c, self.ledger.get(row.subject, row.measure, joined(c.name, row.variant), row.at)) for c in self.checks
        )
        return [(check, again) for check, again in found if again and again.deals]

    def failures(self, row: Estimate, outlook: Outlook = by_verdict) -> list[tuple[Check, Estimate]]:
        """The checks that clearly say otherwise."""
        if outlook(row) is None:
            return []
        return [
            (check, again)
            for check, again in self.repeats(row)
            if outlook(again) not in (None, outlook(row)) or _ground_gone(row, again)
        ]

    def caveat(self, rows: Mapping[str, Estimate], outlook: Outlook = by_verdict) -> str:
        """Where a finding on these named rows fails, is left open, and holds."""
        failed = [
            f"Does not hold {check.when}: there {name} is {_as_found(row, again)}."
            for name, row in rows.items()
            for check, again in self.failures(row, outlook)
        ]
        agreed: dict[str, list[bool]] = {}
        for row in (row for row in rows.values() if outlook(row) is not None):
            for check, again in self.repeats(row):
                agreed.setdefault(check.when, []).append(outlook(again) == outlook(row))
        failing = {check.when for row in rows.values() for check, _ in self.failures(row, outlook)}
        holds = [where for where, each in agreed.items() if all(each)]
        still_open = [where for where in agreed if where not in holds and where not in failing]
        sentences = [*failed[:3], *["There are more such cases in the tables."] * (len(failed) > 3)]
        sentences += [f"Holds {listed(holds)}."] * bool(holds)
        sentences += [f"Too few games to confirm it {listed(still_open, 'or')}."] * bool(still_open)
        return " ".join(sentences)


def _ground_gone(row: Estimate, again: Estimate) -> bool:
    """A role was flagged for its take rate, which the check finds fine, though it leaves the edge undecided."""
    rate = again.reading.proviso
    ruled = row.flagged and row.reading.ruled == row.verdict
    return ruled and again.verdict == UNDECIDED and rate is not None and rate.verdict() == FINE


def _as_found(first: Estimate, row: Estimate) -> str:
    if _ground_gone(first, row):
        return "taken often enough"
    if row.verdict and row.value is None:
        return row.verdict
    return f"{row.verdict}, at {said(row)}" if row.verdict else said(row, signed=True)
