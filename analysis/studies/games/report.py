"""The findings, charts and tables of the `games` study."""

from collections.abc import Iterator

import pandas as pd
import polars as pl

from analysis.outcome import Chart, Curves, Finding, Intervals, Outcome, Stacked, Table
from analysis.stats import Estimate, Ledger, certainty, figure, listed, said
from analysis.stats.display import Cell, interval_rows, table
from analysis.studies.examples import extreme, typical
from analysis.studies.games.measures import ENDINGS, GAME, sources
from analysis.studies.seating import capital, seat_in_words, sides
from sim.model import RuleSet
from sim.words import describe_action, describe_task

BINS = 30
SPREAD_ROWS = 400_000  # enough for the picture of the scores


def fill(outcome: Outcome, ledger: Ledger, rows: pl.LazyFrame, seats: int) -> None:
    rules = outcome.rules
    if ledger.row(GAME, "score").value is None:
        outcome.findings.append(Finding("No games are stored yet.", tone="undecided"))
        return
    outcome.findings += [*_winner(ledger), _scores(ledger, rules, rows), first_seat(ledger, rules)]
    outcome.charts += [*_win_chart(ledger, rules, seats), _source_chart(ledger, rules), _spread_chart(rows)]
    outcome.tables += [_results_table(ledger, rules), _source_table(ledger, rules)]
    outcome.assumptions.append("A shared win is split evenly. Intervals are over deals, whatever their seatings.")
    if rules.team:
        outcome.findings[:0] = [_endings(ledger, rows)]
        outcome.findings += [*_tasks(ledger, rules), *_purchases(ledger, rules)]
        outcome.charts += _team_charts(ledger, rules)
        outcome.tables += _team_tables(ledger, rules)


def _ranked(rows: list[Estimate]) -> list[Estimate]:
    return sorted((row for row in rows if row.value is not None), key=lambda row: -(row.value or 0))


def _winner(ledger: Ledger) -> Iterator[Finding]:
    ranked = _ranked(ledger.select("win_share", kind="strategy"))
    if len(ranked) < 2:
        return
    best, second = ranked[:2]
    evidence = " ".join(
        f"A seat played by {row.id} wins {said(row)} and scores {said(ledger.row(row.subject, 'score'))}."
        for row in ranked
    )
    if (best.reading - second.reading).sign(among=len(ranked) - 1) > 0:
        yield Finding(f"The strategy {best.id} wins most often.", evidence, certainty(best))
    else:
        yield Finding(f"This run cannot tell {best.id} from {second.id}.", evidence, certainty(best), tone="undecided")


def _scores(ledger: Ledger, rules: RuleSet, rows: pl.LazyFrame) -> Finding:
    score, names = ledger.row(GAME, "score"), sources(rules)
    parts = [row for row in _ranked(ledger.select("points", kind="source")) if row.value]
    evidence = f"The mean over all seats is {said(score)}."
    if parts:
        evidence += f" By source: {listed(f'{names[row.id]} {figure(row, unit=False)}' for row in parts)}."
    games = (*typical(rows, pl.col("score"), "a typical game"), *extreme(rows, pl.col("score"), "the highest score"))
    return Finding(f"A player scores {figure(score)} on average.", evidence, certainty(score), games=games)


def first_seat(ledger: Ledger, rules: RuleSet) -> Finding:
    """The finding on the edge of going first, from the rows "seat:0" `win_edge` and `win_share`."""
    edge, who = ledger.row("seat:0", "win_edge"), "team" if rules.team else "player"
    evidence = (
        f"The {who} that begins wins {said(ledger.row('seat:0', 'win_share'))} of the games, "
        f"{said(edge, signed=True)} against an even share."
    )
    if edge.sign:
        return Finding(f"Going first {'helps' if edge.sign > 0 else 'hurts'}.", evidence, certainty(edge))
    return Finding("This run shows no edge in going first.", evidence, certainty(edge))


def _endings(ledger: Ledger, rows: pl.LazyFrame) -> Finding:
    ranked, turns = _ranked(ledger.select("share", kind="ending")), ledger.row(GAME, "turns")
    evidence = f"Of all games, {listed(f'{said(row)} end {ENDINGS[row.id]}' for row in ranked)}."
    length = pl.col("turns").cast(pl.Int32)
    games = (*typical(rows, length, "a game of typical length"), *extreme(rows, -length, "the shortest game"))
    headline = f"Games most often end {ENDINGS[ranked[0].id]}."
    return Finding(headline, f"{evidence} A game lasts {said(turns)}.", certainty(turns), games=games)


def _tasks(ledger: Ledger, rules: RuleSet) -> Iterator[Finding]:
    ranked, names = _ranked(ledger.select("fulfilled")), {task.id: task.name or task.id for task in rules.tasks}
    if len(ranked) > 1 and ranked[0].value:
        most, least = ranked[0], ranked[-1]
        yield Finding(
            f"The task fulfilled most often is {names[most.id]}, and least often {names[least.id]}.",
            f"Teams that are dealt the first fulfil it in {said(most)} of their games, the second in {said(least)}.",
            certainty(most),
            caveat="A game that ends early cuts the other tasks short, so this is not their difficulty. "
            "The study of tasks (carcasim run tasks) measures that.",
        )


def _purchases(ledger: Ledger, rules: RuleSet) -> Iterator[Finding]:
    bought, ranked = ledger.row(GAME, "purchases"), _ranked(ledger.select("purchases", kind="action"))
    names = {action.id: action.name or action.id for action in rules.actions}
    if ranked and bought.value:
        evidence = f"A team makes {said(bought)} a game, and of {names[ranked[0].id]} {said(ranked[0], unit=False)}."
        yield Finding(f"The action bought most often is {names[ranked[0].id]}.", evidence, certainty(bought))
    elif ranked:
        yield Finding("No action was bought.", f"A team makes {said(bought)} a game.", certainty(bought))


def _win_chart(ledger: Ledger, rules: RuleSet, seats: int) -> Iterator[Chart]:
    strategies, parties = ledger.select("win_share", kind="strategy"), sides(rules, seats)
    rows = [(row.id, row) for row in _ranked(strategies)] if len(strategies) > 1 else []
    rows += [(seat_in_words(seat), ledger.row(f"seat:{seat}", "win_share")) for seat in range(parties)]
    caption = "The share of games won from one seat, with its 95% interval. The line marks an even share."
    yield Intervals("Who wins?", caption, interval_rows(rows), "win share", percent=True, reference=1 / parties)


def _source_rows(ledger: Ledger, source: str) -> dict[str, Estimate]:
    by_strategy = {row.id: row for row in ledger.select(f"points_{source}")}
    return by_strategy or {"Every player": ledger.row(f"source:{source}", "points")}


def _source_chart(ledger: Ledger, rules: RuleSet) -> Chart:
    data = [
        {"label": label, "series": name, "value": row.value}
        for source, name in sources(rules).items()
        for label, row in _source_rows(ledger, source).items()
        if (row.value or 0) > 0
    ]
    caption = "A player's mean points in a game, by what they were scored for."
    return Stacked("Where do the points come from?", caption, pd.DataFrame(data), "points")


def _spread_chart(rows: pl.LazyFrame) -> Chart:
    grouped = rows.head(SPREAD_ROWS).group_by("strategy", pl.col("score").cast(pl.Int64)).len().collect()
    counts = pd.DataFrame(grouped.to_dict(as_series=False))  # to_pandas would need pyarrow
    width = int(counts["score"].max() - counts["score"].min()) // BINS + 1
    counts["x"] = counts["score"] // width * width + (width - 1) / 2
    shares = counts.pivot_table("len", "x", "strategy", aggfunc="sum", fill_value=0).astype(float)
    data = (shares / shares.sum()).reset_index().melt("x", var_name="series", value_name="value")
    caption = f"The share of players' final scores in each step of {width} point{'s' * (width > 1)}."
    return Curves("How are the scores spread?", caption, data, "share of scores", percent=True, x_axis="final score")


def _results_table(ledger: Ledger, rules: RuleSet) -> Table:
    strategies = ledger.select("score", kind="strategy")
    names = {row.subject: row.id for row in strategies if len(strategies) > 1}
    names |= {row.subject: capital(seat_in_words(int(row.id))) for row in ledger.select("score", kind="seat")}
    rows: list[dict[str, Cell]] = [
        {"Who": name, "Score": ledger.row(subject, "score"), "Win share": ledger.row(subject, "win_share")}
        for subject, name in names.items()
    ]
    return table("Scores and wins", "Per seat: a whole team wins together." if rules.team else "Per seat.", rows)


def _source_table(ledger: Ledger, rules: RuleSet) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {"Source": name, **_source_rows(ledger, source)} for source, name in sources(rules).items()
    )
    return table("Score by source", "A player's mean points in a game.", rows)


def _team_charts(ledger: Ledger, rules: RuleSet) -> Iterator[Chart]:
    endings = interval_rows((ENDINGS[row.id], row) for row in ledger.select("share", kind="ending"))
    yield Intervals("How do games end?", "The share of games with each ending.", endings, "games", percent=True)
    tasks = interval_rows((task.name or task.id, ledger.row(f"task:{task.id}", "fulfilled")) for task in rules.tasks)
    caption = "Of the teams that were dealt a task, the share that fulfilled it before the game ended."
    yield Intervals("Which tasks get fulfilled?", caption, tasks, "fulfilled", percent=True)
    bought = interval_rows((a.name or a.id, ledger.row(f"action:{a.id}", "purchases")) for a in rules.actions)
    yield Intervals("Which actions are bought?", "Purchases by one team in one game.", bought, "purchases")


def _team_tables(ledger: Ledger, rules: RuleSet) -> Iterator[Table]:
    yield table(
        "Tasks",
        "Of the teams that were dealt a task, the share that fulfilled it.",
        (
            {
                "Task": task.name or task.id,
                "What it asks": describe_task(rules, task.id),
                "Task points": task.points,
                "Fulfilled": ledger.row(f"task:{task.id}", "fulfilled"),
            }
            for task in rules.tasks
        ),
    )
    yield table(
        "Actions",
        "Purchases by one team in one game.",
        (
            {
                "Action": action.name or action.id,
                "What it does": describe_action(rules, action.id),
                "Price": action.price,
                "Purchases": ledger.row(f"action:{action.id}", "purchases"),
            }
            for action in rules.actions
        ),
    )
