"""Print and play: every copy of every tile at its real size, on pages with cut marks."""

from pathlib import Path

from reports import letters, pages
from reports.art.shapes import TILE
from reports.art.tiles import Artist, artist_for
from reports.canvas import INK, MUTED, Canvas, segment, wrap
from reports.paper import MM, bound, size_of
from reports.text import one_line
from sim.errors import InputError
from sim.limits import MAX_PLAYERS
from sim.model import RuleSet, Tile

SIDE_MM = 45
SIDE = SIDE_MM * MM
MARGIN = 11 * MM  # holds the cut marks, clear of the edge that printers cannot reach
CAPTION = 5 * MM
CAPTION_SIZE = 7.5
CUT_MARK = (1 * MM, 5 * MM)  # from the tiles to its near and far end


def write(rules: RuleSet, path: Path, paper: str) -> Path:
    if path.suffix.lower() != ".pdf":
        raise InputError(f"tiles to cut out keep their size only in a PDF: end the name {path.name!r} with .pdf")
    return pages.save(path, bound(draw(rules, paper)))


def draw(rules: RuleSet, paper: str) -> list[Canvas]:
    width, height = size_of(paper)
    across, down = int((width - 2 * MARGIN) // SIDE), int((height - 2 * MARGIN - CAPTION) // SIDE + 1e-9)
    copies = [tile for tile in rules.tiles for _ in range(tile.copies + MAX_PLAYERS * tile.held)]
    batches = [copies[first : first + across * down] for first in range(0, len(copies), across * down)]
    drawn = []
    for number, tiles in enumerate(batches, 1):
        canvas = Canvas(width)
        canvas.y = height
        left = (width - across * SIDE) / 2
        bottom = _draw_tiles(canvas, artist_for(rules), tiles, left, across)
        sets = one_line(", ".join(dict.fromkeys(tile.set for tile in tiles)))
        if letters.legible(sets) != sets:
            sets = f"{letters.legible(sets)} ({letters.STAND_IN}: not in the font)"
        folded = " A folded corner marks a stand-in." * any(tile.stand_in for tile in tiles)
        caption = (
            f"Page {number} of {len(batches)}. Print at 100%: a tile is {SIDE_MM} mm wide.{folded} Tiles of {sets}"
        )
        line = wrap(caption, across * SIDE, CAPTION_SIZE, most=1)[0]
        canvas.text(left, bottom + CUT_MARK[1] + CAPTION / 2, line, size=CAPTION_SIZE, colour=MUTED)
        drawn.append(canvas)
    return drawn


def _draw_tiles(canvas: Canvas, artist: Artist, tiles: list[Tile], left: float, across: int) -> float:
    """The tiles touch, so that one cut serves two. Returns where they end."""
    for place, tile in enumerate(tiles):
        corner = left + place % across * SIDE, MARGIN + place // across * SIDE
        canvas.paint([shape.placed(corner, SIDE / TILE) for shape in artist.picture(tile.id)])
    xs = [left + column * SIDE for column in range(min(across, len(tiles)) + 1)]
    ys = [MARGIN + row * SIDE for row in range((len(tiles) - 1) // across + 2)]
    near, far = CUT_MARK
    for outward, x_edge, y_edge in ((-1, xs[0], ys[0]), (1, xs[-1], ys[-1])):
        marks = [segment(x, y_edge + outward * near, x, y_edge + outward * far, INK, 0.4) for x in xs]
        marks += [segment(x_edge + outward * near, y, x_edge + outward * far, y, INK, 0.4) for y in ys]
        canvas.paint(marks)
    return ys[-1]
