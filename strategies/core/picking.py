"""Which placements get a trial, and in which order: the most promising first, until none is left that could win."""

from sim.core.board import fitting_cells
from sim.core.chance import next_word, uniform
from sim.core.jit import apart, bits, inline
from sim.core.layout import Kind, Rules
from sim.core.state import Game
from strategies.core.bounds import bound, prepare_bounds
from strategies.core.glancing import guess, guess_for_cell, prepare_guesses
from strategies.core.outlook import SURE, Glance, Outlook
from strategies.core.role_glances import from_new_roles, from_sites, prepare_roles

# A placement is listed as one number. From the highest bits: its glance in grains, its tie, its place in the list.
PLACE_BITS, TIE_BITS = 14, 12
PLACES = (1 << PLACE_BITS) - 1
TIES = (1 << TIE_BITS) - 1
STRIDE = 4  # placements compared at a time
GRAIN = 2.0**21
TIE = 1e-6  # more than a grain, and all ties together far less than a point
CERTAIN = SURE / 2  # a glance above this earns a trial whatever the others show


@inline
def _rotations_in(game: Game, slot: int) -> int:
    rotations = 0
    for rot in range(4):
        rotations |= (game.frontier[slot >> 6].fits[rot] >> (slot & 63) & 1) << rot
    return rotations


@inline
def _list(glance: Glance, value: float, ties: int, slot: int, rot: int) -> None:
    rank = int((min(max(value, -SURE), SURE) + SURE) * GRAIN + 1.5) << TIE_BITS | ties >> TIE_BITS * rot & TIES
    entry, certain = rank << PLACE_BITS | glance.count, value >= CERTAIN
    glance.spots[glance.count], glance.placements[glance.count] = slot << 2 | rot, entry & certain - 1
    glance.certain[glance.certain_count] = entry
    glance.count += 1
    glance.certain_count += certain


@inline
def _list_guesses(out: Outlook, game: Game, rules: Rules, kind: Kind, slot: int, ties: int) -> None:
    glance, best, most = out.glance, 0, -2 * SURE
    guess_for_cell(out, game, rules, slot)
    for rot in bits(_rotations_in(game, slot)):
        value = guess(out, game, rules, kind, slot, rot)
        best, most = (glance.count, value) if value > most else (best, most)
        _list(glance, value, ties, slot, rot)
    if out.offer.roles != glance.quick_roles and most < CERTAIN:  # the other roles need a trial in each cell
        glance.certain[glance.certain_count], glance.placements[best] = glance.placements[best], 0
        glance.certain_count += 1


@inline
def _list_bounds(out: Outlook, game: Game, rules: Rules, kind: Kind, slot: int, ties: int) -> None:
    glance, cell = out.glance, game.cells[slot]
    role = from_new_roles(out, game, rules, cell.x, cell.y, False) if glance.quick_roles else 0.0
    around = from_sites(out, cell.x, cell.y, 0)
    for rot in bits(_rotations_in(game, slot)):
        gain, option, watching = bound(out, game, rules, kind, cell, rot)
        sites = from_sites(out, cell.x, cell.y, watching) if watching else around
        _list(glance, gain + max(role, option - glance.price) + sites, ties, slot, rot)


@apart
def list_placements(out: Outlook, game: Game, rules: Rules, overlook: float, foresight: bool) -> None:
    """With the tile that was taken up. Where the rules are beyond a glance, every placement is listed as SURE."""
    glance, offer, kind, stream = out.glance, out.offer, rules.kinds[out.trial.kind], out.ranking.stream
    glance.count, glance.certain_count, glance.unsure = 0, 0, out.has_aims or offer.joinable != 0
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
    for word in range(game.count.words):
        for bit in bits(fitting_cells(game.frontier[word])):
            slot, ties = 64 * word + bit, next_word(stream)
            if overlook and uniform(stream) < overlook:
                continue
            if glance.unsure:
                for rot in bits(_rotations_in(game, slot)):
                    _list(glance, SURE, ties, slot, rot)
            elif foresight:
                _list_guesses(out, game, rules, kind, slot, ties)
            else:
                _list_bounds(out, game, rules, kind, slot, ties)
    for place in range(STRIDE):
        glance.placements[glance.count + place] = 0


@inline
def pick(glance: Glance) -> tuple[float, float, int, int]:
    """Take the most promising placement off the list: its glance, its tie, its cell and its rotation."""
    if glance.certain_count:
        glance.certain_count -= 1
        entry, value = glance.certain[glance.certain_count], SURE
    else:
        entry, listed = 0, glance.placements
        for at in range(0, glance.count, STRIDE):
            entry = max(entry, max(max(listed[at], listed[at + 1]), max(listed[at + 2], listed[at + 3])))
        listed[entry & PLACES] = 0
        value = ((entry >> PLACE_BITS + TIE_BITS) - 1) / GRAIN - SURE
    spot = glance.spots[entry & PLACES]
    return value, (entry >> PLACE_BITS & TIES) * TIE, spot >> 2, spot & 3
