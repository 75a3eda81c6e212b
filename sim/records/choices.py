"""The decisions that go with a placement or a purchase, as its entry and those after it give them.

What they do not name is declined. An entry is used when the rules ask for it, so a figure may be written after a choice
that the rules here take later.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from sim.core.chance import faces_left
from sim.core.decisions import NOTHING
from sim.core.jit import bits
from sim.core.layout import ADDING, CHOOSING, KEEPING, ROLLING, STAYING
from sim.core.moves import ANSWER, DECLINE, cell_of, rule_of
from sim.game import IllegalMove, Move
from sim.game.answers import all_parts, decode_answer, matching_answers, rule_answered
from sim.game.choice_entries import Target, names_of, targets_like
from sim.game.firings import firings
from sim.game.kinds import FOLLOWING
from sim.game.notation import encode, figure_named
from sim.game.recording import Entry, asked_figure
from sim.game.table import Table


class Choices:
    def __init__(self, table: Table, entry: Entry, later: Sequence[Entry], on_use: Callable[[Entry], None]) -> None:
        """Before the entry's own step is taken. `on_use` is called just before one of the `later` entries is."""
        self.table, self.position, self.later, self.on_use = table, table.position, list(later), on_use
        self.stayers: list[Any] = entry.get("stay", [])
        self.asked: list[Any] = []
        self.second: dict[str, Any] | None = entry.get("second")
        self.to_send: list[dict[str, Any]] = list(entry.get("take_home", []))
        self.stood = [named for named in self.to_send if self._stands(named)]
        self.reason = "no rule lets a figure be sent home now"
        self.by_rule: Entry = {}  # a spot in the placement that only a rule offers, and why it is no usual one
        self.on_new_tile: set[Target] = set()  # where the turn's figure could have gone without any rule

    def make(self, most: int | None) -> None:
        """All of them, or the first few of a record that stops among them."""
        made, ways = 0, {STAYING: self._stay, ADDING: self._add, CHOOSING: self._choose, ROLLING: self._roll}
        while self.table.now.phase in FOLLOWING - {KEEPING} and made != most:
            made += 1
            self.table.take(ways[self.table.now.phase]())
        self._check_stayers()
        if self.by_rule:
            raise self.by_rule["refusal"]
        if self.second:
            raise IllegalMove("second names a figure, but none may follow now")
        sent_by_rule = any(firing.sent_home for firing in firings(self.position))
        for named in self.to_send:
            if not (sent_by_rule and named in self.stood and not self._stands(named)):
                raise IllegalMove(f"take_home names {named['spot'][:60]} at {named['x']},{named['y']}: {self.reason}")

    def use(self, entry: Entry) -> None:
        self.later = [other for other in self.later if other is not entry]
        self.on_use(entry)

    def _stands(self, named: dict[str, Any]) -> bool:
        with suppress(IllegalMove):
            return figure_named(self.position, (named["x"], named["y"]), named["spot"], named.get("figure")) >= 0
        return False

    def _stay(self) -> int:
        figure = asked_figure(self.position)
        self.asked += [figure, figure["player"]]
        return DECLINE if figure in self.stayers or figure["player"] in self.stayers else ANSWER

    def _check_stayers(self) -> None:
        for place, stayer in enumerate(self.stayers):
            player = stayer if isinstance(stayer, int) else stayer["player"]
            if stayer not in self.asked:
                raise IllegalMove(f"stay names player {player}, who has no figure that may stay now")
            if stayer in self.stayers[:place]:
                raise IllegalMove(f"stay names player {player} twice")

    def _add(self) -> int:
        second, self.second = self.second, None
        try:
            return encode(self.position, Move(second=True, **second)) if second else DECLINE
        except IllegalMove as reason:
            raise IllegalMove(f"second: {reason}") from None

    def _roll(self) -> int:
        rule, seat = (
            self.position.tables.rules[self.table.now.source - self.position.tables.claim_count],
            self.table.now.decider,
        )
        if not (entry := next((each for each in self.later if "roll" in each and each["player"] == seat), None)):
            raise IllegalMove(f"the rule {self.position.asking_rule} makes player {seat} roll, and no entry says what")
        self.use(entry)
        faces = [face for face in bits(faces_left(self.position.state, rule)) if rule.faces.of[face] == entry["roll"]]
        if not faces:
            raise IllegalMove(f"{entry['roll']} cannot come up for the rule {self.position.asking_rule} now")
        self.table.secrets.loaded = 1 + faces[0]
        return ANSWER

    def _choose(self) -> int:
        position, seat = self.position, self.table.now.decider
        legal = [step for step in position.legal() if step != DECLINE]
        for find in (self._from_placement, self._from_take_home, self._from_entry):
            if (step := find(legal)) is not None:
                return step
        if position.refusal(DECLINE):
            what = (
                "send a figure home, and take_home names none it may"
                if all_parts(position, legal[0])["take_home"]
                else "choose, and no entry says how"
            )
            raise IllegalMove(f"the rule {position.asking_rule} makes player {seat} {what}")
        return DECLINE

    def _from_placement(self, legal: list[int]) -> int | None:
        """A corner, or a marking at which a rule offers a roll."""
        named = self.by_rule
        for step in legal if named else ():
            parts, rule = all_parts(self.position, step), rule_answered(self.position, step)
            is_there = (
                parts.get("spot", "").lower() == named["spot"].lower()
                and parts.get("x") == named["x"]
                and parts.get("y") == named["y"]
            )
            is_start = cell_of(step) == NOTHING and any(name.endswith(named["spot"].lower()) for name in rule.at)
            if (
                rule.instead_of_figure
                and (is_there or is_start)
                and parts.get("figure") == named.get("figure", "meeple")
            ):
                self.by_rule = {}
                return step
        return None

    def _from_take_home(self, legal: list[int]) -> int | None:
        for named in (
            named for named in self.to_send if named.get("player", self.table.now.decider) == self.table.now.decider
        ):
            move = Move(**{key: value for key, value in named.items() if key != "player"}, take_home=True)
            try:
                step = encode(self.position, move)
            except IllegalMove as reason:
                self.reason = str(reason)
                continue
            self.to_send.remove(named)
            return step
        return None

    def _from_entry(self, legal: list[int]) -> int | None:
        """The first of this player's that has the name of an answer, unless a roll comes before it."""
        position, seat = self.position, self.table.now.decider
        for entry in self.later:
            if "roll" in entry:
                break
            named = [step for step in legal if entry["choice"] in names_of(position, step)]
            named = [step for step in named if entry.get("rule") in (None, rule_answered(position, step).id)]
            if entry["player"] == seat and named:
                self.use(entry)
                return self._step_for(entry, named)
        return None

    def _step_for(self, entry: Entry, named: list[int]) -> int:
        position, name = self.position, entry["choice"]
        is_removal = bool(rule_answered(position, named[0]).remove)
        if "target" not in entry:
            step = named[0] if is_removal and name != rule_answered(position, named[0]).id else DECLINE
            if position.refusal(step):
                raise IllegalMove(f"the rule {position.asking_rule} leaves a choice, but it may not be declined")
        else:
            parts = {key: entry[key] for key in ("figure",) if key in entry} | entry["target"]
            found = [step for step in matching_answers(position, Move(**parts)) if step in named]
            if not found:
                raise IllegalMove(f"the rule {rule_answered(position, named[0]).id} does not allow that target")
            step = min(found, key=lambda each: (decode_answer(position, each).figure is not None, rule_of(each)))
        figure = None if step == DECLINE else all_parts(position, step).get("figure")
        targets = targets_like(position, name, figure) | (self.on_new_tile if name == "figure" else set())
        if entry.get("options", len(targets)) != len(targets):
            raise IllegalMove(f"the record has options {entry['options']}, but the rules give {len(targets)}")
        return step
