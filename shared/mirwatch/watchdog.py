"""Ending a worker that is stuck, so that its supervisor starts another.

Python cannot stop a thread. All that the process had claimed lapses, and is taken up again.
"""

import faulthandler
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import structlog

FROZEN_SECONDS = 120  # for which compiled code may keep every other thread from running
EXIT_CODE = 70

log = structlog.get_logger()
_deadlines: dict[object, tuple[float, str]] = {}


@contextmanager
def limit(seconds: float, work: str) -> Iterator[None]:
    """It has effect only in a process that has called `start`."""
    key = object()
    _deadlines[key] = time.monotonic() + seconds, work
    try:
        yield
    finally:
        del _deadlines[key]


def start() -> None:
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    while True:
        faulthandler.dump_traceback_later(FROZEN_SECONDS, exit=True)  # which needs no GIL
        time.sleep(1)
        for deadline, work in list(_deadlines.values()):
            if deadline < time.monotonic():
                log.error("ending this worker, which is stuck", work=work)
                faulthandler.dump_traceback()
                os._exit(EXIT_CODE)
