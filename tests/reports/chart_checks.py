"""Reading a drawn chart back."""

from itertools import combinations

from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from reports.canvas import SETTINGS


def labels(canvas):
    return [artist for artist in canvas.figure.artists if isinstance(artist, Text) and artist.get_text()]


@rc_context(SETTINGS)
def collisions(canvas):
    """The labels that overlap another or leave the picture, as matplotlib measures them."""
    figure = canvas.settle()
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [(label.get_text(), *label.get_window_extent(renderer).padded(-1).extents) for label in labels(canvas)]
    outside = [text for text, x0, y0, x1, y1 in boxes if min(x0, y0) < 0 or x1 > canvas.width or y1 > canvas.y]
    return outside + [
        (first, second)
        for (first, x0, y0, x1, y1), (second, u0, v0, u1, v1) in combinations(boxes, 2)
        if x0 < u1 and u0 < x1 and y0 < v1 and v0 < y1
    ]
