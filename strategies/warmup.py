"""Compile all that a command needs in one wait, shared out over processes. They meet in the cache.

The processes only save time: whatever one fails to compile or to store is compiled when it is first needed.
"""

import os
import pkgutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

import numba

from sim.core import calls
from sim.core.jit import Entry
from sim.core.jit.caching import Cache, cache_folder
from sim.core.jit.reach import _summary
from sim.model import RuleSet
from strategies import minds
from strategies.lineup import Player
from strategies.plugins import seats

AnyEntry = Entry[..., Any]

PACKAGES = Path(__file__).resolve().parents[1]
STEPS = [entry for entry in vars(calls).values() if isinstance(entry, Entry)]  # of single games
OPTIMISING = 0.3  # the time that each entry spends on a kernel, against translating it, which a process does once
SMALLEST_SHARE = 10_000  # bytes of bytecode: less is compiled before a process has started

_expected: ContextVar[tuple[tuple[AnyEntry, ...], int]] = ContextVar("expected", default=((), 0))
_loaded: set[AnyEntry] = set()
_one_at_a_time = threading.Lock()


def entries_of(players: Iterable[Player], rules: RuleSet) -> Iterator[AnyEntry]:
    """What the loop calls for these players."""
    for player in players:
        yield from seats.entries_of(player.plugin) if player.plugin else minds.entries_of(player, rules)


def entries_of_replays(rules: RuleSet) -> list[AnyEntry]:
    """Those of the steps that stepping through a game and writing its record take."""
    steps: list[AnyEntry] = [calls.start, calls.apply, calls.copy_game, calls.refusal, calls.spots_on_offer]
    return [*steps, calls.count_shiftable] if rules.team else steps


@contextmanager
def expecting(entries: Iterable[AnyEntry] = (), *, cores: int = 0) -> Iterator[None]:
    """If the block has to compile anything, it compiles these entries with it, and on at most so many cores."""
    known, allowed = _expected.get()
    token = _expected.set(((*known, *entries), cores or allowed))
    try:
        yield
    finally:
        _expected.reset(token)


def prepare(entries: Sequence[AnyEntry], on_compile: Callable[[], None] = lambda: None) -> None:
    """Load the entries' machine code. `on_compile` is called once if any has to be compiled first."""
    announce = cache(on_compile)
    with _one_at_a_time:
        if _missing(entries) and _can_store():
            from joblib import cpu_count

            announce()
            later, cores = _expected.get()
            _compile(shares(_missing([*entries, *later]), min(cores or cpu_count(), cpu_count())))
        for entry in entries:
            entry.prepare(announce)
        _loaded.update(entries)


def _missing(entries: Iterable[AnyEntry]) -> list[AnyEntry]:
    waiting = [entry for entry in dict.fromkeys(entries) if entry not in _loaded and not numba.config.DISABLE_JIT]
    return [entry for entry in waiting if not os.path.isfile(Cache(entry.function).path)]


def _can_store() -> bool:
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_folder()).close()
        return True
    return False


def shares(entries: Sequence[AnyEntry], cores: int) -> list[list[AnyEntry]]:
    """The entries for each process. The two shares that are quickest together are joined, again and again.

    That ends when each has a core, and any further join would make the wait longer.
    """
    kernels = {entry: _kernels(entry) for entry in entries}

    def cost(share: Sequence[AnyEntry]) -> float:
        translated = {kernel: size for entry in share for kernel, size in kernels[entry].items()}
        return sum(translated.values()) + OPTIMISING * sum(sum(kernels[entry].values()) for entry in share)

    found = [[entry] for entry in entries]
    while len(found) > 1:
        one, other = min(combinations(found, 2), key=lambda pair: cost(pair[0] + pair[1]))
        if len(found) <= cores and cost(one + other) > max(SMALLEST_SHARE, *map(cost, found)):
            break
        one.extend(other)
        found.remove(other)
    return sorted(found, key=cost, reverse=True)


def _kernels(entry: AnyEntry) -> dict[object, int]:
    """All the functions that an entry reaches, with the length of each."""
    found, waiting = dict[object, int](), [entry.function]
    while waiting:
        if (function := waiting.pop()) not in found and hasattr(function, "__code__"):
            found[function] = len(function.__code__.co_code)
            waiting += _summary(function)[1]
    return found


def _compile(parts: Sequence[Sequence[AnyEntry]]) -> None:
    """The first part here, and each other one in a process of its own."""
    paths = os.pathsep.join(filter(None, (str(PACKAGES), os.environ.get("PYTHONPATH"))))
    environment, null = os.environ | {"PYTHONPATH": paths}, subprocess.DEVNULL
    started: list[subprocess.Popen[bytes]] = []
    try:
        for part in parts[1:]:
            names = [f"{entry.function.__module__}:{entry.function.__name__}" for entry in part]
            command = [sys.executable, "-P", "-m", __name__, *names]
            with suppress(OSError):
                started.append(subprocess.Popen(command, env=environment, stdin=null, stdout=null, stderr=null))
        for entry in parts[0] if parts else ():
            entry.prepare()
        for process in started:
            process.wait()
    finally:
        for process in started:
            process.kill()
            process.wait()


if __name__ == "__main__":
    for name in sys.argv[1:]:
        pkgutil.resolve_name(name).prepare()
