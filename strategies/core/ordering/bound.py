"""Greedy's estimate of a placement: a bound that its gain cannot pass, so that no better move is ever skipped.

Whatever finishes a feature, or joins two that matter, gets the bound SURE and with it a trial, unless its cell is idle.
"""

from typing import Annotated

from sim.core.jit import I16, I64, Record, Row, apart, bits, inline, kernel, one_if, popcount
from sim.core.layout import Rules
from sim.core.state import Cell, Game
from sim.core.worth import marking_points, plain_worth, worth
from sim.limits import MAX_SEGMENTS
from strategies.core.ordering.candidates import SURE, Candidates
from strategies.core.ordering.role_estimate import RoleEstimates, from_new_roles, from_posts
from strategies.core.value.board import Board
from strategies.core.value.features import Features
from strategies.core.value.posts import Posts, posts_near


class Bounds(Record):
    fed: I64  # the areas that pay a farmer
    farmed: I64  # those that a field with a farmer borders
    paying: I64  # the segments that add points to an unfinished feature,
    adds: Annotated[Row[I64], MAX_SEGMENTS]  # and how many
    joined: Annotated[Row[I16], MAX_SEGMENTS]


@kernel
def prepare_bounds(bounds: Bounds, board: Board, rules: Rules) -> bool:
    """Once for the tile. Says whether its gains can be bounded."""
    kind, areas, features, odd = rules.kinds[board.frontier.tile.kind], board.areas, board.features, False
    bounds.fed, bounds.paying, bounds.farmed = areas.census.finished & areas.of_terrain[areas.fed_terrain], 0, 0
    for segment in range(kind.segment_count):
        feature, is_field = kind.segments[segment], kind.fields >> segment & 1
        points = marking_points(feature, False) if is_field else worth(rules, feature, False)
        bounds.adds[segment] = points
        bounds.paying |= (points > 0) << segment
        odd |= (feature.special != 0) | (feature.open == 0) | (is_field * points != 0)
    for index in range(features.farm_count):
        bounds.farmed |= features.forecasts[features.farms[index]].areas
    return not odd


@inline
def _watchers(features: Features, posts: Posts, root: int) -> int:
    """The posts that count in a feature."""
    return features.forecasts[root].posts * features.marks[root].listed if posts.any_in_feature else 0


@inline
def is_idle(bounds: Bounds, board: Board, posts: Posts, game: Game, rules: Rules, cell: Cell) -> bool:
    """Whether a cell comes near nothing that pays a figure, so that a tile without one gains exactly nothing there."""
    stakes = posts.counting_areas
    for port in bits(cell.ports):
        root = game.root[cell.across[port]]
        stakes |= game.features[root].strength | _watchers(board.features, posts, root)
        stakes |= (board.areas.bits[root] & bounds.farmed) * (game.features[root].terrain != rules.field)
    return stakes | posts_near(posts, cell.x, cell.y) == 0


@inline
def _bound(
    bounds: Bounds, board: Board, posts: Posts, game: Game, rules: Rules, cell: Cell, rot: int
) -> tuple[float, int, int]:
    """For laying the tile, and for a figure on it before its price; and the posts that count in what it touches."""
    kind, areas, features = rules.kinds[board.frontier.tile.kind], board.areas, board.features
    shape = kind.shapes[rot]
    gain, option, odd, touched, terrains, watching, mattering = 0.0, 0, 0, 0, 0, 0, 0
    for port in bits(shape.joining & ~shape.farmed & cell.ports):
        root, segment = game.root[cell.across[port]], shape.at[port]
        feature = game.features[root]
        held, terrain = feature.strength != 0, 1 << feature.terrain
        points = plain_worth(rules, feature, feature.tiles, False)
        gain += board.stance.stake[features.forecasts[root * held].seats * held] * bounds.adds[segment]
        option = max(option, (points + bounds.adds[segment]) * (not held))
        ends = feature.open - 1 | shape.sides[segment] & ~cell.sides == 0
        odd |= feature.special | ends | terrains & terrain | feature.terrain ^ kind.segments[segment].terrain
        watching |= _watchers(features, posts, root)
        touched, terrains = touched | 1 << segment, terrains | terrain
    for port in bits(shape.farmed & cell.ports):
        root, segment = game.root[cell.across[port]], shape.at[port]
        feature, watchers = game.features[root], _watchers(features, posts, root)
        cities = popcount(areas.bits[root] & bounds.fed) + (areas.spare[root] if areas.has_spare else 0)
        points = plain_worth(rules, feature, cities, False)
        option = max(option, points * (feature.strength == 0))
        mattering |= (feature.strength | points | watchers != 0) << segment
        odd |= feature.special | (touched & mattering) >> segment & (bounds.joined[segment] != root)
        bounds.joined[segment], watching, touched = root, watching | watchers, touched | 1 << segment
    for segment in bits(bounds.paying):
        option = max(option, bounds.adds[segment] * (touched >> segment & 1 == 0))
    return gain + SURE * one_if(odd != 0), option, watching


@apart
def bound_all(
    candidates: Candidates, bounds: Bounds, roles: RoleEstimates, board: Board, posts: Posts, game: Game, rules: Rules
) -> None:
    for index in range(candidates.opening_count):
        opening, cell = candidates.openings[index], game.cells[candidates.openings[index].slot]
        opening.option = from_new_roles(roles, board, game, rules, cell.x, cell.y, False) if roles.quick else 0.0
        opening.gain = from_posts(roles, posts, cell.x, cell.y, 0)
    for index in range(candidates.count):
        candidate = candidates.all[index]
        opening, cell = candidates.openings[candidate.opening], game.cells[candidate.slot]
        gain, option, watching = _bound(bounds, board, posts, game, rules, cell, candidate.rot)
        candidate.gain = gain + max(opening.option, option - candidates.price)
        candidate.option = from_posts(roles, posts, cell.x, cell.y, watching) if watching else opening.gain
