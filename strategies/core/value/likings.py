"""What putting out a figure gains beyond the position's value: the corrections that were learned for each sort."""

from sim.core.jit import inline
from sim.core.layout import AREA, FIELD, TILES, Rules
from sim.core.worth import usual_rate
from strategies.core.value.board import Board
from strategies.core.value.features import Forecast, terms_of
from strategies.core.value.fields import field_room
from strategies.core.value.figures import figure_price
from strategies.core.value.posts import Post
from strategies.core.value.standings import Stance
from strategies.core.weights import Taking


@inline
def _correction(taking: Taking, stance: Stance, points: float, hope: float, price: float) -> float:
    return (
        taking.always
        + (taking.points + taking.early * stance.time) * points
        + taking.hope * hope
        + taking.price * price
    )


@inline
def _own_liking(stance: Stance, claim: int, figure: int) -> float:
    likings = stance.likings
    return likings.role[claim] + likings.early[claim] * stance.time + likings.figure[figure]


@inline
def liking_for_feature(claimed: Forecast, stance: Stance, rules: Rules, figure: int) -> float:
    """For an unfinished one that has the figure on it."""
    weights, price = stance.weights, figure_price(stance, rules, figure) * (1.0 - claimed.soon)
    taking, hope = weights.take_area if claimed.form == AREA else weights.take_line, claimed.chance * claimed.swing
    if claimed.form == FIELD:
        taking = weights.take_farm
        hope = usual_rate(rules, rules.field, False) * stance.farm_time * field_room(claimed, stance)
    learned = _correction(taking, stance, claimed.points, hope, price)
    return terms_of(stance, claimed).claim + learned + _own_liking(stance, claimed.feature.terrain, figure)


@inline
def liking_for_post(post: Post, board: Board, rules: Rules) -> float:
    """A role that most tiles offer can be taken later, when more is known, so it is worth less now."""
    if not post.waits:
        return 0.0
    stance, weights, counts_tiles = board.stance, board.stance.weights, rules.roles[post.role].end.what == TILES
    paying, price = min(1.0, max(0.0, post.points)), figure_price(stance, rules, post.figure)
    claim = (weights.role.claim if counts_tiles else weights.count.claim) * stance.time * paying
    taking = weights.take_role if counts_tiles else weights.take_count
    learned = _correction(taking, stance, post.points, post.points - post.end_pay, price) * paying
    later = weights.role.offered * stance.time * post.points * board.unseen.offers[post.role] / stance.left
    return claim + learned - later + _own_liking(stance, rules.terrain_count + post.role, post.figure)


@inline
def liking_for_staying(stance: Stance, claim: int) -> float:
    return stance.weights.count.stay * stance.time + stance.likings.stay[claim]
