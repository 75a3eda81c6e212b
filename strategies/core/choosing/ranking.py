"""Keeping the best moves. A careless player's slips come from the seat's own random stream."""

from typing import Annotated

from sim.core.chance import uniform
from sim.core.jit import F64, I64, Record, Row, inline, kernel
from sim.core.moves import BUY, action_of, figure_of, rule_of, spot_of, verb_of, with_figure
from sim.core.state import Stream

MAX_RANKED = 24
EACH_SORT = MAX_RANKED  # as a size: keep the best move of each sort, and prune nothing
WORST = -1e30


class Ranking(Record):
    """Best first."""

    size: I64
    count: I64
    floor: F64  # what a move must beat to get in
    slip: F64
    tie: F64  # added to each value, to decide between equal placements
    stream: Stream
    moves: Annotated[Row[I64], MAX_RANKED]
    values: Annotated[Row[F64], MAX_RANKED]


@kernel
def start_ranking(ranking: Ranking, size: int, slip: float) -> None:
    ranking.size, ranking.count, ranking.floor, ranking.slip, ranking.tie = size, 0, WORST, slip, 0.0
    ranking.values[0] = WORST


@inline
def _sort_of(move: int) -> int:
    """A move without its cell, rotation and subject."""
    sort = with_figure(verb_of(move) | rule_of(move) << 8, spot_of(move), figure_of(move))
    return -1 - action_of(move) if verb_of(move) == BUY else sort


@inline
def floor_for(ranking: Ranking, move: int) -> float:
    """What this move must beat to get in."""
    floor = ranking.floor
    for other in range(ranking.count if ranking.size == EACH_SORT else 0):
        floor = ranking.values[other] if _sort_of(ranking.moves[other]) == _sort_of(move) else floor
    return floor


@kernel
def _insert(ranking: Ranking, move: int, value: float) -> None:
    value += ranking.tie + (ranking.slip * uniform(ranking.stream) if ranking.slip else 0.0)
    place = min(ranking.count, ranking.size - 1)
    for other in range(ranking.count if ranking.size == EACH_SORT else 0):
        place = other if _sort_of(ranking.moves[other]) == _sort_of(move) else place
    if value <= (ranking.values[place] if place < ranking.count else ranking.floor):
        return
    ranking.count = max(ranking.count, place + 1)
    while place > 0 and ranking.values[place - 1] < value:
        ranking.moves[place], ranking.values[place] = ranking.moves[place - 1], ranking.values[place - 1]
        place -= 1
    ranking.moves[place], ranking.values[place] = move, value
    if ranking.count == ranking.size:
        ranking.floor = ranking.values[ranking.size - 1]


@kernel
def withdraw(ranking: Ranking, move: int) -> None:
    kept = 0
    for place in range(ranking.count):
        ranking.moves[kept], ranking.values[kept] = ranking.moves[place], ranking.values[place]
        kept += ranking.moves[place] != move
    ranking.count, ranking.floor = kept, ranking.floor if kept == ranking.count else WORST


@inline
def propose(ranking: Ranking, move: int, value: float) -> None:
    if value + ranking.tie + ranking.slip > ranking.floor:
        _insert(ranking, move, value)
