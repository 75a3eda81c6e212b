"""The part of the rule tables that holds counts, rules on events, tokens and limits. `sim.rule_tables` fills it in."""

from typing import Annotated

from sim.core.jit import F64, I8, I16, I32, I64, Flag, Record, Row
from sim.limits import MAX_PATTERN, MAX_SCALE

NOWHERE, CELLS, LINES, WHOLE_MAP, OWN_QUADRANT, FEATURE, FIELDS, ROADS, NETWORK, ON_FEATURE, FARMS = range(11)
ONCE, EACH_TILE, EACH_MARKING, EACH_FEATURE, EACH_FIGURE, EACH_TOKEN, EACH_USE, EACH_POINT = range(8)
# The fast cases of a count, which need no region: the table compiler picks one where the term's words allow it.
GENERAL, IN_CELLS, FEATURE_SIZE, FINISHED_ONES, HELD_ONES, HELD_POSTS = range(6)
OPEN, DONE = 1, 2  # the states of a feature, as bits

# These orders follow the words of `sim.model`.
ANYONES, OWN, OTHERS, TEAMS = range(4)
LAID, EXTENDED, PLACED, COMPLETED, SCORED, TURN_START, TURN_END, GAME_END = range(8)
MOVER, HOLDERS, OWNER, MOST, EVERYONE, ALL_BUT_MOVER, NEXT, TOKEN_HOLDERS = range(8)
SAME_TURNS, EXTRA_TURN, SKIP_TURN, REVERSE_TURNS = range(4)
EVENTS = 8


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


class Term(Record):
    """Which things are counted, where, and for how much. Where it finds figures, it may also say who can go home."""

    case: I8
    where: I8
    what: I8
    directions: I8  # of lines, as bits
    quadrant: I8  # NONE, or clockwise from the north-east
    states: I8
    whose: I8
    terrain: I8
    token: I8
    source: I8  # whose uses or points are counted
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
    home: I16  # a term, or NONE
    most_of: I16
    how_many: I16
    amount: I32
    limit: I32
    of: Names
    of_roles: I64
    at_markings: I64
    at_figures: FigureNames
    not_at: I64
    counts: Span
    conditions: Span


class Token(Record):
    start: I32
    supply: I32
    points: I32
    most: I32
    steps: I32
    scale: Annotated[Row[I32], MAX_SCALE]


class Modifier(Record):
    """What a marking or a figure does to the pay of its feature."""

    add_rate: I32
    end_add_rate: I32
    factor: F64
    end_factor: F64


class NearLimit(Record):
    """What may or must lie around a tile that has one of some markings."""

    markings: I64
    without: Names
    term: I16
