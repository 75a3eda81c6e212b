"""The findings on tasks."""

from collections.abc import Mapping
from typing import Any

from analysis.outcome import WITHHELD, Finding
from analysis.stats import UNDECIDED, is_flagged, scarce
from analysis.studies.tasks.findings import Facts
from analysis.studies.tasks.hands import Hands
from analysis.studies.tasks.plan import ALONE
from analysis.studies.teams.tasks import IN_GAME
from analysis.studies.tune import findings as tuning
from analysis.studies.tune.deck import SAVED
from reports.model import Row, Statement
from reports.text import listed, quoted, sentences
from reports.words import names
from reports.words.common import longer_run
from reports.words.figures import figure
from reports.words.run import Run, words
from reports.words.sureness import plain_verdict
from reports.words.teams import OBSTACLES, both, moving, rules_of
from sim.english import find
from sim.model import RuleSet, Task
from sim.words import counted, describe_task


def task_of(rules: RuleSet, subject: str) -> Task | None:
    return next((task for task in rules.tasks if subject == f"task:{task.id}"), None)


@words("task")
def task(finding: Finding[str], run: Run) -> Statement:
    subject, chief = finding.subject, finding.figures[0]
    rules, verdict = rules_of(run, chief.variant), plain_verdict(chief)
    own, wins, done = find("task", rules.tasks, chief.id), both(run, subject, "win_share"), both(run, subject, IN_GAME)
    judged = (
        f": {verdict}"
        if finding.verdict in (UNDECIDED, WITHHELD)
        else f" is {verdict} for {counted(own.points, 'point')}"
    )
    alone, facts = run.row(subject, "fulfilled", ALONE), run.has(Facts)
    evidence = sentences(
        describe_task(rules, own.id),
        f"Its holders win {moving(wins)} of games, and {moving(done)} of them fulfil it." * bool(wins and done),
        f"A team with no other task does so by turn {facts and facts.turn} in {figure(alone)}." * (not scarce(alone)),
    )
    advice, change = _advice(run, finding)
    note = f"wins {moving(wins, briefly=True)}; fulfilled {moving(done, briefly=True)}" * bool(wins and done)
    row = Row(f"{names.name(rules, subject)} ({own.points}\N{NO-BREAK SPACE}pt)", verdict, change, note=note)
    return Statement(f"{names.the(rules, subject)}{judged}.", evidence, advice=advice, rows=(row,))


def _advice(run: Run, finding: Finding[str]) -> tuple[str, str]:
    """In full, and for the sheet."""
    advice, obstacle = finding.advice, OBSTACLES.get(finding.facts, "")
    if advice and advice.step == "more games":
        return longer_run(advice.games), ""
    if not (advice and advice.settings):
        return obstacle, "another rule" if obstacle else "keep" * (
            not is_flagged(finding.verdict) and finding.verdict != UNDECIDED
        )
    facts = run.facts(tuning.Facts)
    change, new = task_change(run.rules, facts.rules, finding.subject), task_of(facts.rules, finding.subject)
    text = (
        f"It then reads: {describe_task(facts.rules, new.id)}"
        if new and finding.figures[0].variant != facts.after
        else ""
    )
    return sentences(f"Change it: {change}.", text, buys(run, finding.subject), obstacle), change


def task_change(before: RuleSet, after: RuleSet, subject: str) -> str:
    old, new = task_of(before, subject), task_of(after, subject)
    if not (old and new):
        return "none → a new task" if new else "in the deck → left out"
    told: Mapping[str, Any] = {
        "threshold": f"ask {old.threshold} → {new.threshold}",
        "points": f"{old.points} → {counted(new.points, 'task point')}",
        "min_tiles": f"tiles that must lie {old.min_tiles} → {new.min_tiles}",
        "bonus": f"bonus {old.bonus} → {new.bonus}",
        "min_size": f"least size {old.min_size} → {new.min_size} tiles",
        "size": f"of {old.size} → {new.size} tiles",
        "own": " → ".join("scored by the team" if each.own else "anyone's" for each in (old, new)),
    }
    return "; ".join(text for field, text in told.items() if getattr(old, field) != getattr(new, field))


def buys(run: Run, subject: str) -> str:
    saved, casual = (run.row(subject, measure, run.facts(tuning.Facts).after or "") for measure in SAVED)
    return (
        f"By the search's games, undoing this alone would move the better hand's wins by {figure(saved, signed=True)}, "
        f"and among casual players by {figure(casual, signed=True, unit=False)}."
    ) * (saved.value is not None)


@words("hands")
def hands(finding: Finding[Hands], run: Run) -> Statement:
    best, worst = (
        listed(quoted(run.name(f"task:{t}")) for t in hand) for hand in (finding.facts.best, finding.facts.worst)
    )
    return Statement(
        f"The best hand wins {figure(finding.figures[0])} of games, and the worst {figure(finding.figures[1])}.",
        f"The best hand is {best}. The worst hand is {worst}. They were picked on other deals than these.",
    )


@words("pairs")
def pairs(finding: Finding, run: Run) -> Statement:
    told = (f"{run.name(row.subject)} ({figure(row, signed=True)})" for row in finding.figures[:3])
    return Statement(
        "Some tasks are worth more, or less, in one hand than apart.",
        f"These pairs win more or less often than their two tasks add up to: {'; '.join(told)}.",
    )
