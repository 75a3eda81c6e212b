"""The part of the rule tables that holds counts, rules on events, tokens and limits. `sim.rule_tables` fills it in."""

from typing import Annotated

from sim.core.jit import F64, I8, I16, I32, I64, Flag, Record, Row
from sim.limits import MAX_FACES, MAX_PATTERN, MAX_PLAYERS, MAX_SCALE

NOWHERE, CELLS, LINES, WHOLE_MAP, OWN_QUADRANT, FEATURE, FIELDS, ROADS, NETWORK, ON_FEATURE, FARMS = range(11)
ONCE, EACH_TILE, EACH_MARKING, EACH_FEATURE, EACH_FIGURE, EACH_PIECE, EACH_FED = range(7)
EACH_TOKEN, EACH_USE, EACH_POINT = range(7, 10)  # these belong to seats, and lie nowhere
# The fast cases of a count, which need no region: the table compiler picks one where the term's words allow it.
GENERAL, IN_CELLS, FEATURE_SIZE, FINISHED_ONES, HELD_ONES, HELD_POSTS = range(6)
OPEN, DONE = 1, 2  # the states of a feature, as bits

# These orders follow the words of `sim.model`.
ANYONES, OWN, OTHERS, TEAMS = range(4)
LAID, EXTENDED, PLACED, COMPLETED, SCORED, TURN_START, TURN_END, GAME_END, DRAWN, AFTER, OTHERWISE = range(11)
MOVER, HOLDERS, OWNER, MOST, EVERYONE, ALL_BUT_MOVER, NEXT, SAME, TOKEN_HOLDERS = range(9)
SAME_TURNS, EXTRA_TURN, SKIP_TURN, REVERSE_TURNS = range(4)
MOST_PAID, SOLE_PAID, ALL_PAID = range(3)
EVENTS = 11

# What a rule does to a target.
NO_ACT, SEND, PUT_PIECE, PUT_FIGURE, REMOVE, COLLECT, RANSOM, EXCHANGE = range(8)
UNLIMITED, BY_NUMBER, BY_ROLL, BY_PILE = range(4)  # what sets a reach


class Offset(Record):
    x: I8
    y: I8


class Names(Record):
    """Terrains and markings, as bits."""

    terrains: I64
    markings: I64


class FigureNames(Record):
    """A figure is meant if both its kind and its claim are among these bits."""

    kinds: I64
    claims: I64
    any_kind: I64  # the claims in which every kind is meant
    beside: I64  # pieces, of which one must then stand beside it


class Term(Record):
    """Which things are counted, where, and for how much. It may also say where a rule may act."""

    case: I8
    where: I8
    what: I8
    directions: I8  # of lines, as bits
    quadrant: I8  # NONE, or clockwise from the north-east
    states: I8
    whose: I8
    terrain: I8
    token: I8
    source: I16  # whose uses or points are counted
    place: I8  # the marking that roles must stand on, or NONE
    shape: I8  # the task whose shape a feature must have, or NONE
    least_tiles: I16  # of a feature
    most_tiles: I16
    scored: Flag  # a feature must have been scored by the team,
    by_majority: Flag  # or be held by it,
    ring: Flag  # or be a ring that has served none of its tasks
    across_gaps: Flag
    waiting: Flag
    surrounded: Flag
    reach_by: I8
    exactly: Flag
    reach: I16  # a number, or a kind of piece
    pieces: I16
    markings: I64
    origin: I64  # the markings from which quadrants are seen
    figures: FigureNames
    having: Names
    without: Names
    points: I32
    unfinished_points: I32
    for_every: I32
    up_to: I32
    at_least: I32  # as a condition
    at_most: I32
    cell_count: I16
    cells: Annotated[Row[Offset], MAX_PATTERN * MAX_PATTERN]  # with the tile in rotation 0


class Span(Record):
    """Some of the rule set's terms."""

    first: I16
    end: I16


class Act(Record):
    """What a rule does to a target, and which targets will do."""

    what: I8
    aim: I16  # the term that finds them
    kinds: I16  # of the pieces or figures that it puts or removes, as bits
    how_many: I16  # figures to send, or steps to walk; NONE for as many as were rolled
    captures: Flag
    walks: Flag
    in_turn: Flag
    revisits: Flag
    occupied: Flag  # such targets will do too
    finished: Flag
    corner: Flag
    is_fixed: Flag  # a single target is taken without asking
    claims: I64
    conditions: Span


class Faces(Record):
    """Numbers, the lowest first."""

    count: I16
    of: Annotated[Row[I16], MAX_FACES]


class Rule(Record):
    when: I8
    who: I8
    turn: I8
    holders_of: I8  # the token, for TOKEN_HOLDERS
    gain: I8  # each of these three is a token, or NONE
    record: I8
    take: I8
    may: Flag
    instead_of_figure: Flag
    repeats: Flag
    late: Flag
    once_a_turn: Flag
    has_subject: Flag  # it says what the event is of
    at_figure: Flag
    needs_figure: Flag  # it does nothing for a seat without a figure on the features where it is called
    is_errand: Flag  # it waits for a choice, a roll or a target
    is_deferred: Flag  # and so do its effects
    multiplies: Flag  # its count by its roll
    scores: Flag
    sets_rate: Flag
    price_token: I8  # or NONE for points
    dice: I8  # whose rolls are counted: the rule's own number, or MAX_RULES + a bag
    refill: I8  # the same for a bag, or NONE
    at_pieces: I16
    most_of: I16
    rate: I32
    price: I32
    amount: I32
    limit: I32
    of: Names
    of_roles: I64
    at_markings: I64
    at_figures: FigureNames
    not_at: I64
    counts: Span
    conditions: Span
    followers: I64  # the rules that come after it
    alternatives: I64  # and those that come if it does nothing
    act: Act
    usual_roll: F64  # by which its count is multiplied
    dice_key: I64
    faces: Faces
    if_roll: Faces


class Token(Record):
    start: Annotated[Row[I32], MAX_PLAYERS + 1]  # by the number of players
    supply: I32
    points: I32
    most: I32
    steps: I32
    each: Flag
    scale: Annotated[Row[I32], MAX_SCALE]


class Modifier(Record):
    """What a marking, a figure or a piece does to the pay of its feature."""

    add_rate: I32
    end_add_rate: I32
    factor: F64
    end_factor: F64


class PieceKind(Record):
    terrains: I16  # none where it lies on a tile as a whole
    beside_figure: Flag
    is_single: Flag
    modifier: Modifier


class NearLimit(Record):
    """What may or must lie around a tile that has one of some markings."""

    markings: I64
    without: Names
    term: I16
