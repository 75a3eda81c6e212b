"""What an experiment's variants and its sweep change."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.outcome import Finding, Outcome
from analysis.search.gauge import ALL_RULES, miss
from analysis.search.variants import CHANGE, UNCHANGED, Comparison
from analysis.stats import FINE, UNDECIDED, Estimate, Ledger, clear, scarce

HELPS, HURTS, CHANGES = "helps", "hurts", "changes"
NEAREST, NONE_NEARER = "nearest", "none nearer"
MOST_MEASURES, MOST_SUBJECTS = 3, 12  # in charts

Key = tuple[str, str]


@dataclass(frozen=True)
class Compared:
    """For the charts and the table of the variants."""

    changes: Mapping[str, Sequence[Estimate]]  # by variant
    grid: Mapping[str, Mapping[str, Any]]
    moved_by_variants: Mapping[str, Sequence[str]]  # by measure, the subjects to draw
    moved_by_sweep: Mapping[str, Sequence[str]]


def add_comparison(outcome: Outcome, comparison: Comparison, answers: Sequence[Finding] = ()) -> Outcome:
    """Put the comparison at the head of a study's findings: it is what the experiment asked.

    `answers` are those of a study that judges its variants itself.
    """
    outcome.findings[:0] = answers
    if comparison.variants:
        changes = Changes.of(comparison, outcome.ledger)
        named, grid = [name for name in comparison.variants if name not in comparison.grid], list(comparison.grid)
        if not answers:
            asked = [found for name in comparison.variants for found in changes.what_if(name, outcome.experiment.focus)]
            outcome.findings[:0] = asked or [*map(changes.variant, named), *([changes.sweep()] if grid else [])]
        outcome.facts.append(Compared(changes.measured, comparison.grid, *map(changes.most_moved, (named, grid))))
    return outcome


def key_of(change: Estimate) -> Key:
    """The subject and the measure that a change is a change of."""
    return change.subject, change.measure.removesuffix(CHANGE)


def _strength(row: Estimate) -> float:
    return abs(row.reading.value) / (row.reading.error + row.reading.unseen or 1.0)


@dataclass(frozen=True)
class Changes:
    """Each variant's paired differences: all that were measured, and those that are clear among all variants'."""

    comparison: Comparison
    ledger: Ledger
    measured: dict[str, list[Estimate]]
    clear: dict[str, list[Estimate]]

    @classmethod
    def of(cls, comparison: Comparison, ledger: Ledger) -> "Changes":
        def rows(name: str) -> list[Estimate]:
            found = (ledger.get(subject, measure + CHANGE, name) for subject, measure in comparison.variants[name])
            return [row for row in found if row and row.value is not None]

        among = sum(map(len, comparison.variants.values()))
        found = {name: clear(ledger, rows(name), among) for name in comparison.variants}
        return cls(comparison, ledger, {name: rows(name) for name in found}, found)

    def is_target(self, row: Estimate) -> bool:
        return bool(self.comparison.variants[row.variant][key_of(row)].band)

    def ranked(self, rows: Sequence[Estimate]) -> tuple[Estimate, ...]:
        """Targets first, then the mean score, then the clearest."""
        return tuple(sorted(rows, key=lambda r: (not self.is_target(r), r.subject != "game:all", -_strength(r))))

    def so_far(self, names: Sequence[str]) -> tuple[Estimate, ...]:
        """What an undecided finding rests on: the change of the mean score, or else the likeliest change."""
        rows = [row for name in names for row in self.measured[name]]
        scores = [row for row in rows if key_of(row) == ("game:all", "score")]
        if scores:
            return (max(scores, key=lambda row: abs(row.reading.value)),)
        return self.ranked([row for row in rows if not scarce(row)] or rows)[:1]

    def variant(self, name: str) -> Finding:
        subject, moved = f"variant:{name}", self.ranked(self.clear[name])
        if not moved:
            return Finding("variant", subject, UNDECIDED, self.so_far([name]))
        targets = [key_of(row) for row in moved if self.is_target(row)]
        way = self.ledger.row(ALL_RULES, "miss" + CHANGE, name).sign or self._way(name, targets)
        return Finding("variant", subject, {-1: HELPS, 1: HURTS, 0: CHANGES}[way], moved)

    def what_if(self, name: str, focus: Sequence[str]) -> Iterator[Finding]:
        """A variant's verdict on each subject in focus. The figures are after, before and their difference."""
        for subject in focus:
            rows = [self.ledger.row(*key, name) for key in self.comparison.variants[name] if key[0] == subject]
            if judged := [row for row in rows if row.verdict]:
                after = min(judged, key=lambda row: (not row.flagged, row.verdict == FINE))
                before, change = (
                    self.ledger.row(subject, after.measure + suffix, variant)
                    for suffix, variant in (("", UNCHANGED), (CHANGE, name))
                )
                yield Finding("what if", subject, after.verdict, (after, before, change), (), facts=name)

    def _way(self, name: str, moved: Collection[Key]) -> int:
        """-1 if the targets that clearly moved came nearer to their bands, 1 if they went further, else 0.

        The total over all targets can hide this, since one seldom-used subject may be too noisy for any total.
        """
        both = self.comparison.baseline, self.comparison.variants[name]
        before, after = (miss(found[key] for key in moved) for found in both)
        return (after - before).sign()

    def sweep(self) -> Finding:
        """Its subject is the point that it names."""
        points, row = list(self.comparison.grid), self.ledger.row
        moved = self.ranked([change for name in points for change in self.clear[name]])
        if not moved:
            return Finding("sweep", "", UNDECIDED, self.so_far(points))
        targets = sorted({key_of(change) for change in moved if self.is_target(change)})
        if not targets:
            alike = (change for change in moved if key_of(change) == key_of(moved[0]))
            widest = max(alike, key=lambda change: abs(change.reading.value)).variant
            return Finding("sweep", f"variant:{widest}", CHANGES, self.ranked(self.clear[widest]))

        def distance(name: str) -> float:
            return round(sum(row(*key, name).reading.overshoot for key in targets), 9)

        best = min(points, key=distance)
        verdict = NONE_NEARER if distance(UNCHANGED) < distance(best) else NEAREST
        fine = [name for name in points if all(row(*key, name).verdict == FINE for key in targets)]
        return Finding("sweep", f"variant:{best}", verdict, self.ranked(self.clear[best]), facts=fine)

    def most_moved(self, names: Sequence[str]) -> dict[str, list[str]]:
        """For a few measures, the subjects that these variants clearly move; or else the likeliest."""
        rows = [row for name in names for row in self.clear[name]]
        by_measure: dict[str, dict[str, None]] = {}
        for row in self.ranked(rows or [row for name in names for row in self.measured[name]]):
            by_measure.setdefault(key_of(row)[1], {})[row.subject] = None
        return {measure: list(found)[:MOST_SUBJECTS] for measure, found in list(by_measure.items())[:MOST_MEASURES]}
