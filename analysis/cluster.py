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
from typing import Any, TypeVar

from analysis.jobs import Job
from analysis.monitor import Monitor
from analysis.pool import Results
from sim.errors import InputError, RunError
from sim.version import VERSION
from strategies import batch

T = TypeVar("T")

CONNECT_SECONDS = 10
ANSWER_SECONDS = 60  # for a scheduler that has answered before, and may just be busy
PATIENCE_SETTING = "CARCASIM_CLUSTER_WAIT"
PATIENCE_SECONDS = 600  # without any result; a new worker compiles first, and a queued one may be slow to start
QUEUED_PER_THREAD = 3
POLL_SECONDS = 2
KEPT = "The games played so far are kept, and the same command carries on"


@cache
def stamp() -> str:
    """The version, with a digest of the code that a worker runs: two checkouts may differ under one number."""
    root = Path(__file__).parent.parent
    rooms = [path for room in ("sim", "strategies") for path in (root / room).rglob("*.py")]
    code = hashlib.sha256()
    for path in sorted([*rooms, *(root / "analysis").glob("*.py")], key=Path.as_posix):
        code.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{VERSION} (engine {batch.ENGINE}, code {code.hexdigest()[:8]})"


def work(packed: bytes) -> tuple[str, Any]:
    """On a worker: play a job. Our own errors come back as results."""
    job: Job = pickle.loads(packed)
    try:
        batch.prepare(job.match, lambda: None)
        return "done", job.run()
    except InputError as error:  # such as a plug-in that imports what this machine lacks
        return "failed", RunError(f"on the worker {socket.gethostname()}, {error}")
    except RunError as error:
        return "failed", error


def _envoy() -> Callable[[str, bytes], tuple[str, Any]]:
    """A function that travels by value, so that it runs on a worker with any carcasim or none."""

    def carcasim_job(wanted: str, packed: bytes) -> tuple[str, Any]:
        from distributed import get_worker

        try:
            from analysis import cluster

            found = f"carcasim {cluster.stamp()}"
        except (ImportError, AttributeError) as error:
            found = f"no working carcasim ({error})"
        if found != f"carcasim {wanted}":
            return "version", f"the worker {get_worker().address} has {found}"
        return cluster.work(packed)

    return carcasim_job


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
        """Keeps a few jobs per thread under way, so that results cannot pile up and new workers find work."""
        waiting = deque(enumerate(jobs))
        running: dict[Any, int] = {}
        envoy = _envoy()
        if not self._threads():
            self._monitor.note(f"No worker has joined yet: start one with `dask worker {self._address}`.")
        try:
            while waiting or running:
                room = QUEUED_PER_THREAD * self.workers - len(running)
                for place, job in (waiting.popleft() for _ in range(min(room, len(waiting)))):
                    running[self._client.submit(envoy, stamp(), pickle.dumps(job), pure=False)] = place
                for future in self._some_done(running, jobs):
                    place = running.pop(future)
                    yield place, self._result(future, jobs[place])
        finally:
            for future in running:
                future.release()

    def _some_done(self, running: dict[Any, int], jobs: Sequence[Job]) -> list[Any]:
        from distributed import wait

        deadline = time.monotonic() + self._patience
        while not (done := [future for future in running if future.done()]):
            threads = self._threads()
            if time.monotonic() > deadline:
                reason = "the workers have not returned" if threads else "there has been no worker for"
                raise RunError(
                    f"{reason} {jobs[min(running.values())]} in {self._patience} seconds. {KEPT}; "
                    f"{PATIENCE_SETTING} sets a longer wait"
                )
            try:
                wait(list(running), timeout=POLL_SECONDS, return_when="FIRST_COMPLETED")
            except Exception:  # a timeout, or a failure that `_result` will put into words
                continue
        return done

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
