import os
import subprocess

import pytest

from strategies import warmup
from strategies.core.players import entries


@pytest.fixture
def started(monkeypatch):
    processes, popen = [], subprocess.Popen
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: processes.append(popen(*a, **k)) or processes[-1])
    return processes


@pytest.mark.slow
def test_the_second_process_leaves_its_player_in_the_cache(started, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "strategies.py").write_text("raise SystemExit('a file of the user')")
    monkeypatch.chdir(tmp_path)
    with warmup.alongside([entries.random, entries.random]) as start:
        start()
    assert [process.returncode for process in started] == [0]
    assert len(list(tmp_path.glob("cache/compiled/random-*.bin"))) == 1


def test_an_interrupted_compile_leaves_no_process_behind(started):
    with pytest.raises(KeyboardInterrupt), warmup.alongside([entries.search]) as start:
        start()
        raise KeyboardInterrupt
    assert [bool(process.returncode) for process in started] == [True]


def test_no_process_is_started_unless_there_is_work_for_it(started):
    with warmup.alongside([entries.expert]):
        pass
    with warmup.alongside([]) as start:
        start()
    assert not started
