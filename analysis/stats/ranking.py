"""Picking rows out of many: by their values, and by a test that allows for how many were looked at."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from analysis.stats.estimate import Estimate, Ledger
from analysis.stats.reading import FEWEST_DEALS


def by_value(rows: Iterable[Estimate]) -> list[Estimate]:
    """The known ones, highest first."""
    return sorted((row for row in rows if row.value is not None), key=lambda row: -row.reading.value)


def scarce(row: Estimate) -> bool:
    """Whether it rests on too few deals for any claim."""
    return row.value is None or (row.reading.groups < FEWEST_DEALS and not row.reading.exact)


def clear(ledger: Ledger, rows: Sequence[Estimate], among: int = 0) -> list[Estimate]:
    """Those that differ from zero, as some of `among` or of them all. Each row gets the interval that decides."""
    among, found = among or len(rows), []
    for row in (row for row in rows if not scarce(row)):
        low, high = row.reading.interval(among)
        tested = ledger.put(replace(row, joint_low=low, joint_high=high))
        found += [tested] * abs(row.reading.sign(among))
    return found


def clearly_above(one: Estimate, other: Estimate, among: int = 1) -> bool:
    return (one.reading - other.reading).sign(among) > 0
