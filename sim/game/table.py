"""A game under way, secrets and all, with a log from which it can be played again."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.core import calls, refusals
from sim.core.chance import next_task, take_task
from sim.core.drawing import is_waiting, tiles_to_draw
from sim.core.jit import clear
from sim.core.layout import CHANGE_TASK, DISCARDING, DRAW_MORE, DRAWING, NONE, ROLLING, SWAP
from sim.core.moves import BUY, DECLINE, NO_MOVE, action_of, cell_of, subject_of, verb_of
from sim.core.state import Hand, Limits, Secrets
from sim.core.steps import forced_move
from sim.core.tape import Reader
from sim.errors import LimitReached
from sim.game.breaches import limit_reached
from sim.game.move import IllegalMove
from sim.game.position import Position, copied
from sim.game.rulebook import Rulebook


@dataclass(frozen=True)
class Seating:
    """What is settled before the deal, beside the rules."""

    limits: tuple[Limits, ...]  # one for each seat
    play_on: bool = False
    names: tuple[str, ...] = ()


class Logged(NamedTuple):
    """A step, its effect, and what chance brought in it."""

    step: int
    effect: int
    drawn: tuple[int, ...] = ()
    new_task: int = NONE
    face: int = NONE
    roll: int | None = None


class Table:
    _breach = ""  # why the game cannot go on

    def __init__(self, position: Position, secrets: Secrets, seating: Seating, log: list[Logged] | None) -> None:
        self.position, self.secrets, self.seating = position, secrets, seating
        self.book, self.now = position.book, position.now
        self.log = log  # None where the earlier steps are not known
        self.dealt = self.hands()
        self.reshuffled = False
        self._before_final: Position | None = None
        self._show_hand()

    @classmethod
    def deal(cls, book: Rulebook, seating: Seating, seed: int = 0, deal: int = 0) -> "Table":
        book.check_players(len(seating.limits))
        position, secrets = Position(book, Hand()), Secrets()
        state = position.state
        state.players, state.play_on = len(seating.limits), seating.play_on
        state.is_watched = True
        clear(state.teams)
        for seat, limits in enumerate(seating.limits):
            state.limits[seat] = limits
        calls.start(state, book.tables, secrets, seed, deal)
        return cls(position, secrets, seating, [])

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self.now = self.position.now
        self._show_hand()

    def copy(self) -> "Table":
        twin = Table(self.position.copy(), copied(self.secrets), self.seating, None)
        twin.log = None if self.log is None else list(self.log)
        twin.dealt, twin.reshuffled, twin._before_final = self.dealt, self.reshuffled, self._before_final
        twin._breach = self._breach
        return twin

    def from_the_start(self) -> "Table":
        """A table on which `repeat` can take the logged steps again."""
        table = Table.deal(self.book, self.seating)
        if self.book.rules.team:
            table.give_hands(self.dealt)
        return table

    def hands(self) -> tuple[tuple[int, ...], ...]:
        hands = (self.secrets.hands[team] for team in range(2 if self.book.rules.team else 0))
        return tuple(tuple(hand.tasks[place] for place in range(hand.size)) for hand in hands)

    def give_hands(self, hands: Sequence[Sequence[int]]) -> None:
        for team, tasks in enumerate(hands):
            clear(self.secrets.hands[team])
            for task in tasks:
                take_task(self.secrets.hands[team], self.book.tables, task)
        self.dealt = self.hands()
        self._show_hand()

    def _show_hand(self) -> None:
        self.position.hand = self.secrets.hands[self.now.decider & 1]

    @property
    def in_play(self) -> Position:
        """The position without the final scoring."""
        return self._before_final if self._before_final and self.position.over else self.position

    def take(self, step: int) -> None:
        """Take a legal step. One that passes a limit raises `LimitReached`, and so does every step after it."""
        if self._breach:
            raise LimitReached(self._breach)
        logged, drawing = self._with_new_task(step), self.tiles_drawn_by(step)
        die = (
            self.book.tables.rules[self.now.source - self.book.tables.claim_count].faces
            if logged.effect == ROLLING
            else None
        )
        may_end = self.now.left == 0 and verb_of(step) != BUY and (logged.effect != DRAWING or step == DECLINE)
        self._before_final = self._without_final_scoring(step) if may_end else None
        calls.apply(self.position.state, self.book.tables, self.secrets, step)
        drawn = [self.now.drawn[index] for index in range(self.now.drawn_count)] or [self.now.tile]
        logged = logged._replace(drawn=tuple(drawn[len(drawn) - drawing :]))
        if die:
            face = self.position.state.ledger.flow.face
            logged = logged._replace(face=face, roll=die.of[face])
        self.reshuffled |= bool(logged.drawn) and logged.effect != DRAWING
        if self.log is not None:
            self.log.append(logged)
        if self.dealt:
            self._show_hand()
        if self.position.state.breach.limit:
            self._breach = str(limit_reached(self.book.rules, self.position.state.breach))
            raise LimitReached(self._breach)

    def _without_final_scoring(self, step: int) -> Position:
        """The step taken on a copy that believes a tile to be left."""
        twin = self.position.copy()
        twin.now.left = 1
        calls.apply(twin.state, self.book.tables, copied(self.secrets), step)
        twin.now.left = 0
        return twin

    def take_forced_steps(self) -> None:
        while self.now.phase in (DRAWING, DISCARDING, ROLLING):
            step = forced_move(self.position.state, self.book.tables)
            if step == NO_MOVE:
                return
            self.take(step)

    def follow(self, stored: bytes) -> None:
        """Play a whole game from its stored moves. Raises ValueError where they do not fit."""
        reader, position = Reader(stored), self.position
        self.take_forced_steps()
        while not position.over:
            step = reader.read_move(position.state, position.tables)
            if reason := position.refusal(step):
                raise ValueError(f"one is illegal: {refusals.REASONS[reason]}")
            self.take(step)
            self.take_forced_steps()
        if reader:
            raise ValueError("they go on after the end")

    def repeat(self, logged: Logged) -> None:
        for depth, kind in enumerate(logged.drawn):
            self._lift(kind, depth)
        if logged.new_task != NONE:
            self.put_task_on_top(logged.new_task)
        self.secrets.loaded = 1 + logged.face
        self.take(logged.step)

    def tiles_drawn_by(self, step: int) -> int:
        effect = self.position.effect_of(step)
        if effect == DRAW_MORE:
            return min(self.book.tables.actions[action_of(step)].tiles, self.now.left)
        if effect == DRAWING and step != DECLINE and not subject_of(step):
            return tiles_to_draw(self.position.state, self.book.tables)
        return int(effect == SWAP)

    def _with_new_task(self, step: int) -> Logged:
        tables, effect = self.book.tables, self.position.effect_of(step)
        if effect == CHANGE_TASK:
            drawn = next_task(self.secrets, tables, self.now.seat & 1, tables.tasks[subject_of(step)].points)
            return Logged(step, effect, new_task=cell_of(step) if tables.change_is_chosen else drawn)
        return Logged(step, effect)

    def put_task_on_top(self, task: int) -> None:
        order = self.secrets.task_order[self.now.seat & 1]
        place = next(place for place in range(self.book.tables.task_count) if order[place] == task)
        order[0], order[place] = task, order[0]

    def named_exactly(self, names: Iterable[str]) -> Counter[int]:
        """How often each kind is the first choice for a name."""
        wanted: Counter[int] = Counter()
        for name in names:
            with suppress(IllegalMove):  # it is refused in its turn
                wanted[self.book.kinds_named(name)[0]] += 1
        return wanted

    def stack(self, names: Sequence[str], needed_later: Counter[int]) -> None:
        """Put these tiles on top of the deck, the first uppermost. One that has run out yields to a spare twin."""
        deck, piles = self.secrets.deck, self.book.piles
        top = self.now.left - self.now.in_hands - 1
        left = Counter(deck[place] for place in range(top + 1))
        for depth, name in enumerate(names):
            kinds = self.book.kinds_named(name)
            spare = max(kinds, key=lambda kind: (left[kind] > 0, left[kind] - needed_later[kind]))
            kind = kinds[0] if left[kinds[0]] else spare
            if left[kind] == 0:
                raise IllegalMove(f"no tile {name} is left in the deck")
            due = deck[top - depth]
            if piles[kind] != piles[due] and not self.reshuffled:
                raise IllegalMove(f"the tile {name} cannot come yet: {self._why_later(due)}")
            if self._is_waiting(kind) and not all(self._is_waiting(k) for k in +left if piles[k] == piles[kind]):
                after = " or ".join(self.book.rules.tiles[kind].after)
                raise IllegalMove(f"the tile {name} cannot come yet: no tile with {after} has been laid")
            left[kind] -= 1
            needed_later[kinds[0]] -= 1
            self._lift(kind, depth)

    def _is_waiting(self, kind: int) -> bool:
        return is_waiting(self.position.state, self.book.tables, kind)

    def _why_later(self, due: int) -> str:
        tile = self.book.rules.tiles[due]
        if tile.pile == "river":
            return "the river is laid first, in its order, and its end last"
        return "it lies lower in the deck than those that are due"

    def _lift(self, kind: int, depth: int) -> None:
        deck, target = self.secrets.deck, self.now.left - self.now.in_hands - 1 - depth
        place = next(place for place in range(target, -1, -1) if deck[place] == kind)
        deck[target], deck[place] = kind, deck[target]
