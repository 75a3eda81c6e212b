"""The task study's charts and tables."""

import pandas as pd

from analysis.outcome import Chart, Curves, HeatMap, Intervals, Stacked, Table
from analysis.stats import Estimate, said
from analysis.stats.display import Cell, table
from analysis.studies.seating import capital
from analysis.studies.tasks.hands import Hand, subject_of
from analysis.studies.tasks.measures import Study
from analysis.studies.tasks.plan import BY_ACCIDENT, WITH_EXCHANGE
from analysis.studies.teams.checks import checks_table
from analysis.studies.teams.rows import ENDINGS, GAME
from analysis.studies.teams.words import ends, points, task_names
from sim.words import describe_task

MOST_HEAT_LINES = 40
MOST_PAIRS_DRAWN = 8
CURVES = {
    "pursued, played on": ("fulfilled", ""),
    "pursued, before the game ends": ("fulfilled_in_game", ""),
    "by accident, played on": ("fulfilled", BY_ACCIDENT),
}


def charts(study: Study) -> list[Chart]:
    return [_win_shares(study), _scale(study), _curves(study), *_heat_map(study), _pairs(study), *_lengths(study)]


def tables(study: Study) -> list[Table]:
    names = task_names(study.rules)
    shares = [study.ledger.row(f"task:{task}", "win_share") for task in study.points]
    checks = [*study.plan.exchanges, *study.plan.checks]
    holds = checks_table(study.ledger, shares, [names[row.id] for row in shares], checks)
    return [_task_table(study), holds, _hand_table(study), _pair_table(study)]


def _ranked(study: Study, measure: str) -> list[tuple[str, Estimate]]:
    """Labelled rows by tier, the hardest first within each."""
    names, tier = task_names(study.rules), study.points
    rows = [row for task in tier if (row := study.ledger.row(f"task:{task}", measure)).value is not None]
    rows.sort(key=lambda row: (-tier[row.id], row.value))
    return [(f"{names[row.id]} ({points(tier[row.id])})", row) for row in rows]


def _win_shares(study: Study) -> Intervals:
    data = [
        {"label": label, **ends(row), "verdict": row.verdict, "band_low": row.band_low, "band_high": row.band_high}
        for label, row in _ranked(study, "win_share")
    ]
    return Intervals(
        "Does each task give its holders a fair chance?",
        "The share of games won by teams that were dealt the task, with no exchange of tasks on sale. "
        "A tier is all the tasks that pay the same; the band lies round its median.",
        pd.DataFrame(data),
        axis="win share",
        percent=True,
        band_label="in line with its tier",
    )


def _scale(study: Study) -> Intervals:
    data = [
        {"label": label, "series": series, **ends(study.ledger.row(row.subject, "fulfilled", variant))}
        for label, row in _ranked(study, "fulfilled")
        for series, variant in (("pursued", ""), ("by accident", BY_ACCIDENT))
    ]
    return Intervals(
        "How hard is each task, on one scale?",
        f"The share of its holders who have fulfilled it by turn {study.turn}, the median game's last, in games that "
        "go on to the last tile. By accident means that the players ignore their tasks. Dearer tasks should lie "
        "further left.",
        pd.DataFrame(data),
        axis="fulfilled",
        percent=True,
    )


def _curves(study: Study) -> Curves:
    names = task_names(study.rules)
    data = [
        {"panel": names[row.id], "series": series, "x": int(row.at), **ends(row)}
        for series, (measure, variant) in CURVES.items()
        for row in study.ledger.select(measure, kind="task", variant=variant, at=None)
        if row.at and row.value is not None
    ]
    return Curves(
        "When are tasks fulfilled?",
        "The share of holders who have fulfilled the task by each turn; a turn is one tile laid. A real game ends when "
        "a team has enough task points, which cuts the other tasks short. Played on, it goes to the last tile.",
        pd.DataFrame(data),
        axis="fulfilled",
        percent=True,
        x_axis="turn",
    )


def _heat_map(study: Study) -> list[HeatMap]:
    names, tier = task_names(study.rules), study.points
    data = []
    for hand, share in study.hands.shares.items():
        cut = sum(tier[task] > tier[hand[-1]] for task in hand) or 1
        row, column = (" + ".join(names[task] for task in part) for part in (hand[:cut], hand[cut:]))
        data.append({"row": row, "column": column or "alone", "value": share.value})
    frame = pd.DataFrame(data)
    if not data or max(frame["row"].nunique(), frame["column"].nunique()) > MOST_HEAT_LINES:
        return []
    caption = "The win share of every hand: its dearer tasks down the side, and its cheapest across."
    return [HeatMap("Which hands win?", caption, frame, axis="win share", percent=True, centre=0.5)]


def _held(study: Study, tasks: Hand) -> str:
    names = task_names(study.rules)
    return " + ".join(names[task] for task in tasks)


def _interplays(study: Study) -> list[Estimate]:
    rows = [row for row in study.ledger.select("interplay") if row.value is not None]
    return sorted(rows, key=lambda row: row.reading.value)


def _pairs(study: Study) -> Intervals:
    rows = sorted(_interplays(study), key=lambda row: -abs(row.reading.value))[:MOST_PAIRS_DRAWN]
    rows.sort(key=lambda row: row.reading.value)
    data = [{"label": _held(study, study.hands.pairs[r.subject]), **ends(r), "verdict": r.verdict} for r in rows]
    return Intervals(
        "Which tasks help or hurt each other?",
        "The pairs whose win share lies furthest from what their two tasks add up to. The largest of many are partly "
        "luck, which the verdicts allow for.",
        pd.DataFrame(data),
        axis="extra win share",
        percent=True,
        band=rows[0].reading.band if rows else None,
        band_label="no real interplay",
        reference=0.0,
    )


def _lengths(study: Study) -> list[Chart]:
    over = [row for row in study.ledger.select("over", at=None) if row.value is not None]
    curve = pd.DataFrame([{"series": "games over", "x": int(row.at), **ends(row)} for row in over])
    players = {"": "these players", study.plan.checks[0].name: f"{study.plan.checks[0].name} players"}
    endings = [
        {"label": capital(label), "series": how, "value": row.value}
        for variant, label in players.items()
        for ending, how in ENDINGS.items()
        if (row := study.ledger.row(f"ending:{ending}", "share_of_games", variant)).value is not None
    ]
    how_ended = (
        "A game ends on tasks when a team has enough task points. If the tiles run out first, more task points win, "
        "and if those are level, more game points."
    )
    return [
        Curves(
            "How long does a game last?",
            "The share of games that are over by each turn.",
            curve,
            "games over",
            True,
            "turn",
        ),
        Stacked("How do games end?", how_ended, pd.DataFrame(endings), axis="share of games", percent=True),
    ]


def _task_table(study: Study) -> Table:
    names, row = task_names(study.rules), study.ledger.row
    data = [
        {
            "Task": names[task],
            "Points": tier,
            "Win share": row(f"task:{task}", "win_share"),
            "Verdict": row(f"task:{task}", "win_share").verdict,
            "With exchange": row(f"task:{task}", "win_share", WITH_EXCHANGE),
            "Fulfilled": row(f"task:{task}", "fulfilled"),
            "By accident": row(f"task:{task}", "fulfilled", BY_ACCIDENT),
            "In real games": row(f"task:{task}", "fulfilled_in_game"),
            "Fitting tier": row(f"task:{task}", "fitting_tier").value,
            "Fitting threshold": row(f"task:{task}", "fitting_threshold").value,
            "In full": describe_task(study.rules, task),
            "Id": task,
        }
        for task, tier in study.points.items()
    ]
    caption = (
        "With exchange is the win share when tasks can be exchanged. Fulfilled and by accident are by turn "
        f"{study.turn}, played on. In real games is the share fulfilled before the game ends."
    )
    return table("Tasks", caption, data)


def _hand_table(study: Study) -> Table:
    rows = {hand: study.ledger.row(subject_of("hand", hand), "win_share") for hand in study.hands.shares}
    ranked = sorted(rows, key=lambda hand: -rows[hand].reading.value)
    data: list[dict[str, Cell]] = [{"Hand": _held(study, hand), "Win share": rows[hand]} for hand in ranked]
    spread = study.ledger.row(GAME, "hand_spread")
    caption = f"Every hand that was dealt. Without the part that is chance, their standard deviation is {said(spread)}."
    return table("Hands", caption, data)


def _pair_table(study: Study) -> Table:
    data: list[dict[str, Cell]] = [
        {"Pair": _held(study, study.hands.pairs[row.subject]), "Extra win share": row, "Verdict": row.verdict}
        for row in _interplays(study)
    ]
    caption = "A pair's win share less what its two tasks add up to."
    return table("Pairs of tasks", caption, data)
