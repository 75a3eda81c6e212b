"""Counts in the general words: the tiles, markings, features, figures or tokens that a term finds from a place."""

from sim.core.jit import bits, inline, kernel
from sim.core.layout import NONE, Rules
from sim.core.places import (
    field_under,
    figure_count,
    is_named,
    is_surrounded,
    kind_of,
    marks_of_feature,
    nth_figure,
    passes,
    seats_on,
)
from sim.core.regions import gather
from sim.core.rule_layout import (
    ANYONES,
    DONE,
    EACH_FEATURE,
    EACH_FIGURE,
    EACH_MARKING,
    EACH_TOKEN,
    NETWORK,
    ONCE,
    OPEN,
    OWN,
    ROADS,
    Span,
    Term,
)
from sim.core.rule_state import MAX_FOUND, ON_TILE, SEGMENTS, Place
from sim.core.state import Game, Standing


@kernel
def _note(game: Game, tile: int, segment: int, marking: int, figure: int) -> int:
    """One more thing. A game that is being watched keeps a list of them."""
    flow = game.ledger.flow
    if flow.entry and flow.found < MAX_FOUND:
        found = game.ledger.found[flow.found]
        found.entry, found.tile, found.segment, found.marking, found.figure = flow.entry, tile, segment, marking, figure
        flow.found += 1
    return 1


@inline
def _is_whose(term: Term, seats: int, seat: int) -> bool:
    return term.whose == ANYONES or seats & (1 << seat if term.whose == OWN else ~(1 << seat)) != 0


@inline
def _asks_for_marks(term: Term) -> bool:
    return term.having.markings | term.without.markings != 0


@kernel
def _on_tile(game: Game, rules: Rules, term: Term, tile: int) -> int:
    """The tile itself, or its markings."""
    kind = kind_of(game, rules, tile)
    if term.what == EACH_MARKING and kind.marks & term.markings == 0:
        return 0
    if not passes(term.having, term.without, kind.terrains, kind.marks):
        return 0
    if term.surrounded and not is_surrounded(game, tile):
        return 0
    if term.what != EACH_MARKING:
        return _note(game, tile, NONE, NONE, NONE)
    total = 0
    for index in range(kind.item_count):
        item = kind.items[index]
        if term.markings >> item.marking & game.region.near[tile] >> (item.segment & ON_TILE) & 1:
            total += _note(game, tile, item.segment, item.marking, NONE)
    return total


@kernel
def _features_on(game: Game, rules: Rules, term: Term, tile: int, seat: int) -> int:
    """Those that no tile before it has shown. A field reaches only the areas that it borders."""
    kind, own, total = kind_of(game, rules, tile), game.region.own[tile], 0
    segments = (own if own & SEGMENTS & ~kind.fields == 0 and own & kind.fields else game.region.near[tile]) & SEGMENTS
    segments &= (1 << kind.segment_count) - 1
    for field in bits(segments & kind.fields):
        segments |= kind.touches[field]
    for index in bits(segments):
        root = game.root[game.tiles[tile].first + index]
        feature = game.features[root]
        if feature.terrain != term.terrain or game.seen[root] == game.stamp:
            continue
        game.seen[root] = game.stamp
        if term.states & (OPEN if feature.open else DONE) == 0:
            continue
        marks = marks_of_feature(game, rules, root, True) if _asks_for_marks(term) else 0
        seats = 0 if term.whose == ANYONES else seats_on(game, rules, root)
        if _is_whose(term, seats, seat) and passes(term.having, term.without, 1 << feature.terrain, marks):
            total += _note(game, tile, index, NONE, NONE)
    return total


@kernel
def _finds_post(game: Game, rules: Rules, term: Term, post: Standing) -> bool:
    """It is on its tile and in its field, and along its own roads and those beside that field."""
    kind, role = kind_of(game, rules, post.tile), post.claim - rules.terrain_count
    field, building = field_under(kind, role), kind.role_building[role]
    there = game.region.own[post.tile] & (1 << ON_TILE | field)
    if term.where in (ROADS, NETWORK):
        there = game.region.own[post.tile] & kind.role_roads[role] | game.region.near[post.tile] & field
    if there == 0 or (term.waiting and post.stage >= rules.roles[role].stage_count):
        return False
    return passes(term.having, term.without, (field != 0) << rules.field, 0 if building == NONE else 1 << building)


@kernel
def finds_figure(game: Game, rules: Rules, term: Term, figure: Standing, seat: int) -> bool:
    """In the region that was gathered last."""
    own = game.region.own[figure.tile]
    if own == 0 or not is_named(term.figures, figure) or not _is_whose(term, 1 << figure.seat, seat):
        return False
    if term.surrounded and not is_surrounded(game, figure.tile):
        return False
    if figure.claim >= rules.terrain_count:
        return _finds_post(game, rules, term, figure)
    if own >> (figure.segment - game.tiles[figure.tile].first) & 1 == 0:
        return False
    marks = marks_of_feature(game, rules, game.root[figure.segment], False) if _asks_for_marks(term) else 0
    waits = figure.claim != rules.field
    return (waits or not term.waiting) and passes(term.having, term.without, 1 << figure.claim, marks)


@kernel
def _in_region(game: Game, rules: Rules, term: Term, seat: int) -> int:
    total = 0
    if term.what == EACH_FIGURE:
        for number in range(figure_count(game)):
            figure = nth_figure(game, number)
            if finds_figure(game, rules, term, figure, seat):
                segment = figure.segment - game.tiles[figure.tile].first if figure.segment else NONE
                total += _note(game, figure.tile, segment, NONE, figure.kind)
        return total
    game.stamp += 1
    for index in range(game.region.count):
        tile = game.region.tiles[index]
        if term.what == EACH_FEATURE:
            total += _features_on(game, rules, term, tile, seat)
        else:
            total += _on_tile(game, rules, term, tile)
    return total


@inline
def _bounded(term: Term, things: int) -> int:
    return min(things // term.for_every, term.up_to)


@kernel
def count_things(game: Game, rules: Rules, term: Term, place: Place, seat: int) -> int:
    """For a seat, which is whose things `own` are."""
    if term.what == ONCE:
        return 1
    if term.what == EACH_TOKEN:
        tokens = 0
        for other in range(game.players):
            tokens += game.ledger.holdings.tokens[other][term.token] * _is_whose(term, 1 << other, seat)
        return _bounded(term, tokens)
    gather(game, rules, term, place, OPEN | DONE)
    return _bounded(term, _in_region(game, rules, term, seat))


@kernel
def _points_for(game: Game, rules: Rules, term: Term, place: Place, seat: int, things: int) -> int:
    """A thing along both a finished and an unfinished road has the better rate."""
    if term.where != ROADS or term.points == term.unfinished_points:
        return things * term.points
    found = game.ledger.flow.found
    gather(game, rules, term, place, DONE if term.points > term.unfinished_points else OPEN)
    better = _bounded(term, _in_region(game, rules, term, seat))
    game.ledger.flow.found = found
    rates = term.points, term.unfinished_points
    return better * max(rates) + (things - better) * min(rates)


@kernel
def add_up(game: Game, rules: Rules, counts: Span, place: Place, seat: int) -> tuple[int, int]:
    """The things that some terms find, and their points."""
    things = points = 0
    for index in range(counts.first, counts.end):
        noted = game.ledger.flow.found
        found = count_things(game, rules, rules.terms[index], place, seat)
        for each in range(noted, game.ledger.flow.found):
            game.ledger.found[each].term = index - counts.first
        things, points = things + found, points + _points_for(game, rules, rules.terms[index], place, seat, found)
    return things, points


@kernel
def all_hold(game: Game, rules: Rules, conditions: Span, place: Place, seat: int) -> bool:
    for index in range(conditions.first, conditions.end):
        term = rules.terms[index]
        if not term.at_least <= count_things(game, rules, term, place, seat) <= term.at_most:
            return False
    return True
