"""The team variant's tasks: which feature serves which, and the win on task points."""

from typing import Annotated

from sim.core.breaches import SCORINGS, bounded
from sim.core.chance import goes_before
from sim.core.counting import count_things, is_counted
from sim.core.jit import I16, I64, Record, Row, apart, bits, kernel, local, lowest, seldom
from sim.core.layout import (
    NONE,
    RINGS,
    Rules,
    Task,
)
from sim.core.outlines import is_ring
from sim.core.places import set_place, set_place_of_feature
from sim.core.rule_layout import OWN
from sim.core.rule_state import Place
from sim.core.scoring import TEAM_SEATS, mark_feature
from sim.core.state import ON_TASKS, Game, Hand, Scoring, Secrets
from sim.limits import MAX_HAND, MAX_TASK_SCORINGS

UNREACHED = 1000


class Matching(Record):
    """For each subset of a hand: the fewest rings with which this turn's scorings fulfil it, and those scorings."""

    rings: Annotated[Row[I16], 1 << MAX_HAND]
    scorings: Annotated[Row[I64], 1 << MAX_HAND]


@kernel
def is_about_role(game: Game, rules: Rules, task: Task, role: int, tile: int) -> bool:
    place = rules.kinds[game.tiles[tile].kind].role_place[role]
    return task.roles >> role & 1 != 0 and (task.place == NONE or task.place == place)


@apart
def counted_at(game: Game, rules: Rules, task: Task, scoring: Scoring) -> int:
    place, role = local(Place), scoring.claim - rules.terrain_count
    if scoring.segment:
        set_place_of_feature(place, game, game.root[scoring.segment])
    else:
        set_place(place, scoring.tile, 0, rules.kinds[game.tiles[scoring.tile].kind].role_building[role], role)
    return count_things(game, rules, rules.terms[task.terms.first], place, lowest(scoring.seats))


@kernel
def serves(game: Game, rules: Rules, task: Task, scoring: Scoring) -> bool:
    """Whether a scoring of the team meets a scored task."""
    if not task.scored or game.count.tiles < task.min_tiles:
        return False
    if scoring.segment:
        is_about = task.terrain == scoring.claim
    else:
        is_about = is_about_role(game, rules, task, scoring.claim - rules.terrain_count, scoring.tile)
    if not is_about:
        return False
    return (counted_at(game, rules, task, scoring) if task.terms.end else scoring.points) >= task.threshold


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
def standing_count(game: Game, rules: Rules, task: Task, team: int) -> int:
    """What a standing task counts for one team, before any lead is taken. The members' own things add up."""
    total, place = 0, local(Place)
    set_place(place, 0, 0, NONE, NONE)
    for index in range(task.terms.first, task.terms.end):
        term, things = rules.terms[index], 0
        for seat in range(team, game.players if task.each_member else team + 1, 2):
            things = things * (term.whose == OWN) + count_things(game, rules, term, place, seat)
        total += things
    return total


@kernel
def standing_measure(game: Game, rules: Rules, task: Task, team: int) -> int:
    count = standing_count(game, rules, task, team)
    return count - standing_count(game, rules, task, 1 - team) if task.lead else count


@kernel
def _use_rings(game: Game, rules: Rules, task: Task, team: int) -> None:
    wanted, term = task.threshold, rules.terms[task.terms.first]
    for index in range(game.count.closed):
        root = game.closed[index]
        if wanted > 0 and game.features[root].terrain == term.terrain and is_counted(game, rules, term, root, team):
            mark_feature(game, root, 0, 1 << team)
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
