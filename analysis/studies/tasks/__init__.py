"""Task difficulty: does the deal of hands decide the game, and is each task worth the points that it pays?"""

from analysis.outcome import Outcome
from analysis.search import variants
from analysis.search.findings import add_comparison
from analysis.spec.experiment import Experiment
from analysis.spec.plan import Lab
from analysis.studies.study import Study
from analysis.studies.tasks import measures
from analysis.studies.tasks.findings import Facts, findings
from analysis.studies.tasks.plan import ALL_CHECKS_FROM, DEFAULT_GAMES, Plan
from analysis.studies.teams.aims import TaskBands, check_bands, need_teams
from analysis.studies.teams.tasks import TaskGauge, dealt_tasks
from analysis.studies.tune import MEASURES, advised
from analysis.studies.tune.space import advice_space
from sim.errors import InputError
from sim.model import RuleSet

SEARCHED = ("thresholds", "tiers")


def check(experiment: Experiment, rules: RuleSet) -> None:
    need_teams(experiment)
    check_bands(experiment, rules)
    advice_space(experiment, rules, SEARCHED)
    for task in set(experiment.in_focus("task")) - set(dealt_tasks(rules)):
        raise InputError(f"focus: no hand has a place for the task {task}: team.hand lists the points of those dealt")


def run(lab: Lab) -> Outcome:
    bands, plan = TaskBands.of(lab.experiment), Plan.of(lab)
    plan.play(lab)
    present, turn, hands = measures.measure(lab, plan, bands)
    facts = Facts(turn, hands, lab.games - variants.budget(lab) >= ALL_CHECKS_FROM)
    outcome = Outcome.of(lab, lab.ledger, findings(lab, plan, hands), bands, facts)
    outcome = advised(lab, outcome, SEARCHED, present, plan.advice_games, DEFAULT_GAMES)
    return add_comparison(outcome, variants.compare(lab, TaskGauge(bands), lab.ledger))


STUDY = Study(
    "Whether the deal of hands decides the game, and how hard each secret task is.",
    check=check,
    run=run,
    measures=(*MEASURES, *measures.MEASURES),
    most_games=DEFAULT_GAMES,
    seconds=1600,
    defaults={"team": True},
    subjects=("task",),
)
