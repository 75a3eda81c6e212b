"""A designer's own picture as a shape, and as matplotlib draws it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.transforms import Transform

from reports.art.glyphs import GLYPH_RADIUS
from reports.art.shapes import Shape, box
from sim.sets.pictures import pixels_of


def image_glyph(kept: str) -> Shape:
    size = np.array(pixels_of(kept).size)
    right, bottom = (size * GLYPH_RADIUS / size.max()).round(3)
    return Shape(box(-right, -bottom, right, bottom), image=kept)


class _Image(AxesImage):
    def draw(self, renderer: RendererBase) -> None:
        """A PDF or SVG takes the pixels as they are, and a PNG needs them smoothed."""
        self.set_interpolation("none" if renderer.option_scale_image() else "auto")
        super().draw(renderer)


def image_artist(shape: Shape, figure: Figure, transform: Transform) -> AxesImage:
    left, top, right, bottom = shape.path.get_extents().extents
    image = _Image(Axes(figure, (0, 0, 1, 1)), extent=(left, right, bottom, top), clip_on=False, zorder=1)
    image.set_data(np.asarray(pixels_of(shape.image)))
    image.set_transform(transform)
    return image
