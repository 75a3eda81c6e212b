"""The [tune] table: which settings are searched, from where, and within which bounds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from analysis.search.search import Knob
from analysis.spec.experiment import Experiment, flatten
from analysis.studies.actions.targets import on_sale
from analysis.studies.tasks import thresholds
from analysis.studies.teams.settings import as_range
from analysis.studies.tiles import advice
from analysis.studies.tiles.subjects import judged_roles, playable_roles
from sim.errors import InputError, unknown
from sim.limits import MAX_POINTS
from sim.model import RuleSet
from sim.sets import change, settings_of
from sim.sets.problems import Problems
from sim.sets.values import as_id, as_int, as_list, as_text

KEYS = ("what", "start", "fixed", "bounds")
ALL = "all"
HIGHEST_PRICE = 40
MOST_KNOBS = 40


@dataclass(frozen=True)
class Space:
    knobs: tuple[Knob, ...]
    fixed: Mapping[str, int]  # by rule key

    def ids(self, kind: str) -> list[str]:
        """The actions, tasks or roles that have a setting searched."""
        subjects = (knob.subject.partition(":") for knob in self.knobs)
        return list(dict.fromkeys(name for own_kind, _, name in subjects if own_kind == kind))

    @classmethod
    def of(cls, experiment: Experiment, rules: RuleSet) -> "Space":
        problems = Problems()
        table = _Table(rules, experiment.tune, problems)
        problems.report()
        knobs: list[Knob] = []
        fixed: dict[str, int] = {}
        for knob in table.chosen():
            with problems.at(f"[tune] {knob.key}"):
                knob = table.bounded(knob)
                for value in (knob.low, knob.high):
                    change(rules, dict.fromkeys(knob.keys, value))
                if knob.low == knob.high:
                    fixed |= dict.fromkeys(knob.keys, knob.low)
                else:
                    knobs.append(knob)
        problems.report()
        if not knobs:
            raise InputError("[tune] leaves nothing to search: free a fixed setting, or widen some bounds")
        if len(knobs) > MOST_KNOBS:
            raise InputError(
                f"[tune] has {len(knobs)} settings to search, more than the limit of {MOST_KNOBS}: fix some"
            )
        return cls(tuple(knobs), fixed)


def _groups(rules: RuleSet) -> dict[str, list[Knob]]:
    return {
        "prices": [
            Knob(f"action.{action.id}.price", action.price, 0, max(HIGHEST_PRICE, action.price), effect=-1)
            for action in on_sale(rules)
        ],
        "thresholds": [thresholds.knob(task) for task in thresholds.adjustable(rules)],
        "roles": [knob for role in judged_roles(rules) if (knob := advice.knob(rules, role))],
    }


class _Table:
    """A setting is named by its action, task or role alone, or by its whole rule key."""

    def __init__(self, rules: RuleSet, written: Mapping[str, Any], problems: Problems) -> None:
        self.rules, self.groups = rules, _groups(rules)
        roles = [knob for role in playable_roles(rules) if (knob := advice.knob(rules, role))]
        usual = [*roles, *self.groups["thresholds"], *self.groups["prices"]]
        self.known = {
            **self._other_keys(usual),
            **{k.key: k for k in usual},
            **{k.subject.partition(":")[2]: k for k in usual},
        }
        self.what: list[Knob] | None = None
        self.values: dict[str, dict[str, Any]] = {"start": {}, "fixed": {}, "bounds": {}}
        with problems.at("[tune]"):
            for key, value in _flat(written).items():
                with problems.at(f"[tune] {key}"):
                    self._take(*key.lower().partition(".")[::2], value)

    def _other_keys(self, usual: list[Knob]) -> dict[str, Knob]:
        """Any other whole number of a subject that has a band."""
        numbers = {key: value for key, value in settings_of(self.rules).items() if type(value) is int}
        knobs = (Knob(key, value, min(value, 0), min(max(3 * value, 12), MAX_POINTS)) for key, value in numbers.items())
        subjects = {knob.subject for knob in usual}
        return {knob.key: knob for knob in knobs if knob.subject in subjects}

    def _take(self, part: str, name: str, value: object) -> None:
        if part not in KEYS or (part == "what" and name):
            raise InputError(unknown("key", part, KEYS))
        if part == "what":
            self.what = [knob for item in as_list(value) for knob in self._group(as_id(as_text(item)))]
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
            hint = (
                "add the set that defines them to sets, or name a role" if name == "roles" else "they need team = true"
            )
            raise InputError(f"these rules have no {name} to tune: {hint}")
        return self.groups[name]

    def _find(self, name: str, *others: str) -> Knob:
        by_spelling = {key.replace("_", "-"): knob for key, knob in self.known.items()}
        if knob := by_spelling.get(as_id(name).replace("_", "-")):
            return knob
        raise InputError(unknown("setting", name, [*others, *reversed(self.known)]))

    def chosen(self) -> list[Knob]:
        """What is asked for, by default the prices or else the roles, and whatever else is given a value."""
        asked = self.what if self.what is not None else self.groups["prices"] or self.groups["roles"]
        named = [self.known[key] for values in self.values.values() for key in values if key != ALL]
        knobs = {knob.key: knob for knob in [*asked, *named]}
        return [replace(knob, also=tuple(key for key in knob.also if key not in knobs)) for knob in knobs.values()]

    def bounded(self, knob: Knob) -> Knob:
        """A value for all settings yields to one for this setting. Two for this setting must agree."""
        start, fixed, bounds = (self.values[part] for part in ("start", "fixed", "bounds"))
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
