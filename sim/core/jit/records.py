"""Fixed-size records that Python and compiled code share by reference.

A record is a ctypes structure declared by annotations. Compiled code sees one pointer: a field is a load at a known
offset, widened to 64 bits. Unlike numba's NumPy records this needs no array header and no test for a negative index,
tells LLVM that two fields never overlap, and lets mypy check every field name.

`b = a` aliases a record, and `row[i] = a` copies one, in Python and in compiled code alike.
"""

import ctypes
import operator
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Protocol, TypeVar, get_args, get_origin, get_type_hints

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global, signature
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

T = TypeVar("T")
I8 = Annotated[int, ctypes.c_int8]
I16 = Annotated[int, ctypes.c_int16]
I32 = Annotated[int, ctypes.c_int32]
I64 = Annotated[int, ctypes.c_int64]
F64 = Annotated[float, ctypes.c_double]
Flag = Annotated[bool, ctypes.c_bool]

CHECK_BOUNDS = bool(config.BOUNDSCHECK)
POINTER = cgutils.voidptr_t
WORD = ir.IntType(64)


class Row(Protocol[T]):
    """A field declared as `Annotated[Row[I16], LENGTH]`."""

    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, value: T) -> None: ...


class Ref(types.Type):
    """The numba type of a record or a row. `owner` names the field that a row is."""

    def __init__(self, layout: Any, owner: str = "") -> None:
        self.layout = layout
        self.owner = owner
        super().__init__(f"Ref({owner or _full_name(layout)})")

    @property
    def key(self) -> tuple[Any, str]:
        """What numba tells types apart by. Two records may have one name."""
        return self.layout, self.owner

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.layout.__name__, ()


def _full_name(layout: Any) -> str:
    return f"{layout.__module__}.{layout.__qualname__}"


def _layout(hint: Any) -> Any:
    if get_origin(hint) is not Annotated:
        return hint
    inner, detail, *_ = get_args(hint)
    return _layout(get_args(inner)[0]) * detail if get_origin(inner) is Row else detail


class _Declared(type(ctypes.Structure)):  # type: ignore[misc]
    def __init__(cls, *args: Any) -> None:
        super().__init__(*args)
        hints = get_type_hints(cls, include_extras=True)
        fields = [(name, _layout(hint)) for name, hint in hints.items() if not name.startswith("_")]
        if fields:
            cls._fields_ = fields
            cls._numba_type_ = Ref(cls)


if TYPE_CHECKING:  # to mypy a ctypes structure has any attribute at all

    class Record:
        _numba_type_: ClassVar[Ref]

        def __init__(self, *fields: object, **named_fields: object) -> None: ...

else:

    class Record(ctypes.Structure, metaclass=_Declared):
        """The base of every record. A new one is all zeros."""


@cache
def _value_type(layout: Any, owner: str) -> Any:
    if issubclass(layout, ctypes.Array):
        return Ref(layout, owner + "[]")
    if issubclass(layout, Record):
        return layout._numba_type_
    return {ctypes.c_double: types.float64, ctypes.c_bool: types.boolean}.get(layout, types.int64)


def _field(record: Ref, name: str) -> tuple[Any, str]:
    return dict(record.layout._fields_)[name], f"{_full_name(record.layout)}.{name}"


def _element(row: Ref) -> tuple[Any, str]:
    return row.layout._type_, row.owner


def _is_row(kind: Any) -> bool:
    return isinstance(kind, Ref) and issubclass(kind.layout, ctypes.Array)


@register_model(Ref)
class _RefModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Ref) -> None:
        super().__init__(manager, kind, POINTER)


@unbox(Ref)
def _unbox(kind: Ref, value: Any, context: Any) -> Any:
    buffer = context.pyapi.alloca_buffer()
    failed = cgutils.is_not_null(context.builder, context.pyapi.get_buffer(value, buffer))
    address = context.builder.load(context.builder.bitcast(buffer, POINTER.as_pointer()))
    return NativeValue(address, is_error=failed, cleanup=lambda: context.pyapi.release_buffer(buffer))


@infer_getattr
class _Fields(AttributeTemplate):
    key = Ref

    def generic_resolve(self, record: Ref, name: str) -> Any:
        return _value_type(*_field(record, name)) if name in dict(getattr(record.layout, "_fields_", ())) else None


@infer_global(operator.getitem)
class _GetElement(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        if _is_row(args[0]) and isinstance(args[1], types.Integer):
            return signature(_value_type(*_element(args[0])), args[0], types.int64)
        return None


@infer_global(operator.setitem)
class _SetElement(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        if _is_row(args[0]) and isinstance(args[1], types.Integer):
            return signature(types.none, args[0], types.int64, _value_type(*_element(args[0])))
        return None


def _scalar(builder: Any, address: Any, layout: Any) -> Any:
    stored = ir.DoubleType() if layout is ctypes.c_double else ir.IntType(8 * ctypes.sizeof(layout))
    return builder.bitcast(address, stored.as_pointer())


def _set_apart(access: Any, owner: str) -> None:
    """Tag a load or store so that LLVM knows that it cannot touch any other field."""
    module = access.module
    field = module.add_metadata([owner, module.add_metadata(["records"]), WORD(0)])
    access.set_metadata("tbaa", module.add_metadata([field, field, WORD(0)]))


def _load(builder: Any, address: Any, layout: Any, owner: str) -> Any:
    kind = _value_type(layout, owner)
    if isinstance(kind, Ref):
        return address
    value = builder.load(_scalar(builder, address, layout))
    _set_apart(value, owner)
    if kind == types.boolean:
        return builder.trunc(value, ir.IntType(1))
    return builder.sext(value, WORD) if kind == types.int64 else value


def _store(builder: Any, address: Any, layout: Any, owner: str, value: Any) -> None:
    kind = _value_type(layout, owner)
    if isinstance(kind, Ref):
        cgutils.raw_memmove(builder, address, value, WORD(1), ctypes.sizeof(layout))
        return
    target = _scalar(builder, address, layout)
    if kind != types.float64:
        value = (builder.zext if kind == types.boolean else builder.trunc)(value, target.type.pointee)
    _set_apart(builder.store(value, target), owner)


def check_below(context: Any, builder: Any, index: Any, limit: int, row: Ref) -> None:
    """With NUMBA_BOUNDSCHECK=1, raise for an index past a row's end or below zero."""
    if CHECK_BOUNDS:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, WORD(limit))):
            context.call_conv.return_user_exc(builder, IndexError, (f"{row.owner} is read out of bounds",))


def _element_address(context: Any, builder: Any, row: Ref, base: Any, index: Any) -> Any:
    check_below(context, builder, index, row.layout._length_, row)
    element = ir.ArrayType(ir.IntType(8), ctypes.sizeof(row.layout._type_))
    address = builder.gep(builder.bitcast(base, element.as_pointer()), [index], inbounds=True)
    return builder.bitcast(address, POINTER)


def _field_address(builder: Any, record: Ref, base: Any, name: str) -> Any:
    return builder.gep(base, [WORD(getattr(record.layout, name).offset)], inbounds=True)


@lower_getattr_generic(Ref)
def _get_field(context: Any, builder: Any, record: Ref, base: Any, name: str) -> Any:
    return _load(builder, _field_address(builder, record, base, name), *_field(record, name))


@lower_setattr_generic(Ref)
def _set_field(context: Any, builder: Any, call: Any, args: Any, name: str) -> None:
    record, given = call.args
    layout, owner = _field(record, name)
    value = context.cast(builder, args[1], given, _value_type(layout, owner))
    _store(builder, _field_address(builder, record, args[0], name), layout, owner, value)


@lower_builtin(operator.getitem, Ref, types.Integer)
def _get_element(context: Any, builder: Any, call: Any, args: Any) -> Any:
    row = call.args[0]
    return _load(builder, _element_address(context, builder, row, *args), *_element(row))


@lower_builtin(operator.setitem, Ref, types.Integer, types.Any)
def _set_element(context: Any, builder: Any, call: Any, args: Any) -> Any:
    row = call.args[0]
    _store(builder, _element_address(context, builder, row, args[0], args[1]), *_element(row), args[2])
    return context.get_dummy_value()


@typeof_impl.register(_Declared)
def _type_of_class(layout: Any, context: Any) -> Any:
    return types.TypeRef(layout._numba_type_)
