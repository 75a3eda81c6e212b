"""Keeping the best moves. A careless player's slips come from the seat's own random stream."""

from sim.core.chance import uniform
from sim.core.jit import inline, kernel
from strategies.core.outlook import WORST, Ranking


@kernel
def start_ranking(ranking: Ranking, size: int, slip: float) -> None:
    ranking.size, ranking.count, ranking.floor, ranking.slip, ranking.tie = size, 0, WORST, slip, 0.0
    ranking.values[0] = WORST


@kernel
def _insert(ranking: Ranking, move: int, value: float) -> None:
    value += ranking.tie + (ranking.slip * uniform(ranking.stream) if ranking.slip else 0.0)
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
    if value + ranking.tie + ranking.slip > ranking.floor:
        _insert(ranking, move, value)
