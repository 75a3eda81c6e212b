"""Players, matches and positions for the strategies' tests."""

from itertools import cycle, islice

import polars as pl

import carcasim
from sim.game.rulebook import open_rulebook, rulebook_of
from sim.game.table import Seating, Table
from strategies import batch, minds, roster
from strategies.lineup import Match

BASE, MILLERS = ("base",), ("base", "millers-beekeepers")
EVERYTHING = ("base", "river", "inns-and-cathedrals", "abbot", "millers-beekeepers")
BRIEF_SEARCH = {"search.simulations": 6.0, "search.breadth": 3.0, "search.depth": 1.0}


def rules_of(sets=BASE, team=False, settings=None):
    return open_rulebook(sets, team, settings or {}).rules


ACTIONS = tuple(action.id for action in rules_of(team=True).actions)


def for_actions(field, value, actions=ACTIONS):
    return {f"action.{action}.{field}": value for action in actions}


def player(name, rules, /, **changes):
    """A built-in strategy with some fields changed. `search` gets a small budget."""
    found = roster.player(name, rules)
    return (roster.reweigh(found, BRIEF_SEARCH) if name == "search" else found).model_copy(update=changes)


def match_of(rules, *players, seats=None, **options):
    """Players or their names, repeated round the table."""
    named = [player(one, rules) if isinstance(one, str) else one for one in players]
    return Match(rules=rules, players=tuple(islice(cycle(named), seats or (4 if rules.team else 2))), **options)


def rows_of(match, deals, seed=1):
    return batch.play(match, seed, 0, deals)


def moves_of(match, deal=0, seating=0, seed=1):
    return batch.play(match, seed, deal, 1).filter(seating=seating)["moves"][0]


def replayed(match, moves, deal=0, seating=0, seed=1):
    """The table after a game's stored moves, each of which is put to the rules."""
    limits = tuple(minds.limits_of(one, match.rules) for one in match.players[seating:] + match.players[:seating])
    table = Table.deal(rulebook_of(match.rules), Seating(limits, match.play_on), seed, deal)
    table.follow(moves)
    return table


def mean_of(rows, column, entry=0):
    return rows.filter(pl.col("entry") == entry).select(column).to_series().mean()


def positions(game, mover="greedy", every=1):
    """The game at every so many decisions, as a strategy plays it to its end."""
    strategy, count = carcasim.strategy(mover, seed=1), 0
    while not game.over:
        count += 1
        if count % every == 0:
            yield game
        game.play(strategy.choose(game.view()))
