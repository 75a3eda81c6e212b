"""A worker process ends with its coordinator."""

import subprocess
import sys

WORKER = """
import os, sys, time
from analysis.execution.pool import _serve

os.getppid = lambda: int(sys.argv[1])  # as on Windows, whether the parent lives or not
_serve(int(sys.argv[1]))
print("serving", flush=True)
time.sleep(100)
"""


def test_a_worker_ends_with_a_killed_coordinator_that_nobody_has_waited_for():
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as coordinator,
        subprocess.Popen([sys.executable, "-c", WORKER, str(coordinator.pid)], stdout=subprocess.PIPE) as worker,
    ):
        assert (worker.stdout.readline().strip(), worker.poll()) == (b"serving", None)
        coordinator.kill()
        assert worker.wait() == 1
