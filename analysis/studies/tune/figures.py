"""A tuning's charts and tables."""

from collections.abc import Iterator

import pandas as pd

from analysis.outcome import Chart, Curves, Intervals, Table
from analysis.search.advice import ADVISED
from analysis.stats import number
from analysis.stats.display import Cell, table
from analysis.studies.actions import verdicts
from analysis.studies.actions.targets import Targets, on_sale
from analysis.studies.seating import capital
from analysis.studies.teams.checks import checks_table
from analysis.studies.teams.words import action_names, ends, task_names
from analysis.studies.tune.findings import old_name, targets
from analysis.studies.tune.tuning import Tuning
from sim.sets import change
from sim.words import describe_action


def charts(tuning: Tuning) -> list[Chart]:
    series = {tuning.before: old_name(tuning).removeprefix("the "), "": "recommended"}
    found: list[Chart] = [_ranges(tuning)]
    if tuning.prices:
        found += verdicts.target_charts(
            tuning.ledger, action_names(tuning.lab.rules), Targets.of(tuning.lab.experiment), series
        )
    return [*found, *_other_targets(tuning, series), *_progress(tuning)]


def tables(tuning: Tuning) -> list[Table]:
    rows = [
        *tuning.ledger.select("win_edge", kind="action"),
        *(r for r in targets(tuning) if not r.subject.startswith("action:")),
    ]
    names = [action_names(tuning.lab.rules)[row.id] if row.measure == "win_edge" else row.reading.label for row in rows]
    holds = checks_table(tuning.ledger, rows, names, tuning.checks)
    return [*_card(tuning), _side_by_side(tuning), *_target_tables(tuning), holds, _task_table(tuning)]


def _name(tuning: Tuning, key: str) -> str:
    return action_names(tuning.lab.rules)[key.split(".")[1]] if key.endswith(".price") else key


def _ranges(tuning: Tuning) -> Intervals:
    rows = tuning.ledger.select(ADVISED, at=None)
    return Intervals(
        "How far can each number move?",
        "The advised number, and the range over which it can move alone and stay as fair. The range is read from the "
        "search's games, and is rough: only the advised numbers were confirmed on fresh deals.",
        pd.DataFrame({"label": _name(tuning, row.at), **ends(row)} for row in rows),
        axis="price" if all(row.at.endswith(".price") for row in rows) else "value",
    )


def _other_targets(tuning: Tuning, series: dict[str, str]) -> Iterator[Intervals]:
    own = [row for row in targets(tuning) if row.subject.startswith(("task:", "role:"))]
    for measure, unit in {row.measure: row.unit for row in own}.items():
        data = [
            {
                "label": row.reading.label,
                "series": legend,
                **ends(row),
                "band_low": row.band_low,
                "band_high": row.band_high,
            }
            for variant, legend in series.items()
            for row in targets(tuning, variant)
            if row.measure == measure and row.value is not None
        ]
        caption = "Each target with the present and the advised numbers, on the same fresh deals, and its band."
        title = f"Does each {measure.replace('_', ' ')} figure come into its band?"
        yield Intervals(title, caption, pd.DataFrame(data), unit, unit.startswith("share"), band_label="target")


def _progress(tuning: Tuning) -> list[Curves]:
    misses = pd.DataFrame({"series": "best so far", "x": step.games, "value": step.miss} for step in tuning.steps)
    paths = pd.DataFrame(
        {"panel": _name(tuning, knob.key), "series": "best so far", "x": step.games, "value": step.settings[knob.key]}
        for knob in tuning.space.knobs
        for step in tuning.steps
    )
    how = (
        "The miss of the best numbers after each round, as the search's own games estimate it. The miss is the sum of "
        "the targets' overshoots, each divided by its band's width. These figures guided the search and are no result."
    )
    return [
        Curves("How did the search go?", how, misses, "miss", x_axis="games played"),
        Curves("Where did the search go?", "Each setting after each round.", paths, "value", x_axis="games played"),
    ]


def _card(tuning: Tuning) -> Iterator[Table]:
    rules = change(tuning.lab.rules, tuning.settings)
    names = action_names(rules)
    data = [
        {"Action": names[a.id], "Price": a.price, "What it does": describe_action(rules, a.id)} for a in on_sale(rules)
    ]
    if tuning.prices:
        caption = "In your turn you may buy one action with your game points. These prices were found by simulation."
        yield Table("Price card", caption, pd.DataFrame(data), card=True)


def _side_by_side(tuning: Tuning) -> Table:
    ledger, old = tuning.ledger, capital(old_name(tuning).removeprefix("the "))
    data = [
        {
            "Setting": _name(tuning, row.at),
            old: ledger.row(row.subject, "setting", tuning.before, row.at).value,
            "Its verdict": _verdict(tuning, row.subject, tuning.before),
            "Recommended": row.value,
            "Verdict": _verdict(tuning, row.subject, ""),
            "As fair from": row.low,
            "As fair up to": row.high,
            "Fixed": "yes" if row.at in tuning.space.fixed else "no",
        }
        for row in ledger.select(ADVISED, at=None)
    ]
    caption = "Each setting before and after, and how far it can move alone and stay as fair."
    return Table("The numbers side by side", caption, pd.DataFrame(data))


def _verdict(tuning: Tuning, subject: str, variant: str) -> str | None:
    rows = (tuning.ledger.row(subject, measure, variant) for measure in ("edge_per_use", "win_edge", "tier_edge"))
    return next((row.verdict for row in rows if row.verdict), None)


def _target_tables(tuning: Tuning) -> Iterator[Table]:
    """Shares and other figures are shown in different ways, so each kind has its table."""
    for shares, title in ((False, "The targets"), (True, "The targets in percentages")):
        data: list[dict[str, Cell]] = [
            {
                "Target": capital(row.reading.label),
                "Before": tuning.ledger.row(row.subject, row.measure, tuning.before),
                "After": row,
                "Band": " to ".join(number(end, row.unit) + "%" * shares for end in (row.band_low, row.band_high)),
                "Verdict": row.verdict,
            }
            for row in targets(tuning)
            if row.unit.startswith("share") == shares
        ]
        yield table(title, "With the present and the advised numbers, on the same fresh deals.", data)


def _task_table(tuning: Tuning) -> Table:
    names = task_names(tuning.lab.rules)
    data: list[dict[str, Cell]] = []
    for row in tuning.ledger.select("win_share", kind="task") if tuning.prices else ():
        old = tuning.ledger.row(row.subject, row.measure, tuning.before)
        data.append(
            {
                "Task": names[row.id],
                "Before": old,
                "Its verdict": old.verdict,
                "After": row,
                "Verdict": row.verdict,
            }
        )
    caption = "Each task's win share at the old and the new prices, with no exchange of tasks on sale."
    return table("The tasks at both price lists", caption, data)
