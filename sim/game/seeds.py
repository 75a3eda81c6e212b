"""Seeds as users give them."""

import operator
import secrets

from sim.core.jit import wrap
from sim.errors import InputError


def as_seed(seed: int | None) -> int:
    """Any whole number, cut to the 64 bits that the compiled code takes; a fresh one for None."""
    try:
        return wrap(secrets.randbits(64) if seed is None else operator.index(seed))
    except TypeError:
        raise InputError(f"a seed must be a whole number, not {seed!r:.60}") from None
