"""Reading a report back from the browser."""

import io
from unicodedata import normalize

import numpy as np
from pypdf import PdfReader


def unfolded(page):
    page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
    return page


def printed(page):
    """For each page of the PDF, its pieces of text with their sizes in points."""

    def pieces(sheet):
        found = []

        def note(text, placing, within, font, size):
            scale = np.hypot(*placing[:2]) * np.hypot(*within[:2])
            found.extend([(normalize("NFKC", text.strip()), size * scale)] * bool(text.strip()))

        sheet.extract_text(visitor_text=note)
        return found

    return [pieces(sheet) for sheet in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages]
