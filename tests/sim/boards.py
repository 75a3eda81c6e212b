"""Boards built by hand from the real tiles, on the compiled rules.

The start tile D lies at 0,0 with its city to the north and a field to the south, so most boards begin at 0,1.
By rotation 0 to 3:    E's city  N E S W      N's city  NW NE SE SW      A's road  S W N E      V's road  SW NW NE SE
"""

from functools import cache

import pytest

from sim.core import refusals
from sim.core.layout import DISCARDING, DRAWING
from sim.core.moves import ANSWER
from sim.core.state import Limits
from sim.game import IllegalMove, Move, sights
from sim.game.game import game_at
from sim.game.notation import encode
from sim.game.rulebook import index_of, open_rulebook
from sim.game.table import Seating, Table
from sim.sets import load_rules

MILLERS = ("base", "millers-beekeepers")
INNS = ("base", "inns-and-cathedrals")
PLENTY = {"B": 30, "U": 30, "E": 16, "G": 16, "V": 8, "A": 6, "B-farmhouse": 6, "meadow-U": 10, "U-garden": 8}


@cache
def _several_boxes(sets):
    return {f"tile.{tile.id}.copies": PLENTY.get(tile.id, 4) for tile in load_rules(sets).tiles if tile.pile == "land"}


class Board:
    """Any seat may lay any tile, out of turn. With `hands` it is a team game of four, and everybody has `points`."""

    def __init__(self, sets=("base",), *, hands=None, players=None, points=0, deck=None, rules=None, limits=None):
        settings = _several_boxes(sets)
        if deck is not None:  # just these tiles, beside the start tile
            settings = {key: deck.count(key.split(".")[1]) + (key == "tile.D.copies") for key in settings}
        book = open_rulebook(sets, hands is not None, settings | (rules or {}))
        seats = (limits or Limits(start_points=points),) * (players or (2 if hands is None else 4))
        self.table = Table.deal(book, Seating(seats))
        self.position, self.now = self.table.position, self.table.now
        self.game = game_at(self.table, as_it_stands=True)
        if hands is not None:
            self.table.give_hands([[index_of("task", name, book.rules.tasks) for name in hand] for hand in hands])

    def turn_of(self, seat):
        self.now.seat = self.now.decider = seat
        self.position.hand = self.table.secrets.hands[seat & 1]
        return self

    def next_tiles(self, *names):
        self.table.stack(names, self.table.named_exactly(names))
        return self

    def draw(self, tile, by=0):
        assert self.now.phase == DRAWING
        self.turn_of(by).next_tiles(tile).table.take(ANSWER)
        return self

    def discard(self):
        assert self.now.phase == DISCARDING
        self.table.take(ANSWER)
        return self

    def play(self, **parts):
        self.table.take(encode(self.position, Move(**parts)))
        return self

    def put(self, x, y, rot=0, spot=None, **more):
        """Lay the tile in hand. A bare terrain is the tile's first segment of that terrain."""
        names = self.table.book.spot_names(self.now.tile, rot).values()
        spot = next((name for name in names if name.startswith(f"{spot}:")), spot)
        return self.play(x=x, y=y, rot=rot, spot=spot, **more)

    def lay(self, tile, x, y, rot=0, spot=None, *, by=0, **more):
        return self.draw(tile, by).put(x, y, rot, spot, **more)

    def fill(self, cells, tile="B", rot=0, *, by=0):
        """Lay a tile in each cell that is still empty, in an order in which each touches the map."""
        while waiting := [cell for cell in cells if self.position.tile_at(*cell) is None]:
            self.lay(tile, *next(cell for cell in waiting if self.position.slot_at(*cell) is not None), rot, by=by)
        return self

    def road(self, tiles, y=1, *, by=0, closer=0):
        """A finished road, eastwards from 0,y, with a robber."""
        self.lay("A", 0, y, 3, None if by is None else "road", by=by or 0)
        return self.fill([(x, y) for x in range(1, tiles - 1)], "U", 1, by=closer).lay("A", tiles - 1, y, 1, by=closer)

    def city(self, tiles, shields=0, y=1, *, by=0, closer=0):
        """A finished city, eastwards from 0,y, with a knight."""
        self.lay("E", 0, y, 1, "city", by=by)
        for x in range(1, tiles - 1):
            self.lay("F" if x <= shields else "G", x, y, by=closer)
        return self.lay("E", tiles - 1, y, 3, by=closer)

    @property
    def scores(self):
        return self.position.scores

    @property
    def at_the_end(self):
        """What the final scoring would add."""
        return [then - now for then, now in zip(self.position.projected(), self.scores, strict=True)]

    @property
    def standing(self):
        return sorted((figure.seat, figure.role) for figure in sights.figures(self.position))

    @property
    def done(self):
        return sights.done_tasks(self.position)

    def _everything(self):
        state, secrets = self.position.state, self.table.secrets
        shown = [look(self.position) for look in (sights.board, sights.features, sights.figures, sights.tiles_left)]
        return shown, [bytes(part) for part in (state.now, state.seats, state.teams, secrets)], len(self.table.log)

    def refuses(self, reason, **parts):
        """The move is refused for this reason, is not listed as legal, and changes nothing."""
        before = self._everything()
        with pytest.raises(IllegalMove) as caught:
            self.game.play(Move(**parts))
        assert refusals.REASONS.get(reason, reason) in str(caught.value)
        assert Move(**parts) not in self.game.legal_moves()
        assert self._everything() == before
        return self


def block(x, y, reach=1):
    return [(x + dx, y + dy) for dy in range(-reach, reach + 1) for dx in range(-reach, reach + 1)]


def block_but(x, y, *gaps, reach=1):
    return [cell for cell in block(x, y, reach) if cell not in gaps]


HANDS = [["road-10", "heart", "road-5", "drops"], ["city-18", "heart", "city-8", "two-monks"]]
ABBOT = ("base", "abbot")
RIVER = ("base", "river")


def shop(sets=("base",), **options):
    return Board(sets, **{"hands": HANDS, "points": 10} | options)
