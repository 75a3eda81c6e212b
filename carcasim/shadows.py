"""Our packages have common names, and a user's own file of such a name hides them."""

import sys
from importlib.util import find_spec
from pathlib import Path

ROOMS = ("sim", "strategies", "analysis", "reports")


class Hidden(ImportError):
    """Another module is found in place of one of ours."""


def check_rooms() -> None:
    home = Path(__file__).resolve().parent.parent
    for room in ROOMS:
        spec = None if room in sys.modules else find_spec(room)
        found = spec.origin if spec else getattr(sys.modules.get(room), "__file__", None)
        if found and Path(found).resolve() != home / room / "__init__.py":
            culprit = Path(found).parent if Path(found).name == "__init__.py" else Path(found)
            raise Hidden(
                f"{culprit} hides carcasim's own package {room!r}: "
                f"rename it, for instance to my_{culprit.name}, or work in another folder"
            )
