"""The pictures that a board needs, each drawn once and then used wherever it lies."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from reports.art.shapes import TILE, svg
from reports.art.tiles import Artist, artist_for
from reports.text import possessive
from sim.game.answers import CORNERS
from sim.game.sights import Cell, Figure, Laid, Pile
from sim.model import RuleSet
from sim.words import counted, name_of

Piece = dict[str, Any]  # `art` names its picture; a tile's x and y are a cell, a figure's are in the picture's units

PLACES = ((24, 76), (76, 24), (76, 76), (24, 24))  # of pieces on a tile as a whole
ASIDE = 22
LONE_SCALE = 1.5  # of the only piece of its kind, which takes a whole tile


@lru_cache(maxsize=2048)
def _tile(artist: Artist, tile: str, rot: int) -> str:
    return svg(artist.picture(tile, rot))


@lru_cache(maxsize=64)
def _figure(artist: Artist, figure: str, seat: int, lying: bool) -> str:
    return svg(artist.figure(figure, seat, lying=lying))


class Easel:
    """Hands out pieces, and collects their pictures for the page's <defs>. No id holds a user's text."""

    def __init__(self, rules: RuleSet, names: Sequence[str] = ()) -> None:
        self._names = names
        self.artist = artist_for(rules)
        self._roles = {role.id: name_of(role) for role in rules.roles}
        self._helpers = {figure.id: name_of(figure) for figure in rules.figures if figure.is_helper}
        self._pieces = {piece.id: name_of(piece) for piece in rules.pieces}
        self._lone = {piece.id for piece in rules.pieces if not (piece.on or piece.many)}
        self._ids: dict[str, str] = {}  # by the picture
        self._standing: dict[tuple[Figure, Laid], Piece] = {}

    def __len__(self) -> int:
        return len(self._ids)

    def keep(self, picture: str) -> str:
        """The id by which a page uses some SVG."""
        return self._ids.setdefault(picture, f"a{len(self._ids)}")

    def art(self, tile: str, rot: int = 0) -> str:
        return self.keep(_tile(self.artist, tile, rot))

    def tile(self, cell: Cell, laid: Laid) -> Piece:
        return {"art": self.art(*laid), "x": cell[0], "y": cell[1], "name": f"{laid.tile} at {cell[0]},{cell[1]}"}

    def figure(self, figure: Figure, on: Laid) -> Piece:
        if (figure, on) not in self._standing:
            x, y = self.artist.spot(on.tile, on.rot, figure.segment, figure.marking)
            if figure.spot in CORNERS:
                x, y = ((98, 2), (98, 98), (2, 98), (2, 2))[CORNERS.index(figure.spot)]
            owner = self._names[figure.seat] if self._names else f"player {figure.seat + 1}"
            called = self._helpers.get(figure.figure) or self._roles.get(figure.role, figure.role)
            self._standing[figure, on] = {
                "art": self.keep(_figure(self.artist, figure.figure, figure.seat, figure.lying)),
                "x": round(figure.x * TILE + x),
                "y": round(figure.y * TILE + y),
                "name": f"{possessive(owner)} {called}",
            }
        return self._standing[figure, on]

    def pile(self, pile: Pile, on: Laid, beside: Figure | None = None) -> Piece:
        """On its segment, at a figure's shoulder, or in a place of the tile that its kind has to itself."""
        x, y = PLACES[list(self._pieces).index(pile.piece) % len(PLACES)]
        if beside or pile.segment is not None:
            x, y = self.artist.spot(
                on.tile, on.rot, beside.segment if beside else pile.segment, beside.marking if beside else ""
            )
            x, y = x + ASIDE * (1 if x < TILE / 2 else -1), y + ASIDE / 2 * (1 if y < TILE / 2 else -1)
        name = f"the {self._pieces[pile.piece]}" if pile.height == 1 else counted(pile.height, self._pieces[pile.piece])
        scale = LONE_SCALE if pile.piece in self._lone else 1.0
        art = self.keep(svg(shape.placed((0, 0), scale) for shape in self.artist.piece(pile.piece, pile.height)))
        return {"art": art, "x": round(pile.x * TILE + x), "y": round(pile.y * TILE + y), "name": name}

    def standing(self, board: Mapping[Cell, Laid], figures: Sequence[Figure], piles: Sequence[Pile]) -> list[Piece]:
        """All that is on the board, the figures on top. Those that share a spot are set a little apart."""
        guarded = {piece: figure for figure in figures for piece in figure.beside}
        found = [self.pile(pile, board[pile.x, pile.y], guarded.get(pile.piece)) for pile in piles]
        for number, figure in enumerate(figures):
            piece = self.figure(figure, board[figure.x, figure.y])
            before = sum((f.x, f.y, f.spot) == (figure.x, figure.y, figure.spot) for f in figures[:number])
            found.append(
                piece | {"x": piece["x"] + before * ASIDE * 2 // 3 * (1 if piece["x"] % TILE < TILE / 2 else -1)}
            )
        return found

    def definitions(self, start: int = 0) -> Markup:
        """The pictures, leaving out the first few for a page that has them already."""
        return Markup("".join(f'<g id="{name}">{picture}</g>' for picture, name in list(self._ids.items())[start:]))
