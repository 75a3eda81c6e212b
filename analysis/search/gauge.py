"""What a study supplies so that its measures can be compared and tuned."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from analysis.search.rounds import Sizes, Target
from analysis.spec.plan import Arm, Lab
from analysis.stats import TOLERANCE, Reading, total, width
from sim.model import RuleSet
from sim.sets import change
from strategies.lineup import Match, Player

Readings = dict[tuple[str, str], Reading]
ALL_RULES = "rules:all"


@dataclass(frozen=True)
class Setup:
    """Rules, players and deals to take a measure with. Its name goes into the `variant` of its games."""

    name: str
    rules: RuleSet
    players: tuple[Player, ...]
    stream: int = 0

    @classmethod
    def of(cls, lab: Lab) -> "Setup":
        return cls("", lab.rules, lab.players)

    def changed(self, name: str, settings: Mapping[str, Any]) -> "Setup":
        return replace(self, name=name, rules=change(self.rules, settings))

    @property
    def seats(self) -> int:
        return len(self.players)

    def played_by(self, name: str, player: Player) -> "Setup":
        return replace(self, name=name, players=(player,) * len(self.players))

    def arm(self, part: str, games: float, **match: Any) -> Arm:
        """At most so many games, but one deal at least for the headline. Keywords replace fields of the match."""
        table = Match(**{"rules": self.rules, "players": self.players, **match})
        name = joined(self.name, part)
        return Arm(name, table, max(int(games) // table.seatings, 0 if name else 1), self.stream)


class Gauge(Protocol):
    """A study's measures: which games they need, and how to read them. A reading with a band is a target."""

    def arms(self, setup: Setup, games: int) -> Sequence[Arm]: ...

    def read(self, lab: Lab, setup: Setup, games: int) -> Sequence[Reading]:
        """Read the rows of `arms(setup, games)`, of which there may be few or none."""


def take(lab: Lab, gauge: Gauge, setups: Sequence[Setup], games: int) -> list[Readings]:
    """Play about `games` games under each setup, and read the gauge."""
    lab.play([arm for setup in setups for arm in gauge.arms(setup, games)])
    return [{reading.key: reading for reading in gauge.read(lab, setup, games)} for setup in setups]


@dataclass(frozen=True)
class Gauged:
    """A gauge as a survey of one part."""

    lab: Lab
    gauge: Gauge
    setup: Setup
    part: str
    first: int  # games
    about: tuple[str, ...] = ()  # the subjects that all its readings are for; else each target is for its own

    def first_round(self) -> dict[Hashable, float]:
        return {self.part: self.first}

    def read(self, sizes: Sizes) -> list[Reading]:
        return list(take(self.lab, self.gauge, [self.setup], sizes[self.part])[0].values())

    def look(self, sizes: Sizes) -> list[Target]:
        return [Target(r, self.about or (r.subject,), (self.part,)) for r in self.read(sizes) if r.band or self.about]


def tolerant(reading: Reading) -> Reading:
    """It may be borderline. A share is known well enough once its interval is half as wide as its band."""
    grain = width(reading.band) / 4 if reading.band and reading.unit.startswith("share") else 0.0
    return replace(reading, tolerance=TOLERANCE, grain=grain)


def around(reading: Reading, origin: float) -> Reading:
    """The same for one that is as far out as it is from `origin`."""
    assert reading.band
    return replace(reading, tolerance=TOLERANCE, origin=origin, grain=abs(reading.band[1] - origin) / 4)


def miss(readings: Iterable[Reading]) -> Reading:
    """The sum of the overshoots. Its error counts every target that may lie outside its band.

    Its interval never goes beyond what the targets' own simultaneous intervals allow.
    """
    targets = [(reading, reading.band) for reading in readings if reading.band and reading.known]
    judged = Counter(reading.measure for reading, _ in targets)
    parts, least, most = [], 0.0, 0.0
    for reading, (low, high) in targets:
        (first, last), unit = reading.interval(judged[reading.measure]), width((low, high))
        below, above = (low - first if first < low else 0.0), (last - high if last > high else 0.0)
        least += max(low - last, first - high, 0.0) / unit
        most += max(below, above) / unit
        slope = 1.0 if above > below else -1.0 if below else 0.0
        parts.append(replace(reading * (slope / unit), value=reading.overshoot))
    return total(parts).named(ALL_RULES, "miss", "band widths", limits=(least, most))


def joined(*parts: str) -> str:
    return "; ".join(part for part in parts if part)
