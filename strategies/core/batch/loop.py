"""The loop that plays a range of deals in every seating."""

from typing import Annotated

from sim.core.chance import SEATS, deal_key, stream_key
from sim.core.jit import I64, Flag, Record, Row, Sheet, call_by_address, entry, inline, kernel
from sim.core.layout import CHOOSING, DRAWING, NONE, OVER, Rules
from sim.core.moves import NO_MOVE
from sim.core.state import Breach, Game, Limits, Secrets
from sim.core.steps import apply, forced_move, start
from sim.core.tape import Tape, begin_game, is_full, write_move
from sim.limits import MAX_PLAYERS
from strategies.core.batch.journal import Journal, note_step, open_journal, write_rows
from strategies.core.mind import IN_PYTHON, RANDOM, Mind
from strategies.core.players.at_random import choose_at_random
from strategies.core.players.workspace import Workspace

MAX_STEPS = 2**14
FINISHED, WAITING, FAILED, BREACHED, TAPE_FULL = range(5)  # why the loop returned


class Batch(Record):
    seed: I64
    first_deal: I64
    seatings: I64
    games: I64
    played: I64
    under_way: Flag
    answer: I64  # from a player in Python to the loop; or the move that a compiled player failed with
    entries: Annotated[Row[I64], MAX_PLAYERS]  # who sits in each seat
    limits: Annotated[Row[Limits], MAX_PLAYERS]  # by entry
    minds: Annotated[Row[Mind], MAX_PLAYERS]
    breach: Breach  # after which its games are worthless
    journal: Journal
    step_count: I64
    steps: Annotated[Row[I64], MAX_STEPS]  # of the latest game, at least with the detail STEPS
    secrets: Secrets
    game: Game
    tape: Tape


@kernel
def deal_game(batch: Batch, rules: Rules) -> None:
    """Seat the players for the batch's next game, and set it up."""
    game, key = batch.game, deal_key(batch.seed, batch.first_deal + batch.played // batch.seatings)
    for seat in range(game.players):
        place = (seat + batch.played % batch.seatings) % game.players
        batch.entries[seat], game.limits[seat] = place, batch.limits[place]
        mind = batch.minds[place]
        mind.stream.state, mind.wish_turn, mind.bought_for = stream_key(key, SEATS + seat), 0, NONE
    start(game, rules, batch.secrets, key)


@kernel
def _begin_game(batch: Batch, rules: Rules, events: Sheet) -> None:
    deal_game(batch, rules)
    open_journal(batch.journal, batch.game, rules, batch.secrets, events, batch.played * batch.game.players)
    begin_game(batch.tape)
    batch.under_way, batch.step_count = True, 0


@inline
def decide(batch: Batch, rules: Rules, space: Workspace) -> int:
    """The deciding seat's move; negative if it must come from Python or has failed."""
    game, place = batch.game, batch.entries[batch.game.now.decider]
    mind = batch.minds[place]
    if rules.teams:
        mind.hand = batch.secrets.hands[game.now.decider & 1]
    if mind.decider == RANDOM or (mind.is_aimless and game.now.phase in (CHOOSING, DRAWING)):
        return choose_at_random(game, rules, mind, space)
    if mind.decider == IN_PYTHON:
        move, batch.answer = batch.answer, NO_MOVE
        return move
    move = call_by_address(mind.decider, game, rules, mind, space)
    if move < 0:
        batch.answer = move
        return NO_MOVE
    return move


@inline
def take_step(batch: Batch, rules: Rules, move: int) -> None:
    apply(batch.game, rules, batch.secrets, move)
    if batch.game.breach.limit and not batch.breach.limit:
        batch.breach = batch.game.breach


@inline
def _play_game(batch: Batch, rules: Rules, space: Workspace, events: Sheet) -> int:
    game, journal = batch.game, batch.journal
    while game.now.phase != OVER:
        move = forced_move(game, rules)
        if move == NO_MOVE:
            if is_full(batch.tape):
                return TAPE_FULL
            move = decide(batch, rules, space)
            if move < 0:
                return WAITING if batch.minds[batch.entries[game.now.decider]].decider == IN_PYTHON else FAILED
            write_move(batch.tape, game, rules, move)
        if journal.details or rules.has_actions:
            aim = batch.minds[batch.entries[game.now.decider]].bought_for
            note_step(journal, game, rules, move, aim, events, batch.played * game.players)
            batch.steps[min(batch.step_count, MAX_STEPS - 1)] = move
            batch.step_count += 1
        take_step(batch, rules, move)
        if batch.breach.limit:
            return BREACHED
    return FINISHED


@entry
def play_batch(batch: Batch, rules: Rules, space: Workspace, sheet: Sheet, events: Sheet) -> int:
    """Play on from where the batch stands, and say why it stopped."""
    game = batch.game
    while batch.played < batch.games:
        if not batch.under_way:
            if is_full(batch.tape):
                return TAPE_FULL
            _begin_game(batch, rules, events)
        state = _play_game(batch, rules, space, events)
        if state != FINISHED:
            return state
        write_rows(batch.journal, batch.tape, game, rules, sheet, events, batch.played * game.players)
        batch.played += 1
        batch.under_way = False
    return FINISHED
