"""The studies that there are. Each is a package here with a `STUDY`."""

from dataclasses import replace
from importlib import import_module

from analysis.studies.study import Study
from sim.errors import InputError, unknown

STUDIES = ("games", "tournament", "tiles", "tasks", "actions", "tune")
CALIBRATED = ("tasks", "actions", "tune")  # their findings are held against the audit once they are made


def study_named(name: str) -> Study:
    if name not in STUDIES:
        raise InputError(unknown("study", name, STUDIES))
    study: Study = import_module(f"analysis.studies.{name}").STUDY
    if name not in CALIBRATED:
        return study
    return replace(study, stages=(import_module("analysis.studies.misplay").CALIBRATION, *study.stages))
