"""Reads text and TOML files as people really save them."""

import logging
import re
import unicodedata
from pathlib import Path
from typing import Any

import chardet

from sim.errors import InputError, nearest
from sim.toml_text import parse_toml

MAX_BYTES = 2_000_000
MAX_TOML_BYTES = 500_000

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250", "cp1251", "cp1252")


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
    near = nearest(path.name, nearby)
    return f"{path}: no such file" + (f"; did you mean {near!r}?" if near else "")


def read_text(path: Path | str, limit: int = MAX_BYTES, *, notes: list[str] | None = None) -> str:
    """A file's text in any usual encoding, with plain line ends."""
    return decode(read_bytes(path, limit), str(path), notes)


def decode(data: bytes, name: str, notes: list[str] | None = None) -> str:
    """Text from Unicode or a Windows code page. A code page is a guess, which goes into `notes` or else to the log."""
    encoding = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise InputError(f"{name} is not a text file, or its encoding is damaged: save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{name} is not a text file: save it as plain text in UTF-8")
    if not encoding.lower().startswith("utf") and (word := re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)):
        note = (
            f"{Path(name).name} is not in UTF-8, and was read as {encoding}, which gives {word[0]!r}. "
            "That is a guess: to be sure of your names, save the file as UTF-8."
        )
        (logging.getLogger("carcasim").warning if notes is None else notes.append)(note)
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n")).lstrip("\ufeff")


def read_toml(path: Path | str) -> dict[str, Any]:
    """A TOML file's tables. A mistake is reported with its line and the likely fix."""
    return parse_toml(read_text(path, MAX_TOML_BYTES), str(path))
