"""A game as the steps that a page shows. They are plain data, which the page's script lays out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from reports.art.board import Easel
from reports.art.shapes import svg
from reports.art.task_shapes import task_shape
from reports.replay import counting, features, firings, roles
from reports.replay.counting import Explanation
from reports.replay.majorities import TEAMS as TEAMS
from reports.replay.majorities import contest
from reports.replay.marks import marks
from reports.replay.moves import Deed, deed, numbered
from reports.replay.options import Judge, judged
from reports.text import listed
from sim.action_words import currency
from sim.core import moves
from sim.core.jit import bits
from sim.core.layout import DISCARDING, DRAWING, NONE, ROLLING
from sim.core.state import ON_TASK_POINTS, ON_TASKS
from sim.game import progress, sights
from sim.game.firings import Firing
from sim.game.position import Position
from sim.game.sights import Cell, Figure, Laid, Pile
from sim.game.table import Logged, Table
from sim.model import RuleSet
from sim.task_words import task_terms
from sim.words import action_name, counted, describe_action, describe_task, name_of, task_names

Step = dict[str, Any]  # its `secret` is what only the mover's team knows, and ends its `text`
Payment = dict[str, Any]  # seat, text, points, the subject that it is `about`, its rule, and its marks on the board

YOU = "You"


def steps(played: Table, easel: Easel, judge: Judge, names: Sequence[str] = ()) -> list[Step]:
    """The start, a step for each decision and discard, and the end if the game has come to it."""
    story = Story(played, easel, judge=judge, names=names)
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
            "picture": svg(task_shape(rules, task)),  # not on the easel, whose pictures go to everybody
        }
        for index, task in enumerate(rules.tasks)
        if index in held
    }


def team_name(team: int, names: Sequence[str]) -> str:
    return f"{TEAMS[team]} ({listed(names[team::2])})"


def result(position: Position, names: Sequence[str] = ()) -> str:
    """Who won, and by what."""
    if not position.over:
        return "The record stops before the end of the game."
    winners, scores, names = sights.winners(position), position.scores, names or numbered(len(position.scores))
    if not position.book.rules.team:
        who = [names[seat] for seat in winners]
        verb = "share the win" if len(who) > 1 else "win" if who == [YOU] else "wins"
        return f"{listed(who)} {verb} with {scores[winners[0]]} points."
    team, points, goal = position.now.winner, sights.task_points(position), position.book.rules.team.points_to_win
    if team == NONE:
        return "The game is drawn: the tiles ran out with the teams level on task points and on game points."
    lead, totals = f"{points[team]} to {points[1 - team]}", f"{sum(scores[team::2])} to {sum(scores[1 - team :: 2])}"
    reasons = {
        ON_TASKS: f"it was the first to reach {counted(goal, 'task point')}, and has {lead}",
        ON_TASK_POINTS: f"the tiles ran out, and it has more task points, {lead}",
    }
    level = f"the tiles ran out with the task points level, and it has more game points, {totals}"
    return f"{team_name(team, names)} wins: {reasons.get(position.now.ending, level)}."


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
        self.reasons: dict[int, Explanation] = {}  # by their numbers
        self.served: set[int] = set()  # those that have fulfilled a task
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
            self.scored, self.untold, self.served = 0, firings.Untold(), set()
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
        self.figures += [done.figure] if done.figure else []
        payments = [*self._price(before, logged, seat), *self._scorings(before, table.in_play)]
        payments += [*self._firings(table.in_play), *self._fulfilled(before)]
        lead = {DISCARDING: "must ", ROLLING: ""}.get(logged.effect, "chose to ")
        text = f"{self.names[seat]} {lead}{done.words}."
        step = self._step(heading, text, table.in_play)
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

    def _step(self, heading: str, text: str, position: Position) -> Step:
        board, figures, piles = sights.board(position), sights.figures(position), sights.piles(position)
        changes = [self.easel.tile(cell, laid) for cell, laid in board.items() if self.board.get(cell) != laid]
        changes += [{"x": x, "y": y} for x, y in self.board.keys() - board.keys()]
        places = set(map(_place, figures))
        gone = [f for f in self.figures if _place(f) not in places and (f.x, f.y) in board]
        pieces = self.easel.standing(board, figures, piles)
        pieces += [self.easel.figure(figure, board[figure.x, figure.y]) | {"gone": True} for figure in gone]
        self.board, self.figures, self.piles = board, figures, piles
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

    def _scorings(self, before: Position, position: Position) -> Iterator[Payment]:
        piles = sights.piles(position)
        just_left = [pile for pile in self.piles if all(pile.piece != other.piece for other in piles)]
        first, self.scored = self.scored, position.state.count.scorings
        scorings = {number: position.state.scorings[number] for number in range(first, self.scored)}
        for number, scoring in scorings.items():
            alike = [other for other in scorings if scorings[other].segment == scoring.segment != 0]
            paid = {seat for other in alike for seat in bits(scorings[other].seats)}
            if alike:
                why = features.explain(position, scoring, self.figures, [*piles, *just_left])
                remarks = contest(position, scoring, paid, self.names)
            else:
                why, remarks = roles.explain(before, position, number), {}
            self.reasons[number] = why
            for seat in bits(scoring.seats):
                yield self._explained(
                    position, seat, scoring.points, why, f" ({remarks[seat]})" if remarks.get(seat) else ""
                )
            for seat in (seat for seat in remarks if seat not in paid and number == alike[-1]):
                words = f"{why.words.partition(':')[0]}: nothing ({remarks[seat]})"
                yield self._explained(position, seat, None, _unpaid(replace(why, words=words, subject="lost:majority")))

    def _firings(self, position: Position) -> Iterator[Payment]:
        for firing in self.untold.take(position):
            why, lost = firings.explain(position, firing), self._sent_home(position, firing)
            payment = self._explained(position, firing.seat, firing.points or None, why, lost and f" ({lost})")
            yield payment | ({"token": f"token:{token}"} if (token := firing.token or firing.title) else {})

    def _sent_home(self, position: Position, firing: Firing) -> str:
        """ "Anna's knight". Nothing where it cannot be told which of the figures that have left it sent."""
        standing = sights.figures(position) if firing.sent_home else self.figures
        gone = [each for each in self.figures if _place(each) not in map(_place, standing)]
        gone = gone if len(gone) == firing.sent_home else [each for each in gone if (each.x, each.y) == firing.cell]
        board = sights.board(position)
        return listed(self.easel.figure(f, board[f.x, f.y])["name"] for f in gone if len(gone) == firing.sent_home)

    def _explained(
        self, position: Position, seat: int, points: int | None, why: Explanation, more: str = ""
    ) -> Payment:
        payment = _payment(seat, why.words + more, points, why.subject, why.rule)
        board = sights.board(position)
        standing = [each for each in (*self.figures, *sights.figures(position)) if (each.x, each.y) in board]
        figures = [(each["x"], each["y"]) for each in self.easel.standing(board, list(dict.fromkeys(standing)), [])]
        return payment | marks(position, self.easel, why, points or 0, figures) | {"also": why.also}

    def _fulfilled(self, before: Position) -> Iterator[Payment]:
        """It is told of whoever did it, and a bonus of every member."""
        position, earlier, self.done = self.table.in_play, self.done, sights.done_tasks(self.table.position)
        for team, done in enumerate(self.done):
            for name in done[len(earlier[team]) :]:
                task = self.rules.tasks[index := [each.id for each in self.rules.tasks].index(name)]
                doer, why = self._fulfilment(before, index, team)
                words = f"“{task_names(self.rules)[name]}” is fulfilled by {self.names[doer]}: "
                words += f"{counted(task.points, 'task point')} for {TEAMS[team]}" + ", and a bonus" * bool(task.bonus)
                why = replace(_unpaid(why), words=words, subject=f"task:{name}", rule=describe_task(self.rules, name))
                seats = range(team, len(self.names), 2) if task.bonus else [doer]
                yield from (self._explained(position, seat, task.bonus or None, why) for seat in seats)

    def _fulfilment(self, before: Position, task: int, team: int) -> tuple[int, Explanation]:
        """Who fulfilled it, and with what. A scoring serves one task, and the dearest is told first."""
        position = self.table.in_play
        if self.rules.tasks[task].kind == "standing":
            things = counting.listed(position, progress.counted(before, position, task, team))
            return before.now.seat, Explanation("", "", "", [thing.tile for thing in things], things)
        number = min(progress.serving(position, task, team), key=lambda each: each in self.served)
        self.served.add(number)
        doer = next(seat for seat in bits(position.state.scorings[number].seats) if seat % 2 == team)
        return doer, self.reasons[number]


def _place(figure: Figure) -> tuple[object, ...]:
    return figure.seat, figure.x, figure.y, figure.role, figure.figure


def _unpaid(why: Explanation) -> Explanation:
    things, extras = ([thing._replace(points=0) for thing in each] for each in (why.things, why.extras))
    return replace(why, things=things, extras=extras)


def _rolled(position: Position, logged: Logged) -> Deed:
    rule = next(each for each in position.book.rules.rules if each.id == position.asking_rule)
    return Deed(
        f"{'drew' if rule.draw else 'rolled'} {logged.roll}, for “{name_of(rule)}”", "", about=(f"rule:{rule.id}",)
    )


def _payment(seat: int, text: str, points: int | None, about: str, rule: str) -> Payment:
    return {"seat": seat, "text": text, "points": points, "about": about, "rule": rule, "cells": []}
