"""Does one default run of `tiles` end in rules that could be printed? Every run has the default budget.

    python benchmarks/advice.py cases seeds --fan DIR [--cases 20] [--only NAME] [--seed N] [--keep DIR]

cases   Millers and Beekeepers, the lodges, the meeple beekeeper, and elements of the official sets and of the set files
        in DIR at a quarter to five times their rates. Each recommended.toml is then run afresh, on other deals.
seeds   the default run on five seeds: its numbers against each other's ranges, and the ends of those on other deals.
        It reads the runs that `verdicts.py seeds` has left in the same --keep folder.
"""

import argparse
import os
import random
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from unittest.mock import patch

from verdicts import MEEPLE, MILLERS, judged, nothing

import carcasim
from analysis.request import Request, draft
from analysis.search.knobs import rate_knob
from analysis.search.variants import ADVISED
from analysis.studies.tiles.elements import elements_of
from analysis.studies.tiles.study import Work
from reports.text import slug
from sim.errors import InputError
from sim.sets.library import OFFICIAL

TIMES = (0.25, 0.5, 2, 3, 5)
FLAGGED = ("too strong", "too weak", "too swingy")


def generated(fan: Path, count: int, seed: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """A set comes up again only when all have had their turn."""
    chance, knobs = random.Random(seed), {}
    for name in (*OFFICIAL[1:], *map(str, sorted(fan.resolve().glob("*.toml")))):
        try:
            rules = draft(Request("tiles", {"sets": ("base", name)})).rules
        except InputError:  # it needs another set, or is there to be refused
            continue
        knobs[name] = [knob for each in elements_of(rules).single if (knob := rate_knob(rules, each.subject))]
    names, found = [name for name in knobs if knobs[name]], {}
    for name in (name for _ in range(count) for name in chance.sample(names, len(names))):
        knob = chance.choice(knobs[name])
        value = chance.choice(sorted({round(knob.start * times) for times in TIMES} - {0, knob.start}) or [knob.high])
        value = min(value, knob.high)
        label = f"{Path(name).stem} {knob.key} {knob.start} → {value}"
        found[label] = {
            "sets": ("base", name),
            "rules": knob.at(value),
        }
    yield from list(found.items())[:count]


def out_of_line(folder: Path, seed: int, run: Path, rules: Mapping[str, Any] | None = None) -> list[str]:
    """Without the audit, which would take as long again."""
    verdicts = judged(
        folder, seed, str(run / "recommended.toml"), calibrate=False, **({"rules": rules} if rules else {})
    )
    return [f"{each.subject} {each.verdict}" for each in verdicts if each.flagged]


def cases(folder: Path, seed: int, given: argparse.Namespace) -> Iterator[tuple[str, bool]]:
    named = {
        "the lodges": {"sets": ("base", str(given.fan.resolve() / "lodges.toml"))},
        "the meeple beekeeper": {"sets": MILLERS, "rules": MEEPLE},
        "Millers and Beekeepers": {},
    }
    clean, silent, meddled = [], [], []
    for name, keys in [*generated(given.fan, given.cases, seed), *named.items()]:
        if not re.search(given.only, name):
            continue
        with patch.multiple(Work, look_closer=nothing, check=nothing):  # the advice rests on neither
            result = carcasim.run("tiles", seed=seed, out=folder / f"{slug(name)}-{seed}", **keys)
        rows = result.verdicts[result.verdicts["players"].isna()]
        flagged = rows[rows["verdict"].isin(FLAGGED)]
        advised, left = dict(result.recommended or {}), out_of_line(folder, seed + 1000, result.folder)
        told = flagged["advice"].str.contains("nothing was found|no number can help").any()
        clean.append(not left)
        silent += [name] * bool(left and not told)
        meddled += [name] * bool(advised and flagged.empty and "no real choice" not in set(rows["verdict"]))
        before = ", ".join(flagged["subject"] + " " + flagged["verdict"]) or "in line"
        print(f"{name}: {before}\n  advised {advised or 'nothing'}\n  afresh: {left or 'in line'}", flush=True)
    yield f"{sum(clean)} of {len(clean)} advised rule sets are in line afresh", sum(clean) >= 0.9 * len(clean)
    yield f"the rest say that nothing was found, but for: {silent or 'none'}", not silent
    yield f"changed, though nothing was out of line: {meddled or 'none'}", not meddled


def seeds(folder: Path, seed: int, given: argparse.Namespace) -> Iterator[tuple[str, bool]]:
    found = []
    for number in range(seed, seed + 5):
        out = folder / f"seed-{number}"
        result = carcasim.load(out) if out.is_dir() else carcasim.run("tiles", seed=number, out=out)
        rows = result.estimates[result.estimates["measure"] == ADVISED]
        found.append({row["at"]: (int(row["low"]), int(row["value"]), int(row["high"])) for _, row in rows.iterrows()})
        print(f"seed {number}: {found[-1]}", flush=True)
    strays = {
        key
        for one in found
        for other in found
        for key in one
        if key not in other or not other[key][0] <= one[key][1] <= other[key][2]
    }
    yield f"numbers outside another seed's range: {strays or 'none'}", not strays
    for side, pick in ((0, min), (2, max)):
        ends = {key: pick(one[key][side] for one in found if key in one) for key in found[0]}
        left = out_of_line(folder, seed + 1000, folder / f"seed-{seed}", ends)
        yield f"the furthest {'low' if side == 0 else 'high'} ends, {ends}, afresh: {left or 'in line'}", not left


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=["cases", "seeds"])
    parser.add_argument("--fan", type=Path, required=True)
    parser.add_argument("--cases", type=int, default=20)
    parser.add_argument("--only", default="", help="a regular expression for the cases' names")
    parser.add_argument("--seed", type=int, default=int.from_bytes(os.urandom(2)) + 100)
    parser.add_argument("--keep", type=Path)
    given = parser.parse_args()
    print(f"seed {given.seed}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        results = [result for part in given.parts for result in globals()[part](folder, given.seed, given)]
    for claim, holds in results:
        print("ok  " if holds else "MISS", claim)
    return int(not all(holds for _, holds in results))


if __name__ == "__main__":
    sys.exit(main())
