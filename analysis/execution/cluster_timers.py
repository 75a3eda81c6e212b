"""Slowing the timers with which Dask watches itself, for as long as games are being played.

Each scheduler, nanny and worker wakes 50 times a second to time its own loop, and a worker 100 times more to sample
its stack. That takes a twelfth of a core for each worker. The change runs out by itself, so a coordinator that is
killed leaves nothing behind. Nothing here is needed for a run, so whatever fails is passed over.
"""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

SLOW_MILLISECONDS = 500
LEASE_SECONDS = 120.0
SHORTEST_GAP_SECONDS = 5  # between two requests, while workers are joining


def _envoy(lease: float) -> Callable[..., None]:
    """A function that travels by value, since a scheduler needs no carcasim."""

    def carcasim_slows_timers(dask_worker: Any = None, dask_scheduler: Any = None) -> None:
        import asyncio

        timers = (dask_worker or dask_scheduler).periodic_callbacks
        for timer in (timers[name] for name in ("tick", "profile") if name in timers):
            usual, ending = getattr(timer, "carcasim_lease", (timer.callback_time, None))
            if ending:
                ending.cancel()
            timer.callback_time = max(usual, SLOW_MILLISECONDS)
            ending = asyncio.get_running_loop().call_later(lease, setattr, timer, "callback_time", usual)
            timer.carcasim_lease = usual, ending

    return carcasim_slows_timers


def _has_our_python(client: Any) -> bool:
    """A function that travels by value can crash another version of Python."""
    found = client.get_versions()
    everyone = [found["client"], found["scheduler"], *found["workers"].values()]
    return len({tuple(one["packages"]["python"].split(".")[:2]) for one in everyone}) == 1


class SlowTimers:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads = 0
        self._asked = -math.inf
        self._asking = threading.Thread()

    def keep(self, threads: int) -> None:
        """Ask again, without waiting for the answer, if the cluster has grown or half of the lease is over."""
        gap = SHORTEST_GAP_SECONDS if threads > self._threads else LEASE_SECONDS / 2
        if time.monotonic() - self._asked >= gap and not self._asking.is_alive():
            self._threads, self._asked = threads, time.monotonic()
            self._asking = threading.Thread(target=self._ask, daemon=True)
            self._asking.start()

    def _ask(self) -> None:
        client, on_workers = self._client, partial(self._client.run, on_error="ignore")
        with suppress(Exception):
            if _has_our_python(client):
                for run in (client.run_on_scheduler, on_workers, partial(on_workers, nanny=True)):
                    run(_envoy(LEASE_SECONDS))
