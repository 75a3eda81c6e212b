"""How long a first run takes: python benchmarks/first_run.py [STUDY ...] [--release COMMAND] [--jobs N] [--rounds N]

A short run starts from an empty cache, and what it takes the second time is taken off. `--release` is the
`carcasim` command of another installed version, which takes turns with this one. For Linux and macOS.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from measuring import CARCASIM, judge

NOTICE = "Compiling the game engine"


class FirstRun(NamedTuple):
    wall: float  # of compiling
    cpu: float  # with that of the processes which it starts
    notices: int
    entries: int


def first_run(command: Sequence[str], arguments: Sequence[str]) -> FirstRun:
    """Another release must not find this checkout on its path."""
    kept = {name: value for name, value in os.environ.items() if command == CARCASIM or name != "PYTHONPATH"}
    with tempfile.TemporaryDirectory() as folder:
        environment = kept | {"NUMBA_CACHE_DIR": str(Path(folder, "cache"))}
        cold, warm = (_timed([*command, *arguments, "--out", str(Path(folder, out))], environment) for out in "ab")
        entries = len(list(Path(folder).glob("cache/*/*.bin")))
        return FirstRun(cold.wall - warm.wall, cold.cpu - warm.cpu, cold.notices + warm.notices, entries)


def _timed(command: Sequence[str], environment: dict[str, str]) -> FirstRun:
    began, used = time.perf_counter(), _cpu()
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"failed: {' '.join(command)}\n{done.stderr}")
    return FirstRun(time.perf_counter() - began, _cpu() - used, (done.stdout + done.stderr).count(NOTICE), 0)


def _cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=["tiles", "actions"])
    parser.add_argument("--release")
    parser.add_argument("--games", default="2000")
    parser.add_argument("--jobs")
    parser.add_argument("--rounds", type=int, default=1)
    asked = parser.parse_args()
    commands = {"this": CARCASIM, **({"release": (asked.release,)} if asked.release else {})}
    holds = True
    for study in asked.studies:
        arguments = ["run", study, "--games", asked.games, *(["--jobs", asked.jobs] if asked.jobs else [])]
        runs: dict[str, list[FirstRun]] = {name: [] for name in commands}
        for number in range(asked.rounds):
            for name in list(commands)[:: -1 if number % 2 else 1]:
                runs[name].append(run := first_run(commands[name], arguments))
                print(
                    f"{study}, {name}: {run.wall:.0f} s, {run.cpu:.0f} CPU s, {run.cpu / run.wall:.1f} cores busy, "
                    f"entries: {run.entries}, notices: {run.notices}",
                    flush=True,
                )
        holds &= judge(f"{study}: notices of compiling", max(run.notices for run in runs["this"]), most=1)
        if asked.release:
            ratios = [ours.wall / theirs.wall for ours, theirs in zip(*runs.values(), strict=True)]
            holds &= judge(f"{study}: compiling, over the release's", median(ratios), most=1)
    return holds


if __name__ == "__main__":
    sys.exit(not main())
