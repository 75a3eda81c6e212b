"""What a study may not say, because it rests on an option that the players misplay."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from analysis.audit import stage
from analysis.audit.calibration import MISPLAYED
from analysis.outcome import WITHHELD, Finding, Outcome
from analysis.search import variants
from analysis.search.gauge import ALL_RULES
from analysis.search.knobs import subject_of
from analysis.spec.plan import Lab
from analysis.stats import CHANGE, Estimate, clear
from analysis.studies.actions.gauge import LIST
from analysis.studies.study import Review, Stage
from analysis.studies.tiles.bands import Range
from analysis.studies.tiles.subjects import reference_roles
from sim.model import RuleSet
from sim.sets.tile_checks import markings_on

ADVISED_NUMBERS = (variants.ADVISED, "setting")  # the measures that hold them
KEEP_THE_REST = ("tiles", "pairs")  # kinds of finding whose figures each stand alone
MOST_EDGE = 2  # times its points: a use wins them, and at best keeps as many from a rival
SUMMARIES = ("advice", "old list", "tasks repriced")  # the other findings say why these are gone


def _calibrate(lab: Lab, allowance: int) -> Review:
    tables = stage.calibrate(lab, allowance) if lab.calibrates else []
    return lambda outcome: reviewed(outcome, tables)


CALIBRATION = Stage(_calibrate, stage.MEASURES)


def reviewed(outcome: Outcome, tables: Sequence[stage.Table]) -> Outcome:
    """Add the audit, put any misplay that remains first, and take out what rests on it."""
    misplays, entered = _below_zero(outcome), [(table, *stage.enter(outcome.ledger, table)) for table in tables]
    for table, _, rows in entered:
        misplays[table.variant] += [row for row in rows if row.verdict == MISPLAYED]
    _Withholding(outcome, misplays).apply()
    told = ("", *sorted(variants.names(outcome.experiment)), variants.ADVISED)
    if figures := tuple(row for name in told for row in misplays[name]):
        outcome.findings.insert(0, Finding("misplayed", figures=figures))
    outcome.findings += _audits(entered)
    return outcome


def _audits(entered: Sequence[tuple[stage.Table, list[Estimate], list[Estimate]]]) -> Iterator[Finding]:
    for table, before, after in entered:
        if before:
            flaws = [row for row in before if row.verdict == MISPLAYED]
            yield Finding("calibrated", figures=tuple(flaws), facts={"table": table, "after": after})
    passed = [table for table, before, after in entered if after and not before and not any(r.flagged for r in after)]
    unreached = [table for table, _, _ in entered if not table.result]
    if passed or unreached:
        yield Finding("audited", facts={"passed": passed, "unreached": unreached})


def _below_zero(outcome: Outcome) -> dict[str, list[Estimate]]:
    """By variant. A free player can always decline an option, so it cannot gain by being barred from it."""
    ledger, edges = outcome.ledger, defaultdict[str, dict[str, Estimate]](dict)
    measures = ("win_edge",) if outcome.rules.team else ("edge_per_use", "point_edge")  # the last counts
    for measure, row in ((measure, row) for measure in measures for row in ledger):
        if row.measure == measure and not row.at and row.subject.startswith(("role:", "figure:", "action:")):
            edges[row.variant][row.subject] = row
    per_use = {(row.variant, row.subject): row for row in ledger if row.measure == "edge_per_use" and not row.at}
    found = defaultdict[str, list[Estimate]](list)
    for variant, rows in edges.items():
        for row in rows.values():
            judged = per_use.get((variant, row.subject))
            among = 1 if judged and judged.flagged and not judged.reading.ruled else len(rows)
            if row.reading.sign(among) < 0:
                found["" if variant == variants.UNCHANGED else variant] += clear(ledger, [row], among)
    found[""] = list({row.subject: row for row in found[""][::-1]}.values())[::-1]
    return found


def resting_on(rules: RuleSet, misplayed: str) -> set[str]:
    """The subjects whose verdicts depend on how an option is played."""
    kind, _, name = misplayed.partition(":")
    if kind == "action":
        return {misplayed, LIST}
    if kind == "figure":
        return {misplayed}
    name = name.removesuffix("-stay") if kind == "option" else name
    places = {name, *(terrain.id for terrain in rules.terrains if terrain.role == name)}
    markings: set[str] = set()
    for role in (role for role in rules.roles if role.id == name):
        counts = (*role.stages, *filter(None, [role.end]))
        markings.update(role.stands_on, *(count.markings for count in counts))
    return {
        f"role:{name}",
        *(f"option:{name}{way}" for way in ("", "-stay", "-return")),
        *(f"tile:{tile.id}" for tile in rules.tiles if markings.intersection(markings_on(tile))),
        *(f"task:{task.id}" for task in rules.tasks if task.of in places),
    }


class _Withholding:
    """A misplay under the rules as asked holds for every variant, since each is compared with them."""

    def __init__(self, outcome: Outcome, misplays: Mapping[str, Sequence[Estimate]]) -> None:
        self.outcome = outcome
        self.misplayed = {name: list(dict.fromkeys(row.subject for row in rows)) for name, rows in misplays.items()}
        self.resting = {each: resting_on(outcome.rules, each) for found in self.misplayed.values() for each in found}
        given = any(key.strip().lower().replace(" ", "_") == "edge_per_use" for key in outcome.experiment.bands)
        reference = set() if given else {f"role:{role}" for role in reference_roles(outcome.rules)}
        self.in_band = [each for each in self.misplayed.get("", ()) if self.resting[each] & reference]
        earned = [outcome.ledger.row(role, "points_per_use").high for role in reference if self.in_band]
        self.ceiling = MOST_EDGE * max((math.inf if points is None else points for points in earned), default=0)
        self.in_totals: dict[str, list[str]] = defaultdict(list)
        for row in (row for row in outcome.ledger if row.verdict and row.measure not in stage.MEASURES):
            self.in_totals[row.variant] += self._causes(row)

    def _causes(self, row: Estimate) -> list[str]:
        """The misplayed options on which a row rests."""
        if row.subject == ALL_RULES:
            return self.in_totals[row.variant]
        misplayed = [*self.misplayed.get("", ()), *self.misplayed.get(row.variant, ())]
        return [each for each in misplayed if row.subject in self.resting[each]] + self.in_band * self._is_banded(row)

    def _is_banded(self, row: Estimate) -> bool:
        """A role that is seldom taken, or that gains more than any base role could, is so whatever the band."""
        if row.measure.removesuffix(CHANGE) != "edge_per_use" or row.reading.ruled == row.reading.verdicts[0]:
            return False
        return not (row.measure == "edge_per_use" and row.flagged and (row.joint_low or 0) > self.ceiling)

    def _against(self, key: str) -> list[str]:
        """Those on which an advised number rests. Prices are found together."""
        subject = LIST if key.startswith("action.") and self.outcome.recommended else subject_of(key)
        measure = "edge_per_use" if subject.startswith("role:") else ""
        return self._causes(Estimate(subject, measure, variants.ADVISED))

    def _unbanded(self, row: Estimate) -> Estimate:
        return replace(row, band_low=None, band_high=None) if self.in_band and row.measure == "edge_per_use" else row

    def apply(self) -> None:
        outcome, ledger = self.outcome, self.outcome.ledger
        if not self.resting:
            return
        outcome.findings = [kept for finding in outcome.findings for kept in self._findings(finding)]
        for row in (row for row in ledger if row.measure not in stage.MEASURES):
            if row.measure in ADVISED_NUMBERS and row.at and self._against(row.at):
                ledger.put(Estimate(row.subject, row.measure, row.variant, row.at, verdict=WITHHELD))
            elif self.in_band and row.measure == "edge_per_use":
                verdict = WITHHELD if row.verdict and self._causes(row) else row.verdict
                ledger.put(replace(self._unbanded(row), verdict=verdict, games_needed=None))
            elif row.verdict and self._causes(row):
                ledger.put(replace(row, verdict=WITHHELD, games_needed=None))
        if self.in_band and "ranges" in outcome.facts:
            outcome.facts["ranges"] = replace(outcome.facts["ranges"], roles=Range())
        outcome.recommended = {k: v for k, v in (outcome.recommended or {}).items() if not self._against(k)} or None

    def _findings(self, finding: Finding) -> Iterator[Finding]:
        """What is left of a finding."""
        judging = bool(finding.verdict) or finding.kind in (*KEEP_THE_REST, *SUMMARIES)
        touched = [row for row in finding.figures if judging and self._causes(row)]
        causes = [cause for row in touched for cause in self._causes(row)]
        if finding.subject.startswith("variant:"):
            causes += self.misplayed.get(finding.subject.removeprefix("variant:"), ())
        advised = finding.advice.settings if finding.advice else {}
        against = [cause for key in advised for cause in self._against(key)]
        if against and not causes and finding.kind in ("role", "task", "action"):
            finding, against = replace(finding, advice=None), []
        if not (causes := list(dict.fromkeys(causes + against))):
            checks = finding.checks and tuple(check for check in finding.checks if not self._causes(check.again))
            yield replace(finding, figures=tuple(map(self._unbanded, finding.figures)), checks=checks)
        elif finding.kind in KEEP_THE_REST:
            if rest := tuple(row for row in finding.figures if row not in touched):
                games = tuple(game for game in finding.games if game.about == rest[0].subject)
                checks = finding.checks and tuple(check for check in finding.checks if not self._causes(check.again))
                yield replace(
                    finding, subject=finding.subject and rest[0].subject, figures=rest, games=games, checks=checks
                )
        elif finding.kind not in SUMMARIES:
            facts = {"causes": causes, "variant": finding.facts.get("variant", ""), "kind": finding.kind}
            yield Finding("withheld", finding.subject, WITHHELD, facts=facts)
