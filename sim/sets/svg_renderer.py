"""The program that `svg.py` starts: the renderer's arguments come in as JSON, and a PNG file goes out."""

import faulthandler
import json
import sys

import resvg_py

ORPHAN_SECONDS = 10  # it ends itself if its parent was killed

if __name__ == "__main__":
    faulthandler.dump_traceback_later(ORPHAN_SECONDS, exit=True)
    sys.stdout.buffer.write(resvg_py.svg_to_bytes(**json.load(sys.stdin)))
