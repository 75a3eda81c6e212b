"""The charts and tables of the `tasks` study."""

from collections.abc import Iterator

import pandas as pd

from analysis.stats import Estimate, by_value
from analysis.studies.tasks.findings import Facts
from analysis.studies.tasks.plan import ALL_CHECKS_FROM, ALONE, BY_ACCIDENT
from analysis.studies.teams.aims import TaskBands
from analysis.studies.teams.tasks import dealt_tasks
from reports.model import Chart, Curves, HeatMap, Intervals, Table
from reports.studies import tune
from reports.studies.display import LINES, ends, intervals, table, verdict
from reports.text import listed
from reports.words.run import Run
from reports.words.teams import aims
from sim.words import describe_task

MOST_HEAT_LINES = 40
MOST_PAIRS_DRAWN = 8
CURVES = {
    "pursued, played on": ("fulfilled", ""),
    "pursued, before the game ends": ("fulfilled_in_game", ""),
    "by accident, played on": ("fulfilled", BY_ACCIDENT),
}


def question(run: Run) -> str:
    return "Are the secret tasks fair?"


def notes(run: Run) -> Iterator[str]:
    yield aims(run.facts(TaskBands))
    yield (
        "Hands are dealt at random, so what befalls a task's holders is the task's doing. The actions are on sale, "
        "but in games that are played on no task can be exchanged."
    )
    if not run.facts(Facts).thorough:
        yield (
            "Only the rulings that define a task were tried in their other reading. From "
            f"--games {ALL_CHECKS_FROM} on, all rulings are, and other layouts of any stand-in tiles."
        )
    if undealt := [run.the(f"task:{task.id}") for task in run.rules.tasks if task.id not in dealt_tasks(run.rules)]:
        yield f"No hand has a place for {listed(undealt)}: team.hand lists the points of the tasks dealt."


def task_points(run: Run, subject: str) -> int:
    return next(task.points for task in run.rules.tasks if subject == f"task:{task.id}")


def _ranked(run: Run, measure: str) -> list[tuple[str, Estimate]]:
    """Labelled rows by tier, the hardest first within each."""
    rows = sorted(by_value(run.select(measure, kind="task")), key=lambda r: (-task_points(run, r.subject), r.value))
    return [(f"{run.name(row.subject)} ({task_points(run, row.subject)} pt)", row) for row in rows]


def charts(run: Run) -> Iterator[Chart]:
    yield from tune.task_charts(run, run.facts(TaskBands))
    yield Intervals(
        "How hard is each task by itself?",
        f"The share of its holders who fulfil it by turn {run.facts(Facts).turn}, when a middling game ends. "
        f"By accident: the players ignore their tasks. Dearer tasks should lie further left. {LINES}",
        intervals(
            (label, run.row(row.subject, "fulfilled", variant), {"series": series})
            for label, row in _ranked(run, "fulfilled")
            for series, variant in (("pursued", ""), (ALONE, ALONE), (BY_ACCIDENT, BY_ACCIDENT))
        ),
        "fulfilled",
        percent=True,
    )
    data = pd.DataFrame(
        {"panel": run.name(row.subject), "series": series, "x": int(row.at), **ends(row)}
        for series, (measure, variant) in CURVES.items()
        for row in run.select(measure, kind="task", variant=variant, at=None)
        if row.at and row.value is not None
    )
    caption = "A real game ends when a team has enough task points. Played on, it goes to the last tile."
    yield Curves("When are tasks fulfilled?", caption, data, "holders who have fulfilled it", True, "turn")
    yield from _hands(run)
    pairs = by_value(sorted(by_value(run.select("interplay")), key=lambda r: -abs(r.value or 0))[:MOST_PAIRS_DRAWN])
    yield Intervals(
        "Which tasks help or hurt each other?",
        f"The pairs whose wins lie furthest from what their two tasks add up to. {LINES}",
        intervals((run.name(row.subject), row) for row in pairs),
        "extra games won",
        percent=True,
        band=pairs[0].reading.band if pairs else None,
        band_label="too small to matter",
        reference=0.0,
    )
    over = pd.DataFrame({"x": int(row.at), **ends(row)} for row in run.select("over", at=None))
    caption = "The share of games that are over by each turn."
    yield Curves("How long does a game last?", caption, over, "games over", True, "turn")
    endings = intervals((run.name(row.subject), row) for row in run.select("share_of_games"))
    yield Intervals("How do games end?", f"The share of games with each ending. {LINES}", endings, "games", True)


def _hands(run: Run) -> Iterator[HeatMap]:
    data = []
    for hand, share in run.facts(Facts).hands.shares.items():
        points = [task_points(run, f"task:{task}") for task in hand]
        cut = sum(each > points[-1] for each in points) or 1
        row, column = (" + ".join(run.name(f"task:{task}") for task in part) for part in (hand[:cut], hand[cut:]))
        data.append({"row": row, "column": column or "alone", "value": share.value})
    frame = pd.DataFrame(data)
    if data and max(frame["row"].nunique(), frame["column"].nunique()) <= MOST_HEAT_LINES:
        caption = "A hand's dearer tasks are down the side, and its cheapest across. A single cell is partly luck."
        yield HeatMap("Which hands win?", caption, frame, "games won", percent=True, centre=0.5)


def tables(run: Run) -> Iterator[Table]:
    shares = run.select("win_share", kind="task")
    yield from tune.tables(run)
    yield table(
        "Tasks and wins",
        "How often the teams that were dealt each task win.",
        (
            {"Task": run.name(row.subject), "Points": task_points(run, row.subject), "Wins": row} | verdict(row)
            for row in shares
        ),
    )
    yield table(
        "How hard the tasks are",
        f"The first three: by turn {run.facts(Facts).turn}, played on. In real games: before the game ends.",
        (
            {
                "Task": run.name(row.subject),
                "Fulfilled": run.row(row.subject, "fulfilled"),
                "As the only task": run.row(row.subject, "fulfilled", ALONE),
                "By accident": run.row(row.subject, "fulfilled", BY_ACCIDENT),
                "In real games": run.row(row.subject, "fulfilled_in_game"),
            }
            for row in shares
        ),
    )
    rules = (
        {"Task": run.name(r.subject), "Rule key": f"task.{r.id}", "Rule": describe_task(run.rules, r.id)}
        for r in shares
    )
    yield table("The tasks' rules", "As they were played.", rules)
    hands = by_value(row for row in run.select("win_share", kind="hand") if row.id not in ("best", "worst"))
    caption = "Every hand that was dealt. The top and the bottom of so long a list are partly luck."
    yield table("Hands", caption, ({"Hand": run.name(row.subject), "Wins": row} for row in hands))
    pairs = ({"Pair": run.name(r.subject), "Extra wins": r, **verdict(r)} for r in by_value(run.select("interplay")))
    yield table("Pairs of tasks", "A pair's wins less what its two tasks add up to.", pairs)
