"""Is the advice sharp, steady and right? python benchmarks/advice.py [PART ...]

At full size the parts take from minutes (precision, what-if) to hours (long, package). With --out the runs are kept
and shared between parts; a CPU time is then only printed for a run that was played afresh.
"""

import argparse
import math
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from measuring import judge

from analysis.execution.lab import StoredLab
from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.outcome import Outcome
from analysis.request import Request, draft
from analysis.runs import conclude, open_lab
from analysis.search.gauge import Setup
from analysis.spec.identity import fingerprint
from analysis.spec.plan import Arm
from analysis.stats import UNDECIDED, Reading
from analysis.studies.tiles import roles
from analysis.studies.tiles.edges import Edges
from analysis.studies.tiles.subjects import judged_roles
from sim.sets import settings_of

WHAT_IF = {"focus": "beekeeper", "tries": {"role.beekeeper.figure": "meeple", "role.beekeeper.points": "1,3"}}
PACKAGE = {"tune": {"what": ["prices", "thresholds", "tiers"]}}
IDLE = """
[marking]
grain = { on = "city" }
wine = { on = "city" }

[tile]
grain-E = { like = "E with grain", copies = 4, group = "grain" }
grain-N = { like = "N with grain", copies = 4, group = "grain" }
wine-R = { like = "R with wine", copies = 4, group = "wine" }
"""


@dataclass
class Bench:
    folder: Path
    jobs: int
    scale: float
    strategy: str
    seconds: dict[str, float] = field(default_factory=dict)

    def lab(self, study: str = "tiles", times: float = 1, **keys: Any) -> Any:
        keys = {"strategies": self.strategy, **keys}
        manifest = draft(Request(study, keys))
        manifest.budget = int(manifest.budget * times * self.scale)
        folder = self.folder / f"{study}-{fingerprint(manifest)}-{manifest.budget}"
        return open_lab(folder, manifest, LocalPool(self.jobs, Monitor()))

    def run(self, name: str = "", study: str = "tiles", times: float = 1, **keys: Any) -> Outcome:
        began = time.process_time()
        with self.lab(study, times, **keys) as lab:
            afresh, outcome = not lab.stored_games(), conclude(lab)
        if afresh:
            self.seconds[name] = time.process_time() - began
        return outcome

    def numbers(self, study: str = "tiles", times: float = 1, **keys: Any) -> dict[str, int]:
        """The number of each role, task and action: as advised, or else as it is."""
        outcome = self.run("", study, times, **keys)
        print(f"  {keys or 'default'}, {outcome.ledger.games:,} games: {outcome.recommended}", flush=True)
        found = {**settings_of(outcome.rules), **(outcome.recommended or {})}
        return {key: value for key, value in found.items() if type(value) is int}

    def precision(self) -> Iterator[bool]:
        outcome = self.run("default")
        for role in judged_roles(outcome.rules):
            yield judge(
                f"{role}: half-width", _half(outcome.ledger.row(f"role:{role}", "edge_per_use").reading), most=0.75
            )
        print(f"CPU seconds: {self.seconds.get('default', math.nan):.0f}")

    def forks(self) -> Iterator[bool]:
        """Both methods get the same nominal games. The gain is in CPU seconds for the same precision."""
        with self.lab(seed=11) as lab:
            setup, edges = Setup.of(lab), Edges(lab)
            forked = [option[5:] for option in edges.often(setup, math.inf) if option.startswith("role:")]
            for role in forked:
                arms = edges.arm(setup, role, lab.games, math.inf), roles.barred(setup, role, lab.games)
                (ours, cost), (theirs, old_cost) = (_timed(lab, edges, arm, role) for arm in arms)
                note = f"forks {ours.value:.2f} ± {_half(ours):.2f}, barred {theirs.value:.2f} ± {_half(theirs):.2f}"
                apart = abs(ours.value - theirs.value) / (_half(ours) + _half(theirs))
                yield judge(f"{role}: apart, over their reach", apart, most=1, note=note)
                yield judge(f"{role}: gain", old_cost * theirs.error**2 / (cost * ours.error**2), least=20)

    def seeds(self) -> Iterator[bool]:
        runs = [self.numbers(seed=seed) for seed in range(1, 6)]
        yield judge("widest spread of a number over five seeds", max(_spread(runs, key) for key in runs[0]), most=1)

    def long(self) -> Iterator[bool]:
        runs, long = [self.numbers(seed=seed) for seed in range(1, 6)], self.numbers(times=10, seed=6)
        yield judge(
            "furthest from a long run's number", max(_spread([run, long], k) for run in runs for k in long), most=1
        )

    def what_if(self) -> Iterator[bool]:
        answers = [finding for finding in self.run("what-if", **WHAT_IF).findings if finding.kind == "what if"]
        decided = sum(finding.verdict == finding.figures[0].verdict != UNDECIDED for finding in answers)
        yield judge("what-ifs decided", decided, least=3, note=", ".join(finding.verdict for finding in answers))
        self.run("default")
        share = self.seconds.get("what-if", math.nan) / self.seconds.get("default", math.nan)
        yield judge("their CPU time over the default run's", share, most=0.5)

    def idle(self) -> Iterator[bool]:
        (path := self.folder / "idle.toml").write_text(IDLE, encoding="utf-8")
        runs = [self.run(games=8000, seed=seed, sets=["base", str(path)]) for seed in range(1, 101)]
        told = [
            any(f.kind in ("markings", "timing") or (f.kind == "tiles" and f.figures[0].flagged) for f in run.findings)
            for run in runs
        ]
        yield judge("of 100 runs, findings on idle markings", sum(told), most=5)

    def planted(self) -> Iterator[bool]:
        """The miller's 3 points are fine, and so are the others that a run of their own calls fine."""
        for rate in (6, 1):
            advised = self.numbers(focus="miller", rules={"role.miller.rates": rate})["role.miller.points"]
            near = (
                self.run(focus="miller", rules={"role.miller.rates": r}) for r in (advised, advised + 1, advised - 1)
            )
            fine = advised != rate and any(
                run.ledger.row("role:miller", "edge_per_use").verdict == "fine" for run in near
            )
            yield judge(f"a miller at {rate} is advised near a fine rate", fine, least=1, note=f"advised {advised}")

    def package(self) -> Iterator[bool]:
        runs = [self.numbers("tune", 2.5, seed=seed, **PACKAGE) for seed in range(1, 4)]
        for key in (key for key in runs[0] if key.endswith(".price")):
            yield judge(f"spread of {key}", _spread(runs, key), most=1 + (max(run[key] for run in runs) > 8))
        for seed in range(1, 4):
            found = self.run("", "tune", 2.5, seed=seed, **PACKAGE).findings
            blamed = [finding.subject for finding in found if finding.facts.get("obstacle")]
            settled = found[0].verdict == "fair" or bool(blamed)
            yield judge(f"seed {seed}: fair, or obstacles named", settled, least=1, note=" ".join(blamed))


def _half(reading: Reading) -> float:
    low, high = reading.interval()
    return (high - low) / 2


def _spread(runs: list[dict[str, int]], key: str) -> int:
    return max(run[key] for run in runs) - min(run[key] for run in runs)


def _timed(lab: StoredLab, edges: Edges, arm: Arm, role: str) -> tuple[Reading, float]:
    began = time.process_time()
    lab.play([arm])
    return edges.read(arm, role, Reading()).per_use, time.process_time() - began


PARTS = ("precision", "forks", "seeds", "long", "what-if", "idle", "planted", "package")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--scale", type=float, default=1, help="of every budget")
    parser.add_argument("--strategy", default="expert")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--out", type=Path, help="keep the runs in this folder, and resume them from it")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(asked.out or Path(scratch), asked.jobs, asked.scale, asked.strategy)
        bench.folder.mkdir(parents=True, exist_ok=True)
        results = [holds for part in asked.parts or PARTS for holds in getattr(bench, part.replace("-", "_"))()]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
