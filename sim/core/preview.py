"""What a tile would join if it were laid, worked out from its neighbours' roots without changing the board."""

from typing import Annotated

from sim.core.jit import I16, Record, Row, bits, inline, kernel, local, look_up, lowest, matching, popcount
from sim.core.layout import PORTS, Kind, Shape
from sim.core.state import Cell, Game


class Surroundings(Record):
    """The features around an empty cell."""

    roots: Annotated[Row[I16], PORTS]
    ports: I16


@inline
def look_around(around: Surroundings, game: Game, cell: Cell) -> bool:
    """Say whether the roots differ from those that the record held."""
    around.ports = cell.ports
    return look_up(around.roots, game.root, cell.across)


@inline
def group_of(game: Game, around: Surroundings, kind: Kind, shape: Shape, segment: int) -> tuple[int, int]:
    """The tile's segments that end up in one feature with this one, and one port for each neighbour that they join."""
    segments, leads, reached = 1 << segment, 0, 0
    ports = shape.ports[segment]
    waiting = ports & around.ports
    while waiting:
        port = lowest(waiting)
        root = around.roots[port]
        alike = matching(around.roots, root) & shape.joining
        reached |= alike
        if game.features[root].terrain == kind.segments[segment].terrain:
            leads |= 1 << port
            for other in bits(alike & ~ports):
                if kind.segments[shape.at[other]].terrain == kind.segments[segment].terrain:
                    segments |= 1 << shape.at[other]
                    ports |= shape.ports[shape.at[other]]
        waiting = ports & around.ports & ~reached
    return segments, leads


@kernel
def ends_after(game: Game, around: Surroundings, kind: Kind, shape: Shape, segments: int, leads: int) -> int:
    """The open ends of the feature that a group becomes."""
    ends = 0
    for segment in bits(segments):
        ends += kind.segments[segment].open
        for port in bits(shape.ports[segment] & around.ports):
            ends -= 1 + (game.features[around.roots[port]].terrain == kind.segments[segment].terrain)
    for lead in bits(leads):
        ends += game.features[around.roots[lead]].open
    return ends


@kernel
def occupied_segments(game: Game, kind: Kind, slot: int, rot: int) -> int:
    """The segments that would be part of a feature with a figure on it, after every merge that the tile makes."""
    around = local(Surroundings)
    look_around(around, game, game.cells[slot])
    shape = kind.shapes[rot]
    occupied = 0
    for port in bits(shape.joining & around.ports):
        if game.features[around.roots[port]].strength and not occupied >> shape.at[port] & 1:
            segments, leads = group_of(game, around, kind, shape, shape.at[port])
            for lead in bits(leads):
                occupied |= segments if game.features[around.roots[lead]].strength else 0
    return occupied


@inline
def nth_bit(word: int, rank: int) -> int:
    """The place of a set bit, given how many lie below it."""
    place = 0
    for step in range(6):
        width = 32 >> step
        lower = popcount(word >> place & ((1 << width) - 1))
        beyond = -(1 if rank >= lower else 0)
        place += width & beyond
        rank -= lower & beyond
    return place
