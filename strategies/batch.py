"""Play a range of deals of a match."""

from collections.abc import Callable

import numpy as np
import polars as pl

from sim.core.jit import Sheet
from sim.core.moves import NO_MOVE
from sim.errors import RunError
from sim.limits import MAX_HAND
from sim.tables import compile_rules
from strategies import minds, rows
from strategies.core import journal, loop
from strategies.lineup import Match
from strategies.rows import schema

__all__ = ["ENGINE", "cost", "moves", "needs_processes", "play", "prepare", "schema"]

ENGINE = 1  # raise it whenever the same match, seed and deal would give another game
DETAILS = {"roles": journal.ROLES, "draws": journal.DRAWS, "story": journal.STORY}


def prepare(match: Match, on_compile: Callable[[], None] = lambda: None) -> None:
    """Load the machine code that a match needs. `on_compile` is called once if any has to be compiled first."""
    announcements = [on_compile]

    def announce() -> None:
        while announcements:
            announcements.pop()()

    loop.play_batch.prepare(announce)
    for player in match.players:
        minds.prepare(player, match.rules, announce)


def needs_processes(match: Match) -> bool:
    return False


def cost(match: Match) -> float:
    """Nominal CPU seconds per game. It is a fixed formula, so that chunks never depend on the machine."""
    per_turn = sum(minds.cost(player, match.rules) for player in match.players) / len(match.players)
    return per_turn * max(sum(tile.copies for tile in match.rules.tiles), 20)


def play(match: Match, seed: int, first_deal: int, deals: int) -> pl.DataFrame:
    """A row per seat per game, ordered by deal, seating and seat."""
    batch = _new_batch(match, seed, first_deal, deals * match.seatings)
    return rows.frame(match, first_deal, deals, *_run(match, batch))


def moves(match: Match, seed: int, deal: int, seating: int) -> list[int]:
    """Every step of one game, forced ones too."""
    batch = _new_batch(match, seed, deal, seating + 1)
    batch.played = seating
    _run(match, batch)
    return [batch.steps[index] for index in range(batch.step_count)]


def _new_batch(match: Match, seed: int, first_deal: int, games: int) -> loop.Batch:
    batch = loop.Batch(seed=seed, first_deal=first_deal, seatings=match.seatings, games=games, answer=NO_MOVE)
    batch.game.players, batch.game.play_on = len(match.players), match.play_on
    batch.journal.details = sum(DETAILS[detail] for detail in set(match.details))
    for place, player in enumerate(match.players):
        batch.limits[place] = minds.limits_of(player, match.rules)
        batch.minds[place] = minds.mind_of(player, match.rules, len(match.players))
    return batch


def _run(match: Match, batch: loop.Batch) -> tuple[Sheet, Sheet]:
    tables, desk, seats = compile_rules(match.rules), minds.desk_for(match.rules), len(match.players)
    sheet = np.empty((rows.line_count(match), batch.games * seats), np.int32)
    most_events = 2 * tables.copy_count + 2 * MAX_HAND * seats if tables.teams or "draws" in match.details else 0
    events = np.empty((rows.EVENT_LINES, batch.games * most_events), np.int32)
    if loop.play_batch(batch, tables, desk, sheet, events) != loop.FINISHED:
        player = match.players[batch.entries[batch.game.now.decider]]
        raise RunError(f"{player.name} failed in deal {batch.first_deal + batch.played // batch.seatings}")
    return sheet, events[:, : batch.journal.events]
