"""Some tables as one survey: their games, and each figure with the lines that it is held against."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from analysis.search.rounds import Sizes, Target
from analysis.spec.plan import Lab
from analysis.studies.tiles.elements import Element, books_points, is_twin
from analysis.studies.tiles.measure import HAPPENS, TAKEOVER, WORTH, Measured
from analysis.studies.tiles.plan import FREE, Table, barring
from analysis.studies.tiles.standard import Standard

IDLE = 0.1  # of an even part of its family's points: a member that scores less is judged alone


@dataclass
class Box:
    """A part is a table's name and seats, and the part there. `scale` shrinks the first round."""

    lab: Lab
    standard: Standard
    tables: Sequence[Table]
    scale: float = 1.0
    _measured: dict[Table, tuple[Measured, list[Target]]] = field(default_factory=dict)

    def first_round(self) -> dict[Hashable, float]:
        return {t.key(part): games * self.scale for t in self.tables for part, games in t.first_round().items()}

    def look(self, sizes: Sizes) -> list[Target]:
        own = {table: {part: sizes.get(table.key(part), 0) for part in table.matches} for table in self.tables}
        changed = [t for t in self.tables if t not in self._measured or self._measured[t][0].sizes != own[t]]
        self.lab.play([table.arm(part, own[table]) for table in changed for part in table.matches])
        for table in changed:
            measured = Measured(self.lab, table, own[table])
            self._measured[table] = measured, list(self._targets(measured))
        return [target for table in self.tables for target in self._measured[table][1]]

    def measured(self, table: Table) -> Measured:
        """As of the last look."""
        return self._measured[table][0]

    def _targets(self, measured: Measured) -> Iterator[Target]:
        table, setup = measured.table, measured.table.setup
        for element, about in deciding(measured).items():
            for measure, reading in measured.of(element).items():
                if (banded := self.standard.banded(element, reading, setup.seats)).band:
                    parts = tuple(map(table.key, _parts(measured, element, measure)))
                    yield Target(banded, about, parts, setup.seats, setup.name)


def deciding(measured: Measured) -> dict[Element, tuple[str, ...]]:
    """The elements that are held against the standard, each with the subjects that get its verdict."""
    elements, found = measured.table.elements, defaultdict[Element, tuple[str, ...]](tuple)
    for element in elements.single:
        family = elements.family_of(element)
        found[element if _is_idle(measured, element, family) else family] += (element.subject,)
    return found | {each: (each.subject,) for each in (*elements.sets, *elements.tiles)}


def _is_idle(measured: Measured, member: Element, family: Element) -> bool:
    """It has no hand in what its family does, so the family's verdict would be a wrong one for it.

    Of two that are the same, players always take the first, and that counts for both.
    """
    rules = measured.table.setup.rules
    if member is family or not books_points(rules, member.subject):
        return False
    paying = (part for part in family.parts if books_points(rules, part))
    points = {part: abs(measured.free.mean(f"earned {part}").value) for part in paying}
    twins = (part for part in points if part == member.subject or is_twin(rules, member.subject, part))
    return sum(points[part] for part in twins) < IDLE * sum(points.values()) / len(points)


def _parts(measured: Measured, element: Element, measure: str) -> list[str]:
    """Games without an element count only as far as free play has the same deals."""
    if measure == WORTH:
        return [barring(element)]
    if measure in (TAKEOVER, HAPPENS) and (off := measured.table.switching_off(element)):
        return [off, *[FREE] * (2 * measured.sizes[off] > measured.sizes[FREE])]
    return [FREE]
