"""The standard of `tiles`, held against cases whose answer is known. Every run has the default budget.

    python benchmarks/verdicts.py good bad order tables seeds [--seed N] [--keep DIR]

good    every official set, judged without itself
bad     planted faults, each with the verdict and the question that should find it
order   stronger numbers, which must never get a weaker verdict
tables  four players, asked for in three ways
seeds   the default run on five seeds; with --release PATH, its CPU time in turns with that carcasim's for two players
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pandas as pd

from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.request import Request, draft
from analysis.runs import conclude, open_lab
from analysis.search.advice import Advice
from analysis.stats import BORDERLINE, UNDECIDED
from analysis.studies.tiles.study import Work
from analysis.verdicts import TOO_STRONG, TOO_SWINGY, TOO_WEAK, Question, Verdict
from sim.sets.library import OFFICIAL

PROTECTED = {
    "role:abbot", "figure:big", "marking:inn", "figure:builder", "figure:phantom",
    "token:wine", "token:grain", "token:cloth",
}  # fmt: skip
MILLERS, MEEPLE = ("base", "millers-beekeepers"), {"role.beekeeper.figure": "meeple"}
ORDER = (TOO_WEAK, "nearly too weak", "fine", "nearly too strong", TOO_SWINGY, TOO_STRONG)

SECOND_BEEKEEPER = """
[role.gardener]
stages = [
    { when = "surrounded", where = "3x3", what = "markings", markings = ["meadow", "garden"], points = 2 },
    { when = "surrounded-twice", where = "ring", what = "markings", markings = ["meadow", "garden"], points = 2 },
]
end = { where = "5x5", what = "markings", markings = ["meadow", "garden"], points = 2 }
"""
IDLER = '[role.idler]\nstands_on = ["monastery"]\nend = { where = "tile", what = "tiles", points = 1 }\n'
WINDFALL = """
[marking.gold]
[rule.windfall]
when = "laid"
at = "gold"
points = 25
[tile]
gold = { like = "V with a gold" }
"""
ABBOT = """
[figure.{0}]
recall = true
[role.{0}]
figure = "{0}"
stands_on = ["monastery", "garden"]
stages = [{{ when = "surrounded", where = "3x3", what = "tiles", points = 1 }}]
end = {{ where = "3x3", what = "tiles", points = 1 }}
"""


def nothing(*_: object) -> dict[str, Any]:
    return {}


def judged(folder: Path, seed: int, what: str = "tiles", **keys: Any) -> list[Verdict]:
    """The sheet of a run that stops at its verdicts."""
    manifest = draft(Request(what, {"seed": seed, **keys}))
    with (
        open_lab(Path(tempfile.mkdtemp(dir=folder)), manifest, LocalPool(None, Monitor())) as lab,
        patch.multiple(Work, look_closer=nothing, check=nothing, advise=lambda *_: (Advice(lab.rules, []), [])),
    ):
        return list(conclude(lab).verdicts)


def line(verdict: Verdict) -> str:
    tables = ", ".join(f"{each.players}: {each.verdict} ({each.figure.value:.1f})" for each in verdict.tables)
    like = f"{verdict.like.times:.2f} x {verdict.like.name}" if verdict.like else ""
    return f"  {verdict.subject:28} {verdict.verdict:11} {verdict.reason:18} {like:28} {tables}"


def good(folder: Path, seed: int) -> Iterator[tuple[str, bool]]:
    found = []
    for name in OFFICIAL[1:]:
        own = judged(folder, seed, sets=("base", name))
        print(name, *(line(v) for v in own if not (v.subject.startswith("tile:") and v.verdict == "fine")), sep="\n")
        found += own
    flagged = [each.subject for each in found if each.flagged]
    yield f"out of line, of {len(found)} official rows: {flagged}", len(flagged) <= 2 and PROTECTED.isdisjoint(flagged)
    yield "none is undecided", all(each.verdict != UNDECIDED for each in found)


def bad(folder: Path, seed: int) -> Iterator[tuple[str, bool]]:
    def written(name: str, text: str) -> str:
        (folder / f"{name}.toml").write_text(f"version = 1\n{text}")
        return str(folder / f"{name}.toml")

    abbots = "".join(ABBOT.format(f"abbot-{letter}") for letter in "abcde")
    strength = {Question.MATTERS, Question.TAKES_OVER}
    cases: dict[str, tuple[dict[str, Any], list[str], str, set[Question]]] = {
        "the beekeeper as a meeple": ({"rules": MEEPLE}, ["role:beekeeper"], TOO_STRONG, {Question.TAKES_OVER}),
        "a miller at 12": ({"rules": {"role.miller.points": 12}}, ["role:miller"], TOO_STRONG, strength),
        "a role that nobody takes": (
            {"sets": ("base", written("idler", IDLER))}, ["role:idler"], TOO_WEAK, {Question.MATTERS},
        ),
        "a tile that pays 25": (
            {"sets": ("base", written("windfall", WINDFALL))}, ["tile:gold", "rule:windfall"], TOO_SWINGY,
            {Question.LUCK},
        ),
        "that beekeeper in two roles": (
            {"sets": (*MILLERS, written("gardener", SECOND_BEEKEEPER)), "rules": MEEPLE},
            ["role:beekeeper", "role:gardener"], TOO_STRONG, {Question.TAKES_OVER},
        ),
        "five abbots": ({"sets": ("base", written("abbots", abbots))}, ["role:abbot-a"], TOO_STRONG, strength),
        "an abbot of five figures": (
            {"sets": ("base", "abbot"), "rules": {"figure.abbot.count": 5}}, ["role:abbot"], TOO_STRONG, strength,
        ),
    }  # fmt: skip
    for name, (keys, subjects, verdict, reasons) in cases.items():
        found = [each for each in judged(folder, seed, focus=subjects, **keys) if each.subject in subjects]
        print(name, *map(line, found), sep="\n")
        yield name, len(found) == len(subjects) and all(v.verdict == verdict and v.reason in reasons for v in found)


def rank(verdict: Verdict) -> int:
    band, value = verdict.figure.reading.band or (0, 0), verdict.figure.reading.value
    weak = verdict.figure.reading.verdicts[abs(value - band[1]) < abs(value - band[0])] == TOO_WEAK
    return ORDER.index(ORDER[1 if weak else 3] if verdict.verdict == BORDERLINE else verdict.verdict)


def order(folder: Path, seed: int) -> Iterator[tuple[str, bool]]:
    for role, rates in (("miller", [1, 2, 4, 6, 9, 12]), ("beekeeper", [1, 3, 5])):
        found = judged(folder, seed, focus=role, players="2,5", tries={f"role.{role}.rates": rates})
        start = {"miller": 3, "beekeeper": 2}[role]
        found.sort(key=lambda each: int(each.variant.rpartition("=")[2] or start))
        print(*(f"{each.variant or 'as printed':24}{line(each)}" for each in found), sep="\n")
        ranks = [[rank(each.at(seats)) for each in found] for seats in (2, 5)]
        yield f"a stronger {role} never gets a weaker verdict", all(each == sorted(each) for each in ranks)


def tables(folder: Path, seed: int) -> Iterator[tuple[str, bool]]:
    focus = ["beekeeper", "miller", "local-dairyman"]
    ways: list[dict[str, Any]] = [{"players": 4}, {}, {"players": 2, "variants": {"four": {"players": 4}}}]
    seen = []
    for keys in ways:
        at_four = (table for each in judged(folder, seed, focus=focus, **keys) for table in each.tables)
        seen.append({v.subject: v.verdict for v in at_four if v.players == 4 and v.subject.startswith("role:")})
    yield f"for four players: {seen}", seen[0] == seen[1] == seen[2]


def cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | {"PYTHONPATH": ""})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def seeds(folder: Path, seed: int, release: str | None) -> Iterator[tuple[str, bool]]:
    sheets, times = [], []
    for number in range(seed, seed + 5):
        run, out = ["run", "tiles", "--seed", str(number), "--out"], folder / f"seed-{number}"
        times.append(cpu_seconds([sys.executable, "-m", "carcasim", *run, str(out)]))
        if release and number == seed + 1:
            released = cpu_seconds([release, *run, str(folder / "released"), "--players", "2"])
        sheet = pd.read_csv(out / "verdicts.csv").fillna({"players": 0})
        sheets.append(sheet.set_index(["subject", "players"])["verdict"])
        rows = sheet[(sheet["players"] == 0) & ~sheet["subject"].str.startswith("tile:")]
        print(
            f"seed {number}, {times[-1]:.0f} CPU s",
            rows[["subject", "verdict", "like", "advice"]].to_string(),
            sep="\n",
        )
        near = (rows["verdict"] == BORDERLINE).sum() / (len(rows) + 1)  # the tiles share a row
        yield (
            f"seed {number}: {near:.0%} borderline, none undecided",
            near <= 0.25 and UNDECIDED not in set(sheet["verdict"]),
        )
    moves = {
        (key, *sorted({one[key], other[key]}))
        for one, other in combinations(sheets, 2)
        for key in one.index.intersection(other.index)
        if one[key] != other[key] and BORDERLINE not in (one[key], other[key])
    }
    yield f"verdicts that move further than to or from borderline: {moves or 'none'}", not moves
    if release:
        yield (
            f"CPU time against the release's for two: {[round(t / released, 2) for t in times]}",
            max(times) <= released,
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=["good", "bad", "order", "tables", "seeds"])
    parser.add_argument("--seed", type=int, default=int.from_bytes(os.urandom(2)) + 100)
    parser.add_argument("--release")
    parser.add_argument("--keep", type=Path)
    given = parser.parse_args()
    print(f"seed {given.seed}")
    with tempfile.TemporaryDirectory() as scratch:
        folder, results = given.keep or Path(scratch), []
        folder.mkdir(exist_ok=True)
        for part in given.parts:
            results += globals()[part](folder, given.seed, *[given.release] * (part == "seeds"))
    for claim, holds in results:
        print("ok  " if holds else "MISS", claim)
    return int(not all(holds for _, holds in results))


if __name__ == "__main__":
    sys.exit(main())
