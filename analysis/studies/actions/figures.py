"""The action study's charts and tables."""

from collections.abc import Sequence

import pandas as pd

from analysis.outcome import Chart, Curves, HeatMap, Stacked, Table
from analysis.search.gauge import ALL_RULES
from analysis.stats import Ledger
from analysis.stats.display import Cell, table
from analysis.studies.actions import verdicts, worth
from analysis.studies.actions.gauge import LIST, SHARE_OF_PURCHASES
from analysis.studies.actions.targets import Targets, on_sale
from analysis.studies.actions.use import NO_TASK
from analysis.studies.checks import Check
from analysis.studies.teams.checks import checks_table
from analysis.studies.teams.words import action_names, ends, task_names
from sim.model import RuleSet
from sim.words import describe_action


def charts(rules: RuleSet, ledger: Ledger, targets: Targets) -> list[Chart]:
    names = action_names(rules)
    shares, edges, abuse = verdicts.target_charts(ledger, names, targets, {"": ""})
    return [shares, edges, _demand(rules, ledger), abuse, _stages(rules, ledger), _purposes(rules, ledger)]


def tables(rules: RuleSet, ledger: Ledger, checks: Sequence[Check]) -> list[Table]:
    edges, names = ledger.select("win_edge"), action_names(rules)
    holds = checks_table(
        ledger, [ledger.row(ALL_RULES, "miss"), *edges], ["the list", *(names[e.id] for e in edges)], checks
    )
    return [_action_table(rules, ledger), holds, _effect_table(rules, ledger), _task_effect_table(rules, ledger)]


def _demand(rules: RuleSet, ledger: Ledger) -> Curves:
    names = action_names(rules)
    rows = [row for row in ledger.select("purchases", kind="action", at=None) if row.at and row.value is not None]
    rows.sort(key=lambda row: (list(names).index(row.id), int(row.at)))
    return Curves(
        "How does demand follow the price?",
        "Purchases per team and game when one action's price is changed, with the other prices and the buyers as they "
        "are.",
        pd.DataFrame({"panel": names[row.id], "series": "purchases", "x": int(row.at), **ends(row)} for row in rows),
        axis="purchases a game",
        x_axis="price",
    )


def _stages(rules: RuleSet, ledger: Ledger) -> Stacked:
    names = action_names(rules)
    rows = [row for row in ledger.select("bought_in", at=None) if row.value is not None]
    data = pd.DataFrame({"label": names[row.id], "series": row.at, "value": row.value} for row in rows)
    caption = "The share of each action's purchases in the first, second and last third of the game."
    return Stacked("When is each action bought?", caption, data, axis="share of its purchases", percent=True)


def _purposes(rules: RuleSet, ledger: Ledger) -> HeatMap:
    names, aims = action_names(rules), {NO_TASK: NO_TASK, **task_names(rules)}
    rows = [row for row in ledger.select("bought_for", at=None) if row.value is not None]
    data = pd.DataFrame({"row": aims[row.at], "column": names[row.id], "value": row.value} for row in rows)
    caption = (
        "The share of each action's purchases by what the buyer hoped to gain most: one of its tasks, or game points."
    )
    return HeatMap("What is each action bought for?", caption, data, axis="share of its purchases", percent=True)


def _action_table(rules: RuleSet, ledger: Ledger) -> Table:
    names = action_names(rules)
    data: list[dict[str, Cell]] = []
    for action in on_sale(rules):
        subject = f"action:{action.id}"
        data.append(
            {
                "Action": names[action.id],
                "Price": action.price,
                "Verdict": ledger.row(subject, "win_edge").verdict,
                "Purchases": ledger.row(subject, "purchases"),
                "Share": ledger.row(subject, SHARE_OF_PURCHASES),
                "Edge": ledger.row(subject, "win_edge"),
                "Worth": worth.in_words(ledger.row(subject, "worth")),
                "Abuse": ledger.row(subject, "abuse"),
                "What it does": describe_action(rules, action.id),
            }
        )
    caption = (
        "Purchases are per team and game, and share is as a multiple of an equal share. Worth is the game points that "
        "each player of a team must start with to make up for being barred from the action."
    )
    return table("Actions", caption, data)


def _subjects(rules: RuleSet) -> dict[str, str]:
    names = action_names(rules)
    return {**{f"action:{action.id}": names[action.id] for action in on_sale(rules)}, LIST: "all together"}


def _effect_table(rules: RuleSet, ledger: Ledger) -> Table:
    data: list[dict[str, Cell]] = [
        {
            "Action": name,
            "Mean turn bought": ledger.row(subject, "purchase_turn"),
            "Turns added": ledger.row(subject, "length_effect"),
            "Fulfilment added": ledger.row(subject, "fulfilled_effect"),
        }
        for subject, name in _subjects(rules).items()
    ]
    caption = (
        "Games with the action on sale, less the same deals without it. Fulfilment is the share of a team's tasks "
        "that are fulfilled by the median game's last turn, with the game played on."
    )
    return table("What each action does to the game", caption, data)


def _task_effect_table(rules: RuleSet, ledger: Ledger) -> Table:
    subjects, tasks = _subjects(rules), task_names(rules)
    data: list[dict[str, Cell]] = [
        {"Action": subjects[row.subject], "Task": tasks[row.at], "Fulfilment added": row}
        for row in ledger.select("fulfilled_effect", at=None)
        if row.at and row.value is not None
    ]
    caption = "The same for each task that was dealt. An exchange lowers the figure of a task that teams give away."
    return table("What each action does to each task", caption, data)
