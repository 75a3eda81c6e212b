"""Strategies that numba compiles, against the same strategies in plain Python."""

from pathlib import Path

import numba
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from carcasim import compiled as cc
from sim.errors import InputError, RunError
from sim.game.sights import task_points
from sim.sets import load_rules
from strategies import batch, roster
from strategies.lineup import Match
from strategies.plugins import PluginFailure, player_for

pytestmark = pytest.mark.slow  # each plug-in is compiled
EXAMPLE = Path(__file__).parents[2] / "examples" / "compiled_strategy.py"
BASE = load_rules(["base"])
PRIME = 1_000_003
SPOTS = {"": cc.NOWHERE, "city": cc.CITY, "road": cc.ROAD, "field": cc.FIELD}


def against_random(player, rules=BASE, seats=2):
    return Match(rules=rules, players=(player, roster.player("random", rules)) * (seats // 2))


@pytest.fixture(scope="module")
def example():
    return against_random(roster.player(f"{EXAMPLE}:thrifty", BASE))


def test_the_example_beats_random_and_is_not_held_to_one_thread(example):
    assert batch.play(example, 1, 0, 10).filter(entry=0)["win"].mean() == 1
    assert not batch.needs_processes(example)


def test_its_random_numbers_come_from_the_deal(example):
    apart = [batch.play(example, 1, deal, 1) for deal in (2, 1, 0)]
    assert_frame_equal(batch.play(example, 1, 0, 3), pl.concat(apart[::-1]))


@numba.njit
def stirred(total, numbers):
    for number in numbers:
        total = (31 * total + number) % PRIME
    return total


@cc.strategy
def reads_everything(view):
    """Its move is a hash of all that it can ask, so one wrong answer gives another game."""
    total = stirred(0, (cc.seat(view), cc.tiles_left(view), cc.tile(view), cc.copies_left(view, 3)))
    total = stirred(total, (*cc.tile_at(view, 1, 0), *cc.tile_at(view, 723, -1)))
    move = total % cc.move_count(view)
    if cc.verb(view, move) == cc.PLACE:
        total = stirred(total, (*cc.placement(view, move), cc.spot(view, move)))
    after = cc.preview(view, move)
    for seat in range(cc.players(view)):
        total = stirred(total, (cc.projected(view, seat), cc.team(view, seat), cc.task_points(after, seat)))
        total = stirred(total, (cc.projected(after, seat), cc.score(after, seat), cc.at_home(after, seat)))
    return total % cc.move_count(view)


def reads_the_same(view):
    position = view._position
    kinds, teams, steps = position.book.tiles, bool(position.book.rules.team), position.legal()
    moves = view.legal_moves()
    if view.decision == "keep":  # a tile that was drawn twice is two moves in compiled code
        moves = [type(moves[0])(keep=kinds[position.now.drawn[index]]) for index in range(len(steps))]
    in_hand = kinds.index(view.tile) if view.tile else -1
    total = stirred(0, (view.seat, view.tiles_left.total(), in_hand, view.tiles_left[kinds[3]]))
    laid = view.board.get((1, 0))
    total = stirred(total, (*((kinds.index(laid.tile), laid.rot) if laid else (-1, 0)), -1, 0))
    move = moves[total % len(moves)]
    if move.x is not None and not move.action:
        total = stirred(total, (move.x, move.y, move.rot, SPOTS.get((move.spot or "").partition(":")[0], cc.ROLE)))
    after = view.preview(move)
    for seat in range(len(view.scores)):
        side, tasks = (seat % 2, task_points(after._position)[seat % 2]) if teams else (seat, 0)
        total = stirred(total, (view.projected[seat], side, tasks))
        total = stirred(total, (after.projected[seat], after.scores[seat], sum(after.at_home[seat].values())))
    return moves[total % len(moves)]


@pytest.fixture(scope="module")
def twins():
    return player_for(reads_everything), player_for(reads_the_same)


@pytest.mark.parametrize(
    ("sets", "team", "seats"),
    [("base", False, 2), ("base,river,abbot,inns-and-cathedrals,millers-beekeepers", False, 6), ("base", True, 4)],
)
def test_it_sees_what_a_strategy_in_python_sees(twins, sets, team, seats):
    rules = load_rules(sets.split(","), team=team)
    fast, plain = (batch.play(against_random(player, rules, seats), 3, 0, 3).drop("strategy") for player in twins)
    assert_frame_equal(fast, plain)


@pytest.fixture(scope="module")
def faulty():
    @cc.strategy
    def faulty(view):
        fault = cc.score(view, cc.seat(view)) // 100 if cc.tiles_left(view) < 60 else 0
        if fault == 1:
            return -1
        if fault == 2:
            return cc.move_count(view)
        if fault == 3:
            raise ValueError("no idea")
        if fault == 4:
            return cc.score(view, 2)
        if fault == 5:
            return cc.seat(cc.preview(cc.preview(view, 0), 0))
        return np.zeros(3, np.int64)[fault]

    return player_for(faulty)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (1, "there is no move -1: the legal ones are 0 to"),
        (2, r"there is no move \d+: the legal ones"),
        (3, "ValueError: no idea"),
        (4, "there is no such seat"),
        (5, "a preview has none"),
        (6, "IndexError"),
    ],
)
def test_a_failure_is_put_into_words(faulty, fault, message):
    match = against_random(faulty.model_copy(update={"start_points": 100 * fault}))
    with pytest.raises(RunError, match=f"faulty failed in deal 7, turn 13, seat 0: .*{message}") as caught:
        batch.play(match, 1, 7, 5)
    assert isinstance(caught.value, PluginFailure)
    assert len(caught.value.record["turns"]) == 12


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")
@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda view: view.game.players, "cannot be compiled.*Unknown attribute 'game' of type View"),
        (lambda view: view[0], "cannot be compiled"),
        (lambda view, depth: 0, "cannot be compiled"),
        (lambda view: 0.5, "must always return the number of a move, not float64"),
    ],
)
def test_what_cannot_be_compiled_is_bad_input(function, message):
    with pytest.raises(InputError, match=f"(?s){message}"):
        player_for(cc.strategy(function))
