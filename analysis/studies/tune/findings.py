"""The findings of a tuning."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis.outcome import Finding, Outcome, Suggestion
from analysis.search.gauge import ALL_RULES
from analysis.search.knobs import is_tier
from analysis.search.variants import ADVISED
from analysis.stats import CHANGE, UNDECIDED, Estimate, scarce
from analysis.studies.robustness import Robustness
from analysis.studies.teams import findings as of_teams
from analysis.studies.teams.prices import LIST, TOO_DEAR
from analysis.studies.teams.rows import GAME
from analysis.studies.teams.tasks import IN_GAME
from analysis.studies.tune.tuning import REFITS_FROM, Tuning
from analysis.subject import Subject
from sim.model import RuleSet
from sim.sets import change

KIT = Finding[None]("kit")


@dataclass(frozen=True)
class Facts:
    before: str  # the variant with the present rules
    after: str | None  # and that with the advice, if there is any
    rules: RuleSet  # as advised
    fixed: Sequence[str]  # rule keys


def add_advice(outcome: Outcome, tuning: Tuning, further: int, place: int = 0) -> Outcome:
    """Put what a tuning found into a study's findings. `further` is a budget with which it would get further."""
    settings = tuning.advised
    advised = [_with_advice(tuning, finding, further) for finding in outcome.findings]
    advised.insert(place, _answer(tuning, further))
    outcome.findings = [*advised, *_other_tables(tuning), *[KIT] * (tuning.stands and bool(outcome.rules.team))]
    after = tuning.after if settings else None
    outcome.facts.append(Facts(tuning.before, after, change(outcome.rules, settings), list(tuning.space.fixed)))
    outcome.facts += tuning.audits
    outcome.recommended, outcome.other_tables = settings or None, tuning.other_tables
    return outcome


def own_findings(tuning: Tuning) -> Iterator[Finding]:
    """Of the rules that stand, or else of the present ones."""
    ledger, variant = tuning.lab.ledger, tuning.shown
    robustness = Robustness(ledger, tuning.checks)
    if tuning.deck or tuning.prices:
        yield of_teams.hand_luck(robustness, variant)
        yield from of_teams.ladder(robustness, variant)
        if not scarce(length := ledger.row(GAME, "length", variant)):
            yield Finding("team game", GAME, figures=(length,))
    gone = [
        each for each in of_teams.tasks(robustness, tuning.before) if not ledger.get(each.subject, IN_GAME, variant)
    ]
    yield from (*gone, *of_teams.tasks(robustness, variant), *of_teams.actions(robustness, variant))
    for subject in tuning.space.elements:
        rows = of_teams.worst_first([row for row in targets(tuning, variant) if row.subject == subject])
        yield from (Finding("tuned element", subject, r.verdict, rows, robustness.of(r)) for r in rows[:1])


def targets(tuning: Tuning, variant: str) -> list[Estimate]:
    return [row for row in tuning.lab.ledger if row.variant == variant and not row.at and row.reading.band]


def _answer(tuning: Tuning, further: int) -> Finding:
    """Its figures are the miss with what was found, the present one, and the aims that are still missed."""
    ledger = tuning.lab.ledger
    misses = tuple(ledger.row(ALL_RULES, "miss", variant) for variant in (tuning.after, tuning.before))
    left = tuple(row for row in targets(tuning, tuning.shown) if row.flagged)
    verdict = ledger.row(ALL_RULES, "miss", tuning.shown).verdict
    if tuning.better:
        advice = Suggestion("change", tuning.settings, games=REFITS_FROM * (tuning.games < REFITS_FROM))
        return Finding("tuned", ALL_RULES, verdict, (*misses, *left), advice=advice)
    if tuning.stands:
        return Finding("no better", ALL_RULES, verdict, misses[::-1], advice=Suggestion("leave"))
    enough = tuning.games >= tuning.enough and ledger.row(ALL_RULES, "miss" + CHANGE, tuning.after).value is not None
    advice = Suggestion("redesign", tuning.settings) if enough else Suggestion("more games", games=further)
    return Finding("no better", ALL_RULES, verdict if enough else UNDECIDED, (*misses[::-1], *left), advice=advice)


def _with_advice(tuning: Tuning, finding: Finding, further: int) -> Finding:
    """A subject's finding gets its settings, and as its facts why the search left it out of line."""
    if finding.kind not in ("task", "action", "tuned element"):
        return finding
    ledger, subject = tuning.lab.ledger, finding.subject
    if not tuning.stands:
        more = tuning.games < tuning.enough and finding.figures[0].flagged
        return replace(finding, advice=Suggestion("more games", games=further) if more else None)
    own = {key: value for key, value in tuning.advised.items() if Subject.of_key(key) == subject}
    spans: Mapping[str, Any] = {r.at: (r.low, r.high) for r in ledger.select(ADVISED, at=None) if r.subject == subject}
    after = of_teams.worst_first([row for row in targets(tuning, tuning.shown) if row.subject == subject])
    advice = Suggestion("change" if own else "leave", own, next(iter(after), None), spans=spans)
    return replace(finding, advice=advice, facts=_obstacle(tuning, after[0]) if after and after[0].flagged else "")


def _obstacle(tuning: Tuning, row: Estimate) -> str:
    knobs = [knob for knob in tuning.space.knobs if row.subject in knob.subjects]
    knob = next((knob for knob in knobs if not is_tier(knob.key)), None)
    if knob is None:
        return "tier" if knobs else "fixed"
    if row.kind == "task":
        return "no form"
    below = row.verdict in (*TOO_DEAR, row.reading.verdicts[0])
    value, way = tuning.settings[knob.key], knob.effect if below else -knob.effect
    if value == 0 and way < 0:
        return "zero"
    if value == knob.low == 1 and way < 0 and row.kind == "action":
        return "worthless"
    return "bound" if value == (knob.low if way < 0 else knob.high) else "trade-off"


def _other_tables(tuning: Tuning) -> Iterator[Finding[int]]:
    """The figures are those that are out of line there."""
    for seats, settings in tuning.other_tables.items():
        rows = (row for row in tuning.lab.ledger if row.players == seats and row.variant == f"{seats} players")
        odd = of_teams.worst_first([row for row in rows if row.subject != GAME and row.subject != LIST])
        yield Finding("other table", GAME, figures=odd, advice=Suggestion("change", settings), facts=seats)
