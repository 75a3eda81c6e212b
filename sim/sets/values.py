"""Converts what people type into the values that the model's fields hold."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import product
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from sim.errors import InputError, unknown
from sim.limits import MAX_PLAYERS, MAX_POINTS, MIN_PLAYERS
from sim.model import Part
from sim.model_parts import ROLL, Where
from sim.sets.guesses import WORDS

MAX_TEXT = 2000
MAX_LIST = 100

_YES = {"true", "yes", "y", "on", "1", "x", "da", "да", "adevărat", "истина", "wahr", "vrai"}
_NO = {"false", "no", "n", "off", "0", "nu", "нет", "fals", "ложь", "falsch", "faux"}
_TABLES = re.compile(r"(-?\d{1,9})(?:\.0)?(?:\s*(?:[-–—]|to)\s*(\d{1,9}))?")
_FREE_TEXT = {"name", "dealt_as", "picture"}  # other text fields hold ids, which have one spelling


def shown(value: object) -> str:
    """A value as a message quotes it."""
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, int) and abs(value) > 10**18:
        return "a huge number"
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def as_key(text: str) -> str:
    """`End points` and `end-points` are both `end_points`."""
    return re.sub(r"[\s_-]+", "_", text.strip().lower())


def as_id(text: str) -> str:
    """`Water Tower` is `water-tower`."""
    return "-".join(text.lower().split())


def spelt_as(name: str, known: Collection[str]) -> str | None:
    """The known name that is meant: the same one, or else the only one that differs in case or spacing."""
    if name in known:
        return name
    alike = [other for other in known if as_key(other) == as_key(name)]
    return alike[0] if len(alike) == 1 else None


def as_text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f"expected text in quotes, not {shown(value)}")
    text = value if isinstance(value, str) else shown(value)
    if len(text) > MAX_TEXT:
        raise InputError(f"the text is too long: the limit is {MAX_TEXT} characters")
    text = " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())
    if not re.sub("[\u200c\u200d]", "", text).isprintable():  # joiners belong to some scripts and to emoji
        raise InputError(f"{shown(text)} holds a control character: remove it")
    return text


def as_int(value: object) -> int:
    """`2`, `2.0`, `"2"` and `"2,0"` are all 2."""
    text = shown(value) if isinstance(value, int | list | tuple | dict) else str(value)
    if re.fullmatch(r"\s*[+-]?\d{1,9}(\.\d{1,9})?[eE]\+?0?\d\s*", text):
        text = str(float(text))
    whole = re.fullmatch(r"([+-]?\d{1,18})(?:[.,]0{0,2}|\.0+)?", text.strip().replace("−", "-").replace("_", ""))
    if not whole:
        raise InputError(f"expected a whole number, not {shown(value)}")
    return int(whole[1])


def as_bool(value: object) -> bool:
    word = (shown(value) if isinstance(value, int) else str(value)).strip().lower().removesuffix(".0")
    if word not in _YES | _NO:
        raise InputError(f"expected true or false, not {shown(value)}")
    return word in _YES


def as_list(value: object, separators: str = ",;") -> list[object]:
    """A list, or text with commas, with or without brackets and quotes."""
    if isinstance(value, str):
        text = as_text(value)
        if text.startswith("[") and text.endswith("]"):
            text = text[1:-1]
        value = [item.strip(" \"'") for item in re.split(f"[{separators}]", text) if item.strip()]
    items = list(value) if isinstance(value, list | tuple) else [value]
    if len(items) > MAX_LIST:
        raise InputError(f"the list is too long: the limit is {MAX_LIST} entries")
    return items


def as_choice(value: object, choices: tuple[str, ...]) -> str:
    word = as_id(as_text(value)).replace("_", "-").replace("×", "x")
    word = "" if word == "none" and "" in choices else word
    if word not in choices:
        hint = WORDS.get(word, "")
        fits = any(f'"{choice}"' in hint for choice in choices if choice)
        raise InputError(f"unknown word {word!r}: {hint}" if fits else unknown("word", word, filter(None, choices)))
    return word


def as_factor(value: object) -> float:
    """`0.5`, `"0,5"` and `"1/2"` are all a half."""
    text = "".join((shown(value) if not isinstance(value, str) else value).split()).replace(",", ".")
    parts = re.fullmatch(r"(-?\d{0,9}\.?\d{1,17})(?:/([1-9]\d{0,8}))?", text)
    if not parts:
        raise InputError(f"expected a number such as 2 or 0.5, not {shown(value)}")
    return float(parts[1]) / int(parts[2] or 1)


def _as_where(value: object) -> str | tuple[str, ...]:
    """A word, or the rows of a pattern."""
    if isinstance(value, str) and not re.fullmatch(r"""[\[\]xX.,;/\s"']*[xX.][\[\]xX.,;/\s"']*""", value):
        return as_choice(value, get_args(Where))
    rows = as_list("/".join(value.splitlines()) if isinstance(value, str) else value, ",;/")
    return tuple("".join(as_text(row).lower().split()) for row in rows)


def convert(model: type[Part], field: str, value: object) -> Any:
    """The value for one plain field of a model."""
    kind = model.model_fields[field].annotation
    if field == "shape":
        return tuple(as_text(row).upper() for row in as_list(value, ",;/"))
    if field == "where":
        return _as_where(value)
    if field == "how_many" and isinstance(value, str) and as_id(value) == "all":
        return "all"
    if field in ("reach", "steps") and isinstance(value, str) and not re.fullmatch(r"[\s\d.,+-]+", value):
        return as_choice(value, (ROLL,)) if field == "steps" else as_id(as_text(value))
    if dice := re.fullmatch(r"\s*(?:([1-3]?)[dD])?([1-9]\d?)\s*", str(value)) if field == "roll" else None:
        return tuple(sorted(map(sum, product(range(1, int(dice[2]) + 1), repeat=int(dice[1] or 1)))))
    if field in ("points", "amount") and re.fullmatch(r"\s*\d?[dD]\d+\s*", str(value)):
        raise InputError(f'a die multiplies the count: write {field} = 1 and roll = "d6", in a [rule.ID]')
    if get_origin(kind) is Literal:
        return as_choice(value, get_args(kind))
    if kind == tuple[int, ...]:
        return tuple(as_int(item) for item in as_list(value, ",; "))
    if kind == tuple[str, ...]:
        return tuple(dict.fromkeys(as_id(as_text(item)) for item in as_list(value)))
    if kind is bool:
        return as_bool(value)
    if kind is str:
        return as_text(value) if field in _FREE_TEXT else as_id(as_text(value))
    if NoneType in get_args(kind) and (value is None or (isinstance(value, str) and as_id(value) in ("", "none"))):
        return None
    return as_factor(value) if float in (kind, *get_args(kind)) else as_int(value)


def out_of_range(part: Part, fields: tuple[str, ...], low: int, high: int = MAX_POINTS) -> Iterator[str]:
    for field in fields:
        value = getattr(part, field)
        if value is not None and not low <= value <= high:
            negative = "cannot be negative: it " if value < 0 <= low else ""
            yield f"{field} {negative}must be from {low} to {high}, not {shown(value)}"


def as_tables(value: object) -> tuple[int, ...]:
    """Numbers of players, in order: 4, "2-5", "2,4" or [2, 4]."""
    text = ",".join(map(str, value)) if isinstance(value, list | tuple | range) else str(value)
    tables: set[int] = set()
    for item in re.split(r"[,;]", text.strip().strip("[]")):
        if not (found := _TABLES.fullmatch(item.strip())):
            raise InputError(f"expected a number of players, or several as in 2-5 or 2,4, not {shown(value)}")
        first, last = int(found[1]), int(found[2] or found[1])
        for seats in (first, last):
            if not MIN_PLAYERS <= seats <= MAX_PLAYERS:
                raise InputError(f"a game takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {seats}")
        if first > last:
            raise InputError(f"give the smaller number first: {last}-{first}")
        tables.update(range(first, last + 1))
    return tuple(sorted(tables))
