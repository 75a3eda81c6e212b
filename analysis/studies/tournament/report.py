"""The findings, charts and tables of a tournament."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise

import pandas as pd
import polars as pl

from analysis.outcome import Chart, Finding, GameLink, HeatMap, Intervals, Outcome, Table
from analysis.spec.plan import Arm, Lab
from analysis.stats import FEWEST_DEALS, UNDECIDED, Estimate, Ledger, certainty, listed, number, said
from analysis.stats.display import interval_rows, table
from analysis.studies.examples import extreme, typical
from analysis.studies.games.report import first_seat
from analysis.studies.seating import seat_in_words, sides
from analysis.studies.tournament.measures import Standings
from analysis.studies.tournament.ratings import cycles
from analysis.studies.tournament.sequential import LEVEL, WEAKER
from analysis.studies.tournament.settings import Pair, Settings

MOST_CYCLES = 3

ASSUMPTIONS = (
    "Entrants meet in pairs and sit alternately. A win share is the part of a pair's games that one of the two wins "
    "from any of its seats, so equals get a half at any table. A shared win is split evenly.",
    "Ratings are Bradley-Terry strengths on the Elo scale: 100 more means winning 64 games in 100. Zero is the mean of "
    "the entrants, less any that win or lose nearly everything. Each pair is credited with one drawn game, which keeps "
    "the ratings finite; after a clean sweep the true gap may be any amount larger.",
)


def against(name: str) -> str:
    return f"against {name}"


def examples(lab: Lab, tables: Mapping[Pair, Sequence[Arm]], standings: Standings) -> tuple[GameLink, ...]:
    """Games of the entrant that is hardest to beat, against its closest rival."""
    results, names = standings.results, standings.names
    if not all(result.share.known for result in results.values()):
        return ()
    worst = {place: min((r.share.value, b) for (a, b), r in results.items() if a == place) for place, _ in results}
    best = max(worst, key=worst.__getitem__)
    rival = worst[best][1]
    rows = lab.rows((tables.get((best, rival)) or tables[rival, best])[0])
    score = pl.when(pl.col("strategy") == names[best]).then(pl.col("score"))
    return (
        *typical(rows, score, f"a typical game of {names[best]} against {names[rival]}"),
        *extreme(rows, score, f"the highest score of {names[best]} against {names[rival]}"),
    )


def fill(
    outcome: Outcome, ledger: Ledger, standings: Standings, settings: Settings, links: tuple[GameLink, ...]
) -> None:
    rated = [row for row in ledger.select("elo") if row.value is not None]
    if not rated:
        outcome.findings.append(Finding("Not every pair has played yet.", tone="undecided"))
        return
    ranked = [row.id for row in sorted(rated, key=lambda row: -(row.value or 0))]
    if len(ranked) == 2:
        outcome.findings.append(_duel(ledger, standings.names, settings, links))
    else:
        outcome.findings += [_leader(ledger, ranked, links), _order(ledger, ranked), *_cycles(ledger, standings)]
    outcome.findings.append(first_seat(ledger, outcome.rules))
    outcome.charts += _charts(ledger, ranked, sides(outcome.rules, len(ledger.select("score", kind="seat"))))
    outcome.tables += _tables(ledger, ranked)
    outcome.assumptions += ASSUMPTIONS


def _met(ledger: Ledger, name: str, other: str, measure: str = "win_share") -> Estimate:
    return ledger.row(f"strategy:{name}", measure, against(other))


def _duel(ledger: Ledger, names: Sequence[str], settings: Settings, games: tuple[GameLink, ...]) -> Finding:
    overall = ledger.row(f"strategy:{names[0]}", "win_share")
    behind = overall.verdict == WEAKER or (overall.value or 0) < 0.5
    winner, loser = names[::-1] if behind else names
    share, margin = _met(ledger, winner, loser), _met(ledger, winner, loser, "margin")
    evidence = f"The win share of {winner} is {said(share)}, and its margin {said(margin, signed=True)}."
    sure, caveat = certainty(share), ""
    if overall.verdict and overall.verdict != UNDECIDED:
        sure += " A sequential test decided it."
        caveat = "Stopping when a result is clear flatters it a little. For the share itself set sequential = false."
    if overall.verdict == LEVEL:
        sure += f" It looked for a lead of {number(settings.margin, 'share')} percentage points over an even share."
        return Finding(f"The strategies {winner} and {loser} are level.", evidence, sure, tone="fine", games=games)
    if overall.verdict == UNDECIDED or not (overall.verdict or (share.reading - 0.5).sign()):
        headline = f"This run cannot tell {winner} from {loser}."
        return Finding(headline, evidence, sure, "Run it again with more --games.", tone="undecided", games=games)
    return Finding(f"The strategy {winner} beats {loser}.", evidence, sure, caveat=caveat, games=games)


def _clearly_above(ledger: Ledger, name: str, other: str, among: int) -> bool:
    first, second = (ledger.row(f"strategy:{entrant}", "elo").reading for entrant in (name, other))
    return (first - second).sign(among) > 0


def _leader(ledger: Ledger, ranked: Sequence[str], games: tuple[GameLink, ...]) -> Finding:
    best, second = ranked[:2]
    ratings = [ledger.row(f"strategy:{name}", "elo") for name in (best, second)]
    evidence = f"The rating of {best} is {said(ratings[0])}, and of {second} {said(ratings[1])}."
    if (share := _met(ledger, best, second)).value is not None:
        evidence += f" Between the two, {best} wins {said(share)}."
    if _clearly_above(ledger, best, second, len(ranked) - 1):
        return Finding(f"The strongest entrant is {best}.", evidence, certainty(*ratings), games=games)
    headline = f"The entrants {best} and {second} lead, and this run cannot tell them apart."
    if ratings[0].reading.groups < FEWEST_DEALS:
        headline = f"The entrant {best} leads, but on too few deals to call it the strongest."
    advice = "Run it again with more --games."
    return Finding(headline, evidence, certainty(*ratings), advice, tone="undecided", games=games)


def _order(ledger: Ledger, ranked: Sequence[str]) -> Finding:
    ratings = [ledger.row(f"strategy:{name}", "elo") for name in ranked]
    close = [f"{a} and {b}" for a, b in pairwise(ranked) if not _clearly_above(ledger, a, b, len(ranked) - 1)]
    caveats = [f"Too close to order: {'; '.join(close)}."] * bool(close)
    if any(_met(ledger, a, b).value is None for a, b in combinations(ranked, 2)):
        caveats.append("Entrants that did not meet are compared only through the challenger.")
    return Finding(
        f"By rating the order is {', '.join(ranked)}.",
        f"In Elo: {listed(f'{row.id} {said(row, unit=False)}' for row in ratings)}.",
        certainty(*ratings),
        caveat=" ".join(caveats),
    )


def _cycles(ledger: Ledger, standings: Standings) -> Iterator[Finding]:
    names, weights = standings.names, ledger.select("nash_weight")
    if not any(row.value for row in weights):
        return
    chosen = listed(f"{row.id} for {said(row)}" for row in weights if row.value)
    chosen = next((f"{row.id} alone" for row in weights if row.value == row.low == 1), chosen)
    mixture = f"The Nash mixture, the choice of strategy that no entrant beats on average, is {chosen}."
    found = [[names[place] for place in cycle] for cycle in cycles(len(names), standings.meetings)]
    if not found:
        yield Finding("No three entrants clearly beat each other in a circle.", mixture, certainty(*weights))
        return
    circles = " ".join(
        f"In one circle {listed(f'{a} wins {said(_met(ledger, a, b))} against {b}' for a, b in pairwise([*c, c[0]]))}."
        for c in found[:MOST_CYCLES]
    )
    yield Finding(
        f"The entrants {listed(found[0])} beat each other in a circle.",
        f"{circles} {mixture}",
        certainty(*weights),
        caveat="One rating each cannot describe a circle: read the cross table.",
    )


def _charts(ledger: Ledger, ranked: Sequence[str], parties: int) -> Iterator[Chart]:
    ratings = interval_rows((name, ledger.row(f"strategy:{name}", "elo")) for name in ranked)
    caption = "Ratings with their 95% intervals. An entrant rated 100 higher wins 64 games in 100."
    yield Intervals("How strong is each strategy?", caption, ratings, "Elo rating", reference=0.0)
    if len(ranked) > 2:
        cells = [{"row": a, "column": b, "value": _met(ledger, a, b).value} for a in ranked for b in ranked]
        caption = "The cross table: how often the row's entrant wins against the column's."
        yield HeatMap("Who beats whom?", caption, pd.DataFrame(cells), "win share", percent=True, centre=0.5)
    seats = interval_rows((seat_in_words(seat), ledger.row(f"seat:{seat}", "win_share")) for seat in range(parties))
    caption = "The share of all games won from each seat. The line marks an even share."
    yield Intervals("Does the seat matter?", caption, seats, "win share", percent=True, reference=1 / parties)


def _tables(ledger: Ledger, ranked: Sequence[str]) -> Iterator[Table]:
    headings = {"Elo": "elo", "Win share": "win_share", "Score": "score", "Margin": "margin", "Nash": "nash_weight"}
    yield table(
        "Standings",
        "Means over an entrant's opponents. The margin is its score less theirs; Nash is its part in the Nash mixture.",
        ({"Entrant": name, **{h: ledger.row(f"strategy:{name}", m) for h, m in headings.items()}} for name in ranked),
    )
    yield table(
        "Pairs",
        "Each pair once, as the higher rated of the two saw it.",
        (
            {"Entrant": a, "Against": b, "Win share": _met(ledger, a, b), "Margin": _met(ledger, a, b, "margin")}
            for a, b in combinations(ranked, 2)
            if _met(ledger, a, b).value is not None
        ),
    )
