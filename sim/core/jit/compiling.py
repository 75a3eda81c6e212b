"""How functions are compiled: many small kernels, linked into a few entries that Python calls.

numba would optimise and generate machine code for a function again in each of its callers, and once more for every
mix of integer widths. Here a kernel is typed by its annotations and translated once, and only an entry, with all the
kernels that it reaches, is optimised. That is what keeps the first run's compile short.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Generic, ParamSpec, TypeVar, get_args, get_origin, get_type_hints

import llvmlite.binding as llvm
import numba
import numpy as np
from numba import types
from numba.core import codegen, compiler, event, registry
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import signature
from numpy.typing import NDArray

from sim.core.jit.caching import Cache
from sim.core.jit.primitives import Function, native
from sim.core.jit.records import CHECK_BOUNDS

P = ParamSpec("P")
T = TypeVar("T")
Sheet = NDArray[np.int32]  # two-dimensional and contiguous: output whose size is not known in advance
RAISED = -2
# A game's loops are short, so they stay rolled. LLVM takes this for the whole process; it changes speed, never results.
LLVM_OPTION = "-unroll-runtime=false"
_BY_ADDRESS: dict[int, Callable[..., int]] = {}  # with the JIT off
SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}


def _numba_type(hint: Any) -> Any:
    if hint == Sheet:
        return types.int32[:, ::1]
    if get_origin(hint) is tuple:
        return types.Tuple([_numba_type(part) for part in get_args(hint)])
    return SCALARS.get(hint) or hint._numba_type_


@cache
def signature_of(function: Callable[..., Any]) -> Any:
    hints = {name: _numba_type(hint) for name, hint in get_type_hints(function).items()}
    return signature(hints.pop("return"), *hints.values())


class _KernelLibrary(codegen.JITCodeLibrary):
    """A kernel's unoptimised code, and the libraries that it needs, for an entry to link."""

    def finalize(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = llvm.Linkage.weak_odr
        self._shared_module = self._final_module
        self._finalized = True

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    @property
    def needs(self) -> list[Any]:
        return list(dict.fromkeys([self, *self._linking_libraries]))


class _EntryLibrary(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.weak_odr:
                function.linkage = llvm.Linkage.internal
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=False, loop_vectorize=True)
        passes.run(self._final_module, builder)


class _EntryCompiler(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        llvm.set_option("carcasim", LLVM_OPTION)
        self.state.library = _EntryLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


@cache
def _translate(function: Callable[..., Any], attributes: tuple[str, ...]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.error_model = "numpy"
    target, call = registry.cpu_target, signature_of(function)
    library = _KernelLibrary(target.target_context.codegen(), function.__qualname__)
    translated = compiler.compile_extra(
        target.typing_context, target.target_context, function, call.args, call.return_type, flags, {}, library
    )
    for attribute in attributes:
        library.get_function(translated.fndesc.llvm_func_name).add_function_attribute(attribute)
    return translated


def _register(function: Function, *attributes: str) -> Function:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        translated = _translate(function, attributes)
        context.add_linking_libs(translated.library.needs)
        if CHECK_BOUNDS:
            return context.call_internal(builder, translated.fndesc, call, args)
        return context.call_internal_no_propagate(builder, translated.fndesc, call, args)[1]

    def typer(*args: Any) -> Any:
        call = signature_of(function)
        return call if len(args) == len(call.args) else None

    vars(function)["attributes"] = attributes  # for the cache's key
    return native(typer, emit)(function)


def kernel(function: Function) -> Function:
    """Let compiled code call this function. It takes and returns numbers and records, and never raises."""
    return _register(function)


def inline(function: Function) -> Function:
    """A kernel that LLVM must inline."""
    return _register(function, "alwaysinline")


def apart(function: Function) -> Function:
    """A kernel that LLVM must not inline, so that it has the registers to itself."""
    return _register(function, "noinline")


def seldom(function: Function) -> Function:
    """A kernel that is kept out of the way of the code around its calls."""
    return _register(function, "noinline", "cold")


class _Announcer(event.Listener):
    def __init__(self, announce: Callable[[], None]) -> None:
        self.waiting = [announce]

    def on_start(self, happening: Any) -> None:
        while self.waiting:
            self.waiting.pop()()

    def on_end(self, happening: Any) -> None:
        pass


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """numba makes millions of objects that last, and looking through them for garbage takes a tenth of its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 50, 50)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


class Entry(Generic[P, T]):
    """A compiled function that Python can call. It releases the GIL, and is compiled or loaded on first use."""

    def __init__(self, function: Callable[P, T], *, cached: bool = True) -> None:
        self.function = function
        self.cached = cached
        self._compiled: Any = None

    def prepare(self, on_compile: Callable[[], None] = lambda: None) -> Any:
        """Load the machine code; if it has to be compiled, call `on_compile` first."""
        with global_compiler_lock:
            if self._compiled is None:
                self._compiled = self.function if numba.config.DISABLE_JIT else self._compile(on_compile)
        return self._compiled

    def _compile(self, on_compile: Callable[[], None]) -> Any:
        options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}
        dispatcher = numba.njit(pipeline_class=_EntryCompiler, **options)(self.function)
        if self.cached:
            dispatcher._cache = Cache(self.function)
        with event.install_listener("numba:compile", _Announcer(on_compile)), _collecting_seldom():
            dispatcher.compile(signature_of(self.function))
        dispatcher.disable_compile()
        return dispatcher

    @property
    def address(self) -> int:
        """Where the machine code is, for `call_by_address`."""
        compiled = self.prepare()
        if compiled is self.function:
            _BY_ADDRESS[id(self)] = self.function
            return id(self)
        result = compiled.overloads[signature_of(self.function).args]
        return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))

    def __call__(self, *args: P.args, **keywords: P.kwargs) -> T:
        result: T = (self._compiled or self.prepare())(*args)
        return result


def entry(function: Callable[P, T]) -> Entry[P, T]:
    return Entry(function)


def _emit_call(context: Any, builder: Any, call: Any, args: Any) -> Any:
    kinds = call.args[1:]
    function = builder.inttoptr(args[0], context.call_conv.get_function_type(types.int64, kinds).as_pointer())
    status, result = context.call_conv.call_function(builder, function, types.int64, kinds, args[1:])
    return builder.select(status.is_error, result.type(RAISED), result)


@native(lambda *args: signature(types.int64, *args), _emit_call)
def call_by_address(address: int, *records: Any) -> int:
    """Call an entry that takes these records and returns an integer. If it raises, the result is RAISED.

    The caller's machine code does not hold the callee's, so each is compiled and cached by itself.
    """
    return _BY_ADDRESS[address](*records)
