"""The `random` strategy."""

from sim.core.buying import buyable, price_refusal
from sim.core.chance import below
from sim.core.jit import bits, inline, kernel, popcount, seldom
from sim.core.layout import CLAIM, DRAWING, MOVE, NONE, PLACING, ROTATE, Rules
from sim.core.listing import Moves, add_answers, add_claims, add_landings, add_purchases, add_rotations, add_spots
from sim.core.moves import (
    ANSWER,
    NO_MOVE,
    NO_SPOT,
    TAKE_BACK,
    cell_of,
    placement,
    rot_of,
    spot_of,
    with_figure,
    with_subject,
)
from sim.core.placing import figures_for, spots_on_offer, take_back_refusal
from sim.core.preview import nth_bit
from sim.core.shifting import harms_farmer
from sim.core.state import ALL_FIGURES, Game, Stream
from strategies.core.mind import Mind
from strategies.core.players.workspace import Workspace

BUYS_ONE_TURN_IN = 4
TRIES_PER_TILE = 2  # of moves that may turn out to harm a farmer


@inline
def _any_bit(stream: Stream, word: int) -> int:
    return nth_bit(word, below(stream, popcount(word)))


@inline
def _any_cell(game: Game, stream: Stream) -> tuple[int, int]:
    total = 0
    for word in range(game.count.words):
        for rot in range(4):
            total += popcount(game.frontier[word].fits[rot])
    rank, chosen, before = below(stream, total), 0, 0
    passed = 0
    for word in range(game.count.words):
        for rot in range(4):
            passed += popcount(game.frontier[word].fits[rot])
            chosen += passed <= rank
            before = passed if passed <= rank else before
    return 64 * (chosen >> 2) + nth_bit(game.frontier[chosen >> 2].fits[chosen & 3], rank - before), chosen & 3


@kernel
def _recallable_post(game: Game, rules: Rules, slot: int, rot: int) -> int:
    for index in range(game.count.posts):
        if take_back_refusal(game, rules, index, slot, rot) == 0:
            return index
    return NONE


@inline
def _any_placement(game: Game, rules: Rules, stream: Stream) -> int:
    slot, rot = _any_cell(game, stream)
    spots = spots_on_offer(game, rules, slot, rot)
    while spots == 0:  # having bought a join, only some placements will do
        slot, rot = _any_cell(game, stream)
        spots = spots_on_offer(game, rules, slot, rot)
    post = _recallable_post(game, rules, slot, rot) if rules.recallable else NONE
    spots |= (post != NONE) << TAKE_BACK
    move = placement(slot, rot)
    if spots == 1 << NO_SPOT:
        return move
    spot = _any_bit(stream, spots)
    if spot == TAKE_BACK:
        return with_subject(with_figure(move, spot, 0), ALL_FIGURES + post)
    return move if spot == NO_SPOT else with_figure(move, spot, _any_bit(stream, figures_for(game, rules, spot)))


@seldom
def _any_placement_with_special_figures(game: Game, rules: Rules, stream: Stream, found: Moves) -> int:
    found.count = spots = count = 0
    while found.count == 0:
        slot, rot = _any_cell(game, stream)
        add_spots(found, game, rules, slot, rot)
    for index in range(found.count):
        spots |= 1 << spot_of(found.moves[index])
    spot = _any_bit(stream, spots)
    for index in range(found.count):
        found.moves[count] = found.moves[index]
        count += spot_of(found.moves[index]) == spot
    return found.moves[below(stream, count)]


@seldom
def _any_answer(game: Game, rules: Rules, stream: Stream, found: Moves) -> int:
    found.count = 0
    add_answers(found, game, rules)
    return found.moves[below(stream, found.count)]


@kernel
def _any_use_of_tile(game: Game, rules: Rules, mind: Mind, space: Workspace, tile: int) -> int:
    found, effect = space.found, rules.actions[mind.wish].effect
    found.count = 0
    if effect == ROTATE:
        add_rotations(found, game, rules, space.spare, mind.wish, tile)
    elif effect == CLAIM:
        add_claims(found, game, rules, mind.wish, tile)
    else:
        add_landings(found, game, rules, mind.wish, tile)
    for _ in range(min(found.count, TRIES_PER_TILE)):
        move = found.moves[below(mind.stream, found.count)]
        cell = game.cells[cell_of(move)]
        if effect != MOVE or not harms_farmer(game, rules, space.spare, tile, cell.x, cell.y, rot_of(move)):
            return move
    return NO_MOVE


@kernel
def _any_use(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
    """Some legal way to use the action wished for. One that is used on a tile takes the first from a random start."""
    effect = rules.actions[mind.wish].effect
    if effect in (ROTATE, MOVE, CLAIM):
        first = below(mind.stream, game.count.tiles)
        for step in range(game.count.tiles):
            move = _any_use_of_tile(game, rules, mind, space, (first + step) % game.count.tiles)
            if move != NO_MOVE:
                return move
        return NO_MOVE
    space.found.count = 0
    add_purchases(space.found, game, rules, mind.hand, space.spare, mind.wish)
    return space.found.moves[below(mind.stream, space.found.count)] if space.found.count else NO_MOVE


@kernel
def _any_purchase(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
    if mind.wish_turn != game.now.turn + 1:
        mind.wish, mind.wish_turn = NONE, game.now.turn + 1
        if below(mind.stream, BUYS_ONE_TURN_IN) == 0:
            affordable = 0
            for action in bits(rules.on_sale):
                affordable |= (price_refusal(game, rules, action) == 0) << action
            mind.wish = _any_bit(mind.stream, affordable) if affordable else NONE
    if mind.wish == NONE or buyable(game, rules, 1 << mind.wish) == 0:
        return NO_MOVE
    return _any_use(game, rules, mind, space)


@inline
def choose_at_random(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
    """Uniform over distinct placements, then over no figure and each spot."""
    phase = game.now.phase
    if rules.on_sale and phase in (PLACING, DRAWING):
        move = _any_purchase(game, rules, mind, space)
        if move != NO_MOVE:
            return move
    if phase == PLACING and rules.special_figures:
        return _any_placement_with_special_figures(game, rules, mind.stream, space.found)
    if phase == PLACING:
        return _any_placement(game, rules, mind.stream)
    return (
        ANSWER if phase == DRAWING and not rules.held_kind_count else _any_answer(game, rules, mind.stream, space.found)
    )
