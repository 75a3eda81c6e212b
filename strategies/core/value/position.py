"""The value of a position to the deciding seat, in points.

Kernels that take `foresight` serve two players. Without it nothing is hoped for: the value is the projected score
that `greedy` plays for. It is a constant of each entry, so the compiler drops the other branch.
"""

from sim.core.jit import F64, Record, apart, inline, kernel
from sim.core.layout import Rules
from sim.core.state import Game
from strategies.core.mind import Mind
from strategies.core.value.board import Board, read_board
from strategies.core.value.features import DEAD, forecast_features, value_of_features
from strategies.core.value.fields import forecast_fields, value_of_farms
from strategies.core.value.figures import price_figures, value_at_home
from strategies.core.value.links import Links, value_of_links
from strategies.core.value.posts import Posts, read_posts
from strategies.core.value.prizes import open_tasks, set_prizes
from strategies.core.value.roles import value_of_roles, value_post
from strategies.core.value.standings import read_clock, set_stakes, value_of_scores
from strategies.core.value.tasks import OpenTasks, measure_tasks, value_of_tasks

POST_COMING = 0.5  # the share of the rest of the game for which a meeple in a role is taken to be back


class ValuedPosition(Record):
    board: Board  # first, so that it starts on a cache line
    on_map: F64  # the value of all but the scores, the figures at home and the tasks
    links: Links
    posts: Posts
    tasks: OpenTasks


@kernel
def position_value(position: ValuedPosition, game: Game, rules: Rules) -> float:
    """Of the position that was last evaluated. A move's gain needs only the last two terms."""
    stance = position.board.stance
    return value_of_scores(stance, game) + value_at_home(stance, game, rules) + position.on_map + position.tasks.value


@kernel
def _value_map(position: ValuedPosition, game: Game, rules: Rules, foresight: bool) -> None:
    board = position.board
    position.on_map = (
        value_of_features(board.features, board.stance, game, rules, foresight)
        + value_of_farms(board.features, board.stance, foresight)
        + value_of_roles(position.posts, board, game, rules, foresight)
        + value_of_links(position.links, board, game, rules, foresight)
    )


@kernel
def _forecast(position: ValuedPosition, game: Game, rules: Rules, foresight: bool) -> None:
    """What everything on the map should come to, whoever it is good for."""
    board = position.board
    read_board(board, game, rules, foresight)
    read_posts(position.posts, board, game, rules, foresight)
    forecast_features(board.features, board.areas, board.stance, rules, foresight)
    forecast_fields(board, rules, foresight)


@apart
def _project_standings(board: Board, posts: Posts, game: Game, rules: Rules, foresight: bool) -> None:
    stance = board.stance
    for index in range(game.count.figures):
        figure = game.figures[index]
        forecast = board.features.forecasts[game.root[figure.segment]]
        strength = rules.figures[figure.kind].strength + figure.counted
        share = strength / max(1, forecast.feature.strength >> 8 * figure.seat & 255)
        stance.standing[figure.seat] += forecast.points * share * (forecast.seats >> figure.seat & 1)
        stance.coming[figure.seat] += forecast.soon * (rules.followers >> figure.kind & 1)
    for index in range(posts.count):
        post = posts.all[index]
        if game.players > 2:
            value_post(post, board, game, rules, 0.0, False)
        stance.standing[post.seat] += post.end_pay if game.players > 2 else post.inner
        coming = foresight and rules.figures[post.figure].meeple and post.effort < DEAD
        stance.coming[post.seat] += POST_COMING * coming


@kernel
def evaluate(position: ValuedPosition, game: Game, rules: Rules, mind: Mind, foresight: bool) -> None:
    """With a mind's weights and hand."""
    board, stance, tasks = position.board, position.board.stance, position.tasks
    stance.weights = mind.weights
    if foresight:
        stance.likings = mind.likings
    read_clock(stance, game, rules, foresight)
    _forecast(position, game, rules, foresight)
    _project_standings(board, position.posts, game, rules, foresight)
    set_stakes(stance, game, rules, foresight)
    price_figures(stance, board.unseen, game, rules, foresight)
    _value_map(position, game, rules, foresight)
    tasks.heeded, tasks.value = rules.teams and not mind.ignores_tasks, 0.0
    if tasks.heeded:
        open_tasks(tasks, stance, game, rules, mind.hand, foresight)
        measure_tasks(tasks, board, position.posts, game, rules, foresight)
        set_prizes(tasks, stance, game, rules)
        tasks.value = value_of_tasks(tasks, stance, game, rules)


@inline
def evaluate_another(position: ValuedPosition, game: Game, rules: Rules, reprice: bool, foresight: bool) -> None:
    """Keep the clock, the stakes and the prizes of the last evaluation, so that two tables can be compared."""
    board, tasks = position.board, position.tasks
    _forecast(position, game, rules, foresight)
    if reprice:
        price_figures(board.stance, board.unseen, game, rules, foresight)
    _value_map(position, game, rules, foresight)
    if tasks.heeded:
        measure_tasks(tasks, board, position.posts, game, rules, foresight)
        tasks.value = value_of_tasks(tasks, board.stance, game, rules)
