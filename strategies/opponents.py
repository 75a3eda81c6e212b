"""Any player, plug-ins too, as the opponent of people in a single game."""

from collections.abc import Callable, Sequence
from typing import Any

from sim.errors import RunError
from sim.game import IllegalMove, Move, View
from sim.game.notation import decode
from sim.game.view import position_in, step_for
from sim.model import RuleSet
from strategies import minds, warmup
from strategies.lineup import Player
from strategies.plugins import seats
from strategies.plugins.coins import seeded_copy
from strategies.plugins.loading import FAULTS, chooser, fault_in_words, load


def prepare(players: Sequence[Player], rules: RuleSet, on_compile: Callable[[], None]) -> None:
    """Load the machine code for single games with these players."""
    deciders = [entry for player in players if not player.plugin for entry in minds.deciders_of(player, rules)]
    warmup.prepare([*warmup.STEPS, *deciders, *warmup.entries_of(players, rules)], on_compile)
    seats.prepare(players)


class Opponent:
    def __init__(self, player: Player, rules: RuleSet, players: int) -> None:
        self._player, self._rules = player, rules
        self._mind = seats.mind_of(player) if player.plugin else minds.mind_of(player, rules, players)
        self._in_python: Callable[[View], Any] | None = None

    def choose(self, view: View, key: int) -> Move:
        """`key` decides its ties and its chances. A plug-in that fails raises `RunError`."""
        player, position = self._player, position_in(view).copy()
        self._mind.stream.state, self._mind.hand = key, position.hand
        arguments = position.state, position.tables, self._mind, minds.workspace_for(position.tables)
        if not player.plugin:
            step = minds.deciders_of(player, self._rules)[0](*arguments)
            return decode(position_in(view), step)
        try:
            if player.plugin.compiled:
                return decode(position_in(view), load(player.plugin).entry(*arguments))
            self._in_python = self._in_python or chooser(seeded_copy(load(player.plugin), key))
            move: Move = self._in_python(view)
        except FAULTS as error:
            raise RunError(f"the strategy {player.name} failed: {fault_in_words(error, player.plugin)}") from None
        try:
            step_for(view, move)
        except IllegalMove as reason:
            raise RunError(f"the strategy {player.name} chose {move!r:.200}, which is illegal: {reason}") from None
        return move
