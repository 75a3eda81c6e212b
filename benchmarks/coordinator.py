"""What one chunk costs the coordinator and the scheduler of a cluster: python benchmarks/coordinator.py

Chunks of one game show the cost that every chunk has, alone in a task and bundled as for 256 threads. Whole chunks of
random games, the largest that there are, add the cost of their bytes.
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path

from distributed import Client
from speed import local_cluster

from analysis.execution import cluster
from analysis.execution.cluster import ClusterPool
from analysis.execution.monitor import Monitor
from analysis.request import Request, draft
from analysis.runs import open_lab
from analysis.spec import manifest
from analysis.spec.plan import Arm
from strategies.lineup import Match

SETS = "base,millers-beekeepers"
WARMING = 4  # chunks, for the workers to load the engine


def measure(address: str, folder: Path, strategy: str, chunks: int, bundle: int) -> None:
    cluster.bundle_size = lambda threads, waiting: min(bundle, waiting)
    wanted = draft(Request("games", {"strategies": strategy, "sets": SETS}))
    match = Match(rules=wanted.rules, players=wanted.players)
    size = manifest.chunk_deals(match)
    with (
        Client(address) as client,
        closing(ClusterPool(address, Monitor())) as pool,
        open_lab(folder, wanted, pool) as lab,
    ):
        lab.play([Arm("", match, WARMING * size)])
        began = time.process_time(), client.run_on_scheduler(time.process_time)
        lab.play([Arm("", match, (WARMING + chunks) * size)])
        ended = time.process_time(), client.run_on_scheduler(time.process_time)
    ours, theirs = (1000 * (end - start) / chunks for start, end in zip(began, ended, strict=True))
    stored = sum(path.stat().st_size for path in folder.glob("games/*")) / (WARMING + chunks)
    print(f"{strategy:<8}{size:>8,}{bundle:>10}{stored / 1000:>8.0f}{ours:>22.1f}{theirs:>20.1f}", flush=True)


def main() -> None:
    print(f"{'chunk':<8}{'games':>8}{'per task':>10}{'kB':>8}{'coordinator, CPU ms':>22}{'scheduler, CPU ms':>20}")
    with tempfile.TemporaryDirectory() as scratch, local_cluster(Path(scratch)) as address:
        measure(address, Path(scratch, "whole"), "random", 30, bundle=1)
        manifest.MAX_CHUNK_GAMES = 1
        measure(address, Path(scratch, "single"), "expert", 500, bundle=1)
        measure(address, Path(scratch, "bundled"), "expert", 3200, bundle=32)


if __name__ == "__main__":
    main()
