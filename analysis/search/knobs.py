"""The whole numbers that a search may move."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sim.limits import MAX_POINTS
from sim.model import Action, RuleSet, Task
from sim.sets import settings_of

HIGHEST_PRICE = 40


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
    def subject(self) -> str:
        return subject_of(self.key)

    @property
    def members(self) -> tuple["Knob", ...]:
        return replace(self, tied=(), mirrored=False), *self.tied

    @property
    def subjects(self) -> tuple[str, ...]:
        return tuple(knob.subject for knob in self.members)

    def at(self, value: int) -> dict[str, int]:
        """Every setting that it moves. No rate that paid is rounded to 0."""
        settings, lead = {}, value if self.others_at is None else self.others_at
        for knob in self.members:
            settings[knob.key] = value
            for key, multiple in knob.also:
                size = max(int(abs(lead * multiple) + 0.5), int(lead != 0))
                settings[key] = size if lead * multiple > 0 else -size
        return settings


def subject_of(key: str) -> str:
    """`role.miller.points` is a setting of `role:miller`."""
    kind, _, rest = key.partition(".")
    return f"{kind}:{rest.rpartition('.')[0]}"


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


def role_knob(rules: RuleSet, role: str) -> Knob | None:
    """A role's first rate that pays, with all its others in proportion."""
    prefix = next((f"terrain.{t.id}." for t in rules.terrains if t.role == role), f"role.{role}.")
    rates = {
        f"role.{role}.{key.removeprefix(prefix)}": rate
        for key, rate in settings_of(rules).items()
        if key.startswith(prefix) and key.endswith("points") and isinstance(rate, int)
    }
    if not rates:
        return None
    key = next((key for key, rate in rates.items() if rate > 0), next(iter(rates)))
    start = rates.pop(key)
    also = tuple((other, rate / start if start else 1.0) for other, rate in rates.items() if rate or not start)
    return Knob(key, start, 1, min(MAX_POINTS, max(4 * start, 12)), also, effect=1)


def pay_knob(rules: RuleSet, subject: str) -> Knob | None:
    """The first number that a rule or a token pays, with its others in proportion. A cost stays a cost."""
    rates = {
        key: rate
        for key, rate in settings_of(rules).items()
        if subject_of(key) == subject and key.endswith(("points", ".most")) and type(rate) is int and rate
    }
    if not rates:
        return None
    start = rates.pop(key := next(iter(rates)))
    also, most = tuple((other, rate / start) for other, rate in rates.items()), min(max(4 * abs(start), 12), MAX_POINTS)
    return Knob(key, start, 1, most, also, effect=1) if start > 0 else Knob(key, start, -most, -1, also, effect=-1)


def pay_knobs(rules: RuleSet) -> list[Knob]:
    subjects = [f"rule:{rule.id}" for rule in rules.rules if rule.enabled]
    subjects += [f"token:{token.id}" for token in rules.tokens if token.enabled]
    return [knob for subject in subjects if (knob := pay_knob(rules, subject))]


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
