"""Tiles to print and cut out."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from reports import cutouts
from sim.errors import InputError
from sim.sets import load_box

RULES = load_box(["millers-beekeepers"])


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler")
@pytest.mark.parametrize(("paper", "size", "rows"), [("a4", (210, 297), [6, 2]), ("LETTER", (216, 279), [5, 3])])
def test_every_copy_is_printed_at_45_mm_between_cut_marks(tmp_path, paper, size, rows):
    cutouts.write(RULES, tmp_path / "tiles.pdf", paper)
    subprocess.run(["pdftoppm", "-r", "101.6", "-png", "tiles.pdf", "page"], cwd=tmp_path, check=True)  # 4 to a mm
    pages = [np.asarray(Image.open(path), int) for path in sorted(tmp_path.glob("page-*.png"))]
    tiles = 0
    for page, down in zip(pages, rows, strict=True):
        assert np.allclose(page.shape[1::-1], np.multiply(size, 4), atol=3)
        ys, xs = np.nonzero(np.ptp(page, axis=2) > 30)
        assert np.allclose((np.ptp(xs), np.ptp(ys)), (4 * 180, down * 180), atol=4)
        corners = [(xs.min() + 180 * x, ys.min() + 180 * y) for x in range(4) for y in range(down)]
        tiles += sum(page[y + 20 : y + 160, x + 20 : x + 160].min() < 200 for x, y in corners)
        marks = np.flatnonzero(page[ys.min() - 12].max(axis=1) < 200)
        assert set(np.round((marks - xs.min()) / 180, 1)) == {0, 1, 2, 3, 4}
    assert tiles == 31


def test_a_tile_without_copies_is_not_printed(tmp_path):
    rules = load_box(["millers-beekeepers"], settings={"group.windmill.copies": 0, "group.dairy.copies": 0})
    assert len(re.findall(rb"/Type /Page\b", cutouts.write(rules, tmp_path / "t.pdf", "A4").read_bytes())) == 1


@pytest.mark.parametrize(("name", "paper", "said"), [("t.pdf", "A3", "A4, Letter"), ("t.png", "A4", "with .pdf")])
def test_another_paper_or_format_gets_a_plain_message(tmp_path, name, paper, said):
    with pytest.raises(InputError, match=said):
        cutouts.write(RULES, tmp_path / name, paper)
