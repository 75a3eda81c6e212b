"""Plays a record on the compiled rules, with the deck stacked so that its tiles come next."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from sim.core import refusals
from sim.core.buying import can_replace
from sim.core.layout import (
    CHANGE_TASK,
    CHOOSING,
    CLAIM,
    DISCARDING,
    DRAW_MORE,
    DRAWING,
    KEEPING,
    MOVE,
    RECALL,
    ROTATE,
    SWAP,
)
from sim.core.moves import ANSWER, DECLINE, action_of, subject_of
from sim.errors import InputError, LimitReached, RunError
from sim.game import Game, IllegalMove, Move, checks
from sim.game.choice_entries import FIGURE_STEP, Target, last_round_entry, targets_like
from sim.game.game import game_at
from sim.game.notation import encode
from sim.game.position import prepare
from sim.game.recording import Entry
from sim.game.rulebook import MEEPLE, index_of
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
    """It plays the entry of a tile together with the choices and rolls around it."""

    def __init__(self, table: Table, parts: Mapping[str, Any]) -> None:
        self.table, self.position, self.now, self.parts = table, table.position, table.now, parts
        self.turns: list[Entry] = parts["turns"]
        self.needed = table.named_exactly(entry["tile"] for entry in self.turns if "tile" in entry)
        self.numbers = {id(entry): number for number, entry in enumerate(self.turns, 1)}
        self.number = 0  # of the entry being played, from 1
        self.used = self.checked = 0  # how many entries have been used, and had their scores checked
        self.waiting: list[Entry] = []  # the choices that have been reached, and not yet used

    def play(self) -> None:
        starts = [place for place, entry in enumerate(self.turns) if "tile" in entry]
        self.waiting = self.turns[: starts[0] if starts else None]
        try:
            for start, end in pairwise([*starts, len(self.turns)]):
                self._play_entry(self.turns[start], self.turns[start + 1 : end])
            self._pass_last_turns()
        except (IllegalMove, LimitReached) as reason:
            entry = self.turns[self.number - 1]
            what = (
                entry.get("action") or entry.get("choice") or (f"tile {entry['tile']}" if "tile" in entry else "roll")
            )
            raise Difference(f"turn {self.number} (player {entry['player']}, {what[:60]}): {reason}") from None
        try:
            self._check_end()
        except (IllegalMove, LimitReached) as reason:
            raise Difference(f"after the last turn, {len(self.turns)}: {reason}") from None

    def _check_scores(self) -> None:
        """Those of the entries used so far, as the next is about to be or the turn has ended."""
        number = self.number
        for entry in self.turns[self.checked : self.used]:
            self.number = self.checked = self.checked + 1
            _compare(entry, {"scores": self.table.in_play.scores})
        self.number = number

    def _use(self, entry: Entry) -> None:
        self._check_scores()
        self.number, self.used = self.numbers[id(entry)], self.used + 1

    def _refuse_unused(self) -> None:
        for entry in self.waiting:
            self.number = self.numbers[id(entry)]
            raise IllegalMove(
                f"no rule gives player {entry['player']} that {'roll' if 'roll' in entry else 'choice'} now"
            )

    def _pass_last_turns(self) -> None:
        """Those of players who do not lay the tile that they hold."""
        while self.waiting and self.now.phase == DRAWING and self.now.may_decline:
            entry, due = self.waiting[0], last_round_entry(self.position)
            if "target" in entry or (entry["player"], entry.get("choice")) != (due["player"], due["choice"]):
                return
            self._use(self.waiting.pop(0))
            _compare(entry, due)
            self.table.take(DECLINE)
            self._check_scores()

    def _play_entry(self, entry: Entry, later: list[Entry]) -> None:
        self._pass_last_turns()
        self.number = self.numbers[id(entry)]
        if self.position.over:
            raise IllegalMove(refusals.REASONS[refusals.GAME_OVER])
        if entry["player"] != self.now.seat:
            raise IllegalMove(f"it is player {self.now.seat}'s turn")
        effect = self._effect_bought(entry) if "action" in entry else None
        if effect != DRAW_MORE:
            self._hold(entry["tile"], entry.get("drawn") if self.table.book.rules.hand > 1 else None)
        self._refuse_unused()
        self._use(entry)
        choices = Choices(self.table, entry, later, self._use)
        if "discard" in entry:
            self._discard()
        elif effect is not None:
            self._buy(entry, effect)
        else:
            self._place(entry, choices)
        is_last = self.numbers[id(entry)] + len(later) == len(self.turns)
        choices.make(self.parts.get("choices_made") if is_last else None)
        self.waiting = choices.later
        self._check_scores()
        self.number = self.numbers[id(entry)]
        after = checks.after_entry(self.table, placed="action" not in entry)
        _compare(entry, {key: value for key, value in after.items() if key != "scores"})

    def _hold(self, name: str, drawn: list[str] | None, most_choices: int | None = None) -> None:
        """Bring the game to where the mover has this tile in hand, and has made the choices that come before it."""
        table = self.table
        if self.now.phase == DRAWING:
            kind = table.book.kinds_named(name)[0]
            is_held = self.position.tables.kinds[kind].is_held
            step = encode(self.position, Move(held=name) if is_held else Move(draw=True))
            new, count = [name] if drawn is None else drawn, table.tiles_drawn_by(step)
            if count and len(new) != count:
                raise IllegalMove(f"the player draws {count} tiles here: name them under drawn")
            table.stack(new[:count], self.needed)
            table.take(step)
            if self.now.phase == KEEPING:
                table.take(encode(self.position, Move(keep=name)))
        if self.now.tile not in table.book.kinds_named(name):
            raise IllegalMove(f"the tile in hand is {self.position.tile_in_hand}, not {name}")
        choices = Choices(table, {}, self.waiting, self._use)
        choices.make(most_choices)
        self.waiting = choices.later

    def _discard(self) -> None:
        if self.now.phase != DISCARDING:
            raise IllegalMove(f"the tile may not be discarded, because it fits in {checks.cells(self.position)} cells")
        self.table.take(ANSWER)

    def _place(self, entry: Entry, choices: Choices) -> None:
        if self.now.phase == DISCARDING:
            raise IllegalMove("the tile fits nowhere, so it must be discarded")
        if "drawn" in entry and self.table.book.rules.hand == 1:
            raise InputError(f"turn {self.number}: a placement has no 'drawn': remove it")
        bare = {key: value for key, value in entry.items() if key not in ("spot", "figure")}
        try:
            step = encode(self.position, _move(entry))
        except IllegalMove as refusal:
            if "spot" not in entry or not self.position.tables.offers:
                raise
            step, choices.by_rule = encode(self.position, _move(bare)), entry | {"refusal": refusal}
        self._refuse_team_keys(entry)
        _compare(entry, checks.before_placement(self.position, step))
        figure = next((each for each in choices.later if each.get("choice") == FIGURE_STEP), None)
        self.table.take(self._with_later_figure(bare, figure, choices) if figure and "spot" not in entry else step)

    def _with_later_figure(self, placement: Entry, entry: Entry, choices: Choices) -> int:
        """A figure on the new tile is put with it. One that goes elsewhere is left to the rule that offers that."""
        position, target, bare = self.position, entry.get("target", {}), encode(self.position, _move(placement))
        choices.on_new_tile = checks.spots_for(position, bare, entry.get("figure", MEEPLE))
        if not target:
            choices.use(entry)
        elif (target.get("x"), target.get("y")) == (placement["x"], placement["y"]) and "rule" not in entry:
            try:
                step = encode(position, _move(placement | {"spot": target.get("spot"), "figure": entry.get("figure")}))
            except IllegalMove:
                return bare
            choices.use(entry)
            _compare(entry, {"options": len(choices.on_new_tile | self._by_rules(bare, entry))})
            return step
        return bare

    def _by_rules(self, bare: int, entry: Entry) -> set[Target]:
        """Where else the figure of an entry could have gone."""
        other = self.table.copy()
        other.take(bare)
        is_offered = other.now.phase == CHOOSING
        return targets_like(other.position, FIGURE_STEP, entry.get("figure", MEEPLE)) if is_offered else set()

    def _effect_bought(self, entry: Entry) -> int:
        if not (actions := self.table.book.rules.actions):
            raise IllegalMove("these rules have no actions on sale")
        effect = self.position.tables.actions[index_of("action", entry["action"], actions)].effect
        if missing := [key for key in PURCHASE_KEYS.get(effect, ()) if key not in entry]:
            raise InputError(f"turn {self.number}: the key {missing[0]!r} is missing")
        return effect

    def _buy(self, entry: Entry, effect: int) -> None:
        tables = self.position.tables
        draws_task = effect == CHANGE_TASK and not tables.change_is_chosen
        step = encode(self.position, _move(entry, new=None if draws_task else entry.get("new")))
        if effect == DRAW_MORE:
            self._draw_more(entry, step)
            return
        if "drawn" in entry and self.table.book.rules.hand == 1:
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
        later = next((entry for entry in self.turns[self.number :] if "tile" in entry), None)
        name = later["tile"] if later else self.parts.get("in_hand")
        number, self.number = self.number, self.numbers[id(later)] if later else self.number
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
            self._hold(self.parts["in_hand"], self.parts.get("drawn"), len(self.waiting))
        self._refuse_unused()
        given = [key for key in RESULTS if key in self.parts]
        if given and not self.position.over:
            left = self.now.left + (self.position.tile_in_hand is not None)
            raise IllegalMove(f"the record gives {given[0]}, but the game is not over; tiles left: {left}")
        self._refuse_team_keys(self.parts)
        found: dict[str, Any] = {"tokens": [{}] * self.position.state.players} | checks.results(self.position)
        rules, named = self.table.book.rules, {name for held in self.parts.get("tokens", ()) for name in held}
        won = named.union(*((rule.gain, rule.record, rule.take) for rule in rules.rules))  # others need not be given
        found["tokens"] = [{name: number for name, number in held.items() if name in won} for held in found["tokens"]]
        _compare(self.parts, found)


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
