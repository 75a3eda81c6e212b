"""Does `search` decide as `expert` does where the findings rest on it? python benchmarks/second_opinion.py

`expert` plays Millers and Beekeepers. Wherever a role of the expansion is on offer, or a beekeeper may stay, `search`
is asked too. If it took a role much more or much less often, the verdict on that role would be about `expert`.
"""

import argparse
import secrets
from collections import Counter

import carcasim
from analysis.studies.tiles.contents import own_roles
from sim.sets import load_rules

SETS = ["base", "millers-beekeepers"]


def option(move: carcasim.Move) -> str:
    return "stay" if move.stay else (move.spot or "").partition(":")[0]


def choices(options: list[str], players: int, games: int, seed: int) -> Counter[tuple[str, str]]:
    """How often each option was on offer, and how often each player and both took it."""
    counts = Counter[tuple[str, str]]()
    for number in range(seed, seed + games):
        game = carcasim.Game(sets=SETS, players=players, seed=number)
        expert, search = (carcasim.strategy(name, seed=number) for name in ("expert", "search"))
        while not game.over:
            move = expert.choose(game.view())
            if offered := set(map(option, game.legal_moves())).intersection(options):
                first, second = option(move), option(search.choose(game.view()))
                counts.update((each, "offered") for each in offered)
                counts.update([(first, "expert"), (second, "search"), *[(first, "both")] * (first == second)])
            game.play(move)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=60, help="at each table")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9), help="default: a new one")
    asked, options = parser.parse_args(), [*own_roles(load_rules(SETS)), "stay"]
    for players in (2, 4):
        counts = choices(options, players, asked.games, asked.seed)
        for each in options:
            told = ", ".join(f"{who} {counts[each, who]:,}" for who in ("offered", "expert", "search", "both"))
            print(f"{players} players, {each}: {told}", flush=True)


if __name__ == "__main__":
    main()
