"""Which placements are legal: the cell, the spots on offer, and the figures that may take them."""

from sim.core import refusals
from sim.core.board import can_go, distance, is_cell, matches
from sim.core.figures import second_spots, special_spots
from sim.core.jit import bits, inline, kernel, local, popcount
from sim.core.laying import laying_refusal
from sim.core.layout import NONE, ROADS_FINISHED, SURROUNDED, Kind, Rules
from sim.core.moves import NO_SPOT, ROLE_SPOT, SEGMENT_SPOT, TAKE_BACK, cell_of, figure_of, rot_of, spot_of, subject_of
from sim.core.preview import Surroundings, group_of, look_around, occupied_segments
from sim.core.regions import gaps_in
from sim.core.roles import role_index
from sim.core.state import ALL_FIGURES, Game, Standing


@inline
def segments_for(kind: Kind, claims: int) -> int:
    """The segments of a tile whose terrain is among these claims."""
    segments = 0
    for segment in bits(kind.offered):
        segments |= (claims >> kind.segments[segment].terrain & 1) << segment
    return segments


@inline
def roles_on_offer(game: Game, rules: Rules, kind: Kind) -> int:
    roles = 0
    for role in bits(kind.roles & ~(game.limits[game.now.seat].barred_claims >> rules.terrain_count)):
        roles |= (rules.roles[role].figures & game.seats[game.now.seat].figures != 0) << role
    return roles


@inline
def allowed_segments(game: Game, rules: Rules, kind: Kind) -> int:
    """The segments that the mover has a meeple for and is not barred from."""
    if game.seats[game.now.seat].figures & rules.meeples == 0:
        return 0
    barred = game.limits[game.now.seat].barred_claims
    return segments_for(kind, ~barred) if barred else kind.offered


@kernel
def joinable_segments(game: Game, rules: Rules, action: int, slot: int, rot: int) -> int:
    kind = rules.kinds[game.now.tile]
    segments = allowed_segments(game, rules, kind) & segments_for(kind, rules.actions[action].claims)
    return segments & occupied_segments(game, kind, slot, rot)


@inline
def spots_on_offer(game: Game, rules: Rules, slot: int, rot: int) -> int:
    """A bit for each spot that the mover may take with the tile in hand laid so, NO_SPOT among them.

    Those that only a special figure may take are left to `figures.special_spots`.
    """
    kind = rules.kinds[game.now.tile]
    if game.now.joins != NONE:
        return joinable_segments(game, rules, game.now.joins, slot, rot) << SEGMENT_SPOT
    if game.seats[game.now.seat].figures == 0 or game.now.has_claimed:
        return 1 << NO_SPOT
    segments = allowed_segments(game, rules, kind)
    if segments:
        segments &= ~occupied_segments(game, kind, slot, rot)
    return 1 << NO_SPOT | segments << SEGMENT_SPOT | roles_on_offer(game, rules, kind) << ROLE_SPOT


@kernel
def figures_for(game: Game, rules: Rules, spot: int) -> int:
    """The kinds of figure at home that may take a spot."""
    suitable = rules.meeples if spot < ROLE_SPOT else rules.roles[spot - ROLE_SPOT].figures
    return suitable & game.seats[game.now.seat].figures


@kernel
def _closes_road(game: Game, rules: Rules, root: int, slot: int, rot: int) -> bool:
    """Whether a road is finished once the tile in hand lies in a cell."""
    kind, around = rules.kinds[game.now.tile], local(Surroundings)
    shape = kind.shapes[rot]
    look_around(around, game, game.cells[slot])
    for port in bits(shape.joining & around.ports):
        if around.roots[port] == root:
            segments, leads = group_of(game, around, kind, shape, shape.at[port])
            ends = 0
            for segment in bits(segments):
                ends += kind.segments[segment].open - 2 * popcount(shape.ports[segment] & around.ports)
            for lead in bits(leads):
                ends += game.features[around.roots[lead]].open
            return ends == 0
    return game.features[root].open == 0


@kernel
def completes_post(game: Game, rules: Rules, post: Standing, slot: int, rot: int) -> bool:
    """Whether the tile in hand, laid so, completes the stage that a role waits for."""
    index, tile = role_index(rules, post), game.tiles[post.tile]
    if post.stage >= rules.roles[index].stage_count:
        return False
    stage, cell = rules.roles[index].stages[post.stage], game.cells[slot]
    if stage.waits_for_cells:
        return gaps_in(game, rules.terms[stage.terms.first], post.tile, cell.x, cell.y) == 0
    when = stage.when
    if when == ROADS_FINISHED:
        unfinished = 0
        for road in bits(rules.kinds[tile.kind].role_roads[index]):
            unfinished += not _closes_road(game, rules, game.root[tile.first + road], slot, rot)
        return unfinished == 0
    away = distance(tile.x - cell.x, tile.y - cell.y)
    block_full, ring_full = post.inner + (away == 1) == 9, post.outer + (away == 2) == 16
    return block_full if when == SURROUNDED else ring_full and (block_full or post.stage > 0)


@kernel
def take_back_refusal(game: Game, rules: Rules, index: int, slot: int, rot: int) -> int:
    if not 0 <= index < game.count.posts:
        return refusals.NOT_RECALLABLE
    post = game.posts[index]
    if post.seat != game.now.seat or not rules.figures[post.kind].recall:
        return refusals.NOT_RECALLABLE
    if game.now.joins != NONE:
        return refusals.MUST_JOIN
    if game.now.has_claimed:
        return refusals.FIGURE_USED
    return refusals.BLOCK_FULL if completes_post(game, rules, post, slot, rot) else refusals.LEGAL


@kernel
def figure_refusal(game: Game, rules: Rules, kind: Kind, spot: int, figure: int) -> int:
    """Why a figure may not take a spot of a tile, whoever else is there."""
    if spot == NO_SPOT or (kind.offered << SEGMENT_SPOT | kind.roles << ROLE_SPOT) >> spot & 1 == 0:
        return refusals.NO_SUCH_SPOT
    if game.limits[game.now.seat].barred_claims >> claim_of(rules, kind, spot) & 1:
        return refusals.BARRED
    if game.seats[game.now.seat].figures >> figure & 1 == 0:
        return refusals.NO_FIGURE
    return refusals.LEGAL if figures_for(game, rules, spot) >> figure & 1 else refusals.WRONG_FIGURE


@kernel
def claim_of(rules: Rules, kind: Kind, spot: int) -> int:
    return kind.segments[spot - SEGMENT_SPOT].terrain if spot < ROLE_SPOT else rules.terrain_count + spot - ROLE_SPOT


@kernel
def placement_refusal(game: Game, rules: Rules, move: int) -> int:
    kind, slot, rot, spot = rules.kinds[game.now.tile], cell_of(move), rot_of(move), spot_of(move)
    if not is_cell(game, slot):
        return refusals.NOT_TOUCHING
    if not matches(game.cells[slot].pattern, kind.shapes[rot]):
        return refusals.MISMATCH
    if not can_go(game, slot, rot % kind.rotations):
        cell = game.cells[slot]
        return laying_refusal(game, rules, game.now.tile, cell.x, cell.y, rot, NONE) or refusals.OFF_RIVER
    if spot == TAKE_BACK:
        return take_back_refusal(game, rules, subject_of(move) - ALL_FIGURES, slot, rot)
    reason = refusals.LEGAL if spot == NO_SPOT else figure_refusal(game, rules, kind, spot, figure_of(move))
    if reason == refusals.WRONG_FIGURE and spot < ROLE_SPOT and rules.special_figures >> figure_of(move) & 1:
        return refusals.LEGAL if special_spots(game, rules, figure_of(move), slot, rot) >> spot & 1 else reason
    if reason or spots_on_offer(game, rules, slot, rot) >> spot & 1:
        return reason
    if game.now.joins != NONE:
        return refusals.MUST_JOIN
    return refusals.FIGURE_USED if game.now.has_claimed else refusals.OCCUPIED_SPOT


@kernel
def second_refusal(game: Game, rules: Rules, move: int) -> int:
    spot, figure = spot_of(move), figure_of(move)
    if second_spots(game, rules, figure) >> spot & 1:
        return refusals.LEGAL
    if rules.seconds >> figure & 1 == 0:
        return refusals.NOT_A_SECOND
    kind = rules.kinds[game.tiles[game.count.tiles - 1].kind]
    return figure_refusal(game, rules, kind, spot, figure) or refusals.OCCUPIED_SPOT
