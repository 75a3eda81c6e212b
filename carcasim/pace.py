"""How this machine compares with the one that the nominal cost of a game was measured on."""

import random
import timeit
from functools import cache

NOMINAL_SECONDS = 0.0022


@cache
def slowness() -> float:
    """Time a few milliseconds of sorting, which branches much as a game does. It scales estimates, never budgets."""
    numbers = random.Random(0).sample(range(1 << 20), 20_000)
    return min(timeit.repeat(lambda: sorted(numbers), number=1, repeat=5)) / NOMINAL_SECONDS
