"""The decisions that follow a placement or a purchase, as its entry gives them. What it does not name is declined."""

from contextlib import suppress
from typing import Any

from sim.core.layout import ADDING, STAYING
from sim.core.moves import ANSWER, DECLINE
from sim.game import IllegalMove, Move
from sim.game.firings import firings
from sim.game.kinds import FOLLOWING
from sim.game.notation import encode, figure_named
from sim.game.recording import Entry, asked_figure
from sim.game.table import Table


class Choices:
    def __init__(self, table: Table, entry: Entry) -> None:
        """Before the entry's own step is taken."""
        self.table, self.position = table, table.position
        self.stayers: list[Any] = entry.get("stay", [])
        self.asked: list[Any] = []
        self.second: dict[str, Any] | None = entry.get("second")
        self.to_send: list[dict[str, Any]] = list(entry.get("take_home", []))
        self.stood = [named for named in self.to_send if self._stands(named)]
        self.reason = "no rule lets a figure be sent home now"

    def make(self, most: int | None) -> None:
        """All of them, or the first few of a record that stops among them."""
        made = 0
        while self.table.now.phase in FOLLOWING and made != most:
            phase, made = self.table.now.phase, made + 1
            self.table.take(self._stay() if phase == STAYING else self._add() if phase == ADDING else self._send())
        self._check_stayers()
        if self.second:
            raise IllegalMove("second names a figure, but none may follow now")
        sent_by_rule = any(firing.sent_home for firing in firings(self.position))
        for named in self.to_send:
            if not (sent_by_rule and named in self.stood and not self._stands(named)):
                raise IllegalMove(f"take_home names {named['spot'][:60]} at {named['x']},{named['y']}: {self.reason}")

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

    def _send(self) -> int:
        rule, seat = self.position.asking_rule, self.table.now.decider
        for named in self.to_send:
            if (named.get("rule", rule), named.get("player", seat)) == (rule, seat):
                move = Move(named["x"], named["y"], None, named["spot"], named.get("figure"), take_home=True)
                try:
                    step = encode(self.position, move)
                except IllegalMove as reason:
                    self.reason = str(reason)
                    continue
                self.to_send.remove(named)
                return step
        if self.position.refusal(DECLINE):
            raise IllegalMove(
                f"the rule {rule} makes player {seat} send a figure home, and take_home names none it may"
            )
        return DECLINE
