"""Task difficulty: is each task worth the points that it pays?"""

from analysis.outcome import Outcome
from analysis.search import telling, variants
from analysis.spec.experiment import Experiment
from analysis.spec.plan import Lab
from analysis.stats import listed
from analysis.studies.seating import table_in_words
from analysis.studies.study import Study
from analysis.studies.tasks import figures, measures
from analysis.studies.tasks.findings import Teller
from analysis.studies.tasks.gauge import TaskBands, TaskGauge, dealt_tasks
from analysis.studies.tasks.plan import ALL_CHECKS_FROM, DEFAULT_GAMES, Plan
from analysis.studies.teams.settings import need_teams
from analysis.studies.teams.words import quoted, task_names
from sim.model import RuleSet


def check(experiment: Experiment, rules: RuleSet) -> None:
    need_teams(experiment)
    TaskBands.of(experiment)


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
    outcome = Outcome(
        "How hard are the tasks?",
        f"Games of {table_in_words(lab.rules, lab.players)}. Hands are dealt at random, so what befalls a task's "
        "holders is the task's doing.",
        lab.rules,
        study.ledger.frame(),
        Teller(study, lab.rows(plan.games)).findings(),
        figures.charts(study),
        figures.tables(study),
        _assumptions(lab, bands),
        recommended=study.advice.settings if study.advice else None,
    )
    telling.tell(outcome, comparison, study.ledger)
    return outcome


def _assumptions(lab: Lab, bands: TaskBands) -> list[str]:
    notes = [
        f"A task is fine when its win share lies within {100 * bands.win_share:g} percentage points of its tier's "
        "median. This band is a setting: win_share under [bands].",
        "Verdicts are from games with no exchange of tasks on sale. The other actions are on sale at the rules' "
        "prices.",
    ]
    if lab.games - variants.budget(lab) < ALL_CHECKS_FROM:
        notes.append(
            "Only the rulings that define a task were tried in their other reading. From "
            f"--games {ALL_CHECKS_FROM} on, all rulings are, and other layouts of any stand-in tiles."
        )
    if undealt := [quoted(name) for task, name in task_names(lab.rules).items() if task not in dealt_tasks(lab.rules)]:
        notes.append(f"No hand has a place for {listed(undealt)}: team.hand lists the points of the tasks dealt.")
    return notes


STUDY = Study(
    "How hard each secret task is, and whether it sits in the right tier.",
    check=check,
    run=run,
    measures=measures.MEASURES,
    most_games=DEFAULT_GAMES,
    seconds=600,
    defaults={"team": True},
)
