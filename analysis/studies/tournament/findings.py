"""The findings of a tournament."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import polars as pl

from analysis.outcome import Finding, GameLink, too_few
from analysis.spec.plan import Arm, Lab
from analysis.stats import UNDECIDED, Estimate, Ledger, by_value, clearly_above, scarce
from analysis.studies.examples import extreme, typical
from analysis.studies.games.findings import AHEAD, first_seat
from analysis.studies.tournament.measures import Standings, against
from analysis.studies.tournament.ratings import cycles
from analysis.studies.tournament.sequential import LEVEL, WEAKER
from analysis.studies.tournament.settings import Pair


@dataclass(frozen=True)
class Duel:
    rival: str
    sequential: bool


def findings(lab: Lab, ledger: Ledger, standings: Standings, tables: Mapping[Pair, Sequence[Arm]]) -> Iterator[Finding]:
    rated, names = by_value(ledger.select("elo")), standings.names
    games = _examples(lab, tables, standings)
    if not rated or scarce(rated[0]):
        yield too_few(*by_value(ledger.select("win_share", kind="strategy")), games=games)
        return
    if len(rated) == 2:
        yield _duel(ledger, names, games)
    else:
        apart = [clearly_above(*pair, len(rated) - 1) for pair in pairwise(rated)]
        verdict = AHEAD if apart[0] else UNDECIDED
        yield Finding("ranking", rated[0].subject, verdict, tuple(rated), games=games, facts=apart)
    for cycle in cycles(len(names), standings.meetings)[:3] if ledger.select("nash_weight") else ():
        wins = (_met(ledger, names[a], names[b]) for a, b in pairwise([*cycle, cycle[0]]))
        yield Finding("circle", figures=tuple(wins))
    yield first_seat(ledger, equals=len({player.name for player in lab.players}) == 1)


def _met(ledger: Ledger, name: str, other: str, measure: str = "win_share") -> Estimate:
    return ledger.row(f"strategy:{name}", measure, against(other))


def _duel(ledger: Ledger, names: Sequence[str], games: tuple[GameLink, ...]) -> Finding:
    overall = ledger.row(f"strategy:{names[0]}", "win_share")
    winner, loser = names[::-1] if overall.verdict == WEAKER or overall.reading.value < 0.5 else names
    share, sequential = _met(ledger, winner, loser), overall.verdict
    verdict = sequential if sequential in (LEVEL, UNDECIDED) else AHEAD
    verdict = verdict if sequential or (share.reading - 0.5).sign() else UNDECIDED
    figures = share, _met(ledger, winner, loser, "margin")
    return Finding("duel", share.subject, verdict, figures, games=games, facts=Duel(loser, bool(sequential)))


def _examples(lab: Lab, tables: Mapping[Pair, Sequence[Arm]], standings: Standings) -> tuple[GameLink, ...]:
    """Games of the entrant that is hardest to beat, against its closest rival."""
    results, names = standings.results, standings.names
    if not all(result.share.known for result in results.values()):
        return ()
    worst = {place: min((r.share.value, b) for (a, b), r in results.items() if a == place) for place, _ in results}
    best = max(worst, key=worst.__getitem__)
    rival = worst[best][1]
    rows = lab.rows((tables.get((best, rival)) or tables[rival, best])[0])
    score, about = pl.when(pl.col("strategy") == names[best]).then(pl.col("score")), f"strategy:{names[best]}"
    return typical(rows, score, about) + extreme(rows, score, "best", about)
