"""Which placements a mechanism has a say in. A trial cannot value those, and the others need no more than a trial."""

from typing import Annotated

from sim.core.board import distance, tile_at, tiles_within
from sim.core.jit import I16, I64, Flag, Record, Row, bits, inline, kernel, local, popcount
from sim.core.laying import things_on
from sim.core.layout import MIDDLE_PORTS, Kind, Rules
from sim.core.places import has_any, is_named, kind_of, marks_of_feature
from sim.core.placing import roles_on_offer
from sim.core.preview import Surroundings, ends_after, group_of, look_around
from sim.core.regions import turned
from sim.core.rule_layout import (
    ANYONES,
    CELLS,
    COMPLETED,
    EACH_FEATURE,
    EACH_FIGURE,
    EACH_MARKING,
    EACH_TILE,
    EXTENDED,
    FEATURE,
    HOLDERS,
    LAID,
    LINES,
    MOST,
    MOVER,
    ONCE,
    OWNER,
    PLACED,
    SCORED,
    TURN_END,
    Rule,
    Span,
)
from sim.core.state import ALL_FIGURES, Cell, Game
from strategies.core.value.counts import Watch
from strategies.core.value.modifiers import followers_named
from strategies.core.value.pending import Pending, needed_markings

# What a placement needs, each more than the one before.
NO_EVENT = 0
SAME_EVENT = 1  # rules fire, but alike for each such placement: the best of them by their trials are valued
OWN_EVENT = 2  # it is valued with the figure that its trial prefers
EACH_FIGURE_TOO = 3  # it is valued with each figure


class Extending(Record):
    """The feature of a figure that a rule on extending names."""

    root: I16
    need: I16


class Triggers(Record):
    """What sets off a rule in this turn."""

    least: I64  # what every placement of the tile needs
    by_spot: Flag  # a rule changes what some spot or figure is worth, so the best move with each is valued
    prized: I64  # the markings that change what a road or city is worth to its holders, by lying on it
    prized_beside: I64  # and by lying on its tiles
    finishing: I64  # the terrains whose finishing fires a rule
    marked: I64  # and the markings with which that of others does
    marked_terrains: I64  # those others
    buildings: I64
    roles: I64
    extending_count: I64
    extending: Annotated[Row[Extending], ALL_FIGURES]


@inline
def _is_uniform(rules: Rules, rule: Rule) -> bool:
    """Whether it does the same wherever it fires."""
    counts_nothing = rule.counts.end == rule.counts.first + 1 and rules.terms[rule.counts.first].what == ONCE
    return counts_nothing and rule.conditions.first == rule.conditions.end and rule.home < 0 and rule.who == MOVER


@kernel
def _note_finishing(triggers: Triggers, rules: Rules, rule: Rule) -> None:
    needed = needed_markings(rules, rule)
    triggers.marked |= needed | rule.of.markings
    triggers.marked_terrains |= rule.of.terrains if rule.has_subject and rule.of.markings == 0 else -1
    triggers.finishing |= 0 if needed else rule.of.terrains if rule.has_subject else rules.claimed_terrains
    triggers.buildings, triggers.roles = triggers.buildings | rule.of.markings, triggers.roles | rule.of_roles


@kernel
def _note_extending(triggers: Triggers, game: Game, rules: Rules) -> None:
    triggers.extending_count = 0
    for number in range(game.count.figures if rules.on[EXTENDED] else 0):
        figure, noted = game.figures[number], triggers.extending[triggers.extending_count]
        noted.root, noted.need = game.root[figure.segment], NO_EVENT
        for index in bits(rules.on[EXTENDED]):
            rule = rules.rules[index]
            is_own = rule.who != MOVER or figure.seat == game.now.seat
            if rule.at_figure and is_own and is_named(rule.at_figures, figure):
                noted.need = max(noted.need, SAME_EVENT if _is_uniform(rules, rule) else OWN_EVENT)
        triggers.extending_count += noted.need != NO_EVENT


@kernel
def _counts_figures(rules: Rules, terms: Span) -> bool:
    found = False
    for index in range(terms.first, terms.end):
        term = rules.terms[index]
        found |= term.what == EACH_FIGURE or (term.what == EACH_FEATURE and term.whose != ANYONES)
    return found


@kernel
def _note_claiming(triggers: Triggers, rules: Rules, rule: Rule, kind: Kind) -> None:
    """What a rule should later do for a follower that is put now, which no trial sees."""
    on_figure = rule.who == OWNER or (rule.at_figure and rule.at_figures.kinds & rules.followers != 0)
    counted = _counts_figures(rules, rule.counts) or _counts_figures(rules, rule.conditions)
    if not (on_figure or counted or rule.who in (HOLDERS, MOST)) or (on_figure and rule.at_markings != 0):
        return
    needed = needed_markings(rules, rule)
    triggers.prized, triggers.prized_beside = triggers.prized | rule.of.markings, triggers.prized_beside | needed
    anywhere = not rule.has_subject or followers_named(rules, rule) != 0
    triggers.by_spot |= needed == 0 and (anywhere or rule.of.terrains & kind.terrains != 0)


@kernel
def _for_every_placement(rules: Rules, rule: Rule, kind: Kind) -> int:
    if kind.marks & (rule.at_markings | rule.of.markings | rules.terms[rule.counts.first].origin):
        return EACH_FIGURE_TOO
    if rule.when == PLACED and rule.at_markings == 0:
        return EACH_FIGURE_TOO
    on_tile = (
        rule.when == LAID and rule.at_markings == 0 and (not rule.has_subject or has_any(rule.of, kind.terrains, 0))
    )
    on_any = rule.when == EXTENDED and (not rule.at_figure or rule.of.markings | rule.of_roles != 0)
    at_newest = rule.when == TURN_END and not rule.has_subject and not rule.at_figure and rule.at_markings == 0
    if on_tile or on_any or (at_newest and not rule.may and not _is_uniform(rules, rule)):
        return EACH_FIGURE_TOO if rule.late or rule.instead_of_figure else OWN_EVENT
    return NO_EVENT


@kernel
def find_triggers(triggers: Triggers, game: Game, rules: Rules) -> None:
    kind, telling = rules.kinds[game.now.tile], rules.field_markings
    triggers.least = triggers.finishing = triggers.buildings = triggers.roles = triggers.prized_beside = 0
    triggers.by_spot, triggers.prized = False, rules.modifying_markings | rules.endless_markings
    triggers.marked = rules.field_markings | rules.modifying_markings
    triggers.marked_terrains = -1 if triggers.marked else 0
    for index in range(rules.rule_count):
        rule = rules.rules[index]
        if rules.on[rule.when] >> index & 1:
            triggers.least = max(triggers.least, _for_every_placement(rules, rule, kind))
            _note_claiming(triggers, rules, rule, kind)
            if rule.when in (COMPLETED, SCORED):
                _note_finishing(triggers, rules, rule)
    _note_extending(triggers, game, rules)
    for figure in bits(rules.counted_figures):
        telling |= rules.terms[rules.figures[figure].counted.first].markings
    general = game.seats[game.now.seat].figures & rules.modifying_figures & ~rules.special_figures != 0
    for role in bits(roles_on_offer(game, rules, kind)):
        general |= rules.roles[role].has_terms or triggers.roles >> role & 1 != 0
    if general or kind.marks & (telling | triggers.prized | triggers.prized_beside):
        triggers.least = EACH_FIGURE_TOO


@inline
def touches(game: Game, cell: Cell, root: int) -> bool:
    found = False
    for port in bits(cell.ports):
        found |= game.root[cell.across[port]] == root
    return found


@kernel
def _changes_count(watch: Watch, game: Game, rules: Rules, cell: Cell) -> bool:
    term, centre = rules.terms[watch.term], game.tiles[watch.tile]
    if (
        term.what in (EACH_TILE, EACH_MARKING)
        and not watch.any_tile
        and things_on(rules.kinds[game.now.tile], term) == 0
    ):
        return False
    if term.where == LINES:
        return (cell.x == centre.x and term.directions & 1 != 0) or (cell.y == centre.y and term.directions & 2 != 0)
    if term.where == FEATURE:
        return touches(game, cell, watch.root) if watch.root else distance(cell.x - centre.x, cell.y - centre.y) == 1
    for index in range(term.cell_count):
        dx, dy = turned(term.cells[index].x, term.cells[index].y, centre.rot)
        if centre.x + dx == cell.x and centre.y + dy == cell.y:
            return True
    return term.where != CELLS and term.what != EACH_FIGURE


@kernel
def _fills_block(triggers: Triggers, pending: Pending, game: Game, rules: Rules, cell: Cell) -> bool:
    for place in range(9 if triggers.buildings else 0):
        x, y = cell.x + place % 3 - 1, cell.y + place // 3 - 1
        tile = tile_at(game, x, y)
        if tile >= 0 and kind_of(game, rules, tile).marks & triggers.buildings and tiles_within(game, x, y, 1) == 8:
            return True
    for index in range(game.count.posts if triggers.roles | pending.watches.count else 0):
        post = game.posts[index]
        role, there = post.claim - rules.terrain_count, game.tiles[post.tile]
        if rules.roles[role].has_terms or triggers.roles >> role & 1:
            away = distance(there.x - cell.x, there.y - cell.y)
            if (away == 1 and post.inner == 8) or (away == 2 and post.outer == 15):
                return True
    return False


@kernel
def _need_of_prizes(triggers: Triggers, game: Game, rules: Rules, cell: Cell) -> int:
    need = NO_EVENT
    for port in bits(cell.ports & MIDDLE_PORTS):
        root = game.root[cell.across[port]]
        if game.features[root].terrain == rules.field:
            continue
        prizes = marks_of_feature(game, rules, root, False) & triggers.prized
        if prizes or (triggers.prized_beside and marks_of_feature(game, rules, root, True) & triggers.prized_beside):
            need = max(need, OWN_EVENT if game.features[root].strength else EACH_FIGURE_TOO)
    return need


@kernel
def need_of_cell(triggers: Triggers, pending: Pending, game: Game, rules: Rules, cell: Cell) -> int:
    """In any rotation, finishing a road or city aside."""
    need = triggers.least
    if triggers.prized | triggers.prized_beside:
        need = max(need, _need_of_prizes(triggers, game, rules, cell))
    for index in range(pending.watches.count):
        if _changes_count(pending.watches.all[index], game, rules, cell):
            counts_figures = rules.terms[pending.watches.all[index].term].what == EACH_FIGURE
            need = max(need, EACH_FIGURE_TOO if counts_figures else OWN_EVENT)
    for index in range(triggers.extending_count):
        if touches(game, cell, triggers.extending[index].root):
            need = max(need, triggers.extending[index].need)
    return max(need, OWN_EVENT) if _fills_block(triggers, pending, game, rules, cell) else need


@inline
def may_finish(game: Game, rules: Rules, cell: Cell) -> bool:
    found = False
    for port in bits(cell.ports & MIDDLE_PORTS):
        feature = game.features[game.root[cell.across[port]]]
        found |= (feature.open <= popcount(cell.sides)) & (feature.terrain != rules.field)
    return found


@kernel
def finishes_eventfully(triggers: Triggers, pending: Pending, game: Game, rules: Rules, cell: Cell, rot: int) -> bool:
    kind, around = rules.kinds[game.now.tile], local(Surroundings)
    look_around(around, game, cell)
    for segment in bits(kind.shapes[rot].touching[cell.sides] & ~kind.fields):
        segments, leads = group_of(game, around, kind, kind.shapes[rot], segment)
        if ends_after(game, around, kind, kind.shapes[rot], segments, leads):
            continue
        terrain = kind.segments[segment].terrain
        marked = triggers.marked * (triggers.marked_terrains >> terrain & 1)
        if triggers.finishing >> terrain & 1 or kind.marks & marked:
            return True
        for lead in bits(leads):
            if marked and marks_of_feature(game, rules, around.roots[lead], True) & marked:
                return True
            for index in range(pending.root_count):
                if pending.roots[index] == around.roots[lead]:
                    return True
    return False
