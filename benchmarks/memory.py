"""Time, memory and disk of ten million random games against one million: python benchmarks/memory.py"""

import argparse
import sys

from measuring import judge, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000_000, help="the large run; the small one is a tenth")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    flags = ("--strategies", "random", "--jobs", options.jobs)
    run(100, *flags)  # compiles, if that is still to do
    small, large = run(options.games // 10, *flags), run(options.games, *flags)
    for games, cost in ((options.games // 10, small), (options.games, large)):
        print(f"{games:>12,} games: {cost.wall:.1f} s, {cost.cpu:.1f} CPU s, peak {cost.peak_bytes / 1e6:.0f} MB")
    results = [
        judge("peak memory, GB", large.peak_bytes / 1e9, most=1.5),
        judge("time, large run over small", large.wall / small.wall, most=11),
        judge("memory, large run over small", large.peak_bytes / small.peak_bytes, most=1.5),
        judge("bytes per game, without its moves", (large.stored_bytes - large.moves_bytes) / options.games, most=100),
        judge("bytes of moves per game", large.moves_bytes / options.games, most=200),
    ]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
