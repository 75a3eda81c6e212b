"""The charts and tables of the `games` study."""

from collections.abc import Iterator

from analysis.search.findings import Compared
from analysis.stats import by_value
from analysis.studies.games.findings import Scores
from analysis.studies.seating import sides
from reports.model import Chart, Curves, Intervals, Stacked, Table
from reports.studies.display import LINES, intervals, points_by_source, table
from reports.words.run import Run
from sim.words import describe_action, describe_task


def question(run: Run) -> str:
    return "What do the changes do?" if run.has(Compared) else "How do these games go?"


def columns(run: Run) -> tuple[str, ...]:
    return "", "Verdict", "Wins", "How sure"


def notes(run: Run) -> list[str]:
    return ["A shared win is split evenly. With unequal players each deal is played in every seating."]


def seat_chart(run: Run) -> Intervals:
    parties = sides(run.rules, run.outcome.experiment.seats)
    rows = intervals((run.name(f"seat:{seat}"), run.row(f"seat:{seat}", "win_share")) for seat in range(parties))
    caption = f"The share of games won from each seat. The black line marks an even share. {LINES}"
    return Intervals("Does the seat matter?", caption, rows, "games won", percent=True, reference=1 / parties)


def _sources(run: Run) -> tuple[Stacked, Table]:
    rows = {
        total.subject: {row.id: row for row in run.select(f"points_{total.id}")} or {"Every player": total}
        for total in run.select("points", kind="source")
    }
    return points_by_source(run, rows)


def charts(run: Run) -> Iterator[Chart]:
    def ranked(title: str, caption: str, measure: str, kind: str, axis: str) -> Intervals:
        rows = by_value(run.select(measure, kind=kind))
        data = intervals((run.name(row.subject), row) for row in rows * (len(rows) > 1))
        return Intervals(title, f"{caption} {LINES}", data, axis, percent=measure != "purchases")

    yield ranked("Who wins?", "The share of games won from one seat.", "win_share", "strategy", "games won")
    yield _sources(run)[0]
    caption = "How often players end on each score."
    yield Curves(
        "How are the scores spread?", caption, run.facts(Scores).spread, "share of scores", True, "final score"
    )
    yield seat_chart(run)
    yield ranked("How do games end?", "The share of games with each ending.", "share", "ending", "games")
    caption = "Of the teams that were dealt a task, those that fulfilled it before the game ended."
    yield ranked("Which tasks get fulfilled?", caption, "fulfilled", "task", "fulfilled")
    yield ranked("Which actions are bought?", "By one team in one game.", "purchases", "action", "purchases")


def tables(run: Run) -> Iterator[Table]:
    strategies = run.select("score", kind="strategy")
    scores = strategies * (len(strategies) > 1) + run.select("score", kind="seat")
    yield table(
        "Scores and wins",
        "Per seat: a whole team wins together." if run.rules.team else "Per seat.",
        ({"Who": run.name(r.subject), "Score": r, "Wins": run.row(r.subject, "win_share")} for r in scores),
    )
    yield _sources(run)[1]
    yield table(
        "Tasks",
        "Of the teams that were dealt a task, those that fulfilled it.",
        (
            {"Task": run.name(row.subject), "Fulfilled": row, "What it asks": describe_task(run.rules, row.id)}
            for row in run.select("fulfilled", kind="task")
        ),
    )
    prices = {action.id: action.price for action in run.rules.actions}
    yield table(
        "Actions",
        f"Purchases by one {'team' if run.rules.team else 'player'} in one game.",
        (
            {
                "Action": run.name(r.subject),
                "Price": prices[r.id],
                "Bought": r,
                "What it does": describe_action(run.rules, r.id),
            }
            for r in run.select("purchases", kind="action")
        ),
    )
