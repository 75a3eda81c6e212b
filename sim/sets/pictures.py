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
from sim.text import read_bytes

MAX_BYTES = 10_000_000
MAX_SVG_BYTES = 1_000_000
MAX_PIXELS = 25_000_000
KEPT_SIZE = 256  # pixels across: 360 to the inch on a printed tile

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_NO_PICTURE = "is damaged or is no picture: save it as PNG, JPEG or SVG"


def read_picture(folder: Path, name: str) -> str:
    """A small PNG file in base64, as a rule set keeps it."""
    path = _within(folder, name)
    if path.suffix.lower() == ".svg":
        from sim.sets.svg import rendered  # most runs need no XML parser and no fonts

        picture = rendered(read_bytes(path, MAX_SVG_BYTES), path, KEPT_SIZE)
    else:
        picture = _opened(read_bytes(path, MAX_BYTES), str(path), MAX_PIXELS)
    if not (inked := picture.getbbox()):
        raise InputError(f"{path} shows nothing: it is wholly transparent")
    picture = picture.crop(inked)
    picture.thumbnail((KEPT_SIZE, KEPT_SIZE), Image.Resampling.LANCZOS)
    pixels = Image.frombytes("RGBA", picture.size, picture.tobytes())  # without the file's own notes
    pixels.quantize().save(file := io.BytesIO(), "PNG", optimize=True)
    return base64.b64encode(file.getvalue()).decode("ascii")


def _within(folder: Path, name: str) -> Path:
    """A set may be a stranger's, and its pictures travel in reports."""
    path = folder / os.path.expanduser(name.replace("\\", "/"))
    if "\0" in name or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise InputError(
            f"{name!r} leads out of the folder {folder.absolute()}: copy the picture into it, or into one below it"
        )
    return path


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
                return _in_eight_bits(ImageOps.exif_transpose(picture)).convert("RGBA")
        except Image.DecompressionBombError:
            pass
        except Exception:  # Pillow's readers raise many kinds of error
            raise InputError(f"{name} {_NO_PICTURE}") from None
    raise InputError(too_large)


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow's own conversion cuts 16-bit greys off at 255."""
    if not picture.mode.startswith("I"):
        return picture
    import numpy as np  # loading a set needs it for nothing else

    greys = np.asarray(picture)
    alpha = 255 * (greys != picture.info.get("transparency", -1))
    return Image.fromarray(np.dstack([greys >> 8, alpha]).astype(np.uint8))
