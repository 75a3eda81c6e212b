"""The games that a table needs: free play, and for each element one side that does without it or all that do."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from analysis.search.gauge import Setup, joined
from analysis.spec.plan import Arm
from analysis.studies.seating import sides
from analysis.studies.tiles.elements import Element, Elements, switched_off, unbooked
from analysis.subject import Subject
from strategies.lineup import Match

FREE = ""  # the part that is free play
FIRST_FREE_GAMES, FIRST_GAMES, GLANCE = 1_000, 400, 200

Sizes = Mapping[str, int]  # games, by part


def barring(element: Element) -> str:
    """The part in which one side may not use it; none if nobody could do without it."""
    return f"no {_named(element.optional)}" * bool(element.optional)


def _named(parts: tuple[Subject, ...]) -> str:
    return " or ".join(part.id if part.kind == "role" else f"{part.id} {part.kind}" for part in parts)


@dataclass(frozen=True, eq=False)
class Table:
    """Rules, players and deals, and the elements to measure there. Elements that need the same games share a part."""

    setup: Setup
    elements: Elements

    def switching_off(self, element: Element) -> str:
        """The part in which nobody has it; none if the score sheet shows what it does."""
        parts = unbooked(self.setup.rules, element)
        return f"without {_named(parts)}" * bool(parts)

    @cached_property
    def matches(self) -> dict[str, Match]:
        setup = self.setup
        found = {FREE: Match(rules=setup.rules, players=setup.players, details=("roles", "draws", "story"))}
        for element in self.elements:
            if part := barring(element):
                found[part] = self._barred(element)
            if part := self.switching_off(element):
                rules = switched_off(setup.rules, unbooked(setup.rules, element))
                found[part] = Match(rules=rules, players=setup.players)
        return found

    def _barred(self, element: Element) -> Match:
        """The first strategy against itself, with one side restricted, in every seat in turn."""
        free, seats = self.setup.players[0], self.setup.seats
        kinds = ("role", "figure", "rule", "tile")
        bars = {f"barred_{kind}s": tuple(p.id for p in element.optional if p.kind == kind) for kind in kinds}
        bound = free.model_copy(update={"name": f"{free.name}, {barring(element)}", **bars})
        players = tuple(free if seat % sides(self.setup.rules, seats) else bound for seat in range(seats))
        return Match(rules=self.setup.rules, players=players, details=("roles",))

    def first_round(self) -> dict[str, int]:
        """The members of a family get only a glance, since it is the family that is judged."""
        wholes = {
            part for e in (*self.elements.wholes(), *self.elements.sets) for part in (barring(e), self.switching_off(e))
        }
        return {part: FIRST_GAMES if part in wholes else GLANCE for part in self.matches} | {FREE: FIRST_FREE_GAMES}

    def key(self, part: str) -> tuple[str, int, str]:
        """A part's name among those of other tables."""
        return self.setup.name, self.setup.seats, part

    def arm(self, part: str, sizes: Sizes) -> Arm:
        """A run's headline has one deal at the least."""
        match, name = self.matches[part], joined(self.setup.name, part)
        return Arm(name, match, max(sizes.get(part, 0) // match.seatings, 0 if name else 1), self.setup.stream)
