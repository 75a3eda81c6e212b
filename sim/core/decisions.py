"""Every choice is one kind of thing: a seat picks a target for an effect, and may be free to decline.

`game.now` holds the pending decision, and its `phase` is the effect. An action on sale is the same with a price, and
is offered beside a pending decision. Whoever lists, checks, words or stores a move goes by its target alone.
"""

from sim.core.jit import inline, kernel
from sim.core.layout import Rules
from sim.core.moves import BUY, action_of, verb_of
from sim.core.state import Game

# What a target is, and the parts of a move that name it.
(
    NOTHING,
    DRAWN_TILE,  # subject: its place among those drawn
    PLACEMENT,  # cell and rot; spot and figure, or the spot TAKE_BACK and the subject of a FIGURE
    NEW_SPOT,  # spot and figure, on the tile just laid
    SPOT,  # subject: a tile; spot and figure
    FIGURE,  # subject: see `places.named_figure`. For a pending decision, one of those that are `called`
    TURN,  # subject: a tile; rot
    SHIFT,  # subject: a tile; cell and rot
    TASK,  # subject: the old one; cell: the new one, where it is chosen
) = range(9)
TARGETS = (  # by effect, in the order of `layout`
    *(NOTHING, NOTHING, TURN, SHIFT, FIGURE, SPOT, NOTHING, TASK),
    *(NOTHING, NOTHING, DRAWN_TILE, PLACEMENT, NOTHING, NEW_SPOT, FIGURE, NOTHING),
)


@inline
def ask(game: Game, effect: int, seat: int, source: int, may_decline: bool) -> None:
    """`source` is the role or the rule that asks, or NONE."""
    now = game.now
    now.phase, now.decider, now.source, now.may_decline = effect, seat, source, may_decline


@inline
def effect_of(game: Game, rules: Rules, move: int) -> int:
    return rules.actions[action_of(move)].effect if verb_of(move) == BUY else game.now.phase


@kernel
def target_of(effect: int) -> int:
    return TARGETS[effect]
