"""Fit expert's shipped weights again, from their present values: python benchmarks/fit_shipped.py [STAGE ...]

Each stage runs the fitter of `carcasim train` on one kind of game, and writes the weights that belong to that kind
into strategies/weights/expert.toml. Afterwards raise `ENGINE` in strategies/batch.py.
"""

import argparse
import tomllib
from typing import NamedTuple

from analysis.execution.pool import LocalPool
from analysis.fitting.training import Trainer
from analysis.spec.experiment import flatten
from carcasim.console import Terminal
from sim.sets import load_rules
from strategies import roster, weighting

FILE = weighting.SHIPPED / "expert.toml"
CHOSEN = ("task.close", "task.close_hope", "task.threat_gather")  # the file says why


class Stage(NamedTuple):
    sets: tuple[str, ...]
    seats: int
    games: int
    only: tuple[str, ...] = ("",)  # the beginnings of the weights' names
    team: bool = False
    settings: tuple[tuple[str, object], ...] = ()


CHEAP = tuple((f"action.{action.id}.price", 2) for action in load_rules(["base"], team=True).actions)  # all get bought
STAGES = {
    "base": Stage(("base",), 2, 400_000),
    "roles": Stage(("base", "millers-beekeepers"), 2, 120_000, ("count.", "role.ring_turn")),
    "crowd": Stage(("base", "inns-and-cathedrals"), 4, 30_000, ("rival.crowd", "rival.focus", "figure.strength")),
    "team": Stage(("base",), 4, 240_000, team=True),
    "tasks": Stage(("base",), 4, 140_000, ("task.", "farm.claim"), True, (("action.change-task.enabled", False),)),
    "buying": Stage(("base",), 4, 100_000, ("buy.", "point_value"), True, CHEAP),
}


def fit(stage: Stage, seed: int, jobs: int | None) -> dict[str, float]:
    weighting.shipped.cache_clear()
    rules, monitor = load_rules(stage.sets, team=stage.team, settings=dict(stage.settings)), Terminal()
    start = roster.player("expert", rules)
    names = [name for name in weighting.fitted_names(start, rules, stage.seats) if name.startswith(stage.only)]
    names = [name for name in names if name not in CHOSEN]
    trainer = Trainer(LocalPool(jobs, monitor), monitor, rules, stage.seats)
    fitted = dict(trainer.fit(start, games=stage.games, seed=seed, only=names).weights)
    print(f"against the weights before, it wins {trainer.confirmation}", flush=True)
    return {name: fitted[name] for name in names}


def write(section: str, weights: dict[str, float]) -> None:
    text = FILE.read_text(encoding="utf-8")
    tables = {name: flatten(tomllib.loads(text)[name]) for name in ("weights", "team_weights")}
    tables[section] |= weights
    parts = [
        f"[{title}]\n" + "".join(f"{name} = {table[name]:.4g}\n" for name in weighting.DIALS if name in table)
        for title, table in tables.items()
    ]
    FILE.write_text(text[: text.index("\n[weights]") + 1] + "\n".join(parts), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stages", nargs="*", help=f"{', '.join(STAGES)}; default all")
    parser.add_argument("--seed", type=int, default=1001)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    if unknown := set(options.stages) - set(STAGES):
        parser.error(f"unknown stages {', '.join(unknown)}")
    for name in options.stages or STAGES:
        print(f"{name}: ", end="", flush=True)
        write("team_weights" if STAGES[name].team else "weights", fit(STAGES[name], options.seed, options.jobs))


if __name__ == "__main__":
    main()
