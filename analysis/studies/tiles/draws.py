"""What drawing a tile is worth: the final margin regressed on who drew what, which the deal decides by chance.

A side's margin is its score less the mean of the other sides', and its draws are counted the same way. Every tile
is drawn by somebody, so only differences between tiles can be seen: the mean copy of each pile is held at zero, and
what the seats' shares of the pile are worth goes into seat terms. Held so, the number of tiles that a side draws adds
nothing to the fit, and extra turns bias no value. Tiles of one `order` are a pile of their own.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analysis.spec.plan import Arm, Lab
from analysis.stats import GROUPS, Floats, Reading, total, whole_games
from analysis.studies.seating import sides
from analysis.studies.tiles.contents import in_deck, shuffled_tiles
from sim.model import RuleSet, Tile

WHOLE_GAME = ""
STAGES = ("early", "middle", "late")  # thirds of the land pile
SPARE_DEALS = 10  # a fit needs this many deals more than it has unknowns
BATCH_CELLS = 2_000_000

Values = dict[str, Reading]  # by tile id


@dataclass(frozen=True)
class DrawValues:
    points: Mapping[str, Values]  # by stage, or WHOLE_GAME
    wins: Values


@dataclass(frozen=True)
class Games:
    """A batch, with a row for each side of each game and each figure less the mean of the other sides'."""

    groups: NDArray[np.int64]
    draws: Mapping[str, Floats]  # by stage: a column per tile, then one per side for the seat terms
    results: Floats  # margin, and win less an even share


def draw_values(lab: Lab, arm: Arm, *, by_stage: bool = False) -> DrawValues:
    """Two passes over the rows: one for the fit, one for what each group of deals adds to its error."""
    rules, seats = arm.match.rules, len(arm.match.players)
    tiles, parties = shuffled_tiles(rules), sides(rules, seats)
    rows = lab.rows(arm).select("deal", "score", "win", "draw_tile", "draw_index")
    fits = {stage: Fit(rules, tiles, parties) for stage in (WHOLE_GAME, *(STAGES if by_stage else ()))}
    count = 0
    for games in _batches(rows, rules, seats, list(fits)):
        count += len(games.results)
        for stage, fit in fits.items():
            fit.gather(games.draws[stage], games.results)
    deals = count // _rows_per_game(parties) // arm.match.seatings
    if deals < len(tiles) / (parties - 1) + parties + SPARE_DEALS:
        unknown = dict.fromkeys((tile.id for tile in tiles), Reading(deals=deals))
        return DrawValues(dict.fromkeys(fits, unknown), unknown)
    for fit in fits.values():
        fit.solve()
    for games in _batches(rows, rules, seats, list(fits)):
        for stage, fit in fits.items():
            fit.gather_luck(games.draws[stage], games.results, games.groups)
    points = {stage: fit.values(0, deals) for stage, fit in fits.items()}
    return DrawValues(points, fits[WHOLE_GAME].values(1, deals))


def mean_copy(rules: RuleSet, tiles: Sequence[Tile], values: Values) -> Reading:
    """The mean value of these tiles, each counted as often as it is drawn."""
    copies = sum(in_deck(rules, tile) for tile in tiles)
    return total(values[tile.id] * in_deck(rules, tile) for tile in tiles) / copies


class Fit:
    """Least squares under the constraints, with a sandwich error that allows for the unknowns fitted."""

    def __init__(self, rules: RuleSet, tiles: Sequence[Tile], parties: int) -> None:
        self.tiles, self.parties = tiles, parties
        size = len(tiles) + parties
        ranks = dict.fromkeys(tile.rank for tile in tiles)
        piles = [[in_deck(rules, t) * (t.rank == rank) for t in tiles] + [0] * parties for rank in ranks]
        self.held_at_zero = np.array([*piles, [0] * len(tiles) + [1] * parties], dtype=float)
        self.squares, self.products = np.zeros((size, size)), np.zeros((size, 2))
        self.inverse, self.slopes = np.zeros((size, size)), np.zeros((size, 2))
        self.luck = np.zeros((2, GROUPS, size))

    def gather(self, draws: Floats, results: Floats) -> None:
        self.squares += draws.T @ draws
        self.products += draws.T @ results

    def solve(self) -> None:
        from scipy.linalg import null_space

        free = null_space(self.held_at_zero * self._drawn())
        self.inverse = free @ np.linalg.pinv(free.T @ self.squares @ free, rcond=1e-9, hermitian=True) @ free.T
        self.slopes = self.inverse @ self.products

    def gather_luck(self, draws: Floats, results: Floats, groups: NDArray[np.int64]) -> None:
        from scipy.sparse import csr_array

        places = np.arange(len(groups))
        for luck, residuals in zip(self.luck, (results - draws @ self.slopes).T, strict=True):
            luck += csr_array((residuals, (groups, places)), shape=(GROUPS, len(groups))) @ draws

    def values(self, result: int, deals: int) -> Values:
        observations, unknowns = deals * (self.parties - 1), np.trace(self.inverse @ self.squares)
        errors = self.luck[result] @ self.inverse * np.sqrt(observations / (observations - unknowns))
        drawn = self._drawn()
        return {
            tile.id: Reading(float(self.slopes[place, result]), errors[:, place], deals, 1 / deals)
            if drawn[place]
            else Reading(deals=deals)
            for place, tile in enumerate(self.tiles)
        }

    def _drawn(self) -> NDArray[np.bool_]:
        return np.asarray(np.diag(self.squares) > 0)


def _rows_per_game(parties: int) -> int:
    """Of two sides, the second only mirrors the first."""
    return 1 if parties == 2 else parties


def _batches(rows: pl.LazyFrame, rules: RuleSet, seats: int, stages: Sequence[str]) -> Iterator[Games]:
    tiles, parties = shuffled_tiles(rules), sides(rules, seats)
    places = {tile.id: place for place, tile in enumerate(tiles)}
    width = len(tiles) + parties
    columns = np.array([places.get(tile.id, -1) for tile in rules.tiles])
    thirds = _thirds(rules)
    for batch in whole_games(rows, seats, BATCH_CELLS // (4 * width)):
        games = batch.height // seats
        side = np.arange(batch.height) // seats * parties + np.arange(batch.height) % parties
        drawer = np.repeat(side, batch["draw_tile"].list.len().to_numpy())
        column, stage = columns[_flat(batch["draw_tile"])], thirds[_flat(batch["draw_index"])]
        cells = ((stage * games * parties + drawer) * width + column)[column >= 0]
        counts = np.bincount(cells, minlength=4 * games * parties * width).reshape(4, games, parties, width)
        by_stage = {WHOLE_GAME: counts.sum(axis=0), **dict(zip(STAGES, counts, strict=False))}
        for counted in by_stage.values():
            counted[:, :, len(tiles) :] = np.eye(parties)
        score, win = (np.bincount(side, batch[name].to_numpy()).reshape(games, parties, 1) for name in ("score", "win"))
        results = np.hstack([_lead(score), _lead(win) * (parties - 1) / seats])
        groups = np.repeat(batch["deal"].to_numpy()[::seats].astype(np.int64) % GROUPS, _rows_per_game(parties))
        yield Games(groups, {stage: _lead(by_stage[stage]) for stage in stages}, results)


def _flat(lists: pl.Series) -> NDArray[np.int64]:
    return lists.explode().drop_nulls().to_numpy().astype(np.int64)


def _thirds(rules: RuleSet) -> NDArray[np.int64]:
    """For each place in the deck its stage, or one more than the last stage for the river."""
    river, land = (sum(in_deck(rules, t) for t in rules.tiles if t.pile == pile) for pile in ("river", "land"))
    return np.concatenate([np.full(river, len(STAGES)), np.arange(land) * len(STAGES) // max(land, 1)])


def _lead(figures: NDArray[np.int64] | Floats) -> Floats:
    """From games by sides by figures: each side's figures less the mean of the others'."""
    _, parties, width = figures.shape
    if parties == 2:
        return np.subtract(figures[:, 0], figures[:, 1], dtype=float)
    return np.asarray((figures * parties - figures.sum(axis=1, keepdims=True)) / (parties - 1)).reshape(-1, width)
