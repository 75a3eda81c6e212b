"""Does `search` decide as `expert` does where the findings rest on it? python benchmarks/second_opinion.py

`expert` plays Millers and Beekeepers. Wherever a role of the expansion is on offer, or a beekeeper may stay, `search`
is asked too. If it took a role much more or much less often, the verdict on that role would be about `expert`.

`--barred SET:RULE` asks instead whether `search`, too, loses much without an official rule such as `tower:tower`.
"""

import argparse
import secrets
from collections import Counter

import polars as pl

import carcasim
from analysis.studies.tiles.contents import own_roles
from sim.sets import load_rules
from strategies import batch, roster
from strategies.lineup import Match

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


def loss(name: str, rule: str, strategy: str, deals: int, seed: int) -> pl.Series:
    """For each deal, the points by which a player who is barred from a rule trails a free one."""
    rules = load_rules(["base", name])
    free = roster.player(strategy, rules)
    match = Match(rules=rules, players=(free, free.model_copy(update={"barred_rules": (rule,)})))
    margin = pl.col("score").filter(entry=0).mean() - pl.col("score").filter(entry=1).mean()
    return batch.play(match, seed, 0, deals).group_by("deal").agg(margin)["score"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=60, help="at each table")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9), help="default: a new one")
    parser.add_argument("--barred", metavar="SET:RULE")
    asked, options = parser.parse_args(), [*own_roles(load_rules(SETS)), "stay"]
    if asked.barred:
        for strategy, games in (("expert", 10 * asked.games), ("search", asked.games)):
            lost = loss(*asked.barred.split(":"), strategy, games // 2, asked.seed).to_numpy()
            print(f"{strategy} loses {lost.mean():.0f} ± {1.96 * lost.std(ddof=1) / len(lost) ** 0.5:.0f} points")
        return
    for players in (2, 4):
        counts = choices(options, players, asked.games, asked.seed)
        for each in options:
            told = ", ".join(f"{who} {counts[each, who]:,}" for who in ("offered", "expert", "search", "both"))
            print(f"{players} players, {each}: {told}", flush=True)


if __name__ == "__main__":
    main()
