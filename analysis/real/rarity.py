"""Whether each figure of a real game is ordinary or rare among the simulated games."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from analysis.execution.lab import StoredLab
from analysis.outcome import Finding, Outcome
from analysis.spec.real import RealGame, RealGames, RealPlayer, RealTeam
from analysis.stats import UNDECIDED, Estimate
from analysis.stats.reading import FEWEST_DEALS, Floats
from analysis.studies.teams.rows import LAST_TURN

ORDINARY, RARE = "ordinary", "rare"
PREFIX = "real_"  # of the measures
TABLE, MEAN, WHOLE_GAME = "table:real", "mean", "all"
SCORE, MARGIN = "score", "margin"
TASK_POINTS, LENGTH, PURCHASES, ALL_PURCHASES = "task_points", "length", "purchases", "all_purchases"
TEAM = "team_"  # before a measure of game points that a team's members have together
UNITS = {LENGTH: "turns", PURCHASES: "a game", ALL_PURCHASES: "a game"}
TAIL = 0.025  # a figure is rare if no more than this share of the simulated ones lie as far out on its side
MOST_GAMES = 100_000
RESAMPLES = 4000


@dataclass(frozen=True)
class Placed:
    """A real figure, with the middle of the simulated ones and the share of them that lie as far out."""

    row: Estimate
    usual: float
    tail: float


@dataclass(frozen=True)
class Facts:
    real: RealGames
    figures: Sequence[Placed]
    means: Sequence[Placed]
    simulated: int  # games


def add_real_games(lab: StoredLab, outcome: Outcome) -> None:
    """Enters an estimate for each figure and for each mean over a table's real games, and one finding."""
    real = lab.manifest.real
    if not real.games:
        return
    by_table = len(lab.experiment.tables) > 1 or any(row.players for row in outcome.ledger)
    figures: list[Placed] = []
    means: list[Placed] = []
    count = 0
    for seats in lab.experiment.tables:
        games = [game for game in real.games if (game.seats or lab.seats) == seats]
        if games and (simulated := _simulated(lab, seats)).height:
            count += simulated["game"].n_unique()
            for placed in _placed(games, simulated, seats):
                row = replace(placed.row, players=seats if by_table else None)
                (means if row.subject == TABLE else figures).append(replace(placed, row=row))
    for placed in (*means, *figures):
        outcome.ledger.put(placed.row)
    verdicts = {placed.row.verdict for placed in figures}
    verdict = RARE if RARE in verdicts else ORDINARY if ORDINARY in verdicts else UNDECIDED
    outcome.findings.insert(1, Finding("real games", TABLE, verdict, facts=Facts(real, figures, means, count)))


def _placed(games: Sequence[RealGame], simulated: pl.DataFrame, seats: int) -> Iterator[Placed]:
    deals = simulated["deal"].n_unique()
    noted = [list(_figures(game, seats)) for game in games]
    for rows in _levels(simulated):
        by_game = rows.group_by("game").mean().sort("game")
        each = rows.height // by_game.height
        for measure in rows.drop("game").columns:
            values = [[(at, value) for name, at, value in found if name == measure] for found in noted]
            singly = rows[measure].cast(float).sort().to_numpy()
            for game, found in zip(games, values, strict=True):
                yield from (place(f"real:{game.name}", measure, at, value, singly, deals) for at, value in found)
            whole = [sum(value for _, value in found) / each for found in values if len(found) == each]
            if len(whole) > 1:
                among = means_of(by_game[measure].cast(float).to_numpy(), len(whole), deals)
                yield place(TABLE, measure, MEAN, float(np.mean(whole)), among, deals)


def _simulated(lab: StoredLab, seats: int) -> pl.DataFrame:
    """The table's first plain games."""
    arms = lab.manifest.plain_arms(seats)
    columns = [pl.col("game", "deal", SCORE, *(f"points_{source}" for source in lab.rules.sources))]
    if lab.rules.team:
        columns += [
            pl.col("team", TASK_POINTS),
            LAST_TURN.alias(LENGTH),
            pl.col("buy_action").list.len().alias(PURCHASES),
        ]
    parts = [
        lab.store.scan(key, min(arm.deals, math.ceil(MOST_GAMES / len(arms) / arm.seatings))).select(columns)
        for key, arm in arms.items()
        if lab.store.held(key, arm.deals)
    ]
    return pl.concat(parts).collect() if parts else pl.DataFrame()


def _levels(rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The measures of each player, team and game. Teams do not win by a margin of points."""
    points = pl.col(SCORE, "^points_.*$")
    yield rows.select("game", points)
    if "team" not in rows.columns:
        yield rows.group_by("game").agg((pl.col(SCORE).max() - pl.col(SCORE).top_k(2).min()).alias(MARGIN))
        return
    of_teams = pl.col(TASK_POINTS).first(), pl.col(PURCHASES).sum(), points.sum().name.prefix(TEAM)
    yield rows.group_by("game", "team").agg(*of_teams).drop("team")
    yield rows.group_by("game").agg(pl.col(LENGTH).first(), pl.col(PURCHASES).sum().alias(ALL_PURCHASES))


def _figures(game: RealGame, seats: int) -> Iterator[tuple[str, str, int]]:
    """Each measure that was noted, whose it is, and its value."""
    noted: list[tuple[str, Mapping[str, int | None]]] = []
    for name, player in zip(_told_apart(game.players), game.players, strict=True):
        noted.append((name, _points(player)))
    for name, team in zip(_told_apart(game.teams), game.teams, strict=True):
        sums = {} if len(game.players) == seats else {TEAM + measure: n for measure, n in _points(team).items()}
        noted.append((name, {TASK_POINTS: team.task_points, PURCHASES: team.purchases, **sums}))
    scores = sorted(player.score for player in game.players)
    margin = scores[-1] - scores[-2] if len(scores) > 1 else None
    noted.append((WHOLE_GAME, {MARGIN: margin, LENGTH: game.turns, ALL_PURCHASES: game.purchases}))
    return ((measure, at, value) for at, found in noted for measure, value in found.items() if value is not None)


def _points(side: RealPlayer | RealTeam) -> dict[str, int | None]:
    return {SCORE: side.score, **{f"points_{source}": points for source, points in side.points.items()}}


def _told_apart(sides: Sequence[RealPlayer | RealTeam]) -> list[str]:
    names = [side.name for side in sides]
    return [name + f" ({seat})" * (names.count(name) > 1) for seat, name in enumerate(names, 1)]


def means_of(by_game: Floats, games: int, deals: int) -> Floats:
    """Means of that many simulated games, sorted, and spread further for the error of the simulated mean itself."""
    coin, centre = np.random.default_rng(0), by_game.mean()
    means = np.array([coin.choice(by_game, games).mean() for _ in range(RESAMPLES)])
    return np.sort(centre + (means - centre) * math.sqrt(1 + games / deals))


def place(subject: str, measure: str, at: str, value: float, among: Floats, deals: int) -> Placed:
    """The real figure counts as one more of its kind, so that few simulated games make nothing rare."""
    beyond = min(int(np.searchsorted(among, value, "right")), len(among) - int(np.searchsorted(among, value, "left")))
    most_beyond = math.floor(TAIL * (len(among) + 1)) - 1
    enough = deals >= FEWEST_DEALS and most_beyond >= 0
    verdict = UNDECIDED if not enough else RARE if beyond <= most_beyond else ORDINARY
    low, high = (float(among[most_beyond]), float(among[-1 - most_beyond])) if enough else (None, None)
    row = Estimate(
        subject, PREFIX + measure, at=at, value=float(value), unit=UNITS.get(measure, "points"), band_low=low,
        band_high=high, deals=deals, verdict=verdict,
    )  # fmt: skip
    return Placed(row, float(among[len(among) // 2]), beyond / len(among))
