"""The findings of a tuning."""

from analysis.outcome import Finding
from analysis.stats import Estimate
from analysis.studies.tune.findings import Facts
from reports.model import Row, Statement
from reports.text import listed, sentences
from reports.words import names
from reports.words.common import now_to_try
from reports.words.figures import figure
from reports.words.run import Run, words
from reports.words.settings import changed, paid_for, value_now
from reports.words.sureness import plain_verdict
from reports.words.tasks import task_change, task_of
from reports.words.teams import OBSTACLES, both, moving, rules_of


def _place(run: Run) -> str:
    return "answer" if run.outcome.experiment.study == "tune" else ""


def _missed(run: Run, rows: tuple[Estimate, ...]) -> str:
    whole = ("game:all", "prices:all")
    told = (
        f"the {names.label(run.rules, row)}"
        if row.subject in whole
        else names.the(rules_of(run, row.variant), row.subject)
        for row in rows
    )
    return listed(dict.fromkeys(told), most=3)


def _no_card(run: Run) -> str:
    return " No card is printed." * bool(run.rules.team)


@words("no better")
def no_better(finding: Finding, run: Run) -> Statement:
    assert finding.advice
    if finding.advice.step == "leave":
        return Statement("The present numbers meet every aim, so leave them as they are.", place="answer")
    if finding.advice.step == "more games":
        told = f"Too few games were played to find numbers that are clearly better.{_no_card(run)}"
        advice = f"Run it again with --games {finding.advice.games}."
        return Statement(told, advice=advice, place="answer" if _place(run) else "warning")
    old, new, *left = finding.figures
    return Statement(
        f"The search found no numbers that are clearly better.{_no_card(run)}",
        f"The present ones lie {figure(old, unit=False)} from the aims, where 0 meets them all, and the best that was "
        f"found {figure(new, unit=False)}.",
        advice=f"Free more under [tune], or change the rules of {_missed(run, tuple(left))}." * bool(left),
        place="answer" if _place(run) else "warning",
    )


@words("tuned")
def tuned(finding: Finding, run: Run) -> Statement:
    assert finding.advice
    (new, old, *left), settings, after = finding.figures, finding.advice.settings, run.facts(Facts).rules
    thing = "price list" if all(key.endswith(".price") for key in settings) else "set of rules"
    headline = {
        "fair": f"The advised {thing} meets every aim.",
        "unfair": f"The advised {thing} comes nearest to the aims, but misses them for {_missed(run, tuple(left))}.",
    }.get(finding.verdict, f"The advised {thing} is clearly better, but the games are too few to call it fair.")
    tasks = dict.fromkeys(f"task:{key.split('.')[1]}" for key in settings if key.startswith("task."))
    told = [
        f"{names.the(run.rules if task_of(run.rules, t) else after, t)} ({task_change(run.rules, after, t)})"
        for t in tasks
    ]
    numbers = {k: v for k, v in settings.items() if not k.startswith("task.") and v != value_now(run.rules, k)}
    retrain = f"With --games {finding.advice.games} it is also tried with players who have learned it."
    return Statement(
        headline,
        f"It changes {listed([*told, *changed(run.rules, numbers)])}. On new deals its distance from the aims is "
        f"{figure(new, unit=False)}, where 0 meets them all; that of the present one is {figure(old, unit=False)}.",
        advice="The numbers are in recommended.toml. Give that file to carcasim run to study them in full.",
        caveat=retrain * bool(finding.advice.games and _place(run)),
        place="answer" if _place(run) else "game",
    )


@words("tuned element")
def tuned_element(finding: Finding[str], run: Run) -> Statement:
    subject, chief, settings = finding.subject, finding.figures[0], finding.advice.settings if finding.advice else {}
    key = next((key for key, value in settings.items() if value != value_now(run.rules, key)), next(iter(settings), ""))
    verdict, numbers = plain_verdict(chief), (now_to_try(run, key, finding), paid_for(run.rules, key)) if key else ()
    return Statement(
        f"{f'At {settings[key]}, ' if key else ''}{run.the(subject)}: {verdict}.",
        sentences(f"The {run.label(chief)} is {moving(both(run, subject, chief.measure)) or figure(chief)}."),
        advice=OBSTACLES.get(finding.facts, ""),
        rows=(Row(run.name(subject), verdict, *numbers),),
    )
