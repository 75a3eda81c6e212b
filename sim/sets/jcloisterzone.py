"""Reads JCloisterZone's tile files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from sim.errors import InputError, unknown
from sim.limits import MAX_TILES
from sim.sets import geometry
from sim.sets.entries import MAX_ID
from sim.sets.jcloisterzone_rules import lacking, rules_for
from sim.sets.jcloisterzone_tiles import TERRAINS, base_tile, built_in_ids, ignored, read_face
from sim.sets.problems import Problems
from sim.sets.source import Entry, Source
from sim.sets.tiles import Face
from sim.sets.values import as_bool, as_int, as_text, spelt_as
from sim.text import read_text

MAX_ELEMENTS = 30_000
MAX_DEPTH = 24
START = "BA/RCr"

_OLDER_NAMES = {"cloister": "monastery", "farm": "field", "pennant": "pennants"}
_STRUCTURE = ("defs", "tiles", "tile", "sets", "tile-set")
# What goes differently without the rule, for the words that change where a tile fits or what it joins.
_WARNINGS = {
    "tunnel": "no tunnels are dug: a road that ends at a tunnel's mouth will finish too early, "
    "and one that runs through is always joined",
    "multi-edge": "a side belongs to one city alone: the other city that shares it will finish too early, "
    "and is never joined across it",
    "ferry": "no ferries are laid: the roads that end at a lake will finish too early",
}


@dataclass
class _Deck:
    id: str = ""
    others: list[str] = field(default_factory=list)  # the file's other decks
    counts: Counter[str] = field(default_factory=Counter)
    supply: Counter[str] = field(default_factory=Counter)  # tiles that are never drawn
    removed: list[str] = field(default_factory=list)
    ignored: set[str] = field(default_factory=set)


def read_xml_set(path: Path, choice: str, problems: Problems) -> Source:
    """One deck of the file: the one chosen, or else the first."""
    source = Source(path.stem)
    root = _parse(read_text(path, notes=source.notes), path)
    defined: dict[str, list[Element]] = defaultdict(list)
    for tile in root.iter("tile"):
        defined[tile.get("id", "").strip()].append(tile)
    deck = _deck(root, path, choice, defined, problems)
    source.name, source.start = deck.id or path.stem, START if deck.counts.get(START) else ""
    source.removes = {name: (name, *built_in_ids(name)) for name in deck.removed}
    unread: dict[str, Counter[str]] = defaultdict(Counter)
    for name, copies in deck.counts.items():
        entry = Entry("tile", name, f"{path}, tile {name[:MAX_ID]!r}", {"copies": copies}, broken=True)
        source.entries.append(entry)
        with problems.at(entry.where):
            entry.values |= _tile_values(name, defined)
            entry.broken = False
        for tile in [] if entry.broken else defined.get(name, [])[:1]:
            source.springs += [name] if tile.get("group") == "river-spring" else []
            for word in ignored(tile):
                unread[word][name] = copies
    source.start = source.springs[0] if source.springs else source.start
    faces = {entry.id: face for entry in source.entries if isinstance(face := entry.values.get("segments"), Face)}
    _refuse_large_start(faces, len(deck.counts), path)
    printed = [name for face in faces.values() for segment in face.segments for name in segment.markings]
    printed += [name for face in faces.values() for name in face.markings]
    borrowed = rules_for(sorted(set(printed)))
    source.entries += borrowed
    notes = [*_notes(path, deck, unread, root), _brought(borrowed), lacking(deck.id)]
    source.notes += [f"{path.name}: {note}" for note in notes if note]
    return source


def _parse(text: str, path: Path) -> Element:
    text = re.sub(r"^\s*<\?xml[^>]*\?>", lambda found: "\n" * found[0].count("\n"), text)
    if text.count("<") > 2 * MAX_ELEMENTS:
        raise InputError(f"{path} is too large: the limit is {MAX_ELEMENTS} elements")
    try:
        root: Element = ElementTree.fromstring(text, forbid_dtd=True)
    except DefusedXmlException:
        raise InputError(
            f"{path} declares a document type or entities, which tile files never need: remove them"
        ) from None
    except ParseError as error:
        raise InputError(f"{path} is not well-formed XML: {error}") from None
    if root.find("/".join("*" * MAX_DEPTH)) is not None:
        raise InputError(f"{path} is nested too deeply for a tile file: the limit is {MAX_DEPTH} levels")
    for element in root.iter():
        element.tag = _name(element.tag)
        element.attrib = {_name(key): value for key, value in element.attrib.items()}
    if not any(element.tag in ("tile", "tile-set") for element in root.iter()):
        raise InputError(f"{path} is no JCloisterZone 5 tile file: it has neither a <tile> nor a <tile-set>")
    return root


def _name(written: str) -> str:
    name = written.rpartition("}")[2].lower()
    return _OLDER_NAMES.get(name, name)


def _deck(root: Element, path: Path, choice: str, defined: dict[str, list[Element]], problems: Problems) -> _Deck:
    decks = {as_text(deck.get("id", "")): deck for deck in root.iter("tile-set")}
    chosen = spelt_as(choice, decks) if choice else next(iter(decks), None)
    if choice and not chosen:
        raise InputError(f"{path} has no deck {choice!r}: it has {', '.join(list(decks)[:20]) or 'none'}")
    listed = _one_of_each(defined) if chosen is None else decks[chosen]
    deck = _Deck(chosen or "", [name for name in decks if name != chosen])
    deck.removed = [element.get("tile", "").strip() for element in listed.findall("remove")]
    deck.ignored = set(listed.attrib) - {"id", "supply"} | {element.tag for element in listed} - {"ref", "remove"}
    for ref in listed.findall("ref"):
        name = ref.get("tile", "").strip()
        tile = defined.get(name, [ref])[0]
        deck.ignored |= set(ref.attrib) - {"tile", "count", "supply"}
        with problems.at(f"{path}, count of {name[:MAX_ID]!r}"):
            undrawn = any(as_bool(element.get("supply", "false")) for element in (listed, ref, tile))
            counts = deck.supply if undrawn else deck.counts
            counts[name] += as_int(ref.get("count", "1"))
            counts[name] = min(counts[name], as_int(tile.get("max", counts[name])))
    if len(deck.counts) > MAX_TILES or not (deck.counts or deck.removed or deck.supply):
        raise InputError(f"{path}: the deck has {len(deck.counts)} kinds of tile; it needs from 1 to {MAX_TILES}")
    return deck


def _one_of_each(defined: dict[str, list[Element]]) -> Element:
    deck = Element("tile-set")
    deck.extend(Element("ref", tile=name) for name in defined)
    return deck


def _tile_values(name: str, defined: dict[str, list[Element]]) -> dict[str, object]:
    if not 1 <= len(as_text(name)) <= MAX_ID:
        raise InputError(f"an id has from 1 to {MAX_ID} characters")
    if name in defined:
        face, *others = map(read_face, defined[name])
        if any(other != face for other in others):
            raise InputError("the file defines it twice, in different ways: rename one")
        group = defined[name][0].get("group")
        values = {"segments": face, "last": group == "river-lake", "order": -(group == "river-fork")}
        return values | ({"after": ("volcano",)} if "dragon" in face.markings else {})
    if known := base_tile(name):
        return dict(known)
    raise InputError(f"the deck uses it, but the file does not define it ({unknown('tile', name[:MAX_ID], defined)})")


def _refuse_large_start(faces: dict[str, Face], kinds: int, path: Path) -> None:
    """The parts of a start that is printed on several tiles have nothing on the edges at which they meet."""
    parts = [name for name, face in faces.items() if geometry.bare(face.segments, TERRAINS)]
    if len(parts) > max(1, kinds / 2):
        raise InputError(
            f"{path}: {len(parts)} tiles ({parts[0]} to {parts[-1]}) have edges that no field covers, so they seem to "
            "be one start of several tiles, which carcasim cannot play: leave this deck out, or cover those edges"
        )


def _notes(path: Path, deck: _Deck, unread: dict[str, Counter[str]], root: Element) -> Iterator[str]:
    taken = f"took the deck {deck.id!r}" if deck.id else "it has no deck, so took one of each tile"
    others = (
        f" It also holds {_some(deck.others)}: choose one as in {path.name}#{deck.others[0]}." if deck.others else ""
    )
    yield f"{taken} ({deck.counts.total()} tiles).{others}"
    if deck.supply:
        yield f"left out {_some(list(deck.supply))}: tiles of a supply are not drawn, and no rule here lays them."
    if listed := [f"{word[:40]} (on {unread[word].total()})" for word in sorted(unread) if word not in _WARNINGS]:
        yield f"ignored these markings, because carcasim has no rules for them: {_some(listed, 30)}."
    if outside := sorted(deck.ignored | set(_outside_tiles(root))):
        yield f"ignored these words outside the tiles: {_some([word[:40] for word in outside], 30)}."
    for word in (word for word in _WARNINGS if word in unread):
        yield f"warning: '{word}' is ignored on {_some(list(unread[word]))}, so {_WARNINGS[word]}."


def _brought(borrowed: list[Entry]) -> str:
    markings = [entry.id for entry in borrowed if entry.kind == "marking"]
    return f"brings the rules for {_some(markings)}, as the built-in sets have them." if markings else ""


def _outside_tiles(element: Element) -> Iterator[str]:
    for inner in element:
        if inner.tag not in _STRUCTURE and inner.find(".//tile") is None and inner.find(".//tile-set") is None:
            yield inner.tag
        elif inner.tag not in ("tile", "tile-set"):
            yield from inner.attrib
            yield from _outside_tiles(inner)


def _some(names: list[str], most: int = 10) -> str:
    return ", ".join(name[: 2 * MAX_ID] for name in names[:most]) + (", ..." if len(names) > most else "")
