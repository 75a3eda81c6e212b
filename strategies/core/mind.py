"""What a seat brings to a decision: its weights, its own random stream and its team's hand."""

from typing import Annotated

from sim.core.jit import F64, I64, Flag, Record, Row
from sim.core.state import Hand, Stream
from sim.limits import MAX_ACTIONS
from strategies.core.learned import Factors
from strategies.core.weights import Likings, Weights

RANDOM, IN_PYTHON = 0, 1  # as a mind's `decider`; any other value is the address of a compiled one


class Mind(Record):
    decider: I64
    helper: I64  # for `search`: the address of the decider that plays its simulations
    plain: I64  # under mechanisms: the address of the decider that knows nothing of them
    foresight: Flag
    ignores_tasks: Flag
    is_aimless: Flag  # it answers rules, and lays held tiles, at random
    stream: Stream
    hand: Hand
    wish: I64  # random's action for this turn
    wish_turn: I64
    bought_for: I64  # the task that its last purchase was mainly for
    weights: Weights
    likings: Likings
    factors: Factors
    lean: Annotated[Row[F64], MAX_ACTIONS]  # extra liking for each action, in game points
