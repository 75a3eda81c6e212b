"""What a notebook shows for a result and for a game. It needs no script, so it shows in any viewer."""

from reports import article, pages
from reports.art.board import Easel
from reports.art.glyphs import SEAT_COLOURS, SEAT_INKS
from reports.art.shapes import TILE
from reports.charts import drawings
from reports.model import Report
from reports.replay.story import result
from sim.game import sights
from sim.game.position import Position
from sim.words import counted

CELL_PIXELS = 64
WIDEST = 760


def outcome_html(report: Report, partial: str = "") -> str:
    pictures = [
        (drawing, pages.embedded(drawing.wide.save("png", article.PNG_ZOOM), "image/png"))
        for drawing in drawings(report)
    ]
    return pages.render("outcome-cell.html", **article.contents(report, partial), pictures=pictures)


def game_html(position: Position) -> str:
    """The board is a file of its own inside the cell, so that its ids cannot clash with another cell's."""
    picture, cells_across = _board(position)
    tile = position.tile_in_hand
    waiting = f"Player {position.now.decider + 1} decides{f', holding {tile}' if tile else ''}"
    return pages.render(
        "game-cell.html",
        picture=pages.embedded(picture.encode(), "image/svg+xml"),
        width=min(WIDEST, CELL_PIXELS * cells_across),
        tiles=counted(position.state.count.tiles, "tile"),
        figures=counted(len(sights.figures(position)), "figure"),
        scores=position.scores,
        colours=SEAT_COLOURS,
        inks=SEAT_INKS,
        stage=result(position) if position.over else f"{waiting}; {counted(position.now.left, 'tile')} left.",
    )


def _board(position: Position) -> tuple[str, int]:
    """The picture, with the cells' x above it and their y beside it, and its width in cells."""
    easel, board = Easel(position.book.rules), sights.board(position)
    xs, ys = (range(min(axis) - 1, max(axis) + 2) for axis in zip(*board, strict=True))
    pieces = [easel.tile(cell, laid) | {"x": cell[0] * TILE, "y": cell[1] * TILE} for cell, laid in board.items()]
    pieces += [easel.figure(figure, board[figure.x, figure.y]) for figure in sights.figures(position)]
    return pages.render("board.svg", art=easel.definitions(), pieces=pieces, xs=xs, ys=ys, size=TILE), len(xs)
