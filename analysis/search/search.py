"""The search for whole-number settings that bring a gauge's measures into their bands.

Every candidate is played on the same deals. Each round measures the best guess so far and some of its neighbours,
fits a response surface to all that has been seen, and moves to the surface's lowest point. The last few then race
with more games each. Nothing measured here is a result: see `advice` for the confirmation.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from analysis.search.gauge import Gauge, Setup
from analysis.search.knobs import Knob
from analysis.search.surface import Response, stretched
from analysis.spec.plan import Lab
from analysis.spec.questions import written
from analysis.stats import Floats, Reading
from strategies.lineup import Player

SEARCH_STREAM = 100
FINALISTS = 3
RACE_SHARE = 0.3  # of the games
SCREEN_SHARE = 0.3  # of the games, where there is a cheap gauge
SCREENINGS = 2  # in each round
NEIGHBOURS_SCREENED = 4
STRIDE = 0.8  # the longest move of one round, on the stretched scale
CLEARLY = 0.1  # of a band's width
NO_WORSE = 0.03  # a rise of the miss that the surface cannot tell from none
RELUCTANCE = 0.004  # the miss that a change of that scale's unit must save

Point = tuple[int, ...]


def _with(point: Point, place: int, value: int) -> Point:
    return (*point[:place], value, *point[place + 1 :])


@dataclass(frozen=True)
class Step:
    """The best guess after a round, and the miss that the last surface gives it."""

    games: int
    settings: Mapping[str, int]
    miss: float


@dataclass
class Search:
    """`screen` is a cheaper gauge of some of the measures. `adapt` gives the players for a round's setup."""

    lab: Lab
    knobs: Sequence[Knob]
    gauge: Gauge
    setup: Setup
    screen: Gauge | None = None
    adapt: Callable[[Setup], tuple[Player, ...]] | None = None
    rounds: int = 4
    seen: dict[tuple[str, str], dict[Point, Reading]] = field(default_factory=dict)
    surface: dict[tuple[str, str], Response] = field(default_factory=dict)
    path: list[tuple[int, Point]] = field(default_factory=list)
    played: dict[tuple[bool, Setup], int] = field(default_factory=dict)
    spent: int = 0

    def run(self, games: int) -> dict[str, int]:
        """Spend about so many games, and give the best settings found."""
        chance = np.random.default_rng([self.lab.experiment.seed, SEARCH_STREAM])
        best = tuple(min(max(knob.start, knob.low), knob.high) for knob in self.knobs)
        self.path = [(0, best)]
        screening = games * SCREEN_SHARE if self.screen else 0
        gauging = games * (1 - RACE_SHARE) - screening
        for number in range(self.rounds):
            reach = 0.6 * 0.4 ** (number / max(1, self.rounds - 1))
            self._adapt_to(best)
            for _ in range(SCREENINGS if self.screen else 0):
                crowd = [best, *self._mended(best), *self._around(best, reach, NEIGHBOURS_SCREENED, chance)]
                self._measure(self.screen or self.gauge, crowd, screening / self.rounds / SCREENINGS)
                best = self._onward(self._lowest(best, doubt=0.3))
            rivals = [*self._mended(best)[-1:], *self._around(best, reach, 2, chance)]
            self._measure(self.gauge, [best, *rivals], gauging / self.rounds)
            best = self._onward(self._lowest(best, doubt=0.3))
            self.path.append((self.spent, best))
        best = self._race(self._lowest(best, doubt=1), games * RACE_SHARE)
        self.path.append((self.spent, best))
        return self.settings(best)

    def settings(self, point: Point) -> dict[str, int]:
        return {key: at for knob, value in zip(self.knobs, point, strict=True) for key, at in knob.at(value).items()}

    @property
    def steps(self) -> list[Step]:
        return [Step(games, self.settings(point), float(self._miss([point])[0])) for games, point in self.path]

    def _setup_at(self, point: Point) -> Setup:
        settings = self.settings(point)
        return replace(self.setup.changed(f"search {written(settings)}", settings), stream=SEARCH_STREAM)

    def _adapt_to(self, point: Point) -> None:
        if self.adapt:
            self.setup = replace(self.setup, players=self.adapt(self._setup_at(point)))

    def _around(self, centre: Point, reach: float, count: int, chance: np.random.Generator) -> list[Point]:
        """Neighbours in mirrored pairs, with most settings a step or more away."""
        middle = np.array(centre)
        steps = reach * np.hypot(middle, 3) * chance.uniform(0.3, 1.2, (count // 2, len(centre)))
        steps = np.floor(steps + chance.random(steps.shape)) * chance.choice([-1, 1], steps.shape)
        lows, highs = [knob.low for knob in self.knobs], [knob.high for knob in self.knobs]
        return [tuple(map(int, row)) for row in np.clip(middle + np.vstack([steps, -steps]), lows, highs)]

    def _measure(self, gauge: Gauge, points: Sequence[Point], games: float) -> None:
        """Share the games among the points, the best guess first. One played before goes on to further deals."""
        setups = {point: self._setup_at(point) for point in points}
        sizes = {}
        for setup in setups.values():
            before = self.played.get((gauge is self.screen, setup), 0)
            sizes[setup] = self.played[gauge is self.screen, setup] = before + int(games / len(setups))
        self.spent += int(games)
        self.lab.play([arm for setup, size in sizes.items() for arm in gauge.arms(setup, size)])
        for point, setup in setups.items():
            self._note(point, gauge.read(self.lab, setup, sizes[setup]))
        for key, seen in self.seen.items():
            own = [key[0] in knob.subjects for knob in self.knobs]
            self.surface[key] = Response(list(seen), list(seen.values()), own, points[0])

    def _note(self, point: Point, readings: Sequence[Reading]) -> None:
        """Samples of one point overlap, so only the largest counts."""
        for reading in readings:
            if reading.band and np.isfinite(reading.error):
                seen = self.seen.setdefault(reading.key, {})
                if point not in seen or reading.deals >= seen[point].deals:
                    seen[point] = reading

    def _miss(self, points: Sequence[Point]) -> Floats:
        return sum((response.miss(points) for response in self.surface.values()), np.zeros(len(points)))

    def _cost(self, points: Sequence[Point], doubt: float) -> Floats:
        moved = np.abs(stretched(points) - stretched([knob.start for knob in self.knobs])).sum(axis=1)
        return np.asarray(sum((response.cost(points, doubt) for response in self.surface.values()), RELUCTANCE * moved))

    def _moves(self, point: Point, anchor: Point) -> list[Point]:
        """The point with one setting changed, or all moved a step together, within a stride of the anchor."""
        moves = [point]
        allowed = [self._within_stride(knob, value) for knob, value in zip(self.knobs, anchor, strict=True)]
        for place, values in enumerate(allowed):
            moves += [_with(point, place, value) for value in values]
        for step in (-1, 1):
            moves.append(tuple(v + step if v + step in values else v for v, values in zip(point, allowed, strict=True)))
        return list(dict.fromkeys(moves))

    @staticmethod
    def _within_stride(knob: Knob, value: int) -> list[int]:
        values = np.arange(knob.low, knob.high + 1)
        return [int(near) for near in values[np.abs(stretched(values) - stretched(value)) <= STRIDE]]

    def _lowest(self, anchor: Point, doubt: float) -> Point:
        """Walk downhill on the surface."""
        point = anchor
        for _ in range(20 * len(anchor)):
            moves = self._moves(point, anchor)
            lowest = moves[int(np.argmin(self._cost(moves, doubt).round(9)))]
            if lowest == point:
                break
            point = lowest
        return point

    def _mended(self, point: Point) -> list[Point]:
        """A step for each setting whose own measures ask for one, and last all those steps together."""
        steps = {}
        for place, knob in enumerate(self.knobs):
            value = point[place] + self._way(knob, point)
            if value != point[place] and knob.low <= value <= knob.high:
                steps[place] = value
        alone = [_with(point, place, value) for place, value in steps.items()]
        return [*alone, tuple(steps.get(place, value) for place, value in enumerate(point))] if steps else []

    def _onward(self, point: Point) -> Point:
        """Cross plateaus. A task that nobody fulfils shows no slope, but its threshold can only be too high.

        Each setting slides as far as its own measures keep asking, and strides on if no value tried stills them.
        """
        moved = list(point)
        for place, knob in enumerate(self.knobs):
            if way := self._way(knob, point):
                own = (tried for (subject, _), seen in self.seen.items() if subject in knob.subjects for tried in seen)
                furthest = way * max(way * point[place], *(way * tried[place] for tried in own))
                values = range(point[place], furthest + way, way)
                stilled = np.flatnonzero(self._ways(knob, [_with(point, place, value) for value in values]) != way)
                beyond = self._within_stride(knob, furthest)[0 if way < 0 else -1]
                moved[place] = values[max(stilled[0] - 1, 0)] if stilled.size else beyond
        return tuple(moved)

    def _way(self, knob: Knob, point: Point) -> int:
        return int(self._ways(knob, [point])[0])

    def _ways(self, knob: Knob, points: Sequence[Point]) -> Floats:
        """1 or -1 where the setting's own measures lie clearly outside their bands and ask it to rise or fall."""
        own = (response.outside(points) for key, response in self.surface.items() if key[0] in knob.subjects)
        outside = sum(own, np.zeros(len(points)))
        return np.asarray(-knob.effect * np.sign(outside) * (np.abs(outside) > CLEARLY))

    def fair_range(self, settings: Mapping[str, int], knob: Knob) -> tuple[int, int]:
        """How far one setting can move, with the others held, before the surface's miss rises."""
        point, place = tuple(settings[other.key] for other in self.knobs), self.knobs.index(knob)
        tried = [seen[place] for points in self.seen.values() for seen in points]
        values = range(min(point[place], *tried), max(point[place], *tried) + 1) if tried else [point[place]]
        misses = self._miss([_with(point, place, value) for value in values])
        worse = [value for value, miss in zip(values, misses, strict=True) if miss > self._miss([point])[0] + NO_WORSE]
        low = max((value + 1 for value in worse if value < point[place]), default=values[0])
        return low, min((value - 1 for value in worse if value > point[place]), default=values[-1])

    def probe(self, settings: Mapping[str, int], games: int) -> None:
        """Try each setting alone a little and a long way either side, so that `fair_range` rests on games."""
        point = tuple(settings[knob.key] for knob in self.knobs)
        points = [point]
        for place, knob in enumerate(self.knobs):
            near = self._within_stride(knob, point[place])
            for value in (near[0], point[place] - 1, point[place] + 1, near[-1]):
                points += [_with(point, place, value)] * (value in near)
        self._measure(self.screen or self.gauge, points, games)

    def _race(self, best: Point, games: float) -> Point:
        """Play the best and its closest rivals, then the leader of the surface with the games that are left."""
        self._adapt_to(best)
        rivals = self._moves(best, best)
        finalists = [rivals[place] for place in np.argsort(self._cost(rivals, 1).round(9), kind="stable")[:FINALISTS]]
        self._measure(self.gauge, finalists, games * 2 / 3)
        leader = self._lowest(best, doubt=1)
        self._measure(self.gauge, [leader], games / 3)
        finalists.append(leader)
        return finalists[int(np.argmin(self._cost(finalists, 1).round(9)))]
