"""How the measures move with one setting, from the trials so far, and so which number to try next."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from analysis.search.knobs import Knob
from analysis.search.rounds import Target
from analysis.stats import BORDERLINE, FINE, Floats, Reading, is_flagged, width

REACH = 2.5  # a number is tried, and a fit trusted, up to so many times the nearest that was played
BEND = 1.0  # how soon a straight line stops fitting, as a number moves away from those played
AIM = 2  # advice aims so many tolerances inside the band, so that other deals agree with it


def _stretched(values: Floats | float) -> Floats:
    """About the logarithm, and finite at 0: a step from 1 to 2 is as large as one from 10 to 18."""
    return np.asarray(np.arcsinh(values))


@dataclass
class Response:
    """One knob, and what its targets read at each number that was played."""

    knob: Knob
    seen: dict[Hashable, list[tuple[int, Reading]]] = field(default_factory=dict)
    verdicts: dict[int, bool | None] = field(default_factory=dict)  # whether a number passed; None while that is open
    asks: dict[int, set[int]] = field(default_factory=dict)  # which ways a number that failed must go

    def note(self, value: int, targets: Iterable[Target], *, again: bool = False) -> None:
        """`again` takes the place of the last look at this number, whose deals it includes."""
        own = [target for target in targets if set(self.knob.subjects).intersection(target.about)]
        for target in (target for target in own if math.isfinite(target.reading.error)):
            seen = self.seen.setdefault(target.key, [])
            seen[len(seen) - (again and bool(seen) and seen[-1][0] == value) :] = [(value, target.reading)]
        failed = [target.reading for target in own if is_flagged(target.verdict)]
        self.asks[value] = {self.knob.effect * (-1 if r.verdict() == r.verdicts[1] else 1) for r in failed}
        if failed or (own and all(target.verdict in (FINE, BORDERLINE) for target in own)):
            self.verdicts[value] = not failed
        self.verdicts.setdefault(value, None)

    @property
    def open_values(self) -> range:
        """Those that no trial has ruled out."""
        low = max((value + 1 for value, ways in self.asks.items() if 1 in ways), default=self.knob.low)
        high = min((value - 1 for value, ways in self.asks.items() if -1 in ways), default=self.knob.high)
        return range(max(low, self.knob.low), min(high, self.knob.high) + 1)

    def best(self) -> int | None:
        """The smallest change that should meet the aim, or else the likeliest. None where no number is left."""
        values = self._within_reach(self.open_values)
        if not self.verdicts:
            return min(max(self.knob.start, self.knob.low), self.knob.high)
        if not values:
            return None
        misses = self.miss(values, AIM)
        if misses.min() and not any(value in self.verdicts for value in values) and (way := self._only_way()):
            return self._stride(values, way)
        return min(zip(misses.round(6), (abs(value - self.knob.start) for value in values), values, strict=True))[2]

    def nearest(self) -> int:
        """Of the numbers played, the one that misses least."""
        values = list(self.verdicts)
        return values[int(np.argmin(self.miss(values, 0)))]

    def span(self, advised: int) -> tuple[int, int]:
        """The numbers round an advised one that should do as well. Beyond those played, they must be well inside."""
        values = self._within_reach(self.open_values) or [advised]
        tried = [value for value in self.verdicts if value in values] or [advised]
        inside = np.where([min(tried) <= v <= max(tried) for v in values], self.miss(values, 0), self.miss(values, 1))
        out = [value for value, miss in zip(values, inside, strict=True) if miss and not self.verdicts.get(value)]
        low = max((value + 1 for value in out if value < advised), default=min(values[0], advised))
        return low, min((value - 1 for value in out if value > advised), default=max(values[-1], advised))

    def miss(self, values: Sequence[int], margin: float) -> Floats:
        """How far the targets should lie outside their bands, narrowed by so many tolerances, in parts of each end."""
        total = np.zeros(len(values))
        for seen in self.seen.values():
            reading, expected = seen[-1][1], _expected(seen, values)
            for side, end in zip((-1, 1), reading.band or (), strict=False):
                if math.isfinite(end):
                    line = end - side * margin * reading.tolerance * abs(end)
                    total += np.maximum(side * (expected - line), 0) / (abs(end) or 1.0)
        return total

    def _within_reach(self, values: range) -> list[int]:
        tried, reach = _stretched(np.array([*self.verdicts] or [self.knob.start], float)), math.log(REACH)
        low, high = np.sinh([tried.min() - reach, tried.max() + reach])
        return list(range(max(values.start, math.floor(low)), min(values.stop, math.ceil(high) + 1))) or list(
            values[:1]
        )

    def _only_way(self) -> int:
        ways = set[int]().union(*self.asks.values())
        return ways.pop() if len(ways) == 1 else 0

    def _stride(self, values: Sequence[int], way: int) -> int:
        """With no slope to go by, as if the measure that is furthest out were in proportion to the number."""
        last = way * max(way * value for value, ways in self.asks.items() if ways)
        readings = [r for seen in self.seen.values() for value, r in seen if value == last and is_flagged(r.verdict())]
        wanted = _stretched(last) + way * min(max(map(_times_out, readings), default=0.0), math.log(REACH))
        return min(values, key=lambda value: abs(float(_stretched(value) - wanted)))


def _times_out(reading: Reading) -> float:
    """The logarithm of how many times too high or too low it is for the aim."""
    low, high = reading.band or (0, 0)
    end = high if reading.value > high else low
    ratio = reading.value / end if end else 0.0
    return abs(math.log(ratio)) + AIM * reading.tolerance if ratio > 0 else math.log(2)


def _expected(seen: Sequence[tuple[int, Reading]], values: Sequence[int]) -> Floats:
    """A straight line through the readings, fitted anew at each value, where near and sharp ones count most."""
    played, read = np.array([value for value, _ in seen], float), np.array([reading.value for _, reading in seen])
    band = seen[-1][1].band or (0, 1)
    size = np.maximum(np.abs(read), min(width(band), *(abs(end) or math.inf for end in band)))
    errors = np.array([reading.error for _, reading in seen]) + size * 1e-3
    at = np.array(values, float)[:, None]
    weights = 1 / (errors**2 + (BEND * size * (_stretched(at) - _stretched(played)) ** 2 / 2) ** 2)
    weights /= weights.sum(axis=1, keepdims=True)
    centre, level = (weights @ played)[:, None], (weights @ read)[:, None]
    spread = (weights * (played - centre) ** 2).sum(axis=1)
    slope = (weights * (played - centre) * (read - level)).sum(axis=1) / np.where(spread > 1e-12, spread, math.inf)
    return np.asarray(level[:, 0] + slope * (at - centre)[:, 0])
