"""The findings of a tuning."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis.outcome import Finding, Suggestion
from analysis.search.gauge import ALL_RULES
from analysis.search.knobs import is_tier
from analysis.stats import FINE, UNDECIDED, Estimate, Ledger, by_value, clear, is_flagged
from analysis.studies.actions.findings import TOO_DEAR, actions, price_list
from analysis.studies.robustness import Robustness
from analysis.studies.tune.tuning import REFITS_FROM, Tuning
from analysis.subject import Subject
from sim.sets import settings_of


@dataclass(frozen=True)
class Facts:
    before: str  # the variant with the present numbers
    settings: Mapping[str, Any]  # that were found, whether or not they are advised
    fixed: Sequence[str]  # rule keys


def findings(tuning: Tuning) -> Iterator[Finding]:
    ledger, robustness = tuning.ledger, Robustness(tuning.ledger, tuning.checks)
    missed = ledger.row(ALL_RULES, "miss")
    figures = missed, ledger.row(ALL_RULES, "miss", tuning.before), ledger.row(ALL_RULES, "miss_change")
    if not tuning.better:
        settled = all(found.passed or found.exhausted for found in tuning.found)
        advice = Suggestion("leave", tuning.settings, games=4 * ledger.games * (not settled))
        yield Finding("no better", ALL_RULES, figures[1].verdict, figures[1:], advice=advice)
        return
    advice = Suggestion("change", tuning.settings, games=REFITS_FROM * (tuning.lab.games < REFITS_FROM))
    yield Finding("tuned", ALL_RULES, missed.verdict, figures, robustness.of(missed), advice)
    found = [*actions(robustness), *_other_subjects(ledger, robustness)]
    yield from (_with_its_numbers(tuning, finding) for finding in found)
    if tuning.prices:
        yield replace(price_list(Robustness(ledger, ()), tuning.before), kind="old list", checks=None)
        yield from _task_verdicts(ledger, tuning.before)


def targets(ledger: Ledger, variant: str = "") -> list[Estimate]:
    """The rows that the search aimed at."""
    rows = (row for row in ledger if row.variant == variant and not row.at and row.reading.band)
    return [row for row in rows if row.measure != "win_share"]


def _other_subjects(ledger: Ledger, robustness: Robustness) -> Iterator[Finding]:
    """One for each task and role, with its targets from the worst to the best."""
    by_subject: dict[str, list[Estimate]] = {}
    for row in sorted(targets(ledger), key=lambda row: (not row.flagged, row.verdict == FINE, -row.reading.overshoot)):
        if row.subject.startswith(("task:", "role:", "rule:", "token:", "marking:", "figure:")):
            by_subject.setdefault(row.subject, []).append(row)
    for subject, rows in by_subject.items():
        yield Finding("tuned setting", subject, rows[0].verdict, tuple(rows), robustness.of(rows[0]))


def _with_its_numbers(tuning: Tuning, finding: Finding) -> Finding:
    own = {key: value for key, value in tuning.settings.items() if Subject.of_key(key) == finding.subject}
    own = dict(sorted(own.items(), key=lambda pair: pair[1] == settings_of(tuning.lab.rules).get(pair[0])))
    facts = _obstacle(tuning, finding) if is_flagged(finding.verdict) else ""
    return replace(finding, kind="tuned setting", advice=Suggestion("change", own), facts=facts)


def _obstacle(tuning: Tuning, finding: Finding) -> str:
    """Why the search did not move a flagged subject's number further."""
    own = [knob for knob in tuning.space.knobs if finding.subject in knob.subjects]
    knob, row = next((k for k in own if not is_tier(k.key)), None), finding.figures[0]
    if knob is None:
        return "tier" if own else "fixed"
    if row.measure == "abuse":
        return "abuse"
    below = finding.verdict in (*TOO_DEAR, row.reading.verdicts[0])
    value, way = tuning.settings[knob.key], knob.effect if below else -knob.effect
    if value == 0 and way < 0:
        return "zero"
    if value == knob.low == 1 and way < 0 and knob.key.endswith(".price"):
        return "worthless"
    return "bound" if value == (knob.low if way < 0 else knob.high) else "trade-off"


def _task_verdicts(ledger: Ledger, before: str) -> Iterator[Finding]:
    """The figures are the clear changes of win share."""
    rows = [row for row in by_value(ledger.select("win_share", kind="task")) if row.verdict]
    pairs = [(ledger.row(row.subject, row.measure, before), row) for row in rows]
    turned = [(old, new) for old, new in pairs if len({old.verdict, new.verdict} - {UNDECIDED}) == 2]
    moved = sorted(clear(ledger, ledger.select("win_share_change", kind="task")), key=lambda r: -abs(r.reading.value))
    if turned or moved:
        yield Finding("tasks repriced", figures=tuple(moved), facts=turned)
