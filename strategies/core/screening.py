"""Quick guesses at what an action on the map would gain. Only the best few are then carried out on a spare table."""

from sim.core.board import cell_at, free_sides, pattern_without, shape_of, step_x, step_y
from sim.core.buying import claim_refusal, recall_refusal
from sim.core.jit import bits, kernel, lowest
from sim.core.layout import NONE, Rules
from sim.core.moves import ROLE_SPOT, SEGMENT_SPOT, cell_of, purchase, rot_of, with_figure, with_target
from sim.core.placing import figures_for
from sim.core.shifting import carries_figure, lift_refusal, lock_refusal, turn_refusal
from sim.core.state import ALL_FIGURES, Game
from strategies.core.aims import task_gain, task_gain_with_figure, task_gain_with_site
from strategies.core.choosing import gain_from_site, try_cell
from strategies.core.needs import Needs, rotations_for
from strategies.core.outlook import Outlook, Ranking
from strategies.core.ranking import propose, start_ranking
from strategies.core.sighting import noted
from strategies.core.sites import look_around_site
from strategies.core.survey import watched_segments
from strategies.core.trial import begin_trial, changeable, end_trial, gain_from_figure, take_up, trial_gain

TURNING_SHARE = 0.4  # of the heat beside a tile: what turning it might gain
EMPTY_HAND = 4.0  # what a meeple might gain at once for a player who has none
FOLLOW_UP = 2.0  # a moved tile's gain, for what the tile in hand may add to it


@kernel
def _begin_without_tile(out: Outlook) -> None:
    out.trial.slot, out.trial.near = NONE, 0
    begin_trial(out, 0, 0)


@kernel
def _gain_so_far(out: Outlook, game: Game, rules: Rules) -> float:
    return trial_gain(out, game, rules, True)


@kernel
def screen_recalls(found: Ranking, out: Outlook, game: Game, rules: Rules, action: int, cost: float) -> None:
    stance = out.stance
    home = stance.back[stance.me] + EMPTY_HAND * (stance.meeples == 0) - cost
    for index in range(game.count.figures):
        figure = game.figures[index]
        if recall_refusal(game, rules, rules.actions[action], index) == 0:
            _begin_without_tile(out)
            prospect = out.prospects[changeable(out, game.root[figure.segment])]
            prospect.feature.strength -= rules.figures[figure.kind].strength << 8 * figure.seat
            prospect.ties -= stance.back[stance.me]
            gain = _gain_so_far(out, game, rules) + (task_gain(out, rules) if out.has_aims else 0.0)
            propose(found, purchase(action, index), gain + home)
            end_trial(out)
    out.aims.tried = out.aims.progress
    for index in range(out.site_count):
        if recall_refusal(game, rules, rules.actions[action], ALL_FIGURES + index) == 0:
            gain = task_gain_with_site(out, rules, out.sites[index], -1.0, True) if out.has_aims else 0.0
            propose(found, purchase(action, ALL_FIGURES + index), gain - out.sites[index].value + home)


@kernel
def _screen_free_roles(found: Ranking, out: Outlook, game: Game, rules: Rules, action: int, cost: float) -> None:
    site, roles = out.trial.site, rules.actions[action].claims >> rules.terrain_count
    _begin_without_tile(out)
    out.aims.tried = out.aims.progress
    for index in range(game.count.tiles):
        tile = game.tiles[index]
        for role in bits(rules.kinds[tile.kind].roles & roles):
            figure = lowest(figures_for(game, rules, ROLE_SPOT + role)) & 7
            if claim_refusal(game, rules, rules.actions[action], index, ROLE_SPOT + role, figure) == 0:
                for segment in bits(watched_segments(rules, tile.kind, role)[0]):
                    noted(out, game, rules, game.root[tile.first + segment])
                site.seat, site.role, site.stage = out.stance.me, role, 0
                site.kind, site.first, site.x, site.y = tile.kind, tile.first, tile.x, tile.y
                look_around_site(site, out, game, rules, True)
                gain = gain_from_site(out, game, rules, site, figure, True)
                propose(found, with_figure(purchase(action, index), ROLE_SPOT + role, figure), gain - cost)


@kernel
def screen_claims(found: Ranking, out: Outlook, game: Game, rules: Rules, action: int, cost: float) -> None:
    figures = game.seats[game.now.seat].figures & rules.meeples
    if figures == 0:
        return
    for place in range(out.root_count + out.field_count * (rules.actions[action].claims >> rules.field & 1)):
        root = out.roots[place] if place < out.root_count else out.fields[place - out.root_count]
        feature, tile = out.prospects[root].feature, game.links[root].tile
        if feature.strength or feature.open == 0 or rules.actions[action].claims >> feature.terrain & 1 == 0:
            continue
        spot = SEGMENT_SPOT + root - game.tiles[tile].first
        if claim_refusal(game, rules, rules.actions[action], tile, spot, lowest(figures)) == 0:
            _begin_without_tile(out)
            index = changeable(out, root)
            gain = _gain_so_far(out, game, rules) + gain_from_figure(out, game, rules, index, lowest(figures), True)
            gain += task_gain_with_figure(out, game, rules, index, True) if out.has_aims else 0.0
            propose(found, with_figure(purchase(action, tile), spot, lowest(figures)), gain - cost)
            end_trial(out)
    _screen_free_roles(found, out, game, rules, action, cost)


@kernel
def screen_rotations(found: Ranking, out: Outlook, game: Game, rules: Rules, action: int, cost: float) -> None:
    """By the heat of the cells that would face another terrain."""
    for index in range(game.count.tiles):
        tile, free = game.tiles[index], free_sides(game, index)
        for rot in range(4 if free & (free - 1) else 0):
            old, new, heat = shape_of(game, rules, index), rules.kinds[tile.kind].shapes[rot], 0.0
            if turn_refusal(game, rules, index, rot) or (
                rot >= rules.kinds[tile.kind].rotations and not carries_figure(game, index)
            ):
                continue
            for side in bits(free):
                slot = cell_at(game, tile.x + step_x(side), tile.y + step_y(side))
                heat += out.heat[slot].amount * (old.edges[side] != new.edges[side])
            if heat * TURNING_SHARE > cost and lock_refusal(game, rules, index) == 0:
                propose(found, with_target(purchase(action, index), 0, rot), heat * TURNING_SHARE - cost)


@kernel
def screen_moves(
    found: Ranking, needs: Needs, out: Outlook, game: Game, rules: Rules, action: int, cost: float
) -> None:
    """Each tile that can be lifted, as if a copy of it were laid in the hottest cells.

    What lifting it does is not seen here, and can be a gain too, so each tile's best landing is put forward.
    """
    offer, hottest = out.offer, needs.hottest
    offer.segments = offer.roles = offer.joinable = 0
    offer.must_join = False
    for index in range(game.count.tiles):
        tile = game.tiles[index]
        if lift_refusal(game, rules, index):
            continue
        take_up(out, rules, tile.kind)
        start_ranking(out.ranking, 1, 0.0)
        for place in range(hottest.count):
            slot, cell = hottest.moves[place], game.cells[hottest.moves[place]]
            rotations = rotations_for(rules.kinds[tile.kind], cell.pattern)
            if rotations and pattern_without(cell, tile.x, tile.y) == cell.pattern:
                try_cell(out, game, rules, slot, rotations, True)
        if out.ranking.count:
            move, gain = out.ranking.moves[0], out.ranking.values[0]
            propose(found, with_target(purchase(action, index), cell_of(move), rot_of(move)), FOLLOW_UP * gain - cost)
