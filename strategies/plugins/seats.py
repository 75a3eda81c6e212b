"""Answers the loop for the seats that plug-ins play in Python, and puts a plug-in's failure into words."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sim.core import calls
from sim.core.jit import Entry
from sim.core.state import Limits
from sim.game import IllegalMove, View, recording
from sim.game.game import game_at
from sim.game.position import copied
from sim.game.rulebook import rulebook_of
from sim.game.table import Seating, Table
from sim.game.view import step_for
from strategies.core.batch.loop import Batch
from strategies.core.mind import IN_PYTHON, Mind
from strategies.core.players.workspace import Workspace
from strategies.lineup import Match, Player, Plugin
from strategies.plugins import services
from strategies.plugins.coins import seeded_copy
from strategies.plugins.compiling import Compiled
from strategies.plugins.loading import FAULTS, PluginFailure, chooser, fault_in_words, load

SECONDS_PER_TURN = {False: 5e-4, True: 3e-5}  # nominal, in Python and compiled
VIEW_ENTRIES = (
    calls.start, calls.apply, calls.refusal, calls.list_moves, calls.copy_game, calls.deal_unseen, calls.finish,
)  # fmt: skip


def cost(plugin: Plugin) -> float:
    return SECONDS_PER_TURN[plugin.compiled]


def entries_of(plugin: Plugin) -> Sequence[Entry[..., Any]]:
    """What a plug-in's view calls. One that cannot be loaded says so here, before any wait for the compiler."""
    load(plugin)
    return services.ENTRIES if plugin.compiled else VIEW_ENTRIES


def prepare(players: Iterable[Player]) -> None:
    """Compile the plug-ins' own code, which is never stored."""
    for player in players:
        if player.plugin and player.plugin.compiled:
            load(player.plugin).entry.prepare()


class _ViewWithoutTasks(View):
    @property
    def tasks(self) -> list[str]:
        return []


def mind_of(player: Player) -> Mind:
    assert player.plugin
    decider = load(player.plugin).entry.address if player.plugin.compiled else IN_PYTHON
    return Mind(decider=decider, ignores_tasks=player.ignores_tasks)


class Seats:
    """One game of a batch, followed step by step on a table that views and records can be made from."""

    def __init__(self, match: Match, batch: Batch, space: Workspace) -> None:
        self.number = batch.played
        self._batch, self._space = batch, space
        self._deal, self._seating = batch.first_deal + batch.played // batch.seatings, batch.played % batch.seatings
        self._players = [match.players[batch.entries[seat]] for seat in range(len(match.players))]
        limits: tuple[Limits, ...] = tuple(copied(batch.game.limits[seat]) for seat in range(len(match.players)))
        seating = Seating(limits, match.play_on, tuple(player.name for player in self._players))
        self._table = Table.deal(rulebook_of(match.rules), seating, batch.seed, self._deal)
        self._steps = 0
        self._choosers: dict[int, Callable[[View], Any]] = {}

    def answer(self) -> int:
        """The legal step of the plug-in that the loop waits for."""
        batch, table = self._batch, self._table
        for index in range(self._steps, batch.step_count):
            table.take(batch.steps[index])
        self._steps = batch.step_count
        seat = table.now.decider
        player, mind = self._players[seat], batch.minds[batch.entries[seat]]
        assert player.plugin
        view = (_ViewWithoutTasks if player.ignores_tasks else View)(table, game_at)
        try:
            if player.plugin.compiled:  # called from here, it can raise
                strategy: Compiled = load(player.plugin)
                return strategy.entry(batch.game, table.book.tables, mind, self._space)
            if seat not in self._choosers:
                self._choosers[seat] = chooser(seeded_copy(load(player.plugin), mind.stream.state))
            move = self._choosers[seat](view)
        except FAULTS as error:
            raise self._failure(player, fault_in_words(error, player.plugin)) from error
        try:
            return step_for(view, move)
        except IllegalMove as reason:
            raise self._failure(player, f"it chose {move!r:.200}, which is illegal: {reason}") from None

    def _failure(self, player: Player, fault: str) -> PluginFailure:
        reason = f"turn {self._table.now.turn + 1}, seat {self._table.now.decider}: {fault}"
        return PluginFailure(player.name, reason, self._deal, self._seating, recording.write(self._table))
