"""The slow twin of `placements`: make each legal move on a spare table, and evaluate that from nothing.

It is the test of the pruned, incremental choice. Under mechanisms `playing_out` does the same for `with_rules`.
"""

from typing import Annotated

from sim.core.jit import F64, Record, Row, kernel
from sim.core.layout import Rules
from sim.core.listing import MAX_MOVES, Moves, add_placements
from sim.core.moves import NO_SPOT, ROLE_SPOT, TAKE_BACK, figure_of, spot_of
from sim.core.state import Game, copy_game
from sim.core.steps import place_and_score
from strategies.core.choosing.fixed_prices import for_new_figure, note_returned, value_at_fixed_prices
from strategies.core.choosing.placements import Chooser
from strategies.core.choosing.playing_out import gain_of
from strategies.core.choosing.ranking import propose, start_ranking
from strategies.core.choosing.with_rules import RuleChooser
from strategies.core.value.position import ValuedPosition, evaluate_another


class Scratch(Record):
    found: Moves
    gains: Annotated[Row[F64], MAX_MOVES]
    spare: Game
    under_rules: RuleChooser


@kernel
def _value_after(position: ValuedPosition, spare: Game, game: Game, rules: Rules, move: int, foresight: bool) -> float:
    stance, spot, tile = position.board.stance, spot_of(move), game.count.tiles
    copy_game(spare, game, rules)
    place_and_score(spare, rules, move)
    evaluate_another(position, spare, rules, False, foresight)
    value = value_at_fixed_prices(position, spare, rules)
    if spot in (NO_SPOT, TAKE_BACK):
        return value
    note_returned(stance, spare, rules, figure_of(move))
    for index in range(min(spare.count.posts, position.posts.count) if spot >= ROLE_SPOT else spare.count.figures):
        figure = spare.posts[index] if spot >= ROLE_SPOT else spare.figures[index]
        if figure.tile == tile:
            value += for_new_figure(position, spare, rules, figure, index, foresight)
    return value


@kernel
def rank_from_scratch(scratch: Scratch, chooser: Chooser, game: Game, rules: Rules, size: int, foresight: bool) -> None:
    """After `begin_choice`, with a tile in hand."""
    position, found = chooser.position, scratch.found
    evaluate_another(position, game, rules, False, foresight)
    before, found.count = value_at_fixed_prices(position, game, rules), 0
    add_placements(found, game, rules)
    start_ranking(chooser.ranking, size, position.board.stance.weights.habit.slip)
    for index in range(found.count):
        if rules.has_mechanisms:
            gain = gain_of(scratch.under_rules.judge, position, game, rules, found.moves[index], foresight)
        else:
            gain = _value_after(position, scratch.spare, game, rules, found.moves[index], foresight) - before
        scratch.gains[index] = gain
        propose(chooser.ranking, found.moves[index], gain)
