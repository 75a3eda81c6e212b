"""The events of a game, and the features, buildings and figures that each happens to."""

from sim.core.board import distance, tile_at
from sim.core.jit import apart, bits, kernel, local, seldom
from sim.core.layout import NONE, Kind, Rules
from sim.core.places import (
    figure_count,
    has_any,
    is_surrounded,
    kind_of,
    marks_on,
    nth_figure,
    set_place,
    set_place_of_figure,
)
from sim.core.roles import stage_complete
from sim.core.rule_layout import (
    COMPLETED,
    EXTENDED,
    LAID,
    PLACED,
    SCORED,
    Rule,
)
from sim.core.rule_state import ON_TILE, SEGMENTS, Place
from sim.core.scoring import mark_feature
from sim.core.state import Game, Standing
from sim.core.subjects import (
    announce,
    announce_buildings,
    announce_feature,
    announce_post,
    any_figure_for,
    call_at_figure,
    call_at_pieces,
    call_for,
    concerns_feature,
    is_about_figures,
    set_place_of_pile,
)

ANNOUNCED = 4  # beside the teams in `Link.scored_by`: a rebuilt map finishes its features again, but only once each


@kernel
def set_place_of_tile(place: Place, rule: Rule, kind: Kind, tile: int) -> None:
    """Its features of the terrains that a rule names; else the marking that it names; else all its roads and cities."""
    marks, segments, building = rule.of.markings or rule.at_markings, 0, NONE
    for segment in range(kind.segment_count):
        segments |= (rule.of.terrains >> kind.segments[segment].terrain & 1) << segment
    for item in range(kind.item_count if segments == 0 else 0):
        if marks >> kind.items[item].marking & 1:
            segments |= 1 << (kind.items[item].segment & ON_TILE) & SEGMENTS & ~kind.fields
            building = kind.items[item].marking
    if segments or building == NONE:
        set_place(place, tile, segments or kind.claimable & ~kind.fields, NONE, NONE)
    else:
        set_place(place, tile, 0, building, NONE)


@kernel
def _announce_tile(game: Game, rules: Rules, index: int, tile: int) -> None:
    rule, kind, place = rules.rules[index], kind_of(game, rules, tile), local(Place)
    if not rule.has_subject or has_any(rule.of, kind.terrains, kind.marks):
        set_place_of_tile(place, rule, kind, tile)
        announce(game, rules, index, place)


@kernel
def _announce_extended(game: Game, rules: Rules, index: int, tile: int) -> None:
    laid, rule = game.tiles[tile], rules.rules[index]
    if is_about_figures(rule) and not any_figure_for(game, rule):
        return
    for segment in range(laid.first, game.count.segments):
        root, is_first = game.root[segment], True
        for earlier in range(laid.first, segment):
            is_first &= game.root[earlier] != root
        if is_first and _reaches_before(game, root, laid.first):
            announce_feature(game, rules, index, root)
    for cell in range(9 if rules.rules[index].of.markings else 0):
        other = tile_at(game, laid.x + cell % 3 - 1, laid.y + cell // 3 - 1)
        if other >= 0 and other != tile:
            announce_buildings(game, rules, index, other)
    for number in range(game.count.posts if rules.rules[index].of_roles else 0):
        there = game.tiles[game.posts[number].tile]
        if distance(there.x - laid.x, there.y - laid.y) == 1:
            announce_post(game, rules, index, game.posts[number])


@kernel
def _reaches_before(game: Game, root: int, first: int) -> bool:
    """Whether a feature has a segment older than `first`."""
    segment = root
    for _ in range(game.features[root].length):
        if segment < first:
            return True
        segment = game.links[segment].next
    return False


@apart
def announce_laying(game: Game, rules: Rules, late: bool) -> None:
    """The rules on the tile just laid: before its figure is put, or for the late ones after."""
    for index in bits(rules.on[LAID] | rules.on[EXTENDED]):
        if rules.rules[index].late == late and rules.rules[index].when == LAID:
            _announce_tile(game, rules, index, game.count.tiles - 1)
        elif rules.rules[index].late == late:
            _announce_extended(game, rules, index, game.count.tiles - 1)


@seldom
def announce_figure(game: Game, rules: Rules, figure: Standing) -> None:
    """It has just been put."""
    kind, place, role = kind_of(game, rules, figure.tile), local(Place), figure.claim - rules.terrain_count
    set_place_of_figure(place, game, rules, figure)
    marks = marks_on(kind, kind.shares_tile[figure.segment - game.tiles[figure.tile].first]) if role < 0 else kind.marks
    for index in bits(rules.on[PLACED]):
        rule = rules.rules[index]
        if role < 0:
            concerned = concerns_feature(game, rules, rule, game.root[figure.segment])
        else:
            on_it = place.building != NONE and rule.of.markings >> place.building & 1 != 0
            concerned = on_it or rule.of_roles >> role & 1 != 0
        there = marks & rule.not_at == 0 and (rule.at_markings == 0 or marks & rule.at_markings != 0)
        if there and (concerned or not rule.has_subject):
            if rule.at_pieces:
                call_at_pieces(game, rules, index, place)
            else:
                call_at_figure(game, rules, index, figure, place)


@apart
def announce_finished(game: Game, rules: Rules, filled: int) -> None:
    """All that is finished and not yet scored. `filled` is the tile that has come into an empty cell, or NONE."""
    indices = rules.on[COMPLETED] | rules.on[SCORED]
    for number in range(game.count.settled, game.count.closed if indices else 0):
        root = game.closed[number]
        if rules.teams and game.links[root].scored_by & ANNOUNCED:
            continue
        if rules.teams:
            mark_feature(game, root, ANNOUNCED, 0)
        for index in bits(indices):
            announce_feature(game, rules, index, root)
    for cell in range(9 if filled != NONE and rules.finished_markings else 0):
        tile = tile_at(game, game.tiles[filled].x + cell % 3 - 1, game.tiles[filled].y + cell // 3 - 1)
        if tile >= 0 and kind_of(game, rules, tile).marks & rules.finished_markings and is_surrounded(game, tile):
            for index in bits(indices):
                announce_buildings(game, rules, index, tile)
    for index in bits(indices):
        for number in range(game.count.posts if rules.rules[index].of_roles else 0):
            if stage_complete(game, rules, game.posts[number]):
                announce_post(game, rules, index, game.posts[number])


@seldom
def announce_recall(game: Game, rules: Rules, post: Standing) -> None:
    """A figure is about to be taken back and scored as it stands."""
    place, post.called = local(Place), True
    building = kind_of(game, rules, post.tile).role_building[post.claim - rules.terrain_count]
    set_place(place, post.tile, 0, building, NONE)
    for index in bits(rules.on[SCORED]):
        announce_post(game, rules, index, post)
        if building != NONE and rules.rules[index].of.markings >> building & 1:
            announce(game, rules, index, place)
    post.called = False


@seldom
def announce_due(game: Game, rules: Rules) -> None:
    """All that rules have scored in this turn although it is not finished."""
    for number in range(game.count.figures):
        root, is_first = game.root[game.figures[number].segment], game.figures[number].due
        for earlier in range(number):
            is_first &= not game.figures[earlier].due or game.root[game.figures[earlier].segment] != root
        for index in bits(rules.on[SCORED] if is_first and game.features[root].open else 0):
            announce_feature(game, rules, index, root)
    for number in range(game.count.posts):
        if game.posts[number].due and not stage_complete(game, rules, game.posts[number]):
            announce_recall(game, rules, game.posts[number])


@apart
def announce_everywhere(game: Game, rules: Rules, index: int) -> None:
    """The event concerns the whole map: a turn's start or end, the game's end, or the final scoring."""
    rule, place = rules.rules[index], local(Place)
    if rule.has_subject or rule.when == SCORED:
        for segment in range(1, game.count.segments):
            if game.root[segment] == segment:
                announce_feature(game, rules, index, segment)
        for tile in range(game.count.tiles if rule.of.markings else 0):
            announce_buildings(game, rules, index, tile)
        for number in range(game.count.posts):
            announce_post(game, rules, index, game.posts[number])
    elif is_about_figures(rule):
        for number in range(figure_count(game)):
            figure = nth_figure(game, number)
            marks = kind_of(game, rules, figure.tile).marks
            if marks & rule.not_at == 0 and (rule.at_markings == 0 or marks & rule.at_markings):
                set_place_of_figure(place, game, rules, figure)
                call_at_figure(game, rules, index, figure, place)
    elif rule.at_pieces:
        for number in range(game.count.piles):
            pile = game.piles[number]
            if rule.at_pieces >> pile.kind & 1 and kind_of(game, rules, pile.tile).marks & rule.not_at == 0:
                set_place_of_pile(place, game, pile)
                call_for(game, rules, index, place, place, NONE)
    elif rule.at_markings:
        for number in range(game.count.marked):
            tile = game.marked[number]
            marks = kind_of(game, rules, tile).marks
            if marks & rule.at_markings and marks & rule.not_at == 0:
                set_place_of_tile(place, rule, kind_of(game, rules, tile), tile)
                call_for(game, rules, index, place, place, NONE)
    else:
        set_place_of_tile(place, rule, kind_of(game, rules, game.count.tiles - 1), game.count.tiles - 1)
        call_for(game, rules, index, place, place, NONE)
