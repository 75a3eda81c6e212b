"""How a run tells its user what it is doing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager


class Monitor:
    """Says nothing. The front door's subclass writes to the terminal."""

    def note(self, text: str) -> None:
        """Something that the user should know, in a sentence."""

    def compiling(self) -> None:
        """The core is about to be compiled."""

    def plan(self, parts: Sequence[tuple[str, int]], seconds: float, workers: int) -> None:
        """The parts of the run with their games, and the nominal CPU time of those still to be played."""

    def played(self, seconds: float) -> None:
        """A chunk of this nominal CPU time has come in."""

    @contextmanager
    def playing(self, label: str, games: int) -> Iterator[Callable[[int], None]]:
        """Wraps a batch of games, and yields a function to call with the games just played."""
        yield lambda games: None
