"""One game, played move by move."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from sim.core.state import Limits
from sim.errors import InputError
from sim.game import recording, sights
from sim.game.move import IllegalMove, Move
from sim.game.notation import encode
from sim.game.rulebook import open_rulebook
from sim.game.seeds import as_seed
from sim.game.table import Seating, Table
from sim.game.view import View
from sim.sets.values import as_bool, as_int


class Game:
    """A game on the same compiled rules that play the batches. Steps without a choice are taken by themselves.

    >>> game = Game(sets=["base"], players=2, deck=["U"])
    >>> game.play(Move(x=1, y=0, rot=1, spot="road:W"))
    >>> game.seat, game.scores
    (1, [0, 0])

    `players` is 2 by default, or 4 with `team`. The tiles in `deck` are drawn first, in that order, and any others
    follow as `seed` shuffles them. `rules` takes the keys of `--rule`.
    """

    def __init__(
        self,
        sets: Sequence[str] = ("base",),
        players: int | None = None,
        seed: int | None = None,
        *,
        deck: Sequence[str] | None = None,
        team: bool = False,
        rules: Mapping[str, object] | None = None,
    ) -> None:
        if not isinstance(rules, Mapping | None):
            raise InputError('rules must be a dict, such as {"role.miller.points": 4}')
        book = open_rulebook(sets, as_bool(team), rules or {})
        seats = (4 if book.rules.team else 2) if players is None else as_int(players)
        book.check_players(seats)
        self._table = Table.deal(book, Seating((Limits(),) * seats), as_seed(seed))
        if deck is not None:
            _stack(self._table, deck.replace(",", " ").split() if isinstance(deck, str) else list(map(str, deck)))
        self._table.take_forced_steps()

    @classmethod
    def _at(cls, table: Table) -> Self:
        game = cls.__new__(cls)
        game._table = table
        table.take_forced_steps()
        return game

    @property
    def over(self) -> bool:
        return self._table.position.over

    @property
    def seat(self) -> int:
        """Who decides next."""
        return self._table.now.decider

    @property
    def tile(self) -> str | None:
        """The tile in hand."""
        return self._table.position.tile_in_hand

    @property
    def scores(self) -> list[int]:
        return self._table.position.scores

    @property
    def winners(self) -> list[int]:
        """The seats that won or share the win, once the game is over."""
        return sights.winners(self._table.position)

    def view(self) -> View["Game"]:
        """What the deciding seat may know."""
        return View(self._table, self._at)

    def legal_moves(self) -> list[Move]:
        return self.view().legal_moves()

    def play(self, move: Move) -> None:
        """Make a move. An illegal one raises `InputError` with the reason, and changes nothing."""
        try:
            step = encode(self._table.position, move)
        except IllegalMove as reason:
            raise IllegalMove(f"{move!r:.200} is illegal: {reason}") from None
        self._table.take(step)
        self._table.take_forced_steps()

    def record(self) -> dict[str, Any]:
        """The game so far, as `carcasim verify` reads it."""
        return recording.write(self._table)

    def __copy__(self) -> Self:
        return self._at(self._table.copy())

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def __repr__(self) -> str:
        stage = "over" if self.over else f"seat {self.seat} to move, {self._table.now.left} tiles left"
        return f"<Game: {stage}, scores {self.scores}>"


def _stack(table: Table, names: list[str]) -> None:
    try:
        table.stack(names, table.named_exactly(names))
    except IllegalMove as reason:
        raise InputError(f"deck: {reason}") from None


def table_of(game: Game) -> Table:
    return game._table


def game_at(table: Table, *, as_it_stands: bool = False) -> Game:
    """The game on a table. `as_it_stands` draws no further tile, for a record that stops early."""
    if not as_it_stands:
        return Game._at(table)
    game = Game.__new__(Game)
    game._table = table
    return game
