"""From the subject of an event to calls of a rule: at which places, and for whom. `effects` carries them out."""

from sim.core.effects import add_call
from sim.core.holding import holders_of, stands_at
from sim.core.jit import bits, inline, kernel, local
from sim.core.layout import NONE, Kind, Rules
from sim.core.pieces import is_in_region
from sim.core.places import (
    figure_count,
    has_any,
    is_named,
    kind_of,
    marks_of_feature,
    marks_on,
    nth_figure,
    set_place,
    set_place_of_feature,
    set_place_of_figure,
)
from sim.core.regions import gather_subject, is_building
from sim.core.rule_layout import (
    ALL_BUT_MOVER,
    HOLDERS,
    LAID,
    MOVER,
    NEXT,
    OWNER,
    SCORED,
    Rule,
)
from sim.core.rule_state import ON_TILE, SEGMENTS, Place
from sim.core.state import Game, Pile, Standing
from sim.core.turns import seat_after


@inline
def _seats_at(game: Game, place: Place) -> int:
    """Those with a figure on the place's features."""
    seats, first = 0, game.tiles[place.tile].first
    for segment in bits(place.segments):
        for index in range(game.count.figures):
            figure = game.figures[index]
            seats |= (game.root[figure.segment] == game.root[first + segment]) << figure.seat
    return seats


@kernel
def call_for(game: Game, rules: Rules, index: int, place: Place, subject: Place, owner: int) -> None:
    rule, everyone, mover = rules.rules[index], (1 << game.players) - 1, game.now.seat
    if rule.who == HOLDERS:
        seats = holders_of(game, rules, subject, rule.when)
    elif rule.who == OWNER:
        seats = 1 << owner
    elif rule.who in (MOVER, ALL_BUT_MOVER, NEXT):
        seats = 1 << mover if rule.who == MOVER else 1 << seat_after(game, mover) if rule.who == NEXT else ~(1 << mover)
        seats *= not game.ledger.flow.at_end
    else:
        seats = everyone
    if rule.needs_figure and not is_building(place):
        seats &= _seats_at(game, place)
    if seats & everyone:
        add_call(game, rules, index, seats & everyone, place)


@inline
def is_about_figures(rule: Rule) -> bool:
    return rule.at_figure or rule.who == OWNER


@inline
def any_figure_for(game: Game, rule: Rule) -> bool:
    """Whether a figure stands on the map at which a rule could be called."""
    found = False
    for number in range(figure_count(game)):
        figure = nth_figure(game, number)
        found |= is_named(rule.at_figures, figure) & ((rule.who != MOVER) | (figure.seat == game.now.seat))
    return found


@kernel
def call_at_figure(game: Game, rules: Rules, index: int, figure: Standing, subject: Place) -> None:
    """For the mover, only the mover's own figure will do."""
    rule, place = rules.rules[index], local(Place)
    if is_named(rule.at_figures, figure) and (rule.who != MOVER or not rule.at_figure or figure.seat == game.now.seat):
        set_place_of_figure(place, game, rules, figure)
        call_for(game, rules, index, place, subject, figure.seat)


@kernel
def set_place_of_pile(place: Place, game: Game, pile: Pile) -> None:
    set_place(place, pile.tile, 1 << (pile.segment - game.tiles[pile.tile].first) if pile.segment else 0, NONE, NONE)


@kernel
def call_at_pieces(game: Game, rules: Rules, index: int, subject: Place) -> None:
    """Once for each pile on the subject's features or their tiles."""
    place, is_gathered = local(Place), False
    for number in range(game.count.piles):
        pile = game.piles[number]
        if rules.rules[index].at_pieces >> pile.kind & 1:
            if not is_gathered:
                gather_subject(game, rules, subject)
            is_gathered = True
            if is_in_region(game, pile):
                set_place_of_pile(place, game, pile)
                place.segments = place.segments or game.region.own[pile.tile] & SEGMENTS
                call_for(game, rules, index, place, subject, NONE)


@kernel
def _call_at(game: Game, rules: Rules, index: int, place: Place, subject: Place) -> None:
    rule = rules.rules[index]
    if rule.at_pieces:
        call_at_pieces(game, rules, index, subject)
        return
    if not is_about_figures(rule):
        call_for(game, rules, index, place, subject, NONE)
        return
    for number in range(figure_count(game)):
        figure = nth_figure(game, number)
        if (figure.tile == place.tile or rule.at_markings == 0) and stands_at(game, rules, figure, subject):
            call_at_figure(game, rules, index, figure, subject)


@kernel
def _reaches(game: Game, rules: Rules, place: Place, markings: int) -> bool:
    """Whether the place's features run over a tile with one of these markings."""
    found = False
    for number in range(game.count.marked):
        tile, kind = game.tiles[game.marked[number]], kind_of(game, rules, game.marked[number])
        for segment in range(kind.segment_count if kind.marks & markings else 0):
            for own in bits(place.segments):
                found |= game.root[tile.first + segment] == game.root[game.tiles[place.tile].first + own]
    return found


@kernel
def announce(game: Game, rules: Rules, index: int, subject: Place) -> None:
    """A rule's event has happened to some features, a building or a role. Call it wherever its `at` is there."""
    rule, region, place = rules.rules[index], game.region, local(Place)
    if rule.at_markings | rule.not_at == 0:
        _call_at(game, rules, index, subject, subject)
        return
    if is_building(subject) or rule.when == LAID:
        marks = kind_of(game, rules, subject.tile).marks
        if marks & rule.not_at == 0 and (rule.at_markings == 0 or marks & rule.at_markings):
            _call_at(game, rules, index, subject, subject)
        return
    if rule.at_markings and not _reaches(game, rules, subject, rule.at_markings):
        return
    gather_subject(game, rules, subject)
    for number in range(game.count.marked if rule.not_at else 0):
        tile = game.marked[number]
        if marks_on(kind_of(game, rules, tile), region.near[tile]) & rule.not_at:
            return
    if rule.at_markings == 0:
        _call_at(game, rules, index, subject, subject)
    for number in range(game.count.marked if rule.at_markings else 0):
        tile = game.marked[number]
        if region.near[tile] and marks_on(kind_of(game, rules, tile), region.near[tile]) & rule.at_markings:
            set_place(place, tile, region.own[tile] & SEGMENTS, NONE, NONE)
            _call_at(game, rules, index, place, subject)


@kernel
def concerns_feature(game: Game, rules: Rules, rule: Rule, root: int) -> bool:
    """A rule that names nothing is about roads and cities, and about fields too when they are scored."""
    terrain = game.features[root].terrain
    if not rule.has_subject:
        return rules.claimed_terrains >> terrain & 1 != 0 and (terrain != rules.field or rule.when == SCORED)
    carried = marks_of_feature(game, rules, root, False) if rule.of.markings and terrain != rules.field else 0
    return has_any(rule.of, 1 << terrain, carried)


@kernel
def announce_feature(game: Game, rules: Rules, index: int, root: int) -> None:
    rule, place = rules.rules[index], local(Place)
    if concerns_feature(game, rules, rule, root) and (rule.when != SCORED or game.features[root].strength):
        set_place_of_feature(place, game, root)
        announce(game, rules, index, place)


@inline
def buildings_on(kind: Kind) -> int:
    """A marking on no road or city is a building, which is finished when its block is full."""
    return marks_on(kind, kind.fields | 1 << ON_TILE)


@kernel
def announce_buildings(game: Game, rules: Rules, index: int, tile: int) -> None:
    rule, place = rules.rules[index], local(Place)
    for building in bits(buildings_on(kind_of(game, rules, tile)) & rule.of.markings):
        set_place(place, tile, 0, building, NONE)
        if rule.when != SCORED or holders_of(game, rules, place, SCORED):
            announce(game, rules, index, place)


@kernel
def announce_post(game: Game, rules: Rules, index: int, post: Standing) -> None:
    place = local(Place)
    if rules.rules[index].of_roles >> (post.claim - rules.terrain_count) & 1:
        set_place_of_figure(place, game, rules, post)
        announce(game, rules, index, place)
