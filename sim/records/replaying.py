"""Plays a record on the compiled rules, with the deck stacked so that its tiles come next."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.core import refusals
from sim.core.buying import can_replace
from sim.core.layout import CHANGE_TASK, CLAIM, DISCARDING, DRAW_MORE, DRAWING, MOVE, RECALL, ROTATE, SWAP
from sim.core.moves import ANSWER, action_of, subject_of
from sim.errors import InputError, LimitReached, RunError
from sim.game import Game, IllegalMove, Move, checks
from sim.game.game import game_at
from sim.game.notation import encode
from sim.game.position import prepare
from sim.game.recording import Entry
from sim.game.rulebook import index_of
from sim.game.table import Table
from sim.model import RuleSet
from sim.records.choices import Choices
from sim.records.files import read
from sim.records.form import Record
from sim.records.opening import hands_in, set_table

RESULTS = ("final", "final_by_feature", "tokens", "task_points", "winner")
TEAM_ONLY = ("rotatable", "movable", "done", "task_points", "winner")
MOVE_KEYS = ("x", "y", "rot", "spot", "figure", "recall_abbot", "action", "old")
PURCHASE_KEYS = {
    DRAW_MORE: ("drawn",),
    ROTATE: ("x", "y", "rot"),
    MOVE: ("from", "x", "y", "rot"),
    RECALL: ("x", "y", "spot"),
    CLAIM: ("x", "y", "spot"),
    CHANGE_TASK: ("old", "new"),
}


class Difference(RunError):
    """A well-formed record that the rules disagree with."""


@dataclass(frozen=True)
class Verdict:
    id: str
    line: int
    difference: str  # the first one; empty if the game agrees


def verify(path: Path | str, on_compile: Callable[[], None] = lambda: None) -> Iterator[Verdict]:
    for record in read(path):
        prepare(on_compile)
        try:
            _played(record, None)
            yield Verdict(record.id, record.line, "")
        except Difference as difference:
            yield Verdict(record.id, record.line, str(difference))


def replay(record: Record, rules: RuleSet | None = None) -> Game:
    """The game at the record's end. `rules` stands in for the sets that it names."""
    try:
        table = _played(record, rules)
    except Difference as difference:
        raise Difference(f"{record.where}: {difference}") from None
    return game_at(table, as_it_stands=True)


def _played(record: Record, rules: RuleSet | None) -> Table:
    try:
        table = set_table(record, rules)
        _give_hands(table, hands_in(record, table.book.rules))
        _Referee(table, record.parts).play()
    except InputError as error:
        raise InputError(f"{record.where}: {error}") from None
    return table


def _give_hands(table: Table, hands: list[list[int]]) -> None:
    rules = table.book.rules
    for team, hand in enumerate(hands):
        wanted = sorted(rules.team.hand if rules.team else (), reverse=True)
        if len(set(hand)) < len(hand) or sorted((rules.tasks[task].points for task in hand), reverse=True) != wanted:
            raise Difference(
                f"before turn 1: team {team}'s hand cannot be dealt: "
                f"a hand is different tasks worth {', '.join(map(str, wanted))}"
            )
    table.give_hands(hands)


class _Referee:
    def __init__(self, table: Table, parts: Mapping[str, Any]) -> None:
        self.table, self.position, self.now, self.parts = table, table.position, table.now, parts
        self.turns: list[Entry] = parts["turns"]
        self.needed = table.named_exactly(entry["tile"] for entry in self.turns)
        self.number = 0  # of the entry being played, from 1

    def play(self) -> None:
        for number, entry in enumerate(self.turns, 1):
            self.number = number
            try:
                self._play_entry(entry)
            except (IllegalMove, LimitReached) as reason:
                entry = self.turns[self.number - 1]
                what = entry.get("action") or f"tile {entry['tile']}"
                raise Difference(f"turn {self.number} (player {entry['player']}, {what[:60]}): {reason}") from None
        try:
            self._check_end()
        except (IllegalMove, LimitReached) as reason:
            raise Difference(f"after the last turn, {len(self.turns)}: {reason}") from None

    def _play_entry(self, entry: Entry) -> None:
        if self.position.over:
            raise IllegalMove(refusals.REASONS[refusals.GAME_OVER])
        if entry["player"] != self.now.seat:
            raise IllegalMove(f"it is player {self.now.seat}'s turn")
        choices = Choices(self.table, entry)
        if "discard" in entry:
            self._discard(entry)
        elif "action" in entry:
            self._buy(entry)
        else:
            self._place(entry)
        choices.make(self.parts.get("choices_made") if self.number == len(self.turns) else None)
        _compare(entry, checks.after_entry(self.table, placed="action" not in entry))

    def _hold(self, name: str) -> None:
        if self.now.phase == DRAWING:
            self.table.stack([name], self.needed)
            self.table.take(ANSWER)
        elif self.now.tile not in self.table.book.kinds_named(name):
            raise IllegalMove(f"the tile in hand is {self.position.tile_in_hand}, not {name}")

    def _discard(self, entry: Entry) -> None:
        self._hold(entry["tile"])
        if self.now.phase != DISCARDING:
            raise IllegalMove(f"the tile may not be discarded, because it fits in {checks.cells(self.position)} cells")
        self.table.take(ANSWER)

    def _place(self, entry: Entry) -> None:
        self._hold(entry["tile"])
        if self.now.phase == DISCARDING:
            raise IllegalMove("the tile fits nowhere, so it must be discarded")
        step = encode(self.position, _move(entry))
        self._refuse_team_keys(entry)
        _compare(entry, checks.before_placement(self.position, step))
        self.table.take(step)

    def _buy(self, entry: Entry) -> None:
        tables, actions = self.position.tables, self.table.book.rules.actions
        if not actions:
            raise IllegalMove("these rules have no actions on sale")
        effect = tables.actions[index_of("action", entry["action"], actions)].effect
        if missing := [key for key in PURCHASE_KEYS.get(effect, ()) if key not in entry]:
            raise InputError(f"turn {self.number}: the key {missing[0]!r} is missing")
        if effect != DRAW_MORE:
            self._hold(entry["tile"])
        draws_task = effect == CHANGE_TASK and not tables.change_is_chosen
        step = encode(self.position, _move(entry, new=None if draws_task else entry.get("new")))
        if effect == DRAW_MORE:
            self._draw_more(entry, step)
            return
        if "drawn" in entry:
            raise IllegalMove("this move takes no drawn")
        if effect == SWAP:
            self._stack_next_tile()
        elif draws_task:
            self._stack_task(entry, step)
        self.table.take(step)

    def _draw_more(self, entry: Entry, step: int) -> None:
        drawn, count = entry["drawn"], self.table.tiles_drawn_by(step)
        if len(drawn) != count:
            action = self.table.book.rules.actions[action_of(step)].id
            raise IllegalMove(f"{action} draws {count} tiles here, but drawn names {len(drawn)}")
        self.table.stack(drawn, self.needed.copy())
        self.table.take(step)
        self.table.take(encode(self.position, Move(keep=entry["tile"])))

    def _stack_next_tile(self) -> None:
        """After a swap it is the next entry that names the new tile, and is at fault if there is none such."""
        name = self.turns[self.number]["tile"] if self.number < len(self.turns) else self.parts.get("in_hand")
        number, self.number = self.number, min(self.number + 1, len(self.turns))
        self.table.stack([name] if name else [], self.needed)
        self.number = number

    def _stack_task(self, entry: Entry, step: int) -> None:
        new = index_of("task", entry["new"], self.table.book.rules.tasks)
        if not can_replace(self.position.tables, self.position.hand, subject_of(step), new):
            raise IllegalMove(refusals.REASONS[refusals.WRONG_NEW_TASK])
        self.table.put_task_on_top(new)

    def _refuse_team_keys(self, written: Mapping[str, Any]) -> None:
        for key in TEAM_ONLY:
            if key in written and not self.table.book.rules.team:
                raise IllegalMove(f"{key} belongs to team games only")

    def _check_end(self) -> None:
        if "in_hand" in self.parts:
            if self.position.over:
                raise IllegalMove("in_hand names a tile, but the game is over")
            self._hold(self.parts["in_hand"])
        given = [key for key in RESULTS if key in self.parts]
        if given and not self.position.over:
            left = self.now.left + (self.position.tile_in_hand is not None)
            raise IllegalMove(f"the record gives {given[0]}, but the game is not over; tiles left: {left}")
        self._refuse_team_keys(self.parts)
        _compare(self.parts, {"tokens": [{}] * self.position.state.players} | checks.results(self.position))


def _move(entry: Entry, new: str | None = None) -> Move:
    origin = entry.get("from")
    return Move(**{key: entry[key] for key in MOVE_KEYS if key in entry}, origin=origin and tuple(origin), new=new)


def _plain(key: str, value: Any) -> Any:
    if key in ("final_by_feature", "tokens"):
        return [{source: points for source, points in sorted(seat.items()) if points} for seat in value]
    return [sorted(tasks) for tasks in value] if key == "done" else value


def _compare(written: Mapping[str, Any], found: Mapping[str, Any]) -> None:
    for key, value in found.items():
        if key in written and _plain(key, written[key]) != _plain(key, value):
            theirs, ours = (json.dumps(_plain(key, side), ensure_ascii=False)[:600] for side in (written[key], value))
            raise IllegalMove(f"the record has {key} {theirs}, but the rules give {ours}")
