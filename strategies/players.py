"""The compiled players, one decision at a time: for programs that step through a `Game`, and for replays."""

import warnings
from functools import lru_cache

from sim.core.layout import NONE
from sim.errors import InputError
from sim.game import Move, View
from sim.game.notation import decode
from sim.game.position import Position, copied
from sim.game.rulebook import Rulebook
from sim.game.seeds import as_seed
from sim.game.view import position_in
from sim.sets import load_rules
from strategies import minds, roster
from strategies.core.choosing.ranking import MAX_RANKED
from strategies.core.mind import Mind
from strategies.core.players.workspace import Workspace
from strategies.lineup import Player


def _decide(position: Position, player: Player, mind: Mind, wanted: int) -> tuple[int, Workspace]:
    space = minds.workspace_for(position.tables)
    space.wanted, mind.hand = wanted, position.hand
    position = position.copy()
    step = minds.deciders_of(player, position.book.rules)[0](position.state, position.tables, mind, space)
    space.wanted = 0
    return step, space


class Strategy:
    """A built-in strategy or a weights file. It adapts to the rules of whichever game it is shown."""

    def __init__(self, name: str, seed: int | None) -> None:
        self.name = name
        self._state, self._wish = as_seed(seed), (NONE, 0)
        self._seated: tuple[Rulebook, Player, Mind] | None = None

    def choose(self, view: View) -> Move:
        position = position_in(view)
        if not self._seated or self._seated[0] is not position.book:
            rules = position.book.rules
            player = roster.player(self.name, rules)
            self._seated = position.book, player, minds.mind_of(player, rules, position.state.players)
        _, player, mind = self._seated
        mind.stream.state, (mind.wish, mind.wish_turn) = self._state, self._wish
        step, _ = _decide(position, player, mind, 0)
        self._state, self._wish = mind.stream.state, (mind.wish, mind.wish_turn)
        return decode(position, step)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_seated": None}

    def __repr__(self) -> str:
        return f"strategy({self.name!r})"


def strategy(name: str, seed: int | None = None) -> Strategy:
    """A built-in strategy or a weights file, with `choose(view)`. `seed` decides its ties and its chances."""
    if not isinstance(name, str):
        raise InputError(f"a strategy's name must be text, such as 'expert', not {name!r:.60}")
    if roster.player(name, load_rules(["base"])).plugin:
        raise InputError(f"{name} is a plug-in: import it, and call its own choose(view)")
    for note in roster.notes_on(name):
        warnings.warn(note, stacklevel=2)
    return Strategy(name, seed)


@lru_cache(maxsize=16)
def _judge(book: Rulebook, player: Player, seats: int) -> tuple[Player, Mind]:
    """Players without values of their own are judged by `expert`. Nobody slips or overlooks."""
    if player.brain not in ("greedy", "expert", "search"):
        player = roster.player("expert", book.rules)
    player = roster.reweigh(player, {"habit.slip": 0.0, "habit.overlook": 0.0})
    player = player.model_copy(update={"brain": "expert"}) if player.brain == "search" else player
    return player, minds.mind_of(player, book.rules, seats)


def best_moves(position: Position, player: Player, count: int) -> list[tuple[int, float]]:
    """The steps that a player values most, best first, each with its gain in points."""
    player, mind = _judge(position.book, player, position.state.players)
    _, space = _decide(position, player, copied(mind), min(count, MAX_RANKED) - 1)
    ranking = space.choice
    return [(ranking.moves[place], ranking.values[place]) for place in range(min(count, ranking.count))]
