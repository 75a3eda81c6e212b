"""A damaged record agrees, differs or gets a plain message. With NUMBA_BOUNDSCHECK=1 no read is out of bounds."""

import copy
from collections import Counter
from random import Random

import pytest
from random_games import EVERYTHING, FREE, play_on

from sim.errors import InputError
from sim.game import Game
from sim.game.game import table_of
from sim.records import Difference, parse, replay

JUNK = [None, True, -1, 0, 1, 2, 3, 4, 7, 9, 17, 64, 200, 1001, 2**18, 2**40, 1.5, "", "U", "city", "field", "meeple"]
JUNK += ["road:N", "monastery", "heart", "swap-tile", "river", [], [0], [5, 9], [99], [[]], ["N"], ["x"], {}]


def places(part):
    for key, inner in part.items() if isinstance(part, dict) else enumerate(part):
        yield part, key
        if isinstance(inner, dict | list):
            yield from places(inner)


def outcome(record, part, dice):
    """Replay the record with one value of a part removed or replaced, and play on from there."""
    holder, key = dice.choice(list(places(part)))
    whole = copy.copy(holder)
    if dice.random() < 0.2:
        del holder[key]
    else:
        holder[key] = dice.choice(
            [junk for junk in JUNK if type(junk) is type(holder[key]) or dice.random() < 0.2] or JUNK
        )
    try:
        play_on(replay(parse(record)), 1, moves=10)
        return "agrees"
    except Difference:
        return "differs"
    except InputError:
        return "broken"
    finally:
        holder.clear()
        (holder.update if isinstance(holder, dict) else holder.extend)(whole)


def short_game(seed):
    return play_on(Game(EVERYTHING, seed=seed, team=True, rules=FREE), seed, moves=45)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
def test_a_damaged_turn(seed):
    record, dice = short_game(seed).record(), Random(seed)
    outcomes = Counter(outcome(record, record, dice) for _ in range(150))
    assert min(outcomes["differs"], outcomes["broken"]) > 15


@pytest.mark.slow
@pytest.mark.parametrize("part", ["terrains", "markings", "tiles", "figures", "roles", "tasks", "actions", "team"])
def test_damaged_rules_in_a_record(part):
    game, dice = short_game(1), Random(1)
    rules = table_of(game).book.rules.model_dump(mode="json")
    record = game.record() | {"rule_set": rules, "rules": {}}
    outcomes = Counter(outcome(record, rules[part], dice) for _ in range(60))
    assert outcomes["broken"] > 5
