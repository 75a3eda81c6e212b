"""From a table's figures to a verdict on each subject, and from the tables' verdicts to one for the box."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.audit.calibration import MISPLAYED
from analysis.search.rounds import Sizes, Target
from analysis.stats import BORDERLINE, FINE, UNDECIDED, WITHHELD, Estimate, Ledger, is_flagged
from analysis.studies.misplay import resting_on
from analysis.studies.tiles.choices import Choices
from analysis.studies.tiles.elements import Element
from analysis.studies.tiles.measure import HAPPENS, STAKE, WORTH, Measured, chief_measure
from analysis.studies.tiles.standard import TESTS, Standard
from analysis.studies.tiles.survey import deciding
from analysis.verdicts import TOO_STRONG, TOO_SWINGY, TOO_WEAK, Question, Verdict

GRAVITY = ("", FINE, BORDERLINE, UNDECIDED, WITHHELD, TOO_WEAK, TOO_SWINGY)  # anything else is graver still
LOOKS = 100  # a worth below zero is taken for a misplay only if it stands out among so many figures


@dataclass(frozen=True)
class Judge:
    standard: Standard
    ledger: Ledger
    enough: int  # a budget that leaves nothing undecided

    def table(self, measured: Measured, targets: Sequence[Target]) -> list[Verdict]:
        """Enters every figure of the table's elements, with the verdicts of those that decide."""
        setup, verdicts = measured.table.setup, []
        ledger, judged = self.ledger.table(setup.seats), deciding(measured)
        banded = {t.reading.key: t.reading for t in targets if (t.variant, t.players) == (setup.name, setup.seats)}
        misplayed = self._misplayed(measured)
        for element in measured.table.elements:
            readings = [banded.get(reading.key, reading) for reading in measured.of(element).values()]
            rows = [ledger.add(reading, variant=setup.name) for reading in readings]
            causes = [cause for cause, resting in misplayed.items() if resting & {element.subject, *element.parts}]
            causes += [element.subject for r in readings if r.measure == WORTH and r.sign(LOOKS) < 0 and not causes]
            rows = [row for row in rows if row.verdict]
            rows = [ledger.put(self._final(row, rows, withheld=bool(causes))) for row in rows]
            own = [self._verdict(subject, element, rows, causes) for subject in judged.get(element, ()) if rows]
            verdicts += [replace(each, comes_up=_comes_up(measured, each)) for each in own]
        return verdicts

    def _misplayed(self, measured: Measured) -> dict[str, set[str]]:
        """What the audit found there, each with the subjects that rest on it."""
        setup = measured.table.setup
        rows = (row for row in self.ledger if row.verdict == MISPLAYED and row.at in [p.name for p in setup.players])
        here = (row for row in rows if (row.variant, row.players) == (setup.name, setup.seats))
        return {row.subject: resting_on(setup.rules, row.subject) for row in here}

    def _final(self, row: Estimate, own: Sequence[Estimate], *, withheld: bool) -> Estimate:
        """Once one figure is out of line, the element's others are not asked for a verdict."""
        unasked = row.verdict == UNDECIDED and any(each.flagged for each in own)
        verdict = WITHHELD if withheld else "" if unasked else row.verdict
        return replace(row, verdict=verdict, games_needed=self.enough if verdict == UNDECIDED else None)

    def _verdict(self, subject: str, element: Element, rows: Sequence[Estimate], causes: Sequence[str]) -> Verdict:
        chief = next((row for row in rows if row.measure == chief_measure(element)), rows[0])
        row = max([chief, *rows], key=gravity)
        like = self.standard.likeness(
            element, {row.players or 0: (chief if row.verdict in GRAVITY[:-1] else row).reading}
        )
        return Verdict(
            subject, row.verdict, row.players, row.variant, TESTS[row.measure].question, like, row, chief,
            misplayed=tuple(causes),
        )  # fmt: skip

    def choices(self, survey: Choices, sizes: Sizes, targets: Sequence[Target]) -> list[Verdict]:
        """Enters each table's figures, and their mean as that of the run as a whole."""
        variant = survey.setups[0].name
        for seats, readings in survey.by_table(sizes).items():
            self.ledger.table(seats).add_all(readings.values(), variant=variant)
        rows = [self.ledger.add(target.reading, variant=variant) for target in targets]
        return [Verdict(row.subject, row.verdict, None, "", Question.DECISION, None, row, row) for row in rows]

    def box(self, verdicts: Iterable[Verdict], elements: Iterable[Element]) -> list[Verdict]:
        """One rule sheet serves every table, so the gravest table speaks for the box."""
        by_subject, known = (
            defaultdict[tuple[str, str], list[Verdict]](list),
            {str(each.subject): each for each in elements},
        )
        for verdict in verdicts:
            by_subject[verdict.variant, verdict.subject].append(verdict)
        return [self._whole(tables, known) for tables in by_subject.values()]

    def _whole(self, tables: Sequence[Verdict], elements: Mapping[str, Element]) -> Verdict:
        gravest = max(tables, key=lambda verdict: gravity(verdict.figure))
        like = gravest.like
        if gravest.verdict not in (TOO_STRONG, TOO_SWINGY) and (element := elements.get(gravest.chief.subject)):
            alike = [each for each in tables if each.verdict == gravest.verdict or not gravest.flagged]
            like = self.standard.likeness(element, {each.players or 0: each.chief.reading for each in alike})
        return replace(gravest, players=None, like=like, tables=tuple(tables), comes_up=all(t.comes_up for t in tables))


def _comes_up(measured: Measured, verdict: Verdict) -> bool:
    pays = verdict.figure.measure == STAKE and verdict.subject in measured.counted
    unused = pays and not measured.free.mean(f"used {verdict.subject}").value
    return not (verdict.flagged and (unused or verdict.figure.measure == HAPPENS))


def gravity(row: Estimate) -> tuple[int, float]:
    """Of two rows that are out of line, the graver is the one that is more times beyond its line."""
    rank = GRAVITY.index(row.verdict) if row.verdict in GRAVITY else len(GRAVITY)
    if not is_flagged(row.verdict) or row.reading.band is None:
        return rank, 0.0
    line = min(row.reading.band, key=lambda end: abs(end - row.reading.value))
    return rank, abs(row.reading.value - line) / (abs(line) or 1.0)
