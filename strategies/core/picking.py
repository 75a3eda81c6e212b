"""Which placements get a trial, and in which order: the most promising first, until none is left that could win."""

from sim.core.board import fitting_cells
from sim.core.chance import next_word, uniform
from sim.core.jit import LANES, apart, bits, greatest, inline
from sim.core.layout import Kind, Rules
from sim.core.state import Game, Stream
from strategies.core.bounds import bound, prepare_bounds
from strategies.core.glancing import guess_all, prepare_guesses
from strategies.core.outlook import SURE, Glance, Outlook
from strategies.core.role_glances import from_new_roles, from_sites, prepare_roles

# A placement is listed as one number. From the highest bits: its glance in grains, its tie, its place in the list.
PLACE_BITS, TIE_BITS = 14, 12
PLACES = (1 << PLACE_BITS) - 1
TIES = (1 << TIE_BITS) - 1
GRAIN = 2.0**21
TIE = 1e-6  # more than a grain, and all ties together far less than a point
CERTAIN = SURE / 2  # a glance above this earns a trial whatever the others show


@inline
def _list_candidates(glance: Glance, game: Game, stream: Stream, overlook: float) -> None:
    openings = count = 0
    for word in range(game.count.words):
        for bit in bits(fitting_cells(game.frontier[word])):
            opening = glance.openings[openings]
            opening.slot, opening.first, opening.ties = 64 * word + bit, count, next_word(stream)
            if overlook and uniform(stream) < overlook:
                continue
            for rot in range(4):
                candidate = glance.candidates[count]
                candidate.opening, candidate.slot, candidate.rot = openings, opening.slot, rot
                count += game.frontier[word].fits[rot] >> bit & 1
            openings += 1
    glance.opening_count, glance.count, glance.openings[openings].first = openings, count, count


@apart
def _bound_all(out: Outlook, game: Game, rules: Rules, kind: Kind) -> None:
    glance = out.glance
    for index in range(glance.opening_count):
        opening, cell = glance.openings[index], game.cells[glance.openings[index].slot]
        opening.option = from_new_roles(out, game, rules, cell.x, cell.y, False) if glance.quick_roles else 0.0
        opening.gain = from_sites(out, cell.x, cell.y, 0)
    for index in range(glance.count):
        candidate = glance.candidates[index]
        opening, cell = glance.openings[candidate.opening], game.cells[candidate.slot]
        gain, option, watching = bound(out, game, rules, kind, cell, candidate.rot)
        candidate.gain = gain + max(opening.option, option - glance.price)
        candidate.option = from_sites(out, cell.x, cell.y, watching) if watching else opening.gain


@inline
def _value(glance: Glance, index: int) -> float:
    return SURE if glance.unsure else glance.candidates[index].gain + glance.candidates[index].option


@inline
def _rank(glance: Glance, first: int, last: int) -> None:
    count = glance.certain_count
    for index in range(first, last):
        candidate, value = glance.candidates[index], _value(glance, index)
        tie = glance.openings[candidate.opening].ties >> TIE_BITS * candidate.rot & TIES
        rank = int((min(max(value, -SURE), SURE) + SURE) * GRAIN + 1.5) << TIE_BITS | tie
        entry, certain = rank << PLACE_BITS | index, value >= CERTAIN
        glance.placements[index], glance.certain[count] = entry & certain - 1, entry
        count += certain
    glance.certain_count = count


@apart
def _rank_with_a_trial_in_each_cell(glance: Glance) -> None:
    for place in range(glance.opening_count):
        best, last, certain = glance.openings[place].first, glance.openings[place + 1].first, glance.certain_count
        _rank(glance, best, last)
        if glance.certain_count == certain:
            for index in range(best + 1, last):
                best = index if _value(glance, index) > _value(glance, best) else best
            glance.certain[certain], glance.placements[best] = glance.placements[best], 0
            glance.certain_count += 1


@apart
def list_placements(out: Outlook, game: Game, rules: Rules, overlook: float, foresight: bool) -> None:
    """With the tile that was taken up. Where the rules are beyond a glance, every placement is listed as SURE."""
    glance, offer, kind = out.glance, out.offer, rules.kinds[out.trial.kind]
    glance.certain_count, glance.unsure = 0, out.has_aims or offer.joinable != 0
    glance.price = out.stance.price[0] if offer.segments else SURE
    if not glance.unsure:
        prepare_roles(out, game, rules, foresight)
        if foresight:
            prepare_guesses(out, game, rules)
        else:
            glance.unsure = offer.roles != glance.quick_roles
            prepare_bounds(out, rules)
    for index in range(out.site_count if rules.recallable else 0):
        glance.unsure |= out.sites[index].seat == out.stance.me and rules.figures[out.sites[index].figure].recall
    _list_candidates(glance, game, out.ranking.stream, overlook)
    if not glance.unsure:
        if foresight:
            guess_all(out, game, rules, kind)
        else:
            _bound_all(out, game, rules, kind)
    if glance.unsure or offer.roles == glance.quick_roles:
        _rank(glance, 0, glance.count)
    else:  # no glance tells what the other roles would bring
        _rank_with_a_trial_in_each_cell(glance)
    for place in range(LANES):
        glance.placements[glance.count + place] = 0


@inline
def pick(glance: Glance) -> tuple[float, float, int, int]:
    """Take the most promising placement off the list: its glance, its tie, its cell and its rotation."""
    if glance.certain_count:
        glance.certain_count -= 1
        entry, value = glance.certain[glance.certain_count], SURE
    else:
        entry, listed = 0, glance.placements
        for start in range(0, glance.count, LANES):
            entry = max(entry, greatest(listed, start))
        listed[entry & PLACES] = 0
        value = ((entry >> PLACE_BITS + TIE_BITS) - 1) / GRAIN - SURE
    candidate = glance.candidates[entry & PLACES]
    return value, (entry >> PLACE_BITS & TIES) * TIE, candidate.slot, candidate.rot
