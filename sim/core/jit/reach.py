"""A hash of all that a function can reach: the functions that it calls, their constants and the records' layouts.

It is taken from the loaded objects, not from their files. So it holds whatever folder they come from, stays right if
a file is edited after its import, and does not change with a comment, a path or code that the function never uses.
"""

import ctypes
import hashlib
import sys
from collections.abc import Callable, Iterator
from functools import cache
from inspect import getmembers_static
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args, get_type_hints

import numpy as np
from numba.extending import is_jitted

LIBRARIES = {"numba", "llvmlite", "numpy", *sys.stdlib_module_names}


def fingerprint(function: Callable[..., Any]) -> str:
    digest, found, numbers = hashlib.sha256(), [function], {function: 0}
    for definition in found:
        text, used = _summary(definition)
        for other in used:
            if other not in numbers:
                numbers[other] = len(found)
                found.append(other)
        digest.update(f"{text} {[numbers[other] for other in used]}".encode())
    return digest.hexdigest()


@cache
def _summary(definition: Any) -> tuple[str, list[Any]]:
    """A function or class in words, and the functions and classes that it uses. As a kernel is, it is read once."""
    used: list[Any] = []
    return _text([definition.__module__, definition.__qualname__, *_contents(definition)], used), used


def _contents(definition: Any) -> list[Any]:
    if isinstance(definition, type) and issubclass(definition, ctypes.Structure):
        return list(getattr(definition, "_fields_", ()))
    if isinstance(definition, type):
        return [(name, value) for name, value in getmembers_static(definition) if not name.startswith("__")]
    cells = [cell.cell_contents for cell in definition.__closure__ or ()]
    named = _named(definition.__globals__, sorted(_names(definition.__code__)), ())
    return [definition.__code__, definition.__defaults__, get_type_hints(definition), vars(definition), cells, *named]


def _is_given(module: str) -> bool:
    """The cache's key has the versions of the libraries, and the source of this layer."""
    return module.partition(".")[0] in LIBRARIES or module.startswith(f"{__package__}.")


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _named(space: dict[str, Any], names: list[str], opened: tuple[ModuleType, ...]) -> Iterator[tuple[str, Any]]:
    """What the names can mean, alone or after a module's name and a dot."""
    for name in names:
        if name in space:
            yield name, (value := space[name])
            if isinstance(value, ModuleType) and value not in opened and not _is_given(value.__name__):
                yield from _named(vars(value), names, (*opened, value))


def _text(value: Any, used: list[Any]) -> str:
    """A value in words that are the same in every process. Functions and classes go to `used`."""
    if isinstance(value, int | float | str):
        return repr(value)
    if isinstance(value, tuple | list):
        return f"{getattr(value, '_fields', '')}({', '.join(_text(part, used) for part in value)})"
    if isinstance(value, type) and issubclass(value, ctypes.Array):
        return f"{_text(value._type_, used)} * {value._length_}"
    if isinstance(value, FunctionType | type):
        if _is_given(value.__module__):
            return f"{value.__module__}.{value.__qualname__}"
        used.append(value)
        return "@"
    if isinstance(value, CodeType):
        variables = value.co_argcount, value.co_varnames, value.co_freevars, value.co_names
        return _text([value.co_code, value.co_exceptiontable, value.co_consts, variables], used)
    if isinstance(value, dict):
        return _text(list(value.items()), used)
    if isinstance(value, set | frozenset):
        return _text(sorted(value, key=repr), used)
    if isinstance(value, np.ndarray):
        return _text([str(value.dtype), value.shape, value.strides, value.tobytes()], used)
    if isinstance(value, ModuleType):
        return value.__name__
    if is_jitted(value):
        return _text([value.py_func, value.targetoptions], used)
    if type(value).__repr__ is object.__repr__:  # no constant, but it has the name of some field
        return type(value).__qualname__
    return repr(value) + _text(get_args(value), used)
