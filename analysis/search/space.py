"""The [tune] table: which settings are searched, from where, and within which bounds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from analysis.search.knobs import Knob, is_tier, pay_knobs, price_knob, rate_knob, task_knob, tie
from analysis.spec.experiment import Experiment, flatten
from analysis.spec.settings import as_range
from sim.errors import InputError, unknown
from sim.limits import MAX_POINTS
from sim.model import RuleSet
from sim.sets import change, settings_of
from sim.sets.problems import Problems
from sim.sets.values import as_id, as_int, as_key, as_list, as_text

KEYS = ("what", "start", "fixed", "bounds", "tied")
ALL = "all"
MOST_KNOBS = 40


@dataclass(frozen=True)
class Space:
    knobs: tuple[Knob, ...]
    fixed: Mapping[str, int]  # by rule key

    @classmethod
    def within(cls, knobs: Sequence[Knob]) -> "Space":
        """A knob without room is fixed."""
        fixed = {key: value for knob in knobs if knob.low == knob.high for key, value in knob.at(knob.low).items()}
        return cls(tuple(knob for knob in knobs if knob.low < knob.high), fixed)

    def ids(self, kind: str) -> list[str]:
        """The actions, tasks or roles that have a setting searched."""
        return list(dict.fromkeys(each.id for knob in self.knobs for each in knob.subjects if each.kind == kind))

    @property
    def elements(self) -> tuple[str, ...]:
        """Its subjects that the tiles study judges."""
        return tuple(f"{kind}:{n}" for kind in ("role", "rule", "token", "marking", "figure") for n in self.ids(kind))

    @classmethod
    def of(cls, experiment: Experiment, rules: RuleSet, groups: Mapping[str, Sequence[Knob]]) -> "Space":
        """`groups` are what `what` may name; the first that has any knobs is the default."""
        table = _Table(rules, experiment.tune, groups)
        asked = [knob for knob in table.usual if knob.subject in experiment.focus] or table.what
        space = cls.within(table.limited(asked if asked is not None else next(filter(None, groups.values()), ())))
        if not (knobs := space.knobs):
            raise InputError("[tune] leaves nothing to search: free a fixed setting, or widen some bounds")
        if len(knobs) > MOST_KNOBS:
            raise InputError(
                f"[tune] has {len(knobs)} settings to search, more than the limit of {MOST_KNOBS}: fix some"
            )
        return space


def for_advice(experiment: Experiment, rules: RuleSet, knobs: Sequence[Knob]) -> list[Knob]:
    """A study's knobs as the designer has fixed, bounded and tied them. Advice starts from the rules' own numbers."""
    limits = {key: value for key, value in experiment.tune.items() if as_key(key).split(".")[0] not in KEYS[:2]}
    subjects = {knob.subject for knob in knobs}
    return [knob for knob in _Table(rules, limits, {}).limited(knobs) if subjects.intersection(knob.subjects)]


class _Table:
    """A setting is named by its action, task or role alone, or by its whole rule key."""

    def __init__(self, rules: RuleSet, written: Mapping[str, Any], groups: Mapping[str, Sequence[Knob]]) -> None:
        self.rules, self.groups, problems = rules, groups, Problems()
        found = [
            *pay_knobs(rules),
            *(rate_knob(rules, f"role:{role}") for role in rules.role_ids),
            *(rate_knob(rules, f"marking:{marking.id}") for marking in rules.markings if marking.changes_pay),
            *(rate_knob(rules, f"figure:{figure.id}") for figure in rules.figures),
            *(task_knob(task, rules) for task in rules.tasks),
        ]
        self.usual = usual = [*filter(None, found), *(price_knob(action) for action in rules.actions if action.enabled)]
        self.known = {
            **self._other_keys(usual),
            **{k.key: k for k in chain(*groups.values())},
            **{k.key: k for k in usual},
            **{k.subject.id: k for k in sorted(usual, key=lambda knob: knob.subject.kind not in ("marking", "figure"))},
        }
        self.what: list[Knob] | None = None
        self.ties: list[list[Knob]] = []
        self.values: dict[str, dict[str, Any]] = {"start": {}, "fixed": {}, "bounds": {}}
        with problems.at("[tune]"):
            for key, value in _flat(written).items():
                with problems.at(f"[tune] {key}"):
                    self._take(*key.lower().partition(".")[::2], value)
        problems.report()

    def _other_keys(self, usual: list[Knob]) -> dict[str, Knob]:
        """Any other whole number of a subject that has a band."""
        numbers = {key: value for key, value in settings_of(self.rules).items() if type(value) is int}
        knobs = (Knob(key, value, min(value, 0), min(max(3 * value, 12), MAX_POINTS)) for key, value in numbers.items())
        subjects = {knob.subject for knob in usual}
        return {knob.key: knob for knob in knobs if knob.subject in subjects}

    def _take(self, part: str, name: str, value: object) -> None:
        if part not in KEYS or (part in ("what", "tied") and name):
            raise InputError(unknown("key", part, KEYS))
        if part == "what":
            self.what = [knob for item in as_list(value) for knob in self._group(as_id(as_text(item)))]
        elif part == "tied":
            lists = [each for each in as_list(value) if isinstance(each, list | tuple)]
            for names in lists if len(lists) == len(as_list(value)) else [value]:
                self.ties.append([self._find(as_text(item)) for item in as_list(names)])
            keys = [knob.key for group in self.ties for knob in group]
            if len(set(keys)) < len(keys) or min(map(len, self.ties), default=2) < 2:
                raise InputError('name each setting once, with at least one other, as in [["a", "b"], ["c", "d"]]')
            if any(len({knob.effect for knob in group}) > 1 for group in self.ties):
                raise InputError("a role's points can be tied only to another role's")
        elif part == "fixed" and not name:
            self.values[part] |= {
                knob.key: knob.start for knob in (self._find(as_text(item)) for item in as_list(value))
            }
        else:
            key = ALL if name in ("", ALL) else self._find(name).key
            if key in self.values[part]:
                raise InputError("is given twice")
            self.values[part][key] = as_range(value, _whole) if part == "bounds" else _whole(value)

    def _group(self, name: str) -> list[Knob]:
        if name not in self.groups:
            return [self._find(name, *self.groups)]
        if not self.groups[name]:
            of_a_set = {"roles": "add the set that defines them to sets, or name a role", "rules": "none pays points"}
            hint = of_a_set.get(name, "they need team = true")
            raise InputError(f"these rules have no {name} to tune: {hint}")
        return list(self.groups[name])

    def _find(self, name: str, *others: str) -> Knob:
        by_spelling = {key.replace("_", "-"): knob for key, knob in self.known.items()}
        if knob := by_spelling.get(as_id(name).replace("_", "-")):
            return knob
        raise InputError(unknown("setting", name, [*others, *reversed(self.known)]))

    def limited(self, asked: Sequence[Knob]) -> list[Knob]:
        """What is asked for and whatever else the table names, within bounds and tied."""
        named = [self.known[key] for values in self.values.values() for key in values if key != ALL]
        knobs, problems = {knob.key: knob for knob in [*asked, *named, *chain(*self.ties)]}, Problems()
        for key, knob in knobs.items():
            with problems.at(f"[tune] {key}"):
                knobs[key] = self.bounded(replace(knob, also=tuple(a for a in knob.also if a[0] not in knobs)))
                for value in () if is_tier(key) else (knobs[key].low, knobs[key].high):
                    change(self.rules, knobs[key].at(value))
        for group in self.ties:
            tied = knobs[group[0].key] = tie([knobs.pop(knob.key) for knob in group])
            if tied.low > tied.high:
                problems.add("[tune] tied", f"no number is within the bounds of all of {', '.join(tied.subjects)}")
        problems.report()
        return list(knobs.values())

    def bounded(self, knob: Knob) -> Knob:
        """A value for all settings yields to one for this setting. Two for this setting must agree."""
        apart = is_tier(knob.key) or knob.key.endswith(".min_tiles")  # no number for all is meant for these
        start, fixed, bounds = (
            {key: value for key, value in self.values[part].items() if key != ALL or not apart}
            for part in ("start", "fixed", "bounds")
        )
        first = start.get(knob.key, start.get(ALL, knob.start))
        low, high = bounds.get(knob.key, bounds.get(ALL, (min(knob.low, first), max(knob.high, first))))
        if (value := fixed.get(knob.key, fixed.get(ALL))) is not None:
            if knob.key in bounds and not low <= value <= high:
                raise InputError(f"is fixed at {value}, outside its bounds of {low} to {high}: drop one of the two")
            return replace(knob, start=value, low=value, high=value)
        if knob.key in start and not low <= first <= high:
            raise InputError(f"starts at {first}, outside its bounds of {low} to {high}")
        return replace(knob, start=min(max(first, low), high), low=low, high=high)


def _flat(table: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return flatten(table)
    except ValueError as error:
        raise InputError(str(error)) from None


def _whole(value: object) -> int:
    number = as_int(value)
    if abs(number) > MAX_POINTS:
        raise InputError(f"{number} is beyond the limit of {MAX_POINTS}")
    return number
