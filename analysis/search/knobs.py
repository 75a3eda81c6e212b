"""The whole numbers that a search may move."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, cast

from analysis.spec.experiment import merged
from analysis.subject import Subject
from sim.limits import MAX_POINTS, MAX_STRENGTH
from sim.model import Action, RuleSet, Task
from sim.sets.keys import things

HIGHEST_PRICE = 40
MOST_TIMES = 8  # its own, that a rate may be raised to
UNEVEN = 0.15
RATES = ("points", "most", "rate", "strength")  # how their fields end


@dataclass(frozen=True)
class Knob:
    """A whole-number setting to search, with its bounds."""

    key: str
    start: int
    low: int
    high: int
    also: tuple[tuple[str, float], ...] = ()  # further keys that move with it, each at a multiple of its value
    effect: int = 0  # 1 if raising it raises its subject's measures, -1 if that lowers them, 0 if unknown
    tied: tuple["Knob", ...] = ()  # others that take the same value
    given: tuple[tuple[str, Any], ...] = ()  # other settings that come before it: another rule, whose number it is
    about: tuple[str, ...] = ()  # the subjects that it answers for, if not those of its keys
    idea: tuple[str, str] = ("", "")  # what kind of other rule it is, and of what

    @property
    def subject(self) -> Subject:
        return self.subjects[0]

    @property
    def members(self) -> tuple["Knob", ...]:
        return replace(self, tied=()), *self.tied

    @property
    def subjects(self) -> tuple[Subject, ...]:
        return tuple(
            dict.fromkeys(map(Subject, self.about) if self.about else map(Subject.of_key, self.at(self.start)))
        )

    def at(self, value: int) -> dict[str, Any]:
        """Every setting that it moves. No rate that paid is rounded to 0."""
        settings = {}
        for knob in (member for member in self.members if member.key):
            settings[knob.key] = value
            settings |= {key: _rounded(value * multiple) for key, multiple in knob.also}
        return in_order(dict(self.given), settings)

    def is_even(self, value: int) -> bool:
        """Whether rounding keeps its subjects in proportion, so that none gains on another."""
        others: dict[str, float] = {}
        for key, multiple in self.also:
            others.setdefault(Subject.of_key(key), value * multiple)
        others.pop(Subject.of_key(self.key), None)
        return value == self.low or all(
            abs(_rounded(exact) - exact) <= UNEVEN * abs(exact) for exact in others.values()
        )


def _rounded(rate: float) -> int:
    size = max(int(abs(rate) + 0.5), int(rate != 0))
    return size if rate > 0 else -size


def in_order(*settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings are applied in order, so a key that is given again moves to its later place."""
    return reduce(merged, settings, {})


def price_knob(action: Action) -> Knob:
    return Knob(f"action.{action.id}.price", action.price, 1, max(HIGHEST_PRICE, action.price), effect=-1)


def threshold_knob(task: Task) -> Knob | None:
    """A shape asks for no number, nor does any scoring at all."""
    if task.measure == "shape" or task.threshold <= 0:
        return None
    most = min(max(3 * task.threshold, task.threshold + 6), MAX_POINTS)
    return Knob(f"task.{task.id}.threshold", task.threshold, 1, most, effect=-1)


def task_knob(task: Task, rules: RuleSet) -> Knob:
    """Its threshold; or for a task without one, the tiles that must lie. While that is free, so are its other rules."""
    most = max(sum(tile.copies for tile in rules.tiles), task.min_tiles)
    return threshold_knob(task) or Knob(f"task.{task.id}.min_tiles", task.min_tiles, 0, most, effect=-1)


def tier_knob(task: Task, hand: Sequence[int]) -> Knob:
    return Knob(f"task.{task.id}.points", task.points, min(hand), max(hand))


def is_tier(key: str) -> bool:
    return key.startswith("task.") and key.endswith(".points")


def rates(rules: RuleSet, subject: str) -> dict[str, int]:
    """By rule key, every whole number that says how much an element pays or counts, at 0 too."""
    thing = Subject(subject)
    terrain = next((t.id for t in rules.terrains if thing.kind == "role" and t.role == thing.id), None)
    own = things(rules).get(f"terrain.{terrain}" if terrain else f"{thing.kind}.{thing.id}")
    keys = list(own()) if own else []
    keys = [key for key in keys if key.rank == "main" and key.field.endswith(RATES) and type(key.read()) is int]
    keys = [key for key in keys if not key.field.endswith("at_most")]  # a condition's bound
    single = {key.routes[0] for key in keys if len(key.routes) == 1}
    found = {thing.key(k.field): k.read() for k in keys if len(k.routes) == 1 or not single.issuperset(k.routes)}
    return {
        key: rate for key, rate in cast(dict[str, int], found).items() if not (key.endswith("strength") and rate < 2)
    }


def rate_knob(rules: RuleSet, subject: str) -> Knob | None:
    """An element's largest rate, with all its others in proportion. A cost stays a cost, and a 0 beside others a 0."""
    found = rates(rules, subject)
    if not (found := {key: rate for key, rate in found.items() if rate} or found):
        return _knob_of_act(rules, subject)
    start = found.pop(key := max(found, key=lambda key: abs(found[key])))
    also = tuple((other, rate / start if start else 1.0) for other, rate in found.items())
    most = min(max(MOST_TIMES * abs(start), 12), MAX_STRENGTH if key.endswith("strength") else MAX_POINTS)
    return Knob(key, start, 1, most, also, effect=1) if start >= 0 else Knob(key, start, -most, -1, also, effect=-1)


def _knob_of_act(rules: RuleSet, subject: str) -> Knob | None:
    """For a rule that pays nothing: what its piece adds to a rate, or else its price. A ransom is left alone."""
    for rule in (rule for rule in rules.rules if subject == f"rule:{rule.id}"):
        for piece in (piece for piece in rules.pieces_put(rule) if piece.add_rate or piece.end_add_rate):
            if knob := rate_knob(rules, f"piece:{piece.id}"):
                return replace(knob, about=(subject,))
        if rule.price and not rule.free:
            return Knob(f"rule.{rule.id}.price", rule.price, 1, max(HIGHEST_PRICE, rule.price), effect=-1)
    return None


def together(knobs: Sequence[Knob]) -> Knob:
    """One knob that keeps these in proportion, as far as the bounds of each allow."""
    lead, *others = sorted(knobs, key=lambda knob: -abs(knob.start))
    rest = {key: rate for knob in others for key, rate in knob.at(knob.start).items()}
    joint = replace(lead, also=(*lead.also, *((key, rate / (lead.start or 1)) for key, rate in rest.items())))
    values = [v for v in range(lead.low, lead.high + 1) if all(k.low <= joint.at(v)[k.key] <= k.high for k in others)]
    return replace(joint, low=values[0], high=values[-1]) if values else joint


def pay_knobs(rules: RuleSet) -> list[Knob]:
    subjects = [f"rule:{rule.id}" for rule in rules.rules if rule.enabled]
    subjects += [f"token:{token.id}" for token in rules.tokens if token.enabled]
    return [knob for subject in subjects if (knob := rate_knob(rules, subject))]


def tie(knobs: Sequence[Knob]) -> Knob:
    """One knob for all of these, within the bounds of each."""
    first, *others = (member for knob in knobs for member in knob.members)
    low, high = max(knob.low for knob in knobs), min(knob.high for knob in knobs)
    return replace(first, start=min(max(first.start, low), high), low=low, high=high, tied=tuple(others))
