"""The placements of the tile on trial, and the figures that may go with them."""

from typing import Annotated

from sim.core.board import fitting_cells
from sim.core.chance import next_word, uniform
from sim.core.jit import F64, I8, I16, I64, Flag, Record, Row, bits, inline
from sim.core.layout import NONE, Kind, Rules
from sim.core.placing import allowed_segments, roles_on_offer, segments_for
from sim.core.state import MAX_CELLS, Game, Stream

SURE = 1e4  # an estimate that always earns a trial


class Offer(Record):
    """What the mover may put on the tile."""

    segments: I64
    roles: I64
    joinable: I64  # occupied segments that count too
    must_join: Flag


class Opening(Record):
    """A cell that the tile fits, and what is estimated for it in any rotation."""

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


class Candidates(Record):
    unsure: Flag  # the tile or the rules are such that every one gets a trial
    price: F64  # of a meeple
    opening_count: I64
    count: I64
    openings: Annotated[Row[Opening], MAX_CELLS]
    all: Annotated[Row[Candidate], 4 * MAX_CELLS]


@inline
def make_offer(offer: Offer, game: Game, rules: Rules, kind: Kind, join: int) -> None:
    """`join` is an action to be weighed beside, or NONE."""
    now, allowed = game.now, allowed_segments(game, rules, kind)
    offer.must_join = now.joins != NONE
    offer.segments = 0 if now.has_claimed or offer.must_join else allowed
    offer.roles = 0 if now.has_claimed or offer.must_join else roles_on_offer(game, rules, kind)
    join = now.joins if offer.must_join else join
    offer.joinable = 0 if join == NONE else allowed & segments_for(kind, rules.actions[join].claims)


@inline
def list_candidates(candidates: Candidates, game: Game, stream: Stream, overlook: float) -> None:
    openings = count = 0
    for word in range(game.count.words):
        for bit in bits(fitting_cells(game.frontier[word])):
            opening = candidates.openings[openings]
            opening.slot, opening.first, opening.ties = 64 * word + bit, count, next_word(stream)
            if overlook and uniform(stream) < overlook:
                continue
            for rot in range(4):
                candidate = candidates.all[count]
                candidate.opening, candidate.slot, candidate.rot = openings, opening.slot, rot
                count += game.frontier[word].fits[rot] >> bit & 1
            openings += 1
    candidates.opening_count, candidates.count, candidates.openings[openings].first = openings, count, count
