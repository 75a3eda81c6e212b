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
    new_tile: Annotated[F64, Dial(0.2, -0.9)]  # more trust in the gain from a choice among tiles
    occupying: Annotated[F64, Dial(0.2)]  # the share that it counts of what a new feature brings a counting task
    waiting: Annotated[F64, Dial(0.25)]  # and of the best other purchase, which it rules out for the turn
    new_task: Annotated[F64, Dial(0.2, -0.9)]  # more trust in the gain from an exchange
    again: Annotated[F64, share(0.15)]  # the chance that a poor new task is exchanged too
    empty_hand: Annotated[F64, Dial()]  # more for a recall at a glance, with no meeple at home
    cells: Annotated[F64, Dial(0.0, 1.0, 10.0)]  # in which unseen tiles are tried
    exchange_slack: Annotated[F64, Dial()]  # an exchange that falls short by less is tried with each new task


class Shifting(Record):
    """How far rotations and moves are searched."""

    tries: Annotated[F64, Dial()]  # carried out, beside each tile's best move
    finals: Annotated[F64, Dial(0.0, 1.0, 23.0)]  # of them, followed by the best placement anywhere
    cells: Annotated[F64, Dial(0.0, 1.0, 23.0)]  # that a tile may be moved to, the hottest first
    heat: Annotated[F64, Dial()]  # that such a cell must have, as a share of the action's cost
    slack: Annotated[F64, Dial()]  # one that falls short by more is dropped
    pairing: Annotated[F64, Dial()]  # the share that is added to an estimate if the tile in hand would go on from it
    fresh_pair: Annotated[F64, Dial()]  # and the points


class ByTask(Record):
    """For each sort of task, a share more or less."""

    area: Annotated[F64, Dial(0.25, -1.0)]  # finishing a city of some worth, size or markings
    line: Annotated[F64, Dial(0.25, -1.0)]
    shape: Annotated[F64, Dial(0.25, -1.0)]
    ring: Annotated[F64, Dial(0.25, -1.0)]
    role: Annotated[F64, Dial(0.25, -1.0)]
    occupy: Annotated[F64, Dial(0.25, -1.0)]
    occupy_role: Annotated[F64, Dial(0.25, -1.0)]
    border: Annotated[F64, Dial(0.25, -1.0)]
    close: Annotated[F64, Dial(0.25, -1.0)]


class Haste(Record):
    """How much something shrinks as the race goes on."""

    late: Annotated[F64, signed(0.5)]  # with the turns played
    ours: Annotated[F64, signed(0.35)]  # with the team's task points
    theirs: Annotated[F64, signed(0.35)]


class Race(Record):
    """The race for task points: the team's prospects in it, and what the other team is after."""

    behind: Annotated[F64, Dial(0.2, -1.0, 1.0)]  # how far stakes rise as the team's outlook falls
    cut_short: Annotated[F64, Dial(1.0)]  # effort, in turns, of a feature that could be ended before it is large enough
    fragile: Annotated[F64, Dial(0.3)]  # the odds of losing a step by the chance that an occupied feature is finished
    prepare: Annotated[F64, Dial(0.25)]  # a counting task that an exchange may bring, against one in the hand
    exchanged: Annotated[F64, Dial(0.3)]  # the odds that an exchange has brought them a standing task
    can_exchange: Annotated[F64, Dial(0.15)]  # or will in their next turn
    their_win: Annotated[F64, Dial(0.2, -1.0)]  # a share more for a task that would win them the game
    near: Annotated[F64, share(0.25)]  # how much more a threat counts that is nearly carried out
    their_hold: Annotated[F64, Dial(0.12)]  # their odds of holding one more feature, against the team's own
    their_gather: Annotated[F64, Dial(0.15)]  # of one more finished one
    their_hope: Annotated[F64, Dial(0.25)]
    early: Annotated[F64, Dial(0.08)]  # a share less for each tile that such a task still waits for


class Saving(Record):
    """What a seat's game points could buy while the race is on."""

    worth: Annotated[F64, Dial(15.0)]  # of more than it could ever spend
    exchange: Annotated[F64, Dial(0.25)]  # the share that is added for exchanges, by the scored tasks in the hand
    span: Annotated[F64, Dial(0.5)]  # the purchases that have half of that worth, beyond the first half of one
    part: Annotated[F64, share(0.15)]  # points that fall short of a price, against those that reach it
    rival: Annotated[F64, Dial(0.2)]  # an opponent's points
    hope: Annotated[F64, Dial(0.2)]  # those of an unfinished feature
    growth: Annotated[F64, Dial(0.5)]  # the points that each of its holes adds
    left_to_them: Annotated[F64, signed(0.2)]  # those of a free one that a single tile finishes
    spending: Annotated[F64, Dial(0.15)]  # the share of what a price could have bought that is part of the cost
