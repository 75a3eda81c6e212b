"""Other faces for the same tiles, to tell a marking from its shape and to test what rests on stand-in layouts."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from random import Random
from typing import TypeVar

from sim.errors import InputError, unknown
from sim.limits import MAX_ITEMS
from sim.model import RuleSet, Segment, Tile
from sim.sets.checks import check
from sim.sets.loading import load_rules
from sim.sets.tile_checks import markings_on

FURNISHINGS = ("shield", "garden", "farmhouse", "cowshed", "pigsty", "donkey-stable")

Item = TypeVar("Item")


def twin(rules: RuleSet, tile_id: str) -> Tile:
    """The tile without its expansion's markings, or without any if it has none such. It takes its place in deals."""
    tiles = {tile.id: tile for tile in rules.tiles}
    if tile_id not in tiles:
        raise InputError(unknown("tile", tile_id, tiles))
    tile = tiles[tile_id]
    common = {marking.id for marking in rules.markings if marking.set == "base"}
    plain = _without(tile, set(markings_on(tile)) - common or common)
    return plain.model_copy(update={"id": f"{tile.id}-twin", "name": "", "dealt_as": tile.dealt_as or tile.id})


def with_twins(rules: RuleSet, tile_ids: Collection[str]) -> RuleSet:
    """These rules with the tiles unmarked. Ids and order are kept, so results line up tile by tile."""
    twins = {name: twin(rules, name) for name in tile_ids}
    return _with_tiles(rules, [_repainted(tile, twins.get(tile.id, tile)) for tile in rules.tiles])


def other_layouts(rules: RuleSet, seed: int, *, furnished: bool = False) -> RuleSet:
    """Every stand-in tile with the same markings on a shape drawn from the base game or the river.

    With `furnished`, they also get shields, gardens, farmhouses and sheds as often as base tiles have them.
    """
    tiles = [_reshaped(tile, Random(f"{seed} {tile.id}")) if tile.stand_in else tile for tile in rules.tiles]
    changed = _with_tiles(rules, tiles)
    return furnish(changed, seed) if furnished else changed


def furnish(rules: RuleSet, seed: int) -> RuleSet:
    """The same shapes, with the base game's markings spread over the stand-in tiles at the base game's density."""
    base = [tile for tile in _official().tiles if tile.pile == "land"]
    density = Counter(marking for tile in base for marking in markings_on(tile) * tile.copies)
    tiles = {tile.id: tile for tile in rules.tiles if tile.stand_in and tile.pile == "land" and tile.copies}
    share = sum(tile.copies for tile in tiles.values()) / sum(tile.copies for tile in base)
    chance = Random(f"{seed} furnishings")
    for marking in FURNISHINGS:
        terrain = next(known.on for known in _official().markings if known.id == marking)
        missing = round(share * density[marking]) - sum(
            markings_on(t).count(marking) * t.copies for t in tiles.values()
        )
        for tile in sorted(tiles.values(), key=lambda tile: (_furnished(tile, terrain), chance.random())):
            printed = markings_on(tile)
            free = [index for index, segment in enumerate(tile.segments) if segment.terrain == terrain]
            if free and tile.copies <= missing and marking not in printed and len(printed) < MAX_ITEMS:
                tiles[tile.id] = _marked(tile, [_pick(chance, free)], [marking])
                missing -= tile.copies
    return _with_tiles(rules, [tiles.get(tile.id, tile) for tile in rules.tiles])


def _furnished(tile: Tile, terrain: str) -> int:
    return sum(marking in FURNISHINGS for s in tile.segments if s.terrain == terrain for marking in s.markings)


@cache
def _official() -> RuleSet:
    return load_rules(["base", "river"])


def _pick(chance: Random, items: Sequence[Item]) -> Item:
    """Only `random()` is promised to give the same numbers in every Python."""
    return items[int(chance.random() * len(items))]


def _with_tiles(rules: RuleSet, tiles: list[Tile]) -> RuleSet:
    changed = rules.model_copy(update={"tiles": tuple(tiles)})
    check(changed)
    return changed


def _repainted(tile: Tile, model: Tile) -> Tile:
    return tile.model_copy(update={"segments": model.segments, "markings": model.markings})


def _without(tile: Tile, markings: Collection[str]) -> Tile:
    def kept(part: Segment | Tile) -> dict[str, tuple[str, ...]]:
        return {"markings": tuple(marking for marking in part.markings if marking not in markings)}

    return tile.model_copy(
        update={**kept(tile), "segments": tuple(s.model_copy(update=kept(s)) for s in tile.segments)}
    )


def _marked(tile: Tile, indices: Collection[int], markings: Sequence[str]) -> Tile:
    segments = (
        s.model_copy(update={"markings": tuple(sorted([*s.markings, *markings]))}) if index in indices else s
        for index, s in enumerate(tile.segments)
    )
    return tile.model_copy(update={"segments": tuple(segments)})


def _reshaped(tile: Tile, chance: Random) -> Tile:
    """A tile that no official shape suits, such as one with a terrain of its own, stays as it is."""
    in_fields = {marking for segment in tile.segments if segment.halves for marking in segment.markings}
    led_to = {marking for segment in tile.segments if segment.sides for marking in segment.markings} & in_fields
    shapes = [shape for shape in _official().tiles if _suits(shape, tile, bool(led_to)) for _ in range(shape.copies)]
    if not shapes:
        return tile
    shape = _pick(chance, shapes)
    result = tile.model_copy(update={"segments": _without(shape, markings_on(shape)).segments})
    for old in tile.segments:
        markings = [marking for marking in old.markings if old.halves or marking not in led_to]
        if markings:
            index = _pick(chance, [i for i, new in enumerate(shape.segments) if new.terrain == old.terrain])
            roads = [i for i, new in enumerate(shape.segments) if new.terrain == "road"]
            result = _marked(_marked(result, [index], markings), roads, sorted(led_to.intersection(markings)))
    return result if len(markings_on(result)) <= MAX_ITEMS else tile


def _suits(shape: Tile, tile: Tile, roads_end_here: bool) -> bool:
    """It has a segment for every marking. A building that roads lead to keeps roads that end at it."""
    terrains = {segment.terrain for segment in shape.segments}
    official = {terrain.id for terrain in _official().terrains}
    roads = [segment for segment in shape.segments if segment.terrain == "road"]
    return (
        all(s.terrain in (terrains if s.markings else official) for s in tile.segments)
        and _river_ends(shape) == _river_ends(tile)
        and (not roads_end_here or (bool(roads) and all(len(road.sides) == 1 for road in roads)))
    )


def _river_ends(tile: Tile) -> int:
    return sum(len(segment.sides) for segment in tile.segments if segment.terrain == "river")
