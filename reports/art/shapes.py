"""Filled and stroked outlines, which a chart paints as they are and a page takes as SVG.

A tile is 100 units wide. x grows east and y south.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from numpy.typing import ArrayLike, NDArray

Point = NDArray[np.float64]

TILE = 100.0
CENTRE = np.array([TILE / 2, TILE / 2])
CODES = {"M": Path.MOVETO, "L": Path.LINETO, "Q": Path.CURVE3, "C": Path.CURVE4}
VERBS = {int(code): verb for verb, code in CODES.items()}
CIRCLE_HANDLE = 0.5523  # of a cubic curve that follows a quarter of a unit circle


@dataclass(frozen=True)
class Shape:
    path: Path
    fill: str = "none"
    stroke: str = "none"
    width: float = 0.0
    image: str = ""  # a PNG file in base64, which fills the path's extents and always stands upright

    def placed(self, at: ArrayLike, scale: float = 1.0) -> "Shape":
        """Scaled about its origin, which then goes to `at`."""
        points = np.asarray(self.path.vertices) * scale + np.asarray(at)
        return replace(self, path=Path(points, self.path.codes), width=self.width * scale)

    def turned(self, quarters: int, about: Point = CENTRE) -> "Shape":
        return replace(self, path=Path(turn(np.asarray(self.path.vertices), quarters, about), self.path.codes))


def turn(points: Point, quarters: int, about: Point = CENTRE) -> Point:
    """Rotate clockwise."""
    offsets = points - about
    for _ in range(quarters % 4):
        offsets = offsets[..., ::-1] * (-1, 1)
    return offsets + about


def outline(*words: str | Point) -> Path:
    """Read SVG's absolute commands M, L, Q, C and Z. Points may stand between pieces of the text."""
    text = " ".join(word if isinstance(word, str) else f"{word[0]:.3f} {word[1]:.3f}" for word in words)
    points: list[tuple[float, float]] = []
    codes = []
    for verb, numbers in re.findall(r"([MLQCZ])([^MLQCZ]*)", text):
        values = [float(number) for number in numbers.split()]
        pairs = points[-1:] if verb == "Z" else list(zip(values[::2], values[1::2], strict=True))
        points += pairs
        codes += [CODES.get(verb, Path.CLOSEPOLY)] * len(pairs)
    return Path(points, codes)


def disc(x: float, y: float, radius: float) -> Path:
    quarter = np.array([[1, CIRCLE_HANDLE], [CIRCLE_HANDLE, 1], [0, 1]])
    points = np.vstack([[[1, 0]], *(turn(quarter, count, np.zeros(2)) for count in range(4)), [[1, 0]]])
    return Path(points * radius + (x, y), [Path.MOVETO, *[Path.CURVE4] * 12, Path.CLOSEPOLY])


def box(left: float, top: float, right: float, bottom: float) -> Path:
    return outline(f"M {left} {top} L {right} {top} {right} {bottom} {left} {bottom} Z")


def joined(paths: Iterable[Path]) -> Path:
    return Path.make_compound_path(*paths)


def lettering(letters: str, width: float, height: float) -> Path:
    """The outlines of a few letters or digits, centred on the origin and fitted to a box."""
    text = TextPath((0, 0), letters, size=10, prop=FontProperties(family="DejaVu Sans", weight="bold"))
    points = np.asarray(text.vertices) * (1, -1)
    inked = points[np.asarray(text.codes) != Path.CLOSEPOLY]
    low, high = inked.min(axis=0), inked.max(axis=0)
    scale = min((width, height) / (high - low))
    return Path((points - (low + high) / 2) * scale, text.codes)


def svg(shapes: Iterable[Shape]) -> str:
    """The shapes as SVG elements, for a parent with round joins."""
    return "".join(_element(shape) for shape in shapes)


def _element(shape: Shape) -> str:
    if shape.image:
        x, y, width, height = shape.path.get_extents().bounds
        address = f"data:image/png;base64,{escape(shape.image)}"
        return f'<image x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" href="{address}"/>'
    words, previous = [], None
    points = np.asarray(shape.path.vertices).round(1).tolist()
    for (x, y), code in zip(points, np.asarray(shape.path.codes).tolist(), strict=True):
        verb = VERBS.get(code, "Z")
        words.append("Z" if verb == "Z" else f"{' ' if verb == previous != 'M' else verb}{x:g} {y:g}")
        previous = verb
    stroke = f' stroke="{shape.stroke}" stroke-width="{shape.width:.3g}"' if shape.width else ""
    return f'<path d="{"".join(words)}" fill="{shape.fill}"{stroke}/>'
