"""Seeded games of random moves, steered towards what is rare: a compact map, a figure at home, every action."""

from collections import defaultdict
from random import Random

from sim.game import Game
from sim.tables import RULINGS

EVERYTHING = ("base", "river", "inns-and-cathedrals", "abbot", "millers-beekeepers")
SETS = [("base",), ("base", "millers-beekeepers"), EVERYTHING, ("base", "inns-and-cathedrals", "abbot")]
ACTIONS = "draw-three swap-tile rotate-tile move-tile recall-meeple claim-free join-occupied change-task"
FREE = {f"action.{action}.price": 0 for action in ACTIONS.split()}


def new_game(seed, team):
    """Seeds run through the sets and the numbers of players, and each ruling takes either reading."""
    dice, sets = Random(seed), SETS[seed % len(SETS)]
    rules = {"role.beekeeper.inner_pays_once": dice.random() < 0.5} if "millers-beekeepers" in sets else {}
    if team:
        rules |= {f"team.{ruling}": dice.random() < 0.5 for ruling in RULINGS}
        rules |= {key: dice.choice([0, 0, 1]) for key in FREE}
    return Game(sets, (2, 4, 6)[seed % 3] if team else 2 + seed % 5, seed, team=team, rules=rules)


def choose(game, dice):
    by_action = defaultdict(list)
    for move in game.legal_moves():
        by_action[move.action].append(move)
    plain = by_action.pop(None)
    if by_action and dice.random() < 0.3:
        return dice.choice(dice.choice(list(by_action.values())))
    if plain[0].x is None:
        return dice.choice(plain)
    near = min(dice.choices(plain, k=12), key=lambda move: move.x**2 + move.y**2)
    there = [move for move in plain if (move.x, move.y, move.rot) == (near.x, near.y, near.rot)]
    return dice.choices(there, [0.15 if (move.spot or "").startswith("field") else 1 for move in there])[0]


def play_on(game, seed, moves=10**6):
    dice = Random(seed)
    while moves and not game.over:
        game.play(choose(game, dice))
        moves -= 1
    return game
