"""Makes the tiles of the sets in play, and chooses the one that starts the game."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from sim.errors import InputError, unknown
from sim.model import Tile
from sim.sets.entries import COMPASS, FACE_KEYS
from sim.sets.library import BUILT_IN, built_in
from sim.sets.problems import Problems
from sim.sets.source import Entry, Source
from sim.sets.tiles import Face, Painter

MAX_CHAIN = 20  # tiles that are each like the next

_OWNER = re.compile(rf"^(the )?(base game|{'|'.join(BUILT_IN)})(['’]s)? (tile )?(?!with )|^tile ", re.IGNORECASE)


class AlreadyReported(Exception):
    """A tile is like one whose mistake the user will hear of anyway."""


@dataclass
class Deck:
    tiles: list[Tile] = field(default_factory=list)
    start: str = ""
    set_aside: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)


class TileMaker:
    def __init__(self, sources: Sequence[Source], painter: Painter) -> None:
        self.painter = painter
        self.in_play = {entry.id.lower(): entry for source in sources for entry in source.of("tile")}
        self.library = {entry.id.lower(): entry for name in BUILT_IN for entry in built_in(name).of("tile")}
        self.faces: dict[int, Face] = {}

    def tile(self, entry: Entry, source: Source) -> Tile:
        face = self._face(entry, ())
        values = {key: value for key, value in entry.values.items() if key not in FACE_KEYS}
        if any(self.painter.terrains[segment.terrain].flows for segment in face.segments):
            values.setdefault("pile", "river")
        usual_spelling = self.library.get(entry.id.lower(), entry).id
        return Tile(id=usual_spelling, set=source.id, segments=face.segments, markings=face.markings, **values)

    def _face(self, entry: Entry, chain: tuple[Entry, ...]) -> Face:
        if id(entry) not in self.faces:
            self.faces[id(entry)] = self._paint(entry, chain)
        return self.faces[id(entry)]

    def _paint(self, entry: Entry, chain: tuple[Entry, ...]) -> Face:
        values = entry.values
        if isinstance(values.get("segments"), Face):
            return values["segments"]
        sides, segments, markings = _sides(entry), values.get("segments", ""), values.get("markings", "")
        if not values.get("like"):
            if not sides and not segments:
                raise InputError("needs its layout: give like, sides or segments")
            return self.painter.face(sides, segments, markings)
        if sides or segments:
            raise InputError("has two layouts: give either like, or sides and segments")
        name, *added = re.split(" with ", values["like"], maxsplit=1, flags=re.IGNORECASE)
        return self.painter.marked(self._model(name, (*chain, entry)), ", ".join([*added, markings]))

    def _model(self, name: str, chain: tuple[Entry, ...]) -> Face:
        """The face that `like` names. A bare shape such as `J` is that tile without its decoration."""
        key = (name if name.lower() in self.in_play else _OWNER.sub("", name)).lower()
        shelves = [self.library] if key != name.lower() else [self.in_play, self.library]
        if any(chain[-1] is entry for entry in self.library.values()):
            shelves = [self.library]
        for entry in (shelf[key] for shelf in shelves if key in shelf and shelf[key] is not chain[-1]):
            if any(entry is link for link in chain) or len(chain) > MAX_CHAIN:
                raise RecursionError
            try:
                if not entry.broken:
                    return self._face(entry, chain)
            except InputError:
                pass
            raise AlreadyReported
        for other, entry in self.library.items():
            if other.startswith(f"{key}-") and (decoration := other.removeprefix(f"{key}-")) in self.painter.markings:
                return _without(self._face(entry, chain), decoration)
        raise InputError(unknown("tile", name, [entry.id for entry in (self.library | self.in_play).values()]))


def _without(face: Face, marking: str) -> Face:
    kept = (s.model_copy(update={"markings": tuple(m for m in s.markings if m != marking)}) for s in face.segments)
    return Face(tuple(kept), face.markings)


def _sides(entry: Entry) -> tuple[str, ...]:
    named = [entry.values.get(side, "") for side in COMPASS]
    if any(named) and "sides" in entry.values:
        raise InputError("gives its sides twice: use either sides, or north, east, south and west")
    return tuple(side or "field" for side in named) if any(named) else entry.values.get("sides", ())


def make_deck(sources: Sequence[Source], painter: Painter, problems: Problems) -> Deck:
    maker = TileMaker(sources, painter)
    deck = Deck()
    for source in sources:
        for entry in source.of("tile"):
            with problems.at(entry.where):
                try:
                    deck.tiles += [] if entry.broken else [maker.tile(entry, source)]
                except RecursionError:
                    raise InputError(f"like goes round in a circle, or through over {MAX_CHAIN} tiles") from None
                except AlreadyReported:
                    pass
    _choose_start(deck, sources, problems)
    return deck


def _choose_start(deck: Deck, sources: Sequence[Source], problems: Problems) -> None:
    """A river's source comes before any other start, and a start from a user's file before a built-in one."""
    tiles = {tile.id.lower(): tile for tile in deck.tiles}
    written = [entry.id for source in sources for entry in source.of("tile")]
    starts = []
    for source in sorted(sources, key=lambda source: source.built_in):
        if source.start.lower() in tiles:
            starts.append(tiles[source.start.lower()])
        elif source.start and source.start.lower() not in map(str.lower, written):
            problems.add(source.start_where, unknown("tile", source.start, written))
    on_land = [tile.id for tile in starts if tile.pile == "land"]
    on_river = [tile.id for tile in starts if tile.pile == "river"]
    if on_river:
        deck.start, deck.set_aside = on_river[0], tuple(on_land[:1])
        return
    own = {source.id for source in sources if not source.built_in}
    if dry := [tile.id for tile in deck.tiles if tile.pile == "river" and tile.set in own]:
        deck.notes.append(f"Left out, because no river is in play: {', '.join(dry)}. Add the set 'river' to use them.")
    deck.tiles = [tile for tile in deck.tiles if tile.pile == "land"]
    if on_land:
        deck.start = on_land[0]
    elif present := [tile for tile in deck.tiles if tile.copies > 0]:
        deck.start = max(present, key=lambda tile: len({segment.terrain for segment in tile.segments})).id
        deck.notes.append(f"No set names a start tile, so the game starts from {deck.start}.")
