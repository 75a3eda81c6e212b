"""Whether each figure of a real game is ordinary or rare among the simulated games."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from analysis.execution.lab import StoredLab
from analysis.outcome import Finding, Outcome
from analysis.spec.plan import GAMES
from analysis.spec.real import RealGame, RealGames
from analysis.stats import UNDECIDED, Estimate
from analysis.stats.reading import FEWEST_DEALS, Floats
from strategies.lineup import Player

ORDINARY, RARE = "ordinary", "rare"
PREFIX = "real_"  # of the measures
TABLE, MEAN, WHOLE_GAME = "table:real", "mean", "all"
SCORE, MARGIN = "score", "margin"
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
    """Enters an estimate for each figure and for each mean over the real games, and one finding."""
    real = lab.manifest.real
    if not real.games:
        return
    simulated = _simulated(lab)
    figures, means = [], []
    if simulated.height:
        deals = simulated["deal"].n_unique()
        for measure, (singly, by_game) in _distributions(simulated, teams=bool(lab.rules.team)).items():
            values = [list(_values(game, measure)) for game in real.games]
            for game, found in zip(real.games, values, strict=True):
                figures += [place(f"real:{game.name}", measure, at, value, singly, deals) for at, value in found]
            each = 1 if measure == MARGIN else lab.seats
            whole = [sum(value for _, value in found) / each for found in values if len(found) == each]
            if len(whole) > 1:
                among = means_of(by_game, len(whole), deals)
                means.append(place(TABLE, measure, MEAN, float(np.mean(whole)), among, deals))
    for placed in (*means, *figures):
        outcome.ledger.put(placed.row)
    verdicts = {placed.row.verdict for placed in figures}
    verdict = RARE if RARE in verdicts else ORDINARY if verdicts == {ORDINARY} else UNDECIDED
    facts = Facts(real, figures, means, simulated["game"].n_unique())
    outcome.findings.insert(1, Finding("real games", TABLE, verdict, facts=facts))


def _simulated(lab: StoredLab) -> pl.DataFrame:
    """Games by the run's own rules and players, with nothing barred: the headline games, if those are such."""
    names = {player.name for player in lab.players}

    def is_free(player: Player) -> bool:
        return player.name in names and player.model_dump(exclude_defaults=True).keys() <= {
            "name", "brain", "weights", "plugin",
        }  # fmt: skip

    arms = {key: arm for key, arm in lab.manifest.arms.items() if arm.room == GAMES and not arm.superseded}
    plain = {
        key: arm
        for key, arm in arms.items()
        if not (arm.match.rules or arm.match.lists or arm.match.play_on)
        and len(arm.match.players) == lab.seats
        and all(is_free(lab.manifest.cast[player]) for player in arm.match.players)
    }
    chosen = {key: arm for key, arm in plain.items() if not arm.variant} or plain
    columns = ["game", "deal", SCORE, *(f"points_{source}" for source in lab.rules.sources)]
    parts = [
        lab.store.scan(key, min(arm.deals, math.ceil(MOST_GAMES / len(chosen) / arm.seatings))).select(columns)
        for key, arm in chosen.items()
        if lab.store.held(key, arm.deals)
    ]
    return pl.concat(parts).collect() if parts else pl.DataFrame(schema=columns)


def _distributions(rows: pl.DataFrame, *, teams: bool) -> dict[str, tuple[Floats, Floats]]:
    """For each measure its values, sorted, and its mean in each game. Teams do not win by a margin of points."""
    measures = [name for name in rows.columns if name not in ("game", "deal")]
    lead = pl.col(SCORE).max() - pl.col(SCORE).top_k(2).min()
    games = rows.group_by("game").agg(pl.col(measures).mean(), lead.alias(MARGIN)).sort("game")
    return {
        name: (
            (games if name == MARGIN else rows)[name].cast(float).sort().to_numpy(),
            games[name].cast(float).to_numpy(),
        )
        for name in (SCORE, *[MARGIN] * (not teams), *measures[1:])
    }


def _values(game: RealGame, measure: str) -> Iterator[tuple[str, int]]:
    """Whose each is, and its value."""
    if measure == MARGIN:
        scores = sorted(player.score for player in game.players)
        yield from [(WHOLE_GAME, scores[-1] - scores[-2])] if game.whole else ()
        return
    names = [player.name for player in game.players]
    for seat, player in enumerate(game.players):
        value = player.score if measure == SCORE else player.points.get(measure.removeprefix("points_"))
        if value is not None:
            yield player.name + f" ({seat + 1})" * (names.count(player.name) > 1), value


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
        subject, PREFIX + measure, at=at, value=float(value), unit="points", band_low=low, band_high=high, deals=deals,
        verdict=verdict,
    )  # fmt: skip
    return Placed(row, float(among[len(among) // 2]), beyond / len(among))
