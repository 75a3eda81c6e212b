"""Estimates of what an action on the map would gain. Only the best few are then carried out on a spare table."""

from sim.core.board import cell_at, free_sides, shape_of, step_x, step_y
from sim.core.buying import claim_refusal, recall_refusal
from sim.core.jit import bits, kernel, local, lowest
from sim.core.layout import Rules
from sim.core.moves import ROLE_SPOT, SEGMENT_SPOT, purchase, with_figure
from sim.core.placing import figures_for
from sim.core.state import ALL_FIGURES, Game
from strategies.core.buying.targets import Targets
from strategies.core.choosing.placements import Chooser
from strategies.core.choosing.ranking import Ranking, propose
from strategies.core.trial.gain import Trial, gain_from_post, trial_gain, with_figure_on
from strategies.core.trial.laying import begin_without_tile, changeable, undo
from strategies.core.trial.tasks import task_gain, task_gain_with_post
from strategies.core.value.board import listed
from strategies.core.value.position import ValuedPosition
from strategies.core.value.posts import Post, read_surroundings, watched_segments

TURNING_SHARE = 0.4  # of the heat beside a tile: what turning it might gain
EMPTY_HAND = 4.0  # what a meeple might gain at once for a player who has none
FOLLOW_UP = 2.0  # a moved tile's gain, for what the tile in hand may add to it


@kernel
def _gain_so_far(trial: Trial, position: ValuedPosition, game: Game, rules: Rules) -> float:
    return trial_gain(trial, position, game, rules, True)


@kernel
def screen_recalls(found: Ranking, chooser: Chooser, game: Game, rules: Rules, action: int, cost: float) -> None:
    position, changes, board = chooser.position, chooser.trial.changes, chooser.position.board
    tasks, back = position.tasks, board.stance.prices.back[board.stance.me]
    home = back + (EMPTY_HAND + board.stance.weights.buy.empty_hand) * (board.stance.prices.meeples == 0) - cost
    for index in range(game.count.figures):
        figure = game.figures[index]
        if recall_refusal(game, rules, rules.actions[action], index) == 0:
            begin_without_tile(changes, board)
            forecast = board.features.forecasts[changeable(changes, board.features, game.root[figure.segment])]
            forecast.feature.strength -= rules.figures[figure.kind].strength << 8 * figure.seat
            forecast.ties -= back
            gain = _gain_so_far(chooser.trial, position, game, rules) + task_gain(tasks, board.stance, rules)
            propose(found, purchase(action, index), gain + home)
            undo(changes, board)
    tasks.tried = tasks.progress
    for index in range(position.posts.count):
        if recall_refusal(game, rules, rules.actions[action], ALL_FIGURES + index) == 0:
            post = position.posts.all[index]
            gain = task_gain_with_post(tasks, board, rules, post, -1.0, True)
            propose(found, purchase(action, ALL_FIGURES + index), gain - post.value + home)


@kernel
def _screen_free_roles(found: Ranking, chooser: Chooser, game: Game, rules: Rules, action: int, cost: float) -> None:
    position, post, roles = chooser.position, local(Post), rules.actions[action].claims >> rules.terrain_count
    begin_without_tile(chooser.trial.changes, position.board)
    position.tasks.tried = position.tasks.progress
    for index in range(game.count.tiles):
        tile = game.tiles[index]
        for role in bits(rules.kinds[tile.kind].roles & roles):
            figure = lowest(figures_for(game, rules, ROLE_SPOT + role)) & 7
            if claim_refusal(game, rules, rules.actions[action], index, ROLE_SPOT + role, figure) == 0:
                for segment in bits(watched_segments(rules, tile.kind, role)[0]):
                    listed(position.board, game, rules, game.root[tile.first + segment])
                post.seat, post.role, post.stage = game.now.seat, role, 0
                post.kind, post.first, post.x, post.y = tile.kind, tile.first, tile.x, tile.y
                read_surroundings(post, position.board, game, rules, True)
                gain = gain_from_post(post, position, game, rules, figure, True)
                propose(found, with_figure(purchase(action, index), ROLE_SPOT + role, figure), gain - cost)


@kernel
def screen_claims(found: Ranking, chooser: Chooser, game: Game, rules: Rules, action: int, cost: float) -> None:
    position, trial, features = chooser.position, chooser.trial, chooser.position.board.features
    figures, claims = game.seats[game.now.seat].figures & rules.meeples, rules.actions[action].claims
    if figures == 0:
        return
    for place in range(features.root_count + features.field_count * (claims >> rules.field & 1)):
        root = features.roots[place] if place < features.root_count else features.fields[place - features.root_count]
        feature, tile = features.forecasts[root].feature, game.links[root].tile
        if feature.strength or feature.open == 0 or claims >> feature.terrain & 1 == 0:
            continue
        spot = SEGMENT_SPOT + root - game.tiles[tile].first
        if claim_refusal(game, rules, rules.actions[action], tile, spot, lowest(figures)) == 0:
            begin_without_tile(trial.changes, position.board)
            index = changeable(trial.changes, features, root)
            gain = _gain_so_far(trial, position, game, rules)
            gain = with_figure_on(gain, trial, position, game, rules, index, lowest(figures), True)
            propose(found, with_figure(purchase(action, tile), spot, lowest(figures)), gain - cost)
            undo(trial.changes, position.board)
    _screen_free_roles(found, chooser, game, rules, action, cost)


@kernel
def heat_of_turning(targets: Targets, game: Game, rules: Rules, index: int, rot: int) -> float:
    """That of the cells that would face another terrain."""
    tile, heat = game.tiles[index], 0.0
    old, new = shape_of(game, rules, index), rules.kinds[tile.kind].shapes[rot]
    for side in bits(free_sides(game, index)):
        slot = cell_at(game, tile.x + step_x(side), tile.y + step_y(side))
        heat += targets.heat[slot].amount * (old.edges[side] != new.edges[side])
    return heat
