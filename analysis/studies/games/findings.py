"""The findings of the `games` study."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd
import polars as pl

from analysis.outcome import Finding, by_sign, too_few
from analysis.spec.plan import Lab
from analysis.stats import UNDECIDED, Ledger, by_value, clearly_above, scarce
from analysis.studies.examples import extreme, typical
from analysis.studies.games.measures import GAME

AHEAD, SMALL = "ahead", "small"
SMALL_EDGE = 0.02  # of win share
BINS = 30
SPREAD_ROWS = 400_000  # enough for the picture of the scores


@dataclass(frozen=True)
class Scores:
    spread: pd.DataFrame


def findings(lab: Lab, ledger: Ledger, rows: pl.LazyFrame) -> Iterator[Finding]:
    score, column = ledger.row(GAME, "score"), pl.col("score")
    games = typical(rows, column) + extreme(rows, column, "best") if score.deals else ()
    if scarce(score):
        yield too_few(score, games=games)
        return
    seats = Counter(player.name for player in lab.players)
    if len(seats) > 1:
        best, second, *_ = ranked = by_value(ledger.select("win_share", kind="strategy"))
        verdict = AHEAD if clearly_above(best, second, len(ranked) - 1) else UNDECIDED
        yield Finding("winner", best.subject, verdict, tuple(ranked))
    yield Finding("scores", GAME, figures=(score,), games=games)
    yield first_seat(ledger, equals=len(seats) == 1)
    if lab.rules.team:
        length = pl.col("turns").cast(pl.Int32)
        games = typical(rows, length) + extreme(rows, -length, "shortest")
        yield Finding("length", GAME, figures=(ledger.row(GAME, "turns"), *ledger.select("share")), games=games)
        yield from _extremes(ledger, "task", "fulfilled")
        yield from _extremes(ledger, "action", "purchases")


def first_seat(ledger: Ledger, *, equals: bool) -> Finding[bool]:
    """Only between equals can the edge be called small: a much stronger player wins from any seat."""
    edge = ledger.row("seat:0", "win_edge")
    small = equals and not scarce(edge) and max(map(abs, edge.reading.interval())) <= SMALL_EDGE
    verdict = SMALL if small and not edge.sign else by_sign(edge.sign)
    figures = ledger.row("seat:0", "win_share"), edge
    return Finding("first seat", "seat:0", verdict, figures, facts=equals)


def _extremes(ledger: Ledger, kind: str, measure: str) -> Iterator[Finding]:
    ranked = by_value(ledger.select(measure, kind=kind))
    if len(ranked) > 1 and clearly_above(ranked[0], ranked[-1], len(ranked) ** 2):
        yield Finding("most and least", figures=(ranked[0], ranked[-1]))


def spread_of_scores(rows: pl.LazyFrame) -> pd.DataFrame:
    """The share of each strategy's (`series`) final scores in bins with the middle `x`."""
    grouped = rows.head(SPREAD_ROWS).group_by("strategy", pl.col("score").cast(pl.Int64)).len().collect()
    if grouped.is_empty():
        return pd.DataFrame()
    counts = pd.DataFrame(grouped.to_dict(as_series=False))
    width = int(counts["score"].max() - counts["score"].min()) // BINS + 1
    counts["x"] = counts["score"] // width * width + (width - 1) / 2
    shares = counts.pivot_table("len", "x", "strategy", aggfunc="sum", fill_value=0).astype(float)
    return (shares / shares.sum()).reset_index().melt("x", var_name="series", value_name="value")
