"""Users' text, kept as text wherever it goes. Pages are escaped by their templates."""

import re
import unicodedata
from collections.abc import Iterable

MARKDOWN_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def one_line(text: object) -> str:
    """Without line breaks and the control characters that no picture or table can hold."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+", " ", str(text)).strip()


def markdown(text: object) -> str:
    escaped = re.sub(r"[\\`*_\[\]|$~#]", r"\\\g<0>", one_line(text))
    escaped = re.sub(r"^(\d*)([-+.)])(?= |-|$)", r"\1\\\2", escaped)
    return re.sub("[&<>]", lambda sign: MARKDOWN_ENTITIES[sign[0]], escaped)


def spreadsheet(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return "'" + cell if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def slug(text: str) -> str:
    """Part of a file name that is safe on every system. It may be empty."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode("ascii")
    return "-".join(re.findall("[a-z0-9]+", plain.lower().replace("'", "")))[:48].strip("-")


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def quoted(text: str) -> str:
    return f"“{text}”"


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def listed(items: Iterable[str], joiner: str = "and", most: int = 0) -> str:
    """ "a, b and c"; past `most` items it ends in "and 2 more"."""
    words = list(items)
    if most and len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def possessive(name: str) -> str:
    return "your" if name == "You" else f"{name}'s"
