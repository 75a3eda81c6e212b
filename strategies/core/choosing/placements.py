"""The best ways to lay a tile: a trial of each promising placement, with each figure."""

from typing import Annotated

from sim.core.jit import F64, Record, Row, apart, bits, inline, kernel, lowest
from sim.core.layout import Rules
from sim.core.moves import ROLE_SPOT, SEGMENT_SPOT, TAKE_BACK, placement, with_figure, with_subject
from sim.core.placing import take_back_refusal
from sim.core.state import ALL_FIGURES, Game
from sim.limits import MAX_ROLES, MAX_SEGMENTS
from strategies.core.choosing.ranking import EACH_SORT, WORST, Ranking, propose, start_ranking
from strategies.core.mind import Mind
from strategies.core.ordering.bound import is_idle
from strategies.core.ordering.candidates import make_offer
from strategies.core.ordering.picker import CERTAIN, Picker, order_placements, pick
from strategies.core.table.frontier import ON_TRIAL
from strategies.core.trial.gain import Trial, gain_from_post, go_to_cell, trial_gain, try_post, with_figure_on
from strategies.core.trial.laying import lay, take_up, undo
from strategies.core.trial.tasks import task_gain, task_gain_with_post
from strategies.core.value.figures import figure_price
from strategies.core.value.position import ValuedPosition, evaluate
from strategies.core.value.posts import Post, add_trial_tile, read_surroundings


class Chooser(Record):
    position: ValuedPosition  # first, so that it starts on a cache line
    ranking: Ranking
    join_gain: F64  # of the best move that would need the join action
    gain: F64  # of the placement on trial, tasks aside
    bare_gain: F64  # and with them
    trial: Trial
    offered: Annotated[Row[Post], MAX_ROLES]  # the roles on offer, in the cell on trial
    picker: Picker


@inline
def begin_choice(chooser: Chooser, game: Game, rules: Rules, mind: Mind, foresight: bool) -> None:
    chooser.ranking.stream = mind.stream
    evaluate(chooser.position, game, rules, mind, foresight)


@kernel
def take_tile(chooser: Chooser, game: Game, rules: Rules, kind: int, join: int) -> None:
    """With all that the mover may put on it. `join` is an action to be weighed beside, or NONE."""
    take_up(chooser.trial.changes, chooser.position.board, rules, kind)
    make_offer(chooser.picker.offer, game, rules, rules.kinds[kind], join)
    chooser.join_gain = WORST


@apart
def _try_segments(chooser: Chooser, game: Game, rules: Rules, move: int, gain: float, foresight: bool) -> None:
    offer, trial, figures = chooser.picker.offer, chooser.trial, game.seats[game.now.seat].figures & rules.meeples
    made = trial.changes.made & ((1 << MAX_SEGMENTS) - 1) & ~(0 if offer.joinable else trial.held)
    waiting = figures
    while made and figures:  # each feature with each figure: an inner loop of one round costs more to set up
        index, figure = ON_TRIAL + lowest(made), lowest(waiting)
        waiting &= waiting - 1
        made &= made - (waiting == 0)
        waiting = waiting or figures
        forecast = chooser.position.board.features.forecasts[index]
        segments = forecast.segments & (offer.joinable if forecast.feature.strength else offer.segments)
        if segments:
            total = with_figure_on(gain, trial, chooser.position, game, rules, index, figure, foresight)
            if forecast.feature.strength and not offer.must_join:
                chooser.join_gain = max(chooser.join_gain, total)
            else:
                propose(chooser.ranking, with_figure(move, SEGMENT_SPOT + lowest(segments), figure), total)


@apart
def _read_offered_roles(chooser: Chooser, game: Game, rules: Rules, foresight: bool) -> None:
    board, tile = chooser.position.board, chooser.position.board.frontier.tile
    for role in bits(chooser.picker.offer.roles):
        post = chooser.offered[role]
        post.seat, post.role, post.stage, post.kind, post.first = board.stance.me, role, 0, tile.kind, ON_TRIAL
        post.x, post.y = tile.x, tile.y
        read_surroundings(post, board, game, rules, foresight)


@apart
def _try_roles(chooser: Chooser, game: Game, rules: Rules, move: int, gain: float, foresight: bool) -> None:
    trial = chooser.trial
    for role in bits(chooser.picker.offer.roles):
        trial.post = chooser.offered[role]
        add_trial_tile(trial.post, chooser.position.board, game, rules, foresight)
        for figure in bits(game.seats[game.now.seat].figures & rules.roles[role].figures):
            total = gain + gain_from_post(trial.post, chooser.position, game, rules, figure, foresight)
            propose(chooser.ranking, with_figure(move, ROLE_SPOT + role, figure), total)


@apart
def _try_taking_back(chooser: Chooser, game: Game, rules: Rules, move: int, gain: float, foresight: bool) -> None:
    position, board, tile = chooser.position, chooser.position.board, chooser.position.board.frontier.tile
    for index in range(position.posts.count if tile.kind == game.now.tile else 0):
        if take_back_refusal(game, rules, index, tile.slot, tile.rot) == 0:
            post = try_post(chooser.trial, board, game, rules, position.posts.all[index], foresight)
            total = gain + post.end_pay + figure_price(board.stance, rules, post.figure) - post.value
            total += task_gain_with_post(position.tasks, board, rules, post, -1.0, foresight)
            propose(chooser.ranking, with_subject(with_figure(move, TAKE_BACK, 0), ALL_FIGURES + index), total)


@inline
def _enter_cell(chooser: Chooser, game: Game, rules: Rules, slot: int, foresight: bool) -> None:
    go_to_cell(chooser.trial, chooser.position.board, chooser.position.posts, game, rules, slot, foresight)
    if chooser.picker.offer.roles:
        _read_offered_roles(chooser, game, rules, foresight)


@inline
def _propose_rotation(chooser: Chooser, game: Game, rules: Rules, rot: int, foresight: bool) -> None:
    position, board, offer = chooser.position, chooser.position.board, chooser.picker.offer
    lay(chooser.trial.changes, board, game, rules, rot, foresight)
    gain, move = trial_gain(chooser.trial, position, game, rules, foresight), placement(board.frontier.tile.slot, rot)
    chooser.gain, chooser.bare_gain = gain, gain + task_gain(position.tasks, board.stance, rules)
    if not offer.must_join:
        propose(chooser.ranking, move, chooser.bare_gain)
    if offer.segments | offer.joinable:
        _try_segments(chooser, game, rules, move, gain, foresight)
    if offer.roles:
        _try_roles(chooser, game, rules, move, gain, foresight)
    if rules.recallable:
        _try_taking_back(chooser, game, rules, move, gain, foresight)


@apart
def _try_rotation(chooser: Chooser, game: Game, rules: Rules, rot: int, foresight: bool) -> None:
    _propose_rotation(chooser, game, rules, rot, foresight)
    undo(chooser.trial.changes, chooser.position.board)


@apart
def put_on_trial(chooser: Chooser, game: Game, rules: Rules, slot: int, rot: int, foresight: bool) -> None:
    """Propose one placement with each figure, and leave its trial for the caller to undo."""
    _enter_cell(chooser, game, rules, slot, foresight)
    _propose_rotation(chooser, game, rules, rot, foresight)


@kernel
def try_cell(chooser: Chooser, game: Game, rules: Rules, slot: int, rotations: int, foresight: bool) -> None:
    """Propose each way to lay the tile that was taken in one cell."""
    _enter_cell(chooser, game, rules, slot, foresight)
    for rot in bits(rotations):
        _try_rotation(chooser, game, rules, rot, foresight)


@inline
def queue_placements(chooser: Chooser, game: Game, rules: Rules, kind: int, join: int, foresight: bool) -> None:
    """A careless player overlooks some cells, unless none would be left."""
    position, picker = chooser.position, chooser.picker
    take_tile(chooser, game, rules, kind, join)
    for attempt in range(2):
        overlook = position.board.stance.weights.habit.overlook * (attempt == 0 and not picker.offer.must_join)
        order_placements(picker, position, game, rules, chooser.ranking.stream, overlook, foresight)
        if picker.candidates.count:
            break


@kernel
def rank_placements(
    chooser: Chooser, game: Game, rules: Rules, kind: int, join: int, size: int, foresight: bool
) -> float:
    """Rank the moves with a tile whose fits are found, and return the best one's gain."""
    position, ranking, picker, offer = chooser.position, chooser.ranking, chooser.picker, chooser.picker.offer
    habit = position.board.stance.weights.habit
    start_ranking(ranking, size, habit.slip)
    queue_placements(chooser, game, rules, kind, join, foresight)
    trials = picker.candidates.count if size == EACH_SORT else int(habit.trials) + size - 1
    bare = not (foresight or picker.candidates.unsure or offer.must_join or offer.segments | offer.roles)
    for _ in range(picker.candidates.count):
        promise, ranking.tie, slot, rot = pick(picker)
        trials -= promise < CERTAIN
        if trials < 0 or promise + habit.doubt + ranking.tie + ranking.slip <= ranking.floor:
            break
        if bare and is_idle(picker.bounds, position.board, position.posts, game, rules, game.cells[slot]):
            propose(ranking, placement(slot, rot), 0.0)
            continue
        _enter_cell(chooser, game, rules, slot, foresight)
        _try_rotation(chooser, game, rules, rot, foresight)
    return ranking.values[0]
