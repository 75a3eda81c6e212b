"""A choice rests on what the seat may know, and a game on its deal alone."""

import threading

import numpy as np
import polars as pl
import pytest
from lineups import BASE, EVERYTHING, MILLERS, for_actions, match_of, moves_of, positions, rows_of, rules_of

from carcasim import Game
from sim.core import calls
from sim.game.game import table_of
from strategies import batch, minds, roster, rows
from strategies.core.batch import journal, loop
from strategies.core.mind import IN_PYTHON

CHEAP = for_actions("price", 1)


def next_step(table, name):
    """What the batch loop, which holds the secrets, has a strategy do at a table."""
    book, seats, seat = table.book, table.position.state.players, table.now.decider
    match = match_of(book.rules, name, seats=seats)
    state = loop.Batch(seatings=1, games=1, under_way=True, answer=-1, secrets=table.secrets)
    state.journal.details = journal.STEPS
    calls.copy_game(state.game, table.position.state, book.tables)
    for place in range(seats):
        state.entries[place], state.minds[place].decider = place, IN_PYTHON  # the loop stops at the next seat
    state.minds[seat] = minds.mind_of(match.players[seat], book.rules, seats)
    sheet, events = np.zeros((rows.line_count(match), seats), np.int32), np.zeros((rows.EVENT_LINES, 200), np.int32)
    loop.play_batch(state, book.tables, minds.workspace_for(book.tables), sheet, events)
    assert state.step_count > 0
    return state.steps[0]


def deck_of(table):
    return [table.secrets.deck[place] for place in range(table.now.left)]


@pytest.mark.parametrize("team", [False, True], ids=["alone", "teams"])
@pytest.mark.parametrize("name", roster.BUILT_IN)
def test_no_choice_depends_on_the_order_of_the_deck_or_the_other_teams_tasks(name, team):
    game = Game(MILLERS, seed=2, team=team, rules={**CHEAP, "team.points_to_win": 7} if team else None)
    other_decks = other_hands = 0
    for number, position in enumerate(positions(game, every=9)):
        table, redrawn = table_of(position), table_of(position.view().sample(number))
        assert next_step(redrawn, name) == next_step(table, name)
        other_decks += deck_of(redrawn) != deck_of(table)
        other_hands += redrawn.hands() != table.hands()
    assert other_decks >= 5
    assert other_hands >= 5 * team


def on_a_new_workspace(match, deal):
    """Each thread has workspaces of its own."""
    found = []
    thread = threading.Thread(target=lambda: found.append(batch.play(match, 1, deal, 1)))
    thread.start()
    thread.join()
    return found[0]


@pytest.mark.parametrize(("sets", "team"), [(BASE, False), (EVERYTHING, False), (MILLERS, True)])
@pytest.mark.parametrize("name", ["random", "greedy", "expert", "search", "casual"])
@pytest.mark.bounds
def test_a_game_is_the_same_whatever_was_played_before_it(name, sets, team):
    rules, deals = rules_of(sets, team, CHEAP if team else None), 3 if name == "search" else 10
    match = match_of(rules, name, details=("roles",))
    alone = pl.concat(on_a_new_workspace(match, deal) for deal in range(deals))
    rows_of(match_of(rules, "blocker", "greedy", "search", seats=6), 1, seed=2)
    assert rows_of(match, deals).equals(alone)
    later, earlier = batch.play(match, 1, 2, deals - 2), batch.play(match, 1, 0, 2)
    assert pl.concat([earlier, later]).equals(alone)


@pytest.mark.slow
@pytest.mark.parametrize("team", [False, True], ids=["alone", "teams"])
@pytest.mark.parametrize("name", ["greedy", "expert"])
def test_many_games_are_the_same_played_in_the_other_order(name, team):
    match, deals = match_of(rules_of(EVERYTHING, team, CHEAP if team else None), name), 400
    backwards = [moves_of(match, deal) for deal in reversed(range(deals))]
    assert rows_of(match, deals).filter(seat=0)["moves"].to_list() == backwards[::-1]
