"""Reads text and TOML files as people really save them."""

import codecs
import re
import unicodedata
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.toml_text import parse_toml

MAX_BYTES = 2_000_000
MAX_TOML_BYTES = 500_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path | str, limit: int = MAX_BYTES) -> bytes:
    """The whole of an ordinary file of at most `limit` bytes."""
    path = Path(path)
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder: name a file in it")
        if not path.is_file():
            raise InputError(_missing(path))
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. If another program has it open, close it") from None
    if len(data) > limit:
        raise InputError(f"{path} is too large: the limit is {limit / 1e6:g} MB")
    return data


def _missing(path: Path) -> str:
    if not str(path).isprintable():
        return f"{str(path)!r}: no such file. In TOML a backslash starts an escape: write the path with / instead"
    nearby = [file.name for file in path.parent.glob("*") if file.suffix.lower() == path.suffix.lower()]
    _, asks, hint = unknown("file", path.name, nearby).partition("did you mean")
    return f"{path}: no such file" + (f"; {asks}{hint}" if asks else "")


def read_text(path: Path | str, limit: int = MAX_BYTES) -> str:
    """A file's text in any usual encoding, with plain line ends."""
    return decode(read_bytes(path, limit), str(path))


def decode(data: bytes, name: str) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or a Western, Central European or Cyrillic Windows code page."""
    try:
        text = _decoded(data)
    except UnicodeDecodeError:
        raise InputError(f"{name}: the text's encoding is damaged or unknown: save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{name} is not a text file: save it as plain text in UTF-8")
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n")).lstrip("\ufeff")


def _decoded(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    even, odd = data[0:4000:2].count(0), data[1:4000:2].count(0)
    if max(even, odd) > min(len(data), 4000) / 10:
        return data.decode("utf-16-be" if even > odd else "utf-16-le")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode(_code_page(data))


def _code_page(data: bytes) -> str:
    """Russian words are made of high bytes only, while Latin ones have an accent here and there."""
    words = re.findall(rb"[A-Za-z\xc0-\xff]*[\xc0-\xff][A-Za-z\xc0-\xff]*", _high_lines(data))
    cyrillic = sum(len(word) for word in words if len(word) > 1 and min(word) >= 0xC0)
    if 2 * cyrillic > sum(map(len, words)):
        return "cp1251"
    # ă, ş and ţ of Romanian, and letters of its neighbours, sit where the Western page has rare signs.
    central = re.search(
        rb"[\xfe\xde\x8d\x8f\x9d]|[a-z]\xba|[A-Za-z][\xb3\xb9][a-z]|[A-Z]\xc3(?![OE])|\xe3(?![oe])|[\xba\xaa][a-z]",
        data,
    )
    return "cp1250" if central else "cp1252"


def _high_lines(data: bytes) -> bytes:
    """A sample of the words that are not plain ASCII."""
    return b" ".join([word[:60] for word in data.split() if not word.isascii()][:2000])


def read_toml(path: Path | str) -> dict[str, Any]:
    """A TOML file's tables. A mistake is reported with its line and the likely fix."""
    return parse_toml(read_text(path, MAX_TOML_BYTES), str(path))
