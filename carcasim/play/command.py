"""Starts the table's server, and opens its page."""

import errno
import logging
import secrets
import socket
import threading
import webbrowser
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from waitress import create_server

from analysis.files import write_whole
from analysis.runs import locked
from carcasim.console import Progress, say
from carcasim.play import saving
from carcasim.play.company import gather
from carcasim.play.resuming import find_table
from carcasim.play.server import HOSTS, application
from carcasim.play.sitting import Sitting
from sim.errors import InputError

USUAL_PORT = 8720
LARGEST_REQUEST = 10_000  # bytes
DOOR = "open-the-table.html"


def play(
    what: str, given: Mapping[str, Any], names: str | None, out: Path | None, port: int | None, browser: bool
) -> None:
    company, folder = find_table(gather(what, given, names), out)
    with _listen(port) as listener, locked(_made_private(folder)):
        sitting = Sitting(company, folder, Progress().compiling)
        port, key = listener.getsockname()[1], secrets.token_urlsafe()
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(
            application(sitting, port, key),
            sockets=[listener],
            threads=1,  # one request at a time
            max_request_body_size=LARGEST_REQUEST,
        )
        address = f"http://{HOSTS[0]}:{port}/?key={key}"
        for note in company.rules.notes:
            say(note)
        say(f"{'Carrying on with' if sitting.saved.moves else 'Beginning'} game {sitting.saved.game}.")
        say(f"Each move is saved in {saving.record_path(folder, sitting.saved.game)}")
        say(f"Play at {address} (Ctrl-C stops; the same command carries on)")
        with _opened(address, folder) if browser else nullcontext():
            server.run()
    raise KeyboardInterrupt  # the server returns on nothing else


def _made_private(folder: Path) -> Path:
    """One that is there already stays as it is, and `locked` tells why one cannot be made."""
    with suppress(OSError):
        folder.mkdir(0o700, parents=True)
    return folder


@contextmanager
def _opened(address: str, folder: Path) -> Iterator[None]:
    """Every account can read a browser's command line, so that names a private file which leads on to the address."""
    door = folder.resolve() / DOOR
    page = f'<!doctype html><meta http-equiv="refresh" content="0; url={address}"><a href="{address}">To the table</a>'
    write_whole(door, page.encode(), private=True)
    try:
        # a browser in the terminal would not return
        threading.Thread(target=webbrowser.open, args=(door.as_uri(),), daemon=True).start()
        yield
    finally:
        with suppress(OSError):
            door.unlink()


def _listen(port: int | None) -> socket.socket:
    """If the usual port is taken, any will do."""
    try:
        return socket.create_server((HOSTS[0], USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        reason = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise InputError(f"port {port} {reason}: give another --port, or leave it out") from None
