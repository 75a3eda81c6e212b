"""The things that a move may take or decline: a role, a kind of figure, staying, an action, a rule, a held tile."""

from sim.core.buying import buyable
from sim.core.jit import I64, Record, kernel
from sim.core.layout import ADDING, CHOOSING, DRAWING, PLACING, STAYING, Rules
from sim.core.moves import (
    ANSWER,
    BUY,
    DECLINE,
    NO_SPOT,
    TAKE_BACK,
    action_of,
    figure_of,
    rule_of,
    spot_of,
    subject_of,
    verb_of,
)
from sim.core.placing import allowed_segments, claim_of, roles_on_offer, segments_for
from sim.core.roles import asked_post
from sim.core.state import STAY_NEVER, Game
from strategies.core.mind import Mind

ROLE, FIGURE, STAYING_ON, ACTION, RULE, TILE = range(6)
NEVER = -1e6  # as a liking


class Option(Record):
    sort: I64
    index: I64  # of the claim, the kind of figure, the action, the rule or the held tile


@kernel
def may_be_on_offer(option: Option, game: Game, rules: Rules) -> bool:
    """Whether it is worth ranking the moves to find out."""
    if option.sort == ACTION:
        return buyable(game, rules, 1 << option.index) != 0
    if option.sort == STAYING_ON:
        return game.now.phase == STAYING and game.posts[asked_post(game)].claim == option.index
    if option.sort in (RULE, TILE):
        return game.now.phase == CHOOSING and game.now.may_decline if option.sort == RULE else game.now.phase == DRAWING
    if game.now.phase == ADDING:
        return option.sort == FIGURE and rules.seconds >> option.index & 1 != 0
    if game.now.phase != PLACING:
        return False
    if option.sort == FIGURE:
        return game.seats[game.now.seat].figures >> option.index & 1 != 0
    kind = rules.kinds[game.now.tile]
    if option.index < rules.terrain_count:
        return allowed_segments(game, rules, kind) & segments_for(kind, 1 << option.index) != 0
    return roles_on_offer(game, rules, kind) >> option.index - rules.terrain_count & 1 != 0


@kernel
def takes(option: Option, game: Game, rules: Rules, move: int) -> bool:
    verb, spot = verb_of(move), spot_of(move)
    if option.sort == ACTION:
        return verb == BUY and action_of(move) == option.index
    if option.sort == STAYING_ON:
        return game.now.phase == STAYING and verb == DECLINE
    if option.sort == RULE:
        return game.now.phase == CHOOSING and verb == ANSWER and rule_of(move) == option.index
    if option.sort == TILE:
        return game.now.phase == DRAWING and verb == ANSWER and subject_of(move) == 1 + option.index
    if (
        game.now.phase == CHOOSING
        or verb == BUY
        or spot in (NO_SPOT, TAKE_BACK)
        or (game.now.phase != PLACING and option.sort != FIGURE)
    ):
        return False
    taken = figure_of(move) if option.sort == FIGURE else claim_of(rules, rules.kinds[game.now.tile], spot)
    return taken == option.index


@kernel
def bar(option: Option, game: Game, mind: Mind, seat: int) -> None:
    """For the rest of the game."""
    limits = game.limits[seat]
    if option.sort == ROLE:
        limits.barred_claims |= 1 << option.index
    elif option.sort == ACTION:
        limits.barred_actions |= 1 << option.index
    elif option.sort == STAYING_ON:
        limits.stay = STAY_NEVER
    elif option.sort == RULE:
        limits.barred_rules |= 1 << option.index
    elif option.sort == TILE:
        limits.barred_tiles |= 1 << option.index
    else:
        mind.likings.figure[option.index] = NEVER
