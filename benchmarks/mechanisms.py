"""The floors on expert with the sets that have rules: python benchmarks/mechanisms.py [LINE ...]

`all` is every such set without pieces or dice, together with Millers and Beekeepers, at 2 or 4 seats. With CARCASIM_FAN
set to a folder, the set files in it are timed too. Each figure has its 95% interval over deals. The seed is new unless
it is given.
"""

import os
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from audit import lab_for
from strength import FEWEST_DEALS, Bench, Figure, at_least, by_deal, expert, main, tell
from tables import MOVING, RULED, Table

from analysis.audit.calibration import PASSING, TOLERANCES, Calibration
from analysis.audit.evidence import BAN
from analysis.audit.stage import UNITS
from sim.errors import InputError
from sim.model import RuleSet
from strategies import batch, roster
from strategies.lineup import Match

TABLES = {name: Table(("base", name), 2) for name in (*RULED, *MOVING)}
TABLES |= {f"all-{seats}": Table(("base", *RULED, "millers-beekeepers"), seats) for seats in (2, 4)}
GAMES, GAMES_WITH_ALL, AUDIT_GAMES = 4_000, 400, 40_000
OVER_GREEDY, EVEN = 0.85, 0.5
SPEED_ROUNDS, SPEED_TILES, MOST_COST, MOST_COST_OF_MOVING, MOST_COST_OF_ALL = 6, 4_000, 3, 5, 12


def additions(rules: RuleSet) -> dict[str, tuple[str, ...]]:
    """The restrictions that bar a player from the figures, roles, held tiles and offers of these sets."""
    return {
        "barred_figures": tuple(figure.id for figure in rules.figures if figure.set in TABLES),
        "barred_roles": tuple(role.id for role in rules.roles if role.set in TABLES),
        "barred_tiles": tuple(tile.id for tile in rules.tiles if tile.held),
        "barred_rules": tuple(rule.id for rule in rules.rules if rule.may and rule.set in MOVING),
    }


def games_at(name: str) -> int:
    return GAMES_WITH_ALL if name.startswith("all") else GAMES


def fan_tables() -> Iterator[tuple[str, Table]]:
    """Each file that loads with the base game, or else with the river too."""
    folder = os.environ.get("CARCASIM_FAN")
    for path in sorted(Path(folder).glob("*.toml")) if folder else ():
        for table in (Table(("base", str(path)), 2), Table(("base", "river", str(path)), 2)):
            with suppress(InputError):
                table.rules()
                yield path.stem, table
                break


class MechanismBench(Bench):
    def __init__(self, seed: int, scale: float, jobs: int | None) -> None:
        super().__init__(seed, scale, jobs)
        self.asked = Namespace(seed=seed, jobs=jobs, strategy="expert")

    def lines(self) -> dict[str, Callable[[], bool]]:
        pairs = [name for name, table in TABLES.items() if table.seats == 2]
        with_figures = [name for name, table in TABLES.items() if any(additions(table.rules()).values())]
        kinds = (("greedy", self.greedy, pairs), ("barred", self.barred, with_figures), ("audit", self.audit, TABLES))
        kinds += (("aimless", self.aimless, MOVING),)
        lines = {f"{kind}-{name}": partial(line, name) for kind, line, names in kinds for name in names}
        return {"speed": self.speed} | lines

    def greedy(self, name: str) -> bool:
        rules = TABLES[name].rules()
        wins = self.wins(rules, games_at(name), expert(rules), roster.player("greedy", rules))
        return at_least(f"expert beats greedy, {name}", Figure.mean(wins).as_share(), OVER_GREEDY)

    def barred(self, name: str) -> bool:
        """Every other seat is barred, and the figure is the share of the wins that the free seats take."""
        rules, seats = TABLES[name].rules(), TABLES[name].seats
        rows = self.play(rules, games_at(name), expert(rules), expert(rules, **additions(rules)), seats=seats)
        wins = by_deal(rows.filter(pl.col("entry") % 2 == 0), pl.col("win").mean() * seats / 2)
        share = Figure.mean(wins).as_share()
        return tell(f"expert beats a barred one, {name}", share, f"clearly above {EVEN:g}", share.low > EVEN)

    def aimless(self, name: str) -> bool:
        """The other answers the rules' choices at random."""
        rules = TABLES[name].rules()
        share = Figure.mean(self.wins(rules, GAMES, expert(rules), expert(rules, aimless=True))).as_share()
        return tell(f"expert beats an aimless one, {name}", share, f"clearly above {EVEN:g}", share.low > EVEN)

    def audit(self, name: str) -> bool:
        """A study's first audit. Shown is the most that being barred from anything may gain, and what is undecided."""
        with lab_for("tiles", self.asked, sets=TABLES[name].sets, players=TABLES[name].seats) as lab:
            work = Calibration(lab, "audit", games := AUDIT_GAMES * self.scale, UNITS[0])
            found = work.audit(Match(rules=lab.rules, players=lab.players), 0)
        assert found
        bans = {option: loss for (option, test), loss in found.losses.items() if test == BAN and found.came_up(option)}
        option, loss = max(bans.items(), key=lambda ban: ban[1].interval()[1])
        gain, most = Figure(loss.value, *loss.interval(), loss.deals), PASSING * TOLERANCES[BAN]
        holds = tell(f"{name}: barred from {option}", gain, f"clearly below {most:g}", gain.high < most)
        left = [f"{test} of {option}" for option, test in (*found.failed, *found.undecided)]
        told = f"{len(found.failed)} misplayed and {len(found.undecided)} undecided of {len(found.losses)}"
        print(f"    {games - work.games:,.0f} games: {told}", *left[:4], sep="; ", flush=True)
        return holds and not left

    def speed(self) -> bool:
        """The CPU time for each tile laid, in turns with the base game."""

        def seconds_a_tile(rules: RuleSet, number: int) -> float:
            tiles, began = sum(tile.copies for tile in rules.tiles) - 1, time.process_time()
            games = SPEED_TILES // tiles
            batch.play(Match(rules=rules, players=(expert(rules),) * 2), self.seed, number * games, games)
            return (time.process_time() - began) / tiles / games

        base, holds = Table(("base",), 2).rules(), []
        for name, table in (*TABLES.items(), *fan_tables()):
            if table.seats == 2:
                rules, rounds = table.rules(), range(1 + max(FEWEST_DEALS, round(SPEED_ROUNDS * self.scale)))
                ratios = np.array([seconds_a_tile(rules, n) / seconds_a_tile(base, n) for n in rounds])[1:]  # warm
                mean, reach = float(ratios.mean()), 1.96 * float(ratios.std(ddof=1)) / len(ratios) ** 0.5
                most = (
                    MOST_COST_OF_ALL if name.startswith("all") else MOST_COST_OF_MOVING if name in MOVING else MOST_COST
                )
                ratio = Figure(mean, mean - reach, mean + reach, len(ratios))
                holds.append(tell(f"cost of a tile, {name}", ratio, f"at most {most}", mean <= most))
        return all(holds)


if __name__ == "__main__":
    main(MechanismBench, __doc__)
