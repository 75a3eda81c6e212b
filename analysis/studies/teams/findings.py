"""The findings that the studies of the team variant share, each from the rows of one variant."""

from analysis.outcome import Finding, too_few
from analysis.search.gauge import ALL_RULES
from analysis.stats import BORDERLINE, FINE, UNDECIDED, Estimate, scarce
from analysis.studies.robustness import Robustness
from analysis.studies.teams.prices import EDGE_GAP, LIST, SHARE_OF_PURCHASES
from analysis.studies.teams.rows import GAME
from analysis.studies.teams.tasks import HAND_LUCK, IN_GAME, TIER_GAP

TURNS = {UNDECIDED: 1, BORDERLINE: 2, FINE: 3}  # what is out of line comes first


def worst_first(rows: list[Estimate]) -> tuple[Estimate, ...]:
    return tuple(sorted((row for row in rows if row.verdict), key=_badness))


def _badness(row: Estimate) -> tuple[int, float]:
    return TURNS.get(row.verdict, 0), -row.reading.overshoot


def hand_luck(robustness: Robustness, variant: str = "") -> Finding:
    luck = robustness.ledger.row(GAME, HAND_LUCK, variant)
    return too_few() if scarce(luck) else Finding("hand luck", GAME, luck.verdict, (luck,), robustness.of(luck))


def ladder(robustness: Robustness, variant: str = "") -> list[Finding]:
    """Its figures are the gaps between the tiers."""
    gaps = worst_first(robustness.ledger.select(TIER_GAP, variant=variant))
    return [Finding("ladder", "", gap.verdict, gaps, robustness.of(gap)) for gap in gaps[:1] if not scarce(gap)]


def tasks(robustness: Robustness, variant: str = "") -> list[Finding]:
    """One for each task. Its first figure is the one that decides."""
    ledger = robustness.ledger
    shares = ledger.select("win_share", kind="task", variant=variant)
    both = filter(None, (worst_first([row, ledger.row(row.subject, IN_GAME, variant)]) for row in shares))
    ranked = sorted(both, key=lambda rows: _badness(rows[0]))
    return [Finding("task", rows[0].subject, rows[0].verdict, rows, robustness.of(rows[0])) for rows in ranked]


def price_list(robustness: Robustness, variant: str = "") -> Finding:
    missed, bought = (robustness.ledger.row(*key, variant) for key in ((ALL_RULES, "miss"), (LIST, "purchases")))
    if bought.value is None:
        return too_few()
    return Finding("price list", LIST, missed.verdict, (bought, missed), robustness.of(missed))


def actions(robustness: Robustness, variant: str = "") -> list[Finding]:
    """One for each action, the furthest from the targets first. Its first figure is the one that decides."""
    ledger = robustness.ledger

    def parts(edge: Estimate) -> list[Estimate]:
        rows = [ledger.row(edge.subject, measure, variant) for measure in (SHARE_OF_PURCHASES, EDGE_GAP, "abuse")]
        return sorted((row for row in rows if row.verdict), key=lambda row: row.verdict != edge.verdict)

    edges = [edge for edge in ledger.select("win_edge", kind="action", variant=variant) if edge.verdict]
    edges.sort(key=lambda edge: (TURNS.get(edge.verdict, 0), -sum(row.reading.overshoot for row in parts(edge))))
    return [Finding("action", e.subject, e.verdict, (*parts(e), e), robustness.of(e)) for e in edges]
