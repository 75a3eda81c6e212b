"""What the report says of roles."""

from collections.abc import Iterator, Sequence

import polars as pl

from analysis.outcome import Finding, GameLink
from analysis.stats import FINE, UNDECIDED, Estimate, certainty, listed, number, said
from analysis.studies.examples import extreme, typical
from analysis.studies.seating import capital
from analysis.studies.tiles.advice_findings import advice_for
from analysis.studies.tiles.evidence import Evidence
from analysis.studies.tiles.roles import TOO_STRONG, TOO_WEAK
from analysis.studies.tiles.subjects import has_own_figure, playable_roles, role_name

OWN_FIGURE = "It has a figure of its own, so unlike the base roles it does not have to earn the keep of a meeple."


def flagged_roles(evidence: Evidence) -> Iterator[Finding]:
    """The furthest out of line first: by the points a game that they are off."""

    def points_off(row: Estimate) -> float:
        return 0.0 if _rare(evidence, row.id) else row.reading.overshoot * (evidence.role(row.id, "uses").value or 0)

    for row in sorted((row for row in evidence.role_verdicts if row.flagged), key=points_off, reverse=True):
        name, rare = evidence.the_role(row.id), _rare(evidence, row.id)
        headline = f"{capital(name)} is {row.verdict}"
        headline += ": it is seldom taken" if rare else " as these players use it" * _misplayed(evidence, row.id)
        headline += ", though not every check agrees" * bool(evidence.robustness.failures(row))
        own_figure = row.verdict == TOO_STRONG and has_own_figure(evidence.rules, row.id)
        yield Finding(
            f"{headline}.",
            _use(evidence, row.id) if rare else f"{_use(evidence, row.id)} {_edge(evidence, row)}",
            certainty(evidence.role(row.id, "take_rate") if rare else row),
            advice_for(evidence, row.id),
            " ".join([*[OWN_FIGURE] * own_figure, evidence.robustness.caveat({name: row})]).strip(),
            "problem",
            _games(evidence, row.id),
        )


def misplayed_roles(evidence: Evidence) -> Iterator[Finding]:
    """A free player can always decline a role, so an edge below zero is the players' fault and not the rules'."""
    if not (found := [role for role in playable_roles(evidence.rules) if _misplayed(evidence, role)]):
        return
    rows = {evidence.the_role(role): evidence.role(role, "point_edge") for role in found}
    edges = listed(f"{said(row, signed=True)} for {name}" for name, row in rows.items())
    fitted = evidence.lab.players[0].brain == "expert" and not evidence.lab.experiment.refit
    yield Finding(
        f"These players misjudge {listed(rows)}.",
        f"A player who may not take a role should never gain by it, yet the edge in final margin is {edges}.",
        certainty(*rows.values()),
        "Run it again with --refit, which fits the players to these rules first." * fitted,
        "Better players would get more out of such a role. Distrust a verdict or advice that makes it out to be weak.",
        "undecided",
    )


def other_roles(evidence: Evidence) -> Iterator[Finding]:
    for verdict in (FINE, UNDECIDED):
        rows = {evidence.the_role(row.id): row for row in evidence.role_verdicts if row.verdict == verdict}
        if not rows:
            continue
        first, names = next(iter(rows.values())), listed(rows, most=6)
        values = listed(f"{said(row)} for {name}" for name, row in rows.items() if row.value is not None)
        text = f"The edge per use is {values}. {evidence.role_band(first)}" if values else ""
        sure = certainty(*rows.values())
        if verdict == FINE:
            headline = f"{capital(names)} {'is' if len(rows) == 1 else 'are'} in line."
            caveat = evidence.robustness.caveat(rows)
            yield Finding(headline, text, sure, caveat=caveat, tone="fine", games=_games(evidence, first.id))
        else:
            text = " ".join([text, *_seldom(evidence, [row.id for row in rows.values()])]).strip()
            yield Finding(f"This run leaves {names} undecided.", text, sure, tone="undecided")


def _rare(evidence: Evidence, role: str) -> bool:
    """It is the take rate that makes it too weak."""
    return evidence.role(role, "edge_per_use").reading.ruled == TOO_WEAK


def _misplayed(evidence: Evidence, role: str) -> bool:
    """A role that is already called too weak needs less proof: the warning only softens that verdict."""
    weak = evidence.role(role, "edge_per_use").verdict == TOO_WEAK and not _rare(evidence, role)
    return evidence.role(role, "point_edge").reading.sign(1 if weak else len(playable_roles(evidence.rules))) < 0


def _seldom(evidence: Evidence, roles: Sequence[str]) -> Iterator[str]:
    for role in filter(evidence.seldom_taken, roles):
        taken = evidence.how_often(evidence.role(role, "take_rate"))
        yield f"{capital(evidence.the_role(role))} is seldom taken: {taken}."


def _use(evidence: Evidence, role: str) -> str:
    taken, earned = evidence.role(role, "take_rate"), evidence.role(role, "points_per_use")
    text = f"It is taken {evidence.how_often(taken)}"
    if _rare(evidence, role):
        text += f", under the floor of {number(taken.band_low, 'share')}%"
    return f"{text}{f', and earns {said(earned)} a use' if earned.value is not None else ''}."


def _edge(evidence: Evidence, row: Estimate) -> str:
    if row.value is None:
        return ""
    return (
        f"Its edge, the final margin that a player loses who may not take it, is "
        f"{said(evidence.role(row.id, 'point_edge'))}, or {said(row)} for each use. {evidence.role_band(row)}"
    )


def _games(evidence: Evidence, role: str) -> tuple[GameLink, ...]:
    used, name = pl.when(pl.col(f"uses_{role}") > 0), role_name(evidence.rules, role)
    return (
        *typical(evidence.rows, used.then(pl.col(f"earned_{role}")), f"a typical game with the {name}"),
        *extreme(evidence.rows, used.then(pl.col(f"best_{role}")), f"the {name}'s best scoring"),
    )
