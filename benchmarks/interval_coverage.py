"""Do the 95% intervals cover the truth, and do twins go unflagged? python benchmarks/interval_coverage.py

Many small runs are made with different seeds. The truth of a figure is what the other runs find together, and each
interval is widened by the error of that truth, which is a quarter of a percent with 200 runs.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from measuring import judge

from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.request import Request, draft
from analysis.runs import conclude, open_lab

TWINNED = ("B", "D", "E", "H", "J", "K", "L", "N", "P", "U", "V", "W")
PARTS = {
    "tiles": (
        {"study": "tiles", "games": 2400, "players": "2,4", "sets": ["base", "millers-beekeepers", "river-2"]},
        ("draw_value", "draw_win", "points_per_use", "take_rate", "point_edge", "worth", "takeover", "luck"),
    ),
    "tournament": (
        {"study": "tournament", "games": 600, "strategies": ["greedy", "builder", "farmer", "casual"]},
        ("elo", "win_share", "margin", "score"),
    ),
    "tasks": ({"study": "tasks", "games": 1000}, ("fulfilled", "win_share")),
}
FEWEST_RUNS = 0.9  # a figure that more than a tenth of the runs lack has no truth to compare with


def small_runs(keys: dict[str, object], runs: int, jobs: int, strategy: str) -> Iterator[pd.DataFrame]:
    for seed in range(1, runs + 1):
        given = {"strategies": [strategy], **keys, "seed": seed}
        manifest = draft(Request(str(given.pop("study")), given))
        with (
            tempfile.TemporaryDirectory() as folder,
            open_lab(Path(folder), manifest, LocalPool(jobs, Monitor())) as lab,
        ):
            estimates = conclude(lab).estimates
        yield estimates[(estimates["variant"] == "") & (estimates["at"] == "")].assign(run=seed)


def covered(estimates: pd.DataFrame, runs: int) -> pd.DataFrame:
    rows = estimates.dropna(subset=["value", "low", "high"])
    values = rows.groupby(["subject", "measure", "players"])["value"]
    count = values.transform("count")
    truth = (values.transform("sum") - rows["value"]) / (count - 1)
    allowed = rows["value"] + (truth - rows["value"]) / (count / (count - 1)) ** 0.5
    return rows.assign(covered=allowed.between(rows["low"], rows["high"]))[count >= FEWEST_RUNS * runs]


def coverage(part: str, runs: int, jobs: int, strategy: str) -> Iterator[bool]:
    keys, measures = PARTS[part]
    rows = covered(pd.concat(small_runs(keys, runs, jobs, strategy), ignore_index=True), runs)
    for measure in measures:
        own = rows[rows["measure"] == measure]
        note = f"{own['subject'].nunique()} subjects, {len(own):,} intervals"
        yield judge(f"{part}: coverage of {measure}", own["covered"].mean(), least=0.92, most=0.98, note=note)
    others = rows[~rows["measure"].isin(measures)].groupby("measure")["covered"].mean()
    print(f"{part}, other measures:", ", ".join(f"{measure} {share:.3f}" for measure, share in others.items()))


def twins(runs: int, jobs: int, strategy: str) -> Iterator[bool]:
    """The added tiles are copies of base tiles, and the added role a copy of the monk."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "twins.toml")
        tiles = "".join(f'twin-{tile} = {{ like = "{tile}" }}\n' for tile in TWINNED)
        file.write_text(TWIN_ROLE + tiles, encoding="utf-8")
        keys = {"study": "tiles", "games": 2000, "players": 2, "sets": ["base", str(file)]}
        flags = ["too strong", "too weak", "too swingy"]
        found = [run["verdict"].isin(flags).any() for run in small_runs(keys, runs, jobs, strategy)]
    yield judge("twins: runs that flag one", sum(found) / runs, most=0.08, note=f"{runs} runs")


TWIN_ROLE = """
[marking.chapel]

[role.friar]
stands_on = ["chapel"]
stages = [{ when = "surrounded", where = "3x3", what = "tiles", points = 1 }]
end = { where = "3x3", what = "tiles", points = 1 }

[tile]
chapel = { copies = 4, sides = "field field field field", markings = "chapel" }
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}, twins; by default all")
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--strategy", default="greedy", help="who plays, but for the tournament; random is quickest")
    asked = parser.parse_args()
    how = asked.runs, asked.jobs, asked.strategy
    results = []
    for part in asked.parts or [*PARTS, "twins"]:
        results += twins(*how) if part == "twins" else coverage(part, *how)
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
