"""Tuning: the search for prices, thresholds or role points that meet their studies' targets."""

from analysis.outcome import Finding, Outcome, Suggestion
from analysis.spec.experiment import Experiment
from analysis.spec.plan import Lab
from analysis.stats import UNDECIDED
from analysis.studies.actions.gauge import PRICE_MEASURES
from analysis.studies.actions.targets import Targets, check_targets
from analysis.studies.study import Study
from analysis.studies.tasks.gauge import TaskBands
from analysis.studies.tasks.measures import MEASURES as TASK_MEASURES
from analysis.studies.tiles.measure import MEASURES as ELEMENT_MEASURES
from analysis.studies.tiles.settings import aims_of, bands_of
from analysis.studies.tune.findings import Facts, findings
from analysis.studies.tune.space import space_of
from analysis.studies.tune.tuning import Tuning
from sim.errors import InputError
from sim.model import RuleSet

DEFAULT_GAMES = 400_000
FEWEST_GAMES = 1_000
STUDY_OF = {
    "action": "actions",
    "task": "tasks",
}


def check(experiment: Experiment, rules: RuleSet) -> None:
    if experiment.variants or experiment.sweep:
        raise InputError("tuning takes no [variants] or [sweep]: play those with `carcasim run`, or give [tune.bounds]")
    space = space_of(experiment, rules)
    if space.ids("action"):
        check_targets(experiment, rules)
    elif experiment.targets:
        raise InputError("[targets] is for prices, and none is tuned: the bands of tasks and roles go under [bands]")
    if space.elements:
        bands_of(experiment)
        aims_of(experiment, rules)
    else:
        TaskBands.of(experiment)


def run(lab: Lab) -> Outcome:
    tuning = Tuning(lab, space_of(lab.experiment, lab.rules), lab.ledger)
    tuning.run()
    if lab.games < FEWEST_GAMES or not tuning.confirmed:
        advice = Suggestion("more games", games=DEFAULT_GAMES if lab.games < FEWEST_GAMES else lab.games)
        return Outcome.of(lab, tuning.ledger, [Finding("untuned", verdict=UNDECIDED, advice=advice)])
    facts = [
        Facts(tuning.before, tuning.settings, list(tuning.space.fixed)),
        *[Targets.of(lab.experiment)] * tuning.prices,
    ]
    outcome = Outcome.of(lab, tuning.ledger, findings(tuning), *facts)
    outcome.recommended = tuning.settings if tuning.better else None
    outcome.recommended_study = next((study for kind, study in STUDY_OF.items() if tuning.space.ids(kind)), "tiles")
    return outcome


STUDY = Study(
    "Search for fair prices, or for other whole-number settings.",
    check=check,
    run=run,
    measures=(*PRICE_MEASURES, *TASK_MEASURES, *ELEMENT_MEASURES, "setting"),
    most_games=DEFAULT_GAMES,
    seconds=2400,
    defaults={"team": True},
    subjects=("action", "task", "role", "token", "rule"),
)
