"""The audit as a study's first stage, and what may not be said because it rests on an option that is misplayed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.audit import stage
from analysis.audit.calibration import MISPLAYED
from analysis.outcome import WITHHELD, Finding, Outcome
from analysis.search import variants
from analysis.search.gauge import ALL_RULES
from analysis.spec.plan import Lab
from analysis.stats import FINE, UNDECIDED, Estimate, Ledger, clear
from analysis.studies.study import Review, Stage
from analysis.studies.teams.prices import LIST
from analysis.subject import Subject
from sim.model import RuleSet
from sim.sets.tile_checks import markings_on

SUMMARIES = ("other table",)  # the other findings say why these are gone
UNSETTLED = "unsettled"  # the kind of finding on what the audit could not decide
TABLE_LOOK = 600  # games


@dataclass(frozen=True)
class Audited:
    """A table's losses before calibration, if that changed the player, and those of the player that is seated."""

    table: stage.Table
    before: Sequence[Estimate]
    after: Sequence[Estimate]


@dataclass(frozen=True)
class Passed:
    passed: Sequence[stage.Table]
    unreached: Sequence[stage.Table]


@dataclass(frozen=True)
class Withheld:
    causes: Sequence[str]
    variant: str
    kind: str  # of the finding that it stands for


def _audit_tables(lab: Lab, allowance: int) -> Review:
    """Its rows are entered before the study, which gives no verdict that would rest on a misplay."""
    tables = stage.calibrate(lab, allowance, TABLE_LOOK) if lab.calibrates else []
    audits = [Audited(table, *stage.enter(lab.ledger.table(table.seats), table)) for table in tables]

    def review(outcome: Outcome) -> Outcome:
        verdicts = (table for verdict in outcome.verdicts for table in verdict.tables)
        losing = [each.chief for each in verdicts if each.chief.subject in each.misplayed]
        return _told(
            outcome, audits, [*(r for audit in audits for r in audit.after if r.verdict == MISPLAYED), *losing]
        )

    return review


def _calibrate(lab: Lab, allowance: int) -> Review:
    tables = stage.calibrate(lab, allowance) if lab.calibrates else []
    return lambda outcome: reviewed(outcome, tables)


AUDIT_OF_TABLES = Stage(_audit_tables, stage.MEASURES, stage.will_audit)
CALIBRATION = Stage(_calibrate, stage.MEASURES, stage.will_audit)


def reviewed(outcome: Outcome, tables: Sequence[stage.Table]) -> Outcome:
    """Add the audit, with that of the study's advice, and take out what rests on a misplay that remains."""
    tables = [*tables, *(each for each in outcome.facts if isinstance(each, stage.Table))]
    misplays, audits = _below_zero(outcome.ledger), [Audited(t, *stage.enter(outcome.ledger, t)) for t in tables]
    for audit in audits:
        misplays[audit.table.variant] += [row for row in audit.after if row.verdict == MISPLAYED]
    _Withholding(outcome, misplays).apply()
    told = ("", *sorted(variants.names(outcome.experiment)), variants.ADVISED)
    return _told(outcome, audits, [row for name in told for row in misplays[name]])


def _told(outcome: Outcome, audits: Sequence[Audited], misplays: Sequence[Estimate]) -> Outcome:
    """A misplay comes first, and the rest of the audit last."""
    outcome.findings[:0] = [Finding("misplayed", figures=tuple(misplays))] * bool(misplays)
    for audit in (audit for audit in audits if audit.before):
        flaws = tuple(row for row in audit.before if row.verdict == MISPLAYED)
        outcome.findings.append(Finding("calibrated", figures=flaws, facts=audit))
    undecided = tuple(row for audit in audits for row in audit.after if row.verdict == UNDECIDED)
    outcome.findings += [Finding(UNSETTLED, figures=undecided)] * bool(undecided)
    passed = [each.table for each in audits if not each.before and {row.verdict for row in each.after} == {FINE}]
    passed *= not undecided
    unreached = [each.table for each in audits if not each.table.result]
    outcome.findings += [Finding("audited", facts=Passed(passed, unreached))] * bool(passed or unreached)
    return outcome


def _below_zero(ledger: Ledger) -> dict[str, list[Estimate]]:
    """By variant. A free team can always decline an action, so it cannot gain by being barred from it."""
    edges, found = defaultdict[str, list[Estimate]](list), defaultdict[str, list[Estimate]](list)
    for row in (row for row in ledger if (row.kind, row.measure, row.at) == ("action", "win_edge", "")):
        edges[row.variant].append(row)
    for variant, rows in edges.items():
        losing = [row for row in rows if row.reading.sign(len(rows)) < 0]
        found["" if variant == variants.UNCHANGED else variant] += clear(ledger, losing, len(rows))
    found[""] = list({row.subject: row for row in found[""][::-1]}.values())[::-1]
    return found


def resting_on(rules: RuleSet, misplayed: str) -> set[str]:
    """The subjects whose verdicts depend on how an option is played."""
    kind, name = Subject(misplayed).kind, Subject(misplayed).id
    if kind == "action":
        return {misplayed, LIST}
    if kind == "figure":
        return {misplayed}
    name = name.removesuffix("-stay") if kind == "option" else name
    terrains = [terrain for terrain in rules.terrains if terrain.role == name]
    places, farms = {name, *(each.id for each in terrains)}, any(each.form == "field" for each in terrains)
    markings: set[str] = set()
    for role in (role for role in rules.roles if role.id == name):
        counts = (*role.stages, *filter(None, [role.end]))
        places.update(role.stands_on)
        markings.update(role.stands_on, *(count.markings for count in counts))
    return {
        f"role:{name}",
        *(f"option:{name}{way}" for way in ("", "-stay", "-return")),
        *(f"tile:{tile.id}" for tile in rules.tiles if markings.intersection(markings_on(tile))),
        *(f"task:{task.id}" for task in rules.tasks if task.of in places or (farms and task.measure == "bordered")),
    }


class _Withholding:
    """A misplay under the rules as asked holds for every variant, since each is compared with them."""

    def __init__(self, outcome: Outcome, misplays: Mapping[str, Sequence[Estimate]]) -> None:
        self.outcome = outcome
        self.misplayed = {name: list(dict.fromkeys(row.subject for row in rows)) for name, rows in misplays.items()}
        self.resting = {each: resting_on(outcome.rules, each) for found in self.misplayed.values() for each in found}
        self.in_totals: dict[str, list[str]] = defaultdict(list)
        for row in (row for row in outcome.ledger if row.verdict and row.measure not in stage.MEASURES):
            self.in_totals[row.variant] += self._causes(row)

    def _causes(self, row: Estimate) -> list[str]:
        """The misplayed options on which a row rests."""
        if row.subject == ALL_RULES:
            return self.in_totals[row.variant]
        misplayed = [*self.misplayed.get("", ()), *self.misplayed.get(row.variant, ())]
        return [each for each in misplayed if row.subject in self.resting[each]]

    def _against(self, key: str) -> list[str]:
        """Those on which an advised number rests. All are found together."""
        keys = self.outcome.recommended or {}
        subjects = {Subject.of_key(each) for each in (key, *keys)} | ({LIST} if key.startswith("action.") else set())
        return [
            cause for subject in sorted(subjects) for cause in self._causes(Estimate(subject, "", variants.ADVISED))
        ]

    def apply(self) -> None:
        outcome, ledger = self.outcome, self.outcome.ledger
        if not self.resting:
            return
        outcome.findings = [kept for finding in outcome.findings for kept in self._findings(finding)]
        for row in (row for row in ledger if row.measure not in stage.MEASURES):
            if row.measure == variants.ADVISED and row.at and self._against(row.at):
                ledger.put(Estimate(row.subject, row.measure, row.variant, row.at, verdict=WITHHELD))
            elif row.verdict and self._causes(row):
                ledger.put(replace(row, verdict=WITHHELD, games_needed=None))
        if any(map(self._against, outcome.recommended or ())):
            outcome.recommended = None
        if not outcome.recommended and any(finding.kind == "withheld" for finding in outcome.findings):
            outcome.findings = [finding for finding in outcome.findings if finding.kind != "kit"]

    def _findings(self, finding: Finding) -> Iterator[Finding]:
        """What is left of a finding."""
        judging = bool(finding.verdict) or finding.kind in ("pairs", *SUMMARIES)
        touched = [row for row in finding.figures if judging and self._causes(row)]
        causes = [cause for row in touched for cause in self._causes(row)]
        if finding.subject.startswith("variant:"):
            causes += self.misplayed.get(finding.subject.removeprefix("variant:"), ())
        advised = finding.advice.settings if finding.advice else {}
        against = [cause for key in advised for cause in self._against(key)]
        if against and not causes and finding.kind in ("task", "action"):
            finding, against = replace(finding, advice=None), []
        if not (causes := list(dict.fromkeys(causes + against))):
            checks = finding.checks and tuple(check for check in finding.checks if not self._causes(check.again))
            yield replace(finding, checks=checks)
        elif finding.kind == "pairs":  # its figures each stand alone
            rest = tuple(row for row in finding.figures if row not in touched)
            yield from [replace(finding, figures=rest)] * bool(rest)
        elif finding.kind not in SUMMARIES:
            variant = finding.facts if finding.kind == "what if" else ""
            yield Finding("withheld", finding.subject, WITHHELD, facts=Withheld(causes, variant, finding.kind))
