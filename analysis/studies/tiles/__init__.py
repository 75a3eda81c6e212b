"""The `tiles` study: is an expansion in line with what the publisher has printed, and what would be better?"""

from analysis.search.space import for_advice
from analysis.spec.experiment import Experiment
from analysis.studies import misplay
from analysis.studies.study import Study
from analysis.studies.tiles import choices, details, measure
from analysis.studies.tiles.contents import shuffled_tiles
from analysis.studies.tiles.elements import elements_of
from analysis.studies.tiles.settings import aims_of, bands_of
from analysis.studies.tiles.study import run
from analysis.subject import Subject
from sim.errors import InputError
from sim.model import RuleSet

NOT_JUDGED = {
    "role": "nobody can take it",
    "rule": "it is switched off, or only serves a figure or a token: name that",
    "token": "it pays nothing by itself: name the rule that pays for it",
    "figure": "nobody has it, or it has no rules of its own: name its role",
    "marking": "it changes no feature's pay: name the role or rule that reads it",
}


def check(experiment: Experiment, rules: RuleSet) -> None:
    bands_of(experiment)
    aims_of(experiment, rules)
    for_advice(experiment, rules, [])
    judged = {each.subject for each in elements_of(rules, experiment.focus)}
    for subject in set(experiment.focus) - judged - {f"group:{tile.group}" for tile in shuffled_tiles(rules)}:
        why = NOT_JUDGED.get(Subject(subject).kind, "chance does not decide who draws it")
        raise InputError(f"focus: {subject} cannot be judged under these rules, since {why}")


STUDY = Study(
    "Whether all that an expansion adds is in line with the official sets, and which numbers would be better.",
    check=check,
    run=run,
    measures=(*measure.MEASURES, *details.MEASURES, *choices.MEASURES),
    most_games=200_000,
    seconds=185,
    subjects=("role", "tile", "group", "figure", "token", "rule", "marking"),
    defaults={"sets": ("base", "millers-beekeepers")},
    stages=(misplay.AUDIT_OF_TABLES,),
    forks=choices.likely_to_fork,
)
