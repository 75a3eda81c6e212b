"""What the studies of the team variant ask of an experiment."""

from analysis.spec.experiment import Experiment
from sim.errors import InputError


def need_teams(experiment: Experiment) -> None:
    if not experiment.team:
        raise InputError(f"the {experiment.study} study is of the team variant: leave out team = false")
