"""The charts and tables of the `actions` study."""

from collections.abc import Iterator

import pandas as pd

from analysis.studies.actions import THOROUGH_FROM
from analysis.studies.actions.findings import Facts
from analysis.studies.actions.use import NO_TASK
from analysis.studies.teams.aims import Targets, on_sale
from analysis.studies.teams.buyer import has_buyer
from analysis.studies.teams.prices import LIST, SHARE_OF_PURCHASES
from reports.model import Chart, Curves, HeatMap, Stacked, Table
from reports.studies import tune
from reports.studies.display import ends, table
from reports.words.actions import fair, plain, worth
from reports.words.run import Run
from sim.words import describe_action


def question(run: Run) -> str:
    return "Are the actions fairly priced?"


def notes(run: Run) -> Iterator[str]:
    players = run.outcome.players
    yield fair(run.facts(Targets))
    if has_buyer(players[0]):
        yield "The buyers were first tried against thriftier and freer ones at these prices, and the best kept."
    else:
        yield f"No team was trained to lean on one action, since no weights steer the buying of {players[0].name}."
    if len(set(players)) > 1:
        yield f"What an action gains is measured with {players[0].name} in every seat."
    if not run.facts(Facts).thorough:
        yield (
            "Under the other readings of the rules only demand was measured, so no action can be called fine there. "
            f"From --games {THOROUGH_FROM} on, gains are measured too, and the players are retrained twice."
        )


def charts(run: Run) -> Iterator[Chart]:
    def known(measure: str) -> list[tuple[str, str, dict[str, float | None]]]:
        rows = run.select(measure, kind="action", at=None)
        return [(run.name(row.subject), row.at, ends(row)) for row in rows if row.at and row.value is not None]

    yield from tune.price_charts(run, run.facts(Targets))
    yield from tune.range_chart(run)
    data = pd.DataFrame({"panel": name, "x": int(price), **row} for name, price, row in known("purchases"))
    caption = "Purchases by a team when one action's price is changed, and the others stay."
    yield Curves("How does demand follow the price?", caption, data, "purchases a game", x_axis="price")
    data = pd.DataFrame({"label": name, "series": at, "value": row["value"]} for name, at, row in known("bought_in"))
    yield Stacked("When is each action bought?", "By third of the game.", data, "share of its purchases", True)
    data = pd.DataFrame(
        {"row": at if at == NO_TASK else run.name(f"task:{at}"), "column": name, "value": row["value"]}
        for name, at, row in known("bought_for")
    )
    caption = "What the buyer hoped to gain most: one of its tasks, or game points."
    yield HeatMap("What is each action bought for?", caption, data, "share of its purchases", True)


def tables(run: Run) -> Iterator[Table]:
    yield from tune.tables(run)
    sold = {f"action:{action.id}": action for action in on_sale(run.rules)}
    measures = {
        "Bought": "purchases",
        "Share": SHARE_OF_PURCHASES,
        "Gain in wins": "win_edge",
        "One purchase gains": "gain_per_purchase",
        "Leaning on it": "abuse",
    }
    yield table(
        "Actions",
        "Bought: by a team in a game. Share: times an equal share. Worth: the game points that each player of a team "
        "must start with to make up for doing without it.",
        (
            {"Action": run.name(subject), "Price": action.price, "Verdict": plain(run.row(subject, "win_edge").verdict)}
            | {heading: run.row(subject, measure) for heading, measure in measures.items()}
            | {"Worth in points": worth(run.row(subject, "worth"))}
            for subject, action in sold.items()
        ),
    )
    rules = ({"Action": run.name(s), "Rule": describe_action(run.rules, action.id)} for s, action in sold.items())
    yield table("The actions' rules", "As they were played.", rules)
    effects = {
        "Mean turn bought": "purchase_turn",
        "Turns added": "length_effect",
        "Fulfilment added": "fulfilled_effect",
    }
    yield table(
        "What each action does to the game",
        "Games with the action on sale, less the same deals without it. Fulfilment is the share of a team's tasks "
        "that are fulfilled when a middling game ends.",
        ({"Action": run.name(s), **{h: run.row(s, m) for h, m in effects.items()}} for s in (*sold, LIST)),
    )
    yield table(
        "What each action does to each task",
        "An exchange lowers the figure of a task that teams give away.",
        (
            {"Action": run.name(row.subject), "Task": run.name(f"task:{row.at}"), "Fulfilment added": row}
            for row in run.select("fulfilled_effect", at=None)
            if row.at and row.value is not None
        ),
    )
