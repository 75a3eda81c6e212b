"""Seeds the random generators that a plug-in in Python may use, so that its games follow from their deals."""

import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np

from strategies.plugins.loading import PRIVATE, chooser, fresh

_turns = threading.RLock()
_own = random.Random()


def _rebound(thing: Any) -> Any:
    """For a function of the module `random`, the same function of our own generator."""
    shared = type(thing) is type(random.choice) or type(thing) is type(random.random)
    return getattr(_own, thing.__name__) if shared and thing.__self__ is vars(random)["_inst"] else thing


_own_module = ModuleType("random")
vars(_own_module).update({name: _rebound(thing) for name, thing in vars(random).items()})


@contextmanager
def borrowed() -> Iterator[None]:
    """One batch at a time has the generators, and leaves them as they were."""
    with _turns:
        before = random.getstate(), np.random.get_state()
        try:
            yield
        finally:
            random.setstate(before[0])
            np.random.set_state(before[1])


def seeded_copy(original: Any, key: int) -> Any:
    """A fresh strategy, with the generators of its file, its class and itself seeded from the key."""
    seeds = random.Random(key)
    of_the_file = getattr(chooser(original), "__globals__", {})
    of_the_class = vars(original if isinstance(original, type) else type(original))
    _keep_apart(of_the_file)
    _reseed([_own, vars(random)["_inst"], *of_the_file.values(), *of_the_class.values()], seeds)
    np.random.seed(seeds.getrandbits(32))
    strategy = fresh(original)
    _reseed(list(getattr(strategy, "__dict__", {}).values()), seeds)
    return strategy


def _keep_apart(names: dict[str, Any]) -> None:
    """Other threads, such as Dask's, draw from `random` at any time. Our copy of a user's code gets its own."""
    name = names.get("__name__", "")
    if name.startswith(PRIVATE) or getattr(sys.modules.get(name), "__dict__", None) is not names:
        names.update({key: _own_module if thing is random else _rebound(thing) for key, thing in names.items()})


def _reseed(things: list[Any], seeds: random.Random) -> None:
    for thing in things:
        if isinstance(thing, np.random.Generator):
            thing.bit_generator.state = type(thing.bit_generator)(seeds.getrandbits(64)).state
        elif isinstance(thing, random.Random | np.random.RandomState):
            thing.seed(seeds.getrandbits(32))
