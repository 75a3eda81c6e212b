"""The studies that there are. Each is a package here with a `STUDY`."""

from importlib import import_module

from analysis.studies.study import Study
from sim.errors import InputError, unknown

STUDIES = ("games", "tournament", "tiles", "tasks", "actions", "tune")


def study_named(name: str) -> Study:
    if name not in STUDIES:
        raise InputError(unknown("study", name, STUDIES))
    study: Study = import_module(f"analysis.studies.{name}").STUDY
    return study
