"""How a one-ply player sees the table. These are records only; `survey` fills them in and `trial` lays a tile on them.

The value of a position, in points, is a sum over its features, the links between them, the roles, the figures at home
and the tasks. A trial makes new records for the few that a tile would change, so a move's gain is the difference of a
few terms, and the board is never touched.

Functions that take `foresight` serve two players. Without it nothing is hoped for: the value is the projected score
that `greedy` plays for. It is a constant of each entry, so the compiler drops the other branch.
"""

from typing import Annotated

from sim.core.jit import F64, I8, I16, I32, I64, Flag, Record, Row
from sim.core.layout import Count, Feature
from sim.core.preview import Surroundings
from sim.core.state import ALL_FIGURES, ALL_SEGMENTS, MAX_CELLS, Stream
from sim.limits import (
    MAX_FIGURE_KINDS,
    MAX_HAND,
    MAX_PLAYERS,
    MAX_ROLES,
    MAX_SEGMENTS,
    MAX_STAGES,
    MAX_TASKS,
    MAX_TERRAINS,
    MAX_TILES,
)
from strategies.core.supply import Supply
from strategies.core.weights import Weights

FREE, OURS, THEIRS, SHARED = range(4)  # who holds a feature's majority
DEAD = 1000.0  # the effort of a hole that no tile fills
TRIAL_RECORDS = 40
ON_TRIAL = ALL_SEGMENTS + 1  # a trial's first record, and its tile's first segment; even, for a cache line to start
PROSPECTS = ON_TRIAL + TRIAL_RECORDS
TABLE_AREAS = 56  # the areas that get a bit; the remaining bits are for the tile on trial
LEVELS = 15
MAX_ENDS, MAX_CONTACTS = 4, 8  # of a hole, and also of a tile
NO_HOLE = MAX_CELLS  # the slot of a hole with nothing in it, for a cell that is not in the frontier
MAX_LINKS = MAX_SITES = 64  # any further ones are not seen
TRIAL_LINKS = 96
END = MAX_STAGES  # a role's count at the end of the game, after those of its stages
MAX_RANKED = 16
TALLIES = 256
OWNER_BITS = 8
WORST = -1e30
SURE = 1e4  # a glance that always earns a trial


class Prospect(Record):
    """A road, city or field, and what it should come to. One on the table has its root's number."""

    feature: Feature
    effort: F64  # the sum over its holes, each about 1 / the tiles that would do
    ties: F64  # the gain if its figures came home now
    areas: I64  # of an area, its own bits; of a field, those that it borders
    links: I64
    sites: I64  # the roles that count along it or in it
    spare: I64  # of a field: its cities that have no bit
    holes: I16
    live: I16  # the holes that some tile fits
    mine: I16  # the decider's figures
    becomes: I16  # the record that stands for it in the trial
    origin: I16  # the root that it is, or is a copy of; 0 if it takes in the tile on trial
    leads: I16  # then: a port for each feature that it joins, and the tile's segments
    segments: I16
    ports: I16  # and their ports
    form: I8
    side: I8
    seats: I8  # the majority
    lead: I8  # and by how much
    chance: F64  # that it is finished
    soon: F64  # the share of the rest of the game for which its figures are back
    points: F64  # for one scorer
    swing: F64  # finished, against unfinished
    value: F64


class Owners(Record):
    """The majority among some figures, as a prospect has it."""

    key: I64  # their strength, and the decider's friends
    side: I8
    seats: I8
    lead: I8


class Mark(Record):
    """What a survey knows of a root."""

    noted: I8  # 1 if its prospect is from this survey
    occupied: I8  # 1 if it has a figure


class Census(Record):
    """The areas as bits: each unfinished one's chance of being finished, in binary, and which are."""

    levels: Annotated[Row[I64], 4]
    finished: I64
    unfinished: I64


class Contact(Record):
    """A field that reaches a hole."""

    slot: I16
    root: I16
    lead: I16  # the port that stands for it: a middle one, if it has any


class End(Record):
    """A road or city that reaches a hole."""

    question: I32  # for the supply: which tiles would end it
    slot: I16
    root: I16
    lead: I8
    neighbours: I8  # of the hole


class Stakes(Record):
    """What a glance sees in a hole."""

    at_risk: F64  # the value that hangs on its being filled
    feared: F64  # the loss from its links
    lure: Annotated[Row[F64], 3]  # by form: the points of the best feature here that is not safely ours
    from_sites: F64  # what the tile in hand would do here for the roles around
    farm: I16  # that field, or 0
    stirring: Flag  # any of these is there


class Hole(Record):
    """A cell of the frontier. What reaches it is kept from one survey to the next, until that changes."""

    around: Surroundings
    pattern: I32  # 0 marks a record that is to be renewed
    beside: Annotated[Row[I16], 4]  # per side: the frontier's slot there, or NO_HOLE
    counted: I16  # a port for each road and city
    farmed: I16  # and for each field
    alive: I16  # those that some tile fits
    held: I16  # those with a figure
    sides: I8  # with a neighbour
    mixed: Flag  # more than one feature reaches it
    links: I64
    stakes: Stakes
    effort: Annotated[Row[F64], 4]  # by the side of a counted port
    ends: Annotated[Row[End], MAX_ENDS]
    contacts: Annotated[Row[Contact], MAX_CONTACTS]


class Link(Record):
    """Two features of one terrain that a tile in one hole would join."""

    first: I16
    second: I16
    slot: I16
    first_ports: I16
    second_ports: I16
    pattern: I32  # that the hole needs
    share: F64
    chance: F64  # negative until it is needed
    value: F64


class Tally(Record):
    """What a role's count finds: tiles or markings as a number, cities as bits."""

    number: I64
    areas: I64


class KnownTally(Record):
    stamp: I64
    key: I64
    markings: I64
    tally: Tally


class Site(Record):
    """A figure in a role."""

    seat: I16
    role: I16
    stage: I16
    figure: I16
    kind: I16
    first: I16  # its tile's first segment
    x: I16
    y: I16
    inner: I16
    outer: I16
    reach: I16  # how far away a new tile matters
    counts_areas: Flag  # in the cells around it
    markings: I64  # that it counts there
    wide: Flag  # it counts or waits for the outer ring
    effort: F64  # of its block
    around: Annotated[Row[Tally], MAX_STAGES + 1]
    waits: F64  # the effort of its present stage; 0 if that is complete
    pay: F64  # for that stage, as things stand
    end_pay: F64
    leaves: Flag  # it goes home now
    points: F64
    value: F64


class Progress(Record):
    """Towards each of the team's open tasks: steps made, and the odds of more. Features and roles add up to it."""

    sure: Annotated[Row[F64], MAX_HAND]
    hope: Annotated[Row[F64], MAX_HAND]
    threat: F64  # the loss from what the other team may be after
    border_threat: F64  # and from the cities on its fields


class Aim(Record):
    task: I64
    goal: F64  # in steps
    odds: F64  # of a step, with nothing on the table to build on
    prize: F64
    chance: F64
    early: Flag  # too few tiles lie on the table for it


class Aims(Record):
    count: I64
    need: I64  # task points
    hurry: F64
    open: Annotated[Row[Aim], MAX_HAND + 1]
    threats: Annotated[Row[F64], MAX_TASKS]  # what each step of a task is worth to the other team
    about: Annotated[Row[I64], MAX_TERRAINS + 1]  # the open aims by terrain, and last for roles, as bits
    bordering: I64  # those that count areas on fields
    feared: Annotated[Row[I64], MAX_TERRAINS + 1]  # the same for the tasks that the other team may hold
    feared_borders: I64
    feared_scored: I64
    count_of_markings: Count
    farmed: I64  # the areas on the team's fields
    progress: Progress
    tried: Progress
    option: Progress
    part: Progress
    value: F64
    of_site: Annotated[Row[Progress], MAX_SITES]
    of_prospect: Annotated[Row[Progress], PROSPECTS]


class Terms(Record):
    """The weights of a terrain's form, multiplied by what else holds for the whole decision."""

    extender: F64
    growth: F64
    end_growth: F64
    trust: F64
    exposure: F64
    claim: F64
    quick: F64
    free: F64  # the stake in a feature that nobody holds


class Stance(Record):
    """What the decider makes of the stage of the game and of the standings."""

    me: I64
    friends: I64  # seats, as bits
    left: F64
    time: F64  # from 1 at the start of a long game to 0 at its end
    farm_time: F64
    per_turn: F64  # the effort of one turn
    daring: F64
    crowding: Annotated[Row[F64], 5]  # of a hole, by its neighbours
    draws: Annotated[Row[I64], 4]  # by side
    hurry: Annotated[Row[F64], 4]
    terms: Annotated[Row[Terms], MAX_TERRAINS]
    meeples: I64  # the decider's, at home
    price: Annotated[Row[F64], 3]  # of the last of them; and if one or two come home first
    back: Annotated[Row[F64], MAX_PLAYERS]  # the price of each seat's next meeple
    turns: Annotated[Row[F64], MAX_PLAYERS]
    coming: Annotated[Row[F64], MAX_PLAYERS]
    standing: Annotated[Row[F64], MAX_PLAYERS]
    own_price: Annotated[Row[F64], MAX_FIGURE_KINDS]  # of a figure that is no meeple, however late it comes home
    own_reuse: Annotated[Row[F64], MAX_FIGURE_KINDS]  # and on top of that, if it does so now
    stake: Annotated[Row[F64], 1 << MAX_PLAYERS]  # by majority: the value of a point for those seats
    open_stake: Annotated[Row[F64], 1 << MAX_PLAYERS]  # of one that they only hope for


class Trial(Record):
    """A tile laid in thought. Its records follow the table's: first one per segment, then copies."""

    kind: I64
    slot: I64  # NONE while no tile is laid
    rot: I64
    x: I64
    y: I64
    made: I64  # the records in use, as bits
    fields: I64  # the fields among them
    held: I64  # those with a figure
    linked: I64  # those at the end of a link
    copies: I64
    area_groups: I64  # the records that hold several bits of areas
    areas: I64  # all that it changes
    links_touched: I64  # on the table
    sites_touched: I64
    held_ports: I64  # of the tile: those of records with a figure
    replaced_count: I64
    gain: F64  # so far: less the value of the replaced
    returned: I64  # the decider's figures that come home
    near: I64  # sites
    link_count: I64
    links_beside: I64  # what the holes around the cell hold: their links,
    facing: I64  # the cell's ports that face any,
    facing_farms: I64  # those that face one with a farmer,
    facing_figures: I64  # those that face one with another figure,
    waiting_sides: I64  # and the sides with a hole that a road or city reaches
    census: Census
    beside: Annotated[Row[I16], 4]  # as its hole has it
    replaced: Annotated[Row[I16], TRIAL_RECORDS]
    fresh: Annotated[Row[Prospect], MAX_SEGMENTS]  # the tile's segments by themselves
    claimed: Prospect
    site: Site
    site_tally: Tally
    offered: Annotated[Row[Site], MAX_ROLES]
    links: Annotated[Row[Link], TRIAL_LINKS]


class Ranking(Record):
    """The best moves so far, best first."""

    size: I64
    count: I64
    floor: F64  # what a move must beat to get in
    slip: F64
    tie: F64  # added to each value, to decide between equal placements
    stream: Stream
    moves: Annotated[Row[I64], MAX_RANKED]
    values: Annotated[Row[F64], MAX_RANKED]


class Heat(Record):
    """How much is at stake in a hole."""

    amount: F64
    aim: I64  # the task that it is mainly for


class Opening(Record):
    """A cell that the tile in hand fits, and what a glance sees there in any rotation."""

    slot: I16
    first: I16  # of its candidates
    hot_sides: I8
    farming: Flag
    ties: I64  # random bits, to decide between equal placements
    gain: F64
    option: F64  # the gain from a figure
    farm: F64


class Candidate(Record):
    """A cell and a rotation."""

    opening: I16
    slot: I16
    rot: I16
    touched: I16  # the segments that join a neighbour
    gain: F64
    option: F64


class Glance(Record):
    """What a glance at placements keeps of the tile, and the placements that it lists."""

    unsure: Flag  # the tile or the rules are such that every placement gets a trial
    price: F64
    fresh_hole: F64
    points: Annotated[Row[F64], MAX_SEGMENTS]  # what each segment adds to an unfinished feature
    swing: Annotated[Row[F64], MAX_SEGMENTS]
    alone: Annotated[Row[F64], 16]  # the gain from a figure on it
    best_alone: Annotated[Row[Annotated[Row[F64], 16]], 4]  # for each four segments: the best of any set of them, or 0
    quick_roles: I64
    fed: I64  # the areas that pay a farmer
    farmed: I64  # those that a field with a farmer borders
    paying: I64  # the segments that add points to an unfinished feature,
    adds: Annotated[Row[I64], MAX_SEGMENTS]  # and how many, for a bound
    joined: Annotated[Row[I16], MAX_SEGMENTS]
    opening_count: I64
    count: I64
    certain_count: I64
    from_site: Annotated[Row[Annotated[Row[F64], 3]], MAX_SITES]
    openings: Annotated[Row[Opening], MAX_CELLS]
    candidates: Annotated[Row[Candidate], 4 * MAX_CELLS]
    growing: Annotated[Row[I16], 4 * MAX_CELLS]  # the numbers of those that join a road or city,
    narrowing: Annotated[Row[I16], 4 * MAX_CELLS]  # that lie beside a hole with stakes,
    crowded: Annotated[Row[I16], 4 * MAX_CELLS]  # and that have a figure's feature and another to join
    placements: Annotated[Row[I64], 4 * MAX_CELLS]  # each one's glance in the high bits; 0 once it is taken off
    certain: Annotated[Row[I64], 4 * MAX_CELLS]  # those that get a trial whatever the others show


class Offer(Record):
    """What the mover may put on the tile."""

    segments: I64
    roles: I64
    joinable: I64  # occupied segments that count too
    must_join: Flag
    join_gain: F64  # the best move that joins


class Outlook(Record):
    holes: Annotated[Row[Hole], MAX_CELLS + 1]  # these three come first, so that they start on cache lines
    prospects: Annotated[Row[Prospect], PROSPECTS]
    supply: Supply
    stamp: I64  # of this survey
    map_key: I64  # of the map that the holes are from
    total: F64  # the position's value
    slot_count: I64
    held_count: I64
    root_count: I64
    field_count: I64
    farm_count: I64
    area_count: I64  # with a bit
    link_count: I64
    site_count: I64
    area_sites: I64  # the sites that count cities
    has_spare: Flag  # some areas got no bit
    has_aims: Flag
    has_watchers: Flag  # some role counts in a field or along a road
    weights: Weights
    stance: Stance
    census: Census
    of_terrain: Annotated[Row[I64], MAX_TERRAINS + 1]  # areas
    fed_terrain: I64  # the one that fields count, or one past the last
    ranking: Ranking
    offer: Offer
    glance: Glance
    trial: Trial
    farms: Annotated[Row[I16], ALL_FIGURES + 1]  # the fields with a figure
    links: Annotated[Row[Link], MAX_LINKS]
    sites: Annotated[Row[Site], MAX_SITES]
    owners: Annotated[Row[Owners], 1 << OWNER_BITS]
    tallies: Annotated[Row[KnownTally], TALLIES]
    roots: Annotated[Row[I16], ALL_SEGMENTS]  # of the roads and cities that have a prospect
    fields: Annotated[Row[I16], ALL_SEGMENTS]
    marks: Annotated[Row[Mark], ALL_SEGMENTS]
    bits: Annotated[Row[I64], ALL_SEGMENTS]  # of an area, its bit; of a field, those of the areas that it borders
    spare: Annotated[Row[I64], ALL_SEGMENTS]  # of a field, its finished cities with no bit; of such a city, its fields
    slots: Annotated[Row[I16], MAX_CELLS]  # of the frontier
    held_slots: Annotated[Row[I16], MAX_CELLS + 1]  # those that a feature with a figure reaches
    chosen: Annotated[Row[I16], ALL_SEGMENTS]  # for whoever needs a list for a moment
    ends: Annotated[Row[End], MAX_ENDS * (MAX_TILES + 1)]  # of all holes
    contacts: Annotated[Row[Contact], MAX_CONTACTS * (MAX_TILES + 1)]
    heat: Annotated[Row[Heat], MAX_CELLS]
    aims: Aims
