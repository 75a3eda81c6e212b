"""Does a game's nominal cost, which sets default budgets, match the clock? python benchmarks/costs.py [SET ...]

Each table's CPU time over its nominal cost is given against the same ratio for the base game.
"""

import sys
import time

from measuring import judge

from sim.sets import BUILT_IN, load_rules
from strategies import batch, roster
from strategies.lineup import Match

SECONDS, MOST_TIMES = 0.4, 3


def ratio(sets: list[str], seats: int) -> float:
    rules = load_rules(sets)
    match, games = Match(rules=rules, players=(roster.player("expert", rules),) * seats), 0
    batch.prepare(match)
    batch.play(match, 1, 0, 2)
    began = time.thread_time()
    while time.thread_time() - began < SECONDS:
        games += len(batch.play(match, 1, games, max(games, 4))) // seats
    return (time.thread_time() - began) / games / batch.cost(match)


def main() -> None:
    tables = [["base", name] for name in sys.argv[1:] or BUILT_IN[1:]] + [
        [name for name in BUILT_IN if name != "river"]
    ]
    base, results = ratio(["base"], 2), []
    for sets in tables:
        for seats in (2, 5):
            name = f"{sets[1] if len(sets) == 2 else 'all sets'}, {seats} players"
            results.append(judge(name, ratio(sets, seats) / base, least=1 / MOST_TIMES, most=MOST_TIMES))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
