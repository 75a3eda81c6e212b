"""The smallest change that works: each number steps the way that its own measures ask, and no further.

All numbers step at once, so one set of games serves them all. Steps grow until one is enough, and then halve.
"""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.search.gauge import Readings
from analysis.search.knobs import Knob
from analysis.stats import FINE, UNDECIDED, Reading, width

MOST_PROBES = 10
# How far inside its band a number must bring a measure, so that fresh games can confirm it: in widths of the band,
# and above a floor in parts of the floor.
MARGIN, HEADROOM = 0.1, 0.2
# How far outside its band a number that can go no further may leave a measure, in widths of the band. Without this
# no games could confirm a role that its lowest rate makes just as strong as the farmer, who is the end of the band.
LEEWAY = 0.25

Probe = Callable[[Mapping[str, int], Collection[str]], Readings]  # measures some subjects at some settings
Probed = tuple[Mapping[str, int], Readings]
LEAST_GAIN = 0.1  # in widths of a band: what a change must take off the miss, to be worth making


def with_margin(reading: Reading) -> Reading:
    """As the search aims at it. It need not be sure of the band's own ends."""
    if not reading.band:
        return reading
    low, high = reading.band
    margin = (MARGIN if math.isfinite(high) else HEADROOM) * width(reading.band)
    return replace(reading, band=(low + margin, high - margin), band_errors=(0.0, 0.0), ruled="")


def with_leeway(reading: Reading, side: int) -> Reading:
    """With the upper end of its band moved out if `side` is 1, and the lower if it is -1. A floor stays."""
    if not (side and reading.band and all(map(math.isfinite, reading.band))):
        return reading
    (low, high), leeway = reading.band, LEEWAY * width(reading.band)
    return replace(reading, band=(low, high + leeway) if side > 0 else (low - leeway, high))


def fits(reading: Reading) -> bool:
    """Whether it confirms a number: it is fine, or lies in its band and is only too near an end to be called so.

    Whole numbers often leave a measure near an end. If that were not enough, the advice would turn on the seed.
    """
    return reading.verdict() == FINE or (reading.verdict() == UNDECIDED and reading.sharp() and not reading.overshoot)


def leeways(climbs: Sequence["Climb"]) -> dict[str, int]:
    """By subject: the side from which a number at its bound has brought it."""
    return {s: -each.way * each.knob.effect for each in climbs if each.at_bound for s in each.knob.subjects}


def excess(readings: Readings, subject: str, *, clear: bool = False) -> int:
    """1 if a subject's measures lie above their bands and -1 if below; with `clear`, only if that is decided."""
    total = 0.0
    for reading in (reading for reading in readings.values() if reading.subject == subject):
        if reading.band and clear and reading.verdict() in reading.verdicts:
            total += (reading.overshoot or 1) * (1 if reading.verdict() == reading.verdicts[1] else -1)
        elif reading.band and not clear:
            total += with_margin(reading).overshoot * _side(reading)
    return int(total > 0) - int(total < 0)


def _side(reading: Reading) -> int:
    """1 if it lies nearer to the upper end of its band, else -1."""
    low, high = reading.band or (0, 0)
    return 1 if high - reading.value < reading.value - low else -1


@dataclass
class Climb:
    """One knob's search. It stays where it is until its measures are clearly out of line."""

    knob: Knob
    value: int
    way: int = 0
    short: int = 0  # the furthest value that was not enough
    enough: int | None = None  # the nearest that was
    steps: int = 0

    @classmethod
    def of(cls, knob: Knob) -> "Climb":
        return cls(knob, min(max(knob.start, knob.low), knob.high))

    def asked(self, readings: Readings, *, clear: bool) -> set[int]:
        return {-self.knob.effect * excess(readings, subject, clear=clear) for subject in self.knob.subjects} - {0}

    def torn(self, readings: Readings) -> bool:
        """Whether the games part mirrored roles: one clearly asks for the opposite of what another needs."""
        against = self.asked(readings, clear=True)
        return self.knob.mirrored and (
            len(against) > 1 or (-self.way in against and self.value - self.short == self.way)
        )

    def note(self, readings: Readings) -> None:
        asked = self.asked(readings, clear=not self.way)
        self.way = self.way or sum(asked)
        if self.way in asked:
            self.short = self.value
            if self.enough is not None and (self.enough - self.value) * self.way <= 0:  # others have moved since
                self.enough, self.steps = None, 0
        elif self.way:
            self.enough = self.value

    def move(self, readings: Readings) -> None:
        if self.enough is not None:
            gap = self.enough - self.short
            self.value = self.enough if abs(gap) == 1 else self.short + int(gap / 2)
        elif self.way:
            stride = max(2 ** max(self.steps - 1, 0), self._in_proportion(readings))
            self.value = min(max(self.short + self.way * stride, self.knob.low), self.knob.high)
            self.steps += 1

    def _in_proportion(self, readings: Readings) -> int:
        """A rate that pays several times too much can come down in one step."""
        own = (r for r in readings.values() if r.subject in self.knob.subjects and r.band and r.value > r.band[1] > 0)
        share = min((reading.band[1] / reading.value for reading in own if reading.band), default=1.0)
        return int(self.short * (1 - share)) if (self.knob.effect, self.way) == (1, -1) else 0

    def step_on(self, readings: Readings) -> bool:
        """Go one further if that is the way to the middle of the bands that are in doubt. Say whether it did."""
        doubtful = [r for r in readings.values() if r.band and r.subject in self.knob.subjects and r.verdict() != FINE]
        wanted = {-self.knob.effect * _side(reading) for reading in doubtful if reading.known}
        stepping = wanted == {self.way} and self.knob.low <= self.value + self.way <= self.knob.high
        self.value += self.way * stepping
        return stepping

    def ease(self, readings: Readings) -> bool:
        """Where one step jumps over the band, let the first rate take it alone. Say whether that changes anything."""
        whole = self.knob.at(self.value)
        if self.asked(readings, clear=False) == {-self.way} and self.value - self.short == self.way:
            self.knob = replace(self.knob, others_at=self.short)
        return self.knob.at(self.value) != whole

    def amend(self, readings: Readings) -> bool:
        """After fresh deals have put it out of line. Say whether there is another number to try."""
        return bool(self.asked(readings, clear=False)) and (self.step_on(readings) or self.ease(readings))

    @property
    def at_bound(self) -> bool:
        return self.way != 0 and self.value == (self.knob.high if self.way > 0 else self.knob.low)

    @property
    def cornered(self) -> bool:
        """Its next step is its bound, so no measure could send it anywhere else."""
        return self.at_bound and abs(self.value - self.short) <= 1

    @property
    def best(self) -> int:
        return self.value if self.enough is None else self.enough


def settings_at(climbs: Sequence[Climb]) -> dict[str, int]:
    return {key: value for climb in climbs for key, value in climb.knob.at(climb.value).items()}


def climb(knobs: Sequence[Knob], now: Readings, probe: Probe) -> list[Climb]:
    """`now` are the measures at the rules' own numbers. Each climb ends at the value to confirm."""
    climbs, readings, measured = [Climb.of(knob) for knob in knobs], now, None
    for _ in range(MOST_PROBES):
        climbs = list(_noted(climbs, readings, now))
        for each in climbs:
            each.move(readings)
        if settings_at(climbs) == measured:
            break
        measured = settings_at(climbs)
        readings = probe(measured, [s for each in climbs if not each.cornered for s in each.knob.subjects])
    else:
        for each in climbs:
            each.note(readings)
    for each in climbs:
        each.value = each.best
    return climbs


def nearest(knobs: Sequence[Knob], seen: list[Probed], probe: Probe) -> Mapping[str, int]:
    """The numbers with the least miss, where a step can overshoot or trade one target for another.

    `seen` begins with the rules' own, and `probe` adds to it. Each number is tried at the value that suited it best,
    and then each change is taken back in turn, since it moves the others' measures too.
    """
    start, subjects = seen[0][0], [subject for knob in knobs for subject in knob.subjects]

    def best(among: Sequence[Knob]) -> Mapping[str, int]:
        def cost(probed: Probed) -> float:
            missed = sum(r.overshoot for r in probed[1].values() for knob in among if r.subject in knob.subjects)
            return missed + LEAST_GAIN * sum(probed[0][knob.key] != start[knob.key] for knob in among)

        return min(seen, key=cost)[0]

    probe({key: value for knob in knobs for key, value in knob.at(best([knob])[knob.key]).items()}, subjects)
    for knob in knobs:
        probe({**best(knobs), **knob.at(start[knob.key])}, subjects)
    return best(knobs)


def _noted(climbs: Sequence[Climb], readings: Readings, now: Readings) -> Iterator[Climb]:
    """Of mirrored roles that are parted, one that never needed to come this way starts again."""
    for each in climbs:
        torn = each.torn(readings)
        for alone in [replace(each, knob=member) for member in each.knob.members] if torn else [each]:
            again = torn and alone.asked(now, clear=True) != {each.way}
            going_on = Climb.of(alone.knob) if again else alone
            going_on.note(now if again else readings)
            yield going_on
