"""The slow twin of `placements`: make each legal move on a spare table, and evaluate that from nothing.

It is the test of the pruned, incremental choice, and the way to play a rule that has no quicker one.
"""

from typing import Annotated

from sim.core.jit import F64, Record, Row, bits, inline, kernel
from sim.core.layout import FIELD, Rules
from sim.core.listing import MAX_MOVES, Moves, add_placements
from sim.core.moves import NO_SPOT, ROLE_SPOT, TAKE_BACK, figure_of, spot_of
from sim.core.state import Game, Standing, copy_game
from sim.core.steps import place
from strategies.core.choosing.placements import Chooser
from strategies.core.choosing.ranking import propose, start_ranking
from strategies.core.value.features import feature_value
from strategies.core.value.figures import figure_price, meeples_at_home
from strategies.core.value.likings import liking_for_feature, liking_for_post
from strategies.core.value.position import ValuedPosition, evaluate_another
from strategies.core.value.roles import value_post
from strategies.core.value.standings import Stance, value_of_scores


class Scratch(Record):
    found: Moves
    gains: Annotated[Row[F64], MAX_MOVES]
    spare: Game


@inline
def _price_at_home(stance: Stance, rules: Rules, seat: int, figure: int) -> float:
    return stance.prices.back[seat] if rules.figures[figure].meeple else figure_price(stance, rules, figure)


@kernel
def _value_at_fixed_prices(position: ValuedPosition, game: Game, rules: Rules, foresight: bool) -> float:
    """As a trial has it: one move does not change what a figure is worth."""
    evaluate_another(position, game, rules, False, foresight)
    stance = position.board.stance
    total = value_of_scores(stance, game) + position.on_map + position.tasks.value
    for seat in range(game.players):
        for figure in bits(game.seats[seat].figures):
            at_home = game.seats[seat].home[figure] * _price_at_home(stance, rules, seat, figure)
            total += stance.stake[1 << seat] * at_home
    return total


@kernel
def _for_new_figure(
    position: ValuedPosition, after: Game, rules: Rules, figure: Standing, index: int, foresight: bool
) -> float:
    """The liking for it, and what its price changes: it left as the last meeple at home, not as the next to return."""
    board, stance = position.board, position.board.stance
    price = figure_price(stance, rules, figure.kind)
    dearer = price - _price_at_home(stance, rules, stance.me, figure.kind)
    if figure.claim >= rules.terrain_count:
        post = position.posts.all[index]
        before = post.value
        value_post(post, board, after, rules, price, foresight)
        return post.value - before - dearer + foresight * liking_for_post(post, board, rules)
    claimed = board.features.forecasts[after.root[figure.segment]]
    claimed.ties += dearer
    gain = 0.0 if claimed.form == FIELD else feature_value(claimed, stance, foresight) - claimed.value
    return gain - dearer + foresight * liking_for_feature(claimed, stance, rules, figure.kind)


@kernel
def _value_after(position: ValuedPosition, spare: Game, game: Game, rules: Rules, move: int, foresight: bool) -> float:
    stance, spot, tile = position.board.stance, spot_of(move), game.count.tiles
    copy_game(spare, game, rules)
    place(spare, rules, move)
    value = _value_at_fixed_prices(position, spare, rules, foresight)
    if spot in (NO_SPOT, TAKE_BACK):
        return value
    gone = rules.figures[figure_of(move)].meeple
    stance.prices.returned = max(0, meeples_at_home(spare, rules, stance.me) + gone - stance.prices.meeples)
    for index in range(min(spare.count.posts, position.posts.count) if spot >= ROLE_SPOT else spare.count.figures):
        figure = spare.posts[index] if spot >= ROLE_SPOT else spare.figures[index]
        if figure.tile == tile:
            value += _for_new_figure(position, spare, rules, figure, index, foresight)
    return value


@kernel
def rank_from_scratch(scratch: Scratch, chooser: Chooser, game: Game, rules: Rules, size: int, foresight: bool) -> None:
    """After `begin_choice`, with a tile in hand."""
    position, found = chooser.position, scratch.found
    before, found.count = _value_at_fixed_prices(position, game, rules, foresight), 0
    add_placements(found, game, rules)
    start_ranking(chooser.ranking, size, position.board.stance.weights.habit.slip)
    for index in range(found.count):
        gain = _value_after(position, scratch.spare, game, rules, found.moves[index], foresight) - before
        scratch.gains[index] = gain
        propose(chooser.ranking, found.moves[index], gain)
