"""What the report says of roles, of the choices that they offer, and of better numbers for them."""

from collections.abc import Iterator, Sequence

import polars as pl

from analysis.compare.advice import ADVISED, too_short
from analysis.examples import extreme, typical
from analysis.outcome import Finding, GameLink
from analysis.stats import FINE, UNDECIDED, Estimate, certainty, figure, listed, number, said
from analysis.studies.seating import capital
from analysis.studies.tiles.advice import knob
from analysis.studies.tiles.choices import NO_CHOICE, Choice, choices
from analysis.studies.tiles.evidence import Evidence, band_in_words
from analysis.studies.tiles.subjects import has_own_figure, judged_roles, reference_roles, role_name
from sim.sets import change
from sim.words import describe_role


def flagged_roles(evidence: Evidence) -> Iterator[Finding]:
    """The furthest out of line first: by the points a game that they are off."""

    def points_off(row: Estimate) -> float:
        return row.reading.overshoot * (evidence.role(row.id, "uses").value or 0)

    for row in sorted((row for row in _verdicts(evidence) if row.flagged), key=points_off, reverse=True):
        name = _name(evidence, row)
        fails = evidence.robustness.failures(row)
        yield Finding(
            f"{capital(name)} is {row.verdict}{', but not in every check' if fails else ''}.",
            f"{_use(evidence, row.id)} {_edge(evidence, row)}",
            certainty(row),
            _advice_for(evidence, row),
            evidence.robustness.caveat({name: row}),
            "problem",
            _games(evidence, row.id),
        )


def other_roles(evidence: Evidence) -> Iterator[Finding]:
    for verdict in (FINE, UNDECIDED):
        rows = {_name(evidence, row): row for row in _verdicts(evidence) if row.verdict == verdict}
        if not rows:
            continue
        first, names = next(iter(rows.values())), listed(rows, most=6)
        values = listed(f"{said(row)} for {name}" for name, row in rows.items() if row.value is not None)
        text = f"The edge per use is {values}. {_band(evidence, first)}" if values else ""
        sure = certainty(*rows.values())
        if verdict == FINE:
            headline = f"{capital(names)} {'is' if len(rows) == 1 else 'are'} in line."
            caveat = evidence.robustness.caveat(rows)
            yield Finding(headline, text, sure, caveat=caveat, tone="fine", games=_games(evidence, first.id))
        else:
            yield Finding(f"This run leaves {names} undecided.", text, sure, tone="undecided")


def _verdicts(evidence: Evidence) -> list[Estimate]:
    return [evidence.role(role, "edge_per_use") for role in judged_roles(evidence.rules)]


def _name(evidence: Evidence, row: Estimate) -> str:
    return f"the {role_name(evidence.rules, row.id)}"


def _use(evidence: Evidence, role: str) -> str:
    taken, earned = evidence.role(role, "take_rate"), evidence.role(role, "points_per_use")
    how_often = "in {} of a player's games" if has_own_figure(evidence.rules, role) else "on {} of its offers"
    text = f"It is taken {how_often.format(said(taken))}"
    if taken.high is not None and taken.high < (taken.band_low or 0):
        text += f", under the floor of {number(taken.band_low, 'share')}%"
    return f"{text}{f', and earns {said(earned)} a use' if earned.value is not None else ''}."


def _edge(evidence: Evidence, row: Estimate) -> str:
    if row.value is None:
        return ""
    lost = evidence.role(row.id, "point_edge")
    return (
        f"A player who may not take it loses {said(lost)} of final margin, which is {said(row)} for each use. "
        f"{_band(evidence, row)}"
    )


def _band(evidence: Evidence, row: Estimate) -> str:
    if row.band_low is None:
        return ""
    if evidence.survey.settings.edge_per_use:
        return f"The experiment's band is {band_in_words(row)}."
    names = listed(role_name(evidence.rules, role) for role in reference_roles(evidence.rules))
    return f"{capital(names)} range from {band_in_words(row)}."


def _games(evidence: Evidence, role: str) -> tuple[GameLink, ...]:
    used, name = pl.when(pl.col(f"uses_{role}") > 0), role_name(evidence.rules, role)
    return (
        *typical(evidence.rows, used.then(pl.col(f"earned_{role}")), f"a typical game with the {name}"),
        *extreme(evidence.rows, used.then(pl.col(f"best_{role}")), f"the {name}'s best scoring"),
    )


def _advice_for(evidence: Evidence, row: Estimate) -> str:
    advice, dial = evidence.advice, knob(evidence.rules, row.id)
    after = evidence.role(row.id, "edge_per_use", ADVISED)
    if not advice or not dial or not after.deals:
        return ""
    if dial.key not in advice.settings:
        return f"The search found no better value for {dial.key}: try changing what the role counts."
    written = listed(f"{key}={advice.settings[key]}" for key in (dial.key, *dial.also))
    rule = describe_role(change(evidence.rules, advice.settings), row.id)
    result = f"with an edge per use of {said(after)} on fresh deals"
    if after.flagged:
        return f"The best value found, {written}, leaves it {after.verdict}, {result}: try changing what it counts."
    return f"At {written} it {_would_be(after)}, {result}. The rule would read: “{rule}”"


def _would_be(row: Estimate) -> str:
    if row.verdict == FINE:
        return "would be in line"
    return "would be near the band" if row.reading.overshoot or row.value is None else "would probably be in line"


def advised_numbers(evidence: Evidence) -> Iterator[Finding]:
    flagged = [row for row in _verdicts(evidence) if row.flagged]
    if not evidence.advice:
        if flagged:
            yield too_short(listed(_name(evidence, row) for row in flagged), evidence.games_for_advice)
        return
    rows = [row for row in evidence.ledger.select("edge_per_use", variant=ADVISED) if row.value is not None]
    if not evidence.advice.settings or not rows:
        return
    changes = listed(
        f"{figure(row, unit=False)} for {_name(evidence, row)}"
        for row in evidence.ledger.select(ADVISED, at=None)
        if row.at in evidence.advice.settings
    )
    outcomes = listed(f"{said(row)} for {_name(evidence, row)} ({row.verdict})" for row in rows)
    yield Finding(
        f"Better points would be {changes}.",
        f"Played together on fresh deals, they give an edge per use of {outcomes}. {_band(evidence, rows[0])}",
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
    if failed := {_name(evidence, row): row.verdict for row in again if row.flagged}:
        return f"With players fitted to these numbers, {listed(f'{name} is {v}' for name, v in failed.items())}."
    return "None is flagged under either of two independent re-fits of the players."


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
            yield Finding(
                f"This run cannot tell whether {choice.words} is a real choice.", text, sure, tone="undecided"
            )


def _choice_evidence(evidence: Evidence, choice: Choice) -> str:
    sentences = []
    for option in choice.options:
        chosen, cost = (evidence.ledger.row(option.subject, measure) for measure in ("chosen", "cost_per_choice"))
        if chosen.value is not None and cost.value is not None:
            sentences.append(
                f"{capital(option.words)} is {said(chosen)} of free players' decisions, and always doing so costs "
                f"{said(cost)} a decision."
            )
    floor = evidence.ledger.row(choice.options[0].subject, "cost_per_choice").band_low
    return " ".join([*sentences, f"In a real choice each costs {number(floor)} or more."]) if sentences else ""
