"""The compile cache never runs wrong code, and compiles only what has changed."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

import llvmlite
import numba
import pytest
from numba.core import codegen

from sim.core.jit import Entry, caching

ROOT = Path(__file__).parents[2]
FILES = {
    "toy_limits/sizes.py": "WIDTH = 4\nBONUS = 10\nRATES = (1, 2)\nUNUSED = 0\n",
    "toy_table/tally.py": """
from typing import Annotated
from sim.core.jit import I16, I32, Record, Row, apart, kernel
from toy_limits import sizes
from toy_limits.sizes import RATES

class Inner(Record):
    drawn: Annotated[Row[I16], sizes.WIDTH]

class Tally(Record):
    inner: Inner

@kernel
def worth(tally: Tally) -> int:
    return RATES[1] * tally.inner.drawn[1] + sizes.BONUS

@kernel
def unused(tally: Tally) -> int:
    return 77
""",
    "toy_players/total.py": """
from toy_table.tally import Tally, worth

def total(tally: Tally) -> int:
    return worth(tally) + 1
""",
}


def forget_toys():
    for name in [name for name in sys.modules if name.startswith("toy_")]:
        del sys.modules[name]


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """`toy(old, new)` imports a small program of three packages, with one edit, from a new folder."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))

    def load(old="", new=""):
        assert old in "".join(FILES.values())
        folder = tmp_path / f"checkout-{len(list(tmp_path.iterdir()))}"
        for name, text in FILES.items():
            (folder / name).parent.mkdir(parents=True)
            (folder / name).write_text(text.replace(old, new))
        forget_toys()
        monkeypatch.syspath_prepend(folder)
        return importlib.import_module("toy_players.total")

    yield load
    forget_toys()


def path_of(module):
    return caching.Cache(module.total).path


def run(module):
    """The program's result, and whether it had to be compiled."""
    entry, compiles, tally = Entry(module.total), [], module.Tally()
    entry.prepare(lambda: compiles.append(True))
    tally.inner.drawn[1] = 3
    return entry(tally), bool(compiles)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("+ 1", "+ 2"),
        ("] * tally", "] + tally"),
        ("BONUS = 10", "BONUS = 11"),
        ("BONUS = 10", "BONUS = 10.0"),
        ("(1, 2)", "(1, 3)"),
        ("WIDTH = 4", "WIDTH = 5"),
        ("Row[I16]", "Row[I32]"),
        ("worth(tally: Tally) -> int", "worth(tally: Tally) -> bool"),
        ("@kernel\ndef worth", "@apart\ndef worth"),
    ],
)
def test_the_key_covers_all_that_an_entry_reaches_in_any_package(toy, old, new):
    assert path_of(toy()) != path_of(toy(old, new))


@pytest.mark.parametrize(("old", "new"), [("UNUSED = 0", "UNUSED = 1"), ("77", "78"), ("@kernel", "# note\n@kernel")])
def test_the_key_ignores_the_folder_and_what_the_entry_does_not_reach(toy, old, new):
    assert path_of(toy()) == path_of(toy(old, new))


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [
        (codegen.JITCPUCodegen, "_get_host_cpu_name", lambda self: "another"),
        (numba.core.registry.cpu_target.target_context.codegen(), "_tm_features", "-sse4.2"),
        (sys, "version", "3.99"),
        (numba, "__version__", "9"),
        (llvmlite, "__version__", "9"),
        (numba.config, "OPT", 1),
        (caching, "CHECK_BOUNDS", not caching.CHECK_BOUNDS),
        (caching, "LAYER", "edited"),
    ],
)
def test_each_cpu_and_compiler_has_a_file_of_its_own(toy, monkeypatch, owner, name, value):
    module = toy()
    before = path_of(module)
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, value)
        after = path_of(module)
    assert before != after


def test_a_damaged_or_foreign_file_is_compiled_again(toy):
    other = toy("BONUS = 10", "BONUS = 20")
    assert run(other) == (27, True)
    foreign, module = path_of(other).read_bytes(), toy()
    assert [run(module), run(module)] == [(17, True), (17, False)]
    whole = path_of(module).read_bytes()
    for damaged in (whole[:1000] + bytes(4096) + whole[5096:], whole[:-1], b"", foreign):
        path_of(module).write_bytes(damaged)
        assert run(module) == (17, True)
    assert run(module) == (17, False)
    assert sorted(caching.cache_folder().iterdir()) == sorted([path_of(module), path_of(other)])


def test_a_cache_that_cannot_be_written_only_costs_a_compile(toy, tmp_path):
    (tmp_path / "cache").write_text("a file, not a folder")
    assert run(toy()) == (17, True)


@pytest.mark.slow
def test_a_warm_run_compiles_nothing():
    program = """
from numba.core import event
from sim.game.rulebook import open_rulebook
from strategies import batch, roster
from strategies.lineup import Match

rules = open_rulebook(["base"], False, {}).rules
match = Match(rules=rules, players=(roster.player("greedy", rules), roster.player("random", rules)))
with event.install_recorder("numba:compile") as compiles:
    batch.play(match, 1, 0, 1)
print(len(compiles.buffer))
"""

    def compiles(hash_seed):
        env = os.environ | {"PYTHONHASHSEED": hash_seed}
        return int(subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=env))

    assert compiles("1") == 0 or compiles("2") == 0
