"""What the rules would do if an event came. The engine makes the calls and counts; they are only added up here."""

from typing import Annotated

from sim.core.board import cell_at, step_x, step_y, tile_at
from sim.core.counting import add_up, all_hold, finds_figure
from sim.core.effects import is_spent, seats_called
from sim.core.jit import F64, I64, Flag, Record, Row, bits, inline, kernel, lowest, popcount
from sim.core.laying import things_on
from sim.core.layout import MAX_TERMS, NONE, Rules
from sim.core.places import figure_count, nth_figure
from sim.core.regions import fields_of, gather, is_building, turned
from sim.core.rule_layout import (
    CELLS,
    DONE,
    EACH_FED,
    EACH_FIGURE,
    EACH_MARKING,
    EACH_PIECE,
    EACH_TILE,
    FEATURE,
    GAME_END,
    LINES,
    NOWHERE,
    ON_FEATURE,
    OPEN,
    OWN_QUADRANT,
    SEND,
    TOKEN_HOLDERS,
    WHOLE_MAP,
    Span,
    Term,
)
from sim.core.rule_state import Call, Place
from sim.core.state import MAX_CELLS, Game
from sim.core.worth import count_bordering
from strategies.core.learned import IN_CELLS, IN_FEATURE, LATER, LOOSE, ON_LINES, ON_MAP, SENDS, Amounts, Function, add
from strategies.core.value.standings import Stance
from strategies.core.value.tokens import USUAL_SIZE, Tokens, effects_worth


class Density(Record):
    decision: I64
    of_deck: F64


class Watch(Record):
    """The things that look at a cell of the frontier, as bits."""

    any_tile: I64
    this_tile: I64  # those that the tile in hand would bring something


class Prospects(Record):
    function: Function
    tokens: Tokens
    foresight: Flag
    loose: I64  # the pieces that anybody may move in any turn
    decision: I64  # counts them
    watcher: I64  # the bit of the thing that is being read; 0 on a table that is not the decision's own
    densities: Annotated[Row[Density], MAX_TERMS]
    watches: Annotated[Row[Watch], MAX_CELLS]


@inline
def is_on_tiles(term: Term) -> bool:
    return term.what in (EACH_TILE, EACH_MARKING)


@kernel
def deck_density(prospects: Prospects, game: Game, rules: Rules, index: int) -> float:
    """What a usual one of the unseen tiles adds to a count of tiles or markings."""
    known = prospects.densities[index]
    if known.decision != prospects.decision:
        total = 0
        for kind in range(rules.kind_count):
            total += game.unseen[kind] * things_on(rules.kinds[kind], rules.terms[index]) if game.unseen[kind] else 0
        known.decision, known.of_deck = prospects.decision, total / max(1, game.now.left)
    return known.of_deck


@inline
def watch_cell(prospects: Prospects, game: Game, x: int, y: int, brings: bool) -> None:
    slot = cell_at(game, x, y) if prospects.watcher else NONE
    if slot >= 0:
        prospects.watches[slot].any_tile |= prospects.watcher
        prospects.watches[slot].this_tile |= prospects.watcher * brings


@kernel
def _room(
    prospects: Prospects, amounts: Amounts, game: Game, rules: Rules, term: Term, place: Place, pays: bool
) -> tuple[int, int, int]:
    """Where a count may grow, by how many tiles, and about how many it has. Those cells are watched."""
    centre, where, held = game.tiles[place.tile], term.where, game.now.tile
    brings = pays and prospects.watcher != 0 and held >= 0
    brings = brings and (not is_on_tiles(term) or things_on(rules.kinds[held], term) > 0)
    amounts.is_far |= term.across_gaps or (term.what == EACH_PIECE and where != FEATURE)
    if where == CELLS or (where == FEATURE and is_building(place)):
        gaps, cells = 0, term.cell_count if where == CELLS else 9
        for index in range(cells):
            dx, dy = index % 3 - 1, index // 3 - 1
            if where == CELLS:
                dx, dy = turned(term.cells[index].x, term.cells[index].y, centre.rot)
            gaps += tile_at(game, centre.x + dx, centre.y + dy) < 0
            watch_cell(prospects, game, centre.x + dx, centre.y + dy, brings)
        return IN_CELLS, gaps, cells - gaps
    if where == LINES:
        for side in bits(term.directions if prospects.watcher else 0):
            x, y = centre.x + 0, centre.y + 0
            while tile_at(game, x, y) >= 0:
                x, y = x + step_x(side), y + step_y(side)
            watch_cell(prospects, game, x, y, brings)
        return ON_LINES, popcount(term.directions), USUAL_SIZE
    amounts.is_far |= where not in (NOWHERE, FEATURE, ON_FEATURE)
    amounts.is_sized |= where != NOWHERE and term.what not in (EACH_MARKING, EACH_FIGURE)
    if where in (WHOLE_MAP, OWN_QUADRANT):
        return ON_MAP, game.now.left, game.count.tiles + USUAL_SIZE
    return IN_FEATURE, int(where != NOWHERE), USUAL_SIZE


@kernel
def _cities_to_come(game: Game, rules: Rules, place: Place) -> int:
    fields, game.stamp = fields_of(game, rules, place), game.stamp + 1
    root = game.root[game.tiles[place.tile].first + lowest(fields)] if fields else 0
    return count_bordering(game, root, rules.terrains[rules.field].counts, False)


@kernel
def add_count(
    prospects: Prospects,
    amounts: Amounts,
    game: Game,
    rules: Rules,
    terms: Span,
    place: Place,
    seat: int,
    kinds: int,
    stake: float,
) -> tuple[int, float]:
    """Add its points to some kinds, with what it may yet find. Returns its things, and the points with all of that."""
    things, points = add_up(game, rules, terms, place, seat)
    hoped = 1.0 * points
    for kind in bits(kinds):
        add(amounts, kind, stake * points)
    for index in range(terms.first, terms.end):
        term = rules.terms[index]
        growth, room, seen = _room(prospects, amounts, game, rules, term, place, True)
        if term.points and room and prospects.foresight:
            each = deck_density(prospects, game, rules, index) / term.for_every if is_on_tiles(term) else 0.0
            each = each if is_on_tiles(term) else things / max(1, seen)
            each = each + _cities_to_come(game, rules, place) if term.what == EACH_FED else each
            more = term.points * min(room * each, max(0.0, 1.0 * (term.up_to - things)))
            hoped += more
            for kind in bits(kinds & (2 << LATER) - 1):
                add(amounts, kind + growth * (kind < LATER), stake * more)
    return things, hoped


@kernel
def _add_sending(amounts: Amounts, stance: Stance, game: Game, rules: Rules, call: Call, seat: int) -> None:
    term = rules.terms[rules.rules[call.rule].act.aim]
    gather(game, rules, term, call.place, OPEN | DONE)
    for number in range(figure_count(game)):
        figure = nth_figure(game, number)
        if figure.tile != call.place.tile and finds_figure(game, rules, term, figure, seat):
            size = game.features[game.root[figure.segment]].tiles if figure.segment else figure.inner
            add(amounts, SENDS, -stance.stake[1 << figure.seat] * size)


@kernel
def _add_call(
    prospects: Prospects, amounts: Amounts, stance: Stance, game: Game, rules: Rules, call: Call, kinds: int
) -> None:
    rule, tokens = rules.rules[call.rule], prospects.tokens
    if rule.who == TOKEN_HOLDERS and rule.when == GAME_END:
        pay = add_count(prospects, amounts, game, rules, rule.counts, call.place, stance.me, 0, 0.0)[1]
        tokens.holder_pay[rule.holders_of] += pay
        return
    is_loose = prospects.foresight and (rule.at_pieces | rule.at_figures.beside) & prospects.loose != 0
    kinds, share = (1 << LOOSE, 1.0 / (game.players - 1)) if is_loose else (kinds, 1.0)
    for index in range(rule.conditions.first, rule.conditions.end):
        _room(prospects, amounts, game, rules, rules.terms[index], call.place, False)
    for seat in bits(seats_called(game, rules, rule, call)):
        if rule.limit and is_spent(game, rules, call.rule, seat):
            continue
        if not all_hold(game, rules, rule.conditions, call.place, seat):
            continue
        stake = stance.stake[1 << seat] * rule.usual_roll * share
        things = add_count(prospects, amounts, game, rules, rule.counts, call.place, seat, kinds, stake)[0]
        worth = effects_worth(tokens, prospects.function, stance, game, rules, rule, seat, things) if things else 0.0
        for kind in bits(kinds):
            add(amounts, kind, worth * share)
        if things and rule.act.what == SEND and not rule.may:
            _room(prospects, amounts, game, rules, rules.terms[rule.act.aim], call.place, False)
            _add_sending(amounts, stance, game, rules, call, seat)


@kernel
def add_calls(
    prospects: Prospects, amounts: Amounts, stance: Stance, game: Game, rules: Rules, first: int, kinds: int
) -> None:
    """Those that were made only to be weighed, which are taken back."""
    for index in range(first, game.ledger.flow.calls):
        _add_call(prospects, amounts, stance, game, rules, game.ledger.calls[index], kinds)
    game.ledger.flow.calls = first
