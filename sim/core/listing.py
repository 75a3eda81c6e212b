"""The legal moves one by one, and why any other is refused."""

from typing import Annotated

from sim.core import refusals
from sim.core.buying import (
    buyable,
    can_replace,
    change_refusal,
    claim_refusal,
    join_refusal,
    purchase_refusal,
    recall_refusal,
)
from sim.core.chance import faces_left
from sim.core.decisions import DRAWN_TILE, HELD_TILE, NEW_SPOT, NOTHING, PLACEMENT, target_of
from sim.core.drawing import can_draw, held_on_offer
from sim.core.errands import errand_at_hand, list_options
from sim.core.figures import second_spots, special_spots
from sim.core.jit import I64, Record, Row, bits, kernel
from sim.core.layout import (
    CHANGE_TASK,
    CHOOSING,
    CLAIM,
    JOIN,
    MOVE,
    OVER,
    PLACING,
    RECALL,
    ROLLING,
    ROTATE,
    Rules,
)
from sim.core.moves import (
    ANSWER,
    BUY,
    DECLINE,
    NO_SPOT,
    ROLE_SPOT,
    SEGMENT_SPOT,
    TAKE_BACK,
    cell_of,
    placement,
    purchase,
    rot_of,
    subject_of,
    verb_of,
    with_figure,
    with_subject,
    with_target,
)
from sim.core.places import figure_count, subject_of_figure
from sim.core.placing import figures_for, placement_refusal, second_refusal, spots_on_offer, take_back_refusal
from sim.core.shifting import (
    carries_figure,
    feeds_their_farmer,
    harms_farmer,
    landing_refusal,
    lift_refusal,
    rotation_refusal,
    turn_refusal,
)
from sim.core.state import ALL_FIGURES, Game, Hand

MAX_MOVES = 2**16


class Moves(Record):
    """Only moving tiles on a map of several hundred can reach the capacity, which `Position.legal` refuses."""

    count: I64
    moves: Annotated[Row[I64], MAX_MOVES]


@kernel
def add_move(found: Moves, move: int) -> None:
    if found.count < MAX_MOVES:
        found.moves[found.count] = move
        found.count += 1


@kernel
def add_spots(found: Moves, game: Game, rules: Rules, slot: int, rot: int) -> None:
    laid = placement(slot, rot)
    for spot in bits(spots_on_offer(game, rules, slot, rot)):
        for figure in bits(1 if spot == NO_SPOT else figures_for(game, rules, spot)):
            add_move(found, with_figure(laid, spot, figure))
    for figure in bits(rules.special_figures):
        for spot in bits(special_spots(game, rules, figure, slot, rot)):
            add_move(found, with_figure(laid, spot, figure))
    for index in range(game.count.posts if rules.recallable else 0):
        if take_back_refusal(game, rules, index, slot, rot) == 0:
            add_move(found, with_subject(with_figure(laid, TAKE_BACK, 0), ALL_FIGURES + index))


@kernel
def add_placements(found: Moves, game: Game, rules: Rules) -> None:
    for word in range(game.count.words):
        for rot in range(4):
            for bit in bits(game.frontier[word].fits[rot]):
                add_spots(found, game, rules, 64 * word + bit, rot)


@kernel
def add_answers(found: Moves, game: Game, rules: Rules) -> None:
    """To a pending decision other than a placement. Declining comes first."""
    target, phase = target_of(game.now.phase, ANSWER), game.now.phase
    if game.now.may_decline:
        add_move(found, DECLINE)
    if phase == CHOOSING:
        for index in range(list_options(game, rules)):
            add_move(found, game.options[index])
    elif phase == ROLLING:  # for a player who looks ahead: in a game, chance answers
        for face in bits(faces_left(game, rules.rules[errand_at_hand(game, rules).rule])):
            add_move(found, with_subject(ANSWER, face))
    elif target == NOTHING:
        add_move(found, ANSWER)
    for subject in bits(can_draw(game) | held_on_offer(game, rules) << 1 if target == HELD_TILE else 0):
        add_move(found, with_subject(ANSWER, subject))
    for index in range(game.now.drawn_count if target == DRAWN_TILE else 0):
        add_move(found, with_subject(ANSWER, index))
    for figure in bits(rules.seconds if target == NEW_SPOT else 0):
        for spot in bits(second_spots(game, rules, figure)):
            add_move(found, with_figure(ANSWER, spot, figure))


@kernel
def add_rotations(found: Moves, game: Game, rules: Rules, spare: Game, action: int, tile: int) -> None:
    distinct = 4 if carries_figure(game, tile) else rules.kinds[game.tiles[tile].kind].rotations
    for rot in range(distinct):
        if turn_refusal(game, rules, tile, rot) == 0 and rotation_refusal(game, rules, spare, tile, rot) == 0:
            add_move(found, with_target(purchase(action, tile), 0, rot))


@kernel
def add_landings(found: Moves, game: Game, rules: Rules, action: int, tile: int) -> None:
    """The moves of a tile that meet every condition but the one about farmers."""
    if lift_refusal(game, rules, tile):
        return
    for word in range(game.count.words):
        for bit in bits(game.frontier[word].live):
            for rot in range(rules.kinds[game.tiles[tile].kind].rotations):
                if landing_refusal(game, rules, tile, 64 * word + bit, rot) == 0:
                    add_move(found, with_target(purchase(action, tile), 64 * word + bit, rot))


@kernel
def add_tile_moves(found: Moves, game: Game, rules: Rules, spare: Game, action: int, tile: int) -> None:
    kept = found.count
    add_landings(found, game, rules, action, tile)
    if found.count > kept and feeds_their_farmer(game, rules, tile):
        for index in range(kept, found.count):
            move = found.moves[index]
            cell = game.cells[cell_of(move)]
            found.moves[kept] = move
            kept += not harms_farmer(game, rules, spare, tile, cell.x, cell.y, rot_of(move))
        found.count = kept


@kernel
def add_claims(found: Moves, game: Game, rules: Rules, action: int, tile: int) -> None:
    kind = rules.kinds[game.tiles[tile].kind]
    for spot in bits(kind.offered << SEGMENT_SPOT | kind.roles << ROLE_SPOT):
        for figure in bits(figures_for(game, rules, spot)):
            if claim_refusal(game, rules, rules.actions[action], tile, spot, figure) == 0:
                add_move(found, with_figure(purchase(action, tile), spot, figure))


@kernel
def add_recalls(found: Moves, game: Game, rules: Rules, action: int) -> None:
    for number in range(figure_count(game)):
        subject = subject_of_figure(game, number)
        if recall_refusal(game, rules, rules.actions[action], subject) == 0:
            add_move(found, purchase(action, subject))


@kernel
def _add_task_changes(found: Moves, rules: Rules, hand: Hand, action: int) -> None:
    for place in range(hand.size):
        old = hand.tasks[place]
        for new in range(rules.task_count):
            if can_replace(rules, hand, old, new) and change_refusal(rules, hand, old, new) == 0:
                add_move(found, with_target(purchase(action, old), new if rules.change_is_chosen else 0, 0))
                if not rules.change_is_chosen:
                    break


@kernel
def add_purchases(found: Moves, game: Game, rules: Rules, hand: Hand, spare: Game, action: int) -> None:
    """The ways to use an action that is buyable."""
    effect = rules.actions[action].effect
    if effect in (ROTATE, MOVE, CLAIM):
        for tile in range(game.count.tiles):
            if effect == ROTATE:
                add_rotations(found, game, rules, spare, action, tile)
            elif effect == MOVE:
                add_tile_moves(found, game, rules, spare, action, tile)
            else:
                add_claims(found, game, rules, action, tile)
    elif effect == RECALL:
        add_recalls(found, game, rules, action)
    elif effect == CHANGE_TASK:
        _add_task_changes(found, rules, hand, action)
    elif effect != JOIN or join_refusal(game, rules, action) == 0:
        add_move(found, purchase(action, 0))


@kernel
def list_moves(found: Moves, game: Game, rules: Rules, hand: Hand, spare: Game) -> None:
    """Every legal move. Rotations that make no difference are listed once."""
    found.count = 0
    if game.now.phase == PLACING:
        add_placements(found, game, rules)
    elif game.now.phase != OVER:
        add_answers(found, game, rules)
    for action in bits(buyable(game, rules, rules.on_sale)):
        add_purchases(found, game, rules, hand, spare, action)


@kernel
def refusal(game: Game, rules: Rules, hand: Hand, spare: Game, move: int) -> int:
    """Why a move is not legal, as a key of `refusals.REASONS`; 0 if it is. `hand` is the deciding seat's."""
    target, subject = target_of(game.now.phase, move), subject_of(move)
    if game.now.phase == OVER:
        return refusals.GAME_OVER
    if verb_of(move) == BUY:
        return purchase_refusal(game, rules, hand, spare, move)
    if verb_of(move) == DECLINE:
        return refusals.LEGAL if game.now.may_decline else refusals.MUST_CHOOSE
    if game.now.phase == CHOOSING:
        is_listed = False
        for index in range(list_options(game, rules)):
            is_listed |= game.options[index] == move
        return refusals.LEGAL if is_listed else refusals.NOT_A_TARGET
    if target == HELD_TILE:
        return (
            refusals.LEGAL
            if (can_draw(game) | held_on_offer(game, rules) << 1) >> min(subject, 62) & 1
            else refusals.NOT_HELD
        )
    if target == PLACEMENT:
        return placement_refusal(game, rules, move)
    if target == NEW_SPOT:
        return second_refusal(game, rules, move)
    return refusals.NO_SUCH_THING if target == DRAWN_TILE and subject >= game.now.drawn_count else refusals.LEGAL
