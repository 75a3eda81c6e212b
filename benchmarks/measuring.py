"""Running a command and taking its time and memory. For Linux and macOS."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from pyarrow.parquet import read_metadata

CARCASIM = (sys.executable, "-m", "carcasim")


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_bytes: int
    stored_bytes: int = 0
    moves_bytes: int = 0  # of those


def measure(*command: object) -> Cost:
    began = time.perf_counter()
    with subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak)


def run(games: int, *flags: object, study: str = "games") -> Cost:
    """A whole `carcasim run` into a new folder: started, played, stored, analysed and reported."""
    with tempfile.TemporaryDirectory() as folder:
        cost = measure(*CARCASIM, "run", study, "--games", games, "--out", folder, *flags)
        stored = sum(path.stat().st_size for path in Path(folder, "games").iterdir())
        moves = sum(map(_moves_bytes, Path(folder, "games").iterdir()))
    return Cost(cost.wall, cost.cpu, cost.peak_bytes, stored, moves)


def _moves_bytes(shard: Path) -> int:
    held = read_metadata(shard)
    place = held.schema.names.index("moves")
    return sum(held.row_group(group).column(place).total_compressed_size for group in range(held.num_row_groups))


def judge(label: str, value: float, *, least: float | None = None, most: float | None = None, note: str = "") -> bool:
    """Print a figure beside its target, and say whether it holds."""
    holds = (least is None or value >= least) and (most is None or value <= most)
    target = f"at least {least:g}" if least is not None else f"at most {most:g}"
    print(f"{label:<44}{value:>9.4g}   {target:<15}{'holds ' if holds else 'MISSED'}  {note}", flush=True)
    return holds
