"""Whatever a plug-in does, Ctrl-C stops the command, and only a finished command ends with status 0."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from analysis.execution.jobs import Job
from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.request import Request, draft
from strategies.lineup import Match

EXAMPLES = Path(__file__).parents[2] / "examples"
LOOPING = """
from carcasim import compiled as cc

@cc.strategy
def bot(view):
    print("looping")
    while cc.move_count(view):
        pass
    return 0
"""
QUITTERS = {
    "in a move": "import os\ndef choose(view):\n    os._exit(0)\n",
    "on loading": "from os import _exit\n\n_exit(0)\n",
}


def as_in_a_terminal():
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")
@pytest.mark.parametrize(
    ("command", "status"), [("run games --jobs 1", 130), ("run games --jobs 2", 130), ("bench", -2)]
)
def test_ctrl_c_stops_a_compiled_plug_in_that_loops(tmp_path, command, status):
    (tmp_path / "bot.py").write_text(LOOPING)
    with subprocess.Popen(
        [sys.executable, "-m", "carcasim", *command.split(), "--strategies", "bot.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=as_in_a_terminal,
    ) as process:
        try:
            assert any("looping" in line for line in process.stdout)
            os.killpg(process.pid, signal.SIGINT)
            process.communicate(timeout=60)  # the pipe closes when the last process that shares it has gone
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == status


@pytest.mark.parametrize("when", [pytest.param("in a move", marks=pytest.mark.slow), "on loading"])
def test_a_plug_in_that_ends_the_command_fails_it(tmp_path, command, when):
    (tmp_path / "bot.py").write_text(QUITTERS[when])
    ended = command("run", "games", "--strategies", "bot.py", "--games", 2, "--jobs", 1, cwd=tmp_path)
    assert ended.returncode == 1
    assert "error: a plug-in ended the process with os._exit (bot.py, line 3)" in ended.stderr


@pytest.mark.slow
def test_with_one_job_a_compiled_plug_in_plays_every_job_in_order():
    wanted = draft(Request("games", {"strategies": f"{EXAMPLES / 'compiled_strategy.py'},random"}))
    jobs = [Job(Match(rules=wanted.rules, players=wanted.players), 1, range(deal, deal + 1)) for deal in range(7)]
    results = list(LocalPool(1, Monitor()).run(jobs))
    assert [place for place, _ in results] == list(range(7))
    assert all(rows.equals(job.rows()) for job, (_, rows) in zip(jobs, results, strict=True))
