"""Small pictures of markings and figures, each centred on the origin and about 24 units across."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

import numpy as np
from matplotlib.path import Path

from reports.art.shapes import Shape, box, disc, joined, lettering, outline

INK = "#33291f"
WHITE = "#fffdf6"
RED = "#c2452d"
BLUE = "#1f63b0"
GOLD = "#f5cf3d"
BROWN = "#80552f"
PINK = "#f3a9bd"
LEAF = "#2e6b34"
STONE = "#a9adb3"
GLYPH_RADIUS = 12.0
LARGE = {
    "monastery": 1.65,
    "cathedral": 1.9,
    "mill": 1.45,
    "dairy": 1.4,
    "slaughterhouse": 1.4,
    "meadow": 1.3,
    "garden": 1.2,
    **dict.fromkeys(("shrine", "special-monastery", "volcano", "lighthouse"), 1.65),
    **dict.fromkeys(("pig-herd", "siege", "ruin", "hut", "dragon", "portal", "flier", "diagonal-flier"), 1.25),
    **{f"tower-{sign}": 1.45 for sign in ("roads", "cities", "shields", "followers", "monasteries")},
}

# Okabe and Ito's colours. A figure also carries its player's number, so colour is never the only sign.
SEAT_COLOURS = ("#0072b2", "#d55e00", "#f0e442", "#1b1b1b", "#cc79a7", "#56b4e9")
SEAT_INKS = ("#ffffff", "#ffffff", "#1b1b1b", "#ffffff", "#1b1b1b", "#1b1b1b")


def inked(path: str, fill: str) -> Shape:
    return Shape(outline(path), fill, INK, 1.1)


def _house(wall: str, roof: str) -> list[Shape]:
    return [inked("M -9 -1 L 9 -1 9 10 -9 10 Z", wall), inked("M -12 -1 L -6 -10 6 -10 12 -1 Z", roof)]


def _barn(wall: str) -> Shape:
    return inked("M -10 10 L -10 -3 -6 -9 0 -12 6 -9 10 -3 10 10 Z", wall)


def _shield() -> list[Shape]:
    return [
        Shape(outline("M -8 -9 L 8 -9 8 1 Q 8 8 0 11 Q -8 8 -8 1 Z"), BLUE, WHITE, 1.6),
        Shape(outline("M -7.5 2 L 0 -5 7.5 2 6 6 0 0.5 -6 6 Z"), WHITE),
    ]


def _monastery() -> list[Shape]:
    return [
        inked("M -3 1 L 11 1 11 9 -3 9 Z", WHITE),
        inked("M -3 1 L -3 -4 8 -4 12 1 Z", RED),
        inked("M -10 -4 L -2 -4 -2 9 -10 9 Z", WHITE),
        inked("M -11.5 -4 L -6 -12 -0.5 -4 Z", RED),
        Shape(joined([outline("M -8 9 L -8 4 Q -6 1 -4 4 L -4 9 Z"), box(1, 3, 3, 6), box(6, 3, 8, 6)]), INK),
    ]


def _cathedral() -> list[Shape]:
    return [
        inked("M -4 10 L -4 -2 0 -6 4 -2 4 10 Z", WHITE),
        inked("M -10 -4 L -4 -4 -4 10 -10 10 Z M 4 -4 L 10 -4 10 10 4 10 Z", WHITE),
        inked("M -10.5 -4 L -7 -13 -3.5 -4 Z M 3.5 -4 L 7 -13 10.5 -4 Z", BLUE),
        Shape(joined([outline("M -2 10 L -2 5 Q 0 2 2 5 L 2 10 Z"), disc(0, 0, 1.6)]), INK),
    ]


def _inn() -> list[Shape]:
    return [
        Shape(outline("M 4 -4 C 13 -5 13 6 4 5"), "none", INK, 2.4),
        inked("M -8 -6 L 5 -6 5 10 -8 10 Z", GOLD),
        inked("M -8 -3 C -13 -7 -8 -12 -5 -9 C -3 -13 2 -12 2 -9 C 7 -11 9 -5 5 -3 Z", WHITE),
    ]


def _garden() -> list[Shape]:
    beds = joined(disc(x, y, 2.7) for x in (-4.2, 4.2) for y in (-4.2, 4.2))
    paths = outline("M -9 0 L 9 0 M 0 -9 L 0 9")
    return [Shape(box(-9, -9, 9, 9), LEAF, WHITE, 1.6), Shape(paths, "none", WHITE, 1.2), Shape(beds, PINK)]


def _meadow() -> list[Shape]:
    hearts = [(-6.0, 4.5), (6.0, 4.0), (0.0, -6.0)]
    angles = np.linspace(0, 2 * np.pi, 5, endpoint=False)
    petals = joined(disc(x + 3.4 * np.sin(a), y - 3.4 * np.cos(a), 2.4) for x, y in hearts for a in angles)
    return [Shape(petals, "#7b3fa0"), Shape(joined(disc(x, y, 1.9) for x, y in hearts), GOLD)]


def _mill() -> list[Shape]:
    sail = inked("M 0 -3 L 8 -12 11.5 -8.5 4 -3.5 Z", WHITE)
    hub = np.array([0.0, -3.0])
    sails = [sail.turned(quarters, hub) for quarters in range(4)]
    return [inked("M -6 12 L -3.5 -5 0 -8 3.5 -5 6 12 Z", BROWN), *sails, Shape(disc(0, -3, 1.6), INK)]


def _dairy() -> list[Shape]:
    churn = "M -2.4 0.6 L 2.4 0.6 1.6 2.6 3.4 4.6 3.4 9.4 -3.4 9.4 -3.4 4.6 -1.6 2.6 Z"
    return [*_house(WHITE, BLUE), Shape(outline(churn), BLUE)]


def _slaughterhouse() -> list[Shape]:
    cleaver = "M -7 1.6 L 7 1.6 7 3.8 2 3.8 2 8 -7 8 Z"
    return [*_house("#8c2420", "#4a4542"), Shape(outline(cleaver), WHITE)]


def _farmhouse() -> list[Shape]:
    return [*_house(WHITE, RED), Shape(joined([box(-6, 3, -2, 10), box(2, 2, 6, 6)]), INK)]


def _cowshed() -> list[Shape]:
    return [_barn(WHITE), Shape(joined([disc(-4, -2, 3.4), disc(4.5, 3, 3.8), disc(-4, 6.5, 2.2)]), INK)]


def _pigsty() -> list[Shape]:
    nostrils = joined([disc(-2, 2.5, 1.2), disc(2, 2.5, 1.2)])
    return [_barn(PINK), Shape(disc(0, 2.5, 5), "#e57f9c", INK, 1), Shape(nostrils, INK)]


def _donkey_stable() -> list[Shape]:
    return [_barn(STONE), Shape(outline("M -3.5 -3.5 C -9 9 9 9 3.5 -3.5"), "none", INK, 2.6)]


def _highwaymen() -> list[Shape]:
    mask = "M -10 -3 Q -5 -7 0 -3.5 Q 5 -7 10 -3 Q 9 7 0 2.5 Q -9 7 -10 -3 Z"
    return [Shape(outline(mask), INK), Shape(joined([disc(-4.6, -0.6, 1.9), disc(4.6, -0.6, 1.9)]), WHITE)]


def _water_tower() -> list[Shape]:
    return [
        inked("M -3.5 -1 L 3.5 -1 4.5 10 -4.5 10 Z", WHITE),
        inked("M -6 -7 L 6 -7 6 -1 -6 -1 Z", "#7fc1ea"),
        inked("M -7 -7 L 0 -12 7 -7 Z", INK),
    ]


PICTURES: dict[str, Callable[[], list[Shape]]] = {
    "shield": _shield,
    "monastery": _monastery,
    "cathedral": _cathedral,
    "inn": _inn,
    "garden": _garden,
    "meadow": _meadow,
    "mill": _mill,
    "dairy": _dairy,
    "slaughterhouse": _slaughterhouse,
    "farmhouse": _farmhouse,
    "cowshed": _cowshed,
    "pigsty": _pigsty,
    "donkey-stable": _donkey_stable,
    "highwaymen": _highwaymen,
    "water-tower": _water_tower,
}


@cache
def badge(initials: str) -> tuple[Shape, ...]:
    return Shape(disc(0, 0, 11.5), WHITE, INK, 1.3), Shape(lettering(initials, 17, 12), INK)


def assign_initials(names: Iterable[str]) -> list[str]:
    """Distinct labels of a letter or two for markings that have no picture."""
    taken: list[str] = []
    for name in names:
        taken.append(next(label for label in _labels(name) if label not in taken))
    return taken


def _labels(name: str) -> Iterator[str]:
    letters = [letter for letter in name if letter.isalnum() and letter < "\u0460"]  # Latin, Greek and Cyrillic
    yield from (letters[0].upper() + second.lower() for second in letters[1:] or [""] * len(letters))
    yield from map(str, range(1, 1000))


BODIES = {
    "meeple": "M 0 -17 C 6.5 -17 8 -9 3.5 -6 C 9 -5 13 -3 13 0 C 13 3 9 3 7 3 L 11 14 3 14 0 9 -3 14 -11 14 -7 3"
    " C -9 3 -13 3 -13 0 C -13 -3 -9 -5 -3.5 -6 C -8 -9 -6.5 -17 0 -17 Z",
    "special": "M 0 -17 L 9 -8 4 -7 C 9 -2 10 6 11 13 L -11 13 C -10 6 -9 -2 -4 -7 L -9 -8 Z",
    "pawn": "M 0 -17 C 7 -17 7 -8 3 -6 L 7 -4 7 9 11 10 11 14 -11 14 -11 10 -7 9 -7 -4 -3 -6 C -7 -8 -7 -17 0 -17 Z",
    "pig": "M -13 0 C -13 -10 2 -10 6 -7 L 8 -11 10 -5 12 -2 15 -2 15 3 9 5 7 11 3 11 2 7 -5 7 -6 11 -10 11"
    " C -10 7 -13 5 -13 0 Z",
    "house": "M 0 -14 L 14 -2 11 -2 11 13 -11 13 -11 -2 -14 -2 Z",
    "cart": "M -13 6 L -13 -3 C -13 -16 13 -16 13 -3 L 13 6 11 6 C 13 16 2 16 4 8 L -4 8 C -2 16 -13 16 -11 6 Z",
    "ghost": "M 0 -16 C 9 -16 9 -7 10 0 L 12 14 6 10 3 14 0 10 -3 14 -6 10 -12 14 -10 0 C -9 -7 -9 -16 0 -16 Z",
}


def figure_glyph(seat: int, *, meeple: bool, large: bool, lying: bool, form: str = "") -> list[Shape]:
    """A player's figure. Without a form of its own, one that is no meeple wears a hat and a robe."""
    path = outline(BODIES[form or ("meeple" if meeple else "special")])
    if lying:  # flatter and longer too, since a meeple on its side looks much like a standing one
        path = Path(np.asarray(path.vertices) * (0.7, 1.2), path.codes)
    body = [Shape(path, "none", "#ffffff", 5), Shape(path, SEAT_COLOURS[seat], "#1b1b1b", 1.2)]
    middle = np.array([0.0, 0.5 if meeple or form in ("pig", "cart") else 3.5])
    number = Shape(lettering(str(seat + 1), 9, 10), SEAT_INKS[seat]).placed(middle)
    if lying:
        body = [shape.turned(1, middle) for shape in body]
    return [shape.placed((0, 0), 1.5 if large else 1.15) for shape in (*body, number)]
