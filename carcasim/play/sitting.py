"""The games at one table: whose move it is, making it, taking it back, and what the people may see."""

import random
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from analysis.execution.monitor import Monitor
from carcasim.play import saving, shelf
from carcasim.play.company import Company
from carcasim.play.saving import Saved
from carcasim.play.screen import Screen
from carcasim.replays import JUDGE, Replay, from_file
from reports.art.board import Easel
from reports.play import offers, scene
from reports.replay.story import Story
from sim.core.state import Limits
from sim.errors import InputError, LimitReached, RunError
from sim.game import IllegalMove, Move
from sim.game.game import game_at
from sim.game.move import given_parts
from sim.game.notation import decode, encode
from sim.game.rulebook import rulebook_of
from sim.game.table import Seating, Table
from strategies import opponents, roster
from strategies.players import best_moves

HINTS = 3
MOVE_PARTS = [field.name for field in fields(Move)]


class Sitting:
    """A request that cannot be met raises `InputError` or `RunError`, and changes nothing."""

    def __init__(self, company: Company, folder: Path, on_compile: Callable[[], None] = lambda: None) -> None:
        self.company, self.folder, self.easel = company, folder, Easel(company.rules, company.names)
        self.screen = Screen(company)
        for tile in company.rules.tiles if self.screen.is_shared else ():
            self.easel.art(tile.id)  # so that the pictures sent do not tell which tiles somebody has seen
        self.changes = 0  # tells a page that shows an earlier position
        saved = saving.load(folder, company.identity, company.seed)
        self._adviser = roster.player(JUDGE, company.rules)
        opponents.prepare([self._adviser, *filter(None, company.players)], company.rules, on_compile)
        try:
            self._set_up(saved)
        except IllegalMove as reason:
            path = folder / saving.FILE
            raise InputError(f"{path} holds a move that cannot be made ({reason}): delete it to begin anew") from None
        self._keep(saved)

    def _set_up(self, saved: Saved) -> None:
        company, seats = self.company, len(self.company.players)
        seating = Seating((Limits(),) * seats, names=company.names)
        self.table = Table.deal(rulebook_of(company.rules), seating, saved.seed, saved.game - 1)
        self.game, self.saved = game_at(self.table), saved
        self._story = Story(self.table, self.easel, names=company.names)
        self._opponents = [player and opponents.Opponent(player, company.rules, seats) for player in company.players]
        self._by_people: list[tuple[int, int]] = []  # before each move of a person: the moves, and the steps told
        self._moves_made = 0
        self._other_games = list(shelf.listed(self.folder, but=saved.game))
        for move in saved.moves:
            self._make(_move(move))

    def _make(self, move: Move) -> dict[str, Any]:
        """Returns the move as it is saved."""
        position = self.table.position
        move = decode(position, encode(position, move))
        self._story.follow(self.table)
        if not self.company.players[self.game.seat]:
            self._by_people.append((self._moves_made, len(self._story.steps)))
        self.game.play(move)
        self._moves_made += 1
        return given_parts(move)

    def _keep(self, saved: Saved) -> None:
        """Save the game as it now stands, or else go back to what was saved."""
        try:
            saving.save(self.folder, saved, {"id": str(saved.game)} | self.game.record())
        except OSError as error:
            self._set_up(self.saved)
            raise RunError(f"cannot save the game in {self.folder}: {error.strerror or error}") from None
        self.saved, self.changes = saved, self.changes + 1
        self.screen.follow(saved.game, None if self.game.over else self.game.seat)

    def _go_to(self, saved: Saved) -> None:
        before = self.saved
        self._set_up(saved)
        self.saved = before
        self._keep(saved)

    @property
    def waiting(self) -> str:
        """For whom or what. At a "handover" a person is to move who has not been given the screen."""
        if self.game.over:
            return "over"
        if self.company.players[self.game.seat]:
            return "computer"
        return "person" if self.screen.shows(self.game.seat) else "handover"

    def _expect(self, waiting: str) -> None:
        if self.waiting != waiting:
            name = self.company.names[self.game.seat]
            reasons = {"over": "the game is over", "handover": f"first hand the screen to {name}"}
            raise InputError(reasons.get(self.waiting, f"the next move belongs to {name}"))

    def play(self, written: object) -> None:
        self._expect("person")
        try:
            self._add(_move(written))
        except IllegalMove as reason:
            raise IllegalMove(f"that move is illegal: {reason}") from None

    def answer(self) -> None:
        """Let the computer make one move."""
        self._expect("computer")
        opponent, saved = self._opponents[self.game.seat], self.saved
        assert opponent
        key = random.Random(f"{saved.seed} {saved.game} {len(saved.moves)}").getrandbits(63)
        self._add(opponent.choose(self.game.view(), key))

    def _add(self, move: Move) -> None:
        try:
            made = self._make(move)
        except LimitReached:
            self._set_up(self.saved)
            raise
        self._keep(self.saved.model_copy(update={"moves": (*self.saved.moves, made)}))

    def take_back(self) -> None:
        """The last move of a person, and the computer's since."""
        if not self._by_people:
            raise InputError("there is no move to take back")
        self._go_to(self.saved.model_copy(update={"moves": self.saved.moves[: self._by_people[-1][0]]}))

    def begin_anew(self) -> None:
        game = saving.next_game(self.folder, self.saved.game)
        self._go_to(self.saved.model_copy(update={"game": game, "moves": ()}))

    def hand_over(self) -> None:
        self._expect("handover")
        self.screen.hand_to(self.game.seat)
        self.changes += 1

    def hints(self) -> list[dict[str, Any]]:
        self._expect("person")
        position = self.table.position
        return offers.hints(position, self.easel, best_moves(position, self._adviser, HINTS), self.company.names)

    def scene(self) -> dict[str, Any]:
        self._story.follow(self.table)
        waiting = self.waiting
        shown = scene.scene(self._story, self.screen.viewer)
        offered = (
            offers.offers(self.game.view(), self.easel, self.company.names) if waiting == "person" else offers.NONE
        )
        news = self._by_people[-1][1] if self._by_people else 0
        state = {"at": self.changes, "game": self.saved.game, "waiting": waiting, "can_undo": bool(self._by_people)}
        return shown | offered | state | {"news_from": news, "games": self._other_games}

    def replay(self, game: str | None) -> bytes:
        """It shows both teams' tasks, so the game under way has none before its end."""
        record = shelf.record_of(self.folder, game or str(self.saved.game))
        if record == saving.record_path(self.folder, self.saved.game):
            self._expect("over")
            replay = Replay(str(self.saved.game), self.table, (), f"From {record.name}.", record)
        else:
            replay = from_file(record, None, Monitor())
        with TemporaryDirectory() as private:
            return replay.write(Path(private, "replay.html"), Monitor()).read_bytes()


def _move(written: object) -> Move:
    if not isinstance(written, Mapping) or not all(part in MOVE_PARTS for part in written):
        raise IllegalMove(f"a move has only the parts {', '.join(MOVE_PARTS)}")
    return Move(**written)
