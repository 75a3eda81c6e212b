"""What the report says of the choices that roles offer."""

from collections.abc import Iterator

from analysis.outcome import Finding
from analysis.stats import FINE, certainty, listed, number, said
from analysis.studies.seating import capital
from analysis.studies.tiles.choices import NO_CHOICE, Choice, choices
from analysis.studies.tiles.evidence import Evidence


def real_choices(evidence: Evidence) -> Iterator[Finding]:
    for choice in choices(evidence.rules):
        rows = {option.words: evidence.ledger.row(option.subject, "cost_per_choice") for option in choice.options}
        if not all(row.deals for row in rows.values()):
            continue
        text, sure = _choice_evidence(evidence, choice), certainty(*rows.values())
        enough = {f"always {words}": row for words, row in rows.items() if row.verdict == NO_CHOICE}
        if enough:
            headline = f"{capital(choice.words)} is no real choice: {listed(enough, 'or')} is good enough."
            yield Finding(headline, text, sure, caveat=evidence.robustness.caveat(enough), tone="problem")
        elif all(row.verdict == FINE for row in rows.values()):
            caveat = evidence.robustness.caveat({f"always {words}": row for words, row in rows.items()})
            yield Finding(f"{capital(choice.words)} is a real choice.", text, sure, caveat=caveat, tone="fine")
        elif text:
            headline = f"This run cannot tell whether “{choice.words}” is a real choice."
            yield Finding(headline, text, sure, tone="undecided")


def _choice_evidence(evidence: Evidence, choice: Choice) -> str:
    sentences = []
    for option in choice.options:
        chosen, cost = (evidence.ledger.row(option.subject, measure) for measure in ("chosen", "cost_per_choice"))
        if chosen.value is not None and cost.value is not None:
            sentences.append(
                f"{capital(option.words)} makes up {said(chosen)} of free players' decisions; always doing so costs "
                f"{said(cost)} a decision."
            )
    floor = evidence.ledger.row(choice.options[0].subject, "cost_per_choice").band_low
    return " ".join([*sentences, f"In a real choice each costs {number(floor)} points or more."]) if sentences else ""
