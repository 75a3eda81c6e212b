"""The standard: an element is in line while it is not far beyond what the publisher has printed, at the same table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.stats import TOLERANCE, Band, Reading
from analysis.studies.tiles import precedents
from analysis.studies.tiles.elements import Element
from analysis.studies.tiles.measure import DRAW_VALUE, HAPPENS, LUCK, STAKE, TAKEOVER, WORTH, chief_measure
from analysis.studies.tiles.precedents import Precedent
from analysis.studies.tiles.settings import Bands
from analysis.verdicts import TOO_STRONG, TOO_SWINGY, TOO_WEAK, Likeness, Question

# The lines lie so many times beyond the furthest precedent. A weak element is only ignored, so it is given more room.
ABOVE, BELOW = 1.5, 2.0
FEWEST_ALIKE = 3  # with fewer precedents of its kind, an element is held against all that were added
PUT = ("figure", "role")  # but these two only against each other: a tower that is needed says nothing of a miller
ABOUT = 1.25  # figures within this factor are about the same
APART = ("base", "set", "tile")  # kinds that are held against none but their own
EVER = 0.01  # of games: what comes up less often does not come up


@dataclass(frozen=True)
class Test:
    question: Question
    grain: float  # in its own unit: a difference that no table feels
    above: str = ""  # the verdict over the ceiling, if it has one
    has_floor: bool = False  # without one, far below zero is as much as far above
    by_kind: bool = True  # its ceiling is that of the element's own kind


TESTS = {
    TAKEOVER: Test(Question.TAKES_OVER, 0.5, TOO_STRONG),
    WORTH: Test(Question.MATTERS, 0.25, TOO_STRONG, has_floor=True),
    STAKE: Test(Question.MATTERS, 0.25, has_floor=True),
    HAPPENS: Test(Question.MATTERS, EVER / 2, has_floor=True),
    LUCK: Test(Question.LUCK, 0.25, TOO_SWINGY, by_kind=False),  # a table feels a swing whatever brings it
    DRAW_VALUE: Test(Question.LUCK, 0.25, TOO_SWINGY),
}


@dataclass(frozen=True)
class Standard:
    bands: Bands
    aims: Mapping[str, Precedent]
    printed: Sequence[Precedent] = ()

    @classmethod
    def of(cls, bands: Bands, aims: Mapping[str, Precedent]) -> "Standard":
        return cls(bands, aims, precedents.shipped())

    def aim(self, element: Element) -> Precedent | None:
        return next((self.aims[part] for part in element.parts if part in self.aims and element.kind != "set"), None)

    def banded(self, element: Element, reading: Reading, seats: int) -> Reading:
        """With the lines of its question, or as it is where no question is asked of it."""
        measure, aim = reading.measure, self.aim(element)
        if measure not in TESTS:
            return reading
        test, ceiling = TESTS[measure], self._ceiling(element, measure, seats)
        band, verdicts = (-ceiling, ceiling), (test.above, test.above)
        if test.has_floor:
            band, verdicts = (self._floor(element, measure, seats), ceiling), (TOO_WEAK, test.above)
        if aim and measure == chief_measure(element):
            band, verdicts = _round(abs(aim.value(measure, seats) or 0.0), reading)
        if element.kind == "tile" and self.bands.draw_value:
            band, verdicts = self.bands.draw_value, (TOO_WEAK, TOO_STRONG)
        return replace(reading, band=band, verdicts=verdicts, tolerance=TOLERANCE, grain=test.grain)

    def _ceiling(self, element: Element, measure: str, seats: int) -> float:
        """Each precedent gets the benefit of its own doubt."""
        figures = [each.figures[measure][seats] for each in self._above(element, measure) if TESTS[measure].above]
        return ABOVE * max((abs(value) + reach for value, reach in figures), default=math.inf)

    def _above(self, element: Element, measure: str) -> list[Precedent]:
        """The precedents that set a ceiling. The base game's roles set that of a base role alone."""
        others, aim = self._others(element, measure), self.aim(element)
        alike, kin = ([each for each in pool if each.kind == element.kind] for pool in (others, self._others(element)))
        own_kind = element.kind in APART or (TESTS[measure].by_kind and alike and len(kin) >= FEWEST_ALIKE)
        wider = [
            each for each in _added(others) if each.kind in PUT or not (element.kind in PUT and TESTS[measure].by_kind)
        ]
        return [*(alike if own_kind else wider), *([aim] if aim and measure in aim.figures else [])]

    def _floor(self, element: Element, measure: str, seats: int) -> float:
        """The least that was printed and is clearly worth anything. A set has none: its parts say that."""
        if measure == HAPPENS or element.kind == "set":
            return EVER if measure == HAPPENS else -math.inf
        is_offer = element.kind == "rule" and measure == WORTH
        others = (each for each in _added(self._others(element, WORTH)) if is_offer or each.kind in PUT)
        figures = (each.figures[WORTH][seats] for each in others)
        return min((value - reach for value, reach in figures if value > reach), default=-math.inf) / BELOW

    def likeness(self, element: Element, figures: Mapping[int, Reading]) -> Likeness | None:
        """The nearest precedent over some tables, by one measure. One of its own kind wins where both are near."""
        figures = {seats: reading for seats, reading in figures.items() if reading.known}
        if not figures:
            return None
        first = next(iter(figures.values()))
        measure = first.measure
        others = self._comparable(element, first)
        own = sum(reading.value for reading in figures.values()) / len(figures)
        own, least = max(own, 0.0) if TESTS[measure].has_floor else abs(own), TESTS[measure].grain / 10

        def size(other: Precedent) -> float:
            return max(abs(sum(other.value(measure, seats) or 0.0 for seats in figures)) / len(figures), least)

        def distance(other: Precedent) -> float:
            unlike = other.kind != element.kind and (other.kind, element.kind) != ("base", "role")
            return abs(math.log(max(own, least) / size(other))) + unlike * math.log(ABOUT) / 2

        def is_felt(other: Precedent) -> bool:
            return size(other) > sum(other.figures[measure][seats][1] for seats in figures) / len(figures)

        nearest = min([*filter(is_felt, others)] or others, key=distance, default=None)
        return Likeness(nearest.subject, nearest.name, nearest.set, measure, own / size(nearest)) if nearest else None

    def _comparable(self, element: Element, reading: Reading) -> list[Precedent]:
        """Its aim; for one over its ceiling, those that set it; else any that is measured so."""
        measure, aim = reading.measure, self.aim(element)
        if aim and measure in aim.figures:
            return [aim]
        if reading.verdict() in (TOO_STRONG, TOO_SWINGY) or element.kind in ("set", "tile"):
            others = self._above(element, measure)
        else:
            is_put = measure == WORTH and element.kind in (*PUT, "base")
            printed = [each for each in self._others(element, measure) if not (is_put and each.kind == "rule")]
            others = _added(printed) + [
                e for e in printed if e.kind == "base" and (measure == WORTH or element.kind == "base")
            ]
        return [each for each in others if element.changed or each.subject != element.subject]

    def _others(self, element: Element, measure: str = "") -> list[Precedent]:
        """An element is never its own precedent, nor is anything else of its set, unless its rules were changed."""
        own = "" if element.changed or element.set == "base" else element.set
        return [each for each in self.printed if each.set != own and (not measure or measure in each.figures)]


def _added(printed: Sequence[Precedent]) -> list[Precedent]:
    return [each for each in printed if each.kind not in APART]


def _round(aim: float, reading: Reading) -> tuple[Band, tuple[str, str]]:
    """The lines round one precedent. What costs points is as strong as what pays as many."""
    if not TESTS[reading.measure].has_floor and reading.value < 0:
        return (-aim * ABOVE, -aim / ABOVE), (TOO_STRONG, TOO_WEAK)
    return (aim / ABOVE, aim * ABOVE), (TOO_WEAK, TOO_STRONG)
