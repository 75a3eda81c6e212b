"""The state of a game: the table, which everybody sees, and the secrets, which no strategy is passed."""

from typing import Annotated

from sim.core.jit import F64, I8, I16, I32, I64, Flag, Record, Row, bits, clear, copy_front, kernel
from sim.core.layout import EDGES, MAX_SOURCES, MAX_TILE_BORDERS, PORTS, Border, Feature, Rules
from sim.core.rule_state import Ledger, Order, Region, copy_ledger
from sim.limits import (
    MAX_ACTIONS,
    MAX_DRAWN,
    MAX_FIGURE_KINDS,
    MAX_FIGURES,
    MAX_HAND,
    MAX_HELD_KINDS,
    MAX_OPTIONS,
    MAX_PILES,
    MAX_PLAYERS,
    MAX_SEGMENTS,
    MAX_TASKS,
    MAX_TILES,
)

# The grid is a torus on which two cells share an index only if they are 668 or more steps apart, further than
# any map of MAX_TILES reaches. Only the entries in use are ever reset or copied.
GRID = 2**18
STRIDE = 723
MAX_CELLS = 4 * MAX_TILES + 64  # a map that is being rebuilt may be in pieces for a while
WORDS = MAX_CELLS // 64
ALL_SEGMENTS = MAX_TILES * MAX_SEGMENTS + 1  # segment 0 stands for "nothing there"
ALL_FIGURES = MAX_PLAYERS * MAX_FIGURES
MAX_SCORINGS = 4 * ALL_FIGURES
NO_MAP, EMPTY_MAP = 0, 1  # as keys; the first matches no map, not even itself

PLAYING, ON_TASKS, ON_TASK_POINTS, ON_GAME_POINTS, DRAWN_GAME = range(5)
STAY_FREE, STAY_ALWAYS, STAY_NEVER = range(3)


class Tile(Record):
    x: I16
    y: I16
    kind: I16
    rot: I16
    first: I16  # the number of its first segment


class Cell(Record):
    """An empty cell beside the map."""

    across: Annotated[Row[I16], PORTS]  # the segment that faces each port, or 0
    x: I16
    y: I16
    ports: I16  # those with a neighbour, as bits
    sides: I16
    pattern: I32  # the edge that each side needs, four bits each; 0 for any


class CellSets(Record):
    """Sixty-four cells of the frontier, a bit each."""

    live: I64
    fits: Annotated[Row[I64], 4]  # where the tile in hand can go, per rotation
    needs: Annotated[Row[Annotated[Row[I64], EDGES]], 4]  # per side and edge


class Link(Record):
    """What a segment keeps for itself. Features are rings of segments."""

    next: I16
    tile: I16
    scored_by: I8  # teams, as bits
    used_by: I8  # teams for which its feature has fulfilled a task


class Standing(Record):
    """A figure on the board."""

    seat: I8
    kind: I8
    claim: I8
    stage: I8  # of its role: the one that it waits for
    tile: I16
    segment: I16  # on a road, city or field
    since: I16
    inner: I8  # for a role: the tiles in its block, and in the ring around that
    outer: I8
    asked: Flag  # its owner has yet to say whether it stays
    called: Flag  # for the moment: it is being paid, or could be sent home
    due: Flag  # a rule has it scored in this turn
    corner: I8  # 1 + the corner of its tile on which it stands, clockwise from the north-east; or 0
    beside: I16  # the kinds of piece that stand beside it, as bits
    counted: I8  # the part of its strength that follows from a count
    rank: I16  # what it has of its terrain's `tie_break`
    added: I16  # to the rate, if it is due
    earned: I32


class Pile(Record):
    """The pieces of one kind in one place."""

    kind: I16
    tile: I16
    segment: I16  # 0 on the tile as a whole
    count: I16


class Captive(Record):
    seat: I8
    kind: I8
    holder: I8


class Account(Record):
    """What one seat has had from one source."""

    points: I32
    uses: I32
    finished: I32
    tied: I32
    best: I32
    offers: I32
    choices: I32
    stays: I32
    squares: F64


class Seat(Record):
    score: I32
    bonus: I32
    spent: I32
    biggest: I32
    figures: I16  # the kinds at home, as bits
    home: Annotated[Row[I8], MAX_FIGURE_KINDS]
    held: Annotated[Row[I8], MAX_HELD_KINDS]  # tiles
    hand: I8  # how many tiles it has kept from earlier draws


class Limits(Record):
    """What a study forbids or grants a seat."""

    barred_claims: I64
    barred_actions: I64
    start_points: I32
    stay: I8
    barred_figures: I16
    barred_rules: I64  # it does not run their errands
    barred_tiles: I16  # of `held_kinds`


class Scoring(Record):
    seats: I8  # who was paid, as bits
    claim: I8  # or any other source
    stage: I8  # of a role; NONE at the end of the game or on a recall
    finished: Flag
    tile: I16
    segment: I16  # of the feature; 0 for a role
    added: I16  # to the rate, by the rule that had it scored
    count: I32  # tiles, cities or markings
    points: I32
    strength: I64  # of a feature: a byte for each seat


class Side(Record):
    """What everybody knows of a team."""

    task_points: I32
    done_count: I16
    done: Annotated[Row[I8], MAX_TASKS]
    done_turn: Annotated[Row[I16], MAX_TASKS]


class Progress(Record):
    """The pending decision, which `decisions.ask` sets, and how far the game has come."""

    phase: I64  # its effect
    decider: I64
    source: I16  # the role or the rule that asks, or NONE
    may_decline: Flag
    seat: I64  # whose turn it is
    turn: I64  # tiles laid by the players
    tile: I64  # the kind in hand, or NONE
    left: I64  # tiles in the deck, and in hands
    in_hands: I16
    last_turns: I8  # the seats that the round after the last tile has reached
    shown: I64  # the markings that have been laid
    river_left: I64
    discards: I64
    river_x: I16  # the cell that the river runs into, and the side that it enters by
    river_y: I16
    river_side: I8
    river_bend: I8  # how the last river tile turned: 0, or 1 or 3 quarters
    has_drawn: Flag
    drew_river: Flag
    was_announced: Flag  # the rules on a drawn tile have had their say
    has_bought: Flag
    has_laid: Flag
    has_claimed: Flag  # in place of the turn's figure
    joins: I8  # the join action bought in this turn, or NONE
    ending: I8
    winner: I8  # a team, or NONE
    decided_turn: I16
    drawn_count: I8
    drawn: Annotated[Row[I16], MAX_DRAWN]


class Sizes(Record):
    """How much of each row of a game is in use."""

    tiles: I64
    segments: I64
    borders: I64
    words: I64
    closed: I64
    settled: I64  # the closed features that have been scored
    figures: I64
    posts: I64
    scorings: I64
    marked: I64
    piles: I64
    captives: I64


class Growth(Record):
    """How the map came about, so that whoever has seen it a tile ago need only look at what has changed."""

    key: I64  # a hash of its tiles and their order
    earlier_key: I64  # without the last one
    last_slot: I64  # of the cell that this filled


class Breach(Record):
    """The first limit that a step has passed."""

    limit: I8  # one of `breaches`, or 0
    source: I16  # what passed it, or NONE


class Game(Record):
    players: I64
    play_on: Flag
    is_watched: Flag  # the ledger is to list the things that are counted
    breach: Breach  # it holds only just after `steps.apply`, since weighing a position may write here too
    order: Order
    now: Progress
    count: Sizes
    growth: Growth
    seats: Annotated[Row[Seat], MAX_PLAYERS]
    limits: Annotated[Row[Limits], MAX_PLAYERS]
    teams: Annotated[Row[Side], 2]
    bought: Annotated[Row[Annotated[Row[I16], MAX_ACTIONS]], MAX_PLAYERS]  # by side
    unseen: Annotated[Row[I16], MAX_TILES]  # per kind, in the deck
    accounts: Annotated[Row[Annotated[Row[Account], MAX_SOURCES]], MAX_PLAYERS]
    figures: Annotated[Row[Standing], ALL_FIGURES]  # on roads, cities and fields
    posts: Annotated[Row[Standing], ALL_FIGURES]  # in roles
    piles: Annotated[Row[Pile], MAX_PILES]
    captives: Annotated[Row[Captive], ALL_FIGURES]
    scorings: Annotated[Row[Scoring], MAX_SCORINGS]  # of this turn, or of the last until the next tile is drawn
    ledger: Ledger
    # The map.
    tiles: Annotated[Row[Tile], MAX_TILES]
    marked: Annotated[Row[I16], MAX_TILES + 1]  # the tiles whose kind `is_marked`
    frontier: Annotated[Row[CellSets], WORDS]
    cells: Annotated[Row[Cell], MAX_CELLS]
    closed: Annotated[Row[I16], 4 * MAX_TILES]  # the roots of finished features
    borders: Annotated[Row[Border], MAX_TILES * MAX_TILE_BORDERS]
    root: Annotated[Row[I16], ALL_SEGMENTS]  # of each segment: the one that holds its feature
    links: Annotated[Row[Link], ALL_SEGMENTS]
    features: Annotated[Row[Feature], ALL_SEGMENTS]
    grid: Annotated[Row[I16], GRID]  # 1 + tile, or -1 - cell of the frontier, or 0
    # Working space.
    stamp: I64  # counting marks a segment as seen by writing this beside it
    seen: Annotated[Row[I64], ALL_SEGMENTS]
    region: Region
    option_count: I64
    options: Annotated[Row[I64], MAX_OPTIONS]  # the moves of the errand that was last listed


class Hand(Record):
    """A team's tasks, with the most points first and then by row."""

    size: I8
    tasks: Annotated[Row[I8], MAX_HAND]
    done: Annotated[Row[Flag], MAX_HAND]
    held: Annotated[Row[Flag], MAX_TASKS]  # at any time in this game


class Stream(Record):
    state: I64


class Secrets(Record):
    deck: Annotated[Row[I16], MAX_TILES]  # kinds; the next one is at `left` - `in_hands` - 1
    keys: Annotated[Row[I64], MAX_TILES]
    shuffles: Stream
    dice: I64  # the key of all rolls
    loaded: I64  # 1 + the face that is to come up next, for a game that is played again; or 0
    tiles: Annotated[Row[Annotated[Row[I16], MAX_DRAWN]], MAX_PLAYERS]  # in each hand
    hands: Annotated[Row[Hand], 2]
    task_order: Annotated[Row[Annotated[Row[I8], MAX_TASKS]], 2]  # each team's own deck


@kernel
def grid_index(x: int, y: int) -> int:
    return (x + STRIDE * y) & (GRID - 1)


@kernel
def strength_of(rules: Rules, figure: Standing) -> int:
    """What a figure adds to the strength of its feature."""
    kind = rules.figures[figure.kind]
    return ((kind.strength + figure.counted) << 8 * figure.seat) + kind.presence


@kernel
def clear_map(game: Game) -> None:
    """Take the tiles and the frontier off the grid."""
    for index in range(game.count.tiles):
        game.grid[grid_index(game.tiles[index].x, game.tiles[index].y)] = 0
    for word in range(game.count.words):
        for bit in bits(game.frontier[word].live):
            cell = game.cells[64 * word + bit]
            game.grid[grid_index(cell.x, cell.y)] = 0
        clear(game.frontier[word])
    game.count.tiles = game.count.borders = game.count.closed = game.count.settled = game.count.marked = 0
    game.count.words = game.count.segments = 1
    game.growth.key = game.growth.earlier_key = EMPTY_MAP


@kernel
def side_of(rules: Rules, seat: int) -> int:
    """The seat's team, or without teams the seat itself."""
    return seat & 1 if rules.teams else seat


@kernel
def copy_all_but_map(target: Game, source: Game, rules: Rules) -> None:
    """With the frontier's sets, which also say where the tile in hand fits."""
    count = source.count
    target.players, target.play_on, target.is_watched = source.players, source.play_on, source.is_watched
    target.now, target.count, target.growth, target.order = source.now, count, source.growth, source.order
    target.seats, target.limits = source.seats, source.limits
    if rules.teams:
        target.teams = source.teams
    copy_ledger(target.ledger, source.ledger, rules)
    copy_front(target.bought, source.bought, side_of(rules, source.players - 1) + 1 if rules.on_sale else 0)
    for seat in range(source.players):
        copy_front(target.accounts[seat], source.accounts[seat], rules.source_count)
    copy_front(target.unseen, source.unseen, rules.kind_count)
    copy_front(target.figures, source.figures, count.figures)
    copy_front(target.posts, source.posts, count.posts)
    if count.piles | count.captives:
        copy_front(target.piles, source.piles, count.piles)
        copy_front(target.captives, source.captives, count.captives)
    copy_front(target.scorings, source.scorings, count.scorings)
    copy_front(target.frontier, source.frontier, count.words)


@kernel
def copy_game(target: Game, source: Game, rules: Rules) -> None:
    clear_map(target)
    copy_all_but_map(target, source, rules)
    count = source.count
    copy_front(target.tiles, source.tiles, count.tiles)
    copy_front(target.marked, source.marked, count.marked)
    copy_front(target.closed, source.closed, count.closed)
    copy_front(target.borders, source.borders, count.borders)
    copy_front(target.root, source.root, count.segments)
    copy_front(target.links, source.links, count.segments)
    copy_front(target.features, source.features, count.segments)
    for index in range(count.tiles):
        target.grid[grid_index(source.tiles[index].x, source.tiles[index].y)] = 1 + index
    for word in range(count.words):
        for bit in bits(source.frontier[word].live):
            slot = 64 * word + bit
            target.cells[slot] = source.cells[slot]
            target.grid[grid_index(source.cells[slot].x, source.cells[slot].y)] = -1 - slot
