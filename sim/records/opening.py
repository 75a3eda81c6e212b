"""Sets the table for a record: its rules, its seats and its hands."""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sim.core.state import Limits
from sim.errors import InputError
from sim.game.rulebook import Rulebook, index_of, open_rulebook, rulebook_of
from sim.game.table import Seating, Table
from sim.model import RuleSet
from sim.records.form import Record
from sim.sets import BUILT_IN, change, check
from sim.sets.readings import earlier_readings
from sim.sets.source import split_choice
from sim.sets.sources import set_names

MAX_START_POINTS = 10**6
PRINTED_RULES = 2  # the first version of a record that follows them


def set_table(record: Record, rules: RuleSet | None) -> Table:
    parts = record.parts
    team, players = parts.get("team") or {}, parts["players"]
    book = _rulebook(record) if rules is None else rulebook_of(rules)
    if bool(team) != bool(book.rules.team):
        raise InputError("a team game needs both team rules and the key 'team' with the hands")
    book = _priced(book, team.get("prices", {})) if team else book
    book.check_players(players)
    start_points, names = parts.get("start_points", [0] * players), parts.get("names", [])
    if len(start_points) != players or len(names) not in (0, players):
        raise InputError(f"start_points and names need one value for each of the {players} players")
    if max(map(abs, start_points)) > MAX_START_POINTS:
        raise InputError(f"start_points: the limit is {MAX_START_POINTS:,}")
    limits = tuple(Limits(start_points=points) for points in start_points)
    return Table.deal(book, Seating(limits, team.get("play_on", False), tuple(names)))


def hands_in(record: Record, rules: RuleSet) -> list[list[int]]:
    hands = record.parts["team"]["hands"] if rules.team else []
    return [[index_of("task", name, rules.tasks) for name in hand] for hand in hands]


def _rulebook(record: Record) -> Rulebook:
    parts = record.parts
    if "rule_set" in parts:
        book = _embedded(json.dumps(parts["rule_set"]))
        applied = json.loads(json.dumps(dict(book.rules.settings)))
        further = {key: value for key, value in parts.get("rules", {}).items() if applied.get(key) != value}
        return rulebook_of(change(book.rules, further)) if further else book
    sets, team, given, folder = parts["sets"], bool(parts.get("team")), parts.get("rules", {}), _folder(record)
    book = open_rulebook(sets, team, given, folder)
    readings = earlier_readings(book.rules, given) if parts.get("version", 1) < PRINTED_RULES else {}
    return open_rulebook(sets, team, {**readings, **given}, folder) if readings else book


@lru_cache(maxsize=4)
def _embedded(text: str) -> Rulebook:
    try:
        rules = RuleSet.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, ("rule_set", *first["loc"])))[:200]
        raise InputError(f"{key}: {first['msg']}. Remove rule_set to read the set files instead") from None
    check(rules)
    return rulebook_of(rules)


def _folder(record: Record) -> Path:
    """A user's sets are looked for beside the record, and else in the working folder."""
    beside = record.file.parent if record.file else Path()
    files = [name.replace("\\", "/") for name in set_names(record.parts["sets"]) if name not in BUILT_IN]
    try:
        return beside if all(split_choice(beside, name)[0].is_file() for name in files) else Path()
    except OSError:
        return Path()


def _priced(book: Rulebook, prices: Mapping[str, int]) -> Rulebook:
    actions = book.rules.actions
    by_index = {index_of("action", name, actions): price for name, price in prices.items()}
    settings: dict[str, Any] = {}
    for index, action in enumerate(actions):
        if action.enabled != (index in by_index):
            settings[f"action.{action.id}.enabled"] = index in by_index
        if by_index.get(index, action.price) != action.price:
            settings[f"action.{action.id}.price"] = by_index[index]
    return rulebook_of(change(book.rules, settings)) if settings else book
