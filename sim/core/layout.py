"""The rule tables: a rule set as the compiled code reads it. `sim.tables` fills them in.

A *port* is a place where two tiles touch. Each side has three, numbered 4 * side + 0, 1 and 2, clockwise:

        0  1  2          Areas and lines meet at the middle port of a side,
     14         4        fields at the outer two.
     13         5
     12         6
       10  9  8

An *edge* is what a side shows to its neighbour, counted from 1. A *claim* is what a figure can be: the terrains
come first, then the roles. A *source* is what points are booked to: the claims, then the rules, the tokens and
the kinds of figure.
"""

from typing import Annotated

from sim.core.jit import I8, I16, I32, I64, Flag, Record, Row
from sim.core.rule_layout import EVENTS, Modifier, NearLimit, PieceKind, Rule, Span, Term, Token
from sim.limits import (
    MAX_ACTIONS,
    MAX_COUNTS,
    MAX_FIGURE_KINDS,
    MAX_HAND,
    MAX_HELD_KINDS,
    MAX_ITEMS,
    MAX_MARKINGS,
    MAX_NEAR_LIMITS,
    MAX_PIECE_KINDS,
    MAX_ROLES,
    MAX_RULES,
    MAX_SEGMENTS,
    MAX_SHAPE_TILES,
    MAX_STAGES,
    MAX_TASKS,
    MAX_TERRAINS,
    MAX_TILES,
    MAX_TOKENS,
)

NONE = -1
PORTS = 16
MIDDLE_PORTS = 0x2222
EDGES = 16
MAX_CLAIMS = MAX_TERRAINS + MAX_ROLES
MAX_TERMS = MAX_COUNTS + MAX_ROLES + 2 * MAX_TASKS  # with those that are written for roles without an end, and tasks
MAX_SOURCES = MAX_CLAIMS + MAX_RULES + MAX_TOKENS + MAX_FIGURE_KINDS
MAX_TILE_BORDERS = 36
UNCOUNTED_FOLLOWER = 1 << 54  # in a strength: one that occupies its feature even if its own count is 0
KEPT_RATE = -(2**31)  # a marking that leaves its feature's rate as it is

# The orders follow the words of `sim.model`, and mean nothing: ask a flag of the tables for a group of words.
AREA, LINE, FIELD = range(3)
BLOCK, RING, SQUARE, IN_FIELD, ALONG_ROADS = range(5)
TILES, MARKINGS, FINISHED, UNFINISHED = range(4)
SURROUNDED, SURROUNDED_TWICE, ROADS_FINISHED = range(3)
WORTH, SIZE, MARKED, SHAPED, OCCUPIED, BORDERED, CLOSED, RINGS, COUNTED, TOKENS, TIMES = range(11)
# The effects of decisions: those of actions, and those that a turn asks for.
DRAW_MORE, SWAP, ROTATE, MOVE, RECALL, CLAIM, JOIN, CHANGE_TASK = range(8)
DRAWING, DISCARDING, KEEPING, PLACING, STAYING, ADDING, CHOOSING, ROLLING, OVER = range(8, 17)


class Feature(Record):
    """A road, city or field. A segment starts as a feature of its own, and joining two adds them up."""

    tiles: I16
    open: I16  # its ports that face empty cells; a field has one more per segment, so it is never finished
    length: I16  # its segments
    terrain: I16
    extra: I32  # points from markings that pay per copy
    end_extra: I32
    scaled: I32  # the same, for those that follow the rate
    end_scaled: I32
    special: I64  # a bit per marking on it that pays once, changes the pay, or limits joining or finishing
    doubled: I64  # bit (tile % 64) for its tiles that have a second segment of this terrain
    strength: I64  # a byte per seat


class Terrain(Record):
    form: I8
    counts: I8  # the field pays for finished features of this terrain
    holders: I8
    tie_break: Span
    points: I32
    end_points: I32


class Marking(Record):
    points: I32  # paid once per feature
    end_points: I32
    rate: I32
    end_rate: I32
    field_factor: I32
    per_copy: Flag  # its modifier
    modifier: Modifier
    never_joins: I64
    printed_as: I64  # itself, and the markings that count as it


class Item(Record):
    """One copy of a marking on a tile."""

    marking: I8
    segment: I8  # NONE where it lies on the tile itself


class Border(Record):
    """A field that touches an area."""

    field: I16
    area: I16


class Shape(Record):
    """A kind of tile in one rotation."""

    edges: Annotated[Row[I8], 4]
    at: Annotated[Row[I8], PORTS]  # the segment at each port
    ports: Annotated[Row[I16], MAX_SEGMENTS]  # of each segment, as bits
    sides: Annotated[Row[I8], MAX_SEGMENTS]  # of each area or line, as bits
    joining: I16  # the ports at which it joins its neighbours
    farmed: I16  # those of its fields
    touching: Annotated[Row[I16], 16]  # by the sides that have neighbours: the segments that join any
    pattern: I32  # the four edges, four bits each
    wild: I32  # the same bits, of the sides that fit any other
    river: I8  # the sides with water
    built: I8  # those with an area or line


class Kind(Record):
    """A kind of tile."""

    segment_count: I8
    rotations: I8  # those that differ
    border_count: I8
    item_count: I8
    in_river: Flag
    keeps_to_bends: Flag  # a river tile is bound either by the rule on bends or by that on room
    needs_room: Flag
    is_limited: Flag  # more than its sides and the bends may keep it from a cell
    under_limits: I64  # of `near_limits`, as bits
    counted_by_limits: I64
    limit_reach: I8  # but only so near to a tile that `is_marked`; 0 if anywhere
    is_object: Flag
    is_held: Flag  # by each player from the start
    needs_hole: Flag
    bars_figures: Flag
    pile: I16
    waits_for: I64  # markings, of which one must have been laid before it is drawn
    is_marked: Flag  # it has a marking at which a rule is called, or that is limited or counted near others
    is_intricate: Flag  # it has more segments or borders than most, or a feature that is finished by itself
    fields: I16  # its segments that are fields, as bits
    claimable: I16
    offered: I16  # of those, the ones that a figure may be put on
    lines: I16
    line_ends: I16  # the lines that end here
    roads: I16
    terrains: I16
    marks: I64  # its markings, as bits
    roles: I64  # the roles that it offers as it is laid
    all_roles: I64  # with those that only a rule puts a figure in
    shapes: Annotated[Row[Shape], 4]
    borders: Annotated[Row[Border], MAX_TILE_BORDERS]
    segments: Annotated[Row[Feature], MAX_SEGMENTS]
    touches: Annotated[Row[I16], MAX_SEGMENTS]  # per field, the areas that it borders
    along: Annotated[Row[I16], MAX_SEGMENTS]  # per segment, itself; for a line, also the fields along it
    shares_tile: Annotated[Row[I32], MAX_SEGMENTS]  # per segment: itself, those of other terrains, and ON_TILE
    items: Annotated[Row[Item], MAX_ITEMS]
    role_place: Annotated[Row[I8], MAX_ROLES]  # the marking that a role stands on here, or NONE
    role_building: Annotated[Row[I8], MAX_ROLES]  # the one that is printed, which may only count as that
    role_field: Annotated[Row[I8], MAX_ROLES]  # the field that it stands in, or NONE
    role_roads: Annotated[Row[I16], MAX_ROLES]


class Copy(Record):
    """One piece of cardboard in the deck."""

    key: I64
    kind: I16
    pile: I16  # piles are drawn in the order of their numbers


class FigureKind(Record):
    count: I8
    strength: I8
    meeple: Flag
    recall: Flag
    beside_own: Flag
    may_join: Flag
    only_owner: Flag
    is_placeless: Flag  # only rules put it anywhere
    stays: Flag  # on its feature until the end
    most_counted: I8  # so that a seat's strength fits its byte
    terrains: I16
    counted: Span  # what adds to its strength
    presence: I64  # UNCOUNTED_FOLLOWER, or 0
    modifier: Modifier


class Count(Record):
    """Its terms are what counts. The fields after `waits_for_cells` sketch a plain one for the players' forecast."""

    terms: Span
    when: I8
    waits_for_cells: Flag  # of its first term, whatever `when` says
    where: I8
    what: I8
    around: Flag  # it looks at cells around its tile: those of the block, of the ring, or both
    in_block: Flag
    in_ring: Flag
    on_feature: Flag  # it looks in its field or along its roads
    counts_features: Flag  # finished or unfinished ones
    terrain: I8
    points: I32
    unfinished_points: I32
    markings: I64


class Role(Record):
    figures: I16  # the kinds of figure that can take it, as bits
    rivals: I16  # and those that take any role in the same places
    stage_count: I8
    has_terms: Flag  # in any of its counts
    inner_pays_once: Flag
    counts_block: Flag  # it has one stage, and counts the tiles of its block at one rate in play and at the end
    like_monk: Flag  # and that stage waits for the block
    stages: Annotated[Row[Count], MAX_STAGES]
    end: Count
    later_ends: Annotated[Row[Count], MAX_STAGES]  # the end for a figure that has had one stage, two, ...


class ShapeCell(Record):
    x: I8
    y: I8
    sides: I8


class Task(Record):
    """Its terms add up to what is measured; without any, that is a scoring's pay. `measure` is for the players."""

    terms: Span
    each_member: Flag  # they are counted for each member in turn
    key: I64
    markings: I64
    roles: I64  # where it is about roles: which, as bits
    place: I8  # and the marking that they must stand on, or NONE
    terrain: I8  # NONE where it is about roles
    measure: I8
    scored: Flag
    own: Flag
    lead: Flag
    points: I32
    bonus: I32
    threshold: I32
    size: I32
    min_size: I32
    min_tiles: I32
    cell_count: I8
    cells: Annotated[Row[Annotated[Row[ShapeCell], MAX_SHAPE_TILES]], 4]  # its shape in each direction


class Action(Record):
    effect: I8
    tiles: I8
    price: I32
    limit: I32
    claims: I64  # what it may be used on, as bits
    price_rise: I32
    token: I8  # in which it is paid for, or NONE for points


class Rules(Record):
    terrain_count: I64
    claim_count: I64
    source_count: I64
    figure_kind_count: I64
    kind_count: I64
    copy_count: I64
    river_count: I64
    task_count: I64
    start: I64
    field: I64  # the terrain
    pile_count: I64
    pile_bits: I64  # that the number of a pile takes beyond three
    meeples: I64  # kinds of figure, as bits: those that go on any free feature, with a fixed strength
    special_figures: I64  # the others that go on features
    followers: I64
    counted_figures: I64
    modifying_figures: I64
    seconds: I64
    seconds_after_recall: I64
    recallable: I64
    helpers: I64
    piece_count: I64
    modifying_pieces: I64  # kinds of piece, as bits
    leaving_pieces: I64
    repelling_pieces: I64  # no figure is put on their tiles
    banning_pieces: I64  # no tile may finish their features
    dangerous_pieces: I64  # figures are sent home after they move
    offers: I64  # rules, as bits: those that may take the place of the turn's figure, but for sending one home
    open_errands: I64  # those whose outcome cannot be told before somebody has chosen, but for sending one home
    settling: I64  # the terrains whose holders do not follow from the strengths alone
    tiles_in_hand: I64
    held_kind_count: I64
    on_sale: I64  # actions, as bits
    draw_actions: I64
    hand_size: I64
    points_to_win: I64
    claimed_terrains: I64
    modifying_markings: I64
    field_markings: I64  # those with a `field_factor`
    banning_markings: I64
    endless_markings: I64  # those that keep a feature from being finished
    rule_count: I64
    token_count: I64
    near_limit_count: I64
    has_actions: Flag  # on sale or not
    has_mechanisms: Flag  # anything that the players' forecast does not know
    has_later_stages: Flag  # a role may stay
    changes_turns: Flag
    has_foes: Flag  # markings that may not join
    has_dice: Flag
    has_waiting_tiles: Flag
    shares_buildings: Flag  # several figures may come to stand on one
    teams: Flag
    pooled_majority: Flag
    farm_counts_unfinished: Flag
    ring_needs_no_ends: Flag
    allow_debt: Flag
    occupy_by_majority: Flag
    occupy_finished: Flag
    one_deck: Flag
    claim_replaces_meeple: Flag
    change_is_chosen: Flag
    hand: Annotated[Row[I32], MAX_HAND]
    terrains: Annotated[Row[Terrain], MAX_TERRAINS]
    figures: Annotated[Row[FigureKind], MAX_FIGURE_KINDS]
    markings: Annotated[Row[Marking], MAX_MARKINGS]
    roles: Annotated[Row[Role], MAX_ROLES]
    actions: Annotated[Row[Action], MAX_ACTIONS]
    tasks: Annotated[Row[Task], MAX_TASKS]
    deck: Annotated[Row[I16], MAX_TILES]  # copies of each kind
    copies: Annotated[Row[Copy], MAX_TILES]
    kinds: Annotated[Row[Kind], MAX_TILES]
    on: Annotated[Row[I64], EVENTS]  # the rules that each event calls, as bits
    finished_markings: I64  # the buildings whose finishing calls a rule
    on_part_end: I64  # those of a turn's end that each of its parts calls
    rules: Annotated[Row[Rule], MAX_RULES]
    tokens: Annotated[Row[Token], MAX_TOKENS]
    pieces: Annotated[Row[PieceKind], MAX_PIECE_KINDS]
    held_kinds: Annotated[Row[I16], MAX_HELD_KINDS]
    held_copies: Annotated[Row[I8], MAX_HELD_KINDS]
    near_limits: Annotated[Row[NearLimit], MAX_NEAR_LIMITS]
    terms: Annotated[Row[Term], MAX_TERMS]
