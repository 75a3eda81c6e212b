"""Play a range of deals with forks: what an option gains where a player takes it, and where it declines it.

| column | holds |
|---|---|
| deal, seating, seat, step | the game, who decided, and the number of the step, forced ones counted |
| turn, left | the tiles laid by then, and those still in the deck |
| option, taken | such as `role:miller`, and whether the player took it |
| gap | by how many points it preferred its best move with the option to its best without |
| sample | 0 for the game's own order of the unseen tiles, then other orders |
| weight | how many decisions of its game the row stands for: 1 / (the chance of the fork x its samples) |
| margin, lead, win | the result with the option less that without: over the others' mean, over the best, win share |
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from sim.game.breaches import limit_reached
from sim.game.position import blank
from sim.model import Part
from sim.tables import compile_rules
from strategies import batch, minds, warmup, weighting
from strategies.core.batch import forks as core
from strategies.lineup import Match, Player
from strategies.options import compiled

RESULTS = ("margin", "lead", "win")
SCHEMA: dict[str, Any] = {
    "deal": pl.Int64, "seating": pl.Int8, "seat": pl.Int8, "step": pl.Int16, "turn": pl.Int16, "left": pl.Int16,
    "option": pl.String, "taken": pl.Boolean, "gap": pl.Float64, "sample": pl.Int16, "weight": pl.Float64,
} | dict.fromkeys(RESULTS, pl.Float64)  # fmt: skip


class Wish(Part):
    """The chance of forking a decision in which an option is taken, or is declined, and the samples of each."""

    option: str
    taken: float = 1.0
    declined: float = 0.0
    samples: int = 1


class Plan(Part):
    wishes: tuple[Wish, ...]
    window: float = 4.0  # points: an option that the player declined by more is not forked
    taken_window: float | None = None  # nor one that it took by more
    banning: bool = False  # fork each side's first use only, and bar the option for the rest of the other line


def can_be_forked(player: Player) -> bool:
    return player.brain in weighting.BRAINS


def prepare(match: Match, on_compile: Callable[[], None] = lambda: None) -> None:
    warmup.prepare([core.play_forks, *warmup.entries_of(match.players, match.rules)], on_compile)


def schema(plan: Plan) -> pl.Schema:
    return _frame(np.empty(0, np.dtype(core.Fork)), plan, 0, 1).schema


def play(match: Match, plan: Plan, seed: int, first_deal: int, deals: int) -> pl.DataFrame:
    """A row per sample of each fork. The games themselves are those of `batch.play`."""
    if not all(map(can_be_forked, match.players)):
        raise ValueError("only players that value their moves can be forked")
    games, tables = batch.new_batch(match, seed, first_deal, deals * match.seatings), compile_rules(match.rules)
    forks, space = _forks(match, plan), minds.workspace_for(tables)
    written = np.frombuffer(forks.rows, np.dtype(core.Fork))  # type: ignore[call-overload]
    played = [written[: core.play_forks(forks, games, tables, space)].copy() for _ in range(games.games)]
    for breach in (games.breach, forks.line.breach):
        if breach.limit:
            raise limit_reached(match.rules, breach)
    return _frame(np.concatenate([written[:0], *played]), plan, first_deal, match.seatings)


def _forks(match: Match, plan: Plan) -> core.Forks:
    rules, forks = match.rules, blank(core.Forks)
    forks.window, forks.taken_window = plan.window, math.inf if plan.taken_window is None else plan.taken_window
    forks.banning, forks.wish_count = plan.banning, len(plan.wishes)
    for index, wish in enumerate(plan.wishes):
        forks.wishes[index] = core.Wish(compiled(wish.option, rules), wish.taken, wish.declined, wish.samples)
    return forks


def _frame(rows: Any, plan: Plan, first_deal: int, seatings: int) -> pl.DataFrame:
    shares = np.array([(wish.declined * wish.samples, wish.taken * wish.samples) for wish in plan.wishes]).reshape(
        -1, 2
    )
    columns = {name: rows[name] for name in ("seat", "step", "turn", "left", "taken", "gap", "sample")}
    columns |= {name: rows["with_it"][name] - rows["without"][name] for name in RESULTS}
    columns |= {"deal": first_deal + rows["game"] // seatings, "seating": rows["game"] % seatings}
    columns |= {"weight": 1 / shares[rows["wish"], rows["taken"].astype(int)]}
    columns |= {"option": pl.Series([wish.option for wish in plan.wishes], dtype=pl.String).gather(rows["wish"])}
    return pl.DataFrame(columns).select(*SCHEMA).cast(pl.Schema(SCHEMA))
