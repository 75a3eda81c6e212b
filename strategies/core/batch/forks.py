"""Forked games: at some decisions, play the best move with an option and the best without it on to the end."""

from math import exp, log
from typing import Annotated

from sim.core.chance import SEATS, deal_key, deal_unseen, next_word, stream_key, uniform
from sim.core.jit import F64, I64, Flag, Record, Row, call_by_address, entry, kernel
from sim.core.layout import NONE, OVER, Rules
from sim.core.moves import NO_MOVE
from sim.core.state import Game, Stream, copy_game
from sim.core.steps import forced_move, team_score
from strategies.core.batch.loop import Batch, deal_game, decide, take_step
from strategies.core.batch.options import Option, bar, may_be_on_offer, takes
from strategies.core.choosing.ranking import EACH_SORT, Ranking
from strategies.core.mind import Mind
from strategies.core.players.workspace import Workspace

MAX_OPTIONS, MAX_ROWS = 128, 2**14  # a game's rows beyond the last are not played
FORKS = 16  # the stream of a deal that picks the decisions and shuffles the decks
CLOSE_RIVAL = 10.0  # points behind the best opponent at which another counts about a third as much


class Wish(Record):
    """Which decisions about an option to fork."""

    option: Option
    taken: F64  # the chance of forking one where it was taken
    declined: F64
    samples: I64  # orders of the unseen tiles for each: the game's own, and then others
    used: I64  # the sides that have taken it in this game, as bits


class Result(Record):
    margin: F64  # over the mean of the others, or over the other team
    lead: F64  # over the best of them, with near ties smoothed
    win: F64


class Fork(Record):
    """One sample of one decision."""

    game: I64
    seat: I64
    wish: I64
    step: I64
    turn: I64
    left: I64
    sample: I64
    taken: Flag
    gap: F64  # by how much the player preferred the move with the option
    with_it: Result
    without: Result


class Forks(Record):
    window: F64  # an option that the player declined by more is not forked
    taken_window: F64
    banning: Flag  # fork each side's first use, and bar the option for the rest of the other line
    wish_count: I64
    count: I64
    stream: Stream
    ranking: Ranking
    mind: Mind  # a copy to ask, so that the game itself goes as it would have
    wishes: Annotated[Row[Wish], MAX_OPTIONS]
    line: Batch
    rows: Annotated[Row[Fork], MAX_ROWS]


@kernel
def note_result(result: Result, game: Game, rules: Rules, me: int) -> None:
    if rules.teams:
        result.margin = result.lead = team_score(game, me & 1) - team_score(game, ~me & 1)
        result.win = 0.5 if game.now.winner == NONE else 1.0 * (game.now.winner == me & 1)
        return
    own, total, best, equal, near = game.seats[me].score, 0, -(1 << 40), 1, 0.0
    for seat in range(game.players):
        if seat != me:
            score = game.seats[seat].score
            total, best, equal = total + score, max(best, score), equal + (score == own)
    for seat in range(game.players):
        near += exp((game.seats[seat].score - best) / CLOSE_RIVAL) if seat != me else 0.0
    result.margin, result.lead = own - total / (game.players - 1), own - best - CLOSE_RIVAL * log(near)
    result.win = (own >= best) / equal


@kernel
def _branch(line: Batch, batch: Batch, rules: Rules, key: int) -> None:
    """Copy the game. With a key, the unseen tiles and the players' own chances are drawn anew; the hands stay."""
    copy_game(line.game, batch.game, rules)
    line.entries, line.minds, line.secrets = batch.entries, batch.minds, batch.secrets
    if key:
        deal_unseen(line.game, line.secrets, rules, batch.secrets.hands[line.game.now.decider & 1], key)
        line.secrets.hands = batch.secrets.hands
        for seat in range(line.game.players):
            line.minds[line.entries[seat]].stream.state = stream_key(key, SEATS + seat)


@kernel
def _play_on(line: Batch, rules: Rules, space: Workspace, move: int, result: Result) -> None:
    game, me = line.game, line.game.now.decider
    take_step(line, rules, move)
    while game.now.phase != OVER:
        move = forced_move(game, rules)
        take_step(line, rules, decide(line, rules, space) if move == NO_MOVE else move)
    note_result(result, game, rules, me)


@kernel
def _rank_each_sort(forks: Forks, game: Game, rules: Rules, space: Workspace) -> None:
    space.wanted = EACH_SORT - 1
    call_by_address(forks.mind.helper, game, rules, forks.mind, space)
    space.wanted = 0


@kernel
def _best_place(ranking: Ranking, option: Option, game: Game, rules: Rules, taking: bool) -> int:
    for place in range(ranking.count):
        if takes(option, game, rules, ranking.moves[place]) == taking:
            return place
    return NONE


@kernel
def _play_line(
    forks: Forks, batch: Batch, rules: Rules, space: Workspace, row: Fork, move: int, taking: bool, key: int
) -> None:
    line = forks.line
    _branch(line, batch, rules, key)
    for seat in range(line.game.players if forks.banning and not taking else 0):
        if seat == row.seat or (rules.teams and seat & 1 == row.seat & 1):
            bar(forks.wishes[row.wish].option, line.game, line.minds[line.entries[seat]], seat)
    _play_on(line, rules, space, move, row.with_it if taking else row.without)


@kernel
def _fork(forks: Forks, batch: Batch, rules: Rules, space: Workspace, index: int, move: int, taken: bool) -> None:
    """The first sample's own line is the game itself, whose result is filled in when it ends."""
    game, wish, ranking = batch.game, forks.wishes[index], forks.ranking
    best_with, best_without = (
        _best_place(ranking, wish.option, game, rules, True),
        _best_place(ranking, wish.option, game, rules, False),
    )
    if best_with == NONE or best_without == NONE or forks.count + wish.samples > MAX_ROWS:
        return
    gap, other = (
        ranking.values[best_with] - ranking.values[best_without],
        ranking.moves[best_without if taken else best_with],
    )
    if gap > forks.taken_window if taken else -gap > forks.window:
        return
    first = forks.rows[forks.count]
    first.game, first.seat, first.wish, first.step = batch.played, game.now.decider, index, batch.step_count
    first.turn, first.left, first.taken, first.gap = game.now.turn, game.now.left, taken, gap
    for sample in range(wish.samples):
        forks.rows[forks.count] = first
        row, key = forks.rows[forks.count], next_word(forks.stream) | 1 if sample else 0
        row.sample, forks.count = sample, forks.count + 1
        _play_line(forks, batch, rules, space, row, other, not taken, key)
        if sample:
            _play_line(forks, batch, rules, space, row, move, taken, key)


@kernel
def _fork_decision(forks: Forks, batch: Batch, rules: Rules, space: Workspace, move: int) -> None:
    game, mind, is_ranked = batch.game, batch.minds[batch.entries[batch.game.now.decider]], False
    side = 1 << (game.now.decider & 1 if rules.teams else game.now.decider)
    for index in range(forks.wish_count):
        wish = forks.wishes[index]
        if not may_be_on_offer(wish.option, game, rules):
            continue
        taken = takes(wish.option, game, rules, move)
        chance = wish.taken * (not forks.banning or wish.used & side == 0) if taken else wish.declined
        wish.used |= side * taken
        if uniform(forks.stream) < chance:
            if not is_ranked:
                copy_game(forks.line.game, game, rules)
                forks.mind = mind
                _rank_each_sort(forks, forks.line.game, rules, space)
                forks.ranking, is_ranked = space.choice, True
            _fork(forks, batch, rules, space, index, move, taken)


@entry
def play_forks(forks: Forks, batch: Batch, rules: Rules, space: Workspace) -> int:
    """Play the batch's next game with its forks, and return the number of rows."""
    game, key = batch.game, deal_key(batch.seed, batch.first_deal + batch.played // batch.seatings)
    deal_game(batch, rules)
    forks.count, batch.step_count = 0, 0
    forks.stream.state = stream_key(key, FORKS + batch.played % batch.seatings)
    for index in range(forks.wish_count):
        forks.wishes[index].used = 0
    while game.now.phase != OVER:
        move = forced_move(game, rules)
        if move == NO_MOVE:
            move = decide(batch, rules, space)
            _fork_decision(forks, batch, rules, space, move)
        take_step(batch, rules, move)
        batch.step_count += 1
    for index in range(forks.count):
        row = forks.rows[index]
        if row.sample == 0:
            note_result(row.with_it if row.taken else row.without, game, rules, row.seat)
    batch.played += 1
    return forks.count
