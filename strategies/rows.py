"""The columns of a batch, a row per seat per game, made from what the compiled loop wrote.

| when | columns |
|---|---|
| always | deal, seating, seat, entry, strategy, score, win, points_SOURCE, moves_hash, moves |
| teams | team, TEAM_LINES, and the lists hand, done_task, done_turn, buy_action, buy_turn, buy_task |
| "roles" | each of ROLE_LINES, and earned, per role: `uses_miller` |
| "roles", with mechanisms | those of KEPT_LINES per rule, token and figure: `uses_rule:escape`, `held_token:wine` |
| "draws" | the lists draw_tile (an index into the rules' tiles) and draw_index (its place in the deck) |
| "story" | STORY_LINES |
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
import pyarrow as pa

from sim.core.jit import Sheet
from sim.tables import claim_names, claim_sources, other_sources
from strategies.core.batch import journal
from strategies.core.batch.journal import BASIC_LINES, OTHER_LINES, ROLE_LINES, STORY_LINES, TEAM_LINES
from strategies.lineup import Match

ENDINGS = ("", "tasks", "task-points", "game-points", "draw")
MOVES = "moves"  # a game's, in the row of its first seat, as `sim.core.tape` writes them
EVENT_LINES = 5
KEPT_LINES = {
    "rule": ("uses", "earned", "earned2", "best", "choices", "sent"),
    "token": ("earned", "held"),
    "figure": ("uses",),
}


def _role_lines(match: Match) -> int:
    return len(claim_names(match.rules)) * len(ROLE_LINES) + len(other_sources(match.rules)) * len(OTHER_LINES)


def line_count(match: Match) -> int:
    roles = _role_lines(match) * ("roles" in match.details)
    return BASIC_LINES + len(claim_sources(match.rules)) + roles + len(STORY_LINES) + len(TEAM_LINES)


def schema(match: Match) -> dict[str, pl.DataType]:
    empty = np.zeros((line_count(match), 0), np.int32), np.zeros((EVENT_LINES, 0), np.int32)
    return dict(frame(match, 0, 0, *empty, b"").schema)


def frame(
    match: Match, first_deal: int, deals: int, sheet: Sheet, events: Sheet, tape: bytes, *, lists: bool = True
) -> pl.DataFrame:
    columns = _seating(match, first_deal, deals) | _results(match, sheet)
    line = BASIC_LINES + len(claim_sources(match.rules))
    if "roles" in match.details:
        columns |= _roles(match, sheet, line)
        columns |= _other_sources(match, sheet, line + len(claim_names(match.rules)) * len(ROLE_LINES))
        line += _role_lines(match)
    if "story" in match.details:
        columns |= {name: pl.Series(sheet[line + offset]) for offset, name in enumerate(STORY_LINES)}
        line += len(STORY_LINES)
    if match.rules.team:
        columns |= {"team": columns["seat"] % 2}
        columns |= {name: pl.Series(sheet[line + offset]) for offset, name in enumerate(TEAM_LINES)}
        columns["ending"] = _words(ENDINGS, columns["ending"])
    elif match.rules.actions:
        columns["points_spent"] = pl.Series(sheet[line + TEAM_LINES.index("points_spent")])
    rows = pl.DataFrame(columns | ({MOVES: _moves(sheet, tape)} if lists else {}))
    return _with_lists(rows, match, events) if lists and has_lists(match) else rows


def has_lists(match: Match) -> bool:
    return bool(match.rules.team or match.rules.actions) or "draws" in match.details


def _words(words: Sequence[str], numbers: pl.Series) -> pl.Series:
    return pl.Series(words, dtype=pl.String).gather(numbers)


def _seating(match: Match, first_deal: int, deals: int) -> dict[str, pl.Series]:
    seats, seatings = len(match.players), match.seatings
    seat = np.tile(np.arange(seats, dtype=np.int8), seatings)
    seating = np.repeat(np.arange(seatings, dtype=np.int8), seats)
    entry = pl.Series(np.tile((seat + seating) % seats, deals))
    return {
        "deal": pl.Series(np.repeat(np.arange(first_deal, first_deal + deals, dtype=np.int64), seats * seatings)),
        "seating": pl.Series(np.tile(seating, deals)),
        "seat": pl.Series(np.tile(seat, deals)),
        "entry": entry,
        "strategy": _words([player.name for player in match.players], entry),
    }


def _results(match: Match, sheet: Sheet) -> dict[str, pl.Series]:
    winners, sources = sheet[journal.WINNERS], claim_sources(match.rules)
    columns = {"score": pl.Series(sheet[journal.SCORE]), "win": pl.Series((winners > 0) / np.maximum(winners, 1))}
    for source in match.rules.sources:
        lines = [BASIC_LINES + claim for claim, name in enumerate(sources) if name == source]
        columns[f"points_{source}"] = pl.Series(sheet[lines].sum(axis=0, dtype=np.int32))
    return columns | {"moves_hash": pl.Series(sheet[journal.MOVES_HASH])}


def _moves(sheet: Sheet, tape: bytes) -> pl.Series:
    """Cut by Arrow, which copies nothing."""
    cuts = np.insert(sheet[journal.MOVES_END], 0, 0)
    return pl.Series(pa.Array.from_buffers(pa.binary(), len(cuts) - 1, [None, pa.py_buffer(cuts), pa.py_buffer(tape)]))


def _roles(match: Match, sheet: Sheet, first_line: int) -> dict[str, pl.Series]:
    columns: dict[str, pl.Series] = {}
    for claim, role in enumerate(claim_names(match.rules)):
        if role:
            line = first_line + claim * len(ROLE_LINES)
            columns |= {f"{name}_{role}": pl.Series(sheet[line + offset]) for offset, name in enumerate(ROLE_LINES)}
            columns[f"earned2_{role}"] = _squares(sheet[line + ROLE_LINES.index("earned2")])
            columns[f"earned_{role}"] = pl.Series(sheet[BASIC_LINES + claim])
    return columns


def _other_sources(match: Match, sheet: Sheet, first_line: int) -> dict[str, pl.Series]:
    columns: dict[str, pl.Series] = {}
    for index, (kind, name) in enumerate(other_sources(match.rules)):
        line = first_line + index * len(OTHER_LINES)
        found = {measure: pl.Series(sheet[line + offset]) for offset, measure in enumerate(OTHER_LINES)}
        found["earned"] = pl.Series(sheet[BASIC_LINES + len(claim_names(match.rules)) + index])
        found["earned2"] = _squares(sheet[line + OTHER_LINES.index("earned2")])
        columns |= {f"{measure}_{kind}:{name}": found[measure] for measure in KEPT_LINES[kind]}
    return columns


def _with_lists(rows: pl.DataFrame, match: Match, events: Sheet) -> pl.DataFrame:
    table = pl.DataFrame(dict(zip(("row", "kind", "subject", "time", "aim"), events, strict=True)))
    tasks = pl.lit(pl.Series(["", *(task.id for task in match.rules.tasks)]))
    actions = pl.lit(pl.Series([action.id for action in match.rules.actions], dtype=pl.String))
    subject, time = pl.col("subject"), pl.col("time").cast(pl.Int16)
    lists: dict[int, dict[str, pl.Expr]] = {}
    if match.rules.team:
        lists[journal.DEALT] = {"hand": tasks.gather(subject + 1)}
        lists[journal.DONE] = {"done_task": tasks.gather(subject + 1), "done_turn": time}
    if match.rules.team or match.rules.actions:
        aim = {"buy_task": tasks.gather(pl.col("aim") + 1)} if match.rules.team else {}
        lists[journal.BOUGHT] = {"buy_action": actions.gather(subject), "buy_turn": time, **aim}
    if "draws" in match.details:
        lists[journal.DREW] = {"draw_tile": subject.cast(pl.Int16), "draw_index": time}
    rows = rows.with_columns(row=pl.int_range(pl.len(), dtype=pl.Int32))
    for kind, columns in lists.items():
        grouped = table.filter(pl.col("kind") == kind).select("row", **columns).group_by("row").agg(*columns)
        rows = rows.join(grouped, on="row", how="left", maintain_order="left")
        rows = rows.with_columns(pl.col(*columns).fill_null([]))
    return rows.drop("row")


def _squares(line: Sheet) -> pl.Series:
    """Sums of squares, from the way in which the journal keeps them."""
    return pl.Series(np.where(line < 0, line.astype(float) ** 2, line / journal.SQUARES_SCALE))
