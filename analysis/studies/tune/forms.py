"""The forms that a task may take, and how large a change of the design each one is."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from analysis.search.knobs import Knob
from analysis.studies.teams.tasks import dealt_tasks
from sim.model import MODIFIERS, RuleSet, Task

OUT = 0  # the points of a task that is in no deck
# Sizes of change. Another number is the least, and the more the further it moves.
# Waiting for tiles is dearer than other rules: it takes from the better team the race that it would have won.
NUMBER, TIER, OTHER_RULE, WAITING, NEW, LEFT_OUT = 1.0, 2.5, 3.0, 10.0, 10.0, 25.0
STEP = 1.25  # between the numbers on offer, away from those that were played
OTHER_RULES_FROM, LEAVING_OUT_FROM = 3, 10  # trials
LYING = (0.6, 0.8, 1.0)  # tiles that must lie, in lengths of a game
BONUSES, LEAST_SIZES = (-2, 2, 4, 8), (3, 5, 7)
NEW_TASKS = (("scored", "tiles", 5), ("standing", "finished", 2), ("standing", "occupied", 3))  # with a first number


class Form(NamedTuple):
    task: str
    points: int
    threshold: int
    rule: str = ""  # the one further field that it changes,
    value: int = 0  # and to what


@dataclass(frozen=True)
class Card:
    """A task of the deck, or one that could be added to it."""

    task: Task
    knobs: Mapping[str, Knob]  # by field
    rules: Sequence[str]  # the further fields that may change
    tiers: Sequence[int]
    grain: int = 1  # what it measures is always a multiple of this

    @property
    def own(self) -> Form:
        return Form(self.task.id, self.task.points, self.task.threshold)

    @property
    def start(self) -> Form:
        """Within the designer's bounds."""
        points, knob = min(self.tiers, key=lambda points: abs(points - self.task.points)), self.knobs.get("threshold")
        return Form(self.task.id, points, knob.start if knob else self.task.threshold)

    @property
    def family(self) -> object:
        """Of tasks that differ in their number alone, the dearer must ask for more."""
        return self.task.model_dump(exclude={"id", "name", "set", "points", "threshold", "bonus"})

    def forms(self, played: Collection[Form], length: float, trials: int) -> list[Form]:
        """Numbers and tiers come first, then other rules at numbers that were played, and last leaving it out."""
        tried, knob = {self.start.threshold, *(form.threshold for form in played)}, self.knobs.get("threshold")
        near = {n + step for n in tried for step in (-2, -1, 1, 2)} | {round(STEP**power) for power in range(40)}
        near = {n + -n % self.grain for n in near}
        numbers = tried | {n for n in near if knob and knob.low <= n <= min(knob.high, 2 * max(tried) + 2)}
        dealt, name = [points for points in self.tiers if points != OUT], self.task.id
        forms = {self.start, *played, *(Form(name, points, n) for points, n in product(dealt, numbers))}
        if trials >= OTHER_RULES_FROM:
            forms |= {Form(name, points, n, *rule) for points, n, rule in product(dealt, tried, self._others(length))}
        if trials >= LEAVING_OUT_FROM and OUT in self.tiers:
            forms.add(self.own._replace(points=OUT))
        return sorted(forms)

    def _others(self, length: float) -> Iterator[tuple[str, int]]:
        task = self.task
        offered: dict[str, set[int]] = {
            "min_tiles": {0, *(5 * round(share * length / 5) for share in LYING)},
            "bonus": {0, task.bonus // 2, *(max(task.bonus + more, 0) for more in BONUSES)},
            "min_size": {0, *LEAST_SIZES},
            "size": {max(task.size - 1, 2), task.size + 1},
            "own": {False, True},
        }
        for rule in self.rules:
            knob = self.knobs.get(rule)
            within = {min(max(value, knob.low), knob.high) for value in offered[rule]} if knob else offered[rule]
            yield from ((rule, value) for value in within - {getattr(task, rule)})

    def moved_by(self, form: Form, length: float) -> float:
        """How far its other rule goes. But for a bonus, a step makes a task about half as likely."""
        if not form.rule:
            return 0.0
        scale = {
            "min_tiles": lambda tiles: min(tiles / length, 1.5) ** 3,
            "bonus": lambda points: math.asinh(points / 10),
            "min_size": lambda tiles: max(tiles - 3, 0) / 3,
        }.get(form.rule, float)
        return scale(form.value) - scale(getattr(self.task, form.rule))

    def change(self, form: Form) -> float:
        if OUT in (form.points, self.task.points):
            return 0.0 if form.points == self.task.points else LEFT_OUT if form.points == OUT else NEW
        moved = abs(math.log(max(form.threshold, 1) / max(self.task.threshold, 1)))
        waits = form.rule == "min_tiles" and form.value > self.task.min_tiles
        number = NUMBER * (1 + min(moved, 1) / 2) * bool(moved)
        return number + TIER * (form.points != self.task.points) + (WAITING if waits else OTHER_RULE * bool(form.rule))

    def settings(self, form: Form) -> dict[str, Any]:
        task, key = self.task, f"task.{self.task.id}."
        if form.points == OUT:
            return {key + "enabled": False} if task.points != OUT else {}
        if task.points == OUT:
            words = f'kind = "{task.kind}", measure = "{task.measure}", of = "{task.of}"' + ", own = true" * task.own
            return {key + "add": f"{{ points = {form.points}, {words}, threshold = {form.threshold} }}"}
        fields = {"threshold": form.threshold, "points": form.points} | ({form.rule: form.value} if form.rule else {})
        return {key + field: value for field, value in fields.items() if value != getattr(task, field)}


def cards_of(rules: RuleSet, knobs: Sequence[Knob], fixed: Collection[str]) -> list[Card]:
    """A task whose number is free may take other rules, and if its tier is free too, leave the deck for a new one."""
    assert rules.team
    cards, hand = [], sorted(set(rules.team.hand))
    for task in (task for task in rules.tasks if task.id in dealt_tasks(rules)):
        start = f"task.{task.id}."
        own = {key.removeprefix(start): k for k in knobs for key in k.at(k.start) if key.startswith(start)}
        free, tier = "threshold" in own or "min_tiles" in own, own.get("points")
        others = [rule for rule in _other_rules(task) if (free or rule in own) and start + rule not in fixed]
        tiers = [points for points in hand if tier and tier.low <= points <= tier.high] or [task.points]
        tiers += [OUT] * (free and tiers == hand and tier is not None)
        cards.append(Card(task, own, others, tiers, _grain(rules, task)))
    return cards + (_new_cards(rules, hand) if any(OUT in card.tiers for card in cards) else [])


def _grain(rules: RuleSet, task: Task) -> int:
    """A finished city of the base game pays an even number, so no card should ask for 11."""
    rates = [terrain.points for terrain in rules.terrains if terrain.id == task.of and task.measure == "points"]
    modified = any(part.differs_in(*MODIFIERS) for part in (*rules.markings, *rules.figures, *rules.pieces))
    if not rates or modified or rules.rules:
        return 1
    return math.gcd(*rates, *(n for marking in rules.markings for n in (marking.points, marking.rate or 0))) or 1


def _other_rules(task: Task) -> list[str]:
    finished = task.measure in ("finished", "rings")
    more = ["own"] * (finished and not task.lead) + ["size" if task.size else "min_size"] * finished
    return ["min_tiles", "bonus", *more]


def _new_cards(rules: RuleSet, hand: Sequence[int]) -> list[Card]:
    """What the format can ask about each road, city or the like, and no task asks yet."""
    every = [*rules.tasks, *(task for _, task in rules.disabled_tasks)]
    terrains = [t.id for t in rules.terrains if t.role and t.form in ("area", "line")]
    cards = []
    for terrain, (kind, measure, number) in product(terrains, NEW_TASKS):
        fields = {"kind": kind, "measure": measure, "of": terrain, "threshold": number, "own": measure == "finished"}
        task = Task(id=f"{terrain}-{measure}", points=OUT, **fields)
        if not any(other.id == task.id or (other.measure, other.of) == (measure, terrain) for other in every):
            cards.append(Card(task, {"threshold": Knob("", number, 1, 3 * number)}, (), (OUT, *hand)))
    return cards
