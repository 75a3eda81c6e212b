"""What a strategy is shown."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Generic, TypeVar

from sim.core import calls
from sim.core.layout import CHANGE_TASK, CHOOSING, DRAW_MORE, DRAWING, KEEPING, NONE, SWAP
from sim.core.state import Secrets
from sim.core.steps import change_table
from sim.game import firings, sights
from sim.game.kinds import KINDS
from sim.game.move import IllegalMove, Move
from sim.game.notation import decode, encode
from sim.game.position import Position, copied
from sim.game.seeds import as_seed
from sim.game.table import Table

Sample = TypeVar("Sample")  # the game that whoever makes a view builds on a sampled table


class View(Generic[Sample]):
    """All that the deciding seat may know, as it was when the view was made."""

    def __init__(self, table: Table, make_game: Callable[[Table], Sample]) -> None:
        self._position = table.position.copy()
        self._seating = replace(table.seating, names=()) if table.seating.names else table.seating
        self._past = None if table.log is None or table.dealt or table.book.rules.hand > 1 else tuple(table.log)
        self._make_game = make_game
        self._seat = table.now.decider
        self._steps: dict[int, int] = {}  # by the identity of each move that `legal_moves` made

    @property
    def seat(self) -> int:
        return self._seat

    @property
    def decision(self) -> str | None:
        """What is to be decided: "place", "stay", "second", "take-home", "choice", "draw" or "keep"."""
        position = self._position
        if position.now.phase == CHOOSING and all(move.take_home or move.decline for move in self._legal):
            return "take-home"
        return None if position.over else KINDS[position.now.phase].name

    @property
    def rule(self) -> str | None:
        """The rule that gives the choice at hand, if any. Where several offer one together, the first."""
        return self._position.asking_rule

    @property
    def extra_turn(self) -> bool:
        """Whether the present turn is an extra one."""
        return self._position.state.order.in_extra

    @property
    def tokens(self) -> list[dict[str, int]]:
        """For each seat, the tokens and titles that it has."""
        return firings.tokens(self._position)

    @property
    def tile(self) -> str | None:
        """The tile in hand."""
        return self._position.tile_in_hand

    @property
    def scores(self) -> list[int]:
        return self._position.scores

    @property
    def projected(self) -> list[int]:
        """The scores if the final scoring came now."""
        return self._position.projected()

    @cached_property
    def board(self) -> dict[sights.Cell, sights.Laid]:
        """The tile and rotation in each cell `(x, y)`."""
        return sights.board(self._position)

    @cached_property
    def features(self) -> list[sights.Feature]:
        """The roads, cities and fields."""
        return sights.features(self._position)

    @cached_property
    def figures(self) -> list[sights.Figure]:
        """The figures on the board."""
        return sights.figures(self._position)

    @property
    def pieces(self) -> list[sights.Pile]:
        """The pieces on the board, which belong to nobody."""
        return sights.piles(self._position)

    @property
    def captives(self) -> list[sights.Captive]:
        """The figures that other players hold."""
        return sights.captives(self._position)

    @property
    def held_tiles(self) -> list[dict[str, int]]:
        """For each seat, the tiles that it may yet lay in place of a draw."""
        return sights.held_tiles(self._position)

    @property
    def at_home(self) -> list[dict[str, int]]:
        """For each seat, how many of each figure it has left."""
        return sights.at_home(self._position)

    @cached_property
    def tiles_left(self) -> Counter[str]:
        """How many of each tile the deck holds, and the hands that are not in sight."""
        return sights.tiles_left(self._position)

    @property
    def tasks(self) -> list[str]:
        """The unfulfilled tasks of this seat's team."""
        return sights.open_tasks(self._position, self._position.hand)

    @property
    def done(self) -> list[list[str]]:
        """The tasks that each team has fulfilled."""
        return sights.done_tasks(self._position)

    def legal_moves(self) -> list[Move]:
        """Every legal move. Rotations that make no difference are listed once."""
        return list(self._legal)

    @cached_property
    def _legal(self) -> list[Move]:
        position = self._position
        steps = position.legal()
        moves = [decode(position, step) for step in steps]
        if position.now.phase in (KEEPING, CHOOSING):  # two tiles drawn, or two figures on a spot, may be alike
            return list(dict.fromkeys(moves))
        self._steps = dict(zip(map(id, moves), steps, strict=True))
        return moves

    def preview(self, move: Move) -> "Preview[Sample]":
        """The table just after a move, before anything is drawn."""
        return Preview(self, step_for(self, move))

    def sample(self, seed: int | None = None) -> Sample:
        """A game that stands as this one does, with the deck's order and the other team's tasks drawn anew."""
        return self._make_game(self._sampled(seed))

    def _sampled(self, seed: int | None) -> Table:
        position, secrets = self._position.copy(), Secrets()
        calls.deal_unseen(position.state, secrets, position.tables, position.hand, as_seed(seed))
        return Table(position, secrets, self._seating, None if self._past is None else list(self._past))

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_legal"} | {"_steps": {}}

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}: tile {self.tile}, scores {self.scores}>"


class Preview(View[Sample]):
    """A view of what a move would do. Whatever it would draw stays unknown, and so do the other team's tasks."""

    def __init__(self, view: View[Sample], step: int) -> None:
        self._before, self._step = view, step
        self._seat, self._make_game = view._seat, view._make_game
        self._position = _after(view._position, step, view._seat & 1)

    @property
    def decision(self) -> None:
        return None

    def legal_moves(self) -> list[Move]:
        return []

    def preview(self, move: Move) -> "Preview[Sample]":
        raise IllegalMove("a preview takes no further move: play on in its sample(seed)")

    def _sampled(self, seed: int | None) -> Table:
        table = self._before._sampled(seed)
        table.take(self._step)
        return table


def _after(before: Position, step: int, team: int) -> Position:
    position = before.copy()
    effect = position.effect_of(step)
    if effect in (DRAW_MORE, SWAP) or (effect == CHANGE_TASK and not position.tables.change_is_chosen):
        change_table(position.state, position.tables, step)
        position.now.tile = NONE if effect == SWAP else position.now.tile
    elif effect != DRAWING:
        secrets = Secrets()
        secrets.hands[team] = position.hand
        calls.apply(position.state, position.tables, secrets, step)
        position.hand = copied(secrets.hands[team])
    return position


def step_for(view: View, move: Move) -> int:
    """The packed step for a move that is legal in a view."""
    step = view._steps.get(id(move))
    return encode(view._position, move) if step is None else step


def position_in(view: View) -> Position:
    if not isinstance(view, View) or view.decision is None:
        raise IllegalMove("there is nothing to choose: give the view() of a game that is not over")
    return view._position
