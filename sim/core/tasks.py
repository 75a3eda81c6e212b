"""The team variant's tasks: what each measures, which feature serves which, and the win on task points."""

from typing import Annotated

from sim.core.board import shape_of, tile_at
from sim.core.breaches import SCORINGS, bounded
from sim.core.chance import goes_before
from sim.core.counting import count_things
from sim.core.jit import I16, I64, Record, Row, bits, kernel, local, lowest, popcount, seldom
from sim.core.layout import (
    BORDERED,
    COUNTED,
    LINE,
    MARKED,
    NONE,
    OCCUPIED,
    RINGS,
    SIZE,
    TIMES,
    TOKENS,
    WORTH,
    Rules,
    Task,
)
from sim.core.places import set_place, set_place_of_feature
from sim.core.roles import count_markings, role_index
from sim.core.rule_layout import OWN
from sim.core.rule_state import Place
from sim.core.scoring import TEAM_SEATS, account_of, majority, mark_feature
from sim.core.state import ON_TASKS, Game, Hand, Scoring, Secrets, Standing
from sim.core.worth import count_bordering
from sim.limits import MAX_HAND, MAX_TASK_SCORINGS

UNREACHED = 1000


class Matching(Record):
    """For each subset of a hand: the fewest rings with which this turn's scorings fulfil it, and those scorings."""

    rings: Annotated[Row[I16], 1 << MAX_HAND]
    scorings: Annotated[Row[I64], 1 << MAX_HAND]


@kernel
def sides_of(game: Game, rules: Rules, segment: int) -> int:
    tile = game.links[segment].tile
    return shape_of(game, rules, tile).sides[segment - game.tiles[tile].first]


@kernel
def is_ring(game: Game, rules: Rules, root: int) -> bool:
    """Whether a finished road has no ends, or both on one tile."""
    if rules.terrains[game.features[root].terrain].form != LINE:
        return False
    end_tile, segment = NONE, root
    for _ in range(game.features[root].length):
        if popcount(sides_of(game, rules, segment)) < 2:
            if rules.ring_needs_no_ends or (end_tile != NONE and end_tile != game.links[segment].tile):
                return False
            end_tile = game.links[segment].tile
        segment = game.links[segment].next
    return game.features[root].tiles > 1


@kernel
def markings_on(game: Game, rules: Rules, root: int, markings: int) -> int:
    count, segment = 0, root
    for _ in range(game.features[root].length):
        tile = game.tiles[game.links[segment].tile]
        count += count_markings(rules.kinds[tile.kind], 1 << (segment - tile.first), markings)
        segment = game.links[segment].next
    return count


@kernel
def _has_piece(game: Game, rules: Rules, root: int, x: int, y: int, sides: int) -> bool:
    tile = tile_at(game, x, y)
    if tile < 0:
        return False
    shape, taken = shape_of(game, rules, tile), 0
    for segment in range(rules.kinds[game.tiles[tile].kind].segment_count):
        if game.root[game.tiles[tile].first + segment] == root:
            taken |= shape.sides[segment]
    return taken == sides


@kernel
def has_shape(game: Game, rules: Rules, task: Task, root: int) -> bool:
    if game.features[root].tiles != task.cell_count:
        return False
    tile = game.tiles[game.links[root].tile]
    for direction in range(4):
        cells = task.cells[direction]
        for anchor in range(task.cell_count):
            x, y, pieces = tile.x - cells[anchor].x, tile.y - cells[anchor].y, 0
            for index in range(task.cell_count):
                pieces += _has_piece(game, rules, root, x + cells[index].x, y + cells[index].y, cells[index].sides)
            if pieces == task.cell_count:
                return True
    return False


@kernel
def is_about_role(game: Game, rules: Rules, task: Task, role: int, tile: int) -> bool:
    place = rules.kinds[game.tiles[tile].kind].role_place[role]
    return task.roles >> role & 1 != 0 and (task.place == NONE or task.place == place)


@seldom
def _counted_at(game: Game, rules: Rules, task: Task, scoring: Scoring) -> int:
    place, role = local(Place), scoring.claim - rules.terrain_count
    if scoring.segment:
        set_place_of_feature(place, game, game.root[scoring.segment])
    else:
        set_place(place, scoring.tile, 0, rules.kinds[game.tiles[scoring.tile].kind].role_building[role], role)
    return count_things(game, rules, rules.terms[task.term], place, lowest(scoring.seats))


@kernel
def serves(game: Game, rules: Rules, task: Task, scoring: Scoring) -> bool:
    """Whether a scoring of the team meets a scored task."""
    if not task.scored or game.count.tiles < task.min_tiles:
        return False
    if scoring.segment == 0:
        role = scoring.claim - rules.terrain_count
        if not is_about_role(game, rules, task, role, scoring.tile):
            return False
        return (
            _counted_at(game, rules, task, scoring) if task.measure == COUNTED else scoring.points
        ) >= task.threshold
    root = game.root[scoring.segment]
    if task.terrain != scoring.claim:
        return False
    if task.measure == WORTH:
        return scoring.points >= task.threshold
    if task.measure == COUNTED:
        return _counted_at(game, rules, task, scoring) >= task.threshold
    if task.measure == SIZE:
        return scoring.count >= task.threshold
    if task.measure == MARKED:
        return markings_on(game, rules, root, task.markings) >= task.threshold
    return has_shape(game, rules, task, root)


@kernel
def _kept_for_ring_task(rules: Rules, hand: Hand, task: int, tiles: int) -> bool:
    for place in range(hand.size):
        other = rules.tasks[hand.tasks[place]]
        wants_rings = other.measure == RINGS and other.terrain == rules.tasks[task].terrain and not hand.done[place]
        if wants_rings and tiles >= other.min_size and goes_before(rules, hand.tasks[place], task):
            return True
    return False


@kernel
def _served_places(game: Game, rules: Rules, hand: Hand, scoring: Scoring, ring: bool) -> int:
    places = 0
    for place in range(hand.size):
        task = hand.tasks[place]
        if not hand.done[place] and serves(game, rules, rules.tasks[task], scoring):
            kept = ring and _kept_for_ring_task(rules, hand, task, game.features[game.root[scoring.segment]].tiles)
            places |= (not kept) << place
    return places


@kernel
def _fulfil(game: Game, rules: Rules, hand: Hand, team: int, place: int) -> None:
    side, task = game.teams[team], rules.tasks[hand.tasks[place]]
    hand.done[place] = True
    side.done[side.done_count], side.done_turn[side.done_count] = hand.tasks[place], game.now.turn
    side.done_count += 1
    side.task_points += task.points
    for seat in range(team, game.players, 2):
        game.seats[seat].score += task.bonus
        game.seats[seat].bonus += task.bonus


@kernel
def _best_subset(matching: Matching, size: int) -> int:
    """The subsets that can be fulfilled form a matroid, so taking tasks in the hand's order gains the most points."""
    chosen = 0
    for place in range(size):
        if matching.rings[chosen | 1 << place] < UNREACHED:
            chosen |= 1 << place
    return chosen


@seldom
def _pays_team_more(game: Game, team: int, index: int) -> bool:
    """Whether another scoring is of the same feature, and pays a teammate more. A feature serves only one task."""
    own = game.scorings[index]
    for place in range(game.count.scorings):
        other = game.scorings[place]
        if other.segment == own.segment != 0 and other.seats & TEAM_SEATS << team and other.points > own.points:
            return True
    return False


@kernel
def _check_scored(game: Game, rules: Rules, hand: Hand, team: int) -> None:
    """Match the turn's scorings to the team's scored tasks, one each, sparing rings where the choice is free."""
    matching, subsets, candidates = local(Matching), 1 << hand.size, 0
    for subset in range(1, subsets):
        matching.rings[subset] = UNREACHED
    for index in range(bounded(game, game.count.scorings, MAX_TASK_SCORINGS, SCORINGS, NONE)):
        scoring = game.scorings[index]
        if not scoring.finished or scoring.seats & TEAM_SEATS << team == 0:
            continue
        if rules.modifying_figures and _pays_team_more(game, team, index):
            continue
        ring = scoring.segment != 0 and is_ring(game, rules, game.root[scoring.segment])
        places = _served_places(game, rules, hand, scoring, ring)
        candidates |= places
        for subset in range(subsets - 1, -1, -1):
            for place in bits(places & subset):
                without = subset ^ 1 << place
                if matching.rings[without] + ring < matching.rings[subset]:
                    matching.rings[subset] = matching.rings[without] + ring
                    matching.scorings[subset] = matching.scorings[without] | 1 << index
    chosen = _best_subset(matching, hand.size) if candidates else 0
    for place in bits(chosen):
        _fulfil(game, rules, hand, team, place)
    for index in bits(matching.scorings[chosen]):
        if game.scorings[index].segment:
            mark_feature(game, game.root[game.scorings[index].segment], 0, 1 << team)


@kernel
def post_counts(game: Game, rules: Rules, task: Task, post: Standing) -> bool:
    return is_about_role(game, rules, task, role_index(rules, post), post.tile)


@kernel
def occupies(game: Game, rules: Rules, strength: int, team: int) -> bool:
    """Whether a team that has a figure on a feature occupies it."""
    return not rules.occupy_by_majority or majority(game, rules, strength) & TEAM_SEATS << team != 0


@kernel
def _count_occupied(game: Game, rules: Rules, task: Task, team: int) -> int:
    count = 0
    for index in range(game.count.posts):
        count += game.posts[index].seat & 1 == team and post_counts(game, rules, task, game.posts[index])
    for index in range(game.count.figures):
        figure = game.figures[index]
        if figure.seat & 1 == team and figure.claim == task.terrain and rules.followers >> figure.kind & 1:
            root = game.root[figure.segment]
            count += game.seen[root] != game.stamp and occupies(game, rules, game.features[root].strength, team)
            game.seen[root] = game.stamp
    for index in range(game.count.closed if rules.occupy_finished else 0):
        root = game.closed[index]
        count += game.features[root].terrain == task.terrain and game.links[root].scored_by >> team & 1 != 0
    return count


@kernel
def _count_bordered(game: Game, rules: Rules, task: Task, team: int) -> int:
    count = 0
    for index in range(game.count.figures):
        figure = game.figures[index]
        if figure.seat & 1 == team and figure.claim == rules.field and rules.followers >> figure.kind & 1:
            count += count_bordering(game, game.root[figure.segment], task.terrain, True)
            if rules.farm_counts_unfinished:
                count += count_bordering(game, game.root[figure.segment], task.terrain, False)
    return count


@kernel
def _closed_counts(game: Game, rules: Rules, task: Task, team: int, root: int) -> bool:
    feature, link = game.features[root], game.links[root]
    if (
        feature.terrain != task.terrain
        or feature.tiles < task.min_size
        or (task.size != 0 and feature.tiles != task.size)
    ):
        return False
    if (task.own or task.lead) and link.scored_by >> team & 1 == 0:
        return False
    return task.measure != RINGS or (link.used_by >> team & 1 == 0 and is_ring(game, rules, root))


@seldom
def _count_for_members(game: Game, rules: Rules, task: Task, team: int) -> int:
    """Their tokens, the times that a rule has served them or its points; or a count, which for their own adds up."""
    total, place = 0, local(Place)
    set_place(place, 0, 0, NONE, NONE)
    for seat in range(team, game.players, 2):
        if task.measure == TOKENS:
            total += game.ledger.holdings.tokens[seat][task.token]
        elif task.measure == COUNTED:
            term = rules.terms[task.term]
            total = total * (term.whose == OWN) + count_things(game, rules, term, place, seat)
        else:
            account = account_of(game, rules, seat, task.source)
            total += account.uses if task.measure == TIMES else account.points
    return total


@kernel
def standing_count(game: Game, rules: Rules, task: Task, team: int) -> int:
    """What a standing task counts for one team, before any lead is taken."""
    game.stamp += 1
    if task.measure in (TOKENS, TIMES, COUNTED, WORTH):
        return _count_for_members(game, rules, task, team)
    if task.measure == OCCUPIED:
        return _count_occupied(game, rules, task, team)
    if task.measure == BORDERED:
        return _count_bordered(game, rules, task, team)
    count = 0
    for index in range(game.count.closed):
        count += _closed_counts(game, rules, task, team, game.closed[index])
    return count


@kernel
def standing_measure(game: Game, rules: Rules, task: Task, team: int) -> int:
    count = standing_count(game, rules, task, team)
    return count - standing_count(game, rules, task, 1 - team) if task.lead else count


@kernel
def _use_rings(game: Game, rules: Rules, task: Task, team: int) -> None:
    wanted = task.threshold
    for index in range(game.count.closed):
        if wanted > 0 and _closed_counts(game, rules, task, team, game.closed[index]):
            mark_feature(game, game.closed[index], 0, 1 << team)
            wanted -= 1


@kernel
def _check_standing(game: Game, rules: Rules, hand: Hand, team: int) -> None:
    for place in range(hand.size):
        task = rules.tasks[hand.tasks[place]]
        if task.scored or hand.done[place] or game.count.tiles < task.min_tiles:
            continue
        if standing_measure(game, rules, task, team) >= task.threshold:
            _fulfil(game, rules, hand, team, place)
            if task.measure == RINGS:
                _use_rings(game, rules, task, team)


@kernel
def check_tasks(game: Game, rules: Rules, secrets: Secrets) -> bool:
    """Carry out the three steps that end a turn, and say whether one of them ended the game."""
    mover = game.now.seat & 1
    for step in range(3):
        team = 1 - mover if step == 1 else mover
        if step == 2:
            _check_standing(game, rules, secrets.hands[team], team)
        elif game.count.scorings:
            _check_scored(game, rules, secrets.hands[team], team)
        if game.now.winner == NONE and game.teams[team].task_points >= rules.points_to_win:
            game.now.winner, game.now.ending, game.now.decided_turn = team, ON_TASKS, game.now.turn
            if not game.play_on:
                return True
    return False
