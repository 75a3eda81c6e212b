"""The verdicts on a price list, in words and in charts. The tuner's report uses them too."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import pandas as pd

from analysis.outcome import Finding, Intervals
from analysis.search.gauge import ALL_RULES
from analysis.stats import FINE, UNDECIDED, Estimate, Ledger, certainty, figure, listed, said
from analysis.studies.actions.gauge import EDGE_GAP, LIST, SHARE_OF_PURCHASES
from analysis.studies.actions.targets import Targets
from analysis.studies.checks import Check
from analysis.studies.teams.checks import caveat
from analysis.studies.teams.words import ends, sentences

TONES: dict[str, Literal["fine", "problem", "undecided"]] = {
    "fair": "fine",
    "unfair": "problem",
    "undecided": "undecided",
}
HEADLINES = {"fair": "is fair", "unfair": "is not fair", UNDECIDED: "may or may not be fair"}


def list_finding(
    ledger: Ledger,
    what: str,
    names: Mapping[str, str],
    checks: Sequence[Check] = (),
    advice: str = "",
    variant: str = "",
) -> Finding:
    """`what` names the list: "This price list"."""
    missed, bought = ledger.row(ALL_RULES, "miss", variant), ledger.row(LIST, "purchases", variant)
    if bought.value is None:
        return Finding(f"{what} has not been played yet.", tone="undecided")
    by_verdict = _by_verdict(ledger, names, variant)
    evidence = [
        f"A team buys {said(bought, unit=False)} actions a game.",
        f"The list's miss, its total distance from the targets, is {said(missed)}.",
        *(
            f"{verdict.capitalize()}: {listed(by_verdict[verdict])}."
            for verdict in (FINE, UNDECIDED)
            if verdict in by_verdict
        ),
    ]
    return Finding(
        f"{what} {HEADLINES[missed.verdict]}{faults(ledger, names, variant)}.",
        sentences(evidence),
        certainty_of_miss(missed),
        "" if missed.verdict == "fair" else advice,
        caveat(ledger, missed, checks),
        TONES[missed.verdict],
    )


def certainty_of_miss(missed: Estimate) -> str:
    return f"{certainty(missed)} Each target has its own games, and this count of deals is the smallest."


def faults(ledger: Ledger, names: Mapping[str, str], variant: str = "") -> str:
    """What is wrong with a list, as the end of a sentence that begins with a colon; or nothing."""
    by_verdict, bought = _by_verdict(ledger, names, variant), ledger.row(LIST, "purchases", variant)
    wrong = [f"{listed(found)} {_are(found)} {v}" for v, found in by_verdict.items() if v not in (FINE, UNDECIDED)]
    if bought.flagged:
        wrong.insert(0, f"teams buy too {'few' if bought.verdict == 'too dear' else 'many'} actions")
    return f": {'; '.join(wrong)}" if wrong else ""


def _by_verdict(ledger: Ledger, names: Mapping[str, str], variant: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for edge in ledger.select("win_edge", kind="action", variant=variant):
        found.setdefault(edge.verdict, []).append(names[edge.id])
    return found


def _are(names: Sequence[str]) -> str:
    return "is" if len(names) == 1 else "are"


def flagged_actions(ledger: Ledger) -> list[Estimate]:
    """The `win_edge` rows that carry a bad verdict, the furthest from the targets first."""

    def distance(edge: Estimate) -> float:
        return sum(ledger.row(edge.subject, m).reading.overshoot for m in (SHARE_OF_PURCHASES, EDGE_GAP, "abuse"))

    return sorted(
        (edge for edge in ledger.select("win_edge", kind="action") if edge.flagged), key=distance, reverse=True
    )


def evidence_on(ledger: Ledger, subject: str) -> str:
    bought, share, edge, abuse = (
        ledger.row(subject, m) for m in ("purchases", SHARE_OF_PURCHASES, "win_edge", "abuse")
    )
    return sentences(
        [
            f"A team buys it {said(bought, unit=False)} times a game, which is {said(share)}.",
            f"Its edge, the win share that it adds against a team that may not buy it, is {said(edge, signed=True)}; "
            f"the mean edge is {figure(ledger.row(LIST, 'mean_edge'), signed=True, unit=False)}.",
            f"A team that leans on it wins {said(abuse)} against the all-round buyer."
            if abuse.value is not None and (abuse.flagged or edge.verdict not in ("dead", "too dear"))
            else "",
        ]
    )


def target_charts(
    ledger: Ledger, names: Mapping[str, str], targets: Targets, series: Mapping[str, str]
) -> Iterator[Intervals]:
    """`series` gives a legend to each variant that is drawn; the verdicts shown are of a single one."""

    def data(measure: str) -> pd.DataFrame:
        rows = [
            (legend, row)
            for variant, legend in series.items()
            for row in ledger.select(measure, kind="action", variant=variant)
        ]
        return pd.DataFrame(
            {
                "label": names[row.id],
                **ends(row),
                **({"series": legend} if len(series) > 1 else {"verdict": row.verdict}),
            }
            for legend, row in rows
            if row.value is not None
        )

    yield Intervals(
        "Is every action bought, and none too often?",
        "Each action's share of all purchases, where 1 is an equal share. Left of the band an action is dead, and "
        "right of it dominant.",
        data(SHARE_OF_PURCHASES), "multiple of an equal share", band=targets.share, band_label="fair", reference=1.0,
    )  # fmt: skip
    yield Intervals(
        "Does any action give too much for its price?",
        "An action's edge is what a team that may buy it wins, above an even chance, against a team that may not. "
        "Shown is each edge less the mean of all the edges.",
        data(EDGE_GAP), "edge over the mean edge", True, (-targets.edge, targets.edge), "fair", 0.0,
    )  # fmt: skip
    abuse = data("abuse")
    least = min([0.45, *abuse["low"]]) if len(abuse) else 0.45
    yield Intervals(
        "Can any action be abused?",
        "The win share of a team fitted to lean on one action, against the all-round buyer, on other deals than it "
        "was fitted on.",
        abuse, "win share", True, (least, targets.abuse), "fair", 0.5,
    )  # fmt: skip
