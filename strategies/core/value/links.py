"""Two features that one tile would join: who would gain from that, and how likely it is."""

from typing import Annotated

from sim.core.jit import F64, I16, I32, I64, Record, Row, apart, bits, inline, kernel, lowest, matching, one_if
from sim.core.layout import FIELD, Rules
from sim.core.state import Game
from sim.core.worth import usual_rate
from strategies.core.table.unseen import tiles_that_join
from strategies.core.value.board import Board
from strategies.core.value.features import Forecast, owners_of, widened
from strategies.core.value.fields import cities_among
from strategies.core.value.standings import Stance
from strategies.core.weights import Joins

MAX_LINKS = 64  # any further ones are not seen
SCRAP = 1.5  # points
UNKNOWN = -1.0


class Link(Record):
    first: I16
    second: I16
    slot: I16
    first_ports: I16
    second_ports: I16
    pattern: I32  # that the hole needs
    share: F64
    chance: F64  # UNKNOWN until it is needed
    value: F64


class Links(Record):
    count: I64
    all: Annotated[Row[Link], MAX_LINKS]


@inline
def _weights_for(forecast: Forecast, stance: Stance) -> Joins:
    return stance.weights.farm_join if forecast.form == FIELD else stance.weights.join


@inline
def link_share(first: Forecast, stance: Stance, repeated: bool) -> float:
    return _weights_for(first, stance).second_way if repeated else 1.0


@kernel
def _joining_value(link: Link, board: Board, game: Game, rules: Rules, first: Forecast, second: Forecast) -> float:
    """What the joining would bring, by the chance that whoever gains from it gets the tile."""
    features, stance = board.features, board.stance
    stake, weights, points = stance.stake, _weights_for(first, stance), first.points + second.points
    if link.chance < 0:
        fitting, joining = tiles_that_join(board.unseen, rules, link.pattern, link.first_ports, link.second_ports)
        link.chance = joining / (joining + weights.tiles + weights.spoilers * (fitting - joining))
    if first.form == FIELD:
        shared = widened(features, first.areas) & widened(features, second.areas)
        points -= usual_rate(rules, rules.field, False) * cities_among(board, shared, True)
    owners = owners_of(features, stance, game, rules, first.feature.strength + second.feature.strength)
    gain = stake[owners.seats] * points - stake[first.seats] * first.points - stake[second.seats] * second.points
    free = (first.seats == 0) | (second.seats == 0)
    attack = weights.attack * one_if((gain > 0) & (stance.turns[stance.me] > 0) & (not free))
    weight = weights.annex * one_if(free) + attack + weights.defence * one_if((gain <= 0) & (not free))
    return gain * weight * link.chance * link.share


@inline
def link_value(link: Link, board: Board, game: Game, rules: Rules, first: Forecast, second: Forecast) -> float:
    """Most links lead to a free scrap of field, and are worth nothing until a figure is put on that."""
    if (first.seats == 0) & (first.points < SCRAP) | (second.seats == 0) & (second.points < SCRAP):
        return 0.0
    return _joining_value(link, board, game, rules, first, second)


@inline
def _on_one_side(ports: int) -> bool:
    return ports >> (lowest(ports) & 12) < 16


@kernel
def _links_in_hole(links: Links, board: Board, game: Game, rules: Rules, slot: int) -> float:
    """Those with a figure at one end at least. Fields that only a road's end parts are not counted."""
    hole, forecasts, total = board.frontier.holes[slot], board.features.forecasts, 0.0
    roots = hole.around.roots
    for port in bits(hole.held):
        first = forecasts[roots[port]]
        alike = hole.farmed if hole.farmed >> port & 1 else hole.counted
        for other in bits(alike & ~(hole.held & ((2 << port) - 1))):
            second = forecasts[roots[other]]
            if first.feature.terrain != second.feature.terrain or links.count == MAX_LINKS:
                continue
            link = links.all[links.count]
            link.first, link.second, link.slot = roots[port], roots[other], slot
            link.first_ports, link.second_ports = matching(roots, roots[port]), matching(roots, roots[other])
            if _on_one_side(link.first_ports | link.second_ports):
                continue
            link.pattern, link.chance = hole.pattern, UNKNOWN
            link.share = link_share(first, board.stance, first.links & second.links != 0)
            link.value = link_value(link, board, game, rules, first, second)
            bit = (link.chance != 0) << (links.count & 63)
            first.links, second.links, hole.links = first.links | bit, second.links | bit, hole.links | bit
            total += link.value
            links.count += link.chance != 0
    return total


@apart
def value_of_links(links: Links, board: Board, game: Game, rules: Rules, foresight: bool) -> float:
    frontier, count, total, links.count = board.frontier, 0, 0.0, 0
    for index in range(frontier.held_count if foresight else 0):
        slot = frontier.picked[count] = frontier.held_slots[index]
        count += not _on_one_side(frontier.holes[slot].around.ports)
    for index in range(count):
        total += _links_in_hole(links, board, game, rules, frontier.picked[index])
    return total
