"""Where on its tile a segment is, in words that match the picture."""

from reports.art.shapes import TILE
from reports.art.tiles import artist_for
from sim.game.sights import Laid
from sim.model import RuleSet

THIRDS = (("top", "", "bottom"), ("left", "", "right"))
MIDDLE = 0.11 * TILE  # either way from the centre
CORNERS = {"NE": "top right", "SE": "bottom right", "SW": "bottom left", "NW": "top left"}


def side_of(rules: RuleSet, laid: Laid, segment: int) -> str:
    """By where a figure is drawn on it. Empty for the tile's only segment of its terrain."""
    artist = artist_for(rules)
    segments = artist.tiles[laid.tile].segments
    alike = [index for index, each in enumerate(segments) if each.terrain == segments[segment].terrain]
    words = {index: _third(*artist.spot(laid.tile, laid.rot, index)) for index in alike}
    same = [index for index in alike if words[index] == words[segment]]
    return (words[segment] + f", no. {same.index(segment) + 1}" * (len(same) > 1)) * (len(alike) > 1)


def _third(x: float, y: float) -> str:
    parts = (
        names[1 + int(at > TILE / 2 + MIDDLE) - int(at < TILE / 2 - MIDDLE)]
        for at, names in zip((y, x), THIRDS, strict=True)
    )
    return " ".join(filter(None, parts)) or "middle"
