"""The engine's speed, against another install and set by set: python benchmarks/engine.py [--other PYTHON]

`--other` is the Python of an environment with another version of carcasim. Each side plays in a process of its own,
and the two take turns. A ratio is the median over the rounds, of CPU time.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache

from measuring import judge
from tables import MOVING

from sim.sets import BUILT_IN, load_rules
from strategies import batch, roster
from strategies.lineup import Match

ROUNDS, KEPT_SPEED, MOST_FOR_ONE, MOST_FOR_ALL = 15, 0.9, 2.5, 6.0
AGAINST = (("random", False, 4000), ("random", True, 1000), ("expert", False, 200), ("expert", True, 60))
GAMES_OF_A_SET = 2000
SETS = [name for name in BUILT_IN if name not in ("base", *MOVING)]


@cache
def _match(strategy: str, team: bool, sets: tuple[str, ...]) -> Match:
    rules = load_rules(sets, team=team)
    return Match(rules=rules, players=(roster.player(strategy, rules),) * (4 if team else 2))


def seconds_a_tile(strategy: str, team: bool, sets: list[str], games: int, seed: int) -> float:
    match = _match(strategy, team, tuple(sets))
    began = time.process_time()
    rows = batch.play(match, seed, 0, games)
    tiles = rows["turns"].sum() / 4 if team else games * (sum(tile.copies for tile in match.rules.tiles) - 1)
    return (time.process_time() - began) / float(tiles)


def against(python: str) -> bool:
    holds, clean = True, {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command, pipe = [python, os.path.abspath(__file__), "--serve"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=clean, cwd=tempfile.gettempdir()) as other:
        assert other.stdin and other.stdout
        for strategy, team, games in AGAINST:
            ratios = []
            for seed in range(1 + ROUNDS):  # the first warms up
                print(json.dumps([strategy, team, ["base"], games, seed]), file=other.stdin, flush=True)
                ratios.append(float(other.stdout.readline()) / seconds_a_tile(strategy, team, ["base"], games, seed))
            label = f"speed kept: {strategy}, {'teams' if team else 'base'}"
            holds &= judge(label, statistics.median(ratios[1:]), least=KEPT_SPEED)
    return holds


def set_by_set() -> bool:
    holds = True
    for sets in (*([name] for name in SETS), [name for name in SETS if name != "river"]):
        ratios = [
            seconds_a_tile("random", False, ["base", *sets], GAMES_OF_A_SET, seed)
            / seconds_a_tile("random", False, ["base"], GAMES_OF_A_SET, seed)
            for seed in range(1 + ROUNDS)
        ]
        name, most = ("all sets", MOST_FOR_ALL) if sets[1:] else (sets[0], MOST_FOR_ONE)
        holds &= judge(f"cost of a tile: {name}", statistics.median(ratios[1:]), most=most)
    return holds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--other", metavar="PYTHON")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.serve:
        for line in sys.stdin:
            print(seconds_a_tile(*json.loads(line)), flush=True)
    else:
        sys.exit(not all([against(asked.other) if asked.other else True, set_by_set()]))
