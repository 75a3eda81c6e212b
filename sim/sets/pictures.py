"""A designer's own picture for a marking. Only its pixels are kept, so nothing in the file can ever run."""

import base64
import io
import os
import warnings
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps

from sim.errors import InputError
from sim.model import RuleSet
from sim.text import decode, read_bytes

MAX_BYTES = 10_000_000
MAX_SVG_BYTES = 1_000_000
MAX_PIXELS = 25_000_000
KEPT_SIZE = 256  # pixels across: 360 to the inch on a printed tile

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_NO_PICTURE = "is damaged or is no picture: save it as PNG, JPEG or SVG"


def read_picture(folder: Path, name: str) -> str:
    """A small PNG file in base64, as a rule set keeps it."""
    path = folder / os.path.expanduser(name.replace("\\", "/"))
    if path.suffix.lower() == ".svg":
        data = _rendered(read_bytes(path, MAX_SVG_BYTES), path)
    else:
        data = read_bytes(path, MAX_BYTES)
    picture = _opened(data, str(path), MAX_PIXELS)
    if not (inked := picture.getbbox()):
        raise InputError(f"{path} shows nothing: it is wholly transparent")
    picture = picture.crop(inked)
    picture.thumbnail((KEPT_SIZE, KEPT_SIZE), Image.Resampling.LANCZOS)
    pixels = Image.frombytes("RGBA", picture.size, picture.tobytes())  # without the file's own notes
    pixels.quantize().save(file := io.BytesIO(), "PNG", optimize=True)
    return base64.b64encode(file.getvalue()).decode("ascii")


def with_pictures(rules: RuleSet, before: RuleSet, folder: Path) -> RuleSet:
    """Read the files that markings name now and did not name before."""
    named = {(marking.id, marking.picture) for marking in before.markings}
    pictures = dict(rules.pictures)
    for marking in (marking for marking in rules.markings if (marking.id, marking.picture) not in named):
        pictures[marking.id] = marking.picture and read_picture(folder, marking.picture)
    return rules.model_copy(update={"pictures": tuple(pair for pair in pictures.items() if pair[1])})


@lru_cache(maxsize=64)
def pixels_of(kept: str) -> Image.Image:
    """What `read_picture` gave. It may have come in another's run or record, so it is not trusted."""
    try:
        data = base64.b64decode(kept, validate=True)
    except ValueError:
        raise InputError(f"its stored picture {_NO_PICTURE}") from None
    return _opened(data, "its stored picture", KEPT_SIZE**2)


def _opened(data: bytes, name: str, most: int) -> Image.Image:
    too_large = f"{name} is too large: the limit is {most:,} pixels, and {KEPT_SIZE} across are enough"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            picture = Image.open(io.BytesIO(data), formats=_FORMATS)
            if picture.width * picture.height <= most:
                return ImageOps.exif_transpose(picture).convert("RGBA")
        except Image.DecompressionBombError:
            pass
        except Exception:  # Pillow's readers raise many kinds of error
            raise InputError(f"{name} {_NO_PICTURE}") from None
    raise InputError(too_large)


def _rendered(data: bytes, path: Path) -> bytes:
    import resvg_py
    from defusedxml import ElementTree

    text = decode(data, str(path), []).lstrip()
    try:
        elements = list(ElementTree.fromstring(text.encode()).iter())
    except (ValueError, SyntaxError):
        raise InputError(f"{path} is not well-formed SVG, or declares entities: save it as plain SVG or PNG") from None
    for element in (element for element in elements if element.tag.lower().endswith("image")):
        links = [link for key, link in element.attrib.items() if key.endswith("href")]
        if not all(link.startswith(("#", "data:image/")) for link in links):
            raise InputError(f"{path} takes a picture from another file: embed that one, or save it all as PNG")
    try:
        return resvg_py.svg_to_bytes(text, width=2 * KEPT_SIZE, height=2 * KEPT_SIZE, dpi=96)
    except ValueError:
        raise InputError(f"{path} {_NO_PICTURE}") from None
