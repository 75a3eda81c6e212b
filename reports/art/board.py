"""The pictures that a board needs, each drawn once and then used wherever it lies."""

from functools import lru_cache
from typing import Any

from markupsafe import Markup

from reports.art.shapes import TILE, svg
from reports.art.tiles import Artist, artist_for
from sim.game.sights import Cell, Figure, Laid
from sim.model import RuleSet
from sim.words import name_of

Piece = dict[str, Any]  # `art` names its picture; a tile's x and y are a cell, a figure's are in the picture's units


@lru_cache(maxsize=2048)
def _tile(artist: Artist, tile: str, rot: int) -> str:
    return svg(artist.picture(tile, rot))


@lru_cache(maxsize=64)
def _figure(artist: Artist, figure: str, seat: int, lying: bool) -> str:
    return svg(artist.figure(figure, seat, lying=lying))


class Easel:
    """Hands out pieces, and collects their pictures for the page's <defs>. No id holds a user's text."""

    def __init__(self, rules: RuleSet) -> None:
        self.artist = artist_for(rules)
        self._roles = {role.id: name_of(role) for role in rules.roles}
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
            self._standing[figure, on] = {
                "art": self.keep(_figure(self.artist, figure.figure, figure.seat, figure.lying)),
                "x": round(figure.x * TILE + x),
                "y": round(figure.y * TILE + y),
                "name": f"player {figure.seat + 1}'s {self._roles.get(figure.role, figure.role)}",
            }
        return self._standing[figure, on]

    def definitions(self, start: int = 0) -> Markup:
        """The pictures, leaving out the first few for a page that has them already."""
        return Markup("".join(f'<g id="{name}">{picture}</g>' for picture, name in list(self._ids.items())[start:]))
