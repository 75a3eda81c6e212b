"""Starts the table's server, and opens its page."""

import errno
import logging
import socket
import threading
import webbrowser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from waitress import create_server

from analysis.runs import locked
from carcasim.console import Progress, say
from carcasim.play import saving
from carcasim.play.company import gather
from carcasim.play.server import HOSTS, application
from carcasim.play.sitting import Sitting
from carcasim.running import RUNS
from sim.errors import InputError

USUAL_PORT = 8720


def play(
    what: str, given: Mapping[str, Any], names: str | None, out: Path | None, port: int | None, browser: bool
) -> None:
    company = gather(what, given, names)
    folder = out or RUNS / f"play-{company.identity}"
    with _listen(port) as listener, locked(folder):
        sitting = Sitting(company, folder, Progress().compiling)
        port = listener.getsockname()[1]
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(application(sitting, port), sockets=[listener], threads=1)  # one request at a time
        address = f"http://{HOSTS[0]}:{port}/"
        for note in company.rules.notes:
            say(note)
        say(f"{'Carrying on with' if sitting.saved.moves else 'Beginning'} game {sitting.saved.game}.")
        say(f"Each move is saved in {saving.record_path(folder, sitting.saved.game)}")
        say(f"Play at {address} (Ctrl-C stops; the same command carries on)")
        if browser:  # a browser in the terminal would not return
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.run()
    raise KeyboardInterrupt  # the server returns on nothing else


def _listen(port: int | None) -> socket.socket:
    """The usual port lets an open page find the game after a restart. If that is taken, any will do."""
    try:
        return socket.create_server((HOSTS[0], USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        reason = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise InputError(f"port {port} {reason}: give another --port, or leave it out") from None
