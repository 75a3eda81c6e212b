"""Stored games for a finding to link to: a typical one and an extreme one."""

import polars as pl

from analysis.outcome import GameLink

TYPICAL_AMONG = 4000  # rows: the first of an arm are as good as any


def typical(rows: pl.LazyFrame, measure: pl.Expr, about: str = "") -> tuple[GameLink, ...]:
    """The first game that has a seat at the median of the measure. Rows where it is null do not count."""
    first = _measured(rows.head(TYPICAL_AMONG), measure).collect()
    return _link(first.sort((pl.col("value") - pl.col("value").median()).abs(), "game", "seat"), "typical", about)


def extreme(rows: pl.LazyFrame, measure: pl.Expr, kind: str, about: str = "") -> tuple[GameLink, ...]:
    """The first game that has a seat with the highest value of the measure."""
    highest = _measured(rows, measure).top_k(1, by=["value", "game", "seat"], reverse=[False, True, True])
    return _link(highest.collect(engine="streaming"), kind, about)


def _measured(rows: pl.LazyFrame, measure: pl.Expr) -> pl.LazyFrame:
    return rows.select("game", "seat", value=measure).drop_nulls()


def _link(ranked: pl.DataFrame, kind: str, about: str) -> tuple[GameLink, ...]:
    return tuple(GameLink(kind, game, about, seat) for game, seat, _ in ranked.head(1).rows())
