"""Makes the tiles of the sets in play, and chooses the one that starts the game."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from sim.errors import InputError, unknown
from sim.limits import MAX_TILES
from sim.model import Tile
from sim.sets.entries import FACE_KEYS, MAX_ID
from sim.sets.library import BUILT_IN, COMMON, built_in
from sim.sets.problems import Problems
from sim.sets.source import COMPASS, Entry, Source
from sim.sets.tile_changes import with_changes
from sim.sets.tiles import Face, Painter
from sim.sets.values import spelt_as

MAX_CHAIN = 20  # tiles that are each like the next

_OWNER = re.compile(rf"^(the )?(base game|{'|'.join(BUILT_IN)})(['’]s)? (tile )?(?!with )|^tile ", re.IGNORECASE)


class AlreadyReported(Exception):
    """A tile is like one whose mistake the user will hear of anyway."""


class EndlessLikeness(Exception):
    """Tiles are like each other in a circle."""


@dataclass
class Deck:
    tiles: list[Tile] = field(default_factory=list)
    left_out: list[Tile] = field(default_factory=list)  # river tiles in a game without a river
    start: str = ""
    start_is_ours: bool = False  # no set names one
    start_is_ordinary: bool = False
    set_aside: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    complete: bool = True  # every tile of the files could be made


class TileMaker:
    def __init__(self, sources: Sequence[Source], painter: Painter) -> None:
        self.painter = painter
        self.in_play = {entry.id: entry for source in sources for entry in source.new_tiles}
        self.library = {entry.id: entry for name in BUILT_IN for entry in built_in(name).of("tile")}
        self.printed = {id(entry) for name in BUILT_IN for entry in built_in(name).of("tile")}
        self.printer = _with_built_in_words(painter)
        self.spellings = {
            (source.id, name.lower()): name
            for source in sources
            for name in _copied(source)
            if name not in self.in_play
        }
        self.faces: dict[int, Face] = {}

    def tile(self, entry: Entry, source: Source) -> Tile:
        face = self._face(entry, ())
        values = {key: value for key, value in entry.values.items() if key not in FACE_KEYS}
        if any(self.painter.terrains[segment.terrain].flows for segment in face.segments):
            values.setdefault("pile", "river")
        name = self.spellings.get((source.id, entry.id.lower()), entry.id)
        return Tile(id=name, set=source.id, segments=face.segments, markings=face.markings, **values)

    def _face(self, entry: Entry, chain: tuple[Entry, ...]) -> Face:
        if id(entry) not in self.faces:
            self.faces[id(entry)] = self._paint(entry, chain)
        return self.faces[id(entry)]

    def _paint(self, entry: Entry, chain: tuple[Entry, ...]) -> Face:
        sides, segments, markings = _sides(entry), entry.values.get("segments", ""), entry.values.get("markings", "")
        if isinstance(segments, Face):
            return segments
        painter = self.printer if id(entry) in self.printed else self.painter
        if not entry.values.get("like"):
            if not sides and not segments:
                raise InputError("needs its layout: give like, sides or segments")
            return painter.face(sides, segments, markings)
        if sides or segments:
            raise InputError("has two layouts: give either like, or sides and segments")
        name, *added = re.split(" with ", entry.values["like"], maxsplit=1, flags=re.IGNORECASE)
        return painter.marked(self._model(name, (*chain, entry)), ", ".join([*added, markings]))

    def _model(self, written: str, chain: tuple[Entry, ...]) -> Face:
        """The face that `like` names. A bare shape such as `J` is that tile without its decoration."""
        name = written if written in self.in_play else _OWNER.sub("", written)
        library_only = name != written or self.library.get(chain[-1].id) is chain[-1]
        for shelf in [self.library] if library_only else [self.in_play, self.library]:
            if (key := spelt_as(name, shelf)) and shelf[key] is not chain[-1]:
                return self._face_of_model(shelf[key], chain)
        for other, entry in self.library.items():
            shape, _, decoration = other.partition("-")
            if shape.isupper() and shape == name.upper():
                return _without(self._face(entry, chain), decoration)
        raise InputError(unknown("tile", name, self.library | self.in_play))

    def _face_of_model(self, entry: Entry, chain: tuple[Entry, ...]) -> Face:
        if any(entry is link for link in chain) or len(chain) > MAX_CHAIN:
            raise EndlessLikeness
        if entry.broken:
            raise AlreadyReported
        try:
            return self._face(entry, chain)
        except InputError:
            if self.in_play.get(entry.id) is entry:
                raise AlreadyReported from None
            raise


def _with_built_in_words(painter: Painter) -> Painter:
    """A designer's ids, such as `a` or `shields`, must not change how the built-in tiles are read."""
    ours = {(entry.kind, entry.id) for name in (COMMON, *BUILT_IN) for entry in built_in(name).entries}
    return Painter(
        {name: terrain for name, terrain in painter.terrains.items() if ("terrain", name) in ours},
        {name: marking for name, marking in painter.markings.items() if ("marking", name) in ours},
    )


def _copied(source: Source) -> Iterator[str]:
    """A copy of most of a built-in set keeps its ids, and so its deals, whatever a spreadsheet did to their case."""
    written = {entry.id.lower() for entry in source.new_tiles}
    for name in BUILT_IN:
        ids = [entry.id for entry in built_in(name).of("tile")]
        if 2 * sum(tile.lower() in written for tile in ids) > len(ids):
            yield from ids


def _without(face: Face, marking: str) -> Face:
    kept = (s.model_copy(update={"markings": tuple(m for m in s.markings if m != marking)}) for s in face.segments)
    return Face(tuple(kept), face.markings)


def _sides(entry: Entry) -> tuple[str, ...]:
    named = [entry.values.get(side, "") for side in COMPASS]
    if any(named) and "sides" in entry.values:
        raise InputError("gives its sides twice: use either sides, or north, east, south and west")
    return tuple(side or "field" for side in named) if any(named) else entry.values.get("sides", ())


def make_tiles(sources: Sequence[Source], painter: Painter, problems: Problems) -> Iterator[Tile]:
    maker = TileMaker(sources, painter)
    first: dict[str, Source] = {}
    for source in sources:
        for entry in (entry for entry in source.new_tiles if not entry.broken):
            if entry.id in first:
                problems.add(entry.where, _taken(first[entry.id], source))
                continue
            first[entry.id] = source
            with problems.at(entry.where), suppress(AlreadyReported):
                try:
                    yield maker.tile(entry, source)
                except EndlessLikeness:
                    raise InputError(f"like goes round in a circle, or through over {MAX_CHAIN} tiles") from None


def _taken(owner: Source, source: Source) -> str:
    if owner is source:
        return "two tiles have this id: rename one, or raise its copies"
    return (
        f"the set {owner.id!r} has a tile with this id: rename it, or use this set in place of that one. "
        "To change that tile's copies or markings, give no layout; copies = 0 removes it"
    )


def make_deck(sources: Sequence[Source], painter: Painter, problems: Problems) -> Deck:
    written = [entry for source in sources for entry in source.new_tiles]
    if len(written) > MAX_TILES:
        raise InputError(f"the sets have {len(written)} kinds of tile: the limit is {MAX_TILES}")
    deck = Deck(list(make_tiles(sources, painter, problems)))
    before, deck.complete = len(problems), len(deck.tiles) == len(written)
    deck.tiles = with_changes(deck.tiles, sources, painter, problems, deck.notes)
    deck.complete &= len(problems) == before
    starts = list(_starts(deck, sources, problems))
    _remove(deck, sources)
    starts = [(tile, is_own) for tile, is_own in starts if tile in deck.tiles]
    on_land = [tile.id for tile, _ in starts if tile.pile == "land"]
    on_river = [tile.id for tile, _ in starts if tile.pile == "river" and tile.copies]
    if on_river:
        deck.start = on_river[0]
        _leave_out_springs(deck, {*on_river, *(name for source in sources for name in source.springs)})
    else:
        _leave_out_river(deck, {source.id for source in sources if not source.built_in})
        deck.start, deck.start_is_ours = on_land[0] if on_land else _any_start(deck), not on_land
    printed = {tile.id: tile for tile, is_own in starts if is_own and tile.copies}
    deck.set_aside = tuple(name for name, tile in printed.items() if tile.pile == "land" and name != deck.start)
    deck.start_is_ordinary = deck.start not in printed
    return deck


def _starts(deck: Deck, sources: Sequence[Source], problems: Problems) -> Iterator[tuple[Tile, bool]]:
    """The start tiles that the sets name, those of the user's files first, and whether each is its set's own."""
    tiles = {tile.id: tile for tile in deck.tiles}
    for source in sorted((source for source in sources if source.start), key=lambda source: source.built_in):
        if name := spelt_as(source.start, tiles):
            yield tiles[name], tiles[name].set == source.id
        elif deck.complete:
            problems.add(source.start_where, unknown("tile", source.start, tiles))


def _remove(deck: Deck, sources: Sequence[Source]) -> None:
    for source in sources:
        for name, ids in source.removes.items():
            copies = sum(tile.copies for tile in deck.tiles if tile.id in ids)
            deck.tiles = [tile for tile in deck.tiles if tile.id not in ids]
            told = f"which takes {copies} out of the game" if copies else "which is not in play"
            deck.notes.append(f"The set {source.id!r} removes the tile {name[:MAX_ID]!r}, {told}.")


def _leave_out_springs(deck: Deck, springs: set[str]) -> None:
    deck.left_out = [tile for tile in deck.tiles if tile.id in springs - {deck.start}]
    deck.tiles = [tile for tile in deck.tiles if tile not in deck.left_out]
    if deck.left_out:
        others = ", ".join(tile.id for tile in deck.left_out)
        deck.notes.append(f"The river has one source, so the game starts from {deck.start} and leaves out {others}.")


def _leave_out_river(deck: Deck, own: set[str]) -> None:
    deck.left_out = [tile for tile in deck.tiles if tile.pile == "river"]
    deck.tiles = [tile for tile in deck.tiles if tile.pile == "land"]
    if dry := [tile.id for tile in deck.left_out if tile.set in own]:
        fix = "Add the set 'river', or name a source as the set's start."
        deck.notes.append(f"Left out, because no river is in play: {', '.join(dry)}. {fix}")


def _any_start(deck: Deck) -> str:
    """The tile with most terrains, which most others will fit."""
    present = [tile for tile in deck.tiles if tile.copies > 0]
    if not present:
        return ""
    start = max(present, key=lambda tile: len({segment.terrain for segment in tile.segments})).id
    deck.notes.append(f"No set names a start tile, so the game starts from {start}.")
    return start
