"""Small pictures of what rules on events are about: goods, towers, titles and the like."""

from collections.abc import Callable
from functools import cache, partial

from reports.art.glyphs import BLUE, BODIES, BROWN, GOLD, INK, LEAF, PICTURES, PINK, RED, STONE, WHITE, inked
from reports.art.shapes import Shape, box, disc, joined, outline

PURPLE = "#6d2c74"


def _goods(shapes: list[Shape]) -> list[Shape]:
    return [Shape(disc(0, 0, 11.5), WHITE, INK, 1.1), *shapes]


def _grapes() -> list[Shape]:
    berries = [(-4.4, -2.5), (0, -2.5), (4.4, -2.5), (-2.2, 1.5), (2.2, 1.5), (0, 5.5)]
    leaf = outline("M 0 -4 Q -1 -10 6 -8.5 Q 5 -4 0 -4 Z")
    return [Shape(leaf, LEAF), *(Shape(disc(x, y, 2.5), PURPLE, WHITE, 0.4) for x, y in berries)]


def _grain() -> list[Shape]:
    kernels = [f"M 0 {y} Q {6 * s} {y} {5 * s} {y - 5} Q 0 {y - 5} 0 {y} Z" for y in (-1, 2.8, 6.6) for s in (-1, 1)]
    ear = outline(*kernels, "M 0 -3 Q -3 -7 0 -10 Q 3 -7 0 -3 Z")
    return _goods([Shape(outline("M 0 10 L 0 -4"), "none", BROWN, 1.2), Shape(ear, "#e0a92b", BROWN, 0.6)])


def _cloth() -> list[Shape]:
    drape = inked("M -6.5 -5.5 L 6.5 -5.5 6.5 5.5 Q 3 8.5 0 5.5 Q -3 3 -6.5 6.5 Z", RED)
    return _goods([drape, Shape(outline("M -6 -1.5 L 6 -1.5 M -6 1.2 L 6 1.2"), "none", WHITE, 1)])


def _tower(sign: Callable[[], list[Shape]]) -> list[Shape]:
    """A tower, with what it counts beside it."""
    walls = "M -11 12 L -10 -5 -12 -5 -12 -12 -9.5 -12 -9.5 -9.5 -7.3 -9.5 -7.3 -12 -4.7 -12 -4.7 -9.5 -2.5 -9.5"
    tower = inked(f"{walls} -2.5 -12 0 -12 0 -5 -2 -5 -1 12 Z", STONE)
    badge = [Shape(disc(4.5, 4, 8), WHITE, INK, 0.9), *(shape.placed((4.5, 4), 0.5) for shape in sign())]
    return [tower, Shape(box(-7, -3, -5, 1), INK), *badge]


def _road_sign() -> list[Shape]:
    bend = outline("M -7 11 C -9 -3 9 3 7 -11")
    return [Shape(bend, "none", INK, 8), Shape(bend, "none", WHITE, 4.5)]


def _city_sign() -> list[Shape]:
    wall = "M -10 9 L -10 -9 -6 -9 -6 -4 -2 -4 -2 -9 2 -9 2 -4 6 -4 6 -9 10 -9 10 9 Z"
    return [inked(wall, "#dba968"), Shape(outline("M -3 9 L -3 3 Q 0 -1 3 3 L 3 9 Z"), INK)]


def _follower_sign() -> list[Shape]:
    return [Shape(outline(BODIES["meeple"]), INK).placed((0, 1), 0.8)]


def _dragon() -> list[Shape]:
    body = (
        "M -12 9 Q -6 11 -4 5 L -8 -9 -1 -4 1 -10 3 -2 Q 3 -9 8 -9 L 12 -5 8 -3 Q 9 4 6 6 L 7 11 3 11 2 8 -1 11 -5 11 Z"
    )
    return [inked(body, RED), Shape(disc(7.6, -6.4, 0.9), WHITE)]


def _fairy() -> list[Shape]:
    wings = inked("M 0 0 C -15 -14 -14 6 0 2 C 14 6 15 -14 0 0 Z", "#cfeefc")
    return [wings, inked("M 0 -4 L 5 11 -5 11 Z", WHITE), Shape(disc(0, -6.5, 3.2), WHITE, INK, 1.1)]


def _princess() -> list[Shape]:
    head = [
        Shape(disc(0, -4, 3.4), WHITE, INK, 1.1),
        inked("M -3.6 -7 L -4.4 -12 -2 -9.6 0 -12.6 2 -9.6 4.4 -12 3.6 -7 Z", GOLD),
    ]
    return [inked("M 0 -2 L 8 11 -8 11 Z", PINK), *head]


def _portal() -> list[Shape]:
    arch = inked("M -10 11 L -10 -2 C -10 -15 10 -15 10 -2 L 10 11 Z", STONE)
    return [arch, inked("M -5.5 11 L -5.5 -1 C -5.5 -9 5.5 -9 5.5 -1 L 5.5 11 Z", "#8a4fd1")]


def _foundation() -> list[Shape]:
    return [Shape(box(-10, -10, 10, 10), STONE, INK, 1.1), Shape(box(-5.5, -5.5, 5.5, 5.5), "#e4e1d6", INK, 0.9)]


def _floor() -> list[Shape]:
    walls = inked(
        "M -7 11 L -7 -4 -9 -4 -9 -11 -5 -11 -5 -8 -2 -8 -2 -11 2 -11 2 -8 5 -8 5 -11 9 -11 9 -4 7 -4 7 11 Z", "#d8c49a"
    )
    return [walls, Shape(box(-1.4, -2, 1.4, 4), INK)]


def _hat(colour: str) -> list[Shape]:
    return [
        inked("M -12 9 Q 0 3 12 9 Q 0 13 -12 9 Z", colour),
        inked("M -7 7 L 2 -12 7 7 Q 0 10 -7 7 Z", colour),
        Shape(disc(0.6, 2, 2), GOLD),
    ]


def _ingot() -> list[Shape]:
    return [inked("M -11 7 L -7 -2 7 -2 11 7 Z", "#e0a92b"), inked("M -7 -2 L -4 -7 4 -7 7 -2 Z", GOLD)]


def _wings(cloth: str = WHITE) -> list[Shape]:
    return [
        inked("M 0 -1 L -12 -8 -10 2 -5 0 -3 5 3 5 5 0 10 2 12 -8 Z", cloth),
        inked("M -2 -7 L 2 -7 2 10 -2 10 Z", BROWN),
    ]


def _hill() -> list[Shape]:
    return [inked("M -12 9 Q -6 -14 1 -2 Q 7 -9 12 9 Z", LEAF)]


def _shrine() -> list[Shape]:
    posts = inked("M -9 10 L -8 -4 -3.5 -4 -3.5 10 Z M 9 10 L 8 -4 3.5 -4 3.5 10 Z", STONE)
    flame = Shape(outline("M 0 0 C 4 5 3 10 0 10 C -3 10 -4 5 0 0 Z"), RED)
    return [posts, inked("M -11 -4 L -10 -10 9 -11 11 -4 Z", "#7d8188"), flame]


def _special_monastery() -> list[Shape]:
    cross = Shape(outline("M 6.5 -12.5 L 6.5 -5 M 3.8 -10 L 9.2 -10"), "none", INK, 1.3)
    roofed = [Shape(s.path, BLUE if s.fill == RED else s.fill, s.stroke, s.width) for s in PICTURES["monastery"]()]
    return [*roofed, cross]


def _siege() -> list[Shape]:
    return [
        Shape(outline("M 0 -5 L 0 -12.5"), "none", INK, 1.2),
        Shape(outline("M 0 -12.5 L 7 -10.3 0 -8 Z"), INK),
        inked("M -12 10 L -9 1 0 -6 9 1 12 10 Z", WHITE),
        Shape(outline("M -7.5 9.5 L -5.5 1 0 -5.5 -2.5 1 -3.5 9.5 Z M 7.5 9.5 L 5.5 1 0 -5.5 2.5 1 3.5 9.5 Z"), RED),
    ]


def _pig_herd() -> list[Shape]:
    pig = Shape(outline(BODIES["pig"]), PINK, INK, 2)
    return [pig.placed(at, 0.48) for at in ((0, -6), (-6, 4), (6, 6))]


def _volcano() -> list[Shape]:
    smoke = Shape(joined([disc(0, -8, 2.6), disc(3.5, -10, 2.4)]), STONE)
    lava = Shape(outline("M -3.5 -4 L 3.5 -4 6 1 3 0 1 5 -1.5 0 -5.5 0 Z"), "#f06a22")
    return [smoke, inked("M -12 10 L -3.5 -4 3.5 -4 12 10 Z", "#5a4a42"), lava]


def _lighthouse() -> list[Shape]:
    return [
        Shape(outline("M 0 -7 L -12 -11 -12 -3 Z M 0 -7 L 12 -11 12 -3 Z"), GOLD),
        inked("M -5.5 12 L -3 -9 0 -12.5 3 -9 5.5 12 Z", WHITE),
        Shape(outline("M -3.3 -4 L 3.3 -4 3.8 0 -3.8 0 Z M -4.2 4 L 4.2 4 4.7 8 -4.7 8 Z"), RED),
    ]


def _harbour() -> list[Shape]:
    anchor = joined([outline("M 0 -4.5 L 0 8 M -4 -2 L 4 -2 M -7 2 Q -6 8 0 8 Q 6 8 7 2"), disc(0, -6.6, 2)])
    return [Shape(disc(0, 0, 11.5), BLUE, WHITE, 1.2), Shape(anchor, "none", WHITE, 1.7)]


def _vineyard() -> list[Shape]:
    plot = Shape(box(-10, -10, 10, 10), "#e4d29a", LEAF, 1.4)
    return [plot, *_grapes()]


def _hut() -> list[Shape]:
    door = Shape(box(-2, 3, 2, 10), INK)
    return [inked("M -7 0 L 7 0 7 10 -7 10 Z", BROWN), inked("M -11 1 L 0 -11 11 1 Z", GOLD), door]


def _ruin() -> list[Shape]:
    arch = Shape(outline("M -7 10 L -7 3 Q -4.5 -1 -2 3 L -2 10 Z"), INK)
    return [inked("M -10 10 L -10 -10 -6 -11 -4 -6 0 -5 1 0 5 2 7 -3 10 -1 10 10 Z", STONE), arch]


def _coloured_shield(colour: str) -> list[Shape]:
    return [Shape(s.path, colour if s.fill == BLUE else s.fill, s.stroke, s.width) for s in PICTURES["shield"]()]


def _crown() -> list[Shape]:
    return [inked("M -9 7 L -11 -6 -5 0 0 -9 5 0 11 -6 9 7 Z", GOLD), Shape(disc(0, 3, 1.8), RED)]


EMBLEMS: dict[str, Callable[[], list[Shape]]] = {
    "wine": lambda: _goods(_grapes()),
    "grain": _grain,
    "cloth": _cloth,
    "tower-roads": partial(_tower, _road_sign),
    "tower-cities": partial(_tower, _city_sign),
    "tower-shields": partial(_tower, PICTURES["shield"]),
    "tower-followers": partial(_tower, _follower_sign),
    "tower-monasteries": partial(_tower, PICTURES["monastery"]),
    "shrine": _shrine,
    "special-monastery": _special_monastery,
    "siege": _siege,
    "pig-herd": _pig_herd,
    "volcano": _volcano,
    "lighthouse": _lighthouse,
    "harbour": _harbour,
    "vineyard": _vineyard,
    "hut": _hut,
    "ruin": _ruin,
    "red-shield": partial(_coloured_shield, RED),
    "blue-shield": partial(_coloured_shield, BLUE),
    "green-shield": partial(_coloured_shield, LEAF),
    "dragon": _dragon,
    "fairy": _fairy,
    "princess": _princess,
    "portal": _portal,
    "foundation": _foundation,
    "floor": _floor,
    "magic": partial(_hat, "#3a3f9e"),
    "mage": partial(_hat, PURPLE),
    "witch": partial(_hat, "#d9731a"),
    "gold": _ingot,
    "flier": _wings,
    "diagonal-flier": partial(_wings, GOLD),
    "hill": _hill,
    "king": _crown,
    "robber": PICTURES["highwaymen"],
}


@cache
def known_glyph(name: str) -> tuple[Shape, ...]:
    """The picture that goes with an id, if there is one."""
    return tuple((PICTURES | EMBLEMS).get(name, list)())
