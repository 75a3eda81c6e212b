"""All that the compiled code asks of numba: records, kernels and a few operations on bits.

Every kernel is also plain Python, so `NUMBA_DISABLE_JIT=1` runs the same code in a debugger.
"""

from sim.core.jit.compiling import RAISED, Entry, Sheet, apart, call_by_address, entry, inline, kernel, seldom
from sim.core.jit.primitives import (
    LANES,
    bits,
    clear,
    clear_front,
    copy_front,
    copy_whole,
    differing,
    greatest,
    local,
    look_up,
    lowest,
    matching,
    mix,
    one_if,
    popcount,
    wrap,
)
from sim.core.jit.records import F64, I8, I16, I32, I64, Flag, Record, Row

__all__ = [
    "F64", "I8", "I16", "I32", "I64", "LANES", "RAISED", "Entry", "Flag", "Record", "Row", "Sheet",
    "apart", "bits", "call_by_address", "clear", "clear_front", "copy_front", "copy_whole", "differing", "entry",
    "greatest", "inline", "kernel", "local", "look_up", "lowest", "matching", "mix", "one_if", "popcount", "seldom",
    "wrap",
]  # fmt: skip
