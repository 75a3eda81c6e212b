"""Marking against shape: the same deals with marked tiles replaced by their unmarked twins."""

from collections.abc import Iterator, Sequence

from analysis.search.gauge import Setup
from analysis.spec.plan import Arm, Lab
from analysis.stats import Reading
from analysis.studies.tiles.contents import added_tiles, shuffled_tiles, tile_groups
from analysis.studies.tiles.draws import DrawValues, Values, draw_values, mean_copy
from sim.model import RuleSet, Tile
from sim.sets.layouts import twin, with_twins
from sim.sets.tile_checks import markings_on


def marked_tiles(rules: RuleSet) -> list[Tile]:
    """The added tiles that lose something that a rule reads when their markings go."""
    read = rules.read_markings
    return [tile for tile in added_tiles(rules) if read & {*markings_on(tile)} - {*markings_on(twin(rules, tile.id))}]


def twinned(setup: Setup, tiles: Sequence[Tile], games: float) -> Arm:
    rules = with_twins(setup.rules, [tile.id for tile in tiles])
    return setup.arm("unmarked twins", games, rules=rules, details=("draws",))


def read(lab: Lab, rules: RuleSet, marked: DrawValues, arm: Arm, tiles: Sequence[Tile]) -> dict[str, Iterator[Reading]]:
    """By stage: what the markings add to the draw values of the tiles that the arm has twinned, and what is left."""
    plain = draw_values(lab, arm, by_stage=len(marked.points) > 1)
    land = [tile for tile in tiles if tile.pile == "land"]
    return {
        stage: _read(rules, marked.points[stage], values, land if stage else tiles)
        for stage, values in plain.points.items()
    }


def _read(rules: RuleSet, values: Values, plain: Values, tiles: Sequence[Tile]) -> Iterator[Reading]:
    replaced = {tile.id for tile in tiles}
    changes = {tile: value - plain[tile] for tile, value in values.items()}
    added: Values = {}
    for tile in tiles:
        # Each fit has its own pile's mean at zero. The tiles that stayed as they were put both on one scale.
        kept = [other for other in shuffled_tiles(rules) if other.rank == tile.rank and other.id not in replaced]
        added[tile.id] = changes[tile.id] - mean_copy(rules, kept, changes)
        yield from _split(f"tile:{tile.id}", values[tile.id], added[tile.id])
    for group, members in tile_groups(rules).items():
        if len(tiles) > 1 and all(tile.id in replaced for tile in members):
            yield from _split(f"group:{group}", mean_copy(rules, members, values), mean_copy(rules, members, added))


def _split(subject: str, value: Reading, marking: Reading) -> Iterator[Reading]:
    yield marking.named(subject, "marking_value", "points")
    yield (value - marking).named(subject, "shape_value", "points")
