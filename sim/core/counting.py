"""The one count, for roles, rules, figures and tasks: the things that a term finds from a place.

In general it gathers a region and looks through that. A term's `case` picks a shorter way to the same number.
"""

from sim.core.board import tile_at
from sim.core.jit import apart, bits, inline, kernel, lowest, popcount
from sim.core.layout import NONE, Rules
from sim.core.outlines import has_shape, is_ring
from sim.core.pieces import is_in_region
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
from sim.core.regions import fields_of, gather, is_building, turned
from sim.core.rule_layout import (
    ANYONES,
    DONE,
    EACH_FEATURE,
    EACH_FED,
    EACH_FIGURE,
    EACH_MARKING,
    EACH_PIECE,
    EACH_TOKEN,
    EACH_USE,
    FARMS,
    FEATURE_SIZE,
    FINISHED_ONES,
    GENERAL,
    HELD_ONES,
    HELD_POSTS,
    IN_CELLS,
    NETWORK,
    ONCE,
    OPEN,
    OTHERS,
    ROADS,
    TEAMS,
    Span,
    Term,
)
from sim.core.rule_state import ALL_OF_TILE, MAX_FOUND, ON_TILE, SEGMENTS, Place
from sim.core.scoring import TEAM_SEATS, holders
from sim.core.state import Game, Pile, Standing, Tile
from sim.core.worth import count_bordering, units_of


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
    ours = TEAM_SEATS << (seat & 1) if term.whose == TEAMS else 1 << seat
    return term.whose == ANYONES or seats & (~ours if term.whose == OTHERS else ours) != 0


@inline
def _asks_for_marks(term: Term) -> bool:
    return term.having.markings | term.without.markings != 0


@inline
def _on_tile(game: Game, rules: Rules, term: Term, tile: int, segments: int) -> int:
    """The tile itself, or the markings on some of its segments."""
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
        if term.markings >> item.marking & segments >> (item.segment & ON_TILE) & 1:
            total += _note(game, tile, item.segment, item.marking, NONE)
    return total


@inline
def is_counted(game: Game, rules: Rules, term: Term, root: int, seat: int) -> bool:
    """Whether a feature of the term's terrain is as the term asks, whoever stands on it."""
    feature, link, team = game.features[root], game.links[root], seat & 1
    if term.states & (OPEN if feature.open else DONE) == 0 or not term.least_tiles <= feature.tiles <= term.most_tiles:
        return False
    if term.scored and link.scored_by >> team & 1 == 0:
        return False
    if term.by_majority and holders(game, rules, root) & TEAM_SEATS << team == 0:
        return False
    if term.ring and (link.used_by >> team & 1 or not is_ring(game, rules, root)):
        return False
    if term.shape != NONE and not has_shape(game, rules, rules.tasks[term.shape], root):
        return False
    marks = marks_of_feature(game, rules, root, True) if _asks_for_marks(term) else 0
    return passes(term.having, term.without, 1 << feature.terrain, marks)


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
        if game.features[root].terrain != term.terrain or game.seen[root] == game.stamp:
            continue
        game.seen[root] = game.stamp
        seats = 0 if term.whose == ANYONES else seats_on(game, rules, root)
        if _is_whose(term, seats, seat) and is_counted(game, rules, term, root, seat):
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
def finds_pile(game: Game, rules: Rules, term: Term, pile: Pile) -> bool:
    """In the region that was gathered last."""
    kind = kind_of(game, rules, pile.tile)
    if term.pieces >> pile.kind & 1 == 0 or not is_in_region(game, pile):
        return False
    return passes(term.having, term.without, kind.terrains, kind.marks) and (
        not term.surrounded or is_surrounded(game, pile.tile)
    )


@kernel
def _fed(game: Game, rules: Rules, place: Place) -> int:
    """The cities that the place's first field would be paid for."""
    fields = fields_of(game, rules, place)
    return units_of(game, rules, game.root[game.tiles[place.tile].first + lowest(fields)]) if fields else 0


@kernel
def _in_region(game: Game, rules: Rules, term: Term, seat: int) -> int:
    total = 0
    if term.what == EACH_PIECE:
        for index in range(game.count.piles):
            pile = game.piles[index]
            for _ in range(pile.count * finds_pile(game, rules, term, pile)):
                total += _note(game, pile.tile, NONE, NONE, NONE)
        return total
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
            total += _on_tile(game, rules, term, tile, game.region.near[tile])
    return total


@inline
def _bounded(term: Term, things: int) -> int:
    return min(things if term.for_every == 1 else things // term.for_every, term.up_to)


@kernel
def _in_cells(game: Game, rules: Rules, term: Term, centre: Tile) -> int:
    total = 0
    for index in range(term.cell_count):
        dx, dy = turned(term.cells[index].x, term.cells[index].y, centre.rot)
        tile = tile_at(game, centre.x + dx, centre.y + dy)
        total += _on_tile(game, rules, term, tile, ALL_OF_TILE) if tile >= 0 else 0
    return total


@kernel
def _finished_ones(game: Game, rules: Rules, term: Term, seat: int) -> int:
    total = 0
    for index in range(game.count.closed):
        root = game.closed[index]
        total += game.features[root].terrain == term.terrain and is_counted(game, rules, term, root, seat)
    return total


@kernel
def _held_ones(game: Game, rules: Rules, term: Term, seat: int) -> int:
    """The features on which somebody's followers stand, or with FARMS those that their fields border."""
    total, terrain = 0, rules.field if term.where == FARMS else term.terrain
    game.stamp += 1
    for index in range(game.count.figures):
        figure = game.figures[index]
        if figure.claim == terrain and _is_whose(term, 1 << figure.seat, seat) and rules.followers >> figure.kind & 1:
            root = game.root[figure.segment]
            if term.where == FARMS:
                total += count_bordering(game, root, term.terrain, True)
                total += count_bordering(game, root, term.terrain, False) if term.states & OPEN else 0
            elif game.seen[root] != game.stamp:
                game.seen[root] = game.stamp
                total += is_counted(game, rules, term, root, seat)
    return total


@kernel
def _held_posts(game: Game, rules: Rules, term: Term, seat: int) -> int:
    total = 0
    for index in range(game.count.posts):
        post = game.posts[index]
        if term.figures.claims >> post.claim & 1 and _is_whose(term, 1 << post.seat, seat):
            total += term.place in (NONE, kind_of(game, rules, post.tile).role_place[post.claim - rules.terrain_count])
    return total


@kernel
def _of_seats(game: Game, term: Term, seat: int) -> int:
    """Their tokens, or how often a source has served them, or what it has paid."""
    total = 0
    for other in range(game.players):
        if term.what == EACH_TOKEN:
            own = game.ledger.holdings.tokens[other][term.token]
        else:
            account = game.accounts[other][term.source]
            own = account.uses if term.what == EACH_USE else account.points
        total += own * _is_whose(term, 1 << other, seat)
    return total


@inline
def _is_one_road_or_city(game: Game, rules: Rules, place: Place) -> bool:
    """A field keeps no count of its tiles."""
    is_one = popcount(place.segments) == 1 and not is_building(place)
    return is_one and place.segments & kind_of(game, rules, place.tile).fields == 0


@apart
def _anywhere(game: Game, rules: Rules, term: Term, place: Place, seat: int) -> int:
    gather(game, rules, term, place, OPEN | DONE)
    return _in_region(game, rules, term, seat)


@kernel
def count_things(game: Game, rules: Rules, term: Term, place: Place, seat: int) -> int:
    """For a seat, which is whose things `own` are. Of the fast cases, only that of cells can list what it finds."""
    case = term.case if game.ledger.flow.entry == 0 or term.case == IN_CELLS else GENERAL
    if term.what == ONCE:
        return 1
    if term.what >= EACH_TOKEN:
        things = _of_seats(game, term, seat)
    elif term.what == EACH_FED:
        things = _fed(game, rules, place)
    elif case == IN_CELLS:
        things = _in_cells(game, rules, term, game.tiles[place.tile])
    elif case == FINISHED_ONES:
        things = _finished_ones(game, rules, term, seat)
    elif case == HELD_ONES:
        things = _held_ones(game, rules, term, seat)
    elif case == HELD_POSTS:
        things = _held_posts(game, rules, term, seat)
    elif case == FEATURE_SIZE and _is_one_road_or_city(game, rules, place):
        things = game.features[game.root[game.tiles[place.tile].first + lowest(place.segments)]].tiles
    else:
        things = _anywhere(game, rules, term, place, seat)
    return _bounded(term, things)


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
