"""Keeps a plug-in that plays in the command's own process from taking over how the command ends."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


@contextmanager
def early_exit_fails(status: int) -> Iterator[None]:
    """`os._exit(0)` raises nothing that could be caught, and would pass for a command that has done its work."""
    leave, own = os._exit, os.getpid()

    def fail(asked: int) -> NoReturn:
        if os.getpid() != own:  # a forked child ends this way
            leave(asked)
        caller = sys._getframe(1)
        place = f"{caller.f_code.co_filename}, line {caller.f_lineno}"
        print(f"error: a plug-in ended the process with os._exit ({place})", file=sys.stderr, flush=True)
        leave(status)

    os._exit = fail  # type: ignore[assignment]
    try:
        yield
    finally:
        os._exit = leave


@contextmanager
def killed_by_ctrl_c() -> Iterator[None]:
    """For work that stores nothing. Python would wait for compiled code to return, which a plug-in may never do."""
    usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not usual or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
