"""Real processes: however a run is played, stopped and resumed, it ends with the same rows and estimates."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import carcasim
from analysis import cluster
from analysis.jobs import Job
from analysis.monitor import Monitor
from sim.errors import InputError, RunError
from strategies.lineup import Match

GAMES = 24_000
RUN = ("run", "games", "--strategies", "greedy,random", "--games", GAMES, "--seed", 7)
BOT = "class Bot:\n    def choose(self, view):\n        return view.legal_moves()[-1]\n"
NO_DASHBOARD = ("--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    return carcasim.run("games", strategies=["greedy", "random"], games=GAMES, seed=7, jobs=1, out=folder)


def assert_same_run(folder, result):
    assert_frame_equal(pl.read_parquet(folder / "games" / "*.parquet"), result.games.collect())
    assert (folder / "estimates.csv").read_bytes() == (result.folder / "estimates.csv").read_bytes()


@contextmanager
def started(module, *arguments, stderr=subprocess.PIPE, **options):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=stderr, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def shards(folder):
    return len(list(folder.glob("games/*.parquet")))


def wait_for_another_shard(process, folder):
    before, deadline = shards(folder), time.monotonic() + 300
    while shards(folder) == before:
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_run_killed_at_random_moments_and_resumed_on_two_jobs_equals_an_unbroken_one(unbroken, tmp_path, command):
    moments = random.Random(1)
    for _ in range(2):
        with started("carcasim", *RUN, "--jobs", 1, "--out", tmp_path) as process:
            wait_for_another_shard(process, tmp_path)
            time.sleep(moments.uniform(0, 0.3))
    partial = carcasim.load(tmp_path)
    assert partial.partial
    assert 0 < partial.estimates["deals"].max() < GAMES / 2
    finished = command(*RUN, "--jobs", 2, "--out", tmp_path)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert_same_run(tmp_path, unbroken)


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_ends_with_130_and_the_report_says_that_it_is_partial(tmp_path, command):
    heed = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}  # a background shell ignores it
    with started("carcasim", *RUN, "--games", "10M", "--jobs", 2, "--out", tmp_path, **heed) as process:
        wait_for_another_shard(process, tmp_path)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        said = process.stderr.read()
    assert "same command" in said
    assert "Traceback" not in said
    assert "partial" in command("report", tmp_path).stdout
    assert "This run is partial" in (tmp_path / "report.html").read_text("utf-8")


def test_a_python_plug_in_plays_the_same_games_in_processes(tmp_path, run_study):
    (tmp_path / "bot.py").write_text(BOT)
    strategies = [f"{tmp_path / 'bot.py'}:Bot", "random"]
    one, two = (run_study("games", strategies=strategies, games=8, jobs=jobs)[0] for jobs in (1, 2))
    assert_frame_equal(one.store.scan_all(), two.store.scan_all())


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def dask_cluster(folder, workers, **options):
    """Each in a folder of its own, as on machines that share no disk."""
    distributed = pytest.importorskip("distributed")
    address = free_address()
    worker = ("worker", address, "--nthreads", 1, "--no-nanny", "--host", "127.0.0.1")
    with ExitStack() as stack:
        processes = []
        for number, arguments in enumerate([("scheduler", "--host", address), *[worker] * workers]):
            (home := folder / f"machine-{number}").mkdir()
            process = started("dask", *arguments, *NO_DASHBOARD, cwd=home, stderr=subprocess.DEVNULL, **options)
            processes.append(stack.enter_context(process))
        with distributed.Client(address, timeout=120) as client:
            client.wait_for_workers(workers, timeout=120)
        yield address, processes


def test_a_cluster_that_loses_a_worker_gives_the_same_run(unbroken, tmp_path):
    with (
        dask_cluster(tmp_path, workers=2) as (address, (_, doomed, _)),
        started("carcasim", *RUN, "--cluster", address, "--out", tmp_path / "run") as process,
    ):
        wait_for_another_shard(process, tmp_path / "run")
        doomed.kill()
        assert process.wait(300) == 0, process.stderr.read()
    assert_same_run(tmp_path / "run", unbroken)


@pytest.mark.slow
def test_a_cluster_plays_plug_ins_and_refuses_another_version(tmp_path, run_study, monkeypatch):
    (tmp_path / "bot.py").write_text(BOT)
    lab, _ = run_study("games", strategies=[f"{tmp_path / 'bot.py'}:Bot"], games=4)
    (tmp_path / "bot.py").unlink()
    job = Job(Match(rules=lab.rules, players=lab.players), 1, range(4))
    with dask_cluster(tmp_path, workers=1) as (address, _):
        pool = cluster.ClusterPool(address, Monitor())
        ((_, rows),) = pool.run([job])
        assert rows["moves_hash"].to_list() == lab.store.scan_all().collect()["moves_hash"].to_list()
        monkeypatch.setattr(cluster, "stamp", lambda: "9.9")
        with pytest.raises(RunError, match=r"the worker tcp://.* has carcasim \d.*this is carcasim 9\.9"):
            list(pool.run([job]))
        pool.close()


@pytest.mark.slow
def test_no_wait_for_a_cluster_is_endless(tmp_path, monkeypatch, run_study):
    lab, _ = run_study("games", strategies="random", games=2)
    jobs = [Job(Match(rules=lab.rules, players=lab.players), 1, range(5, 9))]
    monkeypatch.setenv(cluster.PATIENCE_SETTING, "1")
    with dask_cluster(tmp_path, workers=0) as (address, (scheduler,)):
        pool = cluster.ClusterPool(address, Monitor())
        with pytest.raises(RunError, match="no worker for deals 5 to 8"):
            list(pool.run(jobs))
        scheduler.kill()
        scheduler.wait()
        with pytest.raises(RunError, match="has stopped answering"):
            list(pool.run(jobs))
        pool.close()
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with pytest.raises(InputError, match="no Dask scheduler answers"):
        cluster.ClusterPool(address, Monitor())
