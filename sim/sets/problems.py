"""Gathers mistakes, so that the user hears of them all at once."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from sim.errors import InputError

MAX_SHOWN = 40


class TooManyProblems(InputError):
    """Ends the search: a file this wrong is probably not the one that was meant."""


class Problems:
    def __init__(self) -> None:
        self.found: list[str] = []
        self.muted: set[str] = set()  # names whose definition is reported, so that their uses need not be

    def __len__(self) -> int:
        return len(self.found)

    def add(self, where: str, message: str) -> None:
        line = f"{where}: {message}" if where else message
        if self.found and any(re.search(rf"unknown [a-z ]+ {re.escape(repr(name))}", message) for name in self.muted):
            return
        self.found.append(line)
        if len(self.found) > MAX_SHOWN:
            raise TooManyProblems(_listed(f"more than {MAX_SHOWN} problems; the first are", self.found[:MAX_SHOWN]))

    @contextmanager
    def at(self, where: str) -> Iterator[None]:
        """Note an `InputError` from the block, and carry on after it."""
        try:
            yield
        except TooManyProblems:
            raise
        except InputError as error:
            self.add(where, str(error))

    def report(self) -> None:
        found = list(dict.fromkeys(self.found))
        if found:
            raise InputError(found[0] if len(found) == 1 else _listed(f"{len(found)} problems", found))


def _listed(heading: str, lines: list[str]) -> str:
    return f"{heading}:" + "".join(f"\n  {line}" for line in lines)
