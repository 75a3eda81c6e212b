"""The order of the work: every table until its verdicts stand, then choices and details, advice, and the checks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from analysis.outcome import Checked, Outcome
from analysis.search import variants
from analysis.search.advice import Advice
from analysis.search.findings import add_comparison
from analysis.search.rounds import Sizes, Target, filled, first_round, settle
from analysis.search.variants import ADVISED
from analysis.spec.plan import Lab
from analysis.stats import BORDERLINE, UNDECIDED, WITHHELD, Reading
from analysis.studies import checks
from analysis.studies.tiles import advice, choices, details, what_ifs
from analysis.studies.tiles.contents import base_roles
from analysis.studies.tiles.elements import Elements, elements_of
from analysis.studies.tiles.findings import Evidence, Facts, rule_sheet
from analysis.studies.tiles.judge import Judge
from analysis.studies.tiles.plan import FREE, Table
from analysis.studies.tiles.settings import aims_of, bands_of, idle_settings
from analysis.studies.tiles.standard import Standard
from analysis.studies.tiles.survey import Box
from analysis.verdicts import Verdict
from sim.model import RuleSet
from strategies import batch

OVERRUN = 4  # times its budget, that a run without --games may play before it leaves a question open
# The most that each later part may take of the budget. The verdicts come first, and may take it all.
CHOICES, DETAILS, ADVICE, CHECKS = 0.15, 0.05, 0.4, 0.1
REOPENED = 0.2  # of a what-if's budget, which has no later parts: kept for verdicts that sharper figures open again


def run(lab: Lab) -> Outcome:
    standard = Standard.of(bands_of(lab.experiment), aims_of(lab.experiment, lab.rules))
    tables = [Table(setup, elements_for(lab, setup.rules)) for setup in variants.tables(lab)]
    judge = Judge(standard, lab.ledger, max(lab.usual_games * OVERRUN // 2, 4 * lab.ledger.games))
    work = Work(lab, Box(lab, standard, tables), judge, lab.games)
    if idle := idle_settings(lab.experiment):
        lab.note(f"Not used: {', '.join(idle)}. Elements are judged by their precedents, or by those under [aims].")
    verdicts = work.judge_tables()
    asked = [verdict for verdict in verdicts if not verdict.variant]
    what_if = bool(lab.experiment.focus and variants.names(lab.experiment))  # it gets nothing but its own answers
    advice, options, checked = Advice(lab.rules, []), list[Verdict](), dict[str, tuple[Checked, ...]]()
    if not what_if:
        work.look_closer()
        (advice, options), checked = work.advise(asked), work.check(asked)
    evidence = Evidence(lab, work.box, verdicts, options, advice, checked, judge.enough)
    facts = Facts(standard, tables[0].elements, idle, what_if)
    outcome = Outcome.of(lab, lab.ledger.table(lab.seats), evidence.findings(), facts)
    tried = what_ifs.findings(lab, work.box, verdicts)
    outcome.verdicts = evidence.sheet(tried)
    if not what_if and any(verdict.stands or verdict.flagged for verdict in asked):
        outcome.recommended = advice.settings
        outcome.findings.append(rule_sheet(lab, work.own[0], advice.settings))
    return add_comparison(outcome, work.comparison(), tried)


def elements_for(lab: Lab, rules: RuleSet) -> Elements:
    """Those in focus, or else all that are added; with none added, the base game's roles."""
    groups = lab.experiment.in_focus("group")
    focus = [*lab.experiment.focus, *(f"tile:{tile.id}" for tile in rules.tiles if tile.group in groups)]
    found = elements_of(rules, focus)
    if focus:
        return found.about(focus)
    return found if any(elements_of(lab.rules)) else elements_of(rules, [f"role:{r}" for r in base_roles(rules)])


@dataclass
class Work:
    lab: Lab
    box: Box
    judge: Judge
    left: float  # of the budget
    targets: Sequence[Target] = ()
    _game: dict[Table, list[Reading]] = field(default_factory=dict)

    @property
    def own(self) -> list[Table]:
        return [table for table in self.box.tables if not table.setup.name]

    @property
    def _beyond(self) -> float:
        """What a question that must be answered may take on top of the budget."""
        return 0 if self.lab.experiment.games else (OVERRUN - 1) * self.lab.games

    def _take(self, share: float) -> float:
        return max(min(self.left, self.lab.games * share), 0)

    def judge_tables(self) -> list[Verdict]:
        """A budget that was asked for is used: what the later parts will not need sharpens every figure."""
        lab, box = self.lab, self.box
        first = first_round(self.left + self._beyond, box.first_round())
        self._announce(first)
        sizes, self.targets = settle(box, self.left + self._beyond, first)
        if lab.experiment.games:
            advising = any(target.verdict in target.reading.verdicts for target in self.targets if not target.variant)
            later = CHOICES + DETAILS + CHECKS + ADVICE * advising
            later = REOPENED if lab.experiment.focus and variants.names(lab.experiment) else later
            sizes, self.targets = settle(box, self.left, filled(self.left * (1 - later), sizes))
        self.left -= sum(sizes.values())
        verdicts = [each for table in box.tables for each in self.judge.table(box.measured(table), self.targets)]
        huge = box.standard.bands.huge_scoring
        self._game = {table: details.enter(lab.ledger, box.measured(table), huge) for table in box.tables}
        return self.judge.box(verdicts, (element for table in box.tables for element in table.elements))

    def _announce(self, first: Sizes) -> None:
        firsts = Counter[str]()
        for table in self.box.tables:
            label = (
                f"a first look at {table.setup.seats} players" if not table.setup.name else "a first look at variants"
            )
            firsts[label] += sum(first[table.key(part)] for part in table.matches)
        firsts["where a verdict is open; then choices, advice and checks"] = int(self.left) - sum(firsts.values())
        matches = sorted((table.matches[FREE] for table in self.box.tables), key=batch.cost)
        match = matches[len(matches) // 2]
        self.lab.announce([(label, match, games) for label, games in firsts.items() if games > 0])

    def look_closer(self) -> None:
        games = self._take(DETAILS) if self.lab.experiment.games else min(self._take(2 * DETAILS), details.GAMES)
        details.look_closer(self.lab, self.box.measured(self.own[0]), self.box.standard.bands.huge_scoring, games)
        self.left -= games

    def advise(self, verdicts: Sequence[Verdict]) -> tuple[Advice, list[Verdict]]:
        """With the verdicts on choices. Those are measured for the roles that are in line, as asked or as advised."""
        adviser = advice.Adviser(self.lab, self.box.standard, [table.setup for table in self.own], verdicts)
        games = adviser.search.games = max(self.left - self._take(CHECKS / 2), 0) + self._beyond / (OVERRUN - 1)
        found = adviser.advise([target for target in self.targets if not target.variant])
        sound = [
            *(each.subject for each in verdicts if each.stands),
            *(s for f in found.taken for s in f.knob.subjects),
        ]
        setups = adviser.under(found.settings, ADVISED * bool(found.settings))
        survey = choices.Choices(self.lab, setups, sound, self.box.standard.bands.choice_cost)
        sizes, targets = settle(survey, min(adviser.search.games / 2, (self.lab.games + self._beyond / 2) * CHOICES))
        adviser.search.games -= sum(sizes.values())
        options = {each.subject: each for each in self.judge.choices(survey, sizes, targets)}
        for choice in survey.asked:
            if idle := next((option for option in choice if options[option.subject].flagged), None):
                adviser.mend_choice(found, choice, idle)
        self.left -= games - adviser.search.games
        return found, list(options.values())

    def check(self, verdicts: Sequence[Verdict]) -> dict[str, tuple[Checked, ...]]:
        """By subject: its verdict again with one assumption changed, at the table that has most out of line."""
        table = max(self.own, key=lambda t: sum(v.at(t.setup.seats).flagged for v in verdicts))
        elements, games = table.elements, self._take(1) if self.lab.experiment.games else self.lab.games * CHECKS
        others: dict[Table, checks.Check] = {}
        for check in checks.checks(self.lab, table.setup):
            ruled = [each.subject for each in elements.single if check.about.startswith(each.subject.key(""))]
            again = Table(check.setup, elements.about(ruled) if check.about.startswith("role.") else elements)
            affordable = (
                sum(sum(each.first_round().values()) for each in (*others, again)) * advice.TRIAL_SCALE <= games / 2
            )
            if (
                affordable
                and any(again.elements)
                and (self.lab.experiment.games or not check.about.startswith(checks.FURTHER))
            ):
                others[again] = check
        box = Box(self.lab, self.box.standard, list(others), advice.TRIAL_SCALE)
        _, targets = settle(box, games)
        before, found = {v.subject: v.at(table.setup.seats) for v in verdicts}, dict[str, tuple[Checked, ...]]()
        for again, check in others.items():
            for verdict in self.judge.table(box.measured(again), targets):
                if verdict.subject in before:
                    agrees = _agrees(before[verdict.subject].verdict, verdict.verdict)
                    figure = replace(verdict.figure, subject=verdict.subject)
                    found[verdict.subject] = (
                        *found.get(verdict.subject, ()),
                        Checked(check.kind, check.about, figure, agrees, before[verdict.subject].figure),
                    )
        return found

    def comparison(self) -> variants.Comparison:
        """Each variant's figures less those of the unchanged rules, at every table that both have."""
        readings: dict[int, dict[str, dict]] = {}
        for table in self.box.tables:
            setup, measured = table.setup, self.box.measured(table)
            own = [reading for each in table.elements for reading in measured.of(each).values()]
            banded = [t.reading for t in self.targets if (t.variant, t.players) == (setup.name, setup.seats)]
            game = [r for r in self._game[table] if r.measure == "score" or not self.lab.experiment.focus]
            readings.setdefault(setup.seats, {})[setup.name] = {r.key: r for r in (*own, *banded, *game)}
        found = {
            seats: variants.enter_changes(self.lab, self.lab.ledger.table(seats), each.pop(""), each)
            for seats, each in readings.items()
            if "" in each
        }
        return found[self.lab.seats]


def _agrees(verdict: str, again: str) -> bool | None:
    """A borderline verdict agrees with either neighbour."""
    return None if {verdict, again} & {UNDECIDED, WITHHELD} else verdict == again or BORDERLINE in (verdict, again)
