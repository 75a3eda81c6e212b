"""What an action costs, and carrying one out on a spare table."""

from typing import Annotated

from sim.core.buying import price_of
from sim.core.jit import F64, I64, Flag, Record, Row, bits, kernel
from sim.core.laying import find_places
from sim.core.layout import NONE, Rules
from sim.core.moves import action_of
from sim.core.state import Game, copy_game
from sim.core.steps import change_table
from sim.limits import MAX_ACTIONS
from strategies.core.buying.targets import Targets, usual_gain
from strategies.core.choosing.placements import Chooser, rank_placements
from strategies.core.choosing.ranking import WORST, Ranking
from strategies.core.mind import Mind
from strategies.core.value.position import ValuedPosition, evaluate_another, position_value
from strategies.core.value.savings import change_in

LEAST_COST = 0.25  # per point of the price and one: no liking makes it buy what gains nothing
MAX_SHIFTS = 1024  # any further ones are not seen


class Shift(Record):
    """A rotation or a move."""

    move: I64
    alone: F64  # the estimated gain, less the cost
    with_tile: F64  # and what the tile in hand may add
    leads: Flag  # it is the best move of a tile whose lifting changes something


class Shifts(Record):
    count: I64
    found: Ranking  # of those that were carried out
    all: Annotated[Row[Shift], MAX_SHIFTS]


class Buyer(Record):
    choice: Ranking  # the best moves, purchases among them
    shortlist: Ranking
    costs: Annotated[Row[F64], MAX_ACTIONS]  # the gain that each action must bring
    paid: Annotated[Row[F64], MAX_ACTIONS]  # what its price takes off a table's value
    targets: Targets
    shifts: Shifts
    spare: Game


@kernel
def set_cost(buyer: Buyer, position: ValuedPosition, game: Game, rules: Rules, mind: Mind, action: int) -> None:
    """Points are dearer when few would be left."""
    stance, savings, seat = position.board.stance, position.tasks.savings, game.now.seat
    buy, price = stance.weights.buy, price_of(game, rules, action, seat)
    token = rules.actions[action].token
    if token != NONE or not rules.teams:  # there is no race to save for, and tokens are among the things
        buyer.paid[action] = price * (token == NONE)
        cost = buyer.paid[action] * stance.weights.point_value + buy.reserve * stance.time - mind.lean[action]
        buyer.costs[action] = max(LEAST_COST * (price + 1), cost)
        return
    liking = (0.0, buy.swap, buy.rotate, buy.move, buy.recall, buy.claim, buy.join, buy.change)
    scarcity = buy.thrift * stance.time * price / (max(game.seats[seat].score, price) + 1.0)
    cost = price * stance.weights.point_value * (1.0 + scarcity) + buy.reserve * stance.time
    saved = (
        -change_in(savings.purses[seat], stance, rules, -price) if position.tasks.heeded and savings.counted else 0.0
    )
    cost = cost / (savings.haste if position.tasks.heeded else 1.0) + stance.weights.savings.spending * saved
    buyer.costs[action] = max(LEAST_COST * (price + 1), cost - liking[rules.actions[action].effect] - mind.lean[action])
    buyer.paid[action] = price + saved


@kernel
def cheapest(buyer: Buyer, rules: Rules, actions: int, effect: int) -> tuple[int, float]:
    found, least = NONE, -WORST
    for action in bits(actions):
        if rules.actions[action].effect == effect and buyer.costs[action] < least:
            found, least = action, buyer.costs[action]
    return found, least


@kernel
def value_of(position: ValuedPosition, game: Game, rules: Rules) -> float:
    """Of another table, with the same stakes and prizes."""
    evaluate_another(position, game, rules, True, True)
    return position_value(position, game, rules)


@kernel
def carry_out(buyer: Buyer, position: ValuedPosition, game: Game, rules: Rules, move: int) -> float:
    """Buy an action on the spare table, and return that table's value with the price paid back."""
    copy_game(buyer.spare, game, rules)
    change_table(buyer.spare, rules, move)
    return value_of(position, buyer.spare, rules) + buyer.paid[action_of(move)]


@kernel
def best_placement(chooser: Chooser, spare: Game, rules: Rules) -> float:
    chooser.ranking.count = 0
    if not find_places(spare, rules, spare.now.tile):
        return usual_gain(chooser.position.tasks, chooser.position.board.stance)
    return rank_placements(chooser, spare, rules, spare.now.tile, NONE, 1, True)
