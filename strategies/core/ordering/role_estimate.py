"""An estimate of what a tile does for the roles near a cell, and for one that it offers. Without foresight, a bound."""

from typing import Annotated

from sim.core.board import distance, tiles_within
from sim.core.jit import F64, I64, Record, Row, apart, bits, inline, kernel, lowest, one_if
from sim.core.layout import ALONG_ROADS, NONE, TILES, Rules
from sim.core.roles import WHOLE_TILE, count_markings
from sim.core.state import Game
from strategies.core.ordering.candidates import SURE
from strategies.core.value.board import Board
from strategies.core.value.figures import figure_price
from strategies.core.value.posts import MAX_POSTS, Post, Posts, add_tile, read_surroundings, watched_segments
from strategies.core.value.roles import value_post

IN_BLOCK, IN_RING, IN_FEATURE = range(3)


class RoleEstimates(Record):
    quick: I64  # the roles on offer that the tile's rotation does not touch
    post: Post  # to work on
    gains: Annotated[Row[Annotated[Row[F64], 3]], MAX_POSTS]  # of each post, by where the tile goes


@kernel
def _estimate_post(
    roles: RoleEstimates, board: Board, posts: Posts, game: Game, rules: Rules, index: int, foresight: bool
) -> None:
    post, kind, gains, tried = posts.all[index], rules.kinds[board.frontier.tile.kind], roles.gains[index], roles.post
    role, stake = rules.roles[post.role], board.stance.stake[1 << post.seat]
    for away in range(1, 3):
        gains[away - 1] = 0.0
        if away == 1 or post.wide:
            roles.post = post
            add_tile(tried, board.areas, game, role, kind, NONE, away)
            tried.effort *= 1.0 - (away == 1) / max(1, 9 - post.inner)
            value_post(tried, board, game, rules, board.stance.prices.back[post.seat], foresight)
            unbounded = tried.waits == 0 or (posts.counting_areas >> index & 1 and role.end.around)
            gains[away - 1] = SURE if unbounded and not foresight else tried.value - post.value
    count = role.stages[post.stage] if foresight and post.stage < role.stage_count else role.end
    things = 1.0 if count.what == TILES else 1.0 * count_markings(kind, WHOLE_TILE, count.markings)
    if count.counts_features:
        things = 0.5 * (kind.border_count > 0) if foresight else kind.border_count
    gains[IN_FEATURE] = stake * count.points * things * count.on_feature
    if not foresight:
        unfinished = stake * count.unfinished_points * things * (count.where == ALONG_ROADS)
        gains[IN_FEATURE] = max(0.0, gains[IN_FEATURE], unfinished)


@kernel
def prepare_roles(
    roles: RoleEstimates, board: Board, posts: Posts, game: Game, rules: Rules, offered: int, foresight: bool
) -> None:
    """Once for the tile."""
    roles.quick = 0
    for role in bits(offered):
        segments, counts_areas = watched_segments(rules, board.frontier.tile.kind, role)
        roles.quick |= (segments == 0 and not counts_areas) << role
    for index in range(posts.count):
        _estimate_post(roles, board, posts, game, rules, index, foresight)


@inline
def from_posts(roles: RoleEstimates, posts: Posts, x: int, y: int, watching: int) -> float:
    """`watching` are the posts that count in a feature which the tile touches."""
    total = 0.0
    for index in range(posts.count):
        post, gains = posts.all[index], roles.gains[index]
        away = distance(post.x - x, post.y - y)
        total += gains[(away - 1) & 1] * one_if(away <= 2) + gains[IN_FEATURE] * one_if(watching >> index & 1 != 0)
    return total


@apart
def from_new_roles(
    roles: RoleEstimates, board: Board, game: Game, rules: Rules, x: int, y: int, foresight: bool
) -> float:
    """The gain from the best of the quick roles in one cell."""
    best, post, kind, stance = 0.0, roles.post, board.frontier.tile.kind, board.stance
    for index in bits(roles.quick):
        role = rules.roles[index]
        figure = lowest(game.seats[game.now.seat].figures & role.figures)
        price = figure_price(stance, rules, figure)
        if role.counts_block:
            tiles = tiles_within(game, x, y, 1) + 1
            hope = (stance.weights.glance.monk * stance.time + price * tiles * tiles / 81.0) if foresight else 0.0
            best = max(best, SURE if tiles == 9 else role.end.points * tiles + hope - price)
            continue
        post.seat, post.role, post.stage, post.figure = stance.me, index, 0, figure
        post.kind, post.x, post.y = kind, x, y
        read_surroundings(post, board, game, rules, foresight)
        add_tile(post, board.areas, game, role, rules.kinds[kind], NONE, 0)
        value_post(post, board, game, rules, price, foresight)
        best = max(best, post.value - price + stance.weights.count.claim * stance.time * foresight)
    return best
