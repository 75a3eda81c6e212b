"""What the report says of better numbers for the roles."""

from collections.abc import Iterator, Sequence

from analysis.outcome import Finding
from analysis.search.advice import ADVISED, too_short
from analysis.stats import FINE, Estimate, certainty, listed, said
from analysis.studies.seating import counted
from analysis.studies.tiles.advice import knob, rate_in_words
from analysis.studies.tiles.evidence import Evidence, by_value
from analysis.studies.tiles.subjects import reference_roles
from sim.sets import change
from sim.words import describe_role


def advice_for(evidence: Evidence, role: str) -> str:
    advice, dial = evidence.advice, knob(evidence.rules, role)
    after = evidence.role(role, "edge_per_use", ADVISED)
    if not advice or not dial or not after.deals:
        return ""
    result = f"on fresh deals {_measured(evidence, after)}"
    if dial.key not in advice.settings:
        if after.flagged or not advice.settings:
            return f"The search found no better value for {dial.key}: try changing what the role counts."
        return f"Leave its points. With the numbers advised for the others it {_would_be(evidence, after)}: {result}."
    rate = f"{counted(advice.settings[dial.key], 'point')} {rate_in_words(evidence.rules, role)}"
    if after.flagged:
        return f"The best rate found, {rate}, leaves it {after.verdict}: {result}. Try changing what it counts."
    rule = describe_role(change(evidence.rules, advice.settings), role)
    return f"At {rate} it {_would_be(evidence, after)}: {result}. The rule would read: “{rule}”"


def _measured(evidence: Evidence, after: Estimate) -> str:
    """The edge per use, and the take rate too where it was or is in doubt."""
    taken = evidence.role(after.id, "take_rate", ADVISED)
    edge = f"its edge per use is {said(after)}"
    if taken.verdict == FINE and not evidence.seldom_taken(after.id):
        return edge
    return f"it is taken {evidence.how_often(taken)}, and {edge}"


def _would_be(evidence: Evidence, after: Estimate) -> str:
    if after.verdict != FINE and (after.value is None or after.reading.overshoot):
        return "might be in line, though this run cannot confirm it"
    verb = "would be in line" if after.verdict == FINE else "would probably be in line"
    base = by_value([evidence.role(role, "edge_per_use") for role in reference_roles(evidence.rules)])
    if evidence.survey.settings.edge_per_use or not base:
        return verb
    nearest = min(base, key=lambda row: abs(row.reading.value - after.reading.value))
    return f"{verb} with {evidence.the_role(nearest.id)}"


def advised_numbers(evidence: Evidence) -> Iterator[Finding]:
    advice, rules = evidence.advice, evidence.rules
    if not advice:
        if flagged := [evidence.the_role(row.id) for row in evidence.role_verdicts if row.flagged]:
            yield too_short(listed(flagged), evidence.games_for_advice)
        return
    rows = [row for row in evidence.ledger.select("edge_per_use", variant=ADVISED) if row.value is not None]
    if not advice.settings or not rows:
        return
    changes = listed(
        f"{advice.settings[row.at]} for {evidence.the_role(row.id)}"
        for row in evidence.ledger.select(ADVISED, at=None)
        if row.at in advice.settings
    )
    outcomes = listed(f"{said(row)} for {evidence.the_role(row.id)} ({row.verdict})" for row in rows)
    kept = [role for row in rows if (dial := knob(rules, role := row.id)) and dial.key not in advice.settings]
    unchanged = f" The points of {listed(map(evidence.the_role, kept))} stay as they are." if kept else ""
    yield Finding(
        f"Better points would be {changes}.",
        f"Played together on fresh deals, they give an edge per use of {outcomes}. "
        f"{evidence.role_band(rows[0])}{unchanged}",
        certainty(*rows),
        "The file recommended.toml holds them: run it to see all that they change.",
        _refits(evidence, rows),
        "fine" if all(row.verdict == FINE for row in rows) else "note",
    )


def _refits(evidence: Evidence, rows: Sequence[Estimate]) -> str:
    assert evidence.advice
    if not evidence.advice.refitted:
        if evidence.lab.players[0].brain != "expert":
            return ""
        return (
            f"The players were not fitted to these numbers. With --games {evidence.games_for_refits} they are, twice."
        )
    again = (
        evidence.role(row.id, row.measure, variant) for variant in list(evidence.advice.confirmed)[1:] for row in rows
    )
    if failed := {evidence.the_role(row.id): row.verdict for row in again if row.flagged}:
        return f"With players fitted to these numbers, {listed(f'{name} is {v}' for name, v in failed.items())}."
    return "None is flagged under either of two independent re-fits of the players."
