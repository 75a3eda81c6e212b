"""Turns an SVG file into pixels, in a process of its own: the renderer cannot be interrupted."""

import base64
import io
import json
import re
import subprocess
import sys
import time
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import tostring

from defusedxml import ElementTree
from matplotlib import get_data_path
from PIL import Image

from sim.errors import InputError

MAX_SECONDS = 5
MAX_ZOOMS = 3

_EMBEDDED = re.compile(r"#[^/\\]*$|data:image/[\w.+-]+(;[\w=; -]*)?,")
_FRAME = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="{} {} {} {}">'
    '<image width="{}" height="{}" preserveAspectRatio="none" href="data:image/svg+xml;base64,{}"/></svg>'
)
_RENDERER = Path(__file__).with_name("svg_renderer.py")
_FONTS = {
    "font_dirs": [str(Path(get_data_path(), "fonts", "ttf"))],  # every computer has these, besides its own
    **dict.fromkeys(("font_family", "sans_serif_family", "cursive_family", "fantasy_family"), "DejaVu Sans"),
    "serif_family": "DejaVu Serif",
    "monospace_family": "DejaVu Sans Mono",
}


@lru_cache(maxsize=64)  # each variant reads its sets again
def rendered(data: bytes, path: Path, size: int) -> Image.Image:
    """With at least `size` pixels across what is drawn, however small that is on its page."""
    text, deadline = _self_contained(data, path), time.monotonic() + MAX_SECONDS
    page = picture = _render(text, path, 2 * size, deadline)
    x, y, width = 0.0, 0.0, float(page.width)  # of what the picture shows, in the page's pixels
    for _ in range(MAX_ZOOMS):
        left, top, right, bottom = picture.getbbox() or (0, 0, size, size)
        if max(right - left, bottom - top) >= size:
            break
        step = width / picture.width
        x, y = x + (left - 1) * step, y + (top - 1) * step
        width, height = (right - left + 2) * step, (bottom - top + 2) * step
        framed = _FRAME.format(x, y, width, height, *page.size, base64.b64encode(text.encode()).decode("ascii"))
        picture = _render(framed, path, 2 * size, deadline)
    return picture


def _self_contained(data: bytes, path: Path) -> str:
    try:
        root = ElementTree.fromstring(data)
        text = tostring(root, encoding="unicode")
    except (ValueError, SyntaxError, LookupError, RecursionError):
        raise InputError(f"{path} is not well-formed SVG, or declares entities: save it as plain SVG or PNG") from None
    for element in (element for element in root.iter() if element.tag.lower().endswith("image")):
        if not all(_EMBEDDED.match(link) for key, link in element.attrib.items() if key.endswith("href")):
            raise InputError(f"{path} takes a picture from another file: embed that one, or save it all as PNG")
    return text


def _render(text: str, path: Path, size: int, deadline: float) -> Image.Image:
    order = json.dumps({"svg_string": text, "width": size, "height": size, "dpi": 96, **_FONTS})
    try:
        done = subprocess.run(
            [sys.executable, "-P", str(_RENDERER)],
            input=order.encode(),
            capture_output=True,
            timeout=deadline - time.monotonic(),
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{path} takes over {MAX_SECONDS} seconds to draw: save it as PNG") from None
    except subprocess.CalledProcessError:
        raise InputError(f"{path} is damaged or is no picture: save it as plain SVG or PNG") from None
    return Image.open(io.BytesIO(done.stdout))
