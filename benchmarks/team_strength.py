"""The floors on expert in the team variant: python benchmarks/team_strength.py [LINE ...]

Each deal is played from both sides, and each figure has its 95% interval over deals. The seed is new on every run
unless it is given.
"""

from collections.abc import Callable
from itertools import cycle, islice

import numpy as np
import polars as pl
from strength import FEWEST_DEALS, Bench, Figure, by_deal, main, tell
from team_tables import ACTIONS, TeamTable

from strategies import forks, roster
from strategies.lineup import Match

PLACEHOLDER, CHEAP = TeamTable(), TeamTable((1,))
SEARCH_GAMES, SEARCH_FLOOR = 400, 0.5
FORKED_GAMES, MOST_OVERLOOKED = 4_000, 0.01
CLOSE_CALLS = (4.0, 12.0)  # points by which expert preferred not to buy


def match_at(table: TeamTable, *names: str) -> Match:
    rules = table.rules()
    return Match(rules=rules, players=tuple(islice(cycle(roster.player(name, rules) for name in names), table.seats)))


class TeamBench(Bench):
    def lines(self) -> dict[str, Callable[[], bool]]:
        return {"overlooked": self.overlooked, "search": self.search}

    def share(self, match: Match, games: int) -> Figure:
        rows = self.play(match.rules, games, *match.players, seats=len(match.players)).filter(pl.col("entry") == 0)
        return Figure.mean(by_deal(rows, pl.col("win").mean())).as_share()

    def search(self) -> bool:
        share = self.share(match_at(PLACEHOLDER, "search", "expert"), SEARCH_GAMES)
        return tell("search beats expert", share, f"clearly above {SEARCH_FLOOR:g}", share.low > SEARCH_FLOOR)

    def overlooked(self) -> bool:
        """The win share that a team would gain in a game by buying in each close call, one at a time."""
        wishes = tuple(forks.Wish(option=f"action:{action}", taken=0.0, declined=1.0) for action in ACTIONS)
        deals, holds = max(FEWEST_DEALS, round(FORKED_GAMES * self.scale)), []
        rows = forks.play(
            match_at(CHEAP, "expert"), forks.Plan(wishes=wishes, window=CLOSE_CALLS[-1]), self.seed, 0, deals
        )
        for wish in wishes:
            for window in CLOSE_CALLS:
                close = rows.filter(pl.col("gap") >= -window, option=wish.option)
                gains = (close["weight"] * close["win"]).to_numpy()
                lost = Figure.mean(np.bincount(close["deal"].to_numpy(), gains, deals) / 2)
                label = f"overlooked at price 1: {wish.option}, within {window:g}"
                holds.append(tell(label, lost, f"at most {MOST_OVERLOOKED:g}", lost.value <= MOST_OVERLOOKED))
        return all(holds)


if __name__ == "__main__":
    main(TeamBench, __doc__)
