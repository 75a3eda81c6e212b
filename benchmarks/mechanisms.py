"""The floors on expert with the sets that have rules on events: python benchmarks/mechanisms.py [LINE ...]

`all` is every such set together with Millers and Beekeepers, at 2 or 4 seats; its games take some fifty times as long
as the others, so it gets fewer. Each figure has its 95% interval over deals. The seed is new unless it is given.
"""

import time
from argparse import Namespace
from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl
from audit import lab_for
from strength import FEWEST_DEALS, Bench, Figure, at_least, by_deal, expert, main, tell
from tables import Table

from analysis.audit.calibration import TOLERANCES, Calibration
from analysis.audit.stage import UNITS
from sim.model import RuleSet
from strategies import batch, roster
from strategies.lineup import Match

SETS = (
    "traders-and-builders", "king-and-robber", "watchtowers", "cult",
    "german-monasteries", "phantom", "river-2", "besiegers",
)  # fmt: skip
TABLES = {name: Table(("base", name), 2) for name in SETS}
TABLES |= {f"all-{seats}": Table(("base", *SETS, "millers-beekeepers"), seats) for seats in (2, 4)}
GAMES, GAMES_WITH_ALL = 4_000, 400
OVER_GREEDY, EVEN = 0.85, 0.5
SPEED_ROUNDS, SPEED_GAMES, SHARE_OF_SPEED = 10, 100, 0.4


def additions(rules: RuleSet) -> dict[str, tuple[str, ...]]:
    """The restrictions that bar a player from the figures and roles of these sets."""
    return {
        "barred_figures": tuple(figure.id for figure in rules.figures if figure.set in SETS),
        "barred_roles": tuple(role.id for role in rules.roles if role.set in SETS),
    }


def games_at(name: str) -> int:
    return GAMES if name in SETS else GAMES_WITH_ALL


class MechanismBench(Bench):
    def __init__(self, seed: int, scale: float, jobs: int | None) -> None:
        super().__init__(seed, scale, jobs)
        self.asked = Namespace(seed=seed, jobs=jobs, strategy="expert")

    def lines(self) -> dict[str, Callable[[], bool]]:
        pairs = [name for name, table in TABLES.items() if table.seats == 2]
        with_figures = [name for name, table in TABLES.items() if any(additions(table.rules()).values())]
        kinds = (("greedy", self.greedy, pairs), ("barred", self.barred, with_figures), ("audit", self.audit, TABLES))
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

    def audit(self, name: str) -> bool:
        """A study's first audit, before any correction. Shown is the loss whose interval comes nearest to failing."""
        with lab_for("tiles", self.asked, sets=TABLES[name].sets, players=TABLES[name].seats) as lab:
            work = Calibration(lab, "audit", np.inf, UNITS[1] * self.scale)
            found = work.audit(Match(rules=lab.rules, players=lab.players), 0)
        assert found
        spans = {question: loss.interval(found.among) for question, loss in found.losses.items() if loss.known}
        option, test = question = max(spans, key=lambda question: spans[question][0] - TOLERANCES[question[1]])
        loss = Figure(found.losses[question].value, *spans[question], found.losses[question].deals)
        label, floor = f"audit, {name}: {test} of {option}", f"not clearly above {TOLERANCES[test]:g}"
        return tell(label, loss, floor, not found.failed)

    def speed(self) -> bool:
        """Tiles laid per CPU second, timed in turns."""

        def seconds_a_tile(match: Match, number: int) -> float:
            began = time.process_time()
            batch.play(match, self.seed, number * SPEED_GAMES, SPEED_GAMES)
            return (time.process_time() - began) / (sum(tile.copies for tile in match.rules.tiles) - 1)

        tables = (Table(("base",), 2), TABLES["traders-and-builders"])
        base, traders = (Match(rules=rules, players=(expert(rules),) * 2) for rules in map(Table.rules, tables))
        rounds = range(1 + max(FEWEST_DEALS, round(SPEED_ROUNDS * self.scale)))
        ratios = np.array([seconds_a_tile(base, n) / seconds_a_tile(traders, n) for n in rounds])[1:]  # one to warm up
        mean, reach = float(ratios.mean()), 1.96 * float(ratios.std(ddof=1)) / len(ratios) ** 0.5
        ratio = Figure(mean, mean - reach, mean + reach, len(ratios) * SPEED_GAMES)
        return at_least("speed a tile, traders-and-builders over base", ratio, SHARE_OF_SPEED)


if __name__ == "__main__":
    main(MechanismBench, __doc__)
