"""Add this version's tiny run of each kind to `stored`: python tests/carcasim/store_runs.py [KIND ...]

Do it for a release that changes what a run's folder holds. The runs of released versions are never made again.
"""

import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import carcasim
from analysis.spec.manifest import FORMAT

STORED = Path(__file__).with_name("stored")
KEPT = ("manifest.json", "conclusions.json", "estimates.csv", "games/*", "forks/*")
RECIPES = {
    "games": {"games": 40, "strategies": "expert,greedy", "variants": {"dear": {"terrain.city.points": 3}}},
    "tournament": {"games": 36, "strategies": "random,greedy,expert"},
    "tiles": {"games": 200, "strategies": "greedy"},
    "tasks": {"games": 100, "strategies": "greedy"},
    "actions": {"games": 100, "strategies": "greedy"},
    "tune": {"games": 1000, "strategies": "greedy", "tune": {"bounds": {"action.swap-tile.price": [1, 3]}}},
}


def store(kind):
    STORED.mkdir(exist_ok=True)
    path = STORED / f"{kind}-format-{FORMAT}.zip"
    with tempfile.TemporaryDirectory() as folder:
        carcasim.run(kind, **RECIPES[kind], out=folder)
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            for file in sorted(file for pattern in KEPT for file in Path(folder).glob(pattern)):
                archive.write(file, file.relative_to(folder))
    print(f"{path}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    for kind in sys.argv[1:] or RECIPES:
        store(kind)
