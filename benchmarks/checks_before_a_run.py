"""How the checks before a run grow with the file: python benchmarks/checks_before_a_run.py

An expansion of the usual size and one of ten times its roles and tiles, each with a variant, are read and checked as
`carcasim run` does before it plays. CPU time and the peak of allocated memory may grow as much as the file does.
"""

import argparse
import sys
import tempfile
import time
import tracemalloc
from itertools import count
from pathlib import Path

from measuring import judge

from analysis.request import Request
from carcasim.running import folder_in, prepare

STUDIES = ("games", "tournament", "tiles", "tasks", "actions")  # those that take variants
ROLES, TILES = 4, 50  # of a large expansion; ten times that, with the base game, is close to `sim/limits.py`
TIMES, REPEATS = 10, 3
SHAPES = ("road S", "road N S", "city N", "city N E")
_files = count()


def expansion(folder: Path, times: int) -> Path:
    """No two are equal, so that nothing is answered from a cache."""
    number, roles = next(_files), ROLES * times
    lines = ["version = 1"]
    for role in range(roles):
        lines += [f"[marking.house-{role}]", f"[role.keeper-{role}]", f'stands_on = ["house-{role}"]']
        lines += [f'end = {{ where = "3x3", what = "tiles", points = {1 + role % 3} }}']
    for tile in range(TILES * times):
        lines += [f"[tile.t{number}-{tile}]", "copies = 1", f'segments = "{SHAPES[tile % len(SHAPES)]}"']
        lines += [f'markings = "house-{tile % roles}"']
    path = folder / f"houses-{number}.toml"
    path.write_text("\n".join(lines))
    return path


def check(study: str, path: Path) -> None:
    variants = {"richer": {"role.keeper-0.end_points": 5}}
    folder_in(path.parent, study, prepare(Request(study, {"sets": ["base", str(path)], "variants": variants})))


def cost(study: str, folder: Path, times: int) -> tuple[int, float, int]:
    """The file's bytes, the least CPU seconds, and the peak of bytes allocated."""
    seconds = []
    for _ in range(REPEATS):
        path, began = expansion(folder, times), time.process_time()
        check(study, path)
        seconds.append(time.process_time() - began)
    path = expansion(folder, times)
    tracemalloc.start()
    check(study, path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return path.stat().st_size, min(seconds), peak


def growth(study: str) -> bool:
    with tempfile.TemporaryDirectory() as name:
        usual, large = (cost(study, Path(name), times) for times in (1, TIMES))
    file, seconds, memory = (big / small for small, big in zip(usual, large, strict=True))
    notes = f"{usual[1]:.2f} s to {large[1]:.2f} s", f"{usual[2] / 1e6:.1f} MB to {large[2] / 1e6:.1f} MB"
    quick = judge(f"{study}: growth of time over the file's", seconds / file, most=1, note=notes[0])
    return judge(f"{study}: growth of memory over the file's", memory / file, most=1, note=notes[1]) and quick


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", help=f"of {', '.join(STUDIES)}; by default all")
    results = [growth(study) for study in parser.parse_args().studies or STUDIES]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
