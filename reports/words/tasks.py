"""The findings on tasks."""

from analysis.outcome import WITHHELD, Finding
from analysis.stats import FINE, UNDECIDED, scarce
from analysis.studies.tasks.findings import Facts
from analysis.studies.tasks.hands import Hands
from analysis.studies.tasks.measures import OTHER_TIER, OUT_OF_ORDER
from analysis.studies.tasks.plan import ALONE, WITH_EXCHANGE
from analysis.studies.tasks.thresholds import adjustable
from reports.model import Row, Statement
from reports.text import listed, quoted, sentences
from reports.words.common import longer_run, now_to_try
from reports.words.figures import figure, rough
from reports.words.run import Run, words
from reports.words.sureness import plain_verdict
from sim.words import counted, describe_task

SELDOM = 0.05  # of its holders


def task_points(run: Run, subject: str) -> int:
    return next(task.points for task in run.rules.tasks if subject == f"task:{task.id}")


@words("task")
def task(finding: Finding, run: Run) -> Statement:
    subject, own = finding.subject, task_points(run, finding.subject)
    share, done, tier = (run.row(subject, measure) for measure in ("win_share", "fulfilled", "fitting_tier"))
    fitting = own if tier.value is None else int(tier.value)
    verdict = plain_verdict(share) if finding.verdict in (UNDECIDED, WITHHELD) else finding.verdict
    verdict = f"too {'hard' if fitting > own else 'easy'}" if verdict == OTHER_TIER else verdict
    headline = f"{run.the(subject)} is {verdict} for {counted(own, 'point')}."
    if finding.verdict in (UNDECIDED, WITHHELD):
        headline = f"{run.the(subject)}: {verdict}."
    usual = {measure: figure(run.row(f"tier:{own}", measure)) for measure in ("win_share", "fulfilled")}
    exchanging, alone = run.row(subject, "win_share", WITH_EXCHANGE), run.row(subject, "fulfilled", ALONE)
    evidence = sentences(
        describe_task(run.rules, subject[5:]),
        f"Teams that are dealt it win {figure(share)} of games, against {usual['win_share']} with a middling "
        f"{own}-point task." * (share.value is not None),
        f"If tasks can be exchanged, they win {figure(exchanging)}." * (exchanging.value is not None),
        f"By turn {run.facts(Facts).turn}, {figure(done)} have fulfilled it, against {usual['fulfilled']}."
        * (done.value is not None),
        f"A team with no other task does so in {figure(alone)} of games." * (alone.value is not None),
    )
    advice, numbers = _advice(run, finding, own, fitting, verdict)
    row = Row(f"{run.name(subject)} ({own} pt)", verdict, *numbers, note=_briefly(run, finding, own))
    return Statement(headline, evidence, advice=advice, rows=(row,))


def _briefly(run: Run, finding: Finding, own: int) -> str:
    """The figure that decides, beside its tier's: 39% of wins can be fine in one tier, and 43% too few in another."""
    measure = "fulfilled" if finding.figures[0].measure == "fulfilled" else "win_share"
    row, usual, done = (
        run.row(finding.subject, measure),
        run.row(f"tier:{own}", measure),
        run.row(finding.subject, "fulfilled"),
    )
    if finding.verdict == WITHHELD or scarce(row) or usual.value is None:
        return ""
    share, beside = rough(row.value, "share"), f"usual for {own} pt: {rough(usual.value, 'share')}"
    if measure == "fulfilled":
        return f"{share} fulfil it in time ({beside})"
    seldom = finding.verdict != UNDECIDED and not scarce(done) and done.reading.value < SELDOM
    return f"its teams win {share} ({beside})" + f"; only {rough(done.value, 'share')} fulfil it" * seldom


def _advice(run: Run, finding: Finding, own: int, fitting: int, verdict: str) -> tuple[str, tuple[str, str]]:
    """In full, and for the sheet."""
    advice, key = finding.advice, f"task.{finding.subject[5:]}.threshold"
    if advice is None or advice.step == "leave":
        return "Leave it as it is." * bool(advice), ("keep" * (finding.verdict == FINE or bool(advice)), "")
    sure = run.row(finding.subject, "fitting_tier").flagged
    moved = f"As it stands, it is {'probably ' * (not sure)}worth {counted(fitting, 'task point')}." * (fitting != own)
    if advice.step == "change" and key in advice.settings:
        after = f" With all the numbers to try, it is {plain_verdict(advice.after)}." if advice.after else ""
        told = f"Ask for {advice.settings[key]} in place of its present number.{after}"
        return sentences(told, moved), (now_to_try(run, key, finding), "as the number it asks for")
    told = (
        longer_run(advice.games)
        if advice.step == "more games"
        else "No number was found that it could ask for instead."
    )
    if finding.subject[5:] not in [each.id for each in adjustable(run.rules)]:
        told = "It has no number to change" + ("." if moved else ", so change what it asks.")
    if moved:
        return sentences(moved, told), (f"{own} → {counted(fitting, 'task point')}", "")
    way = "higher" if verdict == "too easy" else "lower"
    asked = (now_to_try(run, key, finding, way), "as the number it asks for")
    return told, asked if advice.step == "more games" else ("another rule", "")


@words("tiers")
def tiers(finding: Finding[list[int]], run: Run) -> Statement:
    if finding.verdict == FINE:
        return Statement("Every task is harder than those that pay less.", place="game")
    told = [
        f"{figure(row)} fulfil the {task_points(run, row.subject)}-point task {quoted(run.name(row.subject))}"
        for row in finding.figures
    ]
    which, mixed = listed(map(str, finding.facts)), finding.verdict == OUT_OF_ORDER
    return Statement(
        f"The tasks of {which} points {'are in the wrong order of' if mixed else 'overlap in'} difficulty.",
        f"Of their holders, {told[0]} by turn {run.facts(Facts).turn}, but only {told[1]}.",
        caveat="Each task is therefore placed as if the tiers were filled anew by difficulty." * mixed,
        place="game",
    )


@words("hands")
def hands(finding: Finding[Hands], run: Run) -> Statement:
    better, *ends = finding.figures
    told = (
        f"The {which} hand wins {figure(row)}: {listed(quoted(run.name(f'task:{t}')) for t in hand)}."
        for row, (which, hand) in zip(
            ends, (("best", finding.facts.best), ("worst", finding.facts.worst)), strict=False
        )
    )
    return Statement(
        f"The team that is dealt the better hand wins {figure(better)} of games.",
        sentences(*told, "The hands were ranked on other deals than these."),
        place="game",
        effects=(("Better hand wins", rough(better.value, "share")),),
    )


@words("pairs")
def pairs(finding: Finding, run: Run) -> Statement:
    told = (f"{run.name(row.subject)} ({figure(row, signed=True)})" for row in finding.figures[:3])
    return Statement(
        "Some tasks are worth more, or less, in one hand than apart.",
        f"These pairs win more or less often than their two tasks add up to: {'; '.join(told)}.",
    )
