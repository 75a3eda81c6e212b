"""The charts and tables of a tuning. Those of its advice serve `tasks` and `actions` too."""

from collections.abc import Iterator

import pandas as pd

from analysis.search.variants import ADVISED
from analysis.stats import Estimate
from analysis.studies.teams.aims import Targets, TaskBands
from analysis.studies.teams.prices import EDGE_GAP, SHARE_OF_PURCHASES
from analysis.studies.teams.tasks import IN_GAME
from analysis.studies.tune.deck import SAVED
from analysis.studies.tune.findings import Facts
from reports.formats import Format, floats
from reports.model import Chart, Intervals, Table
from reports.studies.display import LINES, intervals, table
from reports.text import sentence_case
from reports.words import names
from reports.words.actions import fair, plain
from reports.words.run import Run
from reports.words.settings import setting_name, value_now
from reports.words.sureness import plain_verdict
from reports.words.tasks import task_change, task_of
from reports.words.teams import aims, rules_of
from sim.words import describe_task


def question(run: Run) -> str:
    if run.has(TaskBands):
        return "Which tasks and prices would be fair?" if run.has(Targets) else "Which tasks would be fair?"
    return "What should the actions cost?" if run.has(Targets) else "Which numbers would be fair?"


def columns(run: Run) -> tuple[str, ...]:
    return "", "As advised" if run.outcome.recommended else "Verdict", "Now → try", "How sure"


def notes(run: Run) -> Iterator[str]:
    yield "Settings were searched on some deals, and the best played again on new ones. Only those are results."
    yield from (aims(bands) for bands in [run.has(TaskBands)] if bands)
    yield from (fair(targets) for targets in [run.has(Targets)] if targets)


def series_of(run: Run) -> dict[str, str]:
    """By variant, the legend of the present rules, and of the advised ones if there are any."""
    facts = run.has(Facts)
    return {facts.before if facts else "": "now"} | (
        {facts.after: "as advised"} if facts and facts.after is not None else {}
    )


def charts(run: Run) -> Iterator[Chart]:
    yield from (chart for bands in [run.has(TaskBands)] if bands for chart in task_charts(run, bands))
    yield from range_chart(run)
    yield from (chart for targets in [run.has(Targets)] if targets for chart in price_charts(run, targets))


def task_charts(run: Run, bands: TaskBands) -> Iterator[Intervals]:
    series = series_of(run)
    rules = rules_of(run, list(series)[-1])

    def data(measure: str) -> list[tuple[str, Estimate, dict[str, str]]]:
        done = {row.subject: row.value or 0 for row in run.select(IN_GAME, kind="task", variant=list(series)[-1])}
        tasks = sorted(
            (t for t in rules.tasks if f"task:{t.id}" in done), key=lambda t: (-t.points, done[f"task:{t.id}"])
        )
        return [
            (f"{names.name(rules, subject)} ({task.points} pt)", run.row(subject, measure, variant), more)
            for task in tasks
            for subject in [f"task:{task.id}"]
            for variant, legend in series.items()
            for more in [{"series": legend} if len(series) > 1 else {}]
        ]

    named = " The tasks are named as advised." * (len(series) > 1)
    yield Intervals(
        "The ladder of difficulty",
        f"The share of its holders who fulfil each task in a game. Dearer tasks should lie further left.{named}",
        intervals(data(IN_GAME), verdicts=len(series) == 1), "fulfilled", True, bands.fulfilled, "the aim",
    )  # fmt: skip
    yield Intervals(
        "Does each task give its team a fair chance?",
        f"The share of games won by teams that were dealt the task.{named} {LINES}",
        intervals(data("win_share"), verdicts=len(series) == 1), "games won", True,
        (0.5 - bands.win_share, 0.5 + bands.win_share), "the aim", 0.5,
    )  # fmt: skip


def price_charts(run: Run, targets: Targets) -> Iterator[Intervals]:
    series = series_of(run)
    single = len(series) == 1

    def data(measure: str) -> pd.DataFrame:
        rows = [(legend, row) for v, legend in series.items() for row in run.select(measure, kind="action", variant=v)]
        return intervals(
            (
                (run.name(row.subject), row, {"verdict": plain(plain_verdict(row))} if single else {"series": legend})
                for legend, row in rows
            ),
            verdicts=single,
        )

    yield Intervals(
        "Is every action bought, and none too often?",
        f"Each action's share of all purchases, where 1 is an equal share. {LINES}",
        data(SHARE_OF_PURCHASES), "times an equal share", band=targets.share, band_label="fair", reference=1.0,
    )  # fmt: skip
    yield Intervals(
        "Does any action give too much for its price?",
        f"The wins that a team gains by being allowed to buy it, less the mean of all actions. {LINES}",
        data(EDGE_GAP), "extra games won", True, (-targets.edge, targets.edge), "fair", 0.0,
    )  # fmt: skip
    abuse = data("abuse")
    least = min([0.45, *abuse["low"].dropna(), *abuse["value"]]) if len(abuse) else 0.45
    yield Intervals(
        "Can any action be abused?",
        f"The wins of a team trained to lean on one action, against a team that buys as it likes. {LINES}",
        abuse, "games won", True, (least, targets.abuse), "fair", 0.5,
    )  # fmt: skip


def range_chart(run: Run) -> Iterator[Intervals]:
    yield Intervals(
        "How far can each number move?",
        "The number to try, and how far it can move alone and do as well.",
        intervals((setting_name(run.rules, row.at), row) for row in run.select(ADVISED, at=None)),
        "value",
    )


def tables(run: Run) -> Iterator[Table]:
    facts = run.has(Facts)
    if not facts:
        return
    tasks = dict.fromkeys(f"task:{task.id}" for task in (*run.rules.tasks, *facts.rules.tasks))
    yield table(
        "What each change of a task buys",
        "Hand luck saved: how much more often the better hand would win with that change alone undone, by the fit to "
        "all of the search's games.",
        (
            {"Task now": names.name(run.rules, t) if old else "", "Change": task_change(run.rules, facts.rules, t)}
            | {"It then asks": describe_task(facts.rules, new.id) if new else ""}
            | {
                h: run.row(t, m, facts.after or "")
                for h, m in zip(("Hand luck saved", "Among casual players"), SAVED, strict=True)
            }
            for t in tasks
            if (old := task_of(run.rules, t)) != (new := task_of(facts.rules, t))
        ),
    )
    yield table(
        "The numbers side by side",
        "Each number before and after, and how far it can move alone and do as well.",
        (
            {"Setting": setting_name(run.rules, row.at), "Now": value_now(run.rules, row.at)}
            | {"Try": row.value, "As fair from": row.low, "As fair up to": row.high}
            | {"Fixed": "yes" * (row.at in facts.fixed)}
            for row in run.select(ADVISED, at=None)
        ),
    )
    judged = [r for r in run.outcome.ledger if r.variant == facts.after and r.reading.band and not r.at]
    for shares, title in ((False, "The aims"), (True, "The aims in percentages")):
        rows = (
            {
                "Aim": sentence_case(names.label(facts.rules, row)),
                "Before": run.row(row.subject, row.measure, facts.before),
                "After": row,
                "Within": Format(2 - shares, shares).span(*floats([row.band_low, row.band_high])),
                "Verdict": plain(plain_verdict(row)),
            }
            for row in judged
            if row.unit.startswith("share") == shares
        )
        yield table(title, "With the present and the advised rules, on deals that the search had not seen.", rows)
