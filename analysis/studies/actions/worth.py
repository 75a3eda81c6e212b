"""An action's worth: the game points at the start that make up for being barred from it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from analysis.search.gauge import Setup
from analysis.spec.plan import Lab
from analysis.stats import Estimate, Ledger, Reading
from analysis.studies.teams.prices import barred, challenger_wins, contest

GRANTS = (2, 6, 16)  # game points for each player of the barred team


def measure(lab: Lab, setup: Setup, ledger: Ledger, games: int) -> None:
    """Needs the edges. No grant is tried for an action whose bar changed no game."""
    focus = lab.experiment.focus
    edges = [edge for edge in ledger.select("win_edge") if edge.subject in focus or not focus]
    felt = [edge for edge in edges if edge.reading.error > 0 and edge.value is not None]
    each = games / max(len(felt) * len(GRANTS), 1)
    arms = {
        (edge.id, grant): contest(
            setup, f"without {edge.id}, with {grant} points", each, barred(setup, edge.id, start_points=grant)
        )
        for edge in felt
        for grant in GRANTS
    }
    lab.play(list(arms.values()))
    for edge in edges:
        ladder = {0: edge.reading}
        for grant in GRANTS if edge in felt else ():
            left = challenger_wins(lab.rows(arms[edge.id, grant])) * -1 + 0.5
            ladder[grant] = ledger.add(
                left.named(edge.subject, "edge_after_grant", "share difference"), at=grant
            ).reading
        ledger.put(worth(edge.subject, ladder))


def worth(subject: str, ladder: dict[int, Reading]) -> Estimate:
    """Where the edge left after a grant comes down to zero; the ends of its intervals give the worth's."""
    known = {grant: edge for grant, edge in ladder.items() if edge.known}
    row = Estimate(subject, "worth", unit="points", deals=min(edge.deals for edge in ladder.values()))
    if 0 not in known:
        return row
    grants, spans = list(known), [edge.interval() for edge in known.values()]
    value = _crossing(grants, [edge.value for edge in known.values()])
    low, high = (_crossing(grants, [span[end] for span in spans]) for end in (0, 1))
    if known[0].error == 0:
        high = value
    if value is None:
        return replace(row, low=grants[-1] if low is None else low, verdict=f"more than {grants[-1]}")
    return replace(row, value=value, low=low, high=high)


def _crossing(grants: Sequence[int], edges: Sequence[float]) -> float | None:
    if edges[0] <= 0:
        return 0.0
    for (less, before), (more, after) in pairwise(zip(grants, edges, strict=True)):
        if after <= 0:
            return less + (more - less) * before / (before - after) if before < 1 else float(less)
    return None
