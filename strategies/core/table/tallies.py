"""What a count finds on a tile or on a whole feature."""

from typing import Annotated

from sim.core.jit import I64, Record, Row, bits, clear, kernel
from sim.core.layout import MARKINGS, NONE, TILES, Count, Kind, Rules
from sim.core.roles import count_markings
from sim.core.state import Game
from strategies.core.table.areas import Areas
from strategies.core.table.frontier import root_of

KEPT = 256


class Tally(Record):
    """Tiles or markings as a number, cities as bits."""

    number: I64
    areas: I64


class KnownTally(Record):
    stamp: I64
    key: I64
    markings: I64
    tally: Tally


class Tallies(Record):
    stamp: I64  # those with another are of an earlier position
    known: Annotated[Row[KnownTally], KEPT]


@kernel
def tally_tile(tally: Tally, areas: Areas, game: Game, kind: Kind, first: int, segments: int, count: Count) -> None:
    """With `first` NONE, the tile's areas are left out."""
    if count.what == TILES:
        tally.number += 1
    elif count.what == MARKINGS:
        tally.number += count_markings(kind, segments, count.markings)
    elif first != NONE:
        touched = segments & ((1 << kind.segment_count) - 1)
        for segment in bits(touched & kind.fields):
            touched |= kind.touches[segment]
        for segment in bits(touched & ~kind.fields):
            tally.areas |= areas.bits[root_of(game, first + segment)]


@kernel
def tally_root(tally: Tally, tallies: Tallies, areas: Areas, game: Game, rules: Rules, root: int, count: Count) -> None:
    """Walk a feature on the table, once for a position."""
    key = root << 8 | count.what
    known = tallies.known[(root + 37 * (count.markings % 251) + count.what) & (KEPT - 1)]
    if known.stamp != tallies.stamp or known.key != key or known.markings != count.markings:
        clear(known)
        known.stamp, known.key, known.markings = tallies.stamp, key, count.markings
        segment = root
        for _ in range(game.features[root].length):
            tile = game.tiles[game.links[segment].tile]
            kind = rules.kinds[tile.kind]
            tally_tile(known.tally, areas, game, kind, tile.first, kind.along[segment - tile.first], count)
            segment = game.links[segment].next
    tally.number += known.tally.number
    tally.areas |= known.tally.areas
