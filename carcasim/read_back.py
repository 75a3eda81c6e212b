"""`carcasim show sets --sets ...`: all that each set says, in words."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from carcasim.console import paragraph, say
from sim import words
from sim.action_words import action_terms
from sim.english import counted, listed
from sim.model import Action, Named, RuleSet, Task, Tile
from sim.sets.faces import face_words
from sim.sets.source import Entry, Source
from sim.sets.values import spelt_as
from sim.sets.writing import toml_value
from sim.task_words import task_terms

_DESCRIBED: dict[str, Callable[[RuleSet, str], str]] = {
    "role": words.describe_role,
    "figure": words.describe_figure,
    "rule": words.describe_rule,
    "token": words.describe_token,
    "piece": words.describe_piece,
    "bag": words.describe_bag,
    "marking": words.describe_marking,
    "terrain": words.describe_terrain,
    "task": words.describe_task,
    "action": words.describe_action,
}
_UNWORDED = ("picture", "colour", "source", "spot", "group", "order", "last", "stand_in")  # shown as they are written


def read_back(source: Source, rules: RuleSet) -> None:
    tiles = [tile for tile in rules.tiles if tile.set == source.id]
    own = {kind: [part for part in getattr(rules, f"{kind}s") if part.set == source.id] for kind in _DESCRIBED}
    copies = sum(tile.copies for tile in tiles)
    size = f"{counted(copies, 'tile')} of {counted(len(tiles), 'kind')}" if tiles else "no tiles"
    ids = (f"{kind}s: {', '.join(part.id for part in parts)}" for kind, parts in own.items() if parts)
    say(f"{source.id}: {'; '.join([size, *ids])}")
    lines = [] if source.built_in else [*_heading(source)]
    lines += _start(source, rules)
    lines += [words.describe_hand(rules)] * (source.hand > 1)
    if source.id != "base":
        lines += (_part(rules, kind, part) for kind, parts in own.items() for part in parts)
    lines += (_part(rules, "tile", tile) for tile in tiles if tile.held or not source.built_in)
    if not source.built_in:
        lines += filter(None, (_change(rules, source, entry) for entry in source.entries))
        lines += [f"Changes the team variant: {_keys(source.team.values)}."] if source.team else []
    for line in lines:
        paragraph(line, "  ", "    ")


def _heading(source: Source) -> Iterator[str]:
    yield from (f"{key}: {text}" for key, text in (("Name", source.name), ("Description", source.description)) if text)
    if source.players:
        yield f"For {listed([str(seats) for seats in source.players], 'or')} players."


def _start(source: Source, rules: RuleSet) -> Iterator[str]:
    if spelt_as(source.start, [rules.start]):
        aside = f" One copy of {listed(list(rules.set_aside), 'and of')} leaves the game." * bool(rules.set_aside)
        yield f"The game starts from {rules.start}.{aside}"
    elif source.start:
        yield f"Its start tile {source.start} gives way to {rules.start}."


def _part(rules: RuleSet, kind: str, part: Named) -> str:
    rest = {key: value for key, value in part if key in _UNWORDED and part.differs_in(key)}
    return f"{part.name or part.id}: {_words(rules, kind, part)}" + f" ({_keys(rest)})" * bool(rest)


def _words(rules: RuleSet, kind: str, part: Named) -> str:
    if isinstance(part, Tile):
        face = (face_words(rules, part, key) for key in ("sides", "segments", "markings"))
        shown = "; ".join(filter(None, [counted(part.copies, "copy"), *face]))
        return f"{shown}. {words.describe_tile(rules, part.id)}".strip()
    said = _DESCRIBED[kind](rules, part.id)
    if isinstance(part, Task):
        return " ".join([said, *task_terms(rules, part.id), f"It brings {counted(part.points, 'task point')}."])
    if isinstance(part, Action):
        said = " ".join([said, *action_terms(rules, part.id)])
        return f"{said} It costs {part.price}{'' if part.enabled else ', but is not on sale'}."
    return said


def _change(rules: RuleSet, source: Source, entry: Entry) -> str:
    """What a table says of a thing that another set defines, or that it switches off."""
    parts = {part.id: part for part in getattr(rules, f"{entry.kind}s")}
    part = parts.get(spelt_as(entry.id, parts))
    if entry.kind == "task" and part is None:
        return f"Takes the task {entry.id} out of the game."
    if part is None or part.set == source.id or not entry.values:
        return ""
    if isinstance(part, Tile) and not part.copies:
        return f"Takes the tile {part.id} of {part.set} out of the game."
    now = _words(rules, entry.kind, part)
    return f"Changes the {entry.kind} {part.id} of {part.set}: {_keys(entry.values)}. Now: {now}"


def _keys(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} = {toml_value(value)}" for key, value in values.items())
