"""What a seat brings to a decision: its weights, its own random stream and its team's hand."""

from typing import Annotated

from sim.core.jit import F64, I64, Flag, Record, Row
from sim.core.state import Hand, Stream
from sim.limits import MAX_ACTIONS, MAX_TILES

RANDOM, IN_PYTHON = 0, 1  # as a mind's `decider`; any other value is the address of a compiled one


class Weights(Record):
    """Each multiplies a quantity that is worked out from the rules' data. `strategies.weighting` describes them."""

    foresight: F64
    figure_price: F64
    simulations: F64
    depth: F64
    breadth: F64
    slip: F64
    overlook: F64
    point_value: F64


class Odds(Record):
    """For a hole that this many of the unseen tiles would fill."""

    missed: F64  # the chance that whoever wants one gets none
    soon: F64  # the share of the rest of the game that is left when it comes


class Mind(Record):
    decider: I64
    ignores_tasks: Flag
    stream: Stream
    hand: Hand
    wish: I64  # random's action for this turn
    wish_turn: I64
    bought_for: I64  # the task that its last purchase was mainly for
    weights: Weights
    lean: Annotated[Row[F64], MAX_ACTIONS]
    odds: Annotated[Row[Odds], MAX_TILES + 1]
