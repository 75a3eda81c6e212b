"""The charts and tables of the `actions` study."""

from collections.abc import Iterator, Mapping

import pandas as pd

from analysis.studies.actions import THOROUGH_FROM
from analysis.studies.actions.buyer import has_buyer
from analysis.studies.actions.findings import Facts
from analysis.studies.actions.gauge import EDGE_GAP, LIST, SHARE_OF_PURCHASES
from analysis.studies.actions.targets import Targets, on_sale
from analysis.studies.actions.use import NO_TASK
from reports.model import Chart, Curves, HeatMap, Intervals, Stacked, Table
from reports.studies.display import LINES, ends, intervals, table
from reports.words.actions import plain, worth
from reports.words.run import Run
from reports.words.sureness import plain_verdict
from sim.words import describe_action


def question(run: Run) -> str:
    return "Are the actions fairly priced?"


def fair(targets: Targets) -> str:
    whose = "carcasim's defaults" if targets == Targets() else "the experiment's own"
    return (
        f"A price list is fair when a team buys {targets.purchases[0]:g} to {targets.purchases[1]:g} actions a game, "
        f"each action has {targets.share[0]:g} to {targets.share[1]:g} times an equal share of the purchases, none "
        f"adds over {100 * targets.edge:g} percentage points more or less to a team's wins than the mean, and no team "
        f"that leans on one action wins over {100 * targets.abuse:g}%. These targets are {whose}; [targets] in an "
        "experiment file changes them."
    )


def notes(run: Run) -> Iterator[str]:
    players = run.outcome.players
    yield fair(run.facts(Targets))
    if has_buyer(players[0]):
        yield "What a game point is worth to the buyers is fitted to this price list, on other deals, and then held."
    else:
        yield f"No team was trained to lean on one action, since no weights steer the buying of {players[0].name}."
    if len(set(players)) > 1:
        yield f"What an action gains is measured with {players[0].name} in every seat."
    if not run.facts(Facts).thorough:
        yield (
            "Under the other readings of the rules only demand was measured, so no action can be called fine there. "
            f"From --games {THOROUGH_FROM} on, gains are measured too, and the players are retrained twice."
        )


def target_charts(run: Run, series: Mapping[str, str]) -> Iterator[Intervals]:
    """`series` gives a legend to each variant that is drawn. Verdicts are shown for a single one."""
    targets, single = run.facts(Targets), len(series) == 1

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


def charts(run: Run) -> Iterator[Chart]:
    def known(measure: str) -> list[tuple[str, str, dict[str, float | None]]]:
        rows = run.select(measure, kind="action", at=None)
        return [(run.name(row.subject), row.at, ends(row)) for row in rows if row.at and row.value is not None]

    yield from target_charts(run, {"": ""})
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
