"""What the publisher has printed, in the figures that a designer's elements get. They ship as data."""

from functools import cache
from pathlib import Path

from pydantic import BaseModel

from analysis.spec.manifest import digest
from analysis.studies.tiles.contents import rules_of
from analysis.studies.tiles.elements import Kind
from analysis.subject import Subject
from sim.sets.library import OFFICIAL
from strategies import batch, roster

FILE = Path(__file__).with_name("precedents.json")
FORMAT = 1
METHOD = 1  # raise it whenever a figure would be measured otherwise
PLAYERS = ("expert", "casual")

Figure = tuple[float, float]  # a value, and the reach of its 95% interval to either side


class Precedent(BaseModel):
    subject: str
    kind: Kind
    set: str
    name: str
    parts: tuple[str, ...] = ()
    figures: dict[str, dict[int, Figure]] = {}  # by measure and number of players

    @property
    def names(self) -> list[str]:
        """All by which an aim may name it."""
        return [*self.name.split(" + "), *(Subject(part).id for part in self.parts)]

    def value(self, measure: str, seats: int) -> float | None:
        found = self.figures.get(measure, {}).get(seats)
        return found and found[0]


class Printed(BaseModel):
    """One official set, played with the base game."""

    stamp: str
    games: int
    precedents: list[Precedent]


class Precedents(BaseModel):
    version: int = FORMAT
    sets: dict[str, Printed] = {}


def stamp(name: str) -> str:
    """Of all that a set's figures follow from."""
    rules = rules_of(name)
    played = rules.model_dump(mode="json", exclude={"notes", "pictures"}, exclude_defaults=True)
    return digest(METHOD, batch.ENGINE, played, [roster.player(player, rules) for player in PLAYERS])


def read() -> Precedents:
    return Precedents.model_validate_json(FILE.read_bytes()) if FILE.exists() else Precedents()


def stale(found: Precedents) -> list[str]:
    return [name for name in OFFICIAL if name not in found.sets or found.sets[name].stamp != stamp(name)]


@cache
def shipped() -> tuple[Precedent, ...]:
    return tuple(each for printed in read().sets.values() for each in printed.precedents)
