"""The charts and tables of a tournament."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from analysis.stats import Estimate, by_value
from analysis.studies.tournament.measures import against
from analysis.studies.tournament.settings import Settings
from reports.model import Chart, HeatMap, Intervals, Table
from reports.studies.display import LINES, intervals, table
from reports.studies.games import seat_chart
from reports.words.run import Run

STANDINGS = {"Rating": "elo", "Wins": "win_share", "Score": "score", "Margin": "margin", "Nash": "nash_weight"}


def question(run: Run) -> str:
    return "Which strategy is strongest?"


def columns(run: Run) -> tuple[str, ...]:
    return "", "Verdict", "Wins", "How sure"


def notes(run: Run) -> list[str]:
    gauntlet = run.facts(Settings).format == "gauntlet"
    return [
        *["Entrants that did not meet are compared only through the challenger."] * gauntlet,
        f"The format is a {run.facts(Settings).format}. Entrants meet in pairs and sit alternately, with each deal "
        "in every seating. Equals win half of their games at any table, and a shared win is split evenly.",
        "Ratings are Bradley-Terry strengths on the Elo scale. Zero is the mean of the entrants, less any that win or "
        "lose nearly everything. Each pair is credited with one drawn game, which keeps the ratings finite; after a "
        "clean sweep the true gap may be any amount larger.",
    ]


def _met(run: Run, one: Estimate, other: Estimate, measure: str = "win_share") -> Estimate:
    return run.row(one.subject, measure, against(other.id))


def charts(run: Run) -> Iterator[Chart]:
    rated = by_value(run.select("elo"))
    caption = f"An entrant rated 100 higher wins 64 games in 100. {LINES}"
    data = intervals((row.id, row) for row in rated)
    yield Intervals("How strong is each strategy?", caption, data, "Elo rating", reference=0.0)
    if len(rated) > 2:
        cells = [{"row": a.id, "column": b.id, "value": _met(run, a, b).value} for a in rated for b in rated]
        caption = "How often the row's entrant wins against the column's."
        yield HeatMap("Who beats whom?", caption, pd.DataFrame(cells), "games won", percent=True, centre=0.5)
    yield seat_chart(run)


def tables(run: Run) -> Iterator[Table]:
    rated = by_value(run.select("elo"))
    yield table(
        "Standings",
        "Means over an entrant's opponents. The margin is its score less theirs; Nash is its part in the Nash mixture.",
        ({"Entrant": row.id, **{h: run.row(row.subject, m) for h, m in STANDINGS.items()}} for row in rated),
    )
    yield table(
        "Pairs",
        "Each pair once, as the higher rated of the two saw it.",
        (
            {"Entrant": a.id, "Against": b.id, "Wins": _met(run, a, b), "Margin": _met(run, a, b, "margin")}
            for a, b in combinations(rated, 2)
            if _met(run, a, b).value is not None
        ),
    )
