"""Advice for what is out of line: numbers that suit every table of the box, and other rules where no number does."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from analysis.search import other_rules
from analysis.search.advice import Advice, Others
from analysis.search.gauge import Setup
from analysis.search.knobs import Knob, in_order, rate_knob, together
from analysis.search.other_rules import Draft
from analysis.search.rounds import Sizes, Survey, Surveys, Target
from analysis.search.search import Found, Search, Settings
from analysis.search.space import for_advice
from analysis.spec.plan import Arm, Lab
from analysis.stats import FINE, Reading
from analysis.studies.tiles import choices
from analysis.studies.tiles.blame import Blame
from analysis.studies.tiles.contents import added_tiles
from analysis.studies.tiles.elements import elements_of, tiles_of
from analysis.studies.tiles.plan import Table
from analysis.studies.tiles.standard import Standard
from analysis.studies.tiles.survey import Box
from analysis.subject import Subject
from analysis.verdicts import TOO_STRONG, TOO_WEAK, Verdict
from sim.model import RuleSet
from sim.sets import change
from strategies import batch

TRIAL_SCALE = 0.3  # of a first round: a trial that is far out is known by then
MOST_OFFERED, MOST_FOR_A_CHOICE = 3, 2  # other rules
TURNS = {TOO_STRONG: 0, TOO_WEAK: 2}  # all else has the turn between
TRIALS_OF_A_RULE = 3
RULE_SHARE, FURTHER_SHARE = 0.35, 0.1  # of the games that are left, for one rule; and for a further one, or a choice
DEAREST = 2  # times the cost of a game, for a rule that is only a further offer


def by_family(rules: RuleSet, knobs: Iterable[Knob], apart: Collection[str] = ()) -> list[Knob]:
    """The knobs of a family move together, but for those of members that are judged `apart`."""
    families = {part: family.subject for family in elements_of(rules).families for part in family.parts}
    groups: dict[object, list[Knob]] = {}
    for knob in knobs:
        joins = knob.effect and knob.low < knob.high and knob.subject not in apart and not knob.key.endswith(".price")
        groups.setdefault(families.get(knob.subject, knob) if joins else knob, []).append(knob)
    return [together(group) for group in groups.values()]


@dataclass(frozen=True)
class Blamed:
    survey: Survey
    blame: Blame

    def first_round(self) -> dict[Hashable, float]:
        return dict(self.survey.first_round())

    def look(self, sizes: Sizes) -> list[Target]:
        return self.blame.passed_on(self.survey.look(sizes))


@dataclass
class Adviser:
    """`verdicts` are those of the rules as asked, for the whole box."""

    lab: Lab
    standard: Standard
    setups: Sequence[Setup]  # the tables
    verdicts: Sequence[Verdict]
    choosing: Collection[str] = ()  # the roles whose choices a trial must show to be real

    @cached_property
    def blame(self) -> Blame:
        return Blame.of(self.lab.rules, self.verdicts)

    @cached_property
    def search(self) -> Search:
        return Search(self._bench, 0)

    def under(self, settings: Settings, name: str, stream: int = 0) -> list[Setup]:
        rules = change(self.lab.rules, settings)
        return [replace(setup, name=name, rules=rules, stream=stream) for setup in self.setups]

    def _bench(self, settings: Settings, subjects: Collection[str], name: str, stream: int) -> Survey:
        setups, asked = self.under(settings, name, stream), self.blame.subjects(subjects)
        elements = elements_of(setups[0].rules, asked).about(asked)
        box = Box(self.lab, self.standard, [Table(setup, elements) for setup in setups], TRIAL_SCALE)
        real = choices.Choices(self.lab, setups, self.choosing, self.standard.bands.choice_cost)
        return Surveys([Blamed(box, self.blame), real])

    def _knobs(self, rules: RuleSet, subjects: Iterable[str]) -> list[Knob]:
        """As the designer has fixed, bounded and tied them."""
        own = [knob for subject in subjects if (knob := rate_knob(rules, subject))]
        free = (k for k in for_advice(self.lab.experiment, rules, own) if k.low < k.high or k.low != k.start)
        return by_family(rules, free, [each.subject for each in self.verdicts if each.chief.subject == each.subject])

    def advise(self, now: Sequence[Target]) -> Advice:
        """What is too strong comes first, and what is too weak last: each may be fine once those before it are."""
        advice, experiment = Advice(self.lab.rules, []), self.lab.experiment
        turn = {each.subject: TURNS.get(each.verdict, 1) for each in self.verdicts}
        turns = sorted({turn.get(subject, 1) for subject in self.blame.elements})
        for number in turns:
            subjects = [subject for subject in self.blame.elements if turn.get(subject, 1) == number]
            self._numbers(advice, subjects, () if advice.settings else now, last=number == turns[-1])
            self._other_rules(advice, subjects)
        if experiment.other_rules:
            self._other_rules(advice, [each for each in experiment.focus if each not in self.blame.elements])
        return advice

    def _numbers(self, advice: Advice, subjects: Sequence[str], now: Sequence[Target], *, last: bool) -> None:
        """The numbers that are advised already take part, so that all pass together."""
        earlier = {found.narrowed: found for found in advice.taken}
        knobs = [*self._knobs(self.lab.rules, subjects), *earlier]
        for found in self.search.run(knobs, self.blame.passed_on(now), advice.settings, ranges=last):
            if found.knob not in earlier:
                advice.numbers.append(found)
            elif found.passed:
                advice.amend(earlier[found.knob], found)

    def _other_rules(self, advice: Advice, asked: Sequence[str]) -> None:
        """For each element or family in turn, played with all that is advised so far."""
        groups: dict[str, list[Subject]] = {}
        for verdict in (each for each in self.verdicts if each.subject in asked and (each.stands or each.flagged)):
            groups.setdefault(verdict.chief.subject, []).append(Subject(verdict.subject))
        for subjects in groups.values():
            found = next((each for each in advice.numbers if subjects[0] in each.knob.subjects), None)
            needed = subjects[0] in self.blame.elements and (found is None or found.exhausted)
            if needed or (self.lab.experiment.other_rules and (found is None or found.passed)):
                held = {k: v for k, v in advice.settings.items() if Subject.of_key(k) not in subjects}
                rules = other_rules.candidates(self._draft(held, subjects), *self._either_side(subjects[0], found))
                advice.others.append(self._try(rules, subjects, held, MOST_OFFERED, needed=needed))

    def mend_choice(self, advice: Advice, choice: choices.Choice, idle: choices.Option) -> None:
        """`idle` is the option that is always good enough."""
        held, roles = advice.settings, [Subject.of("role", role) for role in dict.fromkeys(o.role for o in choice)]
        draft, self.choosing = self._draft(held, roles), roles
        others = [role for role in roles if role.id != idle.role]
        rules = other_rules.for_rivals(draft, others[0]) if others else other_rules.for_staying(draft)
        found = self._try(rules, roles, held, MOST_FOR_A_CHOICE, needed=True)
        found.working.sort(key=_hardly_a_choice)
        advice.others.append(replace(found, subjects=[idle.subject]))

    def _cost(self, settings: Settings) -> float:
        return batch.cost(self.under(settings, "")[-1].arm("", 1).match)

    def _draft(self, held: Settings, subjects: Sequence[Subject]) -> Draft:
        rules = change(self.lab.rules, held)
        own = (tile for each in elements_of(rules, subjects).about(subjects).single for tile in tiles_of(rules, each))
        tiles = [tile for tile in dict.fromkeys(own) if tile in added_tiles(rules)]
        return Draft(rules, subjects, lambda after: next(iter(self._knobs(after, subjects)), None), tiles)

    def _either_side(self, subject: str, found: Found | None) -> tuple[Settings | None, Settings | None]:
        """The rates to make stronger by another rule, and those to make weaker."""
        if found and found.exhausted:
            ends = (found.short, found.over)[:: found.knob.effect]
            weak, strong = (None if value is None else found.knob.at(value) for value in ends)
            return {} if weak and not strong else weak, strong
        verdict = next(each for each in self.verdicts if each.subject == subject)
        sound = verdict.stands and subject not in self.blame.elements
        return {} if verdict.verdict == TOO_WEAK or sound else None, {} if verdict.verdict != TOO_WEAK else None

    def _try(
        self, rules: Sequence[Knob], subjects: Sequence[str], held: Settings, most: int, *, needed: bool
    ) -> Others:
        working, all_tried, search = list[Found](), True, self.search
        usual_cost = self._cost({})
        for knob in rules:
            if len(working) == most:
                break
            dearer = max(self._cost(in_order(held, knob.at(knob.start))) / usual_cost, 1)
            if working and dearer > DEAREST:
                continue
            first = not (working or self.choosing)
            share, trials = search.games * (RULE_SHARE if first else FURTHER_SHARE), search.trials
            kept, search.games = search.games - share, share / dearer
            (found,) = search.run([knob], held=held, most=TRIALS_OF_A_RULE, ranges=needed and first)
            search.games = kept + search.games * dearer
            working += [found] * found.passed
            all_tried &= found.passed or found.exhausted or search.trials - trials >= TRIALS_OF_A_RULE
        return Others(subjects, working, held, needed, all_tried)


def _hardly_a_choice(found: Found) -> bool:
    """A rule may only turn "always stay" into "nearly always go home"."""
    return any(target.reading.measure == choices.COST and target.verdict != FINE for target in found.targets)


@dataclass(frozen=True)
class ElementGauge:
    """Some elements at one table, for a tuning."""

    lab: Lab
    standard: Standard
    subjects: tuple[str, ...]

    def survey(self, setup: Setup) -> Box:
        table = Table(setup, elements_of(setup.rules, self.subjects).about(self.subjects))
        return Box(self.lab, self.standard, [table], TRIAL_SCALE)

    def _sizes(self, table: Table, games: int) -> dict[str, int]:
        first = table.first_round()
        return {part: games * size // sum(first.values()) for part, size in first.items()}

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        (table,) = self.survey(setup).tables
        return [table.arm(part, self._sizes(table, games)) for part in table.matches]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        (table,) = (box := self.survey(setup)).tables
        targets = box.look({table.key(part): size for part, size in self._sizes(table, games).items()})
        return [replace(target.reading, subject=subject) for target in targets for subject in target.about]
