"""A matplotlib figure that is laid out from the top down, in CSS pixels, with text measured before it is placed."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from itertools import groupby
from typing import Any

import matplotlib as mpl
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import LoadFlags
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from reports import letters
from reports.art.images import image_artist
from reports.art.shapes import Shape
from reports.text import one_line

INK = "#22262b"
MUTED = "#5b636d"
RULE = "#dfe3e8"
SIZE = 12.5
SMALL = 11.5
LEADING = 1.28
MARGIN = 6
POINTS_PER_INCH = 72
SETTINGS: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Segoe UI", "Helvetica Neue", "Arial"],  # the first is measured, and the widest
    "text.parse_math": False,
    "text.usetex": False,
    "text.hinting": "none",
    "svg.fonttype": "none",
    "svg.hashsalt": "carcasim",
    "savefig.bbox": "standard",
    "savefig.transparent": False,
}


@cache
def _advance(letter: str, bold: bool) -> float:
    font = letters.font(bold)
    index = font.get_char_index(ord(letter))
    return font.load_glyph(index, LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / letters.SIZE if index else 1.0


def measure(text: str, size: float = SIZE, *, bold: bool = False) -> float:
    return sum(_advance(letter, bold) for letter in text) * size


def wrap(text: str, width: float, size: float = SIZE, *, bold: bool = False, most: int = 4) -> list[str]:
    """Break at spaces and hyphens, or within a word that fits no line. What passes `most` lines is cut short."""
    lines = [""]
    for word in re.findall(r"[^ -]*-+ ?|[^ -]+ ?", one_line(text)[: 150 * most]):
        fits = measure(word.rstrip(), size, bold=bold) <= width
        for piece in [word] if fits else list(word):
            if lines[-1] and measure((lines[-1] + piece).rstrip(), size, bold=bold) > width + 0.01:
                lines.append("")
            lines[-1] += piece
    lines = [line.strip() for line in lines]
    return lines if len(lines) <= most else [*lines[: most - 1], lines[most - 1][:-2] + "…"]


class Canvas:
    """`y` is how far down the drawing has come, and becomes its height."""

    def __init__(self, width: float, margin: float = MARGIN) -> None:
        self.width = width
        self.margin = self.y = margin
        self.figure = Figure(dpi=POINTS_PER_INCH, facecolor="white")
        self.figure.set_layout_engine("none")
        self._flip = Affine2D()
        self._pixels = self._flip + self.figure.dpi_scale_trans

    def text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        align: str = "left",
        size: float = SIZE,
        colour: str = INK,
        bold: bool = False,
    ) -> None:
        """One line, with its middle at `y`."""
        font = FontProperties(family=["sans-serif"], style="normal", weight="bold" if bold else "normal", size=size)
        line = Text(x, y + size * 0.35, one_line(text), color=colour, fontproperties=font, parse_math=False)
        line.set(horizontalalignment=align, transform=self._pixels, clip_on=False, usetex=False)
        self.figure.add_artist(line)

    def block(self, x: float, top: float, lines: Sequence[str], *, size: float = SIZE, **style: Any) -> float:
        """Several lines. Returns their height."""
        for number, line in enumerate(lines):
            self.text(x, top + (number + 0.5) * size * LEADING, line, size=size, **style)
        return len(lines) * size * LEADING

    def paragraph(self, text: str, *, size: float = SIZE, colour: str = INK, bold: bool = False, most: int = 8) -> None:
        lines = wrap(text, self.width - 2 * self.margin, size, bold=bold, most=most)
        self.y += self.block(self.margin, self.y, lines, size=size, colour=colour, bold=bold) + 4

    def plot(self, xs: Iterable[float], ys: Iterable[float], **style: Any) -> None:
        self.figure.add_artist(Line2D(list(xs), list(ys), transform=self._pixels, clip_on=False, zorder=2, **style))

    def paint(self, shapes: Sequence[Shape]) -> None:
        for is_image, run in groupby(shapes, key=lambda shape: bool(shape.image)):
            if is_image:
                for shape in run:
                    self.figure.add_artist(image_artist(shape, self.figure, self._pixels))
            else:
                self._paint_paths(list(run))

    def _paint_paths(self, shapes: Sequence[Shape]) -> None:
        collection = PathCollection(
            [shape.path for shape in shapes],
            facecolors=[shape.fill for shape in shapes],
            edgecolors=[shape.stroke for shape in shapes],
            linewidths=[shape.width for shape in shapes],
            joinstyle="round",
            capstyle="butt",
            transform=self._pixels,
            clip_on=False,
            snap=False,
            zorder=1,
        )
        self.figure.add_artist(collection)

    def settle(self) -> Figure:
        self._flip.clear().translate(0, -self.y).scale(1 / POINTS_PER_INCH, -1 / POINTS_PER_INCH)
        self.figure.set_size_inches(self.width / POINTS_PER_INCH, self.y / POINTS_PER_INCH)
        return self.figure

    def keep_within_font(self) -> dict[Text, str]:
        """Letters that the font lacks give way to a sign. Returns the texts as they were."""
        texts = {line: line.get_text() for line in self.figure.artists if isinstance(line, Text)}
        for line, text in texts.items():
            line.set_text(letters.legible(text, bold=line.get_fontweight() == "bold"))
        return texts

    @contextmanager
    def _within_font(self) -> Iterator[None]:
        """The same for a while, and a note at the foot says so."""
        texts, height, drawn = self.keep_within_font(), self.y, len(self.figure.artists)
        if any(line.get_text() != text for line, text in texts.items()):
            self.paragraph(letters.NOTE, size=SMALL, colour=MUTED)
        try:
            yield
        finally:
            self.y = height
            for note in self.figure.artists[drawn:]:
                note.remove()
            for line, text in texts.items():
                line.set_text(text)

    def save(self, kind: str, zoom: float = 1.0) -> bytes:
        """The picture as a png, pdf or svg file. The same drawing gives the same bytes."""
        undated = {"svg": dict.fromkeys(("Date", "Creator", "Type", "Format")), "pdf": {"CreationDate": None}}
        options: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {}
        file = io.BytesIO()
        with (
            mpl.rc_context(SETTINGS),
            warnings.catch_warnings(),
            nullcontext() if kind == "svg" else self._within_font(),
        ):
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            self.settle().savefig(
                file, format=kind, dpi=POINTS_PER_INCH * zoom, facecolor="white", metadata=undated.get(kind), **options
            )
        return _compact(file.getvalue()) if kind == "svg" else file.getvalue()


def segment(x0: float, y0: float, x1: float, y1: float, colour: str = RULE, width: float = 1.0) -> Shape:
    return Shape(Path([(x0, y0), (x1, y1)], [Path.MOVETO, Path.LINETO]), "none", colour, width)


def _compact(svg: bytes) -> bytes:
    """Cut the paths' six decimals to one."""
    svg = svg[svg.index(b"<svg") :]
    return re.sub(rb'<path d="[^"]*"', lambda path: re.sub(rb"(?<=\.\d)\d+|\n", b"", path[0]), svg)
