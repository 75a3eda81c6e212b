"""A game's moves as they are stored. Every later release must replay them, so they name nothing of the engine's own.

A game is the number VERSION, and then its decisions. A draw with nothing on sale and a discard are no decisions.
A number takes seven bits to a byte, the lowest first, and the top bit says that more follow.

A decision is two numbers: its kind + 4 x the rotation, and a bit for each part of its target. The kinds are 0 for
an answer, 1 for declining and 2 for a purchase. Then come the action, if one is bought, and the parts. Their bits, from
the lowest, and their order are:

| part | numbers | names |
|---|---|---|
| CELL | x, y | an empty cell |
| SPOT | 2 x spot; or that + 1 and the kind of figure, if it is not the first | where a figure is put |
| NUMBER | n | the nth of the tiles drawn, a task, 1 + the nth kind of held tile, or the seat that holds a captive |
| TILE | x, y | a tile on the map |
| FIGURE | x, y, spot, kind of figure, seat | a figure on the map |
| OTHER_NUMBER | n | the task that is asked for |
| RULE | rule, kind | the rule answered and the kind of piece or figure, unless the asking rule and the first |

A coordinate 0, -1, 1, -2 is written 0, 1, 2, 3. A spot is 2 x the segment, or 2 x the role + 1. Segments, roles, kinds
of figure and piece, rules, actions and tasks count from 0, in the order of the rule set. The rotation of a spot is its
corner. A roll is no decision.

Most decisions answer with a CELL, perhaps a SPOT, and nothing else. If x and y are from -32 to 31, all before the SPOT
is two bytes instead: 128 + (64 with a SPOT) + (x + 32), and 64 x the rotation + (y + 32).

The bytes do not say what was asked, since the game knows. So a new kind of decision needs no new version, and a new
sort of target takes the next free bit.
"""

from typing import Annotated

from sim.core import decisions
from sim.core.board import cell_at, tile_at
from sim.core.decisions import CAPTIVE, HELD_TILE, NOTHING, TASK, effect_of, target_of
from sim.core.jit import I8, I64, Record, Row, inline, kernel, seldom, wrap
from sim.core.layout import CHOOSING, PLACING, Rules
from sim.core.moves import (
    ANSWER,
    BUY,
    DECLINE,
    NO_SPOT,
    ROLE_SPOT,
    SEGMENT_SPOT,
    TAKE_BACK,
    action_of,
    by_rule,
    cell_of,
    figure_of,
    purchase,
    rot_of,
    rule_of,
    spot_of,
    subject_of,
    verb_of,
    with_figure,
    with_subject,
    with_target,
)
from sim.core.places import figures_by_subject, named_figure, spot_under
from sim.core.state import Game
from sim.limits import MAX_ACTIONS, MAX_FIGURE_KINDS, MAX_HELD_KINDS, MAX_ROLES, MAX_SEGMENTS

VERSION = 1
ANSWERED, DECLINED, BOUGHT = range(3)
CELL, SPOT, NUMBER, TILE, FIGURE, OTHER_NUMBER, RULE, NEXT_PART = (4 << place for place in range(8))
LENGTH, LONGEST_DECISION = 2**16, 64  # in bytes
SHORT, NEAR = 128, 32
HASH_FACTOR = 0x100000001B3


PARTS = (0, NUMBER, CELL, SPOT, TILE | SPOT, FIGURE, TILE, TILE | CELL, NUMBER, NUMBER, TILE, NUMBER)  # by target
OF_ERRANDS = {PARTS[target]: target for target in (NOTHING, decisions.SPOT, decisions.FIGURE, decisions.TILE, CAPTIVE)}
KINDS = {ANSWERED: ANSWER, DECLINED: DECLINE}


@inline
def _head_of(game: Game, rules: Rules, move: int) -> int:
    """A move's kind, and the parts of its target."""
    verb, spot = verb_of(move), spot_of(move)
    if verb == DECLINE:
        return DECLINED
    if verb == ANSWER and game.now.phase == PLACING:
        return ANSWERED | CELL | (FIGURE if spot == TAKE_BACK else SPOT * (spot != NO_SPOT))
    target, kind = target_of(effect_of(game, rules, move), move), BOUGHT if verb == BUY else ANSWERED
    if verb == ANSWER and game.now.phase == CHOOSING:
        return (
            kind | PARTS[target] | RULE * (rules.claim_count + rule_of(move) != game.now.source or figure_of(move) > 0)
        )
    if target == HELD_TILE and subject_of(move) == 0:
        return kind
    return kind | PARTS[target] | OTHER_NUMBER * (target == TASK and rules.change_is_chosen)


class Tape(Record):
    """The games of a batch, one after another. Whoever finds it full takes its bytes off."""

    taken: I64
    size: I64
    checksum: I64  # of the latest game
    bytes: Annotated[Row[I8], LENGTH]


@inline
def is_full(tape: Tape) -> bool:
    return tape.size > LENGTH - LONGEST_DECISION


def take_bytes(tape: Tape) -> memoryview:
    """They last until the next move is written."""
    written = memoryview(tape.bytes)[: tape.size]  # type: ignore[arg-type]
    tape.taken, tape.size = tape.taken + tape.size, 0
    return written


@inline
def _put_byte(tape: Tape, byte: int) -> None:
    tape.bytes[tape.size] = byte
    tape.size += 1


@inline
def _put(tape: Tape, number: int) -> None:
    tape.checksum = wrap(tape.checksum * HASH_FACTOR + number)
    while number > 127:
        _put_byte(tape, number & 127 | 128)
        number >>= 7
    _put_byte(tape, number)


@kernel
def _put_place(tape: Tape, x: int, y: int) -> None:
    _put(tape, x << 1 ^ x >> 63)
    _put(tape, y << 1 ^ y >> 63)


@inline
def _stored_spot(spot: int) -> int:
    return 2 * (spot - ROLE_SPOT) + 1 if spot >= ROLE_SPOT else 2 * (spot - SEGMENT_SPOT)


@inline
def _put_spot(tape: Tape, move: int) -> None:
    _put(tape, 2 * _stored_spot(spot_of(move)) + (figure_of(move) > 0))
    if figure_of(move):
        _put(tape, figure_of(move))


@seldom
def _put_in_full(tape: Tape, game: Game, rules: Rules, move: int, head: int) -> None:
    _put(tape, head & 3 | rot_of(move) << 2)
    _put(tape, head >> 2)
    if head & 3 == BOUGHT:
        _put(tape, action_of(move))
    if head & CELL:
        _put_place(tape, game.cells[cell_of(move)].x, game.cells[cell_of(move)].y)
    if head & SPOT:
        _put_spot(tape, move)
    subject = subject_of(move)
    if head & NUMBER:
        _put(tape, subject)
    if head & TILE:
        _put_place(tape, game.tiles[subject].x, game.tiles[subject].y)
    if head & FIGURE:
        figure = named_figure(game, subject)
        _put_place(tape, game.tiles[figure.tile].x, game.tiles[figure.tile].y)
        for number in (_stored_spot(spot_under(game, rules, figure)), figure.kind, figure.seat):
            _put(tape, number)
    if head & OTHER_NUMBER:
        _put(tape, cell_of(move))
    if head & RULE:
        _put(tape, rule_of(move))
        _put(tape, figure_of(move))


@inline
def begin_game(tape: Tape) -> None:
    tape.checksum = 0
    _put(tape, VERSION)


@inline
def write_move(tape: Tape, game: Game, rules: Rules, move: int) -> None:
    """Before it is made."""
    head = _head_of(game, rules, move)
    if head & ~SPOT == ANSWERED | CELL:
        x, y = game.cells[cell_of(move)].x + NEAR, game.cells[cell_of(move)].y + NEAR
        if 0 <= x | y < 2 * NEAR:
            first, second = SHORT | 64 * (head & SPOT > 0) | x, 64 * rot_of(move) | y
            tape.checksum = wrap(tape.checksum * HASH_FACTOR + (first | second << 8))
            _put_byte(tape, first)
            _put_byte(tape, second)
            if head & SPOT:
                _put_spot(tape, move)
            return
    _put_in_full(tape, game, rules, move, head)


class Reader:
    """One game's bytes. It raises ValueError where they name what is not there; the rules must judge all else."""

    def __init__(self, stored: bytes) -> None:
        self._left = list(reversed(stored))
        if (version := self._next()) != VERSION:
            raise ValueError(f"they are in version {version}, and this carcasim reads {VERSION}")

    def __bool__(self) -> bool:
        return bool(self._left)

    def read_move(self, game: Game, rules: Rules) -> int:
        head, rot, move, cell = self._opening()
        move = with_target(move, _below(cell_at(game, *cell)) if head & CELL else 0, rot)
        if head & SPOT:
            stored, has_kind = divmod(self._next(), 2)
            index, is_role = divmod(stored, 2)
            spot = ROLE_SPOT + _below(index, MAX_ROLES) if is_role else SEGMENT_SPOT + _below(index, MAX_SEGMENTS)
            move = with_figure(move, spot, self._next(MAX_FIGURE_KINDS) if has_kind else 0)
        if head & NUMBER:
            move = with_subject(move, self._next(game.now.drawn_count or max(rules.task_count, MAX_HELD_KINDS + 1)))
        if head & TILE:
            move = with_subject(move, _below(tile_at(game, *self._place())))
        if head & FIGURE:
            move = with_subject(with_figure(move, TAKE_BACK if head & CELL else NO_SPOT, 0), self._figure(game, rules))
        if head & OTHER_NUMBER:
            move = with_target(move, self._next(rules.task_count), 0)
        if game.now.phase == CHOOSING and head & 3 == ANSWERED:
            asked = game.now.source - rules.claim_count, 0
            rule, kind = (self._next(rules.rule_count), self._next(MAX_FIGURE_KINDS)) if head & RULE else asked
            move |= by_rule(rule, _below(OF_ERRANDS.get(head & ~RULE, -1)), kind, 0)
        if _head_of(game, rules, move) != head:
            raise ValueError("one answers another question than the game asks")
        return move

    def _opening(self) -> tuple[int, int, int, tuple[int, int]]:
        """A decision's head, rotation, verb and cell."""
        first = self._byte()
        if first & SHORT:
            (has_spot, x), (rot, y) = divmod(first - SHORT, 64), divmod(self._byte(), 64)
            return ANSWERED | CELL | SPOT * has_spot, rot, ANSWER, (x - NEAR, y - NEAR)
        kind, rot = _below(first & 3, BOUGHT + 1), _below(first >> 2, 4)
        head = kind | self._next(NEXT_PART >> 2) << 2
        verb = purchase(self._next(MAX_ACTIONS), 0) if kind == BOUGHT else KINDS[kind]
        return head, rot, verb, self._place() if head & CELL else (0, 0)

    def _byte(self) -> int:
        if not self._left:
            raise ValueError("they end too soon")
        return self._left.pop()

    def _next(self, limit: int = 2**16) -> int:
        number = shift = 0
        while (byte := self._byte()) > 127:
            number, shift = number | (byte & 127) << shift, shift + 7
        return _below(number | byte << shift, limit)

    def _place(self) -> tuple[int, int]:
        x, y = self._next(), self._next()
        return x >> 1 ^ -(x & 1), y >> 1 ^ -(y & 1)

    def _figure(self, game: Game, rules: Rules) -> int:
        """Of two that are alike and share a spot, the first: rules cannot tell them apart."""
        named = tile_at(game, *self._place()), self._next(), self._next(), self._next()
        figures = figures_by_subject(game)
        alike = (
            n for n, f in figures.items() if (f.tile, _stored_spot(spot_under(game, rules, f)), f.kind, f.seat) == named
        )
        return _below(next(alike, -1))


def _below(number: int, limit: int = 2**16) -> int:
    if not 0 <= number < limit:
        raise ValueError("one names something that is not there")
    return number
