"""Numbers for the elements that are out of line: one set of them, for all the tables of the box."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace

from analysis.search.gauge import Setup
from analysis.search.knobs import Knob, rate_knob, together
from analysis.search.rounds import Sizes, Survey, Target
from analysis.search.space import for_advice
from analysis.search.trials import Found, Search, Settings
from analysis.spec.plan import Arm, Lab
from analysis.stats import Reading
from analysis.studies.tiles.elements import Elements, elements_of, tiles_of
from analysis.studies.tiles.plan import Table
from analysis.studies.tiles.standard import Standard
from analysis.studies.tiles.survey import Box
from analysis.verdicts import TOO_WEAK, Verdict
from sim.model import RuleSet

TRIAL_SCALE = 0.4  # of a first round: a trial that is far out is known by then


@dataclass(frozen=True)
class Blame:
    """The subjects that are out of line, each with the elements whose numbers could mend it."""

    mended_by: dict[str, tuple[str, ...]]

    @classmethod
    def of(cls, rules: RuleSet, verdicts: Sequence[Verdict]) -> "Blame":
        """A tile or a whole set has no number. It is mended by what happens on it, or by what it is made of."""
        flagged = {verdict.subject: verdict.verdict for verdict in verdicts if verdict.flagged}
        elements = elements_of(rules, flagged)
        found: dict[str, tuple[str, ...]] = {e.subject: (e.subject,) for e in elements.single if e.subject in flagged}
        others = [each for each in elements.single if flagged.get(each.subject) != TOO_WEAK]
        on = {
            tile.subject: [e for e in others if tile.subject.id in [t.id for t in tiles_of(rules, e)]]
            for tile in elements.tiles
            if tile.subject in flagged
        }
        on |= {
            whole.subject: [e for e in others if e.subject in whole.parts]
            for whole in elements.sets
            if whole.subject in flagged
        }
        for subject, causes in on.items():
            chief = [each for each in causes if each.subject in flagged] or causes
            found[subject] = tuple(each.subject for each in chief)
        return cls(found)

    @property
    def elements(self) -> list[str]:
        return list(dict.fromkeys(element for causes in self.mended_by.values() for element in causes))

    def subjects(self, elements: Collection[str]) -> list[str]:
        """Those that a trial of these elements must show to be in line."""
        return [*elements, *(subject for subject, causes in self.mended_by.items() if set(causes) & set(elements))]

    def passed_on(self, targets: Sequence[Target]) -> list[Target]:
        """Each as a target of the elements that could mend it."""
        return [
            replace(target, about=tuple(e for subject in target.about for e in self.mended_by.get(subject, (subject,))))
            for target in targets
        ]


@dataclass(frozen=True)
class Blamed:
    box: Box
    blame: Blame

    def first_round(self) -> dict[Hashable, float]:
        return self.box.first_round()

    def look(self, sizes: Sizes) -> list[Target]:
        return self.blame.passed_on(self.box.look(sizes))


def knobs_for(lab: Lab, blame: Blame, verdicts: Sequence[Verdict]) -> list[Knob]:
    """As the designer has fixed, bounded and tied them. Elements that share a verdict move together."""
    own = [knob for subject in blame.elements if (knob := rate_knob(lab.rules, subject))]
    shared = {verdict.subject: verdict.chief.subject for verdict in verdicts}
    groups: dict[str, list[Knob]] = {}
    for knob in for_advice(lab.experiment, lab.rules, own):
        if knob.low < knob.high or knob.low != knob.start:
            groups.setdefault(shared.get(knob.subject, knob.subject), []).append(knob)
    return [together(group) for group in groups.values()]


def advise(
    box: Box, tables: Sequence[Table], verdicts: Sequence[Verdict], now: Sequence[Target], games: float
) -> tuple[list[Found], float]:
    """What the search finds, and the games that it took."""
    lab = box.lab
    blame = Blame.of(lab.rules, verdicts)

    def bench(settings: Settings, subjects: Collection[str], name: str, stream: int) -> Survey:
        asked, changed = blame.subjects(subjects), Setup.of(lab).changed(name, settings)
        elements = elements_of(changed.rules, asked).about(asked)
        setups = (replace(changed, players=table.setup.players, stream=stream) for table in tables)
        return Blamed(Box(lab, box.standard, [Table(setup, elements) for setup in setups], TRIAL_SCALE), blame)

    search = Search(bench, games)
    return search.run(knobs_for(lab, blame, verdicts), blame.passed_on(now)), games - search.games


@dataclass(frozen=True)
class ElementGauge:
    """Some elements at one table, for a tuning."""

    lab: Lab
    standard: Standard
    subjects: tuple[str, ...]

    def _table(self, setup: Setup, games: int) -> tuple[Table, dict[str, int]]:
        elements: Elements = elements_of(setup.rules, self.subjects).about(self.subjects)
        first = (table := Table(setup, elements)).first_round()
        return table, {part: games * size // sum(first.values()) for part, size in first.items()}

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        table, sizes = self._table(setup, games)
        return [table.arm(part, sizes) for part in sizes]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        table, sizes = self._table(setup, games)
        targets = Box(lab, self.standard, [table]).look({table.key(part): size for part, size in sizes.items()})
        return [replace(target.reading, subject=subject) for target in targets for subject in target.about]
