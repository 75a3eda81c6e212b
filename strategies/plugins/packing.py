"""A strategy object from a program or notebook as text, with its code, and the same text in every process."""

import base64
import io
import pickle
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

OUR_PACKAGES = ("carcasim", "sim", "strategies", "analysis", "reports")


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):  # a notebook's cells lie in a folder that is named after its process
            return self.dispatch_table[CodeType](thing.replace(co_filename=Path(thing.co_filename).name))
        reduced = super().reducer_override(thing)
        if isinstance(thing, type) and reduced is not NotImplemented and len(reduced) > 2:
            # cloudpickle gives a class a random name, by which unpickling would find the original and overwrite it
            *parts, _, extra = reduced[1]
            return reduced[0], (*parts, None, extra), *reduced[2:]
        return reduced


def pack(strategy: object) -> str:
    buffer = io.BytesIO()
    with _own_modules_by_value():
        _Pickler(buffer, protocol=5).dump(strategy)
    return base64.b64encode(buffer.getvalue()).decode()


def unpack(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))


@contextmanager
def _own_modules_by_value() -> Iterator[None]:
    """A mere name of the user's own module would mean nothing to a worker, and would hide an edit to its code."""
    installed = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
    already = cloudpickle.list_registry_pickle_by_value()
    own = [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType and module.__name__ == name and name not in already
        if name.partition(".")[0] not in OUR_PACKAGES
        if (file := str(vars(module).get("__file__"))).endswith(".py") and not file.startswith(installed)
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)
