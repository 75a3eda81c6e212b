"""What game points are worth in the team variant: the actions that they can buy while the race is on."""

from typing import Annotated

from sim.core.buying import can_replace
from sim.core.jit import F64, I64, Flag, Record, Row, bits, inline, kernel
from sim.core.layout import CHANGE_TASK, NONE, Rules
from sim.core.state import Game, Hand
from sim.core.worth import worth
from sim.limits import MAX_PLAYERS
from strategies.core.team_weights import Haste
from strategies.core.value.features import Forecast
from strategies.core.value.posts import Post
from strategies.core.value.standings import Stance
from strategies.core.value.task_steps import odds_of

USUAL_SCORING = 4  # points
MIDDLE_TURN, MIDDLE_SHARE = 14, 0.2  # of a usual race, and the share of the task points that a team has by then
USES = (0.25, 0.15, 0.05, 0.25, 0.05, 0.15, 0.1, 0.0)  # by effect: its share in what points are saved for
FEWEST_PURCHASES = 0.5  # that have half the worth of all
UNCOUNTED = -(1 << 40)  # as a score
THEIR_WISH = 0.8  # to exchange, before they have


class Purse(Record):
    """One seat's."""

    score: I64
    actions: I64  # that it may buy, as bits
    exchanging: F64  # the share of that effect
    stake: F64  # of the decider, in all that the seat could ever buy
    value: F64
    per_point: F64  # of a usual scoring


class Savings(Record):
    counted: Flag
    haste: F64  # points are worth less when few turns are left to spend them
    purses: Annotated[Row[Purse], MAX_PLAYERS]


@kernel
def haste(weights: Haste, game: Game, rules: Rules) -> float:
    """How near the race is to its end: 1 at its usual middle, and once it is decided."""
    if game.now.winner != NONE:
        return 1.0
    team, turn = game.now.decider & 1, game.now.turn
    ours, theirs = game.teams[team].task_points, game.teams[1 - team].task_points
    more = weights.late * (turn - MIDDLE_TURN) / (turn + 2 * MIDDLE_TURN)
    more += weights.ours * (ours / rules.points_to_win - MIDDLE_SHARE)
    more += weights.theirs * (theirs / rules.points_to_win - MIDDLE_SHARE)
    return 1.0 + more if more >= 0 else 1.0 / (1.0 - more)


@kernel
def replacements(rules: Rules, hand: Hand, old: int) -> int:
    count = 0
    for new in range(rules.task_count):
        count += can_replace(rules, hand, old, new)
    return count


@kernel
def _wish_to_exchange(rules: Rules, hand: Hand) -> float:
    points = 0
    for place in range(hand.size):
        task = rules.tasks[hand.tasks[place]]
        points += task.points * (
            task.scored and not hand.done[place] and replacements(rules, hand, hand.tasks[place]) > 0
        )
    return points / rules.points_to_win


@kernel
def begin_savings(savings: Savings, stance: Stance, game: Game, rules: Rules, hand: Hand, foresight: bool) -> None:
    weights = stance.weights.savings
    savings.counted = foresight and game.now.winner == NONE and not rules.allow_debt
    savings.haste = haste(stance.weights.spend, game, rules)
    if not savings.counted:
        return
    wish, exchanges = _wish_to_exchange(rules, hand), 0
    for index in bits(rules.on_sale):
        exchanges += game.bought[~stance.me & 1][index] * (rules.actions[index].effect == CHANGE_TASK)
    for seat in range(game.players):
        purse, friend = savings.purses[seat], stance.friends >> seat & 1
        purse.score, purse.actions = UNCOUNTED, rules.on_sale & ~game.limits[seat].barred_actions
        purse.exchanging = weights.exchange * (wish if friend else THEIR_WISH / (1 + exchanges))
        purse.stake = weights.worth * stance.time / savings.haste * (1.0 if friend else -weights.rival)


@kernel
def _value_of(purse: Purse, stance: Stance, rules: Rules, score: int) -> float:
    """Each further purchase is worth less, and points that fall short of one count in part."""
    weights, value = stance.weights.savings, 0.0
    for index in bits(purse.actions):
        action = rules.actions[index]
        if action.price > 0 and action.token == NONE:
            purchases = max(0, score) / action.price
            purchases = int(purchases) + weights.part * (purchases - int(purchases))
            use = purse.exchanging if action.effect == CHANGE_TASK else USES[action.effect]
            value += use * purchases / (purchases + weights.span + FEWEST_PURCHASES)
    return purse.stake * value


@inline
def change_in(purse: Purse, stance: Stance, rules: Rules, points: int) -> float:
    """To the decider, if a seat gets some points or pays them."""
    return _value_of(purse, stance, rules, purse.score + points) - purse.value


@kernel
def count_savings(savings: Savings, stance: Stance, game: Game, rules: Rules) -> float:
    total = 0.0
    for seat in range(game.players if savings.counted else 0):
        purse = savings.purses[seat]
        if purse.score != game.seats[seat].score:
            purse.score = game.seats[seat].score
            purse.value = _value_of(purse, stance, rules, purse.score)
            purse.per_point = change_in(purse, stance, rules, USUAL_SCORING) / USUAL_SCORING
        total += purse.value
    return total


@kernel
def feature_income(savings: Savings, stance: Stance, game: Game, rules: Rules, forecast: Forecast) -> float:
    """Of a road or city. The next mover has the first chance at a free one."""
    weights, finished, income = stance.weights.savings, forecast.feature.open == 0, 0.0
    if forecast.seats == 0 and forecast.holes != 1:
        return 0.0
    points = worth(rules, forecast.feature, True)
    for seat in bits(forecast.seats):
        purse = savings.purses[seat]
        income += change_in(purse, stance, rules, points) if finished else purse.per_point
    if finished:
        return income
    odds = odds_of(stance, forecast.effort)
    chance, likely = odds / (1.0 + odds), min(points + forecast.holes * weights.growth, 2.0 * USUAL_SCORING)
    if forecast.seats:
        return weights.hope * chance * likely * income
    return weights.left_to_them * chance * likely * savings.purses[(stance.me + 1) % game.players].per_point


@kernel
def post_income(savings: Savings, stance: Stance, rules: Rules, post: Post) -> float:
    purse = savings.purses[post.seat]
    if post.waits == 0:
        return change_in(purse, stance, rules, int(post.pay))
    odds = odds_of(stance, post.waits)
    return stance.weights.savings.hope * odds / (1.0 + odds) * min(post.points, 2.0 * USUAL_SCORING) * purse.per_point
