"""Reads one <tile> of a JCloisterZone file, and knows the base game's tiles by the ids that such files use."""

import re
from itertools import combinations
from xml.etree.ElementTree import Element

from sim.errors import InputError
from sim.limits import MAX_ITEMS, MAX_SEGMENTS
from sim.model import Segment, Terrain
from sim.sets import geometry
from sim.sets.geometry import SIDES
from sim.sets.jcloisterzone_rules import markings_of
from sim.sets.library import built_in
from sim.sets.tiles import Face, in_order
from sim.sets.values import as_int

TERRAINS = {
    "road": Terrain(id="road", form="line"),
    "river": Terrain(id="river", form="line", flows=True),
    "city": Terrain(id="city", form="area"),
    "field": Terrain(id="field", form="field"),
}

_HALVES = ("NL", "NR", "EL", "ER", "SL", "SR", "WL", "WR")
_INNER = re.compile(r"I{1,3}|IV|INNER_\w+")
_READ = {"road": "", "river": "", "city": "pennants", "field": "city", "monastery": "", "garden": ""}  # beside markings

# Each shape of the base game: its segments, its letter in the set `base`, and its letter with a shield.
_BASE_SHAPES = {
    "L": ("field N E S W", "B", ""),
    "LR": ("road S", "A", ""),
    "C": ("city N", "E", ""),
    "CC": ("city N, city W", "I", ""),
    "CFC": ("city N, city S", "H", ""),
    "CFc": ("city E W", "G", "F"),
    "Cc": ("city N W", "N", "M"),
    "Ccc": ("city N E W", "R", "Q"),
    "Cccc": ("city N E S W", "", "C"),
    "CccR": ("city N E W, road S", "T", "S"),
    "CcRr": ("city N W, road E S", "P", "O"),
    "CRr": ("city N, road E S", "J", ""),
    "RrC": ("city N, road S W", "K", ""),
    "RCr": ("city N, road E W", "D", ""),
    "CRRR": ("city N, road E, road S, road W", "L", ""),
    "RFr": ("road E W", "U", ""),
    "Rr": ("road S W", "V", ""),
    "RRR": ("road E, road S, road W", "W", ""),
    "RRRR": ("road N, road E, road S, road W", "X", ""),
}
_BASE_ID = re.compile(rf"BA/({'|'.join(_BASE_SHAPES)})(?:\.\d)?(\+?)(G?)")  # + adds a shield and G a garden
_RIVER_ENDS = {"RI/s": "RA", "RI.1/I.e": "RJ"}


def base_tile(name: str) -> dict[str, str] | None:
    """The keys of a base game's tile, which files use without defining it."""
    if not (found := _BASE_ID.fullmatch(name)):
        return None
    shape, shield, garden = found.groups()
    place = " in the north field" if shape in ("Rr", "RFr") else ""
    markings = {"monastery": "L" in shape, "shield": shield, f"garden{place}": garden}
    return {"segments": _BASE_SHAPES[shape][0], "markings": ", ".join(m for m, there in markings.items() if there)}


def built_in_ids(name: str) -> list[str]:
    """The tiles of the built-in sets that a file's id stands for. It knows nothing of their farmhouses and sheds."""
    if not (found := _BASE_ID.fullmatch(name)):
        return [_RIVER_ENDS[name]] if name in _RIVER_ENDS else []
    letter = _BASE_SHAPES[found[1]][2 if found[2] else 1]
    family = [entry.id for entry in built_in("base").of("tile") if entry.id.partition("-")[0] == letter]
    return [tile for tile in family if tile.endswith("-garden") == bool(found[3])]


def read_face(tile: Element) -> Face:
    drawn = [element for element in tile if element.tag in TERRAINS and element.tag != "field" and _is_read(element)]
    if len(drawn) + len(tile.findall("field")) > MAX_SEGMENTS:
        raise InputError(f"a tile has at most {MAX_SEGMENTS} segments")
    solid = [_segment(element, []) for element in drawn]
    fields = [_segment(element, drawn) for element in tile.findall("field")]
    loose = [marking for element in tile.findall("monastery") for marking in _marked(element) or ["monastery"]]
    loose += [
        marking for element in tile if element.tag not in (*TERRAINS, "monastery") for marking in _marked(element)
    ]
    gardens = ("garden",) * len(tile.findall("garden"))
    if fields:  # the file does not say which field a garden is in
        largest = max(range(len(fields)), key=lambda index: len(fields[index].halves))
        fields[largest] = fields[largest].model_copy(update={"markings": (*fields[largest].markings, *gardens)})
    else:
        loose += gardens
    return Face(in_order(_with_bridges([*solid, *fields]), TERRAINS), tuple(sorted(loose)))


def _words(element: Element) -> list[str]:
    return (element.text or "").upper().split()


def _marked(element: Element) -> tuple[str, ...]:
    return tuple(filter(None, markings_of(element).values()))


def _is_read(element: Element) -> bool:
    """A line that touches no side is only a picture."""
    is_inner = bool(_words(element)) and all(map(_INNER.fullmatch, _words(element)))
    is_known = element.tag in _READ or bool(markings_of(element))
    return is_known and not (is_inner and element.tag in ("road", "river"))


def _segment(element: Element, drawn: list[Element]) -> Segment:
    words = [word for word in _words(element) if not _INNER.fullmatch(word)]
    names = _HALVES if element.tag == "field" else SIDES
    if strange := [word[:20] for word in words if word not in names]:
        raise InputError(f"<{element.tag}> lists {strange[0]!r}: expected some of {' '.join(names)}")
    places = tuple(sorted(set(map(names.index, words))))
    if element.tag == "field":
        borders = {_city_at(word, drawn) for word in element.get("city", "").upper().split()}
        return Segment(terrain="field", halves=places, borders=tuple(sorted(borders)), markings=_marked(element))
    shields = as_int(element.get("pennants", "0"))
    if not 0 <= shields <= MAX_ITEMS:
        raise InputError(f"a city has from 0 to {MAX_ITEMS} pennants")
    return Segment(terrain=element.tag, sides=places, markings=(*_marked(element), *["shield"] * shields))


def _city_at(word: str, drawn: list[Element]) -> int:
    for index, element in enumerate(drawn):
        if element.tag == "city" and (word in _words(element) or (not _words(element) and _INNER.fullmatch(word))):
            return index
    raise InputError(f"a field borders a city at {word[:20]!r}, where the tile has none")


def _with_bridges(segments: list[Segment]) -> list[Segment]:
    """The format has no word for a bridge, and lets any segment cross any other: one of the two is put on top."""

    def raise_up(index: int) -> None:
        segments[index] = segments[index].model_copy(update={"bridge": True})

    for pair in combinations(range(len(segments)), 2):
        lower, upper = sorted(pair, key=lambda i: ("field", "river", "city", "road").index(segments[i].terrain))
        kinds = segments[lower].terrain, segments[upper].terrain
        settled = kinds == ("river", "road") or (segments[lower].bridge and kinds[0] != kinds[1])
        if not settled and geometry.crosses(*(geometry.points(segments[index], TERRAINS) for index in pair)):
            raise_up(upper)
    for index in range(len(segments)):
        for area in segments[index].borders:
            while wall := geometry.wall_between(segments, segments[index], segments[area], TERRAINS):
                raise_up(next(place for place, segment in enumerate(segments) if segment is wall))
    return segments


def ignored(tile: Element) -> set[str]:
    """The elements and attributes of a tile that nothing here reads."""
    names = set(tile.attrib) - {"id", "max", "supply"} - ({"group"} if tile.get("group", "")[:5] == "river" else set())
    for element in tile:
        if _is_read(element):
            names |= set(element.attrib) - {_READ.get(element.tag), *markings_of(element)}
            names |= {inner.tag for inner in element}
        else:
            names.add(f"a {element.tag} that touches no side" if element.tag in _READ else element.tag)
    return names
