"""The floors on expert in the team variant, against expert-1: python benchmarks/team_strength.py [LINE ...]

Each deal is played from both sides, and each figure has its 95% interval over deals. The seed is new on every run
unless it is given.
"""

import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

import numpy as np
import polars as pl
from strength import FEWEST_DEALS, Bench, Figure, at_least, by_deal, main, tell
from team_tables import ACTIONS, MILLERS, TeamTable

from strategies import batch, forks, roster
from strategies.lineup import Match

PLACEHOLDER, CHEAP = TeamTable(), TeamTable((1,))
DUELS = {  # the table, the floor and the games
    "placeholder": (PLACEHOLDER, 0.6, 8_000),
    "price-1": (CHEAP, 0.6, 8_000),
    "two-seats": (TeamTable(seats=2), 0.5, 2_000),
    "six-seats": (TeamTable(seats=6), 0.5, 2_000),
    "mixed-prices": (TeamTable((5, 3, 0, 2, 1, 2, 4, 9)), 0.5, 2_000),
    "big-box": (TeamTable(sets=(*MILLERS, "river", "inns-and-cathedrals")), 0.5, 2_000),
}
SEARCH_GAMES, SEARCH_FLOOR = 400, 0.5
FORKED_GAMES, MOST_OVERLOOKED = 4_000, 0.01
CLOSE_CALLS = (4.0, 12.0)  # points by which expert preferred not to buy
SPEED_ROUNDS, SPEED_GAMES, SPEED_FLOOR = 10, 200, 0.7


def match_at(table: TeamTable, *names: str) -> Match:
    rules = table.rules()
    return Match(rules=rules, players=tuple(islice(cycle(roster.player(name, rules) for name in names), table.seats)))


class TeamBench(Bench):
    def lines(self) -> dict[str, Callable[[], bool]]:
        duels = {name: partial(self.duel, name, *line) for name, line in DUELS.items()}
        return duels | {"speed": self.speed, "overlooked": self.overlooked, "search": self.search}

    def share(self, match: Match, games: int) -> Figure:
        rows = self.play(match.rules, games, *match.players, seats=len(match.players)).filter(pl.col("entry") == 0)
        return Figure.mean(by_deal(rows, pl.col("win").mean())).as_share()

    def duel(self, name: str, table: TeamTable, floor: float, games: int) -> bool:
        return at_least(
            f"expert beats expert-1, {name}", self.share(match_at(table, "expert", "expert-1"), games), floor
        )

    def search(self) -> bool:
        share = self.share(match_at(PLACEHOLDER, "search", "expert"), SEARCH_GAMES)
        return tell("search beats expert", share, f"clearly above {SEARCH_FLOOR:g}", share.low > SEARCH_FLOOR)

    def speed(self) -> bool:
        """Games per CPU second with one player in every seat. The two take turns, on the same deals."""

        def seconds(match: Match, number: int) -> float:
            began = time.process_time()
            batch.play(match, self.seed, number * SPEED_GAMES, SPEED_GAMES, lists=False)
            return time.process_time() - began

        holds = []
        for name, table in (("placeholder", PLACEHOLDER), ("price-1", CHEAP)):
            old, new = match_at(table, "expert-1"), match_at(table, "expert")
            rounds = range(1 + max(FEWEST_DEALS, round(SPEED_ROUNDS * self.scale)))
            ratios = np.array([seconds(old, number) / seconds(new, number) for number in rounds])[1:]  # one to warm up
            mean, reach = float(ratios.mean()), 1.96 * float(ratios.std(ddof=1)) / len(ratios) ** 0.5
            ratio = Figure(mean, mean - reach, mean + reach, len(ratios) * SPEED_GAMES)
            holds.append(at_least(f"speed against expert-1, {name}", ratio, SPEED_FLOOR))
        return all(holds)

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
