"""Where compiled code is kept between runs.

numba's own cache misses an edit to a callee in another file, ignores bounds checking, lets two CPUs overwrite each
other's files, and runs a damaged one. Ours has one file for each entry, in the user's cache directory. The file is
named by a key of all that its machine code depends on, and begins with a checksum of that key and the code.
"""

import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, compiler, registry, serialize
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from sim.core.jit.reach import fingerprint
from sim.core.jit.records import CHECK_BOUNDS

LAYER = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))).hexdigest()
FLAGS = ("OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT", "DEBUG_JIT", "EXTEND_VARIABLE_LIFETIMES")
CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("carcasim", appauthor=False)) / "compiled"


def _compiler() -> list[Any]:
    """All that turns the same source into other machine code."""
    cpu = registry.cpu_target.target_context.codegen().magic_tuple()
    versions = sys.version, sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__
    return [LAYER, cpu, versions, CHECK_BOUNDS, [getattr(numba.config, flag) for flag in FLAGS]]


class Cache(caching.NullCache):
    """One entry's file. If it is missing, damaged, foreign or cannot be written, that only costs a compile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.key = hashlib.sha256(f"{_compiler()} {fingerprint(function)}".encode())
        self.path = cache_folder() / f"{function.__name__}-{self.key.hexdigest()[:24]}.bin"

    def _checksum(self, code: bytes) -> bytes:
        return hashlib.sha256(self.key.digest() + code).digest()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            stored = self.path.read_bytes()
        except OSError:
            return None
        checksum, code = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
        if checksum != self._checksum(code):
            return None
        rtsys.initialize(target_context)  # numba's own way loads all its typing too, which takes a quarter second
        return compiler.CompileResult._rebuild(target_context, *pickle.loads(code))

    def save_overload(self, sig: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses in this process
            return
        code = serialize.dumps(compiled._reduce())
        draft = self.path.with_suffix(f".{uuid.uuid4().hex}.tmp")
        with suppress(OSError):
            draft.parent.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(self._checksum(code) + code)
                draft.replace(self.path)
            finally:
                draft.unlink(missing_ok=True)
