"""Roles: figures that wait on a tile until a stage is complete, and then count something for their owner."""

from sim.core.board import distance, tile_at, tiles_within
from sim.core.counting import add_up
from sim.core.jit import bits, inline, kernel, local, seldom
from sim.core.layout import (
    ALONG_ROADS,
    FINISHED,
    IN_FIELD,
    MARKINGS,
    NONE,
    ROADS_FINISHED,
    SURROUNDED,
    TILES,
    Count,
    Kind,
    Role,
    Rules,
)
from sim.core.places import set_place_of_figure
from sim.core.regions import gaps_in
from sim.core.rule_state import Place
from sim.core.scoring import go_home, leave_home, pay
from sim.core.state import STAY_FREE, STAY_NEVER, Game, Standing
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
def _first_sight(game: Game, segment: int) -> bool:
    fresh = game.seen[segment] != game.stamp
    game.seen[segment] = game.stamp
    return fresh


@kernel
def _count_on_tile(game: Game, rules: Rules, count: Count, tile: int, segments: int) -> int:
    """What some segments of a tile add to a count. Nothing is counted twice while `game.stamp` stays the same."""
    kind, first = rules.kinds[game.tiles[tile].kind], game.tiles[tile].first
    if count.what == TILES:
        return _first_sight(game, first)
    present = segments & ((1 << kind.segment_count) - 1)
    if count.what == MARKINGS:
        if kind.marks & count.markings == 0:
            return 0
        for segment in bits(present):
            segments ^= (not _first_sight(game, first + segment)) << segment
        return count_markings(kind, segments, count.markings)
    areas, total = present, 0
    for segment in bits(present & kind.fields):
        areas |= kind.touches[segment]
    for segment in bits(areas):
        root = game.root[first + segment]
        feature = game.features[root]
        if feature.terrain == count.terrain and (feature.open == 0) == (count.what == FINISHED):
            total += _first_sight(game, root)
    return total


@kernel
def count_on_feature(game: Game, rules: Rules, count: Count, root: int) -> int:
    """What a field, or a road with the fields along it, adds to a count."""
    total, segment = 0, root
    for _ in range(game.features[root].length):
        tile = game.links[segment].tile
        along = rules.kinds[game.tiles[tile].kind].along[segment - game.tiles[tile].first]
        total += _count_on_tile(game, rules, count, tile, along)
        segment = game.links[segment].next
    return total


@kernel
def count_around(game: Game, rules: Rules, count: Count, x: int, y: int) -> int:
    total, reach = 0, 2 if count.in_ring else 1
    for dy in range(-reach, reach + 1):
        for dx in range(-reach, reach + 1):
            tile = tile_at(game, x + dx, y + dy)
            if tile >= 0 and (count.in_block or distance(dx, dy) == 2):
                total += _count_on_tile(game, rules, count, tile, WHOLE_TILE)
    return total


@kernel
def _count_roads(game: Game, rules: Rules, count: Count, post: Standing, finished: bool) -> int:
    tile, total = game.tiles[post.tile], 0
    for road in bits(rules.kinds[tile.kind].role_roads[role_index(rules, post)]):
        root = game.root[tile.first + road]
        if (game.features[root].open == 0) == finished:
            total += count_on_feature(game, rules, count, root)
    return total


@seldom
def _worth_of_terms(game: Game, rules: Rules, post: Standing, count: Count) -> tuple[int, int]:
    place = local(Place)
    set_place_of_figure(place, game, rules, post)
    return add_up(game, rules, count.terms, place, post.seat)


@kernel
def role_worth(game: Game, rules: Rules, post: Standing, count: Count) -> tuple[int, int]:
    """The things that a count finds for a figure, and their points."""
    if count.terms.end:
        things, points = _worth_of_terms(game, rules, post, count)
    else:
        things, points = plain_role_worth(game, rules, post, count)
    if rules.modifying_figures >> post.kind & 1:
        points = role_pay(rules, post.kind, things, points, count.when != NONE)
    return things, points


@kernel
def plain_role_worth(game: Game, rules: Rules, post: Standing, count: Count) -> tuple[int, int]:
    """As far as the plain fields of the count say."""
    tile = game.tiles[post.tile]
    game.stamp += 1
    if count.where == ALONG_ROADS:
        finished_first = count.points >= count.unfinished_points  # a thing along two roads has the better rate
        better = _count_roads(game, rules, count, post, finished_first)
        worse = _count_roads(game, rules, count, post, not finished_first)
        rates = count.points, count.unfinished_points
        return better + worse, better * max(rates) + worse * min(rates)
    if count.where == IN_FIELD:
        field = rules.kinds[tile.kind].role_field[role_index(rules, post)]
        things = 0 if field == NONE else count_on_feature(game, rules, count, game.root[tile.first + field])
    else:
        things = count_around(game, rules, count, tile.x, tile.y)
    return things, things * count.points


@inline
def end_count(role: Role, stage: int) -> Count:
    """What a role that waits for a stage counts at the end of the game."""
    return role.later_ends[stage - 1] if stage > 0 else role.end


@kernel
def end_region(role: Role, stage: int) -> int:
    """Where a role counts at the end of the game."""
    return end_count(role, stage).where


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
def put_post(game: Game, rules: Rules, tile: int, role: int, kind: int) -> None:
    post, x, y = game.posts[game.count.posts], game.tiles[tile].x, game.tiles[tile].y
    leave_home(game, rules, post, kind, rules.terrain_count + role, tile)
    post.inner = tiles_within(game, x, y, 1)
    post.outer = tiles_within(game, x, y, 2) - post.inner
    game.count.posts += 1


@kernel
def take_post(game: Game, index: int) -> None:
    post = game.posts[index]
    go_home(game, post, post.earned, post.stage > 0)
    game.count.posts -= 1
    game.posts[index] = game.posts[game.count.posts]


@inline
def note_tile(game: Game, x: int, y: int) -> None:
    """Count a new tile for the roles around it."""
    for index in range(game.count.posts):
        post = game.posts[index]
        away = distance(game.tiles[post.tile].x - x, game.tiles[post.tile].y - y)
        post.inner += away == 1
        post.outer += away == 2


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


@inline
def score_posts(game: Game, rules: Rules) -> None:
    for index in range(game.count.posts - 1, -1, -1):
        if stage_complete(game, rules, game.posts[index]):
            pay_stages(game, rules, index)
            leave_or_wait(game, rules, index)


@kernel
def pay_as_it_stands(game: Game, rules: Rules, index: int) -> None:
    """As at the end of the game."""
    post = game.posts[index]
    role = rules.roles[role_index(rules, post)]
    _watch_next_scoring(game)
    things, points = role_worth(game, rules, post, end_count(role, post.stage))
    _pay_post(game, rules, post, NONE, things, points)


@kernel
def score_as_it_stands(game: Game, rules: Rules, index: int) -> None:
    pay_as_it_stands(game, rules, index)
    take_post(game, index)


@inline
def asked_post(game: Game) -> int:
    """A figure whose owner must say whether it stays, or NONE."""
    found = NONE
    for index in range(game.count.posts):
        found = index if game.posts[index].asked else found
    return found
