"""Reads the short phrases that describe a tile: `road S to the city`, `a meadow in the south field`."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from sim.errors import InputError, unknown
from sim.limits import MAX_ITEMS
from sim.sets.geometry import HALVES, SIDES

CORNERS = ("NE", "SE", "SW", "NW")
INNER = "inner"

_COMPASS = {"north": "n", "east": "e", "south": "s", "west": "w", "top": "n", "right": "e", "bottom": "s", "left": "w"}
_FILLERS = {"a", "an", "the", "in", "on", "at", "of", "and", "from", "side", "sides", "corner", "along", "beside"}
_EVERY = {"every", "each", "all", "both"}
_NUMBERS = {"a": 1, "an": 1, "the": 1, "one": 1, "two": 2, "three": 3, "four": 4}


@dataclass(frozen=True)
class Place:
    """Words that pick segments of a tile: a terrain, compass points, or both."""

    terrain: str = ""
    directions: tuple[str, ...] = ()
    every: bool = False


@dataclass(frozen=True)
class SegmentPhrase:
    place: Place
    to: str = ""  # lines: what it ends at, as written
    borders: str | None = None  # fields: the areas that it touches, as written
    markings: tuple[str, ...] = ()
    bridge: bool = False


@dataclass(frozen=True)
class MarkingPhrase:
    marking: str
    copies: int
    place: Place


def split(text: str, *, at_and: bool = False) -> list[str]:
    """The phrases of a list."""
    return [part.strip() for part in re.split(r"[,;]| and " if at_and else "[,;]", text.lower()) if part.strip()]


def halves_of(direction: str) -> tuple[int, ...]:
    """The half-edges at a side or a corner, or the one that is named."""
    if direction in HALVES:
        return (HALVES.index(direction),)
    if direction == INNER:
        return ()
    if direction not in SIDES + CORNERS:  # several sides run together
        return tuple(half for letter in direction for half in halves_of(letter))
    first = 2 * SIDES.index(direction) if direction in SIDES else 2 * CORNERS.index(direction) + 1
    return first, (first + 1) % 8


def _direction(word: str) -> str | None:
    if word in (INNER, "middle", "centre", "center"):
        return INNER
    letters = re.sub("|".join(_COMPASS), lambda found: _COMPASS[found[0]], word.removesuffix("ern"))
    letters = letters.replace("-", "").upper()
    return letters if letters in SIDES + CORNERS + HALVES or re.fullmatch("[NESW]{2,4}", letters) else None


def _named(words: list[str], known: Collection[str]) -> tuple[str, list[str]]:
    """The known id that the words begin with, in the singular or plural, and the words after it."""
    for length in range(min(len(words), 6), 0, -1):
        name = "-".join(words[:length])
        for form in (name, name.removesuffix("s"), name.removesuffix("es"), re.sub("ies$", "y", name)):
            if form in known:
                return form, words[length:]
    return "", words


def read_place(text: str, terrains: Collection[str]) -> Place:
    terrain, directions, every = "", [], False
    words = text.split()
    while words:
        name, rest = _named(words, terrains)
        if name and not terrain:
            terrain, words = name, rest
            continue
        word = words.pop(0)
        if direction := _direction(word):
            directions.append(direction)
        elif word in _EVERY:
            every = True
        elif name:
            raise InputError(f"{text.strip()!r} names two terrains: put a comma between segments")
        elif word not in _FILLERS:
            raise InputError(unknown("terrain or direction", word, [*terrains, "north", "east", "south", "west"]))
    return Place(terrain, tuple(directions), every)


def read_segment(text: str, terrains: Collection[str]) -> SegmentPhrase:
    """`city N W with a shield`, `road S to the city`, `road N S on a bridge`, `field NE borders city N`."""
    text, bridges = re.subn(r" (on a |as a )?bridge$", "", text)
    head, *tail = re.split(r" (with|to|borders|bordering) ", f"{text} ")
    clauses = {word[:6]: words.strip() for word, words in zip(tail[::2], tail[1::2], strict=True)}
    to = clauses.get("to", "")
    if to and all(_direction(word) or word in _FILLERS for word in to.split()):  # "road from east to west"
        head, to = f"{head} {to}", ""
    place = read_place(head, terrains)
    if not place.terrain:
        raise InputError(f"{text!r} names no terrain: write one segment as in 'road E W', without commas inside it")
    if not place.directions:
        raise InputError(f"{text!r} names no side: write it as in '{place.terrain} N E'")
    return SegmentPhrase(
        place, to, clauses.get("border"), tuple(split(clauses.get("with", ""), at_and=True)), bridges > 0
    )


def read_marking(text: str, markings: Collection[str], terrains: Collection[str]) -> MarkingPhrase:
    """`monastery`, `2 shields`, `a meadow in the south field`, `dairy on every road`."""
    words, copies = text.split(), 1
    first, after = _named(words, markings)
    is_number = not first or (after == words[1:] and _named(after, markings)[0])  # a marking may be called "a"
    if len(words) > 1 and is_number:
        if words[0] in _NUMBERS:
            copies = _NUMBERS[words.pop(0)]
        elif re.fullmatch(r"[0-9]{1,6}", words[0]):
            copies = int(words.pop(0))
    if not 1 <= copies <= MAX_ITEMS:
        raise InputError(f"{text!r}: a tile carries from 1 to {MAX_ITEMS} markings")
    marking, rest = _named(words, markings)
    if not marking:
        name = "-".join(re.split(" (?:in|on|at) ", " ".join(words))[0].split())
        raise InputError(f"{unknown('marking', name, markings)} (a new one needs its own [marking.NAME] table)")
    if [word for word in rest if word not in _FILLERS] == ["tile"]:
        return MarkingPhrase(marking, copies, Place("tile"))
    return MarkingPhrase(marking, copies, read_place(" ".join(rest), terrains))
