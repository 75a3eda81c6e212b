"""The figures in roles, and what lies around each. `roles` says what they are worth."""

from typing import Annotated

from sim.core.board import cell_at, distance, step_x, step_y, tile_at
from sim.core.jit import F64, I16, I64, Flag, Record, Row, apart, bits, clear, inline, kernel, popcount
from sim.core.layout import (
    ALONG_ROADS,
    IN_FIELD,
    MARKINGS,
    NONE,
    ROADS_FINISHED,
    SURROUNDED_TWICE,
    TILES,
    Count,
    Kind,
    Role,
    Rules,
)
from sim.core.roles import WHOLE_TILE, end_count, role_index
from sim.core.state import Game, Standing
from sim.limits import MAX_STAGES
from strategies.core.table.areas import Areas
from strategies.core.table.frontier import ON_TRIAL, pattern_beside
from strategies.core.table.tallies import Tally, tally_tile
from strategies.core.table.unseen import tiles_that_fit
from strategies.core.value.board import Board, listed
from strategies.core.value.features import DEAD

MAX_POSTS = 64  # any further ones are not seen
END = MAX_STAGES  # a role's count at the end of the game, after those of its stages
CENTRE, BLOCK_CELLS, RING_CELLS = 18, 0x0E0E0E00, 0x1F1111111F  # the 25 cells around a post as bits, eight to a row


class Post(Record):
    seat: I16
    role: I16
    stage: I16
    figure: I16
    kind: I16
    first: I16  # its tile's first segment
    x: I16
    y: I16
    inner: I16
    outer: I16
    reach: I16  # how far away a new tile matters
    counts_areas: Flag  # in the cells around it
    wide: Flag  # it counts or waits for the outer ring
    markings: I64  # that it counts there
    effort: F64  # of its block
    around: Annotated[Row[Tally], MAX_STAGES + 1]
    waits: F64  # the effort of its present stage; 0 if that is complete
    pay: F64  # for that stage, as things stand
    end_pay: F64
    leaves: Flag  # it goes home now
    points: F64
    value: F64


class Posts(Record):
    count: I64
    counting_areas: I64  # as bits
    any_in_feature: Flag  # some count in a field or along a road
    all: Annotated[Row[Post], MAX_POSTS]


@inline
def posts_near(posts: Posts, x: int, y: int) -> int:
    """Those that a tile in a cell would matter to, as bits."""
    near = 0
    for index in range(posts.count):
        post = posts.all[index]
        near |= (distance(post.x - x, post.y - y) <= post.reach) << index
    return near


@inline
def _count_of(role: Role, post: Post, stage: int) -> Count:
    return end_count(role, post.stage) if stage == END else role.stages[stage]


@inline
def _counts_ahead(role: Role, post: Post) -> int:
    """The stages that are still to come, and END, as bits."""
    return ((1 << role.stage_count) - (1 << post.stage)) | 1 << END


@inline
def cell_effort(board: Board, rules: Rules, pattern: int) -> float:
    """Of one empty cell of a block."""
    fitting, weights = tiles_that_fit(board.unseen, rules, pattern), board.stance.weights.role
    return weights.effort / fitting + weights.turn / board.stance.left if fitting else DEAD


@kernel
def _tally_around(post: Post, areas: Areas, game: Game, role: Role, kind: Kind, first: int, away: int) -> None:
    for stage in bits(_counts_ahead(role, post)):
        count = _count_of(role, post, stage)
        if count.what != TILES and (count.in_ring if away == 2 else count.in_block):
            tally_tile(post.around[stage], areas, game, kind, first, WHOLE_TILE, count)


@inline
def add_tile(post: Post, areas: Areas, game: Game, role: Role, kind: Kind, first: int, away: int) -> None:
    """With `first` NONE, the tile's areas are left out."""
    post.inner += away <= 1
    post.outer += away == 2
    if kind.marks & post.markings or post.counts_areas:
        _tally_around(post, areas, game, role, kind, first, away)


@inline
def _filled_around(game: Game, post: Post, reach: int) -> int:
    filled = 0
    for dy in range(-reach, reach + 1):
        for dx in range(-reach, reach + 1):
            filled |= (tile_at(game, post.x + dx, post.y + dy) >= 0) << 8 * dy + dx + CENTRE
    return filled


@kernel
def read_surroundings(post: Post, board: Board, game: Game, rules: Rules, foresight: bool) -> None:
    """Of a post that has its role, stage and place."""
    role, wide, markings, counts_areas = rules.roles[post.role], False, 0, False
    for stage in bits(0 if role.like_monk else _counts_ahead(role, post)):
        count = _count_of(role, post, stage)
        wide |= count.in_ring or (stage != END and count.when == SURROUNDED_TWICE)
        markings |= count.markings * (count.around and count.what == MARKINGS)
        counts_areas |= count.around and count.counts_features
    post.wide, post.markings, post.counts_areas = wide, markings, counts_areas
    post.effort, post.reach = 0.0, 2 if foresight or wide else 1
    clear(post.around)
    filled = _filled_around(game, post, 2) if wide else _filled_around(game, post, 1)
    post.inner, post.outer = popcount(filled & BLOCK_CELLS), popcount(filled & ~BLOCK_CELLS)
    for place in bits(filled if markings or counts_areas else 0):
        dx, dy = (place & 7) - 2, (place >> 3) - 2
        tile = game.tiles[tile_at(game, post.x + dx, post.y + dy)]
        if rules.kinds[tile.kind].marks & markings or counts_areas:
            _tally_around(post, board.areas, game, role, rules.kinds[tile.kind], tile.first, distance(dx, dy))
    for place in bits(BLOCK_CELLS & ~filled & ~(1 << CENTRE) if foresight else 0):
        slot = cell_at(game, post.x + (place & 7) - 2, post.y + (place >> 3) - 2)
        post.effort += cell_effort(board, rules, game.cells[max(slot, 0)].pattern * (slot >= 0))


@inline
def read_post(post: Post, board: Board, game: Game, rules: Rules, figure: Standing, foresight: bool) -> None:
    tile = game.tiles[figure.tile]
    post.seat, post.role, post.stage, post.figure = figure.seat, role_index(rules, figure), figure.stage, figure.kind
    post.kind, post.first, post.x, post.y = tile.kind, tile.first, tile.x, tile.y
    read_surroundings(post, board, game, rules, foresight)


@inline
def _sides_on_block(dx: int, dy: int) -> int:
    """Of a cell near a post: those that face one of the eight cells around it."""
    ring, sides = (BLOCK_CELLS & ~(1 << CENTRE)) << 9 >> 8 * dy + dx + CENTRE, 0
    for side in range(4):
        sides |= (ring >> 9 + 8 * step_y(side) + step_x(side) & 1) << side
    return sides


@kernel
def add_trial_tile(post: Post, board: Board, game: Game, rules: Rules, foresight: bool) -> None:
    frontier, tile = board.frontier, board.frontier.tile
    dx, dy = tile.x - post.x, tile.y - post.y
    away = distance(dx, dy)
    if away > 2:
        return
    add_tile(post, board.areas, game, rules.roles[post.role], rules.kinds[tile.kind], ON_TRIAL, away)
    if foresight:
        cell, shape = game.cells[tile.slot], rules.kinds[tile.kind].shapes[tile.rot]
        post.effort -= cell_effort(board, rules, cell.pattern) if away == 1 else 0.0
        for side in bits(_sides_on_block(dx, dy) & ~cell.sides):
            before = cell_effort(board, rules, frontier.holes[tile.beside[side]].pattern)
            post.effort += cell_effort(board, rules, pattern_beside(frontier, shape, side)) - before


@kernel
def watched_segments(rules: Rules, kind: int, index: int) -> tuple[int, bool]:
    """The segments of its tile that a role counts on or waits for, and whether it counts cities."""
    role, segments, counts_areas = rules.roles[index], 0, False
    field, roads = rules.kinds[kind].role_field[index], rules.kinds[kind].role_roads[index]
    for stage in range(role.stage_count + 1):
        count = role.stages[stage] if stage < role.stage_count else role.end
        segments |= 1 << field if count.where == IN_FIELD and field != NONE else 0
        segments |= roads if count.where == ALONG_ROADS or count.when == ROADS_FINISHED else 0
        counts_areas |= count.counts_features
    return segments, counts_areas


@apart
def read_posts(posts: Posts, board: Board, game: Game, rules: Rules, foresight: bool) -> None:
    """The features that they count in get a forecast too."""
    posts.count, posts.counting_areas, posts.any_in_feature = min(game.count.posts, MAX_POSTS), 0, False
    for index in range(game.count.posts):
        figure, bit = game.posts[index], (index < MAX_POSTS) << (index & 63)
        tile = game.tiles[figure.tile]
        segments, counts_areas = watched_segments(rules, tile.kind, role_index(rules, figure))
        posts.counting_areas |= bit * counts_areas
        posts.any_in_feature |= segments != 0
        for segment in bits(segments):
            listed(board, game, rules, game.root[tile.first + segment]).posts |= bit
    for index in range(posts.count):
        read_post(posts.all[index], board, game, rules, game.posts[index], foresight)
