"""What the board shows of a scoring: a number on each thing counted, and a colour over its roads and cities."""

from functools import lru_cache
from typing import Any

from reports.art.board import Easel, Piece
from reports.art.ground import survey
from reports.art.shapes import CENTRE, TILE, Shape, svg, turn
from reports.art.tiles import Artist
from reports.replay import counting
from reports.replay.counting import Explanation, Thing
from sim.core.layout import NONE
from sim.game.position import Position

TINT = "#ffe600"
TILE_PINS = ((20, 20), (80, 20), (20, 80), (80, 80))  # for each term of a count, clear of a figure in the middle


def marks(position: Position, easel: Easel, explanation: Explanation) -> dict[str, Any]:
    """`cells` is where the scoring looked, `pins` are the things counted, and `rings` lie round markings that paid."""
    things = explanation.things
    roots = dict.fromkeys(thing.feature for thing in things if thing.feature != NONE)
    return {
        "cells": counting.cells(position, explanation.tiles),
        "tints": [tint for root in roots for tint in _tints(position, easel, root)],
        "pins": [_point(position, easel.artist, thing) for thing in things],
        "rings": [_point(position, easel.artist, thing) for thing in (*things, *explanation.extras) if thing.marking],
    }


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
