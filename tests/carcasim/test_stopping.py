"""Whatever a plug-in does, Ctrl-C stops the command, and only a finished command ends with status 0."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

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
@pytest.mark.parametrize(("command", "status"), [("bench", -2)])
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
