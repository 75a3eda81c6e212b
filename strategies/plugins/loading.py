"""From `file.py:name` or an object to a `Player`, and from a player's plug-in back to something that can choose."""

import copy
import hashlib
import inspect
import re
import sys
import traceback
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from sim.errors import InputError, RunError, unknown
from sim.text import read_text
from strategies.lineup import Player, Plugin
from strategies.plugins.compiling import Compiled
from strategies.plugins.packing import pack, unpack

FAULTS = (Exception, SystemExit)  # what a user's code may raise, short of Ctrl-C
PRIVATE = "_carcasim_plugin_"
WANTED = "a class or object with a method choose(view), or a function of the view"

_WRITTEN = re.compile(r"(?P<file>.+\.py)\s*(?::\s*(?P<attribute>[^:]*))?", re.IGNORECASE)


class PluginFailure(RunError):
    """A plug-in raised or chose an illegal move. `record` is the game up to that decision."""

    def __init__(self, name: str, reason: str, deal: int, seating: int, record: dict[str, Any]) -> None:
        super().__init__(name, reason, deal, seating, record)
        self.name, self.reason, self.deal, self.seating, self.record = name, reason, deal, seating, record
        self.game: int | None = None  # its number, in a run that numbers its games

    def __str__(self) -> str:
        return f"the strategy {self.name} failed in deal {self.deal}, {self.reason}"


def names_a_plugin(name: str) -> bool:
    return bool(_WRITTEN.fullmatch(name.strip()))


def player_from_file(name: str, folder: Path | None = None) -> Player:
    """The plug-in `FILE.py:NAME`. A file with just one strategy needs no name."""
    written = _WRITTEN.fullmatch(name.strip())
    assert written
    path = (folder or Path()) / Path(written["file"]).expanduser()
    source = read_text(path)
    module = _module(source, path.name)
    attribute = written["attribute"] or _only_strategy(module, path.name)
    if not hasattr(module, attribute):
        raise InputError(f"{path.name}: {unknown('name', attribute, _strategies_in(module))}")
    compiled = isinstance(getattr(module, attribute), Compiled)
    plugin = Plugin(attribute=attribute, source=source, file_name=path.name, compiled=compiled).trusted()
    return _checked(Player(name=f"{path.name}:{attribute}", brain="plugin", plugin=plugin))


def player_for(strategy: object) -> Player:
    """A strategy from a program or notebook, as it is now. It is named by its `name`, or else by its class."""
    own_name = getattr(strategy, "name", None)
    name = own_name if own_name and isinstance(own_name, str) else getattr(strategy, "__name__", None)
    name = (name or type(strategy).__name__).strip("<>")
    _check_kind(strategy, name)
    try:
        plugin = Plugin(pickled=pack(strategy), compiled=isinstance(strategy, Compiled)).trusted()
    except FAULTS as error:
        raise InputError(
            f"the strategy {name} cannot be copied to the processes that play it ({error}): "
            "open files, locks and the like in choose(), and do not keep them"
        ) from None
    return _checked(Player(name=name, brain="plugin", plugin=plugin))


def _checked(player: Player) -> Player:
    """Whatever can go wrong before the first move goes wrong here, before a run has written anything."""
    assert player.plugin
    strategy = load(player.plugin)
    _check_kind(strategy, player.name)
    if isinstance(strategy, Compiled):
        strategy.check(player.name)
        return player
    try:
        inspect.signature(chooser(fresh(strategy))).bind("the view")
    except FAULTS as error:
        raise InputError(
            f"the strategy {player.name} cannot be used: {fault_in_words(error, player.plugin)}. "
            "A class must be made with no arguments, and choose takes just the view"
        ) from None
    return player


def _check_kind(strategy: object, name: str) -> None:
    if not _is_strategy(strategy):
        raise InputError(f"{name} is no strategy: give {WANTED}")


def _is_strategy(thing: object) -> bool:
    return isinstance(thing, Compiled) or callable(getattr(thing, "choose", None)) or inspect.isroutine(thing)


def _strategies_in(module: ModuleType) -> list[str]:
    """Those that a file defines itself; its plain functions only if it has nothing else."""
    own = {
        name: thing
        for name, thing in vars(module).items()
        if not name.startswith("_") and _is_strategy(thing) and getattr(thing, "__module__", "") == module.__name__
    }
    return [name for name, thing in own.items() if not inspect.isroutine(thing)] or list(own)


def _only_strategy(module: ModuleType, file_name: str) -> str:
    names = _strategies_in(module)
    if not names:
        raise InputError(f"{file_name} holds no strategy: it needs {WANTED}")
    if len(names) > 1:
        raise InputError(f"say which strategy is meant: {', '.join(f'{file_name}:{name}' for name in names)}")
    return names[0]


@lru_cache(maxsize=64)
def _module(source: str, file_name: str) -> ModuleType:
    """A private name keeps a file such as `random.py` or `analysis.py` from hiding anything."""
    module = ModuleType(PRIVATE + hashlib.sha256(f"{file_name} {source}".encode()).hexdigest()[:12])
    module.__file__ = file_name
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, file_name, "exec", dont_inherit=True), vars(module))
    except FAULTS as error:
        del sys.modules[module.__name__]
        reason = fault_in_words(error, Plugin(source=source, file_name=file_name))
        advice = ". A plug-in is one file: all that it imports must be installed" * isinstance(error, ImportError)
        raise InputError(f"the plug-in {file_name} cannot be loaded: {reason}{advice}") from None
    return module


@lru_cache(maxsize=64)
def load(plugin: Plugin) -> Any:
    """The user's class, object or function. Its file is run once in each process."""
    if not plugin.is_trusted:
        name = f"the plug-in {plugin.file_name}:{plugin.attribute}" if plugin.file_name else "a strategy object"
        raise InputError(f"the run needs {name!s:.200}, and carcasim never runs the code that a run's folder holds")
    if not plugin.pickled:
        return getattr(_module(plugin.source, plugin.file_name), plugin.attribute)
    try:
        return unpack(plugin.pickled)
    except FAULTS as error:
        raise InputError(f"a strategy object cannot be loaded: {fault_in_words(error, plugin)}") from None


def fresh(strategy: Any) -> Any:
    """A strategy that remembers no earlier game."""
    return strategy() if isinstance(strategy, type) else copy.deepcopy(strategy)


def chooser(strategy: Any) -> Callable[..., Any]:
    choose: Callable[..., Any] = getattr(strategy, "choose", strategy)
    return choose


def fault_in_words(error: BaseException, plugin: Plugin) -> str:
    """An exception, with the last line of the user's own that led to it."""
    words = type(error).__name__ + (f": {error!s:.300}" if str(error) else "")
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == Path(frame.filename).name and "<frozen" not in frame.filename]
    if not own or not own[-1].lineno:
        return words
    file_name, number = own[-1].filename, own[-1].lineno
    lines = plugin.source.split("\n")[number - 1 : number] if file_name == plugin.file_name else []
    return f"{words} ({file_name}, line {number}{''.join(f': {line.strip():.120}' for line in lines)})"
