"""Compile the players in a second process while this one compiles the loop. They meet in the cache."""

import os
import pkgutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from sim.core.jit import Entry

PACKAGES = Path(__file__).resolve().parents[1]


@contextmanager
def alongside(entries: Sequence[Entry[..., int]]) -> Iterator[Callable[[], None]]:
    """Yields a function that starts the process, and waits for it on leaving.

    It only saves time: whatever it fails to compile or to store is compiled when it is first needed.
    """
    names = dict.fromkeys(f"{entry.function.__module__}:{entry.function.__name__}" for entry in entries)
    started: list[subprocess.Popen[bytes]] = []

    def start() -> None:
        if not names or (os.cpu_count() or 1) < 2:
            return
        command = [sys.executable, "-P", "-m", __name__, *names]
        paths = os.pathsep.join(filter(None, (str(PACKAGES), os.environ.get("PYTHONPATH"))))
        null = subprocess.DEVNULL
        with suppress(OSError):
            started.append(
                subprocess.Popen(command, env=os.environ | {"PYTHONPATH": paths}, stdin=null, stdout=null, stderr=null)
            )

    try:
        yield start
        for process in started:
            process.wait()
    finally:
        for process in started:
            process.kill()
            process.wait()


if __name__ == "__main__":
    for name in sys.argv[1:]:
        pkgutil.resolve_name(name).prepare()
