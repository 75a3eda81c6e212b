"""What a study supplies so that its measures can be compared and tuned."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from analysis.plan import Arm, Lab
from analysis.stats import COUNT, Reading, total, width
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
        """Read the rows of `arms(setup, games)`, of which there may be few or none. Give each reading a label."""


def take(lab: Lab, gauge: Gauge, setups: Sequence[Setup], games: int) -> list[Readings]:
    """Play about `games` games under each setup, and read the gauge."""
    lab.play([arm for setup in setups for arm in gauge.arms(setup, games)])
    return [{reading.key: reading for reading in gauge.read(lab, setup, games)} for setup in setups]


def miss(readings: Iterable[Reading]) -> Reading:
    """The sum of the overshoots. Its error counts every target that may lie outside its band."""
    parts = []
    for reading in readings:
        if reading.band and reading.known:
            low, high = reading.band
            above, below = high - reading.value, reading.value - low
            slope = 0.0 if min(above, below) > 2 * reading.error else 1.0 if above < below else -1.0
            parts.append(replace(reading * (slope / width(reading.band)), value=reading.overshoot))
    return total(parts).named(ALL_RULES, "miss", "band widths", limits=COUNT, label="the distance from the bands")


def joined(*parts: str) -> str:
    return "; ".join(part for part in parts if part)


def written(settings: Mapping[str, Any]) -> str:
    """Settings as `--rule` takes them."""
    return ", ".join(f"{key}={str(v).lower() if isinstance(v, bool) else v}" for key, v in settings.items())
