"""The first steps of a survey: a record for each feature that matters, and the holes that each reaches.

A branch that goes either way costs as much as fifty instructions. So one loop writes each item to a list and moves
on only if it is wanted, and the next loop works through that list.
"""

from sim.core.jit import apart, bits, clear, copy_whole, inline, lowest, matching, popcount
from sim.core.layout import AREA, FIELD, Rules
from sim.core.state import Game
from strategies.core.borders import add_lone_area
from strategies.core.holes import borrow_hole, renew_holes
from strategies.core.outlook import DEAD, Outlook, Prospect
from strategies.core.prospects import add_hole, settle_owners


@inline
def _first_look(out: Outlook, game: Game, rules: Rules, root: int) -> bool:
    """Say whether it is a field. Its owners are left to be settled."""
    prospect, feature = out.prospects[root], game.features[root]
    form = rules.terrains[feature.terrain].form
    if form | out.bits[root] == AREA:  # an area without a bit, in one test that seldom holds
        add_lone_area(out, game, root)
    clear(prospect)
    prospect.feature, prospect.form, prospect.lead, prospect.becomes, prospect.origin = feature, form, 1, root, root
    prospect.areas = out.bits[root]
    if out.has_spare:
        prospect.spare = out.spare[root] * (form == FIELD)
    return form == FIELD


@apart
def _note_chosen(out: Outlook, game: Game, rules: Rules, count: int) -> None:
    roots, fields = out.root_count, out.field_count
    for index in range(count):
        root = out.roots[roots] = out.fields[fields] = out.chosen[index]
        is_field = _first_look(out, game, rules, root)
        roots, fields = roots + 1 - is_field, fields + is_field
    out.root_count, out.field_count = roots, fields
    for index in range(count if out.has_aims else 0):
        clear(out.aims.of_prospect[out.chosen[index]])


@inline
def _choose(out: Outlook, root: int, count: int) -> int:
    """Add a root to the chosen if this survey has no record of it yet, and return their new number."""
    out.chosen[count], known = root, out.marks[root].noted
    out.marks[root].noted = 1
    return count + 1 - known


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
    hole, waiting, new = borrow_hole(out, game, slot), game.cells[slot].ports, 0
    while waiting:
        root = hole.around.roots[lowest(waiting)]
        new = _choose(out, root, new)
        waiting &= ~matching(hole.around.roots, root)
    _note_chosen(out, game, rules, new)


@inline
def _gather_holes(out: Outlook, game: Game) -> tuple[int, int]:
    """List the holes, their ends and their contacts, and return the numbers of the last two."""
    count = ends = contacts = 0
    for word in range(game.count.words):
        for bit in bits(game.frontier[word].live):
            slot = out.slots[count] = 64 * word + bit
            hole = out.holes[slot]
            hole.alive = hole.held = hole.links = 0
            copy_whole(out.ends, ends, hole.ends)
            copy_whole(out.contacts, contacts, hole.contacts)
            count, ends, contacts = count + 1, ends + popcount(hole.counted), contacts + popcount(hole.farmed)
    out.slot_count = count
    return ends, contacts


@inline
def _sight(out: Outlook, slot: int, root: int, lead: int, count: int) -> int:
    out.holes[slot].held |= out.marks[root].occupied << lead
    return _choose(out, root, count)


@apart
def _sight_features(out: Outlook, game: Game, rules: Rules) -> int:
    """Return the number of ends."""
    new = held = 0
    ends, contacts = _gather_holes(out, game)
    for index in range(game.count.figures):
        out.marks[game.root[game.figures[index].segment]].occupied = 1
    for index in range(ends):
        new = _sight(out, out.ends[index].slot, out.ends[index].root, out.ends[index].lead, new)
    for index in range(contacts):
        new = _sight(out, out.contacts[index].slot, out.contacts[index].root, out.contacts[index].lead, new)
    for index in range(out.slot_count):
        out.held_slots[held] = out.slots[index]
        held += out.holes[out.slots[index]].held != 0
    out.held_count = held
    _note_chosen(out, game, rules, new)
    return ends


@apart
def look_at_holes(out: Outlook, game: Game, rules: Rules) -> None:
    """Note every feature at the frontier, and the effort that each hole adds to its roads and cities."""
    renew_holes(out, game, rules)
    for index in range(_sight_features(out, game, rules)):
        end = out.ends[index]
        hole, effort = out.holes[end.slot], add_hole(out, rules, out.prospects[end.root], end.question, end.neighbours)
        hole.effort[end.lead >> 2] = effort
        hole.alive |= (effort < DEAD) << end.lead
