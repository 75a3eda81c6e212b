"""The time that analysis takes, against that of playing the same greedy games: python benchmarks/analysis_time.py

Both are CPU time in one process. Analysis is the study run again on its stored games, with nothing to play; playing
is the first run less that. Drawing the report, which takes the same for any number of games, is shown beside them.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from measuring import judge

from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.request import Request, draft
from analysis.runs import conclude, open_lab, reopen
from reports import article

STUDIES = ("games", "tournament", "tiles", "tasks")


def share_of_analysis(study: str, games: int) -> bool:
    strategies = ["greedy"] * (3 if study == "tournament" else 1)
    with tempfile.TemporaryDirectory() as name:
        for folder, count in ((Path(name, "warm-up"), 200), (Path(name, "run"), games)):
            began = time.process_time()
            manifest = draft(Request(study, {"games": count, "strategies": strategies}))
            with open_lab(folder, manifest, LocalPool(1, Monitor())) as lab:
                conclude(lab)
        run = time.process_time()
        outcome = conclude(reopen(folder))
        analysed = time.process_time()
        article.write(outcome, folder)
        drawing, analysis = time.process_time() - analysed, analysed - run
    playing = run - began - analysis
    note = f"{games:,} games: playing {playing:.1f} s, analysis {analysis:.1f} s, drawing {drawing:.1f} s"
    return judge(f"{study}: analysis over playing", analysis / playing, most=0.2, note=note)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", help=f"of {', '.join(STUDIES)}; by default all")
    parser.add_argument("--games", type=int, default=100_000)
    asked = parser.parse_args()
    results = [share_of_analysis(study, asked.games) for study in asked.studies or STUDIES]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
