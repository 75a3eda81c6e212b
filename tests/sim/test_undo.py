"""Any step and its undo restore the state exactly, and the list of changes says what the step did."""

from collections import Counter
from random import Random

import pytest
from generated_rules import within_limits, write_rules
from random_games import choose, new_game
from test_random_games_with_rules import BIG_TABLE, GADGETS, MOVING, SMALL_BASE, seeds

from sim.core import calls, undo
from sim.core.jit import entry
from sim.core.layout import DISCARDING, OVER, Rules
from sim.core.state import Game as State
from sim.core.steps import forced_move
from sim.core.undo import Changes, Undo
from sim.game import Game, firings, sights
from sim.game.game import table_of
from sim.game.notation import encode
from sim.game.position import blank, copied

TRIED = 3  # steps at each position


@entry
def remember(kept: Undo, game: State, rules: Rules, move: int) -> None:
    undo.remember(kept, game, rules, move)


@entry
def take_back(changes: Changes, kept: Undo, game: State, rules: Rules) -> None:
    undo.list_changes(changes, kept, game, rules)
    undo.take_back(kept, game, rules)


def everything(table):
    """A copy leaves out the working space and the unused ends of rows. It makes its own grid."""
    state, twin = table.position.state, blank(State)
    calls.copy_game(twin, state, table.book.tables)
    return bytes(twin), bytes(state.grid)


def things(position):
    names = [token.id for token in position.book.rules.tokens]
    found = Counter({(undo.POINTS, seat, -1): score for seat, score in enumerate(position.scores)})
    for seat, tokens in enumerate(firings.tokens(position)):
        found.update({(undo.TOKENS, seat, names.index(name)): count for name, count in tokens.items()})
    found.update(
        (undo.FIGURE, figure.seat, position.tile_at(figure.x, figure.y)) for figure in sights.figures(position)
    )
    return found


def undone_all_along(game, seed):
    """Returns the effects that were undone."""
    dice, table, effects = Random(seed), table_of(game), set()
    position, tables = table.position, table.book.tables
    kept, changes = blank(Undo), blank(Changes)
    while not game.over:
        legal, before, had, board = position.legal(), everything(table), things(position), sights.board(position)
        forced, piles = forced_move(position.state, tables), set(sights.piles(position))
        made = forced if forced >= 0 else encode(position, choose(game, dice))
        for step in [made, *dice.choices(legal, k=TRIED - 1)]:
            effects.add(position.effect_of(step))
            remember(kept, position.state, tables, step)
            calls.apply(position.state, tables, copied(table.secrets), step)
            has, has_moved = things(position), sights.board(position) != board
            has_moved_piece = set(sights.piles(position)) != piles
            take_back(changes, kept, position.state, tables)
            assert everything(table) == before
            listed = [copied(changes.all[index]) for index in range(changes.count)]
            for change in (change for change in listed if change.kind != undo.PIECE):
                has[change.kind, change.seat, change.subject] -= change.amount
            assert has == had
            assert any(change.kind == undo.PIECE for change in listed) or not has_moved_piece
            assert any(change.kind == undo.TILE for change in listed) == has_moved
        table.take(made)
    return effects


@pytest.mark.parametrize("seed", seeds(2, 30))
@pytest.mark.bounds
def test_steps_under_generated_rules_are_undone(tmp_path, seed):
    sets = ["base", str(tmp_path / write_rules(tmp_path, seed, pieces=seed % 2)[-1])]
    with within_limits():
        assert undone_all_along(Game(sets, 2 + seed % 4, seed, rules=SMALL_BASE), seed)


@pytest.mark.bounds
def test_every_kind_of_step_is_undone():
    games = [new_game(seed, team=True) for seed in range(4)]
    games += [Game(["base", "river-2", "abbot", "millers-beekeepers", *BIG_TABLE], 3, 1)]
    games += [Game(["base", *MOVING, *GADGETS], 3, 1, rules=SMALL_BASE)]
    effects = set().union(*(undone_all_along(game, seed) for seed, game in enumerate(games)))
    assert effects >= {*range(OVER)} - {DISCARDING}
