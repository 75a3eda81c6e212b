"""Every speed target, as a ratio measured in one run: python benchmarks/speed.py [LINE ...]

A share is games per CPU second through `carcasim run games`, with the rows stored, over those of the yardstick: a C
program that plays random base games and records nothing. It counts the whole command. The figure in brackets
leaves out what a run of a few games costs too: starting Python and drawing the report.
"""

import argparse
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean

from measuring import CARCASIM, Cost, judge, measure, run

YARDSTICK = Path(__file__).resolve().parents[2] / "shared" / "yardstick" / "playout.c"
YARDSTICK_GAMES = 200_000
SAMPLE_GAMES, SAMPLE_GAP = 10_000, 1.0  # of the yardstick, and the seconds between two samples
FEW = 40
TURNS = 6
DECKS = 7
MILLERS = ("--sets", "base,millers-beekeepers")
TEAM = ("--team", "--players", "4")
SHARES = {
    "random": ("random, base", 0.7, ("--strategies", "random")),
    "greedy": ("greedy, base", 0.06, ("--strategies", "greedy")),
    "expert": ("expert, base", 0.025, ("--strategies", "expert")),
    "millers": ("greedy, Millers and Beekeepers", 0.02, ("--strategies", "greedy", *MILLERS)),
    "team-random": ("random, four in teams", 0.15, ("--strategies", "random", *TEAM)),
    "team-expert": ("expert, four in teams", 0.005, ("--strategies", "expert", *TEAM)),
}


class Bench:
    def __init__(self, yardstick: Path, seconds: float, scratch: Path) -> None:
        self.source = yardstick
        self.seconds = seconds
        self.scratch = scratch

    def program(self) -> Path:
        program = self.scratch / "playout"
        if not program.exists():
            if not self.source.is_file():
                sys.exit(f"there is no yardstick at {self.source}: give its path with --yardstick")
            subprocess.run(["gcc", "-O2", "-o", program, self.source], check=True)
        return program

    def yardstick(self, games: int = YARDSTICK_GAMES) -> float:
        said = subprocess.run([self.program(), str(games)], capture_output=True, text=True, check=True)
        return float(re.findall(r"(\d+) games per CPU second", said.stdout)[0])

    @contextmanager
    def yardstick_beside(self) -> Iterator[list[float]]:
        """Yields a list that fills with the yardstick's rates, from short runs that take turns with the caller's."""
        rates: list[float] = []
        done = threading.Event()

        def time_now_and_then() -> None:
            while not done.wait(SAMPLE_GAP):
                rates.append(self.yardstick(SAMPLE_GAMES))

        with one_core(), ThreadPoolExecutor(1) as background:
            timing = background.submit(time_now_and_then)
            try:
                yield rates
            finally:
                done.set()
            timing.result()

    def share(self, label: str, target: float, flags: tuple[str, ...]) -> bool:
        """A shared machine's speed drifts by a third within a minute, so the yardstick is timed all along."""
        run(2, *flags)  # compiles, if that is still to do
        games = int(target * self.yardstick() * self.seconds)
        with self.yardstick_beside() as rates:
            fixed, whole = run(FEW, *flags, "--jobs", 1), run(games, *flags, "--jobs", 1)
        ceiling = fmean(rates)
        rate, net = games / whole.cpu, (games - FEW) / (whole.cpu - fixed.cpu)
        note = f"{rate:,.0f} games/s of {ceiling:,.0f} ({net / ceiling:.3g}); {games:,} games"
        return judge(label, rate / ceiling, least=target, note=note)

    def search(self) -> bool:
        _, fixed, whole = (run(games, "--strategies", "search", "--jobs", 1) for games in (2, 2, 22))  # one to compile
        return judge("search, CPU seconds per base game", (whole.cpu - fixed.cpu) / 20, most=2)

    def playing_time(self, games: int, *flags: object) -> float:
        """Wall seconds for greedy games, without the fixed cost."""
        fixed, whole = (run(count, "--strategies", "greedy", *flags) for count in (FEW, games))
        return whole.wall - fixed.wall

    def greedy_games(self) -> int:
        return int(0.06 * self.yardstick() * self.seconds)

    def scaling(self) -> bool:
        def copies(count: int) -> float:
            began = time.perf_counter()
            command = [str(self.program()), str(YARDSTICK_GAMES)]
            for process in [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(count)]:
                process.wait()
            return time.perf_counter() - began

        games = self.greedy_games() // 4
        turns = [
            (copies(1), self.playing_time(games, "--jobs", 1), copies(2), self.playing_time(games, "--jobs", 2))
            for _ in range(TURNS)
        ]
        one_copy, one_job, two_copies, two_jobs = map(sum, zip(*turns, strict=True))
        ours, theirs = one_job / two_jobs, 2 * one_copy / two_copies
        note = f"two jobs gain {ours:.2f} times, two yardsticks {theirs:.2f}"
        return judge("two jobs, over two yardsticks", ours / theirs, least=0.9, note=note)

    def dask(self) -> bool:
        """The two take turns, since a machine's speed drifts by more than they differ. The local turns have no Dask."""
        games, local, remote = self.greedy_games() // 2, 0.0, 0.0
        for _ in range(TURNS):
            local += self.playing_time(games, "--jobs", 2)
            with local_cluster(self.scratch) as address:
                run(games // 10, "--strategies", "greedy", "--cluster", address)  # both workers load the engine
                remote += self.playing_time(games, "--cluster", address)
        return judge(
            "two Dask workers, over two jobs", local / remote, least=0.8, note=f"{remote:.1f} s, {local:.1f} s"
        )

    def deck(self) -> bool:
        """Greedy's bounds cover every legal move. Expert glances at placements, and tries figures only on a few."""
        move, _ = self.deck_ratios("greedy", self.greedy_games() // 10)
        expert_move, expert_placement = self.deck_ratios("expert", self.greedy_games() // 25)
        note = f"{expert_move:.2f} for a legal move"
        return all(
            [
                judge("greedy's candidate move, 504 tiles over 72", move, most=2),
                judge("expert's placement, 504 tiles over 72", expert_placement, most=2, note=note),
            ]
        )

    def deck_ratios(self, strategy: str, games: int) -> tuple[float, float]:
        """The cost with seven decks over that with one: of a legal move, and of a cell and rotation."""
        small = large = 0.0
        for _ in range(TURNS // 2):
            small += seconds_per_game(strategy, 1, games)
            large += seconds_per_game(strategy, DECKS, max(2 * FEW, games // 16))
        (few_moves, few_placements), (moves, placements) = (choices_per_game(strategy, n) for n in (1, DECKS))
        return large / small * few_moves / moves, large / small * few_placements / placements

    def start(self) -> bool:
        """The first shard is one of the audit's, which are kept apart from the study's games."""
        folder = self.scratch / "start"
        measure(*CARCASIM, "run", "tiles", "--games", 2500, "--players", 2, "--out", self.scratch / "compiling")
        began = time.perf_counter()
        with subprocess.Popen([*CARCASIM, "run", "tiles", "--out", folder], stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not any(folder.glob("*/*.parquet")):
                time.sleep(0.02)
            waited = time.perf_counter() - began
            process.terminate()
        helped: Cost = measure(*CARCASIM, "--help")
        return all(
            [
                judge("seconds to the first stored shard", waited, most=3),
                judge("seconds for --help", helped.wall, most=0.5),
            ]
        )

    def lines(self) -> dict[str, Callable[[], bool]]:
        shares = {name: partial(self.share, *line) for name, line in SHARES.items()}
        return shares | {name: getattr(self, name) for name in ("search", "scaling", "dask", "deck", "start")}


def deck_rules(decks: int) -> dict[str, int]:
    from sim.sets import load_rules

    return {f"tile.{tile.id}.copies": tile.copies * decks for tile in load_rules(["base"]).tiles}


def seconds_per_game(strategy: str, decks: int, games: int) -> float:
    flags = [part for key, value in deck_rules(decks).items() for part in ("--rule", f"{key}={value}")]
    fixed, whole = (run(count, "--strategies", strategy, "--jobs", 1, *flags) for count in (FEW, games))
    return (whole.cpu - fixed.cpu) / (games - FEW)


def choices_per_game(strategy: str, decks: int) -> tuple[float, float]:
    """Legal moves, and placements. Late in a long game no figure is at home, so that a placement is one move."""
    import carcasim

    samples, moves, placements = 70 // decks, 0, 0
    for seed in range(samples):
        game, player = carcasim.Game(rules=deck_rules(decks), seed=seed), carcasim.strategy(strategy, seed=seed)
        while not game.over:
            legal = game.legal_moves()
            moves, placements = moves + len(legal), placements + len({(move.x, move.y, move.rot) for move in legal})
            game.play(player.choose(game.view()))
    return moves / samples, placements / samples


@contextmanager
def one_core() -> Iterator[None]:
    """Two busy cores may slow each other, so new threads and processes are kept on one, where the system allows."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@contextmanager
def local_cluster(scratch: Path) -> Iterator[str]:
    """A scheduler and two workers on loopback, each a process, started as the docs say."""
    from distributed import Client

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    dask = (sys.executable, "-m", "dask")
    quiet = ("--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    worker = (*dask, "worker", address, "--nthreads", "1", "--host", "127.0.0.1", *quiet)
    commands = [(*dask, "scheduler", "--host", address, *quiet), worker, worker]
    processes = [subprocess.Popen(command, cwd=scratch, stderr=subprocess.DEVNULL) for command in commands]
    try:
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield address
    finally:
        for process in reversed(processes):
            process.terminate()
            process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "lines", nargs="*", help=f"{', '.join(SHARES)}, search, scaling, dask, deck, start; default all"
    )
    parser.add_argument("--yardstick", type=Path, default=YARDSTICK, help="the path of playout.c")
    parser.add_argument("--seconds", type=float, default=60, help="CPU seconds per line, at the target's speed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        lines = Bench(options.yardstick, options.seconds, Path(scratch)).lines()
        if unknown := set(options.lines) - set(lines):
            parser.error(f"unknown lines {', '.join(unknown)}: choose from {', '.join(lines)}")
        run(FEW, "--strategies", "expert,greedy")  # compiles, if that is still to do
        results = [lines[name]() for name in options.lines or lines]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
