"""The weights that only the team variant reads."""

from typing import Annotated

from sim.core.jit import F64, Record
from strategies.core.dials import Dial, above_zero, share, signed


class Tasks(Record):
    prize: Annotated[F64, Dial(30)]  # a sure win, in game points
    step: Annotated[F64, share(0.1)]  # the worth of task points that do not win
    patience: Annotated[F64, Dial(0.08, 0.1, 1.0)]  # the most that a task counts before it is fulfilled
    horizon: Annotated[F64, Dial(2, 1.0)]  # the team's draws before the race is over
    linear: Annotated[F64, above_zero(0.2)]
    square: Annotated[F64, above_zero(0.06)]
    area_step: Annotated[F64, above_zero(0.5)]  # effort of each further tile that a feature needs
    line_step: Annotated[F64, above_zero(0.5)]
    marked_step: Annotated[F64, above_zero(0.4)]
    piece: Annotated[F64, above_zero(0.25)]  # effort of each missing piece of a shape
    ring_piece: Annotated[F64, above_zero(0.25)]
    role_effort: Annotated[F64, above_zero(0.25)]
    unheld: Annotated[F64, share(0.1)]  # a free feature, against the team's own
    outnumbered: Annotated[F64, share(0.03)]
    fresh: Annotated[F64, above_zero(0.3)]  # the odds from features not yet begun
    fresh_shape: Annotated[F64, above_zero(0.08)]
    fresh_ring: Annotated[F64, above_zero(0.15)]
    fresh_role: Annotated[F64, above_zero(0.2)]
    occupy: Annotated[F64, above_zero(0.4)]  # the odds of each further step of a counting task
    occupy_role: Annotated[F64, above_zero(0.4)]
    border: Annotated[F64, above_zero(0.4)]
    close: Annotated[F64, above_zero(0.4)]
    border_hope: Annotated[F64, Dial(0.4)]  # a city on the team's fields that is likely to be finished
    close_hope: Annotated[F64, Dial(0.4)]
    threat: Annotated[F64, Dial(0.2)]  # the other team's likely tasks, against one's own
    threat_hope: Annotated[F64, Dial(0.2)]
    threat_count: Annotated[F64, Dial(0.2)]  # for a step towards holding several features
    threat_gather: Annotated[F64, Dial(0.2)]  # towards several finished ones


class Buying(Record):
    reserve: Annotated[F64, signed(1.5)]  # the gain that any purchase must bring beyond its price
    thrift: Annotated[F64, Dial(0.6)]  # how much dearer the last points are
    usual_move: Annotated[F64, Dial(0.5, 0.0, 4.0)]  # the gain in points from a tile that serves no pressing need
    usual_share: Annotated[F64, Dial(0.06)]  # and its share of the prizes that are in doubt
    draw: Annotated[F64, signed(1.5)]  # liking for each effect
    swap: Annotated[F64, signed(1.5)]
    rotate: Annotated[F64, signed(1.5)]
    move: Annotated[F64, signed(1.5)]
    recall: Annotated[F64, signed(1.5)]
    claim: Annotated[F64, signed(1.5)]
    join: Annotated[F64, signed(1.5)]
    change: Annotated[F64, signed(3)]
