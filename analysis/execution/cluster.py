"""Playing jobs on a Dask cluster. Workers may join and die, and no wait is without a bound."""

import hashlib
import logging
import os
import pickle
import socket
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar
from uuid import uuid4

from analysis.execution.jobs import Job, Results
from analysis.execution.monitor import Monitor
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
# Dask gives the dotted ones levels of their own, so they do not follow their parents.
LOGGERS = ("distributed", "distributed.client", "distributed.gc", "tornado", "tornado.application", "asyncio")
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
KEPT = "The games played so far are kept, and the same command carries on"


@cache
def stamp() -> str:
    """The version, with a digest of the code that a worker runs: two checkouts may differ under one number."""
    root = Path(__file__).parents[2]
    rooms = ("sim", "strategies", "analysis")
    code = hashlib.sha256()
    for path in sorted((path for room in rooms for path in (root / room).rglob("*.py")), key=Path.as_posix):
        code.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{VERSION} (engine {batch.ENGINE}, code {code.hexdigest()[:8]}, Python {PYTHON})"


def work(wanted: str, packed: bytes) -> tuple[str, Any]:
    """On a worker: play some jobs. Our own errors come back as results."""
    from distributed import get_worker

    if stamp() != wanted:
        return "version", f"the worker {get_worker().address} has carcasim {stamp()}"
    jobs: list[Job] = pickle.loads(packed)
    try:
        for job in jobs:
            job.prepare()
        return "done", [job.run() for job in jobs]
    except InputError as error:  # such as a plug-in that imports what this machine lacks
        return "failed", RunError(f"on the worker {socket.gethostname()}, {error}")
    except RunError as error:
        return "failed", error


@dataclass(frozen=True)
class _Call:
    """Unpickling it makes the call. So a scheduler needs no carcasim, and no code travels: that can crash a Python."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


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
            raise InputError("--cluster needs Dask: pip install 'dask[distributed]'") from None
        self._address = address
        self._monitor = monitor
        self._patience = _patience()
        self._delivered = False
        for name in LOGGERS:  # they log tracebacks of what we put in plain words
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
        try:
            self._check_pythons()
        except BaseException:
            self.close()
            raise

    def _check_pythons(self) -> None:
        try:
            found = _within(ANSWER_SECONDS, self._client.get_versions)
        except OSError:
            raise self._silent() from None
        workers = {f"the worker {address}": versions for address, versions in found["workers"].items()}
        for name, versions in {"the scheduler": found["scheduler"], **workers}.items():
            if not (theirs := versions["packages"]["python"]).startswith(f"{PYTHON}."):
                raise InputError(
                    f"{name} runs Python {'.'.join(theirs.split('.')[:2])}, and this carcasim Python {PYTHON}: "
                    "use the same version of Python on every machine"
                )

    def _silent(self) -> RunError:
        return RunError(f"the scheduler at {self._address} has stopped answering. {KEPT}")

    @property
    def workers(self) -> int:
        return max(1, self._threads())

    def _threads(self) -> int:
        try:
            if self._client.status == "running":
                return sum(self._client.sync(self._client.scheduler.ncores, callback_timeout=ANSWER_SECONDS).values())
        except (OSError, AttributeError):
            pass
        raise self._silent()

    def run(self, jobs: Sequence[Job]) -> Results:
        """Keeps a few tasks per thread under way, so that results cannot pile up and new workers find work."""
        waiting = deque(range(len(jobs)))
        running: dict[Any, list[int]] = {}
        done: SimpleQueue[Any] = SimpleQueue()
        threads = self._threads()
        if not threads:
            self._monitor.note(f"No worker has joined yet: start one with `dask worker {self._address}`.")
        waiting_since = counted = time.monotonic()
        try:
            while waiting or running:
                if time.monotonic() - counted >= POLL_SECONDS:
                    threads, counted = self._threads(), time.monotonic()
                while waiting and len(running) < QUEUED_PER_THREAD * max(threads, 1):
                    places = [waiting.popleft() for _ in range(bundle_size(max(threads, 1), len(waiting)))]
                    packed = pickle.dumps([jobs[place] for place in places])
                    call = pickle.dumps(_Call(work, (stamp(), packed)))
                    future = self._client.submit(pickle.loads, call, key=f"carcasim-{uuid4().hex}")
                    future.add_done_callback(done.put)
                    running[future] = places
                try:
                    future = done.get(timeout=max(0.0, counted + POLL_SECONDS - time.monotonic()))
                except Empty:
                    self._check_patience(waiting_since, jobs[min(running.values())[0]])
                    continue
                places = running.pop(future)
                yield from zip(places, self._result(future, jobs[places[0]]), strict=True)
                self._monitor.played(sum(jobs[place].seconds for place in places))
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
        except ImportError as error:
            kind, result = "version", f"{self._without_carcasim()} has no working carcasim of this version ({error})"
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

    def _without_carcasim(self) -> str:
        """A task's error does not say where it was raised, so each worker is asked."""
        ask = partial(self._client.run, pickle.loads, pickle.dumps(_Call(stamp)), on_error="return")
        answers = _within(ANSWER_SECONDS, ask)
        return next((f"the worker {address}" for address, found in answers.items() if found != stamp()), "a worker")

    def close(self) -> None:
        with suppress(OSError):
            _within(CONNECT_SECONDS, self._client.close)
