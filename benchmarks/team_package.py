"""Does the team package meet its aims on fresh deals? python benchmarks/team_package.py shipped|seeds|spoiled|inns

`shipped` checks `team-package`. The others first run `carcasim tune examples/team-package.toml`: with three seeds, on a
variant that is spoiled on purpose, or with Inns and Cathedrals. The checks use none of the studies' estimators.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator, Mapping
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from joblib import Parallel, delayed
from measuring import CARCASIM, judge, measure

from analysis.request import Request, draft
from sim.model import RuleSet
from strategies import batch, roster
from strategies.lineup import Match, Player

EXAMPLE = Path(__file__).parents[1] / "examples" / "team-package.toml"
GAMES, CHUNK, LEANS = 20_000, 250, (0.3, 0.8, 2.0)
SPOILS = {"road-10.threshold": 25, "city-8.threshold": 2, "two-monks.threshold": 5, "ring-road.points": 3}
CASES = {
    "spoiled": [part for key, value in SPOILS.items() for part in ("--rule", f"task.{key}={value}")],
    "inns": ["--sets", "base,inns-and-cathedrals"],
}


class Check:
    def __init__(self, rules: RuleSet, seed: int, jobs: int) -> None:
        self.rules, self.seed, self.jobs = rules, seed, jobs
        self.expert, self.casual = (roster.player(name, rules) for name in ("expert", "casual"))

    def play(
        self, games: int, one: Player, other: Player, rules: RuleSet | None = None, first: int = 0
    ) -> pl.DataFrame:
        match = Match(rules=rules or self.rules, players=(one, other) * 2)
        starts = range(first, first + games // match.seatings, CHUNK)
        batch.prepare(match)
        return pl.concat(
            Parallel(self.jobs, "threading")(delayed(batch.play)(match, self.seed, s, CHUNK) for s in starts)
        )

    def wins(self, games: int, one: Player, other: Player, rules: RuleSet | None = None, first: int = 0) -> pl.Series:
        """By deal, in both seatings."""
        rows = self.play(games, one, other, rules, first).filter(entry=0)
        return rows.group_by("deal", maintain_order=True).agg(pl.col("win").mean())["win"]

    def hand_luck(self, player: Player) -> tuple[float, pl.DataFrame]:
        """Ranked on the first half of the games, and counted on the second."""
        rows = self.play(2 * GAMES, player, player)
        teams = [rows.filter(seat=seat) for seat in (0, 1)]
        held = [np.array([team["hand"].list.contains(task.id) for task in self.rules.tasks], float).T for team in teams]
        lead, won = held[0] - held[1], teams[0]["win"].to_numpy()
        worth = np.linalg.lstsq(lead[:GAMES], won[:GAMES] - won[:GAMES].mean(), rcond=1e-9)[0]
        ahead = (lead[GAMES:] @ worth).round(9)
        return float(np.where(ahead > 0, won[GAMES:], 1 - won[GAMES:])[ahead != 0].mean()), rows

    def all_aims(self, printed: RuleSet) -> Iterator[bool]:
        luck, rows = self.hand_luck(self.expert)
        yield judge("hand luck", luck, most=0.53)
        holders = rows.filter(pl.col("seat") < 2).select("win", "done_task", task="hand").explode("task")
        tasks = holders.group_by("task").agg(
            pl.col("win").mean(), done=pl.col("done_task").list.contains(pl.col("task")).mean()
        )
        for column, label, least, most in (("win", "its holders' wins", 0.46, 0.54), ("done", "fulfilled", 0.15, 0.85)):
            low, high = tasks.sort(column)[[0, -1]].iter_rows(named=True)
            yield judge(f"the lowest task: {label}", low[column], least=least, note=low["task"])
            yield judge(f"the highest task: {label}", high[column], most=most, note=high["task"])
        bought = rows["buy_action"].list.len().sum() / (4 * GAMES)
        yield judge("purchases by a team", bought, least=2) & judge("purchases by a team", bought, most=6)
        printed = printed.model_copy(update={"actions": self.rules.actions})
        usual = self.play(GAMES // 8, self.expert, self.expert, printed)
        longer = rows["turns"].to_numpy().mean() / usual["turns"].to_numpy().mean() - 1
        yield judge("change of a game's length", abs(longer), most=0.15, note=f"{longer:+.1%}")
        new, old = (self.wins(GAMES // 2, self.expert, self.casual, rules).to_numpy() for rules in (None, printed))
        reach = 1.96 * (new - old).std() / len(new) ** 0.5
        note = f"{new.mean():.1%} against {old.mean():.1%}, give or take {reach:.1%}"
        yield judge("expert against casual, less as printed", (new - old).mean(), least=0, note=note)
        wins, action = max((self.leaning(action.id, action.price), action.id) for action in self.rules.actions)
        yield judge("the best team that leans on an action", wins, most=0.55, note=action)
        yield judge("hand luck of casual players", self.hand_luck(self.casual)[0], most=0.55)

    def leaning(self, action: str, price: int) -> float:
        """The best of three likings, on other deals than it was picked on."""
        teams = [roster.reweigh(self.expert, {f"lean.{action}": lean * (price + 2)}) for lean in LEANS]
        best = max(teams, key=lambda team: self.wins(2 * CHUNK, team, self.expert).to_numpy().mean())
        return float(self.wins(6 * CHUNK, best, self.expert, first=GAMES).to_numpy().mean())


def tune(folder: Path, jobs: int, *flags: object) -> tuple[RuleSet, pd.DataFrame, float]:
    cpu = measure(*CARCASIM, "tune", EXAMPLE, "--out", folder, "--jobs", jobs, *flags).cpu
    manifest = draft(Request(str(folder / "recommended.toml")))
    print(f"\n{folder.name}, in {cpu:.0f} CPU s: {dict(manifest.experiment.rules)}", flush=True)
    return manifest.rules, pd.read_csv(folder / "estimates.csv", keep_default_na=False), cpu


def seeds(asked: argparse.Namespace, printed: RuleSet) -> Iterator[bool]:
    ranges: dict[int, Mapping[str, Mapping[str, str]]] = {}
    for seed in asked.seeds:
        rules, estimates, cpu = tune(asked.out / f"seed-{seed}", asked.jobs, "--seed", seed)
        sheet = pd.read_csv(asked.out / f"seed-{seed}" / "verdicts.csv")
        yield judge("undecided rows of the sheet", (sheet["verdict"] == "undecided").sum(), most=0)
        if asked.release_cpu:
            yield judge("CPU time, against the release's", cpu / asked.release_cpu, most=0.4)
        yield from Check(rules, asked.seed + seed, asked.jobs).all_aims(printed)
        ranges[seed] = {row["at"]: row for row in estimates.query("measure == 'advised'").to_dict("records")}  # type: ignore[misc]
    outside = [
        f"{key} of seed {one} against {other}"
        for one, other in permutations(ranges, 2)
        for key, row in ranges[one].items()
        if not float(ranges[other][key]["low"]) <= float(row["value"]) <= float(ranges[other][key]["high"])
    ]
    yield judge("prices outside another seed's range", len(outside), most=0, note="; ".join(outside))


def verdicts(asked: argparse.Namespace) -> Iterator[bool]:
    printed = draft(Request("tasks")).rules
    if asked.case == "shipped":
        yield from Check(draft(Request("team-package")).rules, asked.seed, asked.jobs).all_aims(printed)
    elif asked.case == "seeds":
        yield from seeds(asked, printed)
    else:
        rules, _, _ = tune(asked.out / asked.case, asked.jobs, "--seed", asked.seeds[0], *CASES[asked.case])
        check = Check(rules, asked.seed, asked.jobs)
        yield judge("hand luck", check.hand_luck(check.expert)[0], most=0.54)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=["shipped", "seeds", *CASES])
    parser.add_argument("--seed", type=int, default=9000, help="of the fresh deals")
    parser.add_argument("--seeds", type=int, nargs="+", default=[11, 12, 13], help="of the tunings")
    parser.add_argument("--release-cpu", type=float, help="the CPU seconds of the same command in an earlier release")
    parser.add_argument("--jobs", type=int, default=2)
    with tempfile.TemporaryDirectory() as scratch:
        parser.add_argument("--out", type=Path, default=Path(scratch), help="keep the tunings in this folder")
        sys.exit(not all(list(verdicts(parser.parse_args()))))


if __name__ == "__main__":
    main()
