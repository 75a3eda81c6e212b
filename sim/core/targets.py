"""The targets of an errand, as moves in `game.options`."""

from sim.core.board import shape_of, step_x, step_y, tile_at
from sim.core.breaches import OPTIONS, bounded
from sim.core.counting import all_hold, finds_figure, finds_pile
from sim.core.decisions import CAPTIVE, FIGURE, NOTHING, SPOT, TILE
from sim.core.effects import rule_source
from sim.core.figures import is_building_taken, welcomes
from sim.core.jit import bits, inline, kernel, local
from sim.core.layout import NONE, Rules
from sim.core.moves import (
    ROLE_SPOT,
    SEGMENT_SPOT,
    by_rule,
    cell_of,
    rule_of,
    spot_of,
    subject_of,
    with_figure,
    with_target,
)
from sim.core.pieces import find_captive, find_piece, pieces_on
from sim.core.places import (
    figure_count,
    is_surrounded,
    kind_of,
    named_figure,
    nth_figure,
    passes,
    seats_on,
    set_place,
    set_place_of_figure,
    subject_of_figure,
)
from sim.core.regions import gather
from sim.core.roles import would_be_complete
from sim.core.rule_layout import COLLECT, DONE, EXCHANGE, NO_ACT, OPEN, PUT_FIGURE, PUT_PIECE, RANSOM, REMOVE, Act, Term
from sim.core.rule_state import FRESH, ON_TILE, Call, Place
from sim.core.state import Game
from sim.core.subjects import set_place_of_pile
from sim.limits import MAX_OPTIONS


@kernel
def _add(game: Game, rules: Rules, move: int) -> None:
    game.option_count = bounded(game, game.option_count + 1, MAX_OPTIONS, OPTIONS, rule_source(rules, rule_of(move)))
    game.options[game.option_count - 1] = move


@kernel
def set_place_of_target(place: Place, game: Game, rules: Rules, move: int) -> None:
    """Of a move that names a tile, a spot or a figure."""
    subject, spot = subject_of(move), spot_of(move)
    if cell_of(move) == FIGURE:
        set_place_of_figure(place, game, rules, named_figure(game, subject))
    elif spot >= ROLE_SPOT:
        set_place(place, subject, 0, kind_of(game, rules, subject).role_building[spot - ROLE_SPOT], spot - ROLE_SPOT)
    else:
        set_place(place, subject, (1 << spot) >> SEGMENT_SPOT, NONE, NONE)


@kernel
def _is_there(game: Game, rules: Rules, term: Term, tile: int) -> bool:
    kind = kind_of(game, rules, tile)
    return passes(term.having, term.without, kind.terrains, kind.marks) and (
        not term.surrounded or is_surrounded(game, tile)
    )


@kernel
def _segment_at_corner(game: Game, rules: Rules, tile: int, corner: int) -> int:
    """The one that has both half-edges there, if the three other tiles at that corner have such a one too; or NONE."""
    x, y, terrain = game.tiles[tile].x, game.tiles[tile].y, NONE
    for step in range(4):
        there, turned = tile_at(game, x, y), (corner + step) & 3
        if there < 0:
            return NONE
        shape = shape_of(game, rules, there)
        segment = shape.at[4 * turned + 2]
        own = kind_of(game, rules, there).segments[segment].terrain
        if segment != shape.at[4 * ((turned + 1) & 3)] or terrain not in (NONE, own):
            return NONE
        x, y, terrain = x + step_x(turned), y + step_y(turned), own
    return shape_of(game, rules, tile).at[4 * corner + 2]


@kernel
def _add_segment(game: Game, rules: Rules, act: Act, move: int, segment: int) -> None:
    move = with_figure(move, SEGMENT_SPOT + segment, 0)
    for corner in range(4 if act.corner else 1):
        if not act.corner or _segment_at_corner(game, rules, subject_of(move), corner) == segment:
            _add(game, rules, with_target(move, 0, corner))


@kernel
def _add_places_for_piece(game: Game, rules: Rules, call: Call, piece: int) -> None:
    """A piece that is on the map must leave its place."""
    act, kind, place = rules.rules[call.rule].act, rules.pieces[piece], local(Place)
    term, old = rules.terms[act.aim], find_piece(game, piece) if kind.is_single else NONE
    if act.walks and old == NONE:
        return
    pile, trail = game.piles[max(old, 0)], game.ledger.trails[piece]
    if act.walks:
        set_place_of_pile(place, game, pile)
    gather(game, rules, term, place if act.walks else call.place, OPEN | DONE)
    for number in range(figure_count(game) if kind.beside_figure else 0):
        figure = nth_figure(game, number)
        if figure.beside >> piece & 1 == 0 and finds_figure(game, rules, term, figure, call.chooser):
            _add(game, rules, by_rule(call.rule, FIGURE, piece, subject_of_figure(game, number)))
    for index in range(0 if kind.beside_figure else game.region.count):
        tile = game.region.tiles[index]
        is_old = old != NONE and pile.tile == tile
        has_been = act.walks and call.done > 0 and not act.revisits and trail.words[tile >> 6] >> (tile & 63) & 1 != 0
        if has_been or (is_old and (act.walks or kind.terrains == 0)) or not _is_there(game, rules, term, tile):
            continue
        if kind.terrains == 0:
            _add(game, rules, by_rule(call.rule, TILE, piece, tile))
        first = game.tiles[tile].first
        for segment in bits(game.region.own[tile] & (1 << kind_of(game, rules, tile).segment_count) - 1):
            feature = game.features[game.root[first + segment]]
            is_fit = (kind.terrains & act.claims) >> feature.terrain & 1 != 0 and (feature.open != 0 or act.finished)
            if is_fit and not (is_old and pile.segment == first + segment):
                _add_segment(game, rules, act, by_rule(call.rule, SPOT, piece, tile), segment)


@kernel
def _add_spots(game: Game, rules: Rules, call: Call, figure: int, tile: int) -> None:
    """A kind of figure that has no terrains goes on any that the rule names."""
    act, kind, seat = rules.rules[call.rule].act, kind_of(game, rules, tile), call.chooser
    claims, move = act.claims & ~game.limits[seat].barred_claims, by_rule(call.rule, SPOT, figure, tile)
    terrains = rules.figures[figure].terrains or -int(rules.figures[figure].is_placeless)
    for segment in bits(game.region.own[tile] & kind.claimable):
        root = game.root[game.tiles[tile].first + segment]
        feature = game.features[root]
        if (terrains & claims) >> feature.terrain & 1 and (feature.open or act.finished):
            own = rules.figures[figure].beside_own and seats_on(game, rules, root) >> seat & 1 != 0
            if welcomes(rules, figure, feature.strength != 0 and not act.occupied, own, feature.open == 0):
                _add_segment(game, rules, act, move, segment)
    for role in bits(kind.all_roles & claims >> rules.terrain_count if game.region.own[tile] >> ON_TILE & 1 else 0):
        is_free = rules.roles[role].figures >> figure & 1 != 0
        is_free = is_free and (act.occupied or not is_building_taken(game, rules, tile, role))
        if is_free and (act.finished or not would_be_complete(game, rules, tile, role)):
            _add(game, rules, with_figure(move, ROLE_SPOT + role, 0))


@kernel
def _add_places_for_figures(game: Game, rules: Rules, call: Call, figures: int) -> None:
    """A marking keeps figures off its tile only in the turn that lays it."""
    term = rules.terms[rules.rules[call.rule].act.aim]
    gather(game, rules, term, call.place, OPEN | DONE)
    for index in range(game.region.count):
        tile = game.region.tiles[index]
        is_shut = tile == game.count.tiles - 1 and game.now.has_laid and kind_of(game, rules, tile).bars_figures
        if not is_shut and _is_there(game, rules, term, tile) and pieces_on(game, rules.repelling_pieces, tile) == 0:
            for figure in bits(figures):
                _add_spots(game, rules, call, figure, tile)


@kernel
def _add_piles(game: Game, rules: Rules, call: Call) -> None:
    term = rules.terms[rules.rules[call.rule].act.aim]
    gather(game, rules, term, call.place, OPEN | DONE)
    for index in range(game.count.piles):
        pile = game.piles[index]
        if not finds_pile(game, rules, term, pile):
            continue
        if pile.segment and not rules.pieces[pile.kind].is_single:
            spot = SEGMENT_SPOT + pile.segment - game.tiles[pile.tile].first
            _add(game, rules, with_figure(by_rule(call.rule, SPOT, pile.kind, pile.tile), spot, 0))
        else:
            _add(game, rules, by_rule(call.rule, TILE, pile.kind, pile.tile))


@kernel
def _add_captives(game: Game, rules: Rules, call: Call) -> None:
    for index in range(game.count.captives):
        captive = game.captives[index]
        is_mutual = find_captive(game, captive.holder, captive.seat, NONE) != NONE
        if captive.seat == call.chooser and (is_mutual or rules.rules[call.rule].act.what == RANSOM):
            _add(game, rules, by_rule(call.rule, CAPTIVE, captive.kind, captive.holder))


@kernel
def _add_figures(game: Game, rules: Rules, call: Call) -> None:
    term = rules.terms[rules.rules[call.rule].act.aim]
    gather(game, rules, term, call.place, OPEN | DONE)
    for number in range(figure_count(game)):
        if finds_figure(game, rules, term, nth_figure(game, number), call.chooser):
            _add(game, rules, by_rule(call.rule, FIGURE, 0, subject_of_figure(game, number)))


@inline
def _is_listed(game: Game, move: int, count: int) -> bool:
    found = False
    for index in range(count):
        found |= game.options[index] == move
    return found


@kernel
def add_targets(game: Game, rules: Rules, call: Call, is_further: bool) -> None:
    """`is_further`: those of another call of its rule are listed already. Before a roll, only a figure is named."""
    rule, first, place = rules.rules[call.rule], game.option_count, local(Place)
    act, seat = rule.act, call.chooser
    figures = game.seats[seat].figures & (act.kinds if call.kind == NONE else 1 << call.kind)
    game.ledger.flow.roll = call.roll
    is_offer = act.what == NO_ACT or (rule.faces.count > 0 and call.stage == FRESH)
    if is_offer:
        for figure in bits(figures if act.what == PUT_FIGURE else 1):
            _add(game, rules, by_rule(call.rule, NOTHING, figure, 0))
    elif act.what == PUT_PIECE:
        for piece in bits(act.kinds if call.done == 0 else 1 << call.kind):
            _add_places_for_piece(game, rules, call, piece)
    elif act.what == PUT_FIGURE:
        if figures:
            _add_places_for_figures(game, rules, call, figures)
    elif act.what in (REMOVE, COLLECT):
        _add_piles(game, rules, call)
    elif act.what in (RANSOM, EXCHANGE):
        _add_captives(game, rules, call)
    else:
        _add_figures(game, rules, call)
    may_repeat, kept = is_further or act.what in (RANSOM, EXCHANGE), first
    for index in range(first, game.option_count):
        move = game.options[index]
        holds = not (may_repeat and _is_listed(game, move, kept))
        if holds and not is_offer and act.conditions.end > act.conditions.first:
            set_place_of_target(place, game, rules, move)
            holds = all_hold(game, rules, act.conditions, place, seat)
        game.options[kept] = move
        kept += holds
    game.option_count = kept
