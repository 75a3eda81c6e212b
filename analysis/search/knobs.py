"""The whole numbers that a search may move."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from analysis.subject import Subject
from sim.limits import MAX_POINTS, MAX_STRENGTH
from sim.model import Action, RuleSet, Task
from sim.sets.keys import things

HIGHEST_PRICE = 40
MOST_TIMES = 8  # its own, that a rate may be raised to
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
    mirrored: bool = False  # they are tied for being alike and not by the designer, so the games may part them
    others_at: int | None = None  # if given, the further keys stay as they are at this value

    @property
    def subject(self) -> Subject:
        return Subject.of_key(self.key)

    @property
    def members(self) -> tuple["Knob", ...]:
        return replace(self, tied=(), mirrored=False), *self.tied

    @property
    def subjects(self) -> tuple[Subject, ...]:
        return tuple(dict.fromkeys(map(Subject.of_key, self.at(self.start))))

    def at(self, value: int) -> dict[str, int]:
        """Every setting that it moves. No rate that paid is rounded to 0."""
        settings, lead = {}, value if self.others_at is None else self.others_at
        for knob in self.members:
            settings[knob.key] = value
            for key, multiple in knob.also:
                size = max(int(abs(lead * multiple) + 0.5), int(lead != 0))
                settings[key] = size if lead * multiple > 0 else -size
        return settings


def price_knob(action: Action) -> Knob:
    return Knob(f"action.{action.id}.price", action.price, 1, max(HIGHEST_PRICE, action.price), effect=-1)


def threshold_knob(task: Task) -> Knob | None:
    """A shape asks for no number, nor does any scoring at all."""
    if task.measure == "shape" or task.threshold <= 0:
        return None
    most = min(max(3 * task.threshold, task.threshold + 6), MAX_POINTS)
    return Knob(f"task.{task.id}.threshold", task.threshold, 1, most, effect=-1)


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
    single = {key.routes[0] for key in keys if len(key.routes) == 1}
    found = {thing.key(k.field): k.read() for k in keys if len(k.routes) == 1 or not single.issuperset(k.routes)}
    return {
        key: rate for key, rate in cast(dict[str, int], found).items() if not (key.endswith("strength") and rate < 2)
    }


def rate_knob(rules: RuleSet, subject: str) -> Knob | None:
    """An element's largest rate, with all its others in proportion. A cost stays a cost, and a 0 beside others a 0."""
    found = rates(rules, subject)
    if not (found := {key: rate for key, rate in found.items() if rate} or found):
        return None
    start = found.pop(key := max(found, key=lambda key: abs(found[key])))
    also = tuple((other, rate / start if start else 1.0) for other, rate in found.items())
    most = min(max(MOST_TIMES * abs(start), 12), MAX_STRENGTH if key.endswith("strength") else MAX_POINTS)
    return Knob(key, start, 1, most, also, effect=1) if start >= 0 else Knob(key, start, -most, -1, also, effect=-1)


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


def tie(knobs: Sequence[Knob], *, mirrored: bool = False) -> Knob:
    """One knob for all of these, within the bounds of each."""
    first, *others = (member for knob in knobs for member in knob.members)
    low, high = max(knob.low for knob in knobs), min(knob.high for knob in knobs)
    start = min(max(first.start, low), high)
    return replace(first, start=start, low=low, high=high, tied=tuple(others), mirrored=mirrored)


def mirrors_tied(rules: RuleSet, knobs: Sequence[Knob]) -> list[Knob]:
    """Tie the roles whose rules and bounds differ only in the markings that they name."""
    roles = {f"role:{role.id}": _blind(role.model_dump(exclude={"id", "name", "source"})) for role in rules.roles}
    alike: dict[object, list[Knob]] = {}
    for knob in knobs:
        free = knob.subject in roles and not knob.tied
        likeness = (repr(roles[knob.subject]), knob.key.rpartition(".")[2], knob.low, knob.high) if free else knob
        alike.setdefault(likeness, []).append(knob)
    return [tie(group, mirrored=True) if group[1:] else group[0] for group in alike.values()]


def _blind(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: len(value) if key in ("markings", "stands_on") else _blind(value) for key, value in part.items()}
    return [_blind(item) for item in part] if isinstance(part, tuple | list) else part
