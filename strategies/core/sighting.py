"""The first steps of a survey: a record for each feature that matters, a bit for each area, and the holes.

A branch that goes either way costs as much as fifty instructions. So one loop writes each item to a list and moves
on only if it is wanted, and the next loop works through that list.
"""

from sim.core.board import cell_at
from sim.core.jit import bits, clear, inline, kernel, lowest, matching, seldom
from sim.core.layout import AREA, FIELD, MIDDLE_PORTS, Rules
from sim.core.preview import look_around
from sim.core.state import Game
from strategies.core.outlook import DEAD, NO_HOLE, TABLE_AREAS, Hole, Outlook, Prospect
from strategies.core.prospects import add_hole

USUAL_CONTACTS = 5  # copying this many whether needed or not is quicker than a loop that is hard to predict


@inline
def hole_at(game: Game, x: int, y: int) -> int:
    slot = cell_at(game, x, y)
    return NO_HOLE if slot < 0 else slot


@inline
def _bit_of(out: Outlook, area: int, count: int) -> tuple[int, int]:
    """An area's bit, given out at first sight, and the new count of areas."""
    known = out.bits[area]
    new = known.stamp != out.stamp
    known.areas = known.areas & new - 1 | (new & (count < TABLE_AREAS)) << (count & 63)
    known.stamp, known.spare = out.stamp, known.spare & new - 1
    return known.areas, count + new


@inline
def _count_area(out: Outlook, game: Game, area: int) -> None:
    bit, feature = out.bits[area].areas, game.features[area]
    out.of_terrain[feature.terrain] |= bit
    out.census.finished |= bit * (feature.open == 0)
    out.census.unfinished |= bit * (feature.open != 0)


@seldom
def _count_without_bit(out: Outlook, game: Game, rules: Rules, field: int, area: int) -> None:
    if game.features[area].open == 0 and out.bits[area].spare >> (field % 61) & 1 == 0:
        out.bits[area].spare |= 1 << (field % 61)
        out.bits[field].spare += game.features[area].terrain == rules.terrains[rules.field].counts


@kernel
def find_borders(out: Outlook, game: Game, rules: Rules) -> None:
    """The newest areas come first, since on a very large map only some get a bit."""
    count = 0
    for index in range(game.count.borders - 1, -1, -1):
        root, area = game.root[game.borders[index].field], game.root[game.borders[index].area]
        out.chosen[count] = area
        bit, count = _bit_of(out, area, count)
        field = out.bits[root]
        seen = -(field.stamp == out.stamp)
        field.stamp, field.areas, field.spare = out.stamp, field.areas & seen | bit, field.spare & seen
        if bit == 0:
            _count_without_bit(out, game, rules, root, area)
    out.area_count = count
    for index in range(min(count, TABLE_AREAS)):
        _count_area(out, game, out.chosen[index])


@seldom
def _add_lone_area(out: Outlook, game: Game, area: int) -> None:
    """One that borders no field."""
    out.area_count = _bit_of(out, area, out.area_count)[1]
    _count_area(out, game, area)
    out.trial.census = out.census


@inline
def _first_look(out: Outlook, game: Game, rules: Rules, root: int) -> None:
    """Its owners are left to be settled."""
    prospect, feature, known = out.prospects[root], game.features[root], out.bits[root]
    form = rules.terrains[feature.terrain].form
    if (known.stamp ^ out.stamp) * (form == AREA):
        _add_lone_area(out, game, root)
    clear(prospect)
    prospect.feature, prospect.form, prospect.lead = feature, form, 1
    prospect.stamp, prospect.becomes, prospect.origin = out.stamp, root, root
    if out.has_aims:
        clear(out.aims.of_prospect[root])
    seen, is_field = -(known.stamp == out.stamp), form == FIELD
    prospect.areas, prospect.spare = known.areas & seen, known.spare & seen & -is_field
    out.roots[out.root_count] = out.fields[out.field_count] = root
    out.root_count += 1 - is_field
    out.field_count += is_field


@kernel
def _late_look(out: Outlook, game: Game, rules: Rules, root: int) -> None:
    _first_look(out, game, rules, root)


@inline
def noted(out: Outlook, game: Game, rules: Rules, root: int) -> Prospect:
    if out.prospects[root].stamp != out.stamp:
        _late_look(out, game, rules, root)
    return out.prospects[root]


@inline
def note_neighbours(out: Outlook, game: Game, rules: Rules, slot: int) -> None:
    """All that a trial without foresight needs of a hole."""
    hole, waiting = out.holes[slot], game.cells[slot].ports
    look_around(hole.around, game, game.cells[slot])
    hole.pattern = 0
    while waiting:
        root = hole.around.roots[lowest(waiting)]
        noted(out, game, rules, root)
        waiting &= ~matching(hole.around.roots, root)


@inline
def _list_contacts(hole: Hole, slot: int) -> None:
    leads = count = 0
    waiting = hole.around.ports
    while waiting:
        contact, root = hole.contacts[count], hole.around.roots[lowest(waiting)]
        ports = matching(hole.around.roots, root)
        waiting &= ~ports
        lead = ports & MIDDLE_PORTS or ports
        lead &= -lead
        contact.slot, contact.root, contact.ports, contact.lead = slot, root, ports, lead
        leads |= lead
        count += 1
    hole.leads, hole.contact_count = leads, count


@inline
def _refresh_holes(out: Outlook, game: Game) -> None:
    count = changed = 0
    for word in range(game.count.words):
        for bit in bits(game.frontier[word].live):
            slot = out.slots[count] = out.chosen[changed] = 64 * word + bit
            hole, cell = out.holes[slot], game.cells[slot]
            changed += look_around(hole.around, game, cell) | (hole.pattern != cell.pattern)
            hole.pattern, hole.counted, hole.alive, hole.held, hole.links = cell.pattern, 0, 0, 0, 0
            count += 1
    out.slot_count = count
    for index in range(changed):
        _list_contacts(out.holes[out.chosen[index]], out.chosen[index])


@inline
def _gather_contacts(out: Outlook) -> int:
    count = 0
    for index in range(out.slot_count):
        hole = out.holes[out.slots[index]]
        for place in range(USUAL_CONTACTS):
            out.contacts[count + place] = hole.contacts[place]
        for place in range(USUAL_CONTACTS, hole.contact_count):
            out.contacts[count + place] = hole.contacts[place]
        count += hole.contact_count
    return count


@inline
def _sight_features(out: Outlook, game: Game, rules: Rules, contacts: int) -> int:
    """Keep only the contacts of roads and cities, and return their number."""
    new = kept = 0
    for index in range(contacts):
        contact = out.contacts[index]
        root = out.chosen[new] = contact.root
        new += out.prospects[root].stamp != out.stamp
        out.prospects[root].stamp = out.stamp
        out.holes[contact.slot].held |= contact.lead * (game.features[root].strength != 0)
        out.contacts[kept] = contact
        kept += game.features[root].terrain != rules.field
    for index in range(new):
        _first_look(out, game, rules, out.chosen[index])
    return kept


@kernel
def look_at_holes(out: Outlook, game: Game, rules: Rules) -> None:
    """Note every feature at the frontier, and the effort that each hole adds to its roads and cities."""
    _refresh_holes(out, game)
    for index in range(_sight_features(out, game, rules, _gather_contacts(out))):
        contact = out.contacts[index]
        hole = out.holes[contact.slot]
        effort = add_hole(out, rules, out.prospects[contact.root], hole.pattern, contact.ports & MIDDLE_PORTS)
        hole.effort[lowest(contact.lead) >> 2] = effort
        hole.counted |= contact.lead
        hole.alive |= contact.lead * (effort < DEAD)
    count = 0
    for index in range(out.slot_count):
        out.held_slots[count] = out.slots[index]
        count += out.holes[out.slots[index]].held != 0
    out.held_count = count
