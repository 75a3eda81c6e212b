"""Fit expert's shipped weights again, from their present values: python benchmarks/fit_shipped.py STAGE

Each round draws tables from `tables.py`, and measures at each which way every weight should move. A Kalman filter
for each weight turns that into its value at the usual table, and its change with each trait of a table.

forks   the corrections to a new figure's gain, from forks of close decisions: the result against the player's own gap
pairs   the other weights, from games between two players whose weights differ by opposite random steps
"""

import argparse
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import polars as pl
from joblib import Parallel, delayed
from numpy.typing import NDArray
from tables import USUAL, Table, generated

from sim.model import RuleSet
from strategies import batch, forks, roster, weighting
from strategies.lineup import Match, Player
from strategies.traits import TRAITS, traits_of

Vector = NDArray[np.float64]
Evidence = tuple[Vector, Vector]  # about the distance to the best weights at one table, in steps: a normal equation

FILE = weighting.SHIPPED / "expert.toml"
USUAL_SHARES = {
    "base, 2": 0.08,
    "base, 4": 0.25,
    "millers, 2": 0.07,
    "big box, 4": 0.14,
    "bees kept by meeples, 2": 0.03,
}
TABLES_PER_ROUND, SECONDS_PER_TABLE = 24, 0.6  # nominal
SECONDS_PER_PAIR, REACH = 0.015, 0.65  # the reach is in each weight's steps
BEND = 0.025  # the usual fall in a slope for each step past the best value, in standard deviations of a score
FORKED_GAME = 20  # costs as much as so many plain ones
WINDOW = 2.0  # points: the decisions that are forked are closer than this
DRIFT = 0.06  # of a coefficient's first doubt, added each round
# The first doubt about each coefficient, as a variance in steps, by the first beginning that fits a weight's name.
DOUBTS = {
    "": {
        "count.": 0.3,
        "role.offered": 0.3,
        "farm.contest": 3,
        "role.ring": 0.3,
        "rival.c": 0.3,
        "rival.f": 0.3,
        "take_": 0.3,
        "": 0.03,
    },
    "crowd": {"glance.": 0.0, "rival.c": 0.0, "rival.f": 0.0, "count.": 0.1, "": 0.35},
    "length": {"figure.": 0.3, "farm.": 0.3, "chance.": 0.15, "area.": 0.1, "line.": 0.1, "take_": 0.1},
    "rates": {"figure.": 0.3, "area.claim": 0.3, "line.claim": 0.3, "farm.claim": 0.3, "rival.": 0.1},
    "farms": {"figure.price": 0.3, "farm.": 0.1},
    "roles": {"figure.": 0.3, "count.claim": 0.3, "role.claim": 0.3},
    "meeples": {"figure.": 0.3},
}


def _seated(rules: RuleSet, seats: int, *weights: dict[str, float]) -> Match:
    players = [roster.reweigh(Player(name=str(place), brain="expert"), own) for place, own in enumerate(weights)]
    return Match(rules=rules, players=tuple(islice(cycle(players), seats)))


def _moved(weights: dict[str, float], names: Sequence[str], steps: Vector) -> dict[str, float]:
    moves = zip(names, steps, strict=True)
    return weights | {name: weights.get(name, 0.0) + step * weighting.DIALS[name].step for name, step in moves}


def from_pairs(table: Table, weights: dict[str, float], names: Sequence[str], seed: int) -> Evidence:
    """A game's result is each seat's share of a softened win, which tells far more than who won.

    What a farm is worth depends on how the others farm, so at half of the full tables the other seats go to `farmer`.
    """
    rules, is_mixed = table.rules(), table.seats > 3 and seed % 2
    field = [dict(weighting.shipped("farmer").weights)] * (table.seats - 2) * is_mixed
    deal_cost = batch.cost(usual := _seated(rules, table.seats, {}, {}, *field)) * usual.seatings
    deals = max(1, round(SECONDS_PER_PAIR / deal_cost))
    pairs = max(8, round(SECONDS_PER_TABLE / deal_cost / deals))
    steps = np.random.default_rng(seed).choice([-REACH, REACH], (pairs, len(names)))
    scores, signs = [], np.zeros(0)
    for number, step in enumerate(steps):
        match = _seated(rules, table.seats, _moved(weights, names, step), _moved(weights, names, -step), *field)
        rows = batch.play(match, seed, number * deals, deals, lists=False)
        scores.append(rows["score"].to_numpy().reshape(-1, table.seats))
        first, second = ((rows["strategy"] == name).to_numpy().reshape(-1, table.seats) for name in "01")
        signs = first / first.sum(axis=1, keepdims=True) - second / second.sum(axis=1, keepdims=True)
    spread = np.array(scores) - np.mean(scores, axis=2, keepdims=True)
    soft = np.exp(spread / (2 * spread.std()))
    results = (2 * table.seats * soft / soft.sum(axis=2, keepdims=True) * signs).sum(axis=2).mean(axis=1)
    design = 2 * BEND * steps / results.std()
    return design.T @ design, design.T @ results / results.std()


def from_forks(table: Table, weights: dict[str, float], names: Sequence[str], seed: int) -> Evidence:
    """Where the player thinks two moves about equal, what their results differ by is an error of its values."""
    match = _seated(table.rules(), table.seats, weights)
    roles = [option for option in forks.options_of(match.rules) if option.startswith("role:")]
    wishes = tuple(forks.Wish(option=role, taken=0.25, declined=0.25) for role in roles)
    plan = forks.Plan(wishes=wishes, window=WINDOW, taken_window=WINDOW, probes=tuple(names))
    rows = forks.play(match, plan, seed, 0, max(1, round(SECONDS_PER_TABLE / batch.cost(match) / FORKED_GAME)))
    noise = (pl.col("left") + 10).sqrt()
    rows = rows.with_columns(noise=noise * (pl.col("lead") / noise).std())
    scale = rows["noise"].to_numpy()
    design, gaps = rows["slopes"].to_numpy() / scale[:, None], rows["gap"].to_numpy() / scale
    design -= np.outer(gaps, gaps @ design / (gaps @ gaps))  # only part of a gap comes true, and that is no error
    return design.T @ design, design.T @ (rows["lead"].to_numpy() / scale)


STAGES: dict[str, Callable[[Table, dict[str, float], Sequence[str], int], Evidence]] = {
    "forks": from_forks,
    "pairs": from_pairs,
}


def _names(stage: str) -> list[str]:
    fitted = [name for name, dial in weighting.DIALS.items() if dial.step]
    fitted = [name for name in fitted if not name.startswith(("task.", "buy.", "point_value"))]
    return [name for name in fitted if name.startswith("take_") == (stage == "forks")]


def _coefficients(names: Sequence[str]) -> Iterator[tuple[str, int, float]]:
    """The trait, the weight's place and the first doubt of each that is fitted."""
    for trait, doubts in DOUBTS.items():
        for place, name in enumerate(names):
            if doubt := next((doubt for start, doubt in doubts.items() if name.startswith(start)), 0.0):
                yield trait, place, doubt


def _table(dice: random.Random) -> Table:
    name = dice.choices([*USUAL_SHARES, ""], [*USUAL_SHARES.values(), 1 - sum(USUAL_SHARES.values())])[0]
    return USUAL[name] if name else generated(dice)


def fit(stage: str, weights: dict[str, float], rounds: int, seed: int, jobs: int) -> Iterator[dict[str, float]]:
    """Yields the weights after each round; in the later half, their mean since the middle."""
    names, dice, later = _names(stage), random.Random(seed), []
    traits, places, first = (list(part) for part in zip(*_coefficients(names), strict=True))
    keys = [
        f"{weighting.PER}{trait}." * bool(trait) + names[place] for trait, place in zip(traits, places, strict=True)
    ]
    step, low, high = np.array([weighting.dial_of(key) for key in keys]).T
    values, doubt = np.array([weights.get(key, 0.0) for key in keys]), np.diag(first)
    for number in range(rounds):
        tables, weights = (
            [_table(dice) for _ in range(TABLES_PER_ROUND)],
            weights | dict(zip(keys, values, strict=True)),
        )
        at = [traits_of(table.rules(), table.seats) | {"": 1.0} for table in tables]
        found = Parallel(jobs)(
            delayed(STAGES[stage])(table, weighting.at_table(weights, own), names, dice.getrandbits(60))
            for table, own in zip(tables, at, strict=True)
        )
        precision, pull = np.linalg.inv(doubt), np.zeros(len(keys))
        for own, (square, side) in zip(at, found, strict=True):
            factors = np.array([own[trait] for trait in traits])
            precision += square[np.ix_(places, places)] * np.outer(factors, factors)
            pull += side[places] * factors
        doubt = np.linalg.inv(precision)
        values = np.clip(values + step * (doubt @ pull), low, high)
        doubt += DRIFT * np.diag(first) * (number < rounds // 2 or 0.25)
        later += [values] * (number >= rounds // 2)
        yield weights | dict(zip(keys, np.mean(later, axis=0) if later else values, strict=True))


def write(path: Path, weights: dict[str, float]) -> None:
    head = FILE.read_text(encoding="utf-8").partition("\n[weights]")[0]
    order = [f"{weighting.PER}{trait}." * bool(trait) + name for trait in ("", *TRAITS) for name in weighting.DIALS]
    of_teams = weighting.shipped("expert").weights.keys() - weighting.shipped("expert").own
    lines = [f"{name} = {weights[name]:.3g}\n" for name in order if name in weights and name not in of_teams]
    path.write_text(f"{head}\n[weights]\n{''.join(lines)}", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stage", choices=STAGES)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1001)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--start", type=Path, default=FILE, help="default: the shipped weights")
    parser.add_argument("--out", type=Path, default=FILE, help="written after each round")
    options = parser.parse_args()
    start = dict(weighting.read_weights(options.start).weights)
    for number, weights in enumerate(fit(options.stage, start, options.rounds, options.seed, options.jobs), 1):
        write(options.out, weights)
        print(f"round {number} of {options.rounds}", flush=True)


if __name__ == "__main__":
    main()
