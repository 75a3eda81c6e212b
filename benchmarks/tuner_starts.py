"""Does the tuner's answer depend on where it starts? python benchmarks/tuner_starts.py [--games N]

It starts from prices of all 1, all 4 and all 12, each with a seed of its own. Each run confirms its list on fresh
deals. The three misses must agree within their intervals, and each lie below the placeholder's unless that is 0.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from measuring import judge

from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.request import Request, draft
from analysis.runs import conclude, open_lab
from analysis.studies.tune import DEFAULT_GAMES
from analysis.studies.tune.tuning import PLACEHOLDER

STARTS = (1, 4, 12)


@dataclass(frozen=True)
class Tuned:
    start: int
    prices: dict[str, int]
    miss: pd.Series
    placeholder: pd.Series

    def __str__(self) -> str:
        prices = ", ".join(f"{action} {price}" for action, price in self.prices.items())
        return f"from all {self.start}: {prices}\n  miss {said(self.miss)}; the placeholder's {said(self.placeholder)}"


def said(row: pd.Series) -> str:
    return f"{row['value']:.2f} ({row['low']:.2f} to {row['high']:.2f})"


def tune(start: int, seed: int, games: int, jobs: int, folder: Path) -> Tuned:
    manifest = draft(Request("tune", {"games": games, "seed": seed, "tune": {"start": start}}))
    with open_lab(folder / f"from-{start}", manifest, LocalPool(jobs, Monitor())) as lab:
        outcome = conclude(lab)
    if not outcome.recommended:
        sys.exit("too few games to advise any prices")
    misses = outcome.estimates.query("measure == 'miss'").set_index("variant")
    prices = {key.split(".")[1]: price for key, price in outcome.recommended.items()}
    return Tuned(start, prices, misses.loc[""], misses.loc[PLACEHOLDER])


def verdicts(runs: list[Tuned]) -> Iterator[bool]:
    gap = max(run.miss["low"] for run in runs) - min(run.miss["high"] for run in runs)
    yield judge("gap between the misses' intervals", gap, most=0, note="below 0 they overlap")
    for run in runs:
        if run.placeholder["value"] > 0:
            ratio = run.miss["value"] / run.placeholder["value"]
            yield judge(f"from all {run.start}: miss over the placeholder's", ratio, most=0.999)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=DEFAULT_GAMES, help="for each start")
    parser.add_argument("--seed", type=int, default=1, help="of the first start; the others take the next two")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--out", type=Path, help="keep the three runs in this folder, and resume them from it")
    asked, runs = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        for seed, start in enumerate(STARTS, asked.seed):
            runs.append(tune(start, seed, asked.games, asked.jobs, asked.out or Path(scratch)))
            print(runs[-1], flush=True)
    sys.exit(not all(list(verdicts(runs))))


if __name__ == "__main__":
    main()
