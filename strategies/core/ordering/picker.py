"""Handing out the placements, the most promising first."""

from typing import Annotated

from sim.core.jit import I64, LANES, Record, Row, apart, greatest, inline
from sim.core.layout import Rules
from sim.core.state import MAX_CELLS, Game, Stream
from strategies.core.ordering.bound import Bounds, bound_all, prepare_bounds
from strategies.core.ordering.candidates import SURE, Candidates, Offer, list_candidates
from strategies.core.ordering.estimate import Estimates, estimate_all
from strategies.core.ordering.role_estimate import RoleEstimates, prepare_roles
from strategies.core.value.position import ValuedPosition

# A placement is queued as one number. From the highest bits: its estimate in grains, its tie, its place in the list.
PLACE_BITS, TIE_BITS = 14, 12
PLACES = (1 << PLACE_BITS) - 1
TIES = (1 << TIE_BITS) - 1
GRAIN = 2.0**21
TIE = 1e-6  # more than a grain, and all ties together far less than a point
CERTAIN = SURE / 2  # an estimate above this earns a trial whatever the others show


class Picker(Record):
    offer: Offer
    bounds: Bounds
    certain_count: I64
    roles: RoleEstimates
    candidates: Candidates
    estimates: Estimates
    queue: Annotated[Row[I64], 4 * MAX_CELLS]  # 0 for one that is taken off
    certain: Annotated[Row[I64], 4 * MAX_CELLS]


@inline
def _estimate_of(candidates: Candidates, index: int) -> float:
    return SURE if candidates.unsure else candidates.all[index].gain + candidates.all[index].option


@inline
def _enqueue(picker: Picker, first: int, last: int) -> None:
    candidates, count = picker.candidates, picker.certain_count
    for index in range(first, last):
        candidate, value = candidates.all[index], _estimate_of(candidates, index)
        tie = candidates.openings[candidate.opening].ties >> TIE_BITS * candidate.rot & TIES
        rank = int((min(max(value, -SURE), SURE) + SURE) * GRAIN + 1.5) << TIE_BITS | tie
        entry, certain = rank << PLACE_BITS | index, value >= CERTAIN
        picker.queue[index], picker.certain[count] = entry & certain - 1, entry
        count += certain
    picker.certain_count = count


@apart
def _enqueue_with_a_trial_in_each_cell(picker: Picker) -> None:
    candidates = picker.candidates
    for place in range(candidates.opening_count):
        best, last, certain = (
            candidates.openings[place].first,
            candidates.openings[place + 1].first,
            picker.certain_count,
        )
        _enqueue(picker, best, last)
        if picker.certain_count == certain:
            for index in range(best + 1, last):
                best = index if _estimate_of(candidates, index) > _estimate_of(candidates, best) else best
            picker.certain[certain], picker.queue[best] = picker.queue[best], 0
            picker.certain_count += 1


@apart
def order_placements(
    picker: Picker, position: ValuedPosition, game: Game, rules: Rules, stream: Stream, overlook: float, foresight: bool
) -> None:
    """Of the tile on trial. Where the rules are beyond an estimate, every one is queued as SURE."""
    board, posts, candidates, offer = position.board, position.posts, picker.candidates, picker.offer
    unsure = position.tasks.heeded or offer.joinable != 0
    for index in range(posts.count if rules.recallable else 0):
        unsure |= posts.all[index].seat == board.stance.me and rules.figures[posts.all[index].figure].recall
    if not unsure:
        prepare_roles(picker.roles, board, posts, game, rules, offer.roles, foresight)
        unsure = not (foresight or (prepare_bounds(picker.bounds, board, rules) and offer.roles == picker.roles.quick))
    picker.certain_count, candidates.unsure = 0, unsure
    candidates.price = board.stance.prices.last[0] if offer.segments else SURE
    list_candidates(candidates, game, stream, overlook)
    if foresight and not unsure:
        estimate_all(candidates, picker.estimates, picker.roles, position, game, rules)
    elif not unsure:
        bound_all(candidates, picker.bounds, picker.roles, board, posts, game, rules)
    if unsure or offer.roles == picker.roles.quick:
        _enqueue(picker, 0, candidates.count)
    else:  # no estimate tells what the other roles would bring
        _enqueue_with_a_trial_in_each_cell(picker)
    for place in range(LANES):
        picker.queue[candidates.count + place] = 0


@inline
def pick(picker: Picker) -> tuple[float, float, int, int]:
    """Take the most promising placement off the queue: its estimate, its tie, its cell and its rotation."""
    if picker.certain_count:
        picker.certain_count -= 1
        entry, value = picker.certain[picker.certain_count], SURE
    else:
        entry = 0
        for start in range(0, picker.candidates.count, LANES):
            entry = max(entry, greatest(picker.queue, start))
        picker.queue[entry & PLACES] = 0
        value = ((entry >> PLACE_BITS + TIE_BITS) - 1) / GRAIN - SURE
    candidate = picker.candidates.all[entry & PLACES]
    return value, (entry >> PLACE_BITS & TIES) * TIE, candidate.slot, candidate.rot
