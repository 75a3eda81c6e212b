"""The first steps of a survey: a record for each feature that matters, a bit for each area, and the holes.

A branch that goes either way costs as much as fifty instructions. So one loop writes each item to a list and moves
on only if it is wanted, and the next loop works through that list.
"""

from sim.core.board import cell_at
from sim.core.jit import apart, bits, clear, copy_whole, inline, lowest, matching, seldom
from sim.core.layout import AREA, FIELD, MIDDLE_PORTS, Rules, Shape
from sim.core.preview import look_around
from sim.core.state import Game
from strategies.core.outlook import DEAD, NO_HOLE, TABLE_AREAS, Hole, Outlook, Prospect
from strategies.core.prospects import add_hole, settle_owners


@inline
def hole_at(game: Game, x: int, y: int) -> int:
    slot = cell_at(game, x, y)
    return NO_HOLE if slot < 0 else slot


@inline
def pattern_beside(out: Outlook, shape: Shape, side: int) -> int:
    """What the empty cell on one side of the tile on trial would need."""
    return out.holes[out.trial.beside[side]].pattern | shape.edges[side] << 4 * (side ^ 2)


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


@apart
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
def _first_look(out: Outlook, game: Game, rules: Rules, root: int, stamp: int) -> bool:
    """Say whether it is a field. Its owners are left to be settled."""
    prospect, feature, known = out.prospects[root], game.features[root], out.bits[root]
    form = rules.terrains[feature.terrain].form
    if form | (known.stamp == stamp) == AREA:  # an area without a stamp, in one test that seldom holds
        _add_lone_area(out, game, root)
    seen, is_field = -(known.stamp == stamp), form == FIELD
    clear(prospect)
    prospect.feature, prospect.form, prospect.lead, prospect.becomes, prospect.origin = feature, form, 1, root, root
    prospect.areas, prospect.spare = known.areas & seen, known.spare & seen & -is_field
    return is_field


@apart
def _note_chosen(out: Outlook, game: Game, rules: Rules, count: int) -> None:
    roots, fields, stamp = out.root_count, out.field_count, out.stamp
    for index in range(count):
        root = out.roots[roots] = out.fields[fields] = out.chosen[index]
        is_field = _first_look(out, game, rules, root, stamp)
        roots, fields = roots + 1 - is_field, fields + is_field
    out.root_count, out.field_count = roots, fields
    for index in range(count if out.has_aims else 0):
        clear(out.aims.of_prospect[out.chosen[index]])


@inline
def _choose(out: Outlook, root: int, count: int) -> int:
    """Add a root to the chosen if this survey has no record of it yet, and return their new number."""
    out.chosen[count], stamp = root, out.stamps[root]
    out.stamps[root] = out.stamp
    return count + (stamp != out.stamp)


@inline
def noted(out: Outlook, game: Game, rules: Rules, root: int) -> Prospect:
    if _choose(out, root, 0):
        _note_chosen(out, game, rules, 1)
    return out.prospects[root]


@inline
def note_figures(out: Outlook, game: Game, rules: Rules) -> None:
    new = 0
    for index in range(game.count.figures):
        new = _choose(out, game.root[game.figures[index].segment], new)
    _note_chosen(out, game, rules, new)
    for index in range(game.count.figures):
        settle_owners(out, game, rules, out.prospects[game.root[game.figures[index].segment]])


@inline
def note_neighbours(out: Outlook, game: Game, rules: Rules, slot: int) -> None:
    """All that a trial without foresight needs of a hole."""
    hole, waiting, new = out.holes[slot], game.cells[slot].ports, 0
    look_around(hole.around, game, game.cells[slot])
    hole.pattern = 0
    while waiting:
        root = hole.around.roots[lowest(waiting)]
        new = _choose(out, root, new)
        waiting &= ~matching(hole.around.roots, root)
    _note_chosen(out, game, rules, new)


@inline
def _list_contacts(hole: Hole, game: Game, rules: Rules, slot: int) -> None:
    leads = counted = count = 0
    waiting = hole.around.ports
    while waiting:
        contact, root = hole.contacts[count], hole.around.roots[lowest(waiting)]
        ports = matching(hole.around.roots, root)
        waiting &= ~ports
        contact.slot, contact.root, contact.ports = slot, root, ports & MIDDLE_PORTS
        contact.lead, contact.counted = lowest(contact.ports or ports), game.features[root].terrain != rules.field
        leads, counted, count = leads | 1 << contact.lead, counted | contact.counted << contact.lead, count + 1
    hole.leads, hole.counted, hole.contact_count = leads, counted, count


@apart
def _refresh_holes(out: Outlook, game: Game, rules: Rules) -> None:
    count = changed = 0
    for word in range(game.count.words):
        for bit in bits(game.frontier[word].live):
            slot = out.slots[count] = out.chosen[changed] = 64 * word + bit
            hole, cell = out.holes[slot], game.cells[slot]
            changed += look_around(hole.around, game, cell) | (hole.pattern != cell.pattern)
            hole.pattern, hole.alive, hole.held, hole.links = cell.pattern, 0, 0, 0
            count += 1
    out.slot_count = count
    for index in range(changed):
        _list_contacts(out.holes[out.chosen[index]], game, rules, out.chosen[index])


@apart
def _sight_features(out: Outlook, game: Game, rules: Rules) -> int:
    """Leave the contacts of roads and cities in `out.ends`, and return their number."""
    count = new = ends = held = 0
    for index in range(out.slot_count):
        hole = out.holes[out.slots[index]]
        copy_whole(out.contacts, count, hole.contacts)
        count += hole.contact_count
    for index in range(count):
        contact = out.contacts[index]
        new = _choose(out, contact.root, new)
        out.holes[contact.slot].held |= (game.features[contact.root].strength != 0) << contact.lead
        out.ends[ends] = index
        ends += contact.counted
    for index in range(out.slot_count):
        out.held_slots[held] = out.slots[index]
        held += out.holes[out.slots[index]].held != 0
    out.held_count = held
    _note_chosen(out, game, rules, new)
    return ends


@apart
def look_at_holes(out: Outlook, game: Game, rules: Rules) -> None:
    """Note every feature at the frontier, and the effort that each hole adds to its roads and cities."""
    _refresh_holes(out, game, rules)
    for index in range(_sight_features(out, game, rules)):
        contact = out.contacts[out.ends[index]]
        hole = out.holes[contact.slot]
        effort = add_hole(out, rules, out.prospects[contact.root], hole.pattern, contact.ports)
        hole.effort[contact.lead >> 2] = effort
        hole.alive |= (effort < DEAD) << contact.lead
