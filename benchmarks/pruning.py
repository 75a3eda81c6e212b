"""How often the pruned, incremental choice misses the best move: python benchmarks/pruning.py

At each placement of some games, the player's move is valued by its slow twin, which makes every legal move on a spare
table and evaluates that from nothing. The loss is what the twin's best move gains over it, in points.
"""

import argparse
import secrets

import numpy as np

import carcasim
from sim.game.game import table_of
from strategies import roster
from strategies.twin import compare_with_twin

TABLES = {
    "base, 2 players": {"sets": ["base"]},
    "base, 4 players": {"sets": ["base"], "players": 4},
    "all sets, 4 players": {"sets": ["base", "river", "inns-and-cathedrals", "millers-beekeepers"], "players": 4},
}
EQUAL = 0.01  # points


def losses(name: str, table: dict, games: int, seed: int) -> np.ndarray:
    """A row for each placement: the loss from pruning, and from pruning and the incremental valuation together."""
    found = []
    for number in range(games):
        game, mover = carcasim.Game(seed=seed + number, **table), carcasim.strategy(name, seed=seed)
        player = roster.player(name, table_of(game).book.rules)
        while not game.over:
            if compared := compare_with_twin(table_of(game).position, player):
                found.append((compared.unpruned - compared.pruned, compared.twin_best - compared.twin_of_choice))
            game.play(mover.choose(game.view()))
    return np.array(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9), help="default: a new one")
    options = parser.parse_args()
    for name in ("greedy", "expert"):
        for title, table in TABLES.items():
            found = losses(name, table, options.games, options.seed)
            parts = [
                f"{cause} misses {np.mean(loss > EQUAL):.1%}, and loses {loss.mean():.3f} a move"
                for cause, loss in zip(("pruning", "the whole choice"), found.T, strict=True)
            ]
            print(f"{name}, {title}: {'; '.join(parts)} ({len(found):,} placements)", flush=True)


if __name__ == "__main__":
    main()
