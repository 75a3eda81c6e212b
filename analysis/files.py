"""Writing files so that a crash leaves the old one or the new one, never half of either."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

UNFINISHED = ".tmp"
RENAME_TRIES = 20


def write_whole(path: Path, data: bytes, *, sync: bool = False, private: bool = False) -> None:
    """Write under a temporary name and rename. `sync` guards against a power cut, `private` against other accounts."""
    with staged(path, data, sync=sync, private=private):
        pass


@contextmanager
def staged(path: Path, data: bytes, *, sync: bool = False, private: bool = False) -> Iterator[None]:
    """As `write_whole`, but the file takes its name only once the block has ended without an error."""
    temporary, mode = path.with_name(f".{path.name}{UNFINISHED}"), 0o600 if private else 0o666
    try:
        with _blaming(path):
            temporary.unlink(missing_ok=True)  # one that was left here would keep its owner and its mode
            with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                if sync:
                    file.flush()
                    os.fsync(file.fileno())
        yield
        with _blaming(path):
            _rename(temporary, path)
    finally:
        with suppress(OSError):
            temporary.unlink(missing_ok=True)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


def _rename(source: Path, target: Path) -> None:
    """Windows refuses while a virus scanner or an indexer has either file open, which soon passes."""
    for _ in range(RENAME_TRIES):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.05)
    source.replace(target)
