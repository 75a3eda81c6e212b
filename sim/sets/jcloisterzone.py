"""Reads JCloisterZone's tile files."""

import re
from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from sim.errors import InputError, unknown
from sim.limits import MAX_ITEMS, MAX_SEGMENTS, MAX_TILES
from sim.model import Segment, Terrain
from sim.sets import geometry
from sim.sets.entries import MAX_ID
from sim.sets.geometry import SIDES
from sim.sets.problems import Problems
from sim.sets.source import Entry, Source
from sim.sets.tiles import Face, in_order
from sim.sets.values import as_bool, as_int, as_text, spelt_as
from sim.text import read_text

MAX_ELEMENTS = 30_000
START = "BA/RCr"

_HALVES = ("NL", "NR", "EL", "ER", "SL", "SR", "WL", "WR")
_INNER = ("I", "II", "III", "IV")
_TERRAINS = {
    "road": Terrain(id="road", form="line"),
    "river": Terrain(id="river", form="line", flows=True),
    "city": Terrain(id="city", form="area"),
    "field": Terrain(id="field", form="field"),
}
_MONASTERIES = ("monastery", "cloister")

# Files use the base game's tiles without defining them. In an id, + adds a shield and G a garden.
_BASE_SHAPES = {
    "L": "field N E S W",
    "LR": "road S",
    "C": "city N",
    "CC": "city N, city W",
    "CFC": "city N, city S",
    "CFc": "city E W",
    "Cc": "city N W",
    "Ccc": "city N E W",
    "Cccc": "city N E S W",
    "CccR": "city N E W, road S",
    "CcRr": "city N W, road E S",
    "CRr": "city N, road E S",
    "RrC": "city N, road S W",
    "RCr": "city N, road E W",
    "CRRR": "city N, road E, road S, road W",
    "RFr": "road E W",
    "Rr": "road S W",
    "RRR": "road E, road S, road W",
    "RRRR": "road N, road E, road S, road W",
}


def read_xml_set(path: Path, choice: str, problems: Problems) -> Source:
    """One deck of the file: the one chosen, or else the first."""
    root = _parse(path)
    defined = {tile.get("id", "").strip(): tile for tile in root.findall("tiles/tile")}
    deck_id, counts, others = _deck(root, path, choice, list(defined), problems)
    source = Source(path.stem, name=deck_id or path.stem, start=START if counts.get(START) else "")
    ignored: Counter[str] = Counter()
    for name, copies in counts.items():
        entry = Entry("tile", name, f"{path}, tile {name[:MAX_ID]!r}", {"copies": copies}, broken=True)
        source.entries.append(entry)
        with problems.at(entry.where):
            if not 1 <= len(as_text(name)) <= MAX_ID:
                raise InputError(f"an id has from 1 to {MAX_ID} characters")
            if name in defined:
                group = defined[name].get("group", "")
                entry.values |= {"segments": _face(defined[name]), "last": group == "river-lake"}
                source.start = name if group == "river-spring" else source.start
                ignored.update(dict.fromkeys(_ignored(defined[name]), copies))
            else:
                entry.values |= _base_tile(name, list(defined))
            entry.broken = False
    source.notes += _notes(path, deck_id, sum(counts.values()), others, ignored)
    return source


def _parse(path: Path) -> Element:
    text = re.sub(r"^\s*<\?xml[^>]*\?>", lambda found: "\n" * found[0].count("\n"), read_text(path))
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
    if root.find("/".join("*" * 8)) is not None:
        raise InputError(f"{path} is nested too deeply for a tile file")
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
        element.attrib = {key.lower(): value for key, value in element.attrib.items()}
    if root.find("tiles/tile") is None and root.find("sets/tile-set") is None:
        raise InputError(
            f"{path} is no JCloisterZone 5 tile file: it has neither defs/tiles/tile nor defs/sets/tile-set"
        )
    return root


def _deck(
    root: Element, path: Path, choice: str, defined: list[str], problems: Problems
) -> tuple[str, Counter[str], list[str]]:
    """The deck's id, its copies of each tile, and the ids of the file's other decks."""
    decks = {as_text(deck.get("id", "")): deck for deck in root.findall("sets/tile-set")}
    chosen = spelt_as(choice, decks) if choice else next(iter(decks), None)
    if choice and not chosen:
        raise InputError(f"{path} has no deck {choice!r}: it has {', '.join(list(decks)[:20]) or 'none'}")
    counts = Counter(defined if chosen is None else [])
    for ref in [] if chosen is None else decks[chosen].findall("ref"):
        with problems.at(f"{path}, count of {ref.get('tile', '')[:MAX_ID]!r}"):
            counts[ref.get("tile", "").strip()] += as_int(ref.get("count", "1"))
    if not 1 <= len(counts) <= MAX_TILES:
        raise InputError(f"{path}: the deck has {len(counts)} kinds of tile; it needs from 1 to {MAX_TILES}")
    return chosen or "", counts, [name for name in decks if name != chosen]


def _base_tile(name: str, defined: list[str]) -> dict[str, str]:
    found = re.fullmatch(r"BA/([CcRrFL]+)(\.\d)?(\+?)(G?)", name)
    if not found or found[1] not in _BASE_SHAPES:
        raise InputError(
            f"the deck uses it, but the file does not define it ({unknown('tile', name[:MAX_ID], defined)})"
        )
    markings = {"monastery": "L" in found[1], "shield": found[3], "garden": found[4]}
    return {"segments": _BASE_SHAPES[found[1]], "markings": ", ".join(m for m, there in markings.items() if there)}


def _face(tile: Element) -> Face:
    solid = [_segment(element, []) for element in tile if element.tag in _TERRAINS and element.tag != "field"]
    fields = [_segment(element, solid) for element in tile.findall("field")]
    if len(solid) + len(fields) > MAX_SEGMENTS:
        raise InputError(f"a tile has at most {MAX_SEGMENTS} segments")
    loose = ["monastery" for element in tile if element.tag in _MONASTERIES]
    gardens = ("garden",) * len(tile.findall("garden"))
    if fields:  # the file does not say which field a garden is in
        largest = max(range(len(fields)), key=lambda index: len(fields[index].halves))
        fields[largest] = fields[largest].model_copy(update={"markings": gardens})
    else:
        loose += gardens
    return Face(in_order([*_with_bridges(solid), *fields], _TERRAINS), tuple(sorted(loose)))


def _segment(element: Element, solid: list[Segment]) -> Segment:
    words = [word for word in (element.text or "").upper().split() if word not in _INNER]
    names = _HALVES if element.tag == "field" else SIDES
    if strange := [word[:20] for word in words if word not in names]:
        raise InputError(f"<{element.tag}> lists {strange[0]!r}: expected some of {' '.join(names)}")
    places = tuple(sorted(set(map(names.index, words))))
    if element.tag == "field":
        borders = {_city_at(word, solid) for word in element.get("city", "").upper().split()}
        return Segment(terrain="field", halves=places, borders=tuple(sorted(borders)))
    shields = as_int(element.get("pennants", "0"))
    if not 0 <= shields <= MAX_ITEMS:
        raise InputError(f"a city has from 0 to {MAX_ITEMS} pennants")
    marked = [name for name in ("inn", "cathedral") if as_bool(element.get(name, "false"))]
    return Segment(terrain=element.tag, sides=places, markings=(*marked, *["shield"] * shields))


def _city_at(word: str, solid: list[Segment]) -> int:
    for index, segment in enumerate(solid):
        sides = [SIDES[side] for side in segment.sides] or _INNER
        if segment.terrain == "city" and word in sides:
            return index
    raise InputError(f"a field borders a city at {word[:20]!r}, where the tile has none")


def _with_bridges(solid: list[Segment]) -> list[Segment]:
    """The format has no word for a bridge: a road that crosses a road is on one, as is a city across the river."""
    result = []
    for index, segment in enumerate(solid):
        under = {"road": solid[:index], "city": solid}.get(segment.terrain, [])
        wanted = "road" if segment.terrain == "road" else "river"
        own = geometry.points(segment, _TERRAINS)
        bridge = any(s.terrain == wanted and geometry.crosses(own, geometry.points(s, _TERRAINS)) for s in under)
        result.append(segment.model_copy(update={"bridge": bridge}))
    return result


def _ignored(tile: Element) -> set[str]:
    elements = {element.tag for element in tile} - {*_TERRAINS, *_MONASTERIES, "garden"}
    attributes = {key for element in tile if element.tag not in elements for key in element.attrib}
    return elements | (attributes - {"city", "pennants", "inn", "cathedral"})


def _notes(path: Path, deck_id: str, copies: int, others: list[str], ignored: Counter[str]) -> list[str]:
    taken = f"took the deck {deck_id!r}" if deck_id else "it has no deck, so took one of each tile"
    notes = [f"{path.name}: {taken} ({copies} tiles)."]
    if others:
        notes[0] += f" It also holds {', '.join(others[:10])}: choose one as in {path.name}#{others[0]}."
    if ignored:
        listed = ", ".join(f"{name[:40]} (on {count})" for name, count in sorted(ignored.items())[:30])
        notes.append(f"{path.name}: ignored these markings, because carcasim has no rules for them: {listed}.")
    return notes
