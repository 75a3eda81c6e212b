"""What a designer may set: the [bands] that stand in for ours, and the [aims] that name one precedent."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import BeforeValidator, Field

from analysis.spec import questions
from analysis.spec.experiment import Experiment, flatten
from analysis.spec.settings import as_number, as_range, read_table
from analysis.stats import Band
from analysis.studies.tiles import precedents
from analysis.studies.tiles.contents import base_roles
from analysis.studies.tiles.elements import elements_of
from analysis.studies.tiles.measure import chief_measure
from analysis.studies.tiles.precedents import Precedent
from analysis.studies.tiles.whole_game import HUGE_SCORING
from analysis.subject import Subject
from sim.errors import InputError, unknown
from sim.limits import MAX_POINTS
from sim.model import Part, RuleSet
from sim.sets.problems import Problems
from sim.sets.values import as_id, as_key, shown

IDLE_BANDS = ("edge_per_use", "take_rate", "decides")  # an experiment may hold them, and they set nothing


def _ends(value: object) -> Band:
    low, high = as_range(value)
    if low == high or max(abs(low), abs(high)) > MAX_POINTS:
        raise InputError(f"expected two different numbers of points from -{MAX_POINTS} to {MAX_POINTS}")
    return low, high


Points = Annotated[float, Field(gt=0, le=MAX_POINTS), BeforeValidator(as_number)]


class Bands(Part):
    draw_value: Annotated[Band | None, BeforeValidator(_ends)] = None  # in points; by default from the precedents
    choice_cost: Points = 0.25  # what always taking one option must cost per decision, in a real choice
    huge_scoring: Points = HUGE_SCORING


def bands_of(experiment: Experiment) -> Bands:
    return read_table(Bands, {k: v for k, v in experiment.bands.items() if as_key(k) not in IDLE_BANDS}, "bands")


def idle_settings(experiment: Experiment) -> list[str]:
    """Those that the experiment gives, and that the standard has no use for."""
    idle = [f"[bands] {key}" for key in experiment.bands if as_key(key) in IDLE_BANDS]
    return idle + [f"[targets] {key}" for key in experiment.targets]


def aims_of(experiment: Experiment, rules: RuleSet) -> Mapping[str, Precedent]:
    """By subject. One InputError lists all that is wrong."""
    elements = {each.subject: each for each in elements_of(rules, [f"role:{r}" for r in base_roles(rules)]).single}
    found, problems = dict[str, Precedent](), Problems()
    try:
        written = flatten(experiment.aims)
    except ValueError as error:
        raise InputError(f"[aims]: {error}") from None
    for name, aim in written.items():
        with problems.at(f"[aims] {name}"):
            subject = questions.find(name, list(elements), "role, figure, marking, rule or token")
            found[subject] = _precedent(aim, chief_measure(elements[Subject(subject)]))
    problems.report()
    return found


def _precedent(name: object, measure: str) -> Precedent:
    printed = [each for each in precedents.shipped() if each.kind not in ("tile", "set")]
    names = {key: each for each in printed[::-1] for key in (*map(as_id, each.names), each.subject, *each.parts)}
    fitting = [Subject(part).id for each in printed if measure in each.figures for part in each.parts]
    if not isinstance(name, str):
        raise InputError(f'expected a precedent in quotes, such as "monk", not {shown(name)}')
    if not (found := names.get(as_id(name.lower().removeprefix("the ")))):
        raise InputError(f"{unknown('precedent', name, fitting)}. `carcasim show precedents` lists them")
    if measure not in found.figures:
        raise InputError(f"{name!r} is not measured as this is: choose from {', '.join(fitting)}")
    return found
