"""Playing jobs on a Dask cluster. Workers may join and die, and no wait is without a bound."""

import hashlib
import logging
import os
import pickle
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from analysis.execution.cluster_timers import SlowTimers
from analysis.execution.jobs import Job
from analysis.execution.monitor import Monitor
from analysis.execution.pool import Results
from sim.errors import InputError, RunError
from sim.version import VERSION
from strategies import batch

T = TypeVar("T")

CONNECT_SECONDS = 10
ANSWER_SECONDS = 60  # for a scheduler that has answered before, and may just be busy
PATIENCE_SETTING = "CARCASIM_CLUSTER_WAIT"
PATIENCE_SECONDS = 600  # without any result; a new worker compiles first, and a queued one may be slow to start
QUEUED_PER_THREAD = 3
THREADS_PER_BUNDLED_JOB = 8
USUAL_BUNDLE, LARGEST_BUNDLE = 4, 64
POLL_SECONDS = 2
KEPT = "The games played so far are kept, and the same command carries on"


@cache
def stamp() -> str:
    """The version, with a digest of the code that a worker runs: two checkouts may differ under one number."""
    root = Path(__file__).parents[2]
    rooms = [path for room in ("sim", "strategies") for path in (root / room).rglob("*.py")]
    code = hashlib.sha256()
    for path in sorted([*rooms, *(root / "analysis").glob("*.py")], key=Path.as_posix):
        code.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{VERSION} (engine {batch.ENGINE}, code {code.hexdigest()[:8]})"


def work(packed: bytes) -> tuple[str, Any]:
    """On a worker: play some jobs. Our own errors come back as results."""
    jobs: list[Job] = pickle.loads(packed)
    try:
        for job in jobs:
            batch.prepare(job.match)
        return "done", [job.run() for job in jobs]
    except InputError as error:  # such as a plug-in that imports what this machine lacks
        return "failed", RunError(f"on the worker {socket.gethostname()}, {error}")
    except RunError as error:
        return "failed", error


def _envoy() -> Callable[[str, bytes], tuple[str, Any]]:
    """A function that travels by value, so that it runs on a worker with any carcasim or none."""

    def carcasim_job(wanted: str, packed: bytes) -> tuple[str, Any]:
        from distributed import get_worker

        try:
            from analysis.execution import cluster

            found = f"carcasim {cluster.stamp()}"
        except (ImportError, AttributeError) as error:
            found = f"no working carcasim ({error})"
        if found != f"carcasim {wanted}":
            return "version", f"the worker {get_worker().address} has {found}"
        return cluster.work(packed)

    return carcasim_job


def bundle_size(threads: int, waiting: int) -> int:
    """The jobs in a task. Dask's cost is per task, so more threads get longer tasks, which shrink towards the end."""
    wanted = min(max(threads // THREADS_PER_BUNDLED_JOB, USUAL_BUNDLE), LARGEST_BUNDLE)
    return max(1, min(wanted, waiting // (QUEUED_PER_THREAD * threads)))


def _patience() -> float:
    text = os.environ.get(PATIENCE_SETTING, str(PATIENCE_SECONDS))
    if not text.strip().isdecimal():
        raise InputError(f"{PATIENCE_SETTING} must be a whole number of seconds, not {text!r}")
    return int(text)


def _within(seconds: float, call: Callable[[], T]) -> T:
    """Dask's own timeouts miss a scheduler that accepts a connection and then says nothing."""
    future: Future[T] = Future()

    def attempt() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    return future.result(seconds)


class ClusterPool:
    def __init__(self, address: str, monitor: Monitor) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--cluster needs Dask: pip install 'carcasim[cluster]'") from None
        self._address = address
        self._monitor = monitor
        self._patience = _patience()
        self._delivered = False
        for name in ("distributed", "tornado", "asyncio"):  # they log tracebacks of what we put in plain words
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        try:
            if not address.strip():
                raise ValueError("no address")
            connect = partial(Client, address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
            self._client = _within(CONNECT_SECONDS + 1, connect)
        except Exception:  # whatever else listens there may answer anything
            raise InputError(
                f"no Dask scheduler answers at {address!r}: start one with `dask scheduler`, "
                "and give the address that it prints, such as tcp://HOST:8786"
            ) from None
        self._timers = SlowTimers(self._client)

    @property
    def workers(self) -> int:
        return max(1, self._threads())

    def _threads(self) -> int:
        try:
            if self._client.status == "running":
                return sum(self._client.sync(self._client.scheduler.ncores, callback_timeout=ANSWER_SECONDS).values())
        except (OSError, AttributeError):
            pass
        raise RunError(f"the scheduler at {self._address} has stopped answering. {KEPT}")

    def run(self, jobs: Sequence[Job]) -> Results:
        """Keeps a few tasks per thread under way, so that results cannot pile up and new workers find work."""
        waiting = deque(range(len(jobs)))
        running: dict[Any, list[int]] = {}
        done: SimpleQueue[Any] = SimpleQueue()
        envoy = _envoy()
        threads = self._threads()
        if not threads:
            self._monitor.note(f"No worker has joined yet: start one with `dask worker {self._address}`.")
        waiting_since = counted = time.monotonic()
        try:
            while waiting or running:
                if time.monotonic() - counted >= POLL_SECONDS:
                    threads, counted = self._threads(), time.monotonic()
                self._timers.keep(threads)
                while waiting and len(running) < QUEUED_PER_THREAD * max(threads, 1):
                    places = [waiting.popleft() for _ in range(bundle_size(max(threads, 1), len(waiting)))]
                    packed = pickle.dumps([jobs[place] for place in places])
                    future = self._client.submit(envoy, stamp(), packed, pure=False)
                    future.add_done_callback(done.put)
                    running[future] = places
                try:
                    future = done.get(timeout=max(0.0, counted + POLL_SECONDS - time.monotonic()))
                except Empty:
                    self._check_patience(waiting_since, jobs[min(running.values())[0]])
                    continue
                places = running.pop(future)
                yield from zip(places, self._result(future, jobs[places[0]]), strict=True)
                waiting_since = time.monotonic()
        finally:
            for future in running:
                future.release()

    def _check_patience(self, waiting_since: float, oldest: Job) -> None:
        if time.monotonic() - waiting_since > self._patience:
            reason = "the workers have not returned" if self._threads() else "there has been no worker for"
            raise RunError(
                f"{reason} {oldest} in {self._patience} seconds. {KEPT}; {PATIENCE_SETTING} sets a longer wait"
            )

    def _result(self, future: Any, job: Job) -> Any:
        from distributed import KilledWorker

        try:
            kind, result = future.result(timeout=self._patience)
        except KilledWorker:
            raise RunError(f"one worker after another died while playing {job}. {KEPT}") from None
        except Exception as error:
            self._threads()
            raise RunError(f"the cluster failed to play {job}: {type(error).__name__}: {error}. {KEPT}") from None
        if kind == "version":
            refusal = RunError if self._delivered else InputError
            raise refusal(f"{result}, and this is carcasim {stamp()}: install the same version on every machine")
        if kind == "failed":
            raise result
        self._delivered = True
        return result

    def close(self) -> None:
        with suppress(OSError):
            _within(CONNECT_SECONDS, self._client.close)
