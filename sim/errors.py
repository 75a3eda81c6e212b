"""The errors that users see as plain messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause and the likely fix."""


class RunError(RuntimeError):
    """A run that could not be finished."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Word a message for a name that is not among the known ones, with the nearest as a hint."""
    names = list(known)
    spellings = {each.lower(): each for each in names}
    nearest = [spellings[each] for each in get_close_matches(name.lower(), spellings, n=1)]
    if nearest:
        return f"unknown {what} {name!r}: did you mean {nearest[0]!r}?"
    shown = ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
    return f"unknown {what} {name!r}" + (f": choose from {shown}" if names else "")
