"""Which purchases are legal."""

from sim.core import refusals
from sim.core.figures import is_building_taken
from sim.core.jit import bits, inline, kernel, seldom
from sim.core.layout import (
    CHANGE_TASK,
    DRAW_MORE,
    DRAWING,
    JOIN,
    MOVE,
    NONE,
    PLACING,
    RECALL,
    ROTATE,
    SWAP,
    Action,
    Rules,
)
from sim.core.moves import ROLE_SPOT, SEGMENT_SPOT, action_of, cell_of, figure_of, rot_of, spot_of, subject_of
from sim.core.pieces import pieces_on
from sim.core.places import is_figure, named_figure
from sim.core.placing import claim_of, figure_refusal, joinable_segments
from sim.core.roles import would_be_complete
from sim.core.shifting import move_refusal, rotation_refusal
from sim.core.state import Game, Hand, side_of


@inline
def price_of(game: Game, rules: Rules, index: int, seat: int) -> int:
    action = rules.actions[index]
    return action.price + action.price_rise * game.bought[side_of(rules, seat)][index]


@kernel
def price_refusal(game: Game, rules: Rules, index: int) -> int:
    """Why the mover cannot have an action at any point of this turn."""
    action, seat = rules.actions[index], game.now.seat
    if rules.on_sale >> index & 1 == 0:
        return refusals.NOT_ON_SALE
    if game.limits[seat].barred_actions >> index & 1:
        return refusals.BARRED
    if game.now.has_bought:
        return refusals.SECOND_PURCHASE
    if 0 < action.limit <= game.bought[side_of(rules, seat)][index]:
        return refusals.LIMIT_REACHED
    if action.token == NONE and rules.allow_debt:
        return refusals.LEGAL
    means = game.seats[seat].score if action.token == NONE else game.ledger.holdings.tokens[seat][action.token]
    return refusals.TOO_DEAR if means < price_of(game, rules, index, seat) else refusals.LEGAL


@kernel
def timing_refusal(game: Game, rules: Rules, action: Action) -> int:
    now = game.now
    if action.effect == DRAW_MORE:
        if now.phase != DRAWING or now.has_drawn:
            return refusals.ALREADY_DRAWN
        if rules.tiles_in_hand:
            return refusals.NOT_FOR_THAT
        if now.river_left:
            return refusals.RIVER_TURN
        return refusals.TOO_FEW_TILES if now.left < 2 else refusals.LEGAL
    if now.phase != PLACING:
        return refusals.NO_TILE_IN_HAND
    if action.effect == SWAP and now.drew_river:
        return refusals.RIVER_TURN
    return refusals.TOO_FEW_TILES if action.effect == SWAP and now.left == now.in_hands else refusals.LEGAL


@inline
def buyable(game: Game, rules: Rules, actions: int) -> int:
    """Of some actions, those that the mover can pay for and whose moment it is."""
    found = 0
    for index in bits(actions & rules.on_sale):
        found |= (
            price_refusal(game, rules, index) == 0 and timing_refusal(game, rules, rules.actions[index]) == 0
        ) << index
    return found


@kernel
def recall_refusal(game: Game, rules: Rules, action: Action, subject: int) -> int:
    if not is_figure(game, subject):
        return refusals.NO_SUCH_THING
    figure = named_figure(game, subject)
    if figure.seat != game.now.seat or not rules.figures[figure.kind].meeple:
        return refusals.NOT_RECALLABLE
    return refusals.LEGAL if action.claims >> figure.claim & 1 else refusals.NOT_FOR_THAT


@kernel
def _place_refusal(game: Game, rules: Rules, tile: int, role: int) -> int:
    """Why the place of a role on a tile of the map is not free to be claimed."""
    if is_building_taken(game, rules, tile, role):
        return refusals.OCCUPIED_SPOT
    return refusals.ALREADY_FINISHED if would_be_complete(game, rules, tile, role) else refusals.LEGAL


@kernel
def claim_refusal(game: Game, rules: Rules, action: Action, tile: int, spot: int, figure: int) -> int:
    kind = rules.kinds[game.tiles[tile].kind]
    reason = figure_refusal(game, rules, kind, spot, figure)
    if reason:
        return reason
    if pieces_on(game, rules.repelling_pieces, tile):
        return refusals.REPELLED
    if action.claims >> claim_of(rules, kind, spot) & 1 == 0 or not rules.figures[figure].meeple:
        return refusals.NOT_FOR_THAT
    if spot >= ROLE_SPOT:
        return _place_refusal(game, rules, tile, spot - ROLE_SPOT)
    feature = game.features[game.root[game.tiles[tile].first + spot - SEGMENT_SPOT]]
    if feature.open == 0:
        return refusals.ALREADY_FINISHED
    return refusals.OCCUPIED_SPOT if feature.strength else refusals.LEGAL


@kernel
def join_refusal(game: Game, rules: Rules, action: int) -> int:
    if game.seats[game.now.seat].figures & rules.meeples == 0:
        return refusals.NO_FIGURE
    for word in range(game.count.words):
        for rot in range(4):
            for bit in bits(game.frontier[word].fits[rot]):
                if joinable_segments(game, rules, action, 64 * word + bit, rot):
                    return refusals.LEGAL
    return refusals.NOTHING_TO_JOIN


@kernel
def place_in_hand(hand: Hand, task: int) -> int:
    for place in range(hand.size):
        if hand.tasks[place] == task and not hand.done[place]:
            return place
    return NONE


@kernel
def can_replace(rules: Rules, hand: Hand, old: int, new: int) -> bool:
    points = rules.tasks[old].points
    fits = new < rules.task_count and not hand.held[new] and rules.tasks[new].points == points
    return fits and (not rules.one_deck or _is_sure_to_be_left(rules, hand, points))


@seldom
def _is_sure_to_be_left(rules: Rules, hand: Hand, points: int) -> bool:
    """Whether one deck still has a task of these points for a team, whichever the other team holds."""
    left = 0
    for task in range(rules.task_count):
        left += rules.tasks[task].points == points and not hand.held[task]
    for place in range(rules.hand_size):
        left -= rules.hand[place] == points
    return left > 0


@kernel
def change_refusal(rules: Rules, hand: Hand, old: int, new: int) -> int:
    if place_in_hand(hand, old) == NONE:
        return refusals.NOT_AN_OPEN_TASK
    choices = 0
    for task in range(rules.task_count):
        choices += can_replace(rules, hand, old, task)
    if choices == 0:
        return refusals.NO_TASK_LEFT
    wrong = rules.change_is_chosen and not can_replace(rules, hand, old, new)
    return refusals.WRONG_NEW_TASK if wrong else refusals.LEGAL


@kernel
def purchase_refusal(game: Game, rules: Rules, hand: Hand, spare: Game, move: int) -> int:
    index, subject = action_of(move), subject_of(move)
    action = rules.actions[index]
    effect, reason = action.effect, price_refusal(game, rules, index) or timing_refusal(game, rules, action)
    if reason or effect in (DRAW_MORE, SWAP):
        return reason
    if effect == RECALL:
        return recall_refusal(game, rules, action, subject)
    if effect == JOIN:
        return join_refusal(game, rules, index)
    if effect == CHANGE_TASK:
        return change_refusal(rules, hand, subject, cell_of(move))
    if subject >= game.count.tiles:
        return refusals.NO_SUCH_THING
    if effect == ROTATE:
        return rotation_refusal(game, rules, spare, subject, rot_of(move))
    if effect == MOVE:
        return move_refusal(game, rules, spare, subject, cell_of(move), rot_of(move))
    return claim_refusal(game, rules, action, subject, spot_of(move), figure_of(move))
