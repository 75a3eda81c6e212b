"""Tuning: the search for prices, thresholds or role points that meet their studies' targets."""

from analysis.outcome import Finding, Outcome
from analysis.search.advice import too_short
from analysis.spec.experiment import Experiment
from analysis.spec.plan import Lab
from analysis.studies.actions.gauge import PRICE_MEASURES
from analysis.studies.actions.targets import Targets, check_targets
from analysis.studies.seating import table_in_words
from analysis.studies.study import Study
from analysis.studies.tasks.gauge import TaskBands
from analysis.studies.tasks.measures import MEASURES as TASK_MEASURES
from analysis.studies.tiles import bands
from analysis.studies.tune import figures
from analysis.studies.tune.findings import findings
from analysis.studies.tune.space import Space
from analysis.studies.tune.tuning import Tuning
from sim.errors import InputError
from sim.model import RuleSet

DEFAULT_GAMES = 400_000
FEWEST_GAMES = 1_000
STUDY_OF = {"action": "actions", "task": "tasks", "role": "tiles"}


def check(experiment: Experiment, rules: RuleSet) -> None:
    if experiment.variants or experiment.sweep:
        raise InputError("tuning takes no [variants] or [sweep]: play those with `carcasim run`, or give [tune.bounds]")
    space = Space.of(experiment, rules)
    if space.ids("action"):
        check_targets(experiment, rules)
    elif experiment.targets:
        raise InputError("[targets] is for prices, and none is tuned: the bands of tasks and roles go under [bands]")
    if space.ids("role"):
        bands.settings_of(experiment)
    else:
        TaskBands.of(experiment)


def run(lab: Lab) -> Outcome:
    tuning = Tuning(lab, Space.of(lab.experiment, lab.rules), lab.ledger)
    tuning.run()
    outcome = Outcome(
        "What should the actions cost?" if tuning.prices else "Which numbers would be fair?",
        f"Games of {table_in_words(lab.rules, lab.players)}. Whole numbers were searched on some deals, and the best "
        "confirmed on fresh ones. Only the confirming figures are results.",
        lab.rules,
        tuning.ledger.frame(),
        assumptions=[Targets.of(lab.experiment).describe()] if tuning.prices else [],
    )
    if lab.games < FEWEST_GAMES:
        outcome.findings.append(too_short("these settings", DEFAULT_GAMES))
    elif not tuning.confirmed:
        outcome.findings.append(Finding("The search is not finished.", advice="Run the same command to carry on."))
    else:
        outcome.findings, outcome.charts, outcome.tables = (
            findings(tuning),
            figures.charts(tuning),
            figures.tables(tuning),
        )
        outcome.recommended = tuning.settings
        outcome.recommended_study = next(study for kind, study in STUDY_OF.items() if tuning.space.ids(kind))
    return outcome


STUDY = Study(
    "Search for fair prices, or for other whole-number settings.",
    check=check,
    run=run,
    measures=(*PRICE_MEASURES, *TASK_MEASURES, "edge_per_use", "take_rate", "setting"),
    most_games=DEFAULT_GAMES,
    seconds=2400,
    defaults={"team": True},
)
