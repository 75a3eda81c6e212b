"""Letters that the font of our PNG and PDF files lacks. Pages and SVG files use the reader's own fonts."""

from functools import cache

from matplotlib.font_manager import FontProperties, findfont
from matplotlib.ft2font import FT2Font

SIZE = 100
STAND_IN = "?"
NOTE = f"{STAND_IN} stands for a letter that this picture's font lacks."


@cache
def font(bold: bool) -> FT2Font:
    face = FT2Font(findfont(FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal")))
    face.set_size(SIZE, 72)
    return face


def legible(text: str, *, bold: bool = False) -> str:
    return "".join(letter if font(bold).get_char_index(ord(letter)) else STAND_IN for letter in text)
