"""The reasons for which the rules might add something to a placement, as bits.

A reason only says what a placement comes near, never what that is worth: that is found by making the move.
"""

from typing import Annotated

from sim.core.board import cell_at, tiles_within
from sim.core.jit import I8, I64, Flag, Record, Row, bits, clear_front, inline, kernel, popcount, wrap
from sim.core.layout import MIDDLE_PORTS, Rules
from sim.core.rule_layout import (
    ANYONES,
    CELLS,
    COMPLETED,
    EACH_FEATURE,
    EACH_FIGURE,
    EACH_PIECE,
    EXTENDED,
    HOLDERS,
    LAID,
    LINES,
    MOST,
    OWNER,
    PLACED,
    SCORED,
    TURN_END,
    Span,
)
from sim.core.state import ALL_SEGMENTS, MAX_CELLS, Game
from sim.limits import MAX_TERRAINS
from strategies.core.table.unseen import SCATTER
from strategies.core.value.held import needed_markings
from strategies.core.value.things import Things

RULED, MARKED, HELPED = (
    1,
    2,
    4,
)  # a feature has amounts; lies at a piece or a marking that is counted; could take a helper
ANYWHERE = 1  # the reason that every placement has


class Reasons(Record):
    of_tile: I64  # for laying it in a cell
    of_figure: I64  # for putting a figure on it there


class Stirs(Record):
    is_prepared: Flag
    counted: Annotated[Row[I64], MAX_TERRAINS]  # the markings that matter on or along a feature
    any_counted: I64
    laid_at: I64  # those whose laying calls a rule; -1 where any tile's does
    held_at: I64  # those at which one is called later
    finishing: I64  # the terrains whose finishing may pay even where nobody holds them
    ruled_roles: I64  # those in the general words, and those that a rule may be about
    claims: I64  # those for which a rule may pay wherever they are made
    named_figures: I64  # all but the plain meeples
    minds_bare: Flag  # a rule may take the place of the turn's figure
    laying_matters: Flag  # where the tile in hand goes
    claiming_matters: Flag  # where a figure on it stands
    is_held_at: Flag
    is_counted: Flag
    reasons: Annotated[Row[Reasons], MAX_CELLS]
    flags: Annotated[Row[I8], ALL_SEGMENTS]  # by root


@kernel
def _note_markings(stirs: Stirs, terrains: int, markings: int) -> None:
    stirs.any_counted |= markings
    for terrain in bits(terrains & (1 << MAX_TERRAINS) - 1):
        stirs.counted[terrain] |= markings


@kernel
def _note_counted(stirs: Stirs, rules: Rules, terrains: int, terms: Span) -> None:
    """A count in cells or lines watches its own cells."""
    for index in range(terms.first, terms.end):
        term = rules.terms[index]
        if term.where not in (CELLS, LINES):
            _note_markings(stirs, terrains, term.markings | term.having.markings | term.without.markings)


@kernel
def _counts_figures(rules: Rules, terms: Span) -> bool:
    found = False
    for index in range(terms.first, terms.end):
        found |= rules.terms[index].what == EACH_FIGURE or (
            rules.terms[index].what == EACH_FEATURE and rules.terms[index].whose != ANYONES
        )
    return found


@kernel
def _prepare(stirs: Stirs, rules: Rules) -> None:
    """Once for a rule set."""
    stirs.is_prepared, stirs.named_figures = True, rules.special_figures | rules.modifying_figures
    for kind in range(rules.kind_count):
        for segment in range(rules.kinds[kind].segment_count):
            feature = rules.kinds[kind].segments[segment]
            changing = rules.modifying_markings | rules.field_markings | rules.endless_markings
            _note_markings(stirs, 1 << feature.terrain, feature.special & changing)
    for terrain in bits(rules.settling):
        for index in range(rules.terrains[terrain].tie_break.first, rules.terrains[terrain].tie_break.end):
            stirs.held_at |= rules.terms[index].markings
    for index in range(rules.rule_count):
        rule = rules.rules[index]
        if rules.open_errands >> index & 1:  # they are weighed when their turn comes
            continue
        named, terrains = rule.at_markings | rule.of.markings, rule.of.terrains if rule.has_subject else -1
        _note_counted(stirs, rules, terrains, rule.counts)
        _note_counted(stirs, rules, terrains, rule.conditions)
        is_later = rule.when not in (LAID, PLACED) and not rule.may
        _note_markings(stirs, terrains, (rule.at_markings | rule.not_at) * (is_later and rule.who != OWNER))
        at_any_tile = rule.when in (LAID, EXTENDED, PLACED, TURN_END) and not (named or rule.at_figure or rule.may)
        stirs.laid_at |= named * (rule.when == LAID) | -at_any_tile
        stirs.held_at |= rule.at_markings * is_later | (named or -1) * (rule.when == PLACED)
        stirs.finishing |= terrains * (rule.when in (COMPLETED, SCORED) and rule.who not in (HOLDERS, OWNER))
        stirs.ruled_roles |= rule.of_roles | -(rule.of.markings != 0 and rule.when in (COMPLETED, SCORED))
        is_any = rule.at_figures.kinds & rules.followers == rules.followers
        needs_piece = rule.at_pieces | rule.at_figures.beside != 0 or rules.terms[rule.counts.first].what == EACH_PIECE
        stirs.named_figures |= rule.at_figures.kinds * (rule.at_figure and not is_any)
        on_figures = rule.who in (HOLDERS, OWNER, MOST) or _counts_figures(rules, rule.counts)
        on_figures = is_any if rule.at_figure else on_figures or _counts_figures(rules, rule.conditions)
        stirs.claims |= terrains * (on_figures and needed_markings(rules, rule) == 0 and not needs_piece)
        stirs.minds_bare |= rule.instead_of_figure
    for figure in bits(rules.counted_figures):
        _note_counted(stirs, rules, rules.figures[figure].terrains, rules.figures[figure].counted)
    for index in range(rules.claim_count - rules.terrain_count):
        role = rules.roles[index]
        stirs.ruled_roles |= role.has_terms << index
        for stage in range(role.stage_count + 1 if role.has_terms else 0):
            _note_counted(stirs, rules, -1, (role.stages[stage] if stage < role.stage_count else role.end).terms)


@inline
def _bit(thing: int) -> int:
    """Any but ANYWHERE and the sign."""
    return 2 << (wrap(thing * SCATTER) >> 32 & 0xFFFF) * 62 // 0x10000


@kernel
def _flag_features(stirs: Stirs, things: Things, game: Game, rules: Rules) -> None:
    clear_front(stirs.flags, game.count.segments)
    helpers = 0
    for helper in bits(game.seats[game.now.seat].figures & rules.special_figures):
        helpers |= rules.figures[helper].terrains * rules.figures[helper].beside_own
    for index in range(game.count.figures):
        figure, root = game.figures[index], game.root[game.figures[index].segment]
        stirs.flags[root] |= RULED * (things.of_features[things.number[root]].kinds | rules.settling != 0)
        stirs.flags[root] |= HELPED * (figure.seat == game.now.seat and helpers >> figure.claim & 1 != 0)
    for index in range(game.count.piles):
        pile = game.piles[index]
        first, count = game.tiles[pile.tile].first, rules.kinds[game.tiles[pile.tile].kind].segment_count
        for segment in range(first, first + count * (rules.dangerous_pieces >> pile.kind & 1 == 0)):
            stirs.flags[game.root[segment]] |= MARKED * (pile.segment in (0, segment))
    for index in range(game.count.posts):
        tile = game.tiles[game.posts[index].tile]
        for segment in range(rules.kinds[tile.kind].segment_count if things.of_posts[index].is_far else 0):
            stirs.flags[game.root[tile.first + segment]] |= RULED
    for index in range(game.count.tiles if stirs.any_counted | rules.finished_markings else 0):
        tile, kind = game.tiles[index], rules.kinds[game.tiles[index].kind]
        for segment in range(kind.segment_count if kind.marks & stirs.any_counted else 0):
            is_marked = kind.marks & stirs.counted[kind.segments[segment].terrain] != 0
            stirs.flags[game.root[tile.first + segment]] |= MARKED * is_marked
        lacks_one = kind.marks & rules.finished_markings and tiles_within(game, tile.x, tile.y, 1) == 8
        for cell in range(9 if lacks_one else 0):
            slot = cell_at(game, tile.x + cell % 3 - 1, tile.y + cell // 3 - 1)
            things.supplies.prospects.watches[max(slot, 0)].this_tile |= _bit(index) * (slot >= 0)


@kernel
def find_stirs(stirs: Stirs, things: Things, game: Game, rules: Rules, roles: int) -> None:
    """For the tile in hand, which offers some roles. After `read_things`."""
    if not stirs.is_prepared:
        _prepare(stirs, rules)
    marks, figures = rules.kinds[game.now.tile].marks, game.seats[game.now.seat].figures
    stirs.laying_matters = stirs.laid_at == -1 or marks & stirs.laid_at != 0
    stirs.is_held_at, stirs.is_counted = (
        stirs.held_at == -1 or marks & stirs.held_at != 0,
        marks & stirs.any_counted != 0,
    )
    stirs.claiming_matters = (stirs.is_held_at and figures != 0) or roles & stirs.ruled_roles != 0
    _flag_features(stirs, things, game, rules)
    for word in range(game.count.words):
        sets = game.frontier[word]
        for bit in bits(sets.fits[0] | sets.fits[1] | sets.fits[2] | sets.fits[3]):
            slot, of_tile, of_figure = 64 * word + bit, ANYWHERE, ANYWHERE
            for port in bits(game.cells[slot].ports):
                root = game.root[game.cells[slot].across[port]]
                feature, flags = game.features[root], stirs.flags[root]
                brings = marks & stirs.counted[feature.terrain] != 0 and (feature.strength != 0 or flags & RULED != 0)
                of_tile |= _bit(root) * (brings or (flags & RULED != 0 and feature.terrain != rules.field))
                may_pay = flags & MARKED != 0 or stirs.claims >> feature.terrain & 1 != 0
                is_prize = may_pay and feature.strength == 0 and figures != 0
                of_figure |= _bit(root) * (is_prize or flags & HELPED != 0)
            for watcher in bits(things.supplies.prospects.watches[slot].this_tile):
                of_tile |= _bit(-1 - watcher)
            stirs.reasons[slot].of_tile, stirs.reasons[slot].of_figure = of_tile, of_figure


@inline
def reasons_for(stirs: Stirs, game: Game, rules: Rules, slot: int, rot: int) -> int:
    """Those of the cell, and each road or city that the placement may finish to some effect."""
    cell, shape, reasons = game.cells[slot], rules.kinds[game.now.tile].shapes[rot], stirs.reasons[slot].of_tile
    for port in bits(cell.ports & MIDDLE_PORTS & ~shape.farmed):
        root = game.root[cell.across[port]]
        ends = shape.sides[shape.at[port]] & ~cell.sides == 0 and game.features[root].open <= popcount(cell.sides)
        matters = stirs.flags[root] & RULED != 0 or stirs.finishing >> game.features[root].terrain & 1 != 0
        reasons |= _bit(root + ALL_SEGMENTS) * (ends and matters)
    return reasons
