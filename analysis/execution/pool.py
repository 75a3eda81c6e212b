"""Playing jobs on this machine's cores."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from typing import Any, Protocol

import psutil
from joblib import Parallel, cpu_count, delayed

from analysis.execution.cluster import ClusterPool
from analysis.execution.jobs import Job, Results
from analysis.execution.monitor import Monitor
from sim.errors import InputError, RunError
from strategies import batch, warmup
from strategies.lineup import Match
from strategies.plugins import may_ignore_ctrl_c

MAX_JOBS = 1024


class Pool(Protocol):
    @property
    def workers(self) -> int: ...

    def run(self, jobs: Sequence[Job]) -> Results:
        """Yield each job's place in the list and its result, as they come in."""

    def close(self) -> None: ...


class LocalPool:
    """Threads, since the kernels release the GIL; processes where a plug-in plays."""

    def __init__(self, jobs: int | None, monitor: Monitor) -> None:
        if jobs is not None and not 1 <= jobs <= MAX_JOBS:
            raise InputError(f"jobs: must be from 1 to {MAX_JOBS}, not {jobs}; leave it out to use every core")
        self.workers = jobs or cpu_count()
        self._monitor = monitor

    def run(self, jobs: Sequence[Job]) -> Results:
        kinds = {(id(job.match), job.kind): job for job in jobs}.values()
        with warmup.expecting(cores=self.workers):
            for job in kinds:
                job.prepare(self._monitor.compiling)
        parallel = Parallel(
            return_as="generator_unordered", batch_size=1, **self._backend([job.match for job in kinds])
        )
        results = parallel(delayed(_run)(place, job) for place, job in enumerate(jobs))
        try:
            for place, result in results:
                self._monitor.played(jobs[place].seconds)
                yield place, result
        except BrokenExecutor:
            raise RunError(
                "a worker process died: it ran out of memory, or a plug-in ended it. The games played so far are kept"
            ) from None
        finally:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of the jobs that a stop leaves undone
                results.close()

    def _backend(self, matches: list[Match]) -> dict[str, Any]:
        must_kill = any(map(may_ignore_ctrl_c, matches))
        if not must_kill and not any(map(batch.needs_processes, matches)):
            return {"n_jobs": self.workers, "backend": "threading"}
        processes = {"n_jobs": self.workers, "backend": "loky", "initializer": _serve, "initargs": (os.getpid(),)}
        if must_kill and self.workers == 1:  # joblib would play in this process; two that take turns use one core too
            return processes | {"n_jobs": 2, "pre_dispatch": 1}
        return processes

    def close(self) -> None:
        """Idle processes are joblib's to keep for the next run."""


def _run(place: int, job: Job) -> tuple[int, Any]:
    return place, job.run()


def _serve(coordinator: int) -> None:
    """Leave Ctrl-C to the coordinator, and do not outlive one that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(coordinator,), daemon=True).start()


def _end_with(coordinator: int) -> None:
    """`os.getppid` would not do: on Windows it names a dead parent for ever."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(coordinator)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)


def open_pool(jobs: int | None, cluster: str | None, monitor: Monitor) -> Pool:
    return LocalPool(jobs, monitor) if cluster is None else ClusterPool(cluster, monitor)
