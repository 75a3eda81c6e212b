"""The words of a JCloisterZone tile that stand for markings with rules, and those rules, from the built-in sets."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from sim.sets.library import BUILT_IN, built_in
from sim.sets.source import Entry, Source
from sim.sets.values import as_bool

_FLAGS = {
    "road": {"inn": "inn"},
    "city": {"cathedral": "cathedral", "besieged": "siege", "princess": "princess"},
    "field": {"pig-herd": "pig-herd"},
    "monastery": {"shrine": "shrine", "special": "special-monastery"},
}
_ELEMENTS = {"volcano": "volcano", "dragon": "dragon", "portal": "portal", "tower": "foundation"}
_ELEMENTS |= {"magician": "magic", "goldmine": "gold"}
_FLIERS = {"W": "flier", "NW": "diagonal-flier"}
_GOODS = ("wine", "grain", "cloth")
_TOWERS = {
    "road": "tower-roads",
    "city": "tower-cities",
    "coat-of-arms": "tower-shields",
    "meeple": "tower-followers",
    "monastery": "tower-monasteries",
}
WHOLE = ("princess-and-dragon", "gold-mines", "mage-and-witch", "tower", "flying-machines")  # one marking brings them
_OTHER_TOWER = re.compile(r"(tower-[a-z]+)-(\d+)")  # one that pays other points than the built-in


def markings_of(element: Element) -> dict[str, str]:
    """By the attribute that gives each. A flag that is false gives none, and is read all the same."""
    flags = _FLAGS.get(element.tag, {})
    found = {key: flags[key] * as_bool(value) for key, value in element.attrib.items() if key in flags}
    if element.tag == "city" and (good := element.get("resource", "").strip().lower()) in _GOODS:
        found["resource"] = good
    if (
        name := _FLIERS.get((element.text or "").strip().upper())
        if element.tag == "flying-machine"
        else _ELEMENTS.get(element.tag)
    ):
        found[element.tag] = name
    points, _, counted = element.get("bonus", "").strip().lower().partition("/")
    if element.tag == "watchtower" and counted in _TOWERS and re.fullmatch("[0-9]{1,3}", points):
        usual = next(entry for entry in _entries(_TOWERS[counted]) if entry.kind == "rule").values["points"]
        found["bonus"] = _TOWERS[counted] + f"-{int(points)}" * (int(points) != usual)
    return found


def rules_for(markings: Collection[str]) -> list[Entry]:
    """The rules, tokens and roles that go with these markings. One such as the inn is whole in itself."""
    whole = [
        name
        for name in WHOLE
        if any(entry.id in markings and entry.id != "volcano" for entry in built_in(name).of("marking"))
    ]
    entries = [
        replace(entry, borrowed=True) for name in whole for entry in built_in(name).entries if entry.kind != "tile"
    ]
    own = {entry.id for name in whole for entry in built_in(name).of("marking")}
    return entries + [entry for marking in markings if marking not in own for entry in _entries(marking)]


def _entries(marking: str) -> Iterator[Entry]:
    if tower := _OTHER_TOWER.fullmatch(marking):
        for entry in _entries(tower[1]):
            own = {"at": (marking,), "points": int(tower[2])} if entry.kind == "rule" else {}
            name = f"{entry.values['name']} worth {tower[2]}"
            yield replace(entry, id=marking, values=entry.values | own | {"name": name})
    for source in map(built_in, BUILT_IN):
        if any(entry.id == marking for entry in source.of("marking")):
            about = [e for e in source.entries if e.kind in ("marking", "rule", "token", "role") and _names(e, marking)]
            yield from (replace(entry, borrowed=True) for entry in about if len(about) > 1)
            return


def _names(entry: Entry, marking: str) -> bool:
    return entry.id == marking or any(marking in entry.values.get(k, ()) for k in ("of", "at", "not_at", "stands_on"))


def lacking(deck: str) -> str:
    """A note, where the deck is that of a built-in set with rules that no tile shows."""
    name = deck.partition(":")[0]
    source = built_in(name) if name in BUILT_IN else Source(name)
    markings = [entry.id for entry in source.of("marking")]
    parts = [*source.of("figure"), *source.of("token")]
    if name not in WHOLE and (
        names := [entry.values.get("name", entry.id) for entry in parts if entry.id not in markings]
    ):
        return f"no tile file brings the {' or the '.join(names)}: the built-in set {name!r} does."
    return ""
