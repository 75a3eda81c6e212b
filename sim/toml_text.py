"""Parses TOML as people type it, explains what it cannot parse, and finds the line of a key."""

import re
import tomllib
from typing import Any

from sim.errors import InputError

MAX_DEPTH = 12  # of brackets, and of dotted keys
MAX_MISTAKES = 10

Route = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''(?P<comment>\#[^\n]*)
    | (?P<long>"""(?:[^"\\]++|\\.?|"(?!""))*+"{0,5} | \'\'\'(?:[^']++|'(?!''))*+'{0,5})
    | (?P<quoted>"(?:[^"\\\n]++|\\[^\n]?)*+"?)
    | (?P<literal>'[^'\n]*+'?)
    | (?P<curly>[“„«][^“”„«»"\n]*+[”“»"] | ‘[^‘’\n]*+’)
    | (?P<word>[\w-]++)
    | (?P<space>[^\S\n]++|\u200b)
    | (?P<sign>.)''',
    re.VERBOSE | re.DOTALL,
)
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_KEY_LINE = re.compile(rf"\s*+(\[*+)\s*+({_KEY_PART}(?:\s*+\.\s*+{_KEY_PART})*+)\s*+[=\]]")


def parse_toml(text: str, name: str) -> dict[str, Any]:
    """The tables of a TOML text. Every line that cannot be read is reported, with its likely fix."""
    lines = _mended(text, name).split("\n")
    mistakes = _backslashes(lines)
    for number in mistakes:
        lines[number - 1] = re.sub(r"\\+", "/", lines[number - 1])
    for _ in range(MAX_MISTAKES):
        try:
            tables = tomllib.loads("\n".join(lines))
        except ValueError as error:
            place = re.search(r"at line (\d+)", str(error))
            number = int(place[1]) if place else len("\n".join(lines).rstrip().split("\n"))
            mistakes.setdefault(number, _explained(error, lines[number - 1]))
            if not place or not _stands_alone(lines[number - 1]) or len(text) > 100_000:
                break
            lines[number - 1] = ""
        else:
            if not mistakes:
                return tables
            break
    found = [f"{name}, line {number}: {mistakes[number]}" for number in sorted(mistakes)]
    raise InputError(found[0] if len(found) == 1 else "\n  ".join([f"{len(found)} problems:", *found]))


def _mended(text: str, name: str) -> str:
    """Put right what has one meaning only: curly quotes, odd spaces, `TRUE`, and keys in other alphabets."""
    pieces, depth, dots = [], 0, 0
    for token in _TOKEN.finditer(text):
        piece, kind = token[0], token.lastgroup
        if kind == "sign":
            depth = max(0, depth + (piece in "[{") - (piece in "]}"))
            dots = dots + 1 if piece == "." else 0
            if max(depth, dots) > MAX_DEPTH:
                line = text.count("\n", 0, token.start()) + 1
                raise InputError(f"{name}, line {line}: nested too deeply: the limit is {MAX_DEPTH} levels")
        elif kind == "space":
            piece = " "
        elif kind == "curly":
            piece = f'"{piece[1:-1]}"'
        elif kind == "word" and not piece.isascii():
            piece = f'"{piece}"'
        elif kind == "word" and piece.lower() in ("true", "false"):
            piece = piece.lower()
        pieces.append(piece)
    return "".join(pieces)


def _backslashes(lines: list[str]) -> dict[int, str]:
    r"""Windows paths in double quotes. TOML would refuse `"C:\Users"`, and read a line break into `"my\new.toml"`."""
    found: dict[int, str] = {}
    for number, line in enumerate(lines, 1):
        for token in _TOKEN.finditer(line) if "\\" in line and len(found) < MAX_MISTAKES else ():
            inside = token[0][1:].removesuffix('"')[:300]
            escapes = re.sub(r'\\\\|\\"|\\u[0-9a-fA-F]{4}', "", inside)
            is_path = re.search(r"^[A-Za-z]:\\|^\.{1,2}\\|\.[A-Za-z]{2,4}([#:]\S*)?$", inside)
            if token.lastgroup == "quoted" and "\\" in escapes and (is_path or re.search(r"\\[^btnfrU]", escapes)):
                forward = re.sub(r"\\+", "/", inside)
                found[number] = f"a backslash in double quotes starts an escape: write \"{forward}\" or '{inside}'"
    return found


def _stands_alone(line: str) -> bool:
    """Whether the lines after this one can be judged without it."""
    key = _KEY_LINE.match(line)
    return bool(key and not key[1]) and line.count("[") == line.count("]") and line.count("{") == line.count("}")


def _explained(error: ValueError, line: str) -> str:
    reason = re.sub(r" \(at .*", "", str(error))
    written = "".join(letter for letter in line.strip()[:80] if letter.isprintable())
    key, equals, value = (part.strip() for part in written.partition("#")[0].partition("="))
    if not isinstance(error, tomllib.TOMLDecodeError):
        return "a number is far too long"
    if written.startswith("```"):
        return "``` only marks off the file in the page that it was copied from: remove these lines"
    if "overwrite" in reason or "twice" in reason or "Duplicate" in reason:
        return f"{key} is given twice: keep one"
    if re.fullmatch(r"-?\d+,\d+", value):
        return f"write the number without a comma, or a list in brackets: {written}"
    if equals and re.fullmatch(r"""[^"'\[\]{}=]+""", value) and not key.startswith("[") and " " not in key:
        return f'text needs quotes: write {key} = "{value}"'
    if "end of document" in str(error):
        return "the file ends inside a quote or a bracket: close it"
    if "Expected '='" in reason:
        return f"expected key = value, with no space in the key, or # before a comment: {written}"
    return f"{reason[:1].lower()}{reason[1:]}; check the quotes, commas and brackets: {written}"


def key_lines(text: str) -> dict[Route, int]:
    """The line on which each table and key first stands. Keys inside braces count as their table's line."""
    lines: dict[Route, int] = {}
    repeats: dict[Route, int] = {}
    table: Route = ()
    for number, line in enumerate(text.split("\n"), 1):
        if not (found := _KEY_LINE.match(line)) or (not found[1] and found[0].endswith("]")):
            continue
        route: Route = tuple(part.strip("\"'") for part in re.findall(_KEY_PART, found[2]))
        if found[1] == "[[":
            repeats[route] = repeats.get(route, -1) + 1
            route = (*route, repeats[route])
        if found[1]:
            table = route
        else:
            route = table + route
        for length in range(1, len(route) + 1):
            lines.setdefault(route[:length], number)
    return lines
