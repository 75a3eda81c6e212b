"""The errors that users see as plain messages."""

from collections.abc import Iterable
from difflib import get_close_matches

FEW = 20  # names that a message lists


class InputError(ValueError):
    """Bad input. The message names the cause and the likely fix."""


class RunError(RuntimeError):
    """A run that could not be finished."""


class LimitReached(RunError):
    """A game that has passed one of `sim.limits`, and so has no true result."""


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name that was probably meant, or nothing."""
    spellings = {each.lower(): each for each in known}
    return "".join(spellings[each] for each in get_close_matches(name.lower(), spellings, n=1))


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Word a message for a name that is not among the known ones. It gives the nearest, and all if they are few."""
    names = list(dict.fromkeys(known))
    shown = ", ".join(names[:FEW]) + (", ..." if len(names) > FEW else "")
    if near := nearest(name, names):
        choice = f" Choose from {shown}" if 1 < len(names) <= FEW else ""
        return f"unknown {what} {name!r}: did you mean {near!r}?{choice}"
    return f"unknown {what} {name!r}" + (f": choose from {shown}" if names else "")
