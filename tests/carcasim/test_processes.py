"""Real processes: however a run is played, stopped and resumed, it ends with the same rows and estimates."""

import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import Mock

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import carcasim
from analysis.execution import cluster
from analysis.execution.jobs import Job
from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.request import Request, draft
from analysis.runs import conclude, open_lab
from analysis.spec import manifest as manifests
from sim.errors import InputError, RunError
from strategies import batch
from strategies.lineup import Match
from strategies.plugins import player_for

ROOT = Path(__file__).parents[2]
KEYS = {"sets": f"base,{ROOT / 'examples' / 'well.toml'}", "strategies": "greedy,random", "seed": 7}
CHUNKS = 8
BOT = """
import random

class Bot:
    def choose(self, view):
        return random.choice(view.legal_moves())

def faulty(view):
    return view.legal_moves()[0] if len(view.board) < 5 else None
"""
COMPILED_BOT = """
import numpy as np
from carcasim import compiled as cc

@cc.strategy
def bot(view):
    return np.random.randint(cc.move_count(view))
"""
NO_DASHBOARD = ("--no-dashboard", "--dashboard-address", "127.0.0.1:0")

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals or limits")


def table(**keys):
    wanted = draft(Request("games", keys))
    return Match(rules=wanted.rules, players=wanted.players)


@pytest.fixture(scope="module")
def games():
    return 2 * CHUNKS * manifests.chunk_deals(table(**KEYS))


@pytest.fixture(scope="module")
def run(games):
    return ("run", "games", "--games", games, *(part for key, value in KEYS.items() for part in (f"--{key}", value)))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, games):
    return carcasim.run("games", **KEYS, games=games, jobs=1, out=tmp_path_factory.mktemp("unbroken"))


@pytest.fixture
def bots(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    return tmp_path / "bot.py"


def assert_same_run(folder, result):
    rows, unbroken = (pl.read_parquet(each / "games" / "*.parquet") for each in (folder, result.folder))
    assert_frame_equal(rows, unbroken)
    assert_frame_equal(rows.drop("moves"), result.games.collect())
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


@pytest.mark.slow
def test_a_run_killed_at_random_moments_and_resumed_on_two_jobs_equals_an_unbroken_one(
    run, unbroken, tmp_path, command
):
    moments = random.Random(1)
    for _ in range(2):
        with started("carcasim", *run, "--jobs", 1, "--out", tmp_path) as process:
            wait_for_another_shard(process, tmp_path)
            time.sleep(moments.uniform(0, 0.3))
    partial = carcasim.load(tmp_path)
    assert partial.partial
    assert 0 < partial.estimates["deals"].max() < unbroken.estimates["deals"].max()
    finished = command(*run, "--jobs", 2, "--out", tmp_path)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert_same_run(tmp_path, unbroken)


def as_in_a_terminal():
    """Be a group of processes that Ctrl-C reaches, which a background shell would ignore."""
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("in_python", [False, True])
def test_a_second_writer_is_refused_and_ctrl_c_leaves_a_partial_run(tmp_path, bots, command, in_python):
    folder, keys = tmp_path / "run", {"strategies": "random", "games": "100M"}
    keys |= {"strategies": f"{bots}:Bot", "games": "100k"} if in_python else {}
    flags = ("--strategies", keys["strategies"], "--games", keys["games"], "--jobs", 2, "--out", folder)
    batch.prepare(table(**keys))  # or the run might open with the notice of compiling
    with started("carcasim", "run", "games", *flags, preexec_fn=as_in_a_terminal) as process:
        wait_for_another_shard(process, folder)
        with pytest.raises(InputError, match="another carcasim is writing"):
            carcasim.run("games", **keys, out=folder)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130
        said = process.stderr.read()
    assert said == "Interrupted. What was played is kept, and the same command carries on.\n"
    assert "This run is partial" in command("report", folder).stdout
    assert "This run is partial" in (folder / "report.html").read_text("utf-8")


@posix_only
@pytest.mark.slow
def test_workers_do_not_outlive_a_killed_run(tmp_path, bots):
    flags = ("--strategies", f"{bots}:Bot", "--games", "1M", "--jobs", 2, "--out", tmp_path / "run")
    with started("carcasim", "run", "games", *flags) as process:
        wait_for_another_shard(process, tmp_path / "run")
        process.kill()
        process.communicate(timeout=120)  # the pipe closes when the last process that shares it has gone
    assert process.returncode == -signal.SIGKILL


@posix_only
@pytest.mark.slow
def test_a_write_that_the_system_cuts_short_loses_nothing(run, games, unbroken, tmp_path, command):
    import resource

    assert command(*run, "--games", games // 3, "--out", tmp_path).returncode == 0
    room = max(path.stat().st_size for path in tmp_path.glob("games/*")) // 2
    limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))}
    with started("carcasim", *run, "--out", tmp_path, **limited) as process:
        assert process.wait(300) == 1
        (said,) = process.stderr.read().splitlines()
    assert "cannot write" in said
    assert "same command carries on" in said
    assert command(*run, "--out", tmp_path).returncode == 0
    assert_same_run(tmp_path, unbroken)


@pytest.mark.slow
def test_a_python_plug_in_plays_the_same_games_in_processes_and_its_failure_can_be_replayed(
    tmp_path, bots, run_study, monkeypatch, command
):
    monkeypatch.setattr(manifests, "MAX_CHUNK_GAMES", 2)
    one, two = (run_study("games", strategies=[f"{bots}:Bot", "random"], games=8, jobs=jobs)[0] for jobs in (1, 2))
    assert_frame_equal(one.store.scan_all(), two.store.scan_all())
    with pytest.raises(RunError, match=r"bot\.py:faulty failed in game \d, turn 5") as caught:
        run_study("games", strategies=f"{bots}:faulty", games=8, jobs=2)
    replayed = command("replay", str(caught.value).partition("carcasim replay ")[2].strip('"'))
    assert Path(replayed.stdout.strip().removeprefix("Replay: ")).is_file()


@pytest.mark.slow
def test_a_plug_in_that_ends_its_process_stops_the_run(tmp_path, run_study):
    (tmp_path / "quitter.py").write_text("import os\ndef choose(view):\n    os._exit(3)\n")
    with pytest.raises(RunError, match="a worker process died"):
        run_study("games", strategies=str(tmp_path / "quitter.py"), games=2, jobs=2)


def importing(*folders):
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, folders))}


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
            if workers:
                client.wait_for_workers(workers, timeout=120)
        yield address, processes


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same_run(run, unbroken, tmp_path):
    with (
        dask_cluster(tmp_path, workers=2) as (address, (_, doomed, _)),
        started("carcasim", *run, "--cluster", address, "--out", tmp_path / "run") as process,
    ):
        wait_for_another_shard(process, tmp_path / "run")
        doomed.kill()
        assert process.wait(300) == 0, process.stderr.read()
        assert process.stderr.read() == ""
    assert_same_run(tmp_path / "run", unbroken)


LOST_RESULT = """
import os, signal, sys, threading
from analysis.execution.cluster import ClusterPool
from analysis.execution.monitor import Monitor

pool = ClusterPool(sys.argv[1], Monitor())
future = pool._client.submit(os.getpid)
holder = future.result()
os.kill(holder, signal.SIGSTOP)  # so that it dies while the result is being fetched again
threading.Timer(1, os.kill, (holder, signal.SIGKILL)).start()
assert future.result() != holder
pool.close()
"""


@posix_only
@pytest.mark.slow
def test_a_worker_that_dies_holding_a_result_leaves_no_log_of_dask_on_the_terminal(tmp_path):
    with dask_cluster(tmp_path, workers=2) as (address, _):
        done = subprocess.run([sys.executable, "-c", LOST_RESULT, address], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")


@dataclass(frozen=True)
class TotalJob(Job):
    def run(self):
        return {"total": self.rows()["score"].sum()}


@pytest.mark.slow
def test_a_cluster_needs_no_file_of_a_set_or_a_plug_in_and_runs_any_job(tmp_path, bots, monkeypatch):
    class Last:
        def choose(self, view):
            return view.legal_moves()[-1]

    files = [bots, tmp_path / "fast.py", Path(shutil.copy(ROOT / "examples" / "well.toml", tmp_path))]
    files[1].write_text(COMPILED_BOT)
    keys = {"strategies": [f"{bots}:Bot", str(files[1]), "Last"], "sets": ["base", files[2]], "games": 9}
    request = Request("games", keys, {"Last": player_for(Last())})
    here, there, failing = draft(request), draft(request), draft(Request("games", {"strategies": f"{bots}:faulty"}))
    for file in files:
        file.unlink()

    def rows(name, wanted, pool):
        with open_lab(tmp_path / name, wanted, pool) as lab:
            conclude(lab)
        return lab.store.scan_all().collect()

    with (
        dask_cluster(tmp_path, workers=2, env=importing(ROOT, Path(__file__).parent)) as (address, _),
        closing(cluster.ClusterPool(address, Monitor())) as pool,
    ):
        assert_frame_equal(rows("there", there, pool), rows("here", here, LocalPool(1, Monitor())))
        with pytest.raises(RunError, match=r"faulty failed in game \d+, turn 5"):
            rows("failing", failing, pool)
        assert (tmp_path / "failing" / "failed-game.jsonl").is_file()
        monkeypatch.setattr(cluster, "bundle_size", lambda threads, waiting: min(3, waiting))
        jobs = [TotalJob(table(strategies="random"), 1, range(deal, deal + 2)) for deal in range(7)]
        assert dict(pool.run(jobs)) == dict(enumerate(job.run() for job in jobs))


def test_a_large_cluster_gets_longer_tasks_that_leave_no_thread_idle_at_the_end():
    assert cluster.bundle_size(threads=2, waiting=10_000) == 4
    assert cluster.bundle_size(threads=2, waiting=11) == 1
    assert cluster.bundle_size(threads=256, waiting=100_000) == 32
    assert cluster.bundle_size(threads=256, waiting=300) == 1


@pytest.mark.slow
def test_a_cluster_on_another_python_is_refused_on_connecting(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PYTHON", "3.1")
    with (
        dask_cluster(tmp_path, workers=0) as (address, _),
        pytest.raises(InputError, match=r"runs Python 3\.\d\d"),
    ):
        carcasim.run("games", strategies="random", cluster=address, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_worker_without_a_working_carcasim_is_named(tmp_path):
    (tmp_path / "analysis.py").write_text("")
    with (
        dask_cluster(tmp_path, workers=1, env=importing(tmp_path)) as (address, _),
        pytest.raises(InputError, match=r"the worker tcp://127\.0\.0\.1:\d+ has no working carcasim"),
    ):
        carcasim.run("games", strategies="random", cluster=address, out=tmp_path / "run")


@pytest.mark.slow
def test_a_worker_of_another_version_is_named(tmp_path, command):
    for room in ("sim", "strategies", "analysis"):
        shutil.copytree(ROOT / room, tmp_path / "other" / room, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "other" / "sim" / "version.py").write_text('VERSION = "0.0.1"\n')
    with dask_cluster(tmp_path, workers=1, env=importing(tmp_path / "other")) as (address, _):
        refused = command("run", "games", "--strategies", "random", "--cluster", address, "--out", tmp_path / "run")
    assert refused.returncode == 2
    (said,) = refused.stderr.splitlines()
    assert "has carcasim 0.0.1" in said
    assert f"this is carcasim {carcasim.__version__}" in said
    assert not shards(tmp_path / "run")


@pytest.mark.slow
@pytest.mark.parametrize("fate", ["SIGKILL", "SIGSTOP"])
@posix_only
def test_no_wait_for_a_cluster_is_endless(tmp_path, monkeypatch, fate):
    jobs = [Job(table(strategies="random"), 1, range(5, 9))]
    monkeypatch.setenv(cluster.PATIENCE_SETTING, "1")
    with dask_cluster(tmp_path, workers=0) as (address, (scheduler,)):
        pool = cluster.ClusterPool(address, Monitor())
        asking = Mock(wraps=pool._threads)
        monkeypatch.setattr(pool, "_threads", asking)
        with pytest.raises(RunError, match="no worker for deals 5 to 8"):
            list(pool.run(jobs))
        assert asking.call_count < 5  # it sleeps while it waits, and does not pester the scheduler
        monkeypatch.setattr(cluster, "ANSWER_SECONDS", 2)
        scheduler.send_signal(getattr(signal, fate))
        with pytest.raises(RunError, match="has stopped answering"):
            list(pool.run(jobs))
        pool.close()


@pytest.mark.slow
@pytest.mark.parametrize("listens", [False, True])
def test_a_scheduler_that_does_not_answer_is_bad_input(tmp_path, command, listens):
    pytest.importorskip("distributed")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        refused = command("run", "games", "--strategies", "random", "--cluster", address, "--out", tmp_path / "run")
    assert refused.returncode == 2
    (said,) = refused.stderr.splitlines()
    assert "no Dask scheduler answers" in said
    assert not (tmp_path / "run").exists()
