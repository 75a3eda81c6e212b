"""Play a range of deals of a match."""

import io
from collections.abc import Callable
from contextlib import nullcontext
from typing import NoReturn

import numpy as np
import polars as pl

from sim.core.jit import Sheet
from sim.core.moves import NO_MOVE
from sim.core.tape import take_bytes
from sim.errors import RunError
from sim.game.breaches import limit_reached
from sim.limits import MAX_HAND
from sim.tables import compile_rules
from strategies import minds, rows, warmup
from strategies.core.batch import journal, loop
from strategies.core.mind import IN_PYTHON
from strategies.lineup import Match
from strategies.plugins import coins, seats
from strategies.rows import schema

__all__ = ["ENGINE", "cost", "needs_processes", "play", "prepare", "schema"]

ENGINE = 5  # raise it whenever the same match, seed and deal would give another game
PLAYED_ON = 3.5  # the cost of a team game that goes on to the last tile, against one that ends on tasks
DETAILS = {"roles": journal.ROLES, "draws": journal.DRAWS, "story": journal.STORY}


def prepare(match: Match, on_compile: Callable[[], None] = lambda: None) -> None:
    """Load the machine code that a match needs. `on_compile` is called once if any has to be compiled first."""
    warmup.prepare([loop.play_batch, *warmup.entries_of(match.players, match.rules)], on_compile)
    seats.prepare(match.players)


def needs_processes(match: Match) -> bool:
    return any(player.plugin and not player.plugin.compiled for player in match.players)


def cost(match: Match) -> float:
    """Nominal CPU seconds per game. It is a fixed formula, so that chunks never depend on the machine."""
    players = match.players
    per_turn = [seats.cost(p.plugin) if p.plugin else minds.cost(p, match.rules, len(players)) for p in players]
    tiles = max(sum(tile.copies for tile in match.rules.tiles), 20)
    return sum(per_turn) / len(per_turn) * tiles * (PLAYED_ON if match.rules.team and match.play_on else 1)


def play(match: Match, seed: int, first_deal: int, deals: int, *, lists: bool = True) -> pl.DataFrame:
    """A row per seat per game, ordered by deal, seating and seat. Without `lists` and moves, it is quicker."""
    batch = new_batch(match, seed, first_deal, deals * match.seatings)
    return rows.frame(match, first_deal, deals, *_run(match, batch), lists=lists)


def new_batch(match: Match, seed: int, first_deal: int, games: int) -> loop.Batch:
    batch = loop.Batch(seed=seed, first_deal=first_deal, seatings=match.seatings, games=games, answer=NO_MOVE)
    batch.game.players, batch.game.play_on = len(match.players), match.play_on
    batch.journal.details = sum(DETAILS[detail] for detail in set(match.details))
    batch.journal.details |= journal.STEPS * any(player.plugin for player in match.players)
    for place, player in enumerate(match.players):
        batch.limits[place] = minds.limits_of(player, match.rules)
        first = match.players.index(player)
        if first < place:
            batch.minds[place] = batch.minds[first]
        elif player.plugin:
            batch.minds[place] = seats.mind_of(player)
        else:
            batch.minds[place] = minds.mind_of(player, match.rules, len(match.players))
    return batch


def _run(match: Match, batch: loop.Batch) -> tuple[Sheet, Sheet, bytes]:
    tables, players = compile_rules(match.rules), len(match.players)
    space = minds.workspace_for(tables)
    sheet = np.empty((rows.line_count(match), batch.games * players), np.int32)
    most_events = (2 * tables.copy_count + 2 * MAX_HAND * players) * rows.has_lists(match)
    events = np.empty((rows.EVENT_LINES, batch.games * most_events), np.int32)
    game, tape = None, io.BytesIO()
    with coins.borrowed() if needs_processes(match) else nullcontext():
        while (state := loop.play_batch(batch, tables, space, sheet, events)) in (loop.WAITING, loop.TAPE_FULL):
            if state == loop.TAPE_FULL:
                tape.write(take_bytes(batch.tape))
                continue
            if not game or game.number != batch.played:
                game = seats.Seats(match, batch, space)
            batch.answer = game.answer()
    if state == loop.BREACHED:
        raise limit_reached(match.rules, batch.breach)
    if state == loop.FAILED:
        _fail(match, batch)
    tape.write(take_bytes(batch.tape))
    return sheet, events[:, : batch.journal.events], tape.getvalue()


def _fail(match: Match, batch: loop.Batch) -> NoReturn:
    """The loop cannot tell why a compiled player failed. A plug-in tells when it plays that game again from Python."""
    place, deal = batch.entries[batch.game.now.decider], batch.first_deal + batch.played // batch.seatings
    if match.players[place].plugin:
        again = new_batch(match, batch.seed, deal, batch.played % batch.seatings + 1)
        again.played, again.minds[place].decider = again.games - 1, IN_PYTHON
        _run(match, again)
    raise RunError(f"the strategy {match.players[place].name} failed in deal {deal}")
