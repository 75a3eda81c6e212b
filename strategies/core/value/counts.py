"""What a count in the general words should find when its time comes, and what a role that has one is worth."""

from typing import Annotated

from sim.core.board import cell_at, tile_at
from sim.core.counting import add_up, count_things
from sim.core.jit import I16, I64, Flag, Record, Row, kernel, local, lowest, popcount
from sim.core.layout import Count, Rules
from sim.core.places import set_place_of_figure
from sim.core.regions import gaps_in, turned
from sim.core.roles import end_count, role_index, role_worth
from sim.core.rule_layout import (
    CELLS,
    EACH_FEATURE,
    EACH_MARKING,
    EACH_TILE,
    LINES,
    NOWHERE,
    OWN_QUADRANT,
    WHOLE_MAP,
    Span,
    Term,
)
from sim.core.rule_state import Place
from sim.core.state import Game, Standing
from strategies.core.table.unseen import markings_left
from strategies.core.value.board import Board
from strategies.core.value.features import DEAD
from strategies.core.value.posts import Post, Posts, cell_effort
from strategies.core.value.standings import OURS, THEIRS, chances
from strategies.core.value.tokens import EARLY_TURNS

MAX_WATCHES = 64
FILTERED, FEATURES_PER_TILE = 0.45, 0.3  # the share of tiles that have a terrain; new features that a tile brings
FILLED_IN_PLAY, FILLED_BY_THE_END = 0.8, 0.5  # of a pattern's empty cells, with plenty of time
RUN_GROWTH, RUN_SPAN = 1.3, 25.0  # the tiles that a straight run gains, and the tiles left for half of that
FEATURE_GROWTH = 1.5  # tiles
LATER_STAGE = 0.3  # the worth of staying, against that of the end


class Watch(Record):
    """A count that something on the table waits for, so that a tile which would change it matters."""

    term: I16
    tile: I16
    root: I16  # of the feature that it is about, or 0
    any_tile: Flag  # it waits for the cells to be filled


class Watches(Record):
    count: I64
    all: Annotated[Row[Watch], MAX_WATCHES]


@kernel
def watch(watches: Watches, game: Game, rules: Rules, terms: Span, place: Place, any_tile: bool) -> None:
    root = game.root[game.tiles[place.tile].first + lowest(place.segments)] if place.segments else 0
    for index in range(terms.first, terms.end):
        if rules.terms[index].where not in (NOWHERE, WHOLE_MAP) and watches.count < MAX_WATCHES:
            new = watches.all[watches.count]
            new.term, new.tile, new.root, new.any_tile = index, place.tile, root, any_tile and index == terms.first
            watches.count += 1


@kernel
def _density(board: Board, term: Term) -> float:
    """What a tile of the deck adds to a count."""
    if term.what == EACH_MARKING:
        return markings_left(board.unseen, term.markings) / board.stance.left
    if term.what == EACH_TILE and term.having.markings:
        return min(1.0, markings_left(board.unseen, term.having.markings) / board.stance.left)
    if term.what == EACH_TILE:
        return FILTERED if term.having.terrains | term.without.terrains or term.surrounded else 1.0
    return FEATURES_PER_TILE if term.what == EACH_FEATURE else 0.0


@kernel
def _growth(board: Board, game: Game, rules: Rules, term: Term, place: Place, seat: int, at_end: bool) -> float:
    """The things that a count should yet gain."""
    left, density = 1.0 * game.now.left, _density(board, term)
    if density == 0 or term.where == NOWHERE:
        return 0.0
    if term.where == CELLS:
        gaps = gaps_in(game, term, place.tile, game.tiles[place.tile].x, game.tiles[place.tile].y)
        growth = density * gaps * (FILLED_BY_THE_END if at_end else FILLED_IN_PLAY) * left / (left + 2.0 * gaps + 1.0)
    elif term.where == LINES:
        growth = density * popcount(term.directions) * RUN_GROWTH * left / (left + RUN_SPAN) * (1.0 if at_end else 0.6)
    elif term.where in (WHOLE_MAP, OWN_QUADRANT):
        so_far = count_things(game, rules, term, place, seat) * term.for_every + density * EARLY_TURNS
        growth = so_far * left / (game.now.turn + EARLY_TURNS) * (1.0 if at_end else 0.3)
    else:
        growth = density * FEATURE_GROWTH * board.stance.time
    growth /= term.for_every
    return (
        min(growth, 1.0 * (term.up_to - count_things(game, rules, term, place, seat))) if term.up_to < 100 else growth
    )


@kernel
def expected_growth(
    board: Board, game: Game, rules: Rules, terms: Span, place: Place, seat: int, at_end: bool
) -> tuple[float, float]:
    """Of the things that some terms find, and of their points."""
    things = points = 0.0
    for index in range(terms.first, terms.end):
        growth = _growth(board, game, rules, rules.terms[index], place, seat, at_end)
        things, points = things + growth, points + growth * rules.terms[index].points
    return things, points


@kernel
def expected_sum(
    board: Board, game: Game, rules: Rules, terms: Span, place: Place, seat: int, at_end: bool, foresight: bool
) -> tuple[float, float]:
    things, points = add_up(game, rules, terms, place, seat)
    more, richer = expected_growth(board, game, rules, terms, place, seat, at_end) if foresight else (0.0, 0.0)
    return things + more, points + richer


@kernel
def stage_chances(board: Board, game: Game, rules: Rules, figure: Standing, post: Post) -> tuple[float, float]:
    """That the stage which a figure waits for is completed, and the share of the rest of the game that is then left."""
    role, tile, effort = rules.roles[role_index(rules, figure)], game.tiles[figure.tile], post.waits
    if figure.stage >= role.stage_count or game.now.left == 0:
        return 0.0, 0.0
    if role.stages[figure.stage].waits_for_cells:
        term, effort = rules.terms[role.stages[figure.stage].terms.first], 0.0
        for index in range(term.cell_count):
            dx, dy = turned(term.cells[index].x, term.cells[index].y, tile.rot)
            slot = cell_at(game, tile.x + dx, tile.y + dy)
            if tile_at(game, tile.x + dx, tile.y + dy) < 0:
                effort += cell_effort(board, rules, game.cells[max(slot, 0)].pattern * (slot >= 0)) * (1 + (slot < 0))
    if effort >= DEAD:
        return 0.0, 0.0
    return chances(board.stance, effort, OURS if board.stance.friends >> figure.seat & 1 else THEIRS)


@kernel
def _expected_pay(board: Board, game: Game, rules: Rules, figure: Standing, count: Count, at_end: bool) -> float:
    place = local(Place)
    set_place_of_figure(place, game, rules, figure)
    growth = expected_growth(board, game, rules, count.unsketched, place, figure.seat, at_end)[1]
    return role_worth(game, rules, figure, count)[1] + growth


@kernel
def _role_value(board: Board, game: Game, rules: Rules, figure: Standing, post: Post) -> float:
    """Its counts that are plain are taken as they stand, but for a block's tiles, which the stage itself fills."""
    role, stance = rules.roles[role_index(rules, figure)], board.stance
    points = end = _expected_pay(board, game, rules, figure, end_count(role, figure.stage), True)
    chance, soon = stage_chances(board, game, rules, figure, post)
    if chance:
        stage = role.stages[figure.stage]
        pay = _expected_pay(board, game, rules, figure, stage, False)
        pay += (9 - post.inner) * stage.points * (role.like_monk and stage.unsketched.end == 0)
        points = end + chance * (pay - end + LATER_STAGE * max(0.0, end) * (figure.stage + 1 < role.stage_count))
    prices = stance.prices
    back = prices.back[figure.seat] if rules.figures[figure.kind].meeple else prices.own_reuse[figure.kind]
    homecoming = soon * stance.weights.figure.back * back
    return stance.open_stake[1 << figure.seat] * points + stance.stake[1 << figure.seat] * homecoming


@kernel
def value_of_general_roles(
    watches: Watches, posts: Posts, board: Board, game: Game, rules: Rules, foresight: bool
) -> float:
    """Beyond what `roles` has made of them from the plain part of their counts."""
    total, place = 0.0, local(Place)
    for index in range(posts.count):
        figure, post = game.posts[index], posts.all[index]
        role = rules.roles[post.role]
        if role.has_terms or rules.modifying_figures >> figure.kind & 1:
            set_place_of_figure(place, game, rules, figure)
            watch(watches, game, rules, end_count(role, figure.stage).unsketched, place, False)
            if figure.stage < role.stage_count:
                stage = role.stages[figure.stage]
                watch(watches, game, rules, stage.unsketched, place, stage.waits_for_cells)
            if foresight:
                total += _role_value(board, game, rules, figure, post) - post.value
            else:
                pay = role_worth(game, rules, figure, end_count(role, figure.stage))[1]
                total += board.stance.stake[1 << figure.seat] * pay - post.value
    return total
