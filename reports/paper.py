"""Drawings as the pages of a PDF."""

import io
from collections.abc import Iterable

import matplotlib as mpl
from matplotlib.backends.backend_pdf import PdfPages

from reports.canvas import SETTINGS, Canvas
from sim.errors import InputError, unknown
from sim.sets.values import spelt_as

MM = 72 / 25.4  # in points
PAPERS = {"A4": (210 * MM, 297 * MM), "Letter": (612.0, 792.0)}


def size_of(paper: str) -> tuple[float, float]:
    if not (name := spelt_as(paper, PAPERS)):
        raise InputError(unknown("paper", paper, PAPERS))
    return PAPERS[name]


def bound(canvases: Iterable[Canvas]) -> bytes:
    file = io.BytesIO()
    with mpl.rc_context(SETTINGS), PdfPages(file, metadata={"CreationDate": None}) as pdf:
        for canvas in canvases:
            canvas.keep_within_font()
            pdf.savefig(canvas.settle())
    return file.getvalue()
