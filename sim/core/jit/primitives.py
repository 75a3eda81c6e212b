"""Operations that are a few machine instructions when compiled. The Python of each says what it does."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_jitable, register_model

from sim.core.jit.records import POINTER, WORD, Record, Row, check_below

T = TypeVar("T")
R = TypeVar("R", bound=Record)
Function = TypeVar("Function", bound=Callable[..., Any])
MASK = 2**64 - 1
MIX_STEPS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))  # SplitMix64 (Steele, Lea and Flood, 2014)
LANES = 16


def native(typer: Callable[..., Any], emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Give a Python function a compiled form: `typer` makes its signature and `emit` its LLVM code."""

    def register(function: Function) -> Function:
        class Template(AbstractTemplate):
            key = function

            def generic(self, args: Any, keywords: Any) -> Any:
                return typer(*args)

        infer_global(function, types.Function(Template))
        lower_builtin(function, types.VarArg(types.Any))(emit)
        vars(function)["native"] = typer, emit  # for the cache's key
        return function

    return register


def plain(function: Function) -> Function:
    """Compile a function as it is written, for rows of any length, into each of its callers."""
    register_jitable(forceinline=True)(function)
    return function


def _on_word(word: Any) -> Any:
    return signature(types.int64, types.int64)


@native(_on_word, lambda context, builder, call, args: args[0])
def wrap(word: int) -> int:
    """Keep 64 signed bits, as compiled arithmetic does by itself."""
    return (word + 2**63 & MASK) - 2**63


@native(_on_word, lambda context, builder, call, args: builder.ctpop(args[0]))
def popcount(word: int) -> int:
    return (word & MASK).bit_count()


@native(_on_word, lambda context, builder, call, args: builder.cttz(args[0], cgutils.false_bit))
def lowest(word: int) -> int:
    """The place of the lowest set bit; 64 if there is none."""
    return (word & -word).bit_length() - 1 if word & MASK else 64


def _emit_mix(context: Any, builder: Any, call: Any, args: Any) -> Any:
    word = args[0]
    for shift, factor in MIX_STEPS:
        word = builder.mul(builder.xor(word, builder.lshr(word, WORD(shift))), WORD(factor))
    return builder.xor(word, builder.lshr(word, WORD(31)))


@native(_on_word, _emit_mix)
def mix(word: int) -> int:
    """Scramble 64 bits."""
    word &= MASK
    for shift, factor in MIX_STEPS:
        word = (word ^ word >> shift) * factor & MASK
    return wrap(word ^ word >> 31)


def _emit_matching(context: Any, builder: Any, call: Any, args: Any) -> Any:
    lanes = ir.VectorType(ir.IntType(16), LANES)
    row = builder.load(builder.bitcast(args[0], lanes.as_pointer()), align=2)
    first = builder.insert_element(lanes(None), builder.trunc(args[1], lanes.element), WORD(0))
    spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
    return builder.zext(builder.bitcast(builder.icmp_signed("==", row, spread), ir.IntType(LANES)), WORD)


@native(lambda row, value: signature(types.int64, row, types.int64), _emit_matching)
def matching(row: Row[int], value: int) -> int:
    """A bit for each element of a row of sixteen I16 that equals the value."""
    return sum(1 << lane for lane in range(LANES) if row[lane] == value)


@plain
def one_if(condition: bool) -> float:
    return 1.0 if condition else 0.0


@plain
def look_up(target: Row[int], table: Row[int], places: Row[int]) -> bool:
    """Fill a row of sixteen from a table, and say whether it changed. Every fourth is no port, and stays 0."""
    changed = False
    for lane in range(LANES):
        if lane & 3 != 3:
            found = table[places[lane]]
            changed |= target[lane] != found
            target[lane] = found
    return changed


@plain
def differing(first: Row[int], second: Row[int], start: int) -> int:
    """A bit for each of sixteen places, from `start` on, at which two rows differ."""
    found = 0
    for lane in range(LANES):
        found |= (first[start + lane] != second[start + lane]) << lane
    return found


@plain
def greatest(row: Row[int], start: int) -> int:
    """Of sixteen elements of a row, from `start` on."""
    most = row[start]
    for lane in range(1, LANES):
        most = max(most, row[start + lane])
    return most


def _emit_copy(context: Any, builder: Any, call: Any, args: Any) -> Any:
    row = call.args[0]
    check_below(context, builder, args[2], row.layout._length_ + 1, row)
    cgutils.raw_memcpy(builder, *args, ctypes.sizeof(row.layout._type_))
    return context.get_dummy_value()


@native(lambda target, source, count: signature(types.none, target, source, types.int64), _emit_copy)
def copy_front(target: Row[T], source: Row[T], count: int) -> None:
    """Copy the first elements of one row to another."""
    for index in range(count):
        target[index] = source[index]


def _emit_append(context: Any, builder: Any, call: Any, args: Any) -> Any:
    target, source = call.args[0], call.args[2].layout
    check_below(context, builder, args[1], target.layout._length_ - source._length_ + 1, target)
    start = builder.gep(args[0], [builder.mul(args[1], WORD(ctypes.sizeof(source._type_)))])
    cgutils.raw_memcpy(builder, start, args[2], WORD(1), ctypes.sizeof(source))
    return context.get_dummy_value()


@native(lambda target, start, source: signature(types.none, target, types.int64, source), _emit_append)
def copy_whole(target: Row[T], start: int, source: Any) -> None:
    """Copy all of a short row into a longer one."""
    for index, element in enumerate(source):
        target[start + index] = element


def _emit_clear(context: Any, builder: Any, call: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], WORD(ctypes.sizeof(call.args[0].layout)), 0)
    return context.get_dummy_value()


@native(lambda part: signature(types.none, part), _emit_clear)
def clear(part: Any) -> None:
    """Set a whole record or row to zeros."""
    ctypes.memset(ctypes.addressof(part), 0, ctypes.sizeof(part))


def _emit_clear_front(context: Any, builder: Any, call: Any, args: Any) -> Any:
    row = call.args[0]
    check_below(context, builder, args[1], row.layout._length_ + 1, row)
    cgutils.memset(builder, args[0], builder.mul(args[1], WORD(ctypes.sizeof(row.layout._type_))), 0)
    return context.get_dummy_value()


@native(lambda row, count: signature(types.none, row, types.int64), _emit_clear_front)
def clear_front(row: Any, count: int) -> None:
    """Set the first elements of a row to zeros."""
    ctypes.memset(ctypes.addressof(row), 0, count * ctypes.sizeof(row._type_))


def _emit_local(context: Any, builder: Any, call: Any, args: Any) -> Any:
    words = (ctypes.sizeof(call.return_type.layout) + 7) // 8
    return builder.bitcast(cgutils.alloca_once(builder, ir.ArrayType(WORD, words), zfill=True), POINTER)


@native(lambda kind: signature(kind.instance_type, kind), _emit_local)
def local(kind: type[R]) -> R:
    """A small record of zeros on the stack. It must not outlive the kernel that asks for it."""
    return kind()


class _Bits(types.SimpleIteratorType):
    pass


@register_model(_Bits)
class _BitsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


@lower_builtin("iternext", _Bits)
@iternext_impl(RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, call: Any, args: Any, result: Any) -> None:
    word = builder.load(args[0])
    result.set_valid(builder.icmp_signed("!=", word, WORD(0)))
    result.yield_(builder.cttz(word, cgutils.false_bit))
    builder.store(builder.and_(word, builder.sub(word, WORD(1))), args[0])


@native(
    lambda word: signature(_Bits("Bits", types.int64), types.int64),
    lambda context, builder, call, args: cgutils.alloca_once_value(builder, args[0]),
)
def bits(word: int) -> Iterator[int]:
    """The places of the set bits, lowest first."""
    word &= MASK
    while word:
        yield lowest(word)
        word &= word - 1
