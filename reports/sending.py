"""Replay pages packed for a report that carries them inside itself."""

import base64
import gzip
from collections.abc import Iterable
from pathlib import Path

FILE_NAME = "report-with-replays.html"


def packed(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """The pages that are there, by name, as gzip in base64."""
    pages = (folder / name for name in names)
    return {p.name: base64.b64encode(gzip.compress(p.read_bytes(), 6, mtime=0)).decode() for p in pages if p.is_file()}
