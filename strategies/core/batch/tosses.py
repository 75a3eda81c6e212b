"""Games in which a learner tosses for some of its moves, between its best and another, and notes how they differ."""

from math import sqrt
from typing import Annotated

from sim.core.chance import deal_key, stream_key, uniform
from sim.core.jit import F64, I64, Flag, Record, Row, call_by_address, clear_front, entry, kernel, wrap
from sim.core.layout import DRAWING, KEEPING, OVER, PLACING, Rules
from sim.core.moves import BUY, NO_MOVE, action_of, cell_of, rot_of, verb_of
from sim.core.state import Game, Stream, copy_game
from sim.core.steps import forced_move
from strategies.core.batch.forks import MAX_OPTIONS, Result, note_result
from strategies.core.batch.loop import Batch, deal_game, decide, take_step
from strategies.core.batch.options import Option, takes
from strategies.core.choosing.ranking import EACH_SORT, WORST, Ranking
from strategies.core.learned import KIND_COUNT, SETTING_COUNT
from strategies.core.mind import Mind
from strategies.core.players.search import winning_lead
from strategies.core.players.workspace import Workspace
from strategies.core.weights import Weights

MAX_PROBES, MAX_TOSSES = 256, 512
MAX_SLOPES = 2 * MAX_OPTIONS + MAX_PROBES + KIND_COUNT * SETTING_COUNT
TOSSES = 32  # the stream of a deal that they come from
TOSSED, OF_EACH_SORT = 0.8, 0.15  # shares: of the decisions, and then of the tosses
NEXT_BEST = 2
LEAST_CHANCE = 0.04  # so that even a gross misjudgement is tried
WIN = 100.0  # points, in teams


class Toss(Record):
    """All is of the other move, against the best."""

    seat: I64
    left: I64
    gain: F64  # as the player values them
    chance: F64  # that it was played
    played: Flag
    surprise: F64  # the seat's result, less what it expected
    slopes: Annotated[Row[F64], MAX_SLOPES]  # of the gain: for each option, and again if early; each probe; each factor


class Lesson(Record):
    learners: I64  # entries, as bits
    window: F64  # the other move is played half as often when it is this much worse
    option_count: I64
    probe_count: I64
    has_factors: Flag
    of_options: Flag  # only moves that differ in an option tell anything
    probing: F64  # the share of tosses
    count: I64
    stream: Stream
    ranking: Ranking
    result: Result
    mind: Mind
    options: Annotated[Row[Option], MAX_OPTIONS]
    probes: Annotated[Row[Weights], MAX_PROBES]  # the learner's, each with one weight a step away
    spare: Game
    rows: Annotated[Row[Toss], MAX_TOSSES]


@kernel
def _value_of(lesson: Lesson, rules: Rules, space: Workspace, move: int) -> float:
    """On the spare table, where nothing else may be bought, and a tile fits only where the move lays it."""
    game, slot, buys = lesson.spare, cell_of(move), verb_of(move) == BUY
    game.limits[game.now.decider].barred_actions = ~(buys << action_of(move))
    for word in range(game.count.words if game.now.phase == PLACING and not buys else 0):
        for rot in range(4):
            game.frontier[word].fits[rot] = wrap(1 << (slot & 63)) if word == slot >> 6 and rot == rot_of(move) else 0
    lesson.mind.stream.state, space.wanted = 0, EACH_SORT - 1
    call_by_address(lesson.mind.helper, game, rules, lesson.mind, space)
    for place in range(space.choice.count):
        found = space.choice.moves[place]
        if found == move or (buys and verb_of(found) == BUY):
            return space.choice.values[place]
    return WORST


@kernel
def _probe(lesson: Lesson, mind: Mind, game: Game, rules: Rules, space: Workspace, move: int, sign: float) -> None:
    """Add how each probe changes the value of one of the two moves."""
    copy_game(lesson.spare, game, rules)
    lesson.mind = mind
    value, slopes = _value_of(lesson, rules, space, move), lesson.rows[lesson.count].slopes
    for index in range(lesson.probe_count * (value > WORST)):
        lesson.mind.weights = lesson.probes[index]
        probed = _value_of(lesson, rules, space, move)
        slopes[2 * lesson.option_count + index] += sign * (probed - value) * (probed > WORST)


@kernel
def _note_inputs(
    lesson: Lesson, mind: Mind, game: Game, rules: Rules, space: Workspace, move: int, sign: float
) -> None:
    """Add the inputs of the learned function, on the table that one of the two moves leaves."""
    lesson.mind, space.explained = mind, move + 1
    call_by_address(mind.helper, game, rules, lesson.mind, space)
    space.explained = 0
    inputs, first = space.scratch.under_rules.judge.things.supplies.prospects.function.inputs, 2 * lesson.option_count
    for kind in range(KIND_COUNT):
        for index in range(SETTING_COUNT):
            place = first + lesson.probe_count + kind * SETTING_COUNT + index
            lesson.rows[lesson.count].slopes[place] += sign * inputs.of[kind].of[index]


@kernel
def _note_options(lesson: Lesson, mind: Mind, game: Game, rules: Rules, best: int, other: int) -> bool:
    """Says whether the two moves differ in any."""
    slopes, time, differ = (
        lesson.rows[lesson.count].slopes,
        game.now.left / (game.now.left + mind.weights.rival.span),
        False,
    )
    for index in range(lesson.option_count):
        option = lesson.options[index]
        slopes[2 * index] = 1.0 * takes(option, game, rules, other) - 1.0 * takes(option, game, rules, best)
        slopes[2 * index + 1] = slopes[2 * index] * time
        differ |= slopes[2 * index] != 0
    return differ


@kernel
def _expected(game: Game, rules: Rules, mind: Mind, value: float) -> float:
    lead = value / winning_lead(game, rules, mind)
    return 0.5 * WIN * (1.0 + lead / sqrt(1.0 + lead * lead)) if rules.teams else value


@kernel
def _toss(lesson: Lesson, mind: Mind, game: Game, rules: Rules, space: Workspace) -> int:
    """The move to play."""
    is_probed = uniform(lesson.stream) < lesson.probing
    of_options = lesson.of_options
    space.wanted = EACH_SORT - 1 if of_options or uniform(lesson.stream) < OF_EACH_SORT else NEXT_BEST
    space.wanted *= of_options or is_probed or lesson.has_factors
    space.appraising = True
    best = call_by_address(mind.helper, game, rules, mind, space)
    lesson.ranking, space.appraising = space.choice, False
    ranking, row, start, place = lesson.ranking, lesson.rows[lesson.count], uniform(lesson.stream), 0
    row.seat, row.left, row.surprise = game.now.decider, game.now.left, -_expected(game, rules, mind, space.value)
    clear_front(row.slopes, 2 * lesson.option_count + lesson.probe_count + KIND_COUNT * SETTING_COUNT)
    for step in range(ranking.count - 1):
        place = 1 + (int(start * start * (ranking.count - 1)) + step) % (ranking.count - 1)
        if _note_options(lesson, mind, game, rules, best, ranking.moves[place]) or not of_options:
            break
        place = 0
    if place:
        other, row.gain = ranking.moves[place], ranking.values[place] - ranking.values[0]
        row.chance = max(LEAST_CHANCE, 0.5 / (1.0 + row.gain * row.gain / (lesson.window * lesson.window)))
        row.played = uniform(lesson.stream) < row.chance
        is_on_table = game.now.phase not in (DRAWING, KEEPING) and verb_of(best) != BUY and verb_of(other) != BUY
        for side in range(2):
            if is_probed:
                _probe(lesson, mind, game, rules, space, other if side else best, 2.0 * side - 1.0)
            if lesson.has_factors and is_on_table:
                _note_inputs(lesson, mind, game, rules, space, other if side else best, 2.0 * side - 1.0)
        best, lesson.count = other if row.played else best, lesson.count + 1
    space.wanted = 0
    return best


@entry
def play_tosses(lesson: Lesson, batch: Batch, rules: Rules, space: Workspace) -> int:
    """Play the batch's next game, and return the number of rows."""
    game, key = batch.game, deal_key(batch.seed, batch.first_deal + batch.played // batch.seatings)
    deal_game(batch, rules)
    lesson.count, lesson.stream.state = 0, stream_key(key, TOSSES + batch.played % batch.seatings)
    while game.now.phase != OVER:
        move, place = forced_move(game, rules), batch.entries[game.now.decider]
        may_toss = move == NO_MOVE and lesson.learners >> place & 1 != 0 and lesson.count < MAX_TOSSES
        if may_toss and uniform(lesson.stream) < TOSSED:
            batch.minds[place].hand = batch.secrets.hands[game.now.decider & 1]
            move = _toss(lesson, batch.minds[place], game, rules, space)
        take_step(batch, rules, decide(batch, rules, space) if move == NO_MOVE else move)
    for index in range(lesson.count):
        note_result(lesson.result, game, rules, lesson.rows[index].seat)
        lesson.rows[index].surprise += WIN * lesson.result.win if rules.teams else lesson.result.margin
    batch.played += 1
    return lesson.count
