"""An experiment's named variants and its sweep, played on the same deals and reported as paired differences."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from analysis.search.gauge import Gauge, Readings, Setup, miss, take
from analysis.spec.experiment import Experiment
from analysis.spec.plan import Lab
from analysis.spec.questions import written
from analysis.stats import ANY, CHANGE, Ledger, Reading
from sim.errors import InputError
from sim.model import RuleSet
from sim.sets import change

SHARE = 0.6  # of a run's games, when it has variants or a sweep
# Names that no variant may have. The last is of the measures at numbers that were found and are not advised.
UNCHANGED, ADVISED, UNCONFIRMED = RESERVED = ("unchanged rules", "advised", "unconfirmed")


@dataclass(frozen=True)
class Comparison:
    baseline: Readings
    variants: Mapping[str, Readings]
    grid: Mapping[str, Mapping[str, Any]]  # the settings of those variants that are points of the sweep


def grid(experiment: Experiment) -> dict[str, dict[str, Any]]:
    """The sweep's points, by name."""
    if not experiment.sweep:
        return {}
    points = (dict(zip(experiment.sweep, values, strict=True)) for values in product(*experiment.sweep.values()))
    return {written(point): point for point in points}


def check(experiment: Experiment, rules: RuleSet) -> None:
    """Refuse a sweep that has a point which is no game."""
    for name, settings in grid(experiment).items():
        if name in experiment.variants:
            raise InputError(f"variants.{name}: a point of the sweep has this name; choose another")
        try:
            change(rules, settings)
        except InputError as error:
            raise InputError(f"[sweep] at {name}: {error}") from None


def setups(lab: Lab, base: Setup) -> list[Setup]:
    """A variant that names no other players has those of `base`."""
    named = [
        Setup(name, match.rules, base.players if match.players == lab.players else match.players)
        for name, match in lab.variants.items()
    ]
    swept = [base.changed(name, settings) for name, settings in grid(lab.experiment).items()]
    return named + [replace(setup, players=lab.seated(setup.rules, setup.players)) for setup in swept]


def tables(lab: Lab) -> list[Setup]:
    """The rules as asked, and then each variant, at every table of its box."""
    experiment, own = lab.experiment, Setup.of(lab)
    return [
        replace(setup, players=lab.seating(setup.name, setup.rules, seats))
        for setup in (own, *setups(lab, own))
        for seats in experiment.as_variant(setup.name * (setup.name in experiment.variants)).tables
    ]


def settings(experiment: Experiment, name: str) -> Mapping[str, Any]:
    """The rule keys that a variant or a point of the sweep sets."""
    return experiment.variants[name].rules if name in experiment.variants else grid(experiment).get(name, {})


def names(experiment: Experiment) -> set[str]:
    return {*experiment.variants, *grid(experiment)}


def budget(lab: Lab) -> int:
    """The games of the run that go to its variants and sweep; the study has the rest."""
    count = len(lab.variants) + len(grid(lab.experiment))
    return int(lab.games * min(SHARE, count / (count + 2)))


def compare(lab: Lab, gauge: Gauge, ledger: Ledger, base: Setup | None = None) -> Comparison:
    """Spend `budget(lab)`, and enter each variant's measures and their changes (as MEASURE_change).

    The baseline has the empty name, so where its arms are the study's own it costs no further games.
    """
    base = base or Setup.of(lab)
    others = setups(lab, base)
    if not others:
        return Comparison({}, {}, {})
    baseline, *measured = take(lab, gauge, [base, *others], budget(lab) // len(others))
    variants = dict(zip((setup.name for setup in others), measured, strict=True))
    for name, readings in {UNCHANGED: baseline, **variants}.items():
        ledger.add_all(readings.values(), variant=name)
        if any(reading.band for reading in readings.values()):
            ledger.add(miss(readings.values()), variant=name)
    for name, readings in variants.items():
        if targets := [(baseline[key], new) for key, new in readings.items() if new.band and key in baseline]:
            ledger.add(change_of(miss(old for old, _ in targets), miss(new for _, new in targets)), variant=name)
    return enter_changes(lab, ledger, baseline, variants)


def enter_changes(lab: Lab, ledger: Ledger, baseline: Readings, variants: Mapping[str, Readings]) -> Comparison:
    """Of measures that are entered already. The baseline's are entered again, as those of the unchanged rules."""
    for reading in baseline.values() if variants else ():
        if not ledger.get(*reading.key, UNCHANGED):
            ledger.add(reading, variant=UNCHANGED)
    for name, readings in variants.items():
        ledger.add_all(
            (change_of(baseline[key], new) for key, new in readings.items() if key in baseline), variant=name
        )
    return Comparison(baseline, variants, grid(lab.experiment))


def change_of(old: Reading, new: Reading) -> Reading:
    unit = "share difference" if new.unit == "share" else new.unit
    return (new - old).named(new.subject, new.measure + CHANGE, unit, limits=ANY)
