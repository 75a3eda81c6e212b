"""What the board shows of a scoring: the points on each thing paid for, and a colour over its roads and cities."""

from collections.abc import Sequence
from functools import lru_cache
from math import dist
from typing import Any

from reports.art.board import Easel, Piece
from reports.art.ground import survey
from reports.art.shapes import CENTRE, TILE, Shape, svg, turn
from reports.art.tiles import Artist
from reports.replay import counting
from reports.replay.counting import Explanation, Thing
from sim.core.layout import NONE
from sim.game.position import Position

Spot = tuple[int, int]

GRID, ROOM = range(14, 87, 12), 30  # the places of a tile that a pin may move to, and the distance that it keeps
TINT = "#ffe600"
TILE_PINS = ((20, 20), (80, 20), (20, 80), (80, 80))  # for each term of a count, clear of a figure in the middle


def marks(
    position: Position, easel: Easel, explanation: Explanation, points: int, figures: Sequence[Spot]
) -> dict[str, Any]:
    """`cells` is where the scoring looked, and `rings` lie round markings. `pins` are x, y and points, which add up.

    What no single thing pays, as a flat sum or a factor does, has one pin. All keep clear of the `figures`.
    """
    things, artist = [*explanation.things, *explanation.extras], easel.artist
    roots = dict.fromkeys(thing.feature for thing in things if thing.feature != NONE)
    rings = [_point(position, artist, thing) for thing in things if thing.marking]
    rest = [Thing(tile, points=points - sum(thing.points for thing in things)) for tile in explanation.tiles[:1]]
    pins: list[tuple[int, int, int]] = []
    for thing in (thing for thing in (*things, *rest) if thing.points):
        taken = [*figures, *rings, *(pin[:2] for pin in pins)]
        pins.append((*_clear_of(_point(position, artist, thing), taken), thing.points))
    return {
        "cells": counting.cells(position, explanation.tiles),
        "tints": [tint for root in roots for tint in _tints(position, easel, root)],
        "pins": pins,
        "rings": rings,
    }


def _clear_of(spot: Spot, taken: Sequence[Spot]) -> Spot:
    """The nearest place on its tile with room for a pin, or else the roomiest."""
    near = [other for other in taken if dist(spot, other) < 1.5 * TILE]
    left, top = (int(at // TILE * TILE) for at in spot)
    places = sorted([spot, *((left + x, top + y) for x in GRID for y in GRID)], key=lambda place: dist(place, spot))
    return max(places, key=lambda place: min([ROOM, *(dist(place, other) for other in near)]))


def _point(position: Position, artist: Artist, thing: Thing) -> tuple[int, int]:
    tile = position.state.tiles[thing.tile]
    layout = artist.layout(position.book.tiles[tile.kind])
    x, y = TILE_PINS[thing.term % len(TILE_PINS)]
    if thing.marking:
        printed = [mark.at for mark in layout.marks if mark.marking == thing.marking] or [CENTRE]
        x, y = turn(printed[thing.copy % len(printed)], tile.rot)
    elif thing.segment != NONE:
        x, y = turn(layout.spots[thing.segment], tile.rot)
    return round(tile.x * TILE + x), round(tile.y * TILE + y)


def _tints(position: Position, easel: Easel, root: int) -> list[Piece]:
    pieces = []
    for index, segments in counting.feature_region(position, root).items():
        tile = position.state.tiles[index]
        picture = _tint(easel.artist, position.book.tiles[tile.kind], tile.rot, frozenset(segments))
        pieces.append({"art": easel.keep(picture), "x": tile.x, "y": tile.y})
    return pieces


@lru_cache(maxsize=2048)
def _tint(artist: Artist, tile: str, rot: int, segments: frozenset[int]) -> str:
    ground = survey(artist.tiles[tile], {terrain.id: terrain.form for terrain in artist.terrains.values()})
    shapes = [Shape(path, TINT) for index, path in ground.areas.items() if index in segments]
    shapes += [Shape(path, "none", TINT, 12) for index, path in ground.lines.items() if index in segments]
    return svg(shape.turned(rot) for shape in shapes)
