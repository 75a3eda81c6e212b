"""Where compiled code is kept between runs.

numba's own cache misses an edit to a callee in another file, ignores bounds checking, and wants to write beside the
source. Ours is a folder in the user's cache directory, named by a hash of the compiled sources and the flags.
"""

import hashlib
import inspect
import os
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from sim import limits
from sim.core.jit.records import CHECK_BOUNDS

CORE = Path(__file__).parent.parent


@cache
def cache_folder(package: Path) -> Path:
    """The folder for entries whose kernels come from the rules' core and from this package."""
    digest = hashlib.sha256(f"{numba.__version__} {CHECK_BOUNDS}".encode())
    sources = {Path(limits.__file__), *CORE.rglob("*.py"), *package.glob("*.py")}
    for text in sorted(path.read_bytes() for path in sources):
        digest.update(text)
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("carcasim", appauthor=False)
    return Path(root) / f"compiled-{digest.hexdigest()[:16]}"


class _Locator(caching._CacheLocator):
    def __init__(self, source: str) -> None:
        self._py_file = source

    def get_cache_path(self) -> str:
        return str(cache_folder(Path(self._py_file).parent))

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return "0"

    @classmethod
    def from_function(cls, function: Any, source: str) -> "_Locator":
        return cls(inspect.getfile(function))


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class Cache(caching.FunctionCache):
    """A cache that cannot be written, or whose files are damaged, only costs a compile."""

    _impl_class = _Storage

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            rtsys.initialize(target_context)  # numba's own way loads all its typing too, which takes a quarter second
            return self._load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            self._impl.locator.ensure_cache_path()
            self.flush()
            super().save_overload(sig, data)
        except OSError:
            pass
