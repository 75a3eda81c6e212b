"""What the loop notes of a game for the studies, and how a finished game is written as rows."""

from math import sqrt
from typing import Annotated

from sim.core.decisions import effect_of
from sim.core.effects import token_source
from sim.core.jit import I32, I64, Record, Row, Sheet, bits, clear, kernel, mix
from sim.core.layout import DISCARDING, NONE, PLACING, Rules
from sim.core.moves import BUY, action_of, verb_of
from sim.core.placing import allowed_segments, roles_on_offer, spots_on_offer
from sim.core.state import Game, Secrets
from sim.core.steps import team_score
from sim.core.tape import Tape
from sim.core.turns import planned_drawer
from sim.limits import MAX_PLAYERS

ROLES, DRAWS, STORY, STEPS = 1, 2, 4, 8  # the details, as bits; the last is for plug-ins, which follow the game

# A sheet has a line for each column and a place in the line for each seat of each game.
SCORE, WINNERS, MOVES_HASH, MOVES_END = range(4)  # the last says how far the tape had come
BASIC_LINES = 4  # then a line of points per source
ROLE_LINES = ("offers", "uses", "finished", "tied", "earned2", "best", "choices", "stays")  # per claim
OTHER_LINES = ("uses", "earned2", "best", "choices", "sent", "held")  # per rule, token and kind of figure
STORY_LINES = ("turns", "discards", "lead_changes", "worst_deficit", "half_margin", "biggest_scoring")
TEAM_LINES = ("task_points", "ending", "turns", "points_bonus", "points_spent", "decided_turn")
ROLE_WIDTH, STORY_WIDTH, TEAM_WIDTH = len(ROLE_LINES), len(STORY_LINES), len(TEAM_LINES)
SQUARES_SCALE = 4.0  # a sum of squares is kept as a whole number of quarters, or if too large as minus its root

# Lists are events, each with a place in the sheet's rows, a kind, a subject and two numbers.
DEALT, DONE, BOUGHT, DREW = range(4)
EVENT_ROW, EVENT_KIND, EVENT_SUBJECT, EVENT_TIME, EVENT_AIM = range(5)


class Journal(Record):
    details: I64
    events: I64  # written so far in this batch
    leader: I64
    lead_changes: I64
    worst_deficit: Annotated[Row[I32], MAX_PLAYERS]
    half_margin: Annotated[Row[I32], MAX_PLAYERS]


@kernel
def note_event(journal: Journal, events: Sheet, row: int, kind: int, subject: int, time: int, aim: int) -> None:
    place = journal.events
    events[EVENT_ROW, place], events[EVENT_KIND, place], events[EVENT_SUBJECT, place] = row, kind, subject
    events[EVENT_TIME, place], events[EVENT_AIM, place] = time, aim
    journal.events += 1


@kernel
def open_journal(journal: Journal, game: Game, rules: Rules, secrets: Secrets, events: Sheet, row: int) -> None:
    journal.lead_changes = 0
    journal.leader = NONE
    clear(journal.worst_deficit)
    clear(journal.half_margin)
    if not rules.teams:
        return
    for seat in range(game.players):
        hand = secrets.hands[seat & 1]
        for place in range(hand.size):
            note_event(journal, events, row + seat, DEALT, hand.tasks[place], 0, 0)
    for place in range(rules.copy_count if journal.details & DRAWS and not rules.changes_turns else 0):
        kind = secrets.deck[rules.copy_count - 1 - place]
        note_event(journal, events, row + planned_drawer(game, place), DREW, kind, place, 0)


@kernel
def _note_offers(game: Game, rules: Rules) -> None:
    kind, accounts = rules.kinds[game.now.tile], game.accounts[game.now.seat]
    possible, free, claims = allowed_segments(game, rules, kind), 0, 0
    for word in range(game.count.words):
        for rot in range(4):
            for bit in bits(game.frontier[word].fits[rot]):
                if free != possible:
                    free |= spots_on_offer(game, rules, 64 * word + bit, rot) >> 1 & possible
    for segment in bits(free):
        claims |= 1 << kind.segments[segment].terrain
    for claim in bits(claims | roles_on_offer(game, rules, kind) << rules.terrain_count):
        accounts[claim].offers += 1


@kernel
def _margin(game: Game, rules: Rules, seat: int) -> int:
    if rules.teams:
        return team_score(game, seat & 1) - team_score(game, ~seat & 1)
    best = -(2**31)
    for other in range(game.players):
        best = best if other == seat else max(best, game.seats[other].score)
    return game.seats[seat].score - best


@kernel
def _note_standings(journal: Journal, game: Game, rules: Rules) -> None:
    for seat in range(game.players):
        margin, side = _margin(game, rules, seat), seat & 1 if rules.teams else seat
        journal.worst_deficit[seat] = max(journal.worst_deficit[seat], -margin)
        if 2 * game.now.left >= rules.copy_count:
            journal.half_margin[seat] = margin
        if margin > 0:
            journal.lead_changes += journal.leader != NONE and journal.leader != side
            journal.leader = side


@kernel
def note_step(journal: Journal, game: Game, rules: Rules, move: int, aim: int, events: Sheet, row: int) -> None:
    """Called before a move is applied."""
    now, effect = game.now, effect_of(game, rules, move)
    is_drawn = effect in (PLACING, DISCARDING) and not rules.kinds[now.tile].is_held
    if verb_of(move) == BUY:
        note_event(journal, events, row + now.seat, BOUGHT, action_of(move), now.turn + 1, aim)
    elif is_drawn and journal.details & DRAWS and (rules.changes_turns or not rules.teams):
        note_event(journal, events, row + now.seat, DREW, now.tile, rules.copy_count - 1 - now.left, 0)
    if effect == PLACING and journal.details & ROLES:
        _note_offers(game, rules)
    if effect == PLACING and journal.details & STORY:
        _note_standings(journal, game, rules)


@kernel
def _winners(game: Game, rules: Rules, seat: int) -> int:
    """Among how many the seat's win is shared; 0 if it lost."""
    if rules.teams:
        return 2 if game.now.winner == NONE else int(game.now.winner == seat & 1)
    equal = better = 0
    for other in range(game.players):
        equal += game.seats[other].score == game.seats[seat].score
        better += game.seats[other].score > game.seats[seat].score
    return 0 if better else equal


@kernel
def _squares(squares: float) -> int:
    quarters = squares * SQUARES_SCALE + 0.5
    return int(quarters) if quarters < 2**31 else -int(min(sqrt(squares) + 0.5, 2.0**31))


@kernel
def _write_roles(game: Game, rules: Rules, seat: int, sheet: Sheet, line: int, row: int) -> int:
    for claim in range(rules.claim_count):
        held = game.accounts[seat][claim]
        squares = _squares(held.squares)
        for value in (held.offers, held.uses, held.finished, held.tied, squares, held.best, held.choices, held.stays):
            sheet[line, row] = value
            line += 1
    for source in range(rules.claim_count, rules.source_count):
        held, token = game.accounts[seat][source], source - token_source(rules, 0)
        squares = _squares(held.squares)
        tokens = game.ledger.holdings.tokens[seat][token] if 0 <= token < rules.token_count else 0
        for value in (held.uses, squares, held.best, held.choices, held.finished, tokens):
            sheet[line, row] = value
            line += 1
    return line


@kernel
def _write_story(journal: Journal, game: Game, seat: int, sheet: Sheet, line: int, row: int) -> int:
    deficit, half = journal.worst_deficit[seat], journal.half_margin[seat]
    for value in (game.now.turn, game.now.discards, journal.lead_changes, deficit, half, game.seats[seat].biggest):
        sheet[line, row] = value
        line += 1
    return line


@kernel
def _write_team(journal: Journal, game: Game, seat: int, sheet: Sheet, line: int, events: Sheet, row: int) -> None:
    now, side, own = game.now, game.teams[seat & 1], game.seats[seat]
    for value in (side.task_points, now.ending, now.turn, own.bonus, -own.spent, now.decided_turn):
        sheet[line, row] = value
        line += 1
    for index in range(side.done_count):
        note_event(journal, events, row, DONE, side.done[index], side.done_turn[index], 0)


@kernel
def write_rows(
    journal: Journal, tape: Tape, game: Game, rules: Rules, sheet: Sheet, events: Sheet, first_row: int
) -> None:
    if journal.details & STORY:
        _note_standings(journal, game, rules)
    for seat in range(game.players):
        row, line = first_row + seat, BASIC_LINES + rules.source_count
        sheet[SCORE, row], sheet[WINNERS, row] = game.seats[seat].score, _winners(game, rules, seat)
        sheet[MOVES_HASH, row] = mix(tape.checksum) & 0x7FFFFFFF
        sheet[MOVES_END, row] = tape.taken + tape.size
        for source in range(rules.source_count):
            sheet[BASIC_LINES + source, row] = game.accounts[seat][source].points
        if journal.details & ROLES:
            line = _write_roles(game, rules, seat, sheet, line, row)
        if journal.details & STORY:
            line = _write_story(journal, game, seat, sheet, line, row)
        if rules.teams or rules.has_actions:
            _write_team(journal, game, seat, sheet, line, events, row)
