"""Every choice is one kind of thing: a seat picks a target for an effect, and may be free to decline.

`game.now` holds the pending decision, and its `phase` is the effect. An action on sale is the same with a price, and
is offered beside a pending decision. Whoever lists, checks, words or stores a move goes by its target alone.
"""

from sim.core.jit import inline, kernel
from sim.core.layout import CHOOSING, Rules
from sim.core.moves import BUY, action_of, cell_of, verb_of
from sim.core.state import Game

# What a target is, and the parts of a move that name it.
(
    NOTHING,
    DRAWN_TILE,  # subject: its place among those drawn
    PLACEMENT,  # cell and rot; spot and figure, or the spot TAKE_BACK and the subject of a FIGURE
    NEW_SPOT,  # spot and figure, on the tile just laid
    SPOT,  # subject: a tile; spot and figure
    FIGURE,  # subject: see `places.named_figure`
    TURN,  # subject: a tile; rot
    SHIFT,  # subject: a tile; cell and rot
    TASK,  # subject: the old one; cell: the new one, where it is chosen
    HELD_TILE,  # subject: 0 to draw, or 1 + a place in `held_kinds`
    TILE,  # subject: a tile; figure: a kind of piece
    CAPTIVE,  # subject: the seat that holds it; figure
) = range(12)
TARGETS = (  # by effect, in the order of `layout`
    *(NOTHING, NOTHING, TURN, SHIFT, FIGURE, SPOT, NOTHING, TASK),
    *(HELD_TILE, NOTHING, DRAWN_TILE, PLACEMENT, NOTHING, NEW_SPOT, NOTHING, NOTHING, NOTHING),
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
def target_of(effect: int, move: int) -> int:
    return cell_of(move) if effect == CHOOSING else TARGETS[effect]
