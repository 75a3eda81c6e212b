"""Our search for whole numbers against Optuna's and cmaes's, with the same games: python benchmarks/optimisers.py

The market is made up, so the true miss of any price list is known. Each action's demand falls with its price, and
rises a little with the others'. Needs `pip install optuna cmaes`.
"""

import argparse
import sys
import zlib
from collections.abc import Callable, Sequence
from statistics import fmean
from types import SimpleNamespace
from typing import Any

import numpy as np
from measuring import judge

from analysis.search.gauge import Setup
from analysis.search.knobs import price_knob
from analysis.search.search import Search
from analysis.stats import COUNT, GROUPS, Reading
from sim.sets import load_rules

RULES = load_rules(["base"], team=True)
KNOBS = [price_knob(action) for action in RULES.actions]
BAND = (0.3, 0.9)  # purchases of each action in a game
GAMES = 40_000
TRIALS = (80, 320)  # the lists that a library may try with those games; its better result counts


class Market:
    def __init__(self, seed: int) -> None:
        self.seed, self.fair = seed, np.random.default_rng(seed).integers(1, 11, len(KNOBS))

    def demand(self, prices: Sequence[int], games: float = np.inf) -> list[Reading]:
        above = np.subtract(prices, self.fair)
        means = np.minimum(8, 0.55 * np.exp(-0.7 * above + 0.1 * np.clip(above, -4, 4).mean()))
        chance = np.random.default_rng([self.seed, zlib.crc32(repr((list(prices), games)).encode())])
        errors = chance.normal(size=(len(KNOBS), GROUPS)) * np.sqrt(means / games / GROUPS)[:, None]
        return [
            Reading(max(float(mean + luck.sum()), 0), luck, 1000, 1 / games, knob.subject, limits=COUNT, band=BAND)
            for knob, mean, luck in zip(KNOBS, means, errors, strict=True)
        ]

    def miss(self, prices: Sequence[int], games: float = np.inf) -> float:
        return sum(reading.overshoot for reading in self.demand(prices, games))

    def arms(self, setup: Setup, games: int) -> list[Any]:
        return []

    def read(self, lab: object, setup: Setup, games: int) -> list[Reading]:
        return self.demand([action.price for action in setup.rules.actions], games)


def ours(market: Market) -> list[int]:
    lab: Any = SimpleNamespace(experiment=SimpleNamespace(seed=market.seed), play=lambda arms: None)
    return list(Search(lab, KNOBS, market, Setup("", RULES, ()), screen=market, rounds=5).run(GAMES).values())


def optuna_tpe(market: Market, trials: int) -> list[int]:
    import optuna

    optuna.logging.disable_default_handler()
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=market.seed))
    study.enqueue_trial({knob.key: knob.start for knob in KNOBS})
    study.optimize(lambda t: market.miss([t.suggest_int(k.key, 1, 12) for k in KNOBS], GAMES / trials), trials)
    return list(study.best_params.values())


def cma_with_margin(market: Market, trials: int) -> list[int]:
    from cmaes import CMAwM

    start, bounds = np.array([knob.start for knob in KNOBS], float), np.tile([1.0, 12.0], (len(KNOBS), 1))
    optimiser, seen = CMAwM(start, 2.0, bounds, np.ones(len(KNOBS)), seed=market.seed), []
    for _ in range(trials // optimiser.population_size):
        asked = [optimiser.ask() for _ in range(optimiser.population_size)]
        misses = [market.miss(prices, GAMES / trials) for prices, _ in asked]
        optimiser.tell([(raw, miss) for (_, raw), miss in zip(asked, misses, strict=True)])
        seen += [(miss, prices.astype(int).tolist()) for (prices, _), miss in zip(asked, misses, strict=True)]
    return min(seen)[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--markets", type=int, default=5)
    markets = [Market(seed) for seed in range(1, parser.parse_args().markets + 1)]

    def mean_miss(name: str, search: Callable[..., list[int]], *trials: int) -> float:
        misses = [market.miss(search(market, *trials)) for market in markets]
        print(f"{name:<32}mean miss {fmean(misses):.2f}, fair lists {misses.count(0)} of {len(misses)}", flush=True)
        return fmean(misses)

    own = mean_miss("ours", ours)
    best = min(mean_miss(f"{f.__name__}, {n} lists", f, n) for f in (optuna_tpe, cma_with_margin) for n in TRIALS)
    sys.exit(not judge("our miss less the best library's", own - best, most=0))


if __name__ == "__main__":
    main()
