"""Who stands at a place, and who holds it."""

from sim.core.jit import bits, kernel
from sim.core.layout import NONE, Rules
from sim.core.places import kind_of
from sim.core.regions import is_building
from sim.core.roles import is_paid, stage_complete
from sim.core.rule_layout import COMPLETED, SCORED
from sim.core.rule_state import Place
from sim.core.scoring import holders
from sim.core.state import Game, Standing


@kernel
def stands_at(game: Game, rules: Rules, figure: Standing, place: Place) -> bool:
    role = figure.claim - rules.terrain_count
    if role >= 0:
        building = kind_of(game, rules, figure.tile).role_building[role]
        there = role == place.role if place.role != NONE else building == place.building != NONE
        return there and figure.tile == place.tile
    for index in bits(place.segments):
        if game.root[game.tiles[place.tile].first + index] == game.root[figure.segment]:
            return True
    return False


@kernel
def holders_of(game: Game, rules: Rules, place: Place, when: int) -> int:
    """Of a building that is finished, only those whom that pays."""
    seats, any_stage = 0, when not in (COMPLETED, SCORED) or game.ledger.flow.at_end
    for index in bits(place.segments):
        seats |= holders(game, rules, game.root[game.tiles[place.tile].first + index])
    for index in range(game.count.posts if is_building(place) else 0):
        post = game.posts[index]
        if stands_at(game, rules, post, place) and (any_stage or post.called or stage_complete(game, rules, post)):
            seats |= is_paid(game, rules, index) << post.seat
    return seats
