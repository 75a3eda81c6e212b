"""The part of a game's state that holds the course of a turn, the rules that wait, and the tokens."""

from typing import Annotated

from sim.core.jit import I8, I16, I32, I64, Flag, Record, Row, copy_front, kernel
from sim.core.layout import Rules
from sim.limits import MAX_BAGS, MAX_CALLS, MAX_PIECE_KINDS, MAX_PLAYERS, MAX_RULES, MAX_TILES, MAX_TOKENS

MAX_FIRINGS = 256
MAX_FOUND = 4096
ON_TILE = 15  # in a set of segments, this bit stands for what lies on none
SEGMENTS = (1 << ON_TILE) - 1
ALL_OF_TILE = 0xFFFF

# How far a turn has come. Between turns, and before its tile is laid, it stands at SCORING_DONE.
SCORING_DONE, LATE_RULES_DONE, ENDING, FIGURE_PUT, FIGURES_PUT, SCORING_DUE = range(6)
FRESH, TO_ROLL, UNDER_WAY = range(3)  # an errand


class Order(Record):
    """Whatever changes who moves next."""

    backwards: Flag
    turning: Flag  # the direction changes when this turn passes
    in_extra: Flag  # the turn is an extra one
    owed: I8  # the seats that have an extra turn to come, as bits
    skipping: I8  # and those that have turns to lose
    skips: Annotated[Row[I8], MAX_PLAYERS]


class Place(Record):
    """What a count is centred on: a tile, with some of its features, a building on it, or a role."""

    tile: I16
    segments: I16
    building: I8  # a marking, or NONE
    role: I8  # or NONE


class Call(Record):
    """A rule whose event has happened at a place, and which is yet to be carried out for some seats."""

    rule: I8
    seats: I8
    is_errand: Flag  # it has been counted, for one seat, and waits for a choice, a roll or a target
    depth: I8  # of the rules that it follows. The deepest goes first
    stage: I8
    chooser: I8
    kind: I8  # the figure that was named before a roll, or NONE
    done: I16  # how often it has acted
    roll: I16
    place: Place
    things: I32
    points: I32


class Firing(Record):
    """What a rule or a token did for one seat."""

    source: I16
    seat: I8
    took_title: Flag
    changed_turns: Flag
    sent_home: I16
    captured: I16  # of those
    paid: I32  # its price
    tile: I16  # or NONE
    things: I32
    points: I32
    gained: I32


class Found(Record):
    """One thing that was counted."""

    entry: I16  # 1 + a firing, or -1 - a scoring
    tile: I16
    segment: I8  # each of these may be NONE
    marking: I8
    figure: I8
    term: I8  # of its count


class Holdings(Record):
    tokens: Annotated[Row[Annotated[Row[I32], MAX_TOKENS]], MAX_PLAYERS]
    records: Annotated[Row[I32], MAX_TOKENS]  # the count that a title was last won with
    record_times: Annotated[Row[I16], MAX_TOKENS]


class Dice(Record):
    """By `Rule.dice`."""

    rolls: Annotated[Row[I32], MAX_RULES + MAX_BAGS]
    out: Annotated[Row[I64], MAX_BAGS]  # the faces that have been drawn from a bag, as bits


class Trail(Record):
    """The tiles on which a piece has been in its present walk, as bits."""

    words: Annotated[Row[I64], MAX_TILES // 64]


class Flow(Record):
    stage: I8
    first_figure: I8  # 1 + the kind that was put or recalled in this turn, or 0
    figure_step_used: Flag
    has_ended: Flag  # the rules of the turn's end have had their say
    at_end: Flag  # of the game
    has_recalled: Flag  # in place of the turn's figure
    may_follow: Flag  # a rule has taken the turn's figure step, and a second figure is yet to be offered
    has_followers: Flag  # rules have been called by others
    has_due: Flag  # some figures are to be scored
    acts: I16  # counts what rules have put, removed and made due
    roll: I16  # of the call that is being counted
    face: I8  # that came up last
    entry: I16  # under which things are being noted as found; 0 while none are
    calls: I16
    firings: I16
    found: I16
    fired: Annotated[Row[I64], MAX_PLAYERS]  # the rules of this turn, as bits


class Ledger(Record):
    flow: Flow
    holdings: Holdings
    dice: Dice
    trails: Annotated[Row[Trail], MAX_PIECE_KINDS]
    calls: Annotated[Row[Call], MAX_CALLS]
    firings: Annotated[Row[Firing], MAX_FIRINGS]  # kept as long as the scorings are
    found: Annotated[Row[Found], MAX_FOUND]


class Region(Record):
    """Working space: the tiles that a count looks at, and the segments of each."""

    count: I64
    tiles: Annotated[Row[I16], MAX_TILES]
    own: Annotated[Row[I32], MAX_TILES]  # by tile: where figures count
    near: Annotated[Row[I32], MAX_TILES]  # by tile: where markings and features count; 0 for a tile outside


@kernel
def copy_ledger(target: Ledger, source: Ledger, rules: Rules) -> None:
    target.flow = source.flow
    if rules.token_count:
        target.holdings = source.holdings
    if rules.has_dice:
        target.dice = source.dice
    copy_front(target.trails, source.trails, rules.piece_count)
    copy_front(target.calls, source.calls, source.flow.calls)
    copy_front(target.firings, source.firings, source.flow.firings)
    copy_front(target.found, source.found, source.flow.found)
