"""Taking steps back, and what they changed.

`remember` comes before a move, and keeps only what that move can touch: all but the map, and of the map the cells and
features around a placement. So the steps themselves pay nothing for it. It covers the decisions that follow within the
turn too, as long as they lay or shift no further tile.
"""

from typing import Annotated

from sim.core.board import cell_at, step_x, step_y
from sim.core.decisions import effect_of
from sim.core.jit import I8, I16, I32, I64, Flag, Record, Row, bits, clear, copy_front, kernel
from sim.core.layout import MOVE, NONE, PLACING, PORTS, ROTATE, Rules
from sim.core.moves import cell_of, subject_of
from sim.core.places import figure_count, nth_figure, subject_of_figure
from sim.core.state import ALL_FIGURES, Game, Standing, copy_all_but_map, copy_game, grid_index, strength_of
from sim.limits import MAX_PILES, MAX_PLAYERS, MAX_SEGMENTS, MAX_TOKENS

TILE, FEATURE, FIGURE, POINTS, TOKENS, PIECE = range(6)
MAX_CHANGES = 1 + MAX_SEGMENTS + 2 * ALL_FIGURES + MAX_PLAYERS * (1 + MAX_TOKENS) + 2 * MAX_PILES


class Undo(Record):
    shifted: I16  # a tile that is turned or moved, which rebuilds the map; or NONE
    lays: Flag
    root_count: I64
    roots: Annotated[Row[I16], PORTS]
    slot_count: I64
    slots: Annotated[Row[I16], 5]
    before: Game  # of its map, only those roots and slots


class Change(Record):
    """| kind | subject | amount |
    |---|---|---|
    | TILE, laid or shifted | the tile | |
    | FEATURE that this tile is now part of | its root | |
    | FIGURE of a seat, which a move names by `figure` | its tile | 1 if it came, -1 if it left |
    | POINTS, TOKENS of a seat | the token | the gain |
    | PIECE, for a pile that is not as it was, or stands beside a figure | its tile | 1 as it is, -1 as it was |
    """

    kind: I8
    seat: I8
    subject: I16
    figure: I16
    amount: I32


class Changes(Record):
    count: I64
    all: Annotated[Row[Change], MAX_CHANGES]


@kernel
def _keep_cell(undo: Undo, game: Game, slot: int) -> None:
    undo.slots[undo.slot_count], undo.before.cells[slot] = slot, game.cells[slot]
    undo.slot_count += 1


@kernel
def remember(undo: Undo, game: Game, rules: Rules, move: int) -> None:
    before, effect = undo.before, effect_of(game, rules, move)
    undo.shifted = subject_of(move) if effect in (ROTATE, MOVE) else NONE
    undo.lays, undo.root_count, undo.slot_count = effect == PLACING, 0, 0
    if undo.shifted != NONE:
        copy_game(before, game, rules)
        return
    copy_all_but_map(before, game, rules)
    copy_front(before.links, game.links, game.count.segments * rules.teams)  # tasks may mark any finished feature
    if undo.lays:
        cell = game.cells[cell_of(move)]
        _keep_cell(undo, game, cell_of(move))
        for side in range(4):
            slot = cell_at(game, cell.x + step_x(side), cell.y + step_y(side))
            if slot >= 0:
                _keep_cell(undo, game, slot)
        for port in bits(cell.ports):
            root = undo.roots[undo.root_count] = game.root[cell.across[port]]
            before.features[root], before.links[root] = game.features[root], game.links[root]
            undo.root_count += 1


@kernel
def _lift_tile(undo: Undo, game: Game) -> None:
    """Joining two rings of segments swaps the successors of their roots, so putting those back parts them."""
    before, tile = undo.before, game.tiles[undo.before.count.tiles]
    for side in range(4):
        if cell_at(game, tile.x + step_x(side), tile.y + step_y(side)) >= 0:
            game.grid[grid_index(tile.x + step_x(side), tile.y + step_y(side))] = 0
    for index in range(undo.slot_count):
        slot = undo.slots[index]
        game.cells[slot] = before.cells[slot]
        game.grid[grid_index(before.cells[slot].x, before.cells[slot].y)] = -1 - slot
    for index in range(undo.root_count):
        root = undo.roots[index]
        game.features[root], game.links[root] = before.features[root], before.links[root]
    for index in range(undo.root_count):
        root = segment = undo.roots[index]
        for _ in range(game.features[root].length * (game.root[root] != root)):
            game.root[segment], segment = root, game.links[segment].next
    for word in range(before.count.words, game.count.words):
        clear(game.frontier[word])


@kernel
def _lift_strengths(game: Game) -> None:
    for index in range(game.count.figures):
        game.features[game.root[game.figures[index].segment]].strength = 0


@kernel
def take_back(undo: Undo, game: Game, rules: Rules) -> None:
    """Make the game as it was remembered. Who draws from secrets in a step keeps a copy of them."""
    before = undo.before
    if undo.shifted != NONE:
        copy_game(game, before, rules)
        return
    _lift_strengths(game)
    if undo.lays:
        _lift_tile(undo, game)
    copy_front(game.links, before.links, before.count.segments * rules.teams)
    copy_all_but_map(game, before, rules)
    _lift_strengths(game)
    for index in range(game.count.figures):
        game.features[game.root[game.figures[index].segment]].strength += strength_of(rules, game.figures[index])


@kernel
def _note(changes: Changes, kind: int, seat: int, subject: int, amount: int) -> Change:
    change = changes.all[changes.count]
    change.kind, change.seat, change.subject, change.amount = kind, seat, subject, amount
    changes.count += amount != 0 or kind in (TILE, FEATURE)
    return change


@kernel
def _alike(game: Game, figure: Standing, among: int) -> int:
    """Among the first few figures. A rule may put several on one spot in a turn."""
    found = 0
    for number in range(among):
        other = nth_figure(game, number)
        there = other.tile == figure.tile and other.segment == figure.segment and other.claim == figure.claim
        found += there and other.seat == figure.seat and other.kind == figure.kind and other.since == figure.since
    return found


@kernel
def _note_figures(changes: Changes, game: Game, other: Game, amount: int) -> None:
    """Those that the other table lacks."""
    for number in range(figure_count(game)):
        figure = nth_figure(game, number)
        there = _alike(other, figure, figure_count(other))
        if there == 0 or _alike(game, figure, number) >= there:
            _note(changes, FIGURE, figure.seat, figure.tile, amount).figure = subject_of_figure(game, number)


@kernel
def _note_piles(changes: Changes, game: Game, other: Game, rules: Rules, amount: int) -> None:
    for index in range(game.count.piles):
        pile, twin = game.piles[index], other.piles[index]
        is_same = pile.kind == twin.kind and pile.tile == twin.tile and pile.segment == twin.segment
        if (
            index >= other.count.piles
            or not is_same
            or pile.count != twin.count
            or rules.pieces[pile.kind].beside_figure
        ):
            _note(changes, PIECE, NONE, pile.tile, amount)


@kernel
def list_changes(changes: Changes, undo: Undo, game: Game, rules: Rules) -> None:
    """Since the game was remembered."""
    before, changes.count = undo.before, 0
    tile = before.count.tiles if undo.lays else undo.shifted
    if tile != NONE:
        _note(changes, TILE, NONE, tile, 0)
        game.stamp += 1
        for index in range(rules.kinds[game.tiles[tile].kind].segment_count):
            root = game.root[game.tiles[tile].first + index]
            if game.seen[root] != game.stamp:
                game.seen[root] = game.stamp
                _note(changes, FEATURE, NONE, root, 0)
    _note_figures(changes, before, game, -1)
    _note_figures(changes, game, before, 1)
    if game.ledger.flow.acts != before.ledger.flow.acts or game.count.piles != before.count.piles:
        _note_piles(changes, before, game, rules, -1)
        _note_piles(changes, game, before, rules, 1)
    for seat in range(game.players):
        _note(changes, POINTS, seat, NONE, game.seats[seat].score - before.seats[seat].score)
        has, had = game.ledger.holdings.tokens[seat], before.ledger.holdings.tokens[seat]
        for token in range(rules.token_count):
            _note(changes, TOKENS, seat, token, has[token] - had[token])
