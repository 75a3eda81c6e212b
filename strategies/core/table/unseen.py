"""How many of the unseen tiles would fill a hole, and do so in a wanted way.

Each piece of cardboard has a bit. The tiles that answer a question are found once per rule set and remembered, so
that asking again is a matter of counting bits.
"""

from typing import Annotated

from sim.core.board import matches
from sim.core.jit import (
    I16,
    I64,
    LANES,
    Record,
    Row,
    apart,
    bits,
    clear,
    differing,
    inline,
    kernel,
    lowest,
    popcount,
    seldom,
    wrap,
)
from sim.core.layout import MARKINGS, TILES, Count, Kind, Rules, Shape
from sim.core.state import Game
from sim.limits import MAX_MARKINGS, MAX_ROLES, MAX_TERRAINS, MAX_TILES

DECK_WORDS = MAX_TILES // 64
FIRST_WORDS = 2
SLOTS = 1 << 15
MAX_ANSWERS = SLOTS // 2
SCATTER = -0x61C8864680B583EB
ENDS, JOINS, PIECE = 1, 2, 3


class Word(Record):
    fitting: I64
    wanted: I64


class Answer(Record):
    """One cache line, for the first words of the deck, which most decks fit into."""

    question: I64  # 0 in a free slot
    sequel: I64  # the number of the record that has the other words
    words: Annotated[Row[Word], FIRST_WORDS]
    unused: Word


class Sequel(Record):
    words: Annotated[Row[Word], DECK_WORDS - FIRST_WORDS]


class Unseen(Record):
    answers: Annotated[Row[Answer], SLOTS]
    sequels: Annotated[Row[Sequel], MAX_ANSWERS]
    words: I64  # 0 until first used
    answer_count: I64
    copies: Annotated[Row[I64], DECK_WORDS]  # those still in the deck, as bits
    known: Annotated[Row[I16], MAX_TILES]  # per kind: the copies that `copies` holds
    first: Annotated[Row[I16], MAX_TILES]  # per kind: the bit of its first copy
    markings: Annotated[Row[I16], MAX_MARKINGS]  # in the deck
    segments: Annotated[Row[I16], MAX_TERRAINS]
    extenders: Annotated[Row[I16], MAX_TERRAINS]  # segments that reach two sides or more
    offers: Annotated[Row[I16], MAX_ROLES]  # tiles that a role can stand on
    unused: Annotated[Row[I64], 3]  # to the end of a cache line


@kernel
def _recount(unseen: Unseen, kind: Kind, index: int, copies: int) -> None:
    change = copies - unseen.known[index]
    for copy in range(min(copies, unseen.known[index]), max(copies, unseen.known[index])):
        bit = unseen.first[index] + copy
        unseen.copies[bit >> 6] ^= wrap(1 << (bit & 63))
    unseen.known[index] = copies
    for item in range(kind.item_count):
        unseen.markings[kind.items[item].marking] += change
    for segment in range(kind.segment_count):
        unseen.segments[kind.segments[segment].terrain] += change
        unseen.extenders[kind.segments[segment].terrain] += change * (popcount(kind.shapes[0].sides[segment]) > 1)
    for role in bits(kind.roles):
        unseen.offers[role] += change


@kernel
def count_unseen(unseen: Unseen, game: Game, rules: Rules) -> None:
    if unseen.words == 0:
        unseen.words = (rules.copy_count >> 6) + (rules.copy_count < MAX_TILES)
        for index in range(1, rules.kind_count):
            unseen.first[index] = unseen.first[index - 1] + rules.deck[index - 1]
    for start in range(0, rules.kind_count, LANES):
        for lane in bits(differing(unseen.known, game.unseen, start)):
            _recount(unseen, rules.kinds[start + lane], start + lane, game.unseen[start + lane])


@kernel
def _segments_at(shape: Shape, ports: int) -> int:
    segments = 0
    for port in bits(ports):
        segments |= 1 << shape.at[port]
    return segments


@kernel
def _is_wanted(kind: Kind, shape: Shape, question: int) -> bool:
    pattern, first, second, ask = question & 0xFFFF, question >> 16 & 0x7FFF, question >> 31 & 0x7FFF, question >> 46
    if ask == JOINS:
        return _segments_at(shape, first) & _segments_at(shape, second) != 0
    if ask == PIECE:
        found = False
        for segment in range(kind.segment_count):
            found |= shape.sides[segment] == first and kind.segments[segment].terrain == second
        return found
    new_ends = 0
    for segment in bits(_segments_at(shape, first)):
        for side in bits(shape.sides[segment]):
            new_ends += pattern >> 4 * side & 15 == 0
    return new_ends == 0


@kernel
def _work_out(unseen: Unseen, rules: Rules, answer: Answer, question: int) -> None:
    answer.question, answer.sequel, sequel = question, unseen.answer_count, unseen.sequels[unseen.answer_count]
    if unseen.words > FIRST_WORDS:
        clear(sequel)
    for index in range(rules.kind_count):
        kind, fits, wanted = rules.kinds[index], False, False
        for rot in range(kind.rotations):
            if matches(question & 0xFFFF, kind.shapes[rot]):
                fits = True
                wanted |= _is_wanted(kind, kind.shapes[rot], question)
        for bit in range(unseen.first[index], unseen.first[index] + rules.deck[index] * fits):
            word = answer.words[bit >> 6] if bit >> 6 < FIRST_WORDS else sequel.words[(bit >> 6) - FIRST_WORDS]
            word.fitting |= wrap(1 << (bit & 63))
            word.wanted |= wrap(int(wanted) << (bit & 63))


@inline
def _home_slot(question: int) -> int:
    return wrap(question * SCATTER) >> 40 & (SLOTS - 1)


@seldom
def _find_slot(unseen: Unseen, rules: Rules, question: int) -> int:
    if unseen.answer_count == MAX_ANSWERS:
        clear(unseen.answers)
        unseen.answer_count = 0
    slot = _home_slot(question)
    while unseen.answers[slot].question not in (0, question):
        slot = (slot + 1) & (SLOTS - 1)
    if unseen.answers[slot].question == 0:
        _work_out(unseen, rules, unseen.answers[slot], question)
        unseen.answer_count += 1
    return slot


@inline
def _ask(unseen: Unseen, rules: Rules, question: int) -> tuple[int, int]:
    answer = unseen.answers[_home_slot(question)]
    if answer.question != question:
        answer = unseen.answers[_find_slot(unseen, rules, question)]
    words, copies = answer.words, unseen.copies
    fitting = popcount(words[0].fitting & copies[0]) + popcount(words[1].fitting & copies[1])
    wanted = popcount(words[0].wanted & copies[0]) + popcount(words[1].wanted & copies[1])
    if unseen.words > FIRST_WORDS:
        more = _count_sequel(unseen, unseen.sequels[answer.sequel])
        return fitting + more[0], wanted + more[1]
    return fitting, wanted


@apart
def _count_sequel(unseen: Unseen, sequel: Sequel) -> tuple[int, int]:
    fitting = wanted = 0
    for word in range(DECK_WORDS - FIRST_WORDS):
        fitting += popcount(sequel.words[word].fitting & unseen.copies[FIRST_WORDS + word])
        wanted += popcount(sequel.words[word].wanted & unseen.copies[FIRST_WORDS + word])
    return fitting, wanted


@inline
def _turned(sides: int, turn: int) -> int:
    """Four bits for each side, turned back by so many bits. A question that is turned to the north is seldom new."""
    return sides * 0x10001 >> turn & 0xFFFF


@inline
def ending_question(pattern: int, ports: int) -> int:
    """About the feature at some middle ports of a hole."""
    turn = lowest(ports) & 12
    return _turned(pattern, turn) | ports >> turn << 16


@inline
def tiles_that_end(unseen: Unseen, rules: Rules, question: int) -> tuple[int, int]:
    """The tiles that fit a hole, and those of them that give the feature in question no new open end."""
    return _ask(unseen, rules, question | ENDS << 46)


@inline
def tiles_that_join(unseen: Unseen, rules: Rules, pattern: int, ports: int, other_ports: int) -> tuple[int, int]:
    """The tiles that fit a hole, and those of them that join two features."""
    turn = lowest(ports) & 12
    question = _turned(pattern, turn) | _turned(ports, turn) << 16 | _turned(other_ports, turn) << 31
    return _ask(unseen, rules, question | JOINS << 46)


@kernel
def tiles_with_piece(unseen: Unseen, rules: Rules, pattern: int, sides: int, terrain: int) -> int:
    """The tiles that fit a hole with a segment of this terrain on just these sides."""
    return _ask(unseen, rules, pattern | sides << 16 | terrain << 31 | PIECE << 46)[1]


@kernel
def tiles_that_fit(unseen: Unseen, rules: Rules, pattern: int) -> int:
    return tiles_that_end(unseen, rules, ending_question(pattern, 0))[0]


@kernel
def markings_left(unseen: Unseen, markings: int) -> int:
    count = 0
    for marking in bits(markings):
        count += unseen.markings[marking]
    return count


@inline
def density(unseen: Unseen, count: Count, left: float) -> float:
    """What a count finds on a usual one of the tiles that are left."""
    if count.what == TILES:
        return 1.0
    if count.what == MARKINGS:
        return markings_left(unseen, count.markings) / left
    return unseen.segments[count.terrain] / (2.0 * left) if count.terrain >= 0 else 0.0
