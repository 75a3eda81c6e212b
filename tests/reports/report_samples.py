"""Made-up outcomes that use every kind of chart and table."""

import math
from dataclasses import replace
from itertools import combinations, cycle, product

import numpy as np
import pandas as pd

from reports.model import Curves, HeatMap, Intervals, Link, Report, Row, Stacked, Statement, Table
from sim.sets import load_rules

AWKWARD_NAMES = ["<script>alert(1)</script>", "=1+1", "$x^$", "[red]", "../x", "Țăranul șchiop", "Мельник", "a|b*c"]
TASKS = [
    f"finish a {what} that is worth at least {points} points" for what in ("road", "city") for points in range(5, 10)
]


def estimates(labels, seed=0, spread=0.4):
    values = np.sort(np.random.default_rng(seed).normal(0.5, 2, len(labels)))[::-1]
    data = pd.DataFrame({"label": labels, "value": values, "low": values - spread, "high": values + spread})
    data["verdict"] = np.select(
        [data.low > 3, data.high < -2, data.high > 3], ["too strong", "too weak", "undecided"], "fine"
    )
    return data


def curves(series, panels, turns):
    rows = [
        (name, panel, turn, 1 - math.exp(-turn / (12 + 25 * s + 9 * p)))
        for (s, name), (p, panel), turn in product(enumerate(series), enumerate(panels), turns)
    ]
    data = pd.DataFrame(rows, columns=["series", "panel", "x", "value"])
    return data.assign(low=data.value * 0.94, high=data.value * 1.04)


def grid(rows, columns):
    data = pd.DataFrame(product(rows, columns), columns=["row", "column"])
    return data.assign(value=np.random.default_rng(1).normal(0.5, 0.08, len(data)))


def bars(labels, series):
    data = pd.DataFrame(product(labels, series), columns=["label", "series"])
    return data.assign(value=np.random.default_rng(2).exponential(12, len(data)) - 3)


def outcome_of(rules, **parts):
    return Report(
        "A study", "Made-up games on 500 deals.", rules, pd.DataFrame(columns=["subject", "measure", "value"]), **parts
    )


def large():
    rules = load_rules(["base", "millers-beekeepers"], team=True)
    tiles = estimates([tile.id for tile in rules.tiles]).assign(tile=lambda data: data.label)
    paired = pd.concat(
        [estimates(TASKS[:4], seed).assign(series=name) for seed, name in enumerate(["expert", "casual"])]
    )
    pairs = [" + ".join(pair) for pair in combinations(TASKS[:5], 2)]
    entrants = ["random", "greedy", "expert", "search"]
    charts = [
        Intervals("What is each tile worth?", "Dots are estimates.", tiles, "points", band=(-2, 3), reference=0),
        Intervals("Does skill matter?", "Two players.", paired, "points of final margin for each use of the role"),
        Curves("When?", "By turn.", curves(["pursued", "by accident"], TASKS, range(72)), "fulfilled", True, "turn"),
        Curves("Demand?", "By price.", curves(entrants, [""], range(1, 9)), "purchases a game", False, "price"),
        HeatMap("Which hands win?", "A cell per hand.", grid([*pairs, *TASKS[5:]], pairs), "win share", True, 0.5),
        HeatMap("Who beats whom?", "Row against column.", grid(entrants, entrants), "win share", True, 0.5),
        Stacked("Where do points come from?", "Per game.", bars(entrants, rules.sources), "points"),
    ]
    names = {"value": "Worth", "low": "Worth low", "high": "Worth high"}
    tables = [Table("Tiles", "Every tile.", tiles.rename(columns=names))]
    games = (Link("a typical game", 3), Link("an extreme game", 4))
    tones = ["problem", "fine", "undecided", "note"] * 3
    findings = [
        Statement(f"Finding {n}.", "Evidence.", "Sure.", "Advice.", "Caveat.", t, games) for n, t in enumerate(tones)
    ]
    return outcome_of(rules, findings=findings, charts=charts, tables=tables, assumptions=["Nothing was played."])


def awkward():
    """Users' names in every place, and every way in which a number can be missing."""
    names, everything = AWKWARD_NAMES, " ".join(AWKWARD_NAMES)
    data = estimates(names)
    data.loc[0, "high"] = math.inf
    data.loc[1, "low"] = math.nan
    data.loc[2, ["value", "low", "high"]] = math.nan
    data.loc[3, ["low", "high"]] = (-math.inf, math.inf)
    data.loc[4, "value"] = math.inf
    data.loc[5, "verdict"] = None
    holed = grid(names, names)
    holed.loc[::9, "value"] = math.nan
    charts = [
        Intervals(everything, everything, data, everything, band=(0, math.inf), band_label=everything),
        Curves("../x", "", curves(names, ["$x^$", "風車\x07"], [1, 2]).assign(high=math.inf), "$x^$", x_axis="$x^$"),
        HeatMap("Мельник", "", holed, "$x^$"),
        Stacked("=1+1", "", bars(names[:3], names), "$x^$"),
        Intervals("Nothing to show", "", data.assign(value=math.nan, low=math.nan, high=math.nan)),
        Curves("No rows", "", pd.DataFrame()),
    ]
    table = data.rename(columns={"value": "=1+1", "low": "=1+1 low", "high": "=1+1 high"}).assign(games=data.high * 1e4)
    tables = [Table("../x", everything, table), Table("No rows", "", pd.DataFrame())]
    finding = Statement(*[everything] * 5, "note", games=(Link(everything, 1),))
    finding = replace(finding, rows=tuple(Row(*[name] * 5, f"rule:{name}", "note", name) for name in names))
    finding = replace(finding, place="warning", effects=tuple(zip(names, names, strict=True)))
    outcome = outcome_of(load_rules(["base"]), findings=[finding], charts=charts, tables=tables, assumptions=names)
    outcome.title = outcome.lead = outcome.question = outcome.answer = everything
    return outcome


def verdicts(problems, fine=0, changes=0):
    """A sheet with so many rows of each kind, and with all that else can stand on it."""
    rules = load_rules(["base", "millers-beekeepers"], team=True)
    subjects = cycle([f"role:{role}" for role in rules.role_ids] + [f"action:{action.id}" for action in rules.actions])

    def finding(number, tone, verdict, change):
        per, note = "per farmhouse or cowshed", "gains 14 points a use"
        row = Row(
            f"regional dairyman {number}", verdict, change, per, note, next(subjects), tone, "Depends on skill", 1
        )
        return Statement(f"Finding {number}.", "Evidence.", tone=tone, rows=(row,))

    findings = [finding(number, "problem", "too strong", "2 → 1 point") for number in range(problems)]
    findings += [finding(problems + number, "fine", "fine", "keep 3 points") for number in range(fine)]
    findings += [
        Statement("These players misjudge the farmer.", place="warning"),
        Statement("Scores rise.", place="game", effects=(("Mean score", "93 → 136"), ("Winning margin", "16 → 29"))),
    ]
    words = {"question": "Is it balanced?", "answer": "It is not.", "next_step": "The numbers are in recommended.toml."}
    return outcome_of(rules, findings=findings, changes=["price of swap-tile 4 → 2"] * changes, **words)
