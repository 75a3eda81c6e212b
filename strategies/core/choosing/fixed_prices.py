"""The value of a spare table on which a move has been made, put so that it can be held against a trial's gain."""

from sim.core.jit import bits, kernel
from sim.core.layout import FIELD, Rules
from sim.core.state import Game, Standing
from strategies.core.value.features import feature_value
from strategies.core.value.figures import figure_price, meeples_at_home, price_at_home
from strategies.core.value.likings import liking_for_feature, liking_for_post
from strategies.core.value.position import ValuedPosition
from strategies.core.value.roles import value_post
from strategies.core.value.standings import Stance, value_of_scores


@kernel
def value_at_fixed_prices(position: ValuedPosition, game: Game, rules: Rules) -> float:
    """Of the position that was last evaluated, as a trial has it: one move does not change what a figure is worth."""
    stance = position.board.stance
    total = value_of_scores(stance, game) + position.on_map + position.tasks.value
    for seat in range(game.players):
        for figure in bits(game.seats[seat].figures):
            at_home = game.seats[seat].home[figure] * price_at_home(stance, rules, seat, figure)
            total += stance.stake[1 << seat] * at_home
    return total


@kernel
def for_new_figure(
    position: ValuedPosition, after: Game, rules: Rules, figure: Standing, index: int, foresight: bool
) -> float:
    """The liking for it, and what its price changes: it left as the last meeple at home, not as the next to return."""
    board, stance = position.board, position.board.stance
    price = figure_price(stance, rules, figure.kind)
    dearer = price - price_at_home(stance, rules, stance.me, figure.kind)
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
def note_returned(stance: Stance, after: Game, rules: Rules, figure: int) -> None:
    """How many meeples have come home in a move that put out this figure."""
    gone = rules.meeples >> figure & 1
    stance.prices.returned = max(0, meeples_at_home(after, rules, stance.me) + gone - stance.prices.meeples)
