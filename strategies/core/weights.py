"""The weights of a strategy. Each multiplies a quantity that is worked out from the rules' data and the table.

A weights file names them by their path here: `area.growth`, `figure.price`. The shipped values are in
`strategies/weights/`.
"""

from typing import Annotated

from sim.core.jit import F64, Record, Row
from sim.core.layout import MAX_CLAIMS
from sim.limits import MAX_FIGURE_KINDS, MAX_HELD_KINDS, MAX_RULES
from strategies.core.dials import Dial, above_zero, share, signed
from strategies.core.team_weights import Buying, ByTask, Haste, Race, Saving, Shifting, Tasks


class Chances(Record):
    """From the effort that a feature needs, and the draws that its owners have, to the chance that it is finished."""

    linear: Annotated[F64, above_zero(0.08)]
    square: Annotated[F64, above_zero(0.04)]
    delay: Annotated[F64, above_zero(0.25)]  # how much of the game is gone by then
    turn: Annotated[F64, Dial(0.4)]  # the turns that a hole takes, however many tiles fit it
    exposed: Annotated[F64, above_zero(0.2)]  # the effort of a hole with one neighbour, which can still be spoilt
    cornered: Annotated[F64, above_zero(0.2)]  # with two
    theirs: Annotated[F64, above_zero(0.15)]  # effort for an opponent, who moves first
    shared: Annotated[F64, above_zero(0.3)]
    free: Annotated[F64, above_zero(0.3)]  # for a feature that nobody holds
    help: Annotated[F64, Dial(0.05, 0.01, 1.0)]  # the share of other players' draws that serve it too


class Form(Record):
    """For areas, such as cities, or for lines, such as roads."""

    extender: Annotated[F64, Dial(0.08, 0.01, 1.0)]  # a tile that fills a hole but opens another, against one that ends
    growth: Annotated[F64, signed(0.2)]  # tiles that each hole adds before it is finished
    end_growth: Annotated[F64, signed(0.6)]  # tiles that it gains if it never is
    trust: Annotated[F64, Dial(0.1)]  # in the gain from finishing
    exposure: Annotated[F64, signed(0.1)]  # the share that an open feature loses to intruders
    claim: Annotated[F64, signed(0.4)]  # liking for a new figure on it
    left_to_them: Annotated[F64, signed(0.1)]  # the share of a free feature that the others take
    left_to_us: Annotated[F64, signed(0.1)]
    quick: Annotated[F64, signed(0.3)]  # the same again, for one that a single tile finishes


class Farms(Record):
    trust: Annotated[F64, Dial(0.12)]  # in unfinished cities
    growth: Annotated[F64, signed(0.5)]  # the cities still to come
    span: Annotated[F64, Dial(12, 1.0)]  # the tiles left at which half of them are
    room: Annotated[F64, above_zero(2)]  # the open sides that a field needs for half of them
    spread: Annotated[F64, signed(0.15)]  # more cities come where there are many
    exposure: Annotated[F64, signed(0.12)]
    claim: Annotated[F64, signed(0.8)]
    contest: Annotated[F64, signed(1.5)]  # the cities that a new farm loses, by how eagerly the rivals have farmed


class Joins(Record):
    """For two features that one tile would join: the share of the gain or loss that is counted now."""

    attack: Annotated[F64, signed(0.15)]
    defence: Annotated[F64, signed(0.15)]
    annex: Annotated[F64, signed(0.12)]  # where one of the two is free
    tiles: Annotated[F64, above_zero(0.5)]  # the joining tiles that give half the chance
    spoilers: Annotated[F64, Dial(0.08)]  # a tile that fills the hole without joining, against one that joins
    second_way: Annotated[F64, share(0.15)]  # a further hole between the same two


class Figures(Record):
    """What the k-th meeple at home is worth."""

    price: Annotated[F64, signed(0.8)]
    scarcity: Annotated[F64, signed(2.0)]  # divided by k
    last: Annotated[F64, signed(1.0)]  # for k = 1
    span: Annotated[F64, above_zero(1.0)]  # turns per meeple at which it has half its price
    coming: Annotated[F64, Dial(0.25)]  # a meeple that will come back, against one at home
    back: Annotated[F64, Dial(0.12)]  # one's own coming back
    trapping: Annotated[F64, Dial(0.15)]  # an opponent's
    strength: Annotated[F64, signed(0.2)]  # for each further point of it


class Roles(Record):
    effort: Annotated[F64, above_zero(0.15)]  # of a cell in a block, against a hole in a feature
    turn: Annotated[F64, Dial(0.4)]
    ring_turn: Annotated[F64, above_zero(1.5)]  # turns for each cell of the outer ring
    work: Annotated[F64, signed(0.1)]  # the share of each missing tile's points that is not counted yet
    fill: Annotated[F64, Dial(0.12)]  # the share of empty cells filled by the end, if the block never is
    span: Annotated[F64, above_zero(0.8)]  # tiles left per empty cell for half of that
    claim: Annotated[F64, signed(0.5)]
    offered: Annotated[F64, signed(0.15)]  # the share of its points that any role loses early, if every tile offers it


class Counts(Record):
    """What a role that counts markings or cities will have found, as multiples of their density in the deck."""

    effort: Annotated[F64, above_zero(0.3)]  # of its stages, against those of a role that counts tiles
    trust: Annotated[F64, Dial(0.12)]  # in the cities that it has found so far
    block: Annotated[F64, signed(0.25)]  # per empty cell
    end_block: Annotated[F64, signed(0.2)]
    field: Annotated[F64, signed(0.3)]  # per tile that it still waits for
    end_field: Annotated[F64, signed(2.0)]
    roads: Annotated[F64, signed(0.8)]  # per hole
    end_roads: Annotated[F64, signed(1.0)]
    closing: Annotated[F64, signed(0.15)]  # the share of likely cities that are finished before it scores
    claim: Annotated[F64, signed(0.6)]
    own_price: Annotated[F64, Dial(0.15)]  # a figure of its own at home, against its usual points at the end
    own_reuse: Annotated[F64, Dial(0.25)]  # and against its usual points in play
    stay: Annotated[F64, signed(1.0)]


class Rivals(Record):
    span: Annotated[F64, Dial(6, 1.0)]  # the tiles left at which half of the game's doubt is left
    rivalry: Annotated[F64, Dial(0.0)]  # the opponents' points against one's own
    blocking: Annotated[F64, Dial(0.12)]  # what they only hope for, against what they have
    daring: Annotated[F64, Dial(0.3)]  # liking for risk when behind, and dislike when ahead
    crowd: Annotated[F64, Dial(0.1, 0.1, 2.0)]  # rivalry at a table of many
    focus: Annotated[F64, Dial(0.5)]  # on the leader


class Taking(Record):
    """A correction to the gain from a new figure, as a sum over what it forecasts for that figure."""

    always: Annotated[F64, signed(0.5)]
    points: Annotated[F64, signed(0.07)]
    hope: Annotated[F64, signed(0.1)]  # the part of them that is not there yet
    price: Annotated[F64, signed(0.08)]  # of the figure, for as long as it is away
    early: Annotated[F64, signed(0.1)]  # the points again, for as much of the game as is left


class Estimates(Record):
    """For the estimate that picks the placements to be judged in full."""

    growth: Annotated[F64, signed(0.6)]  # of a feature that the tile begins
    new_city: Annotated[F64, signed(1.0)]  # to a field that the tile begins
    finish: Annotated[F64, signed(0.5)]
    monk: Annotated[F64, signed(1.0)]  # for a role that counts the tiles of its block
    link: Annotated[F64, Dial(0.3)]  # filling a hole through which a loss is feared
    spoil: Annotated[F64, Dial(0.3)]  # and narrowing it
    narrow: Annotated[F64, above_zero(0.7)]  # the fitting tiles at which half of a hole's value is lost
    block: Annotated[F64, Dial(0.25)]
    lure: Annotated[F64, Dial(0.15)]
    farm_lure: Annotated[F64, Dial(0.15)]


class Habits(Record):
    slip: Annotated[F64, Dial()]  # the most by which it misjudges a move, in points
    overlook: Annotated[F64, Dial(0.0, 0.0, 1.0)]  # the share of cells that it does not look at
    trials: Annotated[F64, Dial(0.0, 1.0, 10_000.0)]  # the most placements that it judges in full, without teams
    doubt: Annotated[F64, Dial()]  # and it stops at one whose estimate falls short of the best move by this much
    made: Annotated[F64, Dial(0.0, 1.0, 10_000.0)]  # under mechanisms: the moves made, or twice as many if new
    hope: Annotated[F64, Dial()]  # and it makes one that falls short of the best by less than this


class Search(Record):
    simulations: Annotated[F64, Dial(0.0, 0.0, 1e6)]  # per decision
    depth: Annotated[F64, Dial(0.0, 1.0, 1000.0)]  # rounds of the table in each
    breadth: Annotated[F64, Dial(0.0, 1.0, 16.0)]  # moves compared
    prior: Annotated[F64, Dial()]  # the simulations that expert's own judgement counts for


class Weights(Record):
    point_value: Annotated[F64, above_zero(0.4)]  # what a game point could buy later, in the evaluation's points
    chance: Chances
    area: Form
    line: Form
    farm: Farms
    join: Joins
    farm_join: Joins
    figure: Figures
    role: Roles
    count: Counts
    rival: Rivals
    task: Tasks
    buy: Buying
    glance: Estimates
    habit: Habits
    search: Search
    take_area: Taking
    take_line: Taking
    take_farm: Taking
    take_role: Taking
    take_count: Taking
    race: Race
    horizon: Haste
    savings: Saving
    spend: Haste  # what a point is worth
    shift: Shifting
    drive: ByTask  # how hard a task of the team is pursued
    fear: ByTask  # one that the other team may hold is guarded against
    keep: ByTask  # and of the chance that a task lacks, how much is granted to it in an exchange


class Likings(Record):
    """Points of extra liking for the things that one rule set has. They are learned at the table."""

    role: Annotated[Row[F64], MAX_CLAIMS]
    early: Annotated[Row[F64], MAX_CLAIMS]  # for a role, by how much of the game is left
    stay: Annotated[Row[F64], MAX_CLAIMS]
    figure: Annotated[Row[F64], MAX_FIGURE_KINDS]
    rule: Annotated[Row[F64], MAX_RULES]
    tile: Annotated[Row[F64], MAX_HELD_KINDS]
