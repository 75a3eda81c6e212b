"""Figures with rules of their own: where they may go, second placements, counted strengths and helpers."""

from sim.core.breaches import STRENGTH, bounded
from sim.core.counting import add_up
from sim.core.jit import bits, inline, kernel, local, seldom
from sim.core.layout import NONE, UNCOUNTED_FOLLOWER, Rules
from sim.core.moves import ROLE_SPOT, SEGMENT_SPOT
from sim.core.pieces import pieces_on
from sim.core.places import kind_of, seats_on, set_place_of_figure
from sim.core.preview import Surroundings, ends_after, group_of, look_around
from sim.core.rule_state import Place
from sim.core.scoring import figure_source, take_figure
from sim.core.state import Cell, Game
from sim.limits import MAX_POINTS


@kernel
def welcomes(rules: Rules, figure: int, occupied: bool, own: bool, finished: bool) -> bool:
    """Whether a feature takes a kind of figure: by whether it is occupied, has one of the mover's, is finished."""
    kind = rules.figures[figure]
    if rules.followers >> figure & 1 == 0:
        return not finished and (own or not kind.beside_own)
    return own if kind.beside_own else kind.may_join or not occupied


@kernel
def _segments_for(game: Game, rules: Rules, index: int, figure: int) -> int:
    kind, segments = rules.kinds[index], 0
    terrains = rules.figures[figure].terrains & ~game.limits[game.now.seat].barred_claims
    for segment in bits(kind.offered):
        segments |= (terrains >> kind.segments[segment].terrain & 1) << segment
    return segments


@inline
def _may_meet_own(game: Game, rules: Rules, figure: int, cell: Cell) -> bool:
    strengths = 0
    for port in bits(cell.ports):
        feature = game.features[game.root[cell.across[port]]]
        strengths |= feature.strength * (rules.figures[figure].terrains >> feature.terrain & 1)
    return strengths & (255 << 8 * game.now.seat | -UNCOUNTED_FOLLOWER) != 0


@kernel
def special_spots(game: Game, rules: Rules, figure: int, slot: int, rot: int) -> int:
    """The segments, as spots, that one of `rules.special_figures` may take with the tile in hand laid so."""
    now, around, spots = game.now, local(Surroundings), 0
    if game.seats[now.seat].figures >> figure & 1 == 0 or now.has_claimed or now.joins != NONE:
        return 0
    if rules.figures[figure].beside_own and not _may_meet_own(game, rules, figure, game.cells[slot]):
        return 0
    kind = rules.kinds[now.tile]
    look_around(around, game, game.cells[slot])
    for segment in bits(_segments_for(game, rules, now.tile, figure)):
        segments, leads = group_of(game, around, kind, kind.shapes[rot], segment)
        seats, occupied = 0, False
        for lead in bits(leads):
            root = around.roots[lead]
            occupied |= game.features[root].strength != 0
            seats |= seats_on(game, rules, root) if game.features[root].strength else 0
        finished = ends_after(game, around, kind, kind.shapes[rot], segments, leads) == 0
        spots |= welcomes(rules, figure, occupied, seats >> now.seat & 1 != 0, finished) << segment
    return spots << SEGMENT_SPOT


@kernel
def is_building_taken(game: Game, rules: Rules, tile: int, role: int) -> bool:
    """A role that needs no building is taken only by another figure in that role."""
    buildings = kind_of(game, rules, tile).role_building
    for index in range(game.count.posts):
        other = game.posts[index].claim - rules.terrain_count
        same = other == role or (buildings[other] == buildings[role] != NONE)
        if game.posts[index].tile == tile and same:
            return True
    return False


@kernel
def second_spots(game: Game, rules: Rules, figure: int) -> int:
    """The spots of the tile just laid that a kind of figure may take after the turn's first."""
    seat, tile, first = game.now.seat, game.count.tiles - 1, game.ledger.flow.first_figure - 1
    seconds = rules.seconds_after_recall if game.ledger.flow.has_recalled else rules.seconds
    if first in (NONE, figure) or (game.seats[seat].figures & seconds) >> figure & 1 == 0:
        return 0
    if pieces_on(game, rules.repelling_pieces, tile):
        return 0
    spots = 0
    for segment in bits(_segments_for(game, rules, game.tiles[tile].kind, figure)):
        root = game.root[game.tiles[tile].first + segment]
        seats, finished = seats_on(game, rules, root), game.features[root].open == 0
        occupied = game.features[root].strength != 0
        spots |= welcomes(rules, figure, occupied, seats >> seat & 1 != 0, finished) << SEGMENT_SPOT + segment
    for role in bits(kind_of(game, rules, tile).roles & ~(game.limits[seat].barred_claims >> rules.terrain_count)):
        if rules.roles[role].figures >> figure & 1 and not is_building_taken(game, rules, tile, role):
            spots |= 1 << ROLE_SPOT + role
    return spots


@kernel
def may_add_second(game: Game, rules: Rules) -> bool:
    spots = 0
    for figure in bits(rules.seconds):
        spots |= second_spots(game, rules, figure)
    return spots != 0


@seldom
def count_strengths(game: Game, rules: Rules) -> None:
    """Bring up to date those that follow from a count, and the ranks that break ties."""
    place = local(Place)
    for index in range(game.count.figures):
        figure = game.figures[index]
        kind = rules.figures[figure.kind]
        tie_break = rules.terrains[figure.claim].tie_break
        if tie_break.end > tie_break.first:
            set_place_of_figure(place, game, rules, figure)
            figure.rank = min(add_up(game, rules, tie_break, place, figure.seat)[0], MAX_POINTS)
        if rules.counted_figures >> figure.kind & 1:
            set_place_of_figure(place, game, rules, figure)
            things = add_up(game, rules, kind.counted, place, figure.seat)[0]
            counted = bounded(game, things, kind.most_counted, STRENGTH, figure_source(rules, figure.kind))
            game.features[game.root[figure.segment]].strength += (counted - figure.counted) << 8 * figure.seat
            figure.counted = counted


@seldom
def dismiss_helpers(game: Game, rules: Rules) -> None:
    """One that stands beside its owner's followers goes home with the last of them."""
    for index in range(game.count.figures - 1, -1, -1):
        figure = game.figures[index]
        follows = rules.followers >> figure.kind & 1 == 0 and rules.figures[figure.kind].beside_own
        if follows and seats_on(game, rules, game.root[figure.segment]) >> figure.seat & 1 == 0:
            take_figure(game, rules, index, 0.0, False)
