"""Keeping the best moves. Ties, and a careless player's slips, are decided by the seat's own random stream."""

from sim.core.chance import uniform
from sim.core.jit import inline, kernel
from strategies.core.outlook import WORST, Ranking

TIE = 1e-6


@kernel
def start_ranking(ranking: Ranking, size: int, slip: float) -> None:
    ranking.size, ranking.count, ranking.floor, ranking.jitter = size, 0, WORST, slip + TIE
    ranking.values[0] = WORST


@kernel
def _insert(ranking: Ranking, move: int, value: float) -> None:
    value += ranking.jitter * uniform(ranking.stream)
    if value <= ranking.floor:
        return
    ranking.count = min(ranking.count + 1, ranking.size)
    place = ranking.count - 1
    while place > 0 and ranking.values[place - 1] < value:
        ranking.moves[place], ranking.values[place] = ranking.moves[place - 1], ranking.values[place - 1]
        place -= 1
    ranking.moves[place], ranking.values[place] = move, value
    if ranking.count == ranking.size:
        ranking.floor = ranking.values[ranking.size - 1]


@inline
def propose(ranking: Ranking, move: int, value: float) -> None:
    if value + ranking.jitter > ranking.floor:
        _insert(ranking, move, value)
