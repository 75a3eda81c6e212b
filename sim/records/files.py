"""Finds the games in a file: one a line, or spread over many lines, or in one JSON list."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.records.form import Record, parse
from sim.text import read_text

MAX_BYTES = 200_000_000
_BETWEEN = re.compile(r"[\s,\[\]\ufeff\x1a]*")  # files that were joined keep their byte-order marks


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        seen: set[str] = set()
        twice = next(key for key, _ in pairs if key in seen or seen.add(key))  # type: ignore[func-returns-value]
        raise InputError(f"the key {twice[:60]!r} is given twice: remove one")
    return table


_DECODER = json.JSONDecoder(object_pairs_hook=_table)


def read(path: Path | str) -> Iterator[Record]:
    """The records of a file, in order. A broken one raises `InputError` when its turn comes."""
    path, count = Path(path), 0
    for count, (line, written) in enumerate(_games(read_text(path, MAX_BYTES), path), 1):
        yield parse(written, file=path, line=line, place=count)
    if count == 0:
        raise InputError(f"{path} holds no game: a record is one line of JSON for each game")


def _games(text: str, path: Path) -> Iterator[tuple[int, object]]:
    start, end, line, depth = 0, 0, 1, 0
    while True:
        gap = _BETWEEN.match(text, end)
        assert gap
        line += text.count("\n", start, gap.end())
        start, depth = gap.end(), depth + gap[0].count("[") - gap[0].count("]")
        if depth not in (0, 1) or (depth and start == len(text)):
            raise InputError(f"{path}, line {line}: the [ and ] around the games do not match")
        if start == len(text):
            return
        written, end = _decode(text, start, path, line)
        yield line, written


def _decode(text: str, start: int, path: Path, line: int) -> tuple[object, int]:
    if text[start] != "{":
        raise InputError(f"{path}, line {line}: this is no game record, which is JSON and begins with {{")
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise InputError(_broken(text, error, path, line)) from None
    except InputError as error:
        raise InputError(f"{path}, line {line}: {error}") from None
    except RecursionError:
        raise InputError(f"{path}, line {line}: the JSON is nested too deeply for a record") from None
    except ValueError:
        raise InputError(f"{path}, line {line}: a number has too many digits") from None


def _broken(text: str, error: json.JSONDecodeError, path: Path, line: int) -> str:
    at_end = not text[error.pos : error.pos + 100].strip() or error.msg.startswith("Unterminated")
    if at_end or text[error.pos] == "\n" or (error.colno == 1 and text[error.pos] == "{"):
        return f"{path}, line {line}: the game's JSON is cut short: a closing quote, ] or }} is missing"
    quotes = '; use straight double quotes (")' if text[error.pos] in "'“”„«" else ""
    return f"{path}, line {error.lineno}, column {error.colno}: broken JSON ({error.msg.removesuffix(' at')}){quotes}"
