"""What searches have found, as settings to advise, as rows of the estimates, and as a suggestion for each subject."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from analysis.outcome import OtherRule, Suggestion
from analysis.search.knobs import in_order
from analysis.search.search import Found
from analysis.search.variants import ADVISED, UNCONFIRMED
from analysis.stats import Estimate, Ledger, exact
from analysis.subject import Subject
from sim.model import RuleSet
from sim.sets import change


@dataclass(frozen=True)
class Others:
    """The other rules that work for some subjects, the simplest first."""

    subjects: Sequence[str]
    working: list[Found]
    held: Mapping[str, Any]  # the advice that they were played with
    needed: bool  # nothing else mends the subjects, so the first is advised
    all_tried: bool


@dataclass
class Advice:
    rules: RuleSet
    numbers: list[Found]
    others: list[Others] = field(default_factory=list)

    @property
    def taken(self) -> list[Found]:
        ruled = [each.working[0] for each in self.others if each.needed and each.working]
        return [*(found for found in self.numbers if found.passed), *ruled]

    @property
    def settings(self) -> dict[str, Any]:
        return changes(self.rules, in_order(*(found.settings for found in self.taken)))

    def amend(self, old: Found, new: Found) -> None:
        for found in (self.numbers, *(each.working for each in self.others)):
            found[:] = [new if each is old else each for each in found]

    def enter(self, ledger: Ledger) -> None:
        """The targets at what was found, and each advised number with its range as its interval."""
        for found in self.numbers:
            _rows(ledger, found, ADVISED if found.passed else UNCONFIRMED)
        for found in self.taken:
            _rows(ledger, found, ADVISED)
            enter_numbers(ledger, found, self.settings)

    def for_whole(self, subject: str, enough: int) -> Suggestion:
        """For a tile or a set that is out of line, which has no rule of its own."""
        if any(target.reading.subject == subject for found in self.taken for target in found.targets):
            return Suggestion("follows")
        unfinished = any(not (found.passed or found.exhausted) for found in self.numbers)
        unfinished |= any(each.needed and not (each.working or each.all_tried) for each in self.others)
        return Suggestion("more games", games=enough) if unfinished else Suggestion("redesign")

    def _overruling(self, found: Found) -> Others | None:
        """A rule that is advised for a subject's choice, and that needs another number than the subject alone did."""
        for each in (each for each in self.others if each.needed and each.working):
            if set(found.knob.subjects) == set(each.working[0].knob.subjects) and each.working[0].value != found.value:
                return replace(each, working=each.working[:1])
        return None

    def suggestion(self, ledger: Ledger, subject: str, enough: int) -> Suggestion | None:
        """`enough` is a budget that would finish a search which lacked games."""
        found = next((each for each in self.numbers if subject in each.knob.subjects), None)
        others = next((each for each in self.others if subject in each.subjects), None)
        others = (found and self._overruling(found)) or others
        rules = tuple(_other_rules(ledger, others)) if others else ()
        if others and others.needed and rules:
            return Suggestion("rule", rules[0].settings, others=rules)
        if (found and not (found.passed or found.exhausted)) or (others and others.needed and not others.all_tried):
            return Suggestion("more games", games=enough)
        if not found:
            return Suggestion("redesign" if others.needed else "leave", others=rules) if others else None
        own = {key: value for key, value in found.settings.items() if Subject.of_key(key) == subject}
        rows = _rows(ledger, found, ADVISED if found.passed else UNCONFIRMED)
        after = max(rows, key=lambda row: (row.flagged, row.reading.overshoot), default=None)
        if not found.passed:
            return Suggestion("redesign", own if changes(self.rules, own) else {}, after)
        return Suggestion(
            "change" if changes(self.rules, own) else "leave", own, after, spans=found.spans, others=rules
        )


def changes(rules: RuleSet, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Without those that change nothing."""
    kept = {}
    for key, value in settings.items():
        if (after := change(rules, {key: value})) != rules:
            rules, kept[key] = after, value
    return kept


def enter_numbers(ledger: Ledger, found: Found, keys: Iterable[str]) -> None:
    for key in (key for key in found.spans if key in keys):
        row = ledger.add(exact(found.settings[key]).named(Subject.of_key(key), ADVISED), at=key)
        ledger.put(replace(row, low=found.spans[key][0], high=found.spans[key][1]))


def _rows(ledger: Ledger, found: Found, variant: str) -> list[Estimate]:
    return [ledger.table(target.players).add(target.reading, variant=variant) for target in found.targets]


def _other_rules(ledger: Ledger, others: Others) -> Iterable[OtherRule]:
    for number, found in enumerate(others.working, 1):
        rows = _rows(ledger, found, f"other rule {number} for {others.subjects[0]}")
        yield OtherRule(*found.knob.idea, found.value, in_order(others.held, found.settings), tuple(rows))
