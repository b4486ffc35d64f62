"""The file lock under which SQLite's writers take turns."""

import fcntl
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import OperationalError

PATIENCE_SECONDS = 30  # beyond this, the holder has been stopped or is stuck

_given_up: dict[Path, threading.Thread] = {}  # waiters that still wait, though for nobody


@contextmanager
def locked(path: Path) -> Iterator[None]:
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            _await(path, file.fileno())
        yield


def _await(path: Path, descriptor: int) -> None:
    """Waits in the kernel, where polling would let a busy writer starve the rest.

    That wait has no time limit, so a thread does it. Once one has run out of patience, later
    writers fail at once until the holder lets go.
    """
    waiter = _given_up.get(path)
    if not (waiter and waiter.is_alive()):
        waiter = threading.Thread(target=_take, args=(os.dup(descriptor),), daemon=True)
        waiter.start()
        waiter.join(PATIENCE_SECONDS)
        if not waiter.is_alive():
            return
        _given_up[path] = waiter
    cause = f"a process that is stopped or stuck holds {path.name}"
    raise OperationalError(None, None, TimeoutError(cause))


def _take(duplicate: int) -> None:
    """The lock belongs to the open file, so it lasts until the writer too has closed that."""
    try:
        fcntl.flock(duplicate, fcntl.LOCK_EX)
    finally:
        os.close(duplicate)
