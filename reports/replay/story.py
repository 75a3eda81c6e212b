"""A game as the steps that a page shows. They are plain data, which the page's script lays out."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from reports.art.board import Easel
from reports.replay import features, firings, roles
from reports.replay.counting import Explanation
from reports.replay.marks import marks
from reports.replay.moves import Deed, deed, numbered
from reports.replay.options import Judge, judged
from reports.text import listed
from sim.action_words import currency
from sim.core import moves
from sim.core.jit import bits
from sim.core.layout import DISCARDING, DRAWING, NONE, ROLLING
from sim.game import sights
from sim.game.position import Position
from sim.game.sights import Cell, Figure, Laid, Pile
from sim.game.table import Logged, Table
from sim.model import RuleSet
from sim.task_words import task_terms
from sim.words import action_name, counted, describe_action, describe_task, name_of, task_names

Step = dict[str, Any]  # its `secret` is what only the mover's team knows, and ends its `text`
Payment = dict[str, Any]  # seat, text, points, the subject that it is `about`, its rule, and its marks on the board

TEAMS = ("Team A", "Team B")
YOU = "You"


def steps(played: Table, easel: Easel, judge: Judge) -> list[Step]:
    """The start, a step for each decision and discard, and the end if the game has come to it."""
    story = Story(played, easel, judge=judge)
    story.follow(played)
    return story.steps


def tasks(rules: RuleSet, held: Collection[int]) -> dict[int, dict[str, Any]]:
    names = task_names(rules)
    return {
        index: {
            "id": task.id,
            "name": names[task.id],
            "text": describe_task(rules, task.id),
            "terms": " ".join(task_terms(rules, task.id)),
            "points": task.points,
        }
        for index, task in enumerate(rules.tasks)
        if index in held
    }


def result(position: Position, names: Sequence[str] = ()) -> str:
    """Who won, and by what."""
    if not position.over:
        return "The record stops before the end of the game."
    winners, scores = sights.winners(position), position.scores
    if not position.book.rules.team:
        who = [(names or numbered(len(scores)))[seat] for seat in winners]
        verb = "share the win" if len(who) > 1 else "win" if who == [YOU] else "wins"
        return f"{listed(who)} {verb} with {scores[winners[0]]} points."
    team = position.now.winner
    if team == NONE:
        return "The game is drawn."
    points = sights.task_points(position)
    if points[team] != points[1 - team]:
        return f"{TEAMS[team]} wins, with {points[team]} to {points[1 - team]} task points."
    totals = sum(scores[team::2]), sum(scores[1 - team :: 2])
    return f"{TEAMS[team]} wins, level on task points and with {totals[0]} to {totals[1]} game points."


class Story:
    """Plays a game again on a table of its own, and tells each step."""

    def __init__(self, played: Table, easel: Easel, *, judge: Judge | None = None, names: Sequence[str] = ()) -> None:
        self.table, self.rules, self.easel, self.judge = played.from_the_start(), played.book.rules, easel, judge
        self.names = names or numbered(len(played.seating.limits))
        self.board: dict[Cell, Laid] = {}
        self.figures: list[Figure] = []
        self.piles: list[Pile] = []
        self.scored = 0  # of the turn's scorings, those that have been told
        self.untold = firings.Untold()
        self.done: list[list[str]] = [[] for _ in self.table.dealt]
        self.steps = [self._step("Start", "The first tile lies on the table.", self.table.position)]

    def follow(self, played: Table) -> None:
        """Tell what has happened on the table since the last time."""
        for logged in (played.log or [])[len(self.table.log or ()) :]:
            self._take(logged)
            if self.table.position.over:
                self._end()

    def _end(self) -> None:
        position, in_play = self.table.position, self.table.in_play
        payments = [*self._scorings(in_play, position), *self._firings(position)]
        payments.sort(key=lambda payment: (payment["seat"], -(payment["points"] or 0)))
        step = self._step("Final scoring" if payments else "The end", result(position, self.names), in_play)
        self.steps.append(
            step
            | {
                "scores": position.scores,
                "payments": payments,
                "turn": "end",
                "tokens": firings.holdings(position, self.names),
            }
        )

    def _take(self, logged: Logged) -> None:
        """Nothing is told of a draw that no rule acts on: the next step shows the tile."""
        table, position = self.table, self.table.position
        if table.now.phase == DRAWING and not table.now.has_drawn:
            self.scored, self.untold = 0, firings.Untold()
        seat, turn, tile = table.now.decider, table.now.turn + (not table.now.has_laid), position.tile_in_hand
        heading = f"Turn {turn}" + ", an extra one" * bool(position.state.order.in_extra)
        if logged.effect == DRAWING and logged.step == moves.ANSWER:
            table.repeat(logged)
            if payments := list(self._firings(position)):
                step = self._step(heading, f"The turn passes to {self.names[seat]}.", position)
                self.steps.append(step | {"turn": turn, "seat": seat, "payments": payments})
            return
        before, forced = position.copy(), logged.effect in (DISCARDING, ROLLING)
        done = _rolled(position, logged) if logged.effect == ROLLING else deed(position, logged.step, self.names)
        options = judged(self.judge, position, self.easel, logged.step, self.names) if self.judge and not forced else {}
        table.repeat(logged)
        payments = [*self._price(before, logged, seat), *self._scorings(before, table.in_play, done.figure)]
        payments += [*self._firings(table.in_play), *self._fulfilled()]
        lead = {DISCARDING: "must ", ROLLING: ""}.get(logged.effect, "chose to ")
        text = f"{self.names[seat]} {lead}{done.words}."
        step = self._step(heading, text, table.in_play, done.figure)
        tile = position.tile_in_hand or tile
        told = {
            "turn": turn,
            "seat": seat,
            "secret": self._secret(done, logged),
            "about": done.about,
            "art": self.easel.art(*done.laid) if done.laid else tile and self.easel.art(tile),
            "cell": done.cell or (self.steps[-1]["cell"] if logged.step == moves.DECLINE else None),
            "payments": payments,
        }
        self.steps.append(step | told | options)

    def _step(self, heading: str, text: str, position: Position, put: Figure | None = None) -> Step:
        board, figures = sights.board(position), sights.figures(position)
        changes = [self.easel.tile(cell, laid) for cell, laid in board.items() if self.board.get(cell) != laid]
        changes += [{"x": x, "y": y} for x, y in self.board.keys() - board.keys()]
        places = {(figure.seat, figure.x, figure.y, figure.role, figure.figure) for figure in figures}
        before = [*self.figures, *([put] if put else [])]
        gone = [f for f in before if (f.seat, f.x, f.y, f.role, f.figure) not in places and (f.x, f.y) in board]
        pieces = self.easel.standing(board, figures, sights.piles(position))
        pieces += [self.easel.figure(figure, board[figure.x, figure.y]) | {"gone": True} for figure in gone]
        self.board, self.figures, self.piles = board, figures, sights.piles(position)
        return {
            **dict.fromkeys(("turn", "seat", "art", "cell")),
            "heading": heading,
            "text": text,
            "secret": "",
            "about": (),
            "changes": changes,
            "figures": pieces,
            "scores": position.scores,
            "tokens": firings.holdings(position, self.names),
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

    def _secret(self, done: Deed, logged: Logged) -> str:
        if logged.new_task != NONE:
            task = self.rules.tasks[logged.new_task]
            return f" {done.secret} The new task is “{task_names(self.rules)[task.id]}”."
        drawn = [self.table.book.tiles[kind] for kind in logged.drawn]
        return f" Drawn: {', '.join(drawn)}." if drawn else ""

    def _price(self, before: Position, logged: Logged, seat: int) -> Iterator[Payment]:
        if moves.verb_of(logged.step) == moves.BUY:
            action = self.rules.actions[moves.action_of(logged.step)]
            rule = describe_action(self.rules, action.id)
            price = sights.price(before, moves.action_of(logged.step))
            paid = f", for {counted(price, currency(self.rules, action))}" * bool(action.token)
            text, points = f"purchase: {action_name(action)}{paid}", None if action.token else -price
            yield _payment(seat, text, points, f"action:{action.id}", rule)

    def _scorings(self, before: Position, position: Position, put: Figure | None = None) -> Iterator[Payment]:
        piles = sights.piles(position)
        piles += [
            pile for pile in self.piles if all(pile.piece != other.piece for other in piles)
        ]  # they have just left
        first, self.scored = self.scored, position.state.count.scorings
        for number in range(first, self.scored):
            scoring = position.state.scorings[number]
            if scoring.claim < position.tables.terrain_count:
                why = features.explain(position, scoring, [*self.figures, *([put] if put else [])], piles)
            else:
                why = roles.explain(before, position, number)
            seats = list(bits(scoring.seats))
            tie = " (a tie for the majority)" * (len(seats) > 1)
            yield from (self._explained(position, seat, scoring.points, why, tie) for seat in seats)

    def _firings(self, position: Position) -> Iterator[Payment]:
        for firing in self.untold.take(position):
            payment = self._explained(position, firing.seat, firing.points or None, firings.explain(position, firing))
            yield payment | ({"token": f"token:{token}"} if (token := firing.token or firing.title) else {})

    def _explained(
        self, position: Position, seat: int, points: int | None, why: Explanation, more: str = ""
    ) -> Payment:
        payment = _payment(seat, why.words + more, points, why.subject, why.rule)
        return payment | marks(position, self.easel, why) | {"also": why.also}

    def _fulfilled(self) -> Iterator[Payment]:
        """A task with a bonus pays every member; one without is told once."""
        before, self.done = self.done, sights.done_tasks(self.table.position)
        by_id = {task.id: task for task in self.rules.tasks}
        for team, names in enumerate(self.done):
            for task in (by_id[name] for name in names[len(before[team]) :]):
                seats = range(team, self.table.position.state.players if task.bonus else team + 1, 2)
                text = f"{TEAMS[team]} fulfils the task “{task_names(self.rules)[task.id]}”, for "
                text += counted(task.points, "task point") + " and a bonus" * bool(task.bonus)
                rule = describe_task(self.rules, task.id)
                yield from (_payment(seat, text, task.bonus or None, f"task:{task.id}", rule) for seat in seats)


def _rolled(position: Position, logged: Logged) -> Deed:
    rule = next(each for each in position.book.rules.rules if each.id == position.asking_rule)
    return Deed(
        f"{'drew' if rule.draw else 'rolled'} {logged.roll}, for “{name_of(rule)}”", "", about=(f"rule:{rule.id}",)
    )


def _payment(seat: int, text: str, points: int | None, about: str, rule: str) -> Payment:
    return {"seat": seat, "text": text, "points": points, "about": about, "rule": rule, "cells": []}
