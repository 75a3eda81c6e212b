"""Tables without a layout, which change or remove a tile of another set."""

from collections.abc import Iterable, Sequence

from sim.errors import InputError, nearest
from sim.model import Tile
from sim.sets.library import BUILT_IN, built_in
from sim.sets.problems import Problems
from sim.sets.source import Entry, Source
from sim.sets.tiles import Face, Painter
from sim.sets.values import spelt_as


def with_changes(
    made: Sequence[Tile], sources: Sequence[Source], painter: Painter, problems: Problems, notes: list[str]
) -> list[Tile]:
    tiles = {tile.id: tile for tile in made}
    owners = {entry.id: source for source in sources for entry in source.new_tiles}
    given: dict[tuple[str, str], tuple[str, object]] = {}  # by tile and key, the set that gives it and its value
    for source in sources:
        changed = []
        for entry in source.changed_tiles:
            with problems.at(entry.where):
                name = spelt_as(entry.id, owners)
                if not name or not entry.values:
                    raise InputError(_no_layout(entry, [*owners]))
                if owners[name] is source:
                    raise InputError("two tiles have this id: rename one, or give its keys in one place")
                for key, value in entry.values.items():
                    other, earlier = given.setdefault((name, key), (source.id, value))
                    if earlier != value:
                        raise InputError(f"the set {other!r} gives it other values for {key}: keep one")
                if name in tiles:  # or else its own mistake is reported
                    tiles[name] = _changed(tiles[name], entry, painter)
                    changed.append(tiles[name])
        for verb, stays in (("changes", True), ("removes", False)):
            if names := [f"{tile.id} ({tile.set})" for tile in changed if bool(tile.copies) == stays]:
                notes.append(f"The set {source.id!r} {verb} tiles of other sets: {', '.join(names)}.")
        touched = {entry.id.casefold() for entry in source.changed_tiles}
        if kept := [name for tile in changed for name in _decorated(tile.id, owners) if name.casefold() not in touched]:
            notes.append(f"These tiles of the same shapes have ids of their own, and stay: {', '.join(kept)}.")
    return list(tiles.values())


def _decorated(shape: str, ids: Iterable[str]) -> list[str]:
    """`U-garden` is a `U` with a garden."""
    return [name for name in ids if name.casefold().startswith(f"{shape.casefold()}-")]


def _changed(tile: Tile, entry: Entry, painter: Painter) -> Tile:
    values = dict(entry.values)
    if "markings" in values:
        blank = Face(tuple(segment.model_copy(update={"markings": ()}) for segment in tile.segments))
        face = painter.marked(blank, values["markings"])
        values |= {"segments": face.segments, "markings": face.markings}
    return tile.model_copy(update=values)


def _no_layout(entry: Entry, in_play: list[str]) -> str:
    message = "needs its layout: give like, sides or segments"
    if not entry.values:
        return message
    for name in BUILT_IN:
        if tile := spelt_as(entry.id, [each.id for each in built_in(name).of("tile")]):
            return f"{message}. To change the tile {tile} of {name!r}, put that set in play"
    near = next(iter(_decorated(entry.id, in_play)), None) or nearest(entry.id, in_play)
    return message + f". To change another set's tile, give its id, such as {near!r}" * bool(near)
