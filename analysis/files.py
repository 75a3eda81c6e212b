"""Writing files so that a crash leaves the old one or the new one, never half of either."""

import os
import time
from contextlib import suppress
from pathlib import Path

UNFINISHED = ".tmp"
RENAME_TRIES = 20


def write_whole(path: Path, data: bytes, *, sync: bool = False) -> None:
    """Write under a temporary name and rename. `sync` also guards against a power cut."""
    temporary = path.with_name(f".{path.name}{UNFINISHED}")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        _rename(temporary, path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            temporary.unlink(missing_ok=True)


def _rename(source: Path, target: Path) -> None:
    """Windows refuses while a virus scanner or an indexer has either file open, which soon passes."""
    for _ in range(RENAME_TRIES):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.05)
    source.replace(target)
