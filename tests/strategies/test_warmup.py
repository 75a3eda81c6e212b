"""All that a command needs is compiled in one wait, on the cores that it may use, and with one notice."""

import importlib
import subprocess
import sys

import joblib
import pytest

import carcasim
from carcasim.console import Progress, Terminal
from sim.core.jit import Entry
from sim.core.jit.caching import Cache
from strategies import warmup
from strategies.core.batch.forks import play_forks
from strategies.core.batch.loop import play_batch
from strategies.core.players.entries import buyer, expert, greedy

NAMES = ("one", "two", "three")
TOYS = "from sim.core.jit import entry\n" + "".join(
    f"@entry\ndef {name}(n: int) -> int:\n    return n + {number}\n" for number, name in enumerate(NAMES, 1)
)


@pytest.fixture
def started(monkeypatch):
    processes, popen = [], subprocess.Popen
    monkeypatch.setattr(joblib, "cpu_count", lambda: 3)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: processes.append(popen(*a, **k)) or processes[-1])
    return processes


@pytest.fixture
def toys(tmp_path, monkeypatch):
    """Three entries that are in no cache, and each worth a process."""
    (tmp_path / "toy_entries.py").write_text(TOYS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(warmup, "SMALLEST_SHARE", 0)
    yield [getattr(importlib.import_module("toy_entries"), name) for name in NAMES]
    del sys.modules["toy_entries"]


def stored(entries):
    return [Cache(entry.function).path.is_file() for entry in entries]


@pytest.mark.parametrize(("cores", "processes"), [(1, 0), (2, 1), (64, 2)])
@pytest.mark.slow
def test_what_is_expected_is_compiled_with_the_first_entry(toys, started, cores, processes, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "strategies.py").write_text("raise SystemExit('a file of the user')")
    monkeypatch.chdir(tmp_path / "work")
    notices = []
    with warmup.expecting(cores=cores), warmup.expecting(toys):
        warmup.prepare(toys[:1], lambda: notices.append(1))
        assert all(stored(toys))
        warmup.prepare(toys, lambda: notices.append(2))
    assert (notices, [toy(1) for toy in toys]) == ([1], [2, 3, 4])
    assert [process.returncode for process in started] == [0] * processes


def test_nothing_is_compiled_ahead_while_nothing_is_lacking(toys, started):
    warmup.prepare(toys[:1])
    with warmup.expecting(toys):
        warmup.prepare([Entry(toys[0].function)], pytest.fail)
    assert (stored(toys), started) == ([True, False, False], [])


def test_without_a_cache_no_process_works_in_vain(toys, started, tmp_path):
    (tmp_path / "cache").write_text("a file")
    notices = []
    warmup.prepare(toys, lambda: notices.append(1))
    assert (notices, started, toys[2](1)) == ([1], [], 4)


@pytest.mark.parametrize("python", ["missing", "failing"])
@pytest.mark.slow
def test_a_process_that_fails_costs_only_time(toys, started, monkeypatch, python):
    if python == "missing":
        monkeypatch.setattr(sys, "executable", "no-such-python")
    monkeypatch.delenv("PYTHONPATH")
    notices = []
    with warmup.expecting(cores=2):
        warmup.prepare(toys, lambda: notices.append(1))
    assert notices == [1] and all(stored(toys)) and all(process.returncode for process in started)


def test_an_interrupted_compile_leaves_no_process_behind(toys, started, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Entry, "prepare", interrupt)
    with pytest.raises(KeyboardInterrupt):
        warmup.prepare(toys)
    assert [bool(process.returncode) for process in started] == [True, True]


def test_entries_with_the_same_kernels_share_a_process():
    shares = warmup.shares([play_batch, greedy, expert, play_forks], 2)
    assert {*map(frozenset, shares)} == {frozenset({expert, greedy}), frozenset({play_batch, play_forks})}
    assert len(warmup.shares([buyer, *warmup.STEPS], 64)) == 2  # more would not end sooner


def test_the_notice_is_given_once_whichever_monitor_gives_it(monkeypatch, capsys):
    monkeypatch.setattr(Progress, "_has_said_compiling", False)
    for monitor in (Terminal(), Progress(), Terminal()):
        monitor.compiling()
    assert capsys.readouterr().err.count("Compiling") == 1


@pytest.mark.parametrize(
    ("study", "keys"),
    [
        ("games", {"games": 20, "strategies": "random"}),
        *(
            pytest.param(*run, marks=pytest.mark.slow)
            for run in [
                ("tournament", {"games": 60, "strategies": "random,greedy"}),
                ("tiles", {"games": 200}),
                ("actions", {"games": 600}),
                ("tune", {"games": 1000}),
            ]
        ),
    ],
)
def test_a_run_foresees_every_entry_before_it_uses_any(study, keys, tmp_path, monkeypatch):
    foreseen, unforeseen, prepare = set(), set(), warmup.prepare

    def first_wait(entries, on_compile):
        foreseen.update(() if foreseen else (*entries, *warmup._expected.get()[0]))
        prepare(entries, on_compile)

    def noted(use):
        return lambda entry, *args: unforeseen.update({entry} - foreseen) or use(entry, *args)

    monkeypatch.setattr(warmup, "prepare", first_wait)
    monkeypatch.setattr(Entry, "__call__", noted(Entry.__call__))
    monkeypatch.setattr(Entry, "address", property(noted(Entry.address.fget)))
    carcasim.run(study, **keys, jobs=1, out=tmp_path)
    assert foreseen and [entry.function.__name__ for entry in unforeseen] == []
