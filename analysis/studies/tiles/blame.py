"""Whose rules could mend what is out of line. A tile or a whole set has none of its own."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.search.rounds import Target
from analysis.studies.tiles.elements import elements_of, tiles_of
from analysis.verdicts import TOO_WEAK, Verdict
from sim.model import RuleSet


@dataclass(frozen=True)
class Blame:
    elements: Sequence[str]  # those that need a change
    answering: Mapping[str, Sequence[str]]  # for each tile or set that a trial must watch, those that answer for it

    @classmethod
    def of(cls, rules: RuleSet, verdicts: Sequence[Verdict]) -> "Blame":
        """A tile is mended by what happens on it, and a set by what it is made of: those out of line, or else all.

        A set that is in line is watched too, since making its weak elements stronger could take it out.
        """
        flagged = {verdict.subject: verdict.verdict for verdict in verdicts if verdict.flagged and verdict.comes_up}
        found, judged = elements_of(rules, flagged), {verdict.subject for verdict in verdicts}
        strong = [each for each in found.single if flagged.get(each.subject) != TOO_WEAK]
        on = {e.subject: [f"tile:{tile.id}" for tile in tiles_of(rules, e)] for e in strong}
        answering: dict[str, Sequence[str]] = {}
        for whole in (each for each in (*found.tiles, *found.sets) if each.subject in flagged):
            causes = [e.subject for e in strong if e.subject in whole.parts or whole.subject in on[e.subject]]
            answering[whole.subject] = [cause for cause in causes if cause in flagged] or causes
        elements: list[str] = [each.subject for each in found.single if each.subject in flagged]
        elements = list(dict.fromkeys([*elements, *(each for causes in answering.values() for each in causes)]))
        for whole in (each for each in found.sets if each.subject in judged and len(each.parts) > 1):
            raised = [part for part in whole.parts if flagged.get(part) == TOO_WEAK]
            answering[whole.subject] = [*answering.get(whole.subject, ()), *raised * (whole.subject not in flagged)]
        return cls(elements, answering)

    def subjects(self, elements: Collection[str]) -> list[str]:
        """Those that a trial of these elements must show to be in line."""
        return [*elements, *(subject for subject, causes in self.answering.items() if set(causes) & set(elements))]

    def passed_on(self, targets: Sequence[Target]) -> list[Target]:
        """Each as a target of the elements that answer for it."""
        return [
            replace(target, about=tuple(e for subject in target.about for e in self.answering.get(subject, [subject])))
            for target in targets
        ]
