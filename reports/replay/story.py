"""A game as the steps that its page shows. They are plain data, which the page's script lays out."""

from collections.abc import Callable, Iterator
from typing import Any

from reports.art.board import Easel, Piece
from reports.replay import scorings
from reports.replay.moves import Deed, deed
from reports.text import listed
from sim.core import moves
from sim.core.jit import bits
from sim.core.layout import NONE
from sim.core.state import DRAWING
from sim.game import sights
from sim.game.position import Position
from sim.game.sights import Cell, Figure, Laid
from sim.game.table import Logged, Table

Advise = Callable[[Position, int], list[tuple[int, float]]]  # the best steps with their values, best first
Step = dict[str, Any]
Payment = dict[str, Any]  # seat, text, points, and the cells that it was paid for

OPTIONS = 4
RANKED = 16  # the move played is shown below the options if it is among this many
TEAMS = ("Team A", "Team B")


def steps(played: Table, easel: Easel, advise: Advise) -> list[Step]:
    """The start, a step for each decision and discard, and the end if the game has come to it."""
    story = _Story(played.from_the_start(), easel, advise)
    found = [story.start(), *(step for logged in played.log or () if (step := story.take(logged)))]
    return [*found, story.end()] if played.position.over else found


def result(position: Position) -> str:
    """Who won, and by what."""
    if not position.over:
        return "The record stops before the end of the game."
    winners, scores = sights.winners(position), position.scores
    if not position.book.rules.team:
        who = listed([str(seat + 1) for seat in winners])
        verb = f"Player {who} wins" if len(winners) == 1 else f"Players {who} share the win"
        return f"{verb} with {scores[winners[0]]} points."
    team = position.now.winner
    if team == NONE:
        return "The game is drawn."
    tasks = sights.task_points(position)
    if tasks[team] != tasks[1 - team]:
        return f"{TEAMS[team]} wins, with {tasks[team]} to {tasks[1 - team]} task points."
    totals = sum(scores[team::2]), sum(scores[1 - team :: 2])
    return f"{TEAMS[team]} wins, level on task points and with {totals[0]} to {totals[1]} game points."


class _Story:
    def __init__(self, table: Table, easel: Easel, advise: Advise) -> None:
        self.table, self.rules, self.easel, self.advise = table, table.book.rules, easel, advise
        self.board: dict[Cell, Laid] = {}
        self.figures: list[Figure] = []
        self.scored = 0  # of the turn's scorings, those that have been told
        self.done: list[list[str]] = [[] for _ in table.dealt]
        self.tasks = {task.id: task for task in self.rules.tasks}

    def start(self) -> Step:
        return self._step("Start", "The first tile lies on the table.", self.table.position)

    def end(self) -> Step:
        position = self.table.position
        payments = sorted(self._scorings(position), key=lambda payment: (payment["seat"], -payment["points"]))
        step = self._step("Final scoring" if payments else "The end", result(position), self.table.in_play)
        return step | {"scores": position.scores, "payments": payments, "turn": "end"}

    def take(self, logged: Logged) -> Step | None:
        """Nothing is told of an ordinary draw: the next step shows the tile."""
        table, position = self.table, self.table.position
        if table.now.phase == DRAWING and not table.now.has_drawn:
            self.scored = 0
        if logged.step == moves.DRAW:
            table.repeat(logged)
            return None
        seat, turn, tile = table.now.decider, table.now.turn + (not table.now.has_laid), position.tile_in_hand
        done = deed(position, logged.step)
        options = [] if logged.step == moves.DISCARD else self._options(logged.step)
        table.repeat(logged)
        payments = [*self._price(logged, seat), *self._scorings(table.in_play), *self._fulfilled()]
        text = f"Player {seat + 1} {'must' if logged.step == moves.DISCARD else 'chose to'} {done.words}."
        step = self._step(f"Turn {turn}", text + self._luck(logged), table.in_play, done.figure)
        tile = position.tile_in_hand or tile
        art = self.easel.art(*done.laid) if done.laid else tile and self.easel.art(tile)
        return step | {
            "turn": turn,
            "seat": seat,
            "art": art,
            "cell": done.cell,
            "payments": payments,
            "options": options,
        }

    def _step(self, heading: str, text: str, position: Position, put: Figure | None = None) -> Step:
        board, figures = sights.board(position), sights.figures(position)
        changes = [self.easel.tile(cell, laid) for cell, laid in board.items() if self.board.get(cell) != laid]
        changes += [{"x": x, "y": y} for x, y in self.board.keys() - board.keys()]
        places = {(figure.seat, figure.x, figure.y, figure.role) for figure in figures}
        before = [*self.figures, *([put] if put else [])]
        gone = [f for f in before if (f.seat, f.x, f.y, f.role) not in places and (f.x, f.y) in board]
        pieces = [self.easel.figure(figure, board[figure.x, figure.y]) for figure in figures]
        pieces += [self.easel.figure(figure, board[figure.x, figure.y]) | {"gone": True} for figure in gone]
        self.board, self.figures = board, figures
        return {
            **dict.fromkeys(("turn", "seat", "art", "cell")),
            "heading": heading,
            "text": text,
            "changes": changes,
            "figures": pieces,
            "scores": position.scores,
            "hands": self._hands(),
            "payments": [],
            "options": [],
        }

    def _hands(self) -> list[dict[str, Any]]:
        points, hands = sights.task_points(self.table.position), self.table.secrets.hands
        return [
            {"points": points[team], "tasks": [(task, bool(hands[team].done[at])) for at, task in enumerate(hand)]}
            for team, hand in enumerate(self.table.hands())
        ]

    def _options(self, played: int) -> list[Piece]:
        position = self.table.position
        options = [
            self._option(deed(position, step), value) | {"chosen": step == played}
            for rank, (step, value) in enumerate(self.advise(position, RANKED))
            if rank < OPTIONS or step == played
        ]
        return options if len(options) > 1 else []

    def _option(self, option: Deed, value: float) -> Piece:
        piece = {
            "text": option.words,
            "value": f"{round(value, 1) + 0.0:+.1f}".replace("-", "−"),
            "origin": option.origin,
        }
        if not (option.cell and option.laid):
            return piece
        figure = option.figure and self.easel.figure(option.figure, option.laid)
        return piece | self.easel.tile(option.cell, option.laid) | {"figure": figure}

    def _luck(self, logged: Logged) -> str:
        if logged.new_task != NONE:
            task = self.rules.tasks[logged.new_task]
            return f" The new task is {task.name or task.id}."
        drawn = [self.table.book.tiles[kind] for kind in logged.drawn]
        return f" Drawn: {', '.join(drawn)}." if drawn else ""

    def _price(self, logged: Logged, seat: int) -> Iterator[Payment]:
        if moves.verb_of(logged.step) == moves.BUY:
            action = self.rules.actions[moves.action_of(logged.step)]
            yield _payment(seat, f"purchase: {action.name or action.id}", -action.price)

    def _scorings(self, position: Position) -> Iterator[Payment]:
        first, self.scored = self.scored, position.state.count.scorings
        for scoring in (position.state.scorings[index] for index in range(first, self.scored)):
            text, cells = scorings.explain(position, scoring)
            seats = list(bits(scoring.seats))
            yield from (
                _payment(seat, text + " (a tie for the majority)" * (len(seats) > 1), scoring.points, cells)
                for seat in seats
            )

    def _fulfilled(self) -> Iterator[Payment]:
        """A task with a bonus pays every member; one without is told once."""
        before, self.done = self.done, sights.done_tasks(self.table.position)
        for team, names in enumerate(self.done):
            for task in (self.tasks[name] for name in names[len(before[team]) :]):
                seats = range(team, self.table.position.state.players if task.bonus else team + 1, 2)
                worth = f"{task.points} task point{'s' * (task.points != 1)}"
                text = f"{TEAMS[team]} fulfils the task {task.name or task.id}, for {worth}"
                yield from (
                    _payment(seat, text + " and a bonus" * bool(task.bonus), task.bonus or None) for seat in seats
                )


def _payment(seat: int, text: str, points: int | None, cells: list[Cell] | None = None) -> Payment:
    return {"seat": seat, "text": text, "points": points, "cells": cells or []}
