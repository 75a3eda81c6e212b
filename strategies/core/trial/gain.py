"""The gain of a trial: the terms of the position's value that it changes, less what they were."""

from sim.core.jit import I64, Record, apart, bits, inline, kernel, wrap
from sim.core.layout import FIELD, NONE, Rules
from sim.core.state import Game
from strategies.core.table.areas import ON_TABLE
from strategies.core.table.frontier import ON_TRIAL
from strategies.core.trial.laying import Changes
from strategies.core.trial.links import TriedLinks, gain_on_links, read_holes_beside, with_links_of
from strategies.core.trial.tasks import replace_post, task_gain_with_figure, task_gain_with_post, try_features
from strategies.core.value.board import Board, list_neighbours
from strategies.core.value.features import (
    Forecast,
    enter_area,
    feature_value,
    forecast_feature,
    settle_owners,
)
from strategies.core.value.fields import field_points, field_value
from strategies.core.value.figures import figure_price
from strategies.core.value.likings import liking_for_feature, liking_for_post
from strategies.core.value.position import ValuedPosition
from strategies.core.value.posts import Post, Posts, add_trial_tile, posts_near
from strategies.core.value.roles import value_post


class Trial(Record):
    near: I64  # the posts near the cell
    posts: I64  # those that count in a feature that it changes
    areas: I64  # all that it changes
    held: I64  # its forecasts with a figure
    changes: Changes
    claimed: Forecast  # one of them with a figure more
    post: Post
    links: TriedLinks


@inline
def go_to_cell(trial: Trial, board: Board, posts: Posts, game: Game, rules: Rules, slot: int, foresight: bool) -> None:
    """All that the rotations in one cell share."""
    tile, cell = board.frontier.tile, game.cells[slot]
    tile.slot, tile.x, tile.y, trial.near = slot, cell.x, cell.y, posts_near(posts, cell.x, cell.y)
    if foresight:
        trial.changes.waiting_sides = read_holes_beside(trial.links, board.frontier)
    else:
        list_neighbours(board, game, rules, slot)


@apart
def _gain_on_features(trial: Trial, board: Board, game: Game, rules: Rules, foresight: bool) -> float:
    changes, features, stance = trial.changes, board.features, board.stance
    gain, areas, held, held_ports, links, posts = changes.lost, 0, 0, 0, 0, 0
    for offset in bits(changes.made & ~changes.fields):
        forecast = features.forecasts[ON_TRIAL + offset]
        settle_owners(forecast, features, stance, game, rules)
        forecast_feature(forecast, stance, rules, foresight)
        forecast.value = feature_value(forecast, stance, foresight)
        gain += forecast.value
        stance.prices.returned += forecast.mine * (forecast.feature.open == 0)
        if forecast.areas:
            enter_area(board.areas.tried, forecast, foresight)
            areas |= forecast.areas
            features.area_groups |= (forecast.areas & (forecast.areas - 1) != 0) << offset
        held, held_ports = held | (forecast.seats != 0) << offset, held_ports | forecast.ports * (forecast.seats != 0)
        links, posts = links | forecast.links, posts | forecast.posts
    for offset in bits(changes.made & changes.fields):
        field = features.forecasts[ON_TRIAL + offset]
        settle_owners(field, features, stance, game, rules)
        field.points = field_points(field, board, rules, foresight)
        field.value = field_value(field, stance, field.points, foresight)
        gain += field.value
        held, held_ports = held | (field.seats != 0) << offset, held_ports | field.ports * (field.seats != 0)
        links, posts = links | field.links, posts | field.posts
    for index in range(features.farm_count if areas & ON_TABLE else 0):
        farm = features.forecasts[features.farms[index]]
        if (farm.areas & areas) * (farm.becomes == features.farms[index]):
            gain += field_value(farm, stance, field_points(farm, board, rules, foresight), foresight) - farm.value
    trial.areas, trial.held, trial.posts = areas, held, posts
    trial.links.touched, trial.links.held_ports = links, held_ports
    return gain


@kernel
def try_post(trial: Trial, board: Board, game: Game, rules: Rules, post: Post, foresight: bool) -> Post:
    """A post as the trial leaves it."""
    trial.post = post
    if board.frontier.tile.slot != NONE:
        add_trial_tile(trial.post, board, game, rules, foresight)
    value_post(trial.post, board, game, rules, board.stance.prices.back[post.seat], foresight)
    return trial.post


@apart
def _gain_on_roles(
    trial: Trial, position: ValuedPosition, game: Game, rules: Rules, among: int, foresight: bool
) -> float:
    board, posts, gain = position.board, position.posts, 0.0
    for index in bits(among & (wrap(1 << posts.count) - 1 if posts.count < 64 else -1)):
        post = try_post(trial, board, game, rules, posts.all[index], foresight)
        gain += post.value - posts.all[index].value
        mine = post.seat == board.stance.me and rules.figures[post.figure].meeple
        board.stance.prices.returned += post.leaves and mine
        if position.tasks.heeded:
            replace_post(position.tasks, board, rules, index, post, foresight)
    return gain


@inline
def trial_gain(trial: Trial, position: ValuedPosition, game: Game, rules: Rules, foresight: bool) -> float:
    """From the changes as they stand, tasks aside. The progress towards those is left for `trial.tasks`."""
    board = position.board
    gain = _gain_on_features(trial, board, game, rules, foresight)
    if foresight:
        gain += gain_on_links(trial.links, position.links, board, game, rules)
    if position.tasks.heeded:
        try_features(position.tasks, trial.changes, board, game, rules, foresight)
    posts = trial.near * (board.frontier.tile.slot != NONE) | trial.posts
    posts |= position.posts.counting_areas if trial.areas else 0
    return gain + _gain_on_roles(trial, position, game, rules, posts, foresight) if posts else gain


@kernel
def _gain_from_figure(
    trial: Trial, board: Board, game: Game, rules: Rules, index: int, figure: int, foresight: bool
) -> float:
    stance, before = board.stance, board.features.forecasts[index]
    trial.claimed = before
    claimed, price = trial.claimed, figure_price(stance, rules, figure)
    claimed.feature.strength += rules.figures[figure].strength << 8 * stance.me
    claimed.ties += price
    settle_owners(claimed, board.features, stance, game, rules)
    if claimed.form == FIELD:
        claimed.value = field_value(claimed, stance, claimed.points, foresight)
    else:
        forecast_feature(claimed, stance, rules, foresight)
        claimed.value = feature_value(claimed, stance, foresight)
    gain = claimed.value - before.value - price
    if not foresight or claimed.feature.open == 0:
        return gain
    gain = with_links_of(gain, trial.links, board, game, rules, index, claimed)
    return gain + liking_for_feature(claimed, stance, rules, figure)


@inline
def with_figure_on(
    gain: float,
    trial: Trial,
    position: ValuedPosition,
    game: Game,
    rules: Rules,
    index: int,
    figure: int,
    foresight: bool,
) -> float:
    """A trial's gain with a figure of the decider on one of its forecasts, tasks included."""
    gain += _gain_from_figure(trial, position.board, game, rules, index, figure, foresight)
    if position.tasks.heeded:
        gain += task_gain_with_figure(position.tasks, position.board, game, rules, index, trial.claimed, foresight)
    return gain


@kernel
def gain_from_post(
    post: Post, position: ValuedPosition, game: Game, rules: Rules, figure: int, foresight: bool
) -> float:
    """From a figure of the decider in a new role, tasks included."""
    board = position.board
    price, post.figure = figure_price(board.stance, rules, figure), figure
    value_post(post, board, game, rules, price, foresight)
    gain = post.value - price + (liking_for_post(post, board, rules) if foresight else 0.0)
    return gain + task_gain_with_post(position.tasks, board, rules, post, 1.0, foresight)
