"""The figures that a record gives as checks and results. Writing and verifying work them out alike."""

from collections import Counter
from typing import Any

from sim.core import calls
from sim.core.board import fitting_cells
from sim.core.jit import bits, popcount
from sim.core.layout import NONE
from sim.core.moves import NO_SPOT, cell_of, rot_of, with_figure
from sim.game import firings, sights
from sim.game.position import Position, scratch
from sim.game.rulebook import index_of
from sim.game.table import Table


def cells(position: Position) -> int:
    frontier = position.state.frontier
    return sum(popcount(fitting_cells(frontier[word])) for word in range(position.state.count.words))


def spots(position: Position, step: int) -> int:
    """The spots on offer to a player who has bought no join and is barred from nothing."""
    plain = position.copy()
    plain.now.joins, plain.state.limits[plain.now.seat].barred_claims = NONE, 0
    seat = plain.state.seats[plain.now.seat]
    seat.figures |= sum(
        1 << kind
        for kind in bits(plain.state.limits[plain.now.seat].barred_figures)
        if plain.tables.figures[kind].count
    )
    offered = calls.spots_on_offer(plain.state, plain.tables, cell_of(step), rot_of(step))
    names = position.book.spot_names(position.now.tile, rot_of(step))
    return len({names[spot] for spot in bits(offered) if spot != NO_SPOT})


def spots_for(position: Position, bare: int, figure: str) -> set[tuple[Any, ...]]:
    """The cell and name of each that a kind of figure could take with a placement."""
    kind, cell = index_of("figure", figure, position.book.rules.figures), position.state.cells[cell_of(bare)]
    names = position.book.spot_names(position.now.tile, rot_of(bare))
    return {
        (cell.x, cell.y, name, None)
        for spot, name in names.items()
        if not position.refusal(with_figure(bare, spot, kind))
    }


def before_placement(position: Position, step: int) -> dict[str, Any]:
    found = {"cells": cells(position), "spots": spots(position, step)}
    if position.book.rules.team:
        shiftable = calls.count_shiftable(scratch.found, position.state, position.tables, scratch.spare)
        found["rotatable"], found["movable"] = shiftable
    return found


def after_entry(table: Table, *, placed: bool) -> dict[str, Any]:
    found: dict[str, Any] = {"scores": table.in_play.scores}
    if placed and table.book.rules.team:
        found["done"] = [sorted(tasks) for tasks in sights.done_tasks(table.position)]
    return found


def _points_by_source(position: Position, seat: int) -> dict[str, int]:
    points: Counter[str] = Counter()
    for index, source in enumerate(position.book.sources):
        points[source] += position.state.accounts[seat][index].points
    return {source: points[source] for source in position.book.rules.sources}


def results(position: Position) -> dict[str, Any]:
    by_source = [_points_by_source(position, seat) for seat in range(position.state.players)]
    found: dict[str, Any] = {"final": position.scores, "final_by_feature": by_source}
    if position.book.rules.tokens:
        found["tokens"] = firings.tokens(position)
    if position.book.rules.team:
        winner = position.now.winner
        found |= {"task_points": sights.task_points(position), "winner": None if winner == NONE else winner}
    return found
