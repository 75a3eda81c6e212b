"""Task difficulty: is each task worth the points that it pays?"""

from analysis.outcome import Outcome
from analysis.search import variants
from analysis.search.findings import add_comparison
from analysis.search.space import for_advice
from analysis.spec.experiment import Experiment
from analysis.spec.plan import Lab
from analysis.studies.study import Study
from analysis.studies.tasks import measures
from analysis.studies.tasks.findings import Facts, findings
from analysis.studies.tasks.gauge import TaskBands, TaskGauge, dealt_tasks
from analysis.studies.tasks.plan import ALL_CHECKS_FROM, DEFAULT_GAMES, Plan
from analysis.studies.teams.settings import need_teams
from sim.errors import InputError
from sim.model import RuleSet


def check(experiment: Experiment, rules: RuleSet) -> None:
    need_teams(experiment)
    TaskBands.of(experiment)
    for_advice(experiment, rules, [])
    for task in set(experiment.in_focus("task")) - set(dealt_tasks(rules)):
        raise InputError(f"focus: no hand has a place for the task {task}: team.hand lists the points of those dealt")


def run(lab: Lab) -> Outcome:
    bands, plan = TaskBands.of(lab.experiment), Plan.of(lab)
    plan.play(lab)
    study = measures.measure(lab, plan, bands)
    if plan.advice_games and not study.knobs():
        plan = plan.without_advice()
        lab.play([plan.games])
        study = measures.measure(lab, plan, bands)  # every row is entered again
    measures.advise_thresholds(lab, study, bands)
    comparison = variants.compare(lab, TaskGauge(study.turn, bands.win_share), study.ledger)
    found = findings(study, lab.rows(plan.games))
    thorough = lab.games - variants.budget(lab) >= ALL_CHECKS_FROM
    outcome = Outcome.of(lab, study.ledger, found, Facts(bands, study.turn, study.hands, thorough))
    outcome.recommended = study.advice.settings if study.advice else None
    return add_comparison(outcome, comparison)


STUDY = Study(
    "How hard each secret task is, and whether it sits in the right tier.",
    check=check,
    run=run,
    measures=measures.MEASURES,
    most_games=DEFAULT_GAMES,
    seconds=600,
    defaults={"team": True},
    subjects=("task",),
)
