"""Learn expert's shipped weights again, from their present values: python benchmarks/learn_shipped.py PART

The learner of `carcasim train` takes turns at many generated tables of 2 to 6 seats, and the part's file is rewritten.

rules     expert-rules.toml: the learned function, at tables with official and invented rules
forecast  expert.toml: the forecast, and how it moves with the traits of a table
teams     expert-teams.toml: the weights of team games, at several price lists and with two decks of tasks
"""

import argparse
import random
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from invented import Inventor
from tables import EXAMPLES, RULED, SEATS, USUAL, generated
from team_tables import MILLERS, TeamTable

from analysis.execution.pool import LocalPool
from analysis.fitting.learning import Learner, Table
from carcasim.console import Terminal
from sim.errors import InputError
from sim.sets import load_rules
from strategies import roster, weighting

FILES = {"rules": weighting.RULES_FILE, "forecast": weighting.PLAIN_FILE, "teams": weighting.TEAM_FILE}
TABLES = 200
WITH_RULES = [str(EXAMPLES / f"{name}.toml") for name in ("harbour", "hut", "lighthouse", "longest-road", "vineyard")]
TEAM_TABLES = (
    *[TeamTable()] * 5,
    *[TeamTable((1,))] * 2,
    TeamTable(seats=2),
    TeamTable((1,), seats=6),
    TeamTable((3, 2, 0, 1, 1, 3, 2, 6)),
    TeamTable((3,), sets=MILLERS),
    *(TeamTable((price,), within_reach=True) for price in (2, 3, 4, 6)),
    TeamTable((6, 5, 1, 2, 1, 2, 3, 8), within_reach=True),
)


def ruled_tables(dice: Inventor, folder: Path) -> Iterator[Table]:
    """Half have an invented expansion. Most have one set with rules, and some several."""
    for number in range(10**6):
        (path := folder / f"invented-{number}.toml").write_text(dice.expansion(), encoding="utf-8")
        sets = dice.sample([*RULED, *RULED, *WITH_RULES], dice.choice([1, 1, 1, 2, 4, 12] if number % 2 == 0 else [1]))
        sets = [str(path), *sets[1:]] if number % 2 else sets
        plain = [name for name in ("inns-and-cathedrals", "millers-beekeepers") if dice.random() < 0.15]
        with suppress(InputError):
            if (rules := load_rules(["base", *dict.fromkeys(sets), *plain])).has_mechanisms:
                yield rules, dice.choice(SEATS)


def tables_for(part: str, seed: int) -> list[Table]:
    if part == "teams":
        return [(table.rules(), table.seats) for table in TEAM_TABLES]
    if part == "forecast":
        dice = random.Random(seed)
        found = (dice.choice([*USUAL.values()]) if number % 2 else generated(dice) for number in range(TABLES))
        return [(table.rules(), table.seats) for table in found]
    with tempfile.TemporaryDirectory() as folder:
        return list(islice(ruled_tables(Inventor(seed), Path(folder)), TABLES))


def write(path: Path, weights: Mapping[str, float]) -> None:
    head = path.read_text(encoding="utf-8").partition("weights]\n")[0]
    lines = "".join(f"{name} = {value:.4g}\n" for name, value in weights.items() if value or name in weighting.DIALS)
    path.write_text(f"{head}weights]\n{lines}", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=FILES)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1001)
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the names to learn")
    parser.add_argument("--jobs", type=int)
    asked = parser.parse_args()
    tables, stored, monitor = tables_for(asked.part, asked.seed), weighting.read_weights(FILES[asked.part]), Terminal()
    start, own = roster.player("expert", tables[0][0]), stored.for_game(team=asked.part == "teams")
    fitted = {name for rules, _ in tables for name in weighting.fitted_names(start, rules)}
    names = [name for name in own if weighting.trait_and_weight(name)[1] in fitted]
    names = [
        name
        for name in (weighting.FACTORS if asked.part == "rules" else names)
        if any(part in name for part in asked.only)
    ]
    learner = Learner(LocalPool(asked.jobs, monitor), monitor, *tables)
    write(FILES[asked.part], own | learner.learn(start, names, asked.games, asked.seed).values)


if __name__ == "__main__":
    main()
