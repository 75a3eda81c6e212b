"""Fit expert's weights for team games again, from their present values: python benchmarks/fit_teams.py

The fitter of `carcasim train` takes turns at several price lists, numbers of seats and sets, and the result is
written to strategies/weights/expert-teams.toml.
"""

import argparse
from collections.abc import Callable, Mapping
from dataclasses import asdict
from itertools import cycle, islice

from team_tables import MILLERS, TeamTable

from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool, Pool
from analysis.fitting.training import DOUBT, Stage, Trainer
from carcasim.console import Terminal
from strategies import roster, weighting
from strategies.lineup import Match, Player

FILE = weighting.SHIPPED / "expert-teams.toml"
TABLES = (
    *[TeamTable()] * 5,
    *[TeamTable((1,))] * 2,
    TeamTable(seats=2),
    TeamTable((1,), seats=6),
    TeamTable((3, 2, 0, 1, 1, 3, 2, 6)),
    TeamTable((3,), sets=MILLERS),
)
FITTED = (  # the beginnings of names. The other weights hardly matter in a race for tasks
    "point_value", "task.", "buy.", "race.", "horizon.", "savings.", "spend.", "drive.", "fear.", "keep.",
    "area.", "line.", "chance.turn", "chance.exposed", "chance.cornered", "farm.claim", "figure.price",
    "figure.scarcity", "role.claim", "join.attack", "join.defence",
)  # fmt: skip
UNUSED = ("task.threat_count", "task.threat_gather")  # while the chances of the other team's tasks are followed


class MixedTrainer(Trainer):
    """Each pair of players meets at the next table. They differ widely, since one team game tells little."""

    reach = 1.2

    def __init__(self, pool: Pool, monitor: Monitor) -> None:
        super().__init__(pool, monitor, TABLES[0].rules(), TABLES[0].seats)
        self.tables = cycle([(table.rules(), table.seats) for table in TABLES])

    def _table(self, first: Player, second: Player) -> Match:
        rules, seats = next(self.tables)
        return Match(rules=rules, players=tuple(islice(cycle((first, second)), seats)))


def fit(trainer: Trainer, games: int, seed: int, doubt: float, remember: Callable[[object], None]) -> dict[str, float]:
    start = roster.player("expert", trainer.rules)
    names = [name for name, dial in weighting.DIALS.items() if dial.step and name.startswith(FITTED)]
    names = [name for name in names if name not in UNUSED]
    state = asdict(Stage(0, doubt, [0.0] * len(names), [0.0] * len(names)))
    return dict(trainer.fit(start, games=games, seed=seed, only=names, state=state, remember=remember).weights)


def write(weights: Mapping[str, float]) -> None:
    text = FILE.read_text(encoding="utf-8")
    lines = "".join(f"{name} = {weights[name]:.4g}\n" for name in weighting.DIALS if name in weights)
    FILE.write_text(f"{text[: text.index('[team_weights]')]}[team_weights]\n{lines}", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=400_000)
    parser.add_argument("--doubt", type=float, default=DOUBT, help="how far off the weights may be, in steps squared")
    parser.add_argument("--seed", type=int, default=2001)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    monitor = Terminal()
    trainer = MixedTrainer(LocalPool(options.jobs, monitor), monitor)
    write(fit(trainer, options.games, options.seed, options.doubt, lambda state: None))
    print(f"against the weights before, it wins {trainer.confirmation}")


if __name__ == "__main__":
    main()
