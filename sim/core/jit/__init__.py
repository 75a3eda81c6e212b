"""All that the compiled code asks of numba: records, kernels and a few operations on bits.

Every kernel is also plain Python, so `NUMBA_DISABLE_JIT=1` runs the same code in a debugger.
"""

from sim.core.jit.compiling import RAISED, Entry, Sheet, call_by_address, entry, inline, kernel
from sim.core.jit.primitives import bits, clear, copy_front, local, lowest, matching, mix, popcount, wrap
from sim.core.jit.records import F64, I8, I16, I32, I64, Flag, Record, Row

__all__ = [
    "F64", "I8", "I16", "I32", "I64", "RAISED", "Entry", "Flag", "Record", "Row", "Sheet",
    "bits", "call_by_address", "clear", "copy_front", "entry", "inline", "kernel", "local", "lowest", "matching",
    "mix", "popcount", "wrap",
]  # fmt: skip
