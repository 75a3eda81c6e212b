"""The links that a trial changes or opens."""

from typing import Annotated

from sim.core.jit import I64, Record, Row, apart, bits, inline, kernel, matching
from sim.core.layout import FIELD, NONE, Rules, Shape
from sim.core.state import Game
from strategies.core.table.frontier import NO_HOLE, ON_TRIAL, Frontier, pattern_beside
from strategies.core.value.board import Board
from strategies.core.value.features import Forecast
from strategies.core.value.links import UNKNOWN, Link, Links, link_share, link_value

MOST = 96
SIDE_PORTS = 7


class TriedLinks(Record):
    touched: I64  # the table's links of the features that the trial changes
    held_ports: I64  # of the tile: those of features with a figure
    beside: I64  # what the holes around the cell hold: their links,
    facing: I64  # the cell's ports that face any,
    facing_farms: I64  # those that face one with a farmer,
    facing_figures: I64  # and those that face one with another figure
    linked: I64  # the trial's forecasts at the end of a link
    count: I64
    all: Annotated[Row[Link], MOST]


@inline
def read_holes_beside(tried: TriedLinks, frontier: Frontier) -> int:
    """Around the cell on trial. Returns the sides with a hole that a road or city reaches."""
    links = facing = farms = figures = waiting = 0
    for side in range(4):
        slot = frontier.tile.beside[side] = frontier.holes[frontier.tile.slot].beside[side]
        hole, ports = frontier.holes[slot], SIDE_PORTS << 4 * side
        links |= hole.links
        facing |= ports * (slot != NO_HOLE)
        farms |= ports * (hole.held & hole.farmed != 0)
        figures |= ports * (hole.held & hole.counted != 0)
        waiting |= (hole.counted != 0) << side
    tried.beside, tried.facing, tried.facing_farms, tried.facing_figures = links, facing, farms, figures
    return waiting


@kernel
def _carry_link(tried: TriedLinks, board: Board, old: Link, shape: Shape) -> None:
    link, tile, forecasts = tried.all[tried.count], board.frontier.tile, board.features.forecasts
    link.first, link.second = forecasts[old.first].becomes, forecasts[old.second].becomes
    if old.slot == tile.slot or link.first == link.second:
        return
    link.first_ports, link.second_ports, link.slot = old.first_ports, old.second_ports, old.slot
    link.pattern, link.share, link.chance = old.pattern, old.share, old.chance
    for side in range(4 if tile.slot != NONE else 0):
        if tile.beside[side] == old.slot:
            link.pattern, link.chance = pattern_beside(board.frontier, shape, side), UNKNOWN
    tried.count += 1


@kernel
def _add_link(tried: TriedLinks, board: Board, pattern: int) -> None:
    link, repeated = tried.all[tried.count], False
    for index in range(tried.count):
        other = tried.all[index]
        same = other.first + other.second == link.first + link.second and other.first in (link.first, link.second)
        if same and other.slot == link.slot:
            return
        repeated |= same
    link.pattern, link.chance = pattern, UNKNOWN
    link.share = link_share(board.features.forecasts[link.first], board.stance, repeated)
    tried.count += tried.count < MOST - 1


@inline
def _find_links(tried: TriedLinks, board: Board, shape: Shape, port: int) -> None:
    """Between the tile's segment at a port and the features across the hole there."""
    frontier, forecasts, side = board.frontier, board.features.forecasts, port >> 2
    slot, own = frontier.tile.beside[side], forecasts[ON_TRIAL + shape.at[port]].becomes
    hole, mine = frontier.holes[slot], forecasts[own]
    alike = hole.farmed if mine.form == FIELD else hole.counted
    for lead in bits(alike & (hole.held | -(mine.seats != 0))):
        root = hole.around.roots[lead]
        other = forecasts[root].becomes
        if other != own and forecasts[root].feature.terrain == mine.feature.terrain:
            link = tried.all[tried.count]
            link.first, link.second, link.slot = own, other, slot
            link.first_ports = 1 << (4 * (side ^ 2) + 2 - (port & 3))
            link.second_ports = matching(hole.around.roots, root)
            _add_link(tried, board, pattern_beside(frontier, shape, side))


@inline
def _trial_bit(index: int) -> int:
    """None for a forecast of the table."""
    return (index >= ON_TRIAL) << ((index - ON_TRIAL) & 63)


@apart
def gain_on_links(tried: TriedLinks, links: Links, board: Board, game: Game, rules: Rules) -> float:
    tile, forecasts, gain, linked, tried.count = board.frontier.tile, board.features.forecasts, 0.0, 0, 0
    shape, laid = rules.kinds[tile.kind].shapes[tile.rot], -(tile.slot != NONE)
    for index in bits(tried.touched | tried.beside & laid):
        gain -= links.all[index].value
        _carry_link(tried, board, links.all[index], shape)
    ports = tried.held_ports & tried.facing | shape.farmed & tried.facing_farms | ~shape.farmed & tried.facing_figures
    for port in bits(shape.joining & ports & laid):
        _find_links(tried, board, shape, port)
    for index in range(tried.count):
        link = tried.all[index]
        link.value = link_value(link, board, game, rules, forecasts[link.first], forecasts[link.second])
        gain += link.value
        linked |= _trial_bit(link.first) | _trial_bit(link.second)
    tried.linked = linked
    return gain


@inline
def with_links_of(
    gain: float, tried: TriedLinks, board: Board, game: Game, rules: Rules, index: int, claimed: Forecast
) -> float:
    """Add to a gain what the links of one of the trial's forecasts gain if `claimed` takes its place."""
    for place in range(tried.count * (tried.linked >> (index - ON_TRIAL) & 1)):
        link = tried.all[place]
        if index in (link.first, link.second):
            other = board.features.forecasts[link.first + link.second - index]
            gain += link_value(link, board, game, rules, claimed, other) - link.value
    return gain
