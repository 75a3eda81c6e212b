"""Roles: figures that wait on a tile until a stage is complete, and then count something for their owner."""

from sim.core.board import distance, tiles_within
from sim.core.counting import add_up
from sim.core.jit import bits, inline, kernel, local, seldom
from sim.core.layout import (
    NONE,
    ROADS_FINISHED,
    SURROUNDED,
    Count,
    Kind,
    Role,
    Rules,
)
from sim.core.places import set_place_of_figure
from sim.core.regions import gaps_in
from sim.core.rule_state import Place
from sim.core.scoring import go_home, leave_home, majority, pay, take_figure
from sim.core.state import ALL_FIGURES, STAY_FREE, STAY_NEVER, Game, Standing
from sim.core.worth import role_pay

WHOLE_TILE = -1  # as a set of segments; it takes in the markings that lie on none


@kernel
def role_index(rules: Rules, post: Standing) -> int:
    return post.claim - rules.terrain_count


@kernel
def count_markings(kind: Kind, segments: int, markings: int) -> int:
    count = 0
    if kind.marks & markings:
        for index in range(kind.item_count):
            item = kind.items[index]
            count += markings >> item.marking & segments >> (item.segment & 63) & 1
    return count


@kernel
def role_worth(game: Game, rules: Rules, post: Standing, count: Count) -> tuple[int, int]:
    """The things that a count finds for a figure, and their points."""
    place = local(Place)
    set_place_of_figure(place, game, rules, post)
    things, points = add_up(game, rules, count.terms, place, post.seat)
    if rules.modifying_figures >> post.kind & 1:
        points = role_pay(rules, post.kind, things, points, count.when != NONE)
    return things, points


@inline
def end_count(role: Role, stage: int) -> Count:
    """What a role that waits for a stage counts at the end of the game."""
    return role.later_ends[stage - 1] if stage > 0 else role.end


@inline
def stage_complete(game: Game, rules: Rules, post: Standing) -> bool:
    index = role_index(rules, post)
    role = rules.roles[index]
    if post.stage >= role.stage_count:
        return False
    stage = role.stages[post.stage]
    if stage.waits_for_cells:
        tile = game.tiles[post.tile]
        return gaps_in(game, rules.terms[stage.terms.first], post.tile, tile.x, tile.y) == 0
    when = stage.when
    if when == SURROUNDED:
        return post.inner == 9
    if when != ROADS_FINISHED:
        return post.outer == 16 and (post.stage > 0 or post.inner == 9)
    tile, ends = game.tiles[post.tile], 0
    for road in bits(rules.kinds[tile.kind].role_roads[index]):
        ends += game.features[game.root[tile.first + road]].open
    return ends == 0


@kernel
def would_be_complete(game: Game, rules: Rules, tile: int, role: int) -> bool:
    """The first stage of a figure that were put there now."""
    post, x, y = local(Standing), game.tiles[tile].x, game.tiles[tile].y
    post.tile, post.claim = tile, rules.terrain_count + role
    post.inner = tiles_within(game, x, y, 1)
    post.outer = tiles_within(game, x, y, 2) - post.inner
    return stage_complete(game, rules, post)


@kernel
def put_post(game: Game, rules: Rules, seat: int, tile: int, role: int, kind: int) -> None:
    post, x, y = game.posts[game.count.posts], game.tiles[tile].x, game.tiles[tile].y
    leave_home(game, rules, post, seat, kind, rules.terrain_count + role, tile)
    post.inner = tiles_within(game, x, y, 1)
    post.outer = tiles_within(game, x, y, 2) - post.inner
    game.count.posts += 1


@kernel
def take_post(game: Game, index: int) -> None:
    post = game.posts[index]
    go_home(game, post, post.earned, post.stage > 0)
    game.count.posts -= 1
    game.posts[index] = game.posts[game.count.posts]


@kernel
def recall(game: Game, rules: Rules, subject: int) -> None:
    """Any figure goes home, with no further pay."""
    if subject < ALL_FIGURES:
        take_figure(game, rules, subject, 0.0, False)
    else:
        take_post(game, subject - ALL_FIGURES)


@inline
def note_tile(game: Game, x: int, y: int) -> None:
    """Count a new tile for the roles around it."""
    for index in range(game.count.posts):
        post = game.posts[index]
        away = distance(game.tiles[post.tile].x - x, game.tiles[post.tile].y - y)
        post.inner += away == 1
        post.outer += away == 2


@seldom
def _leads_on_building(game: Game, rules: Rules, index: int) -> bool:
    own, strength, is_first = game.posts[index], 0, True
    buildings = rules.kinds[game.tiles[own.tile].kind].role_building
    building = buildings[role_index(rules, own)]
    for number in range(game.count.posts):
        post = game.posts[number]
        is_same = post.claim == own.claim or buildings[role_index(rules, post)] == building != NONE
        if post.tile == own.tile and is_same:
            strength += max(1, rules.figures[post.kind].strength) << 8 * post.seat
            is_first &= number >= index or post.seat != own.seat
    return is_first and majority(game, rules, strength) >> own.seat & 1 != 0


@inline
def is_paid(game: Game, rules: Rules, index: int) -> bool:
    """Of several figures on one building, one of each player with the majority."""
    return not rules.shares_buildings or _leads_on_building(game, rules, index)


@inline
def _watch_next_scoring(game: Game) -> None:
    if game.is_watched:
        game.ledger.flow.entry = -1 - game.count.scorings


@kernel
def _pay_post(game: Game, rules: Rules, post: Standing, stage: int, things: int, points: int) -> None:
    scoring = pay(game, rules, 1 << post.seat, post.claim, points)
    scoring.stage, scoring.finished, scoring.count = stage, stage != NONE, things
    scoring.tile, scoring.segment = post.tile, 0
    post.earned += points
    game.ledger.flow.entry = 0


@kernel
def pay_stages(game: Game, rules: Rules, index: int) -> None:
    """Pay all the stages that are complete as one scoring."""
    post = game.posts[index]
    role, first, things, points = rules.roles[role_index(rules, post)], post.stage, 0, 0
    if not is_paid(game, rules, index):
        post.stage = role.stage_count
        return
    _watch_next_scoring(game)
    while stage_complete(game, rules, post):
        stage = role.stages[post.stage]
        found, paid = role_worth(game, rules, post, stage)
        things, points = things + found, points + paid
        post.stage += 1
    _pay_post(game, rules, post, first, things, points)


@kernel
def leave_or_wait(game: Game, rules: Rules, index: int) -> None:
    """After a scoring. If a stage is left, the owner may stay for it."""
    post = game.posts[index]
    if post.stage == rules.roles[role_index(rules, post)].stage_count:
        take_post(game, index)
    elif game.limits[post.seat].stay == STAY_FREE:
        post.asked = True
    else:
        settle_stay(game, index, game.limits[post.seat].stay != STAY_NEVER)


@kernel
def settle_stay(game: Game, index: int, stays: bool) -> None:
    post = game.posts[index]
    account = game.accounts[post.seat][post.claim]
    account.choices += 1
    account.stays += stays
    post.asked = False
    if not stays:
        take_post(game, index)


@kernel
def pay_as_it_stands(game: Game, rules: Rules, index: int) -> None:
    """As at the end of the game."""
    post = game.posts[index]
    role = rules.roles[role_index(rules, post)]
    if is_paid(game, rules, index):
        _watch_next_scoring(game)
        things, points = role_worth(game, rules, post, end_count(role, post.stage))
        _pay_post(game, rules, post, NONE, things, points)


@inline
def asked_post(game: Game) -> int:
    """A figure whose owner must say whether it stays, or NONE."""
    found = NONE
    for index in range(game.count.posts):
        found = index if game.posts[index].asked else found
    return found
