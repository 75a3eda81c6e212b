"""How the measures move with one setting, from the trials so far, and so which number to try next."""

import math
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from analysis.search.knobs import Knob
from analysis.search.rounds import Target
from analysis.stats import BORDERLINE, FINE, Floats, Reading, is_flagged, width

REACH = 2.0  # a number is tried, and a fit trusted, up to so many times the nearest that was played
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
    played: dict[int, Sequence[Target]] = field(default_factory=dict)  # the look that passed it, or else the last
    asks: dict[int, set[int]] = field(default_factory=dict)  # which ways a number that failed must go
    pushed: dict[int, set[int]] = field(default_factory=dict)  # the same in the last trial, by targets that it shares

    def note(self, value: int, targets: Sequence[Target], shared: Collection[Hashable], *, again: bool) -> None:
        """`shared` targets turn on other knobs too, so they rule no number out for good.

        `again` takes the place of the last look at this number, whose deals it includes.
        """
        for target in (target for target in targets if math.isfinite(target.reading.error)):
            seen = self.seen.setdefault(target.key, [])
            seen[len(seen) - (again and bool(seen) and seen[-1][0] == value) :] = [(value, target.reading)]
        failed = [target for target in targets if is_flagged(target.verdict)]
        self.asks[value] = {self._way(target) for target in failed if target.key not in shared}
        self.pushed = {} if self.asks[value] else {value: {self._way(target) for target in failed}}
        if failed or not self.passes(value):
            self.played[value] = targets

    def _way(self, target: Target) -> int:
        return self.knob.effect * (-1 if target.verdict == target.reading.verdicts[1] else 1)

    def passes(self, value: int, verdicts: Collection[str] = (FINE, BORDERLINE)) -> bool:
        targets = self.played.get(value)
        return bool(targets) and all(target.verdict in verdicts for target in targets or ())

    @property
    def bracket(self) -> tuple[int | None, int | None]:
        """The highest number that was too low, and the lowest that was too high."""
        short, over = ([value for value, ways in self.asks.items() if way in ways] for way in (1, -1))
        return max(short, default=None), min(over, default=None)

    @property
    def open_values(self) -> range:
        """Those that no trial has ruled out."""
        (short, over), knob = self.bracket, self.knob
        low, high = knob.low if short is None else short + 1, knob.high if over is None else over - 1
        return range(max(low, knob.low), min(high, knob.high) + 1)

    def best(self) -> int | None:
        """One that was fine; else the smallest change that should meet the aim, or the likeliest, if any is left."""
        start = min(max(self.knob.start, self.knob.low), self.knob.high)
        if not self.open_values:
            return None
        if self._fine:
            return self.nearest_fine(start)
        values = self._within_reach(self.open_values)
        for value, ways in self.pushed.items():
            values = [each for each in values if all((each - value) * way > 0 for way in ways)] or values
        if start in values and not any(is_flagged(target.verdict) for target in self.played.get(start, ())):
            return start
        misses = self.miss(values, AIM)
        if misses.min() and not any(value in self.played for value in values) and (way := self._only_way()):
            return self._stride(values, way)
        return min(zip(misses.round(6), (abs(value - start) for value in values), values, strict=True))[2]

    @property
    def _fine(self) -> list[int]:
        return [value for value in self.played if value in self.open_values and self.passes(value, [FINE])]

    def nearest_fine(self, otherwise: int) -> int:
        return min(self._fine, key=lambda value: abs(value - self.knob.start), default=otherwise)

    def nearest(self) -> int:
        """Of the numbers played within its bounds, the one that misses least; among equals, the furthest tried."""
        start = min(max(self.knob.start, self.knob.low), self.knob.high)
        values = [value for value in self.played if self.knob.low <= value <= self.knob.high]
        values.sort(key=lambda value: (-self._only_way() * value, abs(value - start)))
        return values[int(np.argmin(self.miss(values, 0).round(6)))] if values else start

    def span(self, advised: int) -> tuple[int, int]:
        """The numbers round an advised one that should do as well. Beyond those played, they must be well inside."""
        values = self._within_reach(self.open_values) or [advised]
        tried = [value for value in self.played if value in values] or [advised]
        inside = np.where([min(tried) <= v <= max(tried) for v in values], self.miss(values, 0), self.miss(values, 1))
        out = [value for value, miss in zip(values, inside, strict=True) if miss and not self.passes(value)]
        below = max((value for value in out if value < advised), default=-math.inf)
        above = min((value for value in out if value > advised), default=math.inf)
        between = [advised, *(value for value in values if below < value < above)]
        return min(between), max(between)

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
        tried, reach = _stretched(np.array([*self.played] or [self.knob.start], float)), math.log(REACH)
        low, high = np.sinh([tried.min() - reach, tried.max() + reach])
        near = [value for value in values if low - 0.5 <= value <= high + 0.5 and self.knob.is_even(value)]
        return near or sorted(values, key=lambda value: abs(value - (low + high) / 2))[:1]

    def _only_way(self) -> int:
        ways = set[int]().union(*self.asks.values(), *self.pushed.values())
        return ways.pop() if len(ways) == 1 else 0

    def _stride(self, values: Sequence[int], way: int) -> int:
        """With no slope to go by, as if the measure that is furthest out were in proportion to the number."""
        last = way * max(way * value for value, ways in (*self.asks.items(), *self.pushed.items()) if ways)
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
