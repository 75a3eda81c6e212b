"""Games that show a finding: a typical one and an extreme one."""

import polars as pl

from analysis.outcome import GameLink

ROWS_SEARCHED = 40_000


def typical_and_least(rows: pl.LazyFrame, value: pl.Expr, typical: str, least: str) -> tuple[GameLink, ...]:
    """The games with the median and the smallest value, among an arm's first rows where it is not null."""
    found = rows.head(ROWS_SEARCHED).select("game", value=value).drop_nulls().sort("value", "game").collect()["game"]
    if found.is_empty():
        return ()
    games = {int(found[0]): least, int(found[len(found) // 2]): typical}
    return tuple(GameLink(label, game) for game, label in reversed(games.items()))
