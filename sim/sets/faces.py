"""Shows and changes what is printed on a tile of a loaded rule set, in the words of a set file."""

from collections.abc import Mapping
from functools import lru_cache

from sim.model import Marking, RuleSet, Terrain, Tile
from sim.sets.deck import TileMaker
from sim.sets.parts import Parts
from sim.sets.problems import Problems
from sim.sets.routes import put
from sim.sets.source import COMPASS, Entry, Source
from sim.sets.tile_checks import markings_on
from sim.sets.tiles import Face, Painter
from sim.sets.writing import describe_face


@lru_cache(maxsize=4)
def _painter(terrains: tuple[Terrain, ...], markings: tuple[Marking, ...]) -> Painter:
    library = Parts([], False, Problems()).painter()
    return Painter(
        {**library.terrains, **{terrain.id: terrain for terrain in terrains}},
        {**library.markings, **{marking.id: marking for marking in markings}},
    )


@lru_cache(maxsize=4)
def _described(tile: Tile, painter: Painter) -> dict[str, str]:
    return describe_face(Face(tile.segments, tile.markings), painter)


def face_words(rules: RuleSet, tile: Tile, key: str) -> str:
    words = _described(tile, _painter(rules.terrains, rules.markings))
    return {"like": tile.id, "sides": " ".join(words[side] for side in COMPASS), **words}[key]


def repainted(rules: RuleSet, name: str, given: Mapping[str, object]) -> RuleSet:
    """A new layout keeps the tile's markings and new markings keep its layout, but `like` replaces both."""
    painter = _painter(rules.terrains, rules.markings)
    index, tile = next((index, tile) for index, tile in enumerate(rules.tiles) if tile.id == name)
    if given.get("sides") == tuple(face_words(rules, tile, "sides").split()):
        given = {key: value for key, value in given.items() if key != "sides"}
    kept: tuple[str, ...] = ()
    if "like" not in given:
        kept = ("markings", *(() if given.keys() & {"sides", "segments"} else (*COMPASS, "segments")))
    values = {key: face_words(rules, tile, key) for key in kept} | dict(given)
    source = Source(tile.set, entries=[_entry(other) for other in rules.tiles])
    made = TileMaker([source], painter).tile(Entry("tile", name, "", values), source)
    face = {"segments": made.segments, "markings": made.markings, "pile": made.pile}
    markings = {marking.id: marking for marking in rules.markings}
    markings |= {marking: painter.markings[marking] for marking in markings_on(made)}
    terrains = {terrain.id: terrain for terrain in rules.terrains}
    terrains |= {segment.terrain: painter.terrains[segment.terrain] for segment in made.segments}
    rules = rules.model_copy(update={"markings": tuple(markings.values()), "terrains": tuple(terrains.values())})
    return put(rules, ("tiles", index), tile.model_copy(update=face))


def _entry(tile: Tile) -> Entry:
    return Entry("tile", tile.id, "", {"segments": Face(tile.segments, tile.markings)})
