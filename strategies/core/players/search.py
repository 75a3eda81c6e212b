"""The `search` strategy: expert's best few moves, each played on over the same guesses at the deck."""

from math import sqrt
from typing import Annotated

from sim.core.chance import deal_unseen, next_word
from sim.core.jit import F64, I64, Record, Row, bits, call_by_address, kernel, local, lowest, popcount
from sim.core.layout import DRAWING, NONE, OVER, Rules
from sim.core.moves import NO_MOVE
from sim.core.state import Game, copy_game
from sim.core.steps import apply, forced_move
from sim.core.turns import tiles_in_rounds
from strategies.core.choosing.ranking import MAX_RANKED
from strategies.core.mind import Mind
from strategies.core.players.workspace import Workspace
from strategies.core.value.standings import DOUBT, DOUBT_PER_TILE

WINDOW, TEAM_WINDOW = 6.0, 15.0  # a move that expert rates lower than its best by more is not played out
TEAM_SCALE = 0.5  # of the prize for a win
MARGIN_SHARE = 0.002  # of a win, for each point of the final margin


class Contest(Record):
    moves: Annotated[Row[I64], MAX_RANKED]
    priors: Annotated[Row[F64], MAX_RANKED]
    totals: Annotated[Row[F64], MAX_RANKED]


@kernel
def winning_lead(game: Game, rules: Rules, mind: Mind) -> float:
    """The lead that is worth half a win."""
    return TEAM_SCALE * mind.weights.task.prize + 1.0 if rules.teams else sqrt(DOUBT + DOUBT_PER_TILE * game.now.left)


@kernel
def _result(game: Game, rules: Rules, me: int) -> float:
    if rules.teams:
        return 0.0 if game.now.winner == NONE else 1.0 if game.now.winner == me & 1 else -1.0
    margin = 1 << 40
    for seat in range(game.players):
        margin = margin if seat == me else min(margin, game.seats[me].score - game.seats[seat].score)
    return (margin > 0) - 1.0 * (margin < 0) + MARGIN_SHARE * margin


@kernel
def _play_on(game: Game, rules: Rules, mind: Mind, space: Workspace, move: int, key: int) -> float:
    """One simulation, from -1 for a sure loss to 1 for a sure win."""
    table, secrets, player, me = space.sandbox, space.guess, space.stand_in, game.now.decider
    copy_game(table, game, rules)
    deal_unseen(table, secrets, rules, mind.hand, key)
    horizon, player.stream.state = game.now.turn + tiles_in_rounds(game, int(mind.weights.search.depth)), key
    while True:
        apply(table, rules, secrets, move)
        if table.now.phase == OVER or table.now.winner != game.now.winner:
            return _result(table, rules, me)
        move = forced_move(table, rules)
        if move == NO_MOVE:
            seat = table.now.decider
            player.hand, player.ignores_tasks = secrets.hands[seat & 1], mind.ignores_tasks and seat & 1 == me & 1
            space.appraising = table.now.turn >= horizon and seat == me and table.now.phase != DRAWING
            move = call_by_address(mind.helper, table, rules, player, space)
            if space.appraising:
                lead = space.value / winning_lead(table, rules, mind)
                return lead / sqrt(1.0 + lead * lead)


@kernel
def _best(contest: Contest, among: int, samples: int, weight: float) -> int:
    best, most = lowest(among), -1e30
    for index in bits(among):
        score = (contest.totals[index] + weight * contest.priors[index]) / (samples + weight + 1e-9)
        if score > most:
            best, most = index, score
    return best


@kernel
def search_move(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
    """Successive halving (Karnin, Koren and Somekh, 2013): each round has as many simulations, for half the moves."""
    weights, contest, alive, rounds = mind.weights.search, local(Contest), 0, 0
    space.wanted, space.appraising = int(weights.breadth) - 1, False
    call_by_address(mind.helper, game, rules, mind, space)
    ranking, space.wanted, space.stand_in = space.choice, 0, mind
    for index in range(ranking.count):
        behind = ranking.values[0] - ranking.values[index]
        contest.moves[index], contest.priors[index] = ranking.moves[index], -behind / winning_lead(game, rules, mind)
        alive |= (behind < (TEAM_WINDOW if rules.teams else WINDOW)) << index
    while 1 << rounds < popcount(alive):
        rounds += 1
    samples = 0
    for _ in range(rounds):
        for _ in range(int(weights.simulations) // (rounds * popcount(alive))):
            key, samples = next_word(mind.stream), samples + 1
            for index in bits(alive):
                contest.totals[index] += _play_on(game, rules, mind, space, contest.moves[index], key)
        kept = 0
        for _ in range((popcount(alive) + 1) // 2):
            kept |= 1 << _best(contest, alive & ~kept, samples, weights.prior)
        alive = kept
    space.appraising = False
    mind.bought_for = mind.bought_for if alive == 1 else NONE
    return contest.moves[lowest(alive)]
